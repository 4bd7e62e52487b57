"""Maestro flows. Subflows are written out where they are run."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from vibetest.language import TODO, describe, parse_line
from vibetest.model import steps as s
from vibetest.model.faults import Fault, InvalidInput, Place, Severity, refusal
from vibetest.model.folder import LINE_END, YAML_SUFFIXES
from vibetest.model.platforms import Platform
from vibetest.project import limits
from vibetest.project.document import Document
from vibetest.project.importers.drafts import Draft, left_over, source_of
from vibetest.project.importers.maestro_commands import repeats, steps_of
from vibetest.project.importers.maestro_values import CannotCarry, Values, options, scalar
from vibetest.project.yaml_nodes import compose, place_of

Item = s.Step | str
"""A step, or a TODO line in the place of a command that has none."""

_HEADER = {"appId", "url", "name", "tags", "env", "onFlowStart", "onFlowComplete"}


class FlowFile:
    """A header, a `---`, and a list of commands."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.lines = name, LINE_END.split(text)
        rules = [row for row, line in enumerate(self.lines) if line.rstrip() == "---"]
        cut = rules[-1] if rules else 0
        header = compose(name, self.lines[:cut])
        self.commands = compose(name, [""] * cut + self.lines[cut:])
        self.header = _entries(header)

    @property
    def is_flow(self) -> bool:
        return isinstance(self.commands, SequenceNode)

    def quote(self, node: Node) -> str:
        """A command as it was written, on one line."""
        start, end = node.start_mark, node.end_mark
        lines = self.lines[start.line : end.line + 1]
        if end.line < len(self.lines):
            lines[-1] = lines[-1][: end.column]
        lines[0] = lines[0][start.column :]
        text = " ".join(" ".join(one for one in lines if not one.lstrip().startswith("#")).split())
        return text if len(text) <= 300 else f"{text[:299]}…"


