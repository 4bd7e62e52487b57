"""A phone's screen drawn from its tree, since a screenshot in half-cells can't be read."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from vibetest.model.screen import Element, Rect, Screen
from vibetest.model.targets import Role
from vibetest.screen import Entry
from vibetest.tui.look import ACTIVE, MUTED, line, lines

CELL_ASPECT = 2.1
LOWEST = 30
BRACKETS = {
    Role.BUTTON: "[]",
    Role.TAB: "[]",
    Role.FIELD: "▏▕",
    Role.PICKER: "[▾",
    Role.SLIDER: "├┤",
}
CORNERS = (("╭", "╮"), ("╰", "╯"))
CHOSEN = "bold $background on $accent"


class Sketch:
    """Cells to draw on, in the screen's own proportions."""

    def __init__(self, screen: Rect, width: int) -> None:
        self.screen = screen
        self.width = max(width - 2, 1)
        shape = screen.height / max(screen.width, 1)
        self.height = max(LOWEST, min(round(self.width * shape / CELL_ASPECT), 4 * LOWEST))
        self._cells = [[(" ", "")] * self.width for _ in range(self.height)]
        self.owners: dict[tuple[int, int], Element] = {}

    def place_of(self, element: Element) -> tuple[int, int]:
        """Its row, then its left edge. Drawn in this order, a label stays beside its field."""
        rect = element.rect.clip(self.screen)
        middle = (rect.top + rect.bottom) / 2 - self.screen.top
        row = int(middle * self.height / max(self.screen.height, 1))
        return min(row, self.height - 1), rect.left

    def draw(self, entry: Entry, style: str) -> None:
        element = entry.element
        box = self._scaled(element.rect)
        if box is None:
            return
        words = line(_words(entry)).plain
        ends = BRACKETS.get(element.role, "")
        y, _ = self.place_of(element)
        if ends and box.height >= 3 and box.width >= cell_len(words) + 2:
            self._frame(box, style or ACTIVE, element)
            self._write(box.left + 1, y, _fitted(words, box.width - 2, element), style, element)
        elif ends:
            room = min(max(box.width - 2, min(cell_len(words), 12), 1), self.width - 2)
            text = ends[0] + _fitted(words, room, element) + ends[1]
            self._write(*self._free(box.left, y, cell_len(text)), text, style or ACTIVE, element)
        elif words and not any(f"{sign} {words}" in self._text_of(y) for sign in "☐☑"):
            self._write(*self._free(box.left, y, cell_len(words)), words, style, element)

    def _free(self, left: int, y: int, width: int) -> tuple[int, int]:
        """Letters are wider here than on a phone, so what would overlap moves right or down."""
        left = max(0, min(left, self.width - width))
        for row in range(y, min(y + 3, self.height)):
            text = self._text_of(row)
            if not text[max(left - 1, 0) : left + width].strip():
                return left, row
            if (after := len(text.rstrip()) + 1) + width <= self.width:
                return after, row
        return left, y

    def _text_of(self, y: int) -> str:
        return "".join(letter or "·" for letter, _ in self._cells[y])

    def shade(self, rect: Rect, words: str) -> None:
        if box := self._scaled(rect):
            for y in range(box.top, box.bottom):
                text = f" {words} " if y == (box.top + box.bottom) // 2 else ""
                self._write(box.left, y, text.center(box.width, "░"), MUTED, None)

    def rows_within(self, height: int, chosen: Sequence[Element]) -> list[int]:
        """In a short window the empty rows go first, then those furthest from what is chosen."""
        rows = list(range(self.height))
        empty = [y for y in rows if all(letter == " " for letter, _ in self._cells[y])]
        empty.sort(key=lambda y: (y - 1 not in empty, -y))
        rows = sorted(set(rows) - set(empty[: max(len(rows) - height, 0)]))
        marked = {y for (_, y), owner in self.owners.items() if owner in chosen}
        at = next((index for index, y in enumerate(rows) if y in marked), 0)
        start = max(0, min(at - height // 2, len(rows) - height))
        return rows[start : start + height]

    def picture(self, wanted: Sequence[int]) -> Content:
        side = ("│", MUTED)
        rows = [Content.assemble(side, *self._cells[y], side).simplify() for y in wanted]
        top, bottom = (line((f"{a}{'─' * self.width}{b}", MUTED)) for a, b in CORNERS)
        return lines([top, *rows, bottom])

    def _scaled(self, rect: Rect) -> Rect | None:
        rect = rect.clip(self.screen)
        if not rect.area:
            return None
        across, down = self.width / self.screen.width, self.height / self.screen.height
        left = min(round((rect.left - self.screen.left) * across), self.width - 1)
        top = min(round((rect.top - self.screen.top) * down), self.height - 1)
        right = max(round((rect.right - self.screen.left) * across), left + 1)
        return Rect(left, top, right, max(round((rect.bottom - self.screen.top) * down), top + 1))

    def _frame(self, box: Rect, style: str, element: Element) -> None:
        for y in range(box.top, box.bottom):
            a, fill, b = tuple({box.top: "╭─╮", box.bottom - 1: "╰─╯"}.get(y, "│ │"))
            self._write(box.left, y, a + fill * (box.width - 2) + b, style, element)

    def _write(self, x: int, y: int, text: str, style: str, element: Element | None) -> None:
        row = self._cells[y]
        for letter in text:
            size = cell_len(letter)
            if not size or x + size > self.width:
                continue
            if not row[x][0]:
                row[x - 1] = (" ", "")
            row[x : x + size] = [(letter, style), ("", style)][:size]
            if x + size < self.width and not row[x + size][0]:
                row[x + size] = (" ", "")
            if element:
                self.owners[x, y] = element
            x += size


def _words(entry: Entry) -> str:
    """A link or a row may have its words only in what it holds, so its name stands in."""
    element, target = entry.element, entry.target
    held = target.name if target and not target.by_id else ""
    name = "" if element.role is Role.FIELD else element.label or held
    words = " ".join((element.text or element.hint or name).split())
    if element.masked and element.text:
        return "••••"
    if element.checked is not None:
        return f"{'☑' if element.checked else '☐'} {words}"
    return words or ("▨" if element.role is Role.IMAGE else "")


def _fitted(words: str, width: int, element: Element) -> str:
    cut = Content(words).truncate(width, ellipsis=True)
    spare = width - cut.cell_length
    if element.role is Role.FIELD:
        return cut.plain + "_" * spare
    return " " * (spare // 2) + cut.plain + " " * (spare - spare // 2)


class Wireframe(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Pointed(Message):
        element: Element
        twice: bool

    def __init__(self) -> None:
        super().__init__()
        self._screen: Screen | None = None
        self._entries: Sequence[Entry] = ()
        self._chosen: Rect | None = None
        self._owners: dict[tuple[int, int], Element] = {}

    def show(self, screen: Screen | None, entries: Sequence[Entry] = ()) -> None:
        self._screen, self._entries, self._chosen = screen, entries, None
        self.refresh()

    def choose(self, rect: Rect | None) -> None:
        """Pick out what lies in this part of the screen."""
        self._chosen = rect
        self.refresh()

    def render(self) -> Content:
        if self._screen is None:
            return Content()
        sketch = Sketch(self._screen.rect, self.size.width)
        chosen = [one.element for one in self._entries if self._is_chosen(one.element)]
        for entry in sorted(self._entries, key=lambda one: sketch.place_of(one.element)):
            plain = "" if entry.element.enabled else MUTED
            sketch.draw(entry, CHOSEN if entry.element in chosen else plain)
        if self._screen.keyboard:
            sketch.shade(self._screen.keyboard, "keyboard")
        rows = sketch.rows_within(max(self.size.height - 2, 1), chosen)
        owners = sketch.owners.items()
        self._owners = {(x, rows.index(y)): one for (x, y), one in owners if y in rows}
        return sketch.picture(rows)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is not None and (element := self._owners.get((at.x - 1, at.y - 1))):
            self.post_message(self.Pointed(element, event.chain == 2))

    def _is_chosen(self, element: Element) -> bool:
        chosen = self._chosen
        return chosen is not None and 0 < element.rect.area <= 2 * element.rect.clip(chosen).area
