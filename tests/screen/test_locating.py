import sys

import pytest

from tests.screen.asking import act, both, point, web, why
from tests.trees import (
    APP,
    android,
    button,
    field,
    group,
    hierarchy,
    image,
    ios,
    item,
    picker,
    row,
    scroller,
    switch,
    text,
    window,
)
from vibetest.model.steps import Direction
from vibetest.model.targets import Role, Target
from vibetest.screen import Purpose, Why, locate, read_screen


def line(number, across=200):
    """The middle of a line, counted from 0."""
    return across, 25 + 50 * number


@both
@pytest.mark.parametrize(
    ("drawn", "named", "not_named"),
    [
        ("Pay $5 (now)?", "Pay $5 (now)?", "Pay .5"),
        ("LOG\u00a0OUT", "log out", "log"),
        ("Don’t ask", "Don't ask", "Dont ask"),
        ("Surname *", "Surname:", "name"),
        ("🚀 Launch…", "Launch", "Launc"),
        ("C++", "C++", "C"),
        ("-5", "-5", "5"),
        ("Grüße", "GRÜSSE", "Grusse"),
    ],
)
def test_a_name_is_literal_and_whole(phone, drawn, named, not_named):
    assert point(f'Tap "{named}"', phone(button(drawn))) == line(0)
    assert why(f'Tap "{not_named}"', phone(button(drawn))) is Why.MISSING


@both
@pytest.mark.parametrize("label", ["Inbox, 3 unread", "Inbox\n3 unread", "Inbox\nTab 1 of 4"])
def test_a_merged_label_matches_by_whole_parts(phone, label):
    assert point("Tap Inbox", phone(button(label=label))) == line(0)
    assert why("Tap unread", phone(button(label=label))) is Why.MISSING


@both
def test_two_matches_are_refused_and_listed(phone):
    refusal = act("Tap Edit", phone(button("Edit"), button("Edit")))
    assert refusal.why is Why.AMBIGUOUS
    assert refusal.failure.suggestions == (
        '"Edit" (button at 200, 25)',
        '"Edit" (button at 200, 75)',
    )


@both
def test_a_typo_is_refused_with_the_nearest_name(phone):
    refusal = act("Tap Chekout", phone(button("Checkout"), button("Help", id="Chekout")))
    assert refusal.failure.suggestions == ('id "Chekout"', "Checkout")
    assert refusal.failure.message == '"Chekout" is not on the screen.'


@both
def test_a_control_beats_a_heading_and_an_ordinal_counts_by_position(phone):
    source = phone(text("Join"), item(image("Join"), text("Join")))
    assert point("Tap Join", source) == point("Tap the second Join", source) == line(1, 300)
    shuffled = phone(button("Go", box=(0, 100, 400, 150)), button("Go", box=(0, 0, 400, 50)))
    assert point("Tap the first Go", shuffled) == line(0)
    assert point("Tap the last Go", shuffled) == line(2)
    assert why("Tap the third Go", shuffled) is Why.MISSING


@both
def test_a_role_or_an_id_narrows(phone):
    source = phone(field(hint="Find", id="query"), button("Find"))
    assert why("Tap Find", source) is Why.AMBIGUOUS
    assert point("Tap the Find button", source) == line(1)
    assert point("Tap the Find field", source) == point('Tap id "query"', source) == line(0)
    assert why('Tap id "quer"', source) is Why.MISSING


@both
def test_what_was_typed_is_no_rival_to_a_name(phone):
    assert point("Tap Oslo", phone(field("Oslo", hint="Town"), item(text("Oslo")))) == line(1)


@both
def test_the_longer_reading_wins_even_when_it_is_refused(phone):
    target = Target("Sign in", longer=(Target("Sign in to continue"),))

    def find(*nodes):
        return locate(target, read_screen(phone(button("Sign in"), *nodes)), Purpose.TOUCH)

    assert find().point == line(0)
    assert find(button("Sign in to continue")).point == line(1)
    assert find(button("Sign in to continue", enabled=False)).why is Why.DISABLED


@both
@pytest.mark.parametrize("holder", [item, row])
def test_next_to_stays_in_its_own_row(phone, holder):
    rows = [holder(text(name), button("Drop")) for name in ("Pears", "Plums")]
    assert point("Tap Drop next to Plums", phone(group(*rows))) == line(1, 300)
    lone = phone(group(rows[0], holder(text("Figs"), text("sold out"))))
    assert why("Tap Drop next to Figs", lone) is why("Tap Drop next to Kiwi", lone) is Why.MISSING


@both
def test_in_below_and_above(phone):
    cards = [group(text(name), button("Buy")) for name in ("Basic", "Plus", "Team")]
    source = phone(*cards, group(text("Free"), text("Current")))
    assert point("Tap Buy in Plus", source) == point("Tap Buy below Plus", source) == line(3)
    assert point("Tap Buy above Plus", source) == line(1)
    assert why("Tap Buy in Free", source) is why("Tap Buy above Basic", source) is Why.MISSING


