"""Reading the value that a slider, a date picker or the location is to be set to."""

import math
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from vibetest.device.phone.failures import cannot

MONTHS = (
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
)


def slider_value(value: str) -> tuple[float, bool]:
    """The number, and whether it is a share of the range, from 0 to 1."""
    share = value.strip().endswith("%")
    with suppress(ValueError):
        number = float(value.strip().removesuffix("%").replace("−", "-"))
        if math.isfinite(number) and (not share or 0 <= number <= 100):
            return (number / 100, True) if share else (number, False)
    raise cannot(f'A slider takes a number or a share such as 40%, not "{value}".')


def iso_date(value: str) -> date:
    try:
        return date.fromisoformat(value)
    except ValueError:
        raise cannot(f'A date picker takes a date such as 2031-03-15, not "{value}".') from None


def date_wheels(day: date, showing: Sequence[str]) -> list[tuple[int, str]]:
    """Which wheel takes what, in the order year, month, day, so that the day is in range.

    Wheels are told apart by what they show now, which also gives the way to write each part.
    """
    years = [n for n, text in enumerate(showing) if text.isdigit() and len(text) == 4]
    days = [n for n, text in enumerate(showing) if text.isdigit() and len(text) <= 2]
    months = [n for n, text in enumerate(showing) if any(text in (m, m[:3]) for m in MONTHS)]
    if not (len(years) == len(months) == len(days) == 1):
        raise cannot(
            f"The picker shows {' '.join(showing) or 'no wheels'}, which is not a day, an English "
            "month and a year. Pick from each wheel, or tap the day, instead."
        )
    return [(years[0], str(day.year)), (months[0], MONTHS[day.month - 1]), (days[0], str(day.day))]


def shows(wheel: str, wanted: str) -> bool:
    """A wheel may pad its numbers and shorten its months."""
    wheel, wanted = (" ".join(text.split()).casefold() for text in (wheel, wanted))
    if wheel.isdecimal() and wanted.isdecimal():
        return int(wheel) == int(wanted)
    return wheel == wanted or (wanted.capitalize() in MONTHS and wheel == wanted[:3])


def degrees(text: str, most: int) -> float:
    with suppress(ValueError):
        if abs(number := float(text.replace("−", "-"))) <= most:
            return number
    raise cannot(f'"{text}" is not a number of degrees from -{most} to {most}.')
