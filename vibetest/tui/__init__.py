"""The terminal interface. Nothing but Textual is imported until the first frame is drawn."""

import sys
from pathlib import Path


def open_tui(path: Path) -> None:
    """Work on the project that holds `path` until the person quits. Raises `InvalidInput`."""
    from vibetest.tui.app import Vibetest

    # Files are read and parsed on other threads, which would hold each key up by 5 ms a turn.
    sys.setswitchinterval(0.0005)
    if refusal := (app := Vibetest(path)).run():
        raise refusal
    if app.return_code:
        raise SystemExit(4)
