"""One scenario on one device, from its fresh launch to its clean-up."""

import time
from contextlib import suppress

from vibetest.model.checks import Check, Never
from vibetest.model.devices import AppState, Build
from vibetest.model.events import Sampled
from vibetest.model.failures import Failed, Failure, FailureType
from vibetest.model.placeholders import fill
from vibetest.model.plan import Phase, Plan
from vibetest.model.steps import AskPerson, CallHook
from vibetest.run.context import CUT_OFF, Context, Done
from vibetest.run.performer import Performer
from vibetest.run.preflight import verify_marker
from vibetest.run.readback import Numbered
from vibetest.run.variables import names_needed

_SAMPLE_EVERY = 60.0
"""Asking for conditions takes several requests, so passing runs share a recent sample."""


def play(run: Context, performer: Performer, plan: Plan, build: Build) -> tuple[list[Failure], str]:
    """The run's failures, and the reference of its video."""
    platform = run.device.info.platform
    numbered = [(index, step) for index, step in enumerate(plan.steps) if step.runs_on(platform)]
    nevers = [each for each in numbered if isinstance(each[1].step, Never)]
    others = [each for each in numbered if not isinstance(each[1].step, Never)]
    main = [each for each in others if each[1].phase is not Phase.CLEANUP]
    cleanup = [each for each in others if each[1].phase is Phase.CLEANUP]
    failures = performer.failures
    filming = False
    try:
        performer.launcher.begin_scenario()
        filming = run.settings.video and not _types_secrets(run, plan) and run.device.start_video()
        _watch_and_perform(run, performer, plan, main, nevers, last=not cleanup)
        if not _cut_off(failures) and not performer.launcher.due:
            _vouch(run, failures, build)
    except Failed as error:
        failures.append(error.failure)
    performer.lookout.checks.clear()
    _clean_up(run, performer, cleanup)
    video = None
    if not _cut_off(failures):
        with suppress(Failed):
            video = run.device.stop_video() if filming else None
            _sample(run, now=bool(failures))
    return failures, run.reporter.keep(video, ".mp4") if video else ""


def _watch_and_perform(
    run: Context,
    performer: Performer,
    plan: Plan,
    main: list[Numbered],
    nevers: list[Numbered],
    *,
    last: bool,
) -> None:
    lookout = performer.lookout
    texts = {each[0]: _forbidden_text(run, each) for each in nevers}
    for text in dict.fromkeys([*(fill(text, run.values) for text in plan.never), *texts.values()]):
        lookout.forbid(text)
    view = None
    if performer.perform(main, last=last):
        try:
            if nevers and not main:
                performer.launcher.before(nevers[0][1].step)
            view = lookout.last_look()
            ends_on_action = main and not isinstance(main[-1][1].step, Check)
            if ends_on_action or (view and run.elsewhere(view)):
                _outlast_a_crash(run, performer)
        except Failed as error:
            performer.fail([*nevers, *main][-1], error)
    for each in nevers:
        if view is None:
            performer.skip([each], "The run ended before it could be vouched for.")
        else:
            performer.report(each, Done((view,), expected=f'never "{texts[each[0]]}"'))


def _outlast_a_crash(run: Context, performer: Performer) -> None:
    """No check has seen the app survive its last action. The log will tell, if there is one."""
    run.controls.sleep(run.watcher.acted_at + run.settings.quiet - run.watcher.now())
    in_doubt = performer.launcher.should_be_running and not run.log.complete
    if in_doubt and run.device.app_state() is AppState.STOPPED:
        raise Failed.of(FailureType.APP_CRASHED, "The app crashed after its last step.")


def _forbidden_text(run: Context, numbered: Numbered) -> str:
    planned = numbered[1]
    check = planned.bound(run.values)
    assert isinstance(check, Never)
    for name in names_needed(run.settings, planned):
        if name not in run.values:
            message = f"This is watched for from the start, when <{name}> has no value yet."
            raise Failed(
                Failure(FailureType.INVALID_STEP, message, place=planned.place, step=planned.line)
            )
    return check.expected.text


def _vouch(run: Context, failures: list[Failure], build: Build) -> None:
    """What no step would notice: a crash after the last one, or a build that changed under us."""
    run.log.catch_up(run.watcher.acted_at)
    run.log.vouched = not run.log.crash
    if run.log.crash and all(one.type is not FailureType.APP_CRASHED for one in failures):
        failures.append(Failure(FailureType.APP_CRASHED, f"The app crashed. {run.log.crash}"))
    if run.log.late_crash:
        message = "The app crashed before this scenario began, just after the one before it ended."
        failures.append(Failure(FailureType.APP_CRASHED, f"{message} {run.log.late_crash}"))
    if build.marker and not failures:
        verify_marker(run, build.marker)


def _clean_up(run: Context, performer: Performer, cleanup: list[Numbered]) -> None:
    """With no device to go on, the hooks still run: they undo what the set-up made."""
    if not _cut_off(performer.failures):
        performer.perform(cleanup, last=True)
    elif run.has_acted:
        with run.uninterrupted():
            performer.perform([each for each in cleanup if isinstance(each[1].step, CallHook)])


def _cut_off(failures: list[Failure]) -> bool:
    return any(one.type in CUT_OFF for one in failures)


def _types_secrets(run: Context, plan: Plan) -> bool:
    """A video can't be masked, so a run that handles any secret is not filmed."""
    everything = [inner for step in plan.steps for inner in (step, *step.then)]
    asks = any(isinstance(each.step, AskPerson) and each.step.secret for each in everything)
    calls = any(isinstance(each.step, CallHook) for each in everything)
    hidden = calls and any(hook.secret for hook in run.settings.hooks.values())
    names = {name for each in everything for name in names_needed(run.settings, each)}
    return asks or hidden or bool(names & run.settings.secrets.keys())


def _sample(run: Context, *, now: bool) -> None:
    if now or run.sample is None or time.time() - run.sample.at > _SAMPLE_EVERY:
        run.sample = Sampled(run.device.conditions(), at=time.time())
    run.reporter.emit(run.sample)
