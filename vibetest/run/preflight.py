"""The checklist before any step: the right device, able to run, with the right build on it."""

import io
import re
import time
from collections.abc import Callable

from vibetest.model.devices import Build, Conditions, InstalledApp
from vibetest.model.events import PreflightChecked, Sampled, Status
from vibetest.model.failures import Failed, Failure, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.settings import DeviceSettings
from vibetest.run.context import Context
from vibetest.run.launching import Launcher

_MARKER_TIMEOUTS = 2
"""A cold start is slower than any step."""
_DRIFT, _LOW_BATTERY, _HOT = 60, 20, 42


class Preflight:
    def __init__(
        self, run: Context, launcher: Launcher, wanted: DeviceSettings, build: Build
    ) -> None:
        self._run, self._device = run, run.device
        self._launcher = launcher
        self._wanted = wanted
        self._build = build

    def check(self) -> Build:
        """The build that was verified. The first item that fails stops the rest."""
        self._item("device", self._identity)
        conditions = self._device.conditions()
        is_phone = self._device.info.platform is not Platform.WEB
        if is_phone:
            self._item("unlocked", lambda: _unlocked(conditions))
        if self._launcher.app_file:
            self._item("install", self._install)
        app = self._device.installed()
        if is_phone:
            self._item("app", lambda: self._installed(app))
            self._item("version", lambda: _known(app.version))
        if self._run.settings.build.debuggable:
            self._item("debuggable", lambda: self._debuggable(app))
        self._item("launch", self._launch)
        self._item("log", lambda: _known("being read" if self._run.log.readable else None))
        self._item("build", self._marker)
        self._screenshot()
        if is_phone:
            self._item("clock", lambda: _clock(conditions))
            self._item("battery", lambda: _battery(conditions))
            self._item("heat", lambda: _heat(conditions))
        self._run.sample = Sampled(conditions, at=time.time())
        return Build(self._build.digest, self._build.marker, app.version or "")

    def _item(self, name: str, check: Callable[[], tuple[Status, str]]) -> None:
        self._run.controls.stop_if_cancelled()
        try:
            status, detail = check()
        except Failed as error:
            self._run.reporter.emit(PreflightChecked(name, Status.FAILED, str(error)))
            raise
        self._run.reporter.emit(PreflightChecked(name, status, detail))

    def _identity(self) -> tuple[Status, str]:
        info, serial = self._device.info, self._wanted.serial
        if serial and info.serial and info.serial.casefold() != serial.casefold():
            message = f"The server gave {info.serial}, not {serial}. Check the device's serial."
            raise Failed(Failure(FailureType.WRONG_DEVICE, message, serial, info.serial))
        facts = (
            info.model,
            f"{info.platform} {info.os_version}".strip(),
            info.serial,
            info.hardware,
        )
        return Status.PASSED, ", ".join(filter(None, facts))

    def _install(self) -> tuple[Status, str]:
        file = self._launcher.app_file
        assert file
        self._device.install(file)
        return Status.PASSED, f"{file.name}, sha256 {self._build.digest[:12]}"

    def _installed(self, app: InstalledApp) -> tuple[Status, str]:
        name = self._device.info.app
        if app.installed is False:
            message = f"{name} is not installed. Install it, or pass --app FILE."
            raise Failed.of(FailureType.APP_NOT_INSTALLED, message)
        return (Status.PASSED if app.installed else Status.UNKNOWN), name

    def _debuggable(self, app: InstalledApp) -> tuple[Status, str]:
        if app.debuggable is False:
            message = f"The build on the device is not debuggable. {_refresh(self._run)}"
            raise Failed(Failure(FailureType.STALE_BUILD, message, "a debug build", "a release"))
        return _known(app.debuggable and "yes")

    def _launch(self) -> tuple[Status, str]:
        self._launcher.launch()
        return Status.PASSED, "started afresh"

    def _marker(self) -> tuple[Status, str]:
        if self._build.marker:
            verify_marker(self._run, self._build.marker)
            return Status.PASSED, f"{self._build.marker} was logged at this launch"
        if self._build.digest:
            return Status.PASSED, "the file just installed"
        return Status.UNKNOWN, "no build marker is set"

    def _screenshot(self) -> None:
        run = self._run
        if run.album.photograph(run.watcher.look(), always=True):
            run.watcher.look()
        view = run.watcher.settled()
        if not run.album.has_tried(view):
            run.album.take(view, always=True)
        picture, png = run.album.reference(view), run.album.last_png
        status, detail = (Status.PASSED, "taken") if png else (Status.UNKNOWN, "unavailable")
        if png and _is_black(png):
            status, detail = Status.NOTED, "black, as secure apps give"
        run.reporter.emit(PreflightChecked("screenshot", status, detail, picture))


