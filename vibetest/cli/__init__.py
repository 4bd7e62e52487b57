"""The command line. Each command is `command` in its own module, imported only when called."""

import atexit
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from itertools import takewhile
from pathlib import Path

import click
from msgspec import to_builtins

from vibetest.cli.output import say
from vibetest.model.failures import Failed, Outcome
from vibetest.model.faults import Fault, InvalidInput, Place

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
_NO_RESULT: dict[str, dict[str, object]] = {
    "check": {"files": 0},
    "plan": {"plans": []},
    "prove": {"detected": 0, "total": 0, "survivors": []},
    **{name: {"runs": []} for name in ("demo", "run", "gate", "report")},
}
"""The keys that a command's JSON has even when it ends in an error."""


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


def collect_less() -> None:
    """By default, much of a short command goes on searching new modules and plans for garbage."""
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)


def main() -> None:
    collect_less()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        # On Windows, click would fill in `$name`, `%name%` and `*` in a step's or a marker's text.
        sys.exit(vibetest(standalone_mode=False, windows_expand_args=False))
    except click.ClickException as error:
        error.show()
        _give_up(Outcome.INVALID, [Fault(error.format_message())])
    except InvalidInput as error:
        say(str(error), err=True)
        _give_up(Outcome.INVALID, error.faults)
    except (Failed, OSError) as error:
        say(str(fault := _fault_of(error)), err=True)
        _give_up(Outcome.LAB, [fault])
    except (click.Abort, KeyboardInterrupt):
        say("Interrupted.", err=True)
        _give_up(Outcome.LAB, [Fault("interrupted")])
    except Exception as error:
        # Python would exit with 1, which says that the app is wrong.
        sys.excepthook(type(error), error, error.__traceback__)
        _give_up(Outcome.LAB, [Fault(f"vibetest failed with {error!r}. Please report this.")])


def _fault_of(error: Exception) -> Fault:
    if isinstance(error, OSError) and error.strerror:
        return Fault(error.strerror, Place(str(error.filename or "")))
    return Fault(str(error))


def _give_up(outcome: Outcome, faults: Sequence[Fault]) -> None:
    """The arguments may be what could not be parsed, so they are searched for `--json`."""
    words = list(takewhile("--".__ne__, sys.argv[1:]))
    if "--json" in words:
        import json  # Unlike msgspec, it can write an argument that isn't UTF-8.

        error = {"outcome": outcome, "error": "\n".join(map(str, faults)), "faults": faults}
        say(json.dumps(to_builtins(error | _NO_RESULT.get(words[0], {}))))
    sys.exit(outcome.status)
