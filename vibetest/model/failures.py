"""The ways a run goes red, and whose fault that can be."""

from collections.abc import Iterable
from enum import StrEnum, auto

from msgspec import Struct

from vibetest.model.faults import Place


class Outcome(StrEnum):
    """In the order of their exit statuses."""

    PASSED = "passed"
    APP = "app"
    INVALID = "invalid"
    DEVICE = "device"
    LAB = "lab"

    @property
    def status(self) -> int:
        return list(Outcome).index(self)


def overall(outcomes: Iterable[Outcome]) -> Outcome:
    """The lowest non-zero status wins, and nothing at all is not a pass."""
    seen = set(outcomes) or {Outcome.INVALID}
    return min(seen - {Outcome.PASSED}, key=lambda one: one.status, default=Outcome.PASSED)


class FailureType(StrEnum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[str]) -> str:
        return name

    VALUE_MISMATCH = auto()
    UNEXPECTED_ELEMENT = auto()
    FORBIDDEN_TEXT = auto()
    APP_CRASHED = auto()
    LEFT_APP = auto()
    INPUT_NOT_ACCEPTED = auto()
    ELEMENT_NOT_FOUND = auto()
    SCROLL_ELEMENT_NOT_FOUND = auto()
    AMBIGUOUS_TARGET = auto()
    ELEMENT_DISABLED = auto()
    BLOCKER_ENCOUNTERED = auto()
    UNREADABLE_SCREEN = auto()
    TIMEOUT = auto()
    SYSTEM_DIALOG = auto()
    STALE_BUILD = auto()
    BUILD_UNVERIFIED = auto()
    APP_NOT_INSTALLED = auto()
    WRONG_DEVICE = auto()
    DEVICE_LOCKED = auto()
    DEVICE_UNREACHABLE = auto()
    DEVICE_BUSY = auto()
    PROVIDER_ERROR = auto()
    NEEDS_PERSON = auto()
    HOOK_FAILED = auto()
    INTERRUPTED = auto()
    INTERNAL_ERROR = auto()
    INVALID_STEP = auto()


class Failure(Struct, frozen=True, omit_defaults=True):
    type: FailureType
    message: str
    expected: str = ""
    observed: str = ""
    suggestions: tuple[str, ...] = ()
    """The nearest names on the screen, or the candidates for an ambiguous one."""
    place: Place = Place()
    step: str = ""
    """The line that failed, with its values in."""


class Failed(Exception):
    """Ends a step or a session with a failure. Devices raise nothing else."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure

    @classmethod
    def of(cls, type: FailureType, message: str) -> "Failed":
        return cls(Failure(type, message))
