"""Steps that put a finger on the screen."""

from msgspec import structs

from vibetest.device.protocol import Spread, Stroke, Touch
from vibetest.model import steps
from vibetest.model.failures import Failed, FailureType
from vibetest.model.screen import Point, Rect
from vibetest.model.steps import Direction
from vibetest.model.targets import Role, Target
from vibetest.run.context import Context, Done, invalid
from vibetest.run.reach import at_rest, reach
from vibetest.run.scrolling import slide_action, travel
from vibetest.run.snapshot import Snapshot
from vibetest.screen import Found, Purpose, Refusal, locate, scrollers

_LONG_PRESS = 1.0
_SWIPE_REACH = 0.35
"""Of the area, each side of its centre. The screen's edges belong to the system's gestures."""


def touch(run: Context, target: Target, count: int = 1, hold: float = 0.0) -> Done:
    view, found = reach(run, target, Purpose.TOUCH)
    only_focuses = found.element.role is Role.FIELD
    run.act(Touch(found.point, count, hold), view, expects_effect=not only_focuses)
    return Done((view,), found.rect)


def tap(run: Context, step: steps.Tap) -> Done:
    return touch(run, step.target)


def double_tap(run: Context, step: steps.DoubleTap) -> Done:
    return touch(run, step.target, count=2)


def long_press(run: Context, step: steps.LongPress) -> Done:
    return touch(run, step.target, hold=run.seconds(step.seconds, _LONG_PRESS))


def tap_at(run: Context, step: steps.TapAt) -> Done:
    view = at_rest(run, over_dialogs=True)
    frame = view.screen.rect
    x = _coordinate(run, step.x, frame.left, frame.width)
    y = _coordinate(run, step.y, frame.top, frame.height)
    if not frame.holds(Point(x, y)):
        raise invalid(f"{x}, {y} is off the screen, which is {frame.width} by {frame.height}.")
    run.act(Touch(Point(x, y)), view)
    return Done((view,), Rect(x - 10, y - 10, x + 10, y + 10))


def swipe(run: Context, step: steps.Swipe) -> Done:
    if step.target is None:
        view = at_rest(run)
        area = _above_keyboard(view)
        start = _toward(area.centre, area, step.direction.opposite)
        end = _toward(area.centre, area, step.direction)
    else:
        view, found = reach(run, step.target, Purpose.TOUCH)
        area = found.rect
        start = _toward(area.centre, area, step.direction.opposite)
        end = _toward(start, view.screen.rect, step.direction, 2 * _SWIPE_REACH)
    run.act(Stroke(start, end), view)
    run.drifted = run.drifted and step.target is not None
    return Done((view,), area)


def drag(run: Context, step: steps.Drag) -> Done:
    reach(run, step.onto, Purpose.READ)
    view, found = reach(run, step.target, Purpose.TOUCH)
    onto = locate(step.onto, view.screen, Purpose.READ)
    if isinstance(onto, Refusal):
        message = f"Both ends of a drag must be on the screen together. {onto.failure.message}"
        raise Failed(structs.replace(onto.failure, message=message))
    run.act(Stroke(found.point, onto.point, seconds=0.8, hold=_LONG_PRESS), view)
    return Done((view,), found.rect)


def pinch(run: Context, step: steps.Pinch) -> Done:
    if step.target is None:
        view = at_rest(run)
        area = _above_keyboard(view)
    else:
        view, found = reach(run, step.target, Purpose.READ)
        area = found.rect
    run.act(Spread(area, step.zoom_in), view)
    return Done((view,), area)


def scroll(run: Context, step: steps.Scroll) -> Done:
    view, container = _container(run, step.container, step.direction)
    if container is None:
        return Done((view,), note=f"Nothing scrolls {step.direction} from here.")
    if step.to_end:
        list(travel(run, container.element, step.direction))
        run.acted(view, expects_effect=False)
    else:
        action = slide_action(container.element, container.rect, step.direction)
        run.act(action, view, expects_effect=False)
    run.drifted = False
    return Done((view,), container.rect)


def scroll_to(run: Context, step: steps.ScrollTo) -> Done:
    try:
        view, found = reach(run, step.target, Purpose.READ, step.direction)
    except Failed as error:
        if error.failure.type is FailureType.AMBIGUOUS_TARGET:
            return Done((run.watcher.settled(),), note="More than one shows.")
        if error.failure.type is not FailureType.ELEMENT_NOT_FOUND:
            raise
        kind = FailureType.SCROLL_ELEMENT_NOT_FOUND
        raise Failed(structs.replace(error.failure, type=kind)) from None
    finally:
        run.drifted = False
    return Done((view,), found.rect)


def pull_to_refresh(run: Context, step: steps.PullToRefresh) -> Done:
    _, container = _container(run, None, Direction.UP)
    if container:
        list(travel(run, container.element, Direction.UP))
    view = at_rest(run)
    area = next((found.rect for found in scrollers(view.screen)), _above_keyboard(view))
    start = _toward(area.centre, area, Direction.UP, 0.25)
    run.act(Stroke(start, _toward(area.centre, area, Direction.DOWN), seconds=0.6), view)
    return Done((view,), area)


def _container(run: Context, name: Target | None, way: Direction) -> tuple[Snapshot, Found | None]:
    if name is not None:
        return reach(run, name, Purpose.SCROLL)
    view = at_rest(run)
    return view, next((one for one in scrollers(view.screen) if way in one.element.scrolls), None)


def _coordinate(run: Context, text: str, start: int, extent: int) -> int:
    if text.endswith("%"):
        return start + round((extent - 1) * run.number(text[:-1]) / 100)
    return round(run.number(text))


def _above_keyboard(view: Snapshot) -> Rect:
    frame, keyboard = view.screen.rect, view.screen.keyboard
    return frame._replace(bottom=keyboard.top) if keyboard else frame


def _toward(point: Point, area: Rect, way: Direction, share: float = _SWIPE_REACH) -> Point:
    """The point moved by a share of the area, and kept inside it."""
    across = {Direction.LEFT: -1, Direction.RIGHT: 1}.get(way, 0) * round(area.width * share)
    down = {Direction.UP: -1, Direction.DOWN: 1}.get(way, 0) * round(area.height * share)
    return Point(
        min(max(point.x + across, area.left + 1), area.right - 2),
        min(max(point.y + down, area.top + 1), area.bottom - 2),
    )
