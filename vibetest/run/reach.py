"""Waiting until a target is unique, visible, still, uncovered and enabled."""

from collections.abc import Callable

from msgspec import structs

from vibetest.device.protocol import Touch
from vibetest.model.failures import Failed, Failure, FailureType
from vibetest.model.steps import Direction
from vibetest.model.targets import Target
from vibetest.run.context import Context
from vibetest.run.search import Search
from vibetest.run.snapshot import Snapshot
from vibetest.screen import Found, Purpose, Refusal, Why, locate

Find = Callable[[Snapshot], Found | Refusal]


def reach(
    run: Context,
    target: Target | None,
    purpose: Purpose,
    way: Direction | None = None,
    since: Snapshot | None = None,
) -> tuple[Snapshot, Found]:
    """The target and the tree that it was found on, which is the newest there is.

    Text that was already on `since` is passed over.
    """
    watcher, began = run.watcher, run.watcher.now()
    search = Search(run, target, began + run.settings.timeout, way)
    pictures, told = 0, None

    def find(view: Snapshot) -> Found | Refusal:
        return locate(target, view.new_since(since) if since else view.screen, purpose)

    def arrived(view: Snapshot) -> bool:
        found = find(view)
        return isinstance(found, Found) or found.why is not Why.MISSING

    for view in watcher.looks():
        failure = run.elsewhere(view)
        found = find(view)
        if failure is None and isinstance(found, Refusal):
            if search.advance(view, found, arrived):
                continue
            failure = found.failure
        if failure is None and isinstance(found, Found):
            if view.began < search.deadline and _may_be_the_old_one(run, view, found, find):
                continue
            if watcher.ready and search.line_up(view):
                continue
            earlier = watcher.previous or run.typed_on
            still = watcher.ready and (watcher.familiar or _was_there(found, earlier, find))
            worth_a_picture = pictures < 2 if still else watcher.ready and not pictures
            if worth_a_picture and run.album.photograph(view):
                pictures += 1
                continue
            if still:
                return view, found
            if view.began < search.deadline + run.settings.quiet or watcher.previous is None:
                continue
            failure = Failure(FailureType.TIMEOUT, f"{target} never stopped moving.")
        assert failure
        if view.began >= search.deadline:
            raise Failed(structs.replace(failure, expected=failure.expected or str(target or "")))
        if failure.type is not told and view.began >= began + run.settings.quiet:
            told = failure.type
            run.reporter.note(f"Waiting: {failure.message}")
    raise AssertionError("looks never end")


def at_rest(run: Context, *, over_dialogs: bool = False) -> Snapshot:
    """A settled tree of the app, for a touch that has no target."""
    give_up = run.watcher.now() + run.settings.timeout
    for _ in run.watcher.looks():
        view = run.watcher.settled()
        if run.album.photograph(view):
            run.watcher.look()
            view = run.watcher.settled()
        failure = run.elsewhere(view)
        if view.screen.system_dialog is not None and not over_dialogs:
            message = f'A system dialog is over the app: "{view.screen.system_dialog}".'
            failure = Failure(FailureType.SYSTEM_DIALOG, message)
        if failure is None:
            return view
        if view.began >= give_up:
            raise Failed(failure)
    raise AssertionError("looks never end")


def _may_be_the_old_one(run: Context, view: Snapshot, found: Found, find: Find) -> bool:
    """It stands where it did before the last tap, which the app has yet to answer.

    A line such as "One moment" is no answer, so the same button isn't tapped again for it.
    """
    watcher, last, before = run.watcher, run.last_action, run.watcher.before
    if before is None or not watcher.expects_effect:
        return False
    again = isinstance(last, Touch) and last.point == found.point
    early = view.began < watcher.acted_at + run.settings.quiet
    awaited = view.began_loading(before) or (again and early and before.facts <= view.facts)
    return awaited and _was_there(found, before, find)


def _was_there(found: Found, earlier: Snapshot | None, find: Find) -> bool:
    then = earlier and find(earlier)
    return isinstance(then, Found) and then.point == found.point
