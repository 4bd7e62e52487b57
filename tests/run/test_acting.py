"""No wrong tap and no second one."""

import pytest

from tests import trees
from tests.run.fakes import App
from tests.trees import button, field, row, scroller, switch, text
from vibetest.device.protocol import EnterText, Slide, Touch
from vibetest.model.events import StepEnded

SEEN = '\nI should see "Title"'


class Wizard(App):
    page = 1

    def __init__(self, delay):
        super().__init__()
        self.delay, self.pages_tapped = delay, []

    def draw(self):
        return [text("Title"), text(f"Page {self.page}"), button("Next")]

    def tapped(self, name):
        self.pages_tapped.append(self.page)
        self.later(self.delay, page=self.page + 1)


@pytest.mark.parametrize("delay", [0, 0.5, 0.9])
def test_a_second_tap_waits_for_the_first_to_take_effect(bench, delay):
    app = Wizard(delay)
    assert bench.play(app, 'Tap Next\nTap Next\nI should see "Page 3"') == []
    assert app.pages_tapped == [1, 2]


def test_an_ignored_tap_is_never_repeated(bench):
    app = Wizard(delay=99)
    assert bench.play(app, 'Tap Next\nI should see "Page 2"') == ["ELEMENT_NOT_FOUND"]
    assert app.phone.taps == ["Next"]


class Sliding(App):
    """Keep slides down for `seconds`, and Delete follows into the place where it was."""

    def __init__(self, seconds):
        super().__init__()
        self.seconds = seconds

    def draw(self):
        y = 100 + int(min(self.phone.clock.now(), self.seconds) * 600) % 600
        return [
            text("Title"),
            button("Delete", box=(0, 60, 400, y)),
            button("Keep", box=(0, y, 400, y + 10)),
        ]


def test_a_moving_target_is_tapped_where_it_comes_to_rest(bench):
    app = Sliding(2.5)
    assert bench.play(app, "Tap Keep" + SEEN) == []
    assert app.phone.taps == ["Keep"]


def test_a_target_that_never_rests_is_not_tapped(bench):
    app = Sliding(999)
    assert bench.play(app, "Tap Keep" + SEEN) == ["TIMEOUT"]
    assert app.phone.taps == []


def test_the_tap_follows_a_tree_and_never_a_screenshot(bench):
    app = Wizard(0)
    phone, order = bench.phone(app), []
    request = phone._request

    def recorded(name):
        order.append(name)
        bench.clock.time += 0.4 * (name == "screenshot")
        request(name)

    phone._request = recorded
    bench.play(app, "Tap Next\nTap Next" + SEEN)
    assert [order[at - 1] for at, name in enumerate(order) if name == "Touch"] == ["source"] * 2


@pytest.mark.parametrize(
    ("nodes", "failure"),
    [
        ([button("Save"), button("Save")], "AMBIGUOUS_TARGET"),
        ([button("Save", enabled=False)], "ELEMENT_DISABLED"),
        ([button("Saev")], "ELEMENT_NOT_FOUND"),
    ],
)
def test_a_doubtful_target_is_not_tapped(bench, nodes, failure):
    app = App(text("Title"), *nodes)
    assert bench.play(app, "Tap Save" + SEEN) == [failure]
    assert app.phone.taps == []


def test_nothing_is_tapped_or_judged_in_another_app(bench):
    app = App(button("Save"))
    assert bench.play(app, 'Go back\nTap Save\nI should see "Saved"') == ["LEFT_APP"]
    assert app.phone.taps == []
    assert bench.play(App(button("Save")), 'Go back\nI should see "Saved"') == ["LEFT_APP"]
    assert bench.play(App(button("Save")), 'Go back\nI should not see "Oops"') == ["LEFT_APP"]


