"""The list of scenarios, and work that is never lost or overwritten."""

import asyncio

import pytest
from click.testing import CliRunner

from tests.tui.driving import press, shown, until, write
from tests.tui.shop import RECEIPT, TWO_APPLES, add, opened, sealed
from vibetest.cli import vibetest
from vibetest.device import apps, discover
from vibetest.model.devices import Hardware
from vibetest.model.faults import InvalidInput
from vibetest.model.platforms import Platform
from vibetest.project import Project
from vibetest.project.inbox import Draft, Inbox, Repair
from vibetest.tui.app import Vibetest


def listed(pilot):
    return [item.name for item in pilot.app.workspace.scenarios.sidebar.rows.items]


async def test_unsaved_work_survives_quitting_with_what_was_typed_by_hand(root):
    async with opened(root) as pilot:
        await write(pilot, "nHalf\nrequirements.md#R1\nTotal should be $14")
        await press(pilot, "ctrl+q")
    async with opened(root) as pilot:
        await until(pilot, "✎ Half")
        await press(pilot, "enter", "ctrl+s")
        await until(pilot, "Saved and sealed")
    assert not Project.open(root).work.unfinished()


async def test_work_is_on_disk_soon_after_a_key_in_case_of_a_crash(root):
    file = add(root, "two", TWO_APPLES)
    before = file.read_bytes()
    async with opened(file) as pilot:
        await write(pilot, "Go back\n")
        work = Project.open(root).work
        await until(
            pilot, lambda: any("Go back\n" in one.document.steps for one in work.unfinished())
        )
    assert file.read_bytes() == before


@pytest.mark.parametrize(("keys", "kept"), [("\t\n", "Tap Pay"), ("\t\t\n", "Go back")])
async def test_a_conflict_is_shown_and_the_person_chooses(root, keys, kept):
    file = add(root, "two", TWO_APPLES)
    async with opened(file) as pilot:
        await write(pilot, "Go back\n")
        file.write_text(file.read_text().replace("Tap Add up", "Tap Pay"))
        await until(pilot, "conflict")
        await press(pilot, "ctrl+s")
        await until(pilot, "-  Tap Pay")
        assert "Tap Pay" in file.read_text()
        await write(pilot, keys)
        if kept == "Go back":
            await until(pilot, "Changed since")
            await write(pilot, "\n")
            await until(pilot, "Saved and sealed")
        await until(pilot, lambda: not pilot.desk.unsaved)
        assert kept in file.read_text() and kept in pilot.editor.text


async def test_search_and_tags(root):
    add(root, "two", TWO_APPLES)
    add(root, "receipt", RECEIPT)
    async with opened(root) as pilot:
        await write(pilot, "/aples")
        assert listed(pilot) == ["Two apples"]
        await press(pilot, "escape")
        assert listed(pilot) == ["Receipt", "Two apples"]
        await press(pilot, "t", "down", "enter")
        await until(pilot, lambda: listed(pilot) == ["Two apples"])


async def test_rename_duplicate_delete_and_undo(root):
    add(root, "two", TWO_APPLES)
    async with opened(root) as pilot:
        await write(pilot, "mPair\n")
        await until(pilot, lambda: listed(pilot) == ["Pair"])
        assert sealed(root, "pair") and not (root / "scenarios/two.yaml").exists()
        await write(pilot, "cTwin\n")
        await until(pilot, lambda: listed(pilot) == ["Pair", "Twin"])
        twin = (root / "scenarios/twin.yaml").read_bytes()
        await write(pilot, "x")
        await until(pilot, lambda: listed(pilot) == ["Pair"])
        await write(pilot, "u")
        await until(pilot, lambda: listed(pilot) == ["Pair", "Twin"])
        assert (root / "scenarios/twin.yaml").read_bytes() == twin


async def test_a_renamed_scenario_keeps_its_result(root, phone):
    add(root, "two", TWO_APPLES)
    async with opened(root) as pilot:
        await write(pilot, "r\n")
        await until(pilot, "1 passed")
        await press(pilot, "f2", *"mPair\n")
        await until(pilot, "✓ Pair")
        assert Project.open(root).folder.scenarios() == ["scenarios/pair.yaml"]


