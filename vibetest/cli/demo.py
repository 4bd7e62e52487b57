"""`vibetest demo`."""

import shutil
import tempfile
from importlib import import_module
from pathlib import Path

import click

from vibetest.cli.output import say
from vibetest.demo import FAULTS, make_project, serve


@click.command("demo")
@click.option("--fault", type=click.Choice(list(FAULTS)), help="Serve a build with this defect.")
@click.option("--headless", is_flag=True, help="Run every scenario, and exit as `run` does.")
@click.option("--json", "as_json", is_flag=True, help="As --headless, with the result as JSON.")
@click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep the project in this folder, or carry on with one that is there.",
)
def command(fault: str | None, headless: bool, as_json: bool, folder: Path | None) -> int:
    """Try vibetest on a sample app, with no phone."""
    root = folder or Path(tempfile.mkdtemp(prefix="vibetest-demo-"))
    unattended = headless or as_json
    with serve(fault) as url:
        make_project(root, url)
        say(f"The Deal Analyzer is at {url}, and its project is in {root}", err=True)
        status = _call("run", root, *["--json"] * as_json) if unattended else _call("tui", root)
    if unattended and not (status or fault or folder):
        shutil.rmtree(root, ignore_errors=True)
    else:
        say(
            f'The project and its evidence are kept. To go on: vibetest demo --dir "{root}"',
            err=True,
        )
    return status


def _call(name: str, root: Path, *options: str) -> int:
    other: click.Command = import_module(f"vibetest.cli.{name}").command
    with other.make_context(name, [*options, str(root.resolve())]) as context:
        return int(other.invoke(context) or 0)
