"""Tables of examples: written with `|`, or saved by a spreadsheet."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from msgspec import Struct

from vibetest.model.faults import Fault, InvalidInput, Place, refusal
from vibetest.model.folder import decode
from vibetest.model.placeholders import name_key
from vibetest.project import limits
from vibetest.project.yaml_file import Text

Row = tuple[Text, ...]
HEADER_SEARCH = 50
"""How many rows of titles and notes may stand above a header."""
_CELL = re.compile(r"((?:\\\||[^|])*)\|")
_RULE = re.compile(r":?-{2,}:?|:-:?|-:")
_FORMULA_ERRORS = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
_UNIT = re.compile(
    r"[(\[]\D+[)\]]|(in )?([$€£¥₹%]|°[cf]|usd|eur|gbp|jpy|inr|cad|aud|chf|dollars|euros|cents"
    r"|percent|[kmc]?m[²³]?|[km]?g|m?l|lbs?|oz|mi|ft|sq ?ft|km/h|mph|[kmg]b|k?wh?|kcal|pcs"
    r"|count|units?|m?s|h|(sec|second|min|minute|hour|day|week|month|year)s?)",
    re.IGNORECASE,
)


class Table(Struct, frozen=True):
    header: Row = ()
    rows: tuple[Row, ...] = ()
    """Each is as long as the header."""

    @property
    def columns(self) -> dict[str, int]:
        return {name_key(cell.text): at for at, cell in enumerate(self.header) if cell.text}


def table_cells(text: str) -> list[list[str]]:
    """A `|` table's header and rows, as they stand, for editing in a grid."""
    rows = pipe_rows(Text(line) for line in text.split("\n"))
    return [[cell.text for cell in row] for row in rows]


