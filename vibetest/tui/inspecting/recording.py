"""The step that choosing an element stands for."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs
from textual.app import App

from vibetest.model import steps
from vibetest.model.checks import Check, Comparison, Expected, HasValue, See
from vibetest.model.placeholders import literal
from vibetest.model.screen import Element, Screen
from vibetest.model.targets import Role, Target
from vibetest.screen import Entry, outline, value_of
from vibetest.tui.look import line
from vibetest.tui.widgets.dialogs import Pick, Prompt

BLANK = "?"
PLAIN = (Role.TEXT, Role.HEADING, Role.TOAST)
LABELLED = (Role.FIELD, Role.CHECKBOX, Role.SWITCH, Role.PICKER, Role.SLIDER, Role.RADIO)
SECRET_ADVICE = "It is written into the scenario. For a real password, type a secret's <name>."


async def action_on(element: Element, target: Target, app: App[Any]) -> steps.Step | None:
    """Asks for the text or the option where one is needed. None if the person gives none."""
    name, target = target.name or element.role, _bare(target)
    if element.role is Role.FIELD:
        advice = SECRET_ADVICE if element.masked else ""
        text = await app.push_screen_wait(Prompt(f"Type into {name}", advice))
        return None if text is None else steps.Type(text, target) if text else steps.Clear(target)
    if element.options:
        choices = [(line(option), option) for option in element.options]
        option = await app.push_screen_wait(Pick(f"Pick from {name}", choices))
        return None if option is None else steps.Pick(literal(option), target)
    if element.role is Role.SLIDER:
        value = await app.push_screen_wait(Prompt(f"Set {name}", "A number, or a share: 40%"))
        return steps.SetValue(target, value) if value else None
    if element.role in (Role.SWITCH, Role.CHECKBOX) and element.checked is not None:
        return steps.Toggle(target, not element.checked)
    return steps.Tap(target)


def check_on(entry: Entry, entries: Sequence[Entry], screen: Screen) -> Check:
    """Always with a blank. A value is named by its label, and with none it isn't named at all."""
    own = _label_of(entry, entries, screen)
    return HasValue(_bare(own), Comparison.EQUALS, Expected(BLANK)) if own else See(Target(BLANK))


def without_labels(entries: Sequence[Entry]) -> list[Entry]:
    """A control's label is not listed as well as the control."""
    named = {one.target.name for one in entries if one.target and one.element.role in LABELLED}
    return [
        one for one in entries if one.element.role not in PLAIN or one.element.text not in named
    ]


def names_on(screen: Screen) -> list[str]:
    """The names of controls and labels. Any other text may be what a check is about."""
    entries = outline(screen)
    return [
        literal(one.target.name)
        for one in entries
        if one.target and not one.target.by_id and one.target.name
        if one.element.role not in PLAIN or _label_of(one, entries, screen) == one.target
    ]


def _label_of(entry: Entry, entries: Sequence[Entry], screen: Screen) -> Target | None:
    element = entry.element
    if element.role not in PLAIN:
        return entry.target if entry.value or element.role is Role.FIELD else None
    figure = _has_digit(element.text or element.label)
    for other in reversed(entries[: entries.index(entry)]):
        near = _beside(other, entry) or (figure and not _has_digit(other.element.text))
        if near and other.target and value_of(other.target, screen) == element.text:
            return other.target
    if entry.target is None or _has_digit(entry.target.name):
        return None
    value = value_of(entry.target, screen)
    in_row = any(_beside(entry, other) for other in entries)
    return entry.target if isinstance(value, str) and (in_row or _has_digit(value)) else None


def _bare(target: Target) -> Target:
    """`describe` puts the quotes back wherever the line would read differently without them."""
    return structs.replace(literal(target), quoted=target.by_id)


def _beside(first: Entry, second: Entry) -> bool:
    left, right = first.element.rect, second.element.rect
    return left.right <= right.left and left.top <= right.centre.y < left.bottom


def _has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))
