"""What the browser reports between calls: requests, dialogs, new tabs and the console."""

import re
from typing import Any
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from vibetest.device.web.requests import Requests
from vibetest.device.wire import Wire
from vibetest.model.devices import LogLine

_AWAITED = ("XHR", "Fetch", "Script", "Stylesheet")
_CONSOLE_CALL = re.compile(r"(?:console-api|\S+) (?:\d+(?::\d+)?|-) (.*)", re.DOTALL)
_QUOTED = re.compile(r'"(?:\\.|[^"\\])*"')


class Dialog(Struct, frozen=True):
    type: str
    """alert, confirm, prompt or beforeunload."""
    message: str
    answer: str = ""


class Traffic:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self.requests = Requests()
        self.origins: set[str] = set()
        """Every site that may have stored something."""
        self.dialog = Dialog("confirm", "")
        """The last one to have opened."""
        self.opened_tab = self.navigated = False
        """Set as these happen, and cleared by whoever deals with them."""

    def catch_up(self) -> None:
        for entry in self._wire.post("/se/log", {"type": "performance"}):
            event = msgspec.json.decode(entry["message"])["message"]
            self._note(event["method"], event.get("params", {}))

    def console(self) -> list[LogLine]:
        entries = self._wire.post("/se/log", {"type": "browser"})
        return [LogLine(_as_logged(entry), entry["timestamp"] / 1000) for entry in entries]

    def _note(self, method: str, details: dict[str, Any]) -> None:
        match method:
            # A worker's script has no loader, and its end is reported to the worker alone.
            case "Network.requestWillBeSent" if details.get("loaderId"):
                if details.get("type") in _AWAITED:
                    self.requests.began(
                        details["requestId"], details["request"]["url"], details["timestamp"]
                    )
                elif details.get("type") == "Document":
                    self.visit(details["request"]["url"])
            case "Network.responseReceived" | "Network.loadingFailed" | "Network.loadingFinished":
                self.requests.ended(details["requestId"], details["timestamp"])
            case "Page.frameNavigated" if "parentId" not in details["frame"]:
                self.navigated = True
                self.visit(details["frame"]["url"])
                self.requests.forget()
            case "Page.javascriptDialogOpening":
                answer = details.get("defaultPrompt", "")
                self.dialog = Dialog(details["type"], details["message"], answer)
            case "Page.windowOpen":
                self.opened_tab = True

    def visit(self, url: str) -> None:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https"):
            self.origins.add(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}")


def _as_logged(entry: dict[str, Any]) -> str:
    """The driver puts the script's address and position first, and quotes each string as JSON."""
    message: str = entry["message"]
    call = _CONSOLE_CALL.fullmatch(message) if entry.get("source") == "console-api" else None
    return _QUOTED.sub(_unquoted, call[1]) if call else message


def _unquoted(quoted: re.Match[str]) -> str:
    try:
        return msgspec.json.decode(quoted[0], type=str)
    except msgspec.DecodeError:
        return quoted[0]
