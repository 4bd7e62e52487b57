"""The one way out of the engine: events and evidence, stamped and with secrets masked."""

import time
from collections.abc import Callable

from msgspec import structs

from vibetest.model.events import Event, Listener, Noted
from vibetest.model.screen import Screen
from vibetest.run.secrets import Secrets
from vibetest.screen import redact

Keep = Callable[[bytes, str], str]
"""Stores bytes under a suffix and returns their reference."""


class Reporter:
    def __init__(self, device: str, listener: Listener, keep: Keep, secrets: Secrets) -> None:
        self.device = device
        self.secrets = secrets
        self.keep = keep
        self.run = 0
        self._listener = listener

    def emit(self, event: Event) -> None:
        at = event.at or time.time()
        stamped = structs.replace(event, at=at, device=self.device, run=self.run)
        self._listener(self.secrets.mask(stamped))

    def note(self, text: str) -> None:
        self.emit(Noted(text))

    def redacted(self, source: str, screen: Screen) -> str:
        forms = [*self.secrets.written_in(source), *self.secrets.shown_on(screen)]
        return redact(source, [*self.secrets.values, *forms])

    def keep_tree(self, source: str, screen: Screen) -> str:
        suffix = ".json" if source.lstrip().startswith("{") else ".xml"
        return self.keep(self.redacted(source, screen).encode(errors="replace"), suffix)
