"""When words on a screen are the words in a step. Text is literal, never a pattern."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache

from vibetest.model.screen import Element
from vibetest.model.values import occurrences, plain

_BREAK = r" ?[|•·] ?|\n|[:：] |："
_TEXT_BREAKS = re.compile(_BREAK)
_LABEL_BREAKS = re.compile(_BREAK + "|, |，|; ")
_TAB_LINE = re.compile(r"\nTab \d+ of \d+$", re.MULTILINE)
_ARROWS_AND_SHAPES = "\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff"
_ICONS_AND_EMOJI = "\u200d\u20e3\ue000-\uf8ff\U0001f000-\U0001faff\U000f0000-\U0010ffff"
_ORNAMENT = f"•·‣›‹»« {_ARROWS_AND_SHAPES}{_ICONS_AND_EMOJI}"
_TRIMMINGS = re.compile(
    rf"^(?:[{_ORNAMENT}]|[+<] )+"
    rf"|(?<![{_ORNAMENT}.?!])(?: \((?:optional|required)\))?(?:[{_ORNAMENT}.?!]|(?<= )>)*$"
)
_THIN_THOUSANDS = re.compile(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))")
_LOOSE_MINUS = re.compile(r"(?:^[-–]|(?<!\d\s)−)\s(?=[^\w\s]?\d[\d.,]*\s?[^\w\s+]?$)")
_NEGATION = re.compile(
    r"(?:\b(?:not|cannot|never|no longer|nicht|niet|non|não|pas|не)|n't)"
    r"(?: (?:be|been|being|get|yet|currently|fully|successfully))* $|[不未]$"
)
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\uff66-\uff9f]"
)


class Fit(IntEnum):
    """How closely a name fits. Closer is lower."""

    WHOLE = 0
    PART = 1
    VALUE = 2
    """It is what a field holds, not what the field is called."""


@lru_cache(4096)
def fold(text: str) -> str:
    """The text without what a person doesn't count: case, and kinds of quotes and spaces."""
    return plain(text).casefold().replace('"', "'")


def name_form(text: str) -> str:
    """Folded, and without a label's closing `:` or `*`."""
    folded = fold(text)
    return folded.rstrip(" :：*") or folded


@lru_cache(4096)
def bare(name: str) -> str:
    """The name without icons, bullets and closing punctuation."""
    return _TRIMMINGS.sub("", name)


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def has_digits(text: str) -> bool:
    return any(map(str.isdecimal, text))


def reads_leftward(text: str) -> bool:
    first = next(filter(str.isalpha, text), "a")
    return unicodedata.bidirectional(first) in ("R", "AL")


def lines_of(text: str) -> str:
    return "\n".join(filter(None, map(plain, text.splitlines())))


def parts_of(text: str, *, merged: bool) -> list[tuple[str, str]]:
    """Each part with the break that follows it. Only a merged label breaks at commas."""
    text, start, parts = lines_of(text), 0, []
    for gap in (_LABEL_BREAKS if merged else _TEXT_BREAKS).finditer(text):
        parts.append((text[start : gap.start()], gap[0]))
        start = gap.end()
    return [*parts, (text[start:], "")]


def runs_named(parts: list[tuple[str, str]], name: str) -> Iterator[tuple[int, int]]:
    """The first and last of each run of parts that spells the name, itself in `name_form`."""
    for first in range(len(parts)):
        run = ""
        for last in range(first, min(first + 12, len(parts))):
            run += parts[last][0]
            if name in (form := name_form(run), name_form(bare(form))):
                yield first, last
            if len(run) > len(name):
                break
            run += parts[last][1]


def fit(text: str, name: str, *, merged: bool) -> Fit | None:
    """A merged label's title and each of its lines count as whole: they are drawn apart."""
    form = name_form(text)
    if form == name:
        return Fit.WHOLE
    if form.replace(" ", "").isalnum() and "\n" not in text:
        return None
    parts = parts_of(text, merged=merged)
    fits = [
        Fit.WHOLE
        if merged
        and parts[last][1] in ("", "\n", ", ")
        and (first == 0 or parts[first - 1][1] == "\n")
        and name_form(parts[last][0]) == name
        else Fit.PART
        for first, last in runs_named(parts, name)
    ]
    return min(fits, default=None)


def has_words(text: str, phrase: str) -> bool:
    """Whether the text holds the phrase as whole words and whole numbers, in any letter case."""
    return any(True for _ in _leads_to(text, phrase))


def denies(text: str, phrase: str) -> bool:
    """Whether the text holds the phrase only straight after a negation, as "Not saved" does."""
    leads = [lead for line in text.splitlines() for lead in _leads_to(line, phrase)]
    return bool(leads) and all(map(_NEGATION.search, leads))


def _leads_to(text: str, phrase: str) -> Iterator[str]:
    """The few words before each place where the text holds the phrase."""
    phrase = fold(phrase)
    text = text if "- " in phrase else _LOOSE_MINUS.sub("-", text)
    text = fold(text if " " in phrase or text.isascii() else _THIN_THOUSANDS.sub(",", text))
    for start, end in occurrences(text, phrase):
        before, after = text[max(start - 40, 0) : start], text[end : end + 6]
        is_cut = _runs_on(phrase[0], before[:-3:-1]) or _runs_on(phrase[-1], after[:2])
        if not is_cut and not _is_altered(before, phrase, after):
            yield before


def _is_altered(before: str, phrase: str, after: str) -> bool:
    """Whether it is part of another address, or of its own opposite, such as "non-stop"."""
    if "@" in phrase[1:] and (re.search(r"\w[.+_-]$", before) or re.match(r"[.-]\w", after)):
        return True
    return bool(re.search(r"\b(?:non|un|anti|ex)-$", before) or re.match(r"-(free|less)\b", after))


def _runs_on(edge: str, beyond: str) -> bool:
    """Whether the word that ends in `edge` goes on, as "can" does in "cans" and "can't"."""
    if beyond.startswith("'") and edge.isalpha() and beyond[1:] != "s":
        beyond = beyond[1:]
    if beyond[:1] == edge and unicodedata.category(edge) == "So":
        return True  # Three stars are not five.
    return bool(beyond) and _is_spelt(edge) and _is_spelt(beyond[0])


def _is_spelt(letter: str) -> bool:
    return unicodedata.category(letter)[0] in "LMN" and not _UNSPACED.match(letter)


def split_tab(label: str) -> tuple[str, bool]:
    """Flutter adds "Tab 2 of 3" to a tab's label, for screen readers alone."""
    name, count = _TAB_LINE.subn("", label)
    return name, bool(count)


def words_of_dialog(elements: Iterable[Element]) -> str:
    said = dict.fromkeys(plain(one.text or one.label) for one in elements if not one.masked)
    return " ".join(filter(None, said))[:300]
