"""Examples from an .xlsx file. A cell means what it displays."""

import io
import posixpath
import warnings
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from lxml import etree
from openpyxl import load_workbook
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter, range_boundaries

from vibetest.model.faults import Fault, InvalidInput, Place, refusal
from vibetest.model.folder import MEGABYTE
from vibetest.model.placeholders import name_key
from vibetest.project import limits
from vibetest.project.cell_formats import Undisplayable, displayed
from vibetest.project.tables import (
    HEADER_SEARCH,
    Row,
    Table,
    build,
    check_width,
    find_header,
    too_large,
)
from vibetest.project.yaml_file import Text


@lru_cache(maxsize=16)
def workbook_table(
    name: str, data: bytes, title: str, wanted: frozenset[str], locale: str
) -> Table:
    """From the sheet with this title, or else from the one that has the columns wanted."""
    try:
        _refuse_excess(name, data)
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            archive = zipfile.ZipFile(io.BytesIO(data))
            parts = _sheet_parts(archive)
            sheets = [
                _Sheet(name, sheet, archive.read(parts[sheet.title]), locale)
                for sheet in book.worksheets
                if (
                    name_key(sheet.title) == name_key(title)
                    if title
                    else sheet.sheet_state == "visible"
                )
            ]
    except InvalidInput:
        raise
    except Exception:  # openpyxl meets a damaged file with every kind of exception.
        advice = "Save it again as .xlsx, with no password."
        raise refusal("this can't be read as a workbook", Place(name), advice) from None
    if not (sheets := [sheet for sheet in sheets if sheet.rows]):
        missing = f'there is no sheet "{title}" with cells in it' if title else "the table is empty"
        raise refusal(missing, Place(name), f"The sheets are {', '.join(book.sheetnames)}.")
    scores = [find_header(sheet.rows[:HEADER_SEARCH], wanted)[1] for sheet in sheets]
    best = [sheet for sheet, score in zip(sheets, scores, strict=True) if score == max(scores)]
    if len(best) > 1:
        message = f"several sheets could be meant: {', '.join(sheet.title for sheet in best)}"
        raise refusal(message, Place(name), f"Name one, as in {name}#{best[0].title}.")
    return best[0].table(wanted)


