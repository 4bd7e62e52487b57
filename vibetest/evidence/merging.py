"""Taking in the runs of other stores, such as those of CI shards."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from vibetest.evidence.folder import Folder
from vibetest.evidence.store import Store
from vibetest.model.faults import Fault, InvalidInput, Place


def merge(store: Store, source: Path) -> None:
    """`source` is a store, a project, or a folder of either. Links in it are not followed."""
    others = [other for other in _stores_in(source) if other.ids()]
    if not others:
        advice = "Name a shard's .vibetest folder, or a folder of them."
        raise InvalidInput(Fault("there are no stored runs here", Place(str(source)), advice))
    for other in others:
        have = set(store.ids())
        folders = [other.folder(id) for id in other.ids() if id not in have]
        for folder in folders:
            folder.check_format()
        if folders:
            _copy_blobs(other, store)
        for folder in folders:
            if folder.path.is_dir() and not folder.path.is_symlink():
                _copy_batch(folder, store.folder(folder.id))


def _stores_in(source: Path) -> Iterator[Store]:
    for pattern in ("runs", "*/runs", "*/.vibetest/runs"):
        for runs in sorted(source.glob(pattern)):
            if runs.is_dir() and runs.resolve() == source.resolve() / runs.relative_to(source):
                yield Store(runs.parent)


def _copy_blobs(source: Store, target: Store) -> None:
    for path in source.blobs.folder.glob("*/*"):
        if (data := source.blobs.find(path.name)) is not None:
            target.blobs.keep(data, path.suffix)


def _copy_batch(source: Folder, target: Folder) -> None:
    """It appears all at once, so that no reader takes it for a killed one."""
    scratch = target.path.with_name(f".{os.urandom(8).hex()}.tmp")
    scratch.mkdir(parents=True)
    try:
        for file in (source.head, source.verdicts, *map(source.file_of, source.numbers())):
            if file.is_file() and not file.is_symlink():
                shutil.copyfile(file, scratch / file.name)
        scratch.rename(target.path)
    except OSError:
        if not target.path.exists():
            raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
