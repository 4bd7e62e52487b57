"""`vibetest gate`, `report` and `history` on a real project, with phones in memory."""

import json
import os
import shutil
import subprocess
import sys
import time
from datetime import date, timedelta
from pathlib import Path

import pytest
from lxml import etree
from msgspec.structs import replace

from tests.evidence.made import FILE, WRONG, record, run
from tests.evidence.team import MARKED, TWO_PHONES
from tests.run.fakes import App
from tests.trees import button, row, text
from vibetest.cli import vibetest
from vibetest.evidence import Store
from vibetest.evidence.folder import Folder
from vibetest.model.devices import Hardware
from vibetest.model.events import BatchEnded
from vibetest.model.faults import InvalidInput
from vibetest.project import Project
from vibetest.run import Options, run_plans, shard

ON_A_PHONE_IN_MEMORY = """
import pytest
from tests.run.fakes import App, FakeClock, Phone, plug_in
from tests.trees import row, text
from vibetest.cli import main

plug_in(pytest.MonkeyPatch(), Phone(App(row(text("Profit"), text("$5"))), FakeClock(), "phone"))
main()
"""


def test_the_gate_runs_only_what_is_missing(team):
    first = team.gate()
    assert (first["outcome"], first["verdict"], team.ran()) == (
        "passed",
        "gated",
        [("one", "android")],
    )
    assert (first["id"], first["complete"]) == (Store(team.folder / ".vibetest").latest_id(), True)
    team.add("two")
    assert (len(team.gate()["runs"]), team.ran()) == (2, [("two", "android")])
    assert (team.gate()["outcome"], team.ran()) == ("passed", [])


def test_another_build_is_run_again_and_a_stale_one_is_the_devices(team):
    team.gate()
    stale = team.gate("--build", "BUILD=49")
    assert (stale["outcome"], stale["verdict"]) == ("device", "blind to device")
    assert stale["runs"][0]["failures"][0]["type"] == "STALE_BUILD"


def test_with_no_hash_or_marker_nothing_is_reused(team):
    team.configure()
    assert team.gate()["outcome"] == "passed"
    assert team.gate(on=[team.showing("$6")])["outcome"] == "app"


def test_a_file_is_known_by_its_hash(team):
    team.configure()
    build = team.folder / "app.apk"
    for content, runs in [("one", 1), ("one", 0), ("two", 1)]:
        build.write_text(content)
        assert (team.gate("--app", "app.apk")["outcome"], len(team.ran())) == ("passed", runs)
    (team.folder / "app.ipa").touch()
    with pytest.raises(
        InvalidInput, match=r"^app\.ipa: error: no required device can install this$"
    ):
        team.gate("--app", "app.ipa")


def test_a_file_for_one_platform_does_not_stop_the_others_being_caught_up(team):
    team.configure(f"  ios: {{bundle: com.example.app}}\n{MARKED}")
    (team.folder / "app.apk").touch()
    team.run(team.showing(), devices=("android",), app_file=team.folder / "app.apk")
    team.gate("--app", "app.apk")
    assert team.ran() == [("one", "ios")]


def test_a_green_rerun_does_not_clear_a_red_until_it_is_quarantined(team):
    assert team.gate(on=[team.showing("$6")])["outcome"] == "app"
    assert (team.gate()["outcome"], team.ran()) == ("app", [])
    assert team.run(team.showing()).outcome == "passed"
    assert "flaky" in team.gate()["holds"][0]["reason"]
    team.seal(quarantine=date.today() + timedelta(days=3), reason="The server is slow")
    assert team.gate()["outcome"] == "passed"


def test_an_edited_answer_is_not_run_and_does_not_pass(team):
    team.gate()
    path = team.folder / "scenarios/one.yaml"
    path.write_text(path.read_text().replace("$5", "$6"))
    assert team.run(team.showing("$6")).outcome == "passed"
    edited = team.gate(on=[team.showing("$6")])
    assert (edited["outcome"], edited["verdict"], team.ran()) == ("invalid", "blind to both", [])


def test_a_full_disk_holds_the_gate_even_after_the_last_run(team, monkeypatch):
    append = Folder.append

    def full_at_the_end(folder, event):
        if isinstance(event, BatchEnded):
            raise OSError(28, "No space left")
        append(folder, event)

    monkeypatch.setattr(Folder, "append", full_at_the_end)
    hold = {"outcome": "lab", "reason": "Evidence could not be written: No space left."}
    assert team.gate()["holds"] == [hold]


