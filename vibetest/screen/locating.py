"""The one locator, for every platform."""

from msgspec import structs

from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Screen
from vibetest.model.targets import Role, Target
from vibetest.screen.geometry import heads, is_under
from vibetest.screen.labels import Wanted, controls_for
from vibetest.screen.matching import Match
from vibetest.screen.reading import read_value
from vibetest.screen.refusals import ambiguous, called, missing, out_of_sight, refuse
from vibetest.screen.results import Found, Purpose, Refusal, Why
from vibetest.screen.selection import by_control, candidates, choose, labelled, reading_on
from vibetest.screen.sight import aim, shows, sight
from vibetest.screen.states import is_selected
from vibetest.screen.tables import in_cell
from vibetest.screen.tree import INPUTS, TOGGLES, Tree, tree_of
from vibetest.screen.watching import open_scrollers

_NOUNS = {Purpose.TYPE: "field", Purpose.TOGGLE: "switch", Purpose.CHOOSE: "picker"}


def locate(target: Target | None, screen: Screen, purpose: Purpose) -> Found | Refusal:
    """With no target: the focused or only field, the only picker, or the main list."""
    tree = tree_of(screen)
    if purpose is Purpose.SCROLL:
        return _scroller(tree, target and reading_on(tree, target))
    if target is None:
        target = Target(role=Role.FIELD if purpose is Purpose.TYPE else Role.PICKER)
        focused = [one for one in candidates(tree, target) if one.element.focused]
        if len(focused) == 1 and purpose is Purpose.TYPE:
            return _ready(tree, target, focused[0], purpose)
    target = reading_on(tree, target)
    match = select(tree, target, purpose)
    return match if isinstance(match, Refusal) else _ready(tree, target, match, purpose)


def select(tree: Tree, target: Target, purpose: Purpose) -> Match | Refusal:
    matches = candidates(tree, target)
    if matches and purpose in _NOUNS:
        cell = [one for one in in_cell(tree, target) if _kinds(tree, purpose)[0](one)]
        if len(cell) == 1:
            return Match(cell[0], cell[0])
        suited = next(
            filter(None, (labelled(tree, matches, kind) for kind in _kinds(tree, purpose))), []
        )
        if not suited:
            return _unsuited(tree, target, matches, _NOUNS[purpose])
        matches = suited
    match = choose(tree, target, matches, by_control(tree))
    if isinstance(match, Match):
        return _labels_control(tree, match) if purpose is Purpose.TOUCH else match
    if purpose is Purpose.READ and match.why is Why.AMBIGUOUS:
        reading = read_value(tree, target)
        return match if isinstance(reading, Refusal) else Match(reading.source, None)
    return match


def _kinds(tree: Tree, purpose: Purpose) -> list[Wanted]:
    """What will serve, from the best to the least."""

    def toggles(one: Element) -> bool:
        return one.role in TOGGLES or one.checked is not None

    def is_bare(one: Element) -> bool:
        """A switch that doesn't say that it is one."""
        small = one.rect.height <= one.rect.width < tree.screen.rect.width / 4
        wordless = not any(part.text or part.label for part in (one, *tree.inside(one)))
        return small and wordless and tree.role_of(one) is Role.GROUP

    def is_a_date_input(one: Element) -> bool:
        return one.role is Role.PICKER and one.kind.startswith("input:")

    if purpose is Purpose.TYPE:
        return [lambda one: one.role is Role.FIELD, is_a_date_input]
    if purpose is Purpose.TOGGLE:
        return [toggles, is_bare]
    return [lambda one: one.role in INPUTS, lambda one: one.clickable and not toggles(one)]


def _unsuited(tree: Tree, target: Target, matches: list[Match], noun: str) -> Refusal:
    match = min(matches, key=by_control(tree))
    if unseen := out_of_sight(tree, target, match.element):
        return unseen
    scroller, box = tree.scroller_of(match.element), match.element.rect
    if scroller and box.bottom + 2 * box.height > sight(tree, scroller).rect.bottom:
        # A label at the foot of a list may have its field just out of sight.
        return refuse(Why.MISSING, f"{called(target)} is on the screen, but its {noun} is not.")
    return refuse(Why.UNSUITABLE, f"{called(target)} is neither a {noun} nor the label of one.")


def _labels_control(tree: Tree, match: Match) -> Match:
    """A tap on a label that takes none is meant for what it labels."""
    if match.control or match.element.role is Role.HEADING:
        return match
    box = match.element.rect
    # On the web any text may have a listener of its own, and a real label flips its own checkbox.
    roles = INPUTS | ({Role.RADIO} if tree.platform is Platform.WEB else TOGGLES)
    found = controls_for(tree, match.element, lambda one: one.role in roles)
    if len(found) != 1:
        return match
    is_title = is_under(found[0].rect, box) and abs(found[0].rect.left - box.left) > box.height
    return match if is_title else Match(found[0], found[0])


def _ready(tree: Tree, target: Target, match: Match, purpose: Purpose) -> Found | Refusal:
    element, control = match.element, match.subject
    if not shows(tree, element) and match.control and purpose is not Purpose.READ:
        cover = sight(tree, element).cover
        element = control if shows(tree, control) and cover is None else element
    if unseen := out_of_sight(tree, target, element):
        return unseen
    if purpose is not Purpose.READ and _is_under_glass(tree, element, control):
        return out_of_sight(tree, target, control) or missing(tree, target)
    enabled = tree.is_enabled(element)
    if not enabled and purpose is not Purpose.READ:
        return refuse(Why.DISABLED, f"{called(target)} is disabled.")
    rect = (
        sight(tree, control).rect if sight(tree, control).rect.area else sight(tree, element).rect
    )
    as_seen = structs.replace(control, enabled=enabled, selected=is_selected(tree, element))
    return Found(as_seen, aim(tree, element, control), rect)


def _is_under_glass(tree: Tree, element: Element, control: Element) -> bool:
    """Its words can be seen, but something transparent would take the touch."""
    if control.covered_by is None:
        return False
    glass = tree.elements[control.covered_by]
    return glass.rect.holds(aim(tree, element, control)) and not tree.within(element, glass)


def _scroller(tree: Tree, target: Target | None) -> Found | Refusal:
    """The list that the target is, is in, or is the heading of."""
    found = open_scrollers(tree)
    if target is None or target == Target(role=Role.LIST):
        return found[0] if found else missing(tree, Target(role=Role.LIST))
    match = choose(tree, target, candidates(tree, target), by_control(tree))
    if isinstance(match, Refusal):
        return match
    element = match.element
    if unseen := out_of_sight(tree, target, element):
        return unseen
    inner = [one for one in found if tree.within(one.element, element)]
    headed = [one for one in found if heads(element.rect, one.rect)]
    outer = [one for one in found if tree.within(element, one.element)]
    options = inner[:1] or headed or outer[-1:]
    if len(options) > 1:
        return ambiguous(tree, target, [one.element for one in options])
    return options[0] if options else refuse(Why.UNSUITABLE, f"{called(target)} doesn't scroll.")
