"""Reading the page and reaching its elements, through any frames.

A handle is the path to an element: the handles of the frames around it and then its own, joined
by `/`. Each frame is entered through the driver, which works across origins too.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from msgspec import structs

from vibetest.device.protocol import StaleElement
from vibetest.device.web.scripting import ACT, SNAPSHOT
from vibetest.device.wire import Refused, Wire
from vibetest.model.screen import Rect
from vibetest.screen.read_web import Node, Page, read_page

DEEPEST_FRAME = 8
_FRAME_GONE = ("no such frame", "stale element reference", "no such element")


def read(wire: Wire, depth: int = 0) -> Page | None:
    """None if a dialog opened or the tab closed meanwhile, when the driver answers with nothing."""
    if not (answer := wire.script(SNAPSHOT)):
        return None
    page = read_page(answer["page"])
    nodes, busy = list(page.nodes), page.busy
    for frame in answer["frames"]:
        inner = _read_frame(wire, frame["element"], depth) if depth < DEEPEST_FRAME else None
        # What couldn't be read must not pass for absent.
        busy = busy or inner is None or inner.busy
        nodes += _placed(inner.nodes, frame, nodes) if inner else []
    return structs.replace(page, nodes=tuple(nodes), busy=busy)


def _read_frame(wire: Wire, element: object, depth: int) -> Page | None:
    try:
        with _inside(wire, element):
            return read(wire, depth + 1)
    except Refused as error:
        if error.code not in _FRAME_GONE:
            raise
        return None


@contextmanager
def _inside(wire: Wire, frame: object) -> Iterator[None]:
    wire.post("/frame", {"id": frame})
    try:
        yield
    finally:
        with suppress(Refused):
            wire.post("/frame/parent")


def _placed(inner: tuple[Node, ...], frame: dict[str, Any], outer: list[Node]) -> list[Node]:
    """A frame's nodes in the terms of the page around it, and under what covers the frame."""
    first, holder, (x, y) = len(outer), outer[frame["index"]], frame["corner"]

    def moved(rect: Rect) -> Rect:
        edges = zip(rect, (x, y, x, y), strict=True)
        return Rect(*(round(start + edge * frame["scale"]) for edge, start in edges))

    def cover_of(node: Node, rect: Rect) -> int | None:
        shown = rect.clip(holder.rect)
        covers: list[int] = [one for one in frame["covers"] if outer[one].rect.holds(shown.centre)]
        if not shown.area and node.rect.clip(inner[0].rect).area:
            covers.append(frame["index"])  # The page has cut that part of the frame off.
        return next(iter(covers), None if node.covered_by is None else first + node.covered_by)

    def place(node: Node) -> Node:
        rect = moved(node.rect)
        return structs.replace(
            node,
            rect=rect,
            parent=frame["index"] if node.parent is None else first + node.parent,
            handle=node.handle and f"{holder.handle}/{node.handle}",
            enabled=node.enabled and holder.enabled,
            covered_by=cover_of(node, rect),
            column=node.column and moved(Rect(node.column[0], 0, node.column[1], 0))[::2],
        )

    return [place(node) for node in inner]


def act(wire: Wire, name: str, handle: str, *values: object) -> dict[str, Any]:
    """Call one of the functions of `act.js` on an element."""
    frame, _, rest = handle.partition("/")
    if rest:
        with _inside(wire, act(wire, "element", frame)["element"]):
            return act(wire, name, rest, *values)
    answer: dict[str, Any] = wire.script(ACT, name, handle, *values) or {}
    if answer.get("gone"):
        raise StaleElement
    return answer
