"""A small sealed project for the Deal Analyzer, and the command line."""

import subprocess
import sys
from pathlib import Path

import yaml

from tests.standin.deals import DealAnalyzer
from vibetest.project import Project

SCENARIOS = Path(__file__).parents[2] / "scenarios"


def deals_project(root, devices, **settings):
    """Its one scenario is the good short deal, whose profit is $45,388."""
    (root / "scenarios").mkdir(parents=True, exist_ok=True)
    apps = {"android": {"package": DealAnalyzer.id}, "ios": {"bundle": DealAnalyzer.id}}
    written = {"app": apps, "devices": devices, "timeout": 2, "quiet": 0.3} | settings
    (root / "vibetest.yaml").write_text(yaml.safe_dump(written, sort_keys=False))
    for name in ("requirements.md", "good-short-deal.yaml"):
        (root / "scenarios" / name).write_bytes((SCENARIOS / name).read_bytes())
    Project.open(root).seal_as_demo()
    return root


def vibetest(folder, *arguments):
    command = [sys.executable, "-m", "vibetest", *arguments]
    streams = {"stdin": subprocess.DEVNULL, "capture_output": True, "encoding": "utf-8"}
    return subprocess.run(command, cwd=folder, **streams)
