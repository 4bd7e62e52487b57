"""How long the commands that need no device take, on a small project and on a huge one."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests import trees
from tests.evidence import made
from vibetest.evidence import Store
from vibetest.model.devices import Build
from vibetest.model.targets import Target
from vibetest.project import Project
from vibetest.screen import Found, Purpose, locate, read_screen

NOUNS = "Account Amount Basket Card City Coupon Email Invoice Note Offer Order Plan Route Total"
KINDS = "Billing Daily Gross Home Main Monthly Net Old Saved Shared Spare Work"
LINES = [
    ("Tap {name}", "Click Element  id={id}"),
    ('Tap the "{name}" button', "Click Element  id={id}"),
    ("Type {number} into {name}", "Input Text  id={id}  {number}"),
    ('When I enter "{other}" in the {name} field', "Input Text  id={id}  {other}"),
    ("Scroll to {name}", "Scroll Element Into View  id={id}"),
    ('I should see "{name} {number}"', "Page Should Contain Text  {name} {number}"),
    ("{name} should be ${number}", "Element Text Should Be  id={id}  \\${number}"),
    ('{name} should contain "{other}"', "Element Should Contain Text  id={id}  {other}"),
]
SIZES = [(10, 10), (10_000, 1000)]
"""Scenarios, and stored builds."""
COMMANDS = [
    "--version",
    "check",
    "check scenarios/0.yaml",
    "plan scenarios/0.yaml",
    "explain",
    "prove scenarios/0.yaml",
    "history",
    "report",
    "gate --build 0",
]


def _scenarios(count: int) -> list[list[tuple[str, str]]]:
    """Twenty steps each, in English and for Robot. Hardly any two lines are the same."""
    dice = random.Random(count)

    def name() -> str:
        noun = dice.choice(NOUNS.split()).lower()
        return (
            f"{dice.choice(KINDS.split())} {noun} {dice.choice('ABCDEFGHJK')}{dice.randrange(99)}"
        )

    def step(forms: tuple[str, str]) -> tuple[str, str]:
        words = {"name": name(), "other": name(), "number": dice.randrange(10**6)}
        english, robot = (
            form.format(**words, id=words["name"].replace(" ", "_")) for form in forms
        )
        return english, robot

    return [[*map(step, dice.choices(LINES, k=19)), step(LINES[-2])] for _ in range(count)]


def _write_project(folder: Path, scenarios: list[list[tuple[str, str]]]) -> None:
    (folder / "scenarios").mkdir(parents=True)
    (folder / "vibetest.yaml").write_text("app:\n  android: {package: com.example.deals}\n")
    for number, steps in enumerate(scenarios):
        lines = "".join(f"  {english}\n" for english, _ in steps)
        text = f"scenario: Number {number}\nsource: TICKET-{number}\nsteps: |\n{lines}"
        (folder / "scenarios" / f"{number}.yaml").write_text(text)


def _write_robot(folder: Path, scenarios: list[list[tuple[str, str]]], per_file: int) -> None:
    folder.mkdir()
    for first in range(0, len(scenarios), per_file):
        cases = "".join(
            f"Number {first + number}\n" + "".join(f"  {robot}\n" for _, robot in steps)
            for number, steps in enumerate(scenarios[first : first + per_file])
        )
        head = "*** Settings ***\nLibrary  AppiumLibrary\n*** Test Cases ***\n"
        (folder / f"{first}.robot").write_text(head + cases)


def _seconds(folder: Path, command: str, statuses: tuple[int, ...] = (0,)) -> float:
    """The best of three whole processes, or one that took over 10 s."""

    def once() -> float:
        began = time.perf_counter()
        words = [sys.executable, "-m", *command.split()]
        done = subprocess.run(words, cwd=folder, input=b"Tap Save\n", capture_output=True)
        assert done.returncode in statuses, (command, done.stdout[-500:], done.stderr[-500:])
        return time.perf_counter() - began

    first = once()
    return first if first > 10 else min(first, once(), once())


def check_rows() -> list[tuple[str, ...]]:
    """Every process parses every line afresh. Only lark's table of the grammar is on disk."""
    scenarios = _scenarios(1000)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        _write_project(folder, scenarios)
        _write_robot(folder / "each", scenarios, 1)
        _write_robot(folder / "all", scenarios, 1000)
        ours = _seconds(folder, "vibetest check")
        peers = {
            "a file each": "robot --dryrun each",
            "one file, no reports": "robot --dryrun --quiet -o NONE -l NONE -r NONE all",
        }
        timed = {name: _seconds(folder, command) for name, command in peers.items()}
    return [
        (name, f"{it:.2f} s", f"{ours:.2f} s", f"{it / ours:.1f}×") for name, it in timed.items()
    ]


def stored_project(folder: Path, count: int, builds: int) -> Project:
    """Each build has ten runs, and build 0, the newest, has a run of every scenario."""
    _write_project(folder, _scenarios(count))
    project = Project.open(folder)
    project.seal_as_demo()
    plans, store = project.plans(project.scenario_files(), False), Store(project.state)
    info = made.replace(made.DEVICES["pixel8"], name="android")
    for build in reversed(range(builds)):
        facts = {"device": "android", "info": info, "build": Build(marker=str(build))}
        runs = [
            made.run(scenario=one.scenario, file=one.file, key=one.key, seal=one.seal, **facts)
            for one in plans[: 10 if build else None]
        ]
        made.record(store, *runs)
    return project


def scale_rows() -> list[tuple[str, ...]]:
    columns = []
    for count, builds in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            project = stored_project(Path(scratch), count, builds)
            columns.append([_seconds(project.root, f"vibetest {it}", (0, 1, 2)) for it in COMMANDS])
    return [
        (f"`{it}`", *(f"{one:.2f} s" for one in both))
        for it, *both in zip(COMMANDS, *columns, strict=True)
    ]


def screen_rows() -> list[tuple[str, ...]]:
    """A list of rows that each hold a label, a value and a button, all on one tall screen."""
    rows = []
    for nodes in (500, 5000, 20_000):
        count = nodes // 4
        items = [
            trees.row(trees.text(f"Item {n}"), trees.text(f"${n}"), trees.button(f"Open {n}"))
            for n in range(count)
        ]
        sources = (
            trees.hierarchy(trees.window(*items, box=(0, 0, trees.WIDTH, count * trees.LINE))),
            trees.ios(trees.scroller(*items)),
        )
        rows.append((f"{nodes:,}", *(f"{min(map(_locating, [it] * 5)):.0f} ms" for it in sources)))
    return rows


def _locating(source: str) -> float:
    began = time.perf_counter()
    assert isinstance(locate(Target("Open 7"), read_screen(source), Purpose.TOUCH), Found)
    return (time.perf_counter() - began) * 1000
