import pytest

from tests.screen.asking import both, holds, point, step, verdict, web
from tests.trees import (
    android,
    button,
    field,
    group,
    image,
    ios,
    item,
    picker,
    row,
    scroller,
    switch,
    text,
)
from vibetest.model.failures import FailureType
from vibetest.model.targets import Target
from vibetest.screen import Why, has_words, judge, read_screen, value_of


def value(name, source):
    found = value_of(Target(name), read_screen(source))
    return getattr(found, "why", found)


@both
@pytest.mark.parametrize(
    "nodes",
    [
        [row(text("Fee"), text("$5")), row(text("Tax"), text("$1"))],
        [text("Fee"), text("$5"), text("Tax")],
        [row(text("Fee"), text("Tax")), row(text("$5"), text("$1"))],
        [row(group(text("Fee"), text("$5")), group(text("Tax"), text("none")))],
        [item(text("Fee"), image("Help"), text(":"), text("$5"))],
        [text("Tax: $1 | Fee: $5 | Tip: $2")],
        [text("Fee $5")],
        [button(label="Fee, $5")],
        [button(label="Tax: $1, Fee: $5, Tip: $2")],
        [button(label="Fee\n$5\nTax\n$1")],
        [button(label="$5\nFee")],
        [text("$5", label="Fee")],
        [text("Fee"), field("$5")],
        [text("Fee"), picker("$5")],
        [row(text("Fee"), field("$5"), text("a month"))],
        [row(group(text("Fee"), text("$5")), switch())],
        [
            text("Fee", box=(0, 0, 30, 20)),
            text("$5", box=(40, 20, 70, 40)),
            text("Tax", box=(0, 40, 30, 60)),
        ],
        [row(text("Fee"), button("What is this?")), field("$5")],
        [row(text("Fee"), text("$5")), field(hint="Voucher")],
        [row(text("Fee"), text("$"), text("5"))],
        [text("$5", box=(0, 0, 400, 80)), text("Fee", box=(0, 80, 400, 110))],
        [button("Fee"), row(text("Fee"), text("$5"))],
        [row(text("Fee"), text("$5")), text("Fee", box=(0, 700, 400, 750))],
    ],
)
def test_a_labels_value_in_each_layout(phone, nodes):
    assert value("Fee", phone(*nodes)) == "$5"


@both
def test_a_split_sign_and_cents_are_part_of_the_value(phone):
    assert value("Fee", phone(row(text("Fee"), text("−"), text("$5"), text(".25")))) == "−$5.25"


@both
def test_a_label_with_no_value_takes_none_from_its_neighbours(phone):
    assert value("Fee", phone(text("Fee"), row(text("Tax"), text("$1")))) is Why.UNSUITABLE
    assert value("Fee", phone(item(text("Fee")), item(text("$1")))) is Why.UNSUITABLE
    assert value("Fee", phone(text("Fee"), text("$1", box=(0, 400, 400, 450)))) is Why.UNSUITABLE


@both
def test_a_tie_is_refused_whatever_is_expected(phone):
    source = phone(row(text("Fee"), text("$5")), row(text("Fee"), text("$6")))
    assert verdict("Fee should be $5", source).refusal.why is Why.AMBIGUOUS
    assert holds("The second Fee should be $6", source)


def test_table_headers_have_their_values_below():
    cells = [
        ("Plan", "th", 0, 0),
        ("Town", "th", 200, 0),
        ("Gold", "td", 0, 40),
        ("Oslo", "td", 200, 40),
    ]
    page = web(*(("text", (x, y, x + 200, y + 40), {"text": t, "kind": k}) for t, k, x, y in cells))
    assert value("Plan", page) == "Gold"


@both
def test_a_mismatch_says_what_was_expected_and_seen(phone):
    judgement = verdict("Fee should be $5", phone(row(text("Fee"), text("$6"))))
    failure = judgement.failure
    assert (failure.type, failure.expected, failure.observed) == (
        FailureType.VALUE_MISMATCH,
        "$5",
        "$6",
    )
    assert judgement.rect == (200, 0, 400, 50)


@both
@pytest.mark.parametrize(
    "ending", ["be 5", "contain 5", "be enabled", "be on", "be empty", "be selected"]
)
def test_a_missing_target_fails_either_way(phone, ending):
    for line in (f"Fee should {ending}", f"Fee should not {ending}"):
        assert verdict(line, phone(text("Tax"))).refusal.why is Why.MISSING
        assert not holds(line, phone(text("Tax")))


@both
def test_two_numbers_and_masked_text_fail_either_way(phone):
    for source in (phone(text("Fee"), text("3 of 5")), phone(field("•", label="Fee", masked=True))):
        assert not holds("Fee should be 3", source)
        assert not holds("Fee should not be 3", source)
    assert holds("Fee should not be 3", phone(text("Fee"), text("4")))


@both
def test_a_hint_is_not_a_value(phone):
    empty, filled = (phone(text("Town"), field(town, hint="Oslo")) for town in ("", "Bergen"))
    assert holds("Town should be empty", empty)
    assert not holds('Town should be "Oslo"', empty)
    assert not holds("Town should be empty", filled)


def test_a_hint_that_cant_be_told_from_a_value_proves_nothing():
    source = android(field("Your town")).replace('showing-hint="false"', "")
    assert not holds('"Your town" should be empty', source)
    assert not holds('"Your town" should not be empty', source)


