"""What is drawn over what. A browser says; on a phone it has to be worked out."""

from collections.abc import Iterator

from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Rect
from vibetest.model.targets import Role
from vibetest.screen.geometry import overlaps
from vibetest.screen.tree import Tree, once, once_a_screen

_IOS_BARS = ("NavigationBar", "TabBar", "Toolbar")
_PANEL_IDS = ("bottom_sheet", "bottomSheet", "nav_view", "navigation_view", "appbar", "app_bar")
_SCRIM_SHARE = 0.7
_PANEL_SHARE = 0.04
_MOST_TEXTS = 200


def covers_of(tree: Tree, element: Element, rect: Rect) -> Iterator[tuple[Element, Rect]]:
    """Each thing that is surely over this part of the element, with the area that it hides."""
    for one in _windows_and_dialogs(tree):
        above = one.layer > element.layer or (
            tree.platform is not Platform.WEB
            and one.layer == element.layer
            and one.role is Role.DIALOG
            and _is_later(tree, one, element)
        )
        if above and element.role is not Role.TOAST:
            yield one, tree.screen.rect if one.role is Role.DIALOG else one.rect
    if tree.platform is Platform.WEB:
        if element.covered_by is not None:
            yield tree.elements[element.covered_by], rect
    elif tree.platform is Platform.IOS:
        scroller = tree.scroller_of(element)
        for bar in _ios_bars(tree) if scroller else ():
            if scroller and not tree.within(element, bar) and _shares_a_page(tree, bar, scroller):
                yield bar, bar.rect
    else:
        yield from ((one, one.rect) for one in _android_covers(tree, element, rect))


def is_modal(tree: Tree, cover: Element) -> bool:
    """Whether what it covers is out of play, as against being in need of a scroll."""
    return (
        tree.holder(cover, Role.DIALOG) is not None
        or 3 * cover.rect.clip(tree.screen.rect).area > tree.screen.rect.area
    )


@once_a_screen
def _windows_and_dialogs(tree: Tree) -> list[Element]:
    dialog = Role.DIALOG
    found = (one for one in tree.elements if one.parent is None or one.role is dialog)
    return [one for one in found if one.visible and one.rect.area]


@once_a_screen
def _ios_bars(tree: Tree) -> list[Element]:
    return [one for one in tree.elements if one.kind.endswith(_IOS_BARS) and one.visible]


def _shares_a_page(tree: Tree, bar: Element, scroller: Element) -> bool:
    """A bar is over the lists of its own page, and not over those of a sheet in front."""
    parent = tree.elements[bar.parent] if bar.parent is not None else bar
    return tree.within(scroller, parent) or bar.index > scroller.index


def _android_covers(tree: Tree, element: Element, rect: Rect) -> Iterator[Element]:
    for one in tree.controls_in_view:
        if overlaps(one.rect, rect) and _is_later(tree, one, element) and _is_solid(tree, one):
            yield one
    for panel in _panels(tree):
        if overlaps(panel.rect, rect) and _is_later(tree, panel, element):
            beneath = tree.fork(panel, element)[2]
            if _is_a_sheet(tree, panel) or _collides(tree, panel, beneath):
                yield panel


def _is_later(tree: Tree, one: Element, element: Element) -> bool:
    common, upper, lower = tree.fork(one, element)
    if common is None or common.index in (one.index, element.index):
        return False
    if upper.order and lower.order and upper.order != lower.order:
        return upper.order > lower.order
    front = _front_page(tree, common)
    if front in (upper, lower) and 2 * min(upper.rect.area, lower.rect.area) > common.rect.area:
        return front is upper
    # Android sorts siblings by position, so a bar can come before the list that runs under it.
    scroller = one if one.scrolls else tree.scroller_of(one)
    if scroller and tree.within(scroller, upper) and 2 * lower.rect.area < upper.rect.area:
        return False
    return upper.index > lower.index


@once
def _front_page(tree: Tree, parent: Element) -> Element | None:
    """A page that follows its own scrim is over the others, though they sort after it."""
    pages = [one for one in tree.children[parent.index] if one.rect == parent.rect]
    if len(pages) < 2 or parent.rect.area < _SCRIM_SHARE * tree.screen.rect.area:
        return None
    *earlier, page = pages
    has_scrim = any(one.clickable and not tree.children[one.index] for one in earlier)
    return page if has_scrim and tree.children[page.index] else None


@once
def _is_solid(tree: Tree, control: Element) -> bool:
    """An empty layer that takes touches is often a background, wherever it is in the tree."""
    filled = _is_filled(tree, control)
    if control.rect.area < _SCRIM_SHARE * tree.screen.rect.area:
        return filled or bool(control.text or control.label)
    return filled or any(
        overlaps(one.rect, control.rect) and _is_later(tree, one, control) for one in tree.worded
    )


@once_a_screen
def _panels(tree: Tree) -> list[Element]:
    frame = tree.screen.rect
    least = _PANEL_SHARE * frame.area
    parents = {one.parent for one in tree.elements}
    holders = (one for one in tree.elements if one.index in parents)
    return [
        one
        for one in holders
        if one.visible and one.rect.area > least and one.rect.clip(frame).area > least
    ]


@once
def _is_a_sheet(tree: Tree, panel: Element) -> bool:
    """By its id. An empty one that fills the screen only waits to hold a sheet."""
    if not any(word in panel.id for word in _PANEL_IDS):
        return False
    return panel.rect.area < _SCRIM_SHARE * tree.screen.rect.area or _is_filled(tree, panel)


def _is_filled(tree: Tree, element: Element) -> bool:
    return any(one.text or one.label or one.role is Role.SPINNER for one in tree.inside(element))


def _collides(tree: Tree, panel: Element, beneath: Element) -> bool:
    """Text is never drawn over text, so the smallest box around such clashes must be opaque."""

    def work() -> bool:
        lower = _texts_in(tree, beneath)
        clashing = [one for one in _texts_in(tree, panel) if any(_clash(one, low) for low in lower)]
        around = tree.fork(clashing[0], clashing[-1])[0] if len(clashing) > 1 else None
        return around is not None and around.rect == panel.rect

    return tree.recall((_collides, panel.index, beneath.index), work)


@once
def _texts_in(tree: Tree, branch: Element) -> list[Element]:
    texts = (one for one in tree.inside(branch) if one.text.strip() and one.visible)
    return [one for one in texts if one.role is not Role.FIELD and one.rect.area][:_MOST_TEXTS]


def _clash(a: Element, b: Element) -> bool:
    if not overlaps(a.rect, b.rect) or a.text == b.text:
        return False
    return 3 * a.rect.clip(b.rect).area > min(a.rect.area, b.rect.area)
