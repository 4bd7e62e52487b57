"""A phone's views as WebDriverAgent dumps them: whole and unclipped, with `visible` beside each."""

from lxml import etree

from tests.standin.layout import drawn_text
from tests.standin.toolkit import View
from vibetest.model.screen import Rect

SPRINGBOARD = "com.apple.springboard"
_TYPES = {
    "text": "StaticText",
    "heading": "StaticText",
    "button": "Button",
    "tab": "Button",
    "back": "Button",
    "menu": "Button",
    "image": "Image",
    "field": "TextField",
    "switch": "Switch",
    "checkbox": "Switch",
    "slider": "Slider",
    "wheel": "PickerWheel",
    "date": "DatePicker",
    "spinner": "ActivityIndicator",
    "list": "ScrollView",
    "bar": "NavigationBar",
    "window": "Window",
    "dialog": "Alert",
    "sheet": "Sheet",
    "keyboard": "Keyboard",
    "toolbar": "Toolbar",
    "key": "Key",
    "edit": "MenuItem",
}


def front_bundle(phone) -> str:
    covered = phone.faults.locked or phone.system_dialog or not phone.front
    return SPRINGBOARD if covered else phone.front.id


def tree(phone, excluded=()):
    """The application's element, and the view behind each element. Nothing says what has focus."""
    windows, bundle, views = phone.windows(), front_bundle(phone), {}
    own = bundle != SPRINGBOARD
    shown = {"system": windows["system"]} if "system" in windows else windows
    shown |= phone.transient_windows() if own else {}
    title = phone.front.title if own else " "
    application = View("application", label=title, box=phone.screen, shown=phone.screen)
    root = _element(None, "Application", application, 0, True, excluded)
    root.attrib.update({"processId": str(phone.front.pid if own else 34), "bundleId": bundle})
    for number, (name, view) in enumerate(shown.items()):
        if view.kind != "window":
            view = View(
                "window", children=[view], box=phone.screen, shown=phone.screen, key=name + "/"
            )
        lit = name != "app" or "dialog" not in shown
        _add(root, view, number, lit, excluded, views)
    return root, views


def _add(parent, view, index, lit, excluded, views):
    kind = "SecureTextField" if view.secure else _TYPES.get(view.kind, "Other")
    node = _element(parent, kind, view, index, lit and view.shown.area > 0, excluded)
    views[node] = view
    for number, child in enumerate(view.children):
        if child.kind != "toolbar" or child.children:
            _add(node, child, number, lit, excluded, views)


def _element(parent, kind, view, index, visible, excluded):
    has_own_value = view.kind in ("field", "slider", "wheel", "menu")
    label = view.label or ("" if has_own_value else view.text)
    label = {"\n": "return", " ": "space"}.get(label, label) if view.kind == "key" else label
    name = {"back": "BackButton", "input": "inputView"}.get(view.kind, view.id or label)
    traits = {"heading": "Header", "button": "Button", "tab": "Button", "text": "StaticText"}
    attributes = {
        "type": f"XCUIElementType{kind}",
        "value": value_of(view),
        "name": name,
        "label": label,
        "enabled": str(view.enabled).lower(),
        "visible": str(visible).lower(),
        "accessible": str(not view.children and parent is not None).lower(),
        **{side: str(size) for side, size in rect_of(view.box).items()},
        "index": str(index),
        "placeholderValue": view.hint,
        "traits": ", ".join(filter(None, [traits.get(view.kind), "Selected" * view.selected])),
    }
    kept = {name: text for name, text in attributes.items() if text and name not in excluded}
    if parent is None:
        return etree.Element(attributes["type"], kept)
    return etree.SubElement(parent, attributes["type"], kept)


def value_of(view) -> str:
    if view.checked is not None:
        return str(int(view.checked))
    if view.kind == "slider":
        least, most = view.options
        return f"{(float(view.text) - least) / (most - least):.0%}"
    if view.kind in ("field", "text", "heading", "wheel", "menu"):
        return drawn_text(view)
    return "1" if view.selected else ""


def rect_of(box: Rect):
    return {"x": box.left, "y": box.top, "width": box.width, "height": box.height}
