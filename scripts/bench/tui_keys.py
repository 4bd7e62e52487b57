"""Types into a running TUI for `tui.py`, and prints the timings as JSON."""

import asyncio
import json
import sys
import time
from pathlib import Path

import psutil
from textual import events

from vibetest.cli import collect_less
from vibetest.model.devices import LogLine
from vibetest.model.events import DeviceLogged
from vibetest.tui import tune_interpreter
from vibetest.tui.app import Vibetest
from vibetest.tui.runs.link import Link

TYPED = "Type 1250 into Monthly holding cost\nMaximum offer should be more than $1,200\nTap Save\n"


class Drawing(Vibetest):
    """With no terminal Textual skips making the escape codes, which is part of the work."""

    def _display(self, screen, renderable):
        if renderable is not None and hasattr(renderable, "render_segments"):
            renderable.render_segments(self.console)
        super()._display(screen, renderable)


async def press(app, letter, clock):
    """From the key's arrival until the frame that shows its effect has been drawn."""
    began, drawn = clock(), asyncio.Event()
    await app.on_event(events.Key({"\n": "enter", " ": "space"}.get(letter, letter), letter))
    await app.keys_waiting.join()
    app.workspace.scenarios.desk.form.call_after_refresh(drawn.set)
    await drawn.wait()
    return clock() - began


async def keystroke(app):
    return [await press(app, letter, time.process_time) for letter in TYPED]


async def flood(app, count):
    """The lines come from a thread through the Runs view, as a device's do."""
    link, book = Link(app.workspace.runs, app.workspace.runs._take), app.workspace.bench.book

    def pour():
        for start in range(0, int(count), 200):
            texts = (f"I/Shop(4242): request {start + at} {'.' * 70}" for at in range(200))
            link.listen(DeviceLogged(tuple(map(LogLine, texts)), at=time.time(), device="phone"))
            time.sleep(0.005)

    pouring, times = asyncio.ensure_future(asyncio.to_thread(pour)), []
    while len(book.entries) < int(count):
        times.append(await press(app, TYPED[len(times) % len(TYPED)], time.perf_counter))
    await pouring
    return psutil.Process().memory_info().rss / 2**20, times


async def main(name, root, *more):
    async with (app := Drawing(next(Path(root).glob("scenarios/*")))).run_test(size=(200, 50)):
        while not (app.workspace.furnished and app.workspace.scenarios.desk.key.rows.items):
            await asyncio.sleep(0.05)
        editor = app.workspace.scenarios.desk.form.editor
        editor.move_cursor((editor.document.line_count // 2, 0))
        editor.insert("\n", maintain_selection_offset=False)
        editor.action_cursor_up()
        await asyncio.sleep(2)
        return await {"keystroke": keystroke, "flood": flood}[name](app, *more)


if __name__ == "__main__":
    collect_less()
    tune_interpreter()
    print(json.dumps(asyncio.run(main(*sys.argv[1:]))))
