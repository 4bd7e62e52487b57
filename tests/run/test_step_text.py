"""How a step reads in the log once its values are in."""

import pytest

from vibetest.model.plan import PlannedStep
from vibetest.model.steps import Back


@pytest.mark.parametrize(
    ("line", "value", "shown"),
    [
        ("Type <Hours> into Hours", "", 'Type "" into Hours'),
        ("Type <Hours> into Hours", "8", "Type 8 into Hours"),
        ('Type "<Hours>" into Hours', "", 'Type "" into Hours'),
        ('Type "a <Hours> b" into Hours', "", 'Type "a  b" into Hours'),
    ],
)
def test_an_empty_cell_shows_as_quotes(line, value, shown):
    assert PlannedStep(Back(), line, values={"hours": value}).text() == shown
