"""Judging one check at one moment. The screen's checks go to the one pure judge."""

from collections.abc import Sequence

from msgspec import structs

from vibetest.device.protocol import Touch
from vibetest.model.checks import Check, InFront, Logged, See, Toast
from vibetest.model.devices import AppState
from vibetest.model.failures import Failure, FailureType
from vibetest.model.steps import PressKey
from vibetest.model.targets import Role
from vibetest.run.context import Context
from vibetest.run.snapshot import Snapshot
from vibetest.screen import Judgement, has_words, judge, unless_behind_dialog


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
        if isinstance(check, See) and judgement.holds and not check.negated:
            return _beyond_own_typing(run, check, views[-1]) or judgement
        screen, locale = views[-1].screen, run.settings.locale
        return unless_behind_dialog(judgement, check, screen, run.earlier, locale)
    failure = structs.replace(elsewhere, expected=judgement.expected)
    return Judgement(False, judgement.expected, f"{failure.observed} in front", failure=failure)


def _beyond_own_typing(run: Context, check: See, view: Snapshot) -> Judgement | None:
    """Words that a step typed, and that a tap left in their field, don't show that it worked."""
    name, before = check.target.name, run.watcher.before
    if not isinstance(run.last_action, Touch | PressKey) or before is None or not name:
        return None
    if not any(has_words(text, name) for text in run.typed):
        return None
    left = {one.text for one in before.shown if one.role is Role.FIELD and not one.masked}
    screen = view.without(lambda one: one.role is Role.FIELD and one.text in left)
    judgement = judge(check, [screen], run.settings.locale)
    if judgement.failure is None:
        return judgement
    message = (
        f"{check.target} is only in the field that it was typed into. "
        f'To check that it stayed there, name the field: Note should be "{name}".'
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
