"""Keeping secrets out of events, trees and screenshots."""

import html
import json
import re
from difflib import SequenceMatcher
from typing import TypeVar, cast

from msgspec import Struct, structs

from vibetest.model.screen import Screen
from vibetest.model.targets import Role
from vibetest.model.text import MASK

_TELLING = 4
_LONGEST_START = 32
_PROSE = frozenset(
    {"text", "detail", "expected", "observed", "note", "message", "suggestions", "step"}
    | {"remembered", "failure", "failures", "lines"}
)
"""The fields of events that can hold an app's words. References and digests must stay whole."""
T = TypeVar("T")


class Secrets:
    """The secrets known so far. A hook or a person can add one in the middle of a run."""

    def __init__(self) -> None:
        self.values: tuple[str, ...] = ()
        self._pattern: re.Pattern[str] | None = None

    def add(self, secret: str) -> None:
        if not secret.strip() or secret in self.values:
            return
        self.values = (*self.values, secret)
        longest_first = sorted(self.values, key=len, reverse=True)
        forms = [form(value) for form in (_escaped, _regrouped, _cut) for value in longest_first]
        self._pattern = re.compile("|".join(filter(None, forms)), re.IGNORECASE)

    def mask(self, value: T) -> T:
        """A text or an event with every secret in it masked."""
        if self._pattern is None:
            return value
        if isinstance(value, str):
            return cast(T, self._pattern.sub(MASK, value))
        if isinstance(value, tuple):
            return cast(T, tuple(map(self.mask, value)))
        if isinstance(value, dict):
            return cast(T, {name: self.mask(text) for name, text in value.items()})
        if isinstance(value, Struct):
            names = _PROSE.intersection(value.__struct_fields__)
            return structs.replace(
                value, **{name: self.mask(getattr(value, name)) for name in names}
            )
        return value

    def written_in(self, source: str) -> list[str]:
        """Each secret as a page source spells it, drawn or not."""
        return self._pattern.findall(source) if self._pattern else []

    def shown_on(self, screen: Screen) -> list[str]:
        """The pieces of text that give a secret away, reformatted, mangled or in boxes too."""
        if self._pattern is None:
            return []
        plain = [one for one in screen.elements if not one.masked]
        texts = [text for one in plain for text in (one.text, one.label, one.hint) if text]
        pieces = [piece for text in texts for piece in self._pattern.findall(text)]
        pieces += [one.text for one in plain if one.role is Role.FIELD and self._is_near(one.text)]
        secrets = "\n".join(self.values).casefold()
        parts = [part for one in plain for part in _parts(one.text) if part.casefold() in secrets]
        joined = "\n".join(self._pattern.findall("".join(parts)))
        return pieces + [part for part in parts if part in joined]

    def _is_near(self, text: str) -> bool:
        """A field that lost a character or cut the rest off still gives most of a secret away."""
        return len(text) >= _TELLING and any(
            text in secret or SequenceMatcher(None, text[: 2 * len(secret)], secret).ratio() > 0.8
            for secret in self.values
        )


def _parts(text: str) -> list[str]:
    """What in a text could be one group of a secret that is drawn in several."""
    words = text.split()
    return [word for word in words if len(word) >= _TELLING or len(words) == 1]


def _escaped(secret: str) -> str:
    """A pattern for the secret as addresses, markup and JSON write it, however they are mixed."""
    return "".join(map(_letter, secret))


def _letter(letter: str) -> str:
    if letter.isascii() and letter.isalnum():
        return letter
    percent = "".join(f"%{byte:02x}" for byte in letter.encode(errors="replace"))
    forms = {percent, percent.replace("%", "%25"), html.escape(letter), f"&#{ord(letter)};"}
    once = json.dumps(letter)[1:-1]
    forms |= {letter, once, json.dumps(once)[1:-1], {" ": "+", "/": "\\/"}.get(letter, letter)}
    return f"(?:{'|'.join(map(re.escape, sorted(forms, key=len, reverse=True)))})"


def _regrouped(secret: str) -> str:
    """As a field regroups it: `4242 4242`."""
    return r"[\s().-]{0,2}".join(map(re.escape, re.sub(r"[\s().-]", "", secret)))


def _cut(secret: str) -> str:
    """Its start, where an app or one of our own messages has cut the rest off."""
    sizes = range(min(len(secret) - 1, _LONGEST_START), _TELLING - 1, -1)
    starts = [rf"{re.escape(secret[:size])}(?=…|\.\.\.)" for size in sizes]
    if len(secret) > _LONGEST_START:
        starts.append(rf"{re.escape(secret[:_LONGEST_START])}\S*")
    return "|".join(starts)
