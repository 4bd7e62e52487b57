"""The ways a judgement comes out."""

from msgspec import structs

from vibetest.model.checks import Comparison, Count, HasValue
from vibetest.model.failures import Failure, FailureType
from vibetest.model.screen import Rect
from vibetest.screen.refusals import sentence
from vibetest.screen.results import Judgement, Refusal


def decided(
    holds: bool,
    expected: str,
    observed: str,
    message: str,
    rect: Rect | None = None,
    type: FailureType = FailureType.VALUE_MISMATCH,
) -> Judgement:
    """The message is for when it doesn't hold."""
    failure = None if holds else Failure(type, sentence(message), expected, observed)
    return Judgement(holds, expected, observed, rect if rect and rect.area else None, failure)


def refused(expected: str, refusal: Refusal) -> Judgement:
    failure = structs.replace(refusal.failure, expected=expected)
    return Judgement(False, expected, failure.observed, None, failure, refusal)


def expectation(check: HasValue | Count) -> str:
    """The expected value as a report shows it: bare where it is simply to be equalled."""
    words = ["not"] if check.negated else []
    if check.comparison is Comparison.EQUALS:
        words.append(check.expected.text or '""')
    else:
        words += [check.comparison.removeprefix("be "), str(check.expected)]
    if check.upper:
        words.append(f"and {check.upper}")
    if isinstance(check, HasValue) and check.tolerance:
        words.append(f"within {check.tolerance}")
    return " ".join(words)
