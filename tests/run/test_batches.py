"""Preflight, fresh starts, several devices, lost connections and stopping."""

import io

import pytest
from msgspec.structs import replace
from PIL import Image

from tests.run.fakes import App
from tests.trees import button, text
from vibetest.evidence import Store
from vibetest.evidence.page import write_page
from vibetest.model import steps
from vibetest.model.devices import Conditions, InstalledApp
from vibetest.model.events import PreflightChecked, RunStarted, StepEnded, StepStarted
from vibetest.model.faults import InvalidInput
from vibetest.model.plan import Plan
from vibetest.run import shard

LINES = 'Open the app\nTap Go\nI should see "Go"'
TWO = "devices:\n  a: {platform: android}\n  b: {platform: android}"


def app():
    return App(button("Go"))


def outcomes(batch):
    return sorted((one.device, one.outcome.value) for one in batch.verdicts)


@pytest.mark.parametrize(
    ("marker", "failures"),
    [("BUILD=48", []), ("BUILD=4", ["STALE_BUILD"]), ("BUILD=480", ["STALE_BUILD"])],
)
def test_the_marker_must_be_logged_whole(bench, marker, failures):
    bench.configure(f"build: {{marker: {marker}, refresh: Run make install.}}")
    assert bench.play(app(), LINES) == failures
    if failures:
        assert bench.batch.outcome == "device"
        assert not bench.each(StepStarted)
        assert "BUILD=48," in bench.verdict.failures[0].message
        assert "make install" in bench.verdict.failures[0].message


def test_an_old_log_line_does_not_count(bench):
    bench.configure("build: {marker: BUILD=47}")
    old = app()
    bench.phone(old).say("BUILD=47")
    assert bench.play(old, LINES) == ["STALE_BUILD"]


def test_a_marker_that_cannot_be_read_is_no_pass(bench):
    deaf = app()
    bench.phone(deaf).log_readable = False
    assert bench.play(deaf, LINES) == []
    bench.configure("build: {marker: BUILD=48}")
    assert bench.play(deaf, LINES) == ["BUILD_UNVERIFIED"]


def test_a_build_that_changes_during_a_batch_is_caught(bench):
    class Reloading(App):
        def launched(self):
            self.phone.say("BUILD=49" if self.phone.taps else "BUILD=48")

    bench.configure("build: {marker: BUILD=48}")
    bench.write(LINES)
    batch = bench.run(bench.phone(Reloading(button("Go"))), repeat=2)
    assert [one.outcome for one in batch.verdicts] == ["passed", "device"]


@pytest.mark.parametrize(
    ("facts", "failure"),
    [
        ({"facts": Conditions(locked=True)}, "DEVICE_LOCKED"),
        ({"build": InstalledApp(False)}, "APP_NOT_INSTALLED"),
        ({"build": InstalledApp(True, "1.0", False)}, "STALE_BUILD"),
    ],
)
def test_preflight_stops_a_device_that_is_not_fit(bench, facts, failure):
    bench.configure("build: {debuggable: true}")
    assert bench.play(app(), LINES) == []
    unfit = app()
    vars(bench.phone(unfit)).update(facts)
    assert bench.play(unfit, LINES) == [failure]
    assert unfit.phone.done == []


@pytest.mark.parametrize(("serial", "failures"), [("ABC", []), ("XYZ", ["WRONG_DEVICE"])])
def test_it_must_be_the_device_that_was_named(bench, serial, failures):
    bench.configure("devices:\n  phone: {platform: android, serial: ABC}")
    phone = bench.phone(app())
    phone.info = replace(phone.info, serial=serial)
    assert bench.play(phone.app, LINES) == failures


def test_what_a_device_cannot_report_is_unknown_and_what_worries_is_noted(bench):
    phone = bench.phone(app())
    phone.facts = Conditions(battery=5, clock_drift=2)
    assert bench.play(phone.app, LINES) == []
    statuses = {one.item: one.status for one in bench.each(PreflightChecked)}
    wanted = {"unlocked": "unknown", "heat": "unknown", "battery": "noted", "clock": "passed"}
    assert {item: statuses[item] for item in wanted} == wanted