def test_no_scenarios_is_no_pass(team):
    (team.folder / "scenarios/one.yaml").unlink()
    assert team.gate()["outcome"] == "invalid"


def test_required_devices_and_accepted_emulators_come_from_the_settings(team):
    real, emulator = team.showing(name="a"), team.showing(name="b")
    emulator.info = replace(emulator.info, hardware=Hardware.EMULATOR)
    team.configure(f"{MARKED}\n{TWO_PHONES}\ngate: {{devices: [b]}}")
    assert (team.gate(on=[real, emulator])["outcome"], team.ran()) == ("device", [("one", "b")])
    team.configure(f"{MARKED}\n{TWO_PHONES}\ngate: {{devices: [b], accept: [emulator]}}")
    team.seal()
    assert team.gate(on=[real, emulator])["outcome"] == "passed"


def test_shards_are_merged_into_a_fresh_checkout(team, tmp_path):
    team.configure(f"{MARKED}\n{TWO_PHONES}")
    for name in "ab":
        team.run(team.showing(name=name), devices=(name,))
        shutil.move(team.folder / ".vibetest", tmp_path / name)
    merged = team.gate("--from", "../a", "../b")
    assert (merged["outcome"], len(merged["runs"]), team.ran()) == ("passed", 2, [])


def test_a_scenario_dropped_since_the_base_holds_the_gate(team):
    team.add("two")
    team.git("init")
    team.git("add", ".")
    team.git("commit", "-m", "Two scenarios")
    assert team.gate("--base", "HEAD")["outcome"] == "passed"
    (team.folder / "scenarios/two.yaml").unlink()
    dropped = team.gate("--base", "HEAD")
    assert (dropped["outcome"], dropped["verdict"]) == ("invalid", "blind to intent")
    assert "two.yaml" in dropped["dropped"][0]
    with pytest.raises(InvalidInput):
        team.gate("--base", "no-such-branch")


def test_gaps_are_listed(team):
    team.configure(f"{MARKED}\nnever: [Upgrade to Pro]")
    (team.folder / "requirements.md").write_text("## R1 Profit\nFive.\n## R2 Export\nCSV.\n")
    team.add("one", "requirements.md#R1")
    result = team.gate()
    assert (result["outcome"], result["never_seen"]) == ("passed", ["Upgrade to Pro"])
    assert result["uncovered"] == ["requirements.md#R2 (R2 Export)"]


def test_the_accessibility_budget_comes_from_the_settings(team):
    tiny = button("Save", box=(0, 300, 20, 320))
    for budget, outcome in [(0, "app"), (9, "passed")]:
        team.configure(f"{MARKED}\ngate: {{accessibility_budget: {budget}}}")
        team.seal()
        phone = team.phone(App(row(text("Profit"), text("$5")), tiny))
        assert team.gate(on=[phone])["outcome"] == outcome


def test_every_form_of_the_result_is_red_when_only_the_gate_is(team):
    team.write("Profit should be $5", "draft")
    team.plug_in(team.showing())
    files = ["--junit", "junit.xml", "--markdown", "summary.md", "--html", "page.html"]
    result = team.vibetest("gate", *files)
    closing = "Verdict: blind to intent. The build does not pass (invalid)."
    assert (result.return_value, result.stdout.splitlines()[-1]) == (2, closing)
    assert etree.parse("junit.xml").getroot().get("errors") == "1"
    for file in ("summary.md", "page.html"):
        assert closing in (team.folder / file).read_text("utf-8")
    (team.folder / "vibetest.yaml").write_text("app: [")
    with pytest.raises(InvalidInput):
        team.vibetest("gate", *files)
    assert not (team.folder / "junit.xml").exists()


def test_history_shows_the_teams_checks_beside_the_devices(team):
    assert "Nothing has been run" in team.vibetest("history").stdout
    (team.folder / "unit.xml").write_text("<testsuite><testcase/><testcase/></testsuite>")
    team.gate("--checks", "unit.xml", on=[team.showing("$6")])
    team.gate()
    _, build, _, _, scenario = team.vibetest("history").stdout.splitlines()
    assert all(
        part in build for part in ("BUILD=48", "2 passed", "1 failed (app)", "VALUE_MISMATCH")
    )
    assert scenario.split() == ["scenarios/one.yaml", "✗", "app", "never"]
    again = team.vibetest("history", "--json", "--checks", "unit.xml", "--checks", "unit.xml")
    assert json.loads(again.stdout)["builds"][0]["team"]["passed"] == 4


