"""A phone's views as the UiAutomator2 server dumps them: clipped, with what is hidden left out."""

from dataclasses import replace

from lxml import etree

from tests.standin.layout import SCALE, STATUS_BAR, drawn_text
from tests.standin.toolkit import View

LAUNCHER = "com.google.android.apps.nexuslauncher"
PERMISSIONS = "com.google.android.permissioncontroller"
_KEYBOARD = "com.google.android.inputmethod.latin"
_SYSTEM = "com.android.systemui"
_CLASSES = {
    "text": "TextView",
    "heading": "TextView",
    "button": "Button",
    "tab": "Button",
    "back": "ImageButton",
    "image": "ImageView",
    "field": "EditText",
    "switch": "Switch",
    "checkbox": "CheckBox",
    "slider": "SeekBar",
    "wheel": "NumberPicker",
    "date": "DatePicker",
    "menu": "Spinner",
    "spinner": "ProgressBar",
    "list": "ScrollView",
    "row": "LinearLayout",
}


def front_package(phone) -> str:
    if phone.faults.locked:
        return _SYSTEM
    return PERMISSIONS if phone.system_dialog else phone.front.id if phone.front else LAUNCHER


def tree(phone, all_windows: bool):
    """The document, and the view behind each of its elements."""
    screen, views = phone.screen, {}
    size = {"width": str(screen.right * SCALE), "height": str(screen.bottom * SCALE)}
    turned = str(int(phone.settings["landscape"]))
    root = etree.Element(
        "hierarchy", {"index": "0", "class": "hierarchy", "rotation": turned} | size
    )
    for number, (package, window) in enumerate(_windows(phone, all_windows)):
        _add(root, window, number, package, phone, views)
    if toast := phone.toast():
        attributes = {"index": str(len(root)), "package": "com.android.settings"}
        attributes |= {"class": "android.widget.Toast", "text": toast, "displayed": "true"}
        etree.SubElement(root, "android.widget.Toast", attributes)
    return root, views


def _windows(phone, all_windows):
    """The topmost first. Android reports nothing beneath a modal window."""
    windows = phone.windows()
    active = next(name for name in ("system", "dialog", "app", "home") if name in windows)
    found = [(front_package(phone), windows[active])]
    if all_windows:
        if "keyboard" in windows:
            found.insert(0, (_KEYBOARD, windows["keyboard"]))
        strip = phone.screen._replace(bottom=STATUS_BAR)
        clock = View("text", "9:41", "clock", box=strip, shown=strip._replace(right=60))
        found.insert(0, (_SYSTEM, View("window", id="status_bar", children=[clock], shown=strip)))
    return found


def _add(parent, view, index, package, phone, views):
    kind = f"android.widget.{_CLASSES.get(view.kind, 'FrameLayout')}"
    kind = "android.view.View" if view.kind in ("day", "grid") else kind
    words = drawn_text(view) if view.kind not in ("wheel", "menu", "key") else ""
    flags = {
        "checkable": view.checked is not None,
        "checked": bool(view.checked),
        "clickable": bool({"tap", "double"} & view.on.keys()) or view.kind == "field",
        "enabled": view.enabled,
        "focusable": bool(view.on),
        "focused": bool(phone.focus) and view.key == phone.focus,
        "long-clickable": "long" in view.on or (view.kind == "field" and not view.flutter),
        "password": view.secure,
        "scrollable": view.room > 0 or view.kind == "wheel",
        "selected": view.selected,
    }
    attributes = {"index": str(index), "package": package, "class": kind}
    attributes["text"] = str(float(view.text)) if view.kind == "slider" else words
    label = {"back": "Navigate up", "key": view.text.strip()}.get(view.kind, view.label)
    attributes |= {"content-desc": label} if label else {}
    if view.id:
        attributes["resource-id"] = view.id if ":" in view.id else f"{package}:id/{view.id}"
    attributes |= {name: str(flag).lower() for name, flag in flags.items()}
    attributes["bounds"] = "[{},{}][{},{}]".format(*(edge * SCALE for edge in view.shown))
    attributes["displayed"] = "true"
    attributes |= {"hint": view.hint} if view.hint else {}
    attributes |= {"a11y-important": "true", "drawing-order": str(index + 1)}
    attributes["showing-hint"] = str(bool(view.hint and not view.text)).lower()
    attributes["heading"] = str(view.kind == "heading").lower()
    node = etree.SubElement(parent, kind, attributes)
    views[node] = view
    for number, child in enumerate(_children(view)):
        if child.shown.area:
            _add(node, child, number, package, phone, views)


def _children(view):
    if view.kind == "menu":
        return [
            replace(
                view, kind="text", id="android:id/text1", label="", on={}, key=f"{view.key}/text"
            )
        ]
    if view.kind == "wheel":
        return list(_wheel_parts(view))
    if view.kind == "dialog" and view.key == "dialog":
        title, answers = view.children
        title.id = "android:id/alertTitle"
        for number, answer in enumerate(reversed(answers.children), 1):
            answer.id = f"android:id/button{number}"
    return view.children


def _wheel_parts(wheel):
    at, third = wheel.options.index(wheel.text), wheel.box.height // 3
    for step in (-1, 0, 1):
        if 0 <= at + step < len(wheel.options):
            top = wheel.box.top + (step + 1) * third
            box = wheel.box._replace(top=top, bottom=top + third)
            yield View(
                "button" if step else "field",
                wheel.options[at + step],
                "" if step else "android:id/numberpicker_input",
                on={"tap" if step else "change": lambda *_: None},
                key=f"{wheel.key}/{step}",
                box=box,
                shown=box.clip(wheel.shown),
            )
