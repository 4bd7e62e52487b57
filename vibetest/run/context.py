"""What the steps of one session share."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from vibetest.device.protocol import Action, Device, Slide, Touch
from vibetest.model.events import Sampled
from vibetest.model.failures import Failed, Failure, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.screen import Rect, Screen
from vibetest.model.settings import Settings
from vibetest.model.steps import Command, HideKeyboard, PressKey
from vibetest.model.targets import Role
from vibetest.run.album import Album
from vibetest.run.controls import Controls
from vibetest.run.device_log import DeviceLog
from vibetest.run.readback import Numbered, ReadBack
from vibetest.run.reporter import Reporter
from vibetest.run.snapshot import Snapshot
from vibetest.run.watcher import Watcher

LONGEST_WAIT = 3600
LOST = (FailureType.DEVICE_UNREACHABLE, FailureType.PROVIDER_ERROR)
CUT_OFF = (*LOST, FailureType.INTERRUPTED)
"""After these, the device is asked nothing more."""


class Done(Struct, frozen=True):
    """What a step has to show for itself."""

    seen: tuple[Snapshot, ...] = ()
    rect: Rect | None = None
    note: str = ""
    expected: str = ""
    observed: str = ""
    failure: Failure | None = None
    screenshot: str = ""


class Context:
    def __init__(
        self, device: Device, settings: Settings, root: Path, controls: Controls, reporter: Reporter
    ) -> None:
        self.device = device
        self.settings = settings
        self.root = root
        self.controls = controls
        self.reporter = reporter
        self.watcher = Watcher(device, settings, controls)
        self.album = Album(device, self.watcher, reporter, settings.screenshots)
        self.log = DeviceLog(device, self.watcher.errands, reporter, controls.clock)
        self.readback = ReadBack(self.watcher, reporter, settings.timeout)
        self.watcher.observers += [self.album.confirm, self._note_toast]
        self.values: dict[str, str] = {}
        """Variables, secrets and what the run has remembered, by `name_key`."""
        self.step: Numbered | None = None
        """The step under way."""
        self.app = device.info.app
        """The app that steps may touch: the one under test, unless a step has switched."""
        self.typed_on: Snapshot | None = None
        """The tree that consecutive typing steps share."""
        self.earlier: deque[Screen] = deque(maxlen=5)
        """The screens from before the last few actions since the launch, newest first."""
        self.toasts: list[Snapshot] = []
        """Trees with a toast on them since the last action."""
        self.sample: Sampled | None = None
        """The device's conditions when they were last asked for."""
        self.last_action: Action | None = None
        self.typed: set[str] = set()
        """What this scenario has typed into fields."""
        self.tapped_on: Screen | None = None
        """The screen at the last tap or key, until a step does more than scroll or wait."""
        self.drifted = False
        """A search has scrolled the view away from where the steps left it."""
        self.has_acted = False
        """Something was done that must not be repeated, so the run can't be tried again."""

    def act(self, action: Action, before: Snapshot | None, *, expects_effect: bool = True) -> None:
        """Do something that a step asked for. `before` is the tree from just before it."""
        self.has_acted = True
        self._touch(action)
        self.acted(before, expects_effect=expects_effect)
        self.last_action = action
        if before and isinstance(action, Touch | PressKey):
            self.tapped_on = before.screen
        elif not isinstance(action, Slide | HideKeyboard):
            self.tapped_on = None

    @property
    def touched_last(self) -> bool:
        """The last action was aimed at the app's own controls, not at the device."""
        return self.last_action is not None and not isinstance(self.last_action, Command)

    def acted(self, before: Snapshot | None, *, expects_effect: bool = True) -> None:
        self.album.discard()
        self.typed_on = None
        self.last_action = None
        self.toasts.clear()
        if before:
            self.earlier.appendleft(before.screen)
        else:
            self.earlier.clear()
        self.watcher.acted(before, expects_effect=expects_effect)

    def nudge(self, action: Action) -> None:
        """Scroll or hide the keyboard, having first read back what that might hide."""
        self.readback.confirm()
        self._touch(action)

    def _touch(self, action: Action) -> None:
        self.controls.stop_if_cancelled()
        self.typed_on = None
        self.album.discard()
        self.watcher.forget()
        self.device.do(action)

    @contextmanager
    def uninterrupted(self) -> Iterator[None]:
        """Carry on although the run has been told to stop."""
        controls, self.controls = self.controls, Controls(self.controls.clock)
        try:
            yield
        finally:
            self.controls = controls

    def elsewhere(self, snapshot: Snapshot) -> Failure | None:
        """The failure to give while another app has the screen."""
        screen = snapshot.screen
        if screen.app in ("", self.app) or screen.system_dialog is not None:
            return None
        way_out = f'To work there on purpose, first write: Switch to the app "{screen.app}"'
        if screen.platform is Platform.WEB:
            way_out = "Open the app again first."
        message = f"{screen.app} is in front, not {self.app}, so nothing was done in it. {way_out}"
        return Failure(FailureType.LEFT_APP, message, self.app, screen.app)

    def seconds(self, text: str | None, default: float) -> float:
        if text is None:
            return default
        seconds = self.number(text)
        if not 0 <= seconds <= LONGEST_WAIT:
            raise invalid(f"A time must be from 0 to {LONGEST_WAIT} seconds, not {text}.")
        return seconds

    def number(self, text: str) -> float:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise invalid(f'"{text}" is not a number. Write one such as 2 or 0.5.')
        return number

    def _note_toast(self, snapshot: Snapshot) -> None:
        is_new = not self.toasts or self.toasts[-1].shape != snapshot.shape
        if is_new and any(one.role is Role.TOAST for one in snapshot.screen.elements):
            self.toasts = [*self.toasts[-20:], snapshot]


def invalid(message: str) -> Failed:
    return Failed.of(FailureType.INVALID_STEP, message)
