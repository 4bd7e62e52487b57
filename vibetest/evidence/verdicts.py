"""A run as it was stored, and what was concluded from it."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec import Struct

from vibetest.model.devices import Build
from vibetest.model.events import Event, RunEnded, RunStarted, ScreenSeen, StepEnded
from vibetest.model.failures import Failure, FailureType, Outcome, overall

E = TypeVar("E")


class Run(Struct, frozen=True):
    """One scenario, row, device and attempt."""

    batch: str
    started: RunStarted
    events: tuple[Event, ...] = ()
    """All that came after `started`."""

    def each(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def ended(self) -> RunEnded | None:
        """None for a run that was killed, or is still going."""
        return next(reversed(self.each(RunEnded)), None)

    @property
    def steps(self) -> list[StepEnded]:
        return self.each(StepEnded)

    def step_of(self, failure: Failure) -> StepEnded | None:
        return next((step for step in self.steps if step.failure == failure), None)

    @property
    def trees(self) -> list[str]:
        """References to every tree that it stored, each once."""
        seen = [screen.tree for screen in self.each(ScreenSeen)]
        judged = [tree for step in self.steps for tree in step.trees]
        return list(dict.fromkeys(filter(None, seen + judged)))


class Blame(Struct, frozen=True):
    """Whose fault one failure is, why, and what shows it."""

    failure: Failure
    outcome: Outcome
    reason: str
    evidence: tuple[str, ...] = ()
    tree: str = ""
    screenshot: str = ""


class Verdict(Struct, frozen=True, omit_defaults=True):
    """These are stored and outlive their runs, so only ever add to them."""

    batch: str
    started: RunStarted
    blames: tuple[Blame, ...]
    seconds: float = 0.0
    complete: bool = True
    retried: bool = False
    """A later attempt stands in its place."""
    only_on: tuple[str, ...] = ()
    """The devices that fail, where others pass."""
    flaky: bool = False
    """The same build, key and device gave both an `app` red and a green."""

    @property
    def outcome(self) -> Outcome:
        return overall([Outcome.PASSED, *(blame.outcome for blame in self.blames)])

    @property
    def passed(self) -> bool:
        return not self.blames

    @property
    def stopped(self) -> bool:
        """Nothing is wrong but that it was cut short."""
        return {failure.type for failure in self.failures} == {FailureType.INTERRUPTED}

    @property
    def failures(self) -> list[Failure]:
        return [blame.failure for blame in self.blames]

    @property
    def device(self) -> str:
        return self.started.device or self.started.info.name

    @property
    def draft(self) -> bool:
        return self.started.seal is None

    @property
    def title(self) -> str:
        scenario, row = self.started.scenario, self.started.row
        return f"{scenario} [{row}]" if row else scenario

    @property
    def case(self) -> tuple[str, str, str]:
        """What was tested: the file, the row and the key."""
        return self.started.file, self.started.row, self.started.key

    @property
    def build(self) -> str:
        """Equal for runs of one build. With no hash or marker, that holds only within a batch."""
        build = self.started.build
        return build.identity or f"{self.batch} {build.version}"


def outcome_of_all(verdicts: Iterable[Verdict]) -> Outcome:
    return overall(verdict.outcome for verdict in verdicts)


def name_of_build(build: Build) -> str:
    return build.marker or build.digest[:12] or build.version
