"""The one wait loop. Everything that waits for the screen iterates `Watcher.looks`."""

from collections import deque
from collections.abc import Callable, Iterator

from vibetest.device.protocol import Device
from vibetest.model.failures import Failed, FailureType
from vibetest.model.settings import Settings
from vibetest.run.controls import Controls
from vibetest.run.errands import Errands
from vibetest.run.snapshot import Snapshot
from vibetest.screen import read_screen

_SHORTEST_GAP = 0.05
"""Between two trees that are to agree: a few frames, so that an animation shows."""
_IDLE_GAP = 0.1
_REMEMBERED_SCREENS = 200
_KEPT_TREES = 8
_FRESH = 0.25
"""For this long a tree may serve the next step too."""
_OVERTAKEN = 0.1
"""A tree is taken again if its errands end this much later than it does."""


class Watcher:
    """Takes trees, and knows what the screen was like before the last action and since."""

    def __init__(self, device: Device, settings: Settings, controls: Controls) -> None:
        self._device = device
        self._settings = settings
        self._controls = controls
        self.now = controls.clock.now
        self.errands = Errands(may_overlap=device.overlaps_reads)
        self.observers: list[Callable[[Snapshot], None]] = []
        """Each is shown every tree, and may fail the step."""
        self.latest: Snapshot | None = None
        self.previous: Snapshot | None = None
        """The tree before `latest`. Both are None until taken after the last touch."""
        self.before: Snapshot | None = None
        """The tree from before the last action."""
        self.before_is_exact = True
        """False when other actions came between that tree and the last action."""
        self.acted_at = self.now()
        self.changed_at = self.now()
        """When the last action ended or, after it, things last came or went."""
        self.expects_effect = False
        self._last_seen: Snapshot | None = None
        self._recent: deque[Snapshot] = deque(maxlen=_KEPT_TREES)
        self._resting: deque[str] = deque(maxlen=_REMEMBERED_SCREENS)

    def looks(self, gap: float = 0.0) -> Iterator[Snapshot]:
        """The latest tree if it is fresh, then new ones for as long as the caller wants them."""
        self._controls.stop_if_cancelled()
        if self.latest and self.now() - self.latest.ended <= _FRESH:
            yield self.latest
        while True:
            yield self.look(max(gap, _IDLE_GAP if self.steady else _SHORTEST_GAP))

    def look(self, gap: float = _SHORTEST_GAP) -> Snapshot:
        """A new tree, asked for at least `gap` after the last one was."""
        with self.errands.around():
            if self.latest:
                self._controls.sleep(self.latest.began + gap - self.now())
            snapshot = self.peek()
        snapshot.overtaken = self.now() - snapshot.ended > _OVERTAKEN
        self._take_in(snapshot)
        return self.look() if snapshot.overtaken else snapshot

    def _take_in(self, snapshot: Snapshot) -> None:
        if self._last_seen is None or snapshot.shape != self._last_seen.shape:
            self.changed_at = snapshot.ended
        self.previous, self.latest, self._last_seen = self.latest, snapshot, snapshot
        unchanged = self.previous and self.previous.fingerprint == snapshot.fingerprint
        if unchanged and not self.familiar:
            self._resting.append(snapshot.fingerprint)
        for observer in self.observers:
            observer(snapshot)

    @property
    def steady(self) -> bool:
        """The last two trees show the same things in the same places."""
        return bool(self.latest and self.previous and self.latest.stands_as(self.previous))

    @property
    def familiar(self) -> bool:
        """The latest tree is, to the pixel, one that this session has seen at rest."""
        return self.latest is not None and self.latest.fingerprint in self._resting

    @property
    def ready(self) -> bool:
        """The last action has had its effect, or has had `quiet` in which to have one.

        Until then the old screen may still be up, with a button of the same name on it.
        """
        now, before = self.latest, self.before
        if now is None:
            return False
        if not self.expects_effect or now.began >= self.acted_at + self._settings.quiet:
            return True
        return not now.began_loading(before) and (before is None or now.content != before.content)

    def settled(self) -> Snapshot:
        """A tree of a screen at rest, or the best to be had of one that never rests."""
        give_up = self.now() + self._settings.timeout
        return next(s for s in self.looks() if (self.steady and self.ready) or s.began >= give_up)

    def acted(self, before: Snapshot | None, *, expects_effect: bool = True) -> None:
        self.forget()
        self.before = self._last_seen = before
        self.before_is_exact = True
        self.acted_at = self.changed_at = self.now()
        self.expects_effect = expects_effect

    def forget(self) -> None:
        """The screen is being touched, so no tree so far may give coordinates again."""
        self.latest = self.previous = None

    def peek(self) -> Snapshot:
        """A tree that no step goes by, and no observer is shown."""
        give_up = self.now() + self._settings.timeout
        while True:
            self._controls.stop_if_cancelled()
            began = self.now()
            try:
                return self._snapshot(self._device.source(), began)
            except Failed as error:
                if error.failure.type is not FailureType.UNREADABLE_SCREEN or began >= give_up:
                    raise
                self._controls.sleep(_IDLE_GAP)

    def _snapshot(self, source: str, began: float) -> Snapshot:
        if same := next((one for one in self._recent if one.source == source), None):
            self._recent.remove(same)
            snapshot = same.again(began, self.now())
        else:
            screen = read_screen(source, self._device.info.app)
            snapshot = Snapshot(source, screen, began, self.now())
        self._recent.appendleft(snapshot)
        return snapshot
