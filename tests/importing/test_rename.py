import errno
import os
from datetime import date, timedelta

import pytest
from click.testing import CliRunner, _NamedTextIOWrapper

from vibetest.cli.rename import command
from vibetest.model.faults import InvalidInput
from vibetest.project import Project, Sealer
from vibetest.project.rename import Renaming

ANN, BOB = Sealer("Ann"), Sealer("Bob")
FILES = {
    "flows/sum.yaml": "flow: Add it up\nsteps: |\n  Tap Total\n",
    "scenarios/sealed.yaml": (
        "# Keep me.\r\nscenario: Sealed\r\nsource: T-1\r\nsteps: |\r\n"
        '  Add it up\r\n  Total should be $5\r\n  I should see "Total"\r\n'
    ),
    "scenarios/draft.yaml": "scenario: Draft\nsource: T-2\nsteps: |\n  Total should be 6\n",
    "scenarios/other.yaml": "scenario: Other\nsource: T-3\nsteps: |\n  Tax should be 7\n",
}


def seal(project, name, **more):
    document = project.load(name)
    project.save(document, project.review(document).hidden, sealer=ANN, **more)


def suite(project, settings=""):
    with (project.root / "vibetest.yaml").open("a") as file:
        file.write(settings)
    project = Project.open(project.root)
    for name, text in FILES.items():
        (project.root / name).parent.mkdir(exist_ok=True)
        (project.root / name).write_bytes(text.encode())
        if "draft" not in name:
            seal(project, name)
    return project


def sealers(project):
    project = Project.open(project.root)
    facts = [project.review(project.load(name)).facts for name in FILES]
    return [one and one.by for one in facts]


def contents(project):
    return [(project.root / name).read_bytes() for name in FILES]


def test_targets_change_and_only_what_was_sealed_is_sealed_again(project):
    project = suite(project)
    renaming = Renaming(project, "total", "Sum due")
    assert [line.text for line in renaming.kept] == ['I should see "Total"']
    assert renaming.apply(BOB) == []
    assert [project.load(name).steps for name in FILES] == [
        "Tap Sum due",
        'Add it up\nSum due should be $5\nI should see "Total"',
        "Sum due should be 6",
        "Tax should be 7",
    ]
    assert sealers(project) == ["Bob", "Bob", None, "Ann"]
    assert contents(project)[1].startswith(b"# Keep me.\r\n")


def test_a_value_edited_since_sealing_is_not_sealed_by_a_rename(project):
    project = suite(project)
    file = project.root / "scenarios/sealed.yaml"
    file.write_bytes(file.read_bytes().replace(b"$5", b"$9"))
    Renaming(project, "Total", "Sum").apply(BOB)
    assert sealers(project) == ["Bob", None, None, "Ann"]


def test_a_change_to_the_shared_set_up_seals_every_sealed_scenario_again(project):
    project = suite(project, "setup: |\n  Tap Begin\n")
    assert Renaming(project, "Begin", "Start").apply(BOB) == []
    assert "setup: |\n  Tap Start\n" in (project.root / "vibetest.yaml").read_text()
    assert sealers(project) == ["Ann", "Bob", None, "Bob"]


def test_a_quarantine_outlives_a_rename(project):
    project, until = suite(project), date.today() + timedelta(days=5)
    seal(project, "scenarios/other.yaml", reason="Slow server", quarantine=until)
    Renaming(project, "Tax", "VAT").apply(BOB)
    facts = project.review(project.load("scenarios/other.yaml")).facts
    assert (facts.reason, facts.quarantined_until) == ("Slow server", until.isoformat())


def test_a_file_that_changed_while_the_person_read_stops_it_all(project):
    project = suite(project)
    renaming = Renaming(project, "Total", "Sum")
    with (project.root / "scenarios/sealed.yaml").open("ab") as file:
        file.write(b"# Late.\n")
    before = contents(project)
    with pytest.raises(InvalidInput, match="changed on disk"):
        renaming.apply(BOB)
    assert contents(project) == before


@pytest.mark.parametrize(
    ("old", "terminal", "answer", "done"),
    [
        ("Total", True, "y", True),
        ("Total", True, "n", False),
        ("Total", False, "y", False),
        ("Tot", True, "y", False),
    ],
)
def test_it_takes_one_yes_in_a_terminal(project, monkeypatch, old, terminal, answer, done):
    project = suite(project)
    before = contents(project)
    monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda self: terminal)
    result = CliRunner().invoke(command, [old, "Sum"], f"{answer}\n", standalone_mode=False)
    assert (contents(project) != before) is done
    assert isinstance(result.exception, InvalidInput) is not done
    assert ("  + Tap Sum\n" in result.stdout) is (old == "Total")


def test_a_disk_that_fills_on_the_way_changes_nothing(project, monkeypatch):
    project = suite(project, "setup: |\n  Tap Begin\n")
    before = contents(project), sorted(project.root.rglob("*"))
    written = []

    def fsync(descriptor):
        written.append(descriptor)
        if len(written) > 2:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(InvalidInput, match="No space left on device"):
        Renaming(project, "Begin", "Start").apply(BOB)
    assert (contents(project), sorted(project.root.rglob("*"))) == before
    assert sealers(project) == ["Ann", "Ann", None, "Ann"]
