"""The TUI's speed: its first frame, a keystroke, and a flood of log lines.

Each is measured in a fresh process, in CPU time, so that other work on the machine matters little.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SCENARIOS, LINES, LOG_LINES, TRIALS = 1000, 500, 100_000, 7
ROOT = Path(__file__).resolve().parents[2]
Row = tuple[str, str, str]
"""The work, the goal and what was measured."""

_EMPTY = """
import os, time
from textual.app import App
class Empty(App):
    def on_ready(self):
        os.write(1, b"%f" % time.process_time())
        os._exit(0)
Empty().run(headless=True, size=(200, 50))
"""
_OURS = """
import asyncio, os, pathlib, sys, time
import vibetest.cli.tui
from vibetest.tui.app import Vibetest
class Timed(Vibetest):
    def on_ready(self):
        self.run_worker(self.watch_for_list(time.process_time()))
    async def watch_for_list(self, first):
        while not (self.workspace and self.workspace.scenarios.sidebar.rows.size.height):
            await asyncio.sleep(0.005)
        os.write(1, b"[%f, %f]" % (first, time.process_time()))
        os._exit(0)
Timed(pathlib.Path(sys.argv[1])).run(headless=True, size=(200, 50))
"""


def first_frame(root: Path) -> list[Row]:
    trials = [(_child("-c", _EMPTY), *_child("-c", _OURS, str(root))) for _ in range(TRIALS)]
    empty, first, listed = (statistics.median(column) for column in zip(*trials, strict=True))
    return [
        (
            f"First frame, {SCENARIOS:,} scenarios",
            "within 1.5× of an empty Textual app",
            f"{first / empty:.2f}× ({first * 1000:.0f} ms against {empty * 1000:.0f} ms)",
        ),
        ("Their list on the screen", "", f"{listed / empty:.2f}× ({listed * 1000:.0f} ms)"),
    ]


def keystroke(root: Path) -> list[Row]:
    times = _child("-m", "scripts.bench.tui_keys", "keystroke", str(root))
    return [(f"A keystroke in {LINES} lines, to diagnostics drawn", "16 ms", _spread(times))]


def log_flood(root: Path) -> list[Row]:
    megabytes, times = _child("-m", "scripts.bench.tui_keys", "flood", str(root), str(LOG_LINES))
    measured = f"{megabytes:.0f} MB; keys answered in {_spread(times)} of wall time"
    return [(f"{LOG_LINES:,} live log lines", "keys answered; under 150 MB", measured)]


def rows() -> list[Row]:
    with tempfile.TemporaryDirectory() as many, tempfile.TemporaryDirectory() as long:
        _project(Path(many), SCENARIOS, 20)
        _project(Path(long), 1, LINES)
        return first_frame(Path(many)) + keystroke(Path(long)) + log_flood(Path(long))


def _project(root: Path, count: int, lines: int) -> None:
    (root / "scenarios").mkdir()
    (root / "vibetest.yaml").write_text("app:\n  android: {package: com.example.shop}\n")
    forms = ("Tap Item {}", "Type {} into Amount", "Total should be ${}", 'I should see "No. {}"')
    for number in range(count):
        steps = "".join(f"  {forms[at % 4].format(number + at)}\n" for at in range(lines))
        text = f"scenario: Case {number}\nsource: ticket {number}\nsteps: |\n{steps}"
        (root / "scenarios" / f"case-{number}.yaml").write_text(text)


def _child(*arguments: str):
    command = [sys.executable, *arguments]
    return json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)


def _spread(seconds: list[float]) -> str:
    middle, slow = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    return f"{middle * 1000:.1f} ms (95th percentile {slow * 1000:.1f} ms)"


if __name__ == "__main__":
    print("| Work | Goal | Measured |\n|---|---|---|")
    print("\n".join(f"| {' | '.join(row)} |" for row in rows()))
