"""A spreadsheet's row of totals, which must neither run as an example nor be dropped unseen."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from vibetest.model.checks import HasValue
from vibetest.model.faults import Fault
from vibetest.model.placeholders import names_in
from vibetest.model.values import parse_number
from vibetest.project.examples import Examples
from vibetest.project.expansion import Expanded

_LABEL = re.compile(
    r"\b(?:(?:grand |sub-?)?total[se]?|totaal|sum|summe|suma|gesamt\w*|итого|[合总總小][计計]"
    r"|(?P<mean>average|avg|mean))\b:?",
    re.IGNORECASE,
)


class _Column:
    """What the rows so far hold under one heading."""

    def __init__(self) -> None:
        self.rows = self.filled = self.numbers = self.nonzero = 0
        self.sum = Decimal(0)

    def add(self, text: str, value: Decimal | None) -> None:
        self.rows += 1
        self.filled += bool(text)
        self.numbers += value is not None
        self.nonzero += bool(value)
        self.sum += value or 0

    def comes_to(self, value: Decimal, mean: bool) -> bool:
        """Give or take what the display of each number has rounded off."""
        slack = Decimal(self.numbers).scaleb(int(value.as_tuple().exponent)) / 2
        return self.nonzero > 1 and abs(self.sum - value * (self.numbers if mean else 1)) <= slack


def total_faults(examples: Examples, steps: Sequence[Expanded], locale: str) -> Iterator[Fault]:
    """The first such row. An inline table was typed as examples, so only a file can have one."""
    if not examples.file or _lists_screen_labels(examples, steps):
        return
    rows = [[cell.text.strip("*_") for cell in row] for row in examples.table.rows]
    if not any(not row[0] or _LABEL.search(row[0]) for row in rows[1:]):
        return
    above = [_Column() for _ in examples.table.header]
    for row, cells in zip(rows, examples.table.rows, strict=True):
        values = [number.value if (number := parse_number(one, locale)) else None for one in row]
        if above[0].rows and any(row) and _is_total(row, values, above):
            advice = "Delete it. If it is an example, move it to the top of the table."
            yield Fault("this row holds totals, not an example", cells[0].place, advice)
            return
        for column, text, value in zip(above, row, values, strict=True):
            column.add(text, value)


def _lists_screen_labels(examples: Examples, steps: Sequence[Expanded]) -> bool:
    """With `<line> should be <amount>`, a row named Total checks the app's own total."""
    checks = (one.planned.step for one in steps if isinstance(one.planned.step, HasValue))
    named = {name for check in checks for name in names_in(check.target.name)}
    return any(examples.table.columns.get(name) == examples.used[0] for name in named)


def _is_total(row: list[str], values: list[Decimal | None], above: list[_Column]) -> bool:
    """A label alone proves nothing, since a calculator's test may be named Sum."""
    first = next(at for at, text in enumerate(row) if text)
    numbers = [(column, value) for column, value in zip(above, values, strict=True) if value]
    gaps = [at for at, text in enumerate(row) if not text and above[at].filled == above[at].rows]
    if not (label := _LABEL.search(row[first])):
        exact = [column.nonzero > 1 and column.sum == value for column, value in numbers]
        return first - 1 in gaps and bool(exact) and all(exact)
    if label[0] == row[first] and (gaps or above[first].numbers == above[first].rows):
        return True
    summed = sum(column.comes_to(value, bool(label["mean"])) for column, value in numbers)
    return summed > 0 and 2 * summed >= len(numbers)
