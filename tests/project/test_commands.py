"""`check`, `plan` and `seal`, as a person runs them."""

import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from datetime import date

from click.testing import CliRunner

from tests.evidence import made
from tests.project.support import FILE, commit, edit, flow, make, review, scenario, seal
from vibetest.cli import vibetest
from vibetest.evidence import Store
from vibetest.project import Project

COMMAND = [sys.executable, "-m", "vibetest"]


def invoke(*arguments):
    result = CliRunner().invoke(vibetest, map(str, arguments), standalone_mode=False)
    return result.return_value, result.stdout


def on_terminal(root, arguments, *exchanges):
    """Answer each prompt as it comes. Gives the status and what was shown before each answer."""
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen([*COMMAND, "seal", *arguments], cwd=root, **streams) as process:
        os.close(theirs)
        try:
            shown = []
            for prompt, answer in exchanges:
                shown.append(read_until(ours, prompt))
                assert prompt in shown[-1]
                os.write(ours, f"{answer}\n".encode())
            shown.append(read_until(ours, "\0"))
            return process.wait(), shown
        finally:
            process.kill()
            os.close(ours)


def read_until(terminal, prompt):
    data = b""
    with suppress(OSError):
        while prompt.encode() not in data and (more := os.read(terminal, 4096)):
            data += more
    return data.decode(errors="replace")


def test_check_only_notes_being_unsealed(tmp_path):
    make(tmp_path)
    status, output = invoke("check", tmp_path)
    assert (status, output.splitlines()[-1]) == (0, "Checked 1 file: 1 note.")
    make(tmp_path, flows=[flow("Unused flow", "Frobnicate")])
    status, output = invoke("check", tmp_path, "--json")
    assert (status, json.loads(output)["faults"][0]["place"]["file"]) == (2, "flows/0.yaml")


def test_checking_nothing_is_not_a_pass(tmp_path):
    assert invoke("check", tmp_path)[0] == 2


def test_plan_numbers_the_steps_and_gives_each_row_s_key(tmp_path):
    steps = "Log in as Ann\nProfit should be <profit>"
    flows = [flow("Log in as <user>", "Type <user> into Email")]
    make(tmp_path, scenario(steps, "| deal | profit |\n| good | $5 |\n| bad | $1 |"), flows=flows)
    status, output = invoke("plan", tmp_path / FILE)
    assert status == 0
    assert "A deal [bad]" in output
    assert "   2. Profit should be $1\n" in output
    plans = json.loads(invoke("plan", tmp_path / FILE, "--json")[1])["plans"]
    assert [step["text"] for step in plans[1]["steps"]] == [
        "Type Ann into Email",
        "Profit should be $1",
    ]
    assert [[row["expected"] for row in plan["answer_key"]] for plan in plans] == [["$5"], ["$1"]]
    assert not (tmp_path / ".vibetest").exists()


def test_sealing_needs_a_terminal(tmp_path):
    make(tmp_path)
    done = subprocess.run(
        [*COMMAND, "seal"], cwd=tmp_path, input=b"$45,388\ny\n", capture_output=True
    )
    assert (done.returncode, b"needs a terminal" in done.stderr) == (2, True)
    assert (tmp_path / FILE).read_text() == scenario()


def test_a_planted_value_is_hidden_and_never_taken_for_the_one_typed(tmp_path):
    seal(make(tmp_path))
    edit(tmp_path, "388", "389")
    status, shown = on_terminal(tmp_path, [], ("skip):", "$45388"), ("skip):", ""))
    assert "A good deal makes $45,388." in shown[0]
    assert "not what the file says" in shown[1]
    assert "45,389" not in "".join(shown)
    assert (status, review(Project.open(tmp_path)).facts) == (2, None)
    exchanges = ("skip):", "$45,388"), ("skip):", "$45,388"), ("[y/N]", "y"), ("Seal it?", "y")
    assert on_terminal(tmp_path, [], *exchanges)[0] == 0
    sealed = review(Project.open(tmp_path))
    assert (bool(sealed.facts), sealed.answers[0].text) == (True, "$45,388")


def test_the_same_change_in_two_files_is_confirmed_once(tmp_path):
    project = make(tmp_path, files={"scenarios/b.yaml": scenario("Tap Analyze\nFee should be 1")})
    for file in (FILE, "scenarios/b.yaml"):
        seal(project, file)
        edit(tmp_path, "Analyze", "Calculate", file)
    status, shown = on_terminal(tmp_path, [], ("Seal these 2 files?", "y"))
    assert (status, shown[0].count("+ Tap Calculate")) == (0, 1)
    assert len(project.plans(project.scenario_files(), draft=False)) == 2


def test_a_value_that_a_failing_run_saw_is_sealed_with_its_reason(tmp_path):
    seal(project := make(tmp_path))
    made.record(Store(project.state), made.run(made.WRONG))
    edit(tmp_path, "388", "389")
    on_terminal(tmp_path, [FILE], ("skip):", "$45389"), ("leave it):", "Agreed"), ("[y/N]", "y"))
    assert review(project).facts.reason == "Agreed"


def test_a_person_quarantines_and_drops(tmp_path):
    seal(project := make(tmp_path))
    today = date.today().isoformat()
    on_terminal(tmp_path, [FILE, "--quarantine", today], ("leave it):", "Slow"), ("[y/N]", "y"))
    assert review(project).facts.quarantined_until == today
    commit(tmp_path)
    project.delete(FILE)
    status, shown = on_terminal(tmp_path, ["--dropped", "HEAD"], ("leave it):", "Feature gone"))
    assert (status, '"A deal" is gone' in shown[0], project.dropped_since("HEAD")) == (0, True, [])
