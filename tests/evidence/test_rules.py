import pytest
from msgspec.structs import replace

from tests.evidence.made import CHECKED, WRONG, failure, verdict
from vibetest.evidence import rules
from vibetest.model.devices import Build, Conditions, LogLine
from vibetest.model.events import DeviceLogged, Sampled, Status, StepEnded
from vibetest.model.failures import FailureType

ALWAYS_THE_APP = [
    "VALUE_MISMATCH",
    "UNEXPECTED_ELEMENT",
    "FORBIDDEN_TEXT",
    "APP_CRASHED",
    "LEFT_APP",
    "INPUT_NOT_ACCEPTED",
    "AMBIGUOUS_TARGET",
    "ELEMENT_DISABLED",
]
OUT_OF_REACH = [
    "ELEMENT_NOT_FOUND",
    "SCROLL_ELEMENT_NOT_FOUND",
    "BLOCKER_ENCOUNTERED",
    "UNREADABLE_SCREEN",
]
CLASSES = {
    "app": [*ALWAYS_THE_APP, *OUT_OF_REACH, "TIMEOUT"],
    "device": [
        "SYSTEM_DIALOG",
        "STALE_BUILD",
        "BUILD_UNVERIFIED",
        "APP_NOT_INSTALLED",
        "WRONG_DEVICE",
        "DEVICE_LOCKED",
    ],
    "lab": [
        "DEVICE_UNREACHABLE",
        "DEVICE_BUSY",
        "PROVIDER_ERROR",
        "NEEDS_PERSON",
        "HOOK_FAILED",
        "INTERRUPTED",
        "INTERNAL_ERROR",
    ],
    "invalid": ["INVALID_STEP"],
}
CLASS_OF = {kind: outcome for outcome, kinds in CLASSES.items() for kind in kinds}
MISSING = failure("ELEMENT_NOT_FOUND")


def sample(**conditions):
    return Sampled(Conditions(**conditions))


def outcomes(*verdicts):
    return [one.outcome for one in rules.compare(verdicts)]


@pytest.mark.parametrize("kind", FailureType)
def test_each_type_has_a_class_a_reason_and_evidence_and_its_control_passes(kind):
    planted = verdict(failure(kind))
    [blame] = planted.blames
    assert planted.outcome == rules.outcome_of(failure(kind)) == CLASS_OF[kind]
    assert blame.reason.endswith(".")
    assert blame.evidence == (f"planted {kind}",)
    assert (blame.tree, blame.screenshot) == ("", "")
    assert verdict().outcome == "passed"


def test_a_verdict_keeps_its_batch_and_time():
    one = verdict(batch="b")
    assert (one.batch, one.seconds, one.complete, one.retried) == ("b", 1.5, True, False)


def test_a_failure_points_at_the_last_screen_of_its_step():
    step = StepEnded(1, "", Status.FAILED, trees=("a", "b", "c"), screenshot="s", failure=WRONG)
    [blame] = verdict(WRONG, events=[replace(CHECKED, trees=("x",)), step]).blames
    assert (blame.failure, blame.tree, blame.screenshot) == (WRONG, "c", "s")


def test_a_pages_own_alert_is_the_apps_fault():
    assert verdict(failure("SYSTEM_DIALOG"), device="chrome").outcome == "app"
    assert verdict(failure("SYSTEM_DIALOG"), device="pixel8").outcome == "device"


def test_the_lowest_status_wins():
    assert verdict(failure("DEVICE_UNREACHABLE"), WRONG).outcome == "app"
    assert verdict(failure("DEVICE_UNREACHABLE"), failure("SYSTEM_DIALOG")).outcome == "device"


def test_a_run_with_no_end_is_incomplete_and_keeps_what_it_found():
    killed = verdict(end=False)
    assert (killed.outcome, killed.complete) == ("lab", False)
    red = StepEnded(1, "", Status.FAILED, failure=WRONG)
    assert verdict(events=[red], end=False).outcome == "app"


@pytest.mark.parametrize(
    "steps",
    [[], [replace(CHECKED, check=False)], [replace(CHECKED, status=Status.SKIPPED)]],
    ids=["no steps", "actions only", "its check skipped"],
)
def test_a_run_with_no_passed_check_is_no_pass(steps):
    assert verdict(events=steps).outcome == "invalid"
    assert verdict(events=[*steps, CHECKED]).passed


def test_a_failed_step_is_red_though_the_end_names_no_failure():
    red = StepEnded(1, "Tap Pay", Status.FAILED, place=WRONG.place)
    assert verdict(events=[CHECKED, replace(red, failure=WRONG)]).failures == [WRONG]
    unexplained = verdict(events=[CHECKED, red])
    assert unexplained.outcome == "app"
    assert [(one.step, one.place) for one in unexplained.failures] == [("Tap Pay", WRONG.place)]
    assert unexplained.failures[0].message


def test_only_a_lab_failure_can_be_set_aside_as_retried():
    assert verdict(failure("PROVIDER_ERROR"), retried=True).retried
    assert not verdict(failure("PROVIDER_ERROR")).retried
    assert not verdict(WRONG, retried=True).retried


