"""A stand-in iPhone."""

from datetime import UTC, datetime

from tests.standin import layout
from tests.standin.hardware import Hardware
from tests.standin.serving import Http, Server
from tests.standin.toolkit import View
from tests.standin.wda import WebDriverAgent
from vibetest.model.screen import Rect


class IPhone(Hardware):
    platform = "ios"
    version = "17.5"
    permission_buttons = (
        ("Allow Once", True, ""),
        ("Allow While Using App", True, ""),
        ("Don’t Allow", False, ""),
    )

    def __init__(self, *arguments, simulator=False, **options):
        super().__init__(*arguments, **options)
        self.simulator = simulator
        self.files = {}
        self.agent = WebDriverAgent(self)
        self.server = Server(Http, self.agent)

    def reset(self, *builds):
        super().reset(*builds)
        self.runner_in_front = False
        self._edit_menu = None

    def log(self, message, app=None, process="SpringBoard[34]"):
        process = f"{type(app).__name__}[{app.pid}]" if app else process
        stamp = datetime.fromtimestamp(self.now(), UTC).strftime("%b %d %H:%M:%S")
        for listener in self.listeners:
            listener.put(f"{stamp} iPhone {process} <Notice>: {message}\n\0")

    def announce(self, what, app_id, pid):
        process = f"[app<{app_id}(A1B2)>:{pid}]"
        if what == "started":
            self.log(f"Now tracking process: {process}", process="runningboardd(RunningBoard)[33]")
        else:
            self.log(f"{process} Process exited: <RBSProcessExitStatus| code:SIGABRT(6)>.")

    def transient_windows(self):
        """iOS has no toasts of its own: apps draw them as plain text."""
        windows = {"edit": self._edit_menu} if self._edit_menu else {}
        if words := self.toast():
            windows["toast"] = toast = View("text", words, key="toast")
            layout.place(toast, Rect(40, 640, 320, 680), self.screen)
        return windows

    def under(self, point):
        menu, self._edit_menu = self._edit_menu, None
        return [menu] if menu and menu.box.holds(point) else super().under(point)

    def _landed(self, view, point, gesture):
        super()._landed(view, point, gesture)
        if view.kind == "field" and gesture == "long" and self.clipboard:
            self._edit_menu = View("edit", "Paste", on={"tap": self.paste}, key="edit")
            top = self.view(view.key).box.top
            layout.place(self._edit_menu, Rect(100, top - 44, 180, top), self.screen)
