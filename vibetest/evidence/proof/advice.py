"""How to tighten a check that let a defect through."""

from vibetest.evidence.proof.planting import PARTIAL, Plant
from vibetest.evidence.proof.results import Defect
from vibetest.model.checks import Check, Count, HasValue


def advice(check: Check, plant: Plant) -> str:
    """It never gives the value to expect: that comes from the requirement."""
    if plant.defect is Defect.NO_EFFECT:
        return (
            "Check something that the action changes. "
            'If this is meant to stay true, say so: "should still".'
        )
    if plant.defect is Defect.NEAR_MISS:
        return f"The app shows {plant.what}, which this doesn't match. Check its spelling."
    if isinstance(check, HasValue) and plant.defect is not Defect.GONE:
        if check.tolerance:
            return f'"within {check.tolerance}" is wide enough to hide this. Narrow it, or drop it.'
        if check.comparison in PARTIAL and not check.negated:
            return 'This checks only a part. Write "should be" with the whole value.'
        return 'Many wrong values pass this. Write "should be" with the requirement\'s own.'
    if isinstance(check, Count):
        return (
            "A wrong number of them passes this. Give the exact number that the requirement does."
        )
    if plant.defect is Defect.FORBIDDEN:
        return "It looks in too few places. Drop what narrows it."
    return "Something else on the screen satisfies this. Name the target more exactly."
