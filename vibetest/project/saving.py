"""Writing a project's files: whole, and never over someone else's change."""

import unicodedata
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from msgspec import Struct

from vibetest.model.faults import Fault, InvalidInput, Place, refusal
from vibetest.model.files import is_reserved, staged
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


class Swap(Struct, frozen=True):
    """A file's contents as they must be now, and as they are to be. None stands for no file."""

    name: str
    old: bytes | None
    new: bytes | None


def exchange(folder: Folder, *swaps: Swap) -> None:
    """Make all the swaps or none: every new text is on the disk before any file is replaced."""
    place = Place(swaps[0].name if swaps else "")
    try:
        with State(folder.root).locked(), ExitStack() as pending:
            for swap in swaps:
                place = Place(swap.name)
                _require_unchanged(folder, swap)
                if swap.new is not None and swap.new != swap.old:
                    check_size(swap.name, len(swap.new), limits.YAML_BYTES)
                    pending.enter_context(staged(folder.path(swap.name), swap.new))
            for swap in swaps:
                if swap.new is None:
                    (folder.root / swap.name).unlink()
    except OSError as error:
        message = f"the file can't be written: {error.strerror}"
        raise refusal(message, place, "Nothing was written. Mend that, then try again.") from None


def _require_unchanged(folder: Folder, swap: Swap) -> None:
    if on_disk(folder, swap.name) != swap.old:
        message = "the file exists already" if swap.old is None else "the file has changed on disk"
        raise Conflict(Fault(message, Place(swap.name), "Nothing was written. Open it again."))
