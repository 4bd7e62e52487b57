"""The toolkit's date pickers."""

from calendar import month_name, monthrange
from datetime import date

from tests.standin.toolkit import View, row

MONTHS = tuple(month_name[1:])


def date_picker(app, name, default, label, calendar):
    day = app.values.get(name, default)
    parts = _calendar(app, name, day) if calendar else [_wheels(app, name, day)]
    height = sum(part.height for part in parts)
    return View("date", id=name, label=label, children=parts, height=height)


def _wheels(app, name, day):
    def move(**part):
        year, month = part.get("year", day.year), part.get("month", day.month)
        last = monthrange(year, month)[1]
        app.values[name] = date(year, month, min(part.get("day", day.day), last))

    def wheel(now, options, change):
        return View("wheel", now, options=tuple(options), on={"change": change}, height=144)

    short = app.phone.platform == "android"
    months = [month[:3] if short else month for month in MONTHS]
    days = [
        f"{n:02}" if short else str(n) for n in range(1, monthrange(day.year, day.month)[1] + 1)
    ]
    return row(
        wheel(months[day.month - 1], months, lambda new: move(month=months.index(new) + 1)),
        wheel(days[day.day - 1], days, lambda new: move(day=int(new))),
        wheel(str(day.year), map(str, range(1990, 2050)), lambda new: move(year=int(new))),
    )


def _calendar(app, name, day):
    at = app.values.get(f"{name} month", day.year * 12 + day.month - 1)
    year, month = at // 12, at % 12 + 1
    arrows = [
        View(
            "image",
            id=f"android:id/{id}",
            label=f"{words} month",
            on={"tap": app.sets(f"{name} month", to)},
        )
        for id, words, to in (("prev", "Previous", at - 1), ("next", "Next", at + 1))
    ]
    days = [
        View(
            "day",
            str(n),
            label=f"{n:02} {MONTHS[month - 1]} {year}",
            on={"tap": app.sets(name, date(year, month, n))},
        )
        for n in range(1, monthrange(year, month)[1] + 1)
    ]
    return [row(*arrows), View("grid", id="android:id/month_view", children=days, height=200)]
