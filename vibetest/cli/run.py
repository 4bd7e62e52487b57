"""`vibetest run`."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from vibetest.cli.live import attended, summarise
from vibetest.cli.output import json_option, say, say_json
from vibetest.cli.results import junit_option, markdown_option, write_results
from vibetest.evidence import Store
from vibetest.evidence.accessibility import audit_of
from vibetest.project import EVERY_CORE, Project
from vibetest.run import Options, run_plans, shard

F = TypeVar("F", bound=Callable[..., Any])


def running_options(function: F) -> F:
    """What `run` and `gate` share: `build`, `app_file`, `wait`, `as_json` and the result files."""
    for option in (
        markdown_option,
        junit_option,
        json_option,
        click.option(
            "--wait",
            type=click.FloatRange(0),
            default=0.0,
            metavar="SECONDS",
            help="Wait this long for a device that someone else holds.",
        ),
        click.option(
            "--app",
            "app_file",
            type=click.Path(path_type=Path),
            help="Install this build first, over the one that is there.",
        ),
        click.option(
            "--build",
            default="",
            metavar="TEXT",
            help="The marker that the right build logs at launch.",
        ),
    ):
        function = option(function)
    return function


def _share(ctx: click.Context, param: click.Parameter, text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("write it as I/N, from 1/N to N/N")
    return int(match[1]), int(match[2])


@click.command("run")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option("--device", "devices", multiple=True, metavar="NAME", help="Repeat for several.")
@click.option("--tag", "tags", multiple=True, help="Only scenarios with this tag.")
@click.option("--name", "names", multiple=True, help="Only scenarios with this in their name.")
@click.option("--draft", is_flag=True, help="Run unsealed scenarios too, marked as drafts.")
@click.option(
    "--repeat", type=click.IntRange(1, 10_000), default=1, metavar="N", help="Run each N times."
)
@click.option("--split", is_flag=True, help="Share the scenarios among the devices.")
@click.option(
    "--shard", "share", default="1/1", callback=_share, metavar="I/N", help="Run share I of N."
)
@running_options
def command(
    paths: tuple[Path, ...],
    tags: tuple[str, ...],
    names: tuple[str, ...],
    draft: bool,
    share: tuple[int, int],
    as_json: bool,
    junit_file: Path | None,
    markdown_file: Path | None,
    **options: Any,
) -> int:
    """Run scenarios on devices, with a live log."""
    project = Project.open(paths[0] if paths else Path())
    plans = project.plans(project.select(paths, tags, names), draft, EVERY_CORE)
    chosen = shard(plans, *share) if share != (1, 1) else plans
    batch = attended(
        lambda *front: run_plans(project, chosen, Options(**options), *front), as_json=as_json
    )
    try:
        write_results(batch, junit_file, markdown_file)
    finally:
        if not as_json:
            summarise(batch)
    audit = audit_of(Store(project.state), batch)
    if as_json:
        say_json(batch.as_json() | {"accessibility": list(map(str, audit.problems))})
    elif audit.problems:
        say(f"Accessibility: {audit}. Details: vibetest report", fg="yellow")
    return batch.outcome.status
