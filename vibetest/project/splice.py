"""Changing the top-level keys of a YAML file, leaving every other byte as it was."""

import codecs
import json
import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from yaml import MappingNode, Node, ScalarNode

from vibetest.model.faults import refusal
from vibetest.model.folder import LINE_END, decode
from vibetest.project.yaml_file import YamlFile

_SAFE_IN_LIST = re.compile(r"\w([\w ./-]*\w)?")
_TYPED = re.compile(r"[\d.]+|true|false|null", re.IGNORECASE)
_SAFE = re.compile(r"[\w$./(](?!.*(:\s|\s#|[\t\\]))(.*[^\s:])?")


class Block(Struct, frozen=True):
    """Lines to write as a `|` block."""

    text: str


Value = str | bool | int | float | Block | Sequence[str] | Mapping[str, "Value"]


def splice(
    name: str, data: bytes, changes: Mapping[str, Value | None], order: Sequence[str]
) -> bytes:
    """Set keys, or with None remove them. A new key goes where `order` puts it."""
    file = YamlFile(name, data)
    if isinstance(file.root, MappingNode) and file.root.flow_style:
        advice = "Write each key on a line of its own, with no braces around the file."
        raise refusal("vibetest can't write to a file in braces", file.place(file.root), advice)
    ends = LINE_END.findall(decode(data, name))
    newline = ends[0] if ends else "\n"
    chunks = [line + end for line, end in zip(file.lines, [*ends, ""], strict=True)]
    if chunks[-1]:
        chunks[-1] += newline
    entries = {key.casefold(): nodes for key, *nodes in file.entries(file.root)}
    margin = " " * file.root.start_mark.column if file.root else ""
    added: dict[int, list[str]] = {}
    for key in (key for key in order if key in changes):
        value = changes[key]
        if key in entries:
            first, last = entries[key][0].start_mark.line, _last_row(entries[key][1])
            lines = _rewritten(file, key, entries[key][1], range(first, last + 1), value, margin)
            chunks[first : last + 1] = [_joined(lines, newline)] + [""] * (last - first)
        elif value is not None:
            before = [entries[other][1] for other in order[: order.index(key)] if other in entries]
            top = file.root.start_mark.line if file.root else len(chunks)
            row = max((_last_row(node) + 1 for node in before), default=top)
            added.setdefault(row, []).extend(_entry(key, value, margin))
    for row in sorted(added, reverse=True):
        chunks.insert(row, _joined(added[row], newline))
    return codecs.BOM_UTF8 * data.startswith(codecs.BOM_UTF8) + "".join(chunks).encode()


def _joined(lines: list[str], newline: str) -> str:
    return "".join(line + newline for line in lines)


def _rewritten(
    file: YamlFile, key: str, old: Node, rows: range, value: Value | None, margin: str
) -> list[str]:
    comments = dict(_comments(file, old, rows))
    if value is None:
        return [margin + comment for comment in comments.values()]
    first_line = file.block(old)[:1] if isinstance(old, ScalarNode) and old.style == "|" else ()
    indent = first_line[0].place.column - 1 - len(margin) if first_line else 2
    lines = _entry(key, value, margin, indent if 0 < indent < 10 else 2)
    if beside := comments.pop(rows[0], ""):
        gap = file.lines[rows[0]].removesuffix(beside)
        lines[0] += gap[len(gap.rstrip()) :].rjust(2) + beside
    kept = value.text if isinstance(value, Block) else ""
    return [margin + comment for comment in comments.values() if comment not in kept] + lines


def _comments(file: YamlFile, node: Node, rows: range) -> Iterator[tuple[int, str]]:
    last_on: dict[int, Node] = {}
    inside: set[int] = set()
    for scalar in _scalars(node):
        if scalar.style in ("|", ">"):
            inside.update(range(scalar.start_mark.line + 1, _last_row(scalar) + 1))
        else:
            inside.update(range(scalar.start_mark.line, scalar.end_mark.line))
            last_on[scalar.end_mark.line] = scalar
    for row in rows:
        if row not in inside and (comment := file.comment(row, last_on.get(row))):
            yield row, comment


def _scalars(node: Node) -> Iterator[ScalarNode]:
    if isinstance(node, ScalarNode):
        yield node
        return
    for item in node.value:
        for child in item if isinstance(item, tuple) else (item,):
            yield from _scalars(child)


def _last_row(node: Node) -> int:
    """YAML's own end marks run on past blank lines and comments."""
    if isinstance(node, ScalarNode) and node.style == "|":
        text = str(node.value).rstrip("\n")
        return int(node.start_mark.line + (text.count("\n") + 1 if text else 0))
    if isinstance(node, ScalarNode) or getattr(node, "flow_style", False):
        folded = getattr(node, "style", "") == ">" and node.end_mark.column == 0
        return int(node.end_mark.line - folded)
    last = node.value[-1]
    return _last_row(last[1] if isinstance(last, tuple) else last)


def _entry(key: str, value: Value, margin: str, indent: int = 2) -> list[str]:
    head, inner = f"{margin}{_scalar(key)}:", margin + " " * indent
    if isinstance(value, Block):
        body = [inner + line if line.strip() else "" for line in value.text.split("\n")]
        indented = next((line[len(inner)].isspace() for line in body if line), False)
        return [f"{head} |{indent if indented else ''}", *(body if any(body) else [])]
    if isinstance(value, str | bool | int | float):
        return [f"{head} {_scalar(value)}"]
    if isinstance(value, Mapping):
        lines = [line for name, item in value.items() for line in _entry(name, item, inner)]
        return [head, *lines] if lines else [f"{head} {{}}"]
    if all(map(_SAFE_IN_LIST.fullmatch, value)):
        return [f"{head} [{', '.join(value)}]"]
    return [head, *(f"{inner}- {_scalar(item)}" for item in value)]


def _scalar(value: str | bool | int | float) -> str:
    if isinstance(value, str) and _SAFE.fullmatch(value) and not _TYPED.fullmatch(value):
        return value
    return json.dumps(value, ensure_ascii=False)
