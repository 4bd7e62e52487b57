"""The device's log since the scenario began."""

from collections import deque
from collections.abc import Iterable
from math import inf

from msgspec import structs

from vibetest.device.protocol import Device
from vibetest.model.devices import LogLine
from vibetest.model.events import DeviceLogged
from vibetest.model.failures import Failed
from vibetest.run.controls import Clock
from vibetest.run.errands import Errands
from vibetest.run.reporter import Reporter
from vibetest.screen import has_words

_KEPT_LINES = 200_000
_READ_EVERY = 5.0
_JUST_READ = 0.1


class DeviceLog:
    def __init__(self, device: Device, errands: Errands, reporter: Reporter, clock: Clock) -> None:
        self._device = device
        self._errands = errands
        self._reporter = reporter
        self._clock = clock
        self._read_at = -inf
        self._own: deque[str] = deque(maxlen=_KEPT_LINES)
        self._processes: set[str] = set()
        self._earlier: set[str] = set()
        """The app's processes from before the launch, which may have logged up to their end."""
        self._missed = False
        self.readable = True
        self.crash = ""
        """The first line that reports a crash of the app."""
        self.late_crash = ""
        """One from before this launch, which came too late for its own scenario."""
        self.vouched = False
        """A scenario has ended with no crash since the launch, so the next must tell of one."""

    @property
    def complete(self) -> bool:
        """False if lines may be missing, so that their absence proves nothing."""
        return self.readable and not self._missed and len(self._own) < _KEPT_LINES

    def start_afresh(self) -> None:
        """Drop all that was logged so far, so that no old line counts, but for a crash untold."""
        lines: list[LogLine] | None = []
        if not self.readable or self._age() > _JUST_READ:
            lines = self._fetch()
            self.readable = lines is not None
        self.late_crash = (self.crash or _crash_in(lines or ())) if self.vouched else ""
        self._earlier, self._processes = self._processes, set()
        self._own.clear()
        self.crash, self._missed, self.vouched = "", False, False

    def read(self) -> list[LogLine]:
        lines = self._fetch() if self.readable else None
        self.readable = lines is not None
        return self._keep(lines or [])

    def catch_up(self, acted_at: float) -> None:
        """Read, unless a distant log has come in this moment with the last tree."""
        if not self._errands.overlap or self._read_at < acted_at or self._age() > _JUST_READ:
            self.read()

    def read_soon(self) -> None:
        if self.readable:
            self._errands.after.add(self._read_aside)

    def read_soon_if_due(self) -> None:
        if self._age() >= _READ_EVERY:
            self.read_soon()

    def find(self, phrase: str) -> str | None:
        """The app's first line with these whole words in it."""
        return next((text for text in self._own if has_words(text, phrase)), None)

    def starting(self, prefix: str) -> list[str]:
        """The app's lines from where `prefix` begins in them."""
        return [text[text.index(prefix) :] for text in self._own if prefix in text]

    def _age(self) -> float:
        return self._clock.now() - self._read_at

    def _read_aside(self) -> None:
        """A refusal here is left for the next read of its own to confirm."""
        read_at = self._read_at
        try:
            lines = self._fetch()
        except Failed:
            lines, self._missed = None, True
        if lines is None:
            self._read_at = read_at
        self._keep(lines or [])

    def _fetch(self) -> list[LogLine] | None:
        began = self._clock.now()
        lines = self._device.log()
        self._read_at = self._clock.now()
        self._errands.trip = min(self._errands.trip, self._read_at - began)
        self._processes.update(line.process for line in lines or () if line.process)
        return lines

    def _keep(self, lines: list[LogLine]) -> list[LogLine]:
        ended = self._earlier if self._processes - self._earlier else ()
        lines = [structs.replace(it, own=False) if it.process in ended else it for it in lines]
        self._own.extend(line.text for line in lines if line.own)
        self.crash = self.crash or _crash_in(it for it in lines if it.process not in ended)
        self.late_crash = self.late_crash or _crash_in(it for it in lines if it.process in ended)
        if lines:
            self._reporter.emit(DeviceLogged(tuple(lines)))
        return lines


def _crash_in(lines: Iterable[LogLine]) -> str:
    return next((line.text for line in lines if line.crash), "")
