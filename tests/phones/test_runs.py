"""Whole runs of the project's own scenarios on stand-in phones, with the hardware going wrong."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.phones.projects import Brisk, write_project
from tests.standin.builds import Build
from tests.standin.deals import DealAnalyzer
from vibetest import demo
from vibetest.run import Controls, Options, run_plans

pytestmark = pytest.mark.appium
SCENARIOS = Path(__file__).parents[2] / "scenarios"


def deals_project(folder, devices, **settings):
    shutil.copytree(SCENARIOS, folder / "scenarios")
    settings["build"] = {"marker": "BUILD_MARKER=48"}
    return write_project(folder, DealAnalyzer, devices, never=["Upgrade to Pro"], **settings)


def command_line_run(folder, *options):
    command = [sys.executable, "-m", "vibetest", "run", "--draft", "--json", *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return done.returncode, json.loads(done.stdout)["runs"]


@pytest.mark.browser
def test_the_canonical_deals_pass_on_android_ios_and_chromium_at_once(rig, tmp_path):
    phones = {"pixel": rig.android(Build(DealAnalyzer)), "iphone": rig.iphone(Build(DealAnalyzer))}
    devices = {name: phone.entry for name, phone in phones.items()} | {
        "chrome": {"platform": "web"}
    }
    with demo.serve() as url:
        deals_project(tmp_path, devices, app={"web": {"url": url}}, timeout=20, quiet=0.3)
        chosen = [f"--device={name}" for name in devices]
        status, runs = command_line_run(tmp_path, "--tag", "canonical", *chosen)
    assert [run["failures"] for run in runs if run["outcome"] != "passed"] == []
    assert (status, len({(run["scenario"], run["device"]) for run in runs})) == (0, 12)
    for phone in phones.values():
        assert phone.taps.count("Analyze") == 4
        assert [request.name for request in phone.requests].count("POST /session") == 1
        assert not phone.events["clear"] and not phone.events["uninstall"]


def test_a_planted_defect_is_red_on_android(rig, tmp_path):
    deals_project(
        tmp_path, {"pixel": rig.android(Build(DealAnalyzer, fault="off-by-one")).entry}, timeout=5
    )
    status, [run] = command_line_run(tmp_path, "scenarios/good-short-deal.yaml")
    first = run["failures"][0]
    assert (status, first["type"]) == (1, "VALUE_MISMATCH")
    assert (first["expected"], first["observed"]) == ("$45,388", "$45,389")


@pytest.fixture
def play(rig, platform, tmp_path):
    """Runs a scenario on a new phone. Gives the phone, the outcome and the failure's type."""

    def play(name="good-short-deal", build=None, **faults):
        phone = (rig.android if platform == "android" else rig.iphone)(build or Build(DealAnalyzer))
        vars(phone.faults).update(faults)
        project = deals_project(tmp_path, {"phone": phone.entry}, timeout=4, quiet=0.2)
        plans = project.plans([tmp_path / "scenarios" / f"{name}.yaml"], draft=True)
        batch = run_plans(
            project, plans, Options(), Controls(Brisk()), lambda event: None
        ).as_json()
        failures = [failure["type"] for run in batch["runs"] for failure in run["failures"]]
        return phone, batch["outcome"], next(iter(failures), None)

    return play


def test_a_stale_build_stops_before_any_step(play):
    phone, *result = play(build=Build(DealAnalyzer, 47))
    assert (result, phone.taps) == (["device", "STALE_BUILD"], [])


def test_a_locked_phone_stops_before_any_step(play):
    phone, *result = play(locked=True)
    assert (result, phone.taps, phone.events["launch"]) == (["device", "DEVICE_LOCKED"], [], 0)


def test_a_covering_keyboard_never_takes_the_tap(play):
    phone, *result = play(covering_keyboard=True)
    assert result == ["passed", None]
    assert phone.taps.count("Analyze") == 1
    assert not [tap for tap in phone.taps if len(tap) < 2]


def test_an_ignored_tap_is_the_apps_fault_and_is_not_repeated(play):
    phone, outcome, _ = play(ignored_tap="Analyze")
    assert (outcome, phone.taps.count("Analyze")) == ("app", 1)


def test_a_cable_pulled_during_a_tap_is_the_labs_fault_and_the_tap_is_not_repeated(play):
    phone, *result = play(unplug_on="Analyze")
    assert (result, phone.taps.count("Analyze")) == (["lab", "DEVICE_UNREACHABLE"], 1)
    names = [request.name for request in phone.requests]
    assert (names.count("POST /actions"), names.count("POST /session")) == (2, 1)


def test_a_crash_is_named(play):
    _, *result = play(crash_on="Analyze")
    assert result == ["app", "APP_CRASHED"]


def test_a_system_dialog_is_the_devices_fault(play):
    phone, *result = play(dialog_on="Short deal")
    assert (result, phone.taps) == (["device", "SYSTEM_DIALOG"], ["Short deal"])


def test_a_paywall_is_forbidden(play):
    _, *result = play("good-long-deal", Build(DealAnalyzer, fault="paywall"))
    assert result == ["app", "FORBIDDEN_TEXT"]


def test_a_wrong_boundary_is_caught_at_the_limit(play):
    phone, *result = play("ltv-limit", Build(DealAnalyzer, fault="boundary"))
    assert (result, phone.taps.count("Analyze")) == (["app", "VALUE_MISMATCH"], 2)
