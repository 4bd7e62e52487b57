"""From all that answers to a target, to the one that a step means."""

import re
from collections.abc import Callable

from vibetest.model.screen import Element
from vibetest.model.targets import Role, Target
from vibetest.screen.fields import code_boxes
from vibetest.screen.geometry import heads, reading_order
from vibetest.screen.labels import Wanted, controls_for
from vibetest.screen.matching import Match, named
from vibetest.screen.refusals import ambiguous, called, missing, out_of_sight, refuse
from vibetest.screen.relations import lies_at, nearest, related
from vibetest.screen.results import Refusal, Why
from vibetest.screen.sight import sight
from vibetest.screen.tree import INPUTS, TOGGLES, Tree
from vibetest.screen.words import Fit, fold, name_form

Rank = Callable[[Match], tuple[int, ...]]
_CONTAINERS = (Role.DIALOG, Role.LIST, Role.TOAST, Role.ITEM)
_PRESSED = (Role.BUTTON, Role.LINK, Role.TAB)


def reading_on(tree: Tree, target: Target) -> Target:
    """The longest reading of the step's words that is on the screen."""
    return next((longer for longer in target.longer if named(tree, longer)), target)


def candidates(tree: Tree, target: Target) -> list[Match]:
    return with_role(tree, named(tree, target), target)


def _as_anchor(tree: Tree, target: Target) -> list[Match]:
    """With no closer match, a row that is one text goes by its start: `Tea` for "Tea - $4"."""
    found, name = candidates(tree, target), name_form(target.name)
    if found or not name or target.by_id:
        return found
    start = re.compile(rf"{re.escape(name)} (?:-(?: |$)|[$€£¥₹]\d)")
    rows = [one for one in tree.mentioning(name) if start.match(fold(one.text))]
    return with_role(tree, [Match(one, tree.control_of(one), Fit.PART) for one in rows], target)


def with_role(tree: Tree, matches: list[Match], target: Target) -> list[Match]:
    """Platforms and people disagree on roles, so a near one will do when none is exact."""
    role = target.role
    if role is None or not target.name or target.by_id:
        return matches
    if role in INPUTS | TOGGLES:
        family = TOGGLES if role in TOGGLES else INPUTS
        return (
            labelled(tree, matches, lambda one: tree.role_of(one) is role)
            or labelled(tree, matches, lambda one: one.role in family or one.checked is not None)
            or [one for one in matches if one.control]
        )
    if role is Role.LIST and (lists := _lists_called(tree, matches, target.name)):
        return lists
    if role in _CONTAINERS and any(one.role is role for one in tree.elements):
        held = [(one, tree.holder(one.element, role)) for one in matches]
        within = [Match(holder, one.control, one.fit) for one, holder in held if holder]
        return within or (matches if role is Role.ITEM else [])
    if role in _PRESSED:
        matches = [one for one in matches if one.subject.role not in (Role.FIELD, Role.HEADING)]
    if role is Role.IMAGE:
        return [one for one in matches if one.words != one.element.text] or matches
    exact = [one for one in matches if tree.role_of(one.subject) is role]
    if role in _PRESSED:
        # A plain view that takes taps is as much a button as one that says so.
        plain = [
            one
            for one in matches
            if one.control and tree.role_of(one.control) is Role.GROUP and "\n" not in one.words
        ]
        return exact + plain if role is Role.BUTTON and exact else exact or matches
    return exact or [one for one in matches if not one.control] or matches


def _lists_called(tree: Tree, matches: list[Match], name: str) -> list[Match]:
    """A list goes by the title just over it, or by its id: `orders` for `orders_list`."""
    lists = [one for one in tree.elements if one.role is Role.LIST and one.rect.area]
    found = []
    for title in (one.element for one in matches if not one.control):
        under = (one for one in lists if heads(title.rect, one.rect))
        if sight(tree, title).in_play:
            found += sorted(under, key=lambda one: one.rect.top)[:1]
    own_id = re.compile(rf"(.*:id/)?{'[_-]?'.join(map(re.escape, name.split()))}[_-]?list", re.I)
    found = found or [one for one in lists if own_id.fullmatch(one.id)]
    return [Match(one, None) for one in dict.fromkeys(found)]


def labelled(tree: Tree, matches: list[Match], wanted: Wanted) -> list[Match]:
    """The wanted controls that the matches are, or are the labels of."""
    found: dict[int, Match] = {}
    for match in sorted(matches, key=lambda one: one.fit):
        for control in controls_for(tree, match.element, wanted):
            found.setdefault(control.index, Match(control, control, match.fit, match.words))
    return list(found.values())


