"""The list of scenarios: search, tags, and making, renaming, copying and deleting them."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import Input

from vibetest.model.folder import Folder
from vibetest.model.text import counted
from vibetest.tui.items import Item, item_row, matching, tag_word, unread
from vibetest.tui.look import MUTED, line
from vibetest.tui.messages import Listed, RunWanted
from vibetest.tui.tasks import task
from vibetest.tui.widgets.fields import SearchField
from vibetest.tui.widgets.rows import Rows

if TYPE_CHECKING:
    from vibetest.tui.bench import Bench

AT_A_TIME = 50
WATCH_SECONDS = 5.0
NONE_YET = "No scenarios yet. `n` starts one, or `F3` starts one from a requirement."


class Sidebar(Vertical):
    BINDINGS: ClassVar = [
        Binding("slash", "search", "Search"),
        Binding("r", "run", "Run…"),
        Binding("n", "ask('new')", "New"),
        Binding("m", "ask('rename')", "Rename", tooltip="Rename the scenario"),
        Binding("c", "ask('duplicate')", "Copy", tooltip="Duplicate the scenario"),
        Binding("x,delete", "ask('delete')", "Delete", tooltip="Delete the scenario"),
        Binding("t", "tag", "Tag", tooltip="Filter the scenarios by tag"),
        Binding("u", "ask('undelete')", show=False, tooltip="Undo the last deletion"),
        Binding("N", "ask('flow')", show=False, tooltip="New flow"),
        Binding("z", "ask('revert')", show=False, tooltip="Discard unsaved changes"),
        Binding("Q", "ask('quarantine')", show=False, tooltip="Quarantine a flaky scenario"),
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
    ]

    @dataclass
    class Asked(Message):
        what: str

    def __init__(self, folder: Folder) -> None:
        super().__init__(classes="pane")
        self.border_title = "Scenarios"
        self._items = unread(folder)
        self._stale = False
        self._open_file = ""
        self.rows: Rows[Item] = Rows(item_row)
        self._search = SearchField(placeholder="Name, or #tag")

    def compose(self) -> ComposeResult:
        self._filter()
        yield self.rows

    async def furnish(self, bench: "Bench") -> None:
        """So far the files have only been listed. From now on they are read and watched."""
        from vibetest.tui.catalog import Catalog

        self._bench, self._catalog = bench, Catalog(bench.store, bench.keeper)
        bench.items = self._items
        await self.mount(self._search, before=self.rows)
        self.call_after_refresh(self.reload)
        self.set_interval(WATCH_SECONDS, self.reload)

    def reload(self) -> None:
        self._stale = True
        self._read()

    def follow(self, file: str) -> None:
        self._open_file = file
        self.rows.point_where(lambda item: item.file == file)

    def action_search(self) -> None:
        self._search.open()

    def action_move(self, by: int) -> None:
        self.rows.action_move(by)

    def action_ask(self, what: str) -> None:
        self.post_message(self.Asked(what))

    def action_run(self) -> None:
        """With a search, all that it finds are ticked."""
        ticked = self.rows.items if self._search.value else self.rows.items[self.rows.cursor :][:1]
        self.screen.post_message(RunWanted([item.file for item in ticked], ask=True))

    @task
    async def action_tag(self) -> None:
        from vibetest.tui.widgets.dialogs import Pick

        tags = Counter(tag for item in self._items.values() for tag in item.tags)
        choices = [
            (line(tag, (f"  {n}", MUTED)), f"#{tag_word(tag)} ") for tag, n in sorted(tags.items())
        ]
        query = await self.app.push_screen_wait(Pick("Tag", [(line("Any"), ""), *choices]))
        if query is not None:
            self._search.value, self._search.display = query, bool(query)

    @task
    async def _read(self) -> None:
        while self._stale:
            self._stale = False
            project, catalog = self._bench.project, self._catalog
            files = await asyncio.to_thread(catalog.scan, project)
            for start in range(0, len(files) or 1, AT_A_TIME):
                await asyncio.to_thread(catalog.read, project, files[start : start + AT_A_TIME])
                items = await asyncio.to_thread(catalog.items)
                if items != self._items:
                    self._items = self._bench.items = items
                    self._filter()
                    self.screen.post_message(Listed())

    @on(Input.Changed)
    def _searched(self, event: Input.Changed) -> None:
        event.stop()
        self._filter()
        if event.value:
            self.rows.action_edge(-1)

    @on(Input.Submitted)
    def _submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.rows.focus()
        if event.value:
            self.rows.action_choose()

    def _filter(self) -> None:
        items, query = list(self._items.values()), self._search.value
        self.rows.empty = "Nothing matches." if query else NONE_YET
        self.rows.show(matching(items, query))
        self.follow(self._open_file)
        found = f"{len(self.rows.items):,} of " * bool(query)
        self.border_subtitle = found + counted(len(items), "file")
