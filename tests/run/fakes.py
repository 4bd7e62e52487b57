"""A phone in memory on a clock of its own, for testing the engine with no waiting.

An `App` draws nodes of `tests.trees` and reacts to taps by name:

    class Counter(App):
        count = 0
        def draw(self):
            return [row(text("Count"), text(str(self.count))), button("Add")]
        def tapped(self, name):
            self.later(0.3, count=self.count + 1)

    plug_in(monkeypatch, Phone(Counter()))    # every connection now gets this phone
"""

import io
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace

from PIL import Image

from tests import trees
from vibetest.device import connect
from vibetest.device.protocol import EnterText, Slide, StaleElement, Touch
from vibetest.model import steps
from vibetest.model.devices import AppState, Conditions, DeviceInfo, Hardware, InstalledApp, LogLine
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.screen import Rect
from vibetest.run import Clock

LAUNCHER = "com.android.launcher3"


class FakeClock(Clock):
    def __init__(self):
        self.time = 0.0

    def now(self):
        return self.time

    def sleep(self, seconds, cancel):
        self.time += seconds


class App:
    """Fields are known by their `id`, and what is typed into them is in `typed`."""

    phone = None

    def __init__(self, *nodes):
        self.nodes = nodes
        self.typed = {}
        self.timers = []
        self.offset = 0

    def draw(self):
        return self.nodes

    def launched(self):
        self.offset = 0
        self.timers.clear()
        self.phone.say("BUILD=48")

    def tapped(self, name):
        pass

    def entered(self, field, text):
        self.typed[field] = text

    def later(self, seconds, action=None, **changes):
        """Call `action`, or set attributes, after a time."""
        due = self.phone.clock.now() + seconds
        self.timers.append((due, action or (lambda: vars(self).update(changes))))

    def tick(self):
        while due := [one for one in self.timers if one[0] <= self.phone.clock.now()]:
            first = min(due, key=lambda timer: timer[0])
            self.timers.remove(first)
            first[1]()


class Phone:
    """`requests` counts calls by name, `done` lists actions and `taps` what each touch hit."""

    overlaps_reads = False

    def __init__(self, app, clock=None, name="phone", latency=0.0):
        self.app, app.phone = app, self
        self.clock = clock or Clock()
        self.latency = latency
        self.info = DeviceInfo(
            name, Platform.ANDROID, Hardware.REAL, os_version="15", app=trees.APP
        )
        self.state = AppState.STOPPED
        self.windows = []
        """Sources of further windows over the app: a toast, a keyboard, a system dialog."""
        self.requests, self.done, self.taps, self.lines = Counter(), [], [], []
        self.facts = Conditions(locked=False, battery=80)
        self.build = InstalledApp(True, "1.0", True)
        self.log_readable = True
        self.plugged = True
        self.results = []

    def say(self, text, **more):
        self.lines.append(LogLine(text, **more))

    def crash(self):
        self.state = AppState.STOPPED
        self.say("FATAL EXCEPTION: main", crash=True)

    def source(self):
        self._request("source")
        if self.state is not AppState.FRONT:
            return trees.android(trees.button("Save"), trees.text("Saved"), app=LAUNCHER)
        return trees.hierarchy(trees.window(*self._nodes()), *self.windows)

    def screenshot(self):
        self._request("screenshot")
        png = io.BytesIO()
        Image.new("RGB", (40, 80), (255, 255, self.requests["screenshot"] % 256)).save(png, "PNG")
        return png.getvalue()

    def do(self, action):
        self._request(type(action).__name__)
        self.done.append(action)
        match action:
            case Touch(point=point):
                self._touch(point)
            case EnterText(field=field, text=text):
                name = field.id.rpartition("/")[2]
                if not any(node.id == name for node in _flat(self._laid_out())):
                    self.done.pop()
                    raise StaleElement
                self.app.entered(name, text)
            case Slide(direction=direction, distance=distance):
                self._slide({"down": distance, "up": -distance}.get(direction, 0))
            case steps.Restart() | steps.Launch() | steps.Foreground():
                afresh = isinstance(action, steps.Restart) or self.state is AppState.STOPPED
                self.state = AppState.FRONT
                if afresh:
                    self.app.launched()
            case steps.Home() | steps.Background() | steps.Back():
                self.state = AppState.BEHIND
            case steps.Close() | steps.ResetData():
                self.state = AppState.STOPPED

    def app_state(self):
        self._request("app_state")
        return self.state

    def log(self):
        self._request("log")
        lines, self.lines = self.lines, []
        return lines if self.log_readable else None

    def installed(self):
        return self.build

    def install(self, file, *, afresh=False):
        self.done.append(("install", file.name, afresh))

    def conditions(self):
        self._request("conditions")
        return self.facts

    def start_video(self):
        self.done.append("video")
        return True

    def stop_video(self):
        return b"an mp4"

    def restore(self):
        self.requests["restore"] += 1

    def close(self, passed=None, reason=""):
        self.results.append(passed)

    def _request(self, name):
        if not self.plugged:
            raise Failed.of(FailureType.DEVICE_UNREACHABLE, "The phone is offline.")
        self.requests[name] += 1
        if self.latency:
            self.clock.time += self.latency
        self.app.tick()

    def _nodes(self):
        return [self._live(node) for node in self.app.draw()]

    def _live(self, node):
        changes = {"children": tuple(map(self._live, node.children))}
        if node.kind == "field" and node.id in self.app.typed:
            changes["text"] = self.app.typed[node.id]
        if node.kind == "scroller":
            changes["offset"] = self.app.offset
        return replace(node, **changes)

    def _laid_out(self):
        return trees.laid_out(trees.group(*self._nodes(), box=(0, 0, trees.WIDTH, trees.HEIGHT)))

    def _touch(self, point):
        if self.state is not AppState.FRONT:
            self.taps.append("(another app)")
            return
        hit = [n for n in _flat(self._laid_out()) if n.clickable and Rect(*n.box).holds(point)]
        names = [n.text or n.label or n.id for n in _flat(hit[-1])] if hit else []
        self.taps.append(next(filter(None, names), "(nothing)"))
        self.app.tapped(self.taps[-1])

    def _slide(self, distance):
        box = next(node for node in _flat(self._laid_out()) if node.kind == "scroller")
        beyond = max(child.box[3] for child in box.children) - box.box[3]
        self.app.offset = max(0, self.app.offset + min(distance, max(beyond, 0)))


def _flat(node):
    return [node, *(inner for child in node.children for inner in _flat(child))]


def plug_in(monkeypatch, *phones):
    """Connect each device of the settings to the phone of its name, else to the first."""

    @contextmanager
    def fake_connect(settings, device, state, **more):
        phone = next((one for one in phones if one.info.name == device.name), phones[0])
        phone._request("connect")
        yield phone

    monkeypatch.setattr(connect, "connect", fake_connect)
