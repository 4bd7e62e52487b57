import pytest

from vibetest.language import describe, parse_line
from vibetest.model import steps as s
from vibetest.model.targets import Target

LOG_IN, ADMIN, ADD = "Log in as <User>", "Log in as admin", "Add <count> of <item> to the cart"
FLOWS = (LOG_IN, ADMIN, ADD, "Tap Menu and sign out", "Pay with <card> <pin>")


def log_in(user):
    return s.UseFlow(LOG_IN, (("user", user),))


@pytest.mark.parametrize(
    ("line", "steps"),
    [
        ("Log in as ann", [log_in("ann")]),
        ('When the user logs in as "Ann, if you please".', [log_in("Ann, if you please")]),
        ("Log in as <tester>", [log_in("<tester>")]),
        ("Log in as admin", [s.UseFlow(ADMIN)]),
        (
            "Add 3 of Ripe pears to the cart",
            [s.UseFlow(ADD, (("count", "3"), ("item", "Ripe pears")))],
        ),
        ("Tap Menu and sign out", [s.UseFlow("Tap Menu and sign out")]),
        ("Log in as ann and go back", [log_in("ann"), s.Back()]),
        ("If Hi appears, log in as ann", [s.IfAppears(Target("Hi"), (log_in("ann"),))]),
    ],
)
def test_a_flow_is_called_by_its_name(line, steps):
    assert list(parse_line(line, FLOWS).steps) == steps
    assert [parse_line(describe(step), FLOWS).steps for step in steps] == [(one,) for one in steps]


@pytest.mark.parametrize(
    "line",
    [
        "Log in as ann twice",
        "Log in as ann and verify the name",
        "Log in as",
        "Pay with Visa Gold 1",
    ],
)
def test_an_argument_swallows_no_other_words(line):
    assert parse_line(line, FLOWS).error


def test_a_flow_of_many_parameters_needs_its_values_quoted():
    flow = "Order " + " ".join(f"<part{number}>" for number in range(14)) + " now"
    assert parse_line("Order " + '"Two words" ' * 14 + "now", (flow,)).error is None
    assert "too many ways" in parse_line("Order " + "Word " * 44 + "now", (flow,)).error.message
    assert parse_line("Order " + "Word " * 44 + "later", (flow,)).error


def test_an_undeclared_flow_is_no_step():
    assert "flow" in parse_line("Log in as ann").error.advice
