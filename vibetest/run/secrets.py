"""Keeping secrets out of events, trees and screenshots."""

import json
import re
from difflib import SequenceMatcher
from typing import TypeVar, cast
from urllib.parse import quote, quote_plus

from msgspec import Struct, structs

from vibetest.model.screen import Screen
from vibetest.model.targets import Role

MASK = "•••"
_TELLING = 4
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
        forms = {form for value in self.values for form in _forms(value)}
        self._pattern = re.compile("|".join(sorted(forms, key=len, reverse=True)), re.IGNORECASE)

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

    def shown_on(self, screen: Screen) -> list[str]:
        """The pieces of text that give a secret away, reformatted, mangled or in boxes too."""
        if self._pattern is None:
            return []
        plain = [one for one in screen.elements if not one.masked]
        texts = [text for one in plain for text in (one.text, one.label, one.hint) if text]
        pieces = [piece for text in texts for piece in self._pattern.findall(text)]
        pieces += [one.text for one in plain if one.role is Role.FIELD and self._is_near(one.text)]
        keys = "".join(one.text for one in plain if len(one.text) == 1)
        return pieces + [key for piece in self._pattern.findall(keys) for key in piece]

    def _is_near(self, text: str) -> bool:
        """A field that lost a character or cut the rest off still gives most of a secret away."""
        return len(text) >= _TELLING and any(
            text in secret or SequenceMatcher(None, text[: 2 * len(secret)], secret).ratio() > 0.8
            for secret in self.values
        )


def _forms(secret: str) -> set[str]:
    """Patterns for the secret as logs escape it, and as a field regroups it: `4242 4242`."""
    escaped = {secret, quote(secret, safe=""), quote_plus(secret), json.dumps(secret)[1:-1]}
    regrouped = r"[\s().-]{0,2}".join(map(re.escape, re.sub(r"[\s().-]", "", secret)))
    return {*map(re.escape, escaped), regrouped} - {""}
