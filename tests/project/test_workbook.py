"""Examples in .xlsx files."""

import io
import zipfile
from datetime import datetime, time
from pathlib import Path

import pytest
from openpyxl import Workbook

from tests.project.support import FILE, found, make, scenario, texts
from vibetest.project.cell_formats import Undisplayable, displayed

DAY = datetime(2026, 3, 7, 14, 5, 9)
ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.782390, "0.00%", "78.24%"),
        (-0.094, "0.00%", "-9.40%"),
        (45388.4, '"$"#,##0', "$45,388"),
        (-29273, '"$"#,##0', "-$29,273"),
        (-29273, '"$"#,##0_);[Red]\\("$"#,##0\\)', "($29,273)"),
        (1234.5, ACCOUNTING, "$1,234.50"),
        (0, ACCOUNTING, "$-"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (2.675, "0.00", "2.68"),
        (2.5, "0", "3"),
        (-0.001, "0.00", "0.00"),
        (0.5, "#.##", ".5"),
        (7, "000", "007"),
        (5551234567, "(000) 000-0000", "(555) 123-4567"),
        (1250000, '0.0,,"M"', "1.3M"),
        (0.1 + 0.2, "General", "0.3"),
        (110000.0, "General", "110000"),
        (1 / 3, "General", "0.333333333"),
        (12, "@", "12"),
        ("007", "0.00", "007"),
        (True, "General", "TRUE"),
        (DAY, "yyyy\\-mm\\-dd", "2026-03-07"),
        (DAY, "mm-dd-yy", "3/7/2026"),
        (DAY, "ddd d mmmm yy h:mm AM/PM", "Sat 7 March 26 2:05 PM"),
        (time(9, 5, 1), "hh:mm:ss", "09:05:01"),
    ],
)
def test_a_cell_means_what_it_displays(value, code, shown):
    assert displayed(value, code, "en_US") == shown


def test_the_project_s_locale_decides_separators():
    assert displayed(1234.5, "#,##0.00", "de_DE") == "1.234,50"
    assert displayed(DAY, "mm-dd-yy", "de_DE") == "07.03.2026"


@pytest.mark.parametrize(
    ("value", "code"), [(1.5, "# ?/?"), (5, "0.0E+00"), (5, "[>1]0;0.0"), (1e16, "General")]
)
def test_a_format_that_is_not_certain_is_refused(value, code):
    with pytest.raises(Undisplayable):
        displayed(value, code, "en_US")


def book():
    made = Workbook()
    for row in (["Worked deals"], [], ["Price", "ROI", "Note"], [40000, 0.78239, "=1/0"], [5, 0.1]):
        made.active.append(row)
    made.active.merge_cells("A1:C1")
    for cell in made.active["B"]:
        cell.number_format = "0.00%"
    return made


def saved(made):
    made.save(stream := io.BytesIO())
    return stream.getvalue()


def project_of(root, data, name="deals.xlsx"):
    steps = "Type <price> into Price\nROI should be <roi>"
    return make(root, scenario(steps, name), files={"deals.xlsx": data})


def values(project):
    return [
        [text.split()[at] for at, text in zip((1, 3), texts(plan), strict=True)]
        for plan in project.plans([FILE], True)
    ]


def test_the_sheet_with_the_columns_is_read(tmp_path):
    made = book()
    made.create_sheet("Read me", 0).append(["Price"])
    assert values(project_of(tmp_path, saved(made))) == [["40000", "78.24%"], ["5", "10.00%"]]


def test_two_such_sheets_need_a_name(tmp_path):
    made = book()
    made.copy_worksheet(made.active)["A5"] = 6
    assert "several sheets" in found(project_of(tmp_path, saved(made)))[0]
    assert values(project_of(tmp_path, saved(made), "deals.xlsx#sheet copy"))[1][0] == "6"
    assert "no sheet" in found(project_of(tmp_path, saved(made), "deals.xlsx#Other"))[0]


def test_a_cell_merged_down_holds_for_each_row(tmp_path):
    made = book()
    made.active.merge_cells("A4:A5")
    assert values(project_of(tmp_path, saved(made))) == [["40000", "78.24%"], ["40000", "10.00%"]]


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda sheet: sheet.cell(5, 2, "=A5/50"), "B5 has a formula that was never worked out"),
        (lambda sheet: sheet.cell(5, 2, "#DIV/0!"), "B5 shows the error"),
        (lambda sheet: setattr(sheet.row_dimensions[5], "hidden", True), "row 5 is hidden"),
        (lambda sheet: sheet.merge_cells("A5:B5"), "A5 is merged across"),
        (lambda sheet: setattr(sheet["A5"], "number_format", "0E+00"), "A5 has a format"),
        (lambda sheet: sheet.cell(1_000_000, 1, 1), "more than 10,000 rows"),
        (lambda sheet: sheet.cell(6, 1, 1), "deals.xlsx:6:2 the expected result is blank"),
    ],
)
def test_a_doubtful_cell_is_refused(tmp_path, spoil, fault):
    spoil((made := book()).active)
    (error,) = found(project_of(tmp_path, saved(made)))
    assert fault in error


@pytest.mark.parametrize(
    ("part", "fault"),
    [
        (lambda: b" " * 40_000_000, "unpacks to more than"),
        (lambda: b"<!DOCTYPE a []>", "entities"),
        (lambda: b"<", "can't be read"),
    ],
)
def test_a_hostile_or_damaged_workbook_is_refused(tmp_path, part, fault):
    with zipfile.ZipFile(
        stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("xl/workbook.xml", part())
    assert fault in found(project_of(tmp_path, stream.getvalue()))[0]


def test_a_workbook_that_libreoffice_saved(tmp_path):
    """It has a sheet of notes first, a merged title, a price merged down, and formulas."""
    data = (Path(__file__).parent / "libreoffice.xlsx").read_bytes()
    assert values(project_of(tmp_path, data)) == [
        ["$40,000.00", "78.24%"],
        ["$40,000.00", "-9.40%"],
        ["-$5.50", "25.00%"],
    ]
    assert "row 3 is hidden" in found(project_of(tmp_path, data, "deals.xlsx#Old"))[0]
