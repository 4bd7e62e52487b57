"""Gherkin .feature files. Their steps are English already, so they are kept as written."""

import re
from collections.abc import Iterator
from typing import Any

from gherkin.errors import CompositeParserException, ParserException
from gherkin.parser import Parser

from vibetest.language import TODO, parse_line
from vibetest.model.faults import Fault, InvalidInput, Place
from vibetest.model.folder import LINE_END
from vibetest.model.placeholders import PLACEHOLDER, literal
from vibetest.project.document import Document
from vibetest.project.importers.drafts import Draft, left_over, source_of
from vibetest.project.tables import table_text

Node = dict[str, Any]

_KEYWORD = re.compile(r"^\S*(given|when|then)\b", re.IGNORECASE)
_LOST_SCENARIO = re.compile(
    r"^\s*(scenario( outline)? ?:|background ?:|given |then ).*", re.IGNORECASE | re.MULTILINE
)


def read_feature(name: str, text: str, flows: tuple[str, ...], faults: list[Fault]) -> list[Draft]:
    """`faults` gets the warnings that belong to no draft."""
    try:
        tree: Any = Parser().parse(LINE_END.sub("\n", text).replace("\xa0", " ") + "\n")
    except (CompositeParserException, ParserException) as failure:
        first = getattr(failure, "errors", [failure])[0]
        advice = "A file starts with Feature:, and each step with Given, When, Then, And or But."
        message = f"this is not valid Gherkin: {str(first).partition(': ')[2]}"
        raise InvalidInput(Fault(message, Place(name, first.location["line"]), advice)) from None
    if "feature" not in tree:
        return []
    feature = _Feature(name, tree["feature"]["language"] == "en", flows, faults)
    return list(feature.drafts(tree["feature"], [], []))


class _Feature:
    def __init__(
        self, name: str, english: bool, flows: tuple[str, ...], faults: list[Fault]
    ) -> None:
        self.name, self.english, self.flows, self.faults = name, english, flows, faults

    def drafts(self, parent: Node, background: list[Node], tags: list[Node]) -> Iterator[Draft]:
        """The scenarios of a feature or a rule: one for each table of examples."""
        tags = tags + parent["tags"]
        if lost := _LOST_SCENARIO.search(parent["description"]):
            advice = "Gherkin reads it as a description. Check the keyword that opens the scenario."
            self.faults.append(left_over(self._place(parent), lost[0].strip(), advice))
        for child in parent["children"]:
            if "background" in child:
                background = [*background, child["background"]]
            elif "rule" in child:
                yield from self.drafts(child["rule"], background, tags)
            else:
                scenario = child["scenario"]
                tables = [table for table in scenario["examples"] if "tableHeader" in table]
                for table in tables or [{}]:
                    title = [scenario["name"] or parent["name"]]
                    title += [table["name"]] if len(tables) > 1 and table["name"] else []
                    yield self._draft(": ".join(title), scenario, table, background, tags)

    def _draft(
        self, title: str, scenario: Node, table: Node, background: list[Node], tags: list[Node]
    ) -> Draft:
        rows = [table["tableHeader"], *table["tableBody"]] if table else []
        columns = _cells(rows[0]) if rows else []
        remarks: list[Fault] = []
        lines: list[str] = []
        for part in (*background, scenario):
            lines += self._described(part, remarks)
            for step in part["steps"]:
                lines += self._lines(step, columns if part is scenario else [], remarks)
        remarks += [
            left_over(self._place(row), "a line break in a cell", "It is now a space.")
            for row in rows
            if "\n" in "".join(_cells(row))
        ]
        tagged = (tag["name"][1:] for tag in (*tags, *scenario["tags"], *table.get("tags", ())))
        document = Document(
            name=title,
            sources=source_of(self.name),
            tags=tuple(dict.fromkeys(tagged)),
            steps="\n".join(lines),
            examples=table_text([_cells(row) for row in rows]),
        )
        return Draft(document, self._place(scenario), tuple(remarks))

    def _described(self, scenario: Node, remarks: list[Fault]) -> list[str]:
        """Gherkin takes a first step with a mistyped keyword for a description."""
        lines = []
        for line in filter(None, map(str.strip, scenario["description"].split("\n"))):
            mistyped = _KEYWORD.search(line) or parse_line(line, self.flows).steps
            lines.append(f"{TODO if mistyped else '#'} {line}")
            if mistyped:
                advice = "Gherkin reads it as a description. If it is a step, remove the TODO."
                remarks.append(left_over(self._place(scenario), line, advice))
        return lines

    def _lines(self, step: Node, columns: list[str], remarks: list[Fault]) -> list[str]:
        keyword = step["keyword"] if self.english and step["keyword"] != "* " else ""
        line = keyword + PLACEHOLDER.sub(
            lambda match: match[0] if match[1] in columns else literal(match[0]), step["text"]
        )
        if attached := _attachment(step):
            advice = "Write what it says as steps, in place of the TODO."
            remarks.append(
                left_over(self._place(step), f"the table or text under “{line}”", advice)
            )
            return [f"{TODO} {line}", *(f"#   {one}" for one in attached)]
        if error := parse_line(line, self.flows).error:
            remarks.append(left_over(self._place(step), line, f"{error.message} {error.advice}"))
        return [line]

    def _place(self, node: Node) -> Place:
        return Place(self.name, node["location"]["line"])


def _cells(row: Node) -> list[str]:
    return [cell["value"] for cell in row["cells"]]


def _attachment(step: Node) -> list[str]:
    if "dataTable" in step:
        return table_text([_cells(row) for row in step["dataTable"]["rows"]]).split("\n")
    lines: list[str] = step["docString"]["content"].split("\n") if "docString" in step else []
    return lines
