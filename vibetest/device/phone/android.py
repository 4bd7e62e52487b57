"""An Android phone or emulator, through the UiAutomator2 driver."""

import re
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import structs

from vibetest.device.phone import android_controls, android_settings
from vibetest.device.phone.android_install import install_apk, version_code
from vibetest.device.phone.android_shell import Shell
from vibetest.device.phone.android_starter import Starter
from vibetest.device.phone.driver import Driver, Live, tries
from vibetest.device.phone.failures import cannot, not_accepted
from vibetest.device.phone.handles import Query
from vibetest.device.phone.logs import Logcat
from vibetest.device.phone.phone import GONE, Phone
from vibetest.device.protocol import Action, EnterText, StaleElement
from vibetest.device.wire import Refused
from vibetest.model import steps
from vibetest.model.devices import AppState, Conditions, DeviceInfo, Hardware, InstalledApp
from vibetest.model.failures import Failed, FailureType
from vibetest.model.screen import Element
from vibetest.model.settings import AppSettings, DeviceSettings
from vibetest.model.steps import Key

_HOME, _BACK, _MOVE_END, _PASTE = 3, 4, 123, 279
_VOLUME = {Key.VOLUME_UP: 24, Key.VOLUME_DOWN: 25}
_KEYS = {Key.TAB: 61, Key.SPACE: 62, Key.ENTER: 66, Key.BACKSPACE: 67, Key.ESCAPE: 111}
_FROM_SOFT_KEYBOARD = 0x02 | 0x04 | 0x10
"""With FLAG_EDITOR_ACTION, Enter is the keyboard's own action key."""
_EMULATORS = re.compile(r"^emulator-|sdk_gphone|Android SDK|Emulator|Genymo|Cuttlefish", re.I)


