"""What the engine needs of a phone or a browser.

Every call has a deadline and raises only `Failed`. None retries an action: it may have landed.
"""

from pathlib import Path
from typing import Protocol

from msgspec import Struct

from vibetest.model.devices import AppState, Conditions, DeviceInfo, InstalledApp, LogLine
from vibetest.model.screen import Element, Point, Rect
from vibetest.model.steps import Command, Direction


class Touch(Struct, frozen=True):
    point: Point
    count: int = 1
    hold: float = 0.0


class Stroke(Struct, frozen=True):
    """A finger that moves: a swipe, or with `hold` before it moves, a drag."""

    start: Point
    end: Point
    seconds: float = 0.2
    hold: float = 0.0


class Slide(Struct, frozen=True):
    """Scroll a container by `distance` with no fling, keeping the finger inside `area`."""

    container: Element
    area: Rect
    direction: Direction
    """The way the view moves: down reveals what is below."""
    distance: int


class Spread(Struct, frozen=True):
    """Two fingers moving apart, or together."""

    area: Rect
    apart: bool


class EnterText(Struct, frozen=True):
    """Replace the field's text; empty text clears it."""

    field: Element
    text: str
    secret: bool = False


class PasteText(Struct, frozen=True):
    """Paste into the field, having first put `text`, if any, on the clipboard."""

    field: Element
    text: str | None
    secret: bool = False


class Choose(Struct, frozen=True):
    """Set a native select, wheel, date input or slider.

    A date is ISO. A slider's value is a share of its range, `40%`, or a number in its own units.
    """

    control: Element
    value: str


Action = Touch | Stroke | Slide | Spread | EnterText | PasteText | Choose | Command


class StaleElement(Exception):
    """The element was gone before anything was done to it, so it is safe to look again."""


class Device(Protocol):
    overlaps_reads: bool
    """Another thread may call `screenshot` or `log` while `source` is under way."""

    @property
    def info(self) -> DeviceInfo: ...

    def source(self) -> str:
        """The page source, as `screen.read_screen` reads it."""

    def screenshot(self) -> bytes:
        """A PNG of the whole screen."""

    def do(self, action: Action) -> None:
        """Do it once. The one other exception, `StaleElement`, means that nothing was done.

        `Background` only leaves the app: the engine times the return. `Restart` ends the app if
        it runs and starts it afresh with its data kept. `HideKeyboard` never goes back a screen.
        """

    def app_state(self) -> AppState: ...

    def log(self) -> list[LogLine] | None:
        """The lines since the last call, or None where the log can't be read."""

    def installed(self) -> InstalledApp: ...

    def install(self, file: Path, *, afresh: bool = False) -> None:
        """Install over the app, or with `afresh` in its place, and verify that it took."""

    def conditions(self) -> Conditions: ...

    def start_video(self) -> bool:
        """False where the stack can't record."""

    def stop_video(self) -> bytes | None:
        """An MP4."""

    def restore(self) -> None:
        """Undo what steps changed in the device's settings. With nothing changed, it is free."""

    def close(self, passed: bool | None = None, reason: str = "") -> None:
        """Restore the device, tell a provider the result and end the session.

        It never raises.
        """
