"""A line's clauses: `A and then B`, `If X appears, …`, `On Android, …` and calls of flows."""

from msgspec.structs import replace

from vibetest.language import grammar
from vibetest.language.build import Built, build, conditional, last_target, mark_keywords
from vibetest.language.clause import Clause
from vibetest.language.flows import call_flow
from vibetest.language.line import Span
from vibetest.language.names import Use, is_capitalised
from vibetest.language.refusals import Ambiguous, Misfit, Unclear
from vibetest.language.tokens import Token
from vibetest.language.words import synonyms
from vibetest.model import steps as s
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
        if _CONNECTORS.isdisjoint([word.key for word in words]):
            return self._clause(words, previous)
        refusal = None
        for start, end in _joins(words):
            try:
                left = self._clause(words[:start], previous)
            except Misfit:
                continue
            try:
                right = self.read(words[end:], last_target(left.steps) or previous, depth)
            except Ambiguous:
                raise
            except Misfit as misfit:
                refusal = refusal or _about(misfit, words[end])
                continue
            if called := self._flow_named_so(words):
                return called
            return self._joined(left, words[start:end], words[end], right)
        try:
            return self._clause(words, previous)
        except Ambiguous:
            raise
        except Misfit:
            if refusal:
                raise refusal from None
            raise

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

    def _flow_named_so(self, words: list[Token]) -> Built | None:
        """A flow whose own name holds the "and" is called whole."""
        joined = tuple(flow for flow in self.flows if " and " in flow or "," in flow)
        try:
            return call_flow(self.text, words, joined) if joined else None
        except Misfit:
            return None

    def _joined(self, left: Built, join: list[Token], opener: Token, right: Built) -> Built:
        before = self.text[: join[0].start].split()[-1]
        last = left.steps[-1]
        open_ended = (target := last_target(left.steps)) and target.name.endswith(before)
        if open_ended and isinstance(last, s.Tap) and is_capitalised(opener) and opener.text != "I":
            if [word.key for word in join] in (["and"], ["&"]) and isinstance(
                right.steps[0], s.Tap
            ):
                advice = "Put the name in quotes, or give each step its own line."
                raise Ambiguous("This could be one name or two steps.", join[0].start, advice)
        steps = [*left.steps, *right.steps]
        if last == s.Close() and right.steps[0] in (s.Launch(), s.Restart()):
            steps = [*left.steps[:-1], s.Restart(), *right.steps[1:]]
        if len(steps) > MOST_STEPS:
            raise Ambiguous(f"A line has at most {MOST_STEPS} steps.", opener.start, "Split it.")
        return Built(steps, [*left.spans, Span(join[0].start, join[-1].end, "noise"), *right.spans])

    def _frame(self, words: list[Token], depth: int) -> Built | None:
        refusal = None
        readings = grammar.clauses().read(words)
        frames = [one for one in readings if one.rule in ("if_appears", "on_platform")]
        for reading in sorted(
            frames,
            key=lambda one: one.parts["STEPS"][0].start if one.rule == "if_appears" else one.cost,
        ):
            if depth >= MOST_FRAMES:
                why = f"Conditions go at most {MOST_FRAMES} deep."
                raise Ambiguous(why, words[0].start, "Put the inner steps in a flow.")
            clause = Clause(self.text, words, reading)
            try:
                return self._framed(clause, depth)
            except Ambiguous:
                raise
            except Misfit as misfit:
                refusal = refusal or _about(misfit, clause.run("STEPS")[0])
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
        mark_keywords(clause)
        return Built([step], clause.spans + inner.spans)


def _joins(words: list[Token]) -> list[tuple[int, int]]:
    """Each run of connecting words that has something on both sides."""
    runs: list[tuple[int, int]] = []
    for index, word in enumerate(words):
        if word.key in _CONNECTORS:
            continues = runs and runs[-1][1] == index
            runs.append((runs.pop()[0] if continues else index, index + 1))
    return [(start, end) for start, end in runs if start > 0 and end < len(words)]


def _about(misfit: Misfit, word: Token) -> Unclear:
    return misfit if isinstance(misfit, Unclear) else NotAStep(word.start)


class NotAStep(Unclear):
    """No rule fits the clause that starts here."""

    def __init__(self, position: int) -> None:
        super().__init__("", position, "")