async def test_find_selects_each_match(root):
    async with opened(add(root, "two", TWO_APPLES)) as pilot:
        await press(pilot, "ctrl+f", *"app")
        assert pilot.editor.selection == ((0, 9), (0, 12))
        await press(pilot, "enter", "escape")
        assert pilot.editor.selection == ((1, 12), (1, 15)) and pilot.editor.has_focus


async def test_a_broken_file_says_where_and_is_left_alone_until_it_is_mended(root):
    file = add(root, "bad", "scenario: [oops\n", sealed=False)
    async with opened(root) as pilot:
        await until(pilot, "scenarios/bad.yaml:")
        await press(pilot, "enter", "ctrl+s", "ctrl+r", "ctrl+t")
        assert file.read_text() == "scenario: [oops\n"
        file.write_text(RECEIPT)
        await until(pilot, "Tap Pay")


async def test_broken_settings_end_the_tui_with_their_fault(root):
    (root / "vibetest.yaml").write_text("ap: 1\n")
    async with (app := Vibetest(root)).run_test():
        while app.return_value is None:
            await asyncio.sleep(0.02)
    assert "vibetest.yaml:1" in str(app.return_value)


@pytest.mark.parametrize(
    ("path", "words"), [("no/such", "no file or folder"), (".", "needs a terminal")]
)
def test_the_command_explains_why_it_cannot_open(path, words):
    error = CliRunner().invoke(vibetest, [path]).exception
    assert isinstance(error, InvalidInput) and words in str(error)


async def test_an_empty_folder_gets_a_guided_start(tmp_path, monkeypatch):
    pixel = discover.Phone("A1", Platform.ANDROID, Hardware.REAL, "Pixel 8")
    monkeypatch.setattr(discover, "known_phones", lambda: [pixel])
    monkeypatch.setattr(apps, "offered_apps", lambda _: ("com.b", ["com.a", "com.b"]))
    async with Vibetest(tmp_path).run_test() as pilot:
        await until(pilot, "Pixel 8")
        await press(pilot, "enter")
        await until(pilot, "in front now")
        await press(pilot, "enter")
        await until(pilot, "No scenarios yet")
    settings = Project.open(tmp_path).settings
    assert settings.apps[Platform.ANDROID].id == "com.b"
    assert settings.devices["pixel8"].serial == "A1"


async def test_requirements_show_their_coverage_and_start_a_scenario(root, phone):
    add(root, "two", TWO_APPLES)
    async with opened(root) as pilot:
        await press(pilot, "f3")
        await until(pilot, "○ no scenario")
        assert "● not run" in shown(pilot)
        for price, word in ((7, "✓ green"), (8, "✗ red")):
            phone.app.price = price
            await press(pilot, "r")
            await until(pilot, "1 passed" if price == 7 else "1 failed (app)")
            await press(pilot, "f3")
            await until(pilot, word)
        await press(pilot, "down", "n")
        await write(pilot, "Tap Pay")
        await until(pilot, "Paying shows")
        assert pilot.desk.form.document.sources == ("requirements.md#R2",)
        assert pilot.editor.text == "Open the app\nTap Pay"


async def test_agents_proposals_wait_as_diffs(root):
    file = add(root, "two", TWO_APPLES)
    project, before = Project.open(root), file.read_bytes()
    inbox, review = Inbox(project), project.review(project.load(file))
    place = review.plans[0].steps[2].place
    inbox.propose(Repair(place, review.spot(place), "Tap Add up", "Tap Sum", why="[b]Renamed"))
    inbox.propose(Draft("Junk", ("x",), "Tap Pay"))
    inbox.propose(Draft("Three", ("requirements.md#R1",), "Total should be $21"))
    async with opened(root) as pilot:
        await until(pilot, "3 proposed")
        await press(pilot, "i")
        await until(pilot, "+Tap Sum")
        assert "[b]Renamed" in shown(pilot)
        await press(pilot, "a")
        await until(pilot, lambda: "Tap Sum" in pilot.editor.text)
        await press(pilot, "escape", "i", "x", "a")
        await until(pilot, lambda: pilot.editor.text == "Total should be ?")
    assert file.read_bytes() == before and not inbox.proposals()


