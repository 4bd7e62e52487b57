"""How long suites take: Robot Framework with AppiumLibrary, a bare script and vibetest.

    uv run --group bench python -m scripts.bench.runs [--suite S] [--size N] [--latency L] ...

Each tool is a whole command, start-up and session included, with a stand-in Android phone of its
own under one real Appium server. The phones' latencies are a model: see tests/standin/latency.py.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import NamedTuple

import psutil

from scripts.bench import run_suites
from scripts.bench.run_suites import SUITES, Ledger
from tests.standin.builds import Build
from tests.standin.latency import LATENCIES
from tests.standin.rig import Rig

SIZES = (4, 40)
EVIDENCE = ("screens", "failures")
DEVICES = (1, 2, 4, 8, 16)
SPLIT_SIZES = (160, 320)
_CALM_PERCENT, _LONGEST_WAIT = 55, 10


class Trial(NamedTuple):
    tool: str
    suite: str
    size: int
    latency: str
    screenshots: str = "failures"
    devices: int = 1


class Result(NamedTuple):
    seconds: float
    requests: int


class RunRow(NamedTuple):
    """Robot takes screenshots on failure only, in both rows of its cell."""

    suite: str
    size: int
    latency: str
    screenshots: str
    robot: Result
    bare: Result
    vibetest: Result

    @property
    def faster_than_robot(self) -> float:
        return self.robot.seconds / self.vibetest.seconds

    @property
    def slower_than_bare(self) -> float:
        return self.vibetest.seconds / self.bare.seconds


class DevicesRow(NamedTuple):
    size: int
    devices: int
    vibetest: Result
    share_of_ideal: float
    """How many times as fast as on one device, over the number of devices."""


def measure(rig: Rig, trial: Trial) -> Result:
    """Raises CalledProcessError unless every scenario passed."""
    folder = Path(tempfile.mkdtemp(dir=rig.folder))
    build, latency = Build(Ledger), LATENCIES[trial.latency]
    phones = [rig.android(build, latency=latency) for _ in range(trial.devices)]
    command = [sys.executable, *_prepare(folder, trial, phones)]
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, env=os.environ | rig.env, capture_output=True, check=True)
    return Result(time.perf_counter() - began, sum(len(phone.requests) for phone in phones))


def _prepare(folder: Path, trial: Trial, phones: list) -> list[str]:
    suite = [SUITES[trial.suite](number) for number in range(trial.size)]
    if trial.tool == "vibetest":
        devices = {f"phone{n}": phone.entry for n, phone in enumerate(phones)}
        run_suites.write_vibetest(folder, suite, devices, trial.screenshots)
        split = ["--split", *(f"--device={name}" for name in devices)] if len(phones) > 1 else []
        return ["-m", "vibetest", "run", "--draft", *split]
    [phone] = phones
    capabilities = phone.entry["capabilities"] | {
        "platformName": "Android",
        "automationName": "UiAutomator2",
        "udid": phone.serial,
        "appPackage": Ledger.id,
        "appActivity": ".Main",
        "noReset": True,
        "autoLaunch": False,
        "settings[waitForIdleTimeout]": 0,
    }
    if trial.tool == "robot":
        run_suites.write_robot(folder / "suite.robot", suite, phone.server_url, capabilities)
        return ["-m", "robot", "suite.robot"]
    job = folder / "job.json"
    run_suites.write_bare(job, suite, phone.server_url, capabilities, trial.screenshots)
    return [str(Path(__file__).with_name("run_bare.py")), str(job)]


def _together(rig: Rig, trials: list[Trial]) -> dict[Trial, Result]:
    """Opening a session is all CPU, so each trial starts once the machine has room for it."""
    with ThreadPoolExecutor(max(len(trials), 1)) as threads:
        running = {}
        for trial in dict.fromkeys(trials):
            running[trial] = threads.submit(measure, rig, trial)
            for _ in range(_LONGEST_WAIT):
                if psutil.cpu_percent(interval=1) < _CALM_PERCENT:
                    break
    return {trial: future.result() for trial, future in running.items()}


def _trials(suite: str, size: int, latency: str, screenshots: str) -> list[Trial]:
    ours = [Trial(tool, suite, size, latency, screenshots) for tool in ("bare", "vibetest")]
    return [Trial("robot", suite, size, latency), *ours]


def rows(
    suites: Sequence[str] = tuple(SUITES),
    sizes: Sequence[int] = SIZES,
    latencies: Sequence[str] = tuple(LATENCIES),
    evidence: Sequence[str] = EVIDENCE,
    devices: Sequence[int] = DEVICES,
    split_sizes: Sequence[int] = SPLIT_SIZES,
) -> tuple[list[RunRow], list[DevicesRow]]:
    """The table of tools and that of devices. Leave `suites` or `devices` empty for one alone.

    With latency a trial mostly sleeps, so many share the machine. Without, one has it at a time.
    """
    cells = list(product(suites, sizes, latencies, evidence))
    trials = [trial for cell in cells for trial in _trials(*cell)]
    trials.sort(key=lambda one: (-one.size, one.tool != "robot"))  # The longest start first.
    counts = sorted({1, *devices}) if devices else []
    splits = [
        Trial("vibetest", "checks", size, "cable", "failures", count)
        for size, count in product(split_sizes, counts)
    ]
    slow = sorted((one for one in splits if one.devices <= 4), key=lambda it: it.devices / it.size)
    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
        measure(rig, Trial("vibetest", "checks", 1, "none"))  # So that no trial loads the driver.
        results = _together(rig, [*slow, *(one for one in trials if one.latency != "none")])
        alone = [one for one in (*splits, *trials) if one not in results]
        results |= {trial: measure(rig, trial) for trial in dict.fromkeys(alone)}
    table = [RunRow(*cell, *(results[one] for one in _trials(*cell))) for cell in sorted(cells)]
    scaling = [
        DevicesRow(
            one.size,
            one.devices,
            results[one],
            results[one._replace(devices=1)].seconds / results[one].seconds / one.devices,
        )
        for one in splits
    ]
    return table, scaling


def markdown(table: Sequence[RunRow], scaling: Sequence[DevicesRow]) -> str:
    def line(*cells: object) -> str:
        shown = (
            f"{it.seconds:.1f} s, {it.requests}" if isinstance(it, Result) else it for it in cells
        )
        return f"| {' | '.join(map(str, shown))} |"

    def grid(headings: list[str], body: list[str]) -> str:
        return "\n".join([line(*headings), line(*["---"] * len(headings)), *body]) if body else ""

    tools = ["Suite", "Scenarios", "Latency", "Screenshots", "Robot", "Bare script", "vibetest"]
    grids = (
        grid(
            [*tools, "As fast as Robot", "Of the bare script's time"],
            [
                line(*it, f"{it.faster_than_robot:.2f}×", f"{it.slower_than_bare:.2f}×")
                for it in table
            ],
        ),
        grid(
            ["Scenarios", "Devices", "vibetest", "Share of the ideal speed-up"],
            [line(*it[:3], f"{it.share_of_ideal:.2f}") for it in scaling],
        ),
    )
    return "\n\n".join(["Each time is followed by the number of requests.", *filter(None, grids)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--suite", nargs="*", choices=SUITES, default=list(SUITES))
    parser.add_argument("--size", nargs="+", type=int, default=SIZES)
    parser.add_argument("--latency", nargs="+", choices=LATENCIES, default=list(LATENCIES))
    parser.add_argument("--screenshots", nargs="+", choices=EVIDENCE, default=EVIDENCE)
    parser.add_argument("--devices", nargs="*", type=int, default=DEVICES, help="none to skip")
    parser.add_argument("--split-size", nargs="+", type=int, default=SPLIT_SIZES, help="to share")
    chosen = parser.parse_args()
    cells = (chosen.suite, chosen.size, chosen.latency, chosen.screenshots)
    try:
        print(markdown(*rows(*cells, chosen.devices, chosen.split_size)))
    except subprocess.CalledProcessError as error:
        sys.exit(f"A trial did not pass:\n{(error.stdout + error.stderr).decode()[-3000:]}")


if __name__ == "__main__":
    main()
