"""What the grammar makes of some tokens, before any meaning is built from it."""

from typing import NamedTuple

from msgspec import Struct

END = "$END"
Stack = tuple[int, ...]
"""The states of an LALR parser that is under way."""


class Part(NamedTuple):
    """`tokens[start:end]`, as one terminal."""

    terminal: str
    start: int
    end: int
    meaning: str = ""


class Reading(Struct, frozen=True):
    rule: str
    parts: dict[str, list[Part]]
    sequence: list[Part]
    """The same parts, in order."""
    extras: "list[Reading]"
    """The setting before a clause and the tails after it."""
    cost: int = 0
