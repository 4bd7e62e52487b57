"""Writing out a scenario's flows, and tracing each placeholder to what supplies it."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import StrEnum

from msgspec import Struct, structs

from vibetest.language import parse_line
from vibetest.model.checks import Check
from vibetest.model.faults import Fault, InvalidInput, Place
from vibetest.model.placeholders import PLACEHOLDER, fill, name_key, names_in
from vibetest.model.plan import Phase, PlannedStep
from vibetest.model.platforms import Platform
from vibetest.model.steps import AskPerson, CallHook, IfAppears, OnPlatform, Remember, Step, UseFlow
from vibetest.project import limits
from vibetest.project.document import Written
from vibetest.project.folder import refusal
from vibetest.project.library import Library, flow_shape
from vibetest.project.settings_file import host_names
from vibetest.project.yaml_file import Text, did_you_mean


class Supply(StrEnum):
    ARGUMENT = "a flow's argument"
    COLUMN = "a column"
    VARIABLE = "a variable"
    SCREEN = "a remembered value"
    ENVIRONMENT = "the environment"
    SECRET = "a secret"
    HOOK = "a hook"
    PERSON = "a person"
    CALLER = "the caller"


class Origin(Struct, frozen=True):
    supply: Supply
    name: str
    """The placeholder's key, or the text of an argument."""
    line: Text
    """Where that is written."""


class Value(Struct, frozen=True):
    """What a placeholder stands for, in terms of columns and of what a run supplies."""

    template: str
    origins: tuple[Origin, ...]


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
                known = {column: cells[column].replace("<", "\\<") for column in columns}
                aliases[name] = _substitute(value.template, known)
        then = tuple(step.for_row(cells) for step in self.then)
        return structs.replace(self.planned, values=values, aliases=aliases, then=then)


def flattened(steps: Iterable[Expanded]) -> Iterator[Expanded]:
    for step in steps:
        yield step
        yield from flattened(step.then)


class _Scope(Struct, frozen=True):
    phase: Phase
    columns: Collection[str] = ()
    arguments: dict[str, Value] = {}
    flows: tuple[str, ...] = ()
    via: tuple[Place, ...] = ()
    platforms: tuple[Platform, ...] = ()
    condition: Place | None = None


