"""Whatever is in a file, the readers give values or faults."""

import os
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.project.support import FILE, WEB, flow, make, put, scenario, seal
from tests.project.test_files import COMMENTED
from tests.project.test_settings import FULL
from tests.project.test_workbook import DAY, book, saved
from vibetest.model.faults import InvalidInput
from vibetest.project import Document, Project
from vibetest.project.cell_formats import Undisplayable, displayed
from vibetest.project.document import Written

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "60"))
PIECES = [
    *"\n\r\t :-#|>[]{},\"'&*!?<\\/.0é\0\ufeff“",
    "\n  ",
    ": ",
    "- ",
    "<price>",
    "\n---\n",
    "..",
    "? ",
]
NOISE = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=4).map("".join)
EDITS = st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 12), NOISE), min_size=1, max_size=3)
LISTED = """\
scenario: A
source: [X-1, b.md#R1]
steps:
- Tap A  # why
- 'Fee should be <p>'
examples: |
  |p|
  |1|
"""


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    root = tmp_path_factory.mktemp("fuzz")
    steps = "Log in as <first name>\nType <price> into Price\nROI should be <roi>"
    files = {
        "t.csv": 'price,roi\n1,"2,5"\n',
        "t.xlsx": saved(book()),
        "b.md": "# R1 A\nUnder 18.\n\nB\n---\n",
        "scenarios/book.yaml": scenario(steps, "t.xlsx"),
        "scenarios/listed.yaml": LISTED,
    }
    seal(
        make(
            root, scenario(steps, "t.csv"), FULL, [flow("Log in as <a>", "Type <a> into B")], files
        )
    )
    names = [*files, FILE, "vibetest.yaml", "flows/0.yaml"]
    return root, {name: (root / name).read_bytes() for name in names}


def damaged(data, edits):
    for at, cut, noise in edits:
        at %= len(data) + 1
        data = data[:at] + noise.encode() + data[at + cut :]
    return data


@settings(max_examples=4 * EXAMPLES)
@given(which=st.integers(0, 7), edits=EDITS)
def test_a_damaged_file_gives_faults_and_never_a_crash(samples, which, edits):
    root, files = samples
    name = list(files)[which]
    put(root, files | {name: damaged(files[name], edits)})
    project = Project.open(root, strict=False)
    assert all(
        fault.message for fault in project.check(project.scenario_files() + project.flow_files())
    )
    with suppress(InvalidInput):
        project.requirements()


@settings(max_examples=4 * EXAMPLES)
@given(st.sampled_from([COMMENTED, LISTED, ""]), EDITS, NOISE, st.lists(NOISE, max_size=4))
def test_whatever_is_saved_reads_back(text, edits, name, lines):
    try:
        written = Written.read(FILE, damaged(text.encode(), edits), flow=False)
        steps = "\n".join(re.sub("[^ -~é“\t]", "", line) for line in lines)
        title = " ".join(
            f"A{name}".encode("ascii", "ignore")
            .decode()
            .translate(dict.fromkeys([*range(32), 127]))
            .split()
        )
        document = replace(
            Document() if written.faults else written.document,
            name=title,
            sources=(title, "B"),
            steps=steps,
            setup=steps,
        )
        data = document.rendered()
    except InvalidInput:
        return
    back = Written.read(FILE, data, flow=False)
    assert not back.faults
    assert (back.document.name, back.document.sources) == (title, (title, "B"))
    assert (back.document.tags, back.document.examples.strip()) == (
        document.tags,
        document.examples.strip(),
    )
    for read in (back.document.steps, back.document.setup):
        assert [line.strip() for line in read.rstrip().split("\n")] == [
            line.strip() for line in steps.rstrip().split("\n")
        ]


@settings(max_examples=2 * EXAMPLES)
@given(
    st.floats() | st.just(DAY) | st.just("a"), st.text('0#?.,%;"\\_*[]$-/@ymdhsE+ ', max_size=12)
)
def test_any_number_format_is_displayed_or_refused(value, code):
    with suppress(Undisplayable):
        assert isinstance(displayed(value, code, "en_US"), str)


@pytest.fixture(scope="module")
def sealed(tmp_path_factory):
    steps = 'Log in as <user>\nType <price> into Price\nROI should be "<roi>"\nLTV should be <cap>'
    shared = (
        "never: [Oops]\nvariables: {cap: 70%, user: Ann}\nsetup: Tap Start\n"
        "devices: {a: {platform: web, variables: {cap: 60%}}, b: {platform: web}}\n"
    )
    called = flow("Log in as <a>", "Fee should be 5\nI should see <a>", "source: X-1\n")
    root, table = tmp_path_factory.mktemp("sealed"), {"t.csv": "price,roi,note\n1,2,a\n3,4,b\n"}
    make(root, scenario(steps, "t.csv"), WEB + shared, [called], table).seal_as_demo()
    names = [*table, FILE, "vibetest.yaml", "flows/0.yaml"]
    return root, {name: (root / name).read_bytes() for name in names}, sealed_runs(root)


def sealed_runs(root):
    """What each row would do and expect on each device."""
    project = Project.open(root)
    return {
        (plan.never, *(step.bound(project.settings.variables | own) for step in plan.steps))
        for plan in project.plans([FILE], draft=False)
        for own in (device.variables for device in project.settings.devices.values())
    }


@settings(max_examples=4 * EXAMPLES)
@given(which=st.integers(0, 3), edit=st.tuples(st.integers(0, 220), st.integers(0, 3), NOISE))
def test_an_edit_that_keeps_the_seal_changes_no_run(sealed, which, edit):
    root, files, before = sealed
    name = list(files)[which]
    put(root, files | {name: damaged(files[name], [edit])})
    with suppress(InvalidInput):
        assert sealed_runs(root) <= before
