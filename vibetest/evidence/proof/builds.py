"""Which builds that are known to be wrong the suite has caught."""

from collections.abc import Sequence

from vibetest.evidence.proof.results import BadBuild, Catch
from vibetest.evidence.store import Store
from vibetest.model.devices import Build
from vibetest.model.failures import Outcome
from vibetest.model.plan import Plan

_SHORTEST_HASH = 7


def bad_build(store: Store, plans: Sequence[Plan], name: str) -> BadBuild:
    """Only the app's own reds count, from the scenarios as they stand now."""

    def is_it(build: Build) -> bool:
        is_hash = len(name) >= _SHORTEST_HASH and build.digest.startswith(name)
        return is_hash or build.marker == name != ""

    rows = store.query("SELECT batch, digest, marker FROM builds")
    ids = [id for id, digest, marker in rows if is_it(Build(digest or "", marker or ""))]
    outcomes: dict[tuple[str, str, str], set[Outcome]] = {}
    for verdict in store.verdicts(ids):
        if is_it(verdict.started.build):
            outcomes.setdefault(verdict.case, set()).add(verdict.outcome)
    results = [(plan.title, outcomes.get((plan.file, plan.row, plan.key), set())) for plan in plans]
    if caught := tuple(title for title, seen in results if Outcome.APP in seen):
        return BadBuild(name, Catch.CAUGHT, caught)
    waiting = tuple(title for title, seen in results if Outcome.PASSED not in seen)
    return BadBuild(name, Catch.NOT_RUN if waiting else Catch.MISSED, waiting)
