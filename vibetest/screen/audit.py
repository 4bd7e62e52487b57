"""Accessibility findings for one screen: faint text, small targets, controls with no name."""

import io
import math
from collections.abc import Iterator
from enum import StrEnum
from typing import TYPE_CHECKING

from msgspec import Struct

from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Rect, Screen
from vibetest.model.targets import Role
from vibetest.screen.contrast import Colour, Ink, measure
from vibetest.screen.geometry import is_upright
from vibetest.screen.naming import target_for
from vibetest.screen.refusals import short
from vibetest.screen.sight import shows, sight
from vibetest.screen.tree import INPUTS, TOGGLES, Tree, shown_words, tree_of

if TYPE_CHECKING:
    from PIL.Image import Image

_LARGE_TEXT = 18.5
"""WCAG's large text starts here if it is bold, which a picture can't be trusted to tell."""
_TEXTS = (Role.TEXT, Role.HEADING, Role.LINK, Role.TOAST)


class Rule(StrEnum):
    CONTRAST = "contrast"
    TARGET_SIZE = "target size"
    NAME = "name"


class Finding(Struct, frozen=True):
    rule: Rule
    component: str
    """The same for every use of one component, on any screen and in any build."""
    name: str
    """What a person would call this element."""
    message: str
    rect: Rect
    """In the tree's units."""


def audit(screen: Screen, png: bytes | None, density: float = 1.0, app: str = "") -> list[Finding]:
    """`density` is tree units to one dp or point; `app` is the app under test."""
    foreign = app and screen.app not in ("", app)
    if screen.system_dialog is not None or foreign:
        return []
    tree = tree_of(screen)

    def is_ours(one: Element) -> bool:
        return (not app or one.app in ("", app)) and shows(tree, one) and tree.is_enabled(one)

    controls = [one for one in tree.controls_in_view if is_ours(one)]
    findings = [*_unnamed(tree, controls, density), *_small(tree, controls, density)]
    if picture := _opened(png, screen):
        findings += _faint(tree, [one for one in tree.worded if is_ours(one)], picture, density)
    return findings


def _finding(tree: Tree, rule: Rule, element: Element, component: str, message: str) -> Finding:
    name = "" if element.role in INPUTS else "".join(shown_words(tree, element)[:1])
    if not name and (target := target_for(tree, element)):
        name = target.name or (f"next to {target.anchor.name}" if target.anchor else "")
    return Finding(rule, component, short(name), message, sight(tree, element).rect)


def _shape(tree: Tree, control: Element, density: float) -> str:
    """A component keeps its class and its height wherever it is used."""
    height = round(control.rect.height / density)
    return f"{tree.role_of(control)} {control.kind.rpartition('.')[2].partition(':')[0]} {height}"


def _unnamed(tree: Tree, controls: list[Element], density: float) -> Iterator[Finding]:
    for one in controls:
        text_names = one.role not in INPUTS or one.may_be_hint
        on_web = tree.platform is Platform.WEB
        parts = () if on_web and one.role in INPUTS else tree.inside(one)
        names = [
            one.label,
            one.hint,
            one.text * text_names,
            *(part.text + part.label for part in parts),
        ]
        is_part = one.role in TOGGLES and not on_web and _row_of(tree, one)
        is_scrim = 3 * one.rect.area > tree.screen.rect.area and one.role is not Role.FIELD
        if not (any(map(_is_a_name, names)) or is_part or is_scrim or _is_cut(tree, one)):
            role = Role.BUTTON if (own := tree.role_of(one)) is Role.GROUP else own
            message = f"A screen reader has no name for this {role}."
            yield _finding(tree, Rule.NAME, one, _shape(tree, one, density), message)


def _is_a_name(words: str) -> bool:
    """A glyph from an icon font is not one."""
    return any(letter.isprintable() and letter not in " ," for letter in words)


