"""Each check, and the near misses that would make it weaker than it reads."""

import pytest

from vibetest.language import describe, parse_line
from vibetest.model import checks as c
from vibetest.model.checks import Comparison, Expected, State
from vibetest.model.targets import Relation, Role, Target

TOTAL, HI, BYE = Target("Total"), Target("Hi", quoted=True), Target("Bye", quoted=True)
FIVE, NINE, TEXT = Expected("5"), Expected("9"), Expected("Hi", quoted=True)


def value(expected, comparison=Comparison.EQUALS, **more):
    return c.HasValue(TOTAL, comparison, expected, **more)


MEANINGS = {
    c.See(HI): [
        'I can see "Hi"',
        'Make sure that an error message "Hi" is shown',
        'The screen should display "Hi"',
        '"Hi" should not be hidden',
        'There is a label saying "Hi" on the page',
    ],
    c.See(HI, negated=True): [
        'I no longer see "Hi"',
        'I should **not** see "Hi"',
        "“Hi” isn’t visible",
        '"Hi" should disappear',
        'I should see no "Hi"',
    ],
    c.See(HI, negated=True, on_screen=True): ['I should not see "Hi" on screen'],
    c.See(HI, seconds="60"): ['I should see "Hi" within 1 minute'],
    c.See(Target("?")): ["I should see ?"],
    c.See(Target("Inbox (3)")): ["I should see Inbox (3)"],
    c.See(Target("Tap to continue")): ["I should see Tap to continue"],
    c.See(Target("Page not found")): ["I should see Page not found"],
    c.See(Target("Item missing")): ["I should see Item missing"],
    c.See(Target("Account disabled")): ["I should see Account disabled"],
    c.See(Target("Things to do")): ["I verify Things to do is shown"],
    c.See(Target("Made in Italy")): ["I should see Made in Italy"],
    c.See(Target("Hi", quoted=True, relation=Relation.ABOVE, anchor=BYE)): [
        '"Hi" should be above "Bye"'
    ],
    c.See(Target("Hi", quoted=True, relation=Relation.IN, anchor=BYE)): ['I see "Hi" inside "Bye"'],
    value(FIVE): ["Total should be 5", "Total is 5.", "I expect Total to equal **5**"],
    value(Expected("5", quoted=True)): ['Total should show "5"', 'I see Total as "5"'],
    value(Expected("", quoted=True)): ['Total should be ""'],
    value(Expected("?")): ["Total should be ?"],
    value(Expected("−$29,273")): ["Total should be −$29,273"],
    value(Expected("($5)")): ["Total should be ($5)"],
    value(Expected("1 234,50 €")): ["Total should be 1 234,50 €"],
    value(Expected("<net profit>")): ["Total should be <net profit>"],
    value(Expected("Not Started")): ["Total should be Not Started"],
    value(Expected("Over Budget")): ["Total should be Over Budget"],
    value(FIVE, negated=True): [
        "Total shouldn't be 5",
        "Total isn't 5",
        "Total should be different from 5",
    ],
    value(FIVE, tolerance=NINE): ["Total should be 5 ± 9", "Total should be within 9 of 5"],
    value(FIVE, seconds="9"): ["Total should be 5 within 9 seconds"],
    value(TEXT, Comparison.CONTAINS): ['Total includes "Hi"', 'I should see "Hi" in Total'],
    value(TEXT, Comparison.CONTAINS, negated=True): ['Total does not contain "Hi"'],
    value(TEXT, Comparison.STARTS_WITH): ['Total should begin with "Hi"'],
    value(TEXT, Comparison.ENDS_WITH): ['Total ends with "Hi"'],
    value(FIVE, Comparison.MORE): ["Total should be above 5", "Total > 5"],
    value(FIVE, Comparison.AT_LEAST): ["Total should be 5 or more", "Total is no less than 5"],
    value(FIVE, Comparison.LESS): ['Total should be under "5"'],
    value(FIVE, Comparison.AT_MOST): ["Total should be less than or equal to 5"],
    value(FIVE, Comparison.BETWEEN, upper=NINE): ["Total should be between 5 and 9"],
    c.HasState(TOTAL, State.ENABLED): ["Total should not be disabled", "Total is clickable"],
    c.HasState(TOTAL, State.ENABLED, negated=True): [
        "Total should be **disabled**",
        "I see Total as disabled",
    ],
    c.HasState(Target("Hi", quoted=True, role=Role.SWITCH), State.ON): ['The "Hi" switch is "on"'],
    value(Expected("on", quoted=True)): ['Total is "on"'],
    c.HasState(TOTAL, State.ON): ["Total is ON", "Total should be ticked"],
    c.HasState(TOTAL, State.ON, negated=True): ["Total is unchecked", "Total is not turned on"],
    c.HasState(TOTAL, State.SELECTED): ["Total stays selected"],
    c.HasState(TOTAL, State.FOCUSED): ["Total has focus"],
    c.HasState(TOTAL, State.EMPTY, negated=True): ["Total must not be blank"],
    c.HasState(Target("Confirm password"), State.EMPTY): ["Confirm password should be empty"],
    c.Count(HI, Comparison.EQUALS, Expected("2")): ['I see "Hi" twice', '"Hi" appears two times'],
    c.Count(HI, Comparison.AT_LEAST, FIVE): ['I should see "Hi" at least 5 times'],
    c.Count(Target(role=Role.ITEM), Comparison.BETWEEN, FIVE, NINE): [
        "There should be between 5 and 9 rows"
    ],
    c.HasValue(Target("Number of guests"), Comparison.EQUALS, FIVE): [
        "Number of guests should be 5"
    ],
    c.InOrder((HI, BYE)): ['"Hi" comes before "Bye"', '"Bye" should appear after "Hi"'],
    c.InOrder((HI, BYE, HI)): ['I should see "Hi", "Bye" and "Hi" in that order'],
    c.Toast(TEXT): ['A "Hi" toast appears', 'I should see a toast saying "Hi"'],
    c.InFront(): ["Then the app is running"],
    c.InFront(negated=True): ["The app should be in the background"],
    c.Logged(TEXT, negated=True): ['"Hi" should not be logged'],
    c.Never(TEXT): ['I should never see "Hi"'],
}


