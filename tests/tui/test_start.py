"""The first frame, and what happens before the rest has arrived."""

import asyncio
import subprocess
import sys

from textual import events

from tests.tui.driving import shown, until
from tests.tui.shop import RECEIPT, TWO_APPLES, add
from vibetest.tui.app import Vibetest

HEAVY = (
    "vibetest.project",
    "vibetest.evidence",
    "vibetest.run",
    "vibetest.language",
    "markdown_it",
)


def test_the_first_frame_needs_nothing_heavy(root):
    code = "import sys, pathlib, vibetest.cli.tui, vibetest.tui.app as tui\n"
    code += "tui.Vibetest(pathlib.Path())\nprint(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split()
    assert "vibetest.tui.writing.sidebar" in loaded
    assert not set(HEAVY) & set(loaded)


async def test_the_list_shows_at_once_and_early_keys_wait_for_the_editor(root, monkeypatch):
    add(root, "two-apples", TWO_APPLES)
    add(root, "a-receipt", RECEIPT)
    go, project = asyncio.Event(), Vibetest._project

    async def held(app):
        await go.wait()
        return await project(app)

    monkeypatch.setattr(Vibetest, "_project", held)
    async with (app := Vibetest(root)).run_test(size=(80, 24)) as pilot:
        await until(pilot, "two apples")
        assert "/ Search" in shown(pilot) and not app.workspace.furnished
        x = shown(pilot).index("Requirements")
        for kind in (events.MouseDown, events.MouseUp):
            await app.on_event(kind(None, x, 0, 0, 0, 1, False, False, False))
        for key, letter in (("down", None), ("enter", None), ("x", "x")):
            await app.on_event(events.Key(key, letter))
        go.set()
        await until(pilot, "xOpen the app")
        assert app.workspace.scenarios.desk.file == "scenarios/two-apples.yaml"
