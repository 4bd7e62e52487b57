"""`next to`, `below`, `above` and `in`."""

from math import inf

from vibetest.model.screen import Element
from vibetest.model.targets import Relation, Role, Side
from vibetest.screen.geometry import encloses, gaps, same_column, same_row
from vibetest.screen.labels import captions_near
from vibetest.screen.matching import Match
from vibetest.screen.tree import Tree, drawn_inside

_CARD_SHARE = 0.5
_FULL_WIDTH = 0.8


def lies_at(tree: Tree, element: Element, side: Side) -> bool:
    """A short page has its bottom where its words end. Android doesn't say where a toast is."""
    box, frame = element.rect, tree.screen.rect
    if not box.area:
        return element.role is Role.TOAST
    if side is Side.TOP:
        return box.centre.y < frame.centre.y
    if side is Side.BOTTOM:
        end = max((one.rect.bottom for one in tree.worded if one.visible), default=frame.bottom)
        return box.centre.y > frame.centre.y or 2 * box.top > frame.top + end
    is_wide = box.width > _FULL_WIDTH * frame.width
    off_centre = box.centre.x - frame.centre.x
    return is_wide or (off_centre < 0 if side is Side.LEFT else off_centre > 0)


def related(tree: Tree, matches: list[Match], relation: Relation, anchor: Element) -> list[Match]:
    """Every match that stands in this relation to the anchor."""
    end = section_end(tree, matches, anchor) if anchor.role is Role.HEADING else inf
    others = [one for one in matches if one.element is not anchor and one.element.rect.top < end]
    if relation in (Relation.BELOW, Relation.ABOVE):
        below = relation is Relation.BELOW
        return [
            one
            for one in others
            if not same_row(one.element.rect, anchor.rect)
            and (one.element.rect.top > anchor.rect.top) is below
            and not (below and _in_another_card(tree, one.element, anchor))
        ]
    if relation is Relation.IN:
        held = [one for one in others if _holds(tree, anchor, one.element)]
        if held or anchor.role in (Role.DIALOG, Role.LIST, Role.ITEM) or anchor.scrolls:
            return held
    in_row = [one for one in others if same_row(one.element.rect, anchor.rect)]
    in_card = _sharing_a_card(tree, others, anchor)
    if relation is Relation.IN:
        return in_card or in_row or _in_section(tree, others, anchor)
    both = [one for one in in_row if any(one is other for other in in_card)]
    return both or in_card or in_row


def nearest(matches: list[Match], relation: Relation, anchor: Element) -> list[Match]:
    """The closest, with any that are too nearly as close to tell apart."""
    if relation is Relation.IN or len(matches) < 2:
        return matches
    box = anchor.rect
    if relation is Relation.NEXT_TO:
        matches = [one for one in matches if same_row(one.element.rect, box)] or matches
        distances = [sum(gaps(one.element.rect, box)) for one in matches]
        reach = 1.2 * min(distances) + box.height / 4
        return [one for one, far in zip(matches, distances, strict=True) if far <= reach]
    closest = min(matches, key=lambda one: gaps(one.element.rect, box)[1]).element.rect
    line = [one for one in matches if same_row(one.element.rect, closest)]
    return [one for one in line if same_column(one.subject.rect, box)] or line


def _holds(tree: Tree, anchor: Element, element: Element) -> bool:
    holder = tree.control_of(anchor) or anchor
    if tree.within(element, holder):
        return True
    is_frame = not holder.scrolls and holder.role not in (Role.DIALOG, Role.LIST)
    return is_frame and encloses(holder.rect, element.rect)


def _sharing_a_card(tree: Tree, matches: list[Match], anchor: Element) -> list[Match]:
    """The matches in the smallest container of the anchor that has any, if that is one item."""
    forks = [(one, *tree.fork(one.element, anchor)) for one in matches]
    card = max((fork[1] for fork in forks if fork[1]), key=lambda one: one.index, default=None)
    if card is None or card.scrolls or card.role is Role.LIST:
        return []
    if card.role is not Role.DIALOG and card.rect.area > _CARD_SHARE * tree.screen.rect.area:
        return []
    is_item = card.role in (Role.ITEM, Role.DIALOG) or tree.is_control(card)
    return [
        one
        for one, common, branch, anchors_branch in forks
        if common is card
        and (
            is_item
            or same_row(one.element.rect, anchor.rect)
            or not _in_another_row(tree, one.element, branch, anchor, anchors_branch)
        )
    ]


def _in_another_row(
    tree: Tree, element: Element, branch: Element, anchor: Element, anchors_branch: Element
) -> bool:
    """Whether it goes with some other text that is drawn just as the anchor is."""
    if anchors_branch.role is Role.ITEM:
        return True
    rivals = (
        one
        for one in captions_near(tree, element)
        if same_row(one.rect, element.rect) or tree.within(one, branch)
    )
    return any(_drawn_alike(one, anchor) for one in rivals if one is not anchor)


def _in_another_card(tree: Tree, element: Element, anchor: Element) -> bool:
    """Whether the anchor is the title of one card, and the element lies in another like it."""
    _, card, anchors_card = tree.fork(element, anchor)
    titles, anchors = drawn_inside(tree, card), drawn_inside(tree, anchors_card)
    return (
        (card.kind, card.id) == (anchors_card.kind, anchors_card.id)
        and bool(titles)
        and len(anchors) > 1
        and anchors[0] is anchor
        and _drawn_alike(titles[0], anchor)
        and not same_row(titles[0].rect, element.rect)
    )


def _drawn_alike(a: Element, b: Element) -> bool:
    """iOS gives a text that has no id its own words as one."""
    ids = {"" if one.id == one.label else one.id for one in (a, b)}
    same_place = a.rect.left == b.rect.left and abs(a.rect.height - b.rect.height) <= 1
    return a.kind == b.kind and len(ids) == 1 and same_place


def _in_section(tree: Tree, matches: list[Match], heading: Element) -> list[Match]:
    """What follows a heading, up to the next one that is drawn the same way."""
    if tree.control_of(heading):
        return []
    start, end = heading.rect.centre.y, section_end(tree, matches, heading)
    return [one for one in matches if start < one.element.rect.centre.y < end]


def section_end(tree: Tree, matches: list[Match], heading: Element) -> float:
    sought = {match.element.index for match in matches}
    return min(
        (
            one.rect.top
            for one in tree.worded
            if one.rect.top >= heading.rect.bottom
            and one.role is heading.role
            and _drawn_alike(one, heading)
            and not tree.control_of(one)
            and one.index not in sought
        ),
        default=inf,
    )
