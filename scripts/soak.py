"""A seeded soak through real Appium: `uv run python -m scripts.soak [--runs 1000]`.

Each run draws its own delays and animation, and perhaps a defect or a dropped connection. The
script knows what it planted, so it can tell a false green, a false red and a stray tap.
"""

import argparse
import os
import random
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from multiprocessing import Pipe, get_context
from pathlib import Path

import psutil
import yaml

from tests.standin.builds import Build
from tests.standin.hardware import Faults
from tests.standin.latency import NONE, Latency
from tests.standin.rig import Rig
from tests.standin.toolkit import App, Page, button, fact, text
from vibetest.model.events import RunEnded, RunStarted
from vibetest.project import Project
from vibetest.run import Controls, Options, run_plans

QUIET = 1.0
FAR = Latency("far", on_phone=False, round_trip=0.06)
"""Every other phone is distant enough for reads to travel with its trees."""
SCENARIO = """\
scenario: Three at $12, on credit
source: The soak's own rules
steps: |
  Open the app
  Type 3 into Quantity
  Type "Main Street" into Address
  Tap Next
  Tap Next
  Tap Pay
  Total should be $36
  Balance should be $100
  I should not see "Error"
"""
TAPS = ["Next 1", "Next 2", "Pay"]
DEFECTS = ["total", "balance", "error", "paywall", "ignored tap", "lost characters", "crash"]


@dataclass
class Trial:
    delays: list[float]
    slides_for: float
    defect: str
    drop: str
    taps: list[str]

    @classmethod
    def draw(cls, dice: random.Random) -> "Trial":
        delays = [dice.choice([0, dice.uniform(0, QUIET)]) for _ in range(4)]
        defect = dice.choice(DEFECTS) if dice.random() < 0.3 else ""
        drop = dice.choice(["Next", "Pay"]) if dice.random() < 0.03 else ""
        return cls(delays, dice.choice([0, dice.uniform(0, 0.8)]), defect, drop, [])

    def faults(self) -> Faults:
        return Faults(
            lost_characters=self.defect == "lost characters",
            ignored_tap="Pay" if self.defect == "ignored tap" else "",
            crash_on="Pay" if self.defect == "crash" else "",
            unplug_on=self.drop,
        )


class Shop(App):
    """Its pages come late and slide up, so that Cancel passes through the place of Next."""

    id, title = "com.example.shop", "Shop"
    turned_at = 0.0

    def page_home(self):
        fields = [self.field(name.lower(), hint=name) for name in ("Quantity", "Address")]
        return self._page("Order", fields, "Next", "Next 1", lambda: self._turn_to("review", 0))

    def page_review(self):
        return self._page("Review", [], "Next", "Next 2", lambda: self._turn_to("pay", 1))

    def page_pay(self):
        shown = {"Total": "$0", "Balance": "$100"} | self.values.get("facts", {})
        views = [*(fact(*pair) for pair in shown.items()), *map(text, self.values.get("said", []))]
        return self._page("Pay now", views, "Pay", "Pay", self._pay)

    def _page(self, title, views, label, name, action):
        trial = getattr(self.phone, "trial", None)
        left = trial.slides_for - (time.monotonic() - self.turned_at) if trial else 0

        def tapped():
            trial.taps.append(name)
            action()

        cancel = button("Cancel", lambda: trial.taps.append("Cancel"))
        gap = text("", height=1 + round(max(left, 0) * 300))
        return Page(title, [gap, button(label, tapped), cancel, *views])

    def _turn_to(self, page, delay):
        def turn():
            self.turned_at = time.monotonic()
            self.go(page)

        self.later(self.phone.trial.delays[delay], turn)

    def _pay(self):
        trial, facts = self.phone.trial, self.values.setdefault("facts", {})
        total = "$37" if trial.defect == "total" else "$36"
        self.later(trial.delays[2], lambda: facts.update(Total=total))
        late = {
            "balance": lambda: facts.update(Balance="$64"),
            "error": self.sets("said", ["Error"]),
            "paywall": self.sets("said", ["Upgrade to Pro"]),
        }
        self.later(trial.delays[3], late.get(trial.defect, lambda: None))


class Referee:
    def __init__(self, phones, seed, engine):
        self.phones, self.seed, self.engine = phones, seed, engine
        self.counts, self.memory = Counter(), []

    def __call__(self, event):
        phone = self.phones.get(event.device)
        if isinstance(event, RunStarted):
            phone.trial = Trial.draw(random.Random(f"{self.seed}/{event.repetition}"))
            phone.faults = phone.trial.faults()
            phone.taps.clear()
        elif isinstance(event, RunEnded):
            phone.faults, phone.plugged = Faults(), True
            if not event.retried:
                self._judge(phone.trial, phone.taps, event.failures)

    def _judge(self, trial, landed, failures):
        clean = not trial.defect and not trial.drop
        findings = {
            "runs": True,
            "with a defect": bool(trial.defect),
            "with a dropped connection": bool(trial.drop),
            "false greens": not clean and not failures,
            "false reds": clean and bool(failures),
            "stray or repeated taps": trial.taps != TAPS[: len(trial.taps)]
            or landed != ["Next", "Next", "Pay"][: len(landed)],
        }
        self.counts.update({name: int(found) for name, found in findings.items()})
        self.memory.append(self.engine.memory_info().rss / 2**20)
        if any(list(findings.values())[3:]):
            print(trial, landed, failures, file=sys.stderr, flush=True)


def soak(folder: Path, runs: int, phones: int, seed: int) -> dict[str, float]:
    with Rig(folder) as rig:
        os.environ.update(rig.env)
        lab = {
            f"phone{number}": rig.android(Build(Shop), latency=FAR if number % 2 else NONE)
            for number in range(phones)
        }
        settings = {
            "app": {"android": {"package": Shop.id}},
            "build": {"marker": "BUILD_MARKER=48"},
            "never": ["Upgrade to Pro"],
            "devices": {name: phone.entry for name, phone in lab.items()},
        }
        (folder / "vibetest.yaml").write_text(yaml.safe_dump(settings))
        (folder / "scenarios").mkdir()
        (folder / "scenarios" / "order.yaml").write_text(SCENARIO)
        options = Options(tuple(lab), runs, split=True)
        ours, theirs = Pipe()
        engine = get_context("spawn").Process(target=_engine, args=(folder, options, theirs))
        engine.start()
        referee = Referee(lab, seed, psutil.Process(engine.pid))
        while isinstance(message := ours.recv(), RunStarted | RunEnded):
            ours.send(referee(message))
        engine.join()
    return {
        **referee.counts,
        "MB after a quarter": round(referee.memory[len(referee.memory) // 4]),
        "MB at the end": round(referee.memory[-1]),
        "processes left": message,
    }


def _engine(folder, options, pipe):
    """In a process of its own, so that its memory is measured apart from the phones'."""

    def listener(event):
        if isinstance(event, RunStarted | RunEnded):
            pipe.send(event)
            pipe.recv()

    project = Project.open(folder)
    run_plans(project, project.plans(project.scenario_files(), True), options, Controls(), listener)
    pipe.send(len(psutil.Process().children(recursive=True)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for option, default in (("--runs", 1000), ("--phones", 4), ("--seed", 1)):
        parser.add_argument(option, type=int, default=default)
    with tempfile.TemporaryDirectory() as scratch:
        figures = soak(Path(scratch).resolve(), **vars(parser.parse_args()))
    for name, figure in figures.items():
        print(f"{figure:6}  {name}")
    never = ("false greens", "stray or repeated taps", "processes left")
    sys.exit(any(figures[name] for name in never) or figures["false reds"] > 1)