def test_a_given_build_is_installed_and_named_by_its_hash(bench):
    (bench.folder / "app.apk").write_bytes(b"abc")
    bench.write(LINES)
    phone = bench.phone(app())
    bench.run(phone, app_file=bench.folder / "app.apk")
    assert phone.done[0] == ("install", "app.apk", False)
    assert bench.each(RunStarted)[0].build.digest.startswith("ba7816bf8f01cfea")  # FIPS 180's "abc"


@pytest.mark.parametrize("name", ["missing.apk", "app.ipa", "notes.txt"])
def test_a_build_that_no_device_can_take_is_refused(bench, name):
    for present in ("app.ipa", "notes.txt"):
        (bench.folder / present).touch()
    bench.write(LINES)
    with pytest.raises(InvalidInput):
        bench.run(bench.phone(app()), app_file=bench.folder / name)


@pytest.mark.parametrize("name", ["app.aab", "app.APKS"])
def test_an_app_bundle_is_refused_before_connecting(bench, name):
    (bench.folder / name).touch()
    bench.write(LINES)
    phone = bench.phone(app())
    with pytest.raises(InvalidInput, match="bundletool"):
        bench.run(phone, app_file=bench.folder / name)
    bench.configure(app=f"file: {name}")
    with pytest.raises(InvalidInput, match="bundletool"):
        bench.run(phone)
    assert not phone.done


@pytest.mark.parametrize(("setting", "wipes"), [("", 0), ("allow_reset: true, fresh: clear", 3)])
def test_each_run_is_launched_once_in_one_session_and_wiped_only_by_choice(bench, setting, wipes):
    bench.configure(app=setting)
    bench.write(LINES)
    phone = bench.phone(app())
    assert bench.run(phone, repeat=3).outcome == "passed"
    assert [phone.requests[name] for name in ("connect", "Restart", "ResetData")] == [1, 3, wipes]


def test_a_screen_is_photographed_once_for_all_runs(bench):
    bench.write(LINES)
    phone = bench.phone(app())
    bench.run(phone, repeat=5)
    assert phone.requests["screenshot"] == 1


def test_device_settings_come_before_the_launch(bench):
    bench.write('Turn off the network\nOpen the app\nI should see "Go"')
    phone = bench.phone(app())
    bench.run(phone)
    assert phone.done[-2:] == [steps.Network(False), steps.Restart()]


def test_one_device_failing_does_not_stop_the_other(bench):
    bench.configure(TWO)
    bench.write(LINES)
    a, b = bench.phone(app(), "a"), bench.phone(app(), "b")
    a.plugged = False
    batch = bench.run(a, b, devices=("a", "b"))
    assert outcomes(batch) == [("a", "lab"), ("b", "passed")]
    assert (a.results, b.results) == ([], [True])


@pytest.mark.parametrize("working", [2, 1, 0])
def test_split_runs_each_scenario_once_on_a_device_that_works(bench, working):
    bench.configure(TWO)
    for number in range(4):
        bench.write(LINES, name=f"s{number}")
    phones = [bench.phone(app(), name) for name in "ab"]
    for phone in phones[working:]:
        phone.plugged = False
    batch = bench.run(*phones, devices=("a", "b"), split=True)
    assert sorted(one.title for one in batch.verdicts) == ["s0", "s1", "s2", "s3"]
    assert batch.outcome == ("passed" if working else "lab")


def test_shards_cover_everything_once_whatever_the_order_given():
    plans = [Plan(str(number), f"{number}.yaml", ()) for number in range(7)]
    shares = [shard(plans, 1, 3), shard(plans[::-1], 2, 3), shard(plans, 3, 3)]
    assert sorted(plan.scenario for share in shares for plan in share) == list("0123456")


def test_an_unknown_device_is_refused_with_the_names(bench):
    bench.configure(TWO)
    bench.write(LINES)
    with pytest.raises(InvalidInput, match="a, b"):
        bench.run(bench.phone(app()), devices=("c",))


