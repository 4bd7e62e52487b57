"""Markdown as text in one widget. Tables too wide for it become a record for each row."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node
from textual.content import Content
from textual.widget import Widget

from vibetest.tui.look import ACTIVE, MUTED, block, cell, line, lines

INLINE_STYLES = {"strong": "bold", "em": "italic", "s": "strike", "link": "underline"}
CODE = "$text-accent"
GAP = "  "
MOST_LETTERS = 100_000


class Prose(Widget):
    def __init__(self, markdown: str = "") -> None:
        super().__init__()
        self.markdown = markdown

    def show(self, markdown: str) -> None:
        if markdown != self.markdown:
            self.markdown = markdown
            self.refresh(layout=True)

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return len(typeset(self.markdown, width))

    def render(self) -> Content:
        return lines(typeset(self.markdown, self.content_size.width))


def escaped(text: str) -> str:
    """Text as Markdown that shows just that text, on one line."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *rest = (f"| {' | '.join(map(escaped, row))} |" for row in [heading, *rows])
    return "\n".join([first, "|---" * len(heading) + "|", *rest])


@lru_cache(maxsize=16)
def typeset(markdown: str, width: int) -> list[Content]:
    """One `Content` for each line on the screen."""
    reader = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    if len(markdown) > MOST_LETTERS:
        markdown = f"{markdown[:MOST_LETTERS]}\n\n… and more. Open the file for the rest."
    return _blocks(Node(reader.parse(markdown)).children, max(width, 8))


def _blocks(nodes: list[Node], width: int, *, tight: bool = False) -> list[Content]:
    rows: list[Content] = []
    for node in nodes:
        follows_heading = node.previous_sibling and node.previous_sibling.type == "heading"
        if rows and not tight and not follows_heading:
            rows.append(Content())
        rows += _block(node, max(width, 4))
    return rows


def _block(node: Node, width: int) -> list[Content]:
    match node.type:
        case "heading":
            return _inline(node).stylize(f"bold {ACTIVE}").wrap(width)
        case "bullet_list" | "ordered_list":
            rows = []
            for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                marker = f"{number}. " if node.type == "ordered_list" else "• "
                rows += _hung(marker, _blocks(item.children, width - len(marker), tight=True))
            return rows
        case "blockquote":
            return [line(("▎ ", MUTED), row) for row in _blocks(node.children, width - 2)]
        case "fence" | "code_block":
            return _hung(GAP, block((node.content.rstrip(), CODE)).wrap(width - len(GAP)))
        case "table":
            cells = [row.children for part in node.children for row in part.children]
            return _table([[_inline(one) for one in row] for row in cells], width)
        case "hr":
            return [line(("─" * width, MUTED))]
    return _inline(node).wrap(width)


def _inline(node: Node) -> Content:
    if node.type in ("softbreak", "hardbreak"):
        return Content(" " if node.type == "softbreak" else "\n")
    if not node.children:
        text = re.sub(r"<br ?/?>", "\n", node.content) if node.type == "text" else node.content
        return block((text, CODE if node.type == "code_inline" else ""))
    return block(*map(_inline, node.children)).stylize(INLINE_STYLES.get(node.type, ""))


def _table(rows: list[list[Content]], width: int) -> list[Content]:
    widths = [max(one.cell_length for one in column) for column in zip(*rows, strict=True)]
    header, *body = rows
    broken = any("\n" in one.plain for row in rows for one in row)
    if broken or sum(widths) + len(GAP) * (len(widths) - 1) > width:
        return [text for row in body for text in _record(header, row, width)]
    rows = [[one.stylize(f"bold {MUTED}") for one in header], *body]
    return [Content(GAP).join(map(cell, widths, row)) for row in rows]


def _record(header: list[Content], row: list[Content], width: int) -> list[Content]:
    """The first cell as a title, then each other cell after its heading, never parted from it."""
    room = width - len(GAP)
    rows: list[Content] = []
    for name, value in zip(header[1:], row[1:], strict=True):
        pair = block(name.stylize(MUTED), " ", value) if len(row) > 2 else value
        if not value:
            continue
        if rows and "\n" not in pair.plain and len(rows[-1]) + len(GAP) + len(pair) <= room:
            rows[-1] += GAP + pair
        else:
            rows += pair.wrap(room)
    return row[0].stylize("bold").wrap(width) + _hung(GAP, rows)


def _hung(marker: str, rows: list[Content]) -> list[Content]:
    margins = [marker] + [" " * len(marker)] * len(rows)
    return [line((margin, MUTED), row) for margin, row in zip(margins, rows, strict=False)]
