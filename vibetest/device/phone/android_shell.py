"""What only a shell can tell of an Android phone. Many servers allow none."""

import re
import time
from shlex import quote

from vibetest.device.phone.driver import Driver, raise_if_ended
from vibetest.device.phone.phone import drift
from vibetest.device.wire import SECONDS, Refused
from vibetest.model.devices import Conditions, InstalledApp

_VIRTUAL = re.compile(r"^(1|ranchu|goldfish|cutf_cvm|vbox86)$", re.MULTILINE)
_THROTTLING = 2
"""THERMAL_STATUS_MODERATE, from which the slowing is felt."""


class Shell:
    """Each method gives None where there is no shell."""

    def __init__(self, driver: Driver, package: str) -> None:
        self._driver = driver
        self._package = package
        self.allowed = driver.endpoint.shell
        hardware = self.run("getprop ro.kernel.qemu; getprop ro.boot.qemu; getprop ro.hardware")
        self.allowed = hardware is not None
        self.virtual = bool(_VIRTUAL.search(hardware or ""))

    def run(self, command: str, seconds: float = SECONDS) -> str | None:
        """The output, whatever the command's exit status."""
        if not self.allowed:
            return None
        try:
            output = self._driver.mobile(
                "shell", within=seconds + 10, command=f"{command}; true", timeout=seconds * 1000
            )
        except Refused as error:
            raise_if_ended(error)
            return None
        return output.replace("\r\n", "\n") if isinstance(output, str) else None

    def kill(self) -> None:
        self.run(f"am kill {quote(self._package)}")

    def launcher(self) -> str | None:
        """The component that the app's icon starts, unless it has several."""
        category = "android.intent.category.LAUNCHER"
        found = self.run(
            f"cmd package resolve-activity --brief -c {category} {quote(self._package)}"
        )
        return _first(rf"^({re.escape(self._package)}/\S+)$", found or "")

    def installed(self) -> InstalledApp | None:
        dump = self.run(f"dumpsys package {quote(self._package)}")
        if dump is None:
            return None
        _, found, facts = dump.partition(f"Package [{self._package}]")
        if not found or re.search(r"User 0:.* installed=false", facts):
            return InstalledApp(installed=False)
        name, code = _first(r"versionName=(.+)", facts), _first(r"versionCode=(\d+)", facts)
        flags = _first(r"(?:pkgFlags|flags)=\[(.*)\]", facts)
        version = f"{name} ({code})" if name not in (None, "null") else code
        return InstalledApp(True, version, None if flags is None else "DEBUGGABLE" in flags.split())

    def digest(self) -> str | None:
        """The SHA-256 of the installed APK."""
        paths = self.run(f"pm path {quote(self._package)}") or ""
        apk = _first(r"^package:(\S+/base\.apk)$", paths)
        return apk and _first(r"^([0-9a-f]{64}) ", self.run(f"sha256sum {quote(apk)}") or "")

    def conditions(self) -> Conditions | None:
        asked = time.time()
        told = self.run(
            f"dumpsys battery; dumpsys thermalservice | grep Status; date +%s; "
            f"ps -A -o %CPU,RSS,NAME | grep -F {quote(self._package)}"
        )
        if told is None:
            return None

        def number(pattern: str) -> float | None:
            found = _first(pattern, told)
            return None if found is None else float(found)

        clock, level = number(r"^(\d{9,})$"), number(r"^ *level: (\d+)")
        tenths, thermal = number(r"^ *temperature: (-?\d+)"), number(r"^Thermal Status: (\d)")
        own = rf" +{re.escape(self._package)}$"
        kilobytes = number(rf"^ *[\d.]+ +(\d+){own}")
        return Conditions(
            clock_drift=None if clock is None else drift(clock, asked),
            battery=None if level is None else round(level),
            temperature=None if tenths is None else tenths / 10,
            throttled=None if thermal is None else thermal >= _THROTTLING,
            cpu=number(rf"^ *([\d.]+) +\d+{own}"),
            memory=None if kilobytes is None else round(kilobytes / 1024, 1),
        )


def _first(pattern: str, text: str) -> str | None:
    found = re.search(pattern, text, re.MULTILINE)
    return found[1] if found else None
