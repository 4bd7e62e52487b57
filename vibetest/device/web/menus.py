"""The open menu of a native select, which is outside the page and so is laid out here."""

from msgspec import structs

from vibetest.model.screen import Point, Rect
from vibetest.model.targets import Role
from vibetest.screen.read_web import Node, Page

BROWSER = "browser"
_TALLEST_ROW, _SHORTEST_ROW = 48, 16


def with_menu(page: Page, select: Node) -> Page:
    """The page under all of the select's options, in as many columns as they need."""
    (width, height), menu = page.size, len(page.nodes)
    rows = min(len(select.options), height // _SHORTEST_ROW)
    wide, tall = width // -(-len(select.options) // rows), min(height // rows, _TALLEST_ROW)
    nodes = [structs.replace(node, covered_by=menu) for node in page.nodes]
    nodes.append(Node(Role.LIST, Rect(0, 0, width, height), kind="menu", app=BROWSER, layer=1))
    for place, option in enumerate(select.options):
        left, top = place // rows * wide, place % rows * tall
        row = Node(Role.ITEM, Rect(left, top, left + wide, top + tall), menu, option, app=BROWSER)
        chosen = option == select.text
        nodes.append(structs.replace(row, layer=1, clickable=True, selected=chosen))
    return structs.replace(page, nodes=tuple(nodes))


def open_select(page: Page) -> Node | None:
    return next((node for node in page.nodes if node.kind == "select:open" and node.options), None)


def option_at(page: Page, point: Point) -> str | None:
    rows = (node for node in page.nodes if node.app == BROWSER and node.clickable)
    return next((row.text for row in rows if row.rect.holds(point)), None)
