"""Overlapping snapshots of a list, stitched into one page."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise

from vibetest.model.screen import Element, Rect
from vibetest.screen.fields import same_element
from vibetest.screen.geometry import overlaps
from vibetest.screen.matching import Match
from vibetest.screen.shifts import SLACK, Unsure, View, repeats, shift_between
from vibetest.screen.tree import Tree
from vibetest.screen.watching import open_scrollers

Edge = tuple[str, int, bool, int]
"""An element's kind, its left side, whether this is its top, and where on the page."""
_FAR = 10**9


def stitch(trees: Sequence[Tree], found: Sequence[list[Match]]) -> list[Rect]:
    """Where each thing that was found on the snapshots lies on the whole page, once each."""
    views = _moving(trees, found[0]) if any(found) else None
    if views is None:
        return [one.subject.rect for one in found[-1]]
    placed: list[Rect] = []
    known: set[Edge] = set()
    fixed: dict[Hashable, Rect] = {}
    offset, before = 0, list[Match]()
    for place, (view, matches) in enumerate(zip(views, found, strict=True)):
        shift = shift_between(views[place - 1], view) if place else 0
        offset += shift
        moving = [one for one in matches if view.holds(one.subject)]
        fixed |= _fixed(view, [one.subject for one in matches if not view.holds(one.subject)])
        edges = [_edges(view, one, offset) for one in moving]
        placed += [
            _lowered(view, one.subject, offset)
            for one, own in zip(moving, edges, strict=True)
            if not own & known
            and not _was_cut(view, one.subject, before, shift)
            and not _is_stuck(view, one.element, moving, before, shift)
        ]
        known |= {
            (kind, left, is_top, at + near)
            for own in edges
            for kind, left, is_top, at in own
            for near in range(-SLACK, SLACK + 1)
        }
        before = moving
    return [*placed, *fixed.values()]


def _moving(trees: Sequence[Tree], sought: list[Match]) -> list[View] | None:
    """The largest list whose contents differ among the snapshots, or else may have moved unseen."""
    unseen = None
    for found in open_scrollers(trees[0]) if len(trees) > 1 else ():
        views = [View(trees[0], found.element)]
        for tree in trees[1:]:
            later = same_element(views[-1].scroller, tree.screen)
            if later is None:
                raise Unsure
            views.append(View(tree, later))
        if any(_contents(earlier) != _contents(later) for earlier, later in pairwise(views)):
            return views
        holds_some = any(views[0].holds(one.subject) for one in sought)
        if holds_some and repeats(views[0]):
            unseen = unseen or views
    return unseen


def _contents(view: View) -> list[tuple[Rect, str, str]]:
    return [
        (one.rect, one.text, one.label)
        for one in view.tree.inside(view.scroller)
        if view.tree.scroller_of(one) is view.scroller
    ]


def _edges(view: View, match: Match, offset: int) -> set[Edge]:
    """Of both its words and its control, since a row that is partly in view may lack either."""
    return {
        (one.kind, box.left, is_top, offset + (box.top if is_top else box.bottom))
        for one in (match.element, match.subject)
        for box in [view.turned(one.rect)]
        for is_top in (True, False)
    }


def _lowered(view: View, element: Element, by: int) -> Rect:
    left, top, right, bottom = view.turned(element.rect)
    return view.turned(Rect(left, top + by, right, bottom + by))


def _fixed(view: View, elements: list[Element]) -> dict[Hashable, Rect]:
    """What stays put comes before all of the list, or after it."""
    counts, fixed = Counter[Hashable](), dict[Hashable, Rect]()
    for one in elements:
        counts[key := (one.text, one.label, one.kind, one.id)] += 1
        is_over = view.turned(one.rect).top < view.frame.centre.y
        fixed[key, counts[key]] = _lowered(view, one, -_FAR if is_over else _FAR)
    return fixed


def _was_cut(view: View, element: Element, before: list[Match], shift: int) -> bool:
    """Android cuts a tall row at the list's edges, so two sights of it may share neither end."""
    left, top, right, bottom = view.turned(element.rect)
    was = Rect(left, top + shift + SLACK, right, bottom + shift - SLACK)
    return top == view.frame.top and any(
        one.subject.kind == element.kind and overlaps(view.turned(one.subject.rect), was)
        for one in before
    )


def _is_stuck(
    view: View, element: Element, now: list[Match], before: list[Match], shift: int
) -> bool:
    """A sticky header or footer: the only one of its kind, and not where scrolling would put it."""
    words = (element.text, element.label)
    earlier, current = (
        [one.element for one in group if (one.element.text, one.element.label) == words]
        for group in (before, now)
    )
    if len(earlier) != 1 or len(current) != 1:
        return False
    was, rect, frame = view.turned(earlier[0].rect), view.turned(element.rect), view.frame
    return rect.bottom <= frame.bottom - shift or was.top - shift >= frame.top
