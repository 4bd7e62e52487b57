"""Each scenario's key as it stands, planned again only when one of its files has changed."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

import msgspec
from msgspec import Struct

from vibetest.model.files import write_whole
from vibetest.project.library import Library
from vibetest.project.review import reviews
from vibetest.project.seals import digest
from vibetest.project.sharing import in_shares


class _Known(Struct, frozen=True, array_like=True):
    key: str
    stamps: dict[str, str]
    """Of each file that it was worked out from."""
    shared: str
    """A digest of what every key depends on."""


def run_keys(library: Library, names: list[str], kept: Path, processes: int) -> dict[str, str]:
    """`kept` is a cache, so the gate never asks this. A file that can't be run has no key."""
    stamp, known = cache(library.folder.stamp), _load(kept)
    flows = {name: stamp(name) for name in library.folder.flows()}
    shared = digest([version("vibetest"), msgspec.to_builtins(library.file), flows])
    stale = [name for name in names if not _stands(known.get(name), shared, stamp)]
    for name in stale:
        known.pop(name, None)
    planned = in_shares(partial(_planned, shared=shared), library, stale, processes)
    for share in planned:
        known |= share
    if any(planned):
        with suppress(OSError):
            write_whole(kept, msgspec.json.encode(known), durable=False)
    return {name: known[name].key for name in names if name in known}


def _stands(old: _Known | None, shared: str, stamp: Callable[[str], str]) -> bool:
    if old is None or old.shared != shared:
        return False
    return all(stamp(name) == was for name, was in old.stamps.items())


def _planned(library: Library, names: list[str], shared: str) -> dict[str, _Known]:
    stamp = cache(library.folder.stamp)
    before = {name: stamp(name) for name in names}
    found = {}
    for review in reviews(library, names, []):
        if not review.lacks:
            name = review.document.file
            cited = (one.file for it in (review, *review.flows) for one in it.requirements)
            used = {one: stamp(one) for one in (review.examples.file, *cited) if one}
            found[name] = _Known(review.run_key, used | {name: before[name]}, shared)
    return found


def _load(kept: Path) -> dict[str, _Known]:
    try:
        return msgspec.json.decode(kept.read_bytes(), type=dict[str, _Known])
    except (OSError, ValueError, msgspec.DecodeError):
        return {}
