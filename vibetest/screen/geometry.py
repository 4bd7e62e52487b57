"""How boxes lie to one another."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from vibetest.model.screen import Element, Rect
from vibetest.model.steps import Direction

T = TypeVar("T")
NOWHERE = Rect(0, 0, 0, 0)
VERTICAL: tuple[Direction, ...] = (Direction.UP, Direction.DOWN)
SIDEWAYS: tuple[Direction, ...] = (Direction.LEFT, Direction.RIGHT)


def is_upright(scroller: Element) -> bool:
    return Direction.UP in scroller.scrolls or Direction.DOWN in scroller.scrolls


def overlaps(a: Rect, b: Rect) -> bool:
    return a.top < b.bottom and b.top < a.bottom and a.left < b.right and b.left < a.right


def encloses(outer: Rect, inner: Rect) -> bool:
    return (
        outer[0] <= inner[0]
        and outer[1] <= inner[1]
        and inner[2] <= outer[2]
        and inner[3] <= outer[3]
    )


def span(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


def thickness(rect: Rect) -> int:
    left, top, right, bottom = rect
    return min(right - left, bottom - top)


def same_row(a: Rect, b: Rect) -> bool:
    shared = min(a.bottom, b.bottom) - max(a.top, b.top)
    return shared > 0 and 2 * shared >= min(a.bottom - a.top, b.bottom - b.top)


def same_column(a: Rect, b: Rect) -> bool:
    return a.left < b.right and b.left < a.right


def is_right_of(a: Rect, b: Rect) -> bool:
    """`a` is further along `b`'s row."""
    return a.left >= b.left + b.width // 2 and a.right > b.right and same_row(a, b)


def is_under(a: Rect, b: Rect) -> bool:
    """`a` is further down `b`'s column."""
    return a.top > b.top and same_column(a, b) and not same_row(a, b)


def heads(title: Rect, box: Rect) -> bool:
    return is_under(box, title) and box.top - title.bottom < 2 * title.height


def aligned(a: Rect, b: Rect) -> bool:
    """They share a left edge, a middle or a right edge, give or take a letter."""
    edges = (a.left - b.left, a.centre.x - b.centre.x, a.right - b.right)
    return min(map(abs, edges)) <= min(a.height, b.height)


def gaps(a: Rect, b: Rect) -> tuple[int, int]:
    """The clear space between them, across and down."""
    shared = a.clip(b)
    return max(-shared.width, 0), max(-shared.height, 0)


def largest_free(rect: Rect, obstacles: Iterable[Rect], thinnest: int) -> Rect | None:
    """The largest part of the box that no obstacle touches."""
    pieces = [rect]
    for obstacle in obstacles:
        cut = (part for piece in pieces for part in _around(piece, obstacle, thinnest))
        pieces = sorted(cut, key=lambda piece: -piece.area)[:8]
        if not pieces:
            return None
    return pieces[0]


def _around(rect: Rect, hole: Rect, thinnest: int) -> list[Rect]:
    if not overlaps(rect, hole):
        return [rect]
    sides = (
        rect._replace(right=hole.left),
        rect._replace(bottom=hole.top),
        rect._replace(left=hole.right),
        rect._replace(top=hole.bottom),
    )
    return [side for side in sides if thickness(side) >= thinnest]


def reading_order(
    things: Iterable[T], rect_of: Callable[[T], Rect], *, leftward: bool = False
) -> list[T]:
    rows: list[list[T]] = []
    line = NOWHERE  # The row's shortest box, since a tall one reaches into other rows.
    for thing in sorted(things, key=lambda thing: rect_of(thing).top):
        rect = rect_of(thing)
        if same_row(line, rect):
            rows[-1].append(thing)
            line = min(line, rect, key=lambda box: box.height)
        else:
            rows.append([thing])
            line = rect
    return [
        thing
        for row in rows
        for thing in sorted(row, key=lambda one: rect_of(one).left, reverse=leftward)
    ]


def scroll_axis(frame: Rect, contents: list[Rect]) -> tuple[Direction, ...]:
    """The ways that a scroller probably moves, from how what it holds is laid out."""
    distinct = [rect for rect in dict.fromkeys(contents) if rect.area]
    if len(distinct) > 1 and all(is_right_of(rect, distinct[0]) for rect in distinct[1:]):
        return SIDEWAYS
    return SIDEWAYS if len(distinct) < 2 and frame.width > 4 * frame.height else VERTICAL
