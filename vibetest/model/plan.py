"""A scenario made ready to run: one row of its examples, with its flows written out."""

import re
from enum import StrEnum

from msgspec import Struct

from vibetest.model.faults import Place
from vibetest.model.placeholders import fill, name_key
from vibetest.model.platforms import Platform
from vibetest.model.steps import Step

_QUOTED_OR_ALONE = re.compile(r""""[^"]*"|“[^”]*”|(?<!\w)'[^']*'|(?<!\S)<([^<>]+)>(?![^\s.,])""")


class Phase(StrEnum):
    SETUP = "setup"
    STEPS = "steps"
    CLEANUP = "cleanup"


class PlannedStep(Struct, frozen=True):
    step: Step
    """With its placeholders still in. Never a `UseFlow` or an `OnPlatform`."""
    line: str
    """The line as written."""
    place: Place = Place()
    values: dict[str, str] = {}
    """The row's cells and the flow's arguments, by `name_key`."""
    aliases: dict[str, str] = {}
    """Flow arguments that wait for a run's values, by `name_key`: `user` to `<tester>`."""
    phase: Phase = Phase.STEPS
    via: tuple[Place, ...] = ()
    """The lines that called the flow holding this step, outermost first."""
    platforms: tuple[Platform, ...] = ()
    """Empty for all."""
    then: "tuple[PlannedStep, ...]" = ()
    """The steps under an `IfAppears`."""

    def bound(self, late: dict[str, str] | None = None) -> Step:
        """The step with its values in. `late` holds variables, secrets and remembered values."""
        return fill(self.step, self.known(late or {}))

    def text(self, late: dict[str, str] | None = None) -> str:
        """The line with its values in. An empty one that stands alone shows as `""`."""
        values = self.known(late or {})
        line = _QUOTED_OR_ALONE.sub(
            lambda part: '""' if values.get(name_key(part[1] or "")) == "" else part[0], self.line
        )
        return fill(line, values)

    def runs_on(self, platform: Platform) -> bool:
        return not self.platforms or platform in self.platforms

    def known(self, late: dict[str, str]) -> dict[str, str]:
        """Every value that the step can use."""
        return late | {name: fill(text, late) for name, text in self.aliases.items()} | self.values


class SealFacts(Struct, frozen=True):
    """What a valid seal says, as far as runs, reports and the gate need it."""

    by: str
    at: str
    reason: str = ""
    signer: str = ""
    """Who signed it, once the signature has been verified."""
    quarantined_until: str = ""
    """An ISO date until which flakiness doesn't hold the gate."""


class Plan(Struct, frozen=True):
    scenario: str
    file: str
    steps: tuple[PlannedStep, ...]
    sources: tuple[str, ...] = ()
    row: str = ""
    """Names the example row, uniquely within the file; empty with no examples."""
    tags: tuple[str, ...] = ()
    never: tuple[str, ...] = ()
    """The project's forbidden texts, less those waived. The scenario's own are `Never` steps."""
    locale: str = "en_US"
    key: str = ""
    """Digests of all that its seals cover and, after a dot, of other settings that it runs by."""
    seal: SealFacts | None = None
    """None for a draft: the scenario or one of its flows is not sealed as it stands."""
    rows: int = 0
    """How many plans its file has; 0 if that is not known."""

    @property
    def title(self) -> str:
        return f"{self.scenario} [{self.row}]" if self.row else self.scenario
