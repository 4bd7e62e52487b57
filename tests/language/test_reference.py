"""The manual's examples, and the grammar's own consistency."""

import re
from pathlib import Path

import pytest

from vibetest.language import describe, grammar, parse_line, reading
from vibetest.language.clause import BUILDERS
from vibetest.language.words import FOLDER, synonyms
from vibetest.model import checks, steps

PAGE = (Path(__file__).parents[2] / "docs" / "language.md").read_text("utf-8")
BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)
FLOWS = ("Log in as <user>",)
SOURCE = re.sub("//.*", "", "".join(file.read_text("utf-8") for file in FOLDER.glob("*.lark")))


def examples(*kinds):
    return [line for kind, block in BLOCKS if kind in kinds for line in block.splitlines()]


def test_every_block_of_the_manual_is_of_a_tested_kind():
    assert {kind for kind, _ in BLOCKS} == {"sh", "same", "steps", "checks", "refused"}


@pytest.mark.parametrize("kind", ["steps", "checks"])
def test_examples_read_as_their_kind(kind):
    for line in examples(kind):
        parsed = parse_line(line, FLOWS)
        assert parsed.steps, (line, parsed.error)
        assert {isinstance(step, checks.Check) for step in parsed.steps} == {kind == "checks"}, line


def test_examples_of_one_meaning_agree():
    for line in examples("same"):
        assert [*map(reading, parse_line(line).steps)] == [{"action": "tap", "target": "Save"}]


def test_refused_examples_are_refused():
    assert [line for line in examples("refused") if not parse_line(line).error] == []


def test_the_manual_shows_every_step_and_each_can_be_described():
    shown = [step for line in examples("steps", "checks") for step in parse_line(line, FLOWS).steps]
    kinds = {
        kind
        for kind in (*vars(steps).values(), *vars(checks).values())
        if isinstance(kind, type) and issubclass(kind, steps.Step)
    }
    assert kinds - {type(step) for step in shown} == {steps.Step, steps.Command, checks.Check}
    for step in shown:
        assert [*map(reading, parse_line(describe(step), FLOWS).steps)] == [reading(step)]


def test_every_meaning_has_a_rule():
    grammar.clauses()
    assert set(BUILDERS) <= set(re.findall(r"\b[a-z_]+\b", SOURCE))


def test_every_set_of_synonyms_is_used_and_well_formed():
    used = set(re.findall(r"\b_?([A-Z][A-Z_]+)\b", SOURCE))
    for module in Path(grammar.__file__).parent.rglob("*.py"):
        used |= set(re.findall(r'(?:synonyms\(\)\[|one_word\()"(\w+)"', module.read_text("utf-8")))
    assert set(synonyms()) - used == set()
    for name, phrases in synonyms().items():
        assert () not in phrases, name
        assert not [one for one in phrases if re.search(r"[][()|{}]|\w\+", " ".join(one))], name
