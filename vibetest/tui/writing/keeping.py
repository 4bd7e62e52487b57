"""Unsaved work, kept so that neither quitting nor a crash loses it."""

import json
import uuid
from contextlib import suppress

from vibetest.project import Document, Project, Unfinished
from vibetest.tui.catalog import UNSAVED
from vibetest.tui.writing.handwriting import Handwriting

_THIS_EDITOR = uuid.uuid4().hex


def new_name() -> str:
    """For a document that has no file yet."""
    return UNSAVED + uuid.uuid4().hex


def kept(project: Project, file: str) -> Unfinished | None:
    """The newest unsaved work on a file, by any editor."""
    works = project.work.unfinished()
    return next((one for one in works if (one.document.file or UNSAVED + one.id) == file), None)


def recover(project: Project, file: str) -> tuple[Document, Handwriting]:
    """The unsaved work on a file, which becomes this editor's, or else the file itself."""
    work = kept(project, file)
    if work is None:
        return project.load(file), Handwriting()
    handwriting = Handwriting()
    if not project.signers:  # Signers keep out programs, and any program can write these notes.
        with suppress(ValueError, TypeError):
            handwriting = Handwriting(json.loads(work.notes))
    if work.id != _id(file):
        keep(project, file, work.document, handwriting)
        project.work.discard(work.id)
    return work.document, handwriting


def keep(project: Project, file: str, document: Document, handwriting: Handwriting) -> None:
    lines = "\n".join((document.setup, document.steps, document.cleanup)).split("\n")
    project.work.keep(Unfinished(_id(file), document, json.dumps(handwriting.masks(lines))))


def discard(project: Project, file: str) -> None:
    project.work.discard(_id(file))


def _id(file: str) -> str:
    return file.removeprefix(UNSAVED) if file.startswith(UNSAVED) else f"{file} {_THIS_EDITOR}"
