"""Maestro's simple commands as steps."""

from collections.abc import Callable
from enum import StrEnum
from typing import TypeVar

from yaml import MappingNode, Node

from vibetest.model import checks as c
from vibetest.model import steps as s
from vibetest.model.targets import Target
from vibetest.project.importers.maestro_values import (
    COPIED,
    SELECTOR,
    CannotCarry,
    Values,
    flag,
    options,
    scalar,
)

Choice = TypeVar("Choice", bound=StrEnum)

_PLAIN: dict[str, list[s.Step]] = {
    "back": [s.Back()],
    "scroll": [s.Scroll(s.Direction.DOWN)],
    "hideKeyboard": [s.HideKeyboard()],
    "pasteText": [s.Type(COPIED)],
    "stopApp": [s.Close()],
    "killApp": [s.KillInBackground()],
    "clearState": [s.ResetData()],
    "waitForAnimationToEnd": [],
}
_TOUCHES: dict[str, Callable[[Target], s.Step]] = {
    "tapOn": s.Tap,
    "doubleTapOn": s.DoubleTap,
    "longPressOn": s.LongPress,
}
_STATES = {
    "enabled": c.State.ENABLED,
    "checked": c.State.ON,
    "focused": c.State.FOCUSED,
    "selected": c.State.SELECTED,
}
MOST_REPEATS = 100


def steps_of(command: str, node: Node | None, values: Values, app: str) -> list[s.Step]:
    if command in _PLAIN:
        given = options(node, ("appId", "timeout"), "appId")
        if "appId" in given and values.text(given["appId"]) != app:
            raise CannotCarry("it acts on another app")
        return _PLAIN[command]
    if command in _TOUCHES:
        return _touch(command, node, values)
    if command in ("assertVisible", "assertNotVisible"):
        return _assertion(node, values, absent="Not" in command)
    if command == "launchApp":
        return _launch(node, values, app)
    return [
        _input(command, node, values)
        or _motion(command, node, values)
        or _device(command, node, values)
    ]


def repeats(node: Node | None, values: Values) -> int:
    if not 0 < (times := values.number(node)) <= MOST_REPEATS:
        raise CannotCarry(f"a step is repeated from 1 to {MOST_REPEATS} times")
    return times


def _choice(kind: type[Choice], word: str) -> Choice:
    try:
        return kind(word.lower())
    except ValueError:
        raise CannotCarry(f"no step has {word}") from None


def _touch(command: str, node: Node | None, values: Values) -> list[s.Step]:
    given = options(node, (*SELECTOR, "point", "optional", "repeat", "delay", "enabled"), "text")
    times = repeats(given["repeat"], values) if "repeat" in given else 1
    if "point" in given:
        x, comma, y = values.text(given["point"]).partition(",")
        if command != "tapOn" or not comma or given.keys() & set(SELECTOR):
            raise CannotCarry("only a plain tap can be aimed at a point of the screen")
        return [s.TapAt(x.strip(), y.strip())] * times
    if not flag(given, "enabled", default=True):
        raise CannotCarry("a disabled control can't be touched")
    target = values.target(given)
    steps = [_TOUCHES[command](target)] * times
    return [s.IfAppears(target, tuple(steps))] if flag(given, "optional") else steps


def _assertion(node: Node | None, values: Values, absent: bool) -> list[s.Step]:
    """Maestro judges what shows now, so these don't scroll."""
    given = options(node, (*SELECTOR, *_STATES, "optional"), "text")
    if flag(given, "optional"):
        raise CannotCarry("a check can't be optional")
    text = given.pop("text", None) if "id" in given else None
    target = values.target(given)
    details: list[s.Step] = [
        c.HasState(target, state, negated=not flag(given, name), on_screen=True)
        for name, state in _STATES.items()
        if name in given
    ]
    if text:
        expected = c.Expected(values.name(text), quoted=True)
        details.append(c.HasValue(target, c.Comparison.EQUALS, expected, on_screen=True))
    if absent and details:
        raise CannotCarry("it could mean that the element is gone, or that it has changed")
    return details or [c.See(target, negated=absent, on_screen=True)]


def _launch(node: Node | None, values: Values, app: str) -> list[s.Step]:
    given = options(node, ("appId", "clearState", "stopApp", "arguments"), "appId")
    if "appId" in given and (other := values.text(given["appId"])) != app:
        if len(given) > 1:
            raise CannotCarry("another app can only be switched to")
        return [s.SwitchApp(other)]
    listed = given.get("arguments")
    pairs = listed.value if isinstance(listed, MappingNode) else ()
    launch = s.Launch(tuple((scalar(name), values.text(value)) for name, value in pairs))
    if flag(given, "clearState"):
        return [s.ResetData(), launch]
    return [s.Restart() if flag(given, "stopApp", default=True) and not pairs else launch]


def _input(command: str, node: Node | None, values: Values) -> s.Step | None:
    match command:
        case "inputText":
            return s.Type(values.text(options(node, ("text",), "text").get("text")))
        case "eraseText":
            if options(node, ("charactersToErase",), "charactersToErase"):
                values.doubts.append("the whole field is now cleared, not a number of characters")
            return s.Clear()
        case "copyTextFrom":
            return s.Remember(values.selected(node), COPIED.strip("<>"))
        case "pressKey":
            key = values.text(options(node, ("key",), "key").get("key")).lower()
            return {"back": s.Back(), "home": s.Home()}.get(key) or s.PressKey(_choice(s.Key, key))
    return None


def _motion(command: str, node: Node | None, values: Values) -> s.Step | None:
    match command:
        case "swipe":
            given = options(node, ("direction", "from", "duration"))
            start = values.selected(given["from"]) if "from" in given else None
            return s.Swipe(_choice(s.Direction, values.text(given.get("direction"))), start)
        case "scrollUntilVisible":
            tuning = ("timeout", "speed", "visibilityPercentage", "centerElement")
            given = options(node, ("element", "direction", *tuning))
            way = values.text(given["direction"]) if "direction" in given else "down"
            return s.ScrollTo(values.selected(given.get("element")), _choice(s.Direction, way))
        case "extendedWaitUntil":
            given = options(node, ("visible", "notVisible", "timeout"))
            if ("visible" in given) == ("notVisible" in given):
                raise CannotCarry("a step waits for one thing")
            seconds = f"{values.number(given['timeout']) / 1000:g}" if "timeout" in given else None
            target = values.selected(given.get("visible") or given["notVisible"])
            return s.WaitFor(target, "notVisible" in given, seconds)
    return None


def _device(command: str, node: Node | None, values: Values) -> s.Step:
    match command:
        case "openLink":
            return s.OpenLink(
                values.text(options(node, ("link", "autoVerify"), "link").get("link"))
            )
        case "takeScreenshot":
            return s.Screenshot(values.text(options(node, ("path",), "path").get("path")))
        case "setLocation":
            given = options(node, ("latitude", "longitude"))
            return s.Location(
                values.text(given.get("latitude")), values.text(given.get("longitude"))
            )
        case "setAirplaneMode":
            mode = values.text(options(node, ("value",), "value").get("value"))
            if mode in ("enabled", "disabled"):
                return s.Network(on=mode == "disabled")
        case "setOrientation":
            way = values.text(options(node, ("orientation",), "orientation").get("orientation"))
            return s.Rotate(_choice(s.Orientation, way.partition("_")[0]))
    raise CannotCarry("no step does this")
