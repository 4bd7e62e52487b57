"""Runs chromedriver until standard input closes, then ends it, its browser and their files.

vibetest holds the other end of standard input, so this happens even if vibetest was killed. It is
run as a script, and imports nothing of ours.
"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress

_TEMPORARY_FOLDERS = ("TMPDIR", "MAC_CHROMIUM_TMPDIR", "TEMP", "TMP")


def end(driver: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        command = ["taskkill", "/F", "/T", "/PID", str(driver.pid)]
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(driver.pid, signal.SIGKILL)


def main() -> None:
    # The usual folder on macOS has too long a name for the socket that Chrome makes in it.
    parent = "/tmp" if sys.platform == "darwin" else None
    with tempfile.TemporaryDirectory(
        "", "vibetest-", parent, ignore_cleanup_errors=True
    ) as scratch:
        driver = subprocess.Popen(
            sys.argv[1:],
            stdin=subprocess.DEVNULL,
            env={**os.environ, **dict.fromkeys(_TEMPORARY_FOLDERS, scratch)},
            start_new_session=True,
        )

        def watch() -> None:
            os.read(0, 1)
            end(driver)

        threading.Thread(target=watch, daemon=True).start()
        driver.wait()
        end(driver)


if __name__ == "__main__":
    main()
