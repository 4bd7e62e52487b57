"""Each provider's own dialect."""

import json
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vibetest.device.clouds.cloud import Cloud
from vibetest.device.phone import SERIAL_KEYS, Script
from vibetest.model.platforms import Platform

_APPIUM_VERSION = "2.12.1"
"""For providers whose own default is too old to have the `mobile:` methods that we call."""


def _status(passed: bool) -> str:
    return "passed" if passed else "failed"


class BrowserStack(Cloud):
    title = "BrowserStack"
    variables = ("BROWSERSTACK_USERNAME", "BROWSERSTACK_ACCESS_KEY")
    default_hub = "https://hub-cloud.browserstack.com/wd/hub"
    options_key = "bstack:options"

    def own_api(self, hub_origin: str) -> str:
        return "https://api-cloud.browserstack.com"

    def upload(self, file: Path) -> str:
        return self.field(self.post_file("/app-automate/upload", "file", file), "app_url")

    def defaults(self, name: str, project: str) -> dict[str, Any]:
        options = {"projectName": project, "buildName": "vibetest", "sessionName": name}
        options["appiumVersion"] = _APPIUM_VERSION
        options |= self.model("Google Pixel.*", "iPhone.*")
        private = {"deviceId": self.device.serial, "dedicatedDevice": True}
        return {self.options_key: options | (private if self.device.serial else {})}

    def link(self, script: Script, session: str, granted: Mapping[str, Any]) -> str:
        details = script(self._executor(action="getSessionDetails"))
        try:
            details = json.loads(details) if isinstance(details, str) else details
            # `public_url` holds a token, which must not reach a report.
            return str(details["browser_url"] or "")
        except (ValueError, TypeError, KeyError):
            return ""

    def report(self, script: Script, passed: bool, reason: str) -> None:
        result = {"status": _status(passed), "reason": reason[:255]}
        script(self._executor(action="setSessionStatus", arguments=result))

    @staticmethod
    def _executor(**command: object) -> str:
        return f"browserstack_executor: {json.dumps(command)}"


class SauceLabs(Cloud):
    title = "Sauce Labs"
    variables = ("SAUCE_USERNAME", "SAUCE_ACCESS_KEY")
    default_hub = "https://ondemand.us-west-1.saucelabs.com/wd/hub"
    options_key = "sauce:options"
    # It knows a phone by an id of its own, while adb's serial there is an address.
    serial_keys = ("testobject_device", *SERIAL_KEYS)
    _LONGEST_IDLE = 90

    def own_api(self, hub_origin: str) -> str:
        return hub_origin.replace("//ondemand.", "//api.")

    def upload(self, file: Path) -> str:
        answer = self.post_file("/v1/storage/upload", "payload", file, name=file.name)
        return f"storage:{self.field(answer, 'item', 'id')}"

    def defaults(self, name: str, project: str) -> dict[str, Any]:
        options: dict[str, Any] = {"name": name, "build": project, "appiumVersion": "latest"}
        wanted = {self.options_key: options, "appium:newCommandTimeout": self._LONGEST_IDLE}
        if self.device.serial:
            wanted["appium:deviceName"] = self.device.serial
        elif not (self.given("deviceName") or self.given("tabletOnly")):
            options["phoneOnly"] = True
        return wanted

    def reinstall(self, bundle: str, build: str, script: Script) -> None:
        script("mobile: removeApp", {"bundleId": bundle})
        script("mobile: installApp", {"appPath": build})

    def link(self, script: Script, session: str, granted: Mapping[str, Any]) -> str:
        """A real phone's job has an id of its own; an emulator's is the session's."""
        site = self.api.replace("//api.", "//app.").replace(".us-west-1", "")
        return str(granted.get("testobject_test_report_url") or f"{site}/tests/{session}")

    def report(self, script: Script, passed: bool, reason: str) -> None:
        script(f"sauce:job-result={_status(passed)}")


