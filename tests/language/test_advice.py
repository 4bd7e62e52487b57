"""A refusal leads to a line that can be read."""

import re
import tomllib

import pytest

from vibetest.language import other_meaning, parse_line
from vibetest.language.words import FOLDER
from vibetest.model import steps as s


def offered(advice):
    return re.findall("`([^`]+)`", advice)


@pytest.mark.parametrize(
    ("refused", "way_out"),
    [
        ('Check "Oat milk"', 'Tick "Oat milk"'),
        ("Check Newsletter", 'I should see "Newsletter"'),
        ("2. Open Invoices.", 'Tap "Invoices"'),
        ('Go to the "Past trips" screen', 'Tap "Past trips"'),
        ('Search for "if in doubt"', 'Type "if in doubt" into Search'),
        ("Wait until Pay is enabled", "Pay should be enabled"),
        ('Tap "Milk" delete button', 'Tap "delete" next to "Milk"'),
        ('Mark "Paid" as checked', 'Tick "Paid"'),
        ('Then it should show "Sent"', 'I should see "Sent"'),
        ("Use dark mode", "Switch the device to dark mode"),
        ("Dismiss the dialog", "Dismiss the system dialog"),
        ('Choose currency "EUR"', 'Select "EUR" from currency'),
        ("Choose Weekly for delivery", 'Select "Weekly" from delivery'),
        ("Swipe back", "Go back"),
        ("Refresh the deals", "Pull to refresh"),
        ("Tap the last result", "Tap the last row"),
        ("Tap outside the sheet", "Tap at 50%, 10%"),
    ],
)
def test_the_advice_holds_the_line_that_was_meant(refused, way_out):
    assert way_out in offered(parse_line(refused).error.advice)
    assert parse_line(way_out).steps


def test_every_fixed_line_in_the_advice_can_be_read():
    tables = tomllib.loads((FOLDER / "advice.toml").read_text("utf-8"))
    lines = [line for table in tables.values() for one in table.values() for line in offered(one)]
    assert len(lines) > 20
    assert [line for line in lines if "{" not in line and parse_line(line).error] == []


@pytest.mark.parametrize(
    ("line", "on_the_phone"),
    [
        ("Turn on dark mode", s.DarkMode(True)),
        ("Disable Dark theme", s.DarkMode(False)),
        ("Turn location off", s.Permission("location", False)),
        ("Turn on Bluetooth", s.AskPerson(("Turn on Bluetooth",))),
    ],
)
def test_a_switch_named_like_a_setting_of_the_phone_points_to_that_too(line, on_the_phone):
    (step,) = parse_line(line).steps
    assert isinstance(step, s.Toggle)
    assert parse_line(offered(other_meaning(step))[0]).steps == (on_the_phone,)


@pytest.mark.parametrize(
    "line", ['Turn on "Dark mode"', "Turn on the Dark mode switch", "Turn on Sync", "Tap Dark mode"]
)
def test_a_clear_line_has_no_other_meaning(line):
    assert other_meaning(parse_line(line).steps[0]) is None
