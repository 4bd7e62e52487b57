"""What the views share: the project, its evidence, the log and the devices at work."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import msgspec

from vibetest.evidence import Store
from vibetest.model.files import write_whole
from vibetest.model.folder import SETTINGS
from vibetest.project import Project
from vibetest.project.saving import on_disk
from vibetest.tui.catalog import Item
from vibetest.tui.runs.logbook import LogBook

if TYPE_CHECKING:
    from vibetest.tui.inspecting.live import LiveSession
    from vibetest.tui.runs.link import Link

MOST_NAMES = 2000


class Preferences(msgspec.Struct, frozen=True):
    version: int = 1
    theme: str = ""
    devices: tuple[str, ...] = ()
    key: str = ""
    """The path of the SSH key that signed last."""


class Bench:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.store = Store(project.state)
        self._settings_in_use = self._settings_seen = on_disk(project.folder, SETTINGS)
        self.book = LogBook()
        self.items: dict[str, Item] = {}
        self.names: list[str] = []
        """What steps can name on the screens seen, the latest first."""
        self.run: Link | None = None
        self.session: LiveSession | None = None
        self.preferences = Preferences()
        self._preferences_file = project.state / "tui.json"
        with suppress(OSError, ValueError):
            kept = self._preferences_file.read_bytes()
            self.preferences = msgspec.json.decode(kept, type=Preferences)

    @property
    def devices(self) -> list[str]:
        """Those chosen last, else the first in the settings."""
        known = list(self.project.settings.devices)
        return [name for name in self.preferences.devices if name in known] or known[:1]

    def reread_settings(self) -> bool:
        """True if they have changed. Raises, once, if they are now at fault."""
        before, self._settings_seen = self._settings_seen, on_disk(self.project.folder, SETTINGS)
        if before != self._settings_seen:
            self.require_settings()
        return before != self._settings_seen

    def require_settings(self) -> None:
        """Raises while they are at fault, so that nothing is run or sealed with the old ones."""
        present = on_disk(self.project.folder, SETTINGS)
        if present != self._settings_in_use:
            self.project, self._settings_in_use = Project.open(self.project.root), present

    def prefer(self, **changes: Any) -> None:
        self.preferences = msgspec.structs.replace(self.preferences, **changes)
        with suppress(OSError):
            data = msgspec.json.encode(self.preferences)
            write_whole(self._preferences_file, data, durable=False)

    def learn(self, names: list[str]) -> None:
        self.names[:] = list(dict.fromkeys(names + self.names))[:MOST_NAMES]

    async def end_session(self) -> None:
        if session := self.session:
            try:
                await asyncio.to_thread(session.close().result)
            finally:
                self.session = None if self.session is session else self.session

    def hang_up(self) -> None:
        """Tell all device work to end. Its threads finish that before the process does."""
        if self.run:
            self.run.stop()
        if self.session:
            self.session.close()
