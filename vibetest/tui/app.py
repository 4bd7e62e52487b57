"""The application: it draws a frame at once, and only then loads the project and its views."""

import asyncio
import signal
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget

from vibetest.model.faults import Fault, InvalidInput
from vibetest.model.text import printable
from vibetest.tui.key_order import KeysInOrder
from vibetest.tui.themes import DARK, LIGHT

if TYPE_CHECKING:
    from vibetest.tui.workspace import Workspace


class Opening(Widget):
    DEFAULT_CSS = "Opening { height: 1; background: $panel; }"

    def render(self) -> Content:
        return Content.assemble((" vibetest ", "bold $background on $primary"), " Opening…")


class Vibetest(KeysInOrder[InvalidInput | None]):
    TITLE = "vibetest"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-medium"), (160, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar = [
        Binding("ctrl+p", "command_palette", "Commands", priority=True),
        Binding("ctrl+q", "quit", "Quit", show=False, priority=True),
    ]

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path.resolve()
        self.workspace: Workspace | None = None
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = DARK.name

    def compose(self) -> ComposeResult:
        yield Opening()

    def on_ready(self) -> None:
        with suppress(AttributeError, NotImplementedError, RuntimeError):
            for ending in (signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(ending, self.exit)
        self.run_worker(self._open())

    def notify(self, message: str, *, title: str = "", **more: Any) -> None:
        """As plain text, and in place of the last, so that they never pile up over the view."""
        more["markup"] = False
        self.clear_notifications()
        super().notify(printable(message), title=printable(title), **more)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if self.workspace and screen is self.workspace:
            yield from self.workspace.commands()
        yield SystemCommand("Quit", "^q", self.action_quit)

    def action_help_quit(self) -> None:
        self.notify("Ctrl+Q quits.")

    async def action_quit(self) -> None:
        self.workspace.leave() if self.workspace else self.exit()

    async def _open(self) -> None:
        from vibetest.tui.opening import workspace_for

        try:
            self.workspace = await workspace_for(self, self.path)
        except InvalidInput as refusal:
            self.exit(refusal)
            return
        except OSError as error:
            self.exit(
                InvalidInput(Fault(str(error), advice="The project's folder must be writable."))
            )
            return
        await self.push_screen(self.workspace) if self.workspace else self.exit()

    def _fatal_error(self) -> None:
        """Textual's own report prints every local variable, and one might hold a secret."""
        from rich.traceback import Traceback

        self.panic(Traceback(), "vibetest failed. Your unsaved work is kept. Please report this.")
