"""A SQLite index of the finished batches. It holds nothing that they don't, and mends itself."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from vibetest.evidence.folder import Folder, Summary
from vibetest.evidence.grouping import grouped
from vibetest.evidence.verdicts import Verdict, name_of_build, outcome_of_all
from vibetest.model.devices import Hardware
from vibetest.model.failures import FailureType, Outcome

TABLES = {
    "batches": "batch, runs, PRIMARY KEY (batch)",
    "builds": "build, batch, digest, marker, PRIMARY KEY (build, batch, marker)",
    "files": "file, key, row, batch, outcome, PRIMARY KEY (file, key, row)",
    "last": "file, row, key, device, outcome, batch, run, "
    "PRIMARY KEY (file, row, key, device, outcome)",
    "successes": "file, real, batch, device, at, build, PRIMARY KEY (file, real)",
    "reds": "build, file, row, key, device, PRIMARY KEY (build, file, row, key, device)",
    "observed": "file, text, batch, at, PRIMARY KEY (file, text)",
    "forbidden": "text, PRIMARY KEY (text)",
}
"""Only `reds` grows with both the scenarios and the builds."""
FILE_NAME = "index-2.sqlite"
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
    for table, rows in _rows(batch, summary).items():
        columns = TABLES[table].partition(", PRIMARY")[0].split(", ")
        newer = ", ".join(f"{column} = excluded.{column}" for column in columns)
        clash = f"UPDATE SET {newer} WHERE excluded.batch >= batch" if "batch" in columns else ""
        marks = ", ".join("?" * len(columns))
        statement = f"INSERT INTO {table} VALUES ({marks}) ON CONFLICT DO {clash or 'NOTHING'}"
        database.executemany(statement, rows)


def _rows(batch: str, summary: Summary) -> dict[str, list[tuple[object, ...]]]:
    verdicts = summary.standing
    by_case = grouped(verdicts, lambda one: one.case)
    outcomes = {case: outcome_of_all(group) for case, group in by_case.items()}
    failures = [(one, failure) for one in verdicts for failure in one.failures]
    builds = {(one.build, one.started.build) for one in verdicts}
    complete = summary.complete
    return {
        "batches": [(batch, max(len(verdicts), summary.planned or 0))],
        "builds": [(name, batch, build.digest, build.marker) for name, build in builds],
        # A batch that was cut short may have left out some of a file's rows.
        "files": [
            (file, key, row, batch, outcome.value)
            for (file, row, key), outcome in outcomes.items()
            if complete or outcome is not Outcome.PASSED
        ],
        "last": [
            (*one.case, one.device, one.outcome.value, batch, one.started.run) for one in verdicts
        ],
        "successes": _successes(verdicts) if complete else [],
        "reds": [
            (one.build, *one.case, one.device)
            for one in verdicts
            if one.outcome is Outcome.APP and not one.draft
        ],
        "observed": [
            (file, failure.observed, batch, one.started.at)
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


def _successes(verdicts: list[Verdict]) -> list[tuple[object, ...]]:
    """Sealed scenarios that passed on a device in every row and repetition."""
    groups = grouped(verdicts, lambda one: (one.started.file, one.device)).values()
    rows: list[tuple[object, ...]] = []
    for group in groups:
        if all(one.passed and not one.draft for one in group):
            last, started = group[-1], group[-1].started
            real = started.info.hardware is Hardware.REAL
            rows.append(
                (
                    started.file,
                    real,
                    last.batch,
                    last.device,
                    started.at,
                    name_of_build(started.build),
                )
            )
    return rows
