"""What a proof comes to."""

from enum import StrEnum

from msgspec import Struct

from vibetest.model.failures import Outcome
from vibetest.model.faults import Place


class Defect(StrEnum):
    DIGIT = "a digit off by one"
    SIGN = "the sign flipped"
    WORDS = "other words shown"
    SWAP = "two values swapped"
    GONE = "the element gone"
    EXTRA = "one too many"
    STATE = "the state flipped"
    FORBIDDEN = "the forbidden text shown"
    NEAR_MISS = "the forbidden text shown as the app spells it"
    NO_EFFECT = "the last action having had no effect"


class Remark(Struct, frozen=True):
    """A check that was not scored, in whole or in part, and why."""

    scenario: str
    file: str
    line: int
    step: str
    reason: str

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)


class Survivor(Remark, frozen=True):
    """A planted defect that the check let through. `reason` says what was planted."""

    defect: Defect
    advice: str


class Catch(StrEnum):
    CAUGHT = "caught"
    MISSED = "missed"
    NOT_RUN = "not run"


class BadBuild(Struct, frozen=True):
    build: str
    result: Catch
    scenarios: tuple[str, ...] = ()
    """Those that caught it, or those that have yet to run on it."""


class Proof(Struct, frozen=True):
    detected: int
    total: int
    survivors: tuple[Survivor, ...]
    unproven: tuple[Remark, ...]
    unscored: tuple[Remark, ...]
    """Checks that are meant to stay true, and those that no screen decides."""
    builds: tuple[BadBuild, ...]

    @property
    def outcome(self) -> Outcome:
        missed = any(one.result is not Catch.CAUGHT for one in self.builds)
        if self.survivors or self.unproven or missed:
            return Outcome.APP
        return Outcome.PASSED if self.total else Outcome.INVALID

    def __str__(self) -> str:
        score = f" ({100 * self.detected // self.total}%)" if self.total else ""
        unproven = f"; {len(self.unproven)} unproven" if self.unproven else ""
        return f"{self.detected} of {self.total} planted defects detected{score}{unproven}."
