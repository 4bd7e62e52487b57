"""The background process that keeps one agent's session and lease between calls."""

import hmac
import secrets
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import psutil
from filelock import FileLock, Timeout

from vibetest.agent.client import LOST_THE_RACE, Address, Agent, Reply, Request
from vibetest.agent.driver import Driver
from vibetest.device.ports import LOOPBACK
from vibetest.model.failures import Outcome
from vibetest.model.files import write_whole
from vibetest.project import Project

_TICK_SECONDS = 1.0
_REQUEST_SECONDS = 10
_FIRST_CALL_SECONDS = 30
_LARGEST_REQUEST = 1_000_000


class Holder:
    """Calls take turns at the device. Between them it captures the log, until it has been idle."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._driver = Driver(agent)
        self._owner = psutil.Process(agent.owner) if agent.owner else None
        self._turn = threading.Lock()
        self._ends_at = time.monotonic() + _FIRST_CALL_SECONDS
        self._greeting, self._token = secrets.token_hex(8), secrets.token_hex(16)

    def serve(self) -> None:
        callers: list[threading.Thread] = []
        tick_at = 0.0
        with self._listening() as listener:
            while (callers and self._owner_lives()) or not self._is_over():
                with suppress(TimeoutError):
                    connection = listener.accept()[0]
                    callers.append(threading.Thread(target=self._attend, args=[connection]))
                    callers[-1].start()
                callers = [caller for caller in callers if caller.is_alive()]
                if time.monotonic() >= tick_at and self._turn.acquire(blocking=False):
                    self._driver.tend()
                    self._turn.release()
                    tick_at = time.monotonic() + _TICK_SECONDS
        self._driver.cancel.set()
        with self._turn:
            self._driver.release()

    @contextmanager
    def _listening(self) -> Iterator[socket.socket]:
        file = self._agent.file("session.json")
        with socket.create_server((LOOPBACK, 0)) as listener:
            listener.settimeout(0.2)
            address = Address(listener.getsockname()[1], self._greeting, self._token)
            write_whole(file, msgspec.json.encode(address), durable=False)
            try:
                yield listener
            finally:
                with suppress(OSError):  # Windows refuses while a caller is reading it.
                    file.unlink()

    def _is_over(self) -> bool:
        """A project that has been deleted leaves no way to call, or to release."""
        reachable = self._agent.file("session.json").exists()
        return time.monotonic() >= self._ends_at or not reachable or not self._owner_lives()

    def _owner_lives(self) -> bool:
        with suppress(psutil.Error):
            owner = self._owner
            return not owner or (owner.is_running() and owner.status() != psutil.STATUS_ZOMBIE)
        return False

    def _attend(self, connection: socket.socket) -> None:
        with connection, suppress(OSError, msgspec.DecodeError):
            connection.settimeout(_REQUEST_SECONDS)
            connection.sendall(f"{self._greeting}\n".encode())
            with connection.makefile("rb") as stream:
                request = msgspec.json.decode(stream.readline(_LARGEST_REQUEST), type=Request)
            connection.settimeout(None)
            if hmac.compare_digest(request.token.encode(), self._token.encode()):
                reply = self._answer(request, connection)
            else:
                reply = Reply(Outcome.INVALID, "This is another agent's session.")
            connection.sendall(msgspec.json.encode(reply) + b"\n")

    def _answer(self, request: Request, connection: socket.socket) -> Reply:
        if request.command == "release" and not self._driver.holds_another(request.device):
            self._driver.cancel.set()
        with self._turn:
            self._driver.cancel.clear()
            answered = threading.Event()
            watch = (connection, answered)
            threading.Thread(target=self._stop_if_caller_goes, args=watch, daemon=True).start()
            reply = self._driver.answer(request)
            answered.set()
            self._ends_at = time.monotonic() + (self._agent.idle if self._driver.is_open else 0)
            return reply

    def _stop_if_caller_goes(self, connection: socket.socket, answered: threading.Event) -> None:
        with suppress(OSError):
            connection.recv(1)
        if not answered.is_set():
            self._driver.cancel.set()


def main(name: str, idle: str, owner: str) -> int:
    agent = Agent(Path.cwd(), name, float(idle), int(owner))
    Project(agent.root).work.made()
    lock = agent.file("lock")
    lock.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with FileLock(lock, timeout=1):
            Holder(agent).serve()
    except Timeout:
        return LOST_THE_RACE
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
