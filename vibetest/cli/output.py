"""What commands print. App and user text reaches the terminal only through here."""

import sys
from typing import Any

import click
import msgspec

from vibetest.model.text import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def say(text: str = "", *, err: bool = False, **style: Any) -> None:
    """Print a line with its control characters spelled out. `style` is as for `click.style`."""
    click.secho(printable(text), err=err, **style)


def say_json(value: object) -> None:
    """Print one line of JSON, whole, in UTF-8."""
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.buffer.flush()


def at_a_terminal() -> bool:
    """Whether a person can be asked."""
    return sys.stdin is not None and sys.stdin.isatty()
