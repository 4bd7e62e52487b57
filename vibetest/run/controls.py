"""What a front end gives the engine: a clock, a way to stop it and a way to ask a person."""

import threading
import time
from collections.abc import Callable

from msgspec import Struct, field

from vibetest.model.failures import Failed, FailureType
from vibetest.model.steps import AskPerson

Cancel = threading.Event
Ask = Callable[[AskPerson], str | None]
"""Shows the list and blocks. It returns the person's answer, or None if they won't do it."""


class Clock:
    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float, cancel: Cancel) -> None:
        cancel.wait(seconds)


class Controls(Struct, frozen=True):
    clock: Clock = field(default_factory=Clock)
    cancel: Cancel = field(default_factory=Cancel)
    ask: Ask | None = None
    """None when nobody is there."""

    def stop_if_cancelled(self) -> None:
        if self.cancel.is_set():
            raise Failed.of(FailureType.INTERRUPTED, "The run was stopped before it finished.")

    def sleep(self, seconds: float) -> None:
        if seconds > 0:
            self.clock.sleep(seconds, self.cancel)
        self.stop_if_cancelled()