def choose(tree: Tree, target: Target, matches: list[Match], rank: Rank) -> Match | Refusal:
    """The one match that the relation, the ordinal and then the rank leave."""
    if not matches:
        return missing(tree, target)
    best = narrowed(tree, target, matches, rank)
    if isinstance(best, Refusal):
        return best
    if first_box := _first_of_a_code(tree, best):
        return first_box
    if len(best) == 1 or not sight(tree, best[0].element).in_play:
        return best[0]
    return ambiguous(tree, target, [one.element for one in best])


def _first_of_a_code(tree: Tree, matches: list[Match]) -> Match | None:
    """The boxes of a one-time code are one field, which starts at the first."""
    if len(matches) < 2 or any(one.element.role is not Role.FIELD for one in matches):
        return None
    first = min(matches, key=lambda one: one.element.rect)
    boxes = code_boxes(first.element, tree.screen)
    return first if all(one.element in boxes for one in matches) else None


def narrowed(tree: Tree, target: Target, matches: list[Match], rank: Rank) -> list[Match] | Refusal:
    groups = by_anchor(tree, target, matches)
    if isinstance(groups, Refusal):
        return groups
    every = {one.subject.index: one for _, group in groups for one in group}
    if target.ordinal is not None:
        return _nth(tree, target, list(every.values()), target.ordinal)
    least = min(map(rank, every.values()))
    best: dict[int, Match] = {}
    for anchor, group in groups:
        top = [one for one in group if rank(one) == least]
        closest = nearest(top, target.relation, anchor) if anchor and target.relation else top
        best |= {one.subject.index: one for one in closest}
    return list(best.values())


def by_anchor(
    tree: Tree, target: Target, matches: list[Match]
) -> list[tuple[Element | None, list[Match]]] | Refusal:
    """The matches that stand in the target's relation to each thing that could be its anchor."""
    for side in target.sides:
        matches = [one for one in matches if lies_at(tree, one.element, side)]
    if target.anchor is None or target.relation is None:
        return [(None, matches)] if matches else missing(tree, target)
    anchors = anchors_of(tree, target.anchor)
    if isinstance(anchors, Refusal):
        return anchors
    groups: list[tuple[Element | None, list[Match]]] = [
        (one, group) for one in anchors if (group := related(tree, matches, target.relation, one))
    ]
    return groups or missing(tree, target)


def anchors_of(tree: Tree, anchor: Target) -> list[Element] | Refusal:
    """Each thing that the words after `next to`, `below`, `above` or `in` could mean."""
    anchor = reading_on(tree, anchor)
    found = _as_anchor(tree, anchor)
    best = narrowed(tree, anchor, found, by_sight(tree)) if found else missing(tree, anchor)
    if isinstance(best, Refusal):
        return best
    first = best[0].element
    unseen = None if sight(tree, first).in_play else out_of_sight(tree, anchor, first)
    return unseen or [one.element for one in best]


def by_sight(tree: Tree) -> Rank:
    """What shows, then what a scroll would show; and then the closer name."""

    def rank(match: Match) -> tuple[int, ...]:
        seen = sight(tree, match.element)
        has_way = seen.in_play or seen.direction or seen.why is Why.KEYBOARD
        return not seen.in_play, not has_way, match.fit

    return rank


def by_control(tree: Tree) -> Rank:
    """A control beats a heading, even when only the heading shows."""
    seen = by_sight(tree)
    return lambda match: (match.fit is Fit.VALUE, match.control is None, *seen(match))


def countable(tree: Tree, matches: list[Match]) -> list[Match]:
    """What a person counts: a field and its label are one, and so are a row and its title."""
    matches = [one for one in matches if sight(tree, one.element).in_play]
    matches = [one for one in matches if one.fit is not Fit.VALUE] or matches
    inputs = {one.subject.index for one in matches if one.subject.role in INPUTS | TOGGLES}
    return [
        one
        for one in matches
        if one.control
        or not inputs
        or not controls_for(tree, one.element, lambda control: control.index in inputs)
    ]


def _nth(tree: Tree, target: Target, matches: list[Match], ordinal: int) -> list[Match] | Refusal:
    counted = countable(tree, matches)
    controls = [one for one in counted if one.control]
    ordered = reading_order(
        controls if len(controls) > 1 else counted,
        lambda one: one.subject.rect,
        leftward=tree.leftward,
    )
    if not ordered:
        return matches[:1]
    if ordinal == 0 or abs(ordinal) > len(ordered):
        count = f"{len(ordered)} match{'' if len(ordered) == 1 else 'es'}"
        return refuse(Why.MISSING, f"{called(target)} is not on the screen: only {count}.")
    return [ordered[ordinal - 1 if ordinal > 0 else ordinal]]