def dropping(phone, name, nth):
    """The connection drops on that request, once."""
    request = phone._request

    def unreliable(asked):
        phone.plugged = not (
            asked == name and phone.requests[name] == nth - 1 and not phone.results
        )
        request(asked)

    phone._request = unreliable


def test_a_lab_failure_before_any_action_is_retried_and_shown(bench):
    phone = bench.phone(app())
    dropping(phone, "Restart", 2)
    bench.write(LINES)
    batch = bench.run(phone, repeat=2)
    assert (batch.outcome, len(batch.retries), phone.taps) == ("passed", 1, ["Go", "Go"])


def test_a_tap_that_may_have_landed_is_not_retried_and_the_next_run_reconnects(bench):
    phone = bench.phone(app())
    dropping(phone, "Touch", 1)
    bench.write(LINES)
    batch = bench.run(phone, repeat=2)
    assert [one.outcome for one in batch.verdicts] == ["lab", "passed"]
    assert (batch.retries, phone.taps, phone.requests["connect"]) == ([], ["Go"], 2)


def test_stopping_ends_the_session_and_is_never_a_pass(bench):
    class Stopped(App):
        def tapped(self, name):
            bench.controls.cancel.set()

    bench.write(LINES)
    phone = bench.phone(Stopped(button("Go")))
    batch = bench.run(phone, repeat=2)
    assert [one.failures[0].type for one in batch.verdicts] == ["INTERRUPTED"] * 2
    assert (batch.outcome, phone.results, phone.taps) == ("lab", [False], ["Go"])


def test_a_fault_of_our_own_is_red(bench):
    class Broken(App):
        def tapped(self, name):
            raise KeyError(name)

    assert bench.play(Broken(button("Go")), LINES) == ["INTERNAL_ERROR"]


@pytest.mark.parametrize("check", ['I should see "Go"', 'I should see "Nope"'])
def test_clean_up_runs_whatever_the_result(bench, check):
    tidy = App(button("Go"), button("Tidy"), text("Title"))
    bench.play(tidy, check, more="setup: |\n  Tap Go\ncleanup: |\n  Tap Tidy\n")
    assert tidy.phone.taps == ["Go", "Tidy"]


def test_steps_for_another_platform_are_left_out(bench):
    both = App(button("Go"), button("Stop"))
    assert bench.play(both, 'On iOS, tap Stop\nOn Android, tap Go\nI should see "Go"') == []
    assert both.phone.taps == ["Go"]


class Till(App):
    """Each launch shows a higher total."""

    total = 0

    def launched(self):
        self.total += 1

    def draw(self):
        return [text(f"Total <b> ${self.total}"), button("Go")]


@pytest.mark.parametrize(("setting", "pictured"), [("screens", 1), ("always", 3), ("failures", 1)])
def test_no_step_is_given_a_picture_of_other_values(bench, setting, pictured):
    bench.configure(f"screenshots: {setting}")
    for name in "abc":
        bench.write('I should see "Go"', name)
    batch = bench.run(bench.phone(Till()))
    pictures = [ended.screenshot for ended in bench.each(StepEnded) if ended.screenshot]
    assert len(pictures) == len(set(pictures)) == pictured
    write_page(Store(bench.project.state), batch, bench.folder / "report.html")
    drawn = "Total &lt;b&gt; $3</text>" in (bench.folder / "report.html").read_text("utf-8")
    assert drawn == (setting != "always")


@pytest.mark.parametrize(("colour", "status"), [("black", "noted"), ("white", "passed")])
def test_a_black_screenshot_is_only_noted(bench, colour, status):
    png, phone = io.BytesIO(), bench.phone(app())
    Image.new("RGB", (4, 8), colour).save(png, "PNG")
    phone.screenshot = png.getvalue
    assert bench.play(phone.app, LINES) == []
    assert [one.status for one in bench.each(PreflightChecked) if one.screenshot] == [status]
