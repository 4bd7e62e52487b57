"""Steps that act on the app or the device as a whole."""

from vibetest.model import steps
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.targets import Role
from vibetest.run.context import CUT_OFF, Context, Done, invalid
from vibetest.run.reach import at_rest
from vibetest.run.waiting import pass_time

_RETURNS_TO_THE_APP = (steps.Launch, steps.Restart, steps.Foreground, steps.OpenLink)
_CHANGES_THE_SCREEN = (steps.Back, steps.PressKey, steps.OpenLink, steps.AnswerDialog)
_NOT_FOR_WANT_OF_ONE = (*CUT_OFF, FailureType.FORBIDDEN_TEXT)


def command(run: Context, step: steps.Command) -> Done:
    view = run.watcher.settled()
    run.act(step, view, expects_effect=isinstance(step, _CHANGES_THE_SCREEN))
    if isinstance(step, _RETURNS_TO_THE_APP):
        run.app = run.device.info.app
    elif isinstance(step, steps.SwitchApp):
        run.app = step.app
    return Done((view,))


def press_key(run: Context, step: steps.PressKey) -> Done:
    at_rest(run, over_dialogs=True)
    return command(run, step)


def background(run: Context, step: steps.Background) -> Done:
    seconds = run.seconds(step.seconds, 0)
    done = command(run, steps.Background())
    if step.seconds is not None:
        pass_time(run, seconds)
        run.act(steps.Foreground(), done.seen[0], expects_effect=False)
    return done


def open_link(run: Context, step: steps.OpenLink) -> Done:
    done = command(run, step)
    if run.device.info.platform is Platform.WEB:
        return done
    return Done(done.seen, note="Opened by the system's shortcut, not by tapping a real link.")


def answer_dialog(run: Context, step: steps.AnswerDialog) -> Done:
    give_up = run.watcher.now() + run.settings.timeout
    for view in run.watcher.looks():
        has_own = any(one.role is Role.DIALOG for one in view.shown)
        if view.screen.system_dialog is not None or has_own or view.began >= give_up:
            break
    try:
        return command(run, step)
    except Failed as error:
        if view.screen.system_dialog is not None or error.failure.type in _NOT_FOR_WANT_OF_ONE:
            raise
        message = "No system dialog came up. To answer one of the app's own, tap its button."
        raise Failed.of(FailureType.ELEMENT_NOT_FOUND, message) from None


def reset_data(run: Context, step: steps.ResetData) -> Done:
    platform = run.device.info.platform
    if platform is not Platform.WEB and not run.settings.apps[platform].allow_reset:
        raise invalid(
            f"This would wipe the app. To allow it, set allow_reset under app.{platform}."
        )
    done = command(run, step)
    run.act(steps.Restart(), done.seen[0], expects_effect=False)
    return done