def test_report_writes_the_page_unless_another_form_is_asked_for(team):
    id = team.run(team.showing("$6")).id
    team.run(team.showing())
    page = team.folder / ".vibetest/report.html"
    team.vibetest("report", id, "--junit", "junit.xml")
    assert (etree.parse("junit.xml").getroot().get("failures"), page.exists()) == ("1", False)
    assert "report.html (1 passed)" in team.vibetest("report").stdout
    assert json.loads(team.vibetest("report", "../project", "--json").stdout)["outcome"] == "passed"
    assert "Profit should be $5" in page.read_text("utf-8")


def test_five_megabytes_of_json_arrive_whole_through_a_pipe(team):
    source = "é" * 260_000
    team.configure("quiet: 0")
    team.add("one", source)
    command = [sys.executable, "-c", ON_A_PHONE_IN_MEMORY, "run", "--json", "--repeat", "10"]
    root = {"PYTHONPATH": str(Path(__file__).parents[2])}
    output = subprocess.run(command, env=os.environ | root, capture_output=True, check=True).stdout
    assert len(output) > 5_000_000
    assert [one["sources"] for one in json.loads(output)["runs"]] == [[source]] * 10


def test_renaming_a_file_does_not_clear_its_red(team):
    assert team.gate(on=[team.showing("$6")])["outcome"] == "app"
    (team.folder / "scenarios/one.yaml").rename(team.folder / "scenarios/moved.yaml")
    assert team.gate()["outcome"] == "app"


def test_a_changed_input_is_run_again_and_history_forgets_the_green(team):
    def latest():
        return json.loads(team.vibetest("history", "--json").stdout)["scenarios"][0]["latest"]

    team.configure(f"{MARKED}\nvariables: {{first: Profit}}")
    team.write("Wait for <first>\nProfit should be $5")
    team.seal()
    assert (team.gate()["outcome"], latest()) == ("passed", "passed")
    team.configure(f"{MARKED}\nvariables: {{first: Loss}}")
    assert latest() is None
    assert team.gate()["outcome"] == "app"


def test_what_a_failing_run_saw_follows_a_renamed_file(team):
    store = Store(team.folder / ".vibetest")
    record(store, run(WRONG, at=1), run(replace(WRONG, observed="$6"), at=time.time()))
    (team.folder / FILE).touch()
    assert store.observed("scenarios/moved.yaml") == []
    (team.folder / FILE).rename(team.folder / "scenarios/moved.yaml")
    assert store.observed("scenarios/moved.yaml") == ["$6"]


def test_another_phone_under_the_same_name_is_run_again(team):
    def gate_on(serial):
        team.configure(f"{MARKED}\ndevices: {{a: {{platform: android, serial: {serial}}}}}")
        phone = team.showing(name="a")
        phone.info = replace(phone.info, serial=serial)
        return team.gate(on=[phone])["outcome"], len(team.ran())

    assert [gate_on(serial) for serial in "AAB"] == [("passed", 1), ("passed", 0), ("passed", 1)]


def test_one_shard_is_no_success(team):
    team.write("Profit should be <p>", more="examples: |\n  | p |\n  | $5 |\n  | 5 |\n")
    team.seal()
    project = Project.open(team.folder)
    for number, whole in ((1, False), (2, True)):
        team.plug_in(team.showing())
        share = shard(project.plans(project.scenario_files(), False), number, 2)
        assert run_plans(project, share, Options(), team.controls, print).outcome == "passed"
        [scenario] = json.loads(team.vibetest("history", "--json").stdout)["scenarios"]
        assert (scenario["latest"] == "passed", bool(scenario["real"])) == (whole, whole)


def test_the_verdict_is_told_even_if_a_result_file_cannot_be_written(team, capsys):
    team.plug_in(team.showing("$6"))
    with pytest.raises(OSError, match=r"vibetest\.yaml"):
        vibetest(["gate", "--junit", "vibetest.yaml/junit.xml"], standalone_mode=False)
    assert "The build does not pass (app)." in capsys.readouterr().out
