"""What agents leave for the person: proposals to read as diffs, and things to do by hand."""

from collections.abc import Callable
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Button, Static

from vibetest.model.steps import AskPerson
from vibetest.project import Document, Project, Spot
from vibetest.project.inbox import Draft, Inbox, Repair
from vibetest.tui.look import MUTED, block, diff_text, hint, line
from vibetest.tui.messages import Begin
from vibetest.tui.runs.handoff import Handoff
from vibetest.tui.tasks import reported, task
from vibetest.tui.widgets.dialogs import Dialog, buttons
from vibetest.tui.widgets.rows import Rows

Proposal = Draft | Repair
POLL_SECONDS = 1.0


class Letterbox(Widget):
    """Unseen. It counts the proposals, and puts each question to the person as it comes."""

    def __init__(self, project: Project, counted: Callable[[int], None]) -> None:
        super().__init__()
        self._inbox, self._counted = Inbox(project), counted
        self._names: list[str] = []
        self.display = False

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, self.look)
        self.look()

    def look(self) -> None:
        if (names := self._inbox.names()) != self._names:
            self._names = names
            self._counted(len(self._inbox.proposals()))
        if self._inbox.questions():
            self._put_questions()

    @task
    async def open(self, document_of: Callable[[str], Document]) -> None:
        """Show the proposals, and put the one that is accepted in the editor."""
        if proposal := await self.app.push_screen_wait(Proposals(self._inbox)):
            if isinstance(proposal, Draft):
                document, spot = proposal.document(), Spot("steps")
            else:
                document, spot = (
                    proposal.applied_to(document_of(proposal.place.file)),
                    proposal.spot,
                )
            self.screen.post_message(Begin(document, spot))
            self._inbox.dismiss(proposal.id)
        self.look()

    @task
    async def _put_questions(self) -> None:
        for question in self._inbox.questions()[:1]:

            def wanted(id: str = question.id) -> bool:
                return any(one.id == id for one in self._inbox.questions())

            handoff = Handoff(
                question.agent or "An agent", AskPerson(question.instructions), wanted
            )
            answer = await self.app.push_screen_wait(handoff)
            if wanted():
                self._inbox.answer(question.id, done=answer is not None)


class Proposals(Dialog[Proposal]):
    """Gives the one that is accepted."""

    BINDINGS: ClassVar = [Binding("a", "accept", "Accept"), Binding("x", "reject", "Reject")]

    def __init__(self, inbox: Inbox) -> None:
        super().__init__("Proposed by agents")
        self._inbox = inbox
        self._list: Rows[Proposal] = Rows(
            lambda one, _: line(one.title, (f"  {one.agent}", MUTED)), empty="Nothing is waiting."
        )
        self._list.show(inbox.proposals())
        self._diff = Static()

    def compose_body(self) -> ComposeResult:
        yield self._list
        yield VerticalScroll(self._diff, classes="words")
        yield Static(hint("Accepting only opens it in the editor. You type the answers and save."))
        yield buttons("Accept", "Reject", "Close")

    def on_mount(self) -> None:
        self._show_diff()

    def action_accept(self) -> None:
        self.answer(self._list.current)

    def action_reject(self) -> None:
        if self._list.current:
            with reported(self):
                self._inbox.dismiss(self._list.current.id)
            self._list.show(self._inbox.proposals())
            self._show_diff()

    @on(Rows.Highlighted)
    def _show_diff(self) -> None:
        one = self._list.current
        self._diff.update(block(f"{one.why}\n\n".lstrip(), diff_text(one.diff())) if one else "")

    @on(Button.Pressed)
    def _pressed(self, event: Button.Pressed) -> None:
        actions = {"Accept": self.action_accept, "Reject": self.action_reject}
        actions.get(event.button.name or "", self.action_leave)()
