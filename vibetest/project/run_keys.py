"""Each scenario's key as it stands, planned again only when one of its files has changed."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import msgspec
from msgspec import Struct

from vibetest.model.faults import InvalidInput
from vibetest.model.files import write_whole
from vibetest.project.library import Library
from vibetest.project.review import Review
from vibetest.project.seals import digest


class _Known(Struct, frozen=True, array_like=True):
    key: str
    stamps: dict[str, str]
    """Of each file that it was worked out from. The empty name stands for what all share."""


def run_keys(library: Library, names: Iterable[str], kept: Path) -> dict[str, str]:
    """`kept` is a cache. A file that can't be run has no key."""

    @cache
    def stamp(name: str) -> str:
        if not name:
            flows = {one: stamp(one) for one in library.folder.flows()}
            return digest([version("vibetest"), msgspec.to_builtins(library.file), flows])
        return library.folder.stamp(name)

    known, keys, planned = _load(kept), {}, False
    flows: dict[str, Review] = {}
    for name in names:
        if (old := known.get(name)) and old.stamps == {one: stamp(one) for one in old.stamps}:
            keys[name] = old.key
            continue
        stamps = {"": stamp(""), name: stamp(name)}
        with suppress(InvalidInput):
            if not (review := Review(library.read(name), library, flows)).lacks:
                cited = (one.file for it in (review, *review.flows) for one in it.requirements)
                stamps |= {one: stamp(one) for one in (review.examples.file, *cited)}
                known[name] = _Known(review.run_key, stamps)
                keys[name], planned = review.run_key, True
    if planned:
        with suppress(OSError):
            write_whole(kept, msgspec.json.encode(known), durable=False)
    return keys


def _load(kept: Path) -> dict[str, _Known]:
    try:
        return msgspec.json.decode(kept.read_bytes(), type=dict[str, _Known])
    except (OSError, ValueError, msgspec.DecodeError):
        return {}
