"""A web page's source: the JSON that the browser device writes. It is stored, so only add to it."""

from typing import Literal

import msgspec
from msgspec import Struct

from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Rect, Screen
from vibetest.model.steps import Direction
from vibetest.model.targets import Role
from vibetest.screen.nodes import unreadable


class Node(Struct, frozen=True, omit_defaults=True):
    """An `Element`, less what its place in the list says. What isn't drawn has no node."""

    role: Role
    rect: Rect
    parent: int | None = None
    text: str = ""
    label: str = ""
    hint: str = ""
    id: str = ""
    kind: str = ""
    handle: str = ""
    app: str = ""
    layer: int = 0
    enabled: bool = True
    clickable: bool = False
    checked: bool | None = None
    selected: bool = False
    focused: bool = False
    masked: bool = False
    scrolls: tuple[Direction, ...] = ()
    options: tuple[str, ...] = ()
    covered_by: int | None = None
    column: tuple[int, int] | None = None


class Page(Struct, frozen=True, omit_defaults=True):
    web: Literal[1]
    """The version of this format."""
    size: tuple[int, int]
    nodes: tuple[Node, ...]
    url: str = ""
    busy: bool = False
    dialog: str | None = None


_DECODER = msgspec.json.Decoder(Page)


def read_page(source: str) -> Page:
    try:
        return _DECODER.decode(source)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise unreadable(str(error)) from None


def read_web(source: str) -> Screen:
    page = read_page(source)
    elements = []
    for index, node in enumerate(page.nodes):
        if node.parent is not None and not 0 <= node.parent < index:
            raise unreadable(f"node {index} does not come after its parent")
        if node.covered_by is not None and not 0 <= node.covered_by < len(page.nodes):
            raise unreadable(f"node {index} is covered by one that isn't there")
        elements.append(Element(index, **msgspec.structs.asdict(node)))
    rect = Rect(0, 0, *page.size)
    return Screen(Platform.WEB, rect, tuple(elements), system_dialog=page.dialog, busy=page.busy)
