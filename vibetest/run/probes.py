"""Judging one check at one moment. The screen's checks go to the one pure judge."""

from collections.abc import Sequence

from msgspec import structs

from vibetest.model.checks import Check, InFront, Logged, Toast
from vibetest.model.devices import AppState
from vibetest.model.failures import Failure, FailureType
from vibetest.run.context import Context
from vibetest.run.snapshot import Snapshot
from vibetest.screen import Judgement, judge


def probe(run: Context, check: Check, views: Sequence[Snapshot]) -> Judgement:
    if isinstance(check, InFront):
        return _in_front(run, check)
    if isinstance(check, Logged):
        return _logged(run, check)
    judgement = judge(check, [view.screen for view in views], run.settings.locale)
    elsewhere = None if isinstance(check, Toast) else run.elsewhere(views[-1])
    if elsewhere is None:
        return judgement
    failure = structs.replace(elsewhere, expected=judgement.expected)
    return Judgement(False, judgement.expected, f"{failure.observed} in front", failure=failure)


def _in_front(run: Context, check: InFront) -> Judgement:
    state = run.device.app_state()
    expected = "not in front" if check.negated else "in front"
    holds = (state is AppState.FRONT) != check.negated
    kind = FailureType.VALUE_MISMATCH if check.negated else FailureType.LEFT_APP
    return _judgement(holds, kind, f"The app is {state}.", expected, state)


def _logged(run: Context, check: Logged) -> Judgement:
    run.log.read()
    line = run.log.find(check.expected.text)
    expected = f"{'no' if check.negated else 'a'} log line with {check.expected}"
    if line is None and not run.log.complete:
        message = "The device's log can't be read in full, so this can't be verified."
        return _judgement(False, FailureType.DEVICE_UNREACHABLE, message, expected, "")
    message = f"The app {'logged' if line else 'has not logged'} {check.expected}."
    holds = (line is not None) != check.negated
    return _judgement(holds, FailureType.VALUE_MISMATCH, message, expected, line or "no such line")


def _judgement(
    holds: bool, kind: FailureType, message: str, expected: str, observed: str
) -> Judgement:
    failure = None if holds else Failure(kind, message, expected, observed)
    return Judgement(holds, expected, observed, failure=failure)
