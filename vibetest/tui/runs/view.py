"""The Runs view: it starts a batch, shows it as it goes, and keeps its failures to hand."""

import asyncio
import time
from collections.abc import Callable, Sequence
from functools import partial
from textwrap import shorten
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.content import Content

from vibetest.evidence import Batch, Blame, Verdict, totals
from vibetest.evidence.wording import WHOSE, local_time
from vibetest.model.events import Event, Listener, PreflightChecked
from vibetest.model.failures import FailureType, Outcome
from vibetest.model.faults import Place
from vibetest.model.plan import Plan
from vibetest.run import Controls, Job, Options, run_jobs, run_plans
from vibetest.tui.bench import Bench
from vibetest.tui.look import MUTED, line
from vibetest.tui.marks import STATUS_MARKS, outcome_label, outcome_mark
from vibetest.tui.messages import Activity, Changed, GoTo, Happened, RunWanted
from vibetest.tui.outside import open_file
from vibetest.tui.runs.grid import Grid
from vibetest.tui.runs.link import Link
from vibetest.tui.runs.log_pane import LogPane
from vibetest.tui.runs.logbook import Entry
from vibetest.tui.runs.picker import Choice, Picker
from vibetest.tui.runs.progress import Progress
from vibetest.tui.tasks import task
from vibetest.tui.widgets.dialogs import Confirm
from vibetest.tui.widgets.rows import Rows, pane

Failing = tuple[Verdict, Blame]
Runner = Callable[[Options, Controls, Listener], Batch]
MOST_TOASTED = 200


