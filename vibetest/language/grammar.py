"""Every way that the grammar can read some tokens, cheapest first.

Any word may be a keyword or part of a name, so the lexer can't decide alone. It walks lark's LALR
table to find the ways of tagging the words that the grammar accepts, and lark then parses each.
Readings depend only on a line's shape (its keywords, and the kinds of its other tokens), so lines
that differ in their names and numbers share them.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from vibetest.language.parts import END, Part, Reading, Stack
from vibetest.language.tokens import FILLED, NUMBER, QUOTED, QUOTED_NUMBER, Token
from vibetest.language.words import FOLDER, NUMBER_WORDS, Phrase, synonyms

SLOTS = frozenset(
    {"TARGET", "OTHER", "VALUE", "UPPER", "TOLERANCE", "NAME", "ASIDE", "STEPS", "ANCHOR"}
    | {"PERSONA", "WORDS"}
)
NUMBERS = ("NUMBER", "SECONDS", "REPEATS", "AMOUNT")
_LONGEST_SLOT = {"PERSONA": 3, "WORDS": 3, "STEPS": 1000}
_MAY_BE_QUOTED = ("DIRECTION", "ORIENTATION", "KEY_NAME", "ON_OFF", "STATE")
_READINGS_KEPT = 24
_COST_OF_A_SLOT_TOKEN = 10

Shape = tuple[str, ...]


class Grammar:
    def __init__(self, *files: str) -> None:
        from vibetest.language.table import Table

        source = "\n".join((FOLDER / f"{name}.lark").read_text("utf-8") for name in files)
        named = set(re.findall(r"\b_?[A-Z][A-Z_]+\b", re.sub("//.*", "", source)))
        named = {name for name in named if name.lstrip("_") in synonyms()}
        self._table = Table(f"{source}\n%declare {' '.join(sorted(named))}\n", files[0])
        self._phrases = {name: synonyms()[name.lstrip("_")] for name in named}
        self._phrases |= {name: {(word,): ""} for name, word in self._table.literals.items()}
        self._tags = self._index()
        self.vocabulary = frozenset(word for phrase in self._tags for word in phrase)
        self._alike = self._representatives()
        self._longest = max(map(len, self._tags))
        self._shift = cache(self._table.shift)
        self._slots = cache(self._open_slots)
        self._read = lru_cache(maxsize=20_000)(self._read_shape)

    def read(self, tokens: list[Token]) -> list[Reading]:
        alike = self._alike
        return self._read(tuple([alike.get(one.key, one.kind) for one in tokens]))

    def _representatives(self) -> dict[str, str]:
        """One word for all that the grammar can't tell apart, so that they share their readings."""
        in_phrases = {word for phrase in self._tags if len(phrase) > 1 for word in phrase}
        alike = {word: word for word in in_phrases}
        firsts: dict[tuple[tuple[str, str], ...], str] = {}
        for word in self.vocabulary - in_phrases:
            alike[word] = firsts.setdefault(tuple(self._tags[word,]), word)
        return alike

    def _moves(self, shape: Shape) -> list[list[Part]]:
        """For each position, the parts that could start there."""
        moves = [
            [
                Part(terminal, start, end, meaning)
                for end in range(min(start + self._longest, len(shape)), start, -1)
                for terminal, meaning in self._tags.get(shape[start:end], ())
            ]
            for start in range(len(shape))
        ]
        return [*moves, []]

    def _onward(
        self, stack: Stack, at: int, moves: list[list[Part]]
    ) -> Iterator[tuple[Part, Stack, int]]:
        """Each part that the grammar takes next, the stack after it, and what it costs."""
        state = self._table.expects(stack)
        for part in moves[at]:
            if part.terminal in state and (shifted := self._shift(stack, part.terminal)):
                yield part, *shifted
        for slot, after, cost in self._slots(stack):
            each = 0 if slot == "STEPS" else _COST_OF_A_SLOT_TOKEN
            then = self._table.expects(after)
            for end in range(at + 1, min(at + _LONGEST_SLOT.get(slot, 24) + 1, len(moves))):
                at_end = end == len(moves) - 1
                if at_end or self._slots(after) or any(one.terminal in then for one in moves[end]):
                    yield Part(slot, at, end), after, cost + each * (end - at)

    def _open_slots(self, stack: Stack) -> list[tuple[str, Stack, int]]:
        slots = sorted(SLOTS.intersection(self._table.expects(stack)))
        return [(slot, *shifted) for slot in slots if (shifted := self._shift(stack, slot))]

    def _index(self) -> dict[Phrase, list[tuple[str, str]]]:
        tags: dict[Phrase, list[tuple[str, str]]] = {}
        for terminal, phrases in sorted(self._phrases.items()):
            for phrase, meaning in phrases.items():
                tags.setdefault(phrase, []).append((terminal, meaning))
                if terminal in _MAY_BE_QUOTED and len(phrase) == 1:
                    tags.setdefault((f'"{phrase[0]}',), [("QUOTE", "")]).append((terminal, meaning))
        for kind in (QUOTED, QUOTED_NUMBER):
            tags[kind,] = [("QUOTE", "")]
        for kind in (NUMBER, QUOTED_NUMBER, FILLED, *NUMBER_WORDS):
            names = ("SECONDS",) if kind == "a" else NUMBERS
            tags.setdefault((kind,), []).extend((name, "") for name in names)
        tags["?",] = [("AMOUNT", "")]
        return tags

    def _read_shape(self, shape: Shape) -> list[Reading]:
        moves = self._moves(shape)

        @cache
        def endings(stack: Stack, at: int) -> list[tuple[int, tuple[Part, ...]]]:
            if at == len(shape):
                ended = self._shift(stack, END)
                return [(ended[1], ())] if ended else []
            found = [
                (cost + rest_cost, (part, *rest))
                for part, after, cost in self._onward(stack, at, moves)
                for rest_cost, rest in endings(after, part.end)
            ]
            return sorted(found, key=lambda one: (one[0], len(one[1])))[:_READINGS_KEPT]

        return [self._table.parse(parts, cost) for cost, parts in endings(self._table.initial, 0)]


@cache
def clauses() -> Grammar:
    return Grammar("line", "touch", "input", "app", "device", "control", "checks")


@cache
def targets() -> Grammar:
    return Grammar("target")
