"""Reading values from a YAML file, with a fault wherever YAML would change what was meant."""

import math
import re
from collections.abc import Collection, Iterator
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from vibetest.model.faults import Fault, Place, refusal
from vibetest.model.folder import LINE_END, decode
from vibetest.model.placeholders import PLACEHOLDER, name_key
from vibetest.project.yaml_nodes import PLAIN_SPACES, QUOTE_IT, USE_BLOCK, compose, place_of

_CUT_BY_COMMENT = re.compile(r"\s+#[^\s#]| # \d")
_CUT_BY_COMMA = re.compile(r"\d,\d")
_CURLY_QUOTED = re.compile(r"[“„]([^“”]*)[”“]|‘([^‘]*)’")
_COMMENT = re.compile(r"(?:^|(?<=\s))#.*")
_JSON_NUMBER = re.compile(r"-?(0|[1-9]\d{0,17})(\.\d+)?")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Text(Struct, frozen=True):
    """A line or a value, with the place of its first character."""

    text: str
    place: Place = Place()

    def at(self, offset: int) -> Place:
        return Place(self.place.file, self.place.line, self.place.column + offset)


def did_you_mean(word: str, known: Collection[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(word[:100], known, n=1)
    return f'Did you mean "{close[0]}"? ' if close else ""


def _items(node: Node | None) -> list[Node | None]:
    return node.value if isinstance(node, SequenceNode) else [node]


def _keys_advice(node: Node) -> str:
    if isinstance(node, ScalarNode) and re.search(r":[^\S \n]", node.value):
        return PLAIN_SPACES
    return "Write each as `key: value`, with a space after the colon."


class YamlFile:
    """Each reader takes a node, or None for a key left out, and adds to `faults` as it goes."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.lines = LINE_END.split(decode(data, name))
        self.faults: list[Fault] = []
        self.root = compose(name, self.lines)
        if self.root is not None and not isinstance(self.root, MappingNode):
            advice = _keys_advice(self.root)
            raise refusal("the file must hold keys and values", self.place(self.root), advice)

    def place(self, node: Node | None) -> Place:
        return place_of(self.name, node.start_mark if node else None)

    def refuse(self, node: Node | None, message: str, advice: str = "") -> None:
        self.faults.append(Fault(message, self.place(node), advice))

    def entries(self, node: Node | None) -> Iterator[tuple[str, Node, Node]]:
        """The name, key and value of each entry of a mapping."""
        if not isinstance(node, MappingNode):
            if node and node.value:
                self.refuse(node, "keys and values belong here", _keys_advice(node))
            return
        seen: dict[str, Node] = {}
        for key, value in node.value:
            name = self.text(key)
            if (first := seen.setdefault(name_key(name), key)) is not key:
                advice = f"Keep one. The other is on line {self.place(first).line}."
                self.refuse(key, f'"{name}" is given twice', advice)
            else:
                yield name, key, value

    def mapping(self, node: Node | None, known: Collection[str]) -> dict[str, Node]:
        found = {}
        for name, key, value in self.entries(node):
            if (spelled := re.sub(r"[ -]", "_", name.casefold())) in known and spelled not in found:
                found[spelled] = value
            else:
                advice = f"{did_you_mean(spelled, known)}The keys here are {', '.join(known)}."
                self.refuse(key, f'unknown key "{name}"', advice)
        return found

    def text(self, node: Node | None, *, lines: bool = False) -> str:
        """Free text, on one line unless `lines`."""
        if node is None:
            return ""
        if not isinstance(node, ScalarNode):
            self.refuse(node, "one value belongs here, but YAML reads a list or keys", QUOTE_IT)
            return ""
        text = self._plain(node) if not node.style else str(node.value)
        if not lines and re.search(r"[\0-\x1f]", text := text.strip("\n").replace("\t", " ")):
            advice = "Keep it on one line. A backslash needs single quotes, not double."
            self.refuse(node, "this value holds a line break or a control character", advice)
            return ""
        return text

    def _plain(self, node: ScalarNode) -> str:
        text = str(node.value)
        line, end = self._end_of(node)
        if _CUT_BY_COMMENT.match(line, end):
            advice = f"{QUOTE_IT} If it is a comment, put two spaces before the # and one after."
            self.refuse(node, f'YAML would drop "{line[end:].strip()}" as a comment', advice)
        elif text and _CUT_BY_COMMA.match(line, end - 1):
            self.refuse(node, f'YAML would split this at the comma after "{text}"', QUOTE_IT)
        elif curly := _CURLY_QUOTED.fullmatch(text):
            return curly[1] or curly[2] or ""
        elif text.startswith(("“", "„", "‘")) and not re.search("[”“’]", text[1:]):
            self.refuse(node, "YAML doesn't take curly quotes for quotes", 'Use straight ones: ".')
        return text

    def _end_of(self, node: Node) -> tuple[str, int]:
        mark = node.end_mark
        return (self.lines[mark.line] if mark.line < len(self.lines) else ""), mark.column

    def texts(self, node: Node | None) -> list[Text]:
        """A list of values, a `|` block with one on each line, or one alone."""
        if isinstance(node, ScalarNode) and node.style == "|":
            found = [Text(line.text.strip(), line.place) for line in self.block(node)]
        else:
            found = [Text(self.text(item).strip(), self.place(item)) for item in _items(node)]
        return [one for one in found if one.text]

    def phrases(self, node: Node | None) -> list[Text]:
        """As `texts`, where two taken for one would match nothing and so go unnoticed."""
        advice = "Put each in quotes, on a line of its own after a -."
        for item in _items(node):
            if isinstance(item, ScalarNode) and item.style in ("", None, ">"):
                if item.value and item.start_mark.line != item.end_mark.line:
                    self.refuse(item, "YAML would join these lines into one", advice)
                elif item is node and ", " in item.value:
                    self.refuse(item, "this could be one text or several", advice)
        return self.texts(node)

    def word(self, node: Node | None) -> str:
        """A number or a keyword, which no comment can be part of."""
        plain = isinstance(node, ScalarNode) and not node.style and node.value.isascii()
        return (str(node.value) if node and plain else self.text(node)).strip().casefold()

    def choice(self, node: Node | None, choices: Collection[str], default: str = "") -> str:
        if (word := self.word(node)) in choices:
            return word
        if node:
            self.refuse(node, f'"{word}" is not a choice here', f"Use one of {', '.join(choices)}.")
        return default

    def flag(self, node: Node | None) -> bool:
        if node and self.word(node) not in _FLAGS:
            self.refuse(node, "this must be true or false")
        return _FLAGS.get(self.word(node), False)

    def seconds(self, node: Node | None, default: float) -> float:
        if node is None:
            return default
        number = re.fullmatch(r"(\d*\.?\d+) ?(s|seconds?)?", self.word(node))
        if number and math.isfinite(seconds := float(number[1])) and seconds <= 86_400:
            return seconds
        self.refuse(node, "this must be a number of seconds, a day at most", "Write 5 or 1.5.")
        return default

    def url(self, node: Node | None) -> str:
        url = self.text(node).strip()
        try:
            parts = urlsplit(PLACEHOLDER.sub("0", url))
            sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        except ValueError:
            sound = False
        if url and not sound:
            self.refuse(node, "this is not a web address", "One looks like http://localhost:8000.")
        return url

    def typed(self, node: Node) -> Any:
        """A value with its JSON type. What a number would change, such as 17.10, stays text."""
        if isinstance(node, MappingNode):
            return {name: self.typed(value) for name, _, value in self.entries(node)}
        if isinstance(node, SequenceNode):
            return [self.typed(item) for item in node.value]
        text = self.text(node, lines=True)
        if not isinstance(node, ScalarNode) or node.style or text != node.value:
            return text
        if number := _JSON_NUMBER.fullmatch(text):
            value = float(text) if number[2] else int(text)
            return value if str(value) == text else text
        return {"true": True, "false": False, "null": None, "~": None}.get(text.lower(), text)

    def block(self, node: Node | None) -> tuple[Text, ...]:
        """The lines of a `|` block or of a list, with its blank lines and comments."""
        if isinstance(node, SequenceNode):
            return tuple(self._listed_lines(node))
        if isinstance(node, ScalarNode) and node.style in ("'", '"') and "\n" in node.value:
            return self._quoted_lines(node)
        if not isinstance(node, ScalarNode) or node.style != "|":
            line = self._line(node)
            return (line,) if line.text else ()
        first = node.start_mark.line + 1
        texts = node.value.rstrip("\n").split("\n") if node.value.strip() else []
        return tuple(
            Text(text, Place(self.name, row + 1, len(self.lines[row]) - len(text) + 1))
            for row, text in enumerate(texts, first)
        )

    def _quoted_lines(self, node: ScalarNode) -> tuple[Text, ...]:
        """As programs write a text of several lines. All are placed along its first."""
        whole = Text(node.value, self.place(node))
        lines = re.finditer(r"[^\r\n]+", whole.text)
        return tuple(Text(line[0], whole.at(line.start() + 1)) for line in lines)

    def _listed_lines(self, node: SequenceNode) -> Iterator[Text]:
        row = node.start_mark.line
        for item in node.value:
            for above in range(row, item.start_mark.line + 1):
                if comment := self.comment(above, item if above == item.end_mark.line else None):
                    yield Text(comment, Place(self.name, above + 1, 1))
            row = item.end_mark.line + 1
            yield self._line(item)

    def _line(self, node: Node | None) -> Text:
        if node is None:
            return Text("")
        if not isinstance(node, ScalarNode):
            self.refuse(node, "YAML reads this line as keys or a list", USE_BLOCK)
            return Text("", self.place(node))
        if node.value and (node.style == ">" or node.start_mark.line != node.end_mark.line):
            self.refuse(node, "YAML would join these lines into one", USE_BLOCK)
            return Text("", self.place(node))
        text = self.text(node)
        start = self.place(node)
        quoted = bool(node.style) or text != node.value
        return Text(text, Place(self.name, start.line, start.column + quoted))

    def comment(self, row: int, after: Node | None = None) -> str:
        """The comment on a line (counted from 0), past the end of a node."""
        found = _COMMENT.search(self.lines[row], after.end_mark.column if after else 0)
        return found[0] if found else ""
