"""When checks pass and fail in time. The defaults are a 5 s timeout and 1 s of quiet."""

import json

import pytest

from tests.run.fakes import App
from tests.screen.asking import web
from tests.trees import android_toast, button, row, spinner, text
from vibetest.evidence import Store
from vibetest.model.events import Status, StepEnded


class Account(App):
    """`Go` makes each change at its time: `Account({0.5: {"total": "$7"}})`."""

    total, words, spinning = "$5", (), False

    def __init__(self, changes):
        super().__init__()
        self.changes = changes

    def draw(self):
        extras = [*map(text, self.words), *([spinner()] if self.spinning else [])]
        return [row(text("Total"), text(self.total)), button("Go"), *extras]

    def tapped(self, name):
        for seconds, change in self.changes.items():
            self.later(seconds, **change)


@pytest.mark.parametrize(("delay", "failures"), [(0, []), (4.5, []), (7, ["VALUE_MISMATCH"])])
def test_a_check_retries_until_time_runs_out(bench, delay, failures):
    assert bench.play(Account({delay: {"total": "$7"}}), "Tap Go\nTotal should be $7") == failures


def test_a_failure_has_its_line_and_both_values(bench):
    bench.play(Account({0: {"total": "$45,389"}}), "Tap Go\nTotal should be $45,388")
    [failure] = bench.verdict.failures
    assert (failure.expected, failure.observed) == ("$45,388", "$45,389")
    assert (failure.place.file, failure.place.line) == ("scenarios/one.yaml", 5)


def test_a_value_on_one_tree_only_is_not_a_pass(bench):
    flash = Account({0: {"total": "$7"}, 0.05: {"total": "$8"}})
    assert bench.play(flash, "Tap Go\nTotal should be $7") == ["VALUE_MISMATCH"]


@pytest.mark.parametrize(("late", "failures"), [("$5", []), ("$6", ["VALUE_MISMATCH"])])
def test_what_was_already_true_must_last_through_quiet(bench, late, failures):
    assert bench.play(Account({0.95: {"total": late}}), "Tap Go\nTotal should be $5") == failures


@pytest.mark.parametrize(("late", "failures"), [("Fine", []), ("Error", ["UNEXPECTED_ELEMENT"])])
def test_an_absence_must_last_through_quiet(bench, late, failures):
    app = Account({0.95: {"words": [late]}})
    assert bench.play(app, 'Tap Go\nI should not see "Error"') == failures


@pytest.mark.parametrize(("late", "failures"), [("Fine", []), ("Error", ["UNEXPECTED_ELEMENT"])])
def test_quiet_starts_again_when_the_screen_changes(bench, late, failures):
    app = Account({0.8: {"words": ["Next page"]}, 1.6: {"words": ["Next page", late]}})
    assert bench.play(app, 'Tap Go\nI should not see "Error"') == failures


@pytest.mark.parametrize(("late", "failures"), [("Fine", []), ("Error", ["UNEXPECTED_ELEMENT"])])
def test_an_absence_waits_for_a_new_spinner(bench, late, failures):
    app = Account({0: {"spinning": True}, 3: {"spinning": False, "words": [late]}})
    assert bench.play(app, 'Tap Go\nI should not see "Error"') == failures


def test_a_spinner_that_never_ends_proves_no_absence(bench):
    app = Account({0: {"spinning": True}})
    assert bench.play(app, 'Tap Go\nI should not see "Error"') == ["TIMEOUT"]


def test_a_spinner_that_was_always_there_is_no_obstacle(bench):
    app = Account({0: {"total": "$7"}})
    app.spinning = True
    assert bench.play(app, 'Tap Go\nI should not see "Error"') == []


@pytest.mark.parametrize(
    ("line", "lasts", "failures"),
    [
        ('I should not see "Error"', 3, ["UNEXPECTED_ELEMENT"]),
        ('I should not see "Error"', 0.4, []),
        ('I should not see "Error" within 5 seconds', 3, []),
    ],
)
def test_waiting_for_a_new_error_to_fade_is_no_pass(bench, line, lasts, failures):
    app = Account({0: {"words": ["Error"]}, lasts: {"words": []}})
    assert bench.play(app, f"Tap Go\n{line}") == failures


def test_something_that_was_there_may_take_time_to_go(bench):
    app = Account({3: {"words": []}})
    app.words = ["Milk"]
    assert bench.play(app, 'Tap Go\nI should not see "Milk"') == []


