"""`vibetest history`: build by build, what the team's checks and the devices said."""

from collections.abc import Sequence
from pathlib import Path

import click

from vibetest.cli.output import json_option, say, say_json
from vibetest.evidence import Store, team
from vibetest.evidence.history import BuildHistory, ScenarioHistory, history, latest_build
from vibetest.evidence.wording import MARKS, local_time
from vibetest.model.faults import Fault, InvalidInput
from vibetest.model.text import counted, printable
from vibetest.project import EVERY_CORE, Project

checks_option = click.option(
    "--checks",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The JUnit XML of the team's own tests, kept with the build. Repeat for several files.",
)


@click.command("history")
@checks_option
@click.option("--build", metavar="TEXT", help="The marker of the build that --checks is about.")
@click.option("--last", type=click.IntRange(1), default=20, help="How many builds to show.")
@json_option
def command(checks: tuple[Path, ...], build: str | None, last: int, as_json: bool) -> int:
    """Show the builds, and each scenario's last real success."""
    project = Project.open(Path.cwd())
    store = Store(project.state)
    if checks:
        _remember(store, team.read_junit(checks), build)
    elif build:
        raise click.UsageError("--build names the build for --checks, which is missing.")
    files = [path.relative_to(project.root).as_posix() for path in project.scenario_files()]
    past = history(store, last, files, project.run_keys(store.files_run(), EVERY_CORE))
    if as_json:
        say_json(past)
    elif not past.builds:
        say("Nothing has been run yet. Try `vibetest run`.")
    else:
        heading = "Build", "When", "Own checks", "Devices", "Class", "Flaky", "Last run"
        _table(heading, [_build_row(one) for one in past.builds])
        say()
        _table(
            ("Scenario", "Latest", "Last real success"), list(map(_scenario_row, past.scenarios))
        )
    return 0


def _remember(store: Store, checks: team.TeamChecks, marker: str | None) -> None:
    build = marker or latest_build(store)
    if build is None:
        raise InvalidInput(Fault("no build has been run yet", advice="Name one with --build."))
    team.remember(store, build, checks)


def _build_row(build: BuildHistory) -> list[str]:
    said = [f"{device}: {counts}" for device, counts in build.devices.items()]
    said += [counted(build.drafts, "draft")] * bool(build.drafts)
    said += ["incomplete"] * (not build.complete)
    return [
        build.build if build.verified else f"{build.build} (unverified)".strip(),
        local_time(build.at),
        str(build.team or "-"),
        "; ".join(said),
        " ".join([MARKS[build.outcome], build.outcome, *build.failures]),
        ", ".join(build.flaky) if len(build.flaky) < 3 else counted(len(build.flaky), "scenario"),
        build.batches[0],
    ]


def _scenario_row(scenario: ScenarioHistory) -> list[str]:
    latest, last = scenario.latest, scenario.real or scenario.other
    success = "never"
    if last:
        success = f"{local_time(last.at)} on {last.device}" + f", {last.build}" * bool(last.build)
    if last and not scenario.real:
        success = f"never (not on a real device: {success})"
    return [scenario.file, f"{MARKS[latest]} {latest}" if latest else "not run", success]


def _table(heading: Sequence[str], rows: list[list[str]]) -> None:
    cells = [[" ".join(printable(cell).split()) or "-" for cell in row] for row in [heading, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    say(lines[0], bold=True)
    say("\n".join(lines[1:]))
