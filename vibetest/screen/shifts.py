"""How far a list moved between two snapshots. Rows that look alike may leave it unknown."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from msgspec import Struct

from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Rect, Screen
from vibetest.screen.geometry import is_upright, overlaps, span
from vibetest.screen.sight import sight
from vibetest.screen.tree import Tree, tree_of

Marks = dict[Hashable, list[Rect]]
SLIDE_SHARE = 0.6
"""Of a list, for each slide, so that consecutive snapshots overlap."""
SLACK = 2
_MOST_STUCK = 2
_LISTS_ALL = ("XCUIElementTypeTable", "XCUIElementTypeScrollView")


class Unsure(Exception):
    """Two snapshots can't be fitted together."""


class View(Struct):
    """One snapshot of a list, turned if need be so that it moves upward."""

    tree: Tree
    scroller: Element

    def turned(self, rect: Rect) -> Rect:
        upright = is_upright(self.scroller)
        return rect if upright else Rect(rect.top, rect.left, rect.bottom, rect.right)

    def holds(self, element: Element) -> bool:
        return self.tree.within(element, self.scroller)

    @property
    def frame(self) -> Rect:
        return self.turned(sight(self.tree, self.scroller).rect)

    @property
    def boxes(self) -> list[Rect]:
        return [self.turned(one.rect) for one in self.tree.inside(self.scroller) if one.rect.area]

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


class _Pair(Struct):
    """The marks of two snapshots, and the edges of the list."""

    old: Marks
    new: Marks
    top: int
    bottom: int

    @property
    def full(self) -> int:
        """The furthest that one slide goes."""
        return round(SLIDE_SHARE * (self.bottom - self.top))

    def hits(self, shift: int) -> list[bool]:
        """For each mark that both should show at this distance, whether both do."""
        sides = [(self.old, self.new, shift), (self.new, self.old, -shift)]
        return [
            any(abs(rect.top - move - other.top) <= SLACK for other in theirs.get(key, ()))
            for ours, theirs, move in (sides if shift else sides[:1])
            for key, rects in ours.items()
            for rect in rects
            if _inside(rect, self.top + max(move, 0), self.bottom + min(move, 0))
        ]

    def agreement(self, shift: int) -> float:
        hits = self.hits(shift)
        return sum(hits) / len(hits) if hits else 1.0

    def fitting(self) -> list[int]:
        """Each distance that lays some mark on its like, and that no mark speaks against."""
        shifts = {
            a.top - b.top
            for key, rects in self.old.items()
            for a in rects
            if _inside(a, self.top, self.bottom)
            for b in self.new.get(key, ())
            if _inside(b, self.top, self.bottom) and a.top > b.top
        }
        return sorted(one for one in shifts if all(self.hits(one)))

    def has_rival(self, shift: int) -> bool:
        """Whether a slide may as well have gone another distance.

        A full slide leaves little in common, and so can't be ruled out where marks are few.
        """
        full = self.full
        if any(abs(one - shift) > SLACK and one <= full + SLACK for one in self.fitting()):
            return True
        return 2 * shift < full and not self.hits(full)


def shift_between(earlier: View, later: View) -> int:
    """It must be the only distance that explains both snapshots."""
    if (told := _told(earlier, later)) is not None:
        return told
    top, bottom = max(earlier.frame.top, later.frame.top), earlier.frame.bottom
    texts = _Pair(earlier.marks(), later.marks(), top, bottom)
    every = _Pair(earlier.marks(nodes=True), later.marks(nodes=True), top, bottom)
    lone = {
        key: rects[0].top - every.new[key][0].top
        for key, rects in every.old.items()
        if len(rects) == 1 == len(every.new.get(key, ()))
    }
    votes = Counter(shift for shift in lone.values() if shift)
    is_still = lone and not votes and texts.agreement(0) > 0.8
    # A sticky title or a floating button says nothing of the rows that pass under it.
    stuck = [key for key, shift in lone.items() if not shift]
    lines = {every.old[key][0].top for key in stuck}
    for key in stuck:
        texts.old.pop(key, None)
        texts.new.pop(key, None)
    if is_still and (len(lines) > _MOST_STUCK or not texts.fitting()):
        return 0
    shift = _voted(votes, texts) or next(iter(texts.fitting()), 0)
    is_known = later.tree.platform is Platform.WEB and votes
    if not shift or (not is_known and texts.has_rival(shift)):
        raise Unsure
    return shift


def may_hide_a_slide(scroller: Element, screen: Screen) -> bool:
    return repeats(View(tree_of(screen), scroller))


def repeats(view: View) -> bool:
    """Whether its rows are so alike that it could look just the same after a slide."""
    if view.tree.platform is Platform.WEB:
        return False  # A browser says when there is no further to go.
    frame, marks = view.frame, view.marks()
    itself = _Pair(marks, marks, frame.top, frame.bottom)
    runs_on = any(frame.top < box.top < frame.bottom <= box.bottom for box in view.boxes)
    return any(one <= itself.full + SLACK for one in itself.fitting()) or (
        runs_on and not itself.hits(itself.full)
    )


def _voted(votes: Counter[int], texts: _Pair) -> int:
    """The distance that most of the marks moved which each snapshot has just once, or 0."""
    for shift, _ in votes.most_common(1):
        backing = sum(count for near, count in votes.items() if abs(near - shift) <= SLACK)
        if shift > 0 and 3 * backing > 2 * votes.total() and texts.agreement(shift) > 0.7:
            return shift
    return 0


def _told(earlier: View, later: View) -> int | None:
    """iOS reports the whole of a table or a scroll view, and so where its start has got to."""
    if later.scroller.kind not in _LISTS_ALL:
        return None
    old, new, frame = earlier.boxes, later.boxes, later.frame
    if not old or not new or all(overlaps(box, frame) for box in old + new):
        return None  # Nothing shows that it reports more than is in view.
    was, now = span(old), span(new)
    shift = was.top - now.top
    return shift if was.height == now.height and 0 <= shift < frame.height else None


def _inside(rect: Rect, top: int, bottom: int) -> bool:
    return top < rect.top and rect.bottom < bottom
