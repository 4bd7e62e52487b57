"""The form and the panes around it: which shows, and what each makes of a review."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Container
from textual.widget import Widget

from vibetest.evidence import Blame, Verdict
from vibetest.model.events import Event, RunStarted, Status, StepEnded, StepStarted
from vibetest.project import Review, Spot
from vibetest.tui.bench import Bench
from vibetest.tui.inspecting.inspector import Inspector
from vibetest.tui.marks import RUNNING, STATUS_MARKS
from vibetest.tui.runs.failure import FailurePane
from vibetest.tui.runs.log_pane import LogPane
from vibetest.tui.writing.answer_key import AnswerKey
from vibetest.tui.writing.dry_run import DryRun
from vibetest.tui.writing.examples import Examples
from vibetest.tui.writing.form import SECTIONS, Form
from vibetest.tui.writing.pane_tabs import PaneTabs
from vibetest.tui.writing.requirement_pane import RequirementPane
from vibetest.tui.writing.reviewing import faults_by_row, line_numbers, unsupplied


class Layout(Container):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.review: Review | None = None
        self.form, self.key, self.examples = Form(), AnswerKey(), Examples()
        self.form.editor.names = bench.names
        self.dry_run, self.inspector = DryRun(bench), Inspector(bench)
        self.failure, self.requirement = FailurePane(bench.store), RequirementPane()
        self._tabs, self.log_pane = PaneTabs(), LogPane(bench.book)
        self._panes: dict[str, Widget] = {
            "key": self.key,
            "examples": self.examples,
            "plan": self.dry_run,
            "device": self.inspector,
            "failure": self.failure,
            "log": self.log_pane,
        }

    def compose(self) -> ComposeResult:
        yield from (self.form, self._tabs)
        yield from (pane.add_class("side") for pane in self._panes.values())
        yield self.requirement

    def on_resize(self) -> None:
        self.action_pane(self._tabs.chosen, focus=False)

    def action_pane(self, name: str, focus: bool = True) -> None:
        beside = "key" if name == "log" and self.screen.has_class("-wide") else name
        for one, pane in self._panes.items():
            pane.set_class(one == beside, "-chosen")
        self.set_class(name in ("plan", "device", "log", "failure"), "-alone")
        self.set_class(name in ("plan", "device", "failure"), "-roomy")
        self._tabs.chosen = name
        self._tabs.refresh()
        if focus:
            self._panes[name].query("Rows, DataTable, VerticalScroll").first().focus()

    def point_at(self, spot: Spot) -> None:
        if spot.field == "examples":
            self.action_pane("examples")
            return
        if spot.field not in SECTIONS:
            self.action_pane("key", focus=False)
        self.form.go_to(spot)

    def show_failure(self, failure: tuple[Verdict, Blame] | None) -> None:
        self._tabs.has_failure = failure is not None
        if failure:
            self.failure.show(*failure)
        chosen = self._tabs.chosen.replace("failure", "key")
        self.action_pane("failure" if failure else chosen, focus=False)

    def follow(self, review: Review) -> None:
        self.review, editor = review, self.form.editor
        editor.flows = review.library.flow_names
        editor.numbers = line_numbers(review, self.form.section)
        editor.set_faults(faults_by_row(review, self.form.section, editor.document.line_count))
        self.form.say_status()
        self.key.show(review)
        self.requirement.show(review.requirements)
        self.dry_run.show(review.plans)
        self.examples.wanted = unsupplied(review)

    def mark(self, events: Sequence[Event]) -> None:
        """Show a run's progress in the gutter. A line that fails for any row stays failed."""
        editor, review, failed = self.form.editor, self.review, STATUS_MARKS[Status.FAILED]
        if review is None:
            return
        for event in events:
            if isinstance(event, RunStarted) and event.file == review.document.file:
                editor.clear_marks(keep=failed)
            elif isinstance(event, StepStarted | StepEnded):
                spot = review.spot(event.place)
                mark = STATUS_MARKS[event.status] if isinstance(event, StepEnded) else RUNNING
                if spot and spot.field == self.form.section and editor.mark_at(spot.line) != failed:
                    editor.set_mark(spot.line, mark)
