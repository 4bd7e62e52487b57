"""`vibetest [PATH]`: the TUI."""

import sys
from pathlib import Path

import click

from vibetest.cli.output import at_a_terminal
from vibetest.model.faults import Fault, InvalidInput
from vibetest.tui import open_tui


@click.command("tui")
@click.argument("path", default=".", type=click.Path(path_type=Path))
def command(path: Path) -> int:
    """Open the project that holds PATH, at that scenario if it is one."""
    if not path.exists():
        raise InvalidInput(Fault(f"there is no file or folder {path}", advice="Check the path."))
    if not (at_a_terminal() and sys.stdout.isatty()):
        advice = "Without one, use `vibetest run` or another command in `vibetest --help`."
        raise InvalidInput(Fault("the TUI needs a terminal", advice=advice))
    open_tui(path)
    return 0
