"""WebDriverAgent's page sources."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import islice

from msgspec import structs

from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Rect, Screen
from vibetest.model.targets import Role
from vibetest.screen.geometry import NOWHERE, SIDEWAYS, overlaps, scroll_axis, span
from vibetest.screen.nodes import Node
from vibetest.screen.tree import TOGGLES
from vibetest.screen.words import split_tab, words_of_dialog

_TYPES = {
    Role.FIELD: "TextField SecureTextField SearchField TextView",
    Role.BUTTON: "Button MenuItem Icon",
    Role.LINK: "Link",
    Role.SWITCH: "Switch Toggle",
    Role.CHECKBOX: "CheckBox",
    Role.RADIO: "RadioButton",
    Role.PICKER: "PickerWheel DatePicker PopUpButton ComboBox",
    Role.SLIDER: "Slider",
    Role.TEXT: "StaticText",
    Role.IMAGE: "Image ProgressIndicator",
    Role.ITEM: "Cell",
    Role.LIST: "Table CollectionView ScrollView WebView",
    Role.DIALOG: "Alert Sheet Dialog Popover",
    Role.SPINNER: "ActivityIndicator",
}
_PREFIX = "XCUIElementType"
_ROLES = {_PREFIX + name: role for role, names in _TYPES.items() for name in names.split()}
_OTHER, _CELL = "XCUIElementTypeOther", "XCUIElementTypeCell"
_TEXTS = (Role.TEXT, Role.HEADING)
_WRAPPERS = (Role.GROUP, Role.DIALOG, Role.LIST)
_TAPPED = {Role.FIELD, Role.BUTTON, Role.LINK, Role.TAB, Role.PICKER, Role.ITEM, *TOGGLES}
_UNNAMED = ("XCUIElementTypeApplication", "XCUIElementTypeToolbar", "XCUIElementTypeTabBar")
_STATE = re.compile(r"(?:(?:checkbox|radio button|switch), )?(?:(1|checked)|0|unchecked)")
_PERMISSION = re.compile(r"“.+” Would Like|Allow “.+”")
_FARTHEST = 10**7


def read_ios(nodes: list[Node]) -> Screen:
    inner = _first_words(nodes)
    tells_hints = any("placeholderValue" in node.facts for node in nodes)
    elements: list[Element] = []
    kept: dict[int, Element | None] = {-1: None}
    keyboards, counts = [], defaultdict[str, int](int)
    for place, node in enumerate(nodes):
        counts[node.tag] += 1
        if node.parent not in kept:
            continue
        if node.tag == "XCUIElementTypeKeyboard" or node.facts.get("name") == "inputView":
            keyboards.append(node)
        if node.tag == "AppiumAUT":
            kept[place] = None
        elif not _is_furniture(node):
            handle = f"(//{node.tag})[{counts[node.tag]}]"
            one = _element(
                node, len(elements), kept[node.parent], inner[place], handle, tells_hints
            )
            kept[place] = one
            elements.append(one)
    _finish_containers(elements)
    _reveal_dialogs(elements)
    frame = next((one.rect for one in elements if one.rect.area), NOWHERE)
    app = next((node.facts["bundleId"] for node in nodes[:2] if "bundleId" in node.facts), "")
    keyboard, dialog = _keyboard(keyboards, frame), _system_dialog(elements, app)
    if keyboard:
        _drop_suggestions(elements, keyboard, [kept.get(node.parent) for node in keyboards])
    return Screen(Platform.IOS, frame, tuple(elements), app, keyboard, dialog)


def _is_furniture(node: Node) -> bool:
    """The status bar, the keyboard's keys and scroll bars say nothing about the app."""
    if node.tag == _OTHER and node.facts.get("value", "").endswith("%"):
        return "30" in (node.facts.get("width"), node.facts.get("height")) and (
            node.facts.get("accessible") != "true"
        )
    return node.tag in ("XCUIElementTypeStatusBar", "XCUIElementTypeKeyboard", "XCUIElementTypeKey")


def _first_words(nodes: list[Node]) -> list[str | None]:
    """For each node, the first label inside it; None for a leaf."""
    inner: list[str | None] = [None] * len(nodes)
    for place in range(len(nodes) - 1, 0, -1):
        facts, parent = nodes[place].facts, nodes[place].parent
        words = facts.get("label") or facts.get("value") or inner[place]
        inner[parent] = words or inner[parent] or ""
    return inner


def _element(
    node: Node,
    index: int,
    parent: Element | None,
    inner: str | None,
    handle: str,
    tells_hints: bool,
) -> Element:
    get, tag = node.facts.get, node.tag
    name, label, text, hint = get("name", ""), get("label", ""), get("value", ""), ""
    traits = get("traits", "")
    id = name if name != label else ""
    within = parent.kind if parent else ""
    role = _role(tag, within, traits, get("accessible"), bool(inner), bool(label))
    if tag in _UNNAMED or (inner and _only_repeats(node, role, inner)):
        label = text = ""
    masked, may_be_hint = tag == "XCUIElementTypeSecureTextField", False
    checked, selected = None, "Selected" in traits
    if role in _TEXTS:
        text = text or label or ("" if inner else name)
    elif role is Role.FIELD:
        # Older drivers give a placeholder only as the value. A secure field's own is bullets.
        is_hint = not tells_hints and (text == label or (masked and not text.startswith("•")))
        hint = text if is_hint else get("placeholderValue", "")
        text, may_be_hint = "" if text == hint else text, not (tells_hints or masked)
    elif text and (state := _STATE.fullmatch(text)):
        if role in TOGGLES or not text.isdecimal() or "ToggleButton" in traits:
            checked, text = bool(state[1]), ""
        elif role in (Role.BUTTON, Role.TAB) and state[1]:
            selected, text = True, ""
    if "\n" in label:
        label, is_tab = split_tab(label)
        role, text = (Role.TAB, "") if is_tab else (role, text)
    rect = _rect(node)
    if within == _CELL and parent and parent.role is Role.ITEM and not overlaps(rect, parent.rect):
        rect = parent.rect  # A cell that is out of sight hasn't laid out its contents.
    return Element(
        index,
        parent.index if parent else None,
        role,
        rect,
        text,
        label,
        hint,
        name if label or role is not Role.GROUP else id,
        tag,
        handle,
        visible=get("visible") != "false",
        enabled=get("enabled") != "false",
        clickable=role in _TAPPED and tag != _OTHER,
        checked=checked,
        selected=selected,
        focused=get("focused") == "true",
        masked=masked,
        may_be_hint=may_be_hint,
    )


