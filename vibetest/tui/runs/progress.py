"""How a batch is going, folded from its events."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from vibetest.evidence import Batch, Run, Verdict, rules
from vibetest.model import events
from vibetest.model.events import Event, PreflightChecked, RunStarted
from vibetest.model.plan import Plan

Case = tuple[str, str]
"""A scenario's file and its example row."""


@dataclass
class Cell:
    """One case on one device."""

    step: int | None = None
    """The one under way, from 0."""
    verdicts: list[Verdict] = field(default_factory=list)


class Progress:
    def __init__(self, devices: Iterable[str] = ()) -> None:
        self.planned = 0
        self.titles: dict[Case, str] = {}
        self.steps: dict[Case, int] = {}
        self.devices = dict.fromkeys(devices)
        self.cells: defaultdict[tuple[Case, str], Cell] = defaultdict(Cell)
        self.preflight: dict[tuple[str, str], PreflightChecked] = {}
        self.verdicts: list[Verdict] = []
        self._going: dict[int, tuple[RunStarted, list[Event]]] = {}

    @classmethod
    def of(cls, batch: Batch, watched: "Progress | None" = None) -> "Progress":
        """A finished batch, whose verdicts have weighed one device against the others.

        Its rows and columns stay in the order that they were `watched` in.
        """
        progress = cls()
        if watched:
            progress.titles, progress.devices = dict(watched.titles), dict(watched.devices)
        for check in batch.preflight():
            progress.take(check)
        for verdict in batch.verdicts:
            progress._conclude(verdict)
        return progress

    def expect(self, plan: Plan, devices: Iterable[str]) -> None:
        case = plan.file, plan.row
        self.titles[case], self.steps[case] = plan.title, len(plan.steps)
        for device in devices:
            self.devices[device] = None
            self.cells[case, device] = Cell()

    def take(self, event: Event) -> Verdict | None:
        """Gives the verdict on a run that the event ends."""
        if isinstance(event, events.BatchStarted):
            self.planned = event.runs
        elif isinstance(event, PreflightChecked):
            self.preflight[event.device, event.item] = event
        elif isinstance(event, RunStarted):
            self._going[event.run] = (event, [])
            self._cell(event).step = 0
        elif event.run in self._going:
            started, seen = self._going[event.run]
            if isinstance(event, events.StepStarted):
                self._cell(started).step = event.index
            elif not isinstance(event, events.DeviceLogged):
                seen.append(event)
            if isinstance(event, events.RunEnded):
                del self._going[event.run]
                verdict = rules.judge(Run("", started, tuple(seen)))
                if not event.retried:
                    self._conclude(verdict)
                return verdict
        return None

    def _cell(self, started: RunStarted) -> Cell:
        return self.cells[(started.file, started.row), started.device]

    def _conclude(self, verdict: Verdict) -> None:
        self.titles[verdict.case[:2]], self.devices[verdict.device] = verdict.title, None
        cell = self._cell(verdict.started)
        cell.step = None
        cell.verdicts.append(verdict)
        self.verdicts.append(verdict)
