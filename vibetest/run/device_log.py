"""The device's log since the scenario began."""

from collections import deque
from math import inf

from vibetest.device.protocol import Device
from vibetest.model.devices import LogLine
from vibetest.model.events import DeviceLogged
from vibetest.run.controls import Clock
from vibetest.run.reporter import Reporter
from vibetest.screen import has_words

_KEPT_LINES = 200_000
_READ_EVERY = 5.0
_JUST_READ = 0.1


class DeviceLog:
    def __init__(self, device: Device, reporter: Reporter, clock: Clock) -> None:
        self._device = device
        self._reporter = reporter
        self._clock = clock
        self._read_at = -inf
        self._own: deque[str] = deque(maxlen=_KEPT_LINES)
        self.readable = True
        self.crash = ""
        """The first line that reports a crash of the app."""

    @property
    def complete(self) -> bool:
        """False if lines may be missing, so that their absence proves nothing."""
        return self.readable and len(self._own) < _KEPT_LINES

    def start_afresh(self) -> None:
        """Drop all that was logged so far, so that no old line counts."""
        if self._clock.now() - self._read_at > _JUST_READ or not self.readable:
            self.readable = self._device.log() is not None
            self._read_at = self._clock.now()
        self._own.clear()
        self.crash = ""

    def read(self) -> list[LogLine]:
        lines = self._device.log() if self.readable else None
        self._read_at = self._clock.now()
        self.readable = lines is not None
        if not lines:
            return []
        self._own.extend(line.text for line in lines if line.own)
        self.crash = self.crash or next((line.text for line in lines if line.crash), "")
        self._reporter.emit(DeviceLogged(tuple(lines)))
        return lines

    def read_if_due(self) -> None:
        if self._clock.now() - self._read_at >= _READ_EVERY:
            self.read()

    def find(self, phrase: str) -> str | None:
        """The app's first line with these whole words in it."""
        return next((text for text in self._own if has_words(text, phrase)), None)

    def starting(self, prefix: str) -> list[str]:
        """The app's lines from where `prefix` begins in them."""
        return [text[text.index(prefix) :] for text in self._own if prefix in text]
