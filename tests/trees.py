"""A small builder of page sources.

    android(text("Result"), row(text("Profit"), text("$5")), button("Save", enabled=False))

The screen is 400 by 800. Nodes stack in lines 50 high and a `row` shares its width equally,
unless a node has `box=(left, top, right, bottom)`. The same nodes make an `ios` source.
"""

from dataclasses import dataclass, replace
from xml.sax.saxutils import quoteattr

APP = "com.example.app"
WIDTH, HEIGHT, LINE = 400, 800, 50
Box = tuple[int, int, int, int]

CLASSES = {
    "text": ("android.widget.TextView", "StaticText"),
    "button": ("android.widget.Button", "Button"),
    "field": ("android.widget.EditText", "TextField"),
    "switch": ("android.widget.Switch", "Switch"),
    "image": ("android.widget.ImageView", "Image"),
    "spinner": ("android.widget.ProgressBar", "ActivityIndicator"),
    "picker": ("android.widget.Spinner", "PickerWheel"),
    "slider": ("android.widget.SeekBar", "Slider"),
    "group": ("android.view.ViewGroup", "Other"),
    "row": ("android.widget.LinearLayout", "Other"),
    "item": ("android.widget.LinearLayout", "Cell"),
    "scroller": ("android.widget.ScrollView", "ScrollView"),
}


@dataclass(frozen=True)
class Node:
    kind: str
    text: str = ""
    children: tuple["Node", ...] = ()
    box: Box | None = None
    label: str = ""
    hint: str = ""
    id: str = ""
    clickable: bool = False
    enabled: bool = True
    checked: bool | None = None
    selected: bool = False
    focused: bool = False
    masked: bool = False
    visible: bool = True
    offset: int = 0
    """How far a scroller has been scrolled."""
    android_class: str = ""
    ios_type: str = ""


def text(words, **more):
    return Node("text", words, **more)


def button(words="", *children, **more):
    return Node("button", words, children, **{"clickable": True} | more)


def field(value="", *children, **more):
    return Node("field", value, children, clickable=True, **more)


def switch(words="", on=False, **more):
    return Node("switch", words, clickable=True, checked=on, **more)


def image(label="", **more):
    return Node("image", label=label, **more)


def spinner(**more):
    return Node("spinner", **more)


def picker(value="", **more):
    return Node("picker", value, clickable=True, **more)


def slider(value="", **more):
    return Node("slider", value, **more)


def group(*children, **more):
    return Node("group", children=children, **more)


def row(*children, **more):
    return Node("row", children=children, **more)


def item(*children, **more):
    """A row that takes a tap."""
    return Node("item", children=children, clickable=True, **more)


def scroller(*children, **more):
    """It reaches the foot of the screen unless it has a box."""
    return Node("scroller", children=children, **more)


def laid_out(node, left=0, top=0, right=WIDTH):
    """The node with a box on itself and on all that it holds."""
    left, top, right, bottom = node.box or (left, top, right, None)
    children, y = [], top - node.offset
    for place, child in enumerate(node.children):
        if node.kind in ("row", "item"):
            share = (right - left) // len(node.children)
            children.append(laid_out(child, left + place * share, top, left + (place + 1) * share))
        else:
            children.append(laid_out(child, left, y, right))
            y = y if child.box else children[-1].box[3]
    if bottom is None:
        lowest = max((child.box[3] for child in children), default=top + LINE)
        bottom = HEIGHT if node.kind == "scroller" else lowest
    return replace(node, box=(left, top, right, bottom), children=tuple(children))


def window(*nodes, app=APP, box=(0, 0, WIDTH, HEIGHT)):
    """One Android window, for `hierarchy`."""
    return _android(laid_out(group(*nodes, box=box)), app, box)


def hierarchy(*windows):
    head = f'<hierarchy index="0" class="hierarchy" rotation="0" width="{WIDTH}" height="{HEIGHT}">'
    return f"<?xml version='1.0' encoding='UTF-8'?>{head}{''.join(windows)}</hierarchy>"


def android(*nodes, app=APP):
    return hierarchy(window(*nodes, app=app))


def android_toast(words):
    """UiAutomator2 adds a toast after the windows, with no bounds."""
    facts = {"class": "android.widget.Toast", "package": "com.android.settings", "text": words}
    return _tag("android.widget.Toast", facts | {"displayed": True})


def ios(*nodes, app=APP):
    screen = (0, 0, WIDTH, HEIGHT)
    inside = _ios(laid_out(group(*nodes, box=screen, ios_type="Window")), screen)
    kind = "XCUIElementTypeApplication"
    facts = {"type": kind, "name": "Example", "label": "Example", "bundleId": app, "visible": True}
    facts |= {"enabled": True, "x": 0, "y": 0, "width": WIDTH, "height": HEIGHT}
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><AppiumAUT>{_tag(kind, facts, inside)}</AppiumAUT>'
    )


def _clip(box, frame):
    (left, top), (right, bottom) = map(max, box[:2], frame), map(min, box[2:], frame[2:])
    return (left, top, right, bottom) if left < right and top < bottom else None


def _android(node, app, frame):
    """As on a phone, bounds are clipped and what is out of sight is left out."""
    box = _clip(node.box, frame)
    if not box or not node.visible:
        return ""
    kind = node.android_class or CLASSES[node.kind][0]
    facts = {
        "class": kind,
        "package": app,
        "text": node.text or node.hint,
        "content-desc": node.label or None,
        "hint": node.hint or None,
        "showing-hint": bool(node.hint and not node.text),
        "resource-id": f"{app}:id/{node.id}" if node.id else None,
        "checkable": node.checked is not None,
        "checked": bool(node.checked),
        "clickable": node.clickable,
        "enabled": node.enabled,
        "focused": node.focused,
        "password": node.masked,
        "scrollable": node.kind == "scroller",
        "selected": node.selected,
        "bounds": "[{},{}][{},{}]".format(*box),
        "displayed": True,
    }
    frame = box if node.kind == "scroller" else frame
    return _tag(kind, facts, "".join(_android(child, app, frame) for child in node.children))


def _ios(node, frame):
    left, top, right, bottom = node.box
    secure = "SecureTextField" if node.masked else ""
    kind = f"XCUIElementType{node.ios_type or secure or CLASSES[node.kind][1]}"
    has_value = node.kind in ("field", "picker", "slider")
    label = node.label or ("" if has_value else node.text)
    value = (node.text or node.hint) if has_value or node.kind == "text" else ""
    if node.checked is not None or node.selected:
        value = str(int(node.checked or node.selected))
    facts = {
        "type": kind,
        "value": value or None,
        "name": node.id or label or None,
        "label": label or None,
        "placeholderValue": node.hint or None,
        "enabled": node.enabled,
        "focused": node.focused or None,
        "visible": node.visible and _clip(node.box, frame) is not None,
        "x": left,
        "y": top,
        "width": right - left,
        "height": bottom - top,
    }
    frame = node.box if node.kind == "scroller" else frame
    return _tag(kind, facts, "".join(_ios(child, frame) for child in node.children))


def _tag(name, facts, inside=""):
    words = {
        key: str(fact).lower() if isinstance(fact, bool) else fact for key, fact in facts.items()
    }
    pairs = (f"{key}={quoteattr(str(word))}" for key, word in words.items() if word is not None)
    return f"<{name} {' '.join(pairs)}>{inside}</{name}>"
