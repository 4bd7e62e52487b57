"""The answer key as a form: what, expected and source, a row for each value."""

from dataclasses import dataclass
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Input, Static

from vibetest.model.text import counted
from vibetest.project import Answer, Review, editable
from vibetest.tui.look import BLANK, GOOD, MUTED, cell, line
from vibetest.tui.messages import GoTo
from vibetest.tui.widgets.fields import HandField
from vibetest.tui.widgets.rows import Rows

NO_CHECK = "No check yet. Write one, such as `Total should be ?`, then type its answer here."
ROOM_FOR_SOURCE = 16


class AnswerKey(Vertical):
    BINDINGS: ClassVar = [
        Binding("enter", "edit", "Type the value", priority=True),
        Binding("g", "go", "Go to its line"),
        Binding("escape", "cancel", "Cancel"),
    ]

    @dataclass
    class Typed(Message):
        answer: Answer
        text: str
        saving: bool
        """Save is leading the person through the blanks."""

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title = "Answer key"
        self._review: Review | None = None
        self._asked: Answer | None = None
        self._saving = False
        self._heading = Static(classes="heading")
        self.rows: Rows[Answer] = Rows(self._draw, empty=NO_CHECK)
        self._field = HandField(placeholder="Type it from the requirement")

    def compose(self) -> ComposeResult:
        self._field.display = False
        yield from (self._heading, self.rows, self._field)

    def show(self, review: Review | None) -> None:
        self._review = review
        self.rows.show(review.answers if review else ())
        blanks = sum(answer.blank for answer in self.rows.items)
        self.border_subtitle = line((f" {counted(blanks, 'blank')} ", BLANK)) if blanks else ""
        self._heading.display = bool(self.rows.items)
        self.on_resize()

    def ask(self, answer: Answer, *, saving: bool) -> None:
        """The field always starts empty."""
        self._asked, self._saving = answer, saving
        self.rows.point_where(lambda one: one == answer)
        self._field.value, self._field.display = "", True
        self._field.focus()

    def on_resize(self) -> None:
        heading = self._columns(self.size.width, line("What"), line("Expected"), "Source")
        self._heading.update(heading, layout=False)

    def on_descendant_blur(self) -> None:
        if self.app.app_focus and self.app.focused is not self._field and self.screen.is_active:
            self._field.display = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return (action == "cancel") == self._field.has_focus

    @on(Rows.Chosen)
    def action_edit(self) -> None:
        answer = self.rows.current
        if answer and self._review and editable(self._review, answer):
            self.ask(answer, saving=False)
        else:
            self.action_go()

    def action_go(self) -> None:
        if answer := self.rows.current:
            if answer.kind in ("table", "variable"):
                self.notify(f"This value is kept at {answer.place}.")
            else:
                self.screen.post_message(GoTo(answer.place))

    def action_cancel(self) -> None:
        self.rows.focus()

    @on(Input.Submitted)
    def _submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if self._asked and event.value.strip():
            self.rows.focus()
            self.post_message(self.Typed(self._asked, event.value, self._saving))

    def _draw(self, answer: Answer, width: int) -> Content:
        value = (" ? ", BLANK) if answer.blank else (answer.text, f"bold {GOOD}")
        what = line(answer.what)
        if answer.row:
            what = line((f"{answer.row}: ", MUTED), what)
        sources = self._review.document.sources if self._review else ()
        source = answer.place.file if answer.kind in ("flow", "table") else ", ".join(sources)
        return self._columns(width, what, line(value), source)

    def _columns(self, width: int, what: Content, value: Content, source: str) -> Content:
        """The source gets only the room that the other two leave."""
        sample = self.rows.items[:200]
        longest = max((len(one.text) for one in sample), default=0)
        values = min(max(longest, len("Expected")), width // 2) + 1
        whats = max((len(f"{one.row}: {one.what}") for one in sample), default=0)
        spare = min(width - values - whats, width * 2 // 5)
        sources = spare if spare >= ROOM_FOR_SOURCE else 0
        last = cell(sources, " ", (source, MUTED)) if sources else ""
        return line(cell(width - values - sources - 1, what), " ", cell(values, value), last)
