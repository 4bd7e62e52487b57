"""WebDriverAgent on an iPhone, after the release that the XCUITest driver ships."""

import re
import time
import uuid
from base64 import b64decode

from lxml import etree

from tests.standin import fingers
from tests.standin.ios_tree import front_bundle, rect_of, tree, value_of
from tests.standin.serving import ELEMENT, Agent, WebError, route

RUNNER = "com.facebook.WebDriverAgentRunner.xctrunner"


class WebDriverAgent(Agent):
    def spend(self, cost, body):
        if not self.phone.latency.on_phone:
            return
        if cost == "source" and "visible" not in body.get("excluded_attributes", ""):
            cost = "source with visibility"
        with self.phone.lock:
            nodes = len(tree(self.phone)[1])
        gesture = fingers.duration(body["actions"]) if "actions" in body else 0
        self.phone.latency.spend("ios", cost, nodes, gesture)

    def _element(self, handle):
        views, key = tree(self.phone)[1], self.key_of(handle)
        for node, view in views.items():
            if view.key == key:
                return node, view, views
        raise WebError("stale element reference", "The previously found element is not present")

    @route("GET", "/status")
    def status(self, _):
        build = {"productBundleIdentifier": RUNNER.removesuffix(".xctrunner")}
        return {"ready": True, "state": "success", "os": {"name": "iOS"}, "build": build}

    @route("POST", "/session")
    def start(self, _):
        self.session, self.settings = str(uuid.uuid4()), {}
        return {"sessionId": self.session, "capabilities": {"device": "iphone"}}

    @route("GET", "/wda/device/info")
    def device_info(self, _):
        return {
            "model": "iPhone",
            "isSimulator": self.phone.simulator,
            "thermalState": 2 if self.phone.faults.hot else 0,
            "userInterfaceStyle": "dark" if self.phone.settings["dark"] else "light",
        }

    @route("GET", "/wda/batteryInfo")
    def battery(self, _):
        return {"level": 0.81, "state": 2}

    @route("GET", "/wda/locked")
    def locked(self, _):
        return self.phone.faults.locked

    @route("GET", "/window/(?:size|rect)")
    def size(self, _):
        return rect_of(self.phone.screen)

    @route("GET", "/source", "source")
    def source(self, body):
        scope = etree.Element(body["scope"])
        scope.append(tree(self.phone, body.get("excluded_attributes", "").split(","))[0])
        declaration = '<?xml version="1.0" encoding="UTF-8"?>\n'
        return declaration + etree.tostring(scope, encoding="unicode", pretty_print=True)

    @route("POST", "(?:/element/([^/]+))?/elements", "find")
    def find_all(self, body, inside):
        root, *_, views = self._element(inside) if inside else tree(self.phone)
        using, value = body["using"], body["value"]
        if using == "xpath":
            nodes = root.xpath(value)
        elif using == "predicate string":
            nodes = root.xpath(
                ".//*[{}]".format(re.sub(r"(\w+) ==", r"@\1=", value).replace(" OR ", " or "))
            )
        else:
            nodes = root.xpath(
                f".//*[@{'type' if using == 'class name' else 'name'}=$it]", it=value
            )
        return [self._model(node, views[node]) for node in nodes if node in views]

    @route("GET", "/element/active", "find")
    def active(self, _):
        for node, view in tree(self.phone)[1].items():
            if view.key == self.phone.focus != "":
                return self._model(node, view)
        raise WebError("no such element", "unable to find an element")

    def _model(self, node, view):
        model = dict.fromkeys(("ELEMENT", ELEMENT), self.handle_of(view.key))
        if not self.settings.get("shouldUseCompactResponses", True):
            for name in self.settings.get("elementResponseAttributes", "").split(","):
                model[name] = rect_of(view.box) if name == "rect" else node.get(name.split("/")[-1])
        return model

    @route("GET", "/element/([^/]+)/rect", "attribute")
    def rect(self, _, handle):
        return rect_of(self._element(handle)[1].box)

    @route("GET", "/element/([^/]+)/text", "attribute")
    def text(self, _, handle):
        view = self._element(handle)[1]
        return value_of(view) or view.name

    @route("GET", "/element/([^/]+)/attribute/hittable", "attribute")
    def hittable(self, _, handle):
        view = self._element(handle)[1]
        return any(one.key == view.key for one in self.phone.under(view.box.centre))

    @route("GET", "/element/([^/]+)/attribute/(min|max)Value", "attribute")
    def slider_end(self, _, handle, end):
        return self._element(handle)[1].options[end == "max"]

    @route("POST", "/element/([^/]+)/click", "tap")
    def click(self, _, handle):
        self.phone.tap(self._element(handle)[1].box.centre)

    @route("POST", "/wda/element/([^/]+)/touchAndHold", "tap")
    def hold(self, _, handle):
        self.phone.tap(self._element(handle)[1].box.centre, "long")

    def _focused(self, view):
        """It taps where the field is, and then types wherever the focus has gone."""
        if view.key != self.phone.focus:
            self.phone.tap(view.shown.centre)
        return self.phone.view(self.phone.focus)

    @route("POST", "/element/([^/]+)/clear", "text")
    def clear(self, _, handle):
        view = self._element(handle)[1]
        if view.text and (focused := self._focused(view)):
            focused.on["change"]("")

    @route("POST", "/element/([^/]+)/value", "text")
    def set_value(self, body, handle):
        view, words = self._element(handle)[1], "".join(body.get("value") or body["text"])
        if view.kind == "wheel":
            if words in view.options:
                view.on["change"](words)
        elif view.kind == "slider":
            if not 0 <= float(words) <= 1:
                raise WebError("invalid argument", "Value of slider should be in 0..1 range")
            least, most = view.options
            view.on["change"](round(least + float(words) * (most - least)))
        elif focused := self._focused(view):
            self.phone.set_text(focused, focused.text + words)

    @route("POST", "/actions", "tap")
    def actions(self, body):
        first = body["actions"][0]
        if first["type"] == "key":
            self.phone.press([one["value"] for one in first["actions"] if one["type"] == "keyUp"])
        else:
            fingers.perform(self.phone, body["actions"], 1)

    @route("POST", "/wda/apps/(?:launch|activate)")
    def launch(self, body):
        bundle, words = body["bundleId"], body.get("arguments", [])
        if bundle == RUNNER:
            self.phone.runner_in_front = True
            return
        if bundle not in self.phone.apps:
            raise WebError("unknown error", f'Application "{bundle}" is unknown to FrontBoard')
        self.phone.runner_in_front = False
        pairs = zip(words[::2], words[1::2], strict=True)
        time.sleep(self.phone.launch(bundle, {name[1:]: value for name, value in pairs}))

    @route("POST", "/wda/apps/terminate")
    def terminate(self, body):
        bundle = body["bundleId"]
        return self.phone.stop(bundle, keep_state=front_bundle(self.phone) != bundle)

    @route("POST", "/wda/apps/state")
    def state(self, body):
        app = self.phone.running.get(body["bundleId"])
        return 1 if app is None else 4 if app is self.phone.front else 3

    @route("GET", "/wda/activeAppInfo")
    def active_app(self, _):
        return {"bundleId": front_bundle(self.phone), "pid": getattr(self.phone.front, "pid", 34)}

    @route("POST", "/wda/homescreen")
    def home(self, _):
        self.phone.home()

    @route("POST", "/wda/pressButton")
    def press_button(self, body):
        self.phone.settings["volume"] += {"volumeup": 1, "volumedown": -1}[body["name"].lower()]

    @route("POST", "/url")
    def open_url(self, body):
        self.launch({"bundleId": body["bundleId"]})
        if body["url"].startswith(f"{self.phone.front.scheme}:"):
            self.phone.front.open_link(body["url"])

    @route("POST", "/wda/setPasteboard")
    def set_pasteboard(self, body):
        if self.phone.runner_in_front or self.phone.simulator:
            self.phone.clipboard = b64decode(body["content"]).decode()

    @route("POST", "/wda/device/appearance")
    def appearance(self, body):
        self.phone.settings["dark"] = body["name"] == "dark"

    @route("POST", "/wda/simulatedLocation")
    @route("DELETE", "/wda/simulatedLocation")
    def simulate_location(self, body):
        self.phone.settings["location"] = (body["latitude"], body["longitude"]) if body else None

    def _alert_buttons(self):
        windows = self.phone.windows()
        if not (alert := windows.get("system") or windows.get("dialog")):
            raise WebError("no such alert", "An attempt was made to operate on a modal dialog")
        return {view.text: view for view in alert.walk() if view.kind == "button"}

    @route("GET", "/wda/alert/buttons")
    def alert_buttons(self, _):
        return list(self._alert_buttons())

    @route("POST", "/alert/(accept|dismiss)", "tap")
    def alert(self, body, action):
        buttons = self._alert_buttons()
        by_place = list(buttons)[-1 if action == "accept" else 0]
        self.phone.tap(buttons[body.get("name") or by_place].box.centre)
