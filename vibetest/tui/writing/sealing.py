"""The last step of a save: what changed beside the requirement, and what must still be typed."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.containers import Container, VerticalGroup, VerticalScroll
from textual.content import Content
from textual.widgets import Button, Input, Static

from vibetest.project import Answer, Change, Review, editable
from vibetest.tui.look import BAD, MUTED, WARN, block, diff_text, line, lines
from vibetest.tui.widgets.dialogs import Dialog, buttons
from vibetest.tui.widgets.fields import HandField
from vibetest.tui.widgets.keys import KeyBar
from vibetest.tui.writing.requirement_pane import RequirementPane

WHY = (
    "This is what a failing run just saw, and the requirement hasn't changed. "
    "Why is the new value right? Reports will show your reason."
)


class Confirmed(NamedTuple):
    reason: str


class Corrected(NamedTuple):
    """The person typed, twice, another value than the file's."""

    answer: Answer
    text: str


class Sealing(Dialog[Confirmed | Corrected]):
    """Each value that is typed to match goes into `typed`."""

    AUTO_FOCUS = ""

    def __init__(
        self, review: Review, changes: Sequence[Change], typed: set[Answer], suspects: list[Answer]
    ) -> None:
        super().__init__(f"Seal {review.document.name}")
        self._review, self._changes, self._typed, self._suspects = review, changes, typed, suspects
        self._due = [answer for answer in review.hidden if answer not in typed]
        self._total, self._differing = len(self._due), ""
        self._words, self._field, self._buttons = Static(), HandField(), buttons("Seal", "Cancel")

    def compose(self) -> ComposeResult:
        with Container(id="sides"):
            with VerticalScroll(Static(self._diff()), classes="pane") as changed:
                resealing = self._review.seal.version
                changed.border_title = "Changed since the last seal" if resealing else "To seal"
            yield RequirementPane()
        with VerticalGroup(self._words, self._field, self._buttons, id="asked") as asked:
            asked.border_title = line(self.heading)
        yield KeyBar()

    def on_mount(self) -> None:
        self.app.clear_notifications()  # One may hold what a run observed.
        self.query_one(RequirementPane).show(self._review.requirements)
        self._ask()

    @on(Input.Submitted)
    def _submitted(self, event: Input.Submitted) -> None:
        text = event.value.strip()
        if not text:
            return
        if not self._due:
            self.answer(Confirmed(text))
            return
        answer = self._due[0]
        if answer.matches(text, self._review.library.settings.locale):
            self._typed.add(self._due.pop(0))
            self._differing = ""
        elif text == self._differing and editable(self._review, answer):
            self.answer(Corrected(answer, text))
            return
        else:
            self._differing = text
        self._ask()

    @on(Button.Pressed)
    def _pressed(self, event: Button.Pressed) -> None:
        self.answer(Confirmed("") if event.button.name == "Seal" else None)

    def _ask(self) -> None:
        typing = bool(self._due or self._suspects)
        self._field.value, self._field.display, self._buttons.display = "", typing, not typing
        (self._field if typing else self._buttons.children[0]).focus()
        self._words.update(self._question())

    def _question(self) -> Content:
        if not self._due:
            titles = [line((one.title, "bold")) for one in self._suspects[:3]]
            agreed = block("Do the changes agree with the requirement?")
            return lines([*titles, block((WHY, WARN))]) if titles else agreed
        answer = self._due[0]
        count = (
            f"Type it from the requirement, {self._total - len(self._due) + 1} of {self._total}: "
        )
        way_out = f"Mend it at {answer.place}, or try again."
        if editable(self._review, answer):
            way_out = "Type it again to use yours, or try another."
        problem = f"\n✗ The file doesn't say {self._differing}. {way_out}" * bool(self._differing)
        problem += "\n  A currency or percent sign counts." * bool(self._differing)
        return block((count, MUTED), (answer.title, "bold"), (problem, BAD))

    def _diff(self) -> Content:
        rows = []
        for part, found in groupby(self._changes, lambda change: change.part):
            if part != "requirements" or self._review.seal.version:
                diff = diff_text(text for change in found for text in change.lines())
                rows += [line((part.title(), "bold")), diff]
        return lines(rows)
