"""An Appium server of our own for one phone, on a free loopback port."""

import os
import shutil
import subprocess
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import IO

import psutil

from vibetest.device.ports import LOOPBACK, free_ports
from vibetest.device.programs import android_sdk, start_apart
from vibetest.device.toolchain import DRIVERS, FIX_ADVICE, NODE_ADVICE, Appium, find_appium
from vibetest.model.failures import Failed, FailureType
from vibetest.model.files import write_whole
from vibetest.model.platforms import Platform
from vibetest.model.text import MASK

_START_SECONDS = 120
_STOP_SECONDS = 15
"""A little longer than the guard gives the server to end its session."""


class StartupLog:
    """Keeps the server's output until the session is open, and drops all that follows.

    Later lines can quote screens, links and one-time codes, which no list of secrets covers.
    """

    def __init__(self, path: Path, secrets: Sequence[str]) -> None:
        self.path = path
        self.open = True
        self.last = ""
        self._secrets = [secret.encode() for secret in secrets if secret]

    def follow(self, output: IO[bytes]) -> None:
        with output:
            with suppress(OSError):
                self.path.parent.mkdir(parents=True, exist_ok=True)
                with self.path.open("wb", buffering=0) as file:
                    while (line := output.readline()) and self.open:
                        file.write(self._masked(line))
            while output.readline():
                pass

    def _masked(self, line: bytes) -> bytes:
        for secret in self._secrets:
            line = line.replace(secret, MASK.encode())
        if b"Error" in line or not self.last:
            self.last = line.decode(errors="replace").strip()
        return line


@contextmanager
def own_server(
    platform: Platform, log: StartupLog, pid_file: Path, cancelled: Callable[[], bool]
) -> Iterator[str]:
    """Yields the server's URL. `pid_file` belongs to the phone, whose lease the caller holds."""
    node, appium = _tools(platform)
    _outlast_previous(pid_file)
    # The path is this server's alone, so no other that took the port can be mistaken for it.
    (port,), base_path = free_ports(1), f"/{uuid.uuid4().hex[:12]}"
    options = ["--address", LOOPBACK, "--port", str(port), "--base-path", base_path]
    options += ["--use-drivers", DRIVERS[platform], "--allow-insecure", "uiautomator2:adb_shell"]
    options += ["--log-level", "info", "--log-no-colors", "--shutdown-timeout", "0"]
    guard = Path(__file__).with_name("server_guard.cjs")
    process = start_apart(
        [node, "--require", guard, appium.script, "server", *options],
        cwd=appium.home,
        env=_environment(appium),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    reader = threading.Thread(target=log.follow, args=[process.stdout], daemon=True)
    reader.start()
    try:
        with suppress(psutil.Error):
            write_whole(pid_file, _identity(psutil.Process(process.pid)), durable=False)
        deadline = time.monotonic() + _START_SECONDS
        while not _answers(port, base_path):
            if cancelled():
                raise Failed.of(FailureType.INTERRUPTED, "Stopped while Appium was starting.")
            if process.poll() is not None or time.monotonic() > deadline:
                reader.join(1)
                message = f"Appium did not start: {log.last} See {log.path}, or `vibetest doctor`."
                raise Failed.of(FailureType.DEVICE_UNREACHABLE, message)
            time.sleep(0.05)
        yield f"http://{LOOPBACK}:{port}{base_path}"
    finally:
        _stop(process)


def _tools(platform: Platform) -> tuple[str, Appium]:
    node, appium = shutil.which("node"), find_appium()
    if not node:
        problem = f"Appium needs Node.js. {NODE_ADVICE}"
    elif not appium:
        problem = f"Appium 3 or later is not installed. {FIX_ADVICE}"
    elif not appium.driver_version(platform):
        problem = f"Appium's {DRIVERS[platform]} driver is not installed. {FIX_ADVICE}"
    else:
        return node, appium
    raise Failed.of(FailureType.DEVICE_UNREACHABLE, problem)


def _environment(appium: Appium) -> dict[str, str]:
    sdk = android_sdk()
    found = {"ANDROID_HOME": str(sdk), "ANDROID_SDK_ROOT": str(sdk)} if sdk else {}
    return {**os.environ, **found, "APPIUM_HOME": str(appium.home)}


def _answers(port: int, base_path: str) -> bool:
    connection = HTTPConnection(LOOPBACK, port, timeout=2)
    try:
        connection.request("GET", f"{base_path}/status")
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()


def _stop(process: "subprocess.Popen[bytes]") -> None:
    assert process.stdin
    process.stdin.close()
    try:
        process.wait(_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _identity(process: psutil.Process) -> bytes:
    return f"{process.pid} {process.create_time()}".encode()


def _outlast_previous(pid_file: Path) -> None:
    """A killed holder's server may still be tidying the phone, which would end our session."""
    with suppress(OSError, ValueError, psutil.Error):
        noted = pid_file.read_bytes()
        previous = psutil.Process(int(noted.partition(b" ")[0]))
        deadline = time.monotonic() + _STOP_SECONDS
        while _identity(previous) == noted and time.monotonic() < deadline:
            if previous.status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.05)
