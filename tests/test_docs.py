"""The manual's commands work, and its links lead somewhere.

Commands in `console` blocks are run on the demo. Those in `sh` blocks need a phone, a terminal or
an account, so only their names and options are checked.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from vibetest.cli import COMMANDS, vibetest
from vibetest.demo import make_project, serve

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(page, language):
    blocks = re.findall(rf"^ *```{language}\n(.*?)^ *```", page.read_text("utf-8"), re.S | re.M)
    lines = re.findall(r"^ *(?:\$ )?vibetest\b(.*)$", "\n".join(blocks).replace("\\\n", ""), re.M)
    return [shlex.split(line, comments=True) for line in lines]


def unknown_words(words):
    command, context = vibetest, click.Context(vibetest)
    for word in words:
        if isinstance(command, click.Group) and (inner := command.get_command(context, word)):
            command = inner
        elif word.startswith("--"):
            known = [
                name
                for param in command.get_params(context)
                for name in param.opts + param.secondary_opts
            ]
            yield from [word] * (word.partition("=")[0] not in known)
        elif command is vibetest and word.isalpha():
            yield word


def test_a_wrong_command_or_option_would_be_noticed():
    assert list(unknown_words(["run", "--draft", "--drafts"])) == ["--drafts"]
    assert list(unknown_words(["walk"])) == ["walk"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_options_and_links_exist(page):
    assert [word for words in commands(page, "sh") for word in unknown_words(words)] == []
    links = re.findall(r"\]\((?!\w+:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_reference_has_every_command_and_option():
    reference = (ROOT / "docs" / "commands.md").read_text("utf-8")
    context = click.Context(vibetest)
    for name in COMMANDS:
        row = next(line for line in reference.split("\n") if line.startswith(f"| `{name}"))
        options = [param.opts[0] for param in vibetest.get_command(context, name).params]
        assert [one for one in options if one.startswith("--") and one not in row] == [], name


@pytest.mark.browser
@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page, "console")], ids=lambda page: page.name
)
def test_commands_run_on_the_demo(page, tmp_path):
    with serve(None) as url:
        make_project(tmp_path, url)
        for words in commands(page, "console"):
            done = subprocess.run(
                [sys.executable, "-m", "vibetest", *words],
                cwd=tmp_path,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
            )
            assert done.returncode == 0, (words, done.stdout, done.stderr)
