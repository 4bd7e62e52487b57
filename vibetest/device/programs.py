"""Running other programs, such as the platforms' own command-line tools."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from vibetest.model.failures import Failed, FailureType

ADB_ADVICE = "Install Android's platform-tools, and put adb on PATH or set ANDROID_HOME."
_STUDIO_SDKS = ("Library/Android/sdk", "Android/Sdk", "AppData/Local/Android/Sdk")


def output_of(
    program: str | Path, *arguments: str, seconds: float = 20, folder: Path | None = None
) -> str:
    """What the program prints. Raises `Failed` if it can't be run, fails or hangs."""
    try:
        done = subprocess.run(
            [program, *arguments],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        problem = f"gave no answer in {seconds:g} s"
    except OSError as error:
        problem = f"can't be run: {error.strerror}"
    else:
        if done.returncode == 0:
            return done.stdout
        said = " ".join((done.stderr or done.stdout).split())[-400:]
        problem = f"failed: {said or f'status {done.returncode}'}"
    command = " ".join([Path(program).stem, *arguments])
    raise Failed.of(FailureType.DEVICE_UNREACHABLE, f"`{command}` {problem}")


def start_apart(command: Sequence[str | Path], **options: object) -> "subprocess.Popen[bytes]":
    """Start a process that the terminal's Ctrl-C doesn't reach."""
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        options["creationflags"] = flags
    else:
        options["start_new_session"] = True
    process: subprocess.Popen[bytes] = subprocess.Popen(command, **options)  # type: ignore[call-overload]
    return process


def find_adb() -> Path | None:
    """The SDK's adb comes first, as Appium uses that one and two versions fight over the server."""
    named = filter(None, map(os.environ.get, ("ANDROID_HOME", "ANDROID_SDK_ROOT")))
    folders = [
        *(str(Path(sdk, "platform-tools")) for sdk in named),
        *os.get_exec_path(),
        *(str(Path.home() / sdk / "platform-tools") for sdk in _STUDIO_SDKS),
    ]
    found = shutil.which("adb", path=os.pathsep.join(folders))
    return Path(found).resolve() if found else None


def android_sdk() -> Path | None:
    """What Appium needs as ANDROID_HOME."""
    if not (program := find_adb()):
        return None
    return program.parents[1] if program.parent.name == "platform-tools" else program.parent


def adb(*arguments: str) -> str:
    """Like every adb client, this honours ANDROID_ADB_SERVER_PORT."""
    if not (program := find_adb()):
        raise Failed.of(FailureType.DEVICE_UNREACHABLE, f"adb is not installed. {ADB_ADVICE}")
    return output_of(program, *arguments)
