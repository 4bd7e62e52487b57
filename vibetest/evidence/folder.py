"""The files of one batch.

batch.jsonl     the format's version, then the events that belong to no run
1.jsonl, …      the events of each run
verdicts.json   written at the end, and never pruned
lock            held while the batch is being recorded
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from vibetest.evidence.rules import compare, judge
from vibetest.evidence.verdicts import Run, Verdict
from vibetest.model.events import BatchEnded, BatchStarted, Event, RunStarted
from vibetest.model.faults import Fault, InvalidInput, Place
from vibetest.model.files import write_whole

if TYPE_CHECKING:
    from filelock import BaseFileLock

FORMAT = 1
BATCH_ID = re.compile(r"\d{8}-\d{6}-\d{6}-[0-9a-f]{4}")
RUN_FILE = re.compile(r"[1-9][0-9]{0,8}\.jsonl")
UNREADABLE = (OSError, ValueError, msgspec.DecodeError, RecursionError)


class Header(Struct, frozen=True):
    format: int


class Summary(Struct, frozen=True):
    planned: int | None
    """None if the batch's start was not recorded."""
    verdicts: tuple[Verdict, ...]
    seconds: float = 0.0

    @property
    def standing(self) -> list[Verdict]:
        """Without the attempts that were retried."""
        return [verdict for verdict in self.verdicts if not verdict.retried]

    @property
    def complete(self) -> bool:
        ends = [verdict.complete for verdict in self.standing]
        return self.planned is not None and len(ends) >= self.planned and all(ends)


_event: "msgspec.json.Decoder[Event]" = msgspec.json.Decoder(Event)


def id_at(at: float) -> str:
    """Ids sort by time."""
    return f"{datetime.fromtimestamp(at, UTC):%Y%m%d-%H%M%S-%f}-{os.urandom(2).hex()}"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.id = path.name
        self.head = path / "batch.jsonl"
        self.verdicts = path / "verdicts.json"

    def file_of(self, run: int) -> Path:
        return self.path / f"{run}.jsonl" if run else self.head

    def lock(self) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self.path / "lock", timeout=0, thread_local=False)

    def is_recording(self) -> bool:
        if self.verdicts.exists():
            return False
        try:
            with self.lock():
                return False
        except TimeoutError:
            return True
        except OSError:
            return False

    def begin(self) -> None:
        write_whole(self.head, msgspec.json.encode(Header(FORMAT)) + b"\n", durable=False)

    def append(self, event: Event) -> None:
        with self.file_of(event.run).open("ab") as file:
            file.write(_encoded(event) + b"\n")

    def conclude(self, summary: Summary) -> None:
        write_whole(self.verdicts, msgspec.json.encode(summary))

    def numbers(self) -> list[int]:
        """The runs whose events are here."""
        names = (path.name for path in self.path.iterdir())
        return sorted(int(name.partition(".")[0]) for name in names if RUN_FILE.fullmatch(name))

    def events(self, run: int = 0) -> Iterator[Event]:
        """Up to the first line that is torn or damaged, so that such a run has no end."""
        with suppress(*UNREADABLE), self.file_of(run).open("rb") as file:
            if not run:
                file.readline()
            yield from map(_event.decode, file)

    def run(self, number: int) -> Run | None:
        events = list(self.events(number))
        started = next((event for event in events if isinstance(event, RunStarted)), None)
        if started is None:
            return None
        return Run(self.id, started, tuple(event for event in events if event is not started))

    def summary(self) -> Summary:
        """As it was concluded, or failing that, as the events stand now."""
        self.check_format()
        try:
            stored = msgspec.json.decode(self.verdicts.read_bytes(), type=Summary)
        except UNREADABLE:
            return self._judged()
        verdicts = tuple(replace(verdict, batch=self.id) for verdict in stored.verdicts)
        return replace(stored, verdicts=verdicts)

    def check_format(self) -> None:
        with suppress(*UNREADABLE), self.head.open("rb") as file:
            if msgspec.json.decode(file.readline(), type=Header).format > FORMAT:
                message = "this run was stored by a newer vibetest"
                raise InvalidInput(Fault(message, Place(str(self.head)), "Upgrade vibetest."))

    def _judged(self) -> Summary:
        events = list(self.events())
        planned = next((one.runs for one in events if isinstance(one, BatchStarted)), None)
        seconds = next((one.seconds for one in events if isinstance(one, BatchEnded)), 0.0)
        runs = filter(None, map(self.run, self.numbers()))
        return Summary(planned, tuple(compare([judge(run) for run in runs])), seconds)


def _encoded(event: Event) -> bytes:
    try:
        return msgspec.json.encode(event)
    except UnicodeEncodeError:
        # An app can cut an emoji in half, and UTF-8 has no spelling for what is left.
        import json

        return json.dumps(msgspec.to_builtins(event), ensure_ascii=False).encode(errors="replace")
