"""A line's clauses: `A and then B`, `If X appears, …`, `On Android, …` and calls of flows."""

from contextlib import suppress

from vibetest.language import grammar
from vibetest.language.build import Built, build
from vibetest.language.clause import Clause
from vibetest.language.flows import call_flow
from vibetest.language.line import Span
from vibetest.language.names import Use
from vibetest.language.refusals import Ambiguous, Misfit, NotAStep, Unclear
from vibetest.language.tails import conditional, last_target
from vibetest.language.tokens import Token
from vibetest.language.words import guards
from vibetest.model import steps as s
from vibetest.model.checks import InOrder, See
from vibetest.model.platforms import Platform
from vibetest.model.targets import Target

MOST_FRAMES = 3
MOST_STEPS = 200
_MOST_TRIES = 200
_CONNECTORS = frozenset({",", ";", ".", ">", "and", "then", "&"})
_FRAME_OPENERS = frozenset({"if", "in", "only", "on", "for", "android", "ios", "web"})


class Sentence:
    def __init__(self, text: str, keyword: str, flows: tuple[str, ...]) -> None:
        self.text, self.keyword, self.flows = text, keyword, flows
        self.tries = 0

    def read(self, words: list[Token], previous: Target | None = None, depth: int = 0) -> Built:
        if words[0].key in _FRAME_OPENERS and (framed := self._frame(words, depth)):
            return framed
        refusal = None
        for start, end in _joins(words):
            try:
                left = self._clause(words[:start], previous)
            except Misfit:
                continue
            if whole := self._whole(left, words, previous):
                return whole
            try:
                right = self.read(words[end:], left.topic, depth)
            except Ambiguous:
                raise
            except Misfit as misfit:
                refusal = refusal or _about(misfit, words[end])
                continue
            _check_join(left, words[start - 1 : end + 1], right)
            return _joined(left, words[start:end], right)
        try:
            return self._clause(words, previous)
        except Ambiguous:
            raise
        except Misfit as misfit:
            raise refusal or misfit from None

    def _whole(self, left: Built, words: list[Token], previous: Target | None) -> Built | None:
        """What only looks like two clauses: a flow with "and" in its name, or a check's list."""
        joined = tuple(flow for flow in self.flows if " and " in flow or "," in flow)
        with suppress(Misfit):
            if joined and (called := call_flow(self.text, words, joined)):
                return called
        with suppress(Misfit):
            if isinstance(left.steps[-1], See):
                whole = self._clause(words, previous)
                sees = any(word.key in ("see", "sees") for word in words)
                return whole if isinstance(whole.steps[0], InOrder) or not sees else None
        return None

    def _clause(self, words: list[Token], previous: Target | None) -> Built:
        self.tries += 1
        if self.tries > _MOST_TRIES:
            advice = "Give each step its own line."
            raise Ambiguous("This line can be read in too many ways.", words[0].start, advice)
        refusal = None
        if self.flows:
            try:
                if called := call_flow(self.text, words, self.flows):
                    return called
            except Ambiguous:
                raise
            except Unclear as unclear:
                refusal = unclear
        try:
            return build(self.text, words, self.keyword, previous)
        except Misfit:
            if refusal:
                raise refusal from None
            raise

    def _frame(self, words: list[Token], depth: int) -> Built | None:
        refusal = None
        readings = grammar.clauses().read(words)
        frames = [one for one in readings if one.rule in ("if_appears", "on_platform")]
        for reading in frames:
            if depth >= MOST_FRAMES:
                why = f"Conditions go at most {MOST_FRAMES} deep."
                raise Ambiguous(why, words[0].start, "Put the inner steps in a flow.")
            clause = Clause(self.text, words, reading)
            try:
                return self._framed(clause, depth)
            except Ambiguous:
                raise
            except Misfit as misfit:
                inner = NotAStep(clause.run("STEPS")[0].start)
                refusal = refusal or (misfit if isinstance(misfit, Unclear) else inner)
        if refusal:
            raise refusal
        return None

    def _framed(self, clause: Clause, depth: int) -> Built:
        step: s.Step
        if "TARGET" in clause:
            target = Clause(self.text, clause.words, clause.reading).target(Use.TOUCH)
            inner = self.read(clause.run("STEPS"), target, depth + 1)
            step = conditional(clause, inner.steps)
        else:
            inner = self.read(clause.run("STEPS"), None, depth + 1)
            platforms = dict.fromkeys(Platform(part.meaning) for part in clause.parts["PLATFORM"])
            step = s.OnPlatform(tuple(platforms), tuple(inner.steps))
        clause.mark_keywords()
        return Built([step], clause.spans + inner.spans)


def _check_join(left: Built, around: list[Token], right: Built) -> None:
    """`around` is the connecting words, with the word before them and the word after."""
    last, opener = left.steps[-1], around[-1]
    open_ended = isinstance(last, s.Tap) and not around[0].inset and not last.target.role
    by_and = [word.key for word in around[1:-1]] in (["and"], ["&"])
    if open_ended and by_and and opener.text.istitle() and opener.key in guards().verbs:
        advice = "Put the name in quotes, or give each step its own line."
        raise Ambiguous("This could be one name or two steps.", around[1].start, advice)
    if isinstance(right.steps[0], s.IfAppears | s.OnPlatform) and opener.key not in _FRAME_OPENERS:
        advice = "Put the condition first, or give each step its own line."
        raise Ambiguous("This doesn't say which steps the condition is for.", opener.start, advice)
    if left.set_in and last_target(right.steps[:1]):
        advice = "Give each step its own line, with its own place."
        raise Ambiguous("This doesn't say which steps the place is for.", opener.start, advice)
    if len(left.steps) + len(right.steps) > MOST_STEPS:
        raise Ambiguous(f"A line has at most {MOST_STEPS} steps.", opener.start, "Split it.")


def _joined(left: Built, join: list[Token], right: Built) -> Built:
    steps = [*left.steps, *right.steps]
    if left.steps[-1] == s.Close() and right.steps[0] in (s.Launch(), s.Restart()):
        steps = [*left.steps[:-1], s.Restart(), *right.steps[1:]]
    noise = [Span(word.start, word.end, "noise") for word in join]
    return Built(steps, [*left.spans, *noise, *right.spans])


def _joins(words: list[Token]) -> list[tuple[int, int]]:
    """Each run of connecting words that has something on both sides."""
    runs: list[tuple[int, int]] = []
    for index, word in enumerate(words):
        if word.key in _CONNECTORS:
            continues = runs and runs[-1][1] == index
            runs.append((runs.pop()[0] if continues else index, index + 1))
        elif word.key == "should" and index > 1 and words[index - 1].text == "I":
            runs.append((index - 1, index - 1))
    return [(start, end) for start, end in runs if start > 0 and end < len(words)]


def _about(misfit: Misfit, word: Token) -> Unclear | None:
    """What to say of a later clause, if its first word shows that it is one."""
    if isinstance(misfit, Unclear):
        return misfit
    return NotAStep(word.start) if word.text in guards().verbs or word.text == "I" else None
