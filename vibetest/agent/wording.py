"""Screens, steps and checklists in few words."""

from collections.abc import Sequence
from itertools import zip_longest

from vibetest.language import describe
from vibetest.model.events import PreflightChecked, Status, StepEnded
from vibetest.model.failures import Failure
from vibetest.model.placeholders import literal
from vibetest.model.screen import Screen
from vibetest.model.steps import Tap
from vibetest.model.targets import Role
from vibetest.screen import Entry, outline

_LONGEST_TEXT = 200


def screen_text(screen: Screen) -> str:
    """A line for each thing that shows: its role, what a step calls it, its value and its state."""
    facts = {
        f"In front: {screen.app}": screen.app,
        f"System dialog: {_one_line(screen.system_dialog or '')}": screen.system_dialog is not None,
        "The keyboard is up.": screen.keyboard,
    }
    lines = [fact for fact, holds in facts.items() if holds]
    shown = outline(screen)
    pairs = zip_longest(shown, shown[1:])
    entries = [
        _entry_text(entry) for entry, after in pairs if not (after and _labels(entry, after))
    ]
    return "\n".join(lines + (entries or ["Nothing readable shows. Try a screenshot."]))


def _labels(entry: Entry, control: Entry) -> bool:
    """A control's label would only repeat its name."""
    is_text = entry.element.role is Role.TEXT and not entry.value
    named = control.target and control.element.role is not Role.TEXT and control.target.name
    return is_text and named == entry.element.text


def _entry_text(entry: Entry) -> str:
    element = entry.element
    target = literal(entry.target)
    name = describe(Tap(target)).partition(" ")[2] if target else "(no unique name)"
    states = {
        "disabled": not element.enabled,
        "on": element.checked is True,
        "off": element.checked is False,
        "selected": element.selected,
        "focused": element.focused,
        f"scrolls {'/'.join(element.scrolls)}": bool(element.scrolls),
    }
    parts = [f"{element.role}: {name}", entry.value and f"= {_one_line(entry.value)}"]
    return " ".join(filter(None, parts + [f"[{state}]" for state, on in states.items() if on]))


def _one_line(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"


def step_text(step: StepEnded) -> str:
    picture = step.screenshot if step.failure else ""
    observed = step.observed if step.check and not step.failure else ""
    details = "; ".join(filter(None, (observed and f"observed {observed}", step.note, picture)))
    return f"{_status(step.status)}: {step.text}" + (f" ({details})" if details else "")


def failure_text(failure: Failure) -> str:
    lines = [f"{failure.type}: {failure.message}"]
    if failure.observed:
        lines += [f"  expected  {failure.expected}", f"  observed  {failure.observed}"]
    if failure.suggestions:
        lines.append(f"  On the screen: {', '.join(failure.suggestions)}")
    return "\n".join(lines)


def preflight_text(item: PreflightChecked) -> str:
    """The reason for a failed item is left to the failure that follows it."""
    detail = "" if item.status is Status.FAILED else item.detail
    return ": ".join(filter(None, (_status(item.status), item.item, detail, item.screenshot)))


def _status(status: Status) -> str:
    return "FAILED" if status is Status.FAILED else status


def at_most(lines: Sequence[str], most: int, way_out: str) -> list[str]:
    more = [f"… and {len(lines) - most} more. {way_out}"] if len(lines) > most else []
    return [*lines[:most], *more]
