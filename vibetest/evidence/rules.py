"""Whose fault a red is. A failure that nothing explains is the app's."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from vibetest.evidence.grouping import grouped
from vibetest.evidence.verdicts import Blame, Run, Verdict
from vibetest.model.events import DeviceLogged, Sampled, Status, StepEnded
from vibetest.model.failures import Failure, FailureType, Outcome
from vibetest.model.platforms import Platform


class Rule(Struct, frozen=True):
    outcome: Outcome
    reason: str


APP, INVALID, DEVICE, LAB = Outcome.APP, Outcome.INVALID, Outcome.DEVICE, Outcome.LAB
RULES = {
    FailureType.VALUE_MISMATCH: Rule(APP, "The app shows something other than the answer key."),
    FailureType.UNEXPECTED_ELEMENT: Rule(APP, "The app shows what should be absent."),
    FailureType.FORBIDDEN_TEXT: Rule(APP, "The app shows text that must never appear."),
    FailureType.APP_CRASHED: Rule(APP, "The app crashed."),
    FailureType.LEFT_APP: Rule(APP, "The app is no longer in front."),
    FailureType.INPUT_NOT_ACCEPTED: Rule(APP, "A field did not keep what was entered."),
    FailureType.AMBIGUOUS_TARGET: Rule(APP, "The screen has several things of that name."),
    FailureType.ELEMENT_DISABLED: Rule(APP, "The app left the control disabled."),
    FailureType.ELEMENT_NOT_FOUND: Rule(APP, "The app does not show it."),
    FailureType.SCROLL_ELEMENT_NOT_FOUND: Rule(APP, "Scrolling did not bring it into view."),
    FailureType.BLOCKER_ENCOUNTERED: Rule(APP, "Something in the app covers it."),
    FailureType.UNREADABLE_SCREEN: Rule(APP, "The app's screen could not be read."),
    FailureType.TIMEOUT: Rule(APP, "The app took too long."),
    FailureType.SYSTEM_DIALOG: Rule(DEVICE, "A system dialog is over the app."),
    FailureType.STALE_BUILD: Rule(DEVICE, "The device has another build."),
    FailureType.BUILD_UNVERIFIED: Rule(DEVICE, "The device can't show which build it has."),
    FailureType.APP_NOT_INSTALLED: Rule(DEVICE, "The app is not there to open."),
    FailureType.WRONG_DEVICE: Rule(DEVICE, "This is not the device that was asked for."),
    FailureType.DEVICE_LOCKED: Rule(DEVICE, "The device is locked."),
    FailureType.DEVICE_UNREACHABLE: Rule(LAB, "The connection to the device failed."),
    FailureType.DEVICE_BUSY: Rule(LAB, "Someone else holds the device."),
    FailureType.PROVIDER_ERROR: Rule(LAB, "The device provider reported an error."),
    FailureType.NEEDS_PERSON: Rule(LAB, "A step needs a person, and none was there."),
    FailureType.HOOK_FAILED: Rule(LAB, "A hook failed."),
    FailureType.INTERRUPTED: Rule(LAB, "The run was stopped before its end."),
    FailureType.INTERNAL_ERROR: Rule(LAB, "vibetest itself failed."),
    FailureType.INVALID_STEP: Rule(INVALID, "The scenario can't be run as it is written."),
}
OUT_OF_REACH = {
    FailureType.ELEMENT_NOT_FOUND,
    FailureType.SCROLL_ELEMENT_NOT_FOUND,
    FailureType.BLOCKER_ENCOUNTERED,
    FailureType.UNREADABLE_SCREEN,
}
THROTTLED = Rule(DEVICE, "The phone was throttled when time ran out.")
OWN_ALERT = Rule(APP, "The page put up an alert of its own.")
ONE_DEVICE = "It is out of reach here, and the same build passes on other devices."

UNFINISHED = Failure(FailureType.INTERRUPTED, "The run is incomplete: its end was not recorded.")
UNCHECKED = Failure(FailureType.INVALID_STEP, "No check ran on this device.")
CRASH_LINES = 5


def outcome_of(failure: Failure) -> Outcome:
    """The class of a failure on its own, before conditions and other devices are weighed."""
    return RULES[failure.type].outcome


def judge(run: Run) -> Verdict:
    """The verdict on one run, by its own evidence."""
    ended = run.ended
    blames = tuple(_blame(failure, run) for failure in _failures(run))
    verdict = Verdict(run.batch, run.started, blames, complete=ended is not None)
    if ended is None:
        return verdict
    return replace(verdict, seconds=ended.seconds, retried=ended.retried and verdict.outcome is LAB)


def _failures(run: Run) -> list[Failure]:
    ended, steps = run.ended, run.steps
    of_steps = [_failure_of(step) for step in steps if step.status is Status.FAILED]
    if ended is None:
        return [*of_steps, UNFINISHED]
    checked = any(step.check and step.status is Status.PASSED for step in steps)
    return list(ended.failures) or of_steps or ([] if checked else [UNCHECKED])


def _failure_of(step: StepEnded) -> Failure:
    unexplained = Failure(
        FailureType.VALUE_MISMATCH, "The step failed.", place=step.place, step=step.text
    )
    return step.failure or unexplained


def _blame(failure: Failure, run: Run) -> Blame:
    rule, evidence = RULES[failure.type], [failure.message]
    if failure.type is FailureType.TIMEOUT and (heat := _throttling(run)):
        rule = THROTTLED
        evidence.append(heat)
    if failure.type is FailureType.SYSTEM_DIALOG and run.started.info.platform is Platform.WEB:
        rule = OWN_ALERT
    if failure.type is FailureType.APP_CRASHED:
        lines = [line for logged in run.each(DeviceLogged) for line in logged.lines]
        evidence += [line.text for line in lines if line.crash][:CRASH_LINES]
    step = run.step_of(failure)
    tree = step.trees[-1] if step and step.trees else ""
    screenshot = step.screenshot if step else ""
    return Blame(failure, rule.outcome, rule.reason, tuple(evidence), tree, screenshot)


def _throttling(run: Run) -> str:
    """Goes by the last sample that could tell."""
    samples = [sample.conditions for sample in run.each(Sampled)]
    known = [sample for sample in samples if sample.throttled is not None]
    if not known or not known[-1].throttled:
        return ""
    heat = known[-1].temperature
    return "The phone reported throttling" + ("." if heat is None else f" at {heat:g} °C.")


def compare(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Weigh each verdict against the others on the same case. No red ever becomes green."""
    weighed: dict[int, Verdict] = {}
    for group in grouped(verdicts, lambda one: (one.case, one.draft)).values():
        passes = _one_each([one for one in group if one.passed])
        reds = _one_each([one for one in group if one.outcome is APP])
        weighed.update((id(one), _weigh(one, passes, reds)) for one in group)
    return [weighed[id(one)] for one in verdicts]


