"""The terminal interface.

The first frame is the workspace with its list of files. What draws it imports little besides
Textual; the project, the editor and the other views are brought in afterwards, by `furnish`.
"""

import sys
from pathlib import Path


def tune_interpreter() -> None:
    # Files are read and parsed on other threads, which would hold each key up by 5 ms a turn.
    sys.setswitchinterval(0.0005)


def open_tui(path: Path) -> None:
    """Work on the project that holds `path` until the person quits. Raises `InvalidInput`."""
    tune_interpreter()
    from vibetest.tui.app import Vibetest

    if refusal := (app := Vibetest(path)).run():
        raise refusal
    if app.return_code:
        raise SystemExit(4)
