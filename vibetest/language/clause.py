"""One reading of a clause, as the functions that build steps see it."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from vibetest.language import grammar, lists, values
from vibetest.language.line import Span, SpanKind
from vibetest.language.names import Use, is_capitalised, is_prose
from vibetest.language.parts import Part, Reading
from vibetest.language.refusals import Misfit, Unclear
from vibetest.language.targets import Named, lengthened, read_target
from vibetest.language.tokens import Token, keys
from vibetest.model.checks import Expected
from vibetest.model.placeholders import PLACEHOLDER
from vibetest.model.steps import Step
from vibetest.model.targets import Target

Builder = Callable[["Clause"], Step | Sequence[Step]]
B = TypeVar("B", bound=Builder)
BUILDERS: dict[str, Builder] = {}

_LABEL_OPENERS = frozenset({"VERIFY", "_TEXT_OF"})
_MAY_END_A_NAME = frozenset({"place", "purpose", "remark", "manner", "on_screen", "of_dialog"})
_NOISE = frozenset({"SUBJECT", "PERSONA", "_ADVERB", "_NEXT"})
_MARKED_BY_RULES = grammar.SLOTS - {"PERSONA"} | {"QUOTE", *grammar.NUMBERS}
_MAY_GO_ON_A_NAME = frozenset({"VISIBLE", "STATE", "NOT", "NEVER", "_STILL"})
_FILLERS = frozenset({"_SOME_TEXT", "_AN_OPTION", "_A_LINE", "_A_TEXT"})


def rule(builder: B) -> B:
    """Make this function the meaning of the grammar rule of the same name."""
    BUILDERS[builder.__name__] = builder
    return builder


class Clause:
    def __init__(
        self,
        text: str,
        words: list[Token],
        reading: Reading,
        keyword: str = "",
        previous: Target | None = None,
    ) -> None:
        self.text, self.words, self.reading, self.parts = text, words, reading, reading.parts
        self.keyword = keyword
        """The line's Gherkin keyword."""
        self.previous = previous
        """What "it" stands for."""
        self.spans: list[Span] = []

    def __contains__(self, terminal: str) -> bool:
        return terminal in self.parts

    def has_tail(self, rule: str) -> bool:
        return rule in [extra.rule for extra in self.reading.extras]

    def meaning(self, terminal: str, index: int = 0) -> str:
        parts = self.parts.get(terminal)
        return parts[index].meaning if parts else ""

    def run(self, terminal: str, index: int = 0) -> list[Token]:
        part = self.parts[terminal][index]
        return self.words[part.start : part.end]

    def said(self, terminal: str) -> str:
        """The terminal's words in lower case; empty if the reading has none."""
        return " ".join(keys(self.run(terminal))) if terminal in self.parts else ""

    def mark(self, words: list[Token], kind: SpanKind) -> None:
        inset = words[0].inset if kind == "expected" and len(words) == 1 else 0
        if kind == "expected" and len(words) == 1 and words[0].key == "?":
            kind = "blank"
        self.spans.append(Span(words[0].start + inset, words[-1].end - inset, kind))

    def mark_keywords(self) -> None:
        for terminal, start, end, _ in self.reading.sequence:
            if terminal not in _MARKED_BY_RULES:
                kind: SpanKind = "noise" if terminal in _NOISE else "verb"
                self.spans.append(Span(self.words[start].start, self.words[end - 1].end, kind))

    def unmark_expected(self) -> None:
        """For a name that is held to the standard of a check, but is no expected value itself."""
        self.spans[:] = [
            span._replace(kind="target") if span.kind == "expected" else span for span in self.spans
        ]

    def unclear(self, message: str, terminal: str, advice: str) -> Unclear:
        return Unclear(message, self.run(terminal)[0].start, advice)

    def named(self, use: Use, terminal: str = "TARGET", index: int = 0) -> Named:
        part = self.parts[terminal][index]
        named = self._name(self.words[part.start : part.end], use)
        if named.name and not (named.target.quoted or named.noun or named.target.anchor):
            self._check_ended(part)
        return self._lengthened(named, part)

    def target(self, use: Use, terminal: str = "TARGET", index: int = 0) -> Target:
        return self.named(use, terminal, index).target

    def optional(self, use: Use, terminal: str = "TARGET") -> Target | None:
        return self.target(use, terminal) if terminal in self.parts else None

    def listed(self, use: Use, *, plural: bool = False, joins: str = "and") -> list[Named]:
        """The targets of `"A", "B" and "C"`. Bare names are a list only if the sentence says so."""
        words = self.run("TARGET")
        if len(words) < 3 or lists.SEPARATORS.isdisjoint(keys(words)):
            return [self.named(use)]
        pieces, separators = lists.split(words)
        if ">" in separators and use is Use.TOUCH:
            pieces, separators = lists.split(words, frozenset({">"}))
            lists.check_path(pieces)
        elif not (plural or "then" in separators or lists.each_is_closed(pieces)):
            return [self.named(use)]
        if not all(pieces) or not separators <= {",", *joins.split()}:
            advice = "Give each its own line, or put the whole name in quotes."
            raise self.unclear("This doesn't say which of these is meant.", "TARGET", advice)
        if ">" not in separators and any(lists.opens_with_verb(piece) for piece in pieces[1:]):
            raise Misfit
        *others, last = (self._name(piece, use) for piece in pieces)
        if use is not Use.TOUCH:
            others = [lists.sharing(one, last) for one in others]
        return [*others, self._lengthened(last, self.parts["TARGET"][0], pieces[-1])]

    def value(self, terminal: str = "VALUE", index: int = 0) -> list[Token]:
        """A slot's tokens, unless the word taken as filler before them could be part of them."""
        part = self.parts[terminal][index]
        words = self.words[part.start : part.end]
        before = self._before(part)
        if before and before.terminal in _FILLERS and not words[0].inset:
            filler = self.words[before.start]
            if filler.text != "the" and not (is_prose(filler) and values.is_literal(words)):
                raise Misfit
        return words

    def entered(self, index: int = 0) -> list[Token]:
        """What goes into a named control. In `a valid code "1"`, that is the quoted text."""
        words = self.value("VALUE", index)
        if "TARGET" in self and len(words) > 1 and values.is_introduced(words):
            self.mark(words[:-1], "noise")
            return words[-1:]
        return words

    def typed(self, field: str | None = None, index: int = 0) -> str:
        words = self.entered(index)
        self.mark(words, "value")
        return values.typed(self.text, words, field)

    def expected(self, terminal: str = "VALUE") -> Expected:
        words = self.value(terminal)
        self.mark(words, "expected")
        return values.expected(self.text, words)

    def quoted(self, index: int = 0) -> str:
        words = self.run("QUOTE", index)
        self.mark(words, "value")
        return words[0].text

    def numbers(self) -> list[str]:
        words = [self.words[part.start] for part in self.parts["NUMBER"]]
        for word in words:
            self.mark([word], "value")
        return [values.number(word) for word in words]

    def seconds(self, terminal: str = "SECONDS") -> str | None:
        if terminal not in self.parts:
            return None
        words = self.run(terminal)
        self.mark(words, "value")
        return values.seconds(words[0], self.meaning("UNIT"))

    def placeholder(self) -> str | None:
        """The name in `as <name>`."""
        if "VALUE" not in self.parts:
            return None
        words = self.run("VALUE")
        plainly = self.said("_REMEMBER").startswith("remember") and words[0].text.isidentifier()
        match = PLACEHOLDER.fullmatch(f"<{words[0].text}>" if plainly else words[0].text)
        if len(words) > 1 or not match or not match[1]:
            raise self.unclear("This needs a name to keep it under.", "VALUE", "Write as <name>.")
        self.mark(words, "value")
        return match[1]

    def _name(self, words: list[Token], use: Use) -> Named:
        if len(words) == 1 and words[0].text == "it" and not words[0].inset:
            if self.previous is None:
                raise Unclear("“it” stands for nothing here.", words[0].start, "Write the name.")
            self.mark(words, "target")
            return Named(self.previous, [])
        named = read_target(self.text, words, use)
        if use.expected and named.name and not named.target.by_id:
            self.mark(named.name, "expected")
        else:
            self.mark(words, "target")
        return named

    def _check_ended(self, part: Part) -> None:
        """A bare name runs on until a real verb: `Buy now should…`, `I see Page not found`."""
        after = next((one for one in self.reading.sequence if one.start == part.end), None)
        if after and after.terminal == "BE" and "_SEE" in self:
            raise Misfit
        if after is None or after.terminal not in _MAY_GO_ON_A_NAME:
            return
        word = self.words[after.start].text
        is_verb = word.islower() and (word.endswith("s") or "n't" in word.replace("’", "'"))
        if "_SEE" in self or not (is_verb or word in ("still", "never", "cannot", "no")):
            raise Misfit

    def _before(self, part: Part) -> Part | None:
        index = self.reading.sequence.index(part)
        return self.reading.sequence[index - 1] if index else None

    def _lengthened(self, named: Named, part: Part, words: list[Token] | None = None) -> Named:
        """Add the readings in which the words around the slot are more of the name."""
        target = named.target
        if target.quoted or not (named.name or named.noun):
            return named
        more = [] if words else self._with_opener(named, part)
        start, end = (words or self.words[part.start :])[0].start, part.end
        for extra in self.reading.extras:
            if extra.sequence[0].start == end and extra.rule in _MAY_END_A_NAME:
                end = extra.sequence[-1].end
                more.append(Target(self.text[start : self.words[end - 1].end]))
        more = [one for one in more if '"' not in one.name]
        return replace(named, target=lengthened(target, more)) if more else named

    def _with_opener(self, named: Named, part: Part) -> list[Target]:
        """`Tap On Hold`, `Confirm password is empty`: the capital may be a label's."""
        before = self._before(part)
        if before is None:
            return []
        opens = before.terminal in _LABEL_OPENERS
        lead = self.words[before.start if opens else before.end - 1]
        if not (is_capitalised(lead) and (opens or before.end > 1)) or lead.text in ("The", "I"):
            return []
        if before.terminal == "_TEXT_OF" and not named.noun:
            raise Misfit
        whole = Target(self.text[lead.start : self.words[part.end - 1].end])
        if not named.name or named.article or named.target.anchor:
            return [whole]
        return [whole, Target(self.text[lead.start : named.name[-1].end], role=named.target.role)]
