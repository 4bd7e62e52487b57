"""Values and words that an app draws in pieces, in cards or in columns."""

import pytest

from tests.screen.asking import both, holds, point, verdict, web, why
from tests.trees import android, button, field, group, ios, item, row, scroller, switch, text
from vibetest.model.targets import Target
from vibetest.screen import Why, has_words, read_screen, spinners, value_of
from vibetest.screen.neighbours import value_near
from vibetest.screen.tree import tree_of


def due(phone, *pieces):
    boxes = [(300, 0, 340, 30), (340, 0, 370, 30)]
    drawn = [text(words, box=box) for words, box in zip(pieces, boxes, strict=False)]
    return phone(text("Due", box=(0, 0, 60, 30)), *drawn)


@both
def test_an_amount_in_touching_texts_is_seen_whole(phone):
    source = due(phone, "$42", ".50")
    assert holds('I should see "$42.50"', source)
    assert not holds('I should not see "$42.50"', source)
    assert not holds('I should see "$42"', source)
    assert holds('I should see "$42"', due(phone, "$42"))


@both
@pytest.mark.parametrize("more", ["50", "$60"])
def test_a_figure_set_against_another_is_not_the_value_alone(phone, more):
    assert not holds("Due should be $42", due(phone, "$42", more))
    assert not holds("Due should not be $42", due(phone, "$42", more))
    assert holds("Due should be $42", due(phone, "$42", "net"))


@pytest.mark.parametrize("shown", ["up to $8", "Error 8", "8½", "$8 CR", "$NaN", "undefined"])
def test_what_is_not_plainly_a_number_fails_either_way(shown):
    source = android(row(text("Due"), text(shown)))
    assert not holds("Due should be 8", source)
    assert not holds("Due should not be 9", source)
    assert holds("Due should not be 9", android(row(text("Due"), text("$8 a month"))))


def test_a_leading_zero_makes_a_code():
    assert holds("Due should be 042", due(android, "042"))
    assert not holds("Due should be 042", due(android, "42"))


@pytest.mark.parametrize(
    ("phrase", "same", "other"),
    [
        ("stop", "stop-gap", "non-stop"),
        ("sugar", "cane-sugar", "sugar-free"),
        ("bo@site.org", "Sent to bo@site.org.", "jim.bo@site.org"),
        ("bo@site.org", "<bo@site.org>", "bo@site.org.uk"),
        ("★★", "★★☆", "★★★★"),
        ("$8", "Fee - $8", "- $8"),
        ("$8", "for $8", "NZ$8"),
        ("500", "2 for 500", "2\u202f500"),
    ],
)
def test_words_are_not_seen_in_what_means_something_else(phrase, same, other):
    assert has_words(same, phrase)
    assert not has_words(other, phrase)


def test_a_toast_does_not_say_its_opposite():
    assert holds('A toast should say "Sent"', ios(text("Message sent")))
    assert not holds('A toast should say "Sent"', ios(text("Message not sent")))


@both
def test_a_button_may_label_a_figure_in_its_row(phone):
    source = phone(item(button("Service fee"), text("$2")), item(button("Tip"), text("Optional")))
    assert holds("Service fee should be $2", source)
    assert not holds('Tip should be "Optional"', source)


@both
def test_a_remark_beside_a_label_does_not_replace_its_field(phone):
    head = row(text("Amount"), text("Max $90"))
    assert holds("Amount should be 15", phone(head, field("15", hint="Enter amount")))
    assert holds('Amount should be "Max $90"', phone(head, field("15", hint="Voucher")))
    assert not holds('PIN should be "Lost?"', phone(row(text("PIN"), text("Lost?")), field()))


@both
def test_a_card_of_two_texts_keeps_its_own_figure(phone):
    def card(figure, caption):
        return group(text(figure), text(caption))

    source = phone(
        row(card("4", "Runs"), card("31", "Rides")), row(card("9", "Swims"), card("2", "Hikes"))
    )
    assert holds("Runs should be 4", source) and holds("Hikes should be 2", source)
    assert not holds("Runs should be 9", source)


@both
def test_a_right_to_left_label_has_its_value_on_the_left(phone):
    source = phone(row(text("3"), text("מס"), text("20"), text("מחיר")))
    assert holds('"מס" should be 3', source) and holds('"מחיר" should be 20', source)
    assert not holds('"מס" should be 20', source)


@both
def test_below_a_title_does_not_reach_into_the_next_card(phone):
    cards = group(text("Figs"), text("Gone")), group(text("Dates"), button("Order"))
    source = phone(scroller(*cards))
    assert why("Tap Order below Figs", source) is Why.MISSING
    assert point("Tap Order below Dates", source) == (200, 175)


