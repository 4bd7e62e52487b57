"""The Scenarios view: the list beside the desk."""

import asyncio
from typing import TYPE_CHECKING, ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from vibetest.model.faults import Place
from vibetest.model.folder import Folder
from vibetest.tui.messages import Opened
from vibetest.tui.tasks import reported, task
from vibetest.tui.widgets.rows import Rows
from vibetest.tui.writing.pane_tabs import PANES
from vibetest.tui.writing.sidebar import Sidebar

if TYPE_CHECKING:
    from vibetest.tui.bench import Bench


class ScenariosView(Horizontal):
    BINDINGS: ClassVar = [
        Binding("ctrl+n", "file('new')", show=False, tooltip="New scenario"),
        Binding("ctrl+o", "search", show=False, tooltip="Open a scenario by name or tag"),
        Binding("escape", "browse", show=False),
        Binding("ctrl+s", "desk('save')", "Save", tooltip="Save and seal"),
        Binding("ctrl+r", "desk('run')", "Run", tooltip="Run this scenario"),
        Binding("ctrl+t", "desk('step', 'try')", "Try line", tooltip="Try the line on the device"),
        Binding("ctrl+d", "desk('step', 'step')", "Step", priority=True, tooltip="Step one line"),
        Binding("f10", "desk('step', 'up to cursor')", "To cursor", tooltip="Run to the cursor"),
        Binding("f12", "desk('step', 'go on')", "Go on", tooltip="Go on from the cursor"),
        Binding("ctrl+g", "file('edit')", "$EDITOR", tooltip="Edit in $EDITOR"),
        *(
            Binding(
                key.lower(),
                f"desk('pane', '{name}')",
                show=False,
                priority=True,
                tooltip=f"Show the pane: {title}",
            )
            for name, (key, title) in PANES.items()
        ),
    ]

    def __init__(self, folder: Folder) -> None:
        super().__init__(classes="-browsing")
        self.sidebar = Sidebar(folder)

    def compose(self) -> ComposeResult:
        yield self.sidebar

    async def furnish(self, bench: "Bench", first: str) -> None:
        from vibetest.tui.writing.desk import Desk
        from vibetest.tui.writing.filing import Filing

        self._bench, self.desk = bench, Desk(bench)
        self._filing = Filing(bench, self.desk)
        await self.mount(self.desk)
        await self.sidebar.furnish(bench)
        with reported(self):
            if first in bench.items:
                self.desk.go_to(Place(first))
            elif item := self.sidebar.rows.current:
                self.desk.open(item.file)
        self.learn()

    def enter(self) -> None:
        self.action_browse()

    def action_browse(self) -> None:
        self.add_class("-browsing")
        self.sidebar.rows.focus()

    def action_search(self) -> None:
        self.add_class("-browsing")
        self.sidebar.action_search()

    def action_desk(self, action: str, argument: str = "") -> None:
        getattr(self.desk, f"action_{action}")(*filter(None, [argument]))

    @task
    async def action_file(self, what: str) -> None:
        try:
            await getattr(self._filing, what)()
        finally:
            self.sidebar.reload()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if self.sidebar not in event.widget.ancestors:
            self.remove_class("-browsing")

    @task
    async def learn(self) -> None:
        """What to complete: the requirements' names, and those on the last run's screens."""
        from vibetest.tui.inspecting.recording import names_on

        rules = await asyncio.to_thread(self._bench.project.requirements)
        self.desk.form.suggest_sources([rule.source for rule in rules])
        for screen in await asyncio.to_thread(self._bench.store.last_screens):
            self._bench.learn(await asyncio.to_thread(names_on, screen))

    @on(Sidebar.Asked)
    def _asked(self, message: Sidebar.Asked) -> None:
        self.action_file(message.what)

    @on(Opened)
    def _opened(self) -> None:
        self.sidebar.follow(self.desk.file)

    @on(Rows.Highlighted)
    @on(Rows.Chosen)
    def _picked(self, event: Rows.Highlighted | Rows.Chosen) -> None:
        item = self.sidebar.rows.current
        if event.rows is self.sidebar.rows and item and item.file == event.item.file:
            with reported(self):
                self.desk.open(item.file)
                if isinstance(event, Rows.Chosen) and not self.desk.form.disabled:
                    self.desk.form.editor.focus()
