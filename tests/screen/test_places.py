"""Words that say where: a side of the screen, a list, a section, a page's title."""

import pytest

from tests.screen.asking import both, holds, web
from tests.trees import android, button, group, image, ios, item, scroller, text
from vibetest.model.checks import Comparison, Count, Expected, See
from vibetest.model.targets import Relation, Role, Side, Target
from vibetest.screen import Purpose, Why, judge, locate, read_screen


def sees(target, *sources, negated=False):
    return judge(See(target, negated=negated), [read_screen(one) for one in sources]).holds


def within(name, place, role=None, relation=Relation.IN):
    return Target(name, relation=relation, anchor=Target(place, role=role))


@both
def test_a_side_of_the_screen_narrows(phone):
    corners = [(0, 0, 50, 50), (350, 0, 400, 50), (350, 750, 400, 800)]
    screen = read_screen(phone(*(button("Add", box=box) for box in corners)))

    def tap(*sides):
        return locate(Target("Add", sides=sides), screen, Purpose.TOUCH)

    assert tap(Side.TOP, Side.RIGHT).point == (375, 25)
    assert (tap(Side.LEFT).point, tap(Side.BOTTOM).point) == ((25, 25), (375, 775))
    assert (tap(Side.TOP).why, tap(Side.BOTTOM, Side.LEFT).why) == (Why.AMBIGUOUS, Why.MISSING)


def test_a_short_page_has_a_bottom_of_its_own():
    source = android(text("Head"), text("Body"), text("Foot"))
    assert sees(Target("Foot", sides=(Side.BOTTOM,)), source)
    assert not sees(Target("Head", sides=(Side.BOTTOM,)), source)


@both
def test_a_list_goes_by_its_title_or_its_id(phone):
    source = phone(
        text("Open"),
        scroller(text("Paint"), box=(0, 50, 400, 400)),
        scroller(text("Sweep"), box=(0, 400, 400, 800), id="done_list"),
    )
    for place, has, lacks in [("open", "Paint", "Sweep"), ("done", "Sweep", "Paint")]:
        assert sees(within(has, place, Role.LIST), source)
        assert not sees(within(lacks, place, Role.LIST), source)


def sections(phone, stray):
    """Forty rows under "Cart" and twenty under "Later". One of them is "Salt"."""
    rows = [item(image(), text("Salt" if n == stray else f"No. {n}")) for n in range(60)]
    nodes = [text("Cart"), *rows[:40], text("Later"), *rows[40:]]
    return [phone(scroller(*nodes, offset=at)) for at in [*range(0, 2300, 480), 2300]]


@both
@pytest.mark.parametrize(("stray", "inside"), [(3, True), (25, True), (39, True), (55, False)])
def test_a_section_goes_on_after_its_title_has_scrolled_away(phone, stray, inside):
    sources, target = sections(phone, stray), within("Salt", "Cart")
    assert sees(target, *sources, negated=True) is not inside
    count = Count(target, Comparison.EQUALS, Expected(str(int(inside))))
    assert judge(count, [read_screen(one) for one in sources]).holds
    above = within("Salt", "Later", relation=Relation.ABOVE)
    assert sees(above, *sources, negated=True) is not inside


@both
def test_a_row_does_not_go_on_through_the_list(phone):
    assert sees(within("Salt", "No. 2"), *sections(phone, 30), negated=True)
    assert not sees(within("Salt", "Cart", Role.LIST), *sections(phone, 30), negated=True)


def test_an_anchor_that_is_hidden_proves_no_absence():
    line = 'I should not see "Drop" next to "Plums"'
    assert not holds(line, ios(text("Pears"), text("Plums", visible=False)))
    assert holds(line, ios(text("Pears"), text("Plums")))


@both
@pytest.mark.parametrize("role", [Role.HEADING, Role.DIALOG])
def test_the_button_that_opens_a_page_is_not_that_page(phone, role):
    assert not sees(Target("Export", role=role), phone(text("Home"), button("Export")))
    assert sees(Target("Export", role=role), phone(text("Export"), button("Export")))


def test_a_chosen_tab_names_its_page_and_a_button_its_dialog():
    assert sees(Target("Inbox", role=Role.HEADING), android(button("Inbox", selected=True)))
    assert sees(Target("Erase", role=Role.DIALOG), ios(group(button("Erase"), ios_type="Alert")))


def test_a_header_stacked_over_its_cell_has_it_for_its_value():
    def page(*cells):
        return web(
            ("item", (0, 0, 400, 60), {"kind": "tr"}),
            ("text", (0, 0, 60, 20), {"text": "Code", "kind": "th", "parent": 2}),
            *(("text", (340, 30, 400, 50), {"text": one, "parent": 2}) for one in cells),
            ("text", (0, 60, 60, 80), {"text": "Owner", "kind": "th"}),
        )

    assert holds('Code should be "A1"', page("A1"))
    assert not holds('Code should not be "A1"', page())
