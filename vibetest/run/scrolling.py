"""Moving a list: by one slide, until something shows, or from end to end."""

from collections.abc import Callable, Iterator
from itertools import islice

from vibetest.device.protocol import Slide
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Rect, Screen
from vibetest.model.steps import Direction
from vibetest.run.context import Context
from vibetest.run.snapshot import Snapshot
from vibetest.screen import same_element, scrollers
from vibetest.screen.geometry import VERTICAL, is_upright
from vibetest.screen.shifts import SLIDE_SHARE, may_hide_a_slide

MOST_SLIDES = 100
_INCH_SHARE = 0.04
"""Of the container: less than any row."""


class Endless(Failed):
    pass


def forward(container: Element) -> Direction:
    """The way to the container's far end."""
    return Direction.DOWN if is_upright(container) else Direction.RIGHT


def slide_action(
    container: Element, area: Rect, direction: Direction, share: float = SLIDE_SHARE
) -> Slide:
    extent = area.height if direction in VERTICAL else area.width
    return Slide(container, area, direction, round(extent * share))


def slide(run: Context, start: Snapshot, container: Element, way: Direction) -> Snapshot | None:
    """Scroll once and return the view that comes to rest, or None at the container's end."""
    now = same_element(container, start.screen) or container
    if way not in now.scrolls:
        return None
    areas = (found.rect for found in scrollers(start.screen) if found.element.index == now.index)
    showing = now.rect.clip(start.screen.rect)
    area = next(areas, showing if showing.area else now.rect)
    end = _slid(run, slide_action(now, area, way))
    if not end.moved_since(start) and any(_repeats(now, view) for view in (start, end)):
        end = _slid(run, slide_action(now, area, way, _INCH_SHARE))
    return end if end.moved_since(start) else None


def _slid(run: Context, action: Slide) -> Snapshot:
    changed_at = run.watcher.changed_at
    run.nudge(action)
    end = run.watcher.settled()
    run.watcher.changed_at = changed_at
    if elsewhere := run.elsewhere(end):
        raise Failed(elsewhere)
    return end


def travel(run: Context, container: Element, way: Direction) -> Iterator[Snapshot]:
    """Each view on the way to one end of the container."""
    view = run.watcher.settled()
    for _ in range(MOST_SLIDES):
        further = slide(run, view, container, way) or _loaded_more(run, view)
        if further is None:
            return
        view = further
        yield view
    raise _endless()


def explore(run: Context, arrived: Callable[[Snapshot], bool], first: Direction | None) -> bool:
    """Scroll each container both ways until `arrived`. False if there is nothing to scroll."""
    containers = [found.element for found in scrollers(run.watcher.settled().screen)]
    for container in containers:
        way = first if first in container.scrolls else forward(container)
        for direction in (way, way.opposite):
            if any(map(arrived, travel(run, container, direction))):
                return True
    return bool(containers)


def lists_to_sweep(screen: Screen) -> list[Element]:
    """Those in view and, since a browser can scroll them where they are, those further down."""
    in_view = [found.element for found in scrollers(screen)]
    if screen.platform is not Platform.WEB:
        return in_view
    beyond = (one for one in screen.elements if not one.rect.clip(screen.rect).area)
    return in_view + [one for one in beyond if is_upright(one)]


def sweep(run: Context, container: Element, *, come_back: bool) -> list[Snapshot]:
    """Overlapping views of the whole container, from its start to its end."""
    way = forward(container)
    from_start = len(list(travel(run, container, way.opposite)))
    views = [run.watcher.settled()]
    # Reaching the end is what makes many lists fetch more, so the end must stay the end.
    while further := list(travel(run, container, way)):
        views += further
        if len(views) > MOST_SLIDES:
            raise _endless()
        views += filter(None, [_after_quiet(run, views[-1])])
    # A list that snaps to its rows hides even a short slide, so the judge must see the last try.
    end = run.watcher.settled()
    unmoved = [end] if end.shape != views[-1].shape or _repeats(container, end) else []
    if come_back:
        back = travel(run, container, way.opposite)
        list(islice(back, max(len(views) - 1 - from_start, 0)) if from_start else back)
    return views + unmoved


def _repeats(container: Element, view: Snapshot) -> bool:
    now = same_element(container, view.screen)
    return now is not None and may_hide_a_slide(now, view.screen)


def _loaded_more(run: Context, view: Snapshot) -> Snapshot | None:
    """Wait out a spinner that scrolling has brought up."""
    latest = run.watcher.latest or view
    if not latest.began_loading(run.watcher.before):
        return None
    give_up = run.watcher.now() + run.settings.timeout
    for snapshot in run.watcher.looks():
        if not snapshot.began_loading(run.watcher.before):
            return run.watcher.settled()
        if snapshot.began >= give_up:
            break
    raise Endless.of(FailureType.TIMEOUT, "The list was still loading, so its end can't be seen.")


def _after_quiet(run: Context, view: Snapshot) -> Snapshot | None:
    """The view once more, if it changes within `quiet`."""
    for snapshot in run.watcher.looks():
        if not snapshot.stands_as(view):
            return _loaded_more(run, snapshot) or run.watcher.settled()
        if snapshot.began >= view.ended + run.settings.quiet:
            break
    return None


def _endless() -> Failed:
    message = (
        f"The list still went on after {MOST_SLIDES} scrolls, so its end can't be seen. "
        'To judge only what shows, add "on screen" to the line.'
    )
    return Endless.of(FailureType.TIMEOUT, message)
