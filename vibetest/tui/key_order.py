"""Keys that arrive in a burst, as over ssh, each take effect before the next is delivered.

Textual hands a letter straight to the focused widget, but acts on a binding only once the key has
bubbled up. So letters would overtake a Backspace, or land in the field that Tab had just left.
"""

import asyncio
from contextlib import suppress
from typing import TypeVar

from textual import events
from textual.app import App
from textual.message_pump import MessagePump
from textual.widget import Widget

T = TypeVar("T")
ROUNDS = 3
"""A key's action, the message that it posts, and the focus that this moves."""
PATIENCE = 0.5


class KeysInOrder(App[T]):
    def __init__(self) -> None:
        super().__init__()
        self.keys_waiting: asyncio.Queue[events.Key | events.Paste] = asyncio.Queue()

    @property
    def listening(self) -> bool:
        """While this is false, keys wait and the mouse does nothing."""
        return True

    def on_mount(self) -> None:
        self.run_worker(self._deliver())

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.keys_waiting.put_nowait(event)
        elif not isinstance(event, events.MouseEvent) or self.listening:
            await super().on_event(event)

    async def _deliver(self) -> None:
        while True:
            event = await self.keys_waiting.get()
            while not self.listening:
                await asyncio.sleep(0.01)
            focused = self.focused
            await super().on_event(event)
            if focused and _is_text_for(focused, event):
                await _drained(focused)
            else:
                for _ in range(ROUNDS):
                    for node in (self.focused or self.screen).ancestors_with_self:
                        await _drained(node)
            self.keys_waiting.task_done()


def _is_text_for(widget: Widget, event: events.Key | events.Paste) -> bool:
    return isinstance(event, events.Paste) or widget.check_consume_key(event.key, event.character)


async def _drained(node: MessagePump) -> None:
    """Wait until the node has handled all that it has been sent."""
    done = asyncio.Event()
    if node.post_message(events.Callback(done.set)):
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                await done.wait()
