"""What has been dropped or weakened since a commit."""

import pytest

from tests.project.support import ADA, FILE, PHONES, commit, edit, make, new_key, put, scenario
from vibetest.model.faults import InvalidInput
from vibetest.project import Project
from vibetest.project.dropped import excuse, unexcused

SETTINGS = PHONES + "never: [Oops]\nbuild: {marker: b48}\ngate: {accessibility_budget: 2}\n"
STEPS = "Type <price> into Price\nProfit should be <profit>\nROI should be 5"
TABLE = "| price | profit |\n| 1 | 2 |\n| 3 | 4 |"
OTHER = "scenarios/other.yaml"


@pytest.fixture
def root(tmp_path):
    """A project in a folder of its repository."""
    make(tmp_path / "app", scenario(STEPS, TABLE), SETTINGS, files={OTHER: scenario(name="Other")})
    commit(tmp_path)
    return tmp_path / "app"


def dropped(root):
    return Project.open(root).dropped_since("HEAD")


def agree(root, sealer=ADA):
    library = Project.open(root, base="HEAD").library()
    excuse(library, unexcused(library, "HEAD"), "Not needed", sealer)


@pytest.mark.parametrize(
    ("file", "old", "new", "loss"),
    [
        (FILE, "  | 3 | 4 |\n", "", 'the row "price 3" is gone'),
        (FILE, "| 3 |", "| 9 |", 'the row "price 3" is gone'),
        (FILE, "ROI should", "On iOS, ROI should", "its checks on android fell from 2 to 1"),
        (FILE, "  ROI", '  Allow "Oops" to appear\n  ROI', 'it now waives "Oops"'),
        ("vibetest.yaml", "[Oops]", "[]", '"Oops" is no longer forbidden'),
        ("vibetest.yaml", "budget: 2", "budget: 3", "budget went from 2 to 3"),
        ("vibetest.yaml", "gate: {", "gate: {devices: [ios], ", "requires the device android"),
        ("vibetest.yaml", "gate: {", "gate: {accept: [emulator], ", "accepts any emulator"),
        ("vibetest.yaml", "{marker: b48}", "{}", "marker is gone"),
        ("vibetest.yaml", "never:", "quiet: 0\nnever:", "quiet fell from 1 s to 0 s"),
    ],
)
def test_a_weakening_is_listed_until_a_person_agrees(root, file, old, new, loss):
    edit(root, old, new, file)
    (listed,) = dropped(root)
    assert loss in listed
    agree(root)
    assert dropped(root) == []


def test_moving_adding_and_tightening_drop_nothing(root):
    edit(root, "| 3 | 4 |", "| 3 | 5 |\n  | 6 | 7 |")
    edit(
        root,
        "b48}\ngate: {accessibility_budget: 2",
        "b49}\ngate: {accessibility_budget: 1",
        "vibetest.yaml",
    )
    (root / FILE).rename(root / "scenarios/moved.yaml")
    edit(root, "Other", "Renamed", OTHER)
    assert dropped(root) == []


def test_a_scenario_deleted_or_overwritten_by_a_copy_is_gone(root):
    put(root, {FILE: (root / OTHER).read_text().replace("Other", "A deal")})
    assert dropped(root) == [f'{FILE}: the scenario "A deal" is gone']
    (root / FILE).unlink()
    assert dropped(root) == [f'{FILE}: the scenario "A deal" is gone']


def test_a_say_so_excuses_only_what_it_was_given_for(root):
    (root / FILE).unlink()
    agree(root)
    (root / OTHER).unlink()
    assert dropped(root) == [f'{OTHER}: the scenario "Other" is gone']
    edit(root, "Not needed", "Edited", "dropped.yaml")
    assert len(dropped(root)) == 2


def test_an_old_say_so_is_not_used_again(root):
    edit(root, "[Oops]", "[]", "vibetest.yaml")
    agree(root)
    edit(root, "[]", "[Oops]", "vibetest.yaml")
    commit(root.parent)
    edit(root, "[Oops]", "[]", "vibetest.yaml")
    assert len(dropped(root)) == 1


def test_with_signers_a_say_so_must_be_signed(root):
    ada, line = new_key(root.parent, "ada")
    put(root, {"allowed_signers": line})
    commit(root.parent)
    (root / "allowed_signers").unlink()
    library = Project.open(root).library()
    excuse(library, unexcused(library, "HEAD"), "Unsigned", ADA)
    assert dropped(root) == ["allowed_signers has changed"]
    agree(root, ada)
    assert dropped(root) == []


@pytest.mark.parametrize("ref", ["nowhere", "--all"])
def test_an_unknown_commit_is_no_pass(root, ref):
    with pytest.raises(InvalidInput, match="git has no commit"):
        Project.open(root).dropped_since(ref)


@pytest.mark.parametrize("to", ["qa", "app/deeper"])
def test_moving_the_whole_project_hides_nothing(root, to):
    moved = root.parent / to
    root.rename(root.parent / "moving")
    moved.parent.mkdir(exist_ok=True)
    (root.parent / "moving").rename(moved)
    assert dropped(moved) == []
    (moved / OTHER).unlink()
    assert dropped(moved) == [f'{OTHER}: the scenario "Other" is gone']


def test_a_new_project_beside_another_has_dropped_nothing(root):
    assert dropped(make(root.parent / "second").root) == []


def test_it_is_not_guessed_which_of_two_projects_was_moved(root):
    make(root.parent / "second")
    commit(root.parent)
    (root.parent / "second" / "vibetest.yaml").unlink()
    with pytest.raises(InvalidInput, match="may have been any of"):
        dropped(root.rename(root.parent / "qa"))
