"""A screen's structure: what holds what, and which control a piece of text belongs to."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property, wraps
from operator import attrgetter
from typing import TypeVar, cast

from msgspec import structs

from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Screen
from vibetest.model.targets import Role
from vibetest.screen.geometry import overlaps, thickness
from vibetest.screen.words import fold, has_letters, reads_leftward

T = TypeVar("T")
TOGGLES = frozenset({Role.SWITCH, Role.CHECKBOX, Role.RADIO})
INPUTS = frozenset({Role.FIELD, Role.PICKER, Role.SLIDER})
CONTROLS = TOGGLES | INPUTS | {Role.BUTTON, Role.LINK, Role.TAB}
_FRAMES = (Role.LIST, Role.DIALOG)
_top = attrgetter("rect.top")
_UNDRAWN = (Role.FIELD, Role.SLIDER, Role.IMAGE)


class Tree:
    """Everything is worked out when first asked for, and once."""

    def __init__(self, screen: Screen) -> None:
        self.screen = structs.replace(screen)
        """A copy, since the screen holds its tree, and a cycle would wait for the collector."""
        self.elements = screen.elements
        self.platform = screen.platform
        self.sliver = max(thickness(screen.rect) // 100, 1)
        """Less of something than this can't be read or touched."""
        self._tallest = thickness(screen.rect) // 2
        self.memo: dict[Hashable, object] = {}

    @cached_property
    def children(self) -> list[list[Element]]:
        children: list[list[Element]] = [[] for _ in self.elements]
        for one in self.elements:
            if one.parent is not None:
                children[one.parent].append(one)
        return children

    @cached_property
    def worded(self) -> list[Element]:
        """What has a name or a text, and somewhere to draw it."""
        return [
            one
            for one in self.elements
            if (one.text or one.label or one.hint) and (one.rect.area or one.role is Role.TOAST)
        ]

    @cached_property
    def leftward(self) -> bool:
        """Most of its words read from right to left, so its rows do."""
        texts = [words for one in self.worded if has_letters(words := one.text or one.label)]
        return 2 * sum(map(reads_leftward, texts)) > len(texts)

    @cached_property
    def controls(self) -> list[Element]:
        return [one for one in self.elements if self.is_control(one) and one.rect.area]

    @cached_property
    def controls_in_view(self) -> list[Element]:
        return [
            one for one in self.controls if one.visible and overlaps(one.rect, self.screen.rect)
        ]

    @cached_property
    def _spellings(self) -> list[str]:
        every = (f"{one.text}\n{one.label}\n{one.hint}" for one in self.worded)
        return [words.lower() if words.isascii() else fold(words) for words in every]

    @cached_property
    def _by_top(self) -> tuple[list[Element], list[Element]]:
        """The elements from the top down, and apart from them those that are tall."""
        tallest = self._tallest
        short = [one for one in self.elements if one.rect[3] - one.rect[1] <= tallest]
        tall = [one for one in self.elements if one.rect[3] - one.rect[1] > tallest]
        return sorted(short, key=_top), tall

    @cached_property
    def _scrollers(self) -> list[Element | None]:
        return self._nearest(lambda one: bool(one.scrolls))

    @cached_property
    def _lists(self) -> list[Element | None]:
        return self._nearest(
            lambda one: (bool(one.scrolls) or one.role is Role.LIST) and not one.clickable
        )

    def _nearest(self, wanted: Callable[[Element], bool]) -> list[Element | None]:
        """For each element, the nearest of its ancestors that is wanted."""
        found: list[Element | None] = []
        for one in self.elements:
            if (up := one.parent) is None:
                found.append(None)
            else:
                found.append(self.elements[up] if wanted(self.elements[up]) else found[up])
        return found

    def recall(self, key: Hashable, work: Callable[[], T]) -> T:
        """The answer that is kept under this key, which `work` gives the first time."""
        if key not in self.memo:
            self.memo[key] = work()
        return cast(T, self.memo[key])

    def level_with(self, top: int, bottom: int) -> list[Element]:
        """What reaches into this band of the page."""
        short, tall = self._by_top
        start = bisect_left(short, top - self._tallest, key=_top)
        near = short[start : bisect_left(short, bottom, key=_top)] + tall
        return [one for one in near if one.rect[3] > top and one.rect[1] < bottom]

    def mentioning(self, phrase: str) -> list[Element]:
        """A quick first sieve: all that might hold the phrase."""
        spellings = self._spellings
        places: Iterable[int] = range(len(spellings))
        for word in fold(phrase).replace("'", " ").split()[:4]:
            clue = word.lstrip("-")
            places = [place for place in places if clue in spellings[place]]
        return [self.worded[place] for place in places]

    def lineage(self, element: Element) -> Iterator[Element]:
        """The element, then its ancestors from the nearest."""
        yield element
        while element.parent is not None:
            element = self.elements[element.parent]
            yield element

    def inside(self, element: Element) -> Iterator[Element]:
        """Its descendants, in the tree's order."""
        waiting = self.children[element.index][::-1]
        while waiting:
            yield (one := waiting.pop())
            waiting += self.children[one.index][::-1]

    def within(self, element: Element, ancestor: Element) -> bool:
        while element.index > ancestor.index and element.parent is not None:
            element = self.elements[element.parent]
        return element.index == ancestor.index

    def fork(self, a: Element, b: Element) -> tuple[Element | None, Element, Element]:
        """Their nearest common ancestor, and the branch of it that each is on."""
        branch_a, branch_b = a, b
        while a.index != b.index:
            later = a if a.index > b.index else b
            if later.parent is None:
                return None, a, b
            if later is a:
                branch_a, a = a, self.elements[later.parent]
            else:
                branch_b, b = b, self.elements[later.parent]
        return a, branch_a, branch_b

    def holder(self, element: Element, role: Role) -> Element | None:
        """The nearest thing of this role that it is, or is in."""
        return next((one for one in self.lineage(element) if one.role is role), None)

    def scroller_of(self, element: Element) -> Element | None:
        return self._scrollers[element.index]

    def list_of(self, element: Element) -> Element | None:
        """The list that it is in, even one too short to scroll."""
        return self._lists[element.index]

    def is_control(self, element: Element) -> bool:
        if element.clickable or element.checked is not None:
            return True
        if not element.enabled and element.role is Role.GROUP:
            return self.platform is Platform.ANDROID  # Disabled, it may no longer be clickable.
        # Compose marks a view as a button by giving it an empty child of that class.
        return element.role in CONTROLS and bool(
            element.role in INPUTS or element.text or element.label or self.children[element.index]
        )

    def control_of(self, element: Element) -> Element | None:
        """The control that the element is, or is a part of."""
        return element if self.is_control(element) else _control_around(self, element)

    def is_enabled(self, element: Element) -> bool:
        """A label may call itself enabled while the button around it is not."""
        control = self.control_of(element)
        for one in self.lineage(element):
            if not one.enabled:
                return one is not element and is_backdrop(self, one)
            if one is control:
                break
        return True

    def role_of(self, element: Element) -> Role:
        if element.role in (Role.GROUP, Role.SWITCH) and self.platform is Platform.ANDROID:
            for child in self.children[element.index]:
                if child.role in CONTROLS and not self.is_control(child):
                    return child.role
        return element.role


