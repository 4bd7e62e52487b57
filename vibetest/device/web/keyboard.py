"""Putting values into controls: keys, the clipboard and the browser's own pickers."""

import re
from typing import Any

import msgspec

from vibetest.device.protocol import Choose, EnterText, PasteText
from vibetest.device.web import document
from vibetest.device.web.scripting import COPY
from vibetest.device.web.tabs import Tabs
from vibetest.model.failures import Failed, Failure, FailureType
from vibetest.model.screen import Element
from vibetest.model.steps import Key
from vibetest.model.targets import Role

KEYS = {
    Key.BACKSPACE: "\ue003",
    Key.TAB: "\ue004",
    Key.ENTER: "\ue006",
    Key.SEARCH: "\ue006",
    Key.ESCAPE: "\ue00c",
    Key.SPACE: " ",
}
_MORE, _LESS = "\ue013", "\ue015"
_MOST_NUDGES = 1000
_LONGEST_KEYED = 200
"""Of a longer text, the start goes in at once and only this much is pressed key by key."""
_PIECES = re.compile(r"([ -~]+)|([^ -~]+)")


def press(tabs: Tabs, keys: str, secret: str = "") -> None:
    strokes = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
    keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
    tabs.wire.post("/actions", {"actions": [keyboard]}, secret=secret)


def enter(tabs: Tabs, action: EnterText) -> None:
    """Keys type what has a key. The rest goes in as an input method puts it.

    So a line break or a tab in the text never submits the form or moves to another field.
    """
    if action.field.role is not Role.FIELD:
        choose(tabs, Choose(action.field, action.text))
        return
    _empty(tabs, action.field)
    start, end = action.text[:-_LONGEST_KEYED], action.text[-_LONGEST_KEYED:]
    for keyed, inserted in [("", start), *_PIECES.findall(end)]:
        if keyed:
            press(tabs, keyed, action.text if action.secret else "")
        elif inserted:
            tabs.cdp("Input.insertText", text=inserted)


def paste(tabs: Tabs, action: PasteText) -> None:
    if action.text is not None:
        copy = f"{{\n{COPY}\nputOnClipboard({msgspec.json.encode(action.text).decode()}) }}"
        tabs.cdp("Runtime.evaluate", expression=copy, userGesture=True)
    _act(tabs, "focus", action.field)
    keys = {"key": "v", "code": "KeyV", "windowsVirtualKeyCode": ord("V"), "modifiers": 2}
    tabs.cdp("Input.dispatchKeyEvent", type="rawKeyDown", commands=["paste"], **keys)
    tabs.cdp("Input.dispatchKeyEvent", type="keyUp", **keys)


def choose(tabs: Tabs, action: Choose) -> None:
    before = float("inf")
    for _ in range(_MOST_NUDGES):
        remaining = _act(tabs, "choose", action.control, action.value).get("remaining", 0)
        if abs(remaining) < 1e-9:
            return
        if abs(remaining) >= before:
            break
        before = abs(remaining)
        press(tabs, _MORE if remaining > 0 else _LESS)
    raise _not_accepted(action.control, f'has no stop at "{action.value}" that its keys reach')


def _empty(tabs: Tabs, field: Element) -> None:
    if _act(tabs, "focus", field).get("filled"):
        press(tabs, KEYS[Key.BACKSPACE])


def _act(tabs: Tabs, name: str, control: Element, *values: str) -> dict[str, Any]:
    answer = document.act(tabs.wire, name, control.handle, *values)
    if "problem" in answer:
        raise _not_accepted(control, answer["problem"], tuple(answer.get("options", ())))
    return answer


def _not_accepted(control: Element, problem: str, options: tuple[str, ...] = ()) -> Failed:
    name = control.label or control.hint or control.id
    subject = f'"{name}"' if name else f"The {control.role}"
    kind = FailureType.ELEMENT_NOT_FOUND if options else FailureType.INPUT_NOT_ACCEPTED
    return Failed(Failure(kind, f"{subject} {problem}.", suggestions=options[:20]))
