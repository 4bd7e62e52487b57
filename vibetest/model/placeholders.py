"""`<name>` in a step: a table's column, a flow's parameter, a variable or a remembered value.

Values go in after a line is parsed, and in one pass, so no value is ever read as grammar or as
another placeholder. `\\<` stands for a plain `<`.
"""

import re
from collections.abc import Callable, Mapping
from enum import Enum
from typing import TypeVar, cast

from msgspec import Struct, structs

PLACEHOLDER = re.compile(r"\\<|<(\w(?:[\w .%$/()#-]*[\w.%$)#])?)>")
T = TypeVar("T")


def name_key(name: str) -> str:
    """Names match whatever their letter case and spacing. Mappings of values are keyed by this."""
    return " ".join(name.casefold().split())


def fill(value: T, values: Mapping[str, str]) -> T:
    """Put values into a text, a step or any part of one. Unknown names stay as written."""

    def replace(match: re.Match[str]) -> str:
        return "<" if match[1] is None else values.get(name_key(match[1]), match[0])

    return _map_text(value, lambda text: PLACEHOLDER.sub(replace, text))


def literal(value: T) -> T:
    """An app's own words, written so that `fill` gives them back."""
    return _map_text(value, lambda text: text.replace("<", "\\<"))


def names_in(value: object) -> list[str]:
    """The keys of the placeholders in a text, a step or any part of one, in order."""
    found: dict[str, None] = {}

    def collect(text: str) -> str:
        found.update((name_key(name), None) for name in PLACEHOLDER.findall(text) if name)
        return text

    _map_text(value, collect)
    return list(found)


def _map_text(value: T, change: Callable[[str], str]) -> T:
    if isinstance(value, str):
        return cast(T, change(value)) if "<" in value and not isinstance(value, Enum) else value
    if isinstance(value, tuple):
        return cast(T, tuple(_map_text(item, change) for item in value))
    if isinstance(value, Struct):
        parts = zip(value.__struct_fields__, structs.astuple(value), strict=True)
        changes = {name: _map_text(part, change) for name, part in parts if part}
        return structs.replace(value, **changes)
    return value
