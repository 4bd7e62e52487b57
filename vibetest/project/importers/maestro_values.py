"""The arguments of Maestro's commands: options, texts and selectors."""

import re
from collections.abc import Collection, Mapping

from yaml import MappingNode, Node, ScalarNode

from vibetest.model.placeholders import literal
from vibetest.model.targets import Relation, Target

Options = dict[str, Node]

COPIED = "<copied text>"
SELECTOR = ("text", "id", "index", "below", "above", "leftOf", "rightOf", "childOf")
_RELATIONS = {
    "below": Relation.BELOW,
    "above": Relation.ABOVE,
    "leftOf": Relation.NEXT_TO,
    "rightOf": Relation.NEXT_TO,
    "childOf": Relation.IN,
}
_HARMLESS = {"label", "retryTapIfNoChange", "waitToSettleTimeoutMs", "waitUntilVisible"}
_EXPRESSION = re.compile(r"\$\{([^}]*)\}")
_ESCAPED = re.compile(r"\\(\W)")
_SURELY_A_PATTERN = re.compile(r"[*|\[\\]|[.)][+?]|\(\?|\{\d|^\^|.\$$")
_MAYBE_A_PATTERN = re.compile(r"[+?($]")


class CannotCarry(Exception):
    """Why a command has no equal among the steps."""


def options(node: Node | None, known: Collection[str], short: str = "") -> Options:
    """A command's options. A single value is the option named `short`."""
    if node is None or (isinstance(node, ScalarNode) and not node.value and not node.style):
        return {}
    if isinstance(node, ScalarNode) and short:
        return {short: node}
    if not isinstance(node, MappingNode):
        raise CannotCarry("its options aren't keys and values")
    given = {str(key.value): value for key, value in node.value if str(key.value) not in _HARMLESS}
    if unknown := given.keys() - set(known):
        raise CannotCarry(f"no step has the option {min(unknown)}")
    return given


def scalar(node: Node | None) -> str:
    if not isinstance(node, ScalarNode):
        raise CannotCarry("a single value is missing")
    return str(node.value)


def flag(given: Options, name: str, default: bool = False) -> bool:
    word = scalar(given[name]).lower() if name in given else str(default).lower()
    if word not in ("true", "false"):
        raise CannotCarry(f"{name} is neither true nor false")
    return word == "true"


class Values:
    """Reads texts under a flow's `env`, and keeps the doubts that they raise."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self.env = {"maestro.copiedText": COPIED, **env}
        self.doubts: list[str] = []

    def text(self, node: Node | None) -> str:
        """`${NAME}` becomes its value in `env`, or else the placeholder `<NAME>`."""
        parts = _EXPRESSION.split(scalar(node))
        for index, part in enumerate(parts):
            if index % 2 == 0:
                parts[index] = literal(part)
            elif part.strip() in self.env or part.strip().isidentifier():
                parts[index] = self.env.get(part.strip(), f"<{part.strip()}>")
            else:
                raise CannotCarry("it runs JavaScript")
        text = "".join(parts)
        if len(text.splitlines()) > 1 or text.endswith("\n"):
            raise CannotCarry("it holds a line break")
        return text

    def number(self, node: Node | None) -> int:
        if not re.fullmatch(r"-?[0-9]{1,9}", text := self.text(node)):
            raise CannotCarry(f"{text} isn't a whole number")
        return int(text)

    def name(self, node: Node) -> str:
        """Maestro takes a selector's text for a regular expression; a step takes it literally."""
        text = self.text(node)
        bare = _ESCAPED.sub("x", text)
        if _SURELY_A_PATTERN.search(bare):
            raise CannotCarry(f"{text} is a pattern, and a step's text is literal")
        if _MAYBE_A_PATTERN.search(bare):
            self.doubts.append(
                f"{text} is now literal text, where Maestro also tried it as a pattern"
            )
        return _ESCAPED.sub(lambda escape: escape[0] if escape[1] == "<" else escape[1], text)

    def selected(self, node: Node | None) -> Target:
        return self.target(options(node, SELECTOR, "text"))

    def target(self, given: Options) -> Target:
        names = [key for key in ("text", "id") if key in given]
        relations = [key for key in _RELATIONS if key in given]
        if len(names) != 1 or len(relations) > 1:
            raise CannotCarry("a target has one text or id, and at most one neighbour")
        index = self.number(given["index"]) if "index" in given else None
        if index is not None and index < -1:
            raise CannotCarry("only the last can be counted from the end")
        if relations and relations[0].endswith("tOf"):
            self.doubts.append(f"{relations[0]} is now next to, which is either side")
        return Target(
            self.name(given[names[0]]),
            by_id=names == ["id"],
            quoted=True,
            ordinal=index if index is None or index < 0 else index + 1,
            relation=_RELATIONS[relations[0]] if relations else None,
            anchor=self.selected(given[relations[0]]) if relations else None,
        )
