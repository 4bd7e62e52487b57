"""The value of a title over radio buttons is the chosen one, and never merely the first."""

from vibetest.model.screen import Element
from vibetest.model.targets import Role
from vibetest.screen.labels import controls_for, words_of
from vibetest.screen.tree import Tree


def options_under(tree: Tree, title: Element, first: Element) -> list[tuple[Element, Element]]:
    """Each text and its radio button, from the text nearest the title until one that has none."""
    start = _radio_of(tree, first)
    if start is None or _radio_of(tree, title) not in (None, start):
        return []
    options: dict[int, tuple[Element, Element]] = {}
    for text in (one for one in tree.worded if one.index >= first.index):
        radio = _radio_of(tree, text)
        if radio is None:
            break
        if radio.index in options and not _is_part(tree, text, radio):
            del options[radio.index]  # The text before this one was the next group's title.
            break
        options.setdefault(radio.index, (text, radio))
    return list(options.values()) if len(options) > 1 else []


def _is_part(tree: Tree, text: Element, radio: Element) -> bool:
    return tree.within(text, radio) or words_of(tree, text) == radio.label


def _radio_of(tree: Tree, text: Element) -> Element | None:
    radios = controls_for(tree, text, lambda one: tree.role_of(one) is Role.RADIO)
    return radios[0] if len(radios) == 1 else None