@both
def test_a_field_goes_by_the_label_above_or_beside_it(phone):
    source = phone(
        text("Address"),
        text("Street"),
        field(),
        row(text("Town"), text("(optional)"), field()),
        text("Notes"),
        text("Anything that the driver should know."),
        field(),
    )
    assert point("Type x into Street", source) == point("Tap Street", source) == line(2)
    assert point("Type x into Town", source) == line(3, 332)
    assert point("Type x into Notes", source) == line(6)
    assert why("Type x into Address", source) is Why.UNSUITABLE


def test_a_floating_label_names_its_field_and_the_tap_avoids_its_icon():
    icon = button(label="Reveal", box=(150, 0, 250, 50))
    source = android(field("", text("PIN", box=(0, 0, 60, 20)), icon, box=(0, 0, 400, 50)))
    assert act("Type 1 into PIN", source).element.role is Role.FIELD
    assert not 150 <= point("Type 1 into PIN", source)[0] < 250


@both
def test_with_no_target_the_focused_or_only_field_is_meant(phone):
    def find(*nodes):
        return locate(None, read_screen(phone(*nodes)), Purpose.TYPE)

    assert find(text("a"), field()).point == find(field(), field(focused=True)).point == line(1)
    assert (find(field(), field()).why, find(text("a")).why) == (Why.AMBIGUOUS, Why.MISSING)


@both
def test_the_boxes_of_a_code_are_one_field(phone):
    boxes = [field(box=(60 * n, 50, 60 * n + 50, 100)) for n in range(4)]
    assert point("Type 1234 into Code", phone(text("Code"), *boxes)) == line(1, 25)
    assert why("Type x into Name", phone(text("Name"), row(field(), field()))) is Why.AMBIGUOUS


@both
def test_a_switch_goes_by_its_row_or_the_label_over_it(phone):
    rows = phone(*(row(text(name), switch()) for name in ("Sound", "Badge")), text("About"))
    assert point("Turn on Badge", rows) == line(1, 300)
    assert why("Turn on About", rows) is Why.UNSUITABLE
    stacked = phone(text("Sound"), switch(), text("Badge"), switch())
    assert point("Turn on Badge", stacked) == line(3)
    assert point("Turn on Agree", phone(row(switch(), text("Agree")))) == line(0, 100)


def test_a_switch_that_hides_its_state_is_found_with_none():
    bare = group(clickable=True, box=(340, 5, 400, 45))
    found = act("Turn on Sound", android(text("Sound", box=(0, 0, 200, 50)), bare))
    assert (found.point, found.element.checked) == ((370, 25), None)


@both
def test_a_picker_or_the_button_that_opens_one_goes_by_its_label(phone):
    for control in (picker("Red"), button("Red")):
        assert point('Select "Blue" from Colour', phone(text("Colour"), control)) == line(1)


def test_disabled_is_read_from_the_button_around_the_text():
    assert why("Tap Pay", android(item(text("Pay"), enabled=False))) is Why.DISABLED
    assert why("Tap Pay", android(text("Pay"), group(text("Pay"), enabled=False))) is Why.DISABLED
    assert point("Tap Pay", android(item(text("Pay")))) == line(0)


def test_what_is_scrolled_away_says_which_way_to_scroll():
    far = button("Far", box=(0, 900, 400, 950))
    page = web(("button", far.box, {"text": "Far", "clickable": True}))
    for source in (ios(scroller(text("a"), far)), page):
        refusal = act("Tap Far", source)
        assert (refusal.why, refusal.direction) == (Why.OFF_SCREEN, Direction.DOWN)
        assert refusal.container.scrolls
    assert act("Tap Gone", ios(scroller(button("Gone"), offset=200))).direction is Direction.UP


def test_the_keyboard_is_in_the_way_only_of_what_it_hides():
    keys = window(button("q"), app="com.example.keyboard", box=(0, 500, 400, 800))

    def source(top):
        return hierarchy(keys, window(button("Go", box=(0, top, 400, top + 100))))

    assert why("Tap Go", source(600)) is Why.KEYBOARD
    assert point("Tap Go", source(440)) == (200, 470)


def test_a_scrim_covers_but_an_empty_background_does_not():
    scrim = group(clickable=True, box=(0, 0, 400, 800))
    sheet = group(text("Share with"), button("Copy"), box=(0, 600, 400, 800))
    covered = android(button("Copy"), button("Save"), scrim, sheet)
    assert act("Tap Save", covered).failure.message == '"Save" is covered by "Share with".'
    assert point("Tap Copy", covered) == (200, 675)
    assert point("Tap Save", android(button("Save"), scrim)) == line(0)