def test_another_app_can_be_used_on_purpose(bench):
    app = App(button("Save"))
    lines = 'Go back\nSwitch to the app "com.android.launcher3"\nTap Save\nI should see "Saved"'
    assert bench.play(app, lines) == []
    assert app.phone.taps == ["(another app)"]


class Fragile(App):
    def __init__(self, delay):
        super().__init__(text("Title"), button("Go"))
        self.delay = delay

    def tapped(self, name):
        self.later(self.delay, self.phone.crash)


@pytest.mark.parametrize(
    ("delay", "failures"), [(0, ["APP_CRASHED"]), (0.9, ["APP_CRASHED"]), (99, [])]
)
def test_a_crash_is_named(bench, delay, failures):
    assert bench.play(Fragile(delay), "Tap Go" + SEEN) == failures


class Form(App):
    def __init__(self, change=lambda text: text, masked=False):
        fields = [field(hint=name, id=name, masked=masked) for name in ("Price", "Note", "City")]
        super().__init__(text("Title"), *fields, button("Save"))
        self.change = change

    def entered(self, name, text):
        self.typed[name] = self.change(text)


@pytest.mark.parametrize(
    ("shown", "failures"),
    [("110000", []), ("$110,000.00", []), ("11000", ["INPUT_NOT_ACCEPTED"])],
)
def test_typing_is_read_back_before_the_next_tap_and_never_retyped(bench, shown, failures):
    app = Form(lambda text: shown)
    assert bench.play(app, "Type 110000 into Price\nTap Save" + SEEN) == failures
    assert app.phone.taps == ([] if failures else ["Save"])
    assert app.phone.requests["EnterText"] == 1
    assert [failure.place.line for failure in bench.verdict.failures] == [4] * len(failures)


def test_typing_is_read_back_when_it_is_the_last_step(bench):
    lines = 'I should see "Title"\nType "abc" into Note'
    assert bench.play(Form(lambda text: "ab"), lines) == ["INPUT_NOT_ACCEPTED"]
    assert bench.play(Form(), lines) == []


def test_an_explicit_check_replaces_the_read_back_of_its_own_field_only(bench):
    def short(text):
        return text[:3]

    assert bench.play(Form(short), 'Type "abcdef" into Note\nNote should be "abc"') == []
    lines = 'Type "Berlin" into City\nType "abcdef" into Note\nNote should be "abc"'
    assert bench.play(Form(short), lines) == ["INPUT_NOT_ACCEPTED"]


def test_only_the_last_text_typed_into_a_field_is_read_back(bench):
    lines = 'Type "a" into Note\nType "b" into Note\nType "c" into City\nClear City\nTap Save'
    assert bench.play(Form(), lines + SEEN) == []


def test_a_masked_field_is_logged_as_unverified(bench):
    assert bench.play(Form(lambda text: "•••", masked=True), 'Type "abc" into Note' + SEEN) == []
    assert "unverified" in bench.notes


def test_consecutive_typing_shares_one_tree(bench):
    counts = []
    for names in (["Price"], ["Price", "Note", "City"]):
        app = Form()
        lines = "".join(f"Type 5 into {name}\n" for name in names) + "Tap Save" + SEEN
        assert bench.play(app, lines) == []
        counts.append(app.phone.requests["source"])
    assert counts[0] == counts[1]


def test_a_field_that_went_before_it_was_touched_is_looked_for_again(bench):
    class Swapping(App):
        def draw(self):
            second = "new" if self.typed else "old"
            return [text("Title"), field(hint="Code", id="code"), field(hint="Name", id=second)]

    app = Swapping()
    assert bench.play(app, 'Type 1 into Code\nType "Al" into Name' + SEEN) == []
    assert app.typed == {"code": "1", "new": "Al"}
    assert len([one for one in app.phone.done if isinstance(one, EnterText)]) == 2


class Settings(App):
    def __init__(self, on, works=True):
        super().__init__()
        self.on, self.works = on, works

    def draw(self):
        return [text("Title"), switch("Sync", self.on)]

    def tapped(self, name):
        self.later(0.3, on=self.on != self.works)


