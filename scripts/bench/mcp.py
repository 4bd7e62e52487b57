"""What a coding agent's calls cost, on a small project and on a huge one.

The phone is a stand-in under real Appium, with the modelled delays of one on a cable. The time
that it and Appium take over a call is left out, so these figures are vibetest's own.
"""

import asyncio
import os
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import yaml

from scripts.bench.commands import SIZES, stored_project
from tests.agent.clients import mcp_tools
from tests.lab.projects import vibetest
from tests.standin.builds import Build
from tests.standin.deals import DealAnalyzer
from tests.standin.gateway import Gateway
from tests.standin.latency import CABLE
from tests.standin.rig import Rig
from vibetest.project import Project, Sealer

HEADINGS = ["Call", *(f"{count:,} scenarios" for count, _ in SIZES), "The device's time, left out"]
ROUNDS = 7
TYPING = "Type 5 into Repairs"
RED = 'scenario: Red\nsource: T-1\nsteps: |\n  Tap Short deal\n  Repairs should be "none"\n'
COMMANDS = [
    ["preflight"],
    ["launch"],
    ["screen"],
    ["screenshot"],
    ["tap", "5", "300"],
    ["logs"],
    ["forward", "8082"],
]
READING: list[tuple[str, dict[str, Any]]] = [
    ("list_scenarios", {}),
    ("list_requirements", {}),
    ("list_devices", {}),
    ("check", {}),
    ("check", {"paths": ["scenarios/0.yaml"]}),
    ("plan", {"path": "scenarios/0.yaml"}),
    ("read_verdict", {}),
    ("propose_draft", {"name": "New", "source": "T-2", "steps": "Total should be ?"}),
    ("propose_repair", {"file": "scenarios/red.yaml", "line": 4, "new_line": "Tap A", "why": ""}),
]
DRIVING: list[tuple[str, dict[str, Any]]] = [
    ("device_preflight", {}),
    ("device_launch", {}),
    ("device_screen", {}),
    ("device_screenshot", {}),
    ("device_tap", {"x": 5, "y": 300}),
    ("device_logs", {}),
    ("device_forward", {"port": 8082}),
]


class Stopwatch:
    """For each call: the first one's seconds, the median's, and the device's own."""

    def __init__(self) -> None:
        self.times: dict[str, tuple[float, float, float]] = {}
        self._device: list[tuple[float, float]] = []

    def around(self, answer: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*request: Any) -> Any:
            began = time.perf_counter()
            try:
                return answer(*request)
            finally:
                self._device.append((began, time.perf_counter()))

        return timed

    async def measure(self, title: str, call: Callable[[], Awaitable[object]]) -> None:
        own, device = [], []
        while len(own) < (2 if sum(own) > 5 else ROUNDS):
            await asyncio.sleep(0.3)  # Longer than a tree is reused for.
            began = time.perf_counter()
            await call()
            device.append(self._busy_since(began))
            own.append(time.perf_counter() - began - device[-1])
        self.times[title] = own[0], statistics.median(own[1:]), statistics.median(device[1:])

    def _busy_since(self, reached: float) -> float:
        """Requests that overlap count once."""
        busy = 0.0
        for began, ended in sorted(self._device):
            busy += max(ended - max(began, reached), 0)
            reached = max(reached, ended)
        return busy


def rows() -> list[tuple[str, ...]]:
    """Medians, with the first call where that is much slower."""
    columns = []
    for count, builds in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            columns.append(times(stored_project(Path(scratch, "project"), count, builds)))
    return [
        (title, *(_cell(*column[title][:2]) for column in columns), f"{device * 1000:,.0f} ms")
        for title, (*_, device) in columns[0].items()
    ]


def _cell(first: float, median: float) -> str:
    return f"{median * 1000:,.0f} ms" + f" (first {first:.1f} s)" * (first > 2 * median + 0.2)


def times(project: Project) -> dict[str, tuple[float, float, float]]:
    watch = Stopwatch()
    with (
        patch.object(Gateway, "answer", watch.around(Gateway.answer)),
        tempfile.TemporaryDirectory() as scratch,
        Rig(Path(scratch)) as rig,
        patch.dict(os.environ, rig.env),
    ):
        phone = rig.android(Build(DealAnalyzer), latency=CABLE)
        apps = {"android": {"package": DealAnalyzer.id}}
        settings = {"app": apps, "devices": {"android": phone.entry}}
        (project.root / "vibetest.yaml").write_text(yaml.safe_dump(settings))
        (project.root / "scenarios/red.yaml").write_text(RED)
        review = project.review(project.load("scenarios/red.yaml"))
        project.save(review, review.hidden, sealer=Sealer("Ada"))
        asyncio.run(_commands(watch, project.root))
        asyncio.run(_tools(watch, project.root))
    return watch.times


async def _commands(watch: Stopwatch, root: Path) -> None:
    async def device(*words: str) -> None:
        done = await asyncio.to_thread(vibetest, root, "device", *words)
        assert done.returncode == 0, done

    for words in COMMANDS:
        await watch.measure(f"`device {words[0]}`", partial(device, *words))
    await device("do", "Tap Short deal")
    await watch.measure("`device do`, typing", partial(device, "do", TYPING))
    await device("release")


async def _tools(watch: Stopwatch, root: Path) -> None:
    async with mcp_tools(root) as tools:

        async def measure(name: str, arguments: dict[str, Any]) -> None:
            async def call() -> None:
                said = await getattr(tools, name)(**arguments)
                assert not said.failed, said

            await watch.measure(f"MCP `{name}`" + ", one file" * ("paths" in arguments), call)

        for call in (*READING, *DRIVING):
            await measure(*call)
        await tools.device_do(step="Tap Short deal")
        await measure("device_do", {"step": TYPING})
        await tools.device_release()
        assert (await tools.run(paths=["scenarios/red.yaml"])).text.startswith("FAILED (app)")
        for call in (("failing_screen", {"image": True}), ("failure_log", {})):
            await measure(*call)

        async def start_and_cancel() -> None:
            await tools.start_run(paths=["scenarios/red.yaml"])
            await tools.cancel_run()

        await watch.measure("MCP `start_run` and `cancel_run`, one file", start_and_cancel)
