"""Whether a build passes, what holds it back, and what the gate could not see."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from vibetest.evidence.accessibility import Audit
from vibetest.evidence.gate.counting import Cell, Demand, Standing
from vibetest.evidence.gate.questions import HARDWARE, Questions, questions, reached, stand_ins
from vibetest.evidence.rules import compare
from vibetest.evidence.verdicts import Verdict
from vibetest.evidence.wording import reasons_given
from vibetest.model.devices import DeviceInfo, Hardware
from vibetest.model.failures import Outcome, overall
from vibetest.model.text import counted

VERDICTS = {
    (False, False): "gated",
    (True, False): "blind to intent",
    (False, True): "blind to device",
    (True, True): "blind to both",
}
MEANINGS = {
    "gated": "every scenario is sealed, and real devices judged the app in each",
    "blind to intent": "a scenario is unsealed or was dropped, or there is none",
    "blind to device": "some scenario got no verdict on the app from a real device",
    "blind to both": "some answers are unconfirmed, and real devices did not judge it all",
}


class Hold(Struct, frozen=True):
    """One thing that keeps the gate shut."""

    outcome: Outcome
    reason: str
    of_run: bool = False
    """One of the gate's verdicts tells the same in full."""


class Facts(Struct, frozen=True):
    """What the gate learns apart from the verdicts."""

    dropped: tuple[str, ...] = ()
    """Each thing dropped since the base commit without a sealed say-so, as a sentence."""
    uncovered: tuple[str, ...] = ()
    """Requirements that no sealed scenario cites."""
    never_seen: tuple[str, ...] = ()
    accessibility: Audit | None = None
    lost: str = ""
    """Why the gate's own runs could not all be written."""


class Decision(Struct, frozen=True):
    holds: tuple[Hold, ...]
    verdict: str
    questions: Questions
    notes: tuple[str, ...]
    facts: Facts

    @property
    def outcome(self) -> Outcome:
        return overall([Outcome.PASSED, *(hold.outcome for hold in self.holds)])

    @property
    def apart(self) -> tuple[str, ...]:
        """What holds the gate and shows in none of its runs."""
        return tuple(hold.reason for hold in self.holds if not hold.of_run)

    @property
    def closing(self) -> str:
        result = f"does not pass ({self.outcome})" if self.holds else "passes"
        return f"Verdict: {self.verdict}. The build {result}."

    def as_json(self) -> dict[str, Any]:
        audit = self.facts.accessibility
        return {
            "outcome": self.outcome.value,
            "verdict": self.verdict,
            "holds": [{"outcome": one.outcome.value, "reason": one.reason} for one in self.holds],
            "questions": to_builtins(self.questions),
            "notes": list(self.notes),
            "dropped": list(self.facts.dropped),
            "uncovered": list(self.facts.uncovered),
            "never_seen": list(self.facts.never_seen),
            "accessibility": [str(problem) for problem in audit.problems] if audit else [],
        }


def deciding(cells: Sequence[Cell]) -> list[Verdict]:
    """The verdict that decides each cell, weighed against those of other devices and shards."""
    flaky = (Standing.FLAKY, Standing.QUARANTINED)
    verdicts = [replace(one.verdict, flaky=one.standing in flaky) for one in cells if one.verdict]
    weighed = compare(verdicts)
    return [old if old.flaky else new for old, new in zip(verdicts, weighed, strict=True)]


def decide(demand: Demand, cells: Sequence[Cell], facts: Facts) -> Decision:
    intent = list(_intent_holds(demand, facts))
    substitutes = stand_ins(cells)
    holds = [
        *intent,
        *_run_holds(cells),
        *_device_holds(demand, substitutes),
        *_budget_holds(demand.budget, facts.accessibility),
    ]
    if facts.lost:
        holds.append(Hold(Outcome.LAB, f"Evidence could not be written: {facts.lost}."))
    unproven = any(cell.standing is Standing.UNPROVEN for cell in cells)
    blind_to_device = unproven or bool(substitutes) or not reached(cells)
    verdict = VERDICTS[bool(intent), blind_to_device]
    notes = tuple(dict.fromkeys(_notes(demand, cells, facts, substitutes)))
    return Decision(tuple(holds), verdict, questions(demand.plans, cells), notes, facts)


def _intent_holds(demand: Demand, facts: Facts) -> Iterator[Hold]:
    if not demand.plans:
        yield Hold(Outcome.INVALID, "There are no scenarios.")
    for file in dict.fromkeys(plan.file for plan in demand.plans if plan.seal is None):
        yield Hold(Outcome.INVALID, f"{file} is not sealed. A person must run `vibetest seal`.")
    for sentence in facts.dropped:
        way_out = "If that is meant, a person must run `vibetest seal --dropped REF`."
        yield Hold(Outcome.INVALID, f"{sentence}. {way_out}")


def _run_holds(cells: Sequence[Cell]) -> Iterator[Hold]:
    verdicts = iter(deciding(cells))
    for cell in cells:
        name = f"{cell.plan.title} on {cell.device.name}"
        if cell.verdict is None:
            yield Hold(Outcome.LAB, f"{name} has not run.")
            continue
        verdict = next(verdicts)
        if cell.standing is Standing.FLAKY:
            reason = f"{name} is flaky: it has been both red and green on this build."
            yield Hold(Outcome.APP, reason, of_run=True)
        elif not verdict.passed:
            yield Hold(verdict.outcome, f"{name} is red: {verdict.failures[0].type}.", of_run=True)


def _device_holds(demand: Demand, substitutes: list[DeviceInfo]) -> Iterator[Hold]:
    if not demand.devices:
        yield Hold(Outcome.INVALID, "There are no devices. Name an app in vibetest.yaml.")
    for info in substitutes:
        if _kind(info) not in demand.accept:
            advice = f"Require a real device, or put `{_kind(info)}` in `gate: accept:`."
            yield Hold(Outcome.DEVICE, f"{info.name} is {HARDWARE[info.hardware]}. {advice}")


def _kind(info: DeviceInfo) -> str:
    return "browser" if info.hardware is Hardware.BROWSER else "emulator"


def _budget_holds(budget: int | None, audit: Audit | None) -> Iterator[Hold]:
    if budget is None or audit is None:
        return
    if len(audit.problems) > budget:
        problems = counted(len(audit.problems), "accessibility problem")
        yield Hold(Outcome.APP, f"{problems}, and the budget is {budget}.")
    elif audit.unaudited:
        yield Hold(Outcome.LAB, "The accessibility budget can't be checked: evidence is missing.")


def _notes(
    demand: Demand, cells: Sequence[Cell], facts: Facts, substitutes: list[DeviceInfo]
) -> Iterator[str]:
    for device in demand.devices:
        if not device.build.identity:
            yield f"The build on {device.name} has no hash or marker, so no earlier run counts."
    for info in substitutes:
        if _kind(info) in demand.accept:
            yield f"The project accepts {info.name} in place of a real device."
    for cell in cells:
        if cell.plan.seal and cell.standing is Standing.QUARANTINED:
            until = cell.plan.seal.quarantined_until
            yield f"{cell.plan.title} is flaky on {cell.device.name}, quarantined until {until}."
    yield from reasons_given(demand.plans)
    for requirement in facts.uncovered:
        yield f"No scenario covers {requirement}."
    for text in facts.never_seen:
        yield f'No scenario has ever seen the forbidden "{text}", so its wording is unproven.'
    if facts.accessibility and facts.accessibility.problems:
        yield f"Accessibility: {facts.accessibility}."
