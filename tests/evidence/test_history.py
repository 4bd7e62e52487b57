import pytest

from tests.evidence.made import FILE, WRONG, failure, record, run
from vibetest.evidence.history import Success, history
from vibetest.evidence.team import TeamChecks, read_junit, remember
from vibetest.model.devices import Build
from vibetest.model.faults import InvalidInput

REPORT = """<?xml version="1.0" encoding="{}"?>
<testsuites><testsuite name="é" failures="1">
<testcase name="a"/><testcase name="b"><flakyFailure/></testcase>
<testcase name="c"><failure/><error/></testcase><testcase name="d"><skipped/></testcase>
</testsuite></testsuites>"""


def build(number):
    return Build(marker=str(number))


def test_builds_come_newest_first_with_class_flakiness_and_the_teams_word(store):
    record(store, run(build=build(1)), run(build=build(1), device="moto"))
    record(store, run(WRONG, build=build(2)))
    record(store, run(build=build(2)))
    record(store, run(failure("DEVICE_UNREACHABLE"), build=build(3)))
    record(store, run(build=build(3)))
    record(store, run(failure("STALE_BUILD"), build=Build()))
    remember(store, "2", TeamChecks(passed=212))
    stale, mended, flaky, good = history(store).builds
    assert (stale.verified, stale.outcome, stale.failures) == (False, "device", ("STALE_BUILD",))
    assert (mended.build, mended.outcome, mended.flaky) == ("3", "passed", ())
    assert (flaky.outcome, flaky.flaky, str(flaky.team)) == ("app", ("A deal",), "212 passed")
    assert (good.devices, good.team) == ({"pixel8": "1 passed", "moto": "1 passed"}, None)
    assert len(history(store, most=2).builds) == 2


def test_an_incomplete_batch_is_no_green_build_and_no_success(store):
    record(store, run(), planned=2)
    past = history(store, files=[FILE])
    assert (past.builds[0].outcome, past.scenarios[0].real) == ("lab", None)


def test_a_draft_does_not_turn_a_red_build_green(store):
    record(store, run(WRONG))
    record(store, run(key="edited to match", seal=None))
    assert history(store).builds[0].outcome == "app"
    record(store, run(key="edited to match"))
    assert history(store).builds[0].outcome == "passed"


def test_a_shard_is_no_success_until_the_others_have_passed_on_that_build(store):
    def shard(row, *failures, **facts):
        record(store, run(*failures, row=row, rows=2, **facts))
        [scenario] = history(store, files=[FILE]).scenarios
        return scenario.latest, scenario.real and scenario.real.build

    assert shard("a") == shard("a") == (None, None)
    assert shard("b", WRONG) == ("app", None)
    assert shard("b", build=build(47))[1] is None
    assert shard("b", key="edited")[1] is None
    assert shard("b", device="avd")[1] is None
    assert shard("a", build=build(47), device="moto")[1] == "47"


def test_rows_that_were_split_among_devices_succeed_only_together(store):
    record(store, run(row="a"), run(WRONG, row="b", device="moto"))
    assert history(store).scenarios[0].real is None
    record(store, run(row="a", build=build(2)), run(row="b", device="moto", build=build(2)))
    assert history(store).scenarios[0].real.build == "2"


def test_a_damaged_batch_is_left_out(store):
    folder = store.folder(record(store, run()).id)
    assert len(history(store).builds) == 1
    for file in (folder.verdicts, folder.file_of(1)):
        file.write_bytes(b"\0")
    assert history(store).builds == ()


def test_a_real_success_is_sealed_on_a_real_device_in_every_row(store):
    record(store, run(at=1, build=build(1)))
    record(store, run(at=2, seal=None))
    record(store, run(at=3, row="a"), run(WRONG, at=3, row="b"))
    record(store, run(at=4, device="chrome", key="new"))
    ran, unrun = history(store, files=[FILE, "unrun.yaml"]).scenarios
    assert (ran.real, ran.other) == (Success(1, "pixel8", "1"), Success(4, "chrome", "48"))
    assert (ran.latest, unrun.latest, unrun.real) == ("passed", None, None)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (REPORT.format("UTF-8").encode(), (2, 1, 1)),
        (REPORT.format("UTF-8").replace("\n", "\r\n").encode("utf-8-sig"), (2, 1, 1)),
        (REPORT.format("UTF-16").encode("utf-16"), (2, 1, 1)),
        (b'<testsuite xmlns="urn:x"><testcase status="notrun"/><testcase/></testsuite>', (1, 0, 1)),
        (b"<testsuite><error>could not start</error></testsuite>", (0, 1, 0)),
        (b'<testsuite tests="0" errors="2"/>', (0, 2, 0)),
        (b"<testsuites/>", (0, 0, 0)),
    ],
    ids=["plain", "Windows", "UTF-16", "namespace", "suite error", "counts only", "empty"],
)
def test_the_teams_junit_is_read(tmp_path, data, expected):
    (tmp_path / "unit.xml").write_bytes(data)
    assert read_junit([tmp_path / "unit.xml"]) == TeamChecks(*expected)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not XML"),
        (b"<testsuite>\n<testc", "unit.xml:2"),
        (b"<html/>", "not a JUnit"),
        (None, "read"),
    ],
)
def test_a_file_that_is_not_junit_is_refused(tmp_path, data, message):
    if data is not None:
        (tmp_path / "unit.xml").write_bytes(data)
    with pytest.raises(InvalidInput, match=message):
        read_junit([tmp_path / "unit.xml"])
