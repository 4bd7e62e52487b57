"""`vibetest rename`: one target's name, across the suite."""

from pathlib import Path

import click

from vibetest.cli.output import at_a_terminal, say
from vibetest.model.failures import Outcome
from vibetest.model.faults import Fault, InvalidInput


@click.command("rename")
@click.argument("old")
@click.argument("new")
def command(old: str, new: str) -> int:
    """Change a target's name in every scenario, flow and set-up. Expected values stay."""
    from vibetest.project import Project, person
    from vibetest.project.rename import Renaming

    project = Project.open(Path.cwd())
    renaming = Renaming(project, old, new)
    for edit in renaming.edits:
        say(f"{edit.place.file}:{edit.place.line}", bold=True)
        say(f"  - {edit.before.strip()}", fg="red")
        say(f"  + {edit.after.strip()}", fg="green")
    if renaming.kept:
        say("Not changed, since the name is not a step's target here:", bold=True)
    for line in renaming.kept:
        say(f"  {line.place.file}:{line.place.line}  {line.text.strip()}")
    if not renaming.edits:
        advice = "Give its whole name, without a word such as button."
        raise InvalidInput(Fault(f'no step has the target "{old}"', advice=advice))
    if not at_a_terminal():
        advice = "Run it in a terminal: renaming seals again, so a person must confirm it."
        raise InvalidInput(Fault("nothing was changed", advice=advice))
    if not click.confirm("Make these changes, and seal again what was sealed?"):
        raise InvalidInput(Fault("nothing was changed"))
    for fault in renaming.apply(person(project.root)):
        say(str(fault), err=True)
    say(f'Renamed "{old}" to "{new}".')
    return Outcome.PASSED.status
