"""Storing trees, and one screenshot for each distinct screen of a session."""

from collections import OrderedDict
from weakref import WeakKeyDictionary

from vibetest.device.protocol import Device
from vibetest.model.events import ScreenSeen
from vibetest.model.failures import Failed
from vibetest.model.platforms import Platform
from vibetest.run.reporter import Reporter
from vibetest.run.snapshot import Snapshot

_REMEMBERED_SCREENS = 2000


class Album:
    """A screenshot is slow, so it is taken between two trees, never between a tree and its tap.

    The second tree then also tells whether the picture shows what the first one did.
    """

    def __init__(self, device: Device, reporter: Reporter, setting: str) -> None:
        self._device = device
        self._reporter = reporter
        cheap = setting == "screens" and device.info.platform is Platform.WEB
        self._setting = "always" if cheap else setting
        self._layouts: set[int] = set()
        self._trees: WeakKeyDictionary[Snapshot, str] = WeakKeyDictionary()
        self._pictures: OrderedDict[str, str] = OrderedDict()
        self._unconfirmed: tuple[Snapshot, bytes] | None = None
        self._announced: set[str] = set()
        self.last_png = b""

    def new_run(self) -> None:
        self._announced.clear()

    def tree(self, snapshot: Snapshot) -> str:
        if snapshot not in self._trees:
            self._trees[snapshot] = self._reporter.keep_tree(snapshot.source, snapshot.screen)
        return self._trees[snapshot]

    def photograph(self, snapshot: Snapshot) -> bool:
        """Take a picture if this screen still needs one. The next tree confirms it."""
        if not self._wants(snapshot):
            return False
        png = self.shoot(snapshot)
        self._unconfirmed = (snapshot, png) if png else None
        if not png:
            self._file(snapshot, "")
        return bool(png)

    def confirm(self, snapshot: Snapshot) -> None:
        if self._unconfirmed is None:
            return
        (pictured, png), self._unconfirmed = self._unconfirmed, None
        if snapshot.shape == pictured.shape and not snapshot.moved_since(pictured):
            reference = self._reporter.keep(png, ".png")
            self._file(pictured, reference)
            self._file(snapshot, reference)

    def discard(self) -> None:
        """The screen is about to be touched, so no later tree can confirm a picture."""
        self._unconfirmed = None

    def picture(
        self, snapshot: Snapshot, *, take: bool = False, always: bool = False, announce: bool = True
    ) -> str:
        """The screen's picture, if it has one.

        `take` says that the screen is still up, so a missing picture can be taken now. `always`
        takes a new one, whatever the settings say.
        """
        if always or (take and self._wants(snapshot)):
            png = self.shoot(snapshot)
            self._file(snapshot, self._reporter.keep(png, ".png") if png else "")
        reference = self._pictures.get(snapshot.fingerprint, "")
        if announce and snapshot.fingerprint not in self._announced:
            self._announced.add(snapshot.fingerprint)
            self._reporter.emit(ScreenSeen(self.tree(snapshot), reference))
        return reference

    def shoot(self, snapshot: Snapshot) -> bytes | None:
        """None where it would show a secret, or the app forbids it. Neither fails a step."""
        if self._reporter.secrets.shown_on(snapshot.screen):
            self._reporter.note("No screenshot: a secret is on the screen.")
            return None
        try:
            self.last_png = self._device.screenshot()
        except Failed as error:
            self._reporter.note(f"No screenshot: {error}")
            return None
        return self.last_png

    def _wants(self, snapshot: Snapshot) -> bool:
        if self._setting == "screens":
            return snapshot.layout not in self._layouts
        return self._setting == "always" and snapshot.fingerprint not in self._pictures

    def _file(self, snapshot: Snapshot, reference: str) -> None:
        self._pictures[snapshot.fingerprint] = reference
        self._layouts.add(snapshot.layout)
        if len(self._pictures) > _REMEMBERED_SCREENS:
            self._pictures.popitem(last=False)
