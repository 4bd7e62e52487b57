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

_TIMED = """
import os, sys, time
from textual.app import App

def note_frames(*awaited):
    times, run = [], App.run
    def display(app, screen, renderable):
        if renderable is not None and not app._batch_count:
            if awaited[len(times)] in renderable.render_segments(app.console):
                times.append(time.process_time())
            if len(times) == len(awaited):
                os.write(1, str(times).encode())
                os._exit(0)
    App._display, App.run = display, lambda app: run(app, headless=True, size=(200, 50))
"""
"""Prints when each text was first in a frame, made ready for the terminal."""
_EMPTY = """
note_frames(" ")
App().run()
"""
_OURS = """
import pathlib, vibetest.cli
vibetest.cli.collect_less()
import vibetest.cli.tui
note_frames("case 100", "Amount")
vibetest.cli.tui.open_tui(pathlib.Path(sys.argv[1]))
"""


def first_frame(root: Path) -> list[Row]:
    trials = [
        (*_child("-c", _TIMED + _EMPTY), *_child("-c", _TIMED + _OURS, str(root)))
        for _ in range(TRIALS)
    ]
    empty, listed, editing = (statistics.median(column) for column in zip(*trials, strict=True))
    return [
        (
            f"First frame, with the list of {SCENARIOS:,} scenarios",
            "within 1.5× of an empty Textual app",
            f"{listed / empty:.2f}× ({listed * 1000:.0f} ms against {empty * 1000:.0f} ms)",
        ),
        (
            "The first of them open for editing",
            "",
            f"{editing / empty:.2f}× ({editing * 1000:.0f} ms)",
        ),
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
