"""A stand-in Android phone."""

import time
from datetime import UTC, datetime

from tests.standin.hardware import Hardware
from tests.standin.uiautomator2 import UiAutomator2

_CHARACTERS = {61: "\t", 62: " ", 66: "\n", 67: "\b"}


class AndroidPhone(Hardware):
    """`state` is what adb says of it. `commands` holds each shell command, as its words."""

    platform = "android"
    model = "Phone 8"
    state = "device"
    permission_buttons = (
        ("While using the app", True, "permission_allow_foreground_only_button"),
        ("Only this time", True, "permission_allow_one_time_button"),
        ("Don’t allow", False, "permission_deny_button"),
    )

    def __init__(self, *arguments, **options):
        self.history = [self.log_line("Boot is finished", 1, "I", "init", time.time() - 3600)]
        super().__init__(*arguments, **options)
        self.agent = UiAutomator2(self)
        self.properties = {"ro.build.version.sdk": "34", "ro.build.version.release": "14"}
        self.files = {}
        self.processes = {}
        self.reverses = {}

    def reset(self, *builds):
        super().reset(*builds)
        self.commands = []

    def log_line(self, message, pid, level, tag, at):
        stamp = datetime.fromtimestamp(at, UTC).strftime("%m-%d %H:%M:%S.%f")[:-3]
        return f"{stamp} {pid:5} {pid:5} {level} {tag:8}: {message}\n"

    def log(self, message, app=None, tag="", level="I", pid=600):
        line = self.log_line(message, app.pid if app else pid, level, tag or "App", self.now())
        self.history = [*self.history[-200:], line]
        for listener in self.listeners:
            listener.put(line)

    def announce(self, what, app_id, pid):
        if what == "started":
            why = f"for next-top-activity {{{app_id}/{app_id}.Main}}"
            self.log(f"Start proc {pid}:{app_id}/u0a210 {why}", tag="ActivityManager")
            return
        report = (
            "FATAL EXCEPTION: main",
            f"Process: {app_id}, PID: {pid}",
            "java.lang.Error: boom",
        )
        for line in report:
            self.log(line, tag="AndroidRuntime", level="E", pid=pid)

    def key_event(self, code: int):
        self.events[f"keycode {code}"] += 1
        if code == 3:
            self.home()
        elif code in (4, 111) and self.keyboard:
            self.keyboard = False
        elif code == 4:
            self._back()
        elif code in (24, 25):
            self.settings["volume"] += 1 if code == 24 else -1
        elif code == 279:
            self.paste()
        elif code in _CHARACTERS:
            self.press(_CHARACTERS[code])

    def _back(self):
        if self.front and self.front.dialog:
            self.front.dialog = None
        elif self.front and len(self.front.stack) > 1:
            self.front.back()
        else:
            self.home()
