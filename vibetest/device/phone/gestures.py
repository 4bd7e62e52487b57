"""Gestures as W3C pointer actions.

No pause is zero, since XCUITest drops those, and every move has the duration that Android needs.
"""

from typing import Any

from vibetest.device.protocol import Slide, Spread, Stroke, Touch
from vibetest.model.screen import Point
from vibetest.model.steps import Direction

_PRESS = 0.05
_BETWEEN_TAPS = 0.1
_REST = 0.15
"""A finger that rests this long before it lifts has no speed left to fling with."""
_SHORTEST_SLIDE = 24
"""In dp. Anything shorter could be taken for a tap."""
_SLIDE_SECONDS = 0.3
_HEADINGS = {
    Direction.UP: (0, 1),
    Direction.DOWN: (0, -1),
    Direction.LEFT: (1, 0),
    Direction.RIGHT: (-1, 0),
}
_DOWN = {"type": "pointerDown", "button": 0}
_UP = {"type": "pointerUp", "button": 0}

Source = dict[str, Any]


def fingers(gesture: Touch | Stroke | Slide | Spread, density: float) -> list[Source]:
    match gesture:
        case Touch(point, count, hold):
            press = [_DOWN, _pause(max(hold, _PRESS)), _UP]
            paths = [[_move(point), *press, *[_pause(_BETWEEN_TAPS), *press] * (count - 1)]]
        case Stroke(start, end, seconds, hold):
            paths = [_drag(start, end, seconds, hold, rest=_REST if hold else 0)]
        case Slide():
            paths = [_drag(*_ends(gesture, density), _SLIDE_SECONDS, rest=_REST)]
        case Spread(area, apart):
            x, y = area.centre
            reaches = [area.width // 10, area.width * 35 // 100]
            first, last = reaches if apart else reversed(reaches)
            paths = [
                _drag(Point(x + side * first, y), Point(x + side * last, y), 0.5, rest=_REST)
                for side in (-1, 1)
            ]
    return [
        {
            "type": "pointer",
            "id": f"finger{n}",
            "parameters": {"pointerType": "touch"},
            "actions": path,
        }
        for n, path in enumerate(paths)
    ]


def _ends(slide: Slide, density: float) -> tuple[Point, Point]:
    """Through the middle of the area, and clear of its edges, which belong to the system."""
    across, down = _HEADINGS[slide.direction]
    room = (slide.area.width if across else slide.area.height) * 4 // 5
    back = min(slide.distance, room) // 2
    length = max(2 * back, round(_SHORTEST_SLIDE * density))
    x, y = slide.area.centre
    start = Point(x - across * back, y - down * back)
    return start, Point(start.x + across * length, start.y + down * length)


def _drag(
    start: Point, end: Point, seconds: float, hold: float = 0, *, rest: float
) -> list[Source]:
    before, after = ([_pause(wait)] if wait else [] for wait in (hold, rest))
    return [_move(start), _DOWN, *before, _move(end, seconds), *after, _UP]


def _move(to: Point, seconds: float = 0) -> Source:
    duration = round(seconds * 1000)
    return {"type": "pointerMove", "duration": duration, "origin": "viewport", "x": to.x, "y": to.y}


def _pause(seconds: float) -> Source:
    return {"type": "pause", "duration": max(round(seconds * 1000), 1)}
