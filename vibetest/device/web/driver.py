"""Finding the browser, and running a chromedriver of our own on a free loopback port."""

import os
import shutil
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from vibetest.device.ports import LOOPBACK, free_ports
from vibetest.device.programs import output_of, start_apart
from vibetest.model.failures import Failed, FailureType

BROWSER_ADVICE = (
    "Install Chrome or Chromium, and put a chromedriver of the same version on PATH "
    "(Debian: apt-get install chromium chromium-driver)."
)
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_MAC_APPS = ("Google Chrome", "Chromium")
_START_SECONDS = 60
_STOP_SECONDS = 15


def find_browser() -> str | None:
    on_mac = (f"/Applications/{name}.app/Contents/MacOS/{name}" for name in _MAC_APPS)
    folders = filter(None, map(os.environ.get, _WINDOWS_FOLDERS))
    on_windows = (str(Path(folder, "Google/Chrome/Application/chrome.exe")) for folder in folders)
    return next(filter(None, map(shutil.which, (*_NAMES, *on_mac, *on_windows))), None)


@contextmanager
def own_driver() -> Iterator[tuple[str, str]]:
    """Yields the driver's URL and the browser's program, which is empty if the driver knows it."""
    if not (browser := find_browser()):
        raise _no_browser("Neither Chrome nor Chromium is installed")
    driver = shutil.which("chromedriver") or shutil.which("chromium.chromedriver")
    # The path is this driver's alone, so no other that took the port can be mistaken for it.
    (port,), base_path = free_ports(1), uuid.uuid4().hex[:12]
    command = [driver or _fetch_driver(browser), f"--port={port}", f"--url-base={base_path}"]
    guard = start_apart(
        [sys.executable, "-I", "-S", Path(__file__).with_name("guard.py"), *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not _listens(port):
            if guard.poll() is not None or time.monotonic() > deadline:
                raise _no_browser(f"{command[0]} did not start")
            time.sleep(0.02)
        # Ubuntu's snap can be started only by the driver that comes inside it.
        in_snap = shutil.which("chromium.chromedriver") and "chromium" in Path(browser).name
        yield f"http://{LOOPBACK}:{port}/{base_path}", "" if in_snap else browser
    finally:
        with suppress(subprocess.TimeoutExpired):
            guard.communicate(timeout=_STOP_SECONDS)


def _fetch_driver(browser: str) -> str:
    """Selenium Manager downloads the driver that matches the browser, once, and keeps it."""
    from selenium.common import WebDriverException
    from selenium.webdriver.common.selenium_manager import SeleniumManager

    options = ["--browser", "chrome", "--browser-path", browser, "--output", "json"]
    options += ["--avoid-stats", "--avoid-browser-download"]
    try:
        answer = output_of(SeleniumManager._get_binary(), *options, seconds=120)
        return str(msgspec.json.decode(answer)["result"]["driver_path"])
    except (Failed, WebDriverException):
        raise _no_browser("chromedriver is not on PATH and could not be downloaded") from None


def _listens(port: int) -> bool:
    with suppress(OSError), socket.create_connection((LOOPBACK, port), timeout=1):
        return True
    return False


def _no_browser(problem: str) -> Failed:
    return Failed.of(FailureType.DEVICE_UNREACHABLE, f"{problem}. {BROWSER_ADVICE}")
