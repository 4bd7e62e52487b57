"""`vibetest report`: the evidence of a stored run, as a page or for CI."""

from pathlib import Path

import click

from vibetest.cli.output import json_option, say, say_json
from vibetest.cli.results import html_option, junit_option, markdown_option, write_results
from vibetest.evidence import Store, totals
from vibetest.project import Project


@click.command("report")
@click.argument("run", required=False)
@html_option
@junit_option
@markdown_option
@json_option
@click.option("--open", "show", is_flag=True, help="Open the page in a browser.")
def command(
    run: str | None,
    html: Path | None,
    junit_file: Path | None,
    markdown_file: Path | None,
    as_json: bool,
    show: bool,
) -> int:
    """Write the evidence of the last run, or of RUN, as one HTML page.

    RUN is an id from `vibetest history`, or the folder of another project.
    """
    elsewhere = run is not None and Path(run).is_dir()
    store = Store(Project.open(Path(run) if run and elsewhere else Path()).state)
    batch = store.batch(None if elsewhere else run)
    write_results(batch, junit_file, markdown_file)
    written = list(filter(None, (junit_file, markdown_file)))
    if html or show or not (written or as_json):
        from vibetest.evidence.page import write_page

        written.append(write_page(store, batch, html))
    if as_json:
        say_json(batch.as_json())
    for path in written:
        say(f"Wrote {path} ({totals(batch)})", err=as_json)
    if show:
        click.launch(written[-1].resolve().as_uri())
    return 0
