"""The options that say where a result goes, and the files that CI reads it from."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from vibetest.evidence import Batch
from vibetest.model.files import write_whole

if TYPE_CHECKING:
    from vibetest.evidence.gate.decision import Decision

F = TypeVar("F", bound=Callable[..., Any])


def _cleared(ctx: click.Context, param: click.Parameter, path: Path | None) -> Path | None:
    """Whatever goes wrong from here on, no earlier result is left to be read as this one."""
    if path is None or ctx.resilient_parsing:
        return path
    if path.suffix.casefold() in (".yaml", ".yml"):
        raise click.BadParameter(f"the result would replace {path}. Name a file for it.")
    if path.is_file():
        path.resolve().unlink(missing_ok=True)
    return path


def _file_option(*names: str, help: str) -> Callable[[F], F]:
    file = click.Path(dir_okay=False, path_type=Path)
    return click.option(*names, type=file, callback=_cleared, is_eager=True, help=help)


junit_option = _file_option("--junit", "junit_file", help="Write JUnit XML.")
markdown_option = _file_option("--markdown", "markdown_file", help="Write a Markdown summary.")
html_option = _file_option("--html", "--output", "-o", help="Write the report's page.")


def write_results(
    batch: Batch,
    junit_file: Path | None,
    markdown_file: Path | None,
    decision: "Decision | None" = None,
) -> None:
    """With a decision, they are the gate's."""
    if junit_file:
        from vibetest.evidence.junit_xml import junit

        write_whole(junit_file, junit(batch, decision.apart if decision else ()).encode())
    if markdown_file:
        from vibetest.evidence.markdown_text import markdown

        write_whole(markdown_file, markdown(batch, decision).encode())