@pytest.mark.parametrize(
    ("on", "works", "taps", "failures"),
    [(False, True, 1, []), (True, True, 0, []), (False, False, 1, ["INPUT_NOT_ACCEPTED"])],
)
def test_a_switch_is_tapped_at_most_once_and_read_back(bench, on, works, taps, failures):
    app = Settings(on, works)
    assert bench.play(app, "Turn on Sync" + SEEN) == failures
    assert len(app.phone.taps) == taps


def long_list(*last, rows=60):
    return App(text("Title"), scroller(*(button(f"Row {n}") for n in range(rows)), *last))


def test_an_action_scrolls_down_and_back_up_to_its_targets(bench):
    app = long_list()
    assert bench.play(app, "Tap Row 55\nTap Row 2" + SEEN) == []
    assert app.phone.taps == ["Row 55", "Row 2"]


def test_scrolling_stops_at_the_end_of_a_list_without_the_target(bench):
    assert bench.play(long_list(), "Scroll to Row 99" + SEEN) == ["SCROLL_ELEMENT_NOT_FOUND"]
    assert bench.play(long_list(), "Scroll to Row 59" + SEEN) == []


@pytest.mark.parametrize(("value", "failures"), [("$5", []), ("$6", ["VALUE_MISMATCH"])])
def test_a_check_scrolls_to_its_value(bench, value, failures):
    app = long_list(row(text("Total"), text(value)))
    assert bench.play(app, 'I should see "Row 1"\nTotal should be $5') == failures


@pytest.mark.parametrize(("last", "failures"), [("Fine", []), ("Error", ["UNEXPECTED_ELEMENT"])])
def test_an_absence_sweeps_to_both_ends(bench, last, failures):
    assert bench.play(long_list(text(last)), 'I should not see "Error"') == failures
    app = App(text("Title"), scroller(text(last), *(text(f"Row {n}") for n in range(60))))
    assert bench.play(app, 'Scroll to Row 40\nI should not see "Error"') == failures


def test_on_screen_does_not_scroll(bench):
    app = long_list(text("Error"))
    assert bench.play(app, 'I should not see "Error" on screen') == []
    assert not any(isinstance(action, Slide) for action in app.phone.done)


def test_a_sweep_puts_the_list_back_for_the_next_step(bench):
    app = App(scroller(*(row(text(f"Row {n}"), button("Open", id=str(n))) for n in range(40))))
    lines = 'I should not see "Error"\nTap the first Open\nI should see "Row 0" on screen'
    assert bench.play(app, lines) == []


@pytest.mark.parametrize(("count", "failures"), [(40, []), (41, ["VALUE_MISMATCH"])])
def test_a_count_covers_the_whole_list(bench, count, failures):
    app = App(scroller(*(row(text(f"Row {n}"), button("Open")) for n in range(count))))
    assert bench.play(app, 'I should see 40 "Open" buttons') == failures


class Feed(App):
    """Each time its end is reached, it fetches more after a moment, until `pages` run out."""

    def __init__(self, pages, last):
        super().__init__()
        self.pages, self.last, self.rows = pages, last, 30

    def draw(self):
        at_end = self.offset >= self.rows * trees.LINE - trees.HEIGHT
        if at_end and self.pages and not self.timers:
            self.later(0.6, rows=self.rows + 10, pages=self.pages - 1)
        names = [f"Post {n}" for n in range(self.rows)]
        return [scroller(*map(text, names if self.pages else [*names[:-1], self.last]))]


@pytest.mark.parametrize(
    ("pages", "last", "failures"),
    [(2, "Fine", []), (2, "Error", ["UNEXPECTED_ELEMENT"]), (9999, "Fine", ["TIMEOUT"])],
)
def test_an_absence_follows_a_list_that_loads_more(bench, pages, last, failures):
    assert bench.play(Feed(pages, last), 'I should not see "Error"') == failures


