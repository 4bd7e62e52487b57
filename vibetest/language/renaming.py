"""Changing a target's name in a line, and nothing else."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from msgspec import Struct, structs

from vibetest.language.parse import parse_line
from vibetest.language.refusals import Unclear
from vibetest.language.tokens import lead_in, quote, tokenize
from vibetest.model.checks import Count, InOrder, See
from vibetest.model.targets import Target

_MOST_MENTIONS = 6


def mentions(line: str, name: str) -> list[tuple[int, int]]:
    """Where a name stands in a line, as whole words or a whole quoted text."""
    try:
        words = tokenize(line, lead_in(line)[0])
    except Unclear:
        return []
    found = []
    for index, first in enumerate(words):
        for last in words[index : index + len(name)]:
            text = first.text if last is first else line[first.start : last.end]
            if _same(text, name):
                found.append((first.start, last.end))
                break
    return found


def rename_target(line: str, old: str, new: str, flows: tuple[str, ...] = ()) -> str:
    """The line with each target called `old` called `new`. Its expected texts stay as they are.

    A change counts only if the line then reads as the same steps but for that name.
    """
    steps = parse_line(line, flows).steps
    wanted = _renamed(steps, old, new)
    if wanted != _renamed(steps, old, None):
        for changed in _edits(line, mentions(line, old)[:_MOST_MENTIONS], new):
            if _renamed(parse_line(changed, flows).steps, new, new) == _renamed(wanted, new, new):
                return changed
    return line


def _same(one: str, other: str) -> bool:
    return _folded(one) == _folded(other)


def _folded(name: str) -> list[str]:
    return name.casefold().replace("’", "'").rstrip(":* ").split()


def _edits(line: str, places: list[tuple[int, int]], new: str) -> Iterator[str]:
    """Each choice of mentions, rewritten: first with quotes only where there were some."""
    for count in range(len(places), 0, -1):
        for chosen in combinations(places, count):
            for always_quote in (False, True):
                changed = line
                for start, end in reversed(chosen):
                    quoted = always_quote or bool(tokenize(line[start:end])[0].inset)
                    changed = changed[:start] + (quote(new) if quoted else new) + changed[end:]
                yield changed


def _renamed(value: Any, old: str, new: str | None, expected: bool = False) -> Any:
    """Steps with the name changed, less what quotes and longer readings add."""
    if isinstance(value, tuple):
        return tuple(_renamed(item, old, new, expected) for item in value)
    if isinstance(value, Target):
        readings = (value,) if expected and not value.by_id else (*value.longer, value)
        named = next((one for one in readings if _same(one.name, old)), value)
        changes = new is not None and _same(named.name, old) and (named.by_id or not expected)
        name, anchor = new if changes else named.name, _renamed(named.anchor, old, new)
        return structs.replace(named, name=name, anchor=anchor, quoted=False, longer=())
    if isinstance(value, Struct):
        sought = isinstance(value, See | InOrder | Count)
        parts = zip(value.__struct_fields__, structs.astuple(value), strict=True)
        return structs.replace(
            value, **{key: _renamed(part, old, new, sought) for key, part in parts}
        )
    return value