def test_a_password_field_keeps_its_name_where_hints_come_as_text():
    old_ios = ios(field("PIN", masked=True))
    old_android = android(field("PIN", masked=True)).replace('showing-hint="false"', "")
    assert point("Type 1 into PIN", old_ios) == point("Type 1 into PIN", old_android) == (200, 25)
    assert holds("PIN should be empty", old_ios)
    assert not holds("PIN should not be empty", old_android)


@both
@pytest.mark.parametrize(
    ("state", "make"),
    [
        ("enabled", lambda so: button("Sync", enabled=so)),
        ("enabled", lambda so: group(text("Sync"), field(enabled=so))),
        ("on", lambda so: switch("Sync", on=so)),
        ("on", lambda so: item(text("Sync"), switch(on=so))),
        ("on", lambda so: item(text("Sync"), text("On" if so else "Off"))),
        ("selected", lambda so: button("Sync", selected=so)),
        ("selected", lambda so: group(text("Sync"), button("", text("Sync"), selected=so))),
        ("focused", lambda so: group(text("Sync"), field(focused=so))),
    ],
)
def test_each_state_both_ways(phone, state, make):
    for so in (True, False):
        assert holds(f"Sync should be {state}", phone(make(so))) is so
        assert holds(f"Sync should not be {state}", phone(make(so))) is not so


def test_a_switch_with_no_state_is_neither_on_nor_off():
    source = android(
        text("Sync", box=(0, 0, 200, 50)), group(clickable=True, box=(340, 5, 400, 45))
    )
    assert not holds("Sync should be on", source)
    assert not holds("Sync should be off", source)


@pytest.mark.parametrize(
    ("words", "whole", "part"),
    [
        ("Order shipped today", "ORDER shipped", "ship"),
        ("You can't undo", "can't", "can"),
        ("Ada's list", "Ada", "Ad"),
        ("BUILD=480", "BUILD=480", "BUILD=48"),
        ("owes -$1,200.50", "-$1,200.50", "$1,200.50"),
        ("已保存设置", "保存", "保留"),
        ("नमस्ते दुनिया", "दुनिया", "नमस"),
    ],
)
def test_seeing_means_whole_words(words, whole, part):
    assert has_words(words, whole) and not has_words(words, part)
    assert holds(f'I should see "{whole}"', android(text(words)))
    assert holds(f'I should not see "{part}"', android(text(words)))
    assert not holds(f'I should not see "{whole}"', android(text(words)))


@both
def test_a_sentence_in_pieces_is_seen_whole(phone):
    assert holds(
        'I should see "read the terms"', phone(row(text("Please read "), button("the terms")))
    )
    assert not holds('I should see "read the terms"', phone(text("Please read"), text("the terms")))


def test_an_accessible_name_is_not_seen_where_other_text_is_drawn():
    source = android(item(text("Pay"), label="Pay by card"), image("Basket"))
    assert holds('I should see "Basket"', source)
    assert not holds('I should see "by card"', source)


@both
def test_a_heading_is_not_the_button(phone):
    assert not holds("I should see the Join button", phone(text("Join")))
    assert holds("I should see the Join button", phone(text("Join"), button("Join")))


@both
def test_an_empty_tree_proves_no_absence(phone):
    assert (
        verdict('I should not see "Error"', phone(group())).failure.type
        is FailureType.UNREADABLE_SCREEN
    )
    assert not judge(step('I should not see "Error"'), []).holds


def test_what_is_scrolled_away_is_not_seen_but_is_on_a_web_page():
    page = web(
        ("text", (0, 0, 400, 50), {"text": "Top"}), ("text", (0, 900, 400, 950), {"text": "Error"})
    )
    phone = ios(scroller(text("Top"), text("Error", box=(0, 900, 400, 950))))
    for source in (page, phone):
        assert verdict('I should see "Error"', source).refusal.why is Why.OFF_SCREEN
        assert holds('I should not see "Error" on screen', source)
    assert not holds('I should not see "Error"', page)


@both
def test_forbidden_text(phone):
    line = '"Go Pro" should never appear'
    assert holds(line, phone(text("Go Proton")))
    assert (
        verdict(line, phone(text("a")), phone(text("Go Pro now"))).failure.type
        is FailureType.FORBIDDEN_TEXT
    )


@both
def test_a_value_that_repeats_a_label_is_no_rival_to_it(phone):
    rows = [row(text("Fee"), text("$5")), row(text("Late"), text("Fee, Tax and Tip"))]
    rows += [row(text("Waived"), text("Fee")), button("Pay")]
    assert value("Fee", phone(*rows)) == "$5"


@both
def test_an_absence_needs_its_anchor(phone):
    source = phone(item(text("Pears"), button("Drop")), item(text("Plums"), text("kept")))
    assert holds('I should not see "Drop" next to "Plums"', source)
    assert not holds('I should not see "Drop" next to "Plumbs"', source)


def test_an_unmarked_focus_is_neither_here_nor_there_while_the_keyboard_is_up():
    keys = group(button("q"), ios_type="Keyboard", box=(0, 560, 400, 800))
    assert holds("Town should not be focused", ios(field(hint="Town")))
    assert not holds("Town should not be focused", ios(field(hint="Town"), keys))
    assert not holds("Town should be focused", ios(field(hint="Town"), keys))


def test_a_hidden_copy_does_not_hide_a_sentence_in_pieces():
    hidden = text("Card was declined", visible=False)
    line = 'I should not see "was declined"'
    assert not holds(line, ios(hidden, row(text("Card was "), text("declined"))))
    assert holds(line, ios(hidden, row(text("Card was "), text("charged"))))
