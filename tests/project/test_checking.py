"""Work shared among processes gives what it does in one, and grows no faster than the project."""

import gc
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.project.support import FILE, commit, edit, flow, make, scenario
from vibetest.model.faults import InvalidInput
from vibetest.project import Project, expansion, sharing
from vibetest.project.library import Library


@pytest.mark.parametrize(("tried", "untried"), [(50, 0), (51, 1)])
def test_shares_pool_their_faults_and_the_thresholds_that_they_try(
    tmp_path, monkeypatch, tried, untried
):
    monkeypatch.setattr(sharing, "SMALLEST_SHARE", 1)
    (tmp_path / "r.md").write_text("## R1\nPostage is free on orders of $50 or more.\n")
    (tmp_path / "scenarios").mkdir()
    for name, step in {
        "a": "Type 1 into Order",
        "b": f"Type {tried} into Order",
        "c": "Tpa Pay",
    }.items():
        text = f"scenario: {name}\nsource: r.md#R1\nsteps: |\n  {step}\n  Postage should be $0\n"
        (tmp_path / "scenarios" / f"{name}.yaml").write_text(text)
    project = Project.open(tmp_path)
    faults = project.check(project.scenario_files(), processes=3)
    assert [(one.place.file, one.severity) for one in faults] == [
        *[("r.md", "warning")] * untried,
        ("scenarios/a.yaml", "note"),
        ("scenarios/b.yaml", "note"),
        ("scenarios/c.yaml", "error"),
    ]


@pytest.fixture
def suite(tmp_path, monkeypatch):
    monkeypatch.setattr(sharing, "SMALLEST_SHARE", 1)
    files = {f"scenarios/{n}.yaml": scenario(f"Check in\nFee should be {n}") for n in range(4)}
    project = make(tmp_path, flows=[flow("Check in", 'I should see "Hello"')], files=files)
    project.seal_as_demo()
    return project


@pytest.mark.parametrize("in_a_thread", [False, True])
def test_shares_give_every_plan_in_order(suite, in_a_thread):
    files = suite.scenario_files()
    with ThreadPoolExecutor() as pool:
        shared = (
            pool.submit(suite.plans, files, False, 2).result()
            if in_a_thread
            else suite.plans(files, False, 3)
        )
    assert [plan.file[10:-5] for plan in shared] == ["0", "1", "2", "3", "deal"]
    assert shared == suite.plans(files, False)
    assert suite.run_keys(files, 1 if in_a_thread else 3) == {one.file: one.key for one in shared}
    assert gc.isenabled()


def test_an_edit_in_another_process_s_share_is_refused(suite):
    project = edit(suite.root, "388", "389")
    with pytest.raises(InvalidInput, match=f"^{FILE}: error: unsealed"):
        project.plans(project.scenario_files(), False, 2)


def test_a_file_that_can_no_longer_run_loses_its_key(suite):
    assert FILE in suite.run_keys([FILE])
    assert edit(suite.root, "$45,388", "?").run_keys([FILE]) == {}


def test_the_plans_say_what_is_cited_with_no_second_reading(suite, monkeypatch):
    plans = suite.plans([FILE], False)
    monkeypatch.delattr(Library, "read")
    assert [one.scenarios for one in suite.requirements(plans)] == [(FILE,), ()]


def test_only_what_could_have_been_weakened_is_planned_again(suite, monkeypatch):
    commit(suite.root)
    with monkeypatch.context() as patch:
        patch.delattr(expansion, "parse_line")
        assert suite.dropped_since("HEAD") == []
    weakened = edit(suite.root, 'I should see "Hello"', "Tap Hello", "flows/0.yaml")
    assert len(weakened.dropped_since("HEAD")) == 4
