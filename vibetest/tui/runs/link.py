"""The line between device work, on its threads, and the interface."""

import queue
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from textual.widget import Widget

from vibetest.model.events import DeviceLogged, Event
from vibetest.model.steps import AskPerson
from vibetest.run import Controls
from vibetest.tui.runs.handoff import Handoff

TICK = 0.05
LINES_A_TICK = 5000


class Link:
    """Events wait in a queue and are delivered in batches, so a flood never holds up a key."""

    def __init__(self, owner: Widget, deliver: Callable[[list[Event]], None]) -> None:
        self.controls = Controls(ask=self._ask)
        self._app, self._deliver = owner.app, deliver
        self._waiting: deque[Event] = deque()
        self._timer = owner.set_interval(TICK, self._tick)
        self.listen = self._waiting.append

    @property
    def stopped(self) -> bool:
        return self.controls.cancel.is_set()

    def stop(self) -> None:
        self.controls.cancel.set()

    def flush(self) -> None:
        while self._waiting:
            self._tick()

    def close(self) -> None:
        self.stop()
        self._timer.stop()

    def _tick(self) -> None:
        events: list[Event] = []
        room = LINES_A_TICK
        while self._waiting and room > 0:
            events.append(event := self._waiting.popleft())
            room -= len(event.lines) if isinstance(event, DeviceLogged) else 10
        if events:
            self._deliver(events)

    def _ask(self, ask: AskPerson) -> str | None:
        answers: queue.Queue[str | None] = queue.Queue()

        def show() -> None:
            self._app.push_screen(Handoff("The run", ask, lambda: not self.stopped), answers.put)

        self._app.call_from_thread(show)
        while not self.stopped:
            with suppress(queue.Empty):
                return answers.get(timeout=0.1)
        return None