def tree_of(screen: Screen) -> Tree:
    cache = vars(screen)
    return cast(Tree, cache.get("tree") or cache.setdefault("tree", Tree(screen)))


def once(work: Callable[[Tree, Element], T]) -> Callable[[Tree, Element], T]:
    """Remember the answer for each element."""

    @wraps(work)
    def remembered(tree: Tree, element: Element) -> T:
        answer = tree.memo.get(key := (work, element.index), tree)  # No answer is the tree.
        if answer is tree:
            answer = tree.memo[key] = work(tree, element)
        return cast(T, answer)

    return remembered


def once_a_screen(work: Callable[[Tree], T]) -> Callable[[Tree], T]:
    @wraps(work)
    def remembered(tree: Tree) -> T:
        return tree.recall(work, lambda: work(tree))

    return remembered


@once
def _control_around(tree: Tree, element: Element) -> Element | None:
    for one in tree.lineage(element):
        if tree.is_control(one):
            return None if is_backdrop(tree, one) else one
        if one.role in _FRAMES:
            break
    return None


@once
def is_backdrop(tree: Tree, element: Element) -> bool:
    """A page or a sheet that takes touches only to stop them, so its text is not its label."""
    share = element.rect.area / max(tree.screen.rect.area, 1)
    if element.role is Role.FIELD or share < 0.2:
        return False
    return share > 0.6 or sum(map(tree.is_control, tree.inside(element))) > 3


@once
def drawn_inside(tree: Tree, element: Element) -> list[Element]:
    """The texts within it, leaving out the values of fields, sliders and progress bars."""
    return [
        one
        for one in tree.inside(element)
        if one.visible and one.role not in _UNDRAWN and any(map(str.isalnum, one.text))
    ]


@once
def shown_words(tree: Tree, element: Element) -> tuple[str, ...]:
    """What a person reads on it. An accessible name counts only where nothing else is drawn."""
    text, label = element.text, element.label
    if element.role is Role.FIELD:
        return tuple(filter(None, [text or element.hint]))
    on_ios = tree.platform is Platform.IOS
    if text.strip() and (not on_ios or element.role in (Role.TEXT, Role.HEADING)):
        return (text,)
    if label and (not on_ios or tree.is_control(element)) and drawn_inside(tree, element):
        return ()
    return tuple(words for words in dict.fromkeys((label, text)) if words.strip())
