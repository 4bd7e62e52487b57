"""`vibetest [PATH]`: the TUI."""

import sys
from difflib import get_close_matches
from pathlib import Path

import click

from vibetest.cli import COMMANDS
from vibetest.model.faults import Fault, InvalidInput
from vibetest.tui import open_tui


@click.command("tui")
@click.argument("path", default=".", type=click.Path(path_type=Path))
def command(path: Path) -> int:
    """Open the project that holds PATH, at that scenario if it is one."""
    if not path.exists():
        near = get_close_matches(str(path), COMMANDS, n=1)
        advice = f"Did you mean `vibetest {near[0]}`?" if near else "See `vibetest --help`."
        raise InvalidInput(Fault(f"{path} is not a command, a folder or a file", advice=advice))
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        advice = "Without one, use `vibetest run` or another command in `vibetest --help`."
        raise InvalidInput(Fault("the TUI needs a terminal", advice=advice))
    open_tui(path)
    return 0
