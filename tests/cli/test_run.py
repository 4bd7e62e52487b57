"""`vibetest run` as a process: its output, its exit statuses, Ctrl-C and a person at the keys."""

import json
import os
import signal
import socket
import subprocess
import sys
from xml.etree import ElementTree

import psutil
import pytest

from vibetest.demo import make_project, serve

VIBETEST = [sys.executable, "-m", "vibetest"]
DEAL = "scenarios/good-short-deal.yaml"


def vibetest(folder, *arguments, **env):
    done = subprocess.run(
        [*VIBETEST, *arguments],
        cwd=folder,
        env=os.environ | env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert "Traceback" not in done.stderr
    return done


@pytest.fixture
def project(tmp_path):
    with serve(None) as url:
        make_project(tmp_path, url)
        yield tmp_path


def edit(file, old, new):
    file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def draft(project, *lines):
    steps = "".join(f"  {line}\n" for line in lines)
    (project / "scenarios/draft.yaml").write_text(
        f"scenario: Draft\nsource: T-1\nsteps: |\n{steps}"
    )
    return ["run", "--draft", "scenarios/draft.yaml"]


@pytest.mark.browser
def test_an_edited_file_runs_only_as_a_draft_and_its_failure_is_exact(project):
    edit(project / DEAL, "$45,388", "$45,387")
    edit(project / "vibetest.yaml", "never:", "timeout: 2\nnever:")
    (project / "junit.xml").write_text("an earlier green")
    refused = vibetest(project, "run", DEAL, "--json", "--junit", "junit.xml")
    assert (refused.returncode, json.loads(refused.stdout)["outcome"]) == (2, "invalid")
    assert "--draft" in refused.stderr
    assert not (project / "junit.xml").exists()

    done = vibetest(project, "run", DEAL, "--json", "--draft", "--junit", "junit.xml")
    result = json.loads(done.stdout)
    [run] = result["runs"]
    [failure] = run["failures"]
    assert (done.returncode, result["outcome"], run["draft"]) == (1, "app", True)
    line = (project / DEAL).read_text(encoding="utf-8").split("\n").index(
        "  Profit should be $45,387"
    ) + 1
    assert [failure[key] for key in ("type", "line", "expected", "observed")] == [
        "VALUE_MISMATCH",
        line,
        "$45,387",
        "$45,388",
    ]
    assert "Tap Analyze" in done.stderr
    assert len(ElementTree.parse(project / "junit.xml").findall(".//failure")) == 1


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["run", "scenarios/nope.yaml"], "nope.yaml"),
        (["run", "--tag", "nope"], "nope"),
        (["run", "--device", "nope"], "The devices are web"),
        (["run", "--shard", "3/2"], "I/N"),
        (["run", "--repeat", "0"], "--repeat"),
        (["rnu"], "run"),
    ],
)
def test_bad_input_exits_2_with_the_way_out(project, arguments, said):
    done = vibetest(project, *arguments)
    assert done.returncode == 2
    assert said in done.stderr


def test_a_dead_server_is_one_message_and_the_labs_fault(project):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        server = f"http://127.0.0.1:{closed.getsockname()[1]}"
        device = f"devices:\n  far: {{platform: web, server: '{server}'}}\nnever:"
        edit(project / "vibetest.yaml", "never:", device)
        done = vibetest(project, "run")
    assert done.returncode == 4
    assert done.stdout.count("The lab is at fault") == 1
    assert server in done.stdout


@pytest.mark.browser
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_is_no_pass_and_leaves_no_browser(project, stop):
    arguments = draft(project, 'I should see "Short deal"', "Wait 600 seconds")
    with subprocess.Popen(
        [*VIBETEST, *arguments, "--json"],
        cwd=project,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        next(line for line in process.stderr if "Short deal" in line)
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(stop)
        result = json.loads(process.communicate()[0])
    assert (process.returncode, result["outcome"]) == (4, "lab")
    assert family
    _, alive = psutil.wait_procs(family, timeout=10)
    assert [one for one in alive if one.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.browser
@pytest.mark.parametrize(("typed", "status"), [("done", 0), ("no", 4), (None, 4)])
def test_a_hand_off_waits_for_done_at_a_terminal(project, typed, status):
    arguments = draft(
        project, 'Ask a person to "Unplug it", "Plug it in"', 'I should see "Short deal"'
    )
    if typed is None:
        assert vibetest(project, *arguments).returncode == status
        return
    keys, terminal = os.openpty()
    os.write(keys, f"{typed}\n".encode())
    done = subprocess.run(
        [*VIBETEST, *arguments], cwd=project, stdin=terminal, capture_output=True, encoding="utf-8"
    )
    os.close(keys)
    os.close(terminal)
    assert done.returncode == status
    assert "1. Unplug it\n  2. Plug it in" in done.stderr