@pytest.mark.parametrize("relation", ["in", "next to", "below"])
def test_a_heading_reaches_only_to_the_next_like_it(relation):
    source = web(
        ("group", (0, 0, 400, 200), {}),
        ("heading", (0, 0, 400, 30), {"text": "Figs", "kind": "h3", "parent": 2}),
        ("heading", (0, 100, 400, 130), {"text": "Dates", "kind": "h3", "parent": 2}),
        ("button", (0, 140, 80, 170), {"text": "Order", "clickable": True, "parent": 2}),
    )
    assert why(f"Tap Order {relation} Figs", source) is Why.MISSING
    assert point(f"Tap Order {relation} Dates", source) == (40, 155)


def test_a_table_cell_is_named_by_its_column_and_its_row():
    lines = [("Fruit", "Stock", "Cost"), ("Figs", "4", "$3"), ("Dates", "7", "$6")]
    source = web(
        *(
            ("text", (x * 99, y * 30, x * 99 + 99, y * 30 + 30), {"text": words, "kind": kind})
            for y, (line, kind) in enumerate(zip(lines, ["th", "td", "td"], strict=True))
            for x, words in enumerate(line)
        )
    )
    assert verdict("Cost in the Dates row should be $6", source).holds
    assert verdict("Cost in the Figs row should be $6", source).observed == "$3"
    assert not holds("Cost in the Limes row should not be $6", source)


@both
def test_a_phones_table_is_told_by_its_columns(phone):
    lines = [("Fruit", "Stock", "Cost"), ("Figs", "4", "$3"), ("Dates", "7", "$6")]
    source = phone(*(row(*map(text, line)) for line in lines))
    assert holds("Cost in the Dates row should be $6", source)
    assert not holds("Cost in the Figs row should be $6", source)


@both
def test_a_field_is_named_by_its_column_and_its_row(phone):
    rows = (row(text(name), field("1"), text("$3")) for name in ("Figs", "Dates"))
    source = phone(row(text("Fruit"), text("Stock"), text("Cost")), *rows)
    assert point("Type 2 into Stock in the Dates row", source)[1] == 125
    assert why("Type 2 into Stock in the Limes row", source) is Why.UNSUITABLE


def test_the_button_beats_a_card_that_starts_with_its_words():
    card = group(label="Chat\nAsk us anything", clickable=True)
    assert point("Tap the Chat button", android(card, button("Chat"))) == (200, 75)
    plain = group(label="Chat", clickable=True)
    assert why("Tap the Chat button", android(plain, button("Chat"))) is Why.AMBIGUOUS


def test_a_section_title_in_a_cell_labels_the_field_in_the_next():
    source = ios(item(text("Nickname"), id="title"), item(field()))
    titled = source.replace('name="title"', 'traits="Header"')
    assert point('Type "Bo" into Nickname', titled) == (200, 75)
    assert why('Type "Bo" into Nickname', source) is Why.UNSUITABLE


def test_a_sheet_that_shows_has_something_in_it_that_does():
    hidden = button("Archive", visible=False)
    assert point("Tap Archive", ios(group(hidden, ios_type="Sheet"))) == (200, 25)
    assert why("Tap Archive", ios(group(hidden, button("Keep"), ios_type="Sheet"))) is Why.COVERED
    assert why("Tap Archive", ios(group(hidden, ios_type="Sheet", visible=False))) is Why.COVERED


def test_work_in_progress_is_a_spinner_only_with_its_ellipsis():
    assert spinners(read_screen(android(text("Saving…"))))
    assert not spinners(read_screen(android(text("Saving"))))


def test_a_tie_in_a_long_list_is_refused_without_reading_every_row():
    def page(first):
        labels = [("text", (0, n * 50, 90, n * 50 + 20), {"text": "Fee"}) for n in range(300)]
        values = [("text", (200, n * 50, 290, n * 50 + 20), {"text": f"${n}"}) for n in first]
        return read_screen(web(*labels, *values))

    tied = page(range(300))
    assert value_of(Target("Fee"), tied).why is Why.AMBIGUOUS
    assert 0 < sum((value_near.__wrapped__, n) in tree_of(tied).memo for n in range(602)) < 10
    assert value_of(Target("Fee", ordinal=3), tied) == "$2"


def test_a_sweep_may_pass_a_picture_but_not_a_blank_screen():
    words, picture = android(scroller(text("Trail"))), android(scroller(group()))
    assert holds('I should not see "Closed"', words, picture)
    assert not holds('I should not see "Closed"', words, android(group()))
    assert not holds('I should not see "Closed"', picture, picture)


@both
@pytest.mark.parametrize(("top", "named"), [(75, True), (95, False)])
def test_a_small_label_reaches_a_field_set_in_a_card(phone, top, named):
    source = phone(text("Alias", box=(0, 0, 80, 20)), field(box=(0, top, 400, top + 60)))
    assert (why('Type "Bo" into Alias', source) is None) is named


