"""What the views share: the project, its evidence, the log and the devices at work."""

import asyncio
from typing import TYPE_CHECKING, Any

import msgspec

from vibetest.evidence import Store
from vibetest.model.folder import SETTINGS
from vibetest.project import Project
from vibetest.project.saving import on_disk
from vibetest.tui.items import Item
from vibetest.tui.preferences import Preferences
from vibetest.tui.runs.logbook import LogBook
from vibetest.tui.writing.keeping import Keeper

if TYPE_CHECKING:
    from vibetest.tui.inspecting.live import LiveSession
    from vibetest.tui.runs.link import Link

MOST_NAMES = 2000


class Bench:
    def __init__(self, project: Project, preferences: Preferences) -> None:
        self.project, self.preferences = project, preferences
        self.keeper = Keeper(project)
        self.store = Store(project.state)
        self._settings_in_use = self._settings_seen = on_disk(project.folder, SETTINGS)
        self.book = LogBook()
        self.items: dict[str, Item] = {}
        self.names: list[str] = []
        """What steps can name on the screens seen, the latest first."""
        self.run: Link | None = None
        self.session: LiveSession | None = None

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
        self.preferences.write(self.project.state)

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