class Android(Phone):
    _app_key = "appId"
    _video: Mapping[str, Any] = {"timeLimit": 1800, "forceRestart": True, "bitRate": 2_000_000}

    def __init__(
        self, driver: Driver, device: DeviceSettings, app: AppSettings, granted: Mapping[str, Any]
    ) -> None:
        super().__init__(driver, device, app)
        self._shell = Shell(driver, app.id)
        self._starter = Starter(driver, self._shell, app)
        self._log = Logcat(driver, app.id, self._device_time())
        self._typed_into: Live | None = None
        self._measures = ["memoryinfo", "cpuinfo"]
        serial = driver.endpoint.serial_in(granted) or device.serial
        model = " ".join(granted.get(part) or "" for part in ("deviceManufacturer", "deviceModel"))
        if self._shell.virtual or _EMULATORS.search(f"{serial} {model}"):
            hardware = Hardware.EMULATOR
        else:
            hardware = Hardware.REAL if model.strip() else Hardware.UNKNOWN
        self.info = DeviceInfo(
            device.name,
            device.platform,
            hardware,
            serial,
            model.strip(),
            str(granted.get("platformVersion", "")),
            float(granted.get("pixelRatio") or (driver.ask("getDisplayDensity") or 160) / 160),
            app.id,
            driver.endpoint.provider,
            self._link(granted),
        )

    def do(self, action: Action) -> None:
        if not isinstance(action, steps.PressKey | steps.HideKeyboard):
            self._typed_into = None
        super().do(action)

    def installed(self) -> InstalledApp:
        if told := self._shell.installed():
            return told
        if (code := version_code(self._driver, self._app.id)) is not None:
            return InstalledApp(True, str(code))
        return InstalledApp(self._driver.ask("isAppInstalled", appId=self._app.id))

    def conditions(self) -> Conditions:
        locked = self._driver.ask("isLocked")
        if told := self._shell.conditions():
            return structs.replace(told, locked=locked)
        memory, cpu = (
            self._measure("memoryinfo", "totalPss"),
            self._measure("cpuinfo", "user", "kernel"),
        )
        megabytes = None if memory is None else round(memory / 1024, 1)
        return Conditions(locked, self._clock_drift(), self._battery(), cpu=cpu, memory=megabytes)

    def _measure(self, kind: str, *columns: str) -> float | None:
        """A refusal takes the driver a second, so what was refused once is not asked again."""
        if kind not in self._measures or not self._starter.started:
            return None
        table = self._driver.ask("getPerformanceData", packageName=self._app.id, dataType=kind)
        try:
            return sum(float(table[1][table[0].index(column)]) for column in columns)
        except (TypeError, ValueError, LookupError):
            self._measures.remove(kind)
            return None

    def _install(self, file: Path, afresh: bool) -> None:
        install_apk(self._driver, self._shell, self._app.id, file, afresh)

    def _query(self, element: Element) -> Query:
        return "class name", element.kind

    def _enter(self, field: Live, action: EnterText) -> None:
        text = action.text
        # The server on the phone presses Enter after text that ends in a backslash and an n.
        pasted = text.endswith("\\n")
        # Flutter's fields, and some in web views, drop text unless they have the focus.
        if pasted or not field.selectable:
            # The app keeps the last field clear of the keyboard, and so only its row is safe.
            if self._tapped and self._tapped[-1].rect.top != field.rect.top:
                raise StaleElement
            self._focus(field)
            self._tapped.append(field)
        if pasted or not text:
            self._wire.post(f"{field.path}/clear")
            if pasted:
                self._paste(field, text, action.secret)
        else:
            secret = text if action.secret else ""
            self._driver.secretly("replaceElementValue", secret, elementId=field.key, text=text)
        self._typed_into = field

    def _paste(self, field: Live, text: str | None, secret: bool) -> None:
        self._focus(field)
        if text is not None:
            self._copy(text, secret)
        self._press(_PASTE)
        if secret:
            self._remember("clipboard", lambda: self._copy(" ", False))

    def _copy(self, text: str, secret: bool) -> None:
        content = b64encode(text.encode()).decode()
        self._driver.secretly("setClipboard", content if secret else "", content=content)

    def _focus(self, field: Live) -> None:
        if not self._driver.flag(field, "focused"):
            self._driver.click(field)
            if not any(self._driver.flag(field, "focused") for _ in tries(2)):
                raise not_accepted("The field did not take the focus when it was tapped.")
            self._press(_MOVE_END)

    def _choose(self, live: Live, control: Element, value: str) -> None:
        android_controls.choose(self._driver, live, control, value)

    def _launch(self, arguments: tuple[tuple[str, str], ...], *, afresh: bool) -> None:
        self._starter.launch(arguments, afresh)

    def _activate(self, app: str) -> None:
        self._starter.activate(app)

    def _stop(self) -> None:
        self._starter.stop()

    def _reset_data(self) -> None:
        self._app_call("clearApp")

    def _locate(self, latitude: float, longitude: float) -> None:
        # The driver's own resetGeolocation leaves its service sending the false position.
        service = "io.appium.settings/.LocationService"
        self._remember("location", lambda: self._driver.mobile("stopService", component=service))
        self._driver.mobile("setGeolocation", latitude=latitude, longitude=longitude)

    def _own_command(self, command: steps.Command) -> None:
        match command:
            case steps.Back():
                self._press(_BACK)
            case steps.Home() | steps.Background():
                self._press(_HOME)
            case steps.KillInBackground():
                self._kill_in_background()
            case steps.OpenLink(url):
                self._starter.open_link(url, self._working_in)
            case steps.PressKey(key):
                self._press_key(key)
            case steps.HideKeyboard():
                self._driver.mobile("hideKeyboard")
            case steps.AnswerDialog(accept):
                android_controls.answer_dialog(self._driver, accept)
            case steps.Network(on):
                android_settings.network(self._driver, self._remember, self.info.serial, on)
            case steps.DarkMode(on):
                android_settings.dark_mode(self._driver, self._remember, on)
            case steps.Permission():
                android_settings.permission(self._driver, self._remember, self._app.id, command)
            case _:
                raise cannot(f"Android can't do {type(command).__name__}.")

    def _press(self, keycode: int, **more: int) -> None:
        self._driver.mobile("pressKey", keycode=keycode, **more)

    def _press_key(self, key: Key) -> None:
        if key in _VOLUME:
            self._press(_VOLUME[key])
            return
        # Setting a field's text doesn't focus it, though a person who typed there would have.
        field, self._typed_into = self._typed_into, None
        if field:
            try:
                self._focus(field)
            except Refused as error:
                # A field that went as it was filled in, as a code's last box may, needs no focus.
                if error.code not in GONE:
                    raise
        if key is Key.SEARCH:
            self._press(_KEYS[Key.ENTER], flags=_FROM_SOFT_KEYBOARD)
        else:
            self._press(_KEYS[key])

    def _kill_in_background(self) -> None:
        if not self._shell.allowed:
            raise cannot(
                "Killing the app as memory pressure does needs a shell. Start Appium with "
                "--allow-insecure uiautomator2:adb_shell, or restart the app instead."
            )
        self._press(_HOME)
        # Android kills it only once it has stopped and saved its state.
        for _ in tries(10):
            self._shell.kill()
            if self.app_state() is AppState.STOPPED:
                return
        message = "Android won't kill the app in the background: it may run a foreground service."
        raise Failed.of(FailureType.TIMEOUT, message)
