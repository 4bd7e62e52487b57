"""One line to its steps."""

import re
from functools import lru_cache
from operator import itemgetter

from vibetest.language import grammar
from vibetest.language.advice import advice_for, near_misses, not_a_step
from vibetest.language.line import Line, LineError, Span
from vibetest.language.refusals import Ambiguous, Misfit, NotAStep, Unclear
from vibetest.language.sentence import Sentence
from vibetest.language.tokens import Token, lead_in, tokenize
from vibetest.model.placeholders import PLACEHOLDER

TODO = "TODO:"
"""Opens a line that stands for a missing step. Unlike a comment, it stops the scenario running."""
LONGEST_LINE = 4000
MOST_TOKENS = 120
_STRESSED = re.compile(
    r"not|never|on|off|(?:en|dis)abled|(?:un)?(?:checked|selected)|empty|visible"
)
_HEADING = re.compile(r"(?:select|choose) [\w ]+|.*:", re.IGNORECASE)
"""A line in bold such as **Select Date** is the title of some steps."""


@lru_cache(maxsize=50_000)
def parse_line(text: str, flows: tuple[str, ...] = ()) -> Line:
    """Read a line. `flows` are the declared names, such as `Log in as <user>`."""
    stripped = text.lstrip()
    if not stripped:
        return Line()
    if stripped[0] == "#":
        return Line(spans=(Span(len(text) - len(stripped), len(text), "comment"),))
    if stripped.startswith(TODO):
        advice = "Write the step in its place, or delete the line."
        column = len(text) - len(stripped) + 1
        return Line(error=LineError("This step is still to be written.", column, advice))
    try:
        return _read(text, flows)
    except Unclear as refusal:
        typo = None if isinstance(refusal, Ambiguous) else _typo(text, flows)
        return Line(error=typo or _error(text, refusal))


@lru_cache(maxsize=256)
def readable(text: str, flows: tuple[str, ...] = ()) -> Line | None:
    """The line if it can be read, with no time spent on saying why not."""
    try:
        return _read(text, flows)
    except Unclear:
        return None


def _error(text: str, refusal: Unclear) -> LineError:
    message, advice = refusal.message, refusal.advice
    if isinstance(refusal, NotAStep):
        clause = text[refusal.position :]
        message, advice = not_a_step(clause), advice_for(clause, "otherwise") or ""
    advice = advice_for(text[lead_in(text)[0] :], "first") or advice
    return LineError(message, refusal.position + 1, advice)


def _typo(text: str, flows: tuple[str, ...]) -> LineError | None:
    for word, meant in near_misses(text, flows):
        fix = f"{text[: word.start()]}{meant}{text[word.end() :]}"
        if readable(fix, flows):
            message, advice = f"“{word[0]}” isn't understood.", f"Did you mean “{meant}”?"
            return LineError(message, word.start() + 1, advice, fix)
    return None


def _read(text: str, flows: tuple[str, ...]) -> Line:
    if len(text) > LONGEST_LINE:
        advice = "Put long texts in the examples table, and each step on its own line."
        raise Unclear(f"A line has at most {LONGEST_LINE} characters.", LONGEST_LINE, advice)
    start, keyword = lead_in(text)
    words = tokenize(text, start)
    if len(words) > MOST_TOKENS:
        why = f"A line has at most {MOST_TOKENS} words outside quotes."
        raise Unclear(why, words[MOST_TOKENS].start, "Give each step its own line.")
    while words and words[-1].key in (".", ";", ",", ":"):
        words.pop()
    stressed = [word for word in words if word.emphasis] if "*" in text or "_" in text else []
    if plain := [word for word in stressed if _is_stress(word, words)]:
        return _read(_unstressed(text, plain), flows)
    try:
        if not words:
            raise Misfit
        built = Sentence(text, keyword, flows).read(words)
    except Misfit as misfit:
        known = grammar.clauses().vocabulary
        keywords = [word for word in stressed if word.text.lower().split()[0] in known - {"?"}]
        if keywords and not (len(words) == 1 and _HEADING.fullmatch(words[0].text)):
            return _read(_unstressed(text, keywords[:1]), flows)
        raise (misfit if isinstance(misfit, Unclear) else NotAStep(start)) from None
    spans = built.spans
    if lead := text[:start].strip():
        spans.append(Span(text.index(lead), len(text[:start].rstrip()), "noise"))
    if "<" in text:
        found = PLACEHOLDER.finditer(text)
        spans += [Span(*match.span(), "placeholder") for match in found if match[1]]
    spans.sort(key=itemgetter(0))  # A placeholder stays after the span that holds it.
    return Line(tuple(built.steps), None, tuple(spans))


def _is_stress(word: Token, words: list[Token]) -> bool:
    """`should be **disabled**` stresses a word of the grammar; `Tap **Save**` quotes a name."""
    before = words[words.index(word) - 1].key if word is not words[0] else ""
    follows_verb = before in ("is", "are", "be", "should", "must", "not", "does")
    introduces = word.text.endswith(":") and word is not words[-1] and before in ("enter", "select")
    return introduces or (follows_verb and bool(_STRESSED.fullmatch(word.text.lower())))


def _unstressed(text: str, words: list[Token]) -> str:
    """Spaces take the place of the markers, so that every column stays where it is."""
    for word in words:
        gap, inner = " " * word.inset, text[word.start + word.inset : word.end - word.inset]
        text = f"{text[: word.start]}{gap}{inner}{gap}{text[word.end :]}"
    return text
