"""`init`, `doctor` and `devices`, as a user runs them, with real adb over stand-in phones."""

import json

import pytest
from click.testing import CliRunner

from tests.lab.projects import deals_project, vibetest
from tests.standin.builds import Build
from tests.standin.deals import DealAnalyzer
from tests.standin.playground import Playground
from vibetest.cli import init
from vibetest.device import toolchain
from vibetest.device.doctor import satisfies
from vibetest.device.leases import lease
from vibetest.model.platforms import Platform
from vibetest.project import Project


@pytest.fixture
def phone(bench):
    return bench.android(Build(DealAnalyzer), Build(Playground))


def settings_in(folder):
    return Project.open(folder).settings


def test_init_takes_the_phone_and_the_app_in_front_and_never_overwrites(phone, tmp_path):
    phone.launch(DealAnalyzer.id)
    assert vibetest(tmp_path, "init").returncode == 0
    settings = settings_in(tmp_path)
    assert settings.apps[Platform.ANDROID].id == DealAnalyzer.id
    assert [device.serial for device in settings.devices.values()] == [phone.serial]
    written = (tmp_path / "vibetest.yaml").read_bytes()
    again = vibetest(tmp_path, "init", "--url", "http://localhost:8000")
    assert (again.returncode, (tmp_path / "vibetest.yaml").read_bytes()) == (2, written)


def test_init_without_a_terminal_never_guesses(bench, phone, tmp_path):
    at_home = vibetest(tmp_path, "init")
    assert at_home.returncode == 2
    assert f"--app with one of: {DealAnalyzer.id}, {Playground.id}" in at_home.stderr
    other = bench.android(Build(DealAnalyzer))
    two = vibetest(tmp_path, "init", "--app", DealAnalyzer.id)
    assert two.returncode == 2
    assert "--serial" in two.stderr
    assert not list(tmp_path.iterdir())
    vibetest(tmp_path, "init", "--app", DealAnalyzer.id, "--serial", other.serial)
    assert [device.serial for device in settings_in(tmp_path).devices.values()] == [other.serial]


def test_init_at_a_terminal_offers_the_app_in_front_and_then_the_rest(phone, tmp_path, monkeypatch):
    phone.launch(DealAnalyzer.id)
    monkeypatch.setattr(init, "at_a_terminal", lambda: True)
    said = CliRunner().invoke(init.command, [str(tmp_path)], input="n\n2\n").output
    assert f"Test {DealAnalyzer.id}, the app in front?" in said
    assert settings_in(tmp_path).apps[Platform.ANDROID].id == Playground.id


@pytest.mark.parametrize(
    ("options", "platform", "app"),
    [
        (["--url", "http://localhost:8000/#/a: b"], "web", "http://localhost:8000/#/a: b"),
        (["--platform", "ios", "--app", "com.example.deals"], "ios", "com.example.deals"),
    ],
)
def test_init_needs_no_phone(bench, tmp_path, options, platform, app):
    assert vibetest(tmp_path, "init", "new", *options).returncode == 0
    assert settings_in(tmp_path / "new").apps[platform].id == app


@pytest.mark.parametrize("options", [[], ["--url", "nonsense"], ["--platform=ios", "--app=a b"]])
def test_init_writes_nothing_that_it_could_not_read(bench, tmp_path, options):
    refused = vibetest(tmp_path, "init", *options)
    assert refused.returncode == 2
    assert "Traceback" not in refused.stderr
    assert not list(tmp_path.iterdir())


def test_init_agent_adds_a_skill_and_keeps_an_edited_one(tmp_path):
    said = vibetest(tmp_path, "init", "--url", "http://localhost:8000", "--agent").stdout
    server = json.loads(said[said.index("{") :])["mcpServers"]["vibetest"]
    assert server["args"][-2:] == ["mcp", str(tmp_path)]
    skill = tmp_path / ".claude" / "skills" / "vibetest" / "SKILL.md"
    for trap in ("root screen", "not a tapped one", "oldest OS", "flags and the clock", '"done"'):
        assert trap in skill.read_text()
    skill.write_text("mine")
    assert vibetest(tmp_path, "init", "--agent").returncode == 0
    assert skill.read_text() == "mine"


def test_devices_says_who_holds_each_phone(bench, phone, tmp_path):
    spare = bench.android()
    spare.state = "unauthorized"
    devices = {"pixel": {"platform": "android", "serial": phone.serial}}
    devices["away"] = {"platform": "android", "serial": "GONE"}
    devices["farm"] = {"platform": "android", "server": "http://me:hunter2@farm.invalid"}
    deals_project(tmp_path, devices)
    with lease(phone.serial, "nightly"):
        _, pixel, away, farm, other = vibetest(tmp_path, "devices").stdout.splitlines()
    assert "held by" in pixel and "nightly" in pixel
    assert "GONE is not attached" in away
    assert "at farm.invalid" in farm and "hunter2" not in farm
    assert spare.serial in other and "Allow USB debugging" in other
    assert json.loads(vibetest(tmp_path, "devices", "--json").stdout)[0]["holder"] is None


def failures(folder):
    result = vibetest(folder, "doctor", "--json")
    failed = {f["item"]: f["detail"] for f in json.loads(result.stdout) if f["status"] == "failed"}
    assert result.returncode == (4 if failed else 0)
    return failed


def test_doctor_passes_a_whole_tool_chain_and_names_what_is_broken(phone, tmp_path, monkeypatch):
    assert failures(tmp_path) == {}
    phone.state = "unauthorized"
    monkeypatch.setenv("VIBETEST_APPIUM", str(tmp_path))
    failed = failures(tmp_path)
    assert "Allow USB debugging" in failed.pop("device android")
    assert failed == {"Appium 3 or later": "Not installed. Run `vibetest doctor --fix`."}


def test_doctor_asks_only_for_what_the_projects_devices_need(bench, tmp_path, monkeypatch):
    monkeypatch.setenv("VIBETEST_APPIUM", str(tmp_path))
    monkeypatch.delenv("KOBITON_API_KEY", raising=False)
    not_webdriver = f"http://127.0.0.1:{bench.iphone().server.port}/nowhere"
    devices = {"cloud": {"platform": "android", "provider": "kobiton"}}
    deals_project(tmp_path, devices | {"farm": {"platform": "android", "server": not_webdriver}})
    failed = failures(tmp_path)
    assert list(failed) == ["device cloud", "device farm"]
    assert "KOBITON_API_KEY" in failed["device cloud"]


def test_the_pinned_versions_are_those_that_the_tests_run_on():
    appium = toolchain.find_appium()
    if appium.version.startswith("3."):
        tested = [appium.version, *map(appium.driver_version, toolchain.DRIVERS)]
        assert tested == list(toolchain.PINNED.values())
    assert satisfies("24.1.0", appium.needs_node)


@pytest.mark.parametrize(
    ("version", "fits"),
    [("20.19.0", True), ("20.18.9", False), ("21.7.0", False), ("22.12.1", True), ("26.0.0", True)],
)
def test_node_versions_follow_npms_ranges(version, fits):
    assert satisfies(version, "^20.19.0 || ^22.12.0 || >=24.0.0") is fits
