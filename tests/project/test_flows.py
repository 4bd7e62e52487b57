"""Flows, set-up and placeholders."""

import pytest

from tests.project.support import FILE, PHONES, WEB, flow, found, make, review, scenario, texts
from vibetest.model.faults import InvalidInput

LOG_IN = flow("Log in as <user>", "Type <user> into Email\nTap Go")
CHECK = "\nProfit should be 5"


def test_arguments_come_from_lines_cells_and_the_run(tmp_path):
    steps = "Log in as Ann\nLog in as <who>\nStart as <who>" + CHECK
    flows = [LOG_IN, flow("Start as <name>", 'Log in as "<name>@<domain>"')]
    project = make(
        tmp_path, scenario(steps, "| who |\n| <domain> |"), WEB + "secrets: {domain: D}\n", flows
    )
    (plan,) = project.plans([FILE], draft=True)
    typed = [step.bound({"domain": "x.org"}).text for step in plan.steps[:6:2]]
    assert typed == ["Ann", "<domain>", "<domain>@x.org"]
    assert [str(place) for place in plan.steps[4].via] == [f"{FILE}:6:3", "flows/1.yaml:3:3"]


def test_set_up_and_clean_up_surround_each_row(tmp_path):
    settings = WEB + "setup: |\n  Tap First\ncleanup: [Tap Last]\n"
    text = scenario(
        "Profit should be <p>", "|n|p|\n|a|1|\n|b|2|", more="setup: Tap <n>\ncleanup: Go back\n"
    )
    plan = make(tmp_path, text, settings).plans([FILE], draft=True)[1]
    assert texts(plan) == ["Tap First", "Tap b", "Profit should be 2", "Go back", "Tap Last"]
    assert [step.phase for step in plan.steps] == ["setup", "setup", "steps", "cleanup", "cleanup"]


def test_an_if_may_hold_a_flow_but_never_reach_a_check(tmp_path):
    text = scenario('If "Welcome" appears, Log in as Ann' + CHECK)
    (plan,) = make(tmp_path, text, flows=[LOG_IN]).plans([FILE], draft=True)
    assert [step.text() for step in plan.steps[0].then] == ["Type Ann into Email", "Tap Go"]
    deep = [flow("Log in as <user>", "Finish up"), flow("Finish up", 'I should see "Home"')]
    (error,) = found(make(tmp_path, text, flows=deep))
    assert error.startswith(f"{FILE}:4:3 an If can't hold a check")


@pytest.mark.parametrize(
    ("flows", "fault"),
    [
        (
            [flow("Begin it", "Carry on"), flow("Carry on", "Begin it")],
            "Begin it → Carry on → Begin it",
        ),
        ([flow("Begin it", "Tap A"), flow("begin  IT", "Tap B")], "has a flow of this name"),
        ([flow("Begin it", "Tap <price>")], "flows/0.yaml:3:7 nothing supplies <price>"),
        ([flow("Begin it", "Frobnicate")], "flows/0.yaml:3:3"),
        ([flow("Begin it", "Tap A"), flow("<a>", "Tap A")], "the flow has no name"),
        (
            [
                flow("Begin it", "Stage a"),
                *(flow(f"Stage {'a' * n}", f"Stage {'a' * (n + 1)}\n" * 9) for n in range(1, 12)),
                flow(f"Stage {'a' * 12}", "Tap A"),
            ],
            "more than 10,000 steps",
        ),
        (
            [
                flow("Begin it", "Stage a"),
                *(flow(f"Stage {'a' * n}", f"Stage {'a' * (n + 1)}") for n in range(1, 25)),
            ],
            "nested more than 20",
        ),
        (
            [
                flow("Begin it", "Stage a x"),
                *(
                    flow(f"Stage {'a' * n} <x>", f'Stage {"a" * (n + 1)} "{"<x>" * 30}"')
                    for n in range(1, 8)
                ),
            ],
            "an argument grows",
        ),
    ],
    ids=range(8),
)
def test_a_faulty_flow_is_an_error(tmp_path, flows, fault):
    project = make(tmp_path, scenario("Begin it" + CHECK, "| price |\n| 1 |"), flows=flows)
    assert any(fault in error for error in found(project))


def test_an_argument_that_a_flow_checks_is_the_caller_s_answer(tmp_path):
    flows = [
        flow(
            "Profit comes to <amount>",
            "Profit should be <amount>\nROI should be 7%",
            "source: X-1\n",
        )
    ]
    project = make(tmp_path, scenario("Profit comes to $5"), flows=flows)
    assert [(one.what, one.text, str(one.place)) for one in review(project).hidden] == [
        ("Profit comes to …", "$5", f"{FILE}:4:19")
    ]
    assert [one.text for one in review(project, "flows/0.yaml").hidden] == ["7%"]
    assert "blank" in found(make(tmp_path, scenario("Profit comes to ?"), flows=flows))[0]


def test_a_flow_s_own_values_need_a_source(tmp_path):
    project = make(tmp_path, flows=[LOG_IN, flow("Look over it", "ROI should be 7%")])
    assert found(project, files=project.flow_files()) == ["flows/1.yaml:1:1 the flow has no source"]


def test_a_loose_line_is_written_out(tmp_path):
    project = make(tmp_path, settings=PHONES, flows=[LOG_IN])
    assert project.plan_line("Log in as <kept>")[0].text({"kept": "Bo"}) == "Type Bo into Email"
    with pytest.raises(InvalidInput, match="wipe"):
        project.plan_line("Reset the app's data")


def test_each_step_of_a_line_shows_the_whole_line_filled_in(tmp_path):
    text = scenario("Tap <a> and then tap <b>" + CHECK, "| a | b |\n| One | Two |")
    (plan,) = make(tmp_path, text).plans([FILE], draft=True)
    assert texts(plan)[:2] == ["Tap One and then tap Two"] * 2
