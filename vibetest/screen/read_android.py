"""UiAutomator2's page sources, and `uiautomator dump`s."""

import re
from functools import lru_cache

from msgspec import structs

from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Rect, Screen
from vibetest.model.targets import Role
from vibetest.screen.android_windows import Sort, Window, bounds, read_windows
from vibetest.screen.geometry import SIDEWAYS, VERTICAL, scroll_axis
from vibetest.screen.nodes import Node
from vibetest.screen.tree import INPUTS
from vibetest.screen.words import split_tab, words_of_dialog

_ROLES = {
    "EditText|AutoComplete": Role.FIELD,
    "Switch(Compat|Material)?$|ToggleButton": Role.SWITCH,
    "CheckBox|CheckedTextView": Role.CHECKBOX,
    "RadioButton": Role.RADIO,
    "Spinner|(Number|Date|Time)Picker": Role.PICKER,
    "SeekBar|RatingBar|Slider": Role.SLIDER,
    "Progress(Bar|Indicator)": Role.SPINNER,
    "Toast": Role.TOAST,
    "Button$|Chip$": Role.BUTTON,
    "Tab$|TabView$": Role.TAB,
    "TextView": Role.TEXT,
    "Image(View)?$": Role.IMAGE,
    "RecyclerView|ListView|GridView|ScrollView|ViewPager|WebView": Role.LIST,
    "Dialog": Role.DIALOG,
}
_TEXT, _GROUP = Role.TEXT, Role.GROUP
"""Python 3.11 is slow to look up an enum's member, and these are wanted for every node."""
_UNUSUAL = frozenset({Role.FIELD, Role.LIST, Role.IMAGE, Role.SPINNER})
_ADAPTERS = ("RecyclerView", "ListView", "GridView")
_BARS_SHARE = 1.12
"""The stated height may leave out the system bars, which come to no more than this."""


def read_android(nodes: list[Node], app: str) -> Screen:
    display, windows = read_windows(nodes, app)
    handles = _handles(nodes)
    elements: list[Element] = []
    keyboard = dialog = None
    for layer, window in enumerate(windows):
        first = len(elements)
        if window.sort is Sort.KEYBOARD:
            keyboard = window.rect if window.rect.area else keyboard
        elif window.sort is Sort.BAR:
            bar = Element(first, None, Role.GROUP, window.rect, kind="system bar", layer=layer)
            elements.append(structs.replace(bar, app=window.package))
        else:
            _add_window(elements, nodes, handles, window, layer)
        if window.sort is Sort.SYSTEM_DIALOG:
            dialog = words_of_dialog(elements[first:]) or dialog
    _find_scroll_axes(elements)
    ours = [one for one in windows if one.sort is Sort.APP]
    ours = [one for one in ours if one.package == app or one.rect.area * 5 > display.area] or ours
    fronts = ours or [one for one in windows if one.sort is Sort.SYSTEM_DIALOG]
    front = fronts[-1].package if fronts else ""
    return Screen(
        Platform.ANDROID, _whole(display, elements), tuple(elements), front, keyboard, dialog
    )


def _handles(nodes: list[Node]) -> list[str]:
    """By bounds, so that a handle to something that has moved finds nothing, not its neighbour."""
    counts: dict[str | None, int] = {}
    handles = []
    for node in nodes:
        box = node.facts.get("bounds")
        counts[box] = count = counts.get(box, 0) + 1
        handles.append(f'(//*[@bounds="{box}"])[{count}]' if box else "")
    return handles


def _add_window(
    elements: list[Element], nodes: list[Node], handles: list[str], window: Window, layer: int
) -> None:
    shift = len(elements) - window.places.start
    for place in window.places:
        node = nodes[place]
        parent = elements[node.parent + shift] if node.parent else None
        is_leaf = place + 1 == len(nodes) or nodes[place + 1].parent != place
        elements.append(_element(node, len(elements), parent, is_leaf, handles[place], layer))
    if window.is_dialog:
        root = window.places.start + shift
        elements[root] = structs.replace(elements[root], role=Role.DIALOG)


