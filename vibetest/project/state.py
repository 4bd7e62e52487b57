"""What a project keeps under `.vibetest/`: its lock, unfinished work and what was last sealed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from vibetest.model.faults import Place, refusal
from vibetest.model.files import write_whole
from vibetest.model.folder import STATE
from vibetest.project.document import Document
from vibetest.project.seals import Covered, digest

_LOCK_SECONDS = 30


class Unfinished(Struct, frozen=True):
    """Work that is not saved yet. It is stored, so only ever add to it."""

    id: str
    """The editor's own name for it. Two editors of one file use two."""
    document: Document
    notes: str = ""
    """Whatever else the editor needs back."""
    version: int = 1


class State:
    def __init__(self, root: Path) -> None:
        self._folder = root / STATE

    def made(self) -> Path:
        if not (self._folder / ".gitignore").exists():
            write_whole(self._folder / ".gitignore", b"*\n", durable=False)
        return self._folder

    @contextmanager
    def locked(self) -> Iterator[None]:
        """No other vibetest process writes the project's files meanwhile."""
        from filelock import FileLock, Timeout

        try:
            with FileLock(self.made() / "files.lock", timeout=_LOCK_SECONDS):
                yield
        except Timeout:
            raise refusal(
                "another vibetest is saving in this project", Place(), "Try again."
            ) from None

    def keep(self, work: Unfinished) -> None:
        self.made()
        write_whole(self._path("unfinished", work.id), msgspec.json.encode(work))

    def discard(self, id: str) -> None:
        self._path("unfinished", id).unlink(missing_ok=True)

    def unfinished(self) -> list[Unfinished]:
        """The newest first."""
        found = []
        for path in (self._folder / "unfinished").glob("*.json"):
            with suppress(OSError, ValueError, msgspec.DecodeError):
                found.append(
                    (path.stat().st_mtime, msgspec.json.decode(path.read_bytes(), type=Unfinished))
                )
        return [work for _, work in sorted(found, key=lambda pair: -pair[0])]

    def remember(self, covered: Covered) -> None:
        """Keep what a seal covered, to show what has changed when it is next sealed."""
        with suppress(OSError):  # The seal is made already, and holds without this.
            write_whole(
                self._path("sealed", covered.marks), msgspec.json.encode(covered), durable=False
            )

    def recall(self, marks: str) -> Covered | None:
        try:
            return msgspec.json.decode(self._path("sealed", marks).read_bytes(), type=Covered)
        except (OSError, ValueError, msgspec.DecodeError):
            return None

    def _path(self, kind: str, name: str) -> Path:
        return self._folder / kind / f"{digest(name)}.json"
