"""The table of examples, edited as a grid."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.coordinate import Coordinate
from textual.message import Message
from textual.widgets import DataTable, Input, Static

from vibetest.model.placeholders import name_key
from vibetest.project.document import names_a_file
from vibetest.project.tables import table_cells, table_text
from vibetest.tui.look import block, hint, in_place
from vibetest.tui.widgets.fields import CellField
from vibetest.tui.writing.handwriting import Handwriting, cell_key

NO_TABLE = "No examples. Write <a name> in a step, and `enter` here makes a table of those names."


class Examples(Vertical):
    """Row 0 is the header, which is edited as any cell is."""

    BINDINGS: ClassVar = [
        Binding("enter", "edit", "Edit", priority=True),
        Binding("r", "add_row", "Add row"),
        Binding("c", "add_column", "Add column"),
        Binding("R", "remove_row", "Remove row"),
        Binding("C", "remove_column", "Remove column"),
        Binding("ctrl+z", "undo", "Undo"),
    ]

    @dataclass
    class Changed(Message):
        text: str

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title = "Examples"
        self.wanted: Collection[str] = ()
        """The names that the steps use and nothing else supplies."""
        self.handwriting = Handwriting()
        self.text = ""
        self._cells: list[list[str]] = []
        self._earlier: list[str] = []
        self.table: DataTable[Text] = DataTable(show_header=False)
        self._words, self._field = Static(), CellField()

    def compose(self) -> ComposeResult:
        yield from (self._words, self.table, self._field)

    def open(self, text: str, handwriting: Handwriting) -> None:
        self.handwriting, self._earlier = handwriting, []
        self._field.display = False
        self.table.cursor_coordinate = Coordinate(0, 0)
        self._show(text)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._field.has_focus and not names_a_file(self.text)

    def _put(self, row: int, column: int, value: str, *, typed: bool) -> None:
        if typed:
            self.handwriting.vouch([cell_key(self._cells[0][column], value)])
        self._cells[row][column] = value
        self._changed()

    def action_edit(self) -> None:
        if not self._cells:
            self.action_add_row()
            return
        row, column = self.table.cursor_coordinate
        self._field.edit(self._cells[row][column], self._cells[0][column] if row else "Column name")

    def action_add_row(self) -> None:
        self._cells = self._cells or [list(self.wanted) or ["value"]]
        self._cells.append([""] * len(self._cells[0]))
        self._changed(Coordinate(len(self._cells) - 1, 0))

    def action_add_column(self) -> None:
        if not self._cells:
            self.action_add_row()
            return
        present = {name_key(name) for name in self._cells[0]}
        missing = [name for name in self.wanted if name_key(name) not in present]
        for row in self._cells:
            row.append("")
        self._cells[0][-1] = missing[0] if missing else f"column {len(self._cells[0])}"
        self._changed(Coordinate(1 if missing else 0, len(self._cells[0]) - 1))

    def action_remove_row(self) -> None:
        if self._cells and self.table.cursor_row:
            del self._cells[self.table.cursor_row]
            self._cells *= len(self._cells) > 1
            self._changed()

    def action_remove_column(self) -> None:
        at = self.table.cursor_column
        self._cells = [row[:at] + row[at + 1 :] for row in self._cells if len(row) > 1]
        self._changed()

    def action_undo(self) -> None:
        if self._earlier:
            self._show(self._earlier.pop())
            self.post_message(self.Changed(self.text))

    def on_key(self, event: events.Key) -> None:
        """Starting to type a figure edits the cell. Letters are commands."""
        letter = event.character or ""
        figure = event.is_printable and letter.strip() and not letter.isalpha()
        if figure and self._cells and self.table.has_focus:
            event.stop()
            self.action_edit()
            self._field.replace(letter, 0, len(self._field.value))

    def on_click(self, event: events.Click) -> None:
        if event.chain == 2 and self.check_action("edit", ()):
            self.action_edit()

    @on(Input.Submitted)
    def _submitted(self, event: Input.Submitted) -> None:
        """Then go on to the next cell, if that is empty."""
        event.stop()
        row, column = self.table.cursor_coordinate
        self._put(row, column, event.value.strip(), typed=self._field.by_hand)
        if row and column + 1 < len(self._cells[row]) and not self._cells[row][column + 1]:
            self.table.move_cursor(column=column + 1)
            self.action_edit()
        else:
            self.table.focus()

    def _changed(self, cursor: Coordinate | None = None) -> None:
        self._earlier.append(self.text)
        comments = [text for text in self.text.split("\n") if text.lstrip().startswith("#")]
        self._show("\n".join([*comments, table_text(self._cells)]), cursor)
        self.post_message(self.Changed(self.text))

    def _show(self, text: str, cursor: Coordinate | None = None) -> None:
        self.text, cursor = text, cursor or self.table.cursor_coordinate
        cells = [] if names_a_file(text) else table_cells(text)
        width = max(map(len, cells), default=0)
        self._cells = [row + [""] * (width - len(row)) for row in cells]
        if self.display:
            self._draw(cursor)

    def on_show(self) -> None:
        self._draw(self.table.cursor_coordinate)

    def _draw(self, cursor: Coordinate) -> None:
        text, width = self.text, len(self._cells[0]) if self._cells else 0
        self.table.clear(columns=True).add_columns(*[""] * width)
        self.table.add_rows([Text(in_place(one) or "·") for one in row] for row in self._cells)
        self.table.fixed_rows = min(len(self._cells), 1)
        self.table.cursor_coordinate = cursor
        self._words.display = not self._cells
        self._words.update(
            block(f"The rows are in {text.strip()}.") if names_a_file(text) else hint(NO_TABLE)
        )