@pytest.mark.parametrize(("also", "failures"), [("Fine", []), ("Upgrade", ["UNEXPECTED_ELEMENT"])])
def test_an_absence_is_judged_on_the_screen_that_its_neighbour_waited_for(bench, also, failures):
    app = Account({3: {"words": ["Result", also]}})
    assert bench.play(app, 'Tap Go\nI should not see "Upgrade"\nI should see "Result"') == failures


@pytest.mark.parametrize(("total", "failures"), [("$5", []), ("$6", ["VALUE_MISMATCH"])])
def test_so_is_a_value_that_was_already_true(bench, total, failures):
    app = Account({3: {"words": ["Result"], "total": total}})
    assert bench.play(app, 'Tap Go\nTotal should be $5\nI should see "Result"') == failures


def test_one_failing_check_does_not_stop_its_neighbours_but_stops_the_next_action(bench):
    app = Account({0: {"total": "$7"}})
    lines = 'Tap Go\nTotal should be $8\nTotal should be $7\nI should see "Nope"\nTap Go'
    assert bench.play(app, lines) == ["VALUE_MISMATCH", "ELEMENT_NOT_FOUND"]
    assert bench.statuses == ["passed", "failed", "passed", "failed", "skipped"]
    assert app.phone.taps == ["Go"]


def test_consecutive_checks_share_their_trees(bench):
    counts = []
    for checks in (1, 8):
        app = Account({0: {"total": "$7"}})
        assert bench.play(app, "Tap Go\n" + "Total should be $7\n" * checks) == []
        counts.append(app.phone.requests["source"])
    assert counts[0] == counts[1]


@pytest.mark.parametrize(("delay", "failures"), [(1.5, []), (2.5, ["VALUE_MISMATCH"])])
def test_within_n_seconds(bench, delay, failures):
    app = Account({delay: {"total": "$7"}})
    assert bench.play(app, "Tap Go\nTotal should be $7 within 2 seconds") == failures


@pytest.mark.parametrize(("delay", "failures"), [(12, []), (20, ["ELEMENT_NOT_FOUND"])])
def test_wait_for_has_three_timeouts(bench, delay, failures):
    app = Account({delay: {"words": ["Done"]}})
    assert bench.play(app, 'Tap Go\nWait for "Done"\nTotal should be $5') == failures


def test_a_ticking_timer_does_not_hold_an_absence_up(bench):
    app = Account({tenth / 10: {"words": [f"{tenth} ms"]} for tenth in range(100)})
    assert bench.play(app, 'Tap Go\nI should not see "Error"') == []
    assert bench.each(StepEnded)[-1].seconds < 2


def test_the_judged_tree_and_the_one_before_the_action_are_stored(bench):
    bench.configure("screenshots: always")
    bench.play(Account({0.3: {"total": "$7"}}), "Tap Go\nTotal should be $7")
    store = Store(bench.project.state)
    tap, check = bench.each(StepEnded)
    assert b"$5" in store.blobs.find(tap.trees[-1])
    assert b"$7" in store.blobs.find(check.trees[-1])
    assert check.status is Status.PASSED
    assert store.blobs.find(check.screenshot).startswith(b"\x89PNG")
    assert len({tap.screenshot, check.screenshot}) == 2


class Notes(App):
    """A toast lingers for 3.5 s. Only the first `toasts` taps bring one up."""

    def __init__(self, toasts):
        super().__init__(button("Save"))
        self.toasts = toasts

    def tapped(self, name):
        if len(self.phone.taps) <= self.toasts:
            self.phone.windows = [android_toast("Saved")]
            self.later(3.5, self.phone.windows.clear)


@pytest.mark.parametrize(("toasts", "failures"), [(2, []), (1, ["ELEMENT_NOT_FOUND"])])
def test_an_old_toast_does_not_pass_for_a_new_one(bench, toasts, failures):
    lines = 'Tap Save\nTap Save\nI should see a toast "Saved"'
    assert bench.play(Notes(toasts), lines) == failures


@pytest.mark.parametrize(("toasts", "passes"), [(0, True), (1, False)])
def test_a_toast_that_should_not_show_is_red_though_it_fades(bench, toasts, passes):
    assert (bench.play(Notes(toasts), 'Tap Save\nI should not see a toast "Saved"') == []) == passes


class Chatty(App):
    def __init__(self, line, own=True):
        super().__init__(button("Sync"))
        self.line, self.own = line, own

    def tapped(self, name):
        self.later(0.5, lambda: self.phone.say(self.line, own=self.own))


