"""When a batch that passed may be called PASSED."""

from tests.evidence.team import MARKED, TWO_PHONES
from vibetest.agent.verdicts import verdict_reply
from vibetest.project import Project
from vibetest.run import Options, run_plans


def run(team, name, profit="$5", device="phone"):
    project = Project.open(team.folder)
    team.plug_in(team.showing(profit, device))
    plans = project.plans([f"scenarios/{name}.yaml"], True)
    options = Options(() if device == "phone" else (device,))
    return run_plans(project, plans, options, team.controls, print)


def told(team, batch):
    reply = verdict_reply(Project.open(team.folder), batch)
    assert reply.text.startswith("PASSED") == (reply.outcome == "passed")
    return reply.text


def test_a_draft_is_not_green_until_it_is_sealed_and_run(team):
    team.write("Profit should be $5", "new")
    assert "new.yaml ran as a draft" in told(team, run(team, "new"))
    team.seal()
    assert told(team, run(team, "new")).startswith("PASSED")


def test_a_green_does_not_outlive_an_edit(team):
    batch = run(team, "one")
    assert told(team, batch).startswith("PASSED")
    team.write("Profit should be $7")
    assert "one.yaml has changed since" in told(team, batch)


def test_running_something_else_hides_no_red_and_no_flakiness(team):
    team.add("two")
    assert told(team, run(team, "one", "$6")).startswith("FAILED (app)")
    assert "one.yaml on android failed when it last ran" in told(team, run(team, "two"))
    assert told(team, run(team, "one")).startswith("FLAKY")
    assert "one.yaml has failed on this build" in told(team, run(team, "two"))
    team.write("Profit should be 5")
    team.seal()
    assert told(team, run(team, "one")).startswith("PASSED")


def test_another_device_hides_no_red(team):
    team.configure(f"{MARKED}\n{TWO_PHONES}")
    assert told(team, run(team, "one", device="b")).startswith("PASSED")
    run(team, "one", "$6", device="a")
    assert "one.yaml on a failed" in told(team, run(team, "one", device="b"))