async def test_an_agents_question_waits_for_done(root):
    inbox = Inbox(Project.open(root))
    async with opened(root) as pilot:
        question = inbox.ask("coder", ("Unlock the phone",))
        await until(pilot, "1. Unlock the phone")
        await press(pilot, "enter", "escape")
        assert inbox.answer_to(question.id) is None
        await write(pilot, " \n")
        await until(pilot, lambda: inbox.answer_to(question.id))
    assert inbox.answer_to(question.id).done


async def test_help_the_palette_the_theme_and_the_mouse(root):
    add(root, "two", TWO_APPLES)
    async with opened(root) as pilot:
        await press(pilot, "f1")
        await until(pilot, "The TUI")
        await press(pilot, "l")
        await until(pilot, lambda: "should be" in pilot.app.screen.prose.markdown)
        await press(pilot, "escape", "ctrl+p", *"light and")
        await until(pilot, "Switch between the light")
        await press(pilot, "enter")
        await until(pilot, lambda: not pilot.app.current_theme.dark)
        await pilot.click(offset=(shown(pilot).index("Requirements"), 0))
        await until(pilot, "R2 Receipt")
        await pilot.click(offset=(shown(pilot).splitlines()[-1].index("New scenario"), 23))
        await until(pilot, lambda: pilot.editor.has_focus)
        assert "^s Save" in shown(pilot).splitlines()[-1]
    async with opened(root) as pilot:
        assert not pilot.app.current_theme.dark


async def test_set_up_is_edited_in_place_and_requirements_written_elsewhere_appear(root):
    async with opened(add(root, "two", TWO_APPLES)) as pilot:
        await press(pilot, "ctrl+e", *"Go back", "ctrl+e", "ctrl+e")
        assert pilot.desk.form.document.setup == "Go back" and "Tap Add up" in pilot.editor.text
        await press(pilot, "f3")
        await until(pilot, "R2 Receipt")
        with (root / "requirements.md").open("a") as file:
            file.write("\n## R3 Refunds\n")
        await until(pilot, "R3 Refunds")


async def test_the_whole_fault_of_a_broken_file_shows_on_a_small_terminal(root):
    add(root, "bad", "scenario: x\nsteps: [a\n  b: : c\n", sealed=False)
    async with opened(root) as pilot:
        await until(pilot, "a quote or a sign.")


@pytest.mark.parametrize("key", "mc")
async def test_a_file_that_cannot_be_read_is_not_rewritten(root, key):
    file = add(root, "two", TWO_APPLES + "tags: [again]\n", sealed=False)
    async with opened(root) as pilot:
        await press(pilot, key)
        await until(pilot, "Mend it first")
    assert list(file.parent.iterdir()) == [file] and "Tap Add up" in file.read_text()


async def test_a_new_name_that_suits_the_file_keeps_it(root):
    add(root, "two-apples", TWO_APPLES)
    async with opened(root) as pilot:
        await write(pilot, "mTwo Apples!\n")
        await until(pilot, lambda: listed(pilot) == ["Two Apples!"])
    assert sealed(root, "two-apples")


@pytest.mark.parametrize(
    ("steps", "line"),
    [("|\n  Open the app\n  Tap Pay", 6), ("\n- Open the app\n\n\n- Tap Pay", 8)],
)
async def test_the_editor_numbers_lines_as_the_file_does(root, steps, line):
    file = add(root, "pay", f"# Ours\nscenario: Pay\nsource: x\nsteps: {steps}\n", sealed=False)
    async with opened(file) as pilot:
        await until(pilot, f" {line}  Tap Pay")
        assert " 5▐ Open the app" in shown(pilot)
        await press(pilot, "enter")
        await until(pilot, " 7  Tap Pay")
