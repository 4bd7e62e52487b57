"""An iPhone or a simulator, through the XCUITest driver."""

import re
from base64 import b64encode
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from vibetest.device.phone import ios_controls
from vibetest.device.phone.driver import Driver, Live, raise_if_ended
from vibetest.device.phone.failures import cannot, not_accepted, not_installed
from vibetest.device.phone.handles import Query
from vibetest.device.phone.ios_install import install_app, installed_app
from vibetest.device.phone.logs import Syslog
from vibetest.device.phone.phone import Phone
from vibetest.device.protocol import EnterText, StaleElement, Stroke, Touch
from vibetest.device.wire import Refused
from vibetest.model import steps
from vibetest.model.devices import Conditions, DeviceInfo, Hardware, InstalledApp, LogLine
from vibetest.model.screen import Element, Point
from vibetest.model.settings import AppSettings, DeviceSettings
from vibetest.model.steps import Key
from vibetest.model.support import permissions

_FIELDS = [
    f"XCUIElementType{one}" for one in ("TextField", "SecureTextField", "SearchField", "TextView")
]
_KEYS = {
    Key.ENTER: "\n",
    Key.SEARCH: "\n",
    Key.TAB: "\t",
    Key.SPACE: " ",
    Key.BACKSPACE: "\b",
    Key.ESCAPE: "\x1b",
}
_BUTTONS = {Key.VOLUME_UP: "volumeUp", Key.VOLUME_DOWN: "volumeDown"}
_BACK = "//XCUIElementTypeNavigationBar/XCUIElementTypeButton[@name='BackButton' or @label='Back']"
_PASTE = "//*[(self::XCUIElementTypeMenuItem or self::XCUIElementTypeButton) and @name='Paste']"
_UNKNOWN_APP = re.compile(r"not installed|unknown to|FBSApplicationLibrary|NotFound", re.I)
_SERIOUS_HEAT = 2


