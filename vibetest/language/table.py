"""lark's LALR parser for a grammar, fed with words that are already tagged."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

import platformdirs
from lark import Lark, Token, Tree
from lark.lexer import Lexer

from vibetest.language.parts import END, Part, Reading, Stack


class _Tagged(Lexer):
    def __init__(self, settings: object) -> None:
        pass

    def lex(self, parts: Sequence[Part]) -> Iterator[Token]:  # type: ignore[override]
        return (Token(part.terminal, part) for part in parts)


class Table:
    def __init__(self, source: str, name: str) -> None:
        """lark keeps the table in the user's cache, and builds it anew when the source changes."""
        folder = platformdirs.user_cache_path("vibetest")
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        kept = str(folder / f"grammar-{name}.cache")
        self._lark: Any = Lark(
            source, parser="lalr", lexer=_Tagged, strict=True, keep_all_tokens=True, cache=kept
        )
        table = self._lark.parse_interactive(()).parser_state.parse_conf
        self._states, self._final = table.states, table.end_state
        self.initial: Stack = (table.start_state,)
        self.literals: dict[str, str] = {
            terminal.name: terminal.pattern.value for terminal in self._lark.terminals
        }

    def expects(self, stack: Stack) -> Collection[str]:
        """The terminals and rules that may come next."""
        state: Collection[str] = self._states[stack[-1]]
        return state

    def shift(self, stack: Stack, terminal: str) -> tuple[Stack, int] | None:
        """The stack after a terminal, and the cost of the rules that it completes."""
        cost = 0
        while entry := self._states[stack[-1]].get(terminal):
            _, action = entry
            if isinstance(action, int):
                return (*stack, action), cost
            cost -= action.options.priority or 0
            stack = stack[: len(stack) - len(action.expansion)]
            stack = (*stack, self._states[stack[-1]][action.origin.name][1])
            if terminal == END and stack[-1] == self._final:
                return stack, cost
        return None

    def parse(self, parts: Sequence[Part], cost: int) -> Reading:
        return _flatten(self._lark.parse(parts), cost)


def _flatten(tree: Tree[Token], cost: int = 0) -> Reading:
    """A tree as its parts, under the name of its innermost rule."""
    rule, extras = str(tree.data), []
    sequence: list[Part] = []
    for child in tree.children:
        if isinstance(child, Token):
            sequence.append(child.value)
        elif child.data in ("setting", "repeat", "extra"):
            extras.append(_flatten(child))
        else:
            inner = _flatten(child)
            rule = inner.rule
            sequence += inner.sequence
            extras += inner.extras
    parts: dict[str, list[Part]] = {}
    for part in sequence:
        parts.setdefault(part.terminal, []).append(part)
    return Reading(rule, parts, sequence, extras, cost)
