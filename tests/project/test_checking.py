"""Checking in several processes finds what checking in one does."""

import pytest

from vibetest.project import Project, checking


@pytest.mark.parametrize(("tried", "untried"), [(50, 0), (51, 1)])
def test_shares_pool_their_faults_and_the_thresholds_that_they_try(
    tmp_path, monkeypatch, tried, untried
):
    monkeypatch.setattr(checking, "SMALLEST_SHARE", 1)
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
