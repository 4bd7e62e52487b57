"""One holder for each phone, across processes.

A lease is a lock that the operating system drops when its process dies. The note beside it only
says who has it.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from vibetest.device.home import file_name, home
from vibetest.model.account import account_name
from vibetest.model.failures import Failed, FailureType
from vibetest.model.files import write_whole

_TRY_SECONDS = 0.25
"""Long enough to outlast another process that is only asking who the holder is."""


class Holder(msgspec.Struct, frozen=True, omit_defaults=True):
    pid: int
    user: str
    since: float
    purpose: str = ""
    agent: str = ""

    def __str__(self) -> str:
        who = f"agent {self.agent}" if self.agent else self.user
        since = time.strftime("%H:%M", time.localtime(self.since))
        details = ", ".join(filter(None, (self.purpose, f"process {self.pid}", f"since {since}")))
        return f"{who} ({details})"


def lease_file(key: str, suffix: str) -> Path:
    return home() / "leases" / f"{file_name(key)}{suffix}"


def holder(key: str) -> Holder | None:
    """Who has the phone now. The key of an attached phone is its serial."""
    try:
        noted = msgspec.json.decode(lease_file(key, ".json").read_bytes(), type=Holder)
    except (OSError, msgspec.DecodeError):
        return None
    try:
        with FileLock(lease_file(key, ".lock"), timeout=0):
            return None
    except Timeout:
        return noted


@contextmanager
def lease(
    key: str,
    purpose: str,
    *,
    wait: float = 0.0,
    cancelled: Callable[[], bool] = lambda: False,
    notify: Callable[[str], None] = lambda text: None,
) -> Iterator[None]:
    """Hold the phone, having waited up to `wait` seconds for it."""
    note = lease_file(key, ".json")
    note.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(lease_file(key, ".lock"), thread_local=False)
    deadline = time.monotonic() + wait
    told = ""
    while not _acquired(lock):
        held = f"{key} is held by {holder(key) or 'another process'}."
        if cancelled():
            raise Failed.of(FailureType.INTERRUPTED, f"Stopped while waiting. {held}")
        if time.monotonic() >= deadline:
            way_out = "Wait for it with --wait SECONDS, or choose another from `vibetest devices`."
            raise Failed.of(FailureType.DEVICE_BUSY, f"{held} {way_out}")
        if held != told:
            notify(f"{held} Waiting for it.")
            told = held
    try:
        agent = os.environ.get("VIBETEST_AGENT", "")
        me = Holder(os.getpid(), account_name(), time.time(), purpose, agent)
        write_whole(note, msgspec.json.encode(me), durable=False)
        yield
    finally:
        with suppress(OSError):
            note.unlink()
        lock.release()


def _acquired(lock: FileLock) -> bool:
    try:
        lock.acquire(timeout=_TRY_SECONDS)
    except Timeout:
        return False
    return True
