"""What an agent may propose: a draft with blanks for answers, or a new target for one step."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from vibetest.language import describe, parse_line
from vibetest.model import checks
from vibetest.model.checks import Check, Comparison, Expected
from vibetest.model.faults import Fault, InvalidInput, Place
from vibetest.model.plan import Phase, PlannedStep
from vibetest.model.steps import IfAppears, OnPlatform, Step, UseFlow, Waive
from vibetest.model.targets import Target
from vibetest.project.document import Document, Spot

PlanLine = Callable[[str], Sequence[PlannedStep]]
T = TypeVar("T")
_BLANK = Expected("?")


class Proposal(Struct, frozen=True, kw_only=True, tag=True, tag_field="kind", omit_defaults=True):
    id: str = ""
    agent: str = ""
    why: str = ""


class Draft(Proposal, frozen=True):
    name: str
    sources: tuple[str, ...]
    steps: str
    tags: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return f"New scenario: {self.name}"

    def document(self) -> Document:
        """Unsaved and unfinished: a person still has to type every expected result."""
        return Document(self.name, self.sources, self.tags, self.steps)

    def diff(self) -> list[str]:
        return [f"+{line}" for line in self.document().rendered().decode().splitlines()]


class Repair(Proposal, frozen=True):
    place: Place
    spot: Spot
    before: str
    after: str

    @property
    def title(self) -> str:
        return f"New target: {self.place}"

    def applied_to(self, document: Document) -> Document:
        """The document of `place.file` with this one line changed. Saving it seals it anew."""
        lines = getattr(document, self.spot.field).split("\n")
        found = [index for index, line in enumerate(lines) if line.strip() == self.before]
        if self.spot.line in found:
            found = [self.spot.line]
        if len(found) != 1:
            message = "the line has changed since this was proposed"
            raise InvalidInput(Fault(message, self.place, "Dismiss the proposal."))
        lines[found[0]] = lines[found[0]].replace(self.before, self.after)
        return replace(document, **{self.spot.field: "\n".join(lines)})

    def diff(self) -> list[str]:
        return [f"-{self.before}", f"+{self.after}"]


def blanked(steps: str, flows: tuple[str, ...], plan_line: PlanLine) -> str:
    """The lines with `?` for every expected result, and without comments, which could hold one."""
    lines: list[str] = []
    faults: list[Fault] = []
    for number, text in enumerate(steps.splitlines(), 1):
        try:
            for step in _steps_of(text, flows, Place("steps", number)):
                if isinstance(step, Waive) or Waive in map(type, _inner(step)):
                    raise InvalidInput(Fault("only a person may waive", Place("steps", number)))
                lines.append(describe(_blank(step, plan_line)))
        except InvalidInput as error:
            faults += error.faults
    if faults or not lines:
        raise InvalidInput(*faults or [Fault("the draft has no steps")])
    return "\n".join(lines)


def check_repair(repair: Repair, flows: tuple[str, ...]) -> None:
    """Raises unless the two lines differ in their targets, and in nothing else."""
    if len(repair.after.splitlines()) != 1 or repair.spot.field not in list(Phase):
        raise InvalidInput(Fault("a repair replaces one step's line with one line", repair.place))
    before = _steps_of(repair.before, flows, repair.place)
    after = _steps_of(repair.after, flows, repair.place)
    if before == after:
        raise InvalidInput(Fault("the new line means the same as the old", repair.place))
    if _untargeted(before) != _untargeted(after):
        message = "a repair may change only a step's target, never its action or what it expects"
        advice = "If the expected result looks wrong, say so to the person. Otherwise mend the app."
        raise InvalidInput(Fault(message, repair.place, advice))


def _steps_of(text: str, flows: tuple[str, ...], place: Place) -> tuple[Step, ...]:
    line = parse_line(text, flows)
    if line.error:
        at = replace(place, column=line.error.column)
        raise InvalidInput(Fault(line.error.message, at, line.error.advice))
    return line.steps


def _inner(step: Step) -> Iterator[Step]:
    for one in step.steps if isinstance(step, OnPlatform | IfAppears) else ():
        yield one
        yield from _inner(one)


def _blank(step: Step, plan_line: PlanLine) -> Step:
    match step:
        case OnPlatform() | IfAppears():
            return replace(step, steps=tuple(_blank(one, plan_line) for one in step.steps))
        case UseFlow():
            arguments = tuple(
                (name, "?" if _is_checked(step, name, plan_line) else value)
                for name, value in step.arguments
            )
            return replace(step, arguments=arguments)
        case checks.HasValue():
            tolerance = step.tolerance and _BLANK
            return replace(step, expected=_BLANK, upper=step.upper and _BLANK, tolerance=tolerance)
        case checks.Count():
            return replace(step, expected=_BLANK, upper=step.upper and _BLANK)
        case checks.Toast() | checks.Logged() | checks.Never():
            return replace(step, expected=_BLANK)
        case checks.HasState():
            return checks.HasValue(step.target, Comparison.EQUALS, _BLANK)
        case checks.See():
            return replace(step, target=Target("?"))
        case Check():
            return checks.See(Target("?"))
    return step


def _is_checked(call: UseFlow, parameter: str, plan_line: PlanLine) -> bool:
    """Whether the flow, or one that it calls, checks against this argument."""

    def checks_with(value: str) -> list[Step]:
        arguments = tuple((name, value if name == parameter else "0") for name, _ in call.arguments)
        planned = plan_line(describe(replace(call, arguments=arguments)))
        return [_untargeted(one.bound()) for one in planned if isinstance(one.step, Check)]

    return checks_with("1") != checks_with("2")


def _untargeted(value: T) -> T:
    """With every target emptied, except where the target is what a check expects."""
    if isinstance(value, Target):
        return cast(T, Target())
    if isinstance(value, tuple):
        return cast(T, tuple(map(_untargeted, value)))
    if not isinstance(value, Step) or isinstance(value, checks.See | checks.Count | checks.InOrder):
        return value
    parts = {name: _untargeted(getattr(value, name)) for name in value.__struct_fields__}
    # A step that names no target, such as typing into the focused field, may be given one.
    return replace(value, **parts | {name: None for name in ("target",) if name in parts})
