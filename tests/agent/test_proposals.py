import msgspec
import pytest
from msgspec.structs import replace

from tests.lab.projects import deals_project
from vibetest.agent.client import Agent
from vibetest.agent.project_tools import ProjectTools
from vibetest.model.faults import InvalidInput, Place
from vibetest.project import Project, Spot
from vibetest.project.inbox import Draft, Inbox, Repair

SCENARIO = "scenarios/good-short-deal.yaml"
FLOWS = {
    "inner": "flow: Confirm a profit of <amount>\nsource: me\n"
    "steps: |\n  Profit should be <amount>\n",
    "outer": "flow: Price <price> for <gain>\nsteps: |\n  Type <price> into Purchase price\n"
    "  Confirm a profit of <gain>\n",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = deals_project(tmp_path_factory.mktemp("project"), {"a": {"platform": "android"}})
    (root / "flows").mkdir()
    for name, text in FLOWS.items():
        (root / "flows" / f"{name}.yaml").write_text(text)
    return Project.open(root)


@pytest.fixture
def inbox(project):
    yield (inbox := Inbox(project))
    for proposal in inbox.proposals():
        inbox.dismiss(proposal.id)


def draft(steps):
    return Draft("New", ("requirements.md#R6",), steps)


@pytest.mark.parametrize(
    "check",
    [
        "Profit should be $777",
        "Profit should be ?",
        'Verdict should contain "777"',
        "Profit should be between 777 and 7770",
        "Profit should be 777 within 0.777",
        'I should see "777"',
        'I should not see "777"',
        'I should see 777 "Deal" items',
        'I should see "777" before "7770"',
        'A toast should say "777"',
        'The log should contain "777"',
        '"777" should never appear',
        "Analyze should be disabled",
        "Notifications should be on",
        "The app should be in front",
        "On Android, Profit should be 777",
        "Tap Analyze and then Profit should be 777",
        "Profit should be ?\n# it is 777",
        "Confirm a profit of 777",
        "Price 40000 for 777",
    ],
)
def test_a_drafts_expected_results_are_always_blanks(project, inbox, check):
    inbox.propose(draft(f"Open the app\n{check}"))
    [waiting] = inbox.proposals()
    assert "777" not in waiting.steps
    assert "?" in waiting.steps
    with pytest.raises(InvalidInput, match=r"blank|expected result"):
        project.save(waiting.document(), project.review(waiting.document()).hidden)


def test_a_drafts_actions_and_typed_values_are_kept(inbox):
    steps = inbox.propose(draft("type 15000 in Repairs\nPrice 40000 for 777")).steps
    assert "15000" in steps
    assert "40000" in steps


@pytest.mark.parametrize(
    "steps", ["Make it look right", 'Waive "Upgrade to Pro"', "", "Tap A\n" * 20_000]
)
def test_drafts_that_are_refused(inbox, steps):
    with pytest.raises(InvalidInput):
        inbox.propose(draft(steps))
    assert not inbox.proposals()


def repair(before, after):
    return Repair(Place(SCENARIO, 5), Spot("steps", 1), before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Tap Analyze", "Tap the Calculate button"),
        ("Type 5 into Repairs", 'Type 5 into id "repairs"'),
        ("Type 5", "Type 5 into Repairs"),
        ("Profit should be $5", "Net profit should be $5"),
        ("Save should be disabled", "Keep should be disabled"),
        ('If "Rate us" appears, tap Later', 'If "Rate us" appears, tap Not now'),
    ],
)
def test_a_repair_may_change_a_target(inbox, before, after):
    assert inbox.propose(repair(before, after)).diff() == [f"-{before}", f"+{after}"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Profit should be $5", "Profit should be $6"),
        ("Profit should be $5", "Net profit should not be $5"),
        ("Profit should be $5", "Profit should be at least $5"),
        ("Profit should be $5", "Profit should be $5 within 1"),
        ("Profit should be $5", "Profit should be $5 within 600 seconds"),
        ("Profit should be $5", "On iOS, Profit should be $5"),
        ("Profit should be $5", "# Profit should be $5"),
        ("Profit should be $5", "Profit should be $5"),
        ("Save should be disabled", "Save should be enabled"),
        ('I should see "Saved"', 'I should see "Error"'),
        ('I should not see "Error"', 'I should not see "Eror"'),
        ('I should see 2 "Deal" items', 'I should see 2 "Tab" items'),
        ("Type 5 into Repairs", "Type 6 into Repairs"),
        ("Tap Analyze", "Double tap Analyze"),
        ("Tap Analyze", "Tap Analyze\nTap Skip"),
        ("Tap Analyze", "Tap Analyze and then tap Skip"),
        ("Confirm a profit of 5", "Confirm a profit of 6"),
    ],
)
def test_a_repair_may_change_nothing_else(inbox, before, after):
    with pytest.raises(InvalidInput, match=r"repair|means the same"):
        inbox.propose(repair(before, after))


def test_an_accepted_repair_changes_its_one_line_and_a_stale_one_none(project, inbox):
    tools, document = ProjectTools(Agent(project.root, "ada"), None), project.load(SCENARIO)
    lines = (project.root / SCENARIO).read_text().splitlines()
    tools.propose_repair(SCENARIO, lines.index("  Tap Analyze") + 1, "Tap Calculate", "renamed")
    [waiting] = inbox.proposals()
    assert (waiting.agent, waiting.why) == ("ada", "renamed")
    moved = replace(document, steps=f"# a note\n{document.steps}")
    for one in (document, moved):
        assert waiting.applied_to(one).steps == one.steps.replace("Analyze", "Calculate")
    with pytest.raises(InvalidInput, match="has changed"):
        waiting.applied_to(waiting.applied_to(document))
    for line in (0, 1, len(lines), 999):
        with pytest.raises(InvalidInput, match="no step on this line"):
            tools.propose_repair(SCENARIO, line, "Tap Calculate", "")


def test_files_put_straight_into_the_inbox_are_vetted_too(project, inbox):
    inbox.propose(draft("Profit should be ?"))
    [file] = project.state.rglob("*.proposal")
    file.write_bytes(msgspec.json.encode(draft("Profit should be 777")))
    forged = repair("Profit should be $5", "Profit should be $6")
    others = {"a": msgspec.json.encode(forged), "b": b"{", "c": b"\xff", "d": b"[" * 50_000}
    for name, content in others.items():
        file.with_stem(name).write_bytes(content)
    assert [one.steps for one in inbox.proposals()] == ["Profit should be ?"]
    for name in others:
        inbox.dismiss(name)
