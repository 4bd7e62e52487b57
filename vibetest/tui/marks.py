"""The sign and colour of each status, outcome and fault."""

from textual.content import Content

from vibetest.evidence.wording import MARKS
from vibetest.model.events import Status
from vibetest.model.failures import Outcome
from vibetest.model.faults import Fault, Severity
from vibetest.tui.look import ACTIVE, BAD, GOOD, MUTED, WARN, Mark, block

RUNNING: Mark = ("▶", ACTIVE)
WAITING: Mark = ("·", MUTED)
STATUS_MARKS: dict[Status, Mark] = {
    Status.PASSED: ("✓", GOOD),
    Status.FAILED: ("✗", BAD),
    Status.SKIPPED: ("–", MUTED),
    Status.NOTED: ("!", WARN),
    Status.UNKNOWN: ("?", MUTED),
}
SEVERITY_MARKS: dict[Severity, Mark] = {
    Severity.ERROR: ("✗", BAD),
    Severity.WARNING: ("!", WARN),
    Severity.NOTE: ("·", MUTED),
}


def outcome_mark(outcome: Outcome) -> Mark:
    return MARKS[outcome], {Outcome.PASSED: GOOD, Outcome.APP: BAD}.get(outcome, WARN)


def outcome_label(outcome: Outcome) -> Mark:
    sign, style = outcome_mark(outcome)
    return f"{sign} {outcome}", style


def fault_text(fault: Fault) -> Content:
    sign, style = SEVERITY_MARKS[fault.severity]
    place = f"{fault.place}  " if fault.place.file else ""
    advice = f"\n  {fault.advice}" if fault.advice else ""
    return block((f"{sign} ", style), (place, MUTED), fault.message, (advice, MUTED))
