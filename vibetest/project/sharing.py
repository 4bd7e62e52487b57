"""Work on many files, shared among processes when there are enough to repay starting them."""

import gc
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import TypeVar

from vibetest.project.library import Library

T = TypeVar("T")
Work = Callable[[Library, list[str]], T]

EVERY_CORE = min(os.cpu_count() or 1, 61)  # Windows can wait for no more processes than this.
SMALLEST_SHARE = 250


def in_shares(work: Work[T], library: Library, names: list[str], processes: int) -> list[T]:
    """What the work gives for each share of the files, in their order."""
    if len(names) < SMALLEST_SHARE:
        return [work(library, names)]
    with _collector_paused():
        if (count := min(processes, len(names) // SMALLEST_SHARE)) < 2:
            return [work(library, names)]
        cuts = (len(names) * number // count for number in range(count + 1))
        return _side_by_side(work, library, [names[start:end] for start, end in pairwise(cuts)])


def _side_by_side(work: Work[T], library: Library, shares: list[list[str]]) -> list[T]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # A fork would copy whatever locks other threads hold.
    context = get_context("spawn" if threading.active_count() > 1 else None)
    unread = Library(library.folder, library.file, library.signers)
    with ProcessPoolExecutor(len(shares) - 1, context, gc.disable) as pool:
        others = [pool.submit(work, unread, share) for share in shares[1:]]
        return [work(library, shares[0]), *(other.result() for other in others)]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Planning makes many small values and hardly any cycles, so collecting them is time lost."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