def test_a_timeout_is_the_devices_only_on_a_throttled_phone():
    late, hot, cool = failure("TIMEOUT"), sample(throttled=True), sample(throttled=False)
    assert verdict(late, events=[cool, cool, hot, sample()]).outcome == "device"
    assert verdict(late, events=[hot, hot, cool]).outcome == "app"
    assert verdict(late, events=[sample(temperature=50)]).outcome == "app"
    assert verdict(WRONG, events=[hot]).outcome == "app"
    assert verdict(late, events=[hot]).blames[0].evidence[1] == "The phone reported throttling."
    [blame] = verdict(late, events=[sample(throttled=True, temperature=47.5)]).blames
    assert "throttled" in blame.reason
    assert blame.evidence == ("planted TIMEOUT", "The phone reported throttling at 47.5 °C.")


def test_a_crash_quotes_the_log():
    log = [DeviceLogged((LogLine("tapped"), LogLine("FATAL EXCEPTION", crash=True)))]
    [crash] = verdict(failure("APP_CRASHED"), events=log).blames
    assert crash.evidence == ("planted APP_CRASHED", "FATAL EXCEPTION")
    assert verdict(WRONG, events=log).blames[0].evidence == (WRONG.message,)


@pytest.mark.parametrize("kind", [*ALWAYS_THE_APP, "TIMEOUT"])
def test_these_stay_the_apps_where_other_devices_pass(kind):
    red, green = rules.compare([verdict(failure(kind)), verdict(device="moto")])
    assert (red.outcome, red.only_on, red.flaky) == ("app", ("pixel8",), False)
    assert (green.outcome, green.only_on, green.flaky) == ("passed", (), False)


@pytest.mark.parametrize("kind", OUT_OF_REACH)
def test_out_of_reach_on_one_device_is_the_devices(kind):
    others = [verdict(device="pixel9"), verdict(device="moto")]
    [blame] = rules.compare([verdict(failure(kind)), *others])[0].blames
    assert blame.outcome == "device"
    assert "same build passes" in blame.reason
    assert blame.evidence == (f"planted {kind}", "Passed on pixel9, moto.")
    assert outcomes(verdict(failure(kind))) == ["app"]


@pytest.mark.parametrize(
    "other",
    [
        {"device": "iphone"},
        {"device": "moto", "build": Build(marker="49")},
        {"device": "moto", "key": "edited"},
        {"device": "moto", "row": "another"},
        {"device": "moto", "file": "another.yaml"},
        {"device": "moto", "seal": None},
        {"device": "pixel8"},
    ],
    ids=str,
)
def test_a_pass_that_is_not_comparable_excuses_nothing(other):
    assert outcomes(verdict(MISSING), verdict(**other)) == ["app", "passed"]


def test_an_unknown_build_is_the_same_only_within_a_batch_and_a_version():
    red = verdict(MISSING, build=Build())
    assert outcomes(red, verdict(device="moto", build=Build()))[0] == "device"
    assert outcomes(red, verdict(device="moto", build=Build(), batch="later"))[0] == "app"
    assert outcomes(red, verdict(device="moto", build=Build(version="2")))[0] == "app"


@pytest.mark.parametrize(
    ("reds", "greens", "expected"),
    [
        (["moto", "nokia"], ["pixel8"], "device"),
        (["moto", "pixel9"], ["pixel8"], "app"),
        (["moto", "pixel9"], ["unknown"], "app"),
        (["pixel8", "pixel9"], ["avd"], "app"),
        (["unknown", "nameless"], ["pixel8"], "app"),
        (["pixel8", "pixel8"], ["pixel9"], "device"),
    ],
)
def test_several_devices_are_excused_only_by_an_os_version_of_their_own(reds, greens, expected):
    failing = [verdict(MISSING, device=name) for name in reds]
    passing = [verdict(device=name) for name in greens]
    assert outcomes(*failing, *passing)[:2] == [expected, expected]


def test_a_wrong_value_is_not_excused_along_with_a_missing_element():
    red, _ = rules.compare([verdict(WRONG, MISSING), verdict(device="moto")])
    assert [blame.outcome for blame in red.blames] == ["app", "device"]


def test_only_on_is_said_only_where_another_device_passes():
    both = rules.compare([verdict(WRONG), verdict(WRONG, device="moto")])
    assert [one.only_on for one in both] == [(), ()]
    assert rules.compare([*both, verdict(device="iphone")])[0].only_on == ("pixel8", "moto")
    assert rules.compare([verdict(WRONG), verdict(build=Build(marker="47"))])[0].only_on == ()


def test_a_lab_failure_says_nothing_of_the_app():
    lost, green = rules.compare([verdict(failure("DEVICE_UNREACHABLE")), verdict()])
    assert (lost.outcome, lost.flaky, green.flaky) == ("lab", False, False)


def test_red_and_green_on_one_device_is_flaky_and_stays_red():
    red, green, other = rules.compare([verdict(MISSING), verdict(), verdict(device="moto")])
    assert (red.outcome, red.flaky, green.flaky, other.flaky) == ("app", True, True, False)
    assert rules.compare([green])[0].flaky
    fixed = rules.compare([verdict(WRONG), verdict(build=Build(marker="49"))])
    assert [one.flaky for one in fixed] == [False, False]


def test_only_the_excuse_of_other_devices_can_be_taken_back():
    alone = verdict(MISSING, failure("SYSTEM_DIALOG"))
    excused, green = rules.compare([alone, verdict(device="moto")])
    assert excused.outcome == "device"
    assert rules.unexcused(excused).blames == rules.unexcused(alone).blames == alone.blames
    assert rules.unexcused(green) == green
