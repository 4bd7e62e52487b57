"""A small UI toolkit for simulated apps. An app redraws itself from its state on every frame."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

from vibetest.model.screen import Rect

NOWHERE = Rect(0, 0, 0, 0)


@dataclass(eq=False)
class View:
    """Sizes are in dp. `on` holds what it does for a tap, a swipe, a change and so on."""

    kind: str
    text: str = ""
    id: str = ""
    children: list["View"] = field(default_factory=list)
    on: dict[str, Callable[..., Any]] = field(default_factory=dict)
    hint: str = ""
    label: str = ""
    enabled: bool = True
    checked: bool | None = None
    selected: bool = False
    secure: bool = False
    faint: bool = False
    numeric: bool = False
    flutter: bool = False
    """A field that, like Flutter's, takes text only while it has the focus."""
    options: tuple = ()
    height: int = 56
    key: str = ""
    """Stays the same for as long as this is the same view to the platform."""
    box: Rect = NOWHERE
    shown: Rect = NOWHERE
    """The part of `box` that its parents leave."""
    room: int = 0
    """How far a list can scroll in all."""

    def walk(self) -> Iterator["View"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def name(self) -> str:
        return self.label or self.text


def text(words, id="", height=32, **on):
    return View("text", str(words), id, on=on, height=height)


def button(words, tap, id="", enabled=True, **on):
    return View("button", words, id, on={"tap": tap, **on}, enabled=enabled)


def row(*views, **on):
    return View("row", children=list(views), on=on, height=max(view.height for view in views))


def fact(name, value, id=""):
    return row(text(name, height=40), text(value, id, height=40))


def rows(views, height, id="", **on):
    return View("list", id=id, children=list(views), on=on, height=height)


@dataclass
class Page:
    title: str
    views: list[View]
    footer: View | None = None
    refresh: Callable[[], None] | None = None


class App:
    """One process of an app. Pages are its `page_*` methods; `data` outlives it."""

    id: ClassVar[str]
    title: ClassVar[str]
    scheme: ClassVar[str] = ""

    def __init__(self, phone, install, pid, arguments):
        self.phone = phone
        self.build = install.build
        self.data = install.data
        self.granted = install.granted
        self.pid = pid
        self.arguments = arguments
        self.stack = ["home"]
        self.values: dict[str, Any] = {}
        self.scrolled: dict[str, int] = {}
        self.dialog: View | None = None
        self.toast: tuple[str, float] | None = None
        self.visits = 0
        self._timers: list[tuple[float, Callable[[], None]]] = []
        self.log(f"BUILD_MARKER={self.build.number}")

    def page(self) -> Page:
        due = [timer for timer in self._timers if timer[0] <= time.monotonic()]
        for timer in due:
            self._timers.remove(timer)
            timer[1]()
        return getattr(self, f"page_{self.stack[-1]}")()

    def go(self, name):
        self.stack.append(name)
        self._turn()

    def back(self):
        self.stack.pop()
        self._turn()

    def _turn(self):
        self.visits += 1
        self.scrolled.clear()
        self.phone.blur()

    def open_link(self, url):
        pass

    def log(self, message):
        self.phone.log(message, self)

    def later(self, seconds, action):
        self._timers.append((time.monotonic() + seconds, action))

    def say(self, words):
        self.toast = (words, time.monotonic())

    def ask(self, title, **answers):
        """An alert whose buttons, the negative one first, each close it."""

        def answer(action):
            self.dialog = None
            action()

        choices = [button(name, lambda act=act: answer(act)) for name, act in answers.items()]
        self.dialog = View("dialog", title, children=[text(title, height=64), row(*choices)])

    def sets(self, name, value):
        return lambda *_: self.values.update({name: value})

    def _control(self, kind, name, default, **more):
        change = {"change": lambda value: self.values.update({name: value})}
        on = change | more.pop("on", {})
        return View(kind, str(self.values.get(name, default)), name, on=on, **more)

    def field(self, name, default="", **more):
        return self._control("field", name, default, **more)

    def slider(self, name, label, least, most):
        return self._control("slider", name, least, label=label, options=(least, most))

    def wheel(self, name, options, label=""):
        return self._control("wheel", name, options[0], label=label, options=options, height=144)

    def date(self, name, default, label, calendar=False):
        """Three wheels, or on Android a calendar if one is asked for."""
        from tests.standin.dates import date_picker

        return date_picker(
            self, name, default, label, calendar and self.phone.platform == "android"
        )

    def toggle(self, kind, name, words):
        checked = self.values.get(name, False)
        return View(kind, words, name, on={"tap": self.sets(name, not checked)}, checked=checked)

    def menu(self, name, label, options):
        """A drop-down: a tap opens its choices over the page."""

        def choose(option):
            self.values[name] = option
            self.dialog = None

        def open_():
            choices = [button(one, lambda one=one: choose(one)) for one in options]
            self.dialog = View("sheet", children=choices)

        return self._control("menu", name, options[0], label=label, on={"tap": open_})
