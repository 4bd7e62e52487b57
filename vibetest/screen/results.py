"""What looking at a screen gives back."""

from enum import StrEnum, auto

from msgspec import Struct

from vibetest.model.failures import Failure
from vibetest.model.screen import Element, Point, Rect
from vibetest.model.steps import Direction
from vibetest.model.targets import Target


class Purpose(StrEnum):
    TOUCH = auto()
    TYPE = auto()
    TOGGLE = auto()
    CHOOSE = auto()
    READ = auto()
    """Only to be seen: it may be disabled."""
    SCROLL = auto()


class Why(StrEnum):
    MISSING = "missing"
    OFF_SCREEN = "off screen"
    AMBIGUOUS = "ambiguous"
    COVERED = "covered"
    KEYBOARD = "under the keyboard"
    DISABLED = "disabled"
    SYSTEM_DIALOG = "under a system dialog"
    UNSUITABLE = "unsuitable"


class Found(Struct, frozen=True):
    element: Element
    """The control to act on. Its `checked`, `selected` and `enabled` are as a person sees them."""
    point: Point
    """A spot in it that nothing covers."""
    rect: Rect
    """The part of it that shows."""


class Refusal(Struct, frozen=True):
    why: Why
    failure: Failure
    direction: Direction | None = None
    """The way to scroll `container` to reveal the target."""
    container: Element | None = None


class Judgement(Struct, frozen=True):
    holds: bool
    expected: str
    observed: str
    rect: Rect | None = None
    """What was read, if it is on the last of the screens."""
    failure: Failure | None = None
    """Why it doesn't hold."""
    refusal: Refusal | None = None
    """Set when the target could not be read at all, so scrolling or the keyboard may help."""


class Entry(Struct, frozen=True):
    """One thing that a person sees."""

    element: Element
    target: Target | None
    """The shortest way for a step to name it."""
    value: str = ""
