"""A phone's page source as a flat list of nodes, within limits."""

import re
from xml.parsers import expat

from msgspec import Struct

from vibetest.model.failures import Failed, FailureType

MOST_NODES = 100_000
MOST_DEPTH = 500
_SURROGATE_PAIR = re.compile(r"&#(5[56]\d{3});&#(5[67]\d{3});")


class Node(Struct, gc=False):
    tag: str
    facts: dict[str, str]
    parent: int
    """Its place in the list, or -1 for the root."""


def unreadable(reason: str) -> Failed:
    return Failed.of(FailureType.UNREADABLE_SCREEN, f"The page source can't be read: {reason}.")


def read_nodes(source: str) -> list[Node]:
    """The nodes in document order."""
    nodes: list[Node] = []
    open_nodes = [-1]

    def start(tag: str, facts: dict[str, str]) -> None:
        place = len(nodes)
        nodes.append(Node(tag, facts, open_nodes[-1]))
        open_nodes.append(place)
        if place >= MOST_NODES:
            raise unreadable(f"it has more than {MOST_NODES:,} nodes")
        if len(open_nodes) > MOST_DEPTH + 1:
            raise unreadable(f"it is nested more than {MOST_DEPTH} deep")

    def refuse_doctype(*_: object) -> None:
        raise unreadable("it declares a document type, which no driver does")

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_nodes.pop()
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        # `uiautomator dump` prints a line after the tree, and older phones split emoji in two.
        tree = source[: source.rfind(">") + 1]
        parser.Parse(_SURROGATE_PAIR.sub(_joined, tree) if "&" in tree else tree, True)
    except (expat.ExpatError, UnicodeError) as error:
        raise unreadable(str(error)) from None
    return nodes


def _joined(pair: re.Match[str]) -> str:
    return (
        "".join(map(chr, map(int, pair.groups())))
        .encode("utf-16", "surrogatepass")
        .decode("utf-16")
    )
