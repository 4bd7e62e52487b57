"""Stand-in phones under a real Appium server and its real drivers.

    with Rig(folder) as rig:
        phone = rig.android(Build(DealAnalyzer))
        devices = {"pixel": phone.entry}     # as under `devices:` in vibetest.yaml
        run(["vibetest", ...], env=os.environ | rig.env)

VIBETEST_APPIUM names another folder to take Appium and its drivers from.
"""

import os
import shutil
import socket
import subprocess
import threading
import time
import uuid
from pathlib import Path

import psutil

from tests.standin.adb import Adb
from tests.standin.android import AndroidPhone
from tests.standin.builds import Build
from tests.standin.gateway import Gateway
from tests.standin.iphone import IPhone
from tests.standin.latency import NONE, Latency
from tests.standin.serving import LOOPBACK
from tests.standin.usbmuxd import Usbmuxd
from vibetest.device.ports import free_ports
from vibetest.device.programs import android_sdk

APPIUM = Path(os.environ.get("VIBETEST_APPIUM") or Path(__file__).parents[2] / ".tools" / "appium")


class Rig:
    """Appium starts with the first request, so phones alone, for adb or a server of vibetest's
    own, cost nothing.

    Each phone gains `entry`, its settings, `server_url` and `requests`, those sent to that URL.
    """

    def __init__(self, folder: Path, shell: bool = True, log_level: str = "warn"):
        self.folder = folder
        self.log = folder / "appium.log"
        self.adb = Adb()
        self.usbmuxd = Usbmuxd(folder)
        self._options = ["--log-level", log_level]
        self._options += ["--allow-insecure", "uiautomator2:adb_shell"] if shell else []
        self._servers = [self.adb, self.usbmuxd]
        self._starting = threading.Lock()
        self._appium = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._appium:
            family = [self._appium, *self._appium.children(recursive=True)]
            for process in family:
                if process.is_running():
                    process.kill()
            self._appium.wait()
        for server in self._servers:
            server.close()

    @property
    def env(self) -> dict[str, str]:
        """Points adb, Appium and vibetest at this rig, and at nothing outside it."""
        return {
            "ANDROID_ADB_SERVER_PORT": str(self.adb.port),
            "ANDROID_HOME": str(android_sdk()),
            "USBMUXD_SOCKET_ADDRESS": self.usbmuxd.address,
            "VIBETEST_APPIUM": str(APPIUM),
            "VIBETEST_HOME": str(self.folder / "home"),
        }

    def android(self, *builds: Build, latency: Latency = NONE, serial: str = "") -> AndroidPhone:
        phone = AndroidPhone(serial or uuid.uuid4().hex[:14].upper(), *builds, latency=latency)
        self.adb.phones[phone.serial] = phone
        (port,) = free_ports(1)
        ports = {"adbPort": self.adb.port, "systemPort": port}
        return self._wired(phone, ports | {"suppressKillServer": True})

    def iphone(self, *builds: Build, latency: Latency = NONE, simulator: bool = False) -> IPhone:
        """To the driver, which has no simulators off macOS, it is a real iPhone either way."""
        serial = f"00008120-{uuid.uuid4().hex[:16].upper()}"
        phone = IPhone(serial, *builds, latency=latency, simulator=simulator)
        self.usbmuxd.phones.append(phone)
        self._servers.append(phone.server)
        agent = {"webDriverAgentUrl": phone.server.url, "mjpegServerPort": free_ports(1)[0]}
        return self._wired(phone, agent | {"platformVersion": phone.version})

    def _wired(self, phone, capabilities):
        gateway = Gateway(phone, self.appium_port)
        self._servers.append(gateway.server)
        phone.requests, phone.server_url = gateway.requests, gateway.server.url
        phone.entry = {"platform": phone.platform, "serial": phone.serial}
        phone.entry |= {"server": phone.server_url, "capabilities": capabilities}
        return phone

    def appium_port(self) -> int:
        with self._starting:
            if self._appium is None:
                self._start_appium()
        return self._port

    def _start_appium(self):
        script = APPIUM / "node_modules" / "appium" / "index.js"
        assert script.exists(), f"There is no Appium in {APPIUM}. scripts/test installs it."
        (self._port,) = free_ports(1)
        address = ["--address", LOOPBACK, "--port", str(self._port)]
        with self.log.open("wb") as log:
            self._appium = psutil.Popen(
                [
                    shutil.which("node"),
                    script,
                    "server",
                    *address,
                    "--log-no-colors",
                    *self._options,
                ],
                cwd=APPIUM,
                env=os.environ | self.env | {"APPIUM_HOME": str(APPIUM)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        while not _listening(self._port):
            assert self._appium.poll() is None, self.log.read_text()
            time.sleep(0.05)


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
