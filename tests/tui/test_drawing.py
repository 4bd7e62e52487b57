"""Requirements as text, the wireframe, and what the recorder names."""

import pytest
from msgspec.structs import replace

from tests import trees
from vibetest.language import describe, parse_line
from vibetest.model.placeholders import fill, names_in
from vibetest.model.screen import Element, Rect
from vibetest.model.targets import Role, Target
from vibetest.screen import Entry, outline, read_screen
from vibetest.tui.inspecting.recording import check_on
from vibetest.tui.inspecting.wireframe import Sketch
from vibetest.tui.widgets.prose import escaped, typeset

TABLE = "| Deal | Purchase price | Profit |\n|---|---|---|\n| good | 40000 | $45,388 |"


def plain(markdown, width):
    return [row.plain.rstrip() for row in typeset(markdown, width)]


def test_a_table_that_fits_keeps_its_columns():
    assert plain(TABLE, 40) == ["Deal  Purchase price  Profit", "good  40000           $45,388"]


def test_a_table_too_wide_keeps_each_value_beside_its_heading():
    assert plain(TABLE, 24) == ["good", "  Purchase price 40000", "  Profit $45,388"]


@pytest.mark.parametrize("text", ["[red]a[/]", "*a* | `b` <i>", "# 1. $5_000_ &amp; \\"])
def test_escaped_text_shows_as_it_is(text):
    assert plain(escaped(text), 60) == [text]


def screen_of(*nodes):
    return read_screen(trees.android(*nodes), trees.APP)


@pytest.mark.parametrize("height", [6, 60])
def test_a_wireframe_keeps_its_order_and_its_edges_at_any_height(height):
    screen = screen_of(trees.text("合計 [b]"), trees.button("Pay"), trees.text("x" * 99))
    sketch = Sketch(screen.rect, 30)
    for entry in outline(screen):
        sketch.draw(entry, "")
    picture = sketch.picture(sketch.rows_within(height, []))
    assert {row.cell_length for row in picture.split("\n")} == {30}
    assert picture.plain.index("合計 [b]") < picture.plain.index("Pay") < picture.plain.index("xx")


@pytest.mark.parametrize("by_id", [False, True])
def test_a_link_whose_words_are_in_its_children_is_drawn_by_its_name(by_id):
    link = Element(index=0, parent=None, role=Role.LINK, rect=Rect(0, 100, 390, 180))
    sketch = Sketch(Rect(0, 0, 390, 844), 36)
    sketch.draw(Entry(link, Target("Offers", by_id=by_id)), "")
    assert ("Offers" in sketch.picture(range(sketch.height)).plain) != by_id


@pytest.mark.parametrize(
    ("chosen", "line"),
    [
        ("Verdict", "Verdict should be ?"),
        ("ALL GOOD", "Verdict should be ?"),
        ("Profit", "Profit should be ?"),
        ("$45,389", "Profit should be ?"),
        ("Well done", "I should see ?"),
    ],
)
def test_a_recorded_check_never_holds_what_the_app_shows(chosen, line):
    verdict = trees.row(trees.text("Verdict"), trees.text("ALL GOOD"))
    screen = screen_of(verdict, *map(trees.text, ("Profit", "$45,389", "Well done", "Goodbye")))
    entries = outline(screen)
    entry = next(one for one in entries if one.element.text == chosen)
    assert describe(check_on(entry, entries, screen)) == line


def test_a_label_in_angle_brackets_is_not_recorded_as_a_placeholder():
    screen = screen_of(trees.row(trees.text("<b>"), trees.text("7")))
    entries = outline(screen)
    (check,) = parse_line(describe(check_on(entries[0], entries, screen))).steps
    assert not names_in(check) and fill(check, {}).target.name == "<b>"


@pytest.mark.parametrize("top", range(100, 140, 7))
def test_a_label_is_drawn_beside_its_taller_field(top):
    entries = outline(screen_of(trees.text("Password"), trees.field(id="secret")))
    label, field = (entry.element for entry in entries)
    label = replace(label, rect=Rect(16, top + 14, 88, top + 33))
    field = replace(field, rect=Rect(92, top, 320, top + 47))
    sketch = Sketch(Rect(0, 0, 390, 844), 36)
    for element in sorted([field, label], key=sketch.place_of):
        sketch.draw(Entry(element, None), "")
    assert "Password ▏__" in sketch.picture(range(sketch.height)).plain
