"""Every release must open what earlier ones stored. Add fixtures; never remake one."""

import shutil
from pathlib import Path

import pytest

from vibetest.evidence.history import history
from vibetest.evidence.page import page

FIXTURE = Path(__file__).parents[1] / "fixtures" / "store-1"


@pytest.fixture
def old(store):
    """A green batch, a red one and a killed one, all of one build."""
    shutil.copytree(FIXTURE, store.state)
    return store


def test_format_1_gives_its_verdicts_from_the_conclusions_and_from_the_events(old):
    for id in old.ids():
        concluded = old.batch(id).as_json()
        old.folder(id).verdicts.unlink(missing_ok=True)
        assert old.batch(id).as_json() == concluded
    green, red, killed = map(old.batch, old.ids())
    assert [one.outcome for one in (green, red, killed)] == ["passed", "app", "lab"]
    assert [(one.expected, one.observed) for one in red.verdicts[0].failures] == [("$5", "$6")]


def test_format_1_gives_its_evidence_and_history(old):
    steps = next(old.runs(*old.last_passes().values())).steps
    assert [step.text for step in steps] == ["Tap Analyze", "Profit should be $5"]
    assert "$5" in [element.text for element in old.screen(steps[1].trees[-1]).elements]
    assert "data:image/webp" in page(old, old.batch())
    [build] = history(old).builds
    assert (build.build, build.flaky, build.team.passed) == ("BUILD=48", ("one",), 2)
