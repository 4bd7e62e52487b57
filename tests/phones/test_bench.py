"""The benchmark still runs, and vibetest asks little more of a phone than a bare script does."""

import pytest

from scripts.bench.runs import Trial, measure

pytestmark = pytest.mark.appium


def test_requests_beside_the_bare_script(rig):
    bare, ours = (
        measure(rig, Trial(it, "typing", 2, "none", "screens")) for it in ("bare", "vibetest")
    )
    assert ours.requests <= 1.35 * bare.requests
