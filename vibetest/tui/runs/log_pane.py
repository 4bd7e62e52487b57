"""A window on the live log, with filter, search and follow."""

import re
import time
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input

from vibetest.tui.look import BLANK, GOOD, MUTED, line, spread
from vibetest.tui.messages import GoTo
from vibetest.tui.runs.logbook import Entry, Level, LogBook
from vibetest.tui.widgets.fields import SearchField
from vibetest.tui.widgets.rows import Rows

LEVELS = {Level.STEPS: "steps only", Level.APP: "steps + app", Level.DEVICE: "steps + whole device"}
WIDEST = 2000


class LogPane(Vertical):
    BINDINGS: ClassVar = [
        Binding("slash,ctrl+f", "open('search')", "Search", key_display="/"),
        Binding("n", "again(1)", show=False),
        Binding("N", "again(-1)", show=False),
        Binding("f", "open('filter')", "Filter"),
        Binding("l", "level", "Level"),
        Binding("w", "follow", "Follow"),
    ]

    def __init__(self, book: LogBook) -> None:
        super().__init__(classes="pane")
        self.border_title = "Log"
        self._book = book
        self.rows: Rows[Entry] = Rows(self._draw, empty="Steps show here as they run.")
        self._search = SearchField(placeholder="Search, then n and N", id="search")
        self._filter = SearchField(placeholder="Only lines with…", id="filter")
        self._level = Level.APP
        self.following = True
        self._source: list[Entry] | None = None
        self._shown: list[Entry] = []
        self._read = self._longest = 0

    def compose(self) -> ComposeResult:
        yield from (self.rows, self._filter, self._search)

    def catch_up(self) -> None:
        """Take in what the book has gained."""
        entries, words = self._book.entries, self._filter.value.casefold()
        if entries is not self._source:
            self._source, self._shown, self._read, self._longest = entries, [], 0, 0
        fresh = [one for one in entries[self._read :] if one.level <= self._level]
        if words:
            fresh = [one for one in fresh if words in one.text.casefold() or words == one.device]
        self._read = len(entries)
        self._shown += fresh
        self._longest = max(self._longest, max((len(one.text) for one in fresh), default=0))
        self.rows.show(self._shown, width=min(self._longest + self._margin(), WIDEST))
        if self.following:
            self.rows.point_at(len(self._shown) - 1)
        self._say_state()

    def on_show(self) -> None:
        self.catch_up()

    def on_mouse_scroll_up(self) -> None:
        self._follow(False)

    def action_open(self, name: str) -> None:
        self.query_one(f"#{name}", SearchField).open()

    def action_level(self) -> None:
        self._level = Level((self._level + 1) % len(Level))
        self._refilter()

    def action_follow(self) -> None:
        self._follow(not self.following)
        self.catch_up()

    def action_again(self, by: int) -> None:
        words, count = self._search.value.casefold(), len(self._shown)
        if not words:
            return
        for step in range(1, count + 1):
            index = (self.rows.cursor + by * step) % count
            if words in self._shown[index].text.casefold():
                self._follow(False)
                self.rows.point_at(index)
                return
        self.notify(f"No line has “{self._search.value}”.")

    @on(Input.Changed, "#filter")
    def _refilter(self) -> None:
        self._source = None
        self.catch_up()

    @on(Input.Submitted)
    def _submitted(self, event: Input.Submitted) -> None:
        event.stop()
        event.input.display = bool(event.value)
        self.rows.focus()
        if event.input is self._search:
            self.action_again(1)

    @on(Rows.Highlighted)
    def _moved(self, event: Rows.Highlighted) -> None:
        event.stop()
        self._follow(self.rows.cursor == len(self._shown) - 1)

    @on(Rows.Chosen)
    def _chosen(self, event: Rows.Chosen) -> None:
        event.stop()
        if event.item.place and event.item.place.file:
            self.screen.post_message(GoTo(event.item.place))

    def _follow(self, following: bool) -> None:
        self.following = following
        self._say_state()

    def _say_state(self) -> None:
        state = f"{LEVELS[self._level]} · {'following' if self.following else 'paused'}"
        if self.border_subtitle != state:
            self.border_subtitle = state

    def _margin(self) -> int:
        return len("00:00:00 ✓ ") + self._device_width()

    def _device_width(self) -> int:
        devices = self._book.devices
        return max(map(len, devices)) + 1 if len(devices) > 1 else 0

    def _draw(self, entry: Entry, width: int) -> Content:
        sign, style = entry.mark
        clock = time.strftime("%H:%M:%S ", time.localtime(entry.at))
        device = entry.device.ljust(room := self._device_width())[:room]
        text = line((entry.text[:WIDEST], "" if style == GOOD else style))
        if self._search.value:
            found = re.compile(re.escape(self._search.value), re.IGNORECASE)
            text = text.highlight_regex(found, style=BLANK)
        row = line((clock + device, MUTED), (f"{sign} ", style), text)
        if entry.seconds is None:
            return row
        took = line((f" {entry.seconds:.2f} s", MUTED))
        return spread(max(width, row.cell_length + took.cell_length), row, took)
