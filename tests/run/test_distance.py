"""A phone that is far away: reads travel with trees, and nothing is checked less for it."""

import threading

import pytest

from tests.run.fakes import App, Phone
from tests.trees import button, text
from vibetest.model.events import StepEnded
from vibetest.model.failures import Failed, FailureType
from vibetest.model.settings import Settings
from vibetest.run.errands import Errands
from vibetest.run.watcher import Watcher

LINES = 'Tap Go\nI should see "Done"'


class Going(App):
    done = crashes = False

    def launched(self):
        super().launched()
        self.done = False

    def draw(self):
        return [text("Done")] if self.done else [button("Go")]

    def tapped(self, name):
        self.done = True
        if self.crashes:
            self.later(0.1, lambda: self.phone.say("FATAL EXCEPTION: worker", crash=True))


class Distant(Phone):
    """It takes one request at a time, as Appium does, and notes which came from a second thread."""

    overlaps_reads = True

    def __init__(self, app, clock, latency=0.06):
        super().__init__(app, clock, latency=latency)
        self.aside = []
        self._queue = threading.Lock()

    def _request(self, name):
        with self._queue:
            if threading.current_thread().name.startswith("errands"):
                self.aside.append(name)
            super()._request(name)


@pytest.mark.parametrize(("latency", "aside"), [(0.06, {"screenshot", "log"}), (0.01, set())])
def test_only_reads_travel_with_a_tree_and_only_to_a_distant_phone(bench, latency, aside):
    phone = Distant(Going(), bench.clock, latency)
    assert bench.play(phone.app, LINES) == []
    assert set(phone.aside) == aside
    assert all(step.screenshot for step in bench.each(StepEnded))


@pytest.mark.parametrize(("crashes", "failures"), [(False, []), (True, ["APP_CRASHED"])])
def test_a_crash_that_only_the_log_shows_is_seen_from_afar(bench, crashes, failures):
    app = Distant(Going(), bench.clock).app
    app.crashes = crashes
    assert bench.play(app, LINES) == failures


def test_a_picture_goes_before_the_tree_and_the_log_after_it():
    errands, order, taken = Errands(may_overlap=True), [], threading.Event()
    errands.trip, shot = 0.06, threading.Event()
    errands.before.add(lambda: (order.append("picture"), shot.set()))
    errands.after.add(lambda: (taken.wait(10), order.append("log")))
    with errands.around():
        assert shot.wait(10)
        order.append("tree")
        taken.set()
    assert order == ["picture", "tree", "log"]


@pytest.mark.parametrize(("late", "trees"), [(0.0, 1), (0.5, 2)])
def test_a_tree_that_an_errand_outlasts_is_taken_again(bench, late, trees):
    phone, taken = Distant(Going(), bench.clock), threading.Event()
    watcher = Watcher(phone, Settings(), bench.controls)
    watcher.errands.trip = 0.06
    now = watcher.now

    def telling_the_time():
        """The errand goes on once the tree has been given its time."""
        told = now()
        if phone.requests["source"]:
            taken.set()
        return told

    watcher.now = telling_the_time
    watcher.errands.after.add(lambda: taken.wait(10) and bench.clock.sleep(late, None))
    assert not watcher.look().overtaken
    assert phone.requests["source"] == trees


@pytest.mark.parametrize("lost", [False, True])
def test_a_log_read_that_was_lost_proves_no_absence(bench, lost):
    phone = bench.phone(Going())
    read = phone.log

    def log():
        if lost and phone.taps and not phone.requests["lost"]:
            phone.requests["lost"] += 1
            raise Failed.of(FailureType.DEVICE_UNREACHABLE, "No answer.")
        return read()

    phone.log = log
    lines = 'Tap Go\nWait 6 seconds\nThe log should not contain "oops"'
    assert bench.play(phone.app, lines) == (["DEVICE_UNREACHABLE"] if lost else [])


@pytest.mark.parametrize(("by", "counts"), [("old", False), ("new", True)])
def test_the_last_words_of_the_process_before_the_launch_do_not_count(bench, by, counts):
    class Numbered(Going):
        pid = 0

        def launched(self):
            self.pid += 1
            if self.pid == 2:
                self.phone.say("synced", process="1" if by == "old" else "2")
            self.phone.say("started", process=str(self.pid))

    bench.write('The log should contain "started"', "a")
    bench.write('The log should contain "synced"', "b")
    batch = bench.run(bench.phone(Numbered()))
    assert [one.passed for one in batch.verdicts] == [True, counts]