class Expansion:
    """With `open_ended`, a name that nothing supplies is left for a caller or a session."""

    def __init__(self, library: Library, *, open_ended: bool = False) -> None:
        self.steps: list[Expanded] = []
        self.faults: list[Fault] = []
        self.flows: dict[str, Written] = {}
        self.calls: set[tuple[str, Text]] = set()
        """The shape of each flow called, with the line that calls it."""
        self._library = library
        self._open_ended = open_ended
        self._kept: dict[str, dict[Platform, Supply]] = {}
        self._count = 0

    def add(self, lines: Iterable[Text], phase: Phase, columns: Collection[str] = ()) -> None:
        self._add(lines, _Scope(phase, columns))

    def add_flow(self, flow: Written) -> None:
        """A flow on its own, with its parameters unknown."""
        arguments = {
            name: Value(f"<{name}>", (Origin(Supply.CALLER, name, flow.title),))
            for name in names_in(flow.title.text)
        }
        self._add(flow.lines["steps"], _Scope(Phase.STEPS, (), arguments, (flow.title.text,)))

    def _add(self, lines: Iterable[Text], scope: _Scope) -> None:
        try:
            self.steps += self._lines(lines, scope)
        except InvalidInput as error:
            self.faults += error.faults

    def _lines(self, lines: Iterable[Text], scope: _Scope) -> Iterator[Expanded]:
        for line in lines:
            self._spend(scope.via[0] if scope.via else line.place)
            parsed = parse_line(line.text, self._library.flow_names)
            if error := parsed.error:
                self.faults.append(Fault(error.message, line.at(error.column - 1), error.advice))
            for step in parsed.steps:
                yield from self._step(step, line, scope)

    def _spend(self, place: Place) -> None:
        self._count += 1
        if self._count > 2 * limits.STEPS:
            message = f"this comes to more than {limits.STEPS:,} steps, with flows written out"
            raise refusal(message, place, "Split the scenario.")

    def _step(self, step: Step, line: Text, scope: _Scope) -> Iterator[Expanded]:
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

    def _plain(self, step: Step, line: Text, scope: _Scope) -> Expanded:
        names = (
            names_in(step.target if isinstance(step, IfAppears) else step)
            if "<" in line.text
            else []
        )
        if isinstance(step, CallHook):
            names += self._hook_names(step, line, scope)
        values = {name: self._value(name, line, scope) for name in names}
        then: tuple[Expanded, ...] = ()
        if isinstance(step, IfAppears):
            kept, inside = dict(self._kept), structs.replace(scope, condition=line.place)
            then = tuple(one for inner in step.steps for one in self._step(inner, line, inside))
            self._kept = {name: self._kept[name] for name in kept}
        elif isinstance(step, Remember | CallHook | AskPerson):
            self._keep(step, line, scope)
        planned = PlannedStep(
            step,
            line.text.strip(),
            line.place,
            phase=scope.phase,
            via=scope.via,
            platforms=scope.platforms,
        )
        return Expanded(planned, line, values, then)

    def _call(self, call: UseFlow, line: Text, scope: _Scope) -> Iterator[Expanded]:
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
        arguments = {name: self._argument(text, line, scope) for name, text in call.arguments}
        flows, via = (*scope.flows, call.flow), (*scope.via, line.place)
        inside = structs.replace(scope, columns=(), arguments=arguments, flows=flows, via=via)
        yield from self._lines(flow.lines["steps"], inside)

    def _argument(self, text: str, line: Text, scope: _Scope) -> Value:
        values = {name: self._value(name, line, scope) for name in names_in(text)}
        origins = [one for value in values.values() for one in value.origins]
        if not PLACEHOLDER.fullmatch(text) or not values:
            origins.append(Origin(Supply.ARGUMENT, text, line))
        longest = max((len(value.template) for value in values.values()), default=0)
        if len(text) + longest * text.count("<") > limits.ARGUMENT_LENGTH:
            raise refusal(
                f"an argument grows past {limits.ARGUMENT_LENGTH:,} characters", line.place
            )
        template = _substitute(text, {name: value.template for name, value in values.items()})
        return Value(template, tuple(dict.fromkeys(origins)))

    def _hook_names(self, step: CallHook, line: Text, scope: _Scope) -> list[str]:
        hooks = self._library.settings.hooks
        if hook := hooks.get(name_key(step.hook)):
            for name in host_names(hook.url).intersection(scope.arguments):
                message = f"the flow's <{name}> would choose the hook's host"
                self.faults.append(Fault(message, line.place, "Rename the parameter."))
            return names_in((hook, *hook.headers.values()))
        advice = f"{did_you_mean(step.hook, hooks)}Declare it under `hooks:` in vibetest.yaml."
        self.faults.append(Fault(f'there is no hook "{step.hook}"', line.place, advice))
        return []

    def _keep(self, step: Remember | CallHook | AskPerson, line: Text, scope: _Scope) -> None:
        name = name_key((step.secret if isinstance(step, AskPerson) else step.name) or "")
        if not name:
            return
        taken = Supply.ARGUMENT if name in scope.arguments else self._configured(name)
        if taken := Supply.COLUMN if name in scope.columns else taken:
            message = f"<{name}> already stands for {taken}"
            self.faults.append(Fault(message, _place_of(name, line), "Choose another name."))
            return
        supply = {Remember: Supply.SCREEN, CallHook: Supply.HOOK}.get(type(step), Supply.PERSON)
        self._kept[name] = self._kept.get(name, {}) | dict.fromkeys(
            scope.platforms or Platform, supply
        )

    def _configured(self, name: str) -> Supply | None:
        if name in self._library.file.variables:
            return Supply.VARIABLE
        if name in self._library.settings.environment:
            return Supply.ENVIRONMENT
        return Supply.SECRET if name in self._library.settings.secrets else None

    def _value(self, name: str, line: Text, scope: _Scope) -> Value:
        if name in scope.arguments:
            return scope.arguments[name]
        supplies, problem = self._supplies(name, scope)
        if problem:
            self.faults.append(Fault(problem[0], _place_of(name, line), problem[1]))
        return Value(f"<{name}>", tuple(Origin(supply, name, line) for supply in supplies))

    def _supplies(self, name: str, scope: _Scope) -> tuple[list[Supply], tuple[str, str] | None]:
        """What supplies a name, and perhaps a fault's message and advice."""
        library, configured = self._library, self._configured(name)
        platforms = [one for one in library.platforms if one in (scope.platforms or Platform)]
        if name in scope.columns:
            clash = f"<{name}> is a column, and also stands for {configured}", "Rename one."
            return [Supply.COLUMN], clash if configured else None
        if configured is Supply.VARIABLE and "" not in library.file.variables[name]:
            for device in library.settings.devices.values():
                if device.platform in platforms and name not in device.variables:
                    advice = "Give it one, or add a default under `variables:`."
                    return [configured], (f"{device.name} has no value for <{name}>", advice)
        if configured:
            return [configured], None
        if kept := self._kept.get(name):
            lacking = ", ".join(one for one in platforms if one not in kept)
            gap = f"<{name}> has no value on {lacking}", "Remember it there too."
            return sorted(set(kept.values())), gap if lacking else None
        if self._open_ended:
            return [Supply.CALLER], None
        known = [*scope.columns, *scope.arguments, *self._kept, *library.file.variables]
        advice = (
            f"{did_you_mean(name, known)}Make it {'a parameter' if scope.flows else 'a column'}, "
            "a variable or a remembered value. For a plain <, write \\<."
        )
        return [Supply.CALLER], (f"nothing supplies <{name}>", advice)


def _substitute(text: str, templates: Mapping[str, str]) -> str:
    """As `fill`, but the result is still a template: its escapes stay."""
    return PLACEHOLDER.sub(lambda found: templates.get(name_key(found[1] or ""), found[0]), text)


def _place_of(name: str, line: Text) -> Place:
    found: Iterator[re.Match[str]] = PLACEHOLDER.finditer(line.text)
    return line.at(next((one.start() for one in found if name_key(one[1] or "") == name), 0))
