"""Choosing what to run, and on which devices."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from typing import ClassVar, NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Button, Static

from vibetest.device.roster import Listed, roster
from vibetest.tui.bench import Bench
from vibetest.tui.catalog import Item, item_row
from vibetest.tui.look import GOOD, MUTED, WARN, cell, line
from vibetest.tui.tasks import task
from vibetest.tui.widgets.dialogs import Dialog, buttons
from vibetest.tui.widgets.rows import Rows


class Choice(NamedTuple):
    devices: list[str]
    files: list[str]


class Ticks(Rows[str]):
    BINDINGS: ClassVar = [Binding("space", "tick", "Tick"), Binding("a", "all", "All or none")]

    def __init__(
        self, names: Sequence[str], ticked: Collection[str], draw: Callable[[str, int], Content]
    ) -> None:
        self._ticked = set(ticked)
        super().__init__(lambda name, width: line(self._box(name), draw(name, width - 4)))
        self.show(names)

    @property
    def ticked(self) -> list[str]:
        return [name for name in self.items if name in self._ticked]

    def action_tick(self) -> None:
        if self.current is not None:
            self._ticked ^= {self.current}
            self.refresh()

    def action_all(self) -> None:
        self._ticked = set() if len(self.ticked) == len(self.items) else set(self.items)
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is not None and at.y < len(self.items):
            self.call_next(self.action_tick)

    def _box(self, name: str) -> tuple[str, str]:
        return ("[✓] ", GOOD) if name in self._ticked else ("[ ] ", MUTED)


class Picker(Dialog[Choice]):
    """With no items it picks devices alone."""

    BINDINGS: ClassVar = [Binding("enter", "accept", "Go", priority=True)]

    def __init__(self, bench: Bench, items: Sequence[Item] = (), ticked: Collection[str] = ()):
        super().__init__("Run" if items else "Devices")
        self._settings = bench.project.settings.devices
        self._listed: dict[str, Listed] = {}
        self._devices = Ticks(list(self._settings), bench.devices, self._device_row)
        by_file = {item.file: item for item in items}
        self._files = Ticks(list(by_file), ticked, lambda file, n: item_row(by_file[file], n))
        self._others = Static()

    def compose_body(self) -> ComposeResult:
        yield Static(line(("Devices", "bold")))
        yield self._devices
        yield self._others
        if self._files.items:
            yield Static(line(("Scenarios", "bold")))
            yield self._files
        yield buttons("Run" if self._files.items else "Use these", "Cancel")

    @task
    async def on_mount(self) -> None:
        listed = await asyncio.to_thread(roster, self._settings.values())
        self._listed = {one.name: one for one in listed}
        self._devices.refresh()
        if others := [f"{one.serial} {one.description}" for one in listed if not one.name]:
            words = f"Attached, but not in vibetest.yaml: {', '.join(others)}"
            self._others.update(line((words, MUTED)))

    def action_accept(self) -> None:
        if self.focused and self.focused.name == "Cancel":
            self.answer(None)
        elif not self._devices.ticked or (self._files.items and not self._files.ticked):
            self.notify("Tick at least one in each list, with the space bar.")
        else:
            self.answer(Choice(self._devices.ticked, self._files.ticked))

    @on(Button.Pressed)
    def _pressed(self, event: Button.Pressed) -> None:
        event.button.focus()
        self.call_later(self.action_accept)

    def _device_row(self, name: str, _: int) -> Content:
        listed = self._listed.get(name)
        status = (
            (listed.status, WARN if listed.holder or listed.problem else GOOD) if listed else ""
        )
        about = f"  {listed.description}" if listed else ""
        names = cell(max(map(len, self._settings)) + 2, name)
        return line(names, cell(9, (self._settings[name].platform, MUTED)), status, (about, MUTED))
