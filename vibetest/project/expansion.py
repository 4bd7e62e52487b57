"""Writing out a scenario's flows."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from msgspec import Struct, structs

from vibetest.language import parse_line
from vibetest.model.checks import Check
from vibetest.model.faults import Fault, InvalidInput, Place, refusal
from vibetest.model.placeholders import fill, literal, name_key, names_in
from vibetest.model.plan import Phase, PlannedStep
from vibetest.model.platforms import Platform
from vibetest.model.steps import AskPerson, CallHook, IfAppears, OnPlatform, Remember, Step, UseFlow
from vibetest.project import limits
from vibetest.project.document import Written
from vibetest.project.library import Library, flow_shape
from vibetest.project.names import Names, Origin, Scope, Supply, Value, substitute
from vibetest.project.yaml_file import Text

_NUMBERED = re.compile(r"\s*#(?=\d+ )")
_BRACED = re.compile(r"\$?\{\{?([^{}]+)\}\}?")


class Expanded(Struct, frozen=True):
    """A step as it is for every row."""

    planned: PlannedStep
    line: Text
    values: dict[str, Value]
    then: "tuple[Expanded, ...]" = ()

    def for_row(self, cells: Mapping[str, str]) -> PlannedStep:
        if not (self.values or self.then):
            return self.planned
        values, aliases = {}, {}
        for name, value in self.values.items():
            if all(one.supply in (Supply.ARGUMENT, Supply.COLUMN) for one in value.origins):
                values[name] = fill(value.template, cells)
            elif value.template != f"<{name}>":
                columns = (one.name for one in value.origins if one.supply is Supply.COLUMN)
                known = {column: literal(cells[column]) for column in columns}
                aliases[name] = substitute(value.template, known)
        then = tuple(step.for_row(cells) for step in self.then)
        return structs.replace(self.planned, values=values, aliases=aliases, then=then)


def flattened(steps: Iterable[Expanded]) -> Iterator[Expanded]:
    for step in steps:
        yield step
        if step.then:
            yield from flattened(step.then)


def origins(steps: Iterable[Expanded]) -> Iterator[Origin]:
    """What supplies each placeholder of these steps."""
    return (one for step in steps for value in step.values.values() for one in value.origins)


class Expansion:
    def __init__(self, library: Library, *, open_ended: bool = False) -> None:
        self.steps: list[Expanded] = []
        self.faults: list[Fault] = []
        self.flows: dict[str, Written] = {}
        self.calls: set[tuple[str, Text]] = set()
        """The shape of each flow called, with the line that calls it."""
        self._library = library
        self._names = Names(library, self.faults, open_ended)
        self._count = 0

    def add(self, lines: Iterable[Text], phase: Phase, columns: Collection[str] = ()) -> None:
        self._add(lines, Scope(phase, columns))

    def add_flow(self, flow: Written) -> None:
        """A flow on its own, with its parameters unknown."""
        arguments = {
            name: Value(f"<{name}>", (Origin(Supply.CALLER, name, flow.title),))
            for name in names_in(flow.title.text)
        }
        self._add(flow.lines["steps"], Scope(Phase.STEPS, (), arguments, (flow.title.text,)))

    def _add(self, lines: Iterable[Text], scope: Scope) -> None:
        try:
            self.steps += self._lines(lines, scope)
        except InvalidInput as error:
            self.faults += error.faults

    def _lines(self, lines: Iterable[Text], scope: Scope) -> Iterator[Expanded]:
        for line in lines:
            self._spend(scope.via[0] if scope.via else line.place)
            parsed = parse_line(line.text, self._library.flow_names)
            if error := parsed.error:
                self.faults.append(Fault(error.message, line.at(error.column - 1), error.advice))
            elif "#" in line.text or "{" in line.text:
                self.faults += self._slips(line, scope)
            for step in parsed.steps:
                yield from self._step(step, line, scope)

    def _slips(self, line: Text, scope: Scope) -> Iterator[Fault]:
        """What can be read, but would leave a check unmade or unable to fail."""
        if line.text.lstrip().startswith("#"):
            if numbered := _NUMBERED.match(line.text):
                steps = parse_line(line.text[numbered.end() :], self._library.flow_names).steps
                if any(isinstance(step, Check) for step in steps):
                    advice = "Put the name in quotes. If it is a comment, put a space after the #."
                    yield Fault("this check would be read as a comment", line.place, advice)
            return
        known = (scope.columns, scope.arguments, self._library.file.variables)
        for found in _BRACED.finditer(line.text):
            if any(name_key(found[1]) in names for names in known):
                advice = f"Write <{found[1].strip()}>. If the app shows braces, rename the value."
                yield Fault(f"{found[0]} is not filled in", line.at(found.start()), advice)

    def _spend(self, place: Place) -> None:
        self._count += 1
        if self._count > 2 * limits.STEPS:
            message = f"this comes to more than {limits.STEPS:,} steps, with flows written out"
            raise refusal(message, place, "Split the scenario.")

    def _step(self, step: Step, line: Text, scope: Scope) -> Iterator[Expanded]:
        self._spend(scope.via[0] if scope.via else line.place)
        if isinstance(step, UseFlow):
            yield from self._call(step, line, scope)
        elif isinstance(step, OnPlatform):
            shared = tuple(one for one in step.platforms if one in (scope.platforms or Platform))
            for inner in step.steps if shared else ():
                yield from self._step(inner, line, structs.replace(scope, platforms=shared))
        elif isinstance(step, Check) and scope.condition:
            message = f"an If can't hold a check, and this one reaches the check at {line.place}"
            advice = "A check that may be skipped proves nothing. Move it out of the flow."
            self.faults.append(Fault(message, scope.condition, advice))
        else:
            yield self._plain(step, line, scope)

    def _plain(self, step: Step, line: Text, scope: Scope) -> Expanded:
        names = _names_for(step, line, scope) if "<" in line.text else []
        if isinstance(step, CallHook):
            names += self._names.hook_names(step, line, scope)
        values = {name: self._names.value(name, line, scope) for name in dict.fromkeys(names)}
        then: tuple[Expanded, ...] = ()
        if isinstance(step, IfAppears):
            inside = structs.replace(scope, condition=line.place)
            with self._names.conditionally():
                then = tuple(one for inner in step.steps for one in self._step(inner, line, inside))
        elif isinstance(step, Remember | CallHook | AskPerson):
            self._names.keep(step, line, scope)
        planned = PlannedStep(
            step,
            line.text.strip(),
            line.place,
            phase=scope.phase,
            via=scope.via,
            platforms=scope.platforms,
        )
        return Expanded(planned, line, values, then)

    def _call(self, call: UseFlow, line: Text, scope: Scope) -> Iterator[Expanded]:
        if call.flow in scope.flows:
            cycle = " → ".join([*scope.flows[scope.flows.index(call.flow) :], call.flow])
            self.faults.append(
                Fault(f"a flow calls itself: {cycle}", line.place, "Break the cycle.")
            )
            return
        if len(scope.flows) >= limits.FLOW_DEPTH:
            raise refusal(f"flows are nested more than {limits.FLOW_DEPTH} deep", line.place)
        flow = self.flows[call.flow] = self._library.flows[flow_shape(call.flow)]
        self.calls.add((flow_shape(call.flow), line))
        arguments = {name: self._names.argument(text, line, scope) for name, text in call.arguments}
        flows, via = (*scope.flows, call.flow), (*scope.via, line.place)
        inside = structs.replace(scope, columns=(), arguments=arguments, flows=flows, via=via)
        yield from self._lines(flow.lines["steps"], inside)


def _names_for(step: Step, line: Text, scope: Scope) -> list[str]:
    """The step's own, and those known already that the rest of its line shows in the log."""
    known = (
        name for name in names_in(line.text) if name in scope.columns or name in scope.arguments
    )
    return [*names_in(step.target if isinstance(step, IfAppears) else step), *known]