@both
def test_an_amount_centred_on_two_lines_is_the_value_of_the_first(phone):
    lines = text("Bakery", box=(0, 0, 90, 20)), text("Monday", box=(0, 26, 90, 46))
    assert holds("Bakery should be -$4", phone(*lines, text("-$4", box=(300, 13, 340, 33))))
    assert not holds("Bakery should be -$4", phone(*lines, text("-$4", box=(300, 26, 340, 46))))


@both
def test_a_picture_may_part_the_two_texts_of_a_card(phone):
    def card(left, day, heat):
        top, foot = (left, 0, left + 40, 20), (left, 80, left + 40, 100)
        return group(text(day, box=top), text(heat, box=foot), box=(left, 0, left + 60, 100))

    source = phone(card(0, "Mon", "9°"), card(70, "Tue", "4°"))
    assert holds('Mon should be "9°"', source)
    assert not holds('Mon should be "Tue"', source)


@pytest.mark.parametrize("scrim", [True, False])
def test_a_page_after_its_scrim_is_over_a_page_that_sorts_later(scrim):
    whole, spot = (0, 0, 400, 800), (0, 300, 400, 350)
    source = android(
        group(clickable=scrim, box=whole),
        group(button("Pay", box=spot), box=whole),
        group(button("Browse", box=spot), box=(0, 100, 400, 800)),
    )
    front, back = ("Pay", "Browse") if scrim else ("Browse", "Pay")
    assert why(f"Tap {front}", source) is None
    assert why(f"Tap {back}", source) is Why.COVERED


def in_a_line(phone, *pieces):
    return phone(row(*pieces, box=(0, 0, 30 * len(pieces), 30)))


@both
@pytest.mark.parametrize("pieces", [("−", "$19"), ("-", "$", "19"), ("-$", "19"), ("− $19",)])
def test_a_minus_that_is_drawn_apart_belongs_to_its_number(phone, pieces):
    source = in_a_line(phone, *map(text, pieces))
    assert not holds('I should see "$19"', source)
    assert not holds("I should see 19", source)
    assert holds('I should see "-$19"', source)


@both
def test_a_stepper_or_a_range_has_no_minus(phone):
    assert holds('I should see "19"', in_a_line(phone, button("−"), text("19"), button("+")))
    assert holds('I should see "$19"', in_a_line(phone, *map(text, ("$5", "-", "$19"))))
    assert holds('I should see "$19"', phone(text("Tea - $19")))


@pytest.mark.parametrize("chosen", ["Light", "Dark", None])
def test_the_title_of_radio_buttons_has_the_chosen_one_for_its_value(chosen):
    kind, names = "android.widget.RadioButton", ("Light", "Dark")
    source = android(text("Theme"), *(switch(n, n == chosen, android_class=kind) for n in names))
    for name in names:
        assert holds(f"Theme should be {name}", source) == (name == chosen)


@both
def test_a_row_that_is_one_text_is_an_anchor_by_its_start(phone):
    source = phone(*(row(text(line), button("Drop")) for line in ("Tea cake - $2", "Tea - $4")))
    assert point("Tap Drop next to Tea", source) == (300, 75)
    assert why("Tap Drop next to cake", source) is Why.MISSING


@pytest.mark.parametrize(
    ("phrase", "says", "denies"),
    [
        ("Saved", "Saved, not sent", "Not saved"),
        ("saved", "It can be saved", "It couldn’t be saved"),
        ("Paid", "Not due: paid", "Has not yet been paid"),
        ("available", "No fee, available now", "No longer available"),
        ("Synced", "Backup: never\nSynced", "Never synced"),
        ("tied", "Knot tied", "Isn't tied"),
        ("保存", "已保存", "未保存"),
    ],
)
def test_words_straight_after_a_negation_are_not_a_sighting(phrase, says, denies):
    line = f'I should see "{phrase}"'
    assert holds(line, android(text(says))) and holds(line, android(text(denies), text(says)))
    assert "says the opposite" in verdict(line, android(text(denies))).failure.message
    assert holds(f'I should see "{denies}"', android(text(denies)))
    assert not holds(f'I should not see "{phrase}"', android(text(denies)))


def test_a_negation_elsewhere_in_the_text_hides_no_word():
    source = android(text("No results found"), text("Do not share this code"))
    assert all(holds(f'I should see "{word}"', source) for word in ("results", "found", "code"))


def test_a_count_takes_in_no_opposites():
    def orders(*states):
        return android(*(text(f"Order {n} {state}") for n, state in enumerate(states)))

    assert holds('I should see "paid" 2 times', orders("paid", "paid"))
    for number in (1, 2):
        assert not holds(f'I should see "paid" {number} times', orders("paid", "not paid"))
