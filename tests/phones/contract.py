"""What each installed driver says of itself: its `mobile:` methods and its capabilities."""

import json
import subprocess
from functools import cache
from zipfile import ZipFile

from tests.standin.rig import APPIUM

DRIVERS = {
    platform: APPIUM / "node_modules" / f"appium-{name}-driver"
    for platform, name in (("android", "uiautomator2"), ("ios", "xcuitest"))
}
_DUMP = """
const main = await import(process.argv[1]);
const Driver = main.AndroidUiautomator2Driver ?? main.XCUITestDriver;
const constraints = new Driver({})._desiredCapConstraints;
process.stdout.write("\\n" + JSON.stringify({methods: Driver.executeMethodMap, constraints}));
"""


@cache
def contract(platform):
    entry = (DRIVERS[platform] / "build" / "lib" / "driver.js").as_uri()
    command = ["node", "--input-type=module", "--eval", _DUMP, entry]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def call_faults(platform, script, names, complete=True):
    """The drivers ignore a parameter that they don't know, so a slip would pass unseen."""
    if not (method := contract(platform)["methods"].get(script)):
        return [f"{platform} has no {script}"]
    required, optional = (
        set(method.get("params", {}).get(it, ())) for it in ("required", "optional")
    )
    faults = [f"{script} takes no {name}" for name in set(names) - required - optional]
    return faults + [f"{script} needs {name}" for name in required - set(names) if complete]


def capability_faults(platform, capabilities):
    kinds = {"isString": str, "isBoolean": bool, "isNumber": int | float}
    faults = []
    for name, value in capabilities.items():
        rule = contract(platform)["constraints"].get(name.removeprefix("appium:"))
        if rule is None and not name.startswith("appium:settings["):
            faults.append(f"{platform} has no capability {name}")
        elif rule and any(
            rule.get(it) and not isinstance(value, kind) for it, kind in kinds.items()
        ):
            faults.append(f"{name} can't be {value!r}")
    return faults


def request_faults(platform, requests):
    faults = []
    for request in requests:
        if request.name.startswith("mobile: "):
            faults += call_faults(platform, request.name, request.body["args"][0])
        elif request.name == "POST /session":
            faults += capability_faults(platform, request.body["capabilities"]["alwaysMatch"])
    return faults


def settings_known_to(platform) -> bytes:
    """The code that names the settings: the server that goes on the phone, and the driver's own."""
    packages = [DRIVERS[platform] / "node_modules", DRIVERS[platform].parent]
    if platform == "android":
        pattern = "appium-uiautomator2-server/apks/*-v*.apk"
        with ZipFile(next(apk for one in packages for apk in one.glob(pattern))) as apk:
            return b"".join(apk.read(name) for name in apk.namelist() if name.endswith(".dex"))
    pattern = "appium-webdriveragent/WebDriverAgentLib/Utilities/FBSettings.m"
    files = [file for one in packages for file in one.glob(pattern)]
    return b"".join(file.read_bytes() for file in [*files, DRIVERS["ios"] / "lib" / "driver.ts"])
