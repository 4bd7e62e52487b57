"""Writing a project's files: whole, and never over someone else's change."""

import unicodedata
from itertools import count
from pathlib import Path

from vibetest.model.faults import Fault, InvalidInput, Place, refusal
from vibetest.model.files import is_reserved, write_whole
from vibetest.model.folder import FLOWS, SCENARIOS, Folder, check_size
from vibetest.project import limits
from vibetest.project.document import Document
from vibetest.project.markdown import slug
from vibetest.project.state import State


class Conflict(InvalidInput):
    """The file is no longer as it was loaded."""


def on_disk(folder: Folder, name: str) -> bytes | None:
    return folder.read(name, limits.YAML_BYTES) if name and folder.exists(name) else None


def free_name(folder: Folder, document: Document) -> str:
    """In plain ASCII, which every file system and locale spells alike."""
    letters = unicodedata.normalize("NFKD", document.name).encode("ascii", "ignore").decode()
    stem = f"{FLOWS if document.flow else SCENARIOS}/{slug(letters)[:60].strip('-') or 'new'}"
    names = (f"{stem}{f'-{number}' * (number > 1)}.yaml" for number in count(1))
    return next(name for name in names if not (folder.exists(name) or is_reserved(Path(name).stem)))


def exchange(folder: Folder, name: str, old: bytes | None, new: bytes | None) -> None:
    """Replace a file's contents, if they are as expected. None stands for no file."""
    check_size(name, len(new or b""), limits.YAML_BYTES)
    try:
        with State(folder.root).locked():
            if on_disk(folder, name) != old:
                message = (
                    "the file exists already" if old is None else "the file has changed on disk"
                )
                raise Conflict(Fault(message, Place(name), "Nothing was written. Open it again."))
            if new is None:
                (folder.root / name).unlink()
            elif new != old:
                write_whole(folder.path(name), new)
    except OSError as error:
        message = f"the file can't be written: {error.strerror}"
        raise refusal(
            message, Place(name), "It is as it was. Mend that, then save again."
        ) from None
