"""Tracing each placeholder to what supplies it."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum

from msgspec import Struct

from vibetest.model.faults import Fault, Place, refusal
from vibetest.model.placeholders import PLACEHOLDER, name_key, names_in
from vibetest.model.plan import Phase
from vibetest.model.platforms import Platform
from vibetest.model.steps import AskPerson, CallHook, Remember
from vibetest.project import limits
from vibetest.project.hooks import host_names
from vibetest.project.library import Library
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


class Scope(Struct, frozen=True):
    phase: Phase
    columns: Collection[str] = ()
    arguments: dict[str, Value] = {}
    flows: tuple[str, ...] = ()
    via: tuple[Place, ...] = ()
    platforms: tuple[Platform, ...] = ()
    condition: Place | None = None


class Names:
    """With `open_ended`, a name that nothing supplies is left for a caller or a session."""

    def __init__(self, library: Library, faults: list[Fault], open_ended: bool) -> None:
        self._library = library
        self._faults = faults
        self._open_ended = open_ended
        self._kept: dict[str, set[tuple[Platform, Supply]]] = {}

    @contextmanager
    def conditionally(self) -> Iterator[None]:
        """What is first remembered inside may not have been, so it is unknown afterwards."""
        known = set(self._kept)
        yield
        self._kept = {name: self._kept[name] for name in known}

    def argument(self, text: str, line: Text, scope: Scope) -> Value:
        values = {name: self.value(name, line, scope) for name in names_in(text)}
        origins = [one for value in values.values() for one in value.origins]
        if not PLACEHOLDER.fullmatch(text) or not values:
            origins.append(Origin(Supply.ARGUMENT, text, line))
        longest = max((len(value.template) for value in values.values()), default=0)
        if len(text) + longest * text.count("<") > limits.ARGUMENT_LENGTH:
            raise refusal(
                f"an argument grows past {limits.ARGUMENT_LENGTH:,} characters", line.place
            )
        template = substitute(text, {name: value.template for name, value in values.items()})
        return Value(template, tuple(dict.fromkeys(origins)))

    def hook_names(self, step: CallHook, line: Text, scope: Scope) -> list[str]:
        hooks = self._library.settings.hooks
        if hook := hooks.get(name_key(step.hook)):
            for name in host_names(hook.url).intersection(scope.arguments):
                message = f"the flow's <{name}> would choose the hook's host"
                self._faults.append(Fault(message, line.place, "Rename the parameter."))
            return names_in((hook, *hook.headers.values()))
        advice = f"{did_you_mean(step.hook, hooks)}Declare it under `hooks:` in vibetest.yaml."
        self._faults.append(Fault(f'there is no hook "{step.hook}"', line.place, advice))
        return []

    def keep(self, step: Remember | CallHook | AskPerson, line: Text, scope: Scope) -> None:
        name = name_key((step.secret if isinstance(step, AskPerson) else step.name) or "")
        if not name:
            return
        taken = Supply.ARGUMENT if name in scope.arguments else self._configured(name)
        if taken := Supply.COLUMN if name in scope.columns else taken:
            message = f"<{name}> already stands for {taken}"
            self._faults.append(Fault(message, _place_of(name, line), "Choose another name."))
            return
        supply = {Remember: Supply.SCREEN, CallHook: Supply.HOOK}.get(type(step), Supply.PERSON)
        self._kept.setdefault(name, set()).update(
            (one, supply) for one in scope.platforms or Platform
        )

    def _configured(self, name: str) -> Supply | None:
        if name in self._library.file.variables:
            return Supply.VARIABLE
        if name in self._library.settings.environment:
            return Supply.ENVIRONMENT
        return Supply.SECRET if name in self._library.settings.secrets else None

    def value(self, name: str, line: Text, scope: Scope) -> Value:
        if name in scope.arguments:
            return scope.arguments[name]
        supplies, problem = self._supplies(name, scope)
        if problem:
            self._faults.append(Fault(problem[0], _place_of(name, line), problem[1]))
        return Value(f"<{name}>", tuple(Origin(supply, name, line) for supply in supplies))

    def _supplies(self, name: str, scope: Scope) -> tuple[list[Supply], tuple[str, str] | None]:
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
            lacking = ", ".join(one for one in platforms if one not in dict(kept))
            gap = f"<{name}> has no value on {lacking}", "Remember it there too."
            return sorted({supply for _, supply in kept}), gap if lacking else None
        if self._open_ended:
            return [Supply.CALLER], None
        known = [*scope.columns, *scope.arguments, *self._kept, *library.file.variables]
        advice = (
            f"{did_you_mean(name, known)}Make it {'a parameter' if scope.flows else 'a column'}, "
            "a variable or a remembered value. For a plain <, write \\<."
        )
        return [Supply.CALLER], (f"nothing supplies <{name}>", advice)


def substitute(text: str, templates: Mapping[str, str]) -> str:
    """As `fill`, but the result is still a template: its escapes stay."""
    return PLACEHOLDER.sub(lambda found: templates.get(name_key(found[1] or ""), found[0]), text)


def _place_of(name: str, line: Text) -> Place:
    found = PLACEHOLDER.finditer(line.text)
    return line.at(next((one.start() for one in found if name_key(one[1] or "") == name), 0))
