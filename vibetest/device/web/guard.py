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


def end(driver: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(driver.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(driver.pid, signal.SIGKILL)


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="vibetest-", ignore_cleanup_errors=True) as scratch:
        driver = subprocess.Popen(
            sys.argv[1:],
            stdin=subprocess.DEVNULL,
            env={**os.environ, "TMPDIR": scratch, "TEMP": scratch, "TMP": scratch},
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
