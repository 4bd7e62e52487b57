"""Any platform's page source as a `Screen`."""

from vibetest.model.screen import Screen
from vibetest.screen.nodes import read_nodes, unreadable
from vibetest.screen.read_android import read_android
from vibetest.screen.read_ios import read_ios
from vibetest.screen.read_web import read_web

MOST_CHARACTERS = 50_000_000


def read_screen(source: str, app: str = "") -> Screen:
    """`app` is the package or bundle under test, which is never taken for a part of the system."""
    if len(source) > MOST_CHARACTERS:
        raise unreadable(f"it is longer than {MOST_CHARACTERS:,} characters")
    source = source.lstrip("\ufeff \t\r\n")
    if source.startswith("{"):
        return read_web(source)
    nodes = read_nodes(source)
    root = nodes[0].tag
    if root == "hierarchy":
        return read_android(nodes, app)
    if root == "AppiumAUT" or root.startswith("XCUIElementType"):
        return read_ios(nodes)
    raise unreadable(f"<{root[:40]}> begins neither an Android tree nor an iOS one")