def table_text(rows: Sequence[Sequence[str]]) -> str:
    """A header and rows as a `|` table with its columns lined up."""
    count = max(map(len, rows), default=0)
    cells = [[escaped(cell) for cell in row] + [""] * (count - len(row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def escaped(cell: str) -> str:
    return re.sub(r"[\r\n]+", " ", cell).strip().replace("|", "\\|")


def pipe_rows(lines: Iterable[Text]) -> Iterator[Row]:
    count = 0
    for line in lines:
        text = line.text.rstrip()
        if not text or text.lstrip().startswith("#"):
            continue
        start = text.index("|") + 1 if text.lstrip().startswith("|") else 0
        closed = text if text.endswith("|") and not text.endswith("\\|") else f"{text} |"
        row = tuple(_pipe_cell(line, cell) for cell in _CELL.finditer(closed, start))
        count += 1
        is_rule = all(_RULE.fullmatch(cell.text) for cell in row) or not text.lstrip().strip("|-")
        if not (count == 2 and is_rule):
            yield row


def _pipe_cell(line: Text, cell: re.Match[str]) -> Text:
    text = cell[1].strip()
    margin = cell[1].index(text) if text else min(len(cell[1]), 1)
    return Text(text.replace("\\|", "|"), line.at(cell.start() + margin))


def pipe_table(lines: Sequence[Text]) -> Table:
    _refuse_row_as_comment(lines)
    rows = pipe_rows(lines)
    header = next(rows, ())
    return build(
        header, rows, {name_key(cell.text) for cell in header}, "Write a | in a cell as \\|."
    )


def _refuse_row_as_comment(lines: Sequence[Text]) -> None:
    """With no `|` before it, a row whose first cell is `#12` would go unrun."""
    for line in lines:
        if re.match(r"\s*#[^\s#|].*\|", line.text):
            advice = "Start every row with |. If it is a comment, put a space after the #."
            raise refusal("this row would be read as a comment", line.place, advice)


def csv_table(name: str, data: bytes, wanted: Collection[str]) -> Table:
    """The separator and the header are the ones that give the most of the columns wanted."""
    text = decode(data, name)
    scores = {}
    for separator in ",;\t|":
        top = list(islice(_csv_rows(name, text, separator, strict=False), HEADER_SEARCH))
        at, score = find_header(top, wanted)
        scores[separator] = score, len(top[at]) if top else 0
    separator = max(scores, key=scores.__getitem__)
    rows = _csv_rows(name, text, separator, strict=True)
    table = _below_header(name, rows, wanted, f'Put a cell that holds "{separator}" in quotes.')
    used = [at for column, at in table.columns.items() if column in wanted]
    for cell in (row[at] for row in table.rows for at in used):
        if cell.text in _FORMULA_ERRORS:
            advice = "Mend its formula. If the app shows this, put the example in the scenario."
            raise refusal(f"this cell holds a spreadsheet's error, {cell.text}", cell.place, advice)
    return table


def _csv_rows(name: str, text: str, separator: str, strict: bool) -> Iterator[Row]:
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            check_width(len(cells), Place(name, line))
            if any(cell.strip() for cell in cells):
                yield tuple(
                    Text(cell.strip(), Place(name, line, at)) for at, cell in enumerate(cells, 1)
                )
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            advice = 'Close each quote just before a separator, and double one inside a cell: "".'
            raise refusal(f"this is not valid CSV: {error}", Place(name, line), advice) from None


def check_width(count: int, place: Place) -> None:
    if count > limits.TABLE_COLUMNS:
        raise refusal(
            f"the table has more than {limits.TABLE_COLUMNS} columns", place, "Remove some."
        )


def too_large(place: Place) -> InvalidInput:
    message = f"the table has more than {limits.TABLE_ROWS:,} rows or {limits.CELLS:,} cells"
    return refusal(message, place, "Split it.")


def find_header(rows: Sequence[Row], wanted: Collection[str]) -> tuple[int, int]:
    """The first row that has the most of the columns wanted, and how many."""
    scores = [len({name_key(cell.text) for cell in row}.intersection(wanted)) for row in rows]
    return (scores.index(max(scores)), max(scores)) if scores else (0, 0)


def _below_header(name: str, rows: Iterator[Row], wanted: Collection[str], advice: str) -> Table:
    """The table under whatever titles stand above it. No row may be empty."""
    top = list(islice(rows, HEADER_SEARCH))
    if not top:
        raise refusal("the table is empty", Place(name), "Give it a header and a row.")
    at, _ = find_header(top, wanted)
    return build(top[at], chain(top[at + 1 :], rows), wanted, advice)


def build(header: Row, rows: Iterable[Row], wanted: Collection[str], advice: str) -> Table:
    names = [name_key(cell.text) for cell in header]
    place = header[0].place if header else Place()
    check_width(len(header), place)
    faults = [
        Fault(f'there are two columns named "{cell.text}"', cell.place, "Rename one.")
        for at, cell in enumerate(header)
        if cell.text and names[at] in wanted and names[at] in names[:at]
    ]
    width = max((at for at, name in enumerate(names, 1) if name), default=0)
    body: list[Row] = []
    for count, row in enumerate(rows):
        if count >= limits.TABLE_ROWS or count * len(header) > limits.CELLS:
            raise too_large(place)
        if not any(cell.text for cell in row) or [name_key(cell.text) for cell in row] == names:
            continue
        if len(row) < width or any(cell.text for cell in row[width:]) or (len(row) > len(header)):
            message = f"the header has {width} cells, but this row has {len(row)}"
            more = advice if len(row) > width else "Give the row every cell, or remove it."
            faults.append(Fault(message, row[0].place, more))
        body.append(row[:width])
    if not body:
        faults.append(Fault("the table has no rows", place, "Add one, or remove `examples:`."))
    elif not faults and _holds_units(body, [at for at in range(width) if names[at] in wanted]):
        advice = "Delete it. If it is an example, move it below another."
        faults.append(Fault("this row holds units, not an example", body[0][0].place, advice))
    if faults:
        raise InvalidInput(*faults)
    return Table(header[:width], tuple(body))


def _holds_units(rows: Sequence[Row], used: Sequence[int]) -> bool:
    """Whether the first row has a unit above a number, and no value in any column used."""
    if len(rows) < 2:
        return False
    units = [at for at in used if _UNIT.fullmatch(rows[0][at].text)]
    rest = {rows[0][at].text.casefold() for at in used if at not in units}
    return rest <= {"", "-", "text"} and any(re.search(r"\d", rows[1][at].text) for at in units)
