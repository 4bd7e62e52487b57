"""What could be typed next."""

from collections.abc import Iterator, Sequence
from functools import cache

from msgspec import Struct, convert

from vibetest.language.describe import describe
from vibetest.language.line import SpanKind
from vibetest.language.parse import readable
from vibetest.language.refusals import Unclear
from vibetest.language.tokens import lead_in, quote, tokenize
from vibetest.language.words import load
from vibetest.model.steps import Tap
from vibetest.model.targets import Target

_MOST_NAMES = 12
_LONGEST_PREFIX = 160
_MOST_WORDS_BACK = 6


class Completion(Struct, frozen=True):
    text: str
    start: int
    """Accepting it replaces `prefix[start:]` with `text`."""
    kind: str
    """`phrase`, `flow` or `name`."""


class _Offers(Struct):
    openers: list[str]
    endings: list[str]
    continuations: dict[str, str]


def complete(prefix: str, flows: Sequence[str] = (), names: Sequence[str] = ()) -> list[Completion]:
    """Ways to go on from `prefix`, the line up to the cursor. Never an expected value."""
    if prefix.lstrip().startswith("#") or len(prefix) > _LONGEST_PREFIX:
        return []
    first, *later = _word_starts(prefix)
    found = list(_openings(prefix, first, flows))
    if first < len(prefix):
        found += _names(prefix, first, names)
    for start in later[-_MOST_WORDS_BACK:]:
        if prefix[:start].rstrip().endswith((",", " then")):
            found += _openings(prefix, start, flows, lower=True)
        elif not (found and start == len(prefix)):
            found += _continuations(prefix, start)
        found += _names(prefix, start, names)
    whole_lines = {prefix[: one.start] + one.text: one for one in found}
    return [one for line, one in whole_lines.items() if line != prefix]


@cache
def _offers() -> _Offers:
    return convert(load("offers"), _Offers)


def _word_starts(prefix: str) -> list[int]:
    """Where each word starts, down to the one being typed, which may have no letters yet."""
    start = lead_in(prefix)[0]
    try:
        words = tokenize(prefix, start)
    except Unclear as open_quote:
        return _word_starts(prefix[: open_quote.position])
    typing = bool(words) and words[-1].end == len(prefix)
    return [word.start for word in words] + ([] if typing else [len(prefix)])


def _openings(
    prefix: str, start: int, flows: Sequence[str], *, lower: bool = False
) -> Iterator[Completion]:
    typed = prefix[start:].casefold()
    for kind, texts in (("flow", flows), ("phrase", _offers().openers)):
        for text in texts:
            if text.casefold().startswith(typed):
                lowered = lower and not text.startswith("I ")
                yield Completion(text[0].lower() + text[1:] if lowered else text, start, kind)


def _continuations(prefix: str, start: int) -> Iterator[Completion]:
    before, typed = prefix[:start], prefix[start:].casefold()
    gives_an_order = before.lstrip().startswith(tuple(_offers().openers))
    claims = (typed or not gives_an_order) and _fits(before, "should be ")
    for phrase in _offers().continuations:
        if phrase.startswith("should "):
            too_early = not typed and phrase.startswith("should be ") and phrase != "should be "
            if not claims or too_early:
                continue
        if phrase.startswith(typed) and _fits(before, phrase):
            yield Completion(phrase, start, "phrase")


def _fits(before: str, phrase: str) -> bool:
    """Whether the phrase would be read as keywords that follow a name or a value."""
    line, start = before + phrase + _offers().continuations[phrase], len(before)
    ends = (start, start + len(phrase.rstrip(" ,")) - 1)
    return all(_part_at(line, at) == "verb" for at in ends) and _part_at(line, start - 2) != "verb"


def _names(prefix: str, start: int, names: Sequence[str]) -> Iterator[Completion]:
    typed = prefix[start:].casefold()
    bare = typed.removeprefix('"')
    matching = [name for name in names if name.casefold().startswith(bare)][:_MOST_NAMES]
    if not matching:
        return
    parts = (_part_at(f'{prefix[:start]}"x"{ending}', start + 1) for ending in _offers().endings)
    if next(filter(None, parts), None) == "target":
        for name in matching:
            shortest = describe(Tap(Target(name))).removeprefix("Tap ")
            yield Completion(shortest if bare == typed else quote(name), start, "name")


def _part_at(text: str, position: int) -> SpanKind | None:
    line = readable(text)
    spans = line.spans if line else ()
    return next((kind for start, end, kind in spans if start <= position < end), None)
