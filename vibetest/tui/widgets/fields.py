"""One-line inputs."""

from typing import ClassVar

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.widgets import Input

from vibetest.tui.look import in_place


class _Tamed(Highlighter):
    def highlight(self, text: Text) -> None:
        text.plain = in_place(text.plain)


class Field(Input):
    def __init__(
        self, value: str = "", placeholder: str = "", *, id: str | None = None, secret: bool = False
    ) -> None:
        super().__init__(
            value, placeholder, _Tamed(), secret, id=id, compact=True, select_on_focus=False
        )
        self.cursor_blink = False


class HandField(Field):
    """Takes an expected value, so it takes only keys: nothing is pasted or completed into it."""

    BINDINGS: ClassVar = [
        Binding("pagedown", "read(1)", "Scroll the requirement", key_display="pgup/dn"),
        Binding("pageup", "read(-1)", show=False),
    ]

    def action_read(self, pages: int) -> None:
        pane = self.screen.query_one("RequirementPane")
        pane.scroll_relative(y=pages * max(pane.size.height - 1, 1), animate=False)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.prevent_default()
        self.action_paste()

    def action_paste(self) -> None:
        self.notify("Type it from the requirement.", title="Not pasted", severity="warning")


class SearchField(Field):
    """Shown only while it is in use. Escape submits it empty."""

    BINDINGS: ClassVar = [Binding("escape", "close", "Close")]

    def open(self) -> None:
        self.display = True
        self.focus()
        self.select_all()

    def action_close(self) -> None:
        self.post_message(self.Submitted(self, ""))
        self.value = ""
        self.display = False


class CellField(Field):
    """Shown while a cell is edited. It knows whether all that it holds was typed by hand."""

    BINDINGS: ClassVar = [Binding("escape", "app.focus_previous", "Cancel")]
    by_hand = False

    def edit(self, value: str, placeholder: str) -> None:
        self.value, self.placeholder = value, in_place(placeholder)
        self.by_hand, self.display = not value, True
        self.focus()
        self.select_all()

    def replace(self, text: str, start: int, end: int) -> None:
        self.by_hand |= abs(end - start) >= len(self.value)
        super().replace(text, start, end)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.prevent_default()
        self._paste(" ".join(event.text.splitlines()))

    def action_paste(self) -> None:
        self._paste(self.app.clipboard)

    def on_blur(self) -> None:
        self.display &= not self.app.app_focus

    def _paste(self, text: str) -> None:
        self.replace(text, *self.selection)
        self.by_hand = False
