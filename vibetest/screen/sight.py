"""Whether a person can see an element, and where a finger should land on it."""

from msgspec import Struct

from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Point, Rect
from vibetest.model.steps import Direction
from vibetest.model.targets import Role
from vibetest.screen.geometry import (
    NOWHERE,
    SIDEWAYS,
    VERTICAL,
    encloses,
    is_upright,
    largest_free,
    overlaps,
    thickness,
)
from vibetest.screen.layers import covers_of, is_modal
from vibetest.screen.results import Why
from vibetest.screen.tree import Tree, once


class Sight(Struct, frozen=True):
    why: Why | None
    """None if it shows."""
    rect: Rect = NOWHERE
    """The part of it that is within the screen and its scrollers."""
    clear: Rect = NOWHERE
    """The largest part of that which nothing covers."""
    in_play: bool = True
    """It shows, or is known to be a scroll or a keyboard away."""
    cover: Element | None = None
    container: Element | None = None
    direction: Direction | None = None


def shows(tree: Tree, element: Element) -> bool:
    return sight(tree, element).why is None


@once
def sight(tree: Tree, element: Element) -> Sight:
    if element.role is Role.TOAST and element.rect == NOWHERE:
        return Sight(None)
    frame = _frame(tree, element)
    rect = element.rect.clip(frame)
    if not rect.area or _is_a_sliver(tree, element, rect, frame):
        return _out_of_frame(tree, element)
    if not element.visible and not _under_keyboard(tree, rect):
        return Sight(Why.COVERED, rect, in_play=False)
    covers = [pair for pair in covers_of(tree, element, rect) if overlaps(pair[1], rect)]
    hidden = [area for _, area in covers]
    thinnest = min(max(tree.sliver, min(thickness(rect) // 3, 4 * tree.sliver)), thickness(rect))
    if largest_free(rect, hidden, thinnest) is None:
        return _covered(tree, element, rect, covers)
    keyboard = [tree.screen.keyboard] if tree.screen.keyboard else []
    clear = largest_free(rect, hidden + keyboard, thinnest)
    if clear is None or not element.visible:
        return Sight(Why.KEYBOARD, rect, in_play=element.visible)
    return Sight(None, rect, clear)


def aim(tree: Tree, element: Element, control: Element) -> Point:
    """A spot on the element that reaches its control, and no other control lying across it."""
    area = sight(tree, element).clear
    if area.clip(control.rect).area:
        area = area.clip(control.rect)
    if _wraps(tree, control):
        line = area.height // 4
        return Point(area.left + line, area.bottom - line)
    rivals = [
        one.rect
        for one in tree.controls_in_view
        if overlaps(one.rect, area)
        and one.layer >= control.layer
        and not encloses(one.rect, area)
        and not tree.within(control, one)
        and (tree.platform is not Platform.WEB or tree.within(one, control))
    ]
    margin = 2 * tree.sliver
    x, y = area.centre
    around = Rect(x - margin, y - margin, x + margin, y + margin)
    if any(overlaps(rival, around) for rival in rivals):
        area = largest_free(area, rivals, tree.sliver) or area
    return area.centre


def _wraps(tree: Tree, link: Element) -> bool:
    """A wrapped link's box spans both whole lines. Only the start of the last is surely it."""
    if tree.platform is Platform.WEB or link.parent is None or not tree.is_control(link):
        return False
    earlier = [one for one in tree.children[link.parent] if one.index < link.index]
    if not earlier or tree.is_control(earlier[-1]) or not (earlier[-1].text or earlier[-1].label):
        return False
    before, box = earlier[-1].rect, link.rect
    shared = before.clip(box)
    return (
        box.left <= before.left + tree.sliver
        and shared.width > 0
        and box.height < 4 * shared.height < 3 * box.height
    )


def _frame(tree: Tree, element: Element) -> Rect:
    scroller = tree.scroller_of(element)
    return _viewport(tree, scroller) if scroller else tree.screen.rect


@once
def _viewport(tree: Tree, scroller: Element) -> Rect:
    frame = tree.screen.rect
    lineage = list(tree.lineage(scroller))
    for rect in (one.rect for one in lineage if one.scrolls):
        # Android's driver cuts a list at the stated height, and yet not all that it holds.
        is_cut = tree.platform is Platform.ANDROID and rect.bottom >= lineage[-1].rect.bottom
        frame = frame.clip(rect._replace(bottom=frame.bottom) if is_cut else rect)
    return frame


def _is_a_sliver(tree: Tree, element: Element, rect: Rect, frame: Rect) -> bool:
    least = tree.sliver if tree.platform is Platform.ANDROID else 2 * tree.sliver
    was_cut = rect != element.rect or tree.platform is Platform.ANDROID
    flat = rect.height < least and (rect.top == frame.top or rect.bottom == frame.bottom)
    thin = rect.width < least and (rect.left == frame.left or rect.right == frame.right)
    return was_cut and (flat or thin)


def _under_keyboard(tree: Tree, rect: Rect) -> bool:
    return tree.screen.keyboard is not None and overlaps(tree.screen.keyboard, rect)


def _out_of_frame(tree: Tree, element: Element) -> Sight:
    subject = element
    for scroller in [one for one in tree.lineage(element) if one.scrolls and one is not element]:
        frame = _viewport(tree, scroller)
        way = _way_to(subject.rect, frame, 2 * tree.sliver, scroller) if frame.area else None
        if way:
            over = sight(tree, scroller)
            if over.why in (Why.COVERED, Why.SYSTEM_DIALOG) and over.cover:
                return Sight(over.why, in_play=False, cover=over.cover)
            return Sight(Why.OFF_SCREEN, in_play=element.visible, container=scroller, direction=way)
        subject = subject if encloses(scroller.rect, subject.rect) else scroller
    return Sight(Why.OFF_SCREEN, in_play=False)


def _way_to(rect: Rect, frame: Rect, margin: int, scroller: Element) -> Direction | None:
    beyond = {
        Direction.DOWN: rect.top >= frame.bottom - margin,
        Direction.UP: rect.bottom <= frame.top + margin,
        Direction.RIGHT: rect.left >= frame.right - margin,
        Direction.LEFT: rect.right <= frame.left + margin,
    }
    return next((way for way, is_so in beyond.items() if is_so and way in scroller.scrolls), None)


def _covered(tree: Tree, element: Element, rect: Rect, covers: list[tuple[Element, Rect]]) -> Sight:
    cover = max(covers, key=lambda pair: (pair[0].layer, pair[1].clip(rect).area))[0]
    if tree.screen.system_dialog is not None and cover.role is Role.DIALOG:
        return Sight(Why.SYSTEM_DIALOG, rect, in_play=False, cover=cover)
    scroller = tree.scroller_of(element)
    if scroller is None or (is_modal(tree, cover) and not _same_dialog(tree, cover, element)):
        return Sight(Why.COVERED, rect, in_play=not is_modal(tree, cover), cover=cover)
    frame = _viewport(tree, scroller)
    ways = VERTICAL if is_upright(scroller) else SIDEWAYS
    onward = rect.centre.y > frame.centre.y if ways is VERTICAL else rect.centre.x > frame.centre.x
    way = ways[onward] if ways[onward] in scroller.scrolls else None
    return Sight(Why.COVERED, rect, cover=cover, container=scroller if way else None, direction=way)


def _same_dialog(tree: Tree, a: Element, b: Element) -> bool:
    dialog = tree.holder(a, Role.DIALOG)
    return dialog is not None and tree.within(b, dialog)
