"""The desk holds the open document: it opens, keeps, watches, saves and runs it."""

import asyncio
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from textual import on

from vibetest.evidence import Blame, Verdict
from vibetest.model.faults import Fault, InvalidInput, Place
from vibetest.project import Document, Review, Spot, editable
from vibetest.project.saving import on_disk
from vibetest.tui.bench import Bench
from vibetest.tui.inspecting.inspector import Inspector
from vibetest.tui.inspecting.stepping import ByRow, Stepper, steps_by_row
from vibetest.tui.look import BAD, MUTED, WARN
from vibetest.tui.marks import fault_text
from vibetest.tui.messages import Changed, Opened, RunWanted
from vibetest.tui.tasks import reported, task
from vibetest.tui.writing.answer_key import AnswerKey
from vibetest.tui.writing.examples import Examples
from vibetest.tui.writing.form import Form
from vibetest.tui.writing.handwriting import Handwriting
from vibetest.tui.writing.keeping import new_name
from vibetest.tui.writing.layout import Layout
from vibetest.tui.writing.reviewing import reviewed, seal_standing
from vibetest.tui.writing.saving import Saving

PAUSE = 0.2
"""Seconds of quiet after a key before the whole document is reviewed and kept."""
WATCH_SECONDS = 1.0


@lru_cache(maxsize=1)
def _modified(document: Document) -> bool:
    return document.modified


