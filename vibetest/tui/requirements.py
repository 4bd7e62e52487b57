"""The Requirements view: each rule with its coverage, and a scenario started from one."""

import asyncio
from collections import Counter
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content

from vibetest.model.faults import Place
from vibetest.project import Document, Requirement, Spot
from vibetest.tui.bench import Bench
from vibetest.tui.items import Item, item_row
from vibetest.tui.look import BAD, GOOD, MUTED, WARN, Mark, line, spread
from vibetest.tui.messages import Begin, GoTo, RunWanted
from vibetest.tui.outside import edit_file
from vibetest.tui.tasks import reported, task
from vibetest.tui.widgets.prose import Prose
from vibetest.tui.widgets.rows import Rows, pane

NONE: Mark = ("○ no scenario", WARN)
DRAFT: Mark = ("◌ draft", MUTED)
NOT_RUN: Mark = ("● not run", MUTED)
RED: Mark = ("✗ red", BAD)
GREEN: Mark = ("✓ green", GOOD)
WATCH_SECONDS = 3.0
EMPTY = "No requirements yet. `^g` opens requirements.md: give each rule a heading."


def coverage(items: list[Item]) -> Mark:
    """Green only when every scenario that cites the rule is sealed and has passed as it stands."""
    if not items:
        return NONE
    if any(item.red for item in items):
        return RED
    if not all(item.sealed for item in items):
        return DRAFT
    return GREEN if all(item.green for item in items) else NOT_RUN


class RequirementsView(Horizontal):
    BINDINGS: ClassVar = [
        Binding("n,ctrl+n", "new", "New scenario"),
        Binding("r,ctrl+r", "run", "Run"),
        Binding("ctrl+g", "edit", "$EDITOR", tooltip="Edit the requirements in $EDITOR"),
    ]

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.rules: Rows[Requirement] = Rows(self._rule_row, empty=EMPTY)
        self._citing: Rows[Item] = Rows(item_row, empty="None yet. `n` starts one.")
        self._text = Prose()

    def compose(self) -> ComposeResult:
        yield pane("Requirements", self.rules, "rules")
        with Vertical(id="about"):
            yield VerticalScroll(self._text, classes="pane", id="text")
            yield pane("Scenarios that cite it", self._citing, "citing")

    def on_mount(self) -> None:
        self.set_interval(WATCH_SECONDS, lambda: self.reload() if self.display else None)

    def enter(self) -> None:
        self.rules.focus()
        self.reload()

    @task
    async def reload(self) -> None:
        self.rules.show(await asyncio.to_thread(self._bench.project.requirements))
        self.show_coverage()

    def show_coverage(self) -> None:
        self.rules.refresh()
        covered = Counter(coverage(self._items(rule)) for rule in self.rules.items)[GREEN]
        self.query_one("#rules").border_subtitle = f"{covered} of {len(self.rules.items)} green"
        self._show_rule()

    def action_new(self) -> None:
        if rule := self.rules.current:
            document = Document(rule.title, (rule.source,), steps="Open the app\n")
            self.screen.post_message(Begin(document, Spot("steps", 1)))
        else:
            self.screen.post_message(Begin(Document(), Spot("name")))

    def action_edit(self) -> None:
        file = self.rules.current.file if self.rules.current else "requirements.md"
        with reported(self):
            edit_file(self.app, self._bench.project.folder.path(file))
        self.reload()

    def action_run(self) -> None:
        if self._citing.items:
            self.screen.post_message(RunWanted([item.file for item in self._citing.items]))

    @on(Rows.Chosen)
    def _chosen(self, event: Rows.Chosen) -> None:
        event.stop()
        if event.rows is self._citing:
            self.screen.post_message(GoTo(Place(event.item.file)))
        elif self._citing.items:
            self._citing.focus()
        else:
            self.action_new()

    @on(Rows.Highlighted)
    def _show_rule(self) -> None:
        rule = self.rules.current
        self._text.show(rule.text if rule else "")
        self.query_one("#text").border_title = line(rule.source if rule else "")
        self._citing.show(self._items(rule) if rule else ())

    def _items(self, rule: Requirement) -> list[Item]:
        items = self._bench.items
        return [items[file] for file in rule.scenarios if file in items]

    def _rule_row(self, rule: Requirement, width: int) -> Content:
        return spread(width, line(rule.title), line(" ", coverage(self._items(rule)), " "))
