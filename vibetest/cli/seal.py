"""`vibetest seal`: a person confirms answer keys, quarantines and what has been dropped."""

import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import click

from vibetest.cli.check import chosen_files
from vibetest.cli.output import at_a_terminal, say
from vibetest.cli.seal_dialogue import Dialogue, ask_reason, show
from vibetest.model.failures import Outcome
from vibetest.model.faults import Fault, InvalidInput
from vibetest.model.text import counted
from vibetest.project import Project, Review, Sealer, person
from vibetest.project.changes import alike
from vibetest.project.dropped import excuse, unexcused


@click.command("seal")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option("--key", default="", metavar="FILE", help="The SSH key, where seals are signed.")
@click.option(
    "--quarantine",
    "until",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="Let these scenarios be flaky, without holding the gate, through this day.",
)
@click.option("--dropped", "base", metavar="REF", help="Agree to what is gone since this commit.")
def command(paths: tuple[Path, ...], key: str, until: datetime | None, base: str | None) -> int:
    """Confirm answer keys, typing each new value from its requirement. This needs a terminal."""
    if until and not paths:
        raise click.UsageError("Name the scenarios to quarantine.")
    if base is not None and (paths or until):
        raise click.UsageError("--dropped takes no paths and no --quarantine.")
    if not (at_a_terminal() and sys.stdout.isatty()):
        advice = "A person must confirm the answers. To try a scenario unsealed, use run --draft."
        raise InvalidInput(Fault("sealing needs a terminal", advice=advice))
    project = Project.open(paths[0] if paths else Path(), base=base)
    sealer = person(project.root, key)
    if project.signers:
        project.signers.require(sealer.key)
    if base is not None:
        done = _excuse(project, base, sealer)
    else:
        files = chosen_files(project, paths)
        done = _seal(project, files, Dialogue(project, sealer, until and until.date()))
    return (Outcome.PASSED if done else Outcome.INVALID).status


def _seal(project: Project, files: Sequence[Path], dialogue: Dialogue) -> bool:
    if not files:
        raise InvalidInput(Fault(f"there is no scenario in {project.root}"))
    faults: list[Fault] = []
    reviews: dict[str, Review] = {}
    for review in project.reviews(files, faults):
        reviews |= {one.document.file: one for one in (*review.flows, review)}
    faults += [fault for review in reviews.values() for fault in review.lacks]
    for fault in dict.fromkeys(faults):
        say(str(fault), fg="red")
    due = [one for one in reviews.values() if not one.lacks and dialogue.is_due(one)]
    sealed = sum(dialogue.confirm(group) for group in alike(due))
    if due or faults:
        left = f"; {len(due) - sealed:,} left as before" * (sealed < len(due))
        say(f"\nSealed {counted(sealed, 'file')}{left}.", bold=True)
    else:
        say("Everything is sealed already.")
    return sealed == len(due) and not faults


def _excuse(project: Project, base: str, sealer: Sealer) -> bool:
    if not (losses := unexcused(project.library(), base)):
        say(f"Nothing has been dropped since {base} without a say-so.")
        return True
    show(f"Dropped or weakened since {base}", [loss.what for loss in losses])
    if not (reason := ask_reason("Why is that right?")):
        return False
    excuse(project.library(), losses, reason, sealer)
    say("Sealed in dropped.yaml. Commit it with the change.", bold=True)
    return True
