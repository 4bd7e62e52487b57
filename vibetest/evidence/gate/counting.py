"""Which stored runs count for the gate, and what is still to be run."""

from collections.abc import Iterable
from datetime import date
from enum import StrEnum

from msgspec import Struct

from vibetest.evidence.grouping import grouped
from vibetest.evidence.rules import unexcused
from vibetest.evidence.verdicts import Verdict
from vibetest.model.devices import Build
from vibetest.model.failures import Outcome
from vibetest.model.plan import Plan
from vibetest.model.platforms import Platform


class Required(Struct, frozen=True):
    """A device that every scenario must pass on, and the build that it must have."""

    name: str
    platform: Platform
    build: Build
    serial: str = ""
    """Empty if any will do."""


class Demand(Struct, frozen=True):
    plans: tuple[Plan, ...]
    """Every row of every scenario, drafts too."""
    devices: tuple[Required, ...]
    today: date
    accept: tuple[str, ...] = ()
    budget: int | None = None


class Standing(StrEnum):
    PASSED = "passed"
    QUARANTINED = "quarantined"
    FLAKY = "flaky"
    RED = "red"
    UNPROVEN = "unproven"
    """It has not run, or something other than the app stopped it."""


class Cell(Struct, frozen=True):
    """One sealed row on one required device."""

    plan: Plan
    device: Required
    standing: Standing
    verdict: Verdict | None
    """The run that decides it."""


def cells(demand: Demand, verdicts: Iterable[Verdict], fresh: Iterable[str] = ()) -> list[Cell]:
    """`verdicts` come oldest first. `fresh` names the batches that this gate ran itself."""
    own = set(fresh)
    by_seal = grouped(
        map(unexcused, verdicts),
        lambda one: (_sealed(one.started.key), one.started.row, one.device),
    )
    found = []
    for plan in demand.plans:
        for device in demand.devices if plan.seal else ():
            ran = by_seal.get((_sealed(plan.key), plan.row, device.name), [])
            counted = [one for one in ran if _counts(one, plan, device, one.batch in own)]
            found.append(_cell(plan, device, counted, demand.today))
    return found


def missing(found: Iterable[Cell], today: date) -> dict[str, list[Plan]]:
    """What to run, by device. An `app` red is run again only if a quarantine could excuse it."""
    plans: dict[str, list[Plan]] = {}
    for cell in found:
        excusable = cell.standing is Standing.RED and _quarantined(cell.plan, today)
        if cell.standing is Standing.UNPROVEN or excusable:
            plans.setdefault(cell.device.name, []).append(cell.plan)
    return plans


def _sealed(key: str) -> str:
    return key.partition(".")[0]


def _counts(verdict: Verdict, plan: Plan, device: Required, fresh: bool) -> bool:
    """An `app` red outlives a renamed file and changed settings. Nothing else does."""
    info = verdict.started.info
    if verdict.draft or info.platform is not device.platform:
        return False
    same_device = fresh or device.serial in ("", info.serial or device.serial)
    as_it_stands = same_device and verdict.case == (plan.file, plan.row, plan.key)
    if not (as_it_stands or verdict.outcome is Outcome.APP):
        return False
    ran, wanted = verdict.started.build, device.build
    if not wanted.identity:
        return fresh
    if verdict.passed:
        return wanted.digest in ("", ran.digest) and wanted.marker in ("", ran.marker)
    # A fresh red may have come before the build could be verified.
    return (
        fresh or ran.identity == wanted.marker != "" or wanted.identity in (ran.digest, ran.marker)
    )


def _cell(plan: Plan, device: Required, verdicts: list[Verdict], today: date) -> Cell:
    last = {verdict.outcome: verdict for verdict in verdicts}
    green, red = last.get(Outcome.PASSED), last.get(Outcome.APP)
    if green and red and _quarantined(plan, today):
        return Cell(plan, device, Standing.QUARANTINED, green)
    if red:
        return Cell(plan, device, Standing.FLAKY if green else Standing.RED, red)
    if green:
        return Cell(plan, device, Standing.PASSED, green)
    return Cell(plan, device, Standing.UNPROVEN, verdicts[-1] if verdicts else None)


def _quarantined(plan: Plan, today: date) -> bool:
    try:
        return plan.seal is not None and today <= date.fromisoformat(plan.seal.quarantined_until)
    except ValueError:
        return False
