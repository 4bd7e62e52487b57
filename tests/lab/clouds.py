"""Each provider's hub and REST API as its documentation has them, in front of a real Appium."""

import base64
import json
import re
import threading
import urllib.request
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.error import HTTPError

from tests.standin.builds import Build

USER, KEY = "tester", "s3cret-key"


class Refusal(Exception):
    pass


class Provider:
    """`builds` holds what was uploaded. `session` is what the dashboard would show."""

    name: str
    variables: tuple[str, str]
    extra_capabilities = {}  # noqa: RUF012

    def __init__(self):
        self.url = ""
        self.phone = None
        self.builds, self.session, self.asked = {}, {}, {}
        self.uploads = 0
        self.error = ""
        self.pinned = None
        """The one phone that was asked for."""

    def keep(self, name, data):
        self.builds[name] = data
        self.uploads += 1
        return name

    def start(self, asked):
        """The capabilities for the phone behind the provider."""
        self.asked = asked
        name, build = self.describe(asked)
        if self.error or build not in self.builds:
            raise Refusal(self.error or f"There is no app {build}")
        self.session = {"name": name, "build": self.builds[build]}
        own = ("appium:app", "appium:deviceName")
        local = self.phone.entry["capabilities"] | {"udid": self.phone.serial}
        passed_on = {k: v for k, v in asked.items() if k.startswith("appium:") and k not in own}
        return (
            {"platformName": asked["platformName"]}
            | passed_on
            | {f"appium:{name}": value for name, value in local.items()}
        )

    def reinstall(self, build):
        self.phone.install(Build.read(self.builds[build]))

    def script(self, text, args):
        """The value of one of the provider's own scripts; NotImplemented for any other."""
        return NotImplemented


class BrowserStack(Provider):
    name = "browserstack"
    variables = ("BROWSERSTACK_USERNAME", "BROWSERSTACK_ACCESS_KEY")
    link = "https://app-automate.browserstack.com/builds/b1/sessions/s1"

    def rest(self, call, body):
        if call == "POST /app-automate/upload":
            return {"app_url": self.keep(f"bs://c0ffee{self.uploads}", body["file"])}
        return None

    def describe(self, asked):
        options = asked["bstack:options"]
        if not (options.get("deviceName") or asked.get("appium:deviceName")):
            raise Refusal("deviceName is required")
        if options.get("dedicatedDevice"):
            self.pinned = options.get("deviceId")
        return options["sessionName"], asked.get("appium:app")

    def script(self, text, args):
        if not text.startswith("browserstack_executor: "):
            return NotImplemented
        command = json.loads(text.partition(" ")[2])
        if command["action"] == "getSessionDetails":
            return json.dumps({"browser_url": self.link, "public_url": f"{self.link}?auth_token=t"})
        assert command["action"] == "setSessionStatus"
        self.session["result"] = command["arguments"]["status"]
        return None


class SauceLabs(Provider):
    name = "saucelabs"
    variables = ("SAUCE_USERNAME", "SAUCE_ACCESS_KEY")
    link = "https://app.saucelabs.com/tests/job1"

    @property
    def extra_capabilities(self):
        return {"testobject_test_report_url": self.link, "testobject_device": self.pinned or "Any"}

    def rest(self, call, body):
        if call == "POST /v1/storage/upload" and body["name"].endswith((b".apk", b".ipa")):
            name = self.keep(f"storage:file-{self.uploads}", body["payload"])
            return {"item": {"id": name.partition(":")[2]}}
        return None

    def describe(self, asked):
        if asked["appium:newCommandTimeout"] > 90:
            raise Refusal("A real device waits 90 seconds at most")
        self.pinned = asked.get("appium:deviceName")
        return asked["sauce:options"]["name"], asked.get("appium:app")

    def script(self, text, args):
        if text == "mobile: installApp" and args[0].get("appPath") in self.builds:
            return self.reinstall(args[0]["appPath"])
        if not text.startswith("sauce:job-result="):
            return NotImplemented
        self.session["result"] = text.partition("=")[2]
        return None


class LambdaTest(Provider):
    name = "lambdatest"
    variables = ("LT_USERNAME", "LT_ACCESS_KEY")
    link = "https://appautomation.lambdatest.com/test?testID="

    def rest(self, call, body):
        if call == "POST /app/upload/realDevice" and body["name"]:
            return {"app_url": self.keep(f"lt://APP{self.uploads}", body["appFile"])}
        return None

    def describe(self, asked):
        options = asked["LT:Options"]
        if not all(map(options.get, ("w3c", "deviceName", "platformName", "platformVersion"))):
            raise Refusal("A mandatory capability is missing")
        if options["appiumVersion"] != ("2.12.1" if options["isRealMobile"] else "2.16.2"):
            raise Refusal("This Appium version is not supported")
        if options.get("privateCloud"):
            self.pinned = options.get("fixedIP")
        self.accepts_alerts = options.get("autoAcceptAlerts", options["platformName"] == "ios")
        return options["name"], options.get("app")

    def script(self, text, args):
        match text.split("=", 1):
            case "lambda-status", result:
                self.session["result"] = result
            case "lambda-uninstall-app", bundle:
                self.phone.wipe(bundle, uninstall=True)
            case "lambda-install-app", build:
                self.reinstall(build)
            case _:
                return NotImplemented
        return None


