"""The menu of ways to finish a line."""

from collections.abc import Sequence

from textual.content import Content
from textual.geometry import Region

from vibetest.language import Completion, complete, parse_line
from vibetest.tui.look import MUTED, line, spread

MOST_ROWS = 6


def offers(prefix: str, flows: tuple[str, ...], names: Sequence[str]) -> list[Completion]:
    """The grammar's completions, less the screen's names wherever they would be an answer."""
    found = [one for one in complete(prefix, flows, names) if one.text != prefix[one.start :]]
    name = next((one for one in found if one.kind == "name"), None)
    if name and _is_answer(prefix[: name.start] + name.text, name.start, flows):
        return [one for one in found if one.kind != "name"]
    return found


def _is_answer(text: str, start: int, flows: tuple[str, ...]) -> bool:
    spans = parse_line(text, flows).spans
    return any(span.kind == "expected" and span.end > start for span in spans)


class Menu:
    """Drawn by the editor over its own lines, so that a keystroke never lays the screen out."""

    def __init__(self, items: list[Completion], x: int, y: int, width: int, height: int) -> None:
        """It opens below (`x`, `y`), or above if there is more room there."""
        self.items = items
        self.index = 0
        self.steered = False
        below = height - y - 1
        rows = min(len(items), MOST_ROWS, max(below, y))
        wide = min(max(len(item.text) for item in items) + 10, width)
        top = y + 1 if rows <= below else y - rows
        self.region = Region(max(0, min(x - 1, width - wide)), top, wide, rows)

    def move(self, by: int) -> None:
        self.index = (self.index + by) % len(self.items)
        self.steered = True

    def index_at(self, y: int) -> int:
        return max(0, self.index - self.region.height + 1) + y - self.region.y

    def row(self, y: int) -> Content:
        item = self.items[self.index_at(y)]
        note = "tab" if self.index_at(y) == self.index else item.kind.replace("phrase", "")
        return spread(self.region.width, line(" ", item.text), line((f" {note} ", MUTED)))