def _element(
    node: Node, index: int, parent: Element | None, is_leaf: bool, handle: str, layer: int
) -> Element:
    facts = node.facts
    get, rect = facts.get, bounds(facts)
    kind, id, hint = get("class", node.tag), get("resource-id", ""), get("hint", "")
    text, label = get("text", ""), get("content-desc") or get("tooltip-text", "")
    role = _role_of(kind)
    clickable, may_be_hint = get("clickable") == "true", False
    # Most nodes are a plain text or a plain view, so those are settled first.
    if role is _TEXT:
        role = Role.IMAGE if label and not text else role  # A toolbar's icon.
    elif role is _GROUP:
        role = _role_of_view(facts, parent, is_leaf)
        clickable |= parent is not None and parent.kind.endswith(("ListView", "GridView"))
        if text and not is_leaf:
            text, label = "", label or text  # A web view gives accessible names as text.
    elif role in _UNUSUAL:
        text, label, hint = _words(facts, kind, role, text, label, hint)
        clickable &= role is not Role.LIST
        may_be_hint = role is Role.FIELD and not _tells_hints(facts)
        role = Role.IMAGE if text and role is Role.SPINNER else role  # It has a value.
    if get("heading") == "true" and role is _TEXT:
        role = Role.HEADING
    announces = id.endswith("/snackbar_text") or (get("live-region", "0") != "0" and not clickable)
    if announces and role in (_TEXT, _GROUP) and rect.area:
        role = Role.TOAST
    if "\n" in label:
        label, is_tab = split_tab(label)
        role = Role.TAB if is_tab else role
    visible = (get("displayed") or get("visible-to-user")) != "false"
    enabled, masked = get("enabled") != "false", get("password") == "true"
    checked = get("checked") == "true" or (False if get("checkable") == "true" else None)
    selected, focused = get("selected") == "true", get("focused") == "true"
    scrolls = VERTICAL if get("scrollable") == "true" and role not in INPUTS else ()
    order = get("drawing-order", "")
    return Element(
        index,
        parent.index if parent else None,
        role,
        rect,
        text,
        label,
        hint,
        id,
        kind,
        handle,
        get("package", ""),
        layer,
        visible,
        enabled,
        clickable,
        checked,
        selected,
        focused,
        masked,
        scrolls,
        order=int(order) if order.isdecimal() and len(order) < 9 else 0,
        may_be_hint=may_be_hint,
    )


def _words(
    facts: dict[str, str], kind: str, role: Role, text: str, label: str, hint: str
) -> tuple[str, str, str]:
    """What is drawn, the accessible name and the hint, where those aren't as the tree has them."""
    if role is Role.FIELD:
        if facts.get("showing-hint", "true" if text == hint else "") == "true":
            return "", label, hint or text
        if facts.get("password") == "true":
            return "•" * len(text), label, hint if _tells_hints(facts) else text.strip("•")
    elif role is Role.LIST and kind.endswith("WebView"):
        return "", "", ""  # The page's title isn't drawn.
    elif role is Role.IMAGE:
        return "", label or text, hint
    return text, label, hint


def _tells_hints(facts: dict[str, str]) -> bool:
    return "hint" in facts or "showing-hint" in facts


@lru_cache(512)
def _role_of(kind: str) -> Role:
    name = kind.rpartition(".")[2]
    return next((role for words, role in _ROLES.items() if re.search(words, name)), Role.GROUP)


def _role_of_view(facts: dict[str, str], parent: Element | None, is_leaf: bool) -> Role:
    """Compose, Flutter and React Native draw nearly everything as a plain view."""
    focusable, clickable = facts.get("focusable") == "true", facts.get("clickable") == "true"
    if facts.get("checkable") == "true":
        return Role.SWITCH
    if parent and parent.kind.endswith(_ADAPTERS):
        return Role.ITEM
    if focusable and not clickable and facts.get("selected") == "true":
        return Role.TAB
    if facts.get("text") and is_leaf:
        return Role.TEXT
    if clickable or not facts.get("content-desc"):
        return _GROUP
    if is_leaf:
        return Role.TEXT if focusable else Role.IMAGE
    return Role.BUTTON if focusable and facts.get("class", "").endswith("ViewGroup") else Role.GROUP


def _find_scroll_axes(elements: list[Element]) -> None:
    contents: dict[int | None, list[Rect]] = {one.index: [] for one in elements if one.scrolls}
    for one in elements if contents else ():
        if one.parent in contents:
            contents[one.parent].append(one.rect)
    for one in [one for one in elements if one.scrolls]:
        if "Horizontal" in one.kind or "Pager" in one.kind:
            axis = SIDEWAYS
        elif one.kind.endswith(("ScrollView", "ListView", "WebView")):
            axis = VERTICAL
        else:
            axis = scroll_axis(one.rect, contents[one.index])
        elements[one.index] = structs.replace(one, scrolls=axis)


def _whole(display: Rect, elements: list[Element]) -> Rect:
    """The display, stretched to what is drawn where the system bars were left out of its size."""
    low, wide = display.bottom * _BARS_SHARE, display.right * _BARS_SHARE
    bottom = max([display.bottom, *[one.rect[3] for one in elements if one.rect[3] <= low]])
    right = max([display.right, *[one.rect[2] for one in elements if one.rect[2] <= wide]])
    return Rect(0, 0, right, bottom)
