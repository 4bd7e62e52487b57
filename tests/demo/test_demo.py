"""The demo as a newcomer runs it: the clean build, and the stated outcome of each fault."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from vibetest.demo import FAULTS, make_project
from vibetest.demo.builds import build
from vibetest.model.checks import HasValue
from vibetest.model.faults import InvalidInput
from vibetest.model.steps import Type
from vibetest.project import Project

URL = "http://127.0.0.1:8000/"


def vibetest(*arguments, cwd=None):
    command = [sys.executable, "-m", "vibetest", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")


def demo(folder, fault, *scenarios):
    """The faulty build against only the named scenarios."""
    make_project(folder, URL)
    for file in (folder / "scenarios").iterdir():
        if file.stem not in scenarios:
            file.unlink()
    settings = folder / "vibetest.yaml"
    settings.write_text(settings.read_text() + "timeout: 3\n")
    return vibetest("demo", "--headless", "--fault", fault, "--dir", folder)


@pytest.mark.browser
def test_the_clean_build_passes_with_no_findings_and_every_check_can_fail(tmp_path):
    done = vibetest("demo", "--headless", "--dir", tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "9 passed" in done.stdout
    assert not re.search(r"Accessibility: \d", done.stdout + done.stderr)
    proof = json.loads(vibetest("prove", "--json", cwd=tmp_path).stdout)
    assert proof["survivors"] == []
    assert proof["detected"] == proof["total"] > 30


@pytest.mark.browser
@pytest.mark.parametrize(
    ("fault", "scenario", "status", "shown"),
    [
        ("off-by-one", "good-short-deal", 1, [r"expected +\$45,388", r"observed +\$45,389"]),
        ("boundary", "ltv-limit", 1, [r"observed +HAS ISSUES", r"1 passed"]),
        ("paywall", "good-long-deal", 1, [r"Upgrade to Pro"]),
        ("stale-build", "good-short-deal", 3, [r"BUILD_MARKER=47", r"without --fault"]),
        ("inaccessible", "good-short-deal", 0, [r"Accessibility: \d+ findings"]),
    ],
)
def test_each_fault_has_its_stated_outcome(tmp_path, fault, scenario, status, shown):
    done = demo(tmp_path, fault, scenario)
    output = done.stdout + done.stderr
    assert done.returncode == status, output
    assert all(re.search(text, output) for text in shown), output
    assert ("Tap " in output) == (fault != "stale-build")


@pytest.mark.parametrize("fault", FAULTS)
def test_each_edit_of_a_fault_finds_its_one_place(fault):
    clean = build()
    assert [clean[name].count(right) for name, right, _ in FAULTS[fault]] == [1] * len(
        FAULTS[fault]
    )


def test_the_scenarios_hold_every_worked_deal_as_the_table_has_it(tmp_path):
    make_project(tmp_path, URL)
    project = Project.open(tmp_path)
    tested = []
    for plan in project.plans(project.scenario_files(), False):
        bound = [one.bound() for one in plan.steps]
        typed = {(one.target.name, one.text) for one in bound if isinstance(one, Type)}
        checked = {
            (one.target.name, one.expected.text) for one in bound if isinstance(one, HasValue)
        }
        tested.append(typed | checked)
    worked = (tmp_path / "requirements.md").read_text("utf-8").split("## ")[6].splitlines()
    names, _, *deals = (
        [cell.strip() for cell in row.split("|")[2:-2]] for row in worked if "|" in row
    )
    assert len(deals) == 6
    for deal in deals:
        cells = {(name, cell) for name, cell in zip(names, deal, strict=True) if cell}
        assert any(cells <= one for one in tested), deal


def test_the_project_is_sealed_by_the_demo_and_covers_every_rule(tmp_path):
    make_project(tmp_path, URL)
    project = Project.open(tmp_path)
    plans = project.plans(project.scenario_files(), False)
    assert project.check(project.scenario_files()) == []
    assert {plan.seal.by for plan in plans} == {"vibetest demo"}
    cited = {source for plan in plans for source in plan.sources}
    assert cited == {f"requirements.md#R{n}" for n in range(1, 7)}


def test_a_kept_project_keeps_its_edits_unsealed_and_gets_the_new_url(tmp_path):
    make_project(tmp_path, URL)
    file = tmp_path / "scenarios" / "good-short-deal.yaml"
    file.write_text(edited := file.read_text("utf-8").replace("45,388", "45,389"), "utf-8")
    make_project(tmp_path, "http://127.0.0.1:9000/")
    project = Project.open(tmp_path)
    assert [app.id for app in project.settings.apps.values()] == ["http://127.0.0.1:9000/"]
    assert file.read_text("utf-8") == edited
    assert project.plans([file], True)[0].seal is None


def test_a_folder_with_other_work_in_it_is_left_alone(tmp_path):
    (tmp_path / "vibetest.yaml").write_text("app: {}")
    with pytest.raises(InvalidInput, match="holds other files"):
        make_project(tmp_path, URL)
    assert [one.read_text() for one in tmp_path.iterdir()] == ["app: {}"]


def test_the_checkouts_scenarios_have_no_faults():
    done = vibetest("check", "scenarios", cwd=Path(__file__).parents[2])
    assert (done.returncode, "warning" in done.stdout) == (0, False), done.stdout
