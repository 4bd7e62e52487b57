"""Consecutive checks, which share their trees and their quiet window."""

from collections.abc import Sequence

from msgspec import structs

from vibetest.model import steps
from vibetest.model.checks import Check, Count, HasState, HasValue, InOrder, See, State, Toast
from vibetest.model.failures import Failed, Failure, FailureType
from vibetest.model.placeholders import name_key
from vibetest.run.context import Context, Done
from vibetest.run.probes import probe
from vibetest.run.reach import reach
from vibetest.run.scrolling import Endless, lists_to_sweep, sweep
from vibetest.run.settling import Pending
from vibetest.run.snapshot import Snapshot
from vibetest.screen import Found, Judgement, Purpose, Refusal, Why, locate, scrollers, value_of

_WAIT_TIMEOUTS = 3
"""`Wait for` is for what is slow, so it has this many of the project's timeouts."""


def settle(run: Context, group: Sequence[Pending], *, last: bool = False) -> None:
    """Give each its result. `last` says that no step follows, so a list needn't be put back."""
    if run.watcher.previous and run.watcher.latest:
        for one in filter(lambda one: one.on_the_screen, group):
            one.observe(run.watcher.previous)
    pictured = scrolled = False
    for view in run.watcher.looks():
        for one in group:
            one.reopen_if_overtaken(view, scrolled=scrolled)
            if one.result is None:
                _consider(run, one, view)
        waiting = [one for one in group if one.result is None]
        if _scroll_for(run, waiting, view, last=last):
            scrolled = scrolled or run.watcher.latest is not view
        elif waiting and all(map(_holds, waiting)):
            pictured = pictured or (run.watcher.ready and run.album.photograph(view))
            if last and run.watcher.errands.overlap:
                run.log.read_soon()
        if all(one.result for one in group):
            return


def wait_for(run: Context, step: steps.WaitFor) -> Done:
    seconds = step.seconds or str(_WAIT_TIMEOUTS * run.settings.timeout)
    check = See(step.target, negated=step.gone, seconds=seconds, on_screen=step.gone)
    wait = Pending(run, check, is_wait=True)
    settle(run, [wait])
    assert wait.result
    return wait.result


def remember(run: Context, step: steps.Remember) -> Done:
    """Take a value once it has stood for `quiet`, since nothing says what to wait for."""
    reach(run, step.target, Purpose.READ)
    give_up = run.watcher.now() + run.settings.timeout
    last, since = None, run.watcher.acted_at
    for view in run.watcher.looks():
        value = value_of(step.target, view.screen)
        since = since if last in (None, value) else view.ended
        last, calm = value, view.began >= since + run.settings.quiet and not view.loading
        if calm or view.began >= give_up:
            break
    if isinstance(value, Refusal):
        raise Failed(value.failure)
    run.values[name_key(step.name)] = value
    return Done((view,), observed=value, note=f'<{step.name}> is "{value}".')


def outlast_toasts(run: Context, checks: Sequence[steps.Step]) -> None:
    """Before a tap, wait out an old toast that would pass for the one that the tap should show."""
    wanted = [check for check in checks if isinstance(check, Toast) and not check.negated]
    give_up = run.watcher.now() + run.settings.timeout
    for view in run.watcher.looks() if wanted else ():
        if view.began >= give_up or not any(probe(run, one, [view]).holds for one in wanted):
            break


def _consider(run: Context, one: Pending, view: Snapshot) -> None:
    judgement = one.observe(view)
    if isinstance(one.check, Toast) and _toast_seen(run, one):
        return
    if _needs_scrolling(one, view):
        return
    if judgement.holds and not one.stale_toast:
        if one.has_lasted(view):
            one.finish(judgement, [view])
        elif one.is_stuck_loading(view) and one.must_last:
            one.give_up_loading(judgement, view)
    elif one.overdue(view) or one.is_lost(view):
        one.finish(_stale(judgement) if judgement.holds else judgement, [view])


def _toast_seen(run: Context, one: Pending) -> bool:
    """A toast is brief, so one sighting since the action decides it either way."""
    shown = structs.replace(one.check, negated=False)
    if run.watcher.before and probe(run, shown, [run.watcher.before]).holds and one.check.negated:
        return False
    seen = next((view for view in run.toasts if probe(run, shown, [view]).holds), None)
    if seen is None or one.stale_toast:
        return False
    one.finish(probe(run, one.check, [seen]), [seen])
    return True


def _stale(judgement: Judgement) -> Judgement:
    message = "That toast was already up before the last tap, and no new one could be seen."
    failure = Failure(FailureType.ELEMENT_NOT_FOUND, message, judgement.expected, "an old toast")
    return structs.replace(judgement, holds=False, failure=failure)


def _holds(one: Pending) -> bool:
    return bool(one.judgement and one.judgement.holds)