def verify_marker(run: Context, marker: str) -> None:
    """Wait for the marker in what the app has logged since its launch."""
    give_up = run.watcher.now() + _MARKER_TIMEOUTS * run.settings.timeout
    name = re.sub(r"(?<=[=: ])[^=: ]*$|(?<=[_-])[\d.]+$", "", marker)
    while not run.log.find(marker):
        overdue = run.watcher.now() >= give_up
        if not run.log.read() and run.log.readable:
            run.controls.sleep(0.1)
        if not run.log.readable:
            message = f"The device's log can't be read, so {marker} can't be verified."
            raise Failed(Failure(FailureType.BUILD_UNVERIFIED, message, marker))
        if run.log.find(marker):
            return
        if run.log.crash:
            raise Failed.of(FailureType.APP_CRASHED, f"The app crashed at launch. {run.log.crash}")
        other = run.log.starting(name) if name != marker and name.endswith(("=", ":", ": ")) else []
        if other or overdue:
            there = (other or run.log.starting(name) or ["no marker"])[-1].strip("\"' \n")[:100]
            message = f"The app on the device logged {there}, not {marker}. {_refresh(run)}"
            raise Failed(Failure(FailureType.STALE_BUILD, message, marker, there))


def _refresh(run: Context) -> str:
    return (
        run.settings.build.refresh or "Build it again and install or serve it, or pass --app FILE."
    )


def _known(detail: object) -> tuple[Status, str]:
    return (Status.PASSED, str(detail)) if detail else (Status.UNKNOWN, "unknown")


def _unlocked(conditions: Conditions) -> tuple[Status, str]:
    if conditions.locked:
        raise Failed.of(FailureType.DEVICE_LOCKED, "The device is locked. Wake and unlock it.")
    return _known(conditions.locked is False and "awake and unlocked")


def _noted_if(worrying: bool, detail: str) -> tuple[Status, str]:
    return (Status.NOTED if worrying else Status.PASSED), detail


def _clock(conditions: Conditions) -> tuple[Status, str]:
    drift = conditions.clock_drift
    if drift is None:
        return _known(None)
    return _noted_if(abs(drift) > _DRIFT, f"{round(drift):+d} s from this computer's")


def _battery(conditions: Conditions) -> tuple[Status, str]:
    level = conditions.battery
    return _known(None) if level is None else _noted_if(level < _LOW_BATTERY, f"{level}%")


def _heat(conditions: Conditions) -> tuple[Status, str]:
    heat, throttled = conditions.temperature, conditions.throttled
    if heat is None and throttled is None:
        return _known(None)
    words = {None: "", True: "throttled", False: "not throttled"}[throttled]
    detail = ", ".join(filter(None, ("" if heat is None else f"{heat:g} °C", words)))
    return _noted_if(bool(throttled) or (heat or 0) >= _HOT, detail)


def _is_black(png: bytes) -> bool:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(png)) as image:
            return not any(image.convert("L").histogram()[8:])
    except OSError:
        return False
