"""Copies of a screen with one thing wrong."""

from collections.abc import Iterable
from typing import Any

from msgspec import structs

from vibetest.model.screen import Element, Rect, Screen
from vibetest.model.targets import Relation, Role, Target
from vibetest.screen import Found, Purpose, locate
from vibetest.screen.geometry import NOWHERE, span
from vibetest.screen.tree import tree_of
from vibetest.screen.words import lines_of


def changed(screen: Screen, elements: Iterable[Element], **changes: Any) -> Screen:
    edited = list(screen.elements)
    for one in elements:
        edited[one.index] = structs.replace(edited[one.index], **changes)
    return structs.replace(screen, elements=tuple(edited))


def without(screen: Screen, elements: Iterable[Element]) -> Screen:
    tree = tree_of(screen)
    gone = [part for one in elements for part in (one, *tree.inside(one))]
    return changed(screen, gone, rect=NOWHERE, text="", label="", hint="", role=Role.GROUP)


def reworded(screen: Screen, element: Element, old: str, new: str) -> Screen:
    """With `new` for `old` in the element, and in the label of a row that repeats it."""
    tree = tree_of(screen)
    if not any(old and old in lines_of(words) for words in (element.text, element.label)):
        # It was put together from the texts inside, or is empty.
        return changed(without(screen, tree.children[element.index]), [element], text=new)
    for one in {element, tree.control_of(element) or element}:
        text, label = (_replaced(words, old, new) for words in (one.text, one.label))
        screen = changed(screen, [one], text=text, label=label)
    return screen


def _replaced(words: str, old: str, new: str) -> str:
    """A value comes after its label, which may hold the same characters."""
    before, found, after = lines_of(words).rpartition(old)
    return before + new + after if found else words


def showing(screen: Screen, target: Target) -> Screen:
    """With something that is plainly the target drawn on top of it."""
    frame, parent = screen.rect, None
    line = max(frame.height // 20, 1)
    box = Rect(frame.left, frame.centre.y, frame.right, frame.centre.y + line)
    anchor = locate(target.anchor, screen, Purpose.READ) if target.anchor else None
    if isinstance(anchor, Found):
        lines = {Relation.BELOW: 1, Relation.ABOVE: -1}.get(target.relation or Relation.IN, 0)
        box, parent = anchor.rect, anchor.element.index
        box = box._replace(top=box.top + lines * box.height, bottom=box.bottom + lines * box.height)
    role = target.role or Role.TEXT
    elements = list(screen.elements)
    for _ in range(min(max(target.ordinal or 1, 1), 100)):
        name = target.name or "Planted"
        planted = Element(len(elements), parent, role, box, kind="planted", layer=len(elements))
        names = {"id": name, "text": "Planted"} if target.by_id else {"label": name, "text": name}
        names["text"] *= role is not Role.FIELD
        elements.append(structs.replace(planted, clickable=target.role is not None, **names))
        box = box._replace(top=box.top + line, bottom=box.bottom + line) if parent is None else box
    return structs.replace(screen, elements=tuple(elements))


def unrolled(screen: Screen) -> Screen:
    """As if the display were large enough for all that the tree knows to be a scroll away."""
    whole = span([screen.rect, *(one.rect for one in screen.elements)])
    return structs.replace(changed(screen, screen.elements, scrolls=()), rect=whole)
