"""A step as a few plain strings, for `explain`."""

import re

from vibetest.model import checks as c
from vibetest.model import steps as s
from vibetest.model.targets import Relation, Role, Target

_ACTIONS: dict[type[s.Step], str] = {
    s.Foreground: "launch",
    s.ScrollTo: "scroll",
    s.Pick: "select",
    s.Pause: "wait",
    s.WaitFor: "wait",
    s.Home: "press_key",
    s.PullToRefresh: "swipe",
}
_TESTS = {
    c.Comparison.EQUALS: "equals",
    c.Comparison.CONTAINS: "contains",
}
_OPPOSITES = {"visible": "absent", "on": "off", "enabled": "disabled"}


def reading(step: s.Step) -> dict[str, str]:
    """`action`, and `target`, `value` and `test` where the step has them."""
    if isinstance(step, c.Check):
        target, value, test = _check(step)
        if step.negated:
            test = _OPPOSITES.get(test, f"not_{test}")
        parts = {"action": "check", "target": target, "value": value, "test": test}
    else:
        action = _ACTIONS.get(type(step)) or _snake_case(type(step).__name__)
        if isinstance(step, s.SetValue):
            action = "select" if step.target.role in (Role.PICKER, Role.SLIDER) else "type"
        parts = {"action": action, "target": _target(step), "value": _value(step) or ""}
        if isinstance(step, s.WaitFor) and step.gone:
            parts["test"] = "absent"
    return {key: str(text) for key, text in parts.items() if text}


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()


def _check(check: c.Check) -> tuple[str, str, str]:
    match check:
        case c.HasValue(target, comparison, expected, upper) | c.Count(
            target, comparison, expected, upper
        ):
            test = _TESTS.get(comparison, comparison.name.lower())
            value = f"{expected.text} and {upper.text}" if upper else expected.text
            return _name(target), value, f"count_{test}" if isinstance(check, c.Count) else test
        case c.HasState(target, state):
            return _name(target), "", state
        case c.InOrder(targets):
            return ", ".join(target.name for target in targets), "", "in_order"
        case c.See(target):
            return _name(target) or target.role or "", "", "visible"
        case c.Toast(expected):
            return expected.text, "", "visible"
        case c.Logged(expected) | c.Never(expected):
            return expected.text, "", _snake_case(type(check).__name__)
    return "", "", "in_front"


def _target(step: s.Step) -> str:
    if isinstance(step, s.Permission):
        return step.name
    target: Target | None = getattr(step, "target", None) or getattr(step, "container", None)
    return _name(target) if target else ""


def _name(target: Target) -> str:
    """The likeliest name. `first name` and `Open in Browser` are more often labels than not."""
    anchor = target.anchor
    bare_anchor = anchor and not (anchor.quoted or anchor.role or anchor.longer)
    if (target.ordinal and target.name) or (
        target.relation is Relation.IN and bare_anchor and not target.role
    ):
        whole = [one for one in target.longer if not (one.ordinal or one.anchor)]
        adjoins = whole and (target.ordinal or whole[-1].name.startswith(f"{target.name} in"))
        return whole[-1].name if adjoins else target.name
    return target.name


def _value(step: s.Step) -> str | None:
    match step:
        case s.Toggle(on=bool(on)) | s.Network(on) | s.DarkMode(on):
            return "on" if on else "off"
        case s.Permission(allow=allow) | s.AnswerDialog(allow):
            return "allow" if allow else "deny"
        case s.Drag(onto=onto):
            return onto.name
        case s.TapAt(x, y) | s.Location(x, y):
            return f"{x}, {y}"
        case s.Pinch(zoom_in):
            return "in" if zoom_in else "out"
        case s.Home():
            return "home"
        case s.PullToRefresh():
            return "down"
        case s.AskPerson(instructions):
            return "; ".join(instructions)
        case s.OnPlatform(platforms):
            return ", ".join(platforms)
        case s.Pause(seconds) | s.Background(seconds):
            return seconds
        case s.Remember(name=name):
            return name
    fields = ("text", "option", "value", "direction", "orientation", "key", "url", "app", "hook")
    return next((getattr(step, name) for name in (*fields, "flow") if hasattr(step, name)), None)
