"""Comparing what an app shows with what a person expects."""

import operator
import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from msgspec import Struct

from vibetest.model.checks import Comparison, Expected

_LOOKALIKES = {"'": "‘’‚‛ʼ", '"': "“”„‟", "-": "‐‑‒–−﹣－", "...": "…"}
_UNSEEN = "\u00ad\u061c\u200b\u200e\u200f\u2060\ufe0e\ufe0f\ufeff\ufffc"
_DIRECTIONS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_PLAIN = str.maketrans(
    {odd: usual for usual, odds in _LOOKALIKES.items() for odd in odds}
    | dict.fromkeys(_UNSEEN + _DIRECTIONS, "")
)

_SYMBOL = "[$¢£¤¥֏؋৳฿៛₠-⃀﷼＄￠￡￥￦]"
_LETTERED = r"(?<![A-Za-z])(?:[A-Z]{3}|kr|zł|Kč|Ft|lei|Rs|Rp|RM|R)(?![A-Za-z])"
_UNIT = rf"(?:(?<![A-Za-z])[A-Z]{{0,3}}{_SYMBOL}|[%％٪‰元円원]|{_LETTERED})"
_ROUGH_BEFORE = re.compile(r"(?:[A-Za-z]|[<>≤≥~≈±]=? ?)$")
_ROUGH_AFTER = re.compile(
    r"\+|,?\.{3}|[kKMB]\b|[万亿億²³]| ?[¼-¾⅐-⅞]"
    r"| ?(?i:bn|mn|thousand|[mb]illion|lakh|crore|[cd]r)\b"
)
_QUALIFIED = re.compile(r"[^\W\d_]\.? $")
_ROUGH_MONEY = re.compile(r" ?[kmbt]\b", re.IGNORECASE)
_GOES_ON = re.compile(r"\d|[.,:'٫٬]\d")
_LEADS_IN = re.compile(rf"(?:\d[.,:'٫٬]?|(?<![\w.])\.|(?<!\w)-{_SYMBOL}?|\({_SYMBOL})$")
_BOUNDS = {
    Comparison.MORE: operator.gt,
    Comparison.AT_LEAST: operator.ge,
    Comparison.LESS: operator.lt,
    Comparison.AT_MOST: operator.le,
}


class Incomparable(Exception):
    """The comparison has no answer, so a check fails whether or not it is negated."""


class Number(Struct, frozen=True):
    value: Decimal
    units: frozenset[str] = frozenset()
    """The currency and percent signs written with it."""
    exact: bool = True
    """False for digits that don't stand for their own value: `1.2M`, `99+`, `<5`, `A5`."""