def _one_each(verdicts: list[Verdict]) -> list[Verdict]:
    """Repetitions add nothing to a comparison, and would make it quadratic."""
    return list({(one.device, one.build): one for one in verdicts}.values())


def _weigh(verdict: Verdict, passes: list[Verdict], reds: list[Verdict]) -> Verdict:
    def has_twin(others: list[Verdict]) -> bool:
        return any((one.device, one.build) == (verdict.device, verdict.build) for one in others)

    def peers(others: list[Verdict]) -> list[Verdict]:
        mine = verdict.started.info.platform, verdict.build
        return [one for one in others if (one.started.info.platform, one.build) == mine]

    if verdict.passed:
        return replace(verdict, flaky=verdict.flaky or has_twin(reds))
    if verdict.outcome is not APP:
        return verdict
    if has_twin(passes):
        return replace(verdict, flaky=True)
    failing = dict.fromkeys(one.device for one in reds)
    if any(one.device not in failing for one in passes):
        verdict = replace(verdict, only_on=tuple(failing))
    if _singled_out(peers(reds), peers(passes)):
        return _excused(verdict, peers(passes))
    return verdict


def _singled_out(reds: list[Verdict], passes: list[Verdict]) -> bool:
    """Others pass, and what fails is one device, or one OS version that passes nowhere."""
    if not passes:
        return False
    versions = {one.started.info.os_version for one in reds}
    elsewhere = {"", *(one.started.info.os_version for one in passes)}
    return len(reds) == 1 or (len(versions) == 1 and not versions & elsewhere)


def unexcused(verdict: Verdict) -> Verdict:
    """As it was before other devices excused it, since a later pass on its own would belie that."""
    if verdict.passed:
        return verdict
    blames = tuple(
        replace(one, outcome=APP, reason=RULES[one.failure.type].reason, evidence=one.evidence[:-1])
        if one.failure.type in OUT_OF_REACH and one.outcome is DEVICE
        else one
        for one in verdict.blames
    )
    return replace(verdict, blames=blames)


def _excused(verdict: Verdict, passes: list[Verdict]) -> Verdict:
    proof = f"Passed on {', '.join(one.device for one in passes)}."
    blames = tuple(
        replace(one, outcome=DEVICE, reason=ONE_DEVICE, evidence=(*one.evidence, proof))
        if one.failure.type in OUT_OF_REACH
        else one
        for one in verdict.blames
    )
    return replace(verdict, blames=blames)
