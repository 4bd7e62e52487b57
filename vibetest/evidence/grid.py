"""Verdicts laid out by scenario and device."""

from msgspec import Struct

from vibetest.evidence.grouping import grouped
from vibetest.evidence.verdicts import Verdict, outcome_of_all
from vibetest.evidence.wording import MARKS, NAMES, notes_on
from vibetest.model.failures import Outcome


class Square(Struct, frozen=True):
    """The repetitions of one row on one device."""

    verdicts: list[Verdict]

    @property
    def outcome(self) -> Outcome:
        return outcome_of_all(self.verdicts)

    @property
    def telling(self) -> Verdict:
        """The first run that had this outcome."""
        outcome = self.outcome
        return next(verdict for verdict in self.verdicts if verdict.outcome is outcome)

    @property
    def notes(self) -> str:
        return ", ".join(dict.fromkeys(note for one in self.verdicts for note in notes_on(one)))

    def __str__(self) -> str:
        passed, total = sum(verdict.passed for verdict in self.verdicts), len(self.verdicts)
        return f"{MARKS[self.outcome]} {NAMES[self.outcome]}" + f" {passed}/{total}" * (total > 1)


class Grid:
    """Rows with a red come first. A square is None where the row didn't run."""

    def __init__(self, verdicts: list[Verdict]) -> None:
        self.devices = {verdict.device: verdict.started.info for verdict in verdicts}
        cases = grouped(verdicts, lambda one: one.case).values()
        self.rows: list[tuple[Verdict, list[Square | None]]] = []
        for case in sorted(cases, key=lambda case: all(one.passed for one in case)):
            on = grouped(case, lambda one: one.device)
            squares = [Square(on[device]) if device in on else None for device in self.devices]
            self.rows.append((case[0], squares))
