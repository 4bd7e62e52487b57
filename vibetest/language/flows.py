"""Lines that call a flow by its declared name."""

from functools import cache, lru_cache

from vibetest.language.build import Built
from vibetest.language.line import Span
from vibetest.language.names import Use, check_name
from vibetest.language.refusals import Ambiguous, Misfit, Unclear
from vibetest.language.tokens import Token, keys, lead_in, tokenize, written
from vibetest.language.words import inflected, synonyms
from vibetest.model.placeholders import PLACEHOLDER, name_key
from vibetest.model.steps import UseFlow

_LONGEST_ARGUMENT = 8
_MOST_WAYS = 500

Pattern = tuple[str, list[Token]]
Arguments = list[tuple[str, list[Token]]]


def call_flow(text: str, words: list[Token], flows: tuple[str, ...]) -> Built | None:
    """The flow that these words call. Of several, the one that leaves least to its parameters."""
    said = _without_subject(words)
    index = _by_first_word(flows)
    patterns = [*index.get(said[0].key, ()), *index.get("", ())]
    found: list[tuple[int, str, Arguments]] = []
    refusal = None
    for flow, pattern in patterns:
        for arguments in _matches(pattern, said):
            try:
                for _, value in arguments:
                    _check_argument(text, value)
            except Unclear as unclear:
                refusal = refusal or unclear
                continue
            found.append((sum(len(value) for _, value in arguments), flow, arguments))
    if not found:
        if refusal:
            raise refusal
        return None
    found.sort(key=lambda one: one[0])
    if len(found) > 1 and found[0][0] == found[1][0]:
        names = " or ".join(dict.fromkeys(f"“{flow}”" for _, flow, _ in found[:2]))
        advice = "Put each value in quotes, or rename a flow."
        raise Ambiguous(f"This can be read in two ways, as {names}.", words[0].start, advice)
    return _built(text, words, *found[0][1:])


def _built(text: str, words: list[Token], flow: str, arguments: Arguments) -> Built:
    spans = [Span(value[0].start, value[-1].end, "value") for _, value in arguments]
    taken = {word.start for _, value in arguments for word in value}
    spans += [Span(word.start, word.end, "verb") for word in words if word.start not in taken]
    values = tuple(
        (name, value[0].text if len(value) == 1 else written(text, value))
        for name, value in arguments
    )
    return Built([UseFlow(flow, values)], spans)


def _check_argument(text: str, value: list[Token]) -> None:
    if len(value) > 1:
        check_name(text, value, Use.TOUCH)


def _without_subject(words: list[Token]) -> list[Token]:
    for length in (3, 2, 1):
        if len(words) > length and keys(words[:length]) in synonyms()["SUBJECT"]:
            return words[length:]
    return words


def _parameter(token: Token) -> str | None:
    match = PLACEHOLDER.fullmatch(token.text) if token.text[:1] == "<" else None
    return name_key(match[1]) if match else None


@lru_cache(maxsize=8)
def _by_first_word(flows: tuple[str, ...]) -> dict[str, list[Pattern]]:
    index: dict[str, list[Pattern]] = {}
    for flow in dict.fromkeys(flows):
        try:
            pattern = tokenize(flow.rstrip(". "), lead_in(flow)[0])
        except Misfit:
            continue
        if pattern := pattern and _without_subject(pattern):
            first = pattern[0]
            for key in [""] if _parameter(first) else inflected(first.key):
                index.setdefault(key, []).append((flow, pattern))
    return index


def _matches(pattern: list[Token], words: list[Token]) -> list[Arguments]:
    """Each way to share the words among the parameters. The first word is known to fit."""

    @cache
    def onward(wanted: int, said: int) -> list[Arguments]:
        if wanted == len(pattern) or said == len(words):
            return [[]] if (wanted, said) == (len(pattern), len(words)) else []
        name = _parameter(pattern[wanted])
        if name is None:
            fits = wanted == 0 or words[said].key == pattern[wanted].key
            return onward(wanted + 1, said + 1) if fits else []
        ways = [
            [(name, words[said:end]), *rest]
            for end in range(said + 1, min(said + _LONGEST_ARGUMENT, len(words)) + 1)
            for rest in onward(wanted + 1, end)
        ]
        if len(ways) > _MOST_WAYS:
            advice = "Put each value in quotes."
            raise Ambiguous("This line can be read in too many ways.", words[0].start, advice)
        return ways

    return onward(0, 0)
