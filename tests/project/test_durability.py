"""Saving under a crash, a full disk and other processes."""

import errno
import os
import subprocess
import sys
from contextlib import nullcontext
from itertools import count
from pathlib import Path

import pytest

from tests.project.support import FILE, make, review, scenario
from vibetest.model.files import write_whole
from vibetest.project import Project

SAVE = """
import os, resource, signal, sys
from pathlib import Path
from msgspec.structs import replace
from vibetest.model.faults import InvalidInput
from vibetest.project import Conflict, Project, Sealer
project = Project.open(Path())
def save(line):
    document = project.load("scenarios/deal.yaml")
    review = project.review(replace(document, steps=document.steps + line))
    project.save(review, review.hidden, sealer=Sealer("Ada"))
"""
KILLED_AT = """
real = os.{call}
def die(*arguments):
    {before}
    os.kill(os.getpid(), signal.SIGKILL)
project.state
os.{call} = die
save("")
"""
FULL_DISK = """
project.state
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))
try:
    save("")
except InvalidInput as error:
    print(error)
"""
RACING = """
input()
for number in range(10):
    while True:
        try:
            save(f"\\nTap {sys.argv[1]}{number}")
            break
        except Conflict:
            pass
"""


def start(root, script, *arguments):
    command = [sys.executable, "-B", "-c", SAVE + script, *arguments]
    return subprocess.Popen(
        command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


@pytest.mark.parametrize(
    ("call", "before", "sealed"), [("fsync", "pass", False), ("replace", "real(*arguments)", True)]
)
def test_a_killed_save_leaves_the_old_file_or_the_new(tmp_path, call, before, sealed):
    project = make(tmp_path)
    with start(tmp_path, KILLED_AT.format(call=call, before=before)) as process:
        assert process.wait() == -9
    assert project.scenario_files() == [tmp_path / FILE]
    assert bool(review(project).facts) == sealed
    assert sealed or (tmp_path / FILE).read_text() == scenario()
    project.write(project.load(FILE))


def test_a_full_disk_is_said_and_loses_nothing(tmp_path):
    make(tmp_path)
    assert "can't be written" in start(tmp_path, FULL_DISK).communicate()[0]
    assert [path.read_text() for path in (tmp_path / "scenarios").iterdir()] == [scenario()]


def test_two_processes_lose_none_of_each_other_s_edits(tmp_path):
    make(tmp_path)
    with start(tmp_path, RACING, "A") as first, start(tmp_path, RACING, "B") as second:
        for process in (first, second):
            print(file=process.stdin, flush=True)
        assert (first.wait(), second.wait()) == (0, 0)
    sealed = review(Project.open(tmp_path))
    assert sealed.facts
    assert sorted(sealed.document.steps.split("\n")[2:]) == [
        f"Tap {who}{n}" for who in "AB" for n in range(10)
    ]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(pipe, b"results")
        assert (reader.read(), pipe.is_fifo()) == (b"results", True)


def test_a_failed_write_names_the_file_and_leaves_it_as_it_was(tmp_path, monkeypatch):
    (file := tmp_path / "results.xml").write_text("old")
    file.chmod(0o640)
    write_whole(file, b"new")

    def fsync(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match=r"No space left on device: .*results\.xml"):
        write_whole(file, b"newer")
    assert [(one.read_text(), one.stat().st_mode & 0o777) for one in tmp_path.iterdir()] == [
        ("new", 0o640)
    ]


@pytest.mark.parametrize(("refusals", "left"), [(2, "new"), (3, "old")])
def test_a_file_that_windows_holds_open_is_waited_for(tmp_path, monkeypatch, refusals, left):
    (file := tmp_path / "file").write_text("old")
    replace, tries = Path.replace, count()

    def held(scratch, path):
        if next(tries) < refusals:
            raise PermissionError
        replace(scratch, path)

    monkeypatch.setattr("vibetest.model.files._RETRIES", 2)
    monkeypatch.setattr(Path, "replace", held)
    with pytest.raises(PermissionError) if left == "old" else nullcontext():
        write_whole(file, b"new")
    assert [one.read_text() for one in tmp_path.iterdir()] == [left]
