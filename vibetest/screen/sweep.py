"""Overlapping snapshots of a list, stitched into one page."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import pairwise

from msgspec import Struct

from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Rect
from vibetest.screen.fields import same_element
from vibetest.screen.geometry import VERTICAL
from vibetest.screen.sight import sight
from vibetest.screen.tree import Tree
from vibetest.screen.watching import open_scrollers

Marks = dict[Hashable, list[Rect]]
_SLACK = 2
_FAR = 10**9


class Unsure(Exception):
    """Two snapshots can't be fitted together."""


class _View(Struct):
    """One snapshot of the list that moved, turned if need be so that it moves upward."""

    tree: Tree
    scroller: Element

    def turned(self, rect: Rect) -> Rect:
        upright = set(self.scroller.scrolls) & set(VERTICAL)
        return rect if upright else Rect(rect.top, rect.left, rect.bottom, rect.right)

    @property
    def frame(self) -> Rect:
        return self.turned(sight(self.tree, self.scroller).rect)

    def marks(self, *, nodes: bool = False) -> Marks:
        """Where each text is. With `nodes`, each element of a web page too, by its handle."""
        platform, frame = self.tree.platform, self.frame
        marks: Marks = defaultdict(list)
        for one in self.tree.inside(self.scroller):
            rect, words = self.turned(one.rect), one.text or one.label
            clipped = platform is Platform.ANDROID and not _inside(rect, frame.top, frame.bottom)
            if one.visible and rect.area and not clipped:
                if words:
                    marks[words, one.kind, rect.left].append(rect)
                if nodes and platform is Platform.WEB and one.handle:
                    marks[one.handle].append(rect)
        return marks


def stitch(trees: Sequence[Tree], found: Sequence[list[Element]]) -> list[Rect]:
    """Where each thing found lies on the whole page, once each."""
    views = _moving(trees) if any(found) else None
    if views is None:
        return [one.rect for one in found[-1]]
    placed: list[Rect] = []
    edges: set[Hashable] = set()
    fixed: dict[Hashable, Rect] = {}
    offset, before = 0, list[Element]()
    for place, (view, elements) in enumerate(zip(views, found, strict=True)):
        shift = _shift(views[place - 1], view) if place else 0
        offset += shift
        moving = [one for one in elements if view.tree.within(one, view.scroller)]
        fixed |= _fixed(view, [one for one in elements if not view.tree.within(one, view.scroller)])
        seen = set()
        for one in moving:
            left, top, right, bottom = view.turned(one.rect)
            own = {(one.kind, left, "top", top + offset), (one.kind, left, "end", bottom + offset)}
            if not own & edges and not _is_stuck(view, one, moving, before, shift):
                placed.append(view.turned(Rect(left, top + offset, right, bottom + offset)))
            seen |= {(*edge, at + near) for *edge, at in own for near in range(-_SLACK, _SLACK + 1)}
        edges |= seen
        before = moving
    return [*placed, *fixed.values()]


def _moving(trees: Sequence[Tree]) -> list[_View] | None:
    """The largest list whose contents differ among the snapshots."""
    for found in open_scrollers(trees[0]) if len(trees) > 1 else ():
        views = [_View(trees[0], found.element)]
        for tree in trees[1:]:
            if later := same_element(views[-1].scroller, tree.screen):
                views.append(_View(tree, later))
        if len(views) < len(trees):
            raise Unsure
        if any(_moved(*pair) for pair in pairwise(views)):
            return views
    return None


def _moved(earlier: _View, later: _View) -> bool:
    def contents(view: _View) -> list[tuple[Rect, str, str]]:
        inside = view.tree.inside(view.scroller)
        return [
            (one.rect, one.text, one.label)
            for one in inside
            if view.tree.scroller_of(one) is view.scroller
        ]

    return contents(earlier) != contents(later)


def _fixed(view: _View, elements: list[Element]) -> dict[Hashable, Rect]:
    """What stays put comes before all of the list, or after it."""
    counts, fixed = Counter[Hashable](), {}
    for one in elements:
        counts[key := (one.text, one.label, one.kind, one.id)] += 1
        left, top, right, bottom = view.turned(one.rect)
        far = -_FAR if top < view.frame.centre.y else _FAR
        fixed[key, counts[key]] = view.turned(Rect(left, top + far, right, bottom + far))
    return dict(fixed.items())


def _is_stuck(
    view: _View, element: Element, now: list[Element], before: list[Element], shift: int
) -> bool:
    """A sticky header or footer: the only one of its kind, and not where scrolling would put it."""
    earlier, current = (
        [one for one in group if (one.text, one.label) == (element.text, element.label)]
        for group in (before, now)
    )
    if len(earlier) != 1 or len(current) != 1:
        return False
    was, rect, frame = view.turned(earlier[0].rect), view.turned(element.rect), view.frame
    return rect.bottom <= frame.bottom - shift or was.top - shift >= frame.top


def _shift(earlier: _View, later: _View) -> int:
    """How far the list moved. It must be the only distance that explains both snapshots."""
    old, new = earlier.marks(nodes=True), later.marks(nodes=True)
    lone = {
        key: rects[0].top - new[key][0].top
        for key, rects in old.items()
        if len(rects) == 1 == len(new.get(key, ()))
    }
    votes = Counter(shift for shift in lone.values() if shift)
    old, new = earlier.marks(), later.marks()
    top, bottom = max(earlier.frame.top, later.frame.top), earlier.frame.bottom
    if lone and not votes and _agreement(old, new, 0, top, bottom) > 0.8:
        return 0
    for key in [key for key, shift in lone.items() if not shift and key in old]:
        del old[key], new[key]
    for shift, _ in votes.most_common(1):
        backing = sum(count for near, count in votes.items() if abs(near - shift) <= _SLACK)
        if (
            shift > 0
            and 3 * backing > 2 * votes.total()
            and _agreement(old, new, shift, top, bottom) > 0.7
        ):
            return shift
    shifts = {
        a.top - b.top
        for key, rects in old.items()
        for a in rects
        for b in new.get(key, ())
        if _inside(a, top, bottom) and _inside(b, top, bottom) and a.top > b.top
    }
    fitting = sorted(one for one in shifts if _agreement(old, new, one, top, bottom) == 1)
    if not fitting or fitting[-1] - fitting[0] > _SLACK:
        raise Unsure
    return fitting[0]


def _agreement(old: Marks, new: Marks, shift: int, top: int, bottom: int) -> float:
    """Of the texts that both snapshots should show at this distance, the share that both do."""
    hits = [
        any(abs(rect.top - move - other.top) <= _SLACK for other in theirs.get(key, ()))
        for ours, theirs, move in ((old, new, shift), (new, old, -shift))
        for key, rects in ours.items()
        for rect in rects
        if _inside(rect, top + max(move, 0), bottom + min(move, 0)) and (shift or ours is old)
    ]
    return sum(hits) / len(hits) if hits else 1.0


def _inside(rect: Rect, top: int, bottom: int) -> bool:
    return top < rect.top and rect.bottom < bottom
