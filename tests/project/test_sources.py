"""What scenarios cite."""

import pytest

from tests.project.support import FILE, WEB, edit, flow, found, make, put, review, scenario, seal
from vibetest.project import Project

RULES = """\
# Rules
## R6: Worked **deals**
Six.
### Notes
```
# R7 not a heading
```
## R60 Other
Sixty.
## R6.1 Third
Dotted.

Pro features
---
Underlined.
"""


@pytest.mark.parametrize(
    ("part", "last_line"),
    [
        ("R6", "```"),
        ("r6-worked-deals", "```"),
        ("Worked deals", "```"),
        ("R60", "Sixty."),
        ("R6.1", "Dotted."),
        ("pro-features", "Underlined."),
    ],
)
def test_a_section_is_named_by_its_first_word_or_its_slug(tmp_path, part, last_line):
    project = make(tmp_path, scenario(source=f"rules.md#{part}"), files={"rules.md": RULES})
    assert review(project).requirements[0].text.splitlines()[-1] == last_line


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("rules.md#R7", 'rules.md has no section "R7"'),
        ("twice.md#R1", '"R1" names several sections'),
        ("gone.md", "there is no file gone.md"),
        ("My spec.md#R1", "there is no file My spec.md"),
        ("../../outside.md", "outside the project"),
        ("../outside.md", "there is no file"),
        ("link.md", "outside the project"),
    ],
)
def test_a_missing_or_outside_source_is_an_error(tmp_path, source, fault):
    put(tmp_path, {"outside.md": "# Secret"})
    files = {"rules.md": RULES, "twice.md": "# R1 A\n# R1 B\n"}
    project = make(tmp_path / "project", scenario(source=source), files=files)
    (project.root / "link.md").symlink_to(tmp_path / "outside.md")
    (error,) = found(project)
    assert fault in error


@pytest.mark.parametrize(
    "source", ["DEAL-12", "Ann said so", "https://example.com/a.md#b", "near.md", "docs\\far.md"]
)
def test_tickets_free_text_and_neighbours_are_fine(tmp_path, source):
    files = {"scenarios/near.md": "Near", "docs/far.md": "Far"}
    assert found(make(tmp_path, scenario(source=source), files=files)) == []


def test_links_never_lead_out(tmp_path):
    put(tmp_path, {"out/a.yaml": scenario(), "out/t.csv": "p\n1\n"})
    project = make(tmp_path / "project", scenario("Profit should be <p>", "data/t.csv"))
    for link, target in (
        ("data", "out"),
        ("scenarios/more", "out"),
        ("scenarios/a.yaml", "out/a.yaml"),
    ):
        (project.root / link).symlink_to(tmp_path / target)
    errors = found(project, files=project.scenario_files())
    assert len(errors) == 3
    assert all("outside the project" in error for error in errors)


def test_requirements_come_with_the_scenarios_that_cite_them(tmp_path):
    files = {"rules.md": RULES, "scenarios/b.yaml": scenario(source="rules.md#notes")}
    listed = {one.source: one.scenarios for one in make(tmp_path, files=files).requirements()}
    assert listed == {
        "requirements.md#R1": (FILE,),
        "requirements.md#R2": (),
        "rules.md#R6": ("scenarios/b.yaml",),
        "rules.md#R60": (),
        "rules.md#R6.1": (),
    }


def test_the_settings_can_name_the_requirements(tmp_path):
    files = {"spec/a.md": "# App\n## Log in\nx\n## Log out\ny\n"}
    project = make(tmp_path, scenario(source="X-1"), WEB + "requirements: spec\n", files=files)
    assert [one.source for one in project.requirements()] == [
        "spec/a.md#log-in",
        "spec/a.md#log-out",
    ]


@pytest.mark.parametrize(
    ("source", "file", "watched"),
    [
        ("rules.md R60", "rules.md", "Sixty"),
        ("rules.md:R60", "rules.md", "Sixty"),
        ("See rules.md, section R60", "rules.md", "Sixty"),
        ("rules.md (the pricing part)", "rules.md", "Dotted"),
        ("api.json", "api.json", "Dotted"),
        ("RULES", "RULES", "Dotted"),
    ],
)
def test_a_file_is_watched_however_it_is_named(tmp_path, source, file, watched):
    seal(make(tmp_path, scenario(source=source), files={file: RULES}))
    assert review(edit(tmp_path, "\n", "\r\n", file)).facts
    assert bool(review(edit(tmp_path, "Six.", "6.", file)).facts) == (watched == "Sixty")
    assert not review(edit(tmp_path, watched, "Changed", file)).facts


@pytest.mark.parametrize("source", ["scenarios", FILE, "As on example.com/rules.md today", "v1.2"])
def test_what_names_no_other_file_is_free_text(tmp_path, source):
    seal(project := make(tmp_path, scenario(source=source), files={"rules.md": RULES}))
    assert review(project).facts
    assert review(project).requirements[0].file == ""


@pytest.mark.parametrize("rule", ["- **R1** Five.", "R1. Five.", "| R1 | Five. |"])
def test_a_rule_that_is_no_heading_is_cited_with_its_section(tmp_path, rule):
    rules = f"# All\n## Money\n{rule}\n## Names\n- R10 Ten, unlike R1.\n- R1.2 Twelve."
    project = make(tmp_path, scenario(source="rules.md#R1"), files={"rules.md": rules})
    assert review(project).requirements[0].text == f"## Money\n{rule}"
    assert "no section" in found(edit(tmp_path, "#R1", "#R2"))[0]


def test_sources_may_be_a_block(tmp_path):
    project = make(tmp_path, scenario(source="|\n  see requirements.md#R2\n  Agreed with Ann"))
    assert [one.title for one in review(project).requirements] == ["R2 Names", "Agreed with Ann"]


@pytest.mark.parametrize("name", ["scenarios", "flows", "vibetest.yaml", "requirements.md"])
def test_no_part_of_a_project_may_be_a_link_that_leads_out(tmp_path, name):
    root = make(tmp_path / "project", flows=[flow("Go on", "Tap Next")]).root
    assert found(Project.open(root)) == []
    (root / name).symlink_to((root / name).rename(tmp_path / name))
    assert "outside the project" in found(Project.open(root, strict=False))[0]
