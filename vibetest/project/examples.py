"""A scenario's examples, wherever they are kept."""

from collections.abc import Collection

from msgspec import Struct

from vibetest.model.faults import Place, refusal
from vibetest.model.placeholders import name_key
from vibetest.project import limits
from vibetest.project.document import Written, names_a_file
from vibetest.project.library import Library
from vibetest.project.requirements import MARKDOWN, Requirement, split_citation
from vibetest.project.tables import Row, Table, csv_table, pipe_table, table_text
from vibetest.project.yaml_file import Text


class Examples(Struct, frozen=True):
    table: Table = Table()
    file: str = ""
    """Empty for a table in the scenario itself."""
    used: tuple[int, ...] = ()
    """The columns that the seal covers. The first with a heading is one, as it names the row."""

    def cells(self, row: Row) -> dict[str, str]:
        return {name_key(self.table.header[at].text): row[at].text for at in self.used}

    def covered(self) -> tuple[str, ...]:
        rows = (self.table.header, *self.table.rows) if self.used else ()
        return tuple(table_text([[row[at].text for at in self.used]]) for row in rows)

    def are_in(self, cited: Requirement) -> bool:
        if not self.file or cited.file != self.file:
            return False
        return not cited.line or self.table.header[0].place.line in cited.lines

    def labels(self, expected: Collection[str]) -> list[str]:
        """A name for each row: its first cell, unless that repeats or gives an answer away."""
        firsts = [" ".join(row[self.used[0]].text.split()) for row in self.table.rows]
        if firsts and all(firsts) and len(set(firsts)) == len(firsts):
            heading = self.table.header[self.used[0]].text
            if name_key(heading) not in expected:
                return [one if one[0].isalpha() else f"{heading} {one}".strip() for one in firsts]
        return [f"row {number}" for number in range(1, len(firsts) + 1)]


def load_examples(written: Written, library: Library, wanted: Collection[str]) -> Examples:
    lines = written.lines["examples"]
    if not names_a_file(written.document.examples):
        if not any(line.text.strip() and line.text.lstrip()[0] != "#" for line in lines):
            return Examples()
        table = pipe_table(lines)
        return Examples(table, used=tuple(range(len(table.header))))
    named = next(line for line in lines if line.text.strip())
    name, part = split_citation(named.text)
    if not name.lower().endswith((".csv", ".tsv", ".xlsx", *MARKDOWN)):
        advice = "Write a table with | between its cells, or name a .csv or .xlsx file."
        raise refusal(f'"{named.text}" is not a table', named.place, advice)
    file = library.sources.locate(name, named.place)
    if file.lower().endswith(MARKDOWN):
        table = _markdown_table(library, named)
    elif file.lower().endswith(".xlsx"):
        from vibetest.project.workbook import workbook_table

        data = library.folder.read(file, limits.TABLE_BYTES)
        table = workbook_table(file, data, part, frozenset(wanted), library.settings.locale)
    else:
        table = csv_table(file, library.folder.read(file, limits.TABLE_BYTES), wanted)
    used = {min(table.columns.values())} | {
        at for column, at in table.columns.items() if column in wanted
    }
    return Examples(table, file, tuple(sorted(used)))


def _markdown_table(library: Library, named: Text) -> Table:
    cited = library.sources.cite(named)
    numbered = enumerate(cited.text.split("\n"), cited.lines.start)
    lines = [Text(text, Place(cited.file, number, 1)) for number, text in numbered]
    rows = [line for line in lines if line.text.lstrip().startswith("|")]
    first = rows[0].place.line if rows else 0
    if not rows or rows[-1].place.line - first >= len(rows):
        advice = "Name a section that has just one, with | at the start of each row."
        raise refusal(f"{named.text} must hold one table", named.place, advice)
    return pipe_table(rows)
