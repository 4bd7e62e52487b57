"""Whether some words are a value, and which."""

import re
from datetime import datetime

from vibetest.language.names import Use, check_name, is_prose
from vibetest.language.refusals import Ambiguous, Misfit, Unclear
from vibetest.language.tokens import FILLED, NUMBER, Token, keys, quote, written
from vibetest.language.words import NUMBER_WORDS, guards, sorts_of_thing, synonyms
from vibetest.model.checks import Expected
from vibetest.model.placeholders import PLACEHOLDER

LONGEST_WAIT = 3600
_AMOUNT = re.compile(r"\(?[-+−]?(?:[^\w\s]{0,2}|[A-Z]{1,3}\W?\s?)[-−]?\d[\d.,'\s]*\s?\S{0,4}\)?")
_DECIMAL = re.compile(r"\d*\.?\d+", re.ASCII)
_DAY_OR_MONTH_FIRST = re.compile(r"\d{1,2}([/.-])\d{1,2}\1\d{2,4}")
_DATES = ("%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y")
_ORDINAL_SUFFIX = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|,")


def is_literal(words: list[Token]) -> bool:
    """One token that can only be data: quoted, a placeholder, or holding a digit or an @."""
    word = words[0]
    return len(words) == 1 and bool(
        word.inset or word.kind == FILLED or re.search(r"[\d@]", word.text)
    )


def is_amount(text: str, words: list[Token]) -> bool:
    if len(words) == 1:
        word = words[0]
        return word.text == "?" or "<" in word.text or bool(_AMOUNT.fullmatch(word.text))
    return bool(_AMOUNT.fullmatch(written(text, words)))


def is_introduced(words: list[Token]) -> bool:
    """A quoted text after words that only say what sort it is: `the country "Peru"`."""
    *lead, sort, value = words
    if lead and is_prose(lead[-1]) and lead[-1].text in guards().data:
        lead.pop()  # the email address "…"
    such_a = not lead or keys(lead) == ("the",) or keys(lead) in synonyms()["SUCH_A"]
    return bool(value.inset) and such_a and sort.text in sorts_of_thing()


def is_state(text: str) -> bool:
    """Whether a text, such as "Disabled", reads like a state."""
    words = tuple(text.lower().split())
    return words in synonyms()["STATE"] or words in synonyms()["VISIBLE"]


def typed(text: str, words: list[Token], field: str | None = None) -> str:
    """Text to put in. Bare words count only where they can't be a description of it."""
    if is_literal(words):
        return words[0].text
    value, guard = written(text, words), guards()
    if any(word.inset for word in words):
        raise Misfit
    said = keys(words)
    if any(word.text in guard.joints or word.text in guard.changers for word in words):
        raise _unquoted(value, words)
    if field is not None and (is_amount(text, words) or (len(value) == 1 and value.isupper())):
        return value
    described = (
        said[-1] in guard.data
        or words[-1].text in sorts_of_thing()
        or said[0] in guard.vague
        or said[0] in guard.loose
    )
    if field is None or described or said[-1] in field.lower().split():
        raise _unquoted(value, words)
    counted = words[0].kind == NUMBER and is_prose(words[-1])
    if len(words) > 1 and (is_prose(words[0]) or counted or not guard.vague.isdisjoint(said)):
        raise _unquoted(value, words)
    return value


def _unquoted(value: str, words: list[Token]) -> Unclear:
    advice = 'Give the exact text in quotes, as in: Type "Ann" into Name.'
    return Unclear(f"“{value}” doesn't say what to enter.", words[0].start, advice)


def setting(text: str, words: list[Token]) -> str:
    """What a control is set to. An unquoted date becomes ISO."""
    value = written(text, words)
    if _DAY_OR_MONTH_FIRST.fullmatch(value):
        advice = "Write it as year-month-day (2027-03-08), or quote it to enter it as it is."
        raise Ambiguous(f"{value} could have its day or its month first.", words[0].start, advice)
    if len(words) >= 3:
        for form in _DATES:
            try:
                return datetime.strptime(_ORDINAL_SUFFIX.sub("", value), form).date().isoformat()
            except ValueError:
                continue
    return typed(text, words, "")


def expected(text: str, words: list[Token]) -> Expected:
    first = words[0]
    if len(words) == 1 and first.inset:
        return Expected(first.text, quoted=not (first.emphasis and is_amount(text, words)))
    value = written(text, words)
    if is_amount(text, words) or is_literal(words):
        return Expected(value)
    if first.key in NUMBER_WORDS and len(words) == 1 and is_prose(first) and first.key != "a":
        raise Unclear(f"“{value}” could be a word or a number.", first.start, _exactly(value))
    if any(word.inset for word in words):
        raise Misfit
    described = first.text[0].isdigit() and first.kind != NUMBER and is_prose(words[-1])
    described |= words[-1].key == ")" and is_amount(text, words[:1])
    described |= first.text == "NOT" and len(words) > 1 and is_prose(words[1])
    if described or is_prose(first) or any(word.text in guards().changers for word in words):
        raise Unclear(
            f"“{value}” isn't a value that can be compared.", first.start, _exactly(value)
        )
    check_name(text, [word for word in words if word.key != ","] or words, Use.TOUCH)
    return Expected(value)


def _exactly(value: str) -> str:
    return f"Give a number, or the exact text in quotes: {quote(value)}. Write ? to fill in later."


def number(word: Token) -> str:
    return word.text if word.inset else NUMBER_WORDS.get(word.key, word.text)


def seconds(word: Token, unit: str) -> str:
    """A length of time, given the seconds in its unit."""
    amount = number(word)
    if "<" in amount and unit == "1":
        return amount
    if not _DECIMAL.fullmatch(amount) or float(amount) * float(unit) > LONGEST_WAIT:
        advice = f"Give a number of seconds, up to {LONGEST_WAIT}."
        raise Ambiguous(f"{word.text} isn't a time that can be waited.", word.start, advice)
    return (
        amount
        if unit == "1" and amount[0] != "."
        else f"{float(amount) * float(unit):.3f}".rstrip("0").rstrip(".")
    )


def stands_unquoted(value: str) -> bool:
    """Whether this is a number or a placeholder, whose meaning quotes would change."""
    return bool(_AMOUNT.fullmatch(PLACEHOLDER.sub("1", value)))