class RunsView(Container):
    BINDINGS: ClassVar = [
        Binding("r,ctrl+r", "run", "Run…", tooltip="Run scenarios on devices…"),
        Binding("R", "again", "Re-run failures", tooltip="Re-run the failures"),
        Binding("h", "screen.findings('history')", "History"),
        Binding("p", "screen.findings('proof')", "Proof"),
        Binding("a", "screen.findings('accessibility')", "Accessibility"),
        Binding("o", "report", "Report", tooltip="Open the HTML report"),
    ]

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.progress = Progress()
        self.finished: Batch | None = None
        self.picked = self._ran_with = Options()
        self._grid, self.log_pane = Grid(), LogPane(bench.book)
        self._preflight: Rows[PreflightChecked] = Rows(
            self._check_row,
            empty="The device, the app and the build are checked here, before any step.",
        )
        self._failures: Rows[Failing] = Rows(_failure_row, empty="None.")

    def compose(self) -> ComposeResult:
        yield self._grid
        yield pane("Preflight", self._preflight, "preflight")
        yield pane("Failures", self._failures, "failures")
        yield self.log_pane

    @task
    async def on_mount(self) -> None:
        store = self._bench.store
        if latest := await asyncio.to_thread(store.latest_id):
            batch = await asyncio.to_thread(store.batch, latest)
            progress = await asyncio.to_thread(Progress.of, batch)
            if not self.progress.titles:
                self._show(progress, batch)

    def enter(self) -> None:
        (self._failures if self._failures.items else self._grid.rows).focus()

    async def choose(self, files: Sequence[str], *, ask: bool) -> Choice | None:
        """Unless asked, each file runs once on the devices chosen last."""
        bench = self._bench
        if not ask:
            return Choice(list(files), Options(tuple(bench.devices)))
        if not (runnable := [item for item in bench.items.values() if item.runnable]):
            self.notify("No scenario is finished yet. Ctrl+S says what one lacks.")
            return None
        picker = Picker(bench, self.picked, runnable, {*(files or bench.items)})
        if choice := await self.app.push_screen_wait(picker):
            self.picked = choice.options
            bench.prefer(devices=choice.options.devices)
        return choice

    async def run_chosen(self, choice: Choice) -> None:
        plans, options = await self._plans(choice.files), choice.options
        progress = Progress(options.devices)
        for plan in plans:
            progress.expect(plan, () if options.split else options.devices)
        await self._run(progress, options, partial(run_plans, self._bench.project, plans))

    def action_run(self) -> None:
        files = list({file for file, _ in self.progress.titles})
        self.screen.post_message(RunWanted(files, ask=True))

    @task
    async def action_again(self) -> None:
        """Each once, where it failed, and against the same build."""
        failed = {(*one.case[:2], one.device) for one in self.progress.verdicts if not one.passed}
        if self._bench.run or not failed:
            self.notify("A run is under way." if self._bench.run else "Nothing failed.")
            return
        plans = await self._plans(sorted({file for file, _, _ in failed}))
        # A row whose cells were mended has a new name, so its whole scenario stands in for it.
        rows = {(plan.file, plan.row) for plan in plans}
        wanted = {(file, row if (file, row) in rows else None, name) for file, row, name in failed}
        jobs = [
            Job(plan, name)
            for plan in plans
            for name in self.progress.devices
            if {(plan.file, plan.row, name), (plan.file, None, name)} & wanted
        ]
        progress = Progress()
        for job in jobs:
            progress.expect(job.plan, [job.device])
        await self._run(progress, self._ran_with, partial(run_jobs, self._bench.project, jobs))

    @task
    async def action_report(self) -> None:
        from vibetest.evidence.page import write_page

        store = self._bench.store
        page = await asyncio.to_thread(lambda: write_page(store, self.finished or store.batch()))
        open_file(self, page)

    @on(Rows.Chosen)
    def _chosen(self, event: Rows.Chosen) -> None:
        event.stop()
        if event.rows is self._failures:
            self._go_to(*event.item)
        elif event.rows is self._grid.rows:
            failing = [one for one in self._failures.items if one[0].case[:2] == event.item]
            if failing:
                self._go_to(*failing[0])
            else:
                self.screen.post_message(GoTo(Place(event.item[0])))
        elif event.item.screenshot:
            open_file(self, self._bench.store.path(event.item.screenshot))
        else:
            self.notify(event.item.detail, title=event.item.item)

    def _go_to(self, verdict: Verdict, blame: Blame) -> None:
        place = blame.failure.place
        self.screen.post_message(
            GoTo(place if place.file else Place(verdict.case[0]), (verdict, blame))
        )

    async def _plans(self, files: Sequence[str]) -> list[Plan]:
        """Empty if some are drafts and the person won't have that."""
        self._bench.require_settings()
        project = self._bench.project
        paths = [project.root / file for file in files]
        plans = await asyncio.to_thread(project.plans, paths, draft=True)
        if drafts := list(dict.fromkeys(plan.scenario for plan in plans if plan.seal is None)):
            words = "\n".join(["A draft's result never counts in the gate.\n", *drafts])
            question = Confirm("Not sealed", words, "Cancel", "Run as draft")
            if await self.app.push_screen_wait(question) != "Run as draft":
                return []
        return plans

    async def _run(self, progress: Progress, options: Options, run: Runner) -> None:
        if not progress.titles or self._bench.run:
            return
        link = Link(self, self._take)
        self._bench.run, before = link, (self.progress, self.finished)
        try:
            await self._bench.end_session()
            self._bench.book.clear()
            self._show(progress, None)
            batch = await asyncio.to_thread(run, options, link.controls, link.listen)
            self._ran_with = options
            link.flush()
            before = await asyncio.to_thread(Progress.of, batch, progress), batch
            self._announce(batch, stopped=link.stopped)
        finally:
            link.close()
            self._bench.run = None
            if self.is_attached:
                self._show(*before)
                self.screen.post_message(Changed())

    def _take(self, events: list[Event]) -> None:
        book = self._bench.book
        for event in events:
            book.record(event)
            if verdict := self.progress.take(event):
                book.conclude(verdict, event.at)
        self._show(self.progress, None)
        self.screen.post_message(Happened(events))

    def _announce(self, batch: Batch, *, stopped: bool) -> None:
        words = f"{totals(batch)} in {batch.seconds:.1f} s. {batch.problem}".strip()
        sign, style = outcome_mark(batch.outcome)
        self._bench.book.write(Entry(time.time(), "", (sign, f"bold {style}"), words))
        self.screen.post_message(Happened(()))
        if stopped and batch.outcome is not Outcome.PASSED:
            self.notify("A run that was stopped is never a pass.", title="Stopped")
        elif batch.outcome is not Outcome.PASSED and not self.display:
            blames = (blame for verdict in batch.verdicts for blame in verdict.blames)
            first = next((one for one in blames if one.outcome is batch.outcome), None)
            what = "".join(_in_brief(first)) if first else batch.problem
            advice = f"{shorten(what, MOST_TOASTED)}\nF4 lists the failures, and Enter opens one."
            self.notify(advice.strip(), title=WHOSE[batch.outcome], severity="error", timeout=10)

    def _show(self, progress: Progress, batch: Batch | None) -> None:
        self.progress, self.finished = progress, batch
        self._grid.show(progress)
        self._preflight.show(sorted(progress.preflight.values(), key=lambda check: check.device))
        self._failures.show([(one, blame) for one in progress.verdicts for blame in one.blames])
        ended = batch and batch.verdicts and local_time(batch.verdicts[-1].started.at)
        self._grid.border_subtitle = line(f"{totals(batch)} · {ended}") if batch and ended else ""
        self.screen.post_message(Activity())

    def _check_row(self, check: PreflightChecked, _: int) -> Content:
        sign, style = STATUS_MARKS[check.status]
        device = f"{check.device} " * (len(self.progress.devices) > 1)
        detail = check.detail + "; enter opens it" * bool(check.screenshot)
        return line((f"{sign} ", style), (device, MUTED), check.item, (f"  {detail}", MUTED))


def _in_brief(blame: Blame) -> tuple[str, str]:
    """The step, if there was one, and what went wrong."""
    failure = blame.failure
    seen = failure.observed and failure.type is not FailureType.ELEMENT_NOT_FOUND
    what = f"observed {failure.observed}" if seen else failure.message
    return f"{failure.step}: " if failure.step else "", what


def _failure_row(failing: Failing, _: int) -> Content:
    verdict, blame = failing
    step, what = _in_brief(blame)
    where = f"  {verdict.title} on {verdict.device}"
    return line(outcome_label(blame.outcome), "  ", step, (what, "bold"), (where, MUTED))
