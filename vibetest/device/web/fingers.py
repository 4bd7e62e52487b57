"""Touches, as W3C pointer actions."""

from typing import Any

from vibetest.device.protocol import Slide, Spread, Stroke, Touch
from vibetest.device.web import document
from vibetest.device.wire import Wire
from vibetest.model.screen import Point
from vibetest.model.steps import Direction

_MOVES = 8
"""The driver jumps straight to the end of a move, so a stroke is made of several."""
_DOWN, _UP = {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}
_WAYS = {Direction.LEFT: (-1, 0), Direction.RIGHT: (1, 0), Direction.UP: (0, -1)}
_REST = 0.15
"""A finger that rests before it lifts doesn't fling."""

Track = list[dict[str, Any]]


def touch(wire: Wire, action: Touch) -> None:
    press = [_DOWN, _pause(action.hold), _UP] if action.hold else [_DOWN, _UP]
    _perform(wire, [_move(action.point), *press, *[_pause(0.05), *press] * (action.count - 1)])


def stroke(wire: Wire, action: Stroke) -> None:
    _perform(wire, _track(action, rest=_REST if action.hold else 0))


def spread(wire: Wire, action: Spread) -> None:
    x, y = action.area.centre
    near, far = action.area.width // 10, action.area.width * 4 // 10
    start, end = (near, far) if action.apart else (far, near)
    strokes = (Stroke(Point(x + side * start, y), Point(x + side * end, y)) for side in (-1, 1))
    _perform(wire, *(_track(one, _REST) for one in strokes))


def slide(wire: Wire, action: Slide) -> None:
    """Move the very container that was named, by the exact distance, whatever lies on it."""
    across, down = (way * action.distance for way in _WAYS.get(action.direction, (0, 1)))
    if document.act(wire, "scroll", action.container.handle, across, down).get("zoomed"):
        x, y = action.area.centre
        start, end = Point(x + across // 2, y + down // 2), Point(x - across // 2, y - down // 2)
        _perform(wire, _track(Stroke(start, end), _REST))


def _track(action: Stroke, rest: float) -> Track:
    (x, y), (to_x, to_y) = action.start, action.end
    track = [_move(action.start), _DOWN, _pause(action.hold)]
    for step in range(1, _MOVES + 1):
        point = Point(x + (to_x - x) * step // _MOVES, y + (to_y - y) * step // _MOVES)
        track.append(_move(point, action.seconds / _MOVES))
    return [*track, _pause(rest), _UP] if rest else [*track, _UP]


def _move(point: Point, seconds: float = 0) -> dict[str, Any]:
    return {"type": "pointerMove", "x": point.x, "y": point.y, "duration": round(seconds * 1000)}


def _pause(seconds: float) -> dict[str, Any]:
    return {"type": "pause", "duration": round(seconds * 1000)}


def _perform(wire: Wire, *tracks: Track) -> None:
    finger = {"type": "pointer", "parameters": {"pointerType": "touch"}}
    sources = [{**finger, "id": f"finger{n}", "actions": track} for n, track in enumerate(tracks)]
    lasts = max(sum(step.get("duration", 0) for step in track) for track in tracks) / 1000
    wire.post("/actions", {"actions": sources}, seconds=lasts + 60)
