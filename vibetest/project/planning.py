"""The plans of some scenarios, or else every reason why they can't all run."""

from functools import partial

from msgspec import structs

from vibetest.model.faults import Fault, InvalidInput, Severity, in_order
from vibetest.model.plan import Plan
from vibetest.project.library import Library
from vibetest.project.review import reviews
from vibetest.project.sharing import in_shares


def plans(library: Library, names: list[str], draft: bool, processes: int) -> list[Plan]:
    shares = in_shares(partial(_plans, draft=draft), library, names, processes)
    if faults := library.faults + [fault for _, found in shares for fault in found]:
        raise InvalidInput(*in_order(faults))
    return [plan for planned, _ in shares for plan in planned]


def _plans(library: Library, names: list[str], draft: bool) -> tuple[list[Plan], list[Fault]]:
    planned: list[Plan] = []
    faults: list[Fault] = []
    for review in reviews(library, names, faults):
        faults += review.lacks
        if review.document.flow:
            advice = "Run a scenario that calls it."
            faults.append(Fault("a flow can't run on its own", review.written.title.place, advice))
        elif not review.lacks:
            planned += review.plans
            faults += () if draft else map(_refused, review.unsealed)
    return planned, faults


def _refused(note: Fault) -> Fault:
    advice = f"{note.advice} To try it first, run with --draft."
    return structs.replace(note, advice=advice, severity=Severity.ERROR)
