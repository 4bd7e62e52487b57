"""Judging one check at one moment. The screen's checks go to the one pure judge."""

from collections.abc import Sequence

from msgspec import structs

from vibetest.model.checks import Check, InFront, Logged, See, Toast
from vibetest.model.devices import AppState
from vibetest.model.failures import Failure, FailureType
from vibetest.run.context import Context
from vibetest.run.snapshot import Snapshot
from vibetest.screen import Judgement, judge, unless_behind_dialog, without_leftovers


def probe(run: Context, check: Check, views: Sequence[Snapshot]) -> Judgement:
    if isinstance(check, InFront):
        return _in_front(run, check)
    if isinstance(check, Logged):
        return _logged(run, check)
    if len(views) == 1:
        judgement = views[0].judge(check, run.settings.locale)
    else:
        judgement = judge(check, [view.screen for view in views], run.settings.locale)
    elsewhere = None if isinstance(check, Toast) else run.elsewhere(views[-1])
    if elsewhere is None:
        if judgement.holds and (refuted := _only_typed(run, check, views)):
            return refuted
        if isinstance(check, See) and judgement.holds and not check.negated:
            return judgement
        screen, locale = views[-1].screen, run.settings.locale
        return unless_behind_dialog(judgement, check, screen, run.earlier, locale)
    failure = structs.replace(elsewhere, expected=judgement.expected)
    return Judgement(False, judgement.expected, f"{failure.observed} in front", failure=failure)


def _only_typed(run: Context, check: Check, views: Sequence[Snapshot]) -> Judgement | None:
    """The failure of a check that holds only by what is still in the field it was typed into."""
    if run.tapped_on is None:
        return None
    screens = without_leftovers(check, [view.screen for view in views], run.tapped_on, run.typed)
    if not screens or (judgement := judge(check, screens, run.settings.locale)).failure is None:
        return None
    message = (
        "What was typed is still in its field, where it doesn't count after a tap. "
        'To check that it stayed there, name the field: Note should be "…".'
    )
    failure = structs.replace(judgement.failure, message=message, suggestions=())
    return structs.replace(judgement, failure=failure)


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