class Conversion:
    """One flow on its way to being a draft."""

    def __init__(self, flow: FlowFile, read: Callable[[str], str]) -> None:
        self.flow, self.read = flow, read
        self.subflows: set[str] = set()
        self._remarks: list[Fault] = []
        self._running = [flow.name]
        self._commands = 0
        self._app = ""

    def draft(self) -> Draft:
        flow, header = self.flow, self.flow.header
        try:
            env = _env(header.get("env"), Values({}))
            self._app = Values(env).text(header["appId"]) if "appId" in header else ""
            name = scalar(header["name"]) if "name" in header else Path(flow.name).stem
            tags = tuple(map(scalar, _items(header.get("tags"))))
        except CannotCarry as why:
            advice = "Give appId, name, tags and env plain values."
            raise refusal(f"the header can't be read: {why}", Place(flow.name, 1), advice) from None
        for key in sorted(header.keys() - _HEADER):
            place = place_of(flow.name, header[key].start_mark)
            self._remarks.append(left_over(place, key, "Scenarios have no such setting."))
        setup, steps, cleanup = (
            self._all(flow, node, env)
            for node in (header.get("onFlowStart"), flow.commands, header.get("onFlowComplete"))
        )
        if steps[:1] == [s.Restart()] and not setup:
            steps[0] = s.Launch()
        document = Document(
            name,
            source_of(flow.name),
            tags,
            _text(steps),
            setup=_text(setup),
            cleanup=_text(cleanup),
        )
        return Draft(document, Place(flow.name, 1), tuple(dict.fromkeys(self._remarks)))

    def _all(self, flow: FlowFile, commands: Node | None, env: Mapping[str, str]) -> list[Item]:
        items: list[Item] = []
        for node in _items(commands):
            place, values = place_of(flow.name, node.start_mark), Values(env)
            try:
                made = self._one(flow, node, values)
                if _types_again(items, made):
                    raise CannotCarry("typing replaces a field's text, so it can't be added to")
            except CannotCarry as why:
                advice = f"{str(why)[0].upper()}{str(why)[1:]}. Write a step in place of the TODO."
                self._remarks.append(left_over(place, flow.quote(node), advice))
                made = [f"{TODO} {flow.quote(node)}"]
            else:
                self._remarks += [
                    Fault(one, place, severity=Severity.NOTE) for one in values.doubts
                ]
            items += made
            self._commands += 1
            if max(self._commands, len(items)) > limits.STEPS:
                message = f"with its subflows, this flow has more than {limits.STEPS:,} steps"
                raise refusal(message, Place(self.flow.name), "Split it.")
        return items

    def _one(self, flow: FlowFile, node: Node, values: Values) -> list[Item]:
        entries: Mapping[str, Node | None] = (
            {str(node.value): None} if isinstance(node, ScalarNode) else _entries(node)
        )
        if len(entries) != 1:
            raise CannotCarry("this isn't one command; its options may need indenting")
        ((command, argument),) = entries.items()
        if command == "repeat":
            given = options(argument, ("times", "commands"))
            times = repeats(given.get("times"), values)
            return self._all(flow, given.get("commands"), values.env) * times
        if command in ("runFlow", "retry"):
            return self._nested(flow, argument, values)
        return list(map(_readable, steps_of(command, argument, values, self._app)))

    def _nested(self, flow: FlowFile, node: Node | None, values: Values) -> list[Item]:
        given = options(node, ("file", "env", "when", "commands", "maxRetries"), "file")
        if "maxRetries" in given:
            values.doubts.append("these steps now run once: an action is never repeated")
        env = {**values.env, **_env(given.get("env"), values)}
        if "file" in given:
            items = self._subflow(flow, values.text(given["file"]), env)
        else:
            items = self._all(flow, given.get("commands"), env)
        when = options(given.get("when"), ("visible", "platform"))
        steps = tuple(item for item in items if isinstance(item, s.Step))
        if when and len(steps) < len(items):
            raise CannotCarry("some of the commands under its condition have no step")
        if "visible" in when and steps:
            steps = (_readable(s.IfAppears(values.selected(when["visible"]), steps)),)
        if "platform" in when:
            if (platform := values.text(when["platform"]).lower()) not in list(Platform):
                raise CannotCarry(f"{platform} is no platform")
            steps = tuple(_readable(s.OnPlatform((Platform(platform),), (one,))) for one in steps)
        return list(steps) if when else items

    def _subflow(self, caller: FlowFile, file: str, env: Mapping[str, str]) -> list[Item]:
        name = Path(os.path.normpath(Path(caller.name).parent / file)).as_posix()
        if name in self._running or len(self._running) > limits.FLOW_DEPTH:
            raise CannotCarry("subflows run each other without end")
        if not name.lower().endswith(YAML_SUFFIXES):
            raise CannotCarry(f"{file} is not a flow")
        try:
            flow = FlowFile(name, self.read(name))
        except InvalidInput as error:
            raise CannotCarry(f"in {file}, {error.faults[0].message}") from None
        if not flow.is_flow:
            raise CannotCarry(f"{file} is not a flow")
        env = {**env, **_env(flow.header.get("env"), Values(env))}
        parts = (flow.header.get("onFlowStart"), flow.commands, flow.header.get("onFlowComplete"))
        self.subflows.add(name)
        self._running.append(name)
        items = [item for part in parts for item in self._all(flow, part, env)]
        self._running.pop()
        return items


def _entries(node: Node | None) -> dict[str, Node]:
    pairs = node.value if isinstance(node, MappingNode) else ()
    return {str(key.value): value for key, value in pairs}


def _items(node: Node | None) -> list[Node]:
    if isinstance(node, SequenceNode):
        return list(node.value)
    return [node] if node and node.value else []


def _env(node: Node | None, values: Values) -> dict[str, str]:
    """A value that JavaScript computes is left to the placeholder of its name."""
    env = {}
    for name, value in _entries(node).items():
        try:
            env[name] = values.text(value)
        except CannotCarry:
            env[name] = values.env.get(name, f"<{name}>")
    return env


def _types_again(before: list[Item], made: list[Item]) -> bool:
    return bool(before and made) and all(isinstance(one, s.Type) for one in (before[-1], made[0]))


def _readable(step: s.Step) -> s.Step:
    """The step, provided that its line reads back as it."""
    line = parse_line(describe(step))
    if line.steps != (step,):
        raise CannotCarry(line.error.message.rstrip(".") if line.error else "no line says this")
    return step


def _text(items: list[Item]) -> str:
    return "\n".join(item if isinstance(item, str) else describe(item) for item in items)