@pytest.mark.parametrize(
    ("line", "check"), [(line, check) for check, lines in MEANINGS.items() for line in lines]
)
def test_a_line_means_its_check(line, check):
    parsed = parse_line(line)
    assert (parsed.error, parsed.steps) == (None, (check,))


@pytest.mark.parametrize(
    ("line", "hi_absent", "bye_absent"),
    [
        ('I should see "Hi" and "Bye"', False, False),
        ('I should not see "Hi" or "Bye"', True, True),
        ('Verify "Hi" and "Bye" are not shown', True, True),
        ('I should see "Hi" and "Bye" should not be shown', False, True),
        ('I should not see "Hi" and I should see "Bye"', True, False),
    ],
)
def test_a_negation_covers_just_what_it_stands_with(line, hi_absent, bye_absent):
    assert parse_line(line).steps == (c.See(HI, negated=hi_absent), c.See(BYE, negated=bye_absent))


def test_the_text_of_a_button_is_its_value():
    (check,) = parse_line('The Pay button text should be "Pay $5"').steps
    assert (check.target.name, check.target.role) == ("Pay", Role.BUTTON)


def test_a_text_that_reads_like_a_state_is_described_as_a_text():
    steps = parse_line('The Pay button should say "disabled"').steps
    assert isinstance(steps[0], c.HasValue)
    assert parse_line(describe(steps[0])).steps[0].expected == Expected("disabled", quoted=True)


@pytest.mark.parametrize(
    "name",
    ["Given name", "When", "Next", "Type", "User name", "First name", "Buy now", "Tin can"],
)
def test_a_label_keeps_words_that_could_open_a_line(name):
    (check,) = parse_line(f"{name} should be 5").steps
    assert check.target == Target(name)
