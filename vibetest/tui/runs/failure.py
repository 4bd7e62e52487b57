"""One failure: expected, observed, whose fault it is, and the screen at that moment."""

import asyncio
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from vibetest.evidence import Blame, Store, Verdict
from vibetest.evidence.wording import WHOSE, notes_on, setting_of
from vibetest.model.screen import Rect, Screen
from vibetest.screen import Entry, outline
from vibetest.tui.inspecting.wireframe import Wireframe
from vibetest.tui.look import BAD, GOOD, MUTED, block, line, lines
from vibetest.tui.marks import outcome_mark
from vibetest.tui.outside import open_file


class FailurePane(Horizontal):
    BINDINGS: ClassVar = [Binding("o", "screenshot", "Screenshot")]

    def __init__(self, store: Store) -> None:
        super().__init__(classes="pane")
        self._store = store
        self._words, self._wireframe = Static(), Wireframe()
        self._screenshot = ""

    def compose(self) -> ComposeResult:
        yield VerticalScroll(self._words)
        yield self._wireframe

    def show(self, verdict: Verdict, blame: Blame) -> None:
        self.border_title = line(f"Failure: {verdict.title}")
        self._screenshot = blame.screenshot
        self._words.update(_account(verdict, blame))
        self._wireframe.show(None)
        self.run_worker(self._draw(verdict, blame), exclusive=True)

    def action_screenshot(self) -> None:
        if self._screenshot:
            open_file(self, self._store.path(self._screenshot))
        else:
            self.notify("No screenshot was taken of this failure.")

    async def _draw(self, verdict: Verdict, blame: Blame) -> None:
        screen, entries, rect = await asyncio.to_thread(self._read, verdict, blame)
        self._wireframe.display = screen is not None
        self._wireframe.show(screen, entries)
        self._wireframe.choose(rect)

    def _read(
        self, verdict: Verdict, blame: Blame
    ) -> tuple[Screen | None, list[Entry], Rect | None]:
        screen = self._store.screen(blame.tree, verdict.started.info.app) if blame.tree else None
        run = self._store.folder(verdict.batch).run(verdict.started.run) if verdict.batch else None
        failed = (step for step in (run.steps if run else ()) if step.failure == blame.failure)
        return screen, outline(screen) if screen else [], next((step.rect for step in failed), None)


def _account(verdict: Verdict, blame: Blame) -> Content:
    failure = blame.failure
    sign, style = outcome_mark(blame.outcome)
    rows = [line((f"{sign} {WHOSE[blame.outcome]}", f"bold {style}"), (f"  {failure.type}", MUTED))]
    if failure.step:
        rows.append(line((failure.step, "bold")))
    if failure.expected or failure.observed:
        rows.append(line(("expected  ", MUTED), (failure.expected, GOOD)))
        rows.append(line(("observed  ", MUTED), (failure.observed or "nothing", BAD)))
        rows.append(line((f"source    {', '.join(verdict.started.sources)}", MUTED)))
    rows += map(block, dict.fromkeys((failure.message, *blame.evidence)))
    if failure.suggestions:
        rows.append(line(("on the screen  ", MUTED), ", ".join(failure.suggestions)))
    setting = "; ".join([setting_of(verdict), *notes_on(verdict)])
    return lines([*rows, block((f"{blame.reason} ({setting})", MUTED))])
