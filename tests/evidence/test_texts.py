"""A batch as JSON, as an error, as JUnit XML and as Markdown."""

from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import etree, html
from markdown_it import MarkdownIt
from msgspec.structs import replace

from tests.evidence.made import SEAL, WRONG, failure, record, run, verdict
from vibetest.evidence import Batch, explain_failure
from vibetest.evidence.folder import Folder, Summary
from vibetest.evidence.junit_xml import junit
from vibetest.evidence.markdown_text import markdown
from vibetest.evidence.verdicts import name_of_build
from vibetest.evidence.wording import by_outcome
from vibetest.model.devices import Build

MARKUP = "<b>x</b> | *y* [z](http://example.com) ```\n# @team ]]> \x1b[31m\x00"


def batch_of(*verdicts):
    return Batch("id", Summary(len(verdicts), verdicts), folder=Folder)


def test_json_has_the_public_shape(store):
    result = record(store, run(WRONG), run(device="moto", seal=None)).as_json()
    red, green = result["runs"]
    assert result["outcome"] == "app"
    assert red.items() >= {"scenario": "A deal", "device": "pixel8", "outcome": "app"}.items()
    wanted = {"type": "VALUE_MISMATCH", "line": 14, "expected": "$45,388", "observed": "$45,389"}
    assert red["failures"][0].items() >= (wanted | {"message": WRONG.message}).items()
    assert (red["draft"], green["draft"], green["failures"]) == (False, True, [])


def test_a_failure_is_explained_with_its_line_source_and_class():
    assert explain_failure(verdict(WRONG)).splitlines() == [
        "scenarios/deal.yaml:14  Profit should be $45,388",
        "  expected  $45,388   requirements.md#R6",
        '  observed  $45,389   beside "Profit", unchanged for 5.0 s',
        "  The app is wrong (pixel8, Android 15, build 48). Evidence: vibetest report",
    ]
    assert explain_failure(verdict()) == ""


def test_a_failure_with_no_line_names_its_scenario_and_row():
    lost = replace(failure("PROVIDER_ERROR"), message="DC-500")
    lines = explain_failure(verdict(lost, row="good short", seal=None)).splitlines()
    assert lines[:2] == ["scenarios/deal.yaml  A deal  [good short]", "  DC-500"]
    assert "The lab is at fault" in lines[-1]
    assert "draft" in lines[-1]


def test_junit_tells_the_apps_failures_from_errors():
    batch = batch_of(
        verdict(row="a"), verdict(WRONG), verdict(failure("STALE_BUILD"), device="moto")
    )
    root = etree.fromstring(junit(batch).encode())
    assert [root.get(name) for name in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert root.xpath("testsuite/@name") == ["pixel8", "moto"]
    assert root.xpath("//failure/@type | //error/@type") == ["VALUE_MISMATCH", "STALE_BUILD"]


def test_junit_is_red_whenever_the_batch_is(store):
    for batch in (record(store, run(), planned=2), record(store)):
        assert etree.fromstring(junit(batch).encode()).get("errors") == "1"
    assert etree.fromstring(junit(record(store, run())).encode()).get("errors") == "0"


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text())
@example(MARKUP + "\ufffe\uffff\x0b\x85")
def test_junit_is_valid_with_any_text(text):
    red = verdict(replace(WRONG, observed=text, message=text), scenario=text, file=text)
    assert etree.fromstring(junit(batch_of(red), (text,)).encode()).get("failures") == "1"


def test_markdown_shows_the_grid_and_keeps_text_as_text():
    seal = replace(SEAL, reason=MARKUP)
    red = verdict(replace(WRONG, observed=MARKUP), scenario=MARKUP, seal=seal)
    batch = batch_of(verdict(file="other.yaml", device="moto"), red)
    page = html.fromstring(MarkdownIt("commonmark").enable("table").render(markdown(batch)))
    assert page.xpath("//b | //em | //a | //h1") == []
    assert page.xpath("//tbody/tr/td[position() > 1]/text()") == [
        "not run",
        "✗ failed (app)",
        "✓ passed",
        "not run",
    ]
    assert page.xpath("//td")[0].text.startswith("<b>x</b> | *y* [z](http://example.com)")
    assert "with a reason: <b>x</b>" in page.xpath("//li")[0].text
    assert "The app is wrong" in page.xpath("//pre/code")[0].text


def test_a_green_headline_owns_up_to_drafts_and_flakiness():
    clean = markdown(batch_of(verdict()))
    doubtful = markdown(batch_of(verdict(seal=None), replace(verdict(row="b"), flaky=True)))
    for words in ("nobody has confirmed\\: 1 run.", "on one build\\: 1 scenario."):
        assert (words in doubtful, words in clean) == (True, False)


def test_markdown_of_a_large_batch_fits_a_job_summary():
    text = markdown(batch_of(*(verdict(WRONG, row=str(row)) for row in range(5000))))
    assert len(text.encode()) < 2**20
    assert "4,800 more scenarios" in text


def test_a_build_is_named_by_its_marker_then_its_hash_then_its_version():
    builds = [Build("0123456789abcdef", "48", "1.0"), Build("0123456789abcdef", "", "1.0")]
    names = map(name_of_build, [*builds, Build(version="1.0")])
    assert list(names) == ["48", "0123456789ab", "1.0"]


def test_a_run_that_was_only_stopped_blames_nobody():
    stopped, red = verdict(failure("INTERRUPTED")), verdict(WRONG, failure("INTERRUPTED"))
    assert by_outcome([stopped, red, verdict()]) == "1 passed, 1 failed (app), 1 stopped"
    assert "Stopped, so not a pass" in explain_failure(stopped)
    assert "The app is wrong" in explain_failure(red)
