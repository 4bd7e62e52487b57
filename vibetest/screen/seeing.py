"""Where some words are on a screen."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from vibetest.model.checks import Comparison, Expected
from vibetest.model.screen import Element
from vibetest.model.targets import Role, Target
from vibetest.model.values import compare, parse_number
from vibetest.screen.geometry import gaps, same_row
from vibetest.screen.labels import words_of
from vibetest.screen.matching import Match, distinct, named
from vibetest.screen.neighbours import sign_before, whole_amount
from vibetest.screen.results import Refusal
from vibetest.screen.selection import by_anchor, by_control, narrowed, with_role
from vibetest.screen.sight import sight
from vibetest.screen.states import is_selected
from vibetest.screen.tree import CONTROLS, TOGGLES, Tree, shown_words
from vibetest.screen.words import Fit, fold, has_digits, has_words, name_form

_MOST_PIECES = 8
_AMOUNT = re.compile(r"[^\w\s]?\d")


def sightings(tree: Tree, target: Target, locale: str, *, whole: bool = False) -> list[Match]:
    """All that is the target or holds its words, in sight or not. `whole` takes only the first."""
    for reading in target.longer:
        if _bearing(tree, reading, locale, whole):
            target = reading
            break
    matches = with_role(tree, _bearing(tree, target, locale, whole), target)
    if target.role in CONTROLS:
        matches = [one for one in matches if one.control]
    elif target.role in (Role.HEADING, Role.DIALOG):
        matches = [one for one in matches if _is_a_title(tree, one, target.role)]
    if matches and target.ordinal is not None:
        nth = narrowed(tree, target, matches, by_control(tree))
        return [] if isinstance(nth, Refusal) else nth
    groups = by_anchor(tree, target, matches) if matches else []
    if isinstance(groups, Refusal):
        return []
    return list({one.subject.index: one for _, group in groups for one in group}.values())


def _is_a_title(tree: Tree, match: Match, role: Role) -> bool:
    """The button that should open a page or a dialog is no sign that it opened. A chosen tab is."""
    if match.control is None or tree.holder(match.element, role):
        return True
    is_tab = role is Role.HEADING and tree.role_of(match.control) not in TOGGLES
    return is_tab and is_selected(tree, match.element)


def _bearing(tree: Tree, target: Target, locale: str, whole: bool) -> list[Match]:
    if whole or target.by_id or not target.name or target.role in CONTROLS:
        return named(tree, target)
    phrase = name_form(target.name)
    number = None if target.quoted else parse_number(target.name, locale)
    found = [
        Match(one, tree.control_of(one), Fit.WHOLE, words)
        for one in (tree.worded if number else tree.mentioning(phrase))
        for words in _as_drawn(tree, one, phrase)
        if has_words(words, phrase) or (number and _has_number(words, target.name, locale))
    ]
    fields = [
        Match(one, one, Fit.WHOLE, one.label)
        for one in tree.mentioning(phrase)
        if one.role is Role.FIELD and name_form(one.label) == phrase
    ]
    if not any(sight(tree, one.element).in_play for one in found):
        found += _across_texts(tree, phrase)
    return distinct(tree, [*found, *fields])


def _as_drawn(tree: Tree, element: Element, phrase: str) -> tuple[str, ...]:
    """A number that ends a text may go on in the next, and its sign may be in the one before."""
    words = shown_words(tree, element)
    if len(words) != 1 or not has_digits(phrase):
        return words
    goes_on = phrase[-1].isdecimal() and fold(words[0]).endswith(phrase)
    return (_signed(tree, element, whole_amount(tree, element) if goes_on else words[0]),)


def _signed(tree: Tree, element: Element, words: str) -> str:
    return sign_before(tree, element) + words if _AMOUNT.match(words) else words


def _has_number(words: str, number: str, locale: str) -> bool:
    return has_digits(words) and compare(
        words, Comparison.CONTAINS, Expected(number), locale=locale
    )


def _across_texts(tree: Tree, phrase: str) -> Iterator[Match]:
    """A sentence with a link or a bold word in it reaches the tree in pieces."""
    head, space, _ = phrase.partition(" ")
    for first in tree.mentioning(head[0]) if has_digits(head) else ():
        start = fold(words_of(tree, first))
        if (
            start
            and head.startswith(start)
            and has_words(amount := _signed(tree, first, whole_amount(tree, first)), phrase)
        ):
            yield Match(first, None, Fit.WHOLE, amount)
    for first in tree.mentioning(head) if space else ():
        place = bisect_left(tree.worded, first.index, key=lambda one: one.index)
        last, pieces = first, list(shown_words(tree, first)[:1])
        for one in tree.worded[place + 1 : place + _MOST_PIECES] if pieces else ():
            if words := shown_words(tree, one):
                if not _goes_on(last, one):
                    break
                last, pieces = one, [*pieces, words[0]]
        for sentence in (" ".join(pieces), "".join(pieces)):
            if has_words(sentence, phrase) and not any(has_words(one, phrase) for one in pieces):
                yield Match(first, None, Fit.WHOLE, sentence)
                break


def _goes_on(text: Element, more: Element) -> bool:
    across, down = gaps(text.rect, more.rect)
    if more.visible != text.visible or more.role in (Role.FIELD, Role.IMAGE):
        return False
    if same_row(text.rect, more.rect):
        return across < min(text.rect.height, more.rect.height)
    return text.parent == more.parent and not down and text.rect.clip(more.rect).area > 0
