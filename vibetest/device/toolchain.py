"""Finding Appium, and installing a private, pinned one."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from filelock import FileLock
from msgspec import Struct

from vibetest.device.home import home
from vibetest.device.programs import output_of
from vibetest.model.failures import Failed, FailureType
from vibetest.model.files import write_whole
from vibetest.model.platforms import Platform

DRIVERS = {Platform.ANDROID: "uiautomator2", Platform.IOS: "xcuitest"}
PINNED = {
    "appium": "3.9.0",
    "appium-uiautomator2-driver": "8.7.0",
    "appium-xcuitest-driver": "12.13.1",
}
PINNED_NODE = "^20.19.0 || ^22.12.0 || >=24.0.0"
OLDEST_APPIUM = 3
FIX_ADVICE = "Run `vibetest doctor --fix`."
NODE_ADVICE = "Install Node.js 24, with its npm, from nodejs.org."


class Appium(Struct, frozen=True):
    package: Path
    home: Path
    """Its APPIUM_HOME, which holds the drivers."""

    @property
    def version(self) -> str:
        return str(_manifest(self.package).get("version", ""))

    @property
    def needs_node(self) -> str:
        return str(_manifest(self.package).get("engines", {}).get("node", PINNED_NODE))

    @property
    def script(self) -> Path:
        return self.package / str(_manifest(self.package)["bin"]["appium"])

    def driver_version(self, platform: Platform) -> str:
        """Empty if the driver is not installed."""
        folder = self.home / "node_modules" / f"appium-{DRIVERS[platform]}-driver"
        return str(_manifest(folder).get("version", ""))


def private_folder() -> Path:
    return Path(os.environ.get("VIBETEST_APPIUM") or home() / "appium").absolute()


def find_appium() -> Appium | None:
    """The one in the private folder, else the user's own on PATH unless a folder was named."""
    folder = private_folder()
    candidates = [Appium(folder / "node_modules" / "appium", folder)]
    if not os.environ.get("VIBETEST_APPIUM") and (command := shutil.which("appium")):
        drivers = Path(os.environ.get("APPIUM_HOME") or Path.home() / ".appium").absolute()
        # npm links to the package's script, or on Windows puts a wrapper beside node_modules.
        packages = [*Path(command).resolve().parents, Path(command).parent / "node_modules/appium"]
        candidates += [Appium(package, drivers) for package in packages]
    return next((appium for appium in candidates if _is_supported(appium)), None)


def install_pinned() -> Appium:
    """Install into the private folder, and touch nothing else."""
    if not (npm := shutil.which("npm")):
        raise Failed.of(FailureType.DEVICE_UNREACHABLE, f"npm is not installed. {NODE_ADVICE}")
    folder = private_folder()
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".installing"):
        if not (folder / "package.json").exists():
            write_whole(folder / "package.json", b'{"name": "vibetest-appium", "private": true}\n')
        options = ["--save-exact", "--ignore-scripts", "--no-audit", "--no-fund"]
        packages = [f"{name}@{version}" for name, version in PINNED.items()]
        # On Windows npm is a batch file, which would take an & in the folder's name for a command.
        output_of(npm, "install", "--prefix", ".", *options, *packages, seconds=900, folder=folder)
    return Appium(folder / "node_modules" / "appium", folder)


def _is_supported(appium: Appium) -> bool:
    major = appium.version.partition(".")[0]
    is_appium = _manifest(appium.package).get("name") == "appium"
    return is_appium and major.isdigit() and int(major) >= OLDEST_APPIUM


def _manifest(package: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((package / "package.json").read_bytes()))
    except (OSError, ValueError):
        return {}
