"""The table of builds, and when each scenario last really passed."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from vibetest.evidence.grouping import grouped
from vibetest.evidence.rules import compare, unexcused
from vibetest.evidence.store import Store
from vibetest.evidence.team import TeamChecks, recall
from vibetest.evidence.verdicts import Verdict, name_of_build, outcome_of_all
from vibetest.evidence.wording import by_outcome
from vibetest.model.failures import Outcome, overall


class BuildHistory(Struct, frozen=True):
    build: str
    """Its marker, the start of its hash, or its version; empty if nothing is known."""
    verified: bool
    """It is known by its hash or its marker."""
    at: float
    outcome: Outcome
    team: TeamChecks | None
    devices: dict[str, str]
    """What each one said: `5 passed, 1 failed (app)`."""
    failures: tuple[str, ...]
    """The types of its reds."""
    flaky: tuple[str, ...]
    drafts: int
    complete: bool
    batches: tuple[str, ...]


class Success(Struct, frozen=True):
    """A sealed scenario passed in all of its rows, on one build."""

    at: float
    device: str
    build: str


class ScenarioHistory(Struct, frozen=True):
    file: str
    latest: Outcome | None
    real: Success | None
    """The last success on a real device."""
    other: Success | None
    """The last in a browser or an emulator."""


class History(Struct, frozen=True):
    builds: tuple[BuildHistory, ...]
    """Newest first."""
    scenarios: tuple[ScenarioHistory, ...]


def history(
    store: Store,
    most: int = 20,
    files: Iterable[str] | None = None,
    keys: Mapping[str, str] | None = None,
) -> History:
    """`files` are the project's scenarios, and `keys` theirs now; left out, all as they ran."""
    batches: dict[str, list[str]] = {}
    for build, batch in store.query("SELECT build, batch FROM builds ORDER BY batch DESC"):
        batches.setdefault(build, []).append(batch)
    builds = (_build(store, name, ids) for name, ids in list(batches.items())[:most])
    return History(tuple(filter(None, builds)), _scenarios(store, files, keys))


def latest_build(store: Store) -> str | None:
    rows = store.query("SELECT build FROM builds ORDER BY batch DESC LIMIT 1")
    return rows[0][0] if rows else None


def _build(store: Store, name: str, ids: list[str]) -> BuildHistory | None:
    """None if its files have been damaged since they were indexed."""
    summaries = [store.folder(id).summary() for id in sorted(set(ids))]
    verdicts = (one for summary in summaries for one in summary.standing if one.build == name)
    ran = compare(list(map(unexcused, verdicts)))
    if not ran:
        return None
    standing = _standing(ran)
    build, complete = ran[-1].started.build, summaries[-1].complete
    by_device = grouped(standing, lambda one: one.device)
    return BuildHistory(
        build=name_of_build(build),
        verified=bool(build.identity),
        at=ran[-1].started.at,
        outcome=overall([outcome_of_all(standing), Outcome.PASSED if complete else Outcome.LAB]),
        team=recall(store, name, build.marker),
        devices={device: by_outcome(group) for device, group in by_device.items()},
        failures=_distinct(failure.type.value for one in standing for failure in one.failures),
        flaky=_distinct(one.title for one in standing if one.flaky),
        drafts=sum(one.draft for one in standing),
        complete=complete,
        batches=tuple(dict.fromkeys(ids)),
    )


def _standing(verdicts: list[Verdict]) -> list[Verdict]:
    """For each row and device, the last word on its last key.

    No green undoes an `app` red, and no draft stands in the place of a sealed run.
    """
    standing = []
    for group in grouped(verdicts, lambda one: (one.case[:2], one.device)).values():
        counting = [one for one in group if not one.draft] or group
        same = [one for one in counting if one.case == counting[-1].case]
        standing.append(next((one for one in same if one.outcome is Outcome.APP), same[-1]))
    return standing


def _scenarios(
    store: Store, files: Iterable[str] | None, keys: Mapping[str, str] | None
) -> tuple[ScenarioHistory, ...]:
    latest = store.latest_outcomes(keys)
    rows = store.query("SELECT file, real, at, device, build FROM successes")
    last = {(file, bool(real)): Success(*rest) for file, real, *rest in rows}
    return tuple(
        ScenarioHistory(file, latest.get(file), last.get((file, True)), last.get((file, False)))
        for file in (sorted(latest) if files is None else files)
    )


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))
