"""A SQLite index of the finished batches. It holds nothing that they don't, and mends itself."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

import msgspec

from vibetest.evidence.folder import Folder, Summary
from vibetest.evidence.grouping import grouped
from vibetest.evidence.rules import unexcused
from vibetest.evidence.verdicts import Verdict, name_of_build, outcome_of_all
from vibetest.model.devices import Hardware
from vibetest.model.failures import FailureType, Outcome

Row = tuple[object, ...]
TABLES = {
    "batches": "batch, runs, PRIMARY KEY (batch)",
    "builds": "build, batch, digest, marker, PRIMARY KEY (build, batch, marker)",
    "latest": "file, key, row, device, batch, build, outcome, rows, "
    "PRIMARY KEY (file, key, row, device)",
    "last": "file, row, key, device, outcome, batch, run, never, "
    "PRIMARY KEY (file, row, key, device, outcome)",
    "parts": "file, key, build, real, row, PRIMARY KEY (file, key, build, real, row)",
    "successes": "file, real, batch, device, at, build, PRIMARY KEY (file, real)",
    "reds": "build, file, row, key, device, PRIMARY KEY (build, file, row, key, device)",
    "observed": "file, text, batch, at, PRIMARY KEY (file, text)",
    "forbidden": "text, PRIMARY KEY (text)",
}
"""`latest` has each device's last word on a row, and `last` its last run of each outcome. `parts`
has the green rows of scenarios that were shared out. Only that and `reds` grow with both the
scenarios and the builds.
"""
FILE_NAME = "index-3.sqlite"
"""Other tables need another name, so that two releases can share a project."""


@contextmanager
def opened(
    state: Path, ids: Callable[[], list[str]], folder: Callable[[str], Folder]
) -> Iterator[sqlite3.Connection]:
    """Up to date with the batches on disk. Where it can't be written, it is made in memory."""
    path = state / FILE_NAME
    try:
        database = _connected(path, ids, folder)
    except sqlite3.DatabaseError as error:
        if not isinstance(error, sqlite3.OperationalError):
            with suppress(OSError):
                path.unlink()
        database = _connected(":memory:", ids, folder)
    with closing(database):
        yield database


def _connected(
    path: Path | str, ids: Callable[[], list[str]], folder: Callable[[str], Folder]
) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=60, isolation_level=None)
    try:
        if _known(database) != set(ids()):
            database.execute("BEGIN IMMEDIATE")
            _catch_up(database, ids(), folder)
            database.execute("COMMIT")
    except BaseException:
        database.close()
        raise
    return database


def _known(database: sqlite3.Connection) -> set[str] | None:
    if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        return None
    return {batch for (batch,) in database.execute("SELECT batch FROM batches")}


def _catch_up(database: sqlite3.Connection, ids: list[str], at: Callable[[str], Folder]) -> None:
    known = _known(database)
    if known is None or not known <= set(ids):
        known = set()
        for table, columns in TABLES.items():
            database.execute(f"DROP TABLE IF EXISTS {table}")
            database.execute(f"CREATE TABLE {table} ({columns}) WITHOUT ROWID")
    for folder in (at(batch) for batch in ids if batch not in known):
        if folder.head.exists() and not folder.is_recording():
            _add(database, folder.id, folder.summary())


def _add(database: sqlite3.Connection, batch: str, summary: Summary) -> None:
    verdicts = summary.standing
    sizes = _sizes(verdicts)
    tables = _of_runs(batch, summary, sizes) | _of_failures(verdicts)
    tables["successes"] = list(_successes(database, verdicts, sizes)) if summary.complete else []
    for table, rows in tables.items():
        database.executemany(_insertion(table), rows)


@cache
def _insertion(table: str) -> str:
    """Of two rows with one key, the newer batch's stays."""
    columns = TABLES[table].partition(", PRIMARY")[0].split(", ")
    newer = ", ".join(f"{column} = excluded.{column}" for column in columns)
    clash = f"UPDATE SET {newer} WHERE excluded.batch >= batch" if "batch" in columns else "NOTHING"
    return f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))}) ON CONFLICT DO {clash}"


def _sizes(verdicts: list[Verdict]) -> dict[str, int]:
    """How many rows each file has. Where a run doesn't say, all that are in its batch."""
    return {
        file: group[0].started.rows or len({one.started.row for one in group})
        for file, group in grouped(verdicts, lambda one: one.started.file).items()
    }


def _of_runs(batch: str, summary: Summary, sizes: dict[str, int]) -> dict[str, list[Row]]:
    verdicts, complete = summary.standing, summary.complete
    builds = {(one.build, one.started.build) for one in verdicts}
    repeated = grouped(verdicts, lambda one: (*one.case, one.device))
    return {
        "batches": [(batch, max(len(verdicts), summary.planned or 0))],
        "builds": [(name, batch, build.digest, build.marker) for name, build in builds],
        "latest": [
            (file, key, row, device, batch, group[-1].build, outcome.value, sizes[file])
            for (file, row, key, device), group in repeated.items()
            # A batch that was cut short may have left out a device or a repetition.
            if (outcome := outcome_of_all(group)) is not Outcome.PASSED or complete
        ],
        "last": [
            (*one.case, one.device, one.outcome.value, batch, one.started.run, _watched(one))
            for one in verdicts
        ],
    }


def _watched(verdict: Verdict) -> bytes:
    return msgspec.json.encode(verdict.started.never)


def _of_failures(verdicts: list[Verdict]) -> dict[str, list[Row]]:
    reds = [unexcused(one) for one in verdicts if not one.passed]
    failures = [(one, failure) for one in reds for failure in one.failures]
    return {
        "reds": [
            (one.build, *one.case, one.device)
            for one in reds
            if one.outcome is Outcome.APP and not one.draft
        ],
        "observed": [
            (file, failure.observed, one.batch, one.started.at)
            for one, failure in failures
            for file in {one.started.file, failure.place.file}
            if failure.observed
        ],
        "forbidden": [
            (text,)
            for _, failure in failures
            if failure.type is FailureType.FORBIDDEN_TEXT
            for text in (failure.expected, failure.observed)
        ],
    }


def _successes(
    database: sqlite3.Connection, verdicts: list[Verdict], sizes: dict[str, int]
) -> Iterator[Row]:
    """Sealed scenarios whose every row has passed on one build, here or with other shards."""
    for (file, device), group in grouped(verdicts, lambda one: (one.case[0], one.device)).items():
        if any(one.draft or not one.passed for one in group):
            continue
        last, rows = group[-1], {one.started.row for one in group}
        real = last.started.info.hardware is Hardware.REAL
        if len(rows) < sizes[file]:
            whole = file, last.started.key, last.build, real
            database.executemany(_insertion("parts"), [(*whole, row) for row in rows])
            so_far = "SELECT row FROM parts WHERE (file, key, build, real) = (?, ?, ?, ?)"
            rows = set(database.execute(so_far, whole))
        if len(rows) >= sizes[file]:
            yield file, real, last.batch, device, last.started.at, name_of_build(last.started.build)
