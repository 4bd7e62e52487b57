"""The live log: steps and the device's own lines, in the order they came."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from vibetest.evidence import Verdict
from vibetest.evidence.wording import WHOSE, setting_of
from vibetest.model import events
from vibetest.model.events import Event, Status
from vibetest.model.failures import Failure
from vibetest.model.faults import Place
from vibetest.tui.look import ACTIVE, BAD, MUTED, Mark
from vibetest.tui.marks import RUNNING, STATUS_MARKS, outcome_mark

MOST_LINES = 200_000
"""Past this the older half goes. The evidence keeps them all."""

QUIET: Mark = (" ", MUTED)
DEVICE: Mark = ("│", MUTED)
CRASH: Mark = ("‼", BAD)
DETAIL: Mark = (" ", BAD)


class Level(IntEnum):
    STEPS = 0
    APP = 1
    DEVICE = 2


class Entry(NamedTuple):
    at: float
    device: str
    mark: Mark
    text: str
    level: Level = Level.STEPS
    seconds: float | None = None
    place: Place | None = None


class LogBook:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        """Replaced, never cut, so that a reader can tell."""
        self.devices: set[str] = set()

    def clear(self) -> None:
        self.entries, self.devices = [], set()

    def write(self, *entries: Entry) -> None:
        self.entries.extend(entries)
        if len(self.entries) > MOST_LINES:
            self.entries = self.entries[-MOST_LINES // 2 :]

    def record(self, event: Event) -> None:
        if event.device:
            self.devices.add(event.device)
        self.write(*_entries(event))

    def conclude(self, verdict: Verdict, at: float) -> None:
        """Close a run's lines with whose fault it was, and with what failed outside any step."""
        loose = [one for one in verdict.failures if not one.step]
        texts = [(DETAIL, text) for failure in loose for text in details(failure)]
        source = "" if verdict.passed else f" Source: {', '.join(verdict.started.sources)}"
        closing = f"{WHOSE[verdict.outcome]} ({setting_of(verdict)}).{source}"
        texts.append((outcome_mark(verdict.outcome), closing))
        self.write(*(Entry(at, verdict.device, *text) for text in texts))


def _entries(event: Event) -> Iterator[Entry]:
    def entry(mark: Mark, text: str) -> Entry:
        return Entry(event.at, event.device, mark, text)

    match event:
        case events.DeviceLogged():
            for one in event.lines:
                level = Level.STEPS if one.crash else Level.APP if one.own else Level.DEVICE
                yield Entry(event.at, event.device, CRASH if one.crash else DEVICE, one.text, level)
        case events.PreflightChecked():
            yield entry(STATUS_MARKS[event.status], f"{event.item}: {event.detail}".strip(": "))
        case events.RunStarted():
            row = f" [{event.row}]" if event.row else ""
            notes = " (draft)" * (event.seal is None) + " (retry)" * (event.attempt > 1)
            yield entry((RUNNING[0], f"bold {ACTIVE}"), f"{event.scenario}{row}{notes}")
        case events.StepEnded():
            seconds = None if event.status is Status.SKIPPED else event.seconds
            step = entry(STATUS_MARKS[event.status], event.text)
            yield step._replace(seconds=seconds, place=event.place)
            if event.note:
                yield entry(QUIET, event.note)
            for text in details(event.failure) if event.failure else ():
                yield entry(DETAIL, text)._replace(place=event.place)
        case events.Noted():
            yield from (entry(QUIET, text) for text in event.text.splitlines())


def details(failure: Failure) -> list[str]:
    found = failure.message.splitlines()
    if failure.expected or failure.observed:
        found += [f"expected  {failure.expected}", f"observed  {failure.observed or 'nothing'}"]
    if failure.suggestions:
        found.append(f"on the screen: {', '.join(failure.suggestions)}")
    return found
