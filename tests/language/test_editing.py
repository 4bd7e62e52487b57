"""What an editor needs: spans and completions."""

import pytest

from vibetest.language import complete, parse_line

NAMES = ["Short deal", "Sign in to continue", "Profit"]


def marked(line, kind):
    return [line[start:end] for start, end, its in parse_line(line).spans if its == kind]


@pytest.mark.parametrize(
    ("line", "kind", "texts"),
    [
        ('1. Type "a b" into Note', "value", ['"a b"']),
        ('1. Type "a b" into Note', "verb", ["Type", "into"]),
        ("And I tap the Pay button to finish", "target", ["the Pay button"]),
        ("And I tap the Pay button to finish", "noise", ["And", "I", "to finish"]),
        ("Verdict should be “ALL GOOD”", "expected", ["ALL GOOD"]),
        ("Profit should be **$45,388**.", "expected", ["$45,388"]),
        ("LTV should be between 1% and 2%", "expected", ["1%", "2%"]),
        ("ROI should be 7 within 0.5 within 9 seconds", "expected", ["7", "0.5"]),
        ("I should see the Pay button", "expected", ["Pay"]),
        ('I should see "A" and "B" in that order', "expected", ["A", "B"]),
        ('I should see 3 "Pay" buttons', "expected", ["3"]),
        ('I should see "Pay" 3 times', "expected", ["3"]),
        ('Wait for "Pay"', "expected", []),
        ("Pay should be enabled", "expected", []),
        ("Profit should be ?", "blank", ["?"]),
        ('Profit should be "?"', "blank", []),
        ("I should see ?", "blank", ["?"]),
        ('Type "<a> \\<b>" into <c d>', "placeholder", ["<a>", "<c d>"]),
        ("  # a note", "comment", ["# a note"]),
    ],
)
def test_spans_mark_each_part(line, kind, texts):
    assert marked(line, kind) == texts


def lines(prefix):
    return [prefix[: one.start] + one.text for one in complete(prefix, ["Log in as <user>"], NAMES)]


@pytest.mark.parametrize(
    ("prefix", "offered"),
    [
        ("2. Rest", ["2. Restart the app"]),
        ("lo", ["Log in as <user>", "Long press "]),
        ("Tap S", ["Tap Short deal", 'Tap "Sign in to continue"']),
        ('Tap "Short d', ['Tap "Short deal"']),
        ("Type 5 i", ["Type 5 into "]),
        ("Type 5 into P", ["Type 5 into Profit"]),
        ("Profit should be e", ["Profit should be enabled", "Profit should be empty"]),
        ('If "A" ', ['If "A" appears, ']),
        ('If "A" appears, go', ['If "A" appears, go back']),
        ("# Ta", []),
    ],
)
def test_completion_offers_what_fits(prefix, offered):
    assert lines(prefix) == offered


@pytest.mark.parametrize(
    "prefix",
    ["I should see ", 'I should not see "S', "Total should be ", "Total should contain P", "Type "],
)
def test_a_name_from_the_screen_is_never_offered_as_a_value(prefix):
    assert [one for one in complete(prefix, [], NAMES) if one.kind == "name"] == []
