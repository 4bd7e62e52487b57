"""Names with and without quotes, and their longer readings."""

import pytest
from msgspec.structs import replace

from vibetest.language import parse_line
from vibetest.model.targets import Relation, Role, Target


def target(phrase):
    (step,) = parse_line(f"Tap {phrase}").steps
    return step.target


@pytest.mark.parametrize(
    "label",
    [
        "Terms and Conditions",
        "Save and continue",
        "The Office",
        "Add to cart",
        "Sign in with Apple",
        "Log in now",
        "Not now",
        "Just once",
        "Try again",
        "First aid",
        "New Tab",
        "Delete row",
        "Add category",
        "Gift card",
        "delete all",
        "Send message",
        "notes.txt",
        "保存",
        "+",
        "Deal <n>",
    ],
)
def test_a_label_is_kept_whole(label):
    assert target(label) == Target(label)


@pytest.mark.parametrize(
    ("phrase", "first", "longer"),
    [
        ("Sign in to continue", "Sign in", "Sign in to continue"),
        ("Inbox (3)", "Inbox", "Inbox (3)"),
        ("Copy link", "Copy", "Copy link"),
        ("Open in Browser", "Open", "Open in Browser"),
        ("On Hold", "Hold", "On Hold"),
        ("Show on Lock screen", "Show", "Show on Lock screen"),
        ("the second Chance", "Chance", "the second Chance"),
    ],
)
def test_words_that_may_be_part_of_a_label_give_a_longer_reading(phrase, first, longer):
    found = target(phrase)
    assert (found.name, found.longer[0]) == (first, Target(longer))


def test_longer_readings_keep_what_they_do_not_take_into_the_name():
    found = target("Copy link next to Milk")
    assert Target("Copy link", relation=Relation.NEXT_TO, anchor=Target("Milk")) in found.longer
    lengths = [len(one.name) for one in found.longer]
    assert lengths == sorted(lengths, reverse=True)


def test_a_quoted_name_has_one_reading():
    assert target('"Sign in" to continue') == Target("Sign in", quoted=True)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("the last Delete button", Target("Delete", role=Role.BUTTON, ordinal=-1)),
        ("button number 12", Target(role=Role.BUTTON, ordinal=12)),
        ("the third row", Target(role=Role.ITEM, ordinal=3)),
        ("the Gear icon", Target("Gear")),
        ("Go to sign up button", Target("Go to sign up", role=Role.BUTTON)),
        ("Plus for adding a deal", Target("Plus")),
        ("Garden category", Target("Garden")),
        ("the weather card", Target("weather")),
        ("Orders Tab", Target("Orders", role=Role.TAB)),
        ('the "Jazz" playlist', Target("Jazz", quoted=True)),
        ("the button with the Gear icon", Target("Gear", role=Role.BUTTON)),
        ("the Due date column header", Target("Due date")),
        ("the Inbox row", Target("Inbox")),
        ('the element with accessibility id "go"', Target("go", by_id=True, quoted=True)),
        ("Edit under Billing", Target("Edit", relation=Relation.BELOW, anchor=Target("Billing"))),
    ],
)
def test_a_target_is_narrowed(phrase, expected):
    assert replace(target(phrase), longer=()) == expected


def test_a_neighbour_may_end_in_a_noun():
    found = target("Share next to Top story")
    assert (found.name, found.anchor.longer) == ("Share", (Target("Top story"),))


def test_a_named_row_is_a_neighbour_and_not_a_place():
    found = target("Delete in the Milk row")
    assert (found.name, found.relation) == ("Delete", Relation.IN)
    assert (found.anchor.name, found.anchor.role) == ("Milk", Role.ITEM)


@pytest.mark.parametrize(
    "line", ['Tap Edit in the "Billing" section', 'In the "Billing" section, tap Edit']
)
def test_a_named_section_narrows_wherever_it_stands(line):
    (step,) = parse_line(line).steps
    assert step.target.anchor == Target("Billing", quoted=True, role=Role.GROUP)
