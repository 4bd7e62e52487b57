"""YAML as nodes, so that every value stays as it was typed."""

import re

import yaml
from yaml.reader import ReaderError

from vibetest.model.faults import Place, refusal
from vibetest.project import limits

Loader: type[yaml.BaseLoader] = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

# YAML refuses most of these, and takes U+0085, U+2028 and U+2029 for line ends.
UNWRITABLE = re.compile(
    "[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]"
)
QUOTE_IT = "Put the value in quotes."
PLAIN_SPACES = "Use plain spaces here, not tabs or no-break spaces."
USE_BLOCK = "Write a block, as in `steps: |` or `examples: |`, with its lines indented alike."


def compose(name: str, lines: list[str]) -> yaml.Node | None:
    text = "\n".join(lines)
    if odd := UNWRITABLE.search(text):
        before = text[: odd.start()].split("\n")
        message = f"there is an invisible character here, U+{ord(odd[0]):04X}"
        raise refusal(message, Place(name, len(before), len(before[-1]) + 1), "Delete it.")
    try:
        _refuse_excess(name, text)
        node: yaml.Node | None = yaml.compose(text, Loader)
    except yaml.MarkedYAMLError as error:
        place = place_of(name, error.problem_mark)
        message = f"this is not valid YAML: {error.problem}"
        raise refusal(message, place, _advice(lines, place.line)) from None
    except (ReaderError, ValueError, OverflowError) as error:
        raise refusal(f"this is not valid YAML: {error}", Place(name)) from None
    return node


def place_of(name: str, mark: "yaml.Mark | yaml._yaml.Mark | None") -> Place:
    return Place(name, mark.line + 1, mark.column + 1) if mark else Place(name)


def _refuse_excess(name: str, text: str) -> None:
    """Composing recurses and shares aliased nodes, so both are ruled out on the events first."""
    depth = documents = 0
    for count, event in enumerate(yaml.parse(text, Loader)):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        documents += isinstance(event, yaml.DocumentStartEvent)
        if getattr(event, "anchor", None) or getattr(event, "tag", None):
            problem = "YAML reads a leading &, * or ! as an anchor, alias or tag", QUOTE_IT
        elif depth > limits.YAML_DEPTH:
            problem = f"this is nested more than {limits.YAML_DEPTH} deep", "Flatten it."
        elif count > limits.YAML_VALUES:
            problem = f"the file has more than {limits.YAML_VALUES:,} values", "Split it."
        elif documents > 1:
            problem = "a second YAML document starts here", "Give it a file of its own."
        else:
            continue
        raise refusal(problem[0], place_of(name, event.start_mark), problem[1])


def _advice(lines: list[str], number: int) -> str:
    near = lines[max(number - 2, 0) : number]
    if any(line.startswith(("<<<<<<<", "=======", ">>>>>>>")) for line in lines):
        return "The file has a merge conflict. Resolve it."
    if any(line.startswith("```") for line in near):
        return "Remove the lines of ``` that came with it."
    if any(re.match(r" *(\w+:)?[^\S ]", line) for line in near):
        return PLAIN_SPACES
    if any(line.lstrip().startswith("- ") for line in near):
        return f"{QUOTE_IT} {USE_BLOCK}"
    return (
        "Line up the indentation, and put a value in quotes if it holds `: ` or starts with "
        "a quote or a sign."
    )