@pytest.mark.parametrize(("shown", "taps"), [("Rate us", ["Later"]), ("Welcome", [])])
def test_an_if_acts_only_when_its_text_appears(bench, shown, taps):
    class Nagging(App):
        def launched(self):
            self.later(0.7, nodes=(text("Title"), text(shown), button("Later")))

    app = Nagging(text("Title"))
    assert bench.play(app, 'If "Rate us" appears, tap Later' + SEEN) == []
    assert app.phone.taps == taps
    assert all(ended.status == "passed" for ended in bench.each(StepEnded))


class Saving(Wizard):
    """It shows `sign` until the next page comes."""

    def __init__(self, delay, sign):
        super().__init__(delay)
        self.sign = sign

    def draw(self):
        return [*super().draw(), *([self.sign] if self.timers else [])]


@pytest.mark.parametrize(("delay", "sign"), [(4, trees.spinner()), (0.9, text("One moment"))])
def test_a_sign_of_work_is_not_yet_the_next_page(bench, delay, sign):
    app = Saving(delay, sign)
    assert bench.play(app, 'Tap Next\nTap Next\nI should see "Page 3"') == []
    assert app.pages_tapped == [1, 2]


def test_a_button_that_comes_with_a_spinner_is_tapped_while_it_spins(bench):
    app = Saving(3, trees.group(trees.spinner(), button("Cancel")))
    assert bench.play(app, "Tap Next\nTap Cancel" + SEEN) == []
    assert app.pages_tapped == [1, 1]


def orders(footer=0):
    rows = (trees.item(text(f"Order {n}"), text("Status"), text(f"S{n}")) for n in range(40))
    return App(text("Title"), scroller(*rows, *(text(f"Note {n}") for n in range(footer))))


@pytest.mark.parametrize(
    ("lines", "footer", "tapped"),
    [
        ("Tap the last Status", 0, "Order 39"),
        ("Tap the last Status", 30, "Order 39"),
        ('I should see "Order 35"\nTap the first Status', 0, "Order 0"),
        ('I should see "Order 35"\nTap the third Status', 0, "Order 2"),
    ],
)
def test_an_ordinal_counts_from_the_lists_own_end(bench, lines, footer, tapped):
    app = orders(footer)
    assert bench.play(app, lines + SEEN) == []
    assert app.phone.taps == [tapped]


@pytest.mark.parametrize(("last", "failures"), [("S39", []), ("S14", ["VALUE_MISMATCH"])])
def test_so_does_one_in_a_check(bench, last, failures):
    lines = f'The last Status should be "{last}"\nThe first Status should be "S0"'
    assert bench.play(orders(), lines) == failures


def test_the_first_needs_no_scroll_where_nothing_has_scrolled(bench):
    app = orders()
    assert bench.play(app, "Tap the first Status" + SEEN) == []
    assert not app.phone.requests["Slide"]


@pytest.mark.parametrize(("works", "failures"), [(True, []), (False, ["ELEMENT_NOT_FOUND"])])
def test_text_left_in_its_field_does_not_show_that_a_tap_worked(bench, works, failures):
    class Notes(Form):
        def tapped(self, name):
            if works:
                self.later(0.5, nodes=(*self.nodes, text(self.typed["Note"])))

    typing = 'Type "Buy milk" into Note\n'
    assert bench.play(Notes(), typing + 'Tap Save\nI should see "Buy milk"') == failures
    assert bench.play(Notes(), typing + 'Tap Save\nNote should be "Buy milk"') == []
    assert bench.play(Notes(), typing + 'I should see "Buy milk"') == []


