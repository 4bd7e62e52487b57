"""A section goes on through a sweep, after its title has scrolled out of the tree."""

from msgspec import structs

from vibetest.model.screen import Element
from vibetest.model.targets import Relation, Role, Target
from vibetest.screen.fields import same_element
from vibetest.screen.matching import Match
from vibetest.screen.relations import related, section_end
from vibetest.screen.results import Refusal
from vibetest.screen.seeing import sightings
from vibetest.screen.selection import anchors_of
from vibetest.screen.sight import shows
from vibetest.screen.tree import Tree


def swept(
    trees: list[Tree], target: Target, locale: str, *, whole: bool = False
) -> list[list[Match]]:
    """The sightings on each snapshot."""
    found = [sightings(tree, target, locale, whole=whole) for tree in trees]
    relation = target.relation
    if len(trees) < 2 or target.anchor is None or relation in (None, Relation.NEXT_TO):
        return found
    anywhere = structs.replace(target, relation=None, anchor=None)
    left: tuple[Tree, Element] | None = None
    for place in range(len(trees))[:: -1 if relation is Relation.ABOVE else 1]:
        tree = trees[place]
        anchors = anchors_of(tree, target.anchor)
        if not isinstance(anchors, Refusal):
            left = tree, anchors[-1]
        elif left and _runs_off(*left, relation):
            matches = sightings(tree, anywhere, locale, whole=whole)
            found[place], goes_on = _rest(tree, matches, left[1], relation)
            left = left if goes_on else None
    return found


def _runs_off(tree: Tree, anchor: Element, relation: Relation) -> bool:
    """Whether what the anchor takes in reaches the foot of its list."""
    scroller = anchor if anchor.scrolls else tree.scroller_of(anchor)
    if scroller is None or relation is Relation.ABOVE:
        return scroller is not None
    texts = (one for one in tree.worded if tree.within(one, scroller) and shows(tree, one))
    last = max(texts, key=lambda one: one.rect.top, default=anchor)
    ends = relation is Relation.IN and section_end(tree, [], anchor) <= last.rect.top
    return not ends and bool(related(tree, [Match(last, None)], relation, anchor))


def _rest(
    tree: Tree, matches: list[Match], anchor: Element, relation: Relation
) -> tuple[list[Match], bool]:
    """The matches that are still in the section, and whether it goes on further."""
    if relation is Relation.IN and anchor.role is Role.LIST:
        same = same_element(anchor, tree.screen)
        return [one for one in matches if not same or tree.within(one.element, same)], True
    if relation is Relation.ABOVE or not (relation is Relation.IN or anchor.role is Role.HEADING):
        return matches, True
    gone = anchor.rect._replace(top=-anchor.rect.height, bottom=0)
    end = section_end(tree, matches, structs.replace(anchor, rect=gone))
    return [one for one in matches if one.element.rect.top < end], end >= tree.screen.rect.bottom
