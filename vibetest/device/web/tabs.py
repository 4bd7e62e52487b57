"""The app's tabs, and the phone's settings that each must be given."""

from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any

from vibetest.device.web.scripting import PRELUDE
from vibetest.device.web.traffic import Traffic
from vibetest.device.web.watchdog import watched
from vibetest.device.wire import Refused, Wire

METRICS = "Emulation.setDeviceMetricsOverride"
OFFLINE = "Network.emulateNetworkConditions"
_FOCUS = "Emulation.setFocusEmulationEnabled"
Commands = dict[str, dict[str, Any]]
"""DevTools commands, with their parameters."""


class Tabs:
    """The tab that the browser began with stays blank, and stands for the home screen."""

    def __init__(self, wire: Wire, debugger: str, phone: Commands) -> None:
        """`debugger` is the browser's own address; empty where it is on another computer."""
        self.wire = wire
        self._debugger = debugger
        self.traffic = Traffic(wire)
        self._home: str = wire.get("/window")
        self.current: str = self._home
        self._apps: list[str] = []
        self._phone = phone
        self._settings: Commands = {}
        self.changed = False
        """A setting or a permission is not as it began."""

    @property
    def running(self) -> bool:
        return bool(self._apps)

    @property
    def in_front(self) -> bool:
        return self.current != self._home

    def watched(self, seconds: float) -> AbstractContextManager[None]:
        if not self._debugger:
            return nullcontext()
        return watched(self._debugger, lambda: self.current, seconds)

    def cdp(self, command: str, **params: Any) -> Any:
        return self.wire.post("/goog/cdp/execute", {"cmd": command, "params": params})

    def set(self, command: str, **params: Any) -> None:
        """Change a setting of this tab and of every later one."""
        if self.in_front:
            self.cdp(command, **params)
        self._settings[command] = params
        self.changed = True

    def setting(self, command: str) -> dict[str, Any]:
        return self._settings.get(command, {})

    def forget_settings(self) -> None:
        self._settings.clear()
        self.changed = False

    def open(self) -> None:
        self._apps.append(self.wire.post("/window/new", {"type": "tab"})["handle"])
        self.show_app()
        self.cdp("Page.addScriptToEvaluateOnNewDocument", source=PRELUDE)

    def show_app(self) -> None:
        self._show(self._apps[-1])
        # Else the address bar or another window has the focus, and the page gets no focus events.
        self.cdp(_FOCUS, enabled=True)
        for command, params in (self._phone | self._settings).items():
            self.cdp(command, **params)

    def show_home(self) -> None:
        self.cdp(_FOCUS, enabled=False)
        self._show(self._home)

    def leave(self) -> None:
        """Go from a tab that the app opened to the one before it, and from the first to home."""
        if len(self._apps) > 1:
            self._close([self._apps.pop()])
            self.show_app()
        else:
            self.show_home()

    def close_all(self) -> None:
        self._close([one for one in self.wire.get("/window/handles") if one != self._home])
        self._apps.clear()
        self.traffic.catch_up()
        self.traffic.requests.forget()

    def follow(self) -> None:
        """Catch up with the browser, moving to a tab that opened or from one that closed."""
        try:
            self.traffic.catch_up()
        except Refused as error:
            if error.code != "no such window":
                raise
        if self.traffic.opened_tab:
            self.find_newest()
        # With `mobileEmulation`, the driver puts that screen size back after each navigation.
        if self.traffic.navigated and not self._phone and METRICS in self._settings:
            self.cdp(METRICS, **self._settings[METRICS])
        self.traffic.navigated = False

    def find_newest(self) -> None:
        handles = self.wire.get("/window/handles")
        new = [one for one in handles if one != self._home and one not in self._apps]
        self._apps = [one for one in self._apps if one in handles] + new
        self.traffic.opened_tab = False
        if not self._apps:
            self._show(self._home)
        elif self.current != self._apps[-1] and self.in_front:
            self.show_app()

    def _show(self, handle: str) -> None:
        self.wire.post("/window", {"handle": handle})
        self.current = handle

    def _close(self, handles: list[str]) -> None:
        """From outside, as that works on a tab that has hung, crashed or has a dialog open."""
        self._show(self._home)
        for handle in handles:
            with suppress(Refused):
                self.cdp("Target.closeTarget", targetId=handle)
