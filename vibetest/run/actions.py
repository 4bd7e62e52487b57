"""Which function performs which step."""

from collections.abc import Callable
from typing import Any

from vibetest.model import steps
from vibetest.run import checking, commanding, entering, hooks, touching, waiting
from vibetest.run.context import Context, Done


def screenshot(run: Context, step: steps.Screenshot) -> Done:
    view = run.watcher.settled()
    run.album.take(view, always=True)
    return Done((view,), note=step.name)


def waive(run: Context, step: steps.Waive) -> Done:
    """The plan has already left the text out of what is forbidden."""
    return Done()


ACTIONS: dict[type[steps.Step], Callable[[Context, Any], Done]] = {
    steps.Tap: touching.tap,
    steps.DoubleTap: touching.double_tap,
    steps.LongPress: touching.long_press,
    steps.TapAt: touching.tap_at,
    steps.Swipe: touching.swipe,
    steps.Drag: touching.drag,
    steps.Pinch: touching.pinch,
    steps.Scroll: touching.scroll,
    steps.ScrollTo: touching.scroll_to,
    steps.PullToRefresh: touching.pull_to_refresh,
    steps.Type: entering.type_text,
    steps.Clear: entering.clear,
    steps.Paste: entering.paste,
    steps.Pick: entering.pick,
    steps.SetValue: entering.set_value,
    steps.Toggle: entering.toggle,
    steps.PressKey: commanding.press_key,
    steps.Background: commanding.background,
    steps.OpenLink: commanding.open_link,
    steps.AnswerDialog: commanding.answer_dialog,
    steps.ResetData: commanding.reset_data,
    steps.Pause: waiting.pause,
    steps.AskPerson: waiting.ask_person,
    steps.WaitFor: checking.wait_for,
    steps.Remember: checking.remember,
    steps.CallHook: hooks.call_hook,
    steps.Screenshot: screenshot,
    steps.Waive: waive,
}


def perform(run: Context, step: steps.Step) -> Done:
    """Every other step is a command that the device carries out as it stands."""
    if not isinstance(step, steps.Type | steps.Clear):
        run.readback.confirm()
    return ACTIONS.get(type(step), commanding.command)(run, step)
