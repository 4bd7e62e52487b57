"""Writing that a crash or a full disk can't leave half done."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_RETRIES = 40 if sys.platform == "win32" else 0


def is_reserved(stem: str) -> bool:
    """Whether Windows keeps this name for a device, so that no file there can have it."""
    return bool(re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem, re.IGNORECASE))


def write_whole(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Replace the file in one step, keeping its permissions: it is all old or all new.

    Without `durable` this holds when the process dies, but not when the power does.
    """
    if path.exists() and not path.is_file():  # Such as /dev/stdout, which must not be replaced.
        path.write_bytes(data)
        return
    with staged(path, data, durable=durable):
        pass


@contextmanager
def staged(path: Path, data: bytes, *, durable: bool = True) -> Iterator[None]:
    """Write the data beside the file now, and put it in its place if the block ends well."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.urandom(16).hex()}.tmp")
    try:
        try:
            _create(scratch, data, durable)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
        with suppress(FileNotFoundError):
            scratch.chmod(path.stat().st_mode)
        yield
        _replace(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def _create(path: Path, data: bytes, durable: bool) -> None:
    with path.open("xb") as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def _replace(scratch: Path, path: Path) -> None:
    """Windows refuses while anyone has the file open, as a virus scanner briefly does."""
    for _ in range(_RETRIES):
        with suppress(PermissionError):
            scratch.replace(path)
            return
        time.sleep(0.05)
    scratch.replace(path)
