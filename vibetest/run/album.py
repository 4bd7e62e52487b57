"""Storing trees, and one screenshot for each distinct screen of a session."""

from collections import OrderedDict
from weakref import WeakKeyDictionary

from vibetest.device.protocol import Device
from vibetest.model.events import ScreenSeen
from vibetest.model.failures import Failed
from vibetest.model.platforms import Platform
from vibetest.run.reporter import Reporter
from vibetest.run.snapshot import Snapshot
from vibetest.run.watcher import Watcher

_REMEMBERED_SCREENS = 2000


class Album:
    """A screenshot is slow, so it is an errand of the next tree, never between a tree and its tap.

    That tree then also tells whether the picture shows what the one before it did.
    """

    def __init__(self, device: Device, watcher: Watcher, reporter: Reporter, setting: str) -> None:
        self._device = device
        self._watcher = watcher
        self._errands = watcher.errands
        self._reporter = reporter
        cheap = setting == "screens" and device.info.platform is Platform.WEB
        self._setting = "always" if cheap else setting
        self._layouts: set[int] = set()
        self._trees: WeakKeyDictionary[Snapshot, str] = WeakKeyDictionary()
        self._pictures: OrderedDict[str, str] = OrderedDict()
        self._unconfirmed: Snapshot | None = None
        self._announced: set[str] = set()
        self.last_png = b""
        """Empty if the last attempt gave none."""

    def new_run(self) -> None:
        self._announced.clear()

    def tree(self, snapshot: Snapshot) -> str:
        if snapshot not in self._trees:
            self._trees[snapshot] = self._reporter.keep_tree(snapshot.source, snapshot.screen)
        return self._trees[snapshot]

    def photograph(self, snapshot: Snapshot, *, always: bool = False) -> bool:
        """Order a picture if this screen still needs one. The caller must then take a tree."""
        if not (always or self._wants(snapshot)):
            return False
        if self._shows_a_secret(snapshot):
            self._file(snapshot)
            return False
        self._unconfirmed = snapshot
        self._errands.before.add(self._shoot)
        return True

    def confirm(self, snapshot: Snapshot) -> None:
        if self._unconfirmed is None or snapshot.overtaken:
            return
        pictured, self._unconfirmed = self._unconfirmed, None
        if not self.last_png:
            self._file(pictured)
        elif snapshot.stands_as(pictured) and not self._shows_a_secret(snapshot):
            self._file(pictured, snapshot)

    def discard(self) -> None:
        """The screen is about to be touched, so no later tree can confirm a picture."""
        self._errands.before.discard(self._shoot)
        self._unconfirmed = None

    def take(self, snapshot: Snapshot, *, always: bool = False) -> None:
        """Picture a screen that is still up, if it needs one. `always` overrides the settings."""
        if always or self._wants(snapshot):
            self.discard()
            if not self._shows_a_secret(snapshot):
                self._shoot()
                self._drop_if_a_secret_came_up()
            self._file(snapshot)

    def has_tried(self, snapshot: Snapshot) -> bool:
        return snapshot.fingerprint in self._pictures

    def reference(self, snapshot: Snapshot) -> str:
        return self._pictures.get(snapshot.fingerprint, "")

    def picture(self, snapshot: Snapshot) -> str:
        """The reference of its picture, if it has one, for a step of this run that saw it."""
        if snapshot.fingerprint not in self._announced:
            self._announced.add(snapshot.fingerprint)
            self._reporter.emit(ScreenSeen(self.tree(snapshot), self.reference(snapshot)))
        return self.reference(snapshot)

    def _shows_a_secret(self, snapshot: Snapshot) -> bool:
        shows = bool(self._reporter.secrets.shown_on(snapshot.screen))
        if shows:
            self.last_png = b""
            self._reporter.note("No screenshot: a secret is on the screen.")
        return shows

    def _drop_if_a_secret_came_up(self) -> None:
        """The picture is later than its tree, so only a later tree can clear it."""
        if self.last_png and self._reporter.secrets.values:
            try:
                self._shows_a_secret(self._watcher.peek())
            except Failed:
                self.last_png = b""

    def _shoot(self) -> None:
        """An app may forbid it, which fails no step."""
        try:
            self.last_png = self._device.screenshot()
        except Failed as error:
            self.last_png = b""
            self._reporter.note(f"No screenshot: {error}")

    def _wants(self, snapshot: Snapshot) -> bool:
        if self._setting == "screens":
            return snapshot.layout not in self._layouts
        return self._setting == "always" and not self.has_tried(snapshot)

    def _file(self, *snapshots: Snapshot) -> None:
        """Keep the last attempt as theirs, even if it gave nothing, so that it isn't repeated."""
        reference = self._reporter.keep(self.last_png, ".png") if self.last_png else ""
        for snapshot in snapshots:
            self._pictures[snapshot.fingerprint] = reference
            self._layouts.add(snapshot.layout)
        while len(self._pictures) > _REMEMBERED_SCREENS:
            self._pictures.popitem(last=False)
