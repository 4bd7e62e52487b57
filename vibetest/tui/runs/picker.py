"""Choosing what to run, and on which devices."""

import asyncio
import os
import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Button, Static

from vibetest.device.roster import Listed, roster
from vibetest.run import Options
from vibetest.tui.bench import Bench
from vibetest.tui.items import Item, item_row
from vibetest.tui.look import GOOD, MUTED, WARN, cell, line
from vibetest.tui.tasks import task
from vibetest.tui.widgets.dialogs import Dialog, buttons
from vibetest.tui.widgets.fields import Field
from vibetest.tui.widgets.rows import Rows

SPLIT = "Split the scenarios among the devices"


class Choice(NamedTuple):
    files: list[str]
    options: Options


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

    def __init__(
        self,
        bench: Bench,
        options: Options,
        items: Sequence[Item] = (),
        ticked: Collection[str] = (),
    ) -> None:
        """`options` are those chosen last."""
        super().__init__("Run" if items else "Devices")
        self._settings = bench.project.settings.devices
        self._listed: dict[str, Listed] = {}
        self._devices = Ticks(list(self._settings), bench.devices, self._device_row)
        by_file = {item.file: item for item in items}
        self._files = Ticks(list(by_file), ticked, lambda file, n: item_row(by_file[file], n))
        self._files.point_where(lambda file: file in ticked)
        self._others = Static(classes="others")
        self._repeat = Field(str(options.repeat), id="repeat")
        self._repeat.select_on_focus = True
        self._split = Ticks([SPLIT], [SPLIT] * options.split, lambda words, _: line(words))
        self._build = Field(options.build, bench.project.settings.build.marker or "its log marker")
        self._app_file = Field(str(options.app_file or ""), "a file to install first")

    def compose_body(self) -> ComposeResult:
        if not self._files.items:
            yield from (self._devices, self._others, buttons("Use these", "Cancel"))
            return
        yield from (
            Static("Devices", classes="heading"),
            self._devices.add_class("few"),
            self._others,
        )
        yield from (Static("Scenarios", classes="heading"), self._files)
        yield HorizontalGroup(
            Static("Repeat"), self._repeat, self._split, id="how", classes="fields"
        )
        app = Static("App", classes="second")
        yield HorizontalGroup(Static("Build"), self._build, app, self._app_file, classes="fields")
        yield buttons("Run", "Cancel")

    @task
    async def on_mount(self) -> None:
        listed = await asyncio.to_thread(roster, self._settings.values())
        self._listed = {one.name: one for one in listed}
        self._devices.refresh()
        if others := [f"{one.serial} {one.description}" for one in listed if not one.name]:
            words = f"Attached, but not in vibetest.yaml: {', '.join(others)}"
            self._others.update(line((words, MUTED)))
            self._others.display = True

    def action_accept(self) -> None:
        repeat, file = self._repeat.value.strip(), self._app_file.value.strip()
        if self.focused and self.focused.name == "Cancel":
            self.answer(None)
        elif not self._devices.ticked or (self._files.items and not self._files.ticked):
            self.notify("Tick at least one in each list, with the space bar.")
        elif not re.fullmatch(r"[1-9][0-9]{0,3}|10000", repeat):
            self.notify("Repeat takes a number from 1 to 10000.")
        else:
            options = Options(
                devices=tuple(self._devices.ticked),
                repeat=int(repeat),
                split=bool(self._split.ticked),
                build=self._build.value.strip(),
                app_file=Path(os.path.expanduser(file)) if file else None,  # noqa: PTH111 - never raises
            )
            self.answer(Choice(self._files.ticked, options))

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
