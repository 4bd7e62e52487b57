"""The step editor: what its keys do, and a record of what was typed by hand."""

import re
from collections.abc import Sequence
from typing import ClassVar

from textual import events
from textual.binding import Binding
from textual.message import Message
from textual.widgets.text_area import Edit, EditResult, Selection

from vibetest.model.placeholders import PLACEHOLDER
from vibetest.tui.writing.completions import Menu, offers
from vibetest.tui.writing.handwriting import Handwriting
from vibetest.tui.writing.step_area import StepArea

LIST_MARKER = re.compile(r"^(?:[-*•–]|\d+[.)])\s+(?:\[[ xX]\]\s+)?")
COMMENT = re.compile(r"^(\s*)# ?")


class StepEditor(StepArea):
    BINDINGS: ClassVar = [
        Binding("ctrl+l", "fix", show=False, tooltip="Take the fix offered for the line"),
        Binding(
            "ctrl+underscore,ctrl+slash",
            "comment",
            show=False,
            key_display="^/",
            tooltip="Comment lines out or in",
        ),
        Binding("ctrl+@,ctrl+space", "complete", "Complete", show=False),
    ]

    class MenuClosed(Message):
        pass

    def __init__(self) -> None:
        self.handwriting = Handwriting()
        self.names: Sequence[str] = ()
        self._by_hand = False
        super().__init__()

    @property
    def row(self) -> int:
        return self.cursor_location[0]

    def open(self, text: str, handwriting: Handwriting) -> None:
        self.handwriting = handwriting
        self.clear_marks()
        self.set_faults({})
        with self.prevent(self.Changed):
            self.load_text(text)

    def edit(self, edit: Edit) -> EditResult:
        (top, start), (bottom, end) = edit.top, edit.bottom
        first, last = self.document[top], self.document[min(bottom, self.document.line_count - 1)]
        self.handwriting.edited(first, start, last, end, edit.text, self._by_hand)
        if grown := edit.text.count("\n") - (bottom - top):
            self.shift_marks(bottom + bool(end), grown)
        return super().edit(edit)

    def rewrite(self, text: str) -> None:
        """Become `text` in one step that can be undone."""
        if text != self.text:
            cursor = self.cursor_location
            self.history.checkpoint()
            self.replace(text, (0, 0), self.document.end)
            self.move_cursor(self.clamp_visitable(cursor))

    def add_line(self, text: str) -> int:
        """Write a step below the cursor, or on its line if that is empty, and give its row."""
        row, present = self.row, self.document[self.row]
        self.history.checkpoint()
        end = self.insert(f"\n{text}" if present.strip() else text, (row, len(present)))
        self.move_cursor(end.end_location)
        return self.row

    def go_to(self, row: int, column: int = 0) -> None:
        self.move_cursor(self.clamp_visitable((row, column)))
        self.focus()
        self.call_after_refresh(self.scroll_cursor_visible)

    def find(self, words: str, *, onward: bool) -> bool:
        """Select the next match, going round; without `onward`, the present one may stay."""
        pattern = re.compile(re.escape(words), re.IGNORECASE)
        row, column = max(self.selection) if onward else min(self.selection)
        count = self.document.line_count
        for step in range(count + 1):
            at = (row + step) % count
            if match := pattern.search(self.document[at], 0 if step else column):
                self.selection = Selection((at, match.start()), (at, match.end()))
                return True
        return False

    def on_key(self, event: events.Key) -> None:
        if self.menu and self._steer(self.menu, event.key):
            pass
        elif event.is_printable or event.key == "enter":
            text = event.character if event.is_printable else "\n"
            self._by_hand = True
            self.replace(text or "", *self.selection, maintain_selection_offset=False)
            self._by_hand = False
            self._offer(asked=False)
        else:
            return
        event.stop()
        event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        """A list from a ticket loses its bullets, numbers and empty lines."""
        event.stop()
        event.prevent_default()
        pasted = event.text.splitlines()
        if len(pasted) > 1:
            pasted = [LIST_MARKER.sub("", text.strip()) for text in pasted if text.strip()]
        ending = "\n" * event.text.endswith(("\n", "\r"))
        self.replace("\n".join(pasted) + ending, *self.selection, maintain_selection_offset=False)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        at = event.get_content_offset(self)
        if self.menu and at is not None and self.menu.region.contains_point(at):
            event.prevent_default()
            self.menu.index = self.menu.index_at(at.y)
            self._accept(self.menu)

    def watch_selection(self) -> None:
        self._close_menu()

    def on_resize(self) -> None:
        self._close_menu()
        self.call_after_refresh(self.scroll_cursor_visible)

    def on_blur(self) -> None:
        self._close_menu()

    def action_complete(self) -> None:
        self._offer(asked=True)

    def action_fix(self) -> None:
        error = self.parsed(self.row).error
        if error is None or error.fix is None:
            return
        old, new = self.document[self.row], error.fix
        head = _alike(old, new)
        tail = _alike(old[head:][::-1], new[head:][::-1])
        self.replace(new[head : len(new) - tail], (self.row, head), (self.row, len(old) - tail))
        self.move_cursor((self.row, len(new)))

    def action_comment(self) -> None:
        (top, _), (bottom, end) = sorted(self.selection)
        last = bottom - 1 if bottom > top and not end else bottom
        rows = [row for row in range(top, last + 1) if self.document[row].strip()]
        marks = [COMMENT.match(self.document[row]) for row in rows]
        for row, mark in zip(rows, marks, strict=True):
            if mark and all(marks):
                self.delete((row, mark.end(1)), (row, mark.end()))
            else:
                self.insert("# ", (row, 0))

    def _offer(self, *, asked: bool) -> None:
        row, column = self.cursor_location
        prefix = self.document[row][:column]
        if not asked and not (prefix.strip() and self.cursor_at_end_of_line):
            return
        items = offers(prefix, self.flows, self.names)
        if not asked and not self.parsed(row).error:
            items = [item for item in items if prefix[item.start :].strip()]
        if items:
            x, y = self.cursor_screen_offset - self.content_region.offset
            x -= column - items[0].start
            self.menu = Menu(items, x, y, *self.scrollable_content_region.size)
            self.refresh()

    def _steer(self, menu: Menu, key: str) -> bool:
        if key in ("up", "down"):
            menu.move(-1 if key == "up" else 1)
            self.refresh()
        elif key == "tab" or (key == "enter" and menu.steered):
            self._accept(menu)
        elif key == "escape":
            self._close_menu()
        else:
            return False
        return True

    def _accept(self, menu: Menu) -> None:
        item = menu.items[menu.index]
        start, end = (self.row, item.start), self.cursor_location
        self.replace(item.text, start, end, maintain_selection_offset=False)
        if item.kind == "flow" and (parameter := PLACEHOLDER.search(item.text)):
            first, last = (item.start + at for at in parameter.span())
            self.selection = Selection((self.row, first), (self.row, last))
        self._close_menu()

    def _close_menu(self) -> None:
        if self.menu:
            self.menu = None
            self.refresh()
            self.post_message(self.MenuClosed())


def _alike(first: str, second: str) -> int:
    """How many characters two texts share at their start."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(first), len(second)))
