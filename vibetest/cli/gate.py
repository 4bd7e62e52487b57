"""`vibetest gate`: the one CI command."""

from pathlib import Path
from typing import Any

import click

from vibetest.cli.history import checks_option
from vibetest.cli.live import attended, summarise
from vibetest.cli.output import say, say_json
from vibetest.cli.results import html_option, write_results
from vibetest.cli.run import running_options
from vibetest.evidence import Batch, Store
from vibetest.evidence.gate.decision import Decision
from vibetest.evidence.wording import MARKS
from vibetest.project import Project
from vibetest.run import Options
from vibetest.run.gate import GateOptions, run_gate

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("gate")
@click.argument("more_shards", nargs=-1, type=_FOLDER, metavar="")
@click.option("--base", metavar="REF", help="Fail on anything dropped since this git commit.")
@click.option(
    "--from",
    "shards",
    multiple=True,
    type=_FOLDER,
    metavar="DIR…",
    help="Merge the runs stored in these folders, such as CI shards'.",
)
@checks_option
@html_option
@running_options
def command(
    more_shards: tuple[Path, ...],
    base: str | None,
    shards: tuple[Path, ...],
    checks: tuple[Path, ...],
    html: Path | None,
    as_json: bool,
    junit_file: Path | None,
    markdown_file: Path | None,
    **running: Any,
) -> int:
    """Give the CI verdict on a build.

    It runs what is missing, and passes only if every scenario is sealed and green on this build.
    """
    if more_shards and not shards:
        raise click.UsageError(
            "The gate takes no paths: it judges the whole project that it is in."
        )
    if base == "":
        raise click.UsageError("--base is empty. Name a commit, such as origin/main.")
    options = GateOptions(Options(**running), base, shards + more_shards, checks)
    project = Project.open(Path(), base=base)
    decision, batch = attended(lambda *front: run_gate(project, options, *front), as_json=as_json)
    try:
        write_results(batch, junit_file, markdown_file, decision)
        if html:
            from vibetest.evidence.page import write_page

            write_page(Store(project.state), batch, html, decision)
    finally:
        if not as_json:
            _tell(decision, batch)
    if as_json:
        say_json(batch.as_json() | decision.as_json())
    return decision.outcome.status


def _tell(decision: Decision, batch: Batch) -> None:
    if batch.verdicts:
        summarise(batch)
    if reused := sum(verdict.batch != batch.id for verdict in batch.verdicts):
        say(f"{reused:,} of these come from earlier runs of this build; --html shows them all.")
    say()
    for hold in decision.holds:
        say(f"{MARKS[hold.outcome]} {hold.reason}", fg="red")
    for note in decision.notes:
        say(f"- {note}")
    if decision.holds or decision.notes:
        say()
    for question, answer in decision.questions.asked():
        say(f"{question:<34}{answer}")
    say(decision.closing, fg="red" if decision.holds else "green", bold=True)
