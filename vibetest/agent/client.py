"""The caller's side of an agent's session. It is imported for every call, so it imports little."""

import os
import socket
import sys
import time
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from vibetest.device.home import file_name
from vibetest.device.ports import LOOPBACK
from vibetest.model.failures import Outcome
from vibetest.model.faults import Fault, InvalidInput
from vibetest.model.folder import SETTINGS, STATE, Folder

IDLE_SECONDS = 300.0
LOST_THE_RACE = 75
"""The exit status of a holder that found another already there."""
_START_SECONDS = 60
_GREETING_SECONDS = 10


class Address(msgspec.Struct, frozen=True):
    port: int
    greeting: str
    """The holder says this first, so nothing is sent to a stranger that has taken a dead port."""
    token: str


class Request(msgspec.Struct, frozen=True):
    token: str
    command: str
    arguments: dict[str, Any]
    device: str
    wait: float


class Reply(msgspec.Struct, frozen=True):
    outcome: Outcome
    text: str


class Agent(msgspec.Struct, frozen=True):
    """One agent in one project. It has at most one session, which no other agent's calls reach."""

    root: Path
    name: str
    idle: float = IDLE_SECONDS
    owner: int = 0
    """A process whose death ends the session."""

    @classmethod
    def here(cls, name: str = "", idle: float = IDLE_SECONDS) -> "Agent":
        """In the project around the working folder, and by default named after it."""
        root = Folder.holding(Path.cwd()).root
        if not (root / SETTINGS).exists():
            raise InvalidInput(Fault(f"there is no {SETTINGS} here", advice="Run `vibetest init`."))
        return cls(root, name or root.name, idle)

    def file(self, name: str) -> Path:
        return self.root / STATE / "agents" / file_name(self.name) / name

    def call(self, command: str, device: str = "", wait: float = 0.0, **arguments: Any) -> Reply:
        """Send one command, never twice, starting the session's holder if there is none."""
        connected = self._connect()
        if not connected and command == "release":
            return Reply(Outcome.PASSED, f"{self.name} holds no device.")
        stream, token = connected or self._start_holder()
        try:
            with stream:
                stream.write(msgspec.json.encode(Request(token, command, arguments, device, wait)))
                stream.write(b"\n")
                stream.flush()
                return msgspec.json.decode(stream.readline(), type=Reply)
        except (OSError, msgspec.DecodeError):
            lost = "The session ended during the call, so an action may have landed."
            return Reply(Outcome.LAB, f"{lost} Look at the screen before trying it again.")

    def _connect(self) -> tuple[BinaryIO, str] | None:
        try:
            address = msgspec.json.decode(self.file("session.json").read_bytes(), type=Address)
            with socket.socket() as connection:
                connection.settimeout(_GREETING_SECONDS)
                connection.connect((LOOPBACK, address.port))
                if connection.recv(100).strip() != address.greeting.encode():
                    return None
                connection.settimeout(None)
                return connection.makefile("rwb"), address.token  # type: ignore[return-value]
        except (OSError, msgspec.DecodeError):
            return None

    def _start_holder(self) -> tuple[BinaryIO, str]:
        from subprocess import DEVNULL
        from threading import Thread

        from vibetest.device.programs import start_apart

        # -P keeps the project's own files from standing in for modules.
        command = [sys.executable, "-P", "-m", "vibetest.agent.holder"]
        command += [self.name, str(self.idle), str(self.owner)]
        environment = os.environ | {"VIBETEST_AGENT": self.name}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), DEVNULL)
        holder, deadline = None, time.monotonic() + _START_SECONDS
        while not (connected := self._connect()):
            if holder is None or holder.poll() == LOST_THE_RACE:
                holder = start_apart(command, cwd=self.root, env=environment, **streams)
                Thread(target=holder.wait, daemon=True).start()
            if holder.poll() not in (None, LOST_THE_RACE) or time.monotonic() > deadline:
                raise OSError(f"the session did not start. Is {self.root / STATE} writable?")
            time.sleep(0.02)
        return connected