@pytest.mark.parametrize(
    ("app", "has"),
    [(("synced 3 items",), True), (("synced 30 items",), False), (("synced 3", False), False)],
)
def test_the_log_has_or_lacks_a_line_of_the_apps_own(bench, app, has):
    assert (bench.play(Chatty(*app), 'Tap Sync\nThe log should contain "synced 3"') == []) == has
    assert (
        bench.play(Chatty(*app), 'Tap Sync\nThe log should not contain "synced 3"') == []
    ) != has


def test_a_log_that_cannot_be_read_lacks_nothing(bench):
    app = Chatty("")
    bench.phone(app).log_readable = False
    assert bench.play(app, 'Tap Sync\nThe log should not contain "oops"') != []


@pytest.mark.parametrize(("late", "failures"), [("Fine", []), ("Upgrade", ["FORBIDDEN_TEXT"])])
def test_forbidden_text_is_watched_for_after_the_last_check(bench, late, failures):
    bench.configure("never: [Upgrade]")
    app = Account({0: {"total": "$7"}, 0.9: {"words": [late]}})
    assert bench.play(app, "Tap Go\nTotal should be $7") == failures


@pytest.mark.parametrize(("shown", "failures"), [("Fine", []), ("Oops", ["FORBIDDEN_TEXT"])])
def test_a_scenarios_never_is_watched_from_the_start_and_during_pauses(bench, shown, failures):
    app = Account({1: {"words": [shown]}, 2: {"words": []}})
    assert bench.play(app, 'Tap Go\nWait 4 seconds\n"Oops" should never appear') == failures


def test_a_scenario_can_waive_the_projects_never(bench):
    bench.configure("never: [Upgrade]")
    lines = 'Allow "Upgrade" to appear\nTap Go\nI should see "Upgrade"'
    assert bench.play(Account({0: {"words": ["Upgrade"]}}), lines) == []


@pytest.mark.parametrize(("after", "failures"), [("$5", []), ("$6", ["VALUE_MISMATCH"])])
def test_a_remembered_value_is_compared_later(bench, after, failures):
    lines = 'Remember Total as <was>\nTap Go\nTotal should be <was>\nI should see "Go"'
    assert bench.play(Account({0.2: {"total": after}}), lines) == failures


@pytest.mark.parametrize(("final", "failures"), [("$0", []), ("$9", ["VALUE_MISMATCH"])])
def test_a_figure_that_shows_while_the_screen_loads_is_not_the_answer(bench, final, failures):
    app = Account({0: {"total": "$0", "spinning": True}, 3: {"total": final, "spinning": False}})
    assert bench.play(app, "Tap Go\nTotal should be $0") == failures


def test_a_sign_of_work_can_be_checked_while_it_shows(bench):
    app = Account({0: {"total": "Adding up", "spinning": True}, 3: {"total": "$9"}})
    assert bench.play(app, 'Tap Go\nTotal should be "Adding up"') == []


def page_on(phone, words, busy):
    """Have the phone give a web page, whose words and requests are functions of the time."""

    def source():
        phone.clock.time += phone.latency
        nodes = [("text", (0, 0, 200, 20), {"text": words(phone.clock.time)})]
        nodes += [("button", (0, 40, 200, 80), {"text": "Go", "clickable": True})]
        return json.dumps(json.loads(web(*nodes, scrolls=())) | {"busy": busy(phone.clock.time)})

    phone.source = source


@pytest.mark.parametrize(("final", "failures"), [("Empty", []), ("Milk", ["ELEMENT_NOT_FOUND"])])
def test_a_page_that_has_just_opened_is_judged_once_it_has_its_data(bench, final, failures):
    app = App()
    page_on(bench.phone(app), lambda now: "Empty" if now < 3 else final, lambda now: now < 3)
    assert bench.play(app, 'I should see "Empty"') == failures


@pytest.mark.parametrize(("share", "failures"), [(0.4, []), (1, ["TIMEOUT"])])
@pytest.mark.parametrize("phase", [0, 0.25, 0.5, 0.75])
def test_a_page_that_polls_can_prove_an_absence(bench, phase, share, failures):
    app = App()
    phone = bench.phone(app)
    page_on(phone, lambda now: "Shop", lambda now: bool(phone.taps) and (now + phase) % 1 < share)
    assert bench.play(app, 'Tap Go\nI should not see "Error"') == failures