class IPhone(Phone):
    _app_key = "bundleId"
    _video: Mapping[str, Any] = {
        "timeLimit": 1800,
        "forceRestart": True,
        "videoType": "libx264",
        "pixelFormat": "yuv420p",
        "videoScale": "-2:1280",
    }

    def __init__(
        self, driver: Driver, device: DeviceSettings, app: AppSettings, granted: Mapping[str, Any]
    ) -> None:
        super().__init__(driver, device, app)
        self._log = Syslog(driver, app.id)
        self._pid_known = True
        self._build = driver.endpoint.upload.file if driver.endpoint.upload else None
        agent = granted.get("updatedWDABundleId", "com.facebook.WebDriverAgentRunner")
        self._agent = f"{agent}{granted.get('updatedWDABundleIdSuffix', '.xctrunner')}"
        facts = driver.ask("deviceInfo") or {}
        kinds = {True: Hardware.EMULATOR, False: Hardware.REAL, None: Hardware.UNKNOWN}
        self.info = DeviceInfo(
            device.name,
            device.platform,
            kinds[facts.get("isSimulator")],
            driver.endpoint.serial_in(granted) or device.serial,
            facts.get("lockdownInfo", {}).get("ProductType") or facts.get("model", ""),
            str(granted.get("platformVersion", "")),
            app=app.id,
            provider=driver.endpoint.provider,
            link=self._link(granted),
        )

    def source(self) -> str:
        source = super().source()
        untold = "<XCUIElementTypeKeyboard " in source and ' focused="' not in source
        return self._with_focus(source) if untold else source

    def _with_focus(self, source: str) -> str:
        """WebDriverAgent leaves out which field has the keyboard, so that is asked and added."""
        try:
            rect = self._driver.live(self._wire.get("/element/active")).rect
        except Refused as error:
            raise_if_ended(error)
            return source
        box = f'x="{rect.left}" y="{rect.top}" width="{rect.width}" height="{rect.height}"'
        return re.sub(rf"<({'|'.join(_FIELDS)})(?= [^>]* {box})", r'<\1 focused="true"', source)

    def log(self) -> list[LogLine] | None:
        if not self._pid_known:
            front = self._driver.ask("activeAppInfo") or {}
            if front.get("bundleId") == self._app.id:
                self._log.pids.add(str(front.get("pid")))
                self._pid_known = True
        return super().log()

    def installed(self) -> InstalledApp:
        return installed_app(self._driver, self._app.id)

    def conditions(self) -> Conditions:
        heat = (self._driver.ask("deviceInfo") or {}).get("thermalState")
        return Conditions(
            self._driver.ask("isLocked"),
            self._clock_drift(),
            self._battery(),
            throttled=None if heat is None else heat >= _SERIOUS_HEAT,
        )

    def _install(self, file: Path, afresh: bool) -> None:
        install_app(self._driver, self._app.id, file, afresh)
        self._build = file

    def _query(self, element: Element) -> Query:
        if element.kind not in _FIELDS:
            return "class name", element.kind
        return "-ios predicate string", " OR ".join(f"type == '{kind}'" for kind in _FIELDS)

    def _enter(self, field: Live, action: EnterText) -> None:
        # Typing taps the field, and if the keyboard took that tap the text would go elsewhere.
        if self._tapped and not self._driver.flag(field, "hittable"):
            raise StaleElement
        if action.field.text or field in self._tapped or not action.text:
            self._wire.post(f"{field.path}/clear")
        self._tapped.append(field)
        if action.text:
            secret = action.text if action.secret else ""
            self._wire.post(f"{field.path}/value", {"text": action.text}, secret=secret)

    def _paste(self, field: Live, text: str | None, secret: bool) -> None:
        if text is not None:
            self._copy(text, secret)
        if secret:
            self._remember("clipboard", lambda: self._copy(" ", False))
        self._driver.click(field)
        self._driver.mobile("touchAndHold", elementId=field.key, duration=1.0)
        if not (item := self._driver.appeared("xpath", _PASTE)):
            raise not_accepted("Holding the field did not offer Paste. Is the clipboard empty?")
        self._driver.click(item)

    def _copy(self, text: str, secret: bool) -> None:
        """A real iPhone lets only the app in front write to the clipboard."""
        content = b64encode(text.encode()).decode()
        in_turn = self.info.hardware is not Hardware.EMULATOR
        if in_turn:
            self._activate(self._agent)
        self._driver.secretly("setClipboard", content if secret else "", content=content)
        if in_turn:
            self._activate(self._working_in)

    def _choose(self, live: Live, control: Element, value: str) -> None:
        ios_controls.choose(self._driver, live, control, value)

    def _launch(self, arguments: tuple[tuple[str, str], ...], *, afresh: bool) -> None:
        if afresh:
            self._stop()
        # In this form they are read as UserDefaults.
        words = [word for name, value in arguments for word in (f"-{name.lstrip('-')}", value)]
        self._open("launchApp", self._app.id, arguments=words)
        self._pid_known = False

    def _activate(self, app: str) -> None:
        self._open("activateApp", app)

    def _open(self, method: str, app: str, **params: Any) -> None:
        try:
            self._app_call(method, app, **params)
        except Refused as error:
            if not _UNKNOWN_APP.search(error.detail):
                raise
            raise not_installed(app, "iOS does not know it.") from None

    def _stop(self) -> None:
        self._app_call("terminateApp")

    def _reset_data(self) -> None:
        if self.info.hardware is Hardware.EMULATOR:
            self._app_call("clearApp")
        elif self._build:
            self.install(self._build, afresh=True)
        else:
            raise cannot("A real iPhone loses an app's data only by reinstalling: give --app FILE.")

    def _locate(self, latitude: float, longitude: float) -> None:
        self._remember("location", lambda: self._driver.mobile("resetSimulatedLocation"))
        self._driver.mobile("setSimulatedLocation", latitude=latitude, longitude=longitude)

    def _own_command(self, command: steps.Command) -> None:
        match command:
            case steps.Back():
                self._back()
            case steps.Home() | steps.Background():
                self._driver.mobile("backgroundApp", seconds=-1)
            case steps.KillInBackground():
                self._driver.mobile("backgroundApp", seconds=-1)
                self._stop()
            case steps.OpenLink(url):
                self._driver.mobile("deepLink", url=url, bundleId=self._working_in)
                self._pid_known = False
            case steps.PressKey(key):
                self._press_key(key)
            case steps.HideKeyboard():
                ios_controls.hide_keyboard(self._driver)
            case steps.AnswerDialog(accept):
                ios_controls.answer_alert(self._driver, accept)
            case steps.DarkMode(on):
                self._dark_mode(on)
            case steps.Permission(name, allow):
                self._permit(name, allow)
            case _:
                raise cannot(f"iOS can't do {type(command).__name__}.")

    def _back(self) -> None:
        """The driver's own `back` taps a bar's first button, even if that is Edit or Delete."""
        if buttons := self._driver.find("xpath", _BACK):
            self._gesture(Touch(buttons[-1].rect.centre))
            return
        window = self._wire.get("/window/rect")
        middle = round(window["height"] / 2)
        self._gesture(Stroke(Point(1, middle), Point(round(window["width"] * 0.8), middle), 0.3))

    def _press_key(self, key: Key) -> None:
        if key not in _BUTTONS:
            strokes = [{"type": kind, "value": _KEYS[key]} for kind in ("keyDown", "keyUp")]
            self._driver.perform({"type": "key", "id": "keyboard", "actions": strokes})
        elif self.info.hardware is Hardware.EMULATOR:
            raise cannot("A simulator has no volume keys for a test to press.")
        else:
            self._driver.mobile("pressButton", name=_BUTTONS[key])

    def _dark_mode(self, on: bool) -> None:
        set_to = partial(self._driver.mobile, "setAppearance")
        if (was := self._driver.mobile("getAppearance")["style"]) in ("light", "dark"):
            self._remember("dark mode", partial(set_to, style=was))
        set_to(style="dark" if on else "light")

    def _permit(self, name: str, allow: bool) -> None:
        if self.info.hardware is not Hardware.EMULATOR:
            raise cannot(
                "Only a simulator lets a test set a permission. On a real iPhone, have the app "
                "ask for it, then accept or dismiss the dialog."
            )
        set_to = partial(self._app_call, "setPermission")
        for service in permissions(name, self._platform) or ():
            was = self._driver.ask("getPermission", bundleId=self._app.id, service=service)
            self._remember(service, partial(set_to, access={service: was or "unset"}))
            set_to(access={service: "yes" if allow else "no"})