class LambdaTest(Cloud):
    title = "LambdaTest"
    variables = ("LT_USERNAME", "LT_ACCESS_KEY")
    default_hub = "https://mobile-hub.lambdatest.com/wd/hub"
    options_key = "LT:Options"
    _VIRTUAL_APPIUM_VERSION = "2.16.2"

    def own_api(self, hub_origin: str) -> str:
        return "https://manual-api.lambdatest.com"

    def upload(self, file: Path) -> str:
        kind = "virtualDevice" if self._is_virtual else "realDevice"
        answer = self.post_file(f"/app/upload/{kind}", "appFile", file, name=file.stem)
        return self.field(answer, "app_url")

    def defaults(self, name: str, project: str) -> dict[str, Any]:
        options: dict[str, Any] = {
            "name": name,
            "build": project,
            "platformName": self.device.platform.value,
            "appiumVersion": self._VIRTUAL_APPIUM_VERSION if self._is_virtual else _APPIUM_VERSION,
            **dict.fromkeys(("w3c", "isRealMobile", "video", "devicelog"), True),
            **self.model("Pixel.*", "iPhone.*"),
        }
        if not self.given("platformVersion"):
            options["platformVersion"] = ".*"
        if self.device.serial:
            options |= {"fixedIP": self.device.serial, "privateCloud": True}
        if self.device.platform is Platform.IOS:
            # Left to itself it accepts every dialog, before a step or a check has seen it.
            options["autoAcceptAlerts"] = bool(self.given("autoAcceptAlerts"))
        return {self.options_key: options}

    @property
    def _is_virtual(self) -> bool:
        return self.given("isRealMobile") is False

    def reinstall(self, bundle: str, build: str, script: Script) -> None:
        script(f"lambda-uninstall-app={bundle}")
        script(f"lambda-install-app={build}")

    def installing(self, build: str) -> dict[str, Any]:
        return {self.options_key: {"app": build}}

    def link(self, script: Script, session: str, granted: Mapping[str, Any]) -> str:
        return f"https://appautomation.lambdatest.com/test?testID={session}"

    def report(self, script: Script, passed: bool, reason: str) -> None:
        script(f"lambda-status={_status(passed)}")


class Kobiton(Cloud):
    title = "Kobiton"
    variables = ("KOBITON_USERNAME", "KOBITON_API_KEY")
    default_hub = "https://api.kobiton.com/wd/hub"
    _PARSING_SECONDS = 300
    _session = ""
    """Kobiton's own number for the session, known once `link` has been called."""

    def own_api(self, hub_origin: str) -> str:
        return hub_origin

    def upload(self, file: Path) -> str:
        place = self.call("POST", "/v2/apps/upload-url", json={"file_name": file.name})
        headers = {"Content-Type": "application/octet-stream", "x-amz-tagging": "unsaved=true"}
        with self.reading(file) as content:
            self.call("PUT", self.field(place, "url"), content=content, headers=headers)
        entry = {"file_name": file.name, "app_path": self.field(place, "app_path")}
        version = self.field(self.call("POST", "/v2/apps", json=entry), "version_id")
        self._await_parsing(file, version)
        return f"kobiton-store:v{version}"

    def _await_parsing(self, file: Path, version: str) -> None:
        deadline = time.monotonic() + self._PARSING_SECONDS
        path = f"/v2/apps/parsing-status?appVersionId={version}"
        while (state := self.field(self.call("GET", path), "state")) != "OK":
            if state != "PARSING" or time.monotonic() > deadline:
                raise self.failed(f"could not read {file.name} as a build ({state}).")
            self.check_cancelled()
            time.sleep(1)

    def defaults(self, name: str, project: str) -> dict[str, Any]:
        wanted: dict[str, Any] = {"kobiton:sessionName": name}
        if self._on_xium:
            wanted |= {"kobiton:includeSystemWindows": True, "kobiton:includeVisible": True}
        else:
            wanted["kobiton:runtime"] = "appium"
        phone = self.model("*", "*", "*")
        phone |= {"udid": self.device.serial} if self.device.serial else {}
        return wanted | {f"appium:{key}": value for key, value in phone.items()}

    def installing(self, build: str) -> dict[str, Any]:
        return {"appium:app" if self._on_xium else "kobiton:app": build}

    @property
    def _on_xium(self) -> bool:
        """Kobiton's own server, which leaves more out of the tree than Appium's drivers do."""
        return bool(self.given("runtime") == "xium")

    def link(self, script: Script, session: str, granted: Mapping[str, Any]) -> str:
        self._session = str(granted.get("kobitonSessionId") or "")
        site = self.api.replace("//api.", "//portal.")
        return f"{site}/sessions/{self._session}" if self._session else ""

    def report(self, script: Script, passed: bool, reason: str) -> None:
        if self._session:
            result = {"state": _status(passed).upper(), "description": reason}
            self.call("PUT", f"/v1/sessions/{self._session}", json=result, timeout=20)
