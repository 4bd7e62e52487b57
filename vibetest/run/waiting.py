"""Steps that wait: for a time, for something on the screen, or for a person."""

from concurrent.futures import wait

from vibetest.model import steps
from vibetest.model.background import in_background
from vibetest.model.checks import See
from vibetest.model.failures import Failed, FailureType
from vibetest.model.placeholders import name_key
from vibetest.model.targets import Target
from vibetest.run.context import Context, Done
from vibetest.run.controls import Ask

_PAUSE_GAP = 0.5
_KEEP_ALIVE = 20.0
"""Clouds drop a session that has been idle for a minute."""


def pause(run: Context, step: steps.Pause) -> Done:
    """It ends on a tree, so that the next step can't go by one from before the time was up."""
    pass_time(run, run.seconds(step.seconds, 0))
    run.watcher.look()
    return Done()


def pass_time(run: Context, seconds: float) -> None:
    """Wait, still watching for forbidden text, which also keeps the session alive."""
    until = run.watcher.now() + seconds
    for _ in run.watcher.looks(_PAUSE_GAP):
        if until - run.watcher.now() <= _PAUSE_GAP:
            break
    run.controls.sleep(until - run.watcher.now())


def appears(run: Context, target: Target) -> bool:
    """Whether it shows by the time that the screen has been quiet for `quiet`."""
    watcher, quiet = run.watcher, run.settings.quiet
    give_up = watcher.now() + run.settings.timeout
    check = See(target, on_screen=True)
    for view in watcher.looks():
        shows = not run.elsewhere(view) and view.judge(check, run.settings.locale).holds
        if shows and watcher.steady and watcher.ready:
            return True
        calm = view.began >= watcher.changed_at + quiet and not view.began_loading(watcher.before)
        if view.began >= give_up or (calm and not shows):
            return shows
    raise AssertionError("looks never end")


def ask_person(run: Context, step: steps.AskPerson) -> Done:
    if run.controls.ask is None:
        message = "This step needs a person, and the run is unattended. Run it from a terminal."
        raise Failed.of(FailureType.NEEDS_PERSON, message)
    view = run.watcher.settled()
    run.has_acted = True
    answer = _answer(run, run.controls.ask, step)
    if answer is None or (step.secret and not answer.strip()):
        raise Failed.of(FailureType.NEEDS_PERSON, "The person did not say that it was done.")
    if step.secret:
        run.reporter.secrets.add(answer)
        run.values[name_key(step.secret)] = answer
    run.acted(view, expects_effect=False)
    return Done((view,), note="A person said that this was done.")


def _answer(run: Context, ask: Ask, step: steps.AskPerson) -> str | None:
    answer = in_background(lambda: ask(step))
    pinged = run.watcher.now()
    while not wait([answer], timeout=0.05).done:
        run.controls.stop_if_cancelled()
        if run.watcher.now() - pinged >= _KEEP_ALIVE:
            run.device.source()
            pinged = run.watcher.now()
    run.controls.stop_if_cancelled()
    return answer.result()
