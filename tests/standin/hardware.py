"""A phone beneath its automation: apps and their processes, the screen, fingers and faults."""

import itertools
import threading
import time
from collections import Counter
from dataclasses import dataclass, field

from tests.standin import layout
from tests.standin.builds import Build
from tests.standin.latency import NONE, Latency
from tests.standin.toolkit import App, Page, View, button, row, text
from vibetest.model.screen import Point


@dataclass
class Faults:
    """Each name is that of the button whose tap sets the fault off."""

    locked: bool = False
    covering_keyboard: bool = False
    """Android raises the keyboard when text is set, as iOS always does."""
    no_done_key: bool = False
    lost_characters: bool = False
    ignored_install: bool = False
    hot: bool = False
    clock_ahead: int = 0
    ignored_tap: str = ""
    unplug_on: str = ""
    crash_on: str = ""
    dialog_on: str = ""


@dataclass
class Install:
    build: Build
    data: dict = field(default_factory=dict)
    granted: set = field(default_factory=set)
    digest: str = "0" * 64
    saved: tuple | None = None
    """The pages and values of a process that was killed in the background."""


class Hardware:
    """`taps` names each thing that a finger landed on; `events` counts all else of note."""

    platform: str

    def __init__(self, serial: str, *builds: Build, latency: Latency = NONE):
        self.serial = serial
        self.latency = latency
        self.lock = threading.RLock()
        self.listeners = []
        self._pids = itertools.count(4000)
        self.reset(*builds)

    def reset(self, *builds: Build):
        """Back to a plugged-in, faultless phone with only these builds on it."""
        self.faults = Faults()
        self.plugged = True
        self.apps = {build.app.id: Install(build) for build in builds}
        self.running: dict[str, App] = {}
        self.front: App | None = None
        self.focus = ""
        self.keyboard = False
        self.system_dialog: View | None = None
        self.clipboard = ""
        self.settings = {"dark": False, "landscape": False, "wifi": True, "data": True}
        self.settings |= {"location": None, "volume": 5}
        self.taps: list[str] = []
        self.events = Counter()
        self._drawn_at = 0.0

    def log(self, message: str, app: App | None = None):
        raise NotImplementedError

    def announce(self, what: str, app_id: str, pid: int):
        """Log, as the system does, that a process `started` or `crashed`."""
        raise NotImplementedError

    def now(self) -> float:
        return time.time() + self.faults.clock_ahead

    def unplug(self):
        self.plugged = False

    def install(self, build: Build, digest: str = ""):
        self.events["install"] += 1
        if not self.faults.ignored_install:
            self.stop(build.app.id)
            kept = self.apps.setdefault(build.app.id, Install(build))
            kept.build, kept.digest = build, digest

    def wipe(self, app_id: str, uninstall: bool = False):
        self.stop(app_id)
        if app_id in self.apps:
            self.events["uninstall" if uninstall else "clear"] += 1
            self.apps[app_id].data.clear()
            if uninstall:
                del self.apps[app_id]

    def launch(self, app_id: str, arguments=None) -> float:
        """Returns the seconds until it has drawn."""
        self.blur()
        starting = 0.0
        if app_id not in self.running:
            install, pid = self.apps[app_id], next(self._pids)
            self.events["launch"] += 1
            self.announce("started", app_id, pid)
            app = self.running[app_id] = install.build.app(self, install, pid, arguments or {})
            if install.saved:
                (app.stack, app.values), install.saved = install.saved, None
            starting = self.latency.seconds(self.platform, "launch")
        self.front = self.running[app_id]
        self._drawn_at = time.monotonic() + starting
        return starting

    def stop(self, app_id: str, keep_state: bool = False) -> bool:
        app = self.running.pop(app_id, None)
        if app_id in self.apps:
            self.apps[app_id].saved = (app.stack, app.values) if app and keep_state else None
        if app and app is self.front:
            self.home()
        return app is not None

    def crash(self):
        self.announce("crashed", self.front.id, self.front.pid)
        self.stop(self.front.id)

    def home(self):
        self.front = None
        self.blur()

    def blur(self):
        self.focus, self.keyboard = "", False

    def request_permission(self, name: str):
        app = self.front

        def answer(allow):
            (app.granted.add if allow else app.granted.discard)(name)
            self.system_dialog = None

        choices = [
            button(words, lambda allow=allow: answer(allow), id)
            for words, allow, id in self.permission_buttons
        ]
        question = text(f"Allow {app.title} to use the {name}?", "permission_message", 64)
        self.system_dialog = View("dialog", question.text, children=[question, *choices])

    @property
    def screen(self):
        return layout.LANDSCAPE if self.settings["landscape"] else layout.PORTRAIT

    def windows(self) -> dict[str, View]:
        """What is on the screen, the lowest first."""
        if self.faults.locked or not self.front:
            names = ["Swipe up to unlock"] if self.faults.locked else ["Clock", "Settings"]
            home = View("window", children=[row(*(button(one, lambda: None) for one in names))])
            layout.name(home, "home")
            layout.place(home, self.screen, self.screen)
            return {"home": home}
        page = self.front.page() if time.monotonic() >= self._drawn_at else Page("", [])
        covered = layout.KEYBOARD if self.keyboard else 0
        windows = {"app": layout.window(self.front, page, self.screen, covered)}
        if self.keyboard:
            numeric = any(one.numeric for one in windows["app"].walk() if one.key == self.focus)
            windows["keyboard"] = layout.keyboard(self, self.screen, numeric)
        for name, dialog in (("dialog", self.front.dialog), ("system", self.system_dialog)):
            if dialog:
                windows[name] = layout.overlay(dialog, self.screen, name)
        return windows

    def view(self, key: str) -> View | None:
        views = (view for root in self.windows().values() for view in root.walk())
        return next((view for view in views if view.key == key), None)

    def toast(self) -> str:
        said = self.front and self.front.toast
        return said[0] if said and time.monotonic() - said[1] < 3.5 else ""

    def screenshot(self) -> bytes:
        return layout.picture(list(self.windows().values()), self.screen, self.settings["dark"])

    def under(self, point: Point) -> list[View]:
        """The views at a point, the innermost first. A dialog takes every touch."""
        for name, root in reversed(self.windows().items()):
            if root.shown.holds(point) or name in ("dialog", "system"):
                return [view for view in root.walk() if view.shown.holds(point)][::-1]
        return []

    def tap(self, point: Point, gesture: str = "tap"):
        views = self.under(point)
        view = next((one for one in views if {gesture, "tap", "change"} & one.on.keys()), None)
        if view is None or not view.enabled:
            self.taps.append(view.name if view else "")
            return
        name = view.id if view.kind == "field" else view.name
        self.taps.append(name)
        if name != self.faults.ignored_tap:
            self._landed(view, point, gesture)
        if name == self.faults.crash_on:
            self.crash()
        if name == self.faults.dialog_on:
            self.request_permission("camera")
        if name == self.faults.unplug_on:
            self.unplug()

    def _landed(self, view: View, point: Point, gesture: str):
        if view.kind == "field":
            self.focus_on(view)
        elif view.kind == "wheel":
            third = (point.y - view.box.top) * 3 // view.box.height - 1
            index = view.options.index(view.text) + third
            view.on["change"](view.options[min(max(index, 0), len(view.options) - 1)])
        elif gesture in view.on:
            view.on[gesture]()
        elif "tap" in view.on:
            for _ in range(2 if gesture == "double" else 1):
                view.on["tap"]()

    def focus_on(self, view: View):
        """Raise the keyboard, and scroll the field clear of it."""
        self.focus, self.keyboard = view.key, True
        hidden = view.box.bottom - (self.screen.bottom - layout.KEYBOARD)
        if hidden > 0:
            self.front.scrolled[self.windows()["app"].children[1].key] += hidden

    def set_text(self, view: View, words: str):
        self.events["typing"] += 1
        lost = self.faults.lost_characters and len(words) > 1
        view.on["change"](words[:-1] if lost else words)

    def press(self, characters: str):
        """Keys go to whatever has the focus."""
        for character in characters:
            self.events[f"key {character!r}"] += 1
            if not (view := self.view(self.focus)):
                continue
            if character == "\n":
                view.on.get("submit", self.blur)()
            elif character == "\t":
                fields = [one for one in self.windows()["app"].walk() if one.kind == "field"]
                keys = [one.key for one in fields]
                self.focus_on(fields[(keys.index(view.key) + 1) % len(fields)])
            elif character != "\x1b":
                view.on["change"](view.text[:-1] if character == "\b" else view.text + character)

    def paste(self):
        if view := self.view(self.focus):
            self.events["paste"] += 1
            view.on["change"](view.text + self.clipboard)
