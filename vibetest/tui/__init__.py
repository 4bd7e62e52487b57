"""The terminal interface. Nothing but Textual is imported until the first frame is drawn."""

from pathlib import Path


def open_tui(path: Path) -> None:
    """Work on the project that holds `path` until the person quits. Raises `InvalidInput`."""
    from vibetest.tui.app import Vibetest

    if refusal := (app := Vibetest(path)).run():
        raise refusal
    if app.return_code:
        raise SystemExit(4)
