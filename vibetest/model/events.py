"""What a run tells the live log and the store. These are stored, so only ever add to them.

A batch is one call to run things. It has a session on each device, and a run for each scenario,
row, device and attempt. Trees, screenshots and videos are named by the store's references.
"""

from collections.abc import Callable
from enum import StrEnum

from msgspec import Struct

from vibetest.model.devices import Build, Conditions, DeviceInfo, LogLine
from vibetest.model.failures import Failure
from vibetest.model.faults import Place
from vibetest.model.plan import Phase, SealFacts
from vibetest.model.screen import Rect


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    NOTED = "noted"
    UNKNOWN = "unknown"


class BaseEvent(Struct, frozen=True, kw_only=True, tag=True, tag_field="event", omit_defaults=True):
    at: float = 0.0
    """Seconds since the epoch."""
    device: str = ""
    run: int = 0
    """Counted from 1 within the batch; 0 for what belongs to no run."""


class BatchStarted(BaseEvent, frozen=True):
    devices: tuple[str, ...]
    runs: int
    """How many are planned, retries aside."""


class PreflightChecked(BaseEvent, frozen=True):
    item: str
    status: Status
    detail: str = ""
    screenshot: str = ""


class RunStarted(BaseEvent, frozen=True):
    scenario: str
    file: str
    info: DeviceInfo
    row: str = ""
    sources: tuple[str, ...] = ()
    key: str = ""
    seal: SealFacts | None = None
    """None for a draft."""
    build: Build = Build()
    never: tuple[str, ...] = ()
    repetition: int = 1
    attempt: int = 1
    rows: int = 0
    """How many rows its file has; 0 if that is not known."""


class StepStarted(BaseEvent, frozen=True):
    index: int
    """Its place in `Plan.steps`. Steps under an `If` share the `If`'s."""
    text: str
    place: Place = Place()


class StepEnded(BaseEvent, frozen=True):
    index: int
    text: str
    status: Status
    place: Place = Place()
    phase: Phase = Phase.STEPS
    check: bool = False
    seconds: float = 0.0
    trees: tuple[str, ...] = ()
    """For an action, the tree from before it. For a check, those judged: several after a sweep."""
    screenshot: str = ""
    """Shows the last of `trees`."""
    rect: Rect | None = None
    """What was touched or read, on the last of `trees`."""
    expected: str = ""
    observed: str = ""
    note: str = ""
    failure: Failure | None = None
    remembered: dict[str, str] = {}
    """The variables and remembered values that a check used. Never a secret."""


class Noted(BaseEvent, frozen=True):
    """Something for the live log: what a step waits for, an unverified field, a retry."""

    text: str


class ScreenSeen(BaseEvent, frozen=True):
    """A settled screen that this run had not shown before."""

    tree: str
    screenshot: str = ""


class DeviceLogged(BaseEvent, frozen=True):
    lines: tuple[LogLine, ...]


class Sampled(BaseEvent, frozen=True):
    conditions: Conditions


class RunEnded(BaseEvent, frozen=True):
    failures: tuple[Failure, ...] = ()
    """Every failure of the run. It passed only if this event exists and has none."""
    seconds: float = 0.0
    video: str = ""
    retried: bool = False
    """A lab failure before the first action; a later attempt stands in its place."""


class BatchEnded(BaseEvent, frozen=True):
    seconds: float = 0.0


Event = (
    BatchStarted
    | PreflightChecked
    | RunStarted
    | StepStarted
    | StepEnded
    | Noted
    | ScreenSeen
    | DeviceLogged
    | Sampled
    | RunEnded
    | BatchEnded
)
Listener = Callable[[Event], None]
