"""The evidence of every run of a project. Several processes may share it."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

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


class _Word(NamedTuple):
    """What one device last said of one row."""

    file: str
    key: str
    row: str
    batch: str
    build: str
    outcome: str
    rows: int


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
        reds = set()
        with suppress(InvalidInput):
            reds = self.reds_on(one.started.build.identity for one in summary.verdicts)
        verdicts = tuple(
            replace(one, flaky=True)
            if one.passed and not one.draft and (one.build, *one.case, one.device) in reds
            else one
            for one in summary.verdicts
        )
        return replace(summary, verdicts=verdicts)

    def reds_on(self, builds: Iterable[str]) -> set[tuple[str, str, str, str, str]]:
        """The build, file, row, key and device of each sealed run that the app has failed."""
        statement = "SELECT * FROM reds WHERE build = ?"
        return {red for build in set(builds) - {""} for red in self.query(statement, build)}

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
        if not (self.state / "runs").is_dir():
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

    def ids_on(self, build: Build) -> list[str]:
        """The batches that ran a build of this hash or this marker."""
        statement = "SELECT batch FROM builds WHERE digest = ? OR marker = ?"
        return [id for (id,) in self.query(statement, build.digest or None, build.marker or None)]

    def path(self, reference: str) -> Path:
        return self.blobs.path(reference)

    def files_run(self) -> list[str]:
        return [file for (file,) in self.query("SELECT DISTINCT file FROM last")]

    def latest_outcomes(self, keys: Mapping[str, str] | None = None) -> dict[str, Outcome]:
        """For each scenario file that has a result. It has passed only if every row has.

        `keys` are the files' keys now, so that no result outlives an edit, and a result follows a
        file that was renamed. Without them, this tells of each file as it was when it last ran.
        """
        rows = self.query(f"SELECT {', '.join(_Word._fields)} FROM latest ORDER BY batch")
        words = list(map(_Word._make, rows))
        by_key = grouped(words, lambda word: word.key)
        by_file = grouped(words, lambda word: (word.file, word.key))
        outcomes = {}
        for file, key in ({one.file: one.key for one in words} if keys is None else keys).items():
            renamed = (one for one in by_key.get(key, ()) if self._is_gone(one.file))
            if outcome := _outcome_of(by_file.get((file, key)) or list(renamed)):
                outcomes[file] = outcome
        return outcomes

    def last_runs(self, file: str | None = None) -> Iterator[Run]:
        """Newest first: the last run for each row, key, device and outcome."""
        where, values = ("", ()) if file is None else ("WHERE file = ?", (file,))
        statement = f"SELECT batch, run FROM last {where} ORDER BY batch DESC, run DESC"
        return self.runs(self.query(statement, *values))

    def last_passes(self) -> dict[tuple[str, str, str], list[tuple[str, int]]]:
        """For each file, row and key, its last green on each device, newest first. See `runs`."""
        rows = self.query(
            "SELECT file, row, key, batch, run FROM last WHERE outcome = 'passed' "
            "ORDER BY batch DESC, run DESC"
        )
        by_case = grouped(rows, lambda row: row[:3])
        return {case: [row[3:] for row in group] for case, group in by_case.items()}

    def runs(self, wanted: Iterable[tuple[str, int]]) -> Iterator[Run]:
        """By batch and number, less those that have been pruned."""
        return filter(None, (self.folder(batch).run(number) for batch, number in wanted))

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
        return [text for name, text in rows if name == file or self._is_gone(name)]

    def _is_gone(self, file: str) -> bool:
        return not (self.state.parent / file).exists()


def _outcome_of(words: list[_Word]) -> Outcome | None:
    """Each row goes by its last batch, and by what other devices found wrong with that build."""
    rows = grouped(words, lambda word: word.row).values()
    outcomes = {
        Outcome(word.outcome)
        for row in rows
        for word in row
        if word.batch == row[-1].batch
        or (word.build == row[-1].build and word.outcome in (Outcome.APP, Outcome.DEVICE))
    }
    if outcomes <= {Outcome.PASSED} and len(rows) < max((one.rows for one in words), default=1):
        return None
    return overall(outcomes)


def _no_such_batch(id: str) -> InvalidInput:
    return InvalidInput(Fault(f"there is no stored run {id!r}", advice="See `vibetest history`."))
