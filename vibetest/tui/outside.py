"""Handing a file to another program: a viewer, or the person's own editor."""

import os
import shlex
import shutil
import subprocess
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from textual.app import App, SuspendNotSupported
from textual.widget import Widget

from vibetest.model.faults import Fault, InvalidInput


def open_file(widget: Widget, path: Path) -> None:
    """With no desktop, as over ssh, only say where it is: a text browser would take the keys."""
    desktop = sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ}
    if desktop:
        threading.Thread(target=webbrowser.open, args=[path.as_uri()], daemon=True).start()
    widget.notify(str(path), title="Opening" if desktop else "No desktop here. The file is at")


def edit_file(app: App[Any], path: Path) -> None:
    """Give the terminal to `$VISUAL` or `$EDITOR` until it ends."""
    fallback = "notepad" if os.name == "nt" else "vi"
    editor = os.getenv("VISUAL", "").strip() or os.getenv("EDITOR", "").strip() or fallback
    try:
        words = [word.strip('"') for word in shlex.split(editor, posix=os.name != "nt")]
        program = shutil.which(words[0]) or words[0]  # On Windows, `code` is code.cmd.
        with terminal_lent(app):
            subprocess.run([program, *words[1:], str(path)], check=True)
    except FileNotFoundError:
        advice = "Set $EDITOR to your editor's command, and start vibetest again."
        raise InvalidInput(Fault(f"there is no program {editor}", advice=advice)) from None
    except (ValueError, OSError, subprocess.CalledProcessError) as error:
        raise InvalidInput(Fault(f"{editor} failed: {error}", advice="Check $EDITOR.")) from None


@contextmanager
def terminal_lent(app: App[Any], *, needed: bool = True) -> Iterator[None]:
    """`App.suspend`, but it takes the terminal back after an exception too."""
    loan = ExitStack()
    if needed:
        with suppress(SuspendNotSupported):
            loan.enter_context(app.suspend())
    try:
        yield
    finally:
        loan.close()
