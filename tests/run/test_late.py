"""What an app does late: an answer taken back, a crash at the end, a secret that comes up."""

import sys

import pytest

from tests.run.fakes import App
from tests.run.test_settling import Account, page_on
from tests.trees import button, field, row, spinner, switch, text
from vibetest.model.events import StepEnded
from vibetest.model.failures import Failed, FailureType


class Hopeful(App):
    """It shows the effect of Add at once, and two seconds later keeps it or takes it back."""

    added = saving = False

    def __init__(self, keeps):
        super().__init__()
        self.keeps = keeps

    def draw(self):
        return [
            field(hint="Name", id="name"),
            button("Add"),
            row(text("Total"), text("$7" if self.added else "$5")),
            switch("Alerts", on=self.added),
            *map(text, ["Ann", "Dora"] if self.added else ["Ann"]),
            *([spinner()] if self.saving else []),
        ]

    def tapped(self, name):
        self.typed.clear()
        self.added = self.saving = True
        self.later(2, added=self.keeps, saving=False)


@pytest.mark.parametrize("keeps", [True, False])
@pytest.mark.parametrize(
    "line",
    [
        'I should see "Dora"',
        'I should see "Ann" and "Dora" in that order',
        'I should see "$7"',
        "Total should be $7 within 10 seconds",
        "Alerts should be on",
    ],
)
def test_an_answer_that_shows_before_it_is_saved_must_outlast_the_saving(bench, line, keeps):
    failures = bench.play(Hopeful(keeps), f"Type dora into Name\nTap Add\n{line}")
    assert (failures == []) == keeps
    assert set(failures) <= {"ELEMENT_NOT_FOUND", "VALUE_MISMATCH"}


@pytest.mark.parametrize("works", [True, False])
@pytest.mark.parametrize(
    "lines",
    [
        '"Dora" should appear 1 time',
        'I should see "Dora" at least 1 time',
        'I should see "Cy" and "Dora" in that order',
        'Hide the keyboard\nI should see "Dora"',
    ],
)
def test_words_left_in_their_field_do_not_show_that_a_tap_worked(bench, lines, works):
    app = App(text("Cy"), field(hint="Name", id="name"), button("Add"), text("Ann"))
    app.tapped = lambda name: app.later(0, nodes=(*app.nodes, text("Dora" if works else "Bo")))
    assert (bench.play(app, f"Type Dora into Name\nTap Add\n{lines}") == []) == works
    assert all("still in its field" in one.message for one in bench.verdict.failures)


@pytest.mark.parametrize("line", ['I should see "Saving"', "Total should be 40% within 5 seconds"])
def test_a_sign_of_work_is_not_waited_out(bench, line):
    working = {"total": "40%", "words": ["Saving"], "spinning": True}
    app = Account({0: working, 3: {"total": "$9", "words": [], "spinning": False}})
    assert bench.play(app, f"Tap Go\n{line}") == []


@pytest.mark.parametrize(
    ("line", "final", "failures"),
    [
        ('I should see "$7"', "$7", []),
        ('I should see "$7"', "$5", ["ELEMENT_NOT_FOUND"]),
        ('"Oops" should never appear', "$7", []),
        ('"Oops" should never appear', "Oops", ["FORBIDDEN_TEXT"]),
    ],
)
def test_a_request_is_waited_for_though_another_was_under_way(bench, line, final, failures):
    app = App()
    phone = bench.phone(app)
    page_on(
        phone, lambda now: final if now > 4 else "$7" if phone.taps else "$5", lambda now: now <= 4
    )
    assert bench.play(app, f"Tap Go\n{line}") == failures


@pytest.mark.parametrize("seconds", [1.7, 1.9, 2.1])
@pytest.mark.parametrize(("then", "failures"), [("$7", []), ("$8", ["VALUE_MISMATCH"])])
def test_a_check_after_a_wait_judges_the_screen_after_it(bench, seconds, then, failures):
    app = Account({0: {"total": "$7"}, seconds - 0.05: {"total": then}})
    assert bench.play(app, f"Tap Go\nWait {seconds} seconds\nTotal should be $7") == failures


