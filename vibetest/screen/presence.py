"""Checks on what is there: seen or not, how many, in what order."""

from collections.abc import Iterator

from msgspec import structs

from vibetest.model.checks import Check, Count, InOrder, Never, See, Toast
from vibetest.model.failures import FailureType
from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Rect
from vibetest.model.targets import Role, Target
from vibetest.model.values import compare
from vibetest.screen.geometry import reading_order
from vibetest.screen.matching import Match
from vibetest.screen.outcomes import decided, expectation, refused
from vibetest.screen.refusals import called, missing, out_of_sight, refuse, short
from vibetest.screen.results import Judgement, Refusal, Why
from vibetest.screen.sections import swept
from vibetest.screen.seeing import sightings
from vibetest.screen.selection import anchors_of, by_sight, countable
from vibetest.screen.shifts import Unsure
from vibetest.screen.sight import shows, sight
from vibetest.screen.sweep import stitch
from vibetest.screen.tree import Tree
from vibetest.screen.words import denies, name_form

_UNSURE = (
    "the list's rows are too alike, or it moved too far, to tell which of them were seen twice. "
    'To judge only what shows, add "on screen" to the line.'
)


def see(check: See, trees: list[Tree], locale: str) -> Judgement:
    target = check.target
    shown = target.name if target.name and not target.by_id else called(target)
    if check.negated:
        return _absent(check, target, f"no {shown}", trees, locale)
    for tree, match in _sighted(trees, target, locale):
        if shows(tree, match.element) and not _is_denial(target, match):
            return decided(True, shown, _words(match), "", _rect(trees, tree, match))
    tree = trees[-1]
    matches = sightings(tree, target, locale)
    best = min(
        matches, key=lambda one: (_is_denial(target, one), by_sight(tree)(one)), default=None
    )
    if best is None:
        return refused(shown, missing(tree, target))
    return refused(shown, out_of_sight(tree, target, best.element) or _denial(target, best))


def never(check: Never, trees: list[Tree], locale: str) -> Judgement:
    """Text that is dimmed behind a sheet, or further down a web page, has appeared all the same."""
    target, expected = Target(check.expected.text, quoted=True), f"never {check.expected.text}"
    for tree, match in _sighted(trees, target, locale):
        seen = sight(tree, match.element)
        if seen.in_play or seen.cover:
            message, rect = f"{target} appeared, and it never should.", _rect(trees, tree, match)
            return decided(
                False, expected, _words(match), message, rect, FailureType.FORBIDDEN_TEXT
            )
    return decided(True, expected, "not seen", "")


def toast(check: Toast, trees: list[Tree], locale: str) -> Judgement:
    """iOS has no toasts of its own, so there any text will do."""
    text = check.expected.text
    target = Target(text, quoted=check.expected.quoted, role=None if text else Role.TOAST)
    if check.negated:
        return _absent(check, target, f"no toast {text}", trees, locale)
    expected, advice = f"a toast {text}", ""
    for tree, match in _sighted(trees, target, locale):
        if shows(tree, match.element) and not _is_denial(target, match):
            if tree.holder(match.element, Role.TOAST) or tree.platform is Platform.IOS:
                return decided(True, expected, _words(match), "", _rect(trees, tree, match))
            advice = ' The words are on the screen, but not as a toast: try "I should see".'
    others = [short(one.text or one.label) for one in trees[-1].worded if one.role is Role.TOAST]
    message = f"no toast says {target}.{advice}"
    observed = "; ".join(others) or "no toast"
    return decided(False, expected, observed, message, type=FailureType.ELEMENT_NOT_FOUND)


def count(check: Count, trees: list[Tree], locale: str) -> Judgement:
    expected = expectation(check)
    if blind := _blind(check.target, expected, trees):
        return blind
    places = _places(check, check.target, trees, locale)
    if isinstance(places, Refusal):
        return refused(expected, places)
    number = str(len(places))
    holds = compare(number, check.comparison, check.expected, check.upper, None, locale)
    message = f"{called(check.target)} is there {number} time{'' if number == '1' else 's'}."
    return decided(holds != check.negated, expected, number, message)


