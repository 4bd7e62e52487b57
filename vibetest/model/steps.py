"""What a line of a scenario asks for. The checks are in `checks`.

Any text in a step may hold `<name>` placeholders, so numbers that a table or a variable can
supply stay as text until `placeholders.fill` has been applied.
"""

from enum import StrEnum

from msgspec import Struct

from vibetest.model.platforms import Platform
from vibetest.model.targets import Target


class Direction(StrEnum):
    UP = "up"
    DOWN = "down"
    LEFT = "left"
    RIGHT = "right"

    @property
    def opposite(self) -> "Direction":
        return Direction({"up": "down", "down": "up", "left": "right", "right": "left"}[self])


class Orientation(StrEnum):
    PORTRAIT = "portrait"
    LANDSCAPE = "landscape"


class Key(StrEnum):
    ENTER = "enter"
    TAB = "tab"
    ESCAPE = "escape"
    BACKSPACE = "backspace"
    SPACE = "space"
    SEARCH = "search"
    VOLUME_UP = "volume up"
    VOLUME_DOWN = "volume down"


class Step(Struct, frozen=True):
    """One thing to do or to check."""


class Command(Step, frozen=True):
    """A step that a device carries out with no target on the screen."""


class Launch(Command, frozen=True):
    """Start the app. A running one is brought to the front, unless there are arguments."""

    arguments: tuple[tuple[str, str], ...] = ()


class Close(Command, frozen=True):
    pass


class Restart(Command, frozen=True):
    pass


class Background(Command, frozen=True):
    """Leave the app; with `seconds`, return to it after that long."""

    seconds: str | None = None


class Foreground(Command, frozen=True):
    """Return to the app."""


class KillInBackground(Command, frozen=True):
    """End the app's process as memory pressure does, leaving its saved state."""


class ResetData(Command, frozen=True):
    pass


class OpenLink(Command, frozen=True):
    url: str


class SwitchApp(Command, frozen=True):
    """Work in another app, named by its package or bundle id, until `Foreground`."""

    app: str


class Back(Command, frozen=True):
    pass


class Home(Command, frozen=True):
    pass


class Rotate(Command, frozen=True):
    orientation: Orientation | None = None
    """None turns the device the other way."""


class Network(Command, frozen=True):
    on: bool


class Location(Command, frozen=True):
    latitude: str
    longitude: str


class DarkMode(Command, frozen=True):
    on: bool


class Permission(Command, frozen=True):
    name: str
    allow: bool


class AnswerDialog(Command, frozen=True):
    accept: bool


class PressKey(Command, frozen=True):
    key: Key


class HideKeyboard(Command, frozen=True):
    pass


class Tap(Step, frozen=True):
    target: Target


class DoubleTap(Step, frozen=True):
    target: Target


class LongPress(Step, frozen=True):
    target: Target
    seconds: str | None = None


class TapAt(Step, frozen=True):
    """Each coordinate is a number in the tree's units, or a share of the screen such as `50%`."""

    x: str
    y: str


class Swipe(Step, frozen=True):
    direction: Direction
    """The way the finger moves."""
    target: Target | None = None


class Scroll(Step, frozen=True):
    direction: Direction
    """The way the view moves: down reveals what is below."""
    container: Target | None = None
    to_end: bool = False


class ScrollTo(Step, frozen=True):
    target: Target
    direction: Direction | None = None


class Drag(Step, frozen=True):
    target: Target
    onto: Target


class PullToRefresh(Step, frozen=True):
    pass


class Pinch(Step, frozen=True):
    zoom_in: bool
    target: Target | None = None


class Type(Step, frozen=True):
    """Replace a field's text. With no target: the focused field, else the only one."""

    text: str
    target: Target | None = None


class Paste(Step, frozen=True):
    """Put text on the clipboard and paste it. With no text: what the app copied."""

    text: str | None = None
    target: Target | None = None


class Clear(Step, frozen=True):
    target: Target | None = None


class Pick(Step, frozen=True):
    """Choose from a list, a drop-down or a wheel."""

    option: str
    target: Target | None = None


class SetValue(Step, frozen=True):
    """Set a date, a slider, a picker or a field, whichever the target is. Dates are ISO."""

    target: Target
    value: str


class Toggle(Step, frozen=True):
    target: Target
    on: bool | None = None
    """None flips it."""


class Screenshot(Step, frozen=True):
    name: str = ""


class Pause(Step, frozen=True):
    seconds: str


class WaitFor(Step, frozen=True):
    """Wait for something to appear or to go. This is not an expected result."""

    target: Target
    gone: bool = False
    seconds: str | None = None


class Remember(Step, frozen=True):
    target: Target
    name: str


class AskPerson(Step, frozen=True):
    instructions: tuple[str, ...]
    secret: str | None = None
    """The placeholder that takes the person's answer, such as a one-time password."""


class CallHook(Step, frozen=True):
    hook: str
    name: str | None = None
    """The placeholder that takes the hook's output."""


class Waive(Step, frozen=True):
    """Let one of the project's `never` texts appear in this scenario."""

    text: str


class UseFlow(Step, frozen=True):
    flow: str
    """The flow's name as declared: `Log in as <user>`."""
    arguments: tuple[tuple[str, str], ...] = ()


class OnPlatform(Step, frozen=True):
    platforms: tuple[Platform, ...]
    steps: tuple[Step, ...]


class IfAppears(Step, frozen=True):
    """Actions or a flow, done only when the target shows. It never holds a check."""

    target: Target
    steps: tuple[Step, ...]
