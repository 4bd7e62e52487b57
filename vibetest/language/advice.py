"""What to tell someone whose line can't be read."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Literal

from msgspec.structs import astuple

from vibetest.language import grammar
from vibetest.language.words import guards, load
from vibetest.model.steps import Step, Toggle

_WORD = re.compile(r'"[^"]*"|“[^”]*”|<[^>]*>|([A-Za-z]{2,})')
_MOST_MENDS = 6
_LONGEST_MENDED = 200
_QUOTED = re.compile(r'["“]([^"“”]*)["”]')
_LONGEST_ADVISED = 300
_ON_THE_DEVICE = {
    r"(?:dark|night) (?:mode|theme)": "Switch the device to {theme} mode",
    r"location(?: services)?|gps": "{grant} the location permission",
    r"bluetooth|do not disturb|battery saver|low power mode": 'Ask a person to "Turn {way} {name}"',
}


@cache
def _patterns() -> dict[str, dict[str, str]]:
    return load("advice")


def advice_for(clause: str, table: Literal["first", "otherwise"]) -> str | None:
    """The advice of grammar/advice.toml for these words, with the writer's own names in it."""
    clause = clause.strip().rstrip(".")[:_LONGEST_ADVISED]
    masked = _QUOTED.sub(lambda text: f'"{"_" * len(text[1])}"', clause)
    for pattern, advice in _patterns()[table].items():
        if found := re.search(pattern, masked, re.IGNORECASE):
            return advice.format(*(clause[slice(*span)] for span in found.regs))
    return None


def not_a_step(clause: str) -> str:
    clause = clause.strip()
    shown = clause if len(clause) <= 60 else f"{clause[:59]}…"
    return f"“{shown}” isn't something that can be done or checked as written."


def other_meaning(step: Step) -> str | None:
    """For `Turn on dark mode`, which is the app's own switch: how to write the phone's setting."""
    if not isinstance(step, Toggle) or step.target.quoted or step.target.role:
        return None
    name, off = step.target.name, step.on is False
    for pattern, line in _ON_THE_DEVICE.items():
        if re.fullmatch(pattern, name, re.IGNORECASE):
            theme, grant, way = ("light", "Deny", "off") if off else ("dark", "Grant", "on")
            meant = line.format(theme=theme, grant=grant, way=way, name=name)
            return f"This is a switch in the app. For the phone's own setting, write `{meant}`."
    return None


def near_misses(text: str, flows: tuple[str, ...]) -> Iterator[tuple[re.Match[str], str]]:
    """Unknown words outside quotes, each with a word of the grammar or a flow that is close."""
    return islice(_near_misses(text, flows), _MOST_MENDS if len(text) <= _LONGEST_MENDED else 0)


def _near_misses(text: str, flows: tuple[str, ...]) -> Iterator[tuple[re.Match[str], str]]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    known = grammar.clauses().vocabulary | set(re.findall(r"[a-z]+", " ".join(flows).lower()))
    choices = sorted(word for word in known if word.isalpha() and len(word) > 1)
    english = frozenset().union(*astuple(guards()), grammar.targets().vocabulary)
    for word in _WORD.finditer(text):
        typed = (word[1] or "").lower()
        if not typed or typed in known or typed in english:
            continue
        most = 2 if len(typed) > 6 else 1
        near = process.extract(typed, choices, scorer=OSA.distance, score_cutoff=most, limit=12)
        near.sort(key=lambda one: (one[1], sorted(one[0]) != sorted(typed), one[0][0] != typed[0]))
        for meant, _, _ in near[:3]:
            yield word, meant.capitalize() if word[1][0].isupper() else meant
