"""Reading scenario files, and writing them back."""

import codecs

import pytest
from msgspec.structs import replace

from tests.project.support import ADA, FILE, found, make, put, review, scenario, texts
from vibetest.model.faults import InvalidInput
from vibetest.project import Conflict, Document, Project, Spot, Unfinished, answered

HEAD = "scenario: A deal\nsource: JIRA-1\n"
CHECK = "steps: |\n  Profit should be 5\n"
COMMENTED = """\
# Why this matters.
scenario: A deal   # the name
source:
  # the rule
  - requirements.md#R1  # profit
tags: [money]

steps: |  # keep short
    Tap Order #48: "now"
    # a note

    Profit should be $45,388
# the end
"""


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (HEAD + CHECK + "source: B\n", ':5:1 "source" is given twice'),
        (HEAD + CHECK + "tag: x\n", ':5:1 unknown key "tag"'),
        ("scenario: Order #48\nsource: A\n" + CHECK, ':1:11 YAML would drop "#48"'),
        ("scenario: A\nsource: [Pay $1,000 now]\n" + CHECK, ":2:10 YAML would split"),
        (HEAD + "steps:\n  - Tap Order #48\n  - Profit should be 5\n", ":4:5 YAML would drop"),
        (HEAD + "steps:\n  - Tap Total: 5\n  - Profit should be 5\n", ":4:5 YAML reads this line"),
        (HEAD + "steps:\n  Tap A\n  Profit should be 5\n", ":4:3 YAML would join"),
        (HEAD + "steps: >\n  Tap A\n  Profit should be 5\n", ":3:8 YAML would join"),
        (HEAD + CHECK + "tags: &a [x]\n", ":5:7 YAML reads a leading &"),
        (HEAD + CHECK + "tags: !x y\n", ":5:7 YAML reads a leading &"),
        (HEAD + CHECK + "---\n" + HEAD, ":5:1 a second YAML document"),
        (HEAD + CHECK + "\tTap A\n", ":5:1 this is not valid YAML"),
        (HEAD + CHECK + "  Tap\u2028A\n", ":5:6 there is an invisible character"),
        ('scenario: "C:\\new"\nsource: A\n' + CHECK, ":1:11 this value holds a line break"),
        ("scenario: A\nsource: [“One, two”]\n" + CHECK, ":2:10 YAML doesn't take curly"),
        ("- Tap A\n", ":1:1 the file must hold keys"),
        ("a: " + "[" * 30 + "]" * 30, ":1:23 this is nested more than 20"),
        ("a: " + "[" * 100_000, "nest"),
        ("a: [" + "1, " * 60_000 + "]", "more than 50,000 values"),
        ("#" * 3_000_000, "larger than 2 MB"),
        ((HEAD + CHECK).encode("utf-16"), ":1 the file is not UTF-8"),
    ],
    ids=range(21),
)
def test_what_yaml_would_change_is_refused_by_line(tmp_path, text, fault):
    assert any(fault in one for one in found(make(tmp_path, text)))


@pytest.mark.parametrize("name", ["1.10", "007", "NO", "~", "1e3", "2026-01-02"])
def test_values_stay_as_typed(tmp_path, name):
    assert make(tmp_path, scenario(name=name)).load(FILE).name == name


@pytest.mark.parametrize(
    "text",
    [
        codecs.BOM_UTF8 + (HEAD + CHECK).replace("\n", "\r\n").encode(),
        (HEAD + CHECK).replace("\n", "\r").rstrip(),
        "Scenario: “A deal”\nSOURCE: 'JIRA-1'  # ticket\nsteps:\n  - Profit should be 5\n",
        "---\n" + HEAD + "steps: |-\n\n      Profit should be 5  \n\n",
    ],
)
def test_other_spellings_read_alike(tmp_path, text):
    (plan,) = make(tmp_path, text).plans([FILE], draft=True)
    assert (plan.scenario, plan.sources, texts(plan)) == (
        "A deal",
        ("JIRA-1",),
        ["Profit should be 5"],
    )


@pytest.mark.parametrize(("bom", "end"), [(b"", "\n"), (codecs.BOM_UTF8, "\r\n")])
def test_saving_changes_only_what_was_edited(tmp_path, bom, end):
    project = make(tmp_path, bom + COMMENTED.replace("\n", end).encode())
    document = project.load(FILE)
    assert not document.modified
    project.write(replace(document, name="Deal #2", steps=document.steps + "\nGo back"))
    wanted = COMMENTED.replace("A deal", '"Deal #2"').replace("388\n", "388\n    Go back\n")
    assert (tmp_path / FILE).read_bytes() == bom + wanted.replace("\n", end).encode()


def test_comments_outlive_the_lists_that_held_them(tmp_path):
    listed = COMMENTED.split("steps:")[0] + "steps:\n  - Tap A  # first\n  # next\n  - Go back\n"
    project = make(tmp_path, listed)
    document = project.load(FILE)
    saved = project.write(
        replace(document, sources=("B",), tags=(), steps=document.steps + "\nTap B")
    )
    assert saved.steps == "# first\nTap A\n# next\nGo back\nTap B"
    assert (saved.sources, saved.tags) == (("B",), ())
    assert saved.original.count(b"#") == listed.count("#") - 1


