"""`vibetest check`: every fault in the files, with no device."""

from collections import Counter
from pathlib import Path

import click

from vibetest.cli.output import json_option, say, say_json
from vibetest.model.failures import Outcome
from vibetest.model.faults import Fault, Severity, errors_in
from vibetest.model.text import counted
from vibetest.project import EVERY_CORE, Project

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: None}


def chosen_files(project: Project, paths: tuple[Path, ...]) -> list[Path]:
    """The files under the paths. The whole project includes its flows."""
    whole = not paths or any(path.resolve() == project.root for path in paths)
    return list(dict.fromkeys([*(project.flow_files() if whole else ()), *project.select(paths)]))


@click.command("check")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@json_option
def command(paths: tuple[Path, ...], as_json: bool) -> int:
    """Report every fault in the files, with no device. Being unsealed is only noted."""
    project = Project.open(paths[0] if paths else Path(), strict=False)
    files = chosen_files(project, paths)
    faults = project.check(files, EVERY_CORE)
    if not files:
        advice = "Write one in the TUI with `vibetest`, or put a .yaml file in scenarios/."
        faults.append(Fault(f"there is no scenario in {project.root}", advice=advice))
    if as_json:
        say_json({"files": len(files), "faults": faults})
    else:
        for fault in faults:
            say(str(fault), fg=_COLOURS[fault.severity])
        tally = Counter(fault.severity for fault in faults)
        found = ", ".join(counted(tally[kind], kind) for kind in Severity if tally[kind])
        say(f"Checked {counted(len(files), 'file')}: {found or 'no faults'}.", bold=True)
    return (Outcome.INVALID if errors_in(faults) else Outcome.PASSED).status
