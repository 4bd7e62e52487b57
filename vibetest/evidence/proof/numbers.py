"""The ways that a number on a screen goes wrong."""

import re
from collections.abc import Iterator

from vibetest.model.values import parse_number

_FIGURE = re.compile(r"\d(?:[\d.,']*\d)?")
_MOST_DIGITS = 16


def off_by_one(
    text: str, about: str | None = None, *, spare_decimal: bool = False
) -> Iterator[str]:
    """The text with each digit in turn one up or one down, the last digit first.

    With `about`, only in the numbers that those words are about. `spare_decimal` leaves the last
    decimal place alone, where a tolerance is there to allow for rounding.
    """
    wanted = [_digits(figure) for figure in _FIGURE.findall(about or "")]
    for figure in _FIGURE.finditer(text):
        if about is not None and not any(digits in _digits(figure[0]) for digits in wanted):
            continue
        places = [place for place in range(*figure.span()) if text[place].isdecimal()]
        if spare_decimal and re.search(r"[.,]\d\d?$|\b0[.,]\d+$|\.\d+$", figure[0]):
            places.pop()
        for place in reversed(places[-_MOST_DIGITS:]):
            for digit in (int(text[place]) + 1, int(text[place]) - 1):
                if 0 <= digit <= 9:
                    yield f"{text[:place]}{digit}{text[place + 1 :]}"


def sign_flipped(text: str, locale: str) -> str | None:
    """None where the text is no number, or is zero."""
    number = parse_number(text, locale)
    if number is None or not number.value:
        return None
    unsigned = re.sub("[-−+()]", "", text).strip()
    return unsigned if number.value < 0 else f"-{unsigned}"


def _digits(figure: str) -> str:
    return re.sub(r"\D", "", figure)
