"""The app's log, kept in a file and handed out from where the last call stopped."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from vibetest.model.devices import LogLine
from vibetest.model.text import printable

LARGEST_BYTES = 20_000_000
_UNREAD_LINES = 100_000
_LONGEST_LINE = 500


class Capture:
    """A full file, and the previous session's, is kept beside the new one as `.old`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._unread: deque[str] = deque(maxlen=_UNREAD_LINES)
        self._start_afresh()

    def add(self, lines: Iterable[LogLine]) -> None:
        own = [line.text for line in lines if line.own or line.crash]
        self._unread += own
        with suppress(OSError):
            with self.path.open("a", encoding="utf-8", errors="replace") as file:
                file.writelines(f"{printable(text)}\n" for text in own)
            if self.path.stat().st_size > LARGEST_BYTES:
                self._start_afresh()

    def take(self, containing: str, most: int) -> str:
        lines = list(self._unread)
        self._unread.clear()
        shown = excerpt(lines, containing, most)
        if len(shown) < len(lines):
            shown.append(f"({len(shown)} of {len(lines)} new lines. All are in {self.path})")
        return "\n".join(shown) or "The app has logged nothing since the last call."

    def _start_afresh(self) -> None:
        with suppress(OSError):
            self.path.replace(self.path.with_suffix(".old"))
        self.path.touch()


def excerpt(lines: Iterable[str], containing: str, most: int) -> list[str]:
    """The last lines that hold the text, whatever its letter case."""
    matching = (line for line in lines if containing.casefold() in line.casefold())
    return [line[:_LONGEST_LINE] for line in deque(matching, maxlen=max(most, 1))]
