"""The screen that holds the views and passes messages between them."""

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding
from textual.screen import Screen
from textual.widget import Widget

from vibetest.model.folder import Folder
from vibetest.tui.messages import Activity, Begin, Changed, GoTo, Happened, Listed, RunWanted
from vibetest.tui.tasks import task
from vibetest.tui.themes import DARK, LIGHT
from vibetest.tui.topbar import VIEWS, TopBar
from vibetest.tui.widgets.keys import KeyBar
from vibetest.tui.writing.view import ScenariosView

if TYPE_CHECKING:
    from vibetest.tui.bench import Bench


class Workspace(Screen[None]):
    AUTO_FOCUS = "Sidebar Rows"
    BINDINGS: ClassVar = [
        Binding("ctrl+c", "stop", "Stop", priority=True, tooltip="Stop the run or the session"),
        Binding("f1", "help", "Help", tooltip="Help and the language reference"),
        *(
            Binding(key.lower(), f"view('{name}')", show=False, tooltip=f"Go to {name}")
            for name, key in VIEWS.items()
        ),
        Binding("d", "devices", show=False, tooltip="Choose devices"),
        Binding("i", "inbox", show=False, tooltip="Agents' proposals"),
        Binding("h", "findings('history')", show=False, tooltip="History of builds"),
        Binding("p", "findings('proof')", show=False, tooltip="Proof that the checks can fail"),
        Binding("a", "findings('accessibility')", show=False, tooltip="Accessibility findings"),
        Binding("T", "theme", show=False, tooltip="Switch between the light and dark themes"),
    ]

    def __init__(self, folder: Folder) -> None:
        super().__init__()
        self.bar, self.scenarios = TopBar(folder.root.name), ScenariosView(folder)
        self.furnished = self._was_busy = False

    def compose(self) -> ComposeResult:
        yield from (self.bar, self.scenarios, KeyBar())

    async def furnish(self, bench: "Bench", first: str) -> None:
        """Bring in all that the first frame does without, and open the file `first`."""
        from vibetest.tui.inbox import Letterbox
        from vibetest.tui.requirements import RequirementsView
        from vibetest.tui.runs.view import RunsView

        self.bench = bench
        self.requirements, self.runs = RequirementsView(bench), RunsView(bench)
        self.requirements.display = self.runs.display = False
        self._letterbox = Letterbox(bench.project, self._proposed)
        with self.app.batch_update():
            await self.scenarios.furnish(bench, first)
            await self.mount(self.requirements, self.runs, self._letterbox)
        self.furnished = True
        self._say_activity()

    def on_unmount(self) -> None:
        if self.furnished:
            self.bench.hang_up()

    def commands(self) -> Iterator[SystemCommand]:
        """For the palette: every binding that has a tooltip, whichever view it belongs to."""
        seen = set()
        for widget in self.walk_children(Widget, with_self=True):
            for binding in Binding.make_bindings(widget.BINDINGS):
                if binding.tooltip and not binding.system and binding.tooltip not in seen:
                    seen.add(binding.tooltip)
                    act = partial(self._command, widget, binding.action)
                    key = self.app.get_key_display(binding)
                    yield SystemCommand(f"{binding.tooltip}  ({key})", "", act)

    @task
    async def leave(self) -> None:
        """Keep what is unsaved and end device work, and only then quit."""
        from vibetest.tui.widgets.dialogs import Confirm

        try:
            self.scenarios.desk.keep()
        except OSError as error:
            words = f"Your unsaved work can't be kept: {error.strerror}."
            if await self.app.push_screen_wait(Confirm("Quit", words, "Stay", "Quit")) != "Quit":
                return
        self.bench.hang_up()
        if self._busy:
            self.notify("Ending the session on the device…", timeout=60)
        await self.bench.end_session()
        while self.bench.run:
            await asyncio.sleep(0.05)
        self.app.exit()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "stop" or self._busy

    @task
    async def action_stop(self) -> None:
        if self.bench.run:
            self.bench.run.stop()
        self._say_activity()
        await self.bench.end_session()
        self._say_activity()

    def action_view(self, name: str) -> None:
        self._show(name)
        getattr(self, name).enter()

    def action_help(self) -> None:
        from vibetest.tui.help import Help

        self.app.push_screen(Help("keys"))

    def action_findings(self, page: str) -> None:
        from vibetest.tui.runs.findings import Findings

        self.app.push_screen(Findings(self.bench, page))

    def action_theme(self) -> None:
        self.app.theme = (LIGHT if self.app.current_theme.dark else DARK).name
        self.bench.prefer(theme=self.app.theme)

    @task
    async def action_devices(self) -> None:
        from vibetest.tui.runs.picker import Picker

        if choice := await self.app.push_screen_wait(Picker(self.bench, self.runs.picked)):
            self.bench.prefer(devices=choice.options.devices)
            await self.bench.end_session()
            self._say_activity()

    def action_inbox(self) -> None:
        self._letterbox.open(self.scenarios.desk.document_of)

    @on(GoTo)
    def _go_to(self, message: GoTo) -> None:
        self._show("scenarios")
        self.scenarios.desk.go_to(message.place, message.failure)

    @on(Begin)
    def _begin(self, message: Begin) -> None:
        self._show("scenarios")
        self.scenarios.desk.begin(message.document, message.spot)

    @on(RunWanted)
    def _run_wanted(self, message: RunWanted) -> None:
        if self.bench.run:
            self.notify("A run is under way. Ctrl+C stops it.")
        else:
            self._start_run(message)

    @task
    async def _start_run(self, message: RunWanted) -> None:
        if choice := await self.runs.choose(message.files, ask=message.ask):
            if not message.here:
                self.action_view("runs")
            await self.runs.run_chosen(choice)
            self.scenarios.learn()

    @on(Happened)
    def _happened(self, message: Happened) -> None:
        if message.events and not self.scenarios.desk.unsaved:
            self.scenarios.desk.mark(message.events)
        self.scenarios.desk.log_pane.catch_up()
        self.runs.log_pane.catch_up()

    @on(Changed)
    def _changed(self) -> None:
        self.scenarios.sidebar.reload()

    @on(Listed)
    def _listed(self) -> None:
        self.requirements.show_coverage()

    @on(Activity)
    def _say_activity(self) -> None:
        run, session, progress = self.bench.run, self.bench.session, self.runs.progress
        self.bar.devices = ", ".join(self.bench.devices) or "no device"
        self.bar.busy = f"◉ {session.device} · ^c ends" if session else ""
        if run:
            done = f"{len(progress.verdicts)}/{progress.planned}"
            self.bar.busy = "■ stopping…" if run.stopped else f"▶ {done} · ^c stops"
        self.bar.refresh()
        if self._busy != self._was_busy:
            self._was_busy = self._busy
            self.refresh_bindings()

    @property
    def _busy(self) -> bool:
        return self.furnished and bool(self.bench.run or self.bench.session)

    def _show(self, name: str) -> None:
        if name == "runs":
            self.app.clear_notifications()
        for one in VIEWS:
            getattr(self, one).display = one == name
        self.bar.view = name
        self.bar.refresh()

    def _proposed(self, count: int) -> None:
        if count > self.bar.proposals:
            self.notify("An agent has a proposal. Find it with ^p, or click the badge above.")
        self.bar.proposals = count
        self.bar.refresh()

    async def _command(self, widget: Widget, action: str) -> None:
        for name in VIEWS:
            if name != self.bar.view and getattr(self, name) in widget.ancestors_with_self:
                self.action_view(name)
        await widget.run_action(action)
