"""`Ask a person to …`, as a checklist."""

from collections.abc import Callable
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widgets import Button, Input, Static

from vibetest.model.steps import AskPerson
from vibetest.tui.look import GOOD, block, hint
from vibetest.tui.widgets.dialogs import Dialog, buttons
from vibetest.tui.widgets.fields import Field


class Task(Static, can_focus=True):
    BINDINGS: ClassVar = [Binding("space", "tick", "Tick")]

    def __init__(self, number: int, words: str) -> None:
        super().__init__()
        self._words = f" {number}. {words}"
        self._show(ticked=False)

    def action_tick(self) -> None:
        self._show(ticked=not self.ticked)
        if self.ticked:
            self.screen.focus_next()

    def on_click(self) -> None:
        self.action_tick()

    def _show(self, *, ticked: bool) -> None:
        self.ticked = ticked
        self.update(block(("[✓]", GOOD) if ticked else "[ ]", self._words))


class Handoff(Dialog[str]):
    """Gives the secret, or `done`. It opens unasked, so no stray key can answer it."""

    BINDINGS: ClassVar = [
        Binding("up", "app.focus_previous", show=False),
        Binding("down", "app.focus_next", show=False),
        Binding("escape", "nothing", show=False),
        Binding("ctrl+c", "leave", "I can't", priority=True),
    ]
    AUTO_FOCUS = "Task"

    def __init__(self, asker: str, ask: AskPerson, wanted: Callable[[], bool]) -> None:
        """It closes by itself once it is no longer `wanted`."""
        super().__init__(f"{asker} needs your hands")
        self._ask, self._wanted = ask, wanted
        self._secret = Field(placeholder=f"{ask.secret} (never shown or stored)", secret=True)

    def compose_body(self) -> ComposeResult:
        with VerticalScroll(classes="words", can_focus=False):
            yield from (Task(*item) for item in enumerate(self._ask.instructions, 1))
        if self._ask.secret:
            yield self._secret
        yield Static(hint("`space` ticks a step. Choose Done when all are."))
        yield buttons("Done", "I can't")

    def on_mount(self) -> None:
        self.set_interval(0.25, lambda: None if self._wanted() else self.answer(None))

    def on_key(self, event: events.Key) -> None:
        """Whoever was typing a step when this opened must not reach Done by its spaces."""
        if event.is_printable and event.key != "space":
            self.set_focus(self.query(Task).first())

    def action_nothing(self) -> None:
        pass

    @on(Input.Submitted)
    @on(Button.Pressed)
    def _answered(self, event: Input.Submitted | Button.Pressed) -> None:
        if event.control.name == "I can't":
            self.answer(None)
        elif not self._ask.secret:
            self.answer("done")
        elif self._secret.value.strip():
            self.answer(self._secret.value.strip())
        else:
            self._secret.focus()
