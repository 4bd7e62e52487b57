"""`vibetest device`: a phone for a coding agent to drive, one call at a time."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from vibetest.agent.client import IDLE_SECONDS, Agent
from vibetest.cli.output import say

_SHARED = [
    click.option("--agent", envvar="VIBETEST_AGENT", default="", metavar="NAME",
                 help="Who is calling. By default, the project folder's name."),
    click.option("--device", default="", metavar="NAME|SERIAL",
                 help="The device to take. Later calls stay pinned to it."),
    click.option("--wait", type=click.FloatRange(0), default=0.0, metavar="SECONDS",
                 help="Wait for a device that another holds."),
    click.option("--idle", type=click.FloatRange(1), default=IDLE_SECONDS, metavar="SECONDS",
                 envvar="VIBETEST_IDLE", help="End a new session after this long with no call."),
]  # fmt: skip


@click.group("device")
def command() -> None:
    """Drive a device call by call, as a coding agent does.

    The session and the lease last between calls. Nothing here uninstalls or wipes, and nothing
    done here counts toward a verdict.
    """


def _call(stub: Callable[[], None]) -> click.Command:
    """Make a subcommand that hands its options to the agent's session."""

    def call(agent: str, idle: float, **options: Any) -> int:
        given = {name: _plain(value) for name, value in options.items() if value is not None}
        reply = Agent.here(agent, idle).call(stub.__name__, **given)
        say(reply.text)
        return reply.outcome.status

    for option in reversed(_SHARED):
        stub = option(stub)
    subcommand = command.command()(stub)
    subcommand.callback = call
    return subcommand


def _plain(value: Any) -> Any:
    """The session has a working folder of its own."""
    return str(value.absolute()) if isinstance(value, Path) else value


@_call
@click.option("--build", metavar="TEXT", help="The marker that the right build logs at launch.")
@click.option("--app", type=click.Path(exists=True, path_type=Path), help="Install this over it.")
def preflight() -> None:
    """Check the device and the build, and launch the app."""


@_call
def launch() -> None:
    """Start the app afresh, keeping its data."""


@_call
def screen() -> None:
    """List what shows, named as steps would name it."""


@_call
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--longest", type=click.IntRange(100), metavar="PIXELS", help="Shrink it to this.")
def screenshot() -> None:
    """Save a PNG, and print its path and size."""


@_call
@click.argument("x", type=int)
@click.argument("y", type=int)
def tap() -> None:
    """Tap at a position, in the last screenshot's own pixels."""


@_call
@click.argument("text", metavar="STEP")
def do() -> None:
    """Perform any step or check, such as "Tap Log in"."""


@_call
@click.option("--grep", "containing", metavar="TEXT", help="Only lines with this literal text.")
@click.option("--lines", "most", type=click.IntRange(1), help="How many of the last; 100.")
def logs() -> None:
    """Print what the app has logged since the last call."""


@_call
@click.argument("port", required=False, type=int)
@click.option("--phone-port", type=int, help="The port that the app asks for; 8081.")
def forward() -> None:
    """Lead the phone to your bundler's PORT, or to a free one."""


@_call
def release() -> None:
    """End the session and free the device."""