@lru_cache(1024)
def _role(
    tag: str, within: str, traits: str, accessible: str | None, holds_words: bool, named: bool
) -> Role:
    role, within = _ROLES.get(tag, Role.GROUP), within.removeprefix(_PREFIX)
    if tag == "XCUIElementTypeTextView" and (holds_words or within in ("TextView", "Link")):
        return Role.TEXT
    if role is Role.ITEM and "Header" in traits:
        return Role.GROUP  # SwiftUI puts a section's title in a cell, which takes no taps.
    if role is Role.BUTTON and within in ("TabBar", "SegmentedControl"):
        return Role.TAB
    named_leaf = tag == _OTHER and named and not holds_words
    if role is not Role.TEXT and not named_leaf:
        return role
    if within == "NavigationBar" or "Header" in traits:
        return Role.HEADING
    # React Native's touchables are plain views that a screen reader can stop on.
    stops = named_leaf and within != "Table" and accessible != "false"
    return Role.BUTTON if stops else Role.TEXT


def _only_repeats(node: Node, role: Role, inner: str) -> bool:
    """React Native labels every wrapper with all the text that is in it."""
    repeats = node.facts.get("label", "").startswith(inner)
    return repeats and role in _WRAPPERS and node.facts.get("accessible") != "true"


def _rect(node: Node) -> Rect:
    facts = node.facts
    try:
        x, y = _whole(facts["x"]), _whole(facts["y"])
        edges = x, y, x + _whole(facts["width"]), y + _whole(facts["height"])
    except (KeyError, ValueError):
        return NOWHERE
    return tuple.__new__(Rect, edges)


@lru_cache(4096)
def _whole(written: str) -> int:
    """XCUITest says 9.2e18 for "nowhere"."""
    number = float(written)
    if not abs(number) < _FARTHEST:
        raise ValueError(written)
    return int(number)


def _finish_containers(elements: list[Element]) -> None:
    """Give lists their axes, and take from a cell the state that is really its switch's."""
    reach: dict[int, list[Rect]] = defaultdict(list)
    lists: dict[int | None, int] = {}  # For each element, the innermost list that it is, or is in.
    for one in elements:
        if (outer := lists.get(one.parent)) is not None:
            lists[one.index] = outer
            if one.rect is not NOWHERE:
                reach[outer].append(one.rect)
        if one.role is Role.LIST:
            lists[one.index] = one.index
            reach[one.index].append(one.rect)
        elif one.role in TOGGLES and one.parent is not None and one.rect is not NOWHERE:
            parent = elements[one.parent]
            if parent.role is Role.ITEM:
                elements[one.parent] = structs.replace(parent, text="")
    for index, rects in reach.items():
        box, inside = rects[0], span(rects)
        wide = inside.width > box.width + 8 and inside.height <= box.height + 8
        axis = SIDEWAYS if wide else scroll_axis(box, [])
        elements[index] = structs.replace(elements[index], scrolls=axis)


def _reveal_dialogs(elements: list[Element]) -> None:
    """An action sheet may say that it shows, and that nothing in it does."""
    for dialog in [one for one in elements if one.role is Role.DIALOG and one.visible]:
        inside = []
        for one in islice(elements, dialog.index + 1, None):
            if one.parent is None or one.parent < dialog.index:
                break
            inside.append(one)
        if not any(one.visible and (one.text or one.label) for one in inside):
            for one in inside:
                elements[one.index] = structs.replace(one, visible=True)


def _keyboard(parts: list[Node], frame: Rect) -> Rect | None:
    """It begins at its `inputView`, above the keys, and reaches the foot of the screen."""
    shown = [node for node in parts if node.facts.get("visible") != "false"]
    tops = [_rect(node).top for node in parts if overlaps(_rect(node), frame)]
    has_keys = any(node.tag == "XCUIElementTypeKeyboard" for node in shown)
    return frame._replace(top=min(tops)) if has_keys and tops else None


def _drop_suggestions(
    elements: list[Element], keyboard: Rect, holders: list[Element | None]
) -> None:
    """The words that a keyboard offers lie beside its keys, in a window of the system's."""
    windows = [one.index for one in elements if one.kind == "XCUIElementTypeWindow"][1:]
    last = min((one.index for one in holders if one), default=0)
    start = max((index for index in windows if index <= last), default=len(elements))
    for one in elements[start:]:
        if one.rect.top >= keyboard.top:
            elements[one.index] = structs.replace(one, rect=NOWHERE)


def _system_dialog(elements: list[Element], app: str) -> str | None:
    for one in elements:
        if one.role is Role.DIALOG and one.visible:
            words = words_of_dialog(elements[one.index :])
            if app == "com.apple.springboard" or _PERMISSION.match(words):
                return words
    return None