@pytest.mark.parametrize(("delay", "failures"), [(0.9, ["APP_CRASHED"]), (99, [])])
@pytest.mark.parametrize("has_log", [True, False])
@pytest.mark.parametrize(
    "lines", ["Total should be $5\nTap Go", 'Tap Go\n"Oops" should never appear']
)
def test_a_last_action_has_quiet_in_which_to_crash(bench, lines, has_log, delay, failures):
    app = Account({})
    bench.phone(app).log_readable = has_log
    app.tapped = lambda name: app.later(delay, app.phone.crash)
    assert bench.play(app, lines) == failures


@pytest.mark.parametrize("crashes", [True, False])
@pytest.mark.parametrize("moment", ["restore", "launch"])
def test_a_crash_between_two_scenarios_is_told_as_such(bench, moment, crashes):
    class Numbered(App):
        pid = 0

        def launched(self):
            self.pid += 1
            self.dies("launch", self.pid == 2)
            self.phone.say("started", process=str(self.pid))

        def dies(self, now, due):
            if crashes and due and now == moment:
                self.phone.say("FATAL EXCEPTION", crash=True, process="1")

    def restore():
        phone.requests["restore"] += 1
        bench.clock.time += 1
        phone.app.dies("restore", phone.requests["restore"] == 2)

    phone = bench.phone(Numbered(text("Home")))
    phone.restore = restore
    for name in "abc":
        bench.write('I should see "Home"', name)
    verdicts = bench.run(phone).verdicts
    assert [one.passed for one in verdicts] == [True, not crashes, True]
    assert all("before this scenario began" in one.message for one in verdicts[1].failures)


def test_a_crash_is_not_told_again_by_a_scenario_that_never_launched(bench):
    bench.configure(f"hooks:\n  seed: {{command: ['{sys.executable}', -c, 'exit(1)']}}")
    app = Account({})
    app.tapped = lambda name: app.phone.crash()
    bench.write("Total should be $5\nTap Go", "a")
    bench.write('Call the "seed" hook\nTotal should be $5', "b")
    verdicts = bench.run(bench.phone(app)).verdicts
    types = [[failure.type for failure in one.failures] for one in verdicts]
    assert types == [["APP_CRASHED"], ["HOOK_FAILED"]]


@pytest.mark.parametrize(("words", "kept"), [("Fine", True), ("swordfish", False)])
def test_a_picture_is_dropped_if_a_secret_came_up_after_its_tree(bench, monkeypatch, words, kept):
    monkeypatch.setenv("PASS", "swordfish")
    bench.configure("secrets: {password: PASS}\nscreenshots: failures")
    app = Account({})
    phone = bench.phone(app)
    shoot = phone.screenshot

    def screenshot():
        app.words = [words] if phone.taps else []
        return shoot()

    phone.screenshot = screenshot
    assert bench.play(app, "Tap Go\nTotal should be $7") == ["VALUE_MISMATCH"]
    assert bool(bench.each(StepEnded)[-1].screenshot) == kept


@pytest.mark.parametrize(
    ("raised", "told"),
    [
        (FailureType.AMBIGUOUS_TARGET, "ELEMENT_NOT_FOUND"),
        (FailureType.DEVICE_UNREACHABLE, "DEVICE_UNREACHABLE"),
    ],
)
def test_a_connection_lost_in_answering_a_dialog_is_not_the_apps_fault(bench, raised, told):
    app = Account({})
    phone = bench.phone(app)
    do = phone.do

    def failing(action):
        if phone.taps:
            raise Failed.of(raised, "No.")
        do(action)

    phone.do = failing
    assert bench.play(app, "Tap Go\nAccept the system dialog\nTotal should be $5") == [told]