class Desk(Layout):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._bench = bench
        self.file = new_name()
        self.saving = Saving(bench, self)
        self._stepper = Stepper(self.form.editor, self.inspector, self._steps_by_row)
        self._kept = Document()
        self._listed_unsaved = self._conflict = False

    def on_mount(self) -> None:
        self._show(self.file, Document(), Handwriting())
        self.set_interval(WATCH_SECONDS, self.watch_the_disk)

    def on_unmount(self) -> None:
        with suppress(OSError):
            self.keep()
        self._bench.keeper.close()

    @property
    def unsaved(self) -> bool:
        document = self.form.document
        if document.original is None:
            return document != Document(flow=document.flow, file=document.file)
        return not self.form.disabled and _modified(document)

    def open(self, file: str) -> None:
        """With its unsaved work, which another TUI may have left since it was last opened."""
        self.keep()
        if file != self.file or (not self.unsaved and file in self._bench.keeper.works()):
            self._load(file)

    def begin(self, document: Document, spot: Spot) -> None:
        if document.file:
            self.open(document.file)
            self.take(document)
        else:
            self.keep()
            self._show(new_name(), document, Handwriting())
            self._kept = Document()
        self.action_pane("key", focus=False)
        self.point_at(spot)

    def document_of(self, file: str) -> Document:
        self.open(file)
        return self.form.document

    def take(self, document: Document) -> None:
        """Another version of the open document."""
        self.form.take(document)
        if document.examples != self.examples.text:
            self.examples.open(document.examples, self.form.editor.handwriting)
        self._edited()

    def saved(self, document: Document) -> None:
        self._bench.keeper.discard(self.file)
        self.file, self._conflict = document.file, False
        self.take(document)
        self.post_message(Opened())
        self.screen.post_message(Changed())

    def revert(self) -> None:
        self._bench.keeper.discard(self.file)
        try:
            document = self._bench.project.load(self.file)
        except InvalidInput:
            self._load(self.file)
            return
        self.form.disabled = False
        self.form.notice(None)
        self.saved(document)

    def forget(self) -> None:
        self._bench.keeper.discard(self.file)
        self._show(new_name(), Document(), Handwriting())

    def keep(self) -> None:
        keeper, document = self._bench.keeper, self.form.document
        if document == self._kept:
            return
        if self.unsaved:
            keeper.keep(self.file, document, self.form.editor.handwriting)
        else:
            keeper.discard(self.file)
        self._kept = document

    def go_to(self, place: Place, failure: tuple[Verdict, Blame] | None = None) -> None:
        if place.file in self._bench.items:
            self.open(place.file)
        elif failure:
            self.open(failure[0].started.file)
        spot = None if self.form.disabled else self.review_now().spot(place)
        if failure:
            self.show_failure(failure)
        self.point_at(spot if spot and place.line else Spot("steps"))
        if failure and spot and place.line:
            self.form.editor.set_mark(spot.line, ("✗", BAD))

    def review_now(self) -> Review:
        review = reviewed(self._bench.project, self.form.document)
        self._show_review(review)
        return review

    def watch_the_disk(self) -> None:
        document = self.form.document
        with suppress(OSError):  # For one who types with no pause. The next pause reports this.
            self.keep()
        with reported(self):
            if self._bench.reread_settings():
                self._edited()
            changed = self.screen.is_active and self._bench.project.changed_on_disk(document)
            if changed and not self.unsaved:
                self.revert()
                self.screen.post_message(Changed())
            elif changed != self._conflict and self.screen.is_active:
                self._conflict = changed
                self._say_standing()

    @task
    async def action_save(self) -> None:
        if not self.form.disabled:
            await self.saving.save()

    @task
    async def action_run(self) -> None:
        if self.form.disabled:
            return
        ready = self.form.document.file and not self.unsaved and not self.review_now().lacks
        if ready or await self.saving.save():
            self.form.editor.clear_marks()
            self.form.notice(None)
            self.show_failure(None)
            self.action_pane("log", focus=False)
            self.form.editor.focus()
            self.screen.post_message(RunWanted([self.file], here=True))

    @task
    async def action_step(self, how: str) -> None:
        if not self.form.disabled:
            self.form.notice(None)
            self.action_pane("device", focus=False)
            await self._stepper.go(how)

    @on(Inspector.Stepping)
    def _stepping(self, message: Inspector.Stepping) -> None:
        self.action_step(message.how)

    @on(Inspector.Recorded)
    @task
    async def _recorded(self, message: Inspector.Recorded) -> None:
        await self._stepper.record(message.step, perform=message.perform)

    @on(AnswerKey.Typed)
    def _typed(self, message: AnswerKey.Typed) -> None:
        with reported(self):
            if message.answer in (review := self.review_now()).answers:
                self.saving.put(review, message.answer, message.text)
                self.form.notice(None)
            review = self.review_now()
            blanks = [one for one in review.answers if one.blank and editable(review, one)]
            if message.saving:
                self.action_save()
            elif blanks and message.answer.blank:
                self.key.ask(blanks[0], saving=False)

    @on(Examples.Changed)
    def _table_changed(self, message: Examples.Changed) -> None:
        self.form.set_examples(message.text)
        self._edited()

    @on(Form.Changed)
    def _edited(self) -> None:
        self._review_after(PAUSE)

    def _review_after(self, pause: float) -> None:
        work: Any = partial(self._catch_up, pause)
        self.run_worker(work, "review", "review", exclusive=True)

    async def _catch_up(self, pause: float) -> None:
        await asyncio.sleep(pause)
        if self.form.disabled:
            return
        with reported(self):
            self.keep()
            document = self.form.document
            review = await asyncio.to_thread(reviewed, self._bench.project, document)
            if document == self.form.document and not self.form.disabled:
                self._show_review(review)

    def _load(self, file: str) -> None:
        try:
            self._show(file, *self._bench.keeper.recover(self._bench.project, file))
        except InvalidInput as error:
            original = None
            with suppress(InvalidInput):
                original = on_disk(self._bench.project.folder, file)
            self._show(file, Document(file=file, original=original), Handwriting(), error.faults[0])

    def _show(
        self, file: str, document: Document, handwriting: Handwriting, fault: Fault | None = None
    ) -> None:
        self.file, self.review, self._conflict = file, None, False
        self.form.disabled = fault is not None
        self.form.open(document, handwriting)
        self.form.notice(fault_text(fault) if fault else None)
        self._kept = self.form.document
        self.examples.open(document.examples, handwriting)
        self.show_failure(None)
        self.key.show(None)
        self._say_standing()
        self.post_message(Opened())
        self._review_after(0)

    def _show_review(self, review: Review) -> None:
        if review.facts and not self.unsaved:
            self.form.editor.handwriting.vouch(self.form.editor.document.lines)
        self.follow(review)
        self._say_standing()

    def _say_standing(self) -> None:
        unsaved, review = self.unsaved, self.review
        if self.form.disabled or self._conflict:
            standing = ("! conflict: changed on disk" if self._conflict else "! ^g edits it", BAD)
        elif unsaved:
            standing = ("✎ not saved", WARN)
        elif review and self.form.document.file:
            standing = seal_standing(review)
        else:
            standing = ("", MUTED)
        self.form.say_title(standing)
        if unsaved != self._listed_unsaved or (unsaved and not self.form.document.file):
            self._listed_unsaved = unsaved
            self.screen.post_message(Changed())

    def _steps_by_row(self) -> ByRow:
        self.form.show_section("steps")
        return steps_by_row(self.review_now(), max(self.examples.table.cursor_row - 1, 0))