def test_a_file_changed_on_disk_is_never_overwritten(tmp_path):
    project = make(tmp_path)
    reviewed = review(project)
    assert not project.changed_on_disk(reviewed.document)
    put(tmp_path, {FILE: (theirs := scenario(name="Theirs"))})
    assert project.changed_on_disk(reviewed.document)
    with pytest.raises(Conflict):
        project.save(reviewed, reviewed.hidden, sealer=ADA)
    assert (tmp_path / FILE).read_text() == theirs


def test_save_says_what_a_new_scenario_lacks_and_where(tmp_path):
    project = make(tmp_path)

    def lacks(document):
        reviewed = project.review(document)
        return [
            (fault.message.split(":")[0], reviewed.spot(fault.place)) for fault in reviewed.lacks
        ]

    assert lacks(Document(steps="Tap A\nTap B")) == [
        ("the scenario has no name", Spot("name")),
        ("the scenario has no source", Spot("sources")),
        ("the scenario has no check", Spot("steps", 1)),
    ]
    blank = Document("Deal", ("JIRA-1",), steps="\nTap A\n  Profit should be ?")
    assert lacks(blank) == [("the expected result is blank", Spot("steps", 2, 19))]
    with pytest.raises(InvalidInput, match="blank"):
        project.save(blank, sealer=ADA)
    filled = project.review(answered(reviewed := project.review(blank), reviewed.answers[0], "$5"))
    saved = project.save(filled, filled.answers, sealer=ADA)
    assert saved.file == "scenarios/deal-2.yaml"
    assert project.plans([saved.file], draft=False)[0].seal.by == "Ada"


def test_unfinished_work_comes_back(tmp_path):
    project = make(tmp_path)
    work = Unfinished("one", replace(project.load(FILE), steps="Tap"), "notes")
    project.work.keep(work)
    put(tmp_path, {".vibetest/unfinished/torn.json": "{"})
    assert Project.open(tmp_path).work.unfinished() == [work]
    assert (tmp_path / ".vibetest/.gitignore").read_text() == "*\n"
    project.work.discard("one")
    assert project.work.unfinished() == []


def test_deleting_can_be_undone(tmp_path):
    project = make(tmp_path)
    data = project.delete(FILE)
    assert project.scenario_files() == []
    project.restore(FILE, data)
    assert project.load(FILE).original == scenario().encode()
    with pytest.raises(Conflict):
        project.restore(FILE, b"")


def test_files_are_listed_unread_and_loaded_where_they_can_be(tmp_path):
    project = make(tmp_path, files={"scenarios/a.yaml": "[", "scenarios/c/d.yml": scenario()})
    files = project.scenario_files()
    assert [file.stem for file in files] == ["a", "d", "deal"]
    assert [one.file for one in project.entries(files)] == ["scenarios/c/d.yml", FILE]


def test_selecting_by_path_tag_and_name(tmp_path):
    files = {
        "scenarios/pro/a.yaml": scenario(name="Export", more="tags: [Pro, slow]\n"),
        "scenarios/pro/b.yaml": scenario(name="Second deal", more="tags: pro, money\n"),
    }
    project = make(tmp_path, files=files)

    def chosen(**how):
        return [path.stem for path in project.select(**how)]

    assert chosen() == chosen(paths=[tmp_path]) == ["deal", "a", "b"]
    assert chosen(paths=[tmp_path / "scenarios/pro"]) == chosen(tags=["PRO"]) == ["a", "b"]
    assert chosen(names=["deal"]) == ["deal", "b"]
    assert chosen(names=["deal"], tags=["slow", "money"]) == ["b"]
    for how in (
        {"tags": ["pro", "typo"]},
        {"names": ["x y"]},
        {"paths": [tmp_path / "no"]},
        {"paths": [tmp_path.parent]},
    ):
        with pytest.raises(InvalidInput):
            chosen(**how)
    put(tmp_path, {"scenarios/torn.yaml": "tags: [slow"})
    assert chosen(tags=["slow"]) == ["a", "torn"]


def test_a_project_needs_no_settings(tmp_path):
    put(tmp_path, {FILE: scenario(), "requirements.md": "## R1\n", "loose/a.yaml": HEAD + CHECK})
    assert found(Project.open(tmp_path / FILE)) == []
    assert Project.open(tmp_path / "loose").scenario_files() == [tmp_path / "loose/a.yaml"]


@pytest.mark.parametrize(("name", "stem"), [("Aux", "aux-2"), ("COM1", "com1-2"), ("Cons", "cons")])
def test_a_new_file_has_a_name_that_windows_allows(tmp_path, name, stem):
    assert make(tmp_path).write(Document(name)).file == f"scenarios/{stem}.yaml"
