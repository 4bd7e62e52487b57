"""What a `Device` is on both kinds of phone."""

import time
from abc import ABC, abstractmethod
from base64 import b64decode
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from vibetest.device.phone.driver import Driver, Live, raise_if_ended
from vibetest.device.phone.failures import cannot, not_accepted
from vibetest.device.phone.gestures import fingers
from vibetest.device.phone.handles import Handles, Query
from vibetest.device.phone.logs import Log
from vibetest.device.phone.values import degrees
from vibetest.device.protocol import (
    Action,
    Choose,
    EnterText,
    PasteText,
    Slide,
    Spread,
    StaleElement,
    Stroke,
    Touch,
)
from vibetest.device.wire import Refused
from vibetest.model import steps
from vibetest.model.devices import AppState, Conditions, DeviceInfo, InstalledApp, LogLine
from vibetest.model.failures import Failed
from vibetest.model.screen import Element
from vibetest.model.settings import AppSettings, DeviceSettings, FreshStart
from vibetest.model.support import unsupported

LONG_SECONDS = 600.0
GONE = ("stale element reference", "no such element")
_UNWILLING = ("invalid element state", "element not interactable")
_STATES = {2: AppState.BEHIND, 3: AppState.BEHIND, 4: AppState.FRONT}


def may_wipe(app: AppSettings) -> bool:
    return app.allow_reset or app.fresh is not FreshStart.RELAUNCH


