"""The evidence of every run of a project. Several processes may share it."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from vibetest.evidence import index
from vibetest.evidence.batch import Batch
from vibetest.evidence.blobs import Blobs
from vibetest.evidence.folder import BATCH_ID, Folder, Summary, id_at
from vibetest.evidence.grouping import grouped
from vibetest.evidence.pruning import DAY, KEPT_DAYS, prune_daily
from vibetest.evidence.recorder import Recorder
from vibetest.evidence.verdicts import Run, Verdict
from vibetest.model.devices import Build
from vibetest.model.failures import Failed, Outcome, overall
from vibetest.model.faults import Fault, InvalidInput
from vibetest.model.screen import Screen


class Store:
    def __init__(self, state: Path) -> None:
        self.state = state
        self.blobs = Blobs(state / "blobs")
        self.audits = state / "audits"
        self._lost: dict[str, str] = {}

    @contextmanager
    def record(self) -> Iterator[Recorder]:
        """A new batch, concluded on leaving."""
        folder = self.folder(id_at(time.time()))
        folder.path.mkdir(parents=True)
        recorder = Recorder(folder, self.blobs)
        with folder.lock():
            folder.begin()
            try:
                yield recorder
            finally:
                if recorder.error:
                    self._lost[folder.id] = recorder.error.strerror or str(recorder.error)
                # Without its conclusion a batch is judged from its events, to the same effect.
                with suppress(OSError):
                    folder.conclude(self._with_flaky(folder.summary()))
        with suppress(OSError, InvalidInput):
            prune_daily(self)

    def _with_flaky(self, summary: Summary) -> Summary:
        """Mark each green that follows a red in an earlier batch."""
        reds: set[tuple[str, ...]] = set()
        with suppress(InvalidInput):
            for build in {one.started.build.identity for one in summary.verdicts} - {""}:
                reds.update(self.query("SELECT * FROM reds WHERE build = ?", build))
        verdicts = tuple(
            replace(one, flaky=True)
            if one.passed and not one.draft and (one.build, *one.case, one.device) in reds
            else one
            for one in summary.verdicts
        )
        return replace(summary, verdicts=verdicts)

    def ids(self) -> list[str]:
        """Every batch, oldest first."""
        try:
            return sorted(filter(BATCH_ID.fullmatch, os.listdir(self.state / "runs")))  # noqa: PTH208
        except FileNotFoundError:
            return []

    def folder(self, id: str) -> Folder:
        if not BATCH_ID.fullmatch(id):
            raise _no_such_batch(id)
        return Folder(self.state / "runs" / id)

    def query(self, statement: str, *values: object) -> list[Any]:
        """Rows from the tables in `index`."""
        if not self.ids():
            return []
        with index.opened(self.state, self.ids, self.folder) as database:
            return database.execute(statement, values).fetchall()

    def latest_id(self) -> str | None:
        """The newest batch that ran anything and is no longer running."""
        rows = self.query("SELECT batch FROM batches WHERE runs ORDER BY batch DESC LIMIT 1")
        return rows[0][0] if rows else None

    def batch(self, id: str | None = None) -> Batch:
        """The latest by default. One that is still running can be read by its id."""
        id = id or self.latest_id()
        if id is None:
            raise InvalidInput(Fault("nothing has been run yet", advice="Try `vibetest run`."))
        folder = self.folder(id)
        if not folder.head.exists():
            raise _no_such_batch(id)
        return Batch(id, folder.summary(), self.folder, self._lost.get(id, ""))

    def verdicts(self, ids: Iterable[str]) -> list[Verdict]:
        return [one for id in sorted(set(ids)) for one in self.folder(id).summary().standing]

    def has_events(self, verdict: Verdict) -> bool:
        """False once its run has been pruned."""
        return self.folder(verdict.batch).file_of(verdict.started.run).exists()

    def ids_on(self, build: Build) -> list[str]:
        """The batches that ran a build of this hash or this marker."""
        statement = "SELECT batch FROM builds WHERE digest = ? OR marker = ?"
        return [id for (id,) in self.query(statement, build.digest or None, build.marker or None)]

    def path(self, reference: str) -> Path:
        return self.blobs.path(reference)

    def read(self, reference: str) -> bytes:
        data = self.blobs.find(reference)
        if data is None:
            message = f"the evidence {reference!r} is missing or damaged"
            raise InvalidInput(Fault(message, advice="Run the scenario again."))
        return data

    def latest_outcomes(self, keys: Mapping[str, str] | None = None) -> dict[str, Outcome]:
        """For each scenario file, over its rows, each in the last batch that ran it.

        `keys` are the files' keys now, so that no result outlives an edit. Without them, this
        tells of each file as it was when it last ran.
        """
        rows = self.query("SELECT file, key, outcome FROM files ORDER BY batch")
        wanted = {file: key for file, key, _ in rows} if keys is None else keys
        standing = grouped((row for row in rows if wanted.get(row[0]) == row[1]), itemgetter(0))
        return {file: overall(Outcome(row[2]) for row in rows) for file, rows in standing.items()}

    def last_runs(
        self,
        file: str | None = None,
        row: str | None = None,
        key: str | None = None,
        passed: bool | None = None,
    ) -> Iterator[Run]:
        """Newest first: the last run for each row, key, device and outcome, unless pruned.

        None, as an argument, stands for any.
        """
        wanted = {"file": file, "row": row, "key": key, "(outcome = 'passed')": passed}
        tests = {f"{name} = ?": value for name, value in wanted.items() if value is not None}
        where = " AND ".join(tests) or "1"
        statement = f"SELECT batch, run FROM last WHERE {where} ORDER BY batch DESC, run DESC"
        rows = self.query(statement, *tests.values())
        return filter(None, (self.folder(batch).run(number) for batch, number in rows))

    def last_screens(self, file: str | None = None, most: int = 40) -> list[Screen]:
        """The distinct screens that a scenario, or the project, showed most lately."""
        return list(islice(self.screens(islice(self.last_runs(file), most)), most))

    def screens(self, runs: Iterable[Run]) -> Iterator[Screen]:
        """Each distinct tree of the runs that can still be read."""
        seen: set[str] = set()
        for run in runs:
            trees = [tree for tree in run.trees if tree not in seen]
            seen.update(trees)
            yield from filter(None, (self.screen(tree, run.started.info.app) for tree in trees))

    def screen(self, tree: str, app: str = "") -> Screen | None:
        """None for a tree that is gone or unreadable."""
        from vibetest.screen import read_screen

        data = self.blobs.find(tree)
        try:
            return None if data is None else read_screen(data.decode(errors="replace"), app)
        except Failed:
            return None

    def observed(self, file: str) -> list[str]:
        """What failing runs saw in place of the expected, in a scenario or flow. Newest first.

        A file that failed lately and is now gone counts too, as this may be its new name.
        """
        statement = "SELECT file, text FROM observed WHERE file = ? OR at > ? ORDER BY batch DESC"
        rows = self.query(statement, file, time.time() - KEPT_DAYS * DAY)
        root = self.state.parent
        return [text for name, text in rows if name == file or not (root / name).exists()]


def _no_such_batch(id: str) -> InvalidInput:
    return InvalidInput(Fault(f"there is no stored run {id!r}", advice="See `vibetest history`."))
