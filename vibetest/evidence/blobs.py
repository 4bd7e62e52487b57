"""Trees, screenshots and videos, each stored once under the hash of its content."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from vibetest.model.faults import Fault, InvalidInput
from vibetest.model.files import write_whole

REFERENCE = re.compile(r"[0-9a-f]{32}\.[a-z0-9]{1,8}")


def reference_to(data: bytes, suffix: str) -> str:
    return f"{hashlib.sha256(data).hexdigest()[:32]}.{suffix.lstrip('.').lower()}"


class Blobs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, reference: str) -> Path:
        """References come from files that anyone may have written, so none may lead elsewhere."""
        path = self.folder / reference[:2] / reference
        if not REFERENCE.fullmatch(reference) or path.is_symlink() or path.parent.is_symlink():
            raise InvalidInput(Fault(f"{reference!r} names nothing in the evidence store"))
        return path

    def find(self, reference: str) -> bytes | None:
        """None for what was never kept, has been pruned or is damaged."""
        try:
            data = self.path(reference).read_bytes()
        except (OSError, InvalidInput):
            return None
        return data if reference_to(data, reference.partition(".")[2]) == reference else None

    def keep(self, data: bytes, suffix: str) -> str:
        reference = reference_to(data, suffix)
        path = self.path(reference)
        with suppress(FileNotFoundError, PermissionError):
            if path.stat().st_size == len(data):
                os.utime(path)  # Pruning spares what was used lately.
                return reference
        write_whole(path, data, durable=False)
        return reference