class Phone(ABC):
    info: DeviceInfo
    overlaps_reads = True
    """Appium queues a session's commands, proxied ones too, so the phone gets one at a time."""
    _log: Log
    _app_key: str
    """What the driver calls an app's id."""
    _video: Mapping[str, Any]

    def __init__(self, driver: Driver, device: DeviceSettings, app: AppSettings) -> None:
        self._driver = driver
        self._wire = driver.wire
        self._platform = device.platform
        self._app = app
        self._handles = Handles(driver, self._query)
        self._tapped: list[Live] = []
        """Fields tapped since the last source, which may have raised a keyboard that it lacks."""
        self._working_in = app.id
        self._undo: dict[str, Callable[[], object]] = {}

    def source(self) -> str:
        self._handles.looked()
        self._tapped.clear()
        return str(self._wire.get("/source") or "")

    def screenshot(self) -> bytes:
        return b64decode(self._wire.get("/screenshot") or "")

    def do(self, action: Action) -> None:
        try:
            match action:
                case Touch() | Stroke() | Slide() | Spread():
                    self._gesture(action)
                case EnterText() | PasteText() | Choose():
                    self._fill(action)
                case _:
                    self._command(action)
        finally:
            self._handles.touched(keep=isinstance(action, EnterText))

    def app_state(self) -> AppState:
        return _STATES.get(self._app_call("queryAppState"), AppState.STOPPED)

    def log(self) -> list[LogLine] | None:
        return self._log.read()

    def install(self, file: Path, *, afresh: bool = False) -> None:
        if afresh:
            self._require_opt_in()
        try:
            self._install(file, afresh)
        except OSError as error:
            raise cannot(f"The build {file} can't be read: {error.strerror}.") from None

    def start_video(self) -> bool:
        try:
            self._wire.post("/appium/start_recording_screen", {"options": self._video})
        except Refused as error:
            raise_if_ended(error)
            return False
        return True

    def stop_video(self) -> bytes | None:
        try:
            video = self._wire.post("/appium/stop_recording_screen", seconds=LONG_SECONDS)
        except Refused:
            return None
        return b64decode(video or "") or None

    def restore(self) -> None:
        """Put back the device's settings that steps have changed. It never raises."""
        while self._undo:
            try:
                self._undo.popitem()[1]()
            except Refused:
                continue
            except Failed:
                self._undo.clear()

    def close(self, passed: bool | None = None, reason: str = "") -> None:
        if not self._wire.session:
            return
        try:
            self.restore()
            if passed is not None and (report := self._driver.endpoint.report):
                with suppress(Failed):
                    report(self._wire.script, passed, reason)
        finally:
            self._wire.end()

    def _gesture(self, gesture: Touch | Stroke | Slide | Spread) -> None:
        self._driver.perform(*fingers(gesture, self.info.density))

    def _fill(self, action: EnterText | PasteText | Choose) -> None:
        try:
            match action:
                case EnterText():
                    self._enter(self._handles.of(action.field), action)
                case PasteText():
                    self._paste(self._handles.of(action.field), action.text, action.secret)
                case Choose():
                    self._choose(self._handles.of(action.control), action.control, action.value)
        except Refused as error:
            if error.code in GONE:
                raise StaleElement from None
            if error.code in _UNWILLING:
                raise not_accepted(f"The control would not take it: {error.detail}") from None
            raise

    def _command(self, command: steps.Command) -> None:
        if why := unsupported(command, self._platform):
            raise cannot(f"This step can't be done: {why}.")
        match command:
            case steps.Launch(arguments):
                self._launch(arguments, afresh=bool(arguments))
                self._working_in = self._app.id
            case steps.Restart() | steps.Foreground():
                self._launch((), afresh=isinstance(command, steps.Restart))
                self._working_in = self._app.id
            case steps.SwitchApp(app):
                self._activate(app)
                self._working_in = app
            case steps.Close():
                self._stop()
            case steps.ResetData():
                self._require_opt_in()
                self._reset_data()
            case steps.Rotate(orientation):
                self._rotate(orientation)
            case steps.Location(latitude, longitude):
                self._locate(degrees(latitude, 90), degrees(longitude, 180))
            case _:
                self._own_command(command)

    def _rotate(self, orientation: steps.Orientation | None) -> None:
        was = self._wire.get("/orientation")
        other = "LANDSCAPE" if was == "PORTRAIT" else "PORTRAIT"
        self._remember("rotation", lambda: self._wire.post("/orientation", {"orientation": was}))
        try:
            self._wire.post("/orientation", {"orientation": (orientation or other).upper()})
        except Refused as error:
            if "rotat" not in error.detail.lower():
                raise
            raise not_accepted(f"The screen did not turn: {error.detail}") from None

    def _remember(self, setting: str, undo: Callable[[], object]) -> None:
        """Only the first undo of a setting is kept: it knows how the setting was found."""
        self._undo.setdefault(setting, undo)

    def _app_call(self, method: str, app: str = "", **params: Any) -> Any:
        params[self._app_key] = app or self._app.id
        return self._driver.mobile(method, **params)

    def _require_opt_in(self) -> None:
        if not may_wipe(self._app):
            raise cannot(
                f"This would wipe the data of {self._app.id}. "
                f"To allow it, set allow_reset under app.{self._platform}."
            )

    def _link(self, granted: Mapping[str, Any]) -> str:
        if link := self._driver.endpoint.link:
            with suppress(Refused):
                return link(self._wire.script, self._wire.session, granted)
        return ""

    def _device_time(self) -> datetime | None:
        try:
            return datetime.fromisoformat(self._driver.ask("getDeviceTime") or "")
        except ValueError:
            return None

    def _clock_drift(self) -> float | None:
        asked = time.time()
        told = self._device_time()
        return None if told is None else drift(told.timestamp(), asked)

    def _battery(self) -> int | None:
        level = (self._driver.ask("batteryInfo") or {}).get("level", -1)
        return round(level * 100) if level >= 0 else None

    @abstractmethod
    def installed(self) -> InstalledApp: ...

    @abstractmethod
    def conditions(self) -> Conditions: ...

    @abstractmethod
    def _install(self, file: Path, afresh: bool) -> None: ...

    @abstractmethod
    def _query(self, element: Element) -> Query:
        """Finds the element, along with those that are likely to be filled in next."""

    @abstractmethod
    def _enter(self, field: Live, action: EnterText) -> None: ...

    @abstractmethod
    def _paste(self, field: Live, text: str | None, secret: bool) -> None: ...

    @abstractmethod
    def _choose(self, live: Live, control: Element, value: str) -> None: ...

    @abstractmethod
    def _launch(self, arguments: tuple[tuple[str, str], ...], *, afresh: bool) -> None: ...

    @abstractmethod
    def _activate(self, app: str) -> None: ...

    @abstractmethod
    def _stop(self) -> None: ...

    @abstractmethod
    def _reset_data(self) -> None: ...

    @abstractmethod
    def _locate(self, latitude: float, longitude: float) -> None: ...

    @abstractmethod
    def _own_command(self, command: steps.Command) -> None: ...


def drift(told: float, asked: float) -> float:
    """Phones tell the time in whole seconds, at some moment between the asking and now."""
    return round(told + 0.5 - (asked + time.time()) / 2, 1)
