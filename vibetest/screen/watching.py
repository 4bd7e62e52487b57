"""What a run keeps an eye on from one snapshot to the next."""

import hashlib
import re
from collections import Counter
from operator import attrgetter

import msgspec

from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Screen
from vibetest.model.targets import Role
from vibetest.screen.geometry import is_upright
from vibetest.screen.results import Found
from vibetest.screen.sight import shows, sight
from vibetest.screen.tree import Tree, tree_of

_WORKING = "saving|sending|submitting|processing|uploading|(signing|logging) in"
_WAITING = re.compile(
    rf"\s*(loading|please wait|({_WORKING})(?=\.\.\.|…))( [^.…\n]{{1,30}}(?=\.\.\.|…))?[ .…]*", re.I
)
_state = attrgetter("visible", "enabled", "checked", "selected", "focused", "covered_by")


def fingerprint(screen: Screen) -> str:
    """Equal when the app shows the same. A spinner's box changes as it turns, so is left out."""
    facts = [
        (one.role, one.role is Role.SPINNER or one.rect, one.text, one.label, one.hint, _state(one))
        for one in screen.elements
        if one.kind != "system bar"
    ]
    whole = (screen.app, screen.rect, screen.keyboard, screen.system_dialog, facts)
    return hashlib.blake2b(msgspec.msgpack.encode(whole), digest_size=16).hexdigest()


def spinners(screen: Screen) -> frozenset[str]:
    """A name for each sign that something is loading, which stays the same while it shows."""
    tree = tree_of(screen)
    signs = Counter(
        one.id or one.kind
        for one in screen.elements
        if (one.role is Role.SPINNER or _says_wait(one)) and shows(tree, one)
    )
    return frozenset(f"{name} {nth + 1}" for name, count in signs.items() for nth in range(count))


def _says_wait(element: Element) -> bool:
    words = element.text or element.label
    return bool(words) and element.role is not Role.FIELD and bool(_WAITING.fullmatch(words))


def scrollers(screen: Screen) -> list[Found]:
    """The lists to look through, the main one first."""
    return [one for one in open_scrollers(tree_of(screen)) if not _is_swiped(one, screen)]


def open_scrollers(tree: Tree) -> list[Found]:
    """Of those that fill the same box, only the innermost would get the finger."""
    boxes = {
        (sight(tree, one).clear, is_upright(one)): one
        for one in tree.elements
        if one.scrolls and shows(tree, one)
    }
    ranked = sorted(boxes, key=lambda key: (not key[1], -key[0].area))
    return [Found(boxes[key], key[0].centre, key[0]) for key in ranked]


def _is_swiped(found: Found, screen: Screen) -> bool:
    """A sideways swipe turns a pager's page, and may delete a row."""
    sideways = not is_upright(found.element)
    fills = 2 * found.rect.area > screen.rect.area and screen.platform is not Platform.WEB
    return sideways and ("Pager" in found.element.kind or fills or found.element.clickable)
