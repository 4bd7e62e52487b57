"""The step that choosing an element stands for."""

from typing import Any

from textual.app import App

from vibetest.model import steps
from vibetest.model.checks import Check, Comparison, Expected, HasValue, See
from vibetest.model.screen import Element
from vibetest.model.targets import Role, Target
from vibetest.screen import Entry
from vibetest.tui.look import line
from vibetest.tui.widgets.dialogs import Pick, Prompt

BLANK = "?"
SECRET_ADVICE = "It is written into the scenario. For a real password, type a secret's <name>."


async def action_on(element: Element, target: Target, app: App[Any]) -> steps.Step | None:
    """Asks for the text or the option where one is needed. None if the person gives none."""
    name = target.name or element.role
    if element.role is Role.FIELD:
        advice = SECRET_ADVICE if element.masked else ""
        text = await app.push_screen_wait(Prompt(f"Type into {name}", advice))
        return None if text is None else steps.Type(text, target) if text else steps.Clear(target)
    if element.options:
        choices = [(line(option), option) for option in element.options]
        option = await app.push_screen_wait(Pick(f"Pick from {name}", choices))
        return None if option is None else steps.Pick(option, target)
    if element.role is Role.SLIDER:
        value = await app.push_screen_wait(Prompt(f"Set {name}", "A number, or a share: 40%"))
        return steps.SetValue(target, value) if value else None
    if element.role in (Role.SWITCH, Role.CHECKBOX) and element.checked is not None:
        return steps.Toggle(target, not element.checked)
    return steps.Tap(target)


def check_on(entry: Entry) -> Check:
    """Always with a blank. Text that has no label is itself the answer, so it isn't named."""
    labelled = entry.value or entry.element.role is Role.FIELD or entry.element.checked is not None
    if entry.target and labelled and entry.target.name != entry.value:
        return HasValue(entry.target, Comparison.EQUALS, Expected(BLANK))
    return See(Target(BLANK))