def _refuse_excess(name: str, data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.UNZIPPED_BYTES:
            message = f"the workbook unpacks to more than {limits.UNZIPPED_BYTES // MEGABYTE} MB"
            raise refusal(message, Place(name), "Copy the table into a workbook of its own.")
        for part in archive.infolist():
            with archive.open(part) as stream:
                if b"<!DOCTYPE" in stream.read(part.file_size).replace(b"\0", b""):
                    raise refusal(
                        "the workbook declares XML entities", Place(name), "Save it again."
                    )


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Where each sheet's XML is, by its title (ECMA-376, part 2: relationships)."""
    book = next(
        part for kind, part in _related(archive, "").values() if kind.endswith("/officeDocument")
    )
    parts = _related(archive, book)
    return {
        sheet.attrib["name"]: parts[value][1]
        for sheet in etree.fromstring(archive.read(book)).iterfind("{*}sheets/{*}sheet")
        for attribute, value in sheet.items()
        if attribute.endswith("}id") and value in parts
    }


def _related(archive: zipfile.ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """The kind and the name of each part that this one refers to, by id."""
    folder, name = posixpath.split(part)
    links = etree.fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
    return {
        link.attrib["Id"]: (
            link.attrib["Type"],
            posixpath.normpath(posixpath.join("/", folder, link.attrib["Target"])).lstrip("/"),
        )
        for link in links.iterfind("{*}Relationship")
    }


class _Sheet:
    def __init__(self, name: str, sheet: Any, xml: bytes, locale: str) -> None:
        self.title: str = sheet.title
        self._name = name
        self._problems: dict[Place, tuple[str, str]] = {}
        self._hidden: set[int] = set()
        self._merged: list[Any] = []
        self._height = self._width = 0
        self._survey(io.BytesIO(xml))
        area = sheet.iter_rows(1, self._height, 1, self._width) if self._height else ()
        grid = [
            [
                self._cell(cell, Place(name, row, column), locale)
                for column, cell in enumerate(cells, 1)
            ]
            for row, cells in enumerate(area, 1)
        ]
        self._spread_down(grid)
        unread = {place.line for place in self._problems}
        self.rows: list[Row] = [
            tuple(row)
            for row in grid
            if row[0].place.line in unread or any(one.text for one in row)
        ]

    def _survey(self, source: io.BytesIO) -> None:
        """Find what openpyxl's streaming reader leaves out, and the true size of the sheet."""
        row = 0
        for _, element in etree.iterparse(source, tag=("{*}row", "{*}mergeCell")):
            if ref := element.get("ref"):
                self._merged.append(range_boundaries(ref))
                continue
            row, column = int(element.get("r") or row + 1), 0
            if element.get("hidden") in ("1", "true"):
                self._hidden.add(row)
            for cell in element.iterchildren("{*}c"):
                column = coordinate_to_tuple(at)[1] if (at := cell.get("r")) else column + 1
                if len(cell):
                    self._note(cell, Place(self._name, row, column))
            element.clear()

    def _note(self, cell: Any, place: Place) -> None:
        self._height, self._width = max(self._height, place.line), max(self._width, place.column)
        check_width(self._width, place)
        if (
            self._height > limits.TABLE_ROWS + HEADER_SEARCH
            or self._height * self._width > limits.CELLS
        ):
            raise too_large(place)
        if cell.find("{*}f") is not None and not cell.findtext("{*}v") and cell.get("t") != "str":
            advice = "Open the workbook in a spreadsheet program, and save it."
            self._problems[place] = "has a formula that was never worked out", advice

    def _cell(self, cell: Any, place: Place, locale: str) -> Text:
        if cell.data_type == "e":
            self._problems[place] = f"shows the error {cell.value}", "Mend its formula."
        elif cell.value is not None:
            try:
                return Text(displayed(cell.value, cell.number_format, locale).strip(), place)
            except Undisplayable:
                message = f"has a format, {cell.number_format}, that vibetest can't be sure of"
                self._problems[place] = message, "Format it as Text, and type what it should show."
        return Text("", place)

    def _spread_down(self, grid: list[list[Text]]) -> None:
        """A cell merged down a column is displayed for each of its rows."""
        for left, top, right, bottom in self._merged:
            if left == right <= self._width:
                for row in grid[top:bottom]:
                    row[left - 1] = Text(grid[top - 1][left - 1].text, row[left - 1].place)

    def table(self, wanted: frozenset[str]) -> Table:
        at, _ = find_header(self.rows[:HEADER_SEARCH], wanted)
        header, body = self.rows[at], self.rows[at + 1 :]
        width = max((cell.place.column for cell in header if cell.text), default=0)
        used = {cell.place.column for cell in header if name_key(cell.text) in wanted}
        if faults := list(self._faults(header[0].place.line, body, used)):
            raise InvalidInput(*faults[:20])
        return build(header[:width], (row[:width] for row in body), wanted, "")

    def _faults(self, header: int, body: list[Row], used: set[int]) -> Iterator[Fault]:
        for place, (problem, advice) in self._problems.items():
            if place.line > header and place.column in used:
                yield Fault(
                    f"{get_column_letter(place.column)}{place.line} {problem}", place, advice
                )
        for row in sorted(self._hidden.intersection(row[0].place.line for row in body)):
            advice = "Show it or clear the filter to run it; delete it not to."
            yield Fault(f"row {row} is hidden", Place(self._name, row), advice)
        for left, top, right, _ in self._merged:
            if left < right and top > header and any(left <= column <= right for column in used):
                message = f"{get_column_letter(left)}{top} is merged across columns"
                yield Fault(message, Place(self._name, top, left), "Give each column its own cell.")
