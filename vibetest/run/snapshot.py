"""One look at the screen, and the ways in which two looks can differ."""

import re
from collections import Counter
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import attrgetter

from msgspec import structs

from vibetest.model.checks import Check
from vibetest.model.screen import Element, Screen
from vibetest.model.targets import Role
from vibetest.screen import Judgement, fingerprint, judge, spinners

_NUMBER = re.compile(r"\d[\d,.]*")
_facts = attrgetter("role", "text", "label", "checked", "selected", "enabled")
_identity = attrgetter("text", "label", "kind", "handle", "rect.left", "rect.right")


@dataclass(eq=False)
class Snapshot:
    source: str
    screen: Screen
    began: float
    """When it was asked for. It shows the screen at some time between this and `ended`."""
    ended: float
    overtaken: bool = False
    """What was read beside it ended well after it did, so another tree follows at once."""

    def again(self, began: float, ended: float) -> "Snapshot":
        """A later look that gave the same source, and so shares all that has been worked out."""
        later = copy(self)
        later.began, later.ended = began, ended
        return later

    @cached_property
    def judge(self) -> Callable[[Check, str], Judgement]:
        """A check's judgement on this screen alone, in a locale."""
        screens = [self.screen]
        return lru_cache(maxsize=128)(lambda check, locale: judge(check, screens, locale))

    @cached_property
    def shown(self) -> list[Element]:
        """The app's own elements, without the status bar's clock and the keyboard's keys."""
        return [
            one for one in self.screen.elements if one.visible and one.app in ("", self.screen.app)
        ]

    @cached_property
    def content(self) -> int:
        """Differs when anything but position and focus does."""
        return hash((*map(_facts, self.shown), self.screen.system_dialog))

    @cached_property
    def facts(self) -> Counter[object]:
        return Counter(_facts(one) for one in self.shown if one.text or one.label)

    @cached_property
    def shape(self) -> int:
        """Differs when things come and go, but not when a timer ticks."""
        words = _NUMBER.sub("0", "\n".join(f"{e.role}{e.text}{e.label}" for e in self.shown))
        return hash((words, self.screen.busy, self.screen.system_dialog))

    @cached_property
    def layout(self) -> int:
        """The same for one screen of the app, whatever its numbers and its fields' text."""
        words = (f"{e.role}{e.label}{'' if e.role is Role.FIELD else e.text}" for e in self.shown)
        return hash(_NUMBER.sub("0", "\n".join(words)))

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.screen)

    @cached_property
    def spinners(self) -> frozenset[object]:
        return frozenset(spinners(self.screen))

    @property
    def loading(self) -> bool:
        return self.screen.busy or bool(self.spinners)

    def began_loading(self, earlier: "Snapshot | None") -> bool:
        """Whether it shows a spinner, or a busy page, that `earlier` didn't."""
        if earlier is None:
            return bool(self.spinners)
        return bool(self.spinners - earlier.spinners) or self.screen.busy > earlier.screen.busy

    def awaits_answer(self, earlier: "Snapshot | None") -> bool:
        """A spinner may have been there all along, but a request of any age may yet be answered."""
        return self.screen.busy or self.began_loading(earlier)

    def new_since(self, earlier: "Snapshot") -> Screen:
        """The screen without the texts that `earlier` had, even if they have been pushed down.

        A field keeps its name.
        """
        old = set(map(_identity, earlier.shown))
        elements = (
            structs.replace(one, text="", label=one.label if one.role is Role.FIELD else "")
            if _identity(one) in old
            else one
            for one in self.screen.elements
        )
        return structs.replace(self.screen, elements=tuple(elements))

    def stands_as(self, earlier: "Snapshot") -> bool:
        """Whether it shows the same things in the same places."""
        return self.shape == earlier.shape and not self.moved_since(earlier)

    def moved_since(self, earlier: "Snapshot") -> bool:
        """Whether the view has scrolled or rearranged. Text that changes in place doesn't count."""
        if len(self.shown) != len(earlier.shown) or self.screen.keyboard != earlier.screen.keyboard:
            return True
        pairs = list(zip(self.shown, earlier.shown, strict=True))
        if any(_shifted(now, then) for now, then in pairs):
            return True
        # A list that scrolls by whole rows keeps its boxes, and hands texts from row to row.
        changed = [
            (_words(now), _words(then)) for now, then in pairs if _words(now) != _words(then)
        ]
        handed_on = {now for now, _ in changed} & {then for _, then in changed}
        return len(handed_on) > 1 or len(changed) > max(2, len(pairs) // 4)


def _words(element: Element) -> tuple[str, str]:
    return element.text, element.label


def _shifted(now: Element, then: Element) -> bool:
    if now.role is Role.SPINNER:
        return False
    if _words(now) == _words(then):
        return now.rect != then.rect
    return now.rect.top != then.rect.top
