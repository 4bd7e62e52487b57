"""`vibetest devices`: the project's devices and the attached phones, with who holds each."""

from pathlib import Path

import click

from vibetest.cli.output import json_option, say, say_json


@click.command("devices")
@json_option
def command(as_json: bool) -> int:
    """List devices and who holds them."""
    from vibetest.device.roster import as_table, roster
    from vibetest.project import Project

    listed = roster(Project.open(Path.cwd()).settings.devices.values())
    if as_json:
        say_json(listed)
    else:
        say(as_table(listed))
    return 0