class Kobiton(Provider):
    name = "kobiton"
    variables = ("KOBITON_USERNAME", "KOBITON_API_KEY")
    link = "/sessions/4711"
    extra_capabilities = {"kobitonSessionId": 4711}  # noqa: RUF012
    parsing = ("OK",)

    def rest(self, call, body):
        if call == "POST /v2/apps/upload-url" and body["file_name"]:
            return {"app_path": "users/1/apps/a.apk", "url": f"{self.url}/bucket/a.apk?Signature=s"}
        if call == "PUT /bucket/a.apk?Signature=s":
            self.stored = body
            return ""
        if call == "POST /v2/apps" and body["app_path"] == "users/1/apps/a.apk":
            return {"app_id": "N/A", "version_id": 100 + self.uploads}
        if version := re.fullmatch(r"GET /v2/apps/parsing-status\?appVersionId=(\d+)", call):
            state, *later = self.parsing
            self.parsing = later or [state]
            if state == "OK":
                self.keep(f"kobiton-store:v{version[1]}", self.stored)
            return {"app_id": 7, "state": state}
        if call == "PUT /v1/sessions/4711":
            self.session["result"] = body["state"].lower()
            return {}
        return None

    def describe(self, asked):
        self.pinned = asked.get("appium:udid")
        on_appium = asked.get("kobiton:runtime") == "appium"
        return asked["kobiton:sessionName"], asked.get("kobiton:app" if on_appium else "appium:app")


PROVIDERS = [BrowserStack, Kobiton, LambdaTest, SauceLabs]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle_any(self):
        length = int(self.headers.get("Content-Length", 0))
        if len(data := self.rfile.read(length)) < length:
            return
        status, answer = self.answer(self.server.provider, data)
        body = json.dumps(answer).encode() if answer != "" else b""
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_DELETE = handle_any

    def answer(self, provider, data):
        credentials = self.headers.get("Authorization")
        if self.path.startswith("/bucket/"):
            # S3 takes one kind of signature, a stated length, and the headers that were signed.
            if credentials or not data or self.headers["x-amz-tagging"] != "unsaved=true":
                return 400, "InvalidArgument"
        elif credentials != "Basic " + base64.b64encode(f"{USER}:{KEY}".encode()).decode():
            return 401, {"error": "Unauthorized"}
        if self.path.startswith("/wd/hub/"):
            return self.hub(provider, self.path.removeprefix("/wd/hub"), self.parsed(data))
        answer = provider.rest(f"{self.command} {self.path}", self.parsed(data))
        return (404, {"error": "Not found"}) if answer is None else (200, answer)

    def parsed(self, data):
        kind = self.headers.get("Content-Type", "")
        if kind.startswith("multipart/form-data"):
            raw = f"Content-Type: {kind}\r\n\r\n".encode() + data
            parts = message_from_bytes(raw, policy=policy.HTTP).iter_parts()
            name = "content-disposition"
            return {p.get_param("name", header=name): p.get_payload(decode=True) for p in parts}
        return json.loads(data) if data and "json" in kind else data or None

    def hub(self, provider, path, body):
        try:
            if path == "/session":
                wanted = provider.start(body["capabilities"]["alwaysMatch"])
                status, answer = self.relay(
                    provider, path, {"capabilities": {"alwaysMatch": wanted}}
                )
                answer["value"].get("capabilities", {}).update(provider.extra_capabilities)
                return status, answer
            if path.endswith("/execute/sync"):
                if body["script"] == "mobile: shell":
                    raise Refusal("Potentially insecure feature 'adb_shell' has not been enabled")
                if (value := provider.script(body["script"], body["args"])) is not NotImplemented:
                    return 200, {"value": value}
                if body["script"] == "mobile: installApp":
                    raise Refusal(
                        "The application at that path does not exist or is not accessible"
                    )
        except Refusal as refusal:
            return 500, {"value": {"error": "unknown error", "message": str(refusal)}}
        return self.relay(provider, path, body)

    def relay(self, provider, path, body):
        data = None if body is None else json.dumps(body).encode()
        url, headers = provider.phone.server_url + path, {"Content-Type": "application/json"}
        request = urllib.request.Request(url, data, headers, method=self.command)
        try:
            response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
        except HTTPError as error:
            response = error
        with response:
            return response.status, json.load(response)


@contextmanager
def serving(provider):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.provider, provider.url = provider, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield provider
        finally:
            server.shutdown()
