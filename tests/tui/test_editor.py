"""The step editor on its own."""

from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from textual.widgets.text_area import Selection

import vibetest.tui
from tests.tui.driving import paste, press, shown, write
from vibetest.tui.key_order import KeysInOrder
from vibetest.tui.writing.completions import offers
from vibetest.tui.writing.editor import StepEditor
from vibetest.tui.writing.handwriting import Handwriting


class Alone(KeysInOrder):
    CSS_PATH = Path(vibetest.tui.__file__).with_name("views.tcss")

    def compose(self):
        yield StepEditor()


@asynccontextmanager
async def editing(text=""):
    async with Alone().run_test(size=(80, 12)) as pilot:
        editor = pilot.app.query_one(StepEditor)
        editor.open(text, Handwriting())
        await pilot.pause()
        yield pilot, editor


def typed(editor, words):
    row = next(text for text in editor.document.lines if words in text)
    return editor.handwriting.typed(row, row.index(words), row.index(words) + len(words))


async def test_verbs_targets_and_values_have_colours_of_their_own():
    async with editing("\nType 40000 into Price\nProfit should be 12") as (_, editor):
        colours = {
            segment.text.strip(): segment.style.color
            for y in (1, 2)
            for segment in editor.render_line(y)
            if segment.style
        }
        assert len({colours[word] for word in ("Type", "40000", "Price", "12")}) == 4


async def test_a_typo_is_marked_in_place_and_one_key_mends_it():
    async with editing("Open the app\nTpa Analyze") as (pilot, editor):
        await pilot.pause()
        first, second = shown(pilot).splitlines()[:2]
        assert "✗" not in first and second.startswith("✗")
        assert editor.parsed(1).error.message[:20] in second
        await press(pilot, "down", "ctrl+l")
        assert editor.text == "Open the app\nTap Analyze"
        assert "✗" not in shown(pilot)
        await press(pilot, "ctrl+z")
        assert editor.text == "Open the app\nTpa Analyze"


async def test_completion_offers_the_grammar_flows_and_names():
    async with editing() as (pilot, editor):
        editor.flows, editor.names = ("Sign in as <user>",), ["Purchase price"]
        await write(pilot, "Sign in a\tAda\nTap Pur\t\nOpen the a")
        assert editor.text.splitlines()[0] == "Sign in as Ada"
        assert editor.text.splitlines()[1].replace('"', "").strip() == "Tap Purchase price"
        assert editor.menu
        await press(pilot, "escape")
        assert not editor.menu


@pytest.mark.parametrize("prefix", ["I should see A", 'I should see "A', "Verdict should be A"])
def test_a_name_on_the_screen_is_never_offered_as_an_answer(prefix):
    assert not [one for one in offers(prefix, (), ["ALL GOOD"]) if "GOOD" in one.text]
    assert [one for one in offers("Tap A", (), ["ALL GOOD"]) if "GOOD" in one.text]


async def test_a_list_from_a_ticket_is_pasted_as_steps():
    async with editing() as (pilot, editor):
        await paste(pilot, "1. Open the app\r\r  2) Tap Log in\r- [ ] Total should be 5\r")
        assert editor.text == "Open the app\nTap Log in\nTotal should be 5\n"


async def test_comments_go_on_and_off():
    async with editing("Tap A\nTap B") as (pilot, editor):
        editor.select_all()
        await press(pilot, "ctrl+underscore")
        assert editor.text == "# Tap A\n# Tap B"
        await press(pilot, "ctrl+underscore")
        assert editor.text == "Tap A\nTap B"


async def test_only_keys_count_as_typing():
    async with editing("Tax should be 11\n") as (pilot, editor):
        await press(pilot, "down")
        await write(pilot, "Fee should be 22\nSum should be ")
        await paste(pilot, "33")
        assert [typed(editor, value) for value in ("11", "22", "33")] == [False, True, False]
        await write(pilot, "4")
        assert not typed(editor, "334")
        await press(pilot, "ctrl+z", "ctrl+z", "ctrl+y")
        assert not typed(editor, "33")
        await press(pilot, "end", "backspace", "backspace")
        await write(pilot, "33")
        assert typed(editor, "33")


async def test_a_value_copied_within_the_editor_is_not_typed():
    async with editing("Type 45389 into Price\nProfit should be ") as (pilot, editor):
        editor.selection = Selection((0, 5), (0, 10))
        await press(pilot, "ctrl+c", "down", "end", "ctrl+v")
        line = editor.document[1]
        assert line == "Profit should be 45389"
        assert not editor.handwriting.typed(line, 17, 22)


async def test_keys_in_a_burst_keep_their_order():
    async with editing() as (pilot, editor):
        await write(pilot, "Tap Ax\bB\bC")
        assert editor.text == "Tap AC"


async def test_control_codes_are_drawn_as_signs():
    async with editing('Tap "[red]a\x1b[2J"') as (pilot, _):
        await pilot.pause()
        assert "[red]a�[2J" in shown(pilot)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 3), st.booleans(), st.integers(0, 3))))
def test_handwriting_follows_each_character_through_any_edits(edits):
    handwriting, line = Handwriting(), ""
    for start, cut, by_hand, count in edits:
        start = min(start, len(line))
        end, text = min(start + cut, len(line)), ("k" if by_hand else "p") * count
        handwriting.edited(line, start, line, end, text, by_hand)
        line = line[:start] + text + line[end:]
    assert [handwriting.typed(line, at, at + 1) for at in range(len(line))] == [
        letter == "k" for letter in line
    ]
