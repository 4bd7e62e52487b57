"""Small questions asked over the view."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Static

from vibetest.tui.look import Part, block, line
from vibetest.tui.widgets.fields import Field
from vibetest.tui.widgets.keys import KeyBar
from vibetest.tui.widgets.rows import Rows

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    """A titled box. Escape leaves it with None."""

    BINDINGS: ClassVar = [Binding("escape", "leave", "Cancel")]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.heading = title

    def compose(self) -> ComposeResult:
        with VerticalGroup(classes="dialog") as box:
            box.border_title = line(self.heading)
            yield from self.compose_body()
        yield KeyBar()

    def compose_body(self) -> ComposeResult:
        yield from ()

    def answer(self, result: T | None) -> None:
        """Close, unless a key pressed twice has done so already."""
        if self.is_current and self.app.screen is self:
            self.dismiss(result)

    def action_leave(self) -> None:
        self.answer(None)


class Prompt(Dialog[str]):
    BINDINGS: ClassVar = [Binding("enter", "submit", "OK", priority=True)]

    def __init__(self, title: str, words: Part = "", *, value: str = "", example: str = "") -> None:
        super().__init__(title)
        self._words, self._field = block(words), Field(value, example)
        self._field.select_on_focus = True

    def compose_body(self) -> ComposeResult:
        if self._words:
            yield Static(self._words, classes="words")
        yield self._field

    def action_submit(self) -> None:
        self.answer(self._field.value.strip())


class Confirm(Dialog[str]):
    """Gives the label of the button that was pressed."""

    BINDINGS: ClassVar = [
        Binding("left", "app.focus_previous", show=False),
        Binding("right", "app.focus_next", show=False),
    ]
    AUTO_FOCUS = "Button"

    def __init__(self, title: str, words: Part, *answers: str) -> None:
        super().__init__(title)
        self._words, self._answers = block(words), answers

    def compose_body(self) -> ComposeResult:
        yield VerticalScroll(Static(self._words), classes="words")
        yield buttons(*self._answers)

    @on(Button.Pressed)
    def _pressed(self, event: Button.Pressed) -> None:
        self.answer(event.button.name)


class Pick(Dialog[T]):
    BINDINGS: ClassVar = [Binding("enter", "choose", "Choose", priority=True)]

    def __init__(self, title: str, choices: Sequence[tuple[Content, T]], words: Part = "") -> None:
        super().__init__(title)
        self._words = block(words)
        self._rows: Rows[tuple[Content, T]] = Rows(lambda choice, _: choice[0])
        self._rows.show(choices)

    def compose_body(self) -> ComposeResult:
        if self._words:
            yield Static(self._words, classes="words")
        yield self._rows

    def action_choose(self) -> None:
        self._rows.action_choose()

    @on(Rows.Chosen)
    def _chosen(self, event: Rows.Chosen) -> None:
        self.answer(event.item[1])


def buttons(*labels: str) -> HorizontalGroup:
    made = (Button(line(label), name=label, compact=True) for label in labels)
    return HorizontalGroup(*made, classes="buttons")
