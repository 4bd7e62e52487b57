"""`vibetest import`: .feature files and Maestro flows as drafts."""

from pathlib import Path

import click

from vibetest.cli.output import say
from vibetest.model.failures import Outcome
from vibetest.model.faults import Fault, InvalidInput, errors_in


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def command(paths: tuple[Path, ...]) -> int:
    """Turn .feature files and Maestro flows into unsealed drafts.

    A path may be a folder of them.
    """
    from vibetest.project import Project
    from vibetest.project.importers import import_files

    imported = import_files(Project.open(Path.cwd()), paths)
    if not (imported.files or imported.faults):
        advice = "Name .feature files, Maestro flows, or folders that hold them."
        raise InvalidInput(Fault("there is no scenario to import", advice=advice))
    for file in imported.files:
        say(f"Wrote {file}")
    for fault in imported.faults:
        say(str(fault), err=True)
    if imported.files:
        say("Next: cite each draft's requirement, then run `vibetest check` and `vibetest seal`.")
    return (Outcome.INVALID if errors_in(imported.faults) else Outcome.PASSED).status
