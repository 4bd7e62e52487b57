"""What a spreadsheet displays for a value in a number format (ECMA-376, 18.8.31)."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

from babel import Locale, numbers

_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general|am/pm|e[+-]|y+|m+|d+|h+|s+)|.', re.DOTALL
)
_DIGITS = ("0", "#", "?")
_SYSTEM_DATES = {"mm-dd-yy": "", "m/d/yy h:mm": " h:mm"}
"""The built-in formats that show a date in the way of whoever opens the file."""
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


class Undisplayable(Exception):
    """What the cell shows can't be told for sure."""


def displayed(value: object, code: str, locale: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    known = Locale.parse(locale)
    if isinstance(value, date | time | timedelta):
        return _moment(value, _sections(_local(code, known))[0], known)
    sections = _sections(code)
    if not isinstance(value, int | float):
        section = next((one for one in sections if "@" in one), ["@"])
        return "".join(str(value) if token == "@" else _literal(token) for token in section)
    number = Decimal(f"{value:.15g}")
    if not number.is_finite() or any(
        re.match(r"\[[<>=]", token) for one in sections for token in one
    ):
        raise Undisplayable
    sections = [one for one in sections if "@" not in one] or [["General"]]
    at = 1 if number < 0 and len(sections) > 1 else 2 if not number and len(sections) > 2 else 0
    text = _number(abs(number), sections[at], known).strip()
    return f"-{text}" if number < 0 and at == 0 and re.search("[1-9]", text) else text


def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    if token.startswith("["):
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if len(token) > 1 and token[0] in '"\\_*':
        return {'"': token[1:-1], "\\": token[1:]}.get(token[0], "")
    return token


def _number(number: Decimal, tokens: list[str], locale: Locale) -> str:
    point = numbers.get_decimal_symbol(locale)
    number *= 100 ** tokens.count("%")
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        general = _general(number).replace(".", point)
        return "".join(general if one.lower() == "general" else _literal(one) for one in tokens)
    if any(token.lower() in ("e+", "e-") for token in tokens) or ("/" in tokens and "?" in tokens):
        raise Undisplayable
    first = places[0] - (tokens[places[0] - 1 : places[0]] == ["."])
    end = places[-1] + 1
    body, tail = tokens[first:end], tokens[end:]
    while tail[:1] == [","]:
        number, tail = number / 1000, tail[1:]
    split = body.index(".") if "." in body else len(body)
    decimals = [token for token in body[split:] if token in _DIGITS]
    rounded = _ROUNDING.quantize(number, Decimal(1).scaleb(-len(decimals)))
    whole, _, fraction = f"{rounded:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    digits = _whole(whole.lstrip("0"), body[:split], numbers.get_group_symbol(locale))
    shown = digits + (point + fraction if "." in body else "")
    return "".join([*map(_literal, tokens[:first]), shown, *map(_literal, tail)])


def _general(number: Decimal) -> str:
    """Whole numbers in full, and others to the ten digits that a wide enough column shows."""
    if number >= 10**15:
        raise Undisplayable
    decimals = max(9 - max(number.adjusted(), 0), 0)
    return f"{_ROUNDING.quantize(number, Decimal(1).scaleb(-decimals)).normalize():f}"


def _whole(digits: str, tokens: list[str], group: str) -> str:
    """Digits fill their places from the right, and the first place takes all that are left."""
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if "," in tokens or not places:
        return re.sub(
            r"(?<=\d)(?=(\d{3})+$)", group * ("," in tokens), digits.rjust(tokens.count("0"), "0")
        )
    parts = list(map(_literal, tokens))
    for at in reversed(places):
        taken = digits if at == places[0] else digits[-1:]
        parts[at], digits = taken or "0" * (tokens[at] == "0"), digits.removesuffix(taken)
    return "".join(parts)


def _local(code: str, locale: Locale) -> str:
    if code not in _SYSTEM_DATES:
        return code
    short = re.sub("y+", "yyyy", locale.date_formats["short"].pattern).replace("'", '"')
    return short + _SYSTEM_DATES[code]


def _moment(value: date | time | timedelta, tokens: list[str], locale: Locale) -> str:
    if isinstance(value, timedelta) or "0" in tokens or any("$-F" in one for one in tokens):
        raise Undisplayable
    if isinstance(value, time):
        value = datetime.combine(date(1900, 1, 1), value)
    at = value if isinstance(value, datetime) else datetime.combine(value, time())
    if language := next((one for one in tokens if one.startswith("[$-")), None):
        locale = Locale("en") if language.upper().endswith(("09]", "EN-US]")) else locale
    hour = (at.hour % 12 or 12) if "am/pm" in map(str.lower, tokens) else at.hour
    fields = {"am/pm": "AM" if at.hour < 12 else "PM", "yy": f"{at:%y}", "yyyy": str(at.year)}
    for letter, number in zip("mdhns", (at.month, at.day, hour, at.minute, at.second), strict=True):
        fields |= {letter: str(number), letter * 2: f"{number:02}"}
    for count, width in ((3, "abbreviated"), (4, "wide")):
        fields["m" * count] = locale.months["format"][width][at.month]
        fields["d" * count] = locale.days["format"][width][at.weekday()]
    keys = [token.lower() for token in tokens]
    timed = [at for at, key in enumerate(keys) if key[0] in "ymdhs"]
    around = ["", *(keys[at][0] for at in timed), ""]
    for index, place in enumerate(timed):
        if keys[place] not in fields:
            raise Undisplayable
        if keys[place] in ("m", "mm") and (around[index] == "h" or around[index + 2] == "s"):
            keys[place] = "n" * len(keys[place])
    return "".join(
        fields.get(key, _literal(token)) for key, token in zip(keys, tokens, strict=True)
    )
