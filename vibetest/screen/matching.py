"""The elements that answer to a name."""

from collections.abc import Iterable

from msgspec import Struct

from vibetest.model.platforms import Platform
from vibetest.model.screen import Element
from vibetest.model.targets import Role, Target
from vibetest.screen.sight import shows
from vibetest.screen.tree import CONTROLS, TOGGLES, Tree
from vibetest.screen.words import Fit, fit, name_form

_TAPPED = (Role.GROUP, Role.TEXT, Role.IMAGE)


class Match(Struct, frozen=True):
    element: Element
    """What bears the name."""
    control: Element | None
    fit: Fit = Fit.WHOLE
    words: str = ""
    """The text, label or hint in which the name was found."""

    @property
    def subject(self) -> Element:
        return self.control or self.element


def named(tree: Tree, target: Target) -> list[Match]:
    """One match for each thing that a person would count, whether or not it shows."""
    return tree.recall(
        (named, target.name, target.by_id, target.role), lambda: _named(tree, target)
    )


def _named(tree: Tree, target: Target) -> list[Match]:
    if target.by_id:
        found = [one for one in tree.elements if one.id and _has_id(one, target.name)]
        return [Match(one, tree.control_of(one)) for one in _outermost(tree, found)]
    if not target.name:
        return [Match(one, tree.control_of(one)) for one in _of_role(tree, target.role)]
    name = name_form(target.name)
    return distinct(tree, filter(None, (_match(tree, one, name) for one in tree.mentioning(name))))


def distinct(tree: Tree, matches: Iterable[Match]) -> list[Match]:
    """An icon and its caption are one match, as are a text and the wrappers that repeat it."""
    groups: dict[int, list[Match]] = {}
    for match in matches:
        groups.setdefault(match.subject.index, []).append(match)
    best = {
        index: group[0] if len(group) == 1 else min(group, key=lambda one: _merit(tree, one))
        for index, group in groups.items()
    }
    for inner in list(best.values()) if len(best) > 1 else ():
        for ancestor in tree.lineage(inner.subject):
            outer = best.get(ancestor.index)
            if outer and outer is not inner:
                best.pop(_lesser(tree, inner, outer).subject.index, None)
    return list(best.values())


def _merit(tree: Tree, match: Match) -> tuple[bool, Fit, bool, int]:
    drawn = match.words == match.element.text
    return not shows(tree, match.element), match.fit, not drawn, -match.element.index


def _lesser(tree: Tree, inner: Match, outer: Match) -> Match:
    """A row that draws the name beats a switch in it that only echoes it, where rows take taps."""
    echoes = inner.words != inner.element.text and outer.words == outer.element.text
    keeps_outer = outer.control and (
        inner.fit > outer.fit or (echoes and tree.platform is Platform.ANDROID)
    )
    return inner if keeps_outer else outer


def _match(tree: Tree, element: Element, name: str) -> Match | None:
    on_phone = tree.platform is not Platform.WEB
    fits = []
    for words, merged in (
        (element.text, element.may_be_hint),
        (element.hint, True),
        (element.label, on_phone),
    ):
        if words and (found := fit(words, name, merged=merged)) is not None:
            is_value = element.role is Role.FIELD and words not in (element.hint, element.label)
            unsure = element.may_be_hint and not element.focused
            fits.append((Fit.VALUE if is_value and not unsure else found, words))
    if not fits:
        return None
    return Match(element, tree.control_of(element), *min(fits, key=lambda pair: pair[0]))


def _has_id(element: Element, id: str) -> bool:
    return element.rect.area > 0 and (element.id == id or element.id.endswith(f":id/{id}"))


def _outermost(tree: Tree, elements: list[Element]) -> list[Element]:
    """Wrappers may pass an id down. A control among them is what it names."""
    found = {one.index: one for one in elements}
    for one in elements:
        outer = next((up for up in tree.lineage(one) if up is not one and up.index in found), None)
        if outer:
            del found[(outer if tree.is_control(one) else one).index]
    return list(found.values())


def _of_role(tree: Tree, role: Role | None) -> list[Element]:
    def has_role(one: Element) -> bool:
        if role in CONTROLS:
            own = tree.role_of(one) if tree.is_control(one) else None
            return own is role or (role is Role.BUTTON and own in _TAPPED)
        return one.role is role or (role is Role.LIST and bool(one.scrolls))

    found = [one for one in tree.elements if has_role(one) and (one.rect.area or one.text)]
    if role is Role.ITEM and not found:
        return [one for one in tree.controls if one.role is Role.GROUP and tree.scroller_of(one)]
    if role is Role.LIST:
        return [one for one in found if one.role is Role.LIST] or found
    return _outermost(tree, found) if role in TOGGLES else found
