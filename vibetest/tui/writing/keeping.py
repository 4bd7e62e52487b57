"""Unsaved work, kept so that neither quitting nor a crash loses it.

Each piece belongs to one TUI, which holds a lock for as long as it lives. No other sees that work
until the lock is free, and then the first to open it takes it over.
"""

import json
import uuid
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from vibetest.project import Document, Project, Unfinished
from vibetest.tui.items import UNSAVED
from vibetest.tui.writing.handwriting import Handwriting


def new_name() -> str:
    """For a document that has no file yet."""
    return UNSAVED + uuid.uuid4().hex


class Keeper:
    def __init__(self, project: Project) -> None:
        self._work, self._folder = project.work, project.state / "editors"
        self._name = uuid.uuid4().hex
        self._lock = FileLock(self._lock_file(self._name), thread_local=False)
        self._lock.acquire()
        self.scratch = self._folder / f"{self._name}.yaml"
        """Where another program may edit a copy of the work."""

    def close(self) -> None:
        self._lock.release()
        with suppress(OSError):
            self._lock_file(self._name).unlink()

    def works(self) -> dict[str, Unfinished]:
        """For each file, this TUI's work on it, or else the newest that an ended one left."""
        works: dict[str, Unfinished] = {}
        for work in self._work.unfinished():
            file = work.document.file or UNSAVED + work.id.partition(" ")[0]
            owner = work.id.rpartition(" ")[2]
            if owner == self._name or (file not in works and self._has_ended(owner)):
                works[file] = work
        return works

    def recover(self, project: Project, file: str) -> tuple[Document, Handwriting]:
        """The unsaved work on a file, which becomes this TUI's, or else the file itself."""
        work = self.works().get(file)
        if work is None:
            return project.load(file), Handwriting()
        handwriting = Handwriting()
        if not project.signers:  # Signers keep out programs, and any program can write these notes.
            with suppress(ValueError, TypeError):
                handwriting = Handwriting(json.loads(work.notes))
        if work.id != self._id(file):
            self.keep(file, work.document, handwriting)
            self._work.discard(work.id)
        return work.document, handwriting

    def keep(self, file: str, document: Document, handwriting: Handwriting) -> None:
        lines = "\n".join((document.setup, document.steps, document.cleanup)).split("\n")
        self._work.keep(Unfinished(self._id(file), document, json.dumps(handwriting.masks(lines))))

    def discard(self, file: str) -> None:
        self._work.discard(self._id(file))

    def _id(self, file: str) -> str:
        return f"{file.removeprefix(UNSAVED)} {self._name}"

    def _lock_file(self, owner: str) -> Path:
        return self._folder / f"{owner}.lock"

    def _has_ended(self, owner: str) -> bool:
        if not (owner.isalnum() and self._lock_file(owner).exists()):
            return True
        with suppress(Timeout), FileLock(self._lock_file(owner), blocking=False):
            return True
        return False