def plain(text: str) -> str:
    """The text as a person would type it: one kind of space, quote and dash, nothing unseen."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_PLAIN)
    return " ".join(text.split())


def parse_number(text: str, locale: str = "en_US") -> Number | None:
    """The number, if the text is one and nothing else."""
    match = _grammar(locale).fullmatch(plain(text))
    return _number(match) if match and bool(match["open"]) == bool(match["close"]) else None


def as_number(expected: Expected, locale: str) -> Number | None:
    """None for what is compared as text: words, anything quoted, and a code such as `007`."""
    is_text = expected.quoted or re.match(r"0\d+$", expected.text)
    return None if is_text else parse_number(expected.text, locale)


def numbers_in(text: str, locale: str = "en_US") -> list[Number]:
    return [_number(match) for match in _grammar(locale).finditer(plain(text))]


def occurrences(text: str, phrase: str) -> Iterator[tuple[int, int]]:
    """Where the phrase starts and ends, leaving out places where it cuts into a number."""
    start = text.find(phrase) if phrase else -1
    while start >= 0:
        end = start + len(phrase)
        if not _cuts_number(text[max(start - 3, 0) : start], phrase, text[end : end + 2]):
            yield start, end
        start = text.find(phrase, start + 1)


def compare(
    observed: str,
    comparison: Comparison,
    expected: Expected,
    upper: Expected | None = None,
    tolerance: Expected | None = None,
    locale: str = "en_US",
) -> bool:
    """Whether the observed text stands in this relation to the expected value."""
    if expected.blank:
        raise Incomparable("the expected value is blank")
    if comparison is Comparison.BETWEEN:
        low, high = _required(expected, locale), _required(upper or Expected(""), locale)
        if low.value > high.value:
            raise Incomparable(f"nothing lies between {expected} and {upper}")
        return low.value <= _measure(observed, low.units | high.units, locale) <= high.value
    if comparison in _BOUNDS:
        bound = _required(expected, locale)
        return bool(_BOUNDS[comparison](_measure(observed, bound.units, locale), bound.value))
    if tolerance:
        wanted = _required(expected, locale)
        distance = abs(_measure(observed, wanted.units, locale) - wanted.value)
        return distance <= _allowance(tolerance, wanted, locale)
    if number := as_number(expected, locale):
        return _has_number(plain(observed), comparison, number, locale)
    return _has_text(plain(observed), comparison, plain(expected.text), expected.quoted)


def _has_text(observed: str, comparison: Comparison, wanted: str, quoted: bool) -> bool:
    if comparison is Comparison.EQUALS:
        return observed == wanted
    if not wanted:
        raise Incomparable("every text holds the empty text")
    if quoted:
        starts = (match.start() for match in re.finditer(f"(?={re.escape(wanted)})", observed))
        spans = [(start, start + len(wanted)) for start in starts]
    else:
        spans = list(occurrences(observed, wanted))
    return any(_placed(span, observed, comparison) for span in spans)


def _has_number(observed: str, comparison: Comparison, wanted: Number, locale: str) -> bool:
    if comparison is Comparison.EQUALS:
        only = _only_number(observed, locale)
        return only is not None and _same(only, wanted)
    return any(
        _same(_number(match), wanted)
        and _placed(match.span(), observed, comparison)
        and not _GOES_ON.match(observed, match.end())
        and not re.search(r"\d[.,:']?$", observed[max(match.start() - 2, 0) : match.start()])
        for match in _grammar(locale).finditer(observed)
    )


def _placed(span: tuple[int, int], text: str, comparison: Comparison) -> bool:
    if comparison is Comparison.STARTS_WITH:
        return span[0] == 0
    return comparison is Comparison.CONTAINS or span[1] == len(text)


def _same(seen: Number, wanted: Number) -> bool:
    return seen.exact and seen.value == wanted.value and wanted.units <= seen.units


def _only_number(text: str, locale: str) -> Number | None:
    matches = list(_grammar(locale).finditer(text := plain(text)))
    numbers = [_number(match) for match in matches]
    if len(numbers) > 1:
        raise Incomparable(f"it holds more than one number, as {locale} writes them")
    if numbers and not numbers[0].exact:
        raise Incomparable("it is not an exact number")
    if matches and not matches[0]["open"] and _QUALIFIED.search(text[: matches[0].start()]):
        raise Incomparable('the words before the number may change its sense; try "contain"')
    return numbers[0] if numbers else None


def _measure(text: str, units: frozenset[str], locale: str) -> Decimal:
    number = _only_number(text, locale)
    if number is None:
        raise Incomparable("it is not a number")
    if not units <= number.units:
        raise Incomparable(f"it is not in {' '.join(sorted(units))}")
    return number.value


def _required(expected: Expected, locale: str) -> Number:
    number = parse_number(expected.text, locale)
    if number is None:
        raise Incomparable(f'"{expected.text}" is not a number, as {locale} writes them')
    return number


def _allowance(tolerance: Expected, wanted: Number, locale: str) -> Decimal:
    """`within 1%` is a share of the expected value, unless that is a percentage too."""
    allowed = _required(tolerance, locale)
    share = "%" in allowed.units - wanted.units
    return abs(allowed.value * wanted.value / 100 if share else allowed.value)


def _cuts_number(before: str, phrase: str, after: str) -> bool:
    if phrase[-1].isdecimal() and _GOES_ON.match(after):
        return True
    if phrase[0].isdecimal():
        return bool(_LEADS_IN.search(before))
    return bool(
        re.match(rf"{_SYMBOL}\d", phrase) and re.search(r"(?<!\w)-$|^- $|[(a-zA-Z]$", before)
    )


def _number(match: re.Match[str]) -> Number:
    text, (start, end) = match.string, match.span()
    units = {unicodedata.normalize("NFKC", unit) for unit in match.group("lead", "tail") if unit}
    money = bool(units - {"%"})
    bracketed = match["open"] and match["close"] and (money or match[0] == text)
    negative = bracketed or "-" in match.group("sign", "inner", "last")
    digits = re.sub(r"\D", "", match["whole"] or "")
    value = Decimal(f"{'-' if negative else ''}{digits}.{match['fraction'] or 0}")
    rough = (
        (not match["open"] and _ROUGH_BEFORE.search(text[max(start - 3, 0) : start]))
        or _ROUGH_AFTER.match(text, end)
        or (money and _ROUGH_MONEY.match(text, end))
    )
    return Number(value, frozenset(units), not rough)


@cache
def _grammar(locale: str) -> re.Pattern[str]:
    point, group = (re.escape(plain(mark) or " ") for mark in _separators(locale))
    point, group = f"[{point}٫]", f"[{group}٬]"
    grouped = rf"(?!0)\d{{1,3}}(?:{group}\d{{3}})+|(?!0)\d{{1,2}}(?:{group}\d\d)+{group}\d{{3}}"
    return re.compile(
        rf"(?P<open>\()?(?:(?<!\w)(?P<sign>[-+])(?:(?<=^.) )?)?"
        rf"(?:(?P<lead>{_UNIT})(?:(?<=Rs)\.)? ?(?P<inner>-)?)?"
        rf"(?:(?P<whole>(?:{grouped})(?!\d)|\d+)|(?<![\w.,])(?={point}\d))"
        rf"(?:{point}(?P<fraction>\d+))?"
        rf"(?: ?(?P<tail>{_UNIT})(?!\d))?(?P<last>-$)?(?(open)(?P<close>\))?)"
    )


def _separators(locale: str) -> tuple[str, str]:
    if locale == "en_US":  # The default needn't wait for babel to load.
        return ".", ","
    from babel import Locale, UnknownLocaleError, numbers

    try:
        known = Locale.parse(locale.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        raise Incomparable(f'"{locale}" is not a known locale') from None
    return numbers.get_decimal_symbol(known), numbers.get_group_symbol(known)