def in_order(check: InOrder, trees: list[Tree], locale: str) -> Judgement:
    names = [target.name or str(target) for target in check.targets]
    expected = ("not " if check.negated else "") + ", ".join(names)
    places: list[Rect] = []
    for target in check.targets:
        found = _places(check, target, trees, locale)
        if isinstance(found, Refusal):
            return refused(expected, found)
        if not found:
            return refused(expected, missing(trees[-1], target))
        if len(found) > 1 or found[0] in places:
            message = f"{called(target)} has no one place in the order. Name it more exactly."
            return refused(expected, refuse(Why.AMBIGUOUS, message))
        places += found
    order = reading_order(range(len(places)), places.__getitem__, leftward=trees[-1].leftward)
    observed = ", ".join(names[place] for place in order)
    holds = (order == sorted(order)) != check.negated
    return decided(holds, expected, observed, f"the order is {observed}.")


def _places(check: Check, target: Target, trees: list[Tree], locale: str) -> list[Rect] | Refusal:
    """Whole labels where there are any; otherwise every text that holds the words."""

    for whole in (True, False):
        found = [
            [one for one in countable(tree, matches) if _counts(check, tree, one.element)]
            for tree, matches in zip(trees, swept(trees, target, locale, whole=whole), strict=True)
        ]
        if any(found):
            break
    if denial := next((one for some in found for one in some if _is_denial(target, one)), None):
        return _denial(target, denial)
    try:
        return stitch(trees, found)
    except Unsure:
        return refuse(Why.AMBIGUOUS, _UNSURE)


def _sighted(trees: list[Tree], target: Target, locale: str) -> Iterator[tuple[Tree, Match]]:
    """From the latest snapshot back."""
    pairs = list(zip(trees, swept(trees, target, locale), strict=True))
    return ((tree, one) for tree, matches in reversed(pairs) for one in matches)


def _is_denial(target: Target, match: Match) -> bool:
    return denies(match.words, name_form(target.name))


def _denial(target: Target, match: Match) -> Refusal:
    words = _words(match)
    message = (
        f'"{words}" says the opposite of {called(target)}. '
        "If that is what should show, write it with its negation."
    )
    return Refusal(
        Why.MISSING, structs.replace(refuse(Why.MISSING, message).failure, observed=words)
    )


def _counts(check: Check, tree: Tree, element: Element) -> bool:
    """A page's text that is scrolled out of sight is there, unless the line says `on screen`."""
    seen = sight(tree, element)
    return seen.why in (None, Why.KEYBOARD) or (seen.in_play and not check.on_screen)


def _absent(
    check: Check, target: Target, expected: str, trees: list[Tree], locale: str
) -> Judgement:
    for tree, match in _sighted(trees, target, locale):
        if _counts(check, tree, match.element):
            message, rect = f"{called(target)} is on the screen.", _rect(trees, tree, match)
            return decided(
                False, expected, _words(match), message, rect, FailureType.UNEXPECTED_ELEMENT
            )
    return _blind(target, expected, trees) or decided(True, expected, "not seen", "")


def _blind(target: Target, expected: str, trees: list[Tree]) -> Judgement | None:
    """The refusal to go by a screen that couldn't have shown the target, or lacks its anchor."""
    anchors = [anchors_of(tree, target.anchor) for tree in trees] if target.anchor else []
    refusals = [one for one in anchors if isinstance(one, Refusal)]
    if len(refusals) == len(trees):
        return refused(expected, refusals[-1])
    for tree in trees:
        # A sweep may pass over a tall picture, though not over a screen that has gone blank.
        witnesses = trees if any(one.scrolls for one in tree.elements) else [tree]
        if tree.screen.system_dialog is not None:
            return refused(expected, missing(tree, target))
        if not any(map(_shows_words, witnesses)):
            message = (
                f"the screen shows no words at all, which proves nothing about {called(target)}."
            )
            return decided(
                False, expected, "an empty screen", message, type=FailureType.UNREADABLE_SCREEN
            )
    return None


def _shows_words(tree: Tree) -> bool:
    return any(one.role is not Role.TOAST and shows(tree, one) for one in tree.worded)


def _words(match: Match) -> str:
    element = match.element
    return short(match.words or element.text or element.label, 200) or element.role.value


def _rect(trees: list[Tree], tree: Tree, match: Match) -> Rect | None:
    return sight(tree, match.element).rect if tree is trees[-1] else None
