"""`vibetest prove`."""

from collections.abc import Sequence
from pathlib import Path

import click

from vibetest.cli.output import json_option, say, say_json
from vibetest.evidence import Store
from vibetest.evidence.proof import Catch, Proof, Remark, prove
from vibetest.model.failures import Outcome
from vibetest.project import EVERY_CORE, Project

_BUILD_WORDS = {
    Catch.CAUGHT: "is caught by",
    Catch.MISSED: "is missed: every scenario passed on it",
    Catch.NOT_RUN: "is not caught so far. Yet to run on it:",
}


@click.command("prove")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option("--draft", is_flag=True, help="Prove unsealed scenarios too.")
@click.option(
    "--bad",
    "bad_builds",
    multiple=True,
    metavar="BUILD",
    help="The marker or hash of a build that is known to be wrong. Repeat for several.",
)
@json_option
def command(
    paths: tuple[Path, ...], draft: bool, bad_builds: tuple[str, ...], as_json: bool
) -> int:
    """Show that each check can fail, from its last passing run."""
    project = Project.open(paths[0] if paths else Path())
    plans = project.plans(project.select(paths), draft, EVERY_CORE)
    proof = prove(Store(project.state), plans, bad_builds)
    if as_json:
        say_json(proof)
    else:
        _show(proof)
    return proof.outcome.status


def _show(proof: Proof) -> None:
    _list("Not scored", proof.unscored)
    _list("Unproven", proof.unproven)
    for survivor in proof.survivors:
        say(f"{survivor.place}  {survivor.step}", bold=True)
        say(f"  survived  {survivor.reason}", fg="red")
        say(f"  {survivor.advice}")
    for one in proof.builds:
        line = f"The bad build {one.build} {_BUILD_WORDS[one.result]} {'; '.join(one.scenarios)}"
        say(f"{line.rstrip()}.", fg="green" if one.result is Catch.CAUGHT else "red")
    say(str(proof), fg="green" if proof.outcome is Outcome.PASSED else "red", bold=True)


def _list(heading: str, remarks: Sequence[Remark]) -> None:
    for remark in remarks:
        say(f"{remark.place}  {remark.step}")
        say(f"  {heading}. {remark.reason}", dim=True)
