"""However a command fails, a program can read why, and no earlier result stands for this one."""

import io
import json
import os
import sys

import pytest

from tests import trees
from vibetest.cli import COMMANDS, main
from vibetest.project import Project

SCENARIO = "scenario: One\nsource: T-1\nsteps: |\n  Total should be 5\n"


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "scenarios/one.yaml").write_text(SCENARIO)
    (tmp_path / "vibetest.yaml").write_text("")
    monkeypatch.chdir(tmp_path)

    def call(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["vibetest", *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, capsys.readouterr().out

    return call


@pytest.mark.parametrize("command", [*COMMANDS, "rnu"])
def test_a_usage_error_is_json_only_when_that_was_asked_for(call, command):
    status, output = call(command, "--nope", "--json")
    error = json.loads(output)
    assert (status, error["outcome"]) == (2, "invalid")
    assert error["faults"][0]["message"] in error["error"]
    assert call(command, "--nope") == call(command, "--nope", "--", "--json") == (2, "")


@pytest.mark.parametrize(
    ("arguments", "keys"),
    [
        (["run", "--repeat", "0"], {"runs": []}),
        (["run", "nope\udcff.yaml"], {"runs": []}),
        (["gate", "--base", ""], {"runs": []}),
        (["report"], {"runs": []}),
        (["prove"], {"detected": 0, "total": 0, "survivors": []}),
        (["plan", "nope.yaml"], {"plans": []}),
        (["check", "nope.yaml"], {"files": 0}),
        (["history", "--build", "48"], {}),
    ],
    ids=ascii,
)
def test_refused_input_keeps_the_commands_own_keys(call, arguments, keys):
    status, output = call(*arguments, "--json")
    assert status == 2
    assert json.loads(output).items() >= ({"outcome": "invalid"} | keys).items()


@pytest.mark.parametrize("error", [OSError(28, "No space left"), KeyboardInterrupt(), KeyError()])
def test_a_failure_of_our_own_is_the_labs_and_never_the_apps(call, monkeypatch, error):
    def fail(*_, **__):
        raise error

    assert call("check", "--json")[0] == 0
    monkeypatch.setattr(Project, "open", fail)
    status, output = call("check", "--json")
    assert (status, json.loads(output)["outcome"]) == (4, "lab")


@pytest.mark.parametrize(
    "arguments", [["run", "--repeat", "0"], ["gate", "--from", "nope"], ["report"]], ids=str
)
def test_an_earlier_result_does_not_outlive_a_refused_command(call, tmp_path, arguments):
    (tmp_path / "junit.xml").write_text("an earlier green")
    assert call(*arguments, "--junit", "junit.xml")[0] == 2
    assert not (tmp_path / "junit.xml").exists()


def test_a_result_removes_no_scenario_and_no_pipe(call, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, refused in (("scenarios/one.yaml", True), ("pipe", False)):
        assert ("would replace" in call("run", "--json", "--junit", name)[1]) is refused
        assert (tmp_path / name).exists()


@pytest.mark.parametrize(("locale", "holds"), [("de_DE", True), ("en_US", False)])
def test_explain_reads_numbers_as_the_project_does(call, tmp_path, locale, holds):
    (tmp_path / "vibetest.yaml").write_text(f"locale: {locale}")
    screen = trees.android(trees.row(trees.text("Total"), trees.text("1.250")))
    (tmp_path / "screen.xml").write_text(screen)
    _, output = call("explain", "--screen", "screen.xml", "--json", stdin="Total should be 1250")
    assert json.loads(output)["holds"] is holds
