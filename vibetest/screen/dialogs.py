"""What a dialog of the app's own has only hidden is not gone."""

from collections.abc import Iterable

from vibetest.model.checks import Check, Count, See
from vibetest.model.screen import Element, Screen
from vibetest.model.targets import Role
from vibetest.screen.geometry import reading_order, span
from vibetest.screen.outcomes import refused
from vibetest.screen.refusals import called, refuse, short
from vibetest.screen.results import Judgement, Why
from vibetest.screen.seeing import sightings
from vibetest.screen.sight import shows, sight
from vibetest.screen.tree import INPUTS, Tree, once_a_screen, tree_of

_PAGE_SHARE = 0.85
_HEAD_SHARE = 0.1
"""A page has its title or its way back in this much of the top of the screen."""


def unless_behind_dialog(
    judgement: Judgement, check: Check, screen: Screen, earlier: Iterable[Screen], locale: str
) -> Judgement:
    """The judgement, or a refusal if it holds only since a dialog has come up over its target.

    `earlier` is the screens from before the last few actions, newest first.
    """
    if not (judgement.holds and isinstance(check, See | Count)) or check.on_screen:
        return judgement
    tree, target = tree_of(screen), check.target
    trees = list(map(tree_of, earlier))
    if not any(sightings(one, target, locale) for one in trees):
        return judgement
    found = [one.element for one in sightings(tree, target, locale)]
    if any(shows(tree, one) for one in found) or not (words := _dialog(tree)):
        return judgement
    page = next((one for one in trees if not _dialog(one)), None)
    was_there = page and any(
        sight(page, one.element).in_play for one in sightings(page, target, locale)
    )
    # Android and Flutter leave out all that a dialog covers.
    may_be_there = found or (_asks(tree, words) and not _has_a_page(tree))
    if not (was_there and may_be_there):
        return judgement
    title = reading_order(words, lambda one: one.rect)[0]
    message = (
        f'{called(target)} was on the page that the dialog "{short(title.text or title.label)}" '
        'now covers. Answer the dialog first. To judge only what shows, add "on screen".'
    )
    return refused(judgement.expected, refuse(Why.COVERED, message))


@once_a_screen
def _dialog(tree: Tree) -> list[Element]:
    """The words that show, if they are those of a small dialog and not of a page."""
    frame = tree.screen.rect
    words = [one for one in tree.worded if one.role is not Role.TOAST and shows(tree, one)]
    drawn = [one.rect for one in words if 2 * one.rect.area < frame.area]  # A scrim has a name.
    if not drawn or 2 * span(drawn).area > frame.area:
        return []
    has_a_head = span(drawn).top < _HEAD_SHARE * frame.height
    marked = [tree.holder(one, Role.DIALOG) for one in words]
    if not all(marked):
        return words if not has_a_head and _asks(tree, words) else []
    fills = all(one and one.rect.area > _PAGE_SHARE * frame.area for one in marked)
    return [] if fills and has_a_head else words


def _has_a_page(tree: Tree) -> bool:
    """Whether the tree still tells what lies under the dialog."""
    return any(sight(tree, one).why is Why.COVERED for one in tree.worded)


def _asks(tree: Tree, words: list[Element]) -> bool:
    """A question, a choice of answers and no form."""
    controls = {control for one in words if (control := tree.control_of(one))}
    prose = [one.text or one.label for one in words if not tree.control_of(one)]
    return (
        any(mark in text for text in prose for mark in "?？؟")
        and len(controls) > 1
        and not any(one.role in INPUTS for one in controls)
    )