@pytest.mark.parametrize(("kept", "failures"), [(True, []), (False, ["VALUE_MISMATCH"])])
def test_a_switch_is_checked_once_the_app_has_saved_it(bench, kept, failures):
    class Optimistic(Settings):
        def draw(self):
            return [*super().draw(), *([trees.spinner()] if self.timers else [])]

        def tapped(self, name):
            self.on = True
            self.later(2, on=kept)

    assert bench.play(Optimistic(False), "Turn on Sync\nSync should be on") == failures


class Paint(App):
    def __init__(self, options):
        super().__init__(text("Title"), trees.picker(label="Colour"), button("Blue"))
        self.options = options

    def tapped(self, name):
        opened = len(self.nodes) > 3
        self.nodes = (*self.nodes[:3], *map(button, () if opened else self.options))


@pytest.mark.parametrize(
    ("options", "failures", "heights"),
    [(["Red", "Blue"], [], [75, 225]), (["Red"], ["ELEMENT_NOT_FOUND"], [75])],
)
def test_an_option_is_chosen_among_what_its_menu_brought_up(bench, options, failures, heights):
    app = Paint(options)
    assert bench.play(app, 'Select "Blue" from Colour' + SEEN) == failures
    assert [one.point.y for one in app.phone.done if isinstance(one, Touch)] == heights


@pytest.mark.parametrize(("title", "top"), [("Pets", 100), ("Kids", 250)])
def test_an_option_is_chosen_under_the_title_of_its_radio_buttons(bench, title, top):
    radios = [switch(word, android_class="android.widget.RadioButton") for word in ("Yes", "No")]
    app = App(text("Title"), *(trees.group(text(name), *radios) for name in ("Pets", "Kids")))
    assert bench.play(app, f'Select "Yes" from {title}' + SEEN) == []
    assert [one.point.y for one in app.phone.done if isinstance(one, Touch)] == [top + 25]


@pytest.mark.parametrize(("name", "advised"), [("dark mode", True), ("Sync", False)])
def test_a_missing_switch_may_be_the_phones_own_setting(bench, name, advised):
    assert bench.play(App(text("Title")), f"Turn on {name}" + SEEN) == ["ELEMENT_NOT_FOUND"]
    assert ("phone's own setting" in bench.verdict.failures[0].message) == advised


class Sizes(App):
    """A drop-down that shows `before`, and `after` once an option is tapped."""

    def __init__(self, before, after):
        super().__init__()
        self.value, self.after, self.open = before, after, False

    def draw(self):
        options = map(button, ("Large", "Extra Large") if self.open else ())
        return [text("Title"), trees.picker(self.value, label="Size"), *options]

    def tapped(self, name):
        self.value, self.open = self.after if self.open else self.value, not self.open


@pytest.mark.parametrize(
    ("before", "after", "failures", "unverified"),
    [
        ("Choose", "Large", [], False),
        ("Choose", "Choose", ["INPUT_NOT_ACCEPTED"], False),
        ("Choose", "Extra Large", ["INPUT_NOT_ACCEPTED"], False),
        ("Choose", "L", [], True),
        ("", "", [], True),
    ],
)
def test_a_drop_downs_choice_is_read_back(bench, before, after, failures, unverified):
    assert bench.play(Sizes(before, after), 'Select "Large" from Size' + SEEN) == failures
    assert ("unverified" in bench.notes) == unverified


@pytest.mark.parametrize(("name", "taps"), [("the suggestions", ["Oslo"]), ("Town", [])])
def test_a_list_of_suggestions_needs_no_name_on_the_screen(bench, name, taps):
    app = App(text("Title"), button("Oslo"))
    assert bool(bench.play(app, f"Select Oslo from {name}" + SEEN)) != bool(taps)
    assert app.phone.taps == taps


@pytest.mark.parametrize(("x", "failures"), [("20", []), ("inf", ["INVALID_STEP"])])
def test_a_position_must_be_a_finite_number(bench, x, failures):
    bench.configure(f"variables: {{x: '{x}'}}")
    assert bench.play(App(button("Go")), 'Tap at <x>, 20\nI should see "Go"') == failures
