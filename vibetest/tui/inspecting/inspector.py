"""The inspector: a live wireframe of the device beside its elements. It owns the session."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.message import Message

from vibetest.model.events import Event, StepEnded
from vibetest.model.failures import Failed, FailureType
from vibetest.model.files import write_whole
from vibetest.model.plan import PlannedStep
from vibetest.model.screen import Screen
from vibetest.model.steps import Back, Direction, Scroll, Step
from vibetest.run import device_named
from vibetest.screen import Entry
from vibetest.tui.bench import Bench
from vibetest.tui.inspecting.live import LiveSession
from vibetest.tui.inspecting.recording import action_on, check_on, names_on, without_labels
from vibetest.tui.inspecting.wireframe import Wireframe
from vibetest.tui.look import MUTED, WARN, cell, line, tab
from vibetest.tui.messages import Activity, Happened
from vibetest.tui.outside import open_file
from vibetest.tui.runs.link import Link
from vibetest.tui.runs.logbook import details
from vibetest.tui.tasks import task
from vibetest.tui.widgets.bar import Bar
from vibetest.tui.widgets.rows import Rows

LOOK_SECONDS = 1.5
CLOSED = (
    "`enter` opens the app on the device. Then choosing an element does it and writes the step."
)
STEPPING = {"t": "try", "s": "step", "u": "up to cursor", "g": "go on"}


class Inspector(Vertical):
    BINDINGS: ClassVar = [
        Binding("enter", "choose", "Do and write", priority=True),
        Binding("c", "check", "Check"),
        Binding("b", "back", "Back"),
        Binding("right_square_bracket", "peek('down')", "Scroll", key_display="[ ]"),
        Binding("left_square_bracket", "peek('up')", show=False),
        Binding("o", "screenshot", "Screenshot"),
        Binding("x", "screen.stop", "End"),
        *(Binding(key, f"stepping('{name}')", show=False) for key, name in STEPPING.items()),
    ]

    @dataclass
    class Recorded(Message):
        step: Step
        perform: bool

    @dataclass
    class Stepping(Message):
        how: str

    def __init__(self, bench: Bench) -> None:
        super().__init__(classes="pane")
        self.border_title = "Device"
        self._bench = bench
        self._busy = False
        self._shown: Screen | None = None
        self._wireframe = Wireframe()
        self.rows: Rows[Entry] = Rows(_entry_row, empty=CLOSED)

    def compose(self) -> ComposeResult:
        yield Horizontal(self._wireframe, self.rows)
        bar = (
            tab(key, name.capitalize(), f"app.simulate_key('{key}')", chosen=False)
            for key, name in STEPPING.items()
        )
        yield Bar(line(*bar))

    def on_mount(self) -> None:
        self._wireframe.display = False
        self.set_interval(LOOK_SECONDS, self._keep_looking)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Nothing can be chosen from a screen that is about to change."""
        return not (self._busy and action in ("choose", "check", "back"))

    def on_mouse_down(self) -> None:
        self.screen.set_focus(self.rows)

    @asynccontextmanager
    async def working(self) -> AsyncIterator[LiveSession]:
        """Have the session to oneself, opening it if need be, and draw the screen afterwards."""
        if self._busy or self._bench.run:
            raise Failed.of(FailureType.DEVICE_BUSY, "The device is at work. Ctrl+C stops it.")
        self._busy = True
        self.app.clear_notifications()
        try:
            session = self._bench.session or await self._open()
            self.border_subtitle = "working…"
            yield session
            await self._look(session)
        except Failed as error:
            if error.failure.type is not FailureType.UNREADABLE_SCREEN:
                await self._bench.end_session()
            if error.failure.type is not FailureType.INTERRUPTED:
                raise
        finally:
            self._busy = False
            self._say_state()
            self.refresh_bindings()

    async def perform(self, planned: Sequence[PlannedStep]) -> list[StepEnded]:
        async with self.working() as session:
            ended = await session.perform(planned)
        return ended if self._bench.session else []

    @task
    async def action_choose(self) -> None:
        entry = self.rows.current
        if entry is None or self._bench.session is None:
            await self.perform(())
        elif entry.target is None:
            self.notify("No words name this alone. Give it a label or an id in the app.")
        elif step := await action_on(entry.element, entry.target, self.app):
            self.post_message(self.Recorded(step, perform=True))

    def action_check(self) -> None:
        if self.rows.current and self._shown:
            check = check_on(self.rows.current, self.rows.items, self._shown)
            self.post_message(self.Recorded(check, perform=False))

    def action_back(self) -> None:
        if self._bench.session:
            self.post_message(self.Recorded(Back(), perform=True))

    @task
    async def action_peek(self, direction: str) -> None:
        """Not written down, since steps scroll to their targets by themselves."""
        await self.perform([PlannedStep(Scroll(Direction(direction)), f"Scroll {direction}")])

    def action_stepping(self, how: str) -> None:
        self.post_message(self.Stepping(how))

    @task
    async def action_screenshot(self) -> None:
        async with self.working() as session:
            path = self._bench.project.state / "screenshot.png"
            write_whole(path, await session.screenshot(), durable=False)
            open_file(self, path)

    @on(Rows.Highlighted)
    def _highlighted(self) -> None:
        self._wireframe.choose(self.rows.current.element.rect if self.rows.current else None)

    @on(Rows.Chosen)
    def _chosen(self) -> None:
        if not self._busy:
            self.action_choose()

    @on(Wireframe.Pointed)
    def _pointed(self, event: Wireframe.Pointed) -> None:
        if self.rows.point_where(lambda entry: entry.element == event.element):
            self._highlighted()
            if event.twice:
                self._chosen()

    async def _open(self) -> LiveSession:
        bench = self._bench
        bench.require_settings()
        name = device_named(bench.project, next(iter(bench.devices), None)).name
        session = bench.session = LiveSession(bench.project, name, Link(self, self._take))
        bench.book.clear()
        self.border_subtitle = "connecting…"
        self.screen.post_message(Activity())
        await session.connect()
        return session

    def _take(self, events: list[Event]) -> None:
        for event in events:
            self._bench.book.record(event)
            if isinstance(event, StepEnded) and event.failure:
                words = "\n".join(details(event.failure))
                self.notify(words, title=event.text, severity="error")
        self.screen.post_message(Happened(()))

    @task
    async def _keep_looking(self) -> None:
        session = self._bench.session
        if session and self.display and self.screen.is_active and not self._busy:
            try:
                await self._look(session)
            except Failed as error:
                passing = error.failure.type is FailureType.UNREADABLE_SCREEN
                if not (passing or session.link.stopped):
                    self.notify(str(error), title="The session has ended", severity="error")
                    await self._bench.end_session()
        self._say_state()

    async def _look(self, session: LiveSession) -> None:
        screen, entries = await session.look()
        if screen == self._shown:
            return
        self._shown, before = screen, self.rows.current
        self.rows.show(without_labels(entries))
        if not (before and self.rows.point_where(lambda entry: entry.target == before.target)):
            self.rows.point_at(0)
        self._wireframe.show(screen, entries)
        self._highlighted()
        self._bench.learn(await asyncio.to_thread(names_on, screen))

    def _say_state(self) -> None:
        session = self._bench.session
        if not self._busy:
            self.border_subtitle = line(f"live on {session.device}") if session else ""
        self._wireframe.display = session is not None
        if session is None and self._shown:
            self._shown = None
            self.rows.show(())
        self.screen.post_message(Activity())


def _entry_row(entry: Entry, _: int) -> Content:
    element = entry.element
    name = entry.target.name if entry.target else ""
    return line(
        cell(9, (element.role.split()[0], MUTED)),
        name or element.text or element.label,
        (f"  {entry.value}", MUTED),
        ("  disabled" * (not element.enabled) + "  no name" * (entry.target is None), WARN),
    )
