"""Dropping old evidence. Verdicts are never dropped."""

import re
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from vibetest.evidence.blobs import REFERENCE
from vibetest.evidence.folder import Folder, id_at

if TYPE_CHECKING:
    from vibetest.evidence.store import Store

DAY = 24 * 60 * 60
KEPT_DAYS = 7
KEPT_BATCHES = 20
_REFERENCES = re.compile(REFERENCE.pattern.encode())
_LAST_RUNS = """
    SELECT batch, run, max(batch || printf('%09d', run)) FROM last
    GROUP BY file, row, device, outcome = 'passed'
"""


def prune_daily(store: "Store") -> None:
    stamp, now = store.state / "pruned", time.time()
    if stamp.exists() and abs(now - stamp.stat().st_mtime) < DAY:
        return
    stamp.touch()
    prune(store, now)


def prune(store: "Store", now: float) -> None:
    """Keep the last week, the newest batches, and each row's last green and red on each device."""
    cutoff = now - KEPT_DAYS * DAY
    ids, oldest_kept = store.ids(), id_at(cutoff)
    old = {id for id in ids[:-KEPT_BATCHES] if id < oldest_kept}
    spared = {(batch, run) for batch, run, _ in store.query(_LAST_RUNS)} if old else set()
    kept: list[Path] = []
    for folder in map(store.folder, ids):
        if folder.id in old and not folder.is_recording():
            _thin(folder, spared)
        else:
            kept.append(folder.head)
        kept += map(folder.file_of, folder.numbers())
    # What a running batch has kept but not yet named in an event is recent, and so is spared.
    if stale := _older(store.blobs.folder.glob("*/*"), cutoff):
        used = _references_in(kept)
        _remove(path for path in stale if path.name not in used)
    _remove(_older(store.audits.glob("*"), cutoff))


def _thin(folder: Folder, spared: set[tuple[str, int]]) -> None:
    if doomed := [run for run in folder.numbers() if (folder.id, run) not in spared]:
        folder.conclude(folder.summary())
        _remove(map(folder.file_of, doomed))


def _references_in(files: Iterable[Path]) -> set[str]:
    found: set[bytes] = set()
    for file in files:
        with suppress(FileNotFoundError):
            found.update(_REFERENCES.findall(file.read_bytes()))
    return {reference.decode() for reference in found}


def _older(paths: Iterable[Path], cutoff: float) -> list[Path]:
    own = (path for path in paths if not path.parent.is_symlink())
    return [path for path in own if path.lstat().st_mtime < cutoff]


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)
