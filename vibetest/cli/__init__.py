"""The command line. Each command is `command` in its own module, imported only when called."""

import io
import sys
from importlib import import_module
from pathlib import Path

import click

from vibetest.model.failures import Failed, Outcome
from vibetest.model.faults import InvalidInput
from vibetest.model.text import printable

COMMANDS = [
    "demo",
    "init",
    "doctor",
    "devices",
    "check",
    "plan",
    "explain",
    "seal",
    "rename",
    "import",
    "run",
    "prove",
    "gate",
    "report",
    "history",
    "device",
    "mcp",
]


class LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in (*COMMANDS, "tui"):
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = import_module(f"{__name__}.{module}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and (args[0] in COMMANDS or args[0].startswith("-")):
            return super().parse_args(ctx, args)
        if args and args[0].isalpha() and not Path(args[0]).exists():
            raise click.NoSuchCommand(args[0], possibilities=COMMANDS, ctx=ctx)
        return super().parse_args(ctx, ["tui", *args])


@click.group(cls=LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="vibetest")
def vibetest() -> None:
    """Plain-English mobile tests with a sealed answer key.

    With no command, or with a path, this opens the TUI.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        sys.exit(vibetest(standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(Outcome.INVALID.status)
    except InvalidInput as error:
        click.echo(printable(str(error)), err=True)
        sys.exit(Outcome.INVALID.status)
    except (Failed, OSError) as error:
        click.echo(printable(f"error: {error}"), err=True)
        sys.exit(Outcome.LAB.status)
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted.", err=True)
        sys.exit(Outcome.LAB.status)
