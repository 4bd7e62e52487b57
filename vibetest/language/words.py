"""The grammar's data: its synonyms and its guard words."""

import re
import tomllib
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from msgspec import Struct, convert

Phrase = tuple[str, ...]

_PACKAGE = Path(__file__).parent.parent
_INSTALLED = _PACKAGE / "grammar"
FOLDER = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent / "grammar"

_COMMA = re.compile(r"(?<!\{),")
_PIECE = re.compile(r"\([^)]*\)|\[[^\]]*\]|\S+")
_DOUBLES_ITS_END = re.compile(r"[^aeiou]+[aeiou][bgmnpt]")

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve"
NUMBER_WORDS = {word: str(number) for number, word in enumerate(_SMALL.split())} | {
    "a": "1",
    "fifteen": "15",
    "twenty": "20",
    "thirty": "30",
}


class Guards(Struct, frozen=True):
    """Each is explained in guards.toml."""

    changers: frozenset[str]
    qualifiers: frozenset[str]
    claims: frozenset[str]
    joints: frozenset[str]
    vague: frozenset[str]
    loose: frozenset[str]
    data: frozenset[str]
    unlabelled: frozenset[str]
    looks: frozenset[str]
    prepositions: frozenset[str]
    places: frozenset[str]
    containers: frozenset[str]
    overlays: frozenset[str]
    lists: frozenset[str]
    any_holder: frozenset[str]
    titles: frozenset[str]
    modals: frozenset[str]
    states: frozenset[str]
    idle_participles: frozenset[str]
    forms: frozenset[str]
    machines: frozenset[str]
    hardware: frozenset[str]
    closers: frozenset[str]
    answers: frozenset[str]
    other_apps: frozenset[str]
    permissions: frozenset[str]
    controls: frozenset[str]
    shown_as: frozenset[str]
    notices: frozenset[str]
    landmarks: frozenset[str]
    bars: frozenset[str]
    surfaces: frozenset[str]
    not_fields: frozenset[str]
    particle_verbs: frozenset[str]
    sorts: frozenset[str]
    holders: frozenset[str]
    modifiers: frozenset[str]
    internals: frozenset[str]
    outcomes: frozenset[str]
    unnaming: frozenset[str]
    lone_places: frozenset[str]
    attributes: frozenset[str]
    parts: frozenset[str]
    leads: frozenset[str]
    destinations: frozenset[str]
    verbs: frozenset[str]


def load(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))


@cache
def guards() -> Guards:
    return convert({name: words.split() for name, words in load("guards").items()}, Guards)


@cache
def verb_forms() -> frozenset[str]:
    return frozenset(form for verb in guards().verbs for form in inflected(verb))


@cache
def sorts_of_thing() -> frozenset[str]:
    """Words that stand for a choice without making it: Select country."""
    return guards().data | one_word("THING")


def is_a_kind(word: str) -> bool:
    """`button`, `message`: what a thing on the screen is, and not what it is called."""
    return word in one_word("ROLE") or word in one_word("NOUN")


@cache
def one_word(name: str) -> frozenset[str]:
    """The phrases of an entry of words.toml that are a single word."""
    return frozenset(phrase[0] for phrase in synonyms()[name] if len(phrase) == 1)


@cache
def synonyms() -> dict[str, dict[Phrase, str]]:
    """For each entry of words.toml, its phrases and what each means."""
    entries: dict[str, dict[Phrase, str]] = {}
    for name, entry in load("words").items():
        meanings = entry if isinstance(entry, dict) else {"": entry}
        entries[name] = {
            phrase: meaning
            for meaning, patterns in meanings.items()
            for pattern in _COMMA.split(patterns)
            for phrase in _expand(pattern, entries)
        }
    return entries


def _expand(pattern: str, entries: dict[str, dict[Phrase, str]]) -> list[Phrase]:
    choices = []
    for piece in _PIECE.findall(pattern):
        if piece[0] in "([":
            inner = [each for one in piece[1:-1].split("|") for each in _expand(one, entries)]
            choices.append([(), *inner] if piece[0] == "[" else inner)
        elif piece[0] == "{":
            choices.append([(",",)] if piece == "{,}" else list(entries[piece[1:-1]]))
        else:
            forms = inflected(piece[:-1]) if piece[0].isalpha() and piece[-1] == "+" else [piece]
            choices.append([(form.lower(),) for form in forms])
    return [sum(parts, ()) for parts in product(*choices)]


def inflected(verb: str) -> list[str]:
    """A regular verb with its -s and -ed forms."""
    if verb[-1] == "y" and verb[-2:-1] not in "aeiou":
        return [verb, f"{verb[:-1]}ies", f"{verb[:-1]}ied"]
    third = verb + ("es" if verb.endswith(("s", "x", "ch", "sh", "o")) else "s")
    doubled = verb[-1] if _DOUBLES_ITS_END.fullmatch(verb.rpartition("-")[2]) else ""
    return [verb, third, f"{verb.removesuffix('e')}{doubled}ed"]
