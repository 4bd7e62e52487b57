"""A project as release 0.1 wrote it. Every later release must open it, so never remake it."""

import shutil
from pathlib import Path

from tests.project.support import commit, edit, review, texts
from vibetest.project import Project

FIXTURE = Path(__file__).parents[1] / "fixtures" / "project-0.1"


def test_its_seals_still_hold(tmp_path):
    root = shutil.copytree(FIXTURE, tmp_path / "project")
    project = Project.open(root)
    plans = project.plans(project.scenario_files(), draft=False)
    assert [(plan.title, texts(plan)[3], plan.seal.by) for plan in plans] == [
        ("CSV [price 40000]", "Profit should be $45,388", "Ada"),
        ("Inline [price 40000]", "Profit should be $45,388", "Ada"),
        ("Workbook [Price 40000]", "ROI should be 78.24%", "Ada"),
        ("Workbook [Price 5]", "ROI should be 10.00%", "Ada"),
    ]
    assert plans[0].seal.quarantined_until
    edited = review(edit(root, "388", "389", "scenarios/inline.yaml"), "scenarios/inline.yaml")
    assert [answer.text for answer in edited.hidden] == ["$45,389"]


def test_its_say_so_and_unfinished_work_are_read(tmp_path):
    root = shutil.copytree(
        FIXTURE, tmp_path / "project", ignore=shutil.ignore_patterns("dropped.*")
    )
    edit(root, "[Oops]", "[Oops, Error]", "vibetest.yaml")
    commit(root)
    assert edit(root, ", Error", "", "vibetest.yaml").dropped_since("HEAD")
    shutil.copy(FIXTURE / "dropped.yaml", root)
    project = Project.open(root)
    assert project.dropped_since("HEAD") == []
    shutil.move(root / "unfinished", project.state)
    assert project.work.unfinished()[0].document.steps == "Profit should be ?"