def test_a_page_left_under_another_is_covered():
    def page(*names):
        return group(*map(text, names), box=(0, 0, 400, 800))

    source = android(page("Old", "Older"), page("New", "Newer"))
    assert why("Tap Old", source) is Why.COVERED
    assert point("Tap New", source) == line(0)


def test_the_drawing_order_beats_the_trees():
    source = android(button("Top", box=(0, 0, 400, 50)), button("Low", box=(0, 0, 400, 50)))
    assert why("Tap Top", source) is Why.COVERED
    source = source.replace('text="Top"', 'text="Top" drawing-order="2"')
    source = source.replace('text="Low"', 'text="Low" drawing-order="1"')
    assert (why("Tap Top", source), why("Tap Low", source)) == (None, Why.COVERED)


def test_a_row_under_a_bar_is_scrolled_out_from_under_it():
    bar = group(button("Home"), ios_type="TabBar", box=(0, 740, 400, 800))
    refusal = act("Tap Last", ios(scroller(item(text("Last"), box=(0, 745, 400, 795))), bar))
    assert (refusal.why, refusal.direction) == (Why.COVERED, Direction.DOWN)


def test_a_wrapped_link_is_tapped_at_the_start_of_its_last_line():
    link = text("privacy notice", clickable=True, box=(0, 20, 400, 60))
    x, y = point(
        'Tap "privacy notice"', android(text("Please read our", box=(0, 0, 400, 40)), link)
    )
    assert x < 30 and 40 < y < 60


def test_on_the_web_hit_testing_decides_and_the_whole_page_counts():
    def go(top, **more):
        return "button", (0, top, 400, top + 50), {"text": "Go", "clickable": True} | more

    banner = ("text", (0, 0, 400, 60), {"text": "Cookies", "parent": 0})
    assert point("Tap Go", web(go(0), banner)) == line(0)
    assert (
        act("Tap Go", web(go(0, covered_by=3), banner)).failure.message
        == '"Go" is covered by "Cookies".'
    )
    assert why("Tap Go", web(go(0), go(2000))) is Why.AMBIGUOUS
    assert why("Tap the second Go", web(go(0), go(2000))) is Why.OFF_SCREEN


def test_on_the_web_a_tap_on_bare_text_stays_on_it():
    box = ("checkbox", (0, 0, 40, 50), {"clickable": True, "checked": False})
    page = web(box, ("text", (40, 0, 360, 50), {"text": "Chore"}))
    assert (point("Tap Chore", page), point("Turn on Chore", page)) == (line(0), line(0, 20))


@both
def test_a_list_is_named_by_its_heading_or_its_rows(phone):
    lists = [
        scroller(text(name), box=(0, top, 400, top + 300)) for name, top in (("a", 50), ("b", 450))
    ]
    screen = read_screen(phone(text("Today"), *lists, text("Note", box=(0, 760, 400, 800))))
    assert locate(Target("Today"), screen, Purpose.SCROLL).rect.top == 50
    assert locate(Target("b"), screen, Purpose.SCROLL).rect.top == 450
    assert locate(Target("Note"), screen, Purpose.SCROLL).why is Why.UNSUITABLE


@both
def test_the_work_grows_with_the_tree_and_no_faster(phone):
    def calls(rows):
        boxes = [(0, n % 15 * 50, 400, n % 15 * 50 + 50) for n in range(rows)]
        nodes = [row(text(f"Row {n}"), text("$5"), box=box) for n, box in enumerate(boxes)]
        source, made = phone(*nodes, button("Go", box=(0, 750, 400, 800))), []
        sys.setprofile(lambda *_: made.append(None))
        try:
            found = locate(Target("Go"), read_screen(source, APP), Purpose.TOUCH)
        finally:
            sys.setprofile(None)
        assert found.point == line(15)
        return len(made)

    assert calls(400) < 4.2 * calls(100)


@both
@pytest.mark.parametrize(("word", "first", "last"), [("Edit", 100, 300), ("עריכה", 300, 100)])
def test_an_ordinal_counts_the_way_the_screen_reads(phone, word, first, last):
    source = phone(row(button(word), button(word)))
    assert point(f'Tap the first "{word}"', source) == (first, 25)
    assert point(f'Tap the last "{word}"', source) == (last, 25)


def test_an_empty_host_for_a_sheet_covers_nothing():
    def page(inside):
        return android(button("Go"), group(inside, id="bottom_sheet", box=(0, 0, 400, 800)))

    assert point("Tap Go", page(group())) == line(0)
    assert why("Tap Go", page(text("Share", box=(0, 700, 400, 750)))) is Why.COVERED


def test_an_ordinal_past_the_last_says_how_many_there_are():
    assert act("Tap the third Go", android(button("Go"))).failure.message.endswith("only 1 match.")
    assert act("Tap the third Go", android(*[button("Go")] * 2)).failure.message.endswith(
        "matches."
    )
