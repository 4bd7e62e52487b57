"""Driving the TUI as a person would, and reading what it shows."""

import asyncio

from textual import events
from textual.keys import _character_to_key

KEYS = {"\n": "enter", "\t": "tab", "\b": "backspace", " ": "space"}


def shown(pilot):
    """The text on the screen."""
    strips = pilot.app.screen._compositor.render_strips()
    return "\n".join(strip.text for strip in strips)


async def send(pilot, *inputs):
    """All in one burst, as ssh would. `Pilot.press` waits for an idle CPU after each key."""
    for event in inputs:
        await pilot.app.on_event(event)
    delivered = asyncio.ensure_future(pilot.app.keys_waiting.join())
    while pilot.app.return_code is None and not delivered.done():
        await asyncio.wait([delivered], timeout=0.1)
    delivered.cancel()
    if pilot.app.return_code is None:
        await pilot.pause(0)


async def press(pilot, *keys):
    await send(pilot, *(_key(key) if len(key) == 1 else events.Key(key, None) for key in keys))


async def write(pilot, text):
    await press(pilot, *text)


async def paste(pilot, text):
    await send(pilot, events.Paste(text))


def _key(letter):
    name = KEYS.get(letter) or (letter if letter.isalnum() else _character_to_key(letter))
    return events.Key(name, letter)


async def until(pilot, wanted, seconds=60):
    """Wait for some text to show, or for a function to be true."""
    holds = (lambda: wanted in shown(pilot)) if isinstance(wanted, str) else wanted
    for _ in range(seconds * 20):
        if holds():
            return None if pilot.app.return_code is not None else await pilot.pause(0)
        assert pilot.app.is_running
        await asyncio.sleep(0.05)
    raise AssertionError(f"waited in vain for {wanted!r} on:\n{shown(pilot)}")