def _small(tree: Tree, controls: list[Element], density: float) -> Iterator[Finding]:
    least, unit = (44, "pt") if tree.platform is Platform.IOS else (48, "dp")
    for one in controls:
        width, height = round(one.rect.width / density), round(one.rect.height / density)
        is_stock = tree.platform is Platform.IOS and one.role in (Role.SWITCH, Role.SLIDER)
        exempt = is_stock or _in_a_sentence(tree, one) or _is_cut(tree, one)
        if min(width, height) < least and one.clickable and not exempt:
            message = f"It is {width} by {height} {unit}; a touch target needs {least} each way."
            yield _finding(tree, Rule.TARGET_SIZE, one, _shape(tree, one, density), message)


def _row_of(tree: Tree, control: Element) -> Element | None:
    return None if control.parent is None else tree.control_of(tree.elements[control.parent])


def _in_a_sentence(tree: Tree, control: Element) -> bool:
    """WCAG exempts a link among words, since its size is theirs."""
    if control.parent is None or control.role in INPUTS | TOGGLES:
        return False
    return tree.elements[control.parent].role in _TEXTS or (
        tree.platform is Platform.ANDROID
        and any(
            (one.text or one.label)
            and not tree.is_control(one)
            and one.rect.clip(control.rect).area
            for one in tree.children[control.parent]
        )
    )


def _is_cut(tree: Tree, element: Element) -> bool:
    """Android reports only the part that shows, and drops the contents of the rest."""
    scroller = tree.scroller_of(element)
    if tree.platform is not Platform.ANDROID or scroller is None:
        return False
    box, frame = element.rect, scroller.rect
    if is_upright(scroller):
        return box.top <= frame.top or box.bottom >= frame.bottom
    return box.left <= frame.left or box.right >= frame.right


def _opened(png: bytes | None, screen: Screen) -> "Image | None":
    if not png or not screen.rect.area:
        return None
    from PIL import Image

    try:
        picture = Image.open(io.BytesIO(png)).convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    same_way_up = (picture.width > picture.height) == (screen.rect.width > screen.rect.height)
    return picture if same_way_up else None


def _faint(tree: Tree, texts: list[Element], picture: "Image", density: float) -> Iterator[Finding]:
    scale = picture.width / tree.screen.rect.width
    for one in texts:
        words = "".join(shown_words(tree, one)[:1])
        is_text = one.role is not Role.IMAGE and (one.text or one.hint or one.role in _TEXTS)
        if not is_text or one.role is Role.SLIDER or not any(map(str.isalnum, words)):
            continue
        if _is_cut(tree, one) or 4 * sight(tree, one).clear.height < 3 * one.rect.height:
            continue
        left, top, right, bottom = (round(edge * scale) for edge in _lettering(tree, one, density))
        inside = left < right <= picture.width and top < bottom <= picture.height
        ink = measure(picture.crop((left, top, right, bottom))) if inside else None
        if ink and ink.ratio < (needed := _needed(ink, words, scale * density)):
            colours = f"{_hex(ink.colour)} on {_hex(ink.ground)}"
            message = f"{colours} is {math.floor(ink.ratio * 100) / 100}:1; it needs {needed}:1."
            component = f"{_hex(ink.colour, 16)} on {_hex(ink.ground, 16)}"
            yield _finding(tree, Rule.CONTRAST, one, component, message)


def _lettering(tree: Tree, element: Element, density: float) -> Rect:
    """Where its text is, clear of any border and rounded corners."""
    box = sight(tree, element).clear
    if element.role in _TEXTS and not element.clickable:
        return box
    down = round(min(box.height / 6, 8 * density))
    across = round(min(box.height / 4, box.width / 6, 12 * density))
    return Rect(box.left + across, box.top + down, box.right - across, box.bottom - down)


def _needed(ink: Ink, words: str, pixels_per_dp: float) -> float:
    """Letters stand about 0.72 of the font's size, or 0.93 with tails."""
    share = 0.93 if set(words) & set("gjpqy(),$@/") or not words.isascii() else 0.72
    return 3 if ink.height / share / pixels_per_dp >= _LARGE_TEXT else 4.5


def _hex(colour: Colour, step: int = 1) -> str:
    return "#" + "".join(f"{level // step * step:02x}" for level in colour)
