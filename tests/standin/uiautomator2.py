"""The UiAutomator2 server on an Android phone, after appium-uiautomator2-server 10.6."""

import uuid
from base64 import b64decode

from lxml import etree

from tests.standin import fingers
from tests.standin.android_tree import tree
from tests.standin.layout import SCALE, STATUS_BAR
from tests.standin.serving import ELEMENT, Agent, WebError, route
from vibetest.model.screen import Point

_ATTRIBUTES = {"id": "resource-id", "class name": "class", "accessibility id": "content-desc"}


class UiAutomator2(Agent):
    def spend(self, cost, body):
        if cost == "source" and self.settings.get("waitForIdleTimeout", 10_000) > 100:
            cost = "untuned source"
        gesture = fingers.duration(body["actions"]) if "actions" in body else 0
        self.phone.latency.spend("android", cost, at_least=gesture)

    def _tree(self):
        return tree(self.phone, self.settings.get("enableMultiWindows", False))

    def _element(self, handle):
        views = self._tree()[1]
        key = self.key_of(handle)
        for node, view in views.items():
            if view.key == key:
                return node, view, views
        raise WebError("stale element reference", "Cached elements do not exist in DOM anymore")

    @route("GET", "/status")
    def status(self, _):
        return {"ready": True, "message": "UiAutomator2 Server is ready to accept commands"}

    @route("GET", "/sessions")
    def sessions(self, _):
        return [{"id": self.session}] if self.session else []

    @route("POST", "/session")
    def start(self, body):
        self.session, self.settings = str(uuid.uuid4()), {}
        self.capabilities = body["capabilities"]["firstMatch"][0]
        return {"sessionId": self.session, "capabilities": self.capabilities}

    @route("GET", "/appium/settings")
    def get_settings(self, _):
        return self.settings

    @route("GET", "/appium/device/pixel_ratio")
    def pixel_ratio(self, _):
        return SCALE

    @route("GET", "/appium/device/system_bars")
    def system_bars(self, _):
        return {"statusBar": STATUS_BAR * SCALE}

    @route("GET", "/window/current/size")
    def size(self, _):
        return {
            "width": self.phone.screen.right * SCALE,
            "height": self.phone.screen.bottom * SCALE,
        }

    @route("GET", "/appium/device/info")
    def device_info(self, _):
        display = {"realDisplaySize": "720x1560", "displayDensity": 160 * SCALE}
        system = {"apiVersion": "34", "platformVersion": "14"}
        return {"manufacturer": "Stand-in", "model": self.phone.model} | system | display

    @route("GET", "/appium/device/battery_info")
    def battery(self, _):
        return {"level": 0.81, "status": 2}

    @route("GET", "/source", "source")
    def source(self, _):
        declaration = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\n"
        return declaration + etree.tostring(self._tree()[0], encoding="unicode", pretty_print=True)

    @route("POST", "/elements", "find")
    def find_all(self, body):
        if body.get("context"):
            root, _, views = self._element(body["context"])
        else:
            root, views = self._tree()
        strategy, selector = body["strategy"], body["selector"]
        if strategy == "id" and ":" not in selector:
            selector = f"{self.capabilities.get('appPackage')}:id/{selector}"
        if strategy == "xpath":
            nodes = root.xpath(selector)
        else:
            nodes = root.xpath(f".//*[@{_ATTRIBUTES[strategy]}=$wanted]", wanted=selector)
        return [self._model(node, views[node]) for node in nodes if node in views]

    @route("POST", "/element", "find")
    def find(self, body):
        for found in self.find_all(body):
            return found
        raise WebError("no such element", "An element could not be located on the page")

    def _model(self, node, view):
        model = dict.fromkeys(("ELEMENT", ELEMENT), self.handle_of(view.key))
        if not self.settings.get("shouldUseCompactResponses", True):
            for name in self.settings.get("elementResponseAttributes", "").split(","):
                model[name] = _rect(view) if name == "rect" else node.get(name.split("/")[-1])
        return model

    @route("GET", "/element/([^/]+)/rect", "attribute")
    def rect(self, _, handle):
        return _rect(self._element(handle)[1])

    @route("GET", "/element/([^/]+)/(text)", "attribute")
    @route("GET", "/element/([^/]+)/attribute/(.+)", "attribute")
    def attribute(self, _, handle, name):
        return self._element(handle)[0].get(name)

    @route("POST", "/element/([^/]+)/click", "tap")
    def click(self, _, handle):
        self.phone.tap(self._element(handle)[1].shown.centre)

    @route("POST", "/element/([^/]+)/clear", "text")
    def clear(self, _, handle):
        self._element(handle)[1].on["change"]("")

    @route("POST", "/element/([^/]+)/value", "text")
    def send_keys(self, body, handle):
        """Setting text neither focuses the field nor raises the keyboard."""
        view, words = self._element(handle)[1], body["text"]
        self.phone.log(f"SendKeysToElement: {words}", tag="appium")
        if view.kind == "slider":
            least, most = view.options
            view.on["change"](int(min(max(float(words), least), most)))
            return
        if view.kind != "field" or not view.enabled:
            raise WebError("invalid element state", f"Cannot set the element to '{words}'.")
        if view.flutter and view.key != self.phone.focus:
            return
        self.phone.set_text(view, words if body.get("replace") else view.text + words)
        if self.phone.faults.covering_keyboard:
            self.phone.focus_on(view)
        if words.endswith("\\n"):
            self.phone.press("\n")

    @route("POST", "/actions", "tap")
    def actions(self, body):
        fingers.perform(self.phone, body["actions"], SCALE)

    @route("POST", "/appium/gestures/click", "tap")
    def click_at(self, body):
        self.phone.tap(Point(*(round(body["offset"][axis] / SCALE) for axis in "xy")))

    @route("POST", "/appium/device/press_keycode", "tap")
    def press_keycode(self, body):
        self.phone.key_event(body["keycode"])

    @route("POST", "/back", "tap")
    def back(self, _):
        self.phone.key_event(4)

    @route("POST", "/appium/device/set_clipboard")
    def set_clipboard(self, body):
        self.phone.clipboard = b64decode(body["content"]).decode()


def _rect(view):
    box = view.shown
    sides = {"x": box.left, "y": box.top, "width": box.width, "height": box.height}
    return {side: size * SCALE for side, size in sides.items()}
