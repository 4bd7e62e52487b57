"""The application: it lists the files at once, and only then loads the project and the views."""

import asyncio
import re
import signal
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import SystemCommand
from textual.binding import Binding
from textual.screen import Screen

from vibetest.model.faults import Fault, InvalidInput
from vibetest.model.folder import SETTINGS, Folder
from vibetest.model.text import printable
from vibetest.tui.key_order import KeysInOrder
from vibetest.tui.preferences import Preferences
from vibetest.tui.themes import DARK, LIGHT
from vibetest.tui.workspace import Workspace

if TYPE_CHECKING:
    from vibetest.project import Project


class Vibetest(KeysInOrder[InvalidInput | None]):
    TITLE = "vibetest"
    CSS_PATH = Path(__file__).with_name("frame.tcss")
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-medium"), (160, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar = [
        Binding("ctrl+p", "command_palette", "Commands", priority=True),
        Binding("ctrl+q", "quit", "Quit", show=False, priority=True),
    ]

    def __init__(self, path: Path) -> None:
        """Raises `InvalidInput` if there is nothing at the path."""
        super().__init__()
        self.path = path.resolve()
        folder = Folder.holding(self.path)
        self.workspace = Workspace(folder)
        self._preferences = Preferences.read(folder.state)
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = (LIGHT if self._preferences.theme == LIGHT.name else DARK).name

    @property
    def listening(self) -> bool:
        return self.workspace.furnished or self.screen is not self.workspace

    def get_default_screen(self) -> Workspace:
        return self.workspace

    def on_ready(self) -> None:
        if sys.platform != "win32":
            for ending in (signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(ending, self.exit)
        self.call_after_refresh(self.run_worker, self._open)

    def notify(self, message: str, *, title: str = "", **more: Any) -> None:
        """As plain text, and in place of the last, so that they never pile up over the view."""
        more["markup"] = False
        self.clear_notifications()
        super().notify(printable(message), title=printable(title), **more)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if screen is self.workspace:
            yield from self.workspace.commands()
        yield SystemCommand("Quit  (^q)", "", self.action_quit)

    def get_key_display(self, binding: Binding) -> str:
        """F1, as on the keyboard and the tabs."""
        return re.sub(r"^f(?=\d)", "F", super().get_key_display(binding))

    def action_help_quit(self) -> None:
        self.notify("Ctrl+Q quits.")

    async def action_quit(self) -> None:
        if self.workspace.furnished:
            self.workspace.leave()
        else:
            self.exit()

    async def _open(self) -> None:
        from vibetest.tui.bench import Bench

        self.stylesheet.read(Path(__file__).with_name("views.tcss"))
        try:
            if project := await self._project():
                first = project.folder.name_of(self.path) if self.path.is_file() else ""
                await self.workspace.furnish(Bench(project, self._preferences), first)
            else:
                self.exit()
        except InvalidInput as refusal:
            self.exit(refusal)
        except OSError as error:
            advice = "The project's folder must be writable."
            self.exit(InvalidInput(Fault(str(error), advice=advice)))

    async def _project(self) -> "Project | None":
        """None if there is none here, and the person leaves the guided start."""
        from vibetest.project import Project

        project = Project.open(self.path)
        if project.folder.exists(SETTINGS) or project.folder.scenarios():
            return project
        from vibetest.tui.welcome import guided_start

        return await guided_start(self, project.root)

    def _fatal_error(self) -> None:
        """Textual's own report prints every local variable, and one might hold a secret."""
        from rich.traceback import Traceback

        self.panic(Traceback(), "vibetest failed. Your unsaved work is kept. Please report this.")
