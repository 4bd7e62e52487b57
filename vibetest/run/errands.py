"""Reads that go to the device with the next tree, so that a distant one costs a single trip."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from math import inf

Errand = Callable[[], object]
_FAR = 0.05


class Errands:
    """The server queues a session's requests, so each is sent just behind the one before it.

    Only their travel overlaps, so one that is close by is asked for one thing after another.
    Nothing ever overlaps an action.
    """

    def __init__(self, *, may_overlap: bool) -> None:
        self._may_overlap = may_overlap
        self.trip = inf
        """The shortest time that the server has taken to answer, which is its distance."""
        self.before: set[Errand] = set()
        self.after: set[Errand] = set()
        """With no overlap these go first too, so that the tree is new when it is acted on."""

    @property
    def overlap(self) -> bool:
        return self._may_overlap and _FAR < self.trip < inf

    @contextmanager
    def around(self) -> Iterator[None]:
        """Do those that are due around the block, which takes the tree."""
        before, after, self.before, self.after = self.before, self.after, set(), set()
        if not (self.overlap and (before or after)):
            _run([*before, *after])
            yield
            return
        lead = self.trip / 2

        def run_aside() -> None:
            time.sleep(0 if before else lead)
            _run([*before, *after])

        with ThreadPoolExecutor(1, "errands") as thread:
            done = thread.submit(run_aside)
            time.sleep(lead if before else 0)
            yield
        done.result()


def _run(errands: Iterable[Errand]) -> None:
    for errand in errands:
        errand()
