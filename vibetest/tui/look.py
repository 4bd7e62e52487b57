"""How text is drawn. App and user text reaches a widget only through here."""

from collections.abc import Iterable

from textual.content import Content
from textual.style import Style

from vibetest.model.text import printable

Part = str | tuple[str, str] | Content

GOOD = "$text-success"
BAD = "$text-error"
WARN = "$text-warning"
ACTIVE = "$text-primary"
MUTED = "$foreground 60%"
KEY = "bold $text-accent"
BLANK = "bold $background on $warning"

Mark = tuple[str, str]
"""A sign and its colour. The sign alone tells statuses apart."""


def block(*parts: Part) -> Content:
    """Join texts, each perhaps with a style. None is read as markup or obeyed by the terminal."""
    return Content.assemble(*(_tamed(part, "\n") for part in parts))


def line(*parts: Part) -> Content:
    """The same on one line."""
    return Content.assemble(*(_tamed(part, "↵") for part in parts))


def lines(rows: list[Content]) -> Content:
    return Content("\n").join(rows)


def cell(width: int, *parts: Part) -> Content:
    """One line, cut or padded to the width."""
    return line(*parts).truncate(max(width, 1), ellipsis=True, pad=True)


def spread(width: int, left: Content, right: Content) -> Content:
    """`right` at the right edge, and as much of `left` as fits."""
    return cell(width - right.cell_length, left) + right


def in_place(text: str) -> str:
    """For editable text, whose columns must not move: one sign for each control character."""
    if text.isprintable():
        return text
    return "".join(letter if printable(letter) == letter else "�" for letter in text)


def hint(text: str) -> Content:
    """Our own muted words, with each `key` between backticks picked out."""
    parts = text.split("`")
    return block(*((part, KEY if index % 2 else MUTED) for index, part in enumerate(parts)))


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


def tab(key: str, name: str, action: str, *, chosen: bool) -> Content:
    label = line(" ", (f"{key} ".lstrip(), KEY), (name, "bold underline" if chosen else MUTED), " ")
    return clickable(label.stylize("on $primary 25%") if chosen else label, action)


def diff_text(diff: Iterable[str]) -> Content:
    styles = {"+": GOOD, "-": BAD}
    return lines([line((text, styles.get(text[:1], MUTED))) for text in diff])


def _tamed(part: Part, line_break: str) -> Part:
    if isinstance(part, Content):
        return part
    text, style = (part, "") if isinstance(part, str) else part
    return printable(text).replace("\t", " ").replace("\n", line_break), style
