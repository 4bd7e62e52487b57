"""The steps that make up an answer key."""

from enum import StrEnum

from msgspec import Struct

from vibetest.model.steps import Step
from vibetest.model.targets import Target


class Expected(Struct, frozen=True):
    """A value from the requirements. Unquoted numbers compare by value, all else as text."""

    text: str
    quoted: bool = False

    @property
    def blank(self) -> bool:
        return not self.quoted and self.text.strip() in ("", "?")

    def __str__(self) -> str:
        return f'"{self.text}"' if self.quoted else self.text


class Comparison(StrEnum):
    EQUALS = "be"
    CONTAINS = "contain"
    STARTS_WITH = "start with"
    ENDS_WITH = "end with"
    MORE = "be more than"
    AT_LEAST = "be at least"
    LESS = "be less than"
    AT_MOST = "be at most"
    BETWEEN = "be between"


class State(StrEnum):
    ENABLED = "enabled"
    SELECTED = "selected"
    ON = "on"
    FOCUSED = "focused"
    EMPTY = "empty"


class Check(Step, frozen=True, kw_only=True):
    negated: bool = False
    seconds: str | None = None
    """`within N seconds`; None leaves it to the project's timeout."""
    on_screen: bool = False
    """Judge what shows now, without scrolling."""


class See(Check, frozen=True):
    """The target's name is the expected text; an unquoted `?` is a blank."""

    target: Target


class HasValue(Check, frozen=True):
    target: Target
    comparison: Comparison
    expected: Expected
    upper: Expected | None = None
    """The other end of `between`; both ends count."""
    tolerance: Expected | None = None


class HasState(Check, frozen=True):
    target: Target
    state: State


class Count(Check, frozen=True):
    target: Target
    comparison: Comparison
    expected: Expected
    upper: Expected | None = None


class InOrder(Check, frozen=True):
    """The targets come in this reading order."""

    targets: tuple[Target, ...]


class Toast(Check, frozen=True):
    expected: Expected


class InFront(Check, frozen=True):
    """The app is the one in front."""


class Logged(Check, frozen=True):
    """The device's log has this text since the scenario began."""

    expected: Expected


class Never(Check, frozen=True):
    """Watched on every screen of the run, wherever its line stands."""

    expected: Expected
