"""Each build goes to a provider once, however many devices and runs use it."""

import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from vibetest.device.clouds.cloud import Cloud
from vibetest.model.failures import Failed
from vibetest.model.files import write_whole

_KEPT_SECONDS = 24 * 3600
"""Providers keep an upload for 30 days or more."""


@contextmanager
def uploaded(cloud: Cloud, file: Path, state: Path, notify: Callable[[str], None]) -> Iterator[str]:
    """Yields the provider's name for the build, and forgets it if the session then fails."""
    if file.is_dir():
        raise cloud.failed(f"takes a file, and {file} is a folder. Zip it, and name the .zip.")
    try:
        with file.open("rb") as content:
            digest = hashlib.file_digest(content, "sha256")
    except OSError as error:
        raise cloud.failed(f"needs {file}, which can't be read: {error.strerror}.") from None
    digest.update(
        repr((cloud.title, cloud.api, cloud.auth[0], cloud.given("isRealMobile"))).encode()
    )
    note = state / "uploads" / digest.hexdigest()[:32]
    note.parent.mkdir(parents=True, exist_ok=True)
    with _turn(FileLock(note.with_suffix(".lock")), cloud):
        if not (build := _remembered(note)):
            notify(f"Uploading {file.name} to {cloud.title}.")
            build = cloud.upload(file)
            write_whole(note, build.encode(), durable=False)
    try:
        yield build
    except Failed:
        note.unlink(missing_ok=True)
        raise


@contextmanager
def _turn(lock: FileLock, cloud: Cloud) -> Iterator[None]:
    while not lock.is_locked:
        cloud.check_cancelled()
        with suppress(Timeout):
            lock.acquire(timeout=0.25)
    try:
        yield
    finally:
        lock.release()


def _remembered(note: Path) -> str:
    with suppress(OSError):
        if time.time() - note.stat().st_mtime < _KEPT_SECONDS:
            return note.read_text("utf-8", "replace")
    return ""
