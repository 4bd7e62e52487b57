"""Several TUIs in one project: no work is lost, and none is overwritten unasked."""

import os

import pytest
from msgspec.structs import replace

from tests.tui.driving import press, shown, until, write
from tests.tui.shop import TWO_APPLES, add, opened, sealed
from vibetest.project import Document, Project, Unfinished
from vibetest.tui.writing import desk
from vibetest.tui.writing.handwriting import Handwriting
from vibetest.tui.writing.keeping import Keeper, new_name

FILE = "scenarios/two.yaml"


@pytest.fixture
def project(root):
    add(root, "two", TWO_APPLES)
    return Project.open(root)


def keep(keeper, project, file, steps):
    document = project.load(file) if file == FILE else Document()
    keeper.keep(file, replace(document, steps=steps), Handwriting())


def steps_kept(project):
    return sorted(work.document.steps for work in project.work.unfinished())


@pytest.mark.parametrize("file", [FILE, new_name()], ids=["saved", "new"])
def test_work_is_its_own_tuis_until_that_ends(project, file):
    first, second = Keeper(project), Keeper(project)
    keep(first, project, file, "Tap First")
    assert list(first.works()) == [file] and not second.works()
    second.discard(file)
    first.close()
    assert second.recover(project, file)[0].steps == "Tap First"
    assert steps_kept(project) == ["Tap First"] and not Keeper(project).works()


def test_work_that_another_left_never_takes_the_place_of_ones_own(project):
    first, second = Keeper(project), Keeper(project)
    keep(first, project, FILE, "Tap First")
    os.utime(next((project.state / "unfinished").iterdir()), (1, 1))
    keep(second, project, FILE, "Tap Second")
    second.close()
    assert first.recover(project, FILE)[0].steps == "Tap First"
    assert steps_kept(project) == ["Tap First", "Tap Second"]
    first.discard(FILE)
    assert first.recover(project, FILE)[0].steps == "Tap Second"


def test_work_kept_with_no_lock_is_recovered(project):
    project.work.keep(Unfinished("0a1b", Document("New")))
    project.work.keep(Unfinished(f"{FILE} 2c3d", replace(project.load(FILE), name="Old")))
    keeper = Keeper(project)
    names = {keeper.recover(project, file)[0].name for file in keeper.works()}
    assert names == {"New", "Old"} and len(project.work.unfinished()) == 2


async def test_typing_with_no_pause_is_kept_too(project, monkeypatch):
    monkeypatch.setattr(desk, "PAUSE", 1000)
    async with opened(project.root / FILE) as pilot:
        await write(pilot, "Go back\n")
        await until(pilot, lambda: any("Go back\n" in one for one in steps_kept(project)))


async def test_renaming_never_drops_what_another_saved_meanwhile(project):
    file = project.root / FILE
    async with opened(project.root) as pilot:
        await write(pilot, "mPair")
        file.write_text(file.read_text() + "# theirs\n")
        await press(pilot, "enter")
        await until(pilot, "has changed on disk")
    assert project.folder.scenarios() == [FILE] and "# theirs" in file.read_text()


async def test_ones_own_version_can_be_kept_over_a_failed_merge(project):
    file = project.root / FILE
    async with opened(file) as pilot:
        await write(pilot, "Go back\n")
        file.write_text(f"<<<<<<< HEAD\n{file.read_text()}=======\n")
        await press(pilot, "ctrl+s")
        await until(pilot, "-<<<<<<< HEAD")
        await write(pilot, "\t\t\n")
        await until(pilot, "Changed since")
        await write(pilot, "\n")
        await until(pilot, "Saved and sealed")
    assert sealed(project.root, "two") and project.load(FILE).steps.startswith("Go back")


async def test_work_that_another_leaves_on_the_open_file_is_taken_up(project):
    async with opened(project.root) as pilot:
        keep(other := Keeper(project), project, FILE, "Tap Other")
        await press(pilot, "enter", "escape")
        assert "Tap Other" not in pilot.editor.text
        other.close()
        await press(pilot, "enter")
        await until(pilot, "Tap Other")


async def test_a_conflict_shows_the_steps_and_not_the_seals(project):
    async with opened(project.root / FILE) as pilot:
        await write(pilot, "Go back\n")
        add(project.root, "two", TWO_APPLES.replace("Tap Add up", "Tap Pay"))
        await press(pilot, "ctrl+s")
        await until(pilot, "-  Tap Pay")
        assert "+  Go back" in shown(pilot) and "digest" not in shown(pilot)
