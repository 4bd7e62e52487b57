"""The windows of an Android tree: whose each is, and which lies over which."""

import re
from enum import Enum, auto
from itertools import pairwise
from typing import Annotated

from msgspec import DecodeError, Meta, Struct, json

from vibetest.model.screen import Rect
from vibetest.screen.geometry import NOWHERE, span, thickness
from vibetest.screen.nodes import Node

_Edge = Annotated[int, Meta(gt=-(10**10), lt=10**10)]
_EDGES = json.Decoder(tuple[_Edge, _Edge, _Edge, _Edge])
_KEYBOARDS = re.compile(r"inputmethod|keyboard|honeyboard|swiftkey|\.ime\b|\.input\b")
_SYSTEM = re.compile(
    r"android|com\.android\.(systemui|intentresolver|credentialmanager|vpndialogs)"
    r"|.*\.(permissioncontroller|packageinstaller)|com\.lbe\.security\.miui"
)
_SERVICES = ("com.google.android.gms", "com.android.vending")
_DIALOG_IDS = ("/parentPanel", "/touch_outside")
_BAR_SHARE = 0.12
"""No status or navigation bar is thicker than this share of the screen's long side."""


class Sort(Enum):
    """From the lowest layer to the highest."""

    APP = auto()
    SYSTEM_DIALOG = auto()
    KEYBOARD = auto()
    BAR = auto()
    TOAST = auto()


class Window(Struct, frozen=True):
    places: range
    """Its nodes."""
    rect: Rect
    package: str
    sort: Sort
    is_dialog: bool


def bounds(facts: dict[str, str]) -> Rect:
    """From `[left,top][right,bottom]`, which is nearly JSON."""
    try:
        return tuple.__new__(Rect, _EDGES.decode(facts["bounds"].replace("][", ",")))
    except (KeyError, DecodeError):
        return NOWHERE


def read_windows(nodes: list[Node], app: str) -> tuple[Rect, list[Window]]:
    """The display, and its windows from the lowest to the highest."""
    starts = [place for place, node in enumerate(nodes) if node.parent == 0]
    stated = bounds(
        {"bounds": "[0,0][{},{}]".format(*map(nodes[0].facts.get, ("width", "height")))}
    )
    display = span([stated, *(bounds(nodes[place].facts) for place in starts)])
    windows = [
        _window(nodes, range(start, end), display, app, alone=len(starts) == 1)
        for start, end in pairwise([*starts, len(nodes)])
    ]
    # The driver lists the topmost first, but other tools don't; a smaller window is the upper one.
    return display, sorted(
        (one for one in windows if not _is_glass(nodes, one, app)),
        key=lambda one: (one.sort.value, -one.rect.area, -one.places.start),
    )


def _window(nodes: list[Node], places: range, display: Rect, app: str, *, alone: bool) -> Window:
    root = nodes[places.start].facts
    rect, package = bounds(root), root.get("package", "")
    ids = [nodes[place].facts.get("resource-id", "") for place in places[:20]]
    thin = thickness(rect) <= _BAR_SHARE * max(display.width, display.height)
    fills = rect.area >= 0.8 * display.area
    if root.get("class") == "android.widget.Toast":
        sort = Sort.TOAST
    elif package == app or (alone and not _is_system(package, fills)):
        sort = Sort.APP
    elif _KEYBOARDS.search(package) or "android:id/inputArea" in ids:
        sort = Sort.KEYBOARD
    elif thin and not alone and (app or _is_system(package, fills)):
        sort = Sort.BAR
    else:
        sort = Sort.SYSTEM_DIALOG if _is_system(package, fills) else Sort.APP
    framed = any(id.endswith(_DIALOG_IDS) for id in ids) or (alone and rect.left > 0)
    if sort is Sort.KEYBOARD:
        rect = _keys(nodes, places) or rect
    return Window(places, rect, package, sort, sort is Sort.SYSTEM_DIALOG or framed)


def _is_glass(nodes: list[Node], window: Window, app: str) -> bool:
    """The system and accessibility tools keep empty windows over the screen."""
    foreign = window.sort is Sort.APP and app not in ("", window.package)
    return (
        (foreign or window.sort is Sort.SYSTEM_DIALOG)
        and len(window.places) < len(nodes) - 1
        and not any(_has_words(nodes[place].facts) for place in window.places)
    )


def _has_words(facts: dict[str, str]) -> bool:
    return bool(facts.get("text") or facts.get("content-desc"))


def _is_system(package: str, fills: bool) -> bool:
    return bool(_SYSTEM.fullmatch(package)) or (package in _SERVICES and not fills)


def _keys(nodes: list[Node], places: range) -> Rect | None:
    """A keyboard's window may fill the screen, though it takes touches only from its keys down."""
    window = bounds(nodes[places.start].facts)
    if window.top > window.bottom // 4:
        return None
    keys = (nodes[place].facts for place in places)
    tops = [bounds(key).top for key in keys if _has_words(key)]
    return window._replace(top=min(tops, default=window.bottom))
