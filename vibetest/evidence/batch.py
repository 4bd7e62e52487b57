"""What one call to run things came to."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from msgspec import Struct, to_builtins

from vibetest.evidence.folder import Folder, Summary
from vibetest.evidence.grouping import grouped
from vibetest.evidence.verdicts import Blame, Run, Verdict
from vibetest.model.events import PreflightChecked
from vibetest.model.failures import Outcome, overall


class Tally(Struct, frozen=True):
    """How the repetitions of one scenario went on one device."""

    scenario: str
    device: str
    passed: int
    total: int

    def __str__(self) -> str:
        return f"{self.passed}/{self.total}"


class Batch:
    """Its verdicts may come from several stored batches, as the gate's do."""

    def __init__(
        self, id: str, summary: Summary, folder: Callable[[str], Folder], lost: str = ""
    ) -> None:
        self.id = id
        self.seconds = summary.seconds
        self.verdicts = summary.standing
        self.retries = [verdict for verdict in summary.verdicts if verdict.retried]
        self.planned = summary.planned or 0
        self.complete = summary.complete and not lost
        self.lost = lost
        self._folder = cache(folder)

    @property
    def outcome(self) -> Outcome:
        outcomes = [verdict.outcome for verdict in self.verdicts]
        return overall(outcomes if self.complete else [*outcomes, Outcome.LAB])

    @property
    def problem(self) -> str:
        """Why it is incomplete, as a sentence; empty if it is not."""
        if self.complete:
            return ""
        ended = sum(verdict.complete for verdict in self.verdicts)
        counted = f"Incomplete: {ended} of {self.planned or 'the'} planned runs ended."
        return f"{counted} Evidence could not be written: {self.lost}." if self.lost else counted

    def run_of(self, verdict: Verdict) -> Run:
        """A run that has been pruned has no events."""
        run = self._folder(verdict.batch).run(verdict.started.run)
        return run or Run(verdict.batch, verdict.started)

    def preflight(self) -> list[PreflightChecked]:
        ids = dict.fromkeys(verdict.batch for verdict in self.verdicts)
        events = (event for id in ids for event in self._folder(id).events())
        checks = (event for event in events if isinstance(event, PreflightChecked))
        return list({(check.device, check.item): check for check in checks}.values())

    def tallies(self) -> list[Tally]:
        """For what ran more than once."""
        groups = grouped(self.verdicts, lambda one: (one.case, one.device)).values()
        return [
            Tally(group[0].title, group[0].device, sum(one.passed for one in group), len(group))
            for group in groups
            if len(group) > 1
        ]

    def retries_of(self, verdict: Verdict) -> list[Verdict]:
        return self._retries.get(_attempted(verdict), [])

    @cached_property
    def _retries(self) -> dict[object, list[Verdict]]:
        return grouped(self.retries, _attempted)

    def as_json(self) -> dict[str, Any]:
        return {
            "outcome": self.outcome.value,
            "runs": [self._run_json(verdict) for verdict in self.verdicts],
            "id": self.id,
            "complete": self.complete,
            "problem": self.problem,
            "seconds": self.seconds,
            "tallies": to_builtins(self.tallies()),
        }

    def _run_json(self, verdict: Verdict) -> dict[str, Any]:
        started = verdict.started
        retried = [blame for one in self.retries_of(verdict) for blame in one.blames]
        return {
            "scenario": started.scenario,
            "device": verdict.device,
            "outcome": verdict.outcome.value,
            "failures": [_failure_json(blame) for blame in verdict.blames],
            "file": started.file,
            "row": started.row,
            "sources": list(started.sources),
            "draft": verdict.draft,
            "seal": to_builtins(started.seal),
            "platform": started.info.platform.value,
            "hardware": started.info.hardware.value,
            "build": to_builtins(started.build),
            "link": started.info.link,
            "run": started.run,
            "repetition": started.repetition,
            "retries": [_failure_json(blame) for blame in retried],
            "seconds": verdict.seconds,
            "complete": verdict.complete,
            "flaky": verdict.flaky,
            "only_on": list(verdict.only_on),
        }


def _attempted(verdict: Verdict) -> object:
    return verdict.batch, verdict.case, verdict.device, verdict.started.repetition


def _failure_json(blame: Blame) -> dict[str, Any]:
    failure = blame.failure
    return {
        "type": failure.type.value,
        "line": failure.place.line,
        "expected": failure.expected,
        "observed": failure.observed,
        "message": failure.message,
        "file": failure.place.file,
        "step": failure.step,
        "suggestions": list(failure.suggestions),
        "class": blame.outcome.value,
        "reason": blame.reason,
        "evidence": list(blame.evidence),
        "tree": blame.tree,
        "screenshot": blame.screenshot,
    }
