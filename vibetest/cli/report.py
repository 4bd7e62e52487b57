"""`vibetest report`: the evidence of a stored run, as a page or for CI."""

from pathlib import Path

import click

from vibetest.cli.output import say, say_json
from vibetest.evidence import Store, junit, markdown, totals
from vibetest.model.files import write_whole
from vibetest.project import Project

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("report")
@click.argument("run", required=False)
@click.option("--html", "--output", "-o", type=FILE, help="Write the page here.")
@click.option("--junit", "junit_file", type=FILE, help="Write JUnit XML here.")
@click.option("--markdown", "markdown_file", type=FILE, help="Write a Markdown summary here.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as `run --json` did.")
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
    written = []
    for path, form in ((junit_file, junit), (markdown_file, markdown)):
        if path:
            write_whole(path, form(batch).encode())
            written.append(path)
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
