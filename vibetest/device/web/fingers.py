"""Touches: the gestures that phones get, made fit for a browser's driver."""

from collections.abc import Iterator
from typing import Any

from vibetest.device.phone.gestures import fingers
from vibetest.device.protocol import Slide, Spread, Stroke, Touch
from vibetest.device.web import document
from vibetest.device.wire import SECONDS, Wire
from vibetest.model.steps import Direction

_MOVES = 8
_WAYS = {Direction.LEFT: (-1, 0), Direction.RIGHT: (1, 0), Direction.UP: (0, -1)}


def perform(wire: Wire, gesture: Touch | Stroke | Slide | Spread) -> None:
    sources = [{**one, "actions": list(_gradual(one["actions"]))} for one in fingers(gesture, 1)]
    hold = gesture.hold if isinstance(gesture, Touch) else 0
    if isinstance(gesture, Touch) and not hold:
        # Each event waits on the page, so with pauses too a busy one gets two taps for a double.
        (finger,) = sources
        finger["actions"] = [step for step in finger["actions"] if step["type"] != "pause"]
    wire.post("/actions", {"actions": sources}, seconds=SECONDS + hold)


def slide(wire: Wire, action: Slide) -> None:
    """Move the very container that was named, by the exact distance, whatever lies on it."""
    across, down = (way * action.distance for way in _WAYS.get(action.direction, (0, 1)))
    if document.act(wire, "scroll", action.container.handle, across, down).get("zoomed"):
        perform(wire, action)


def _gradual(path: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """The driver jumps straight to the end of a move, so each is cut into several."""
    at = path[0]
    for step in path:
        if step["type"] != "pointerMove" or not step["duration"]:
            yield step
            continue
        for part in range(1, _MOVES + 1):
            place = {axis: at[axis] + (step[axis] - at[axis]) * part // _MOVES for axis in "xy"}
            yield {**step, **place, "duration": step["duration"] // _MOVES}
        at = step
