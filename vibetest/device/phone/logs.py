"""A phone's log, with each line marked as the app's own or not, and as a crash or not."""

import re
from abc import ABC, abstractmethod
from datetime import datetime, timedelta
from typing import Any

from vibetest.device.phone.driver import Driver, raise_if_ended
from vibetest.device.wire import Refused
from vibetest.model.devices import LogLine


class Log(ABC):
    """Reading starts at once, and what the server had gathered until then is dropped."""

    kind: str

    def __init__(self, driver: Driver, app: str) -> None:
        self._driver = driver
        self._paths = ["/se/log", "/log"]
        self._app = re.escape(app)
        self.pids: set[str] = set()
        """The app's processes. While none is known, no line is known to be another's."""
        self.read()

    def read(self) -> list[LogLine] | None:
        entries = self._entries()
        if entries is None:
            return None
        lines = [(str(one["message"]), one.get("timestamp", 0) / 1000) for one in entries]
        # A process can log before the system announces it.
        for text, _ in lines:
            self.pids.update(self._announced(text))
        return [line for text, at in lines if (line := self._marked(text, at))]

    def _entries(self) -> list[dict[str, Any]] | None:
        for path in list(self._paths):
            try:
                entries = self._driver.wire.post(path, {"type": self.kind})
            except Refused as error:
                raise_if_ended(error)
            else:
                self._paths = [path]
                return entries if isinstance(entries, list) else None
        return None

    def _line(self, text: str, at: float, pid: str = "", crash: object = False) -> LogLine:
        known = pid in self.pids
        return LogLine(text, at, known or not self.pids, bool(crash), pid if known else "")

    @abstractmethod
    def _announced(self, text: str) -> list[str]:
        """The app's process ids that the line gives away."""

    @abstractmethod
    def _marked(self, text: str, at: float) -> LogLine | None:
        """None for the automation's own lines, which quote the screen and all that is typed."""


class Logcat(Log):
    kind = "logcat"
    _LINE = re.compile(r"(\d\d-\d\d \d\d:\d\d:\d\d)\.\d+ +(\d+) +\d+ [A-Z] (.*?) *: (.*)")
    _TOOLS = ("appium", "UiObject", "UiDevice", "InteractionController", "QueryController", "adbd")

    def __init__(self, driver: Driver, app: str, device_time: datetime | None) -> None:
        self._since = device_time
        self._in_history = True
        super().__init__(driver, app)
        self._in_history = device_time is not None

    def _announced(self, text: str) -> list[str]:
        if "Start proc" not in text:
            return []
        return re.findall(rf"ActivityManager *: Start proc (\d+):{self._app}[/:]", text)

    def _marked(self, text: str, at: float) -> LogLine | None:
        if not (line := self._LINE.fullmatch(text.rstrip())):
            unbounded = self._in_history or text.startswith("--------- ")
            return None if unbounded else self._line(text, at)
        stamp, pid, tag, message = line.groups()
        # A long history may still be arriving after the first read.
        self._in_history = self._in_history and self._predates(stamp)
        if self._in_history or tag.startswith(self._TOOLS):
            return None
        crash = {
            "AndroidRuntime": rf"^Process: {self._app}[,:]",
            "DEBUG": rf">>> {self._app}(:\S+)? <<<",
            "ActivityManager": rf"^ANR in {self._app}($|[ :])",
        }.get(tag)
        return self._line(text, at, pid, crash and re.search(crash, message))

    def _predates(self, stamp: str) -> bool:
        """Stamps have no year, so only the next day counts as later."""
        if self._since is None:
            return True
        start, end = (f"{self._since + timedelta(days):%m-%d %H:%M:%S}" for days in (0, 1))
        return not (start <= stamp <= end if start < end else stamp >= start or stamp <= end)


class Syslog(Log):
    kind = "syslog"
    _PROCESS = re.compile(r"(\S+)\[(\d+)(?::[0-9a-f]+)?\]")
    _DYING = re.compile(r"Terminating app due to uncaught exception|\.swift:\d+: Fatal error")
    _SIGNAL = re.compile(r"Process exited.*SIG(ABRT|BUS|FPE|ILL|SEGV|TRAP)")

    def _announced(self, text: str) -> list[str]:
        return re.findall(rf"app(?:lication)?<{self._app}(?:\(\S*\))?>:(\d+)", text)

    def _marked(self, text: str, at: float) -> LogLine | None:
        if not (process := self._PROCESS.search(text)):
            return self._line(text, at)
        name, pid = process.groups()
        if name.startswith(("WebDriverAgent", "testmanagerd")):
            return None
        crash = (pid in self.pids and self._DYING.search(text)) or (
            self._SIGNAL.search(text) and self._announced(text)
        )
        return self._line(text, at, pid, crash)