def _refusal(one: Pending) -> Refusal | None:
    refusal = one.judgement and one.judgement.refusal
    out_of_sight = (Why.MISSING, Why.OFF_SCREEN, Why.KEYBOARD)
    if not refusal or one.check.on_screen or one.sweeps:
        return None
    return refusal if refusal.why in out_of_sight or refusal.direction else None


def _needs_sweep(one: Pending, view: Snapshot) -> bool:
    if not one.sweeps or not scrollers(view.screen):
        return False
    if isinstance(one.check, InOrder) and not one.check.negated:
        return not _holds(one)
    return _holds(one) or isinstance(one.check, Count | InOrder)


def _needs_lining_up(one: Pending, view: Snapshot) -> bool:
    return not (one.sweeps or one.check.on_screen) and one.search.list_to_line_up(view) is not None


def _needs_scrolling(one: Pending, view: Snapshot) -> bool:
    return _refusal(one) is not None or _needs_sweep(one, view) or _needs_lining_up(one, view)


def _scroll_for(run: Context, waiting: list[Pending], view: Snapshot, *, last: bool) -> bool:
    """Scroll, once no check needs the view to stay as it is. True if anything came of it."""
    if not waiting or not all(_needs_scrolling(one, view) for one in waiting):
        return False
    if counted := next((one for one in waiting if _needs_lining_up(one, view)), None):
        return run.watcher.ready and counted.search.line_up(view) and _start_over(waiting)
    seeking = [(one, refusal) for one in waiting if (refusal := _refusal(one))]
    if not seeking:
        return _sweep_for(run, waiting, view, last=last)
    one, refusal = seeking[0]

    def arrived(later: Snapshot) -> bool:
        found = probe(run, one.check, [later]).refusal
        return found is None or found.why is not Why.MISSING

    if one.search.advance(view, refusal, arrived):
        return _start_over(waiting)
    if one.overdue(view) and one.judgement:
        one.finish(one.judgement, [view])
        return True
    return False


def _start_over(waiting: list[Pending]) -> bool:
    """What was out of sight may have been true before the last action as well."""
    for one in waiting:
        one.must_last, one.judgement = not one.is_wait, None
    return True


def _sweep_for(run: Context, waiting: list[Pending], view: Snapshot, *, last: bool) -> bool:
    if not all(one.is_calm(view) for one in waiting):
        for one in waiting:
            if one.is_stuck_loading(view) and one.judgement:
                one.give_up_loading(one.judgement, view)
        return any(one.result for one in waiting)
    if view.screen.keyboard:
        run.nudge(steps.HideKeyboard())
    containers = lists_to_sweep(run.watcher.settled().screen)
    try:
        sweeps = [
            sweep(run, each, come_back=not last or len(containers) > 1) for each in containers
        ]
    except Endless as endless:
        for one in waiting:
            expected = one.judgement.expected if one.judgement else ""
            failure = structs.replace(endless.failure, expected=expected)
            one.finish(Judgement(False, expected, "", failure=failure), [view])
        return True
    for one in waiting:
        judgement, views = _over_sweeps(run, one, view, sweeps or [[run.watcher.settled()]])
        if judgement.holds or views[-1].began >= one.search.deadline:
            one.finish(judgement, views)
    return True


def _over_sweeps(
    run: Context, one: Pending, view: Snapshot, sweeps: list[list[Snapshot]]
) -> tuple[Judgement, list[Snapshot]]:
    """The judgement of the one list that bears on the check, or a refusal if several do."""
    unscrolled = probe(run, one.check, [view])
    results = [(probe(run, one.check, views), views) for views in sweeps]
    telling = [
        (judgement, views)
        for judgement, views in results
        if (judgement.holds, judgement.observed) != (unscrolled.holds, unscrolled.observed)
    ]
    if len(telling) > 1 and isinstance(one.check, Count):
        message = f'{one.target} is in more than one list. Narrow it with "in", or "on screen".'
        failure = Failure(FailureType.AMBIGUOUS_TARGET, message, unscrolled.expected)
        return Judgement(False, unscrolled.expected, "", failure=failure), [view]
    return (telling or results)[0]


def replace_read_backs(run: Context, checks: Sequence[Check]) -> list[Check]:
    """An explicit check on a control says what it should hold, which may not be what was typed.

    Returns the checks that took a read-back's place.
    """
    named = [
        check
        for check in checks
        if isinstance(check, HasValue)
        or (isinstance(check, HasState) and check.state in (State.ON, State.EMPTY))
    ]
    if not named or not run.readback.entries:
        return []
    screen = next(run.watcher.looks()).screen
    echoes: list[Check] = []
    for check in named:
        entries = len(run.readback.entries)
        for purpose in (Purpose.TYPE, Purpose.TOGGLE, Purpose.CHOOSE):
            if isinstance(found := locate(check.target, screen, purpose), Found):
                run.readback.drop(found.element, screen)
        if len(run.readback.entries) < entries:
            echoes.append(check)
    return echoes
