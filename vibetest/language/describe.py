"""A step as a line that reads back as the same step."""

import re

from vibetest.language.describe_plain import plain_line
from vibetest.language.parse import parse_line
from vibetest.language.tokens import quote
from vibetest.language.values import is_state, stands_unquoted
from vibetest.model import checks as c
from vibetest.model import steps as s
from vibetest.model.placeholders import PLACEHOLDER, name_key
from vibetest.model.targets import Relation, Role, Target

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_ROLE_WORDS = {Role.ITEM: "row", Role.TEXT: "text element"}
_PLATFORMS = {"android": "Android", "ios": "iOS", "web": "the web"}
_ENDS = {"down": "to the bottom", "up": "to the top"}
_PLAIN_NAME = re.compile(r"[^\W_a-z][\w ]*\w|<[\w ]+>")


def describe(step: s.Step) -> str:
    """Names are left unquoted where they were, as long as that can't change the reading."""
    plain = _Writer(bare=True).line(step)
    careful = _Writer(bare=False).line(step)
    if plain == careful:
        return plain
    flows = tuple(_flows_in(step))
    reread = parse_line(plain, flows).steps
    same = len(reread) == 1 and _Writer(bare=False).line(reread[0]) == careful
    return plain if same else careful


def _flows_in(step: s.Step) -> list[str]:
    if isinstance(step, s.UseFlow):
        return [step.flow]
    return [flow for inner in getattr(step, "steps", ()) for flow in _flows_in(inner)]


def _lower_first(line: str) -> str:
    opens_with_name = re.match(r'I |["<]|[^"]* should ', line)
    return line if opens_with_name else line[:1].lower() + line[1:]


class _Writer:
    def __init__(self, bare: bool) -> None:
        self.bare = bare

    def line(self, step: s.Step) -> str:
        if isinstance(step, c.Check):
            return self.check(step) + " on screen" * step.on_screen + _within(step.seconds)
        for write in (plain_line, self.gesture, self.input, self.control):
            if line := write(step):
                return line
        raise TypeError(f"No line says {step!r}.")

    def name(self, target: Target, plural: bool = False) -> str:
        unquoted = self.bare and not target.quoted and _PLAIN_NAME.fullmatch(target.name)
        blank = target.name == "?" and not target.quoted
        name = target.name if unquoted or blank or not target.name else quote(target.name)
        name = f"id {quote(target.name)}" if target.by_id else name
        role = _ROLE_WORDS.get(target.role, target.role) if target.role else ""
        if plural and role:
            role += "es" if role.endswith(("x", "ch")) else "s"
        words = [name, role]
        if target.ordinal and target.ordinal > 10:
            words.append(f"number {target.ordinal}")
        elif target.ordinal:
            words.insert(0, "last" if target.ordinal < 0 else _ORDINALS.split()[target.ordinal - 1])
        if (role or target.ordinal) and not plural:
            words.insert(0, "the")
        if target.anchor:
            relation = "inside" if target.relation is Relation.IN else target.relation
            words.append(f"{relation} {self.name(target.anchor)}")
        if target.sides:
            words.append(f"at the {' '.join(target.sides)}")
        return " ".join(filter(None, words))

    def after(self, word: str, target: Target | None) -> str:
        return f" {word} {self.name(target)}" if target else ""

    def gesture(self, step: s.Step) -> str | None:
        match step:
            case s.Tap(target):
                return f"Tap {self.name(target)}"
            case s.DoubleTap(target):
                return f"Double tap {self.name(target)}"
            case s.LongPress(target, seconds):
                return f"Long press {self.name(target)}{_time('for', seconds)}"
            case s.TapAt(x, y):
                return f"Tap at {x}, {y}"
            case s.Swipe(direction, on):
                return f"Swipe {direction}{self.after('on', on)}"
            case s.Scroll(direction, container, False):
                return f"Scroll {direction}{self.after('in', container)}"
            case s.Scroll(direction, container):
                end = _ENDS.get(direction, f"all the way {direction}")
                return f"Scroll {self.name(container)} {end}" if container else f"Scroll {end}"
            case s.ScrollTo(target, way):
                return f"Scroll {f'{way} ' if way else ''}to {self.name(target)}"
            case s.Drag(target, onto):
                return f"Drag {self.name(target)} onto {self.name(onto)}"
            case s.Pinch(zoom_in, on):
                return f"Zoom {'in' if zoom_in else 'out'}{self.after('on', on)}"
        return None

    def input(self, step: s.Step) -> str | None:
        match step:
            case s.Type(text, field):
                return f"Type {_value(text)}{self.after('into', field)}"
            case s.Paste(pasted, field):
                what = "the clipboard" if pasted is None else _value(pasted)
                return f"Paste {what}{self.after('into', field)}"
            case s.Clear(Target() as target):
                return f"Clear {self.name(target)}"
            case s.Pick(option, picker):
                return f"Select {quote(option)}{self.after('from', picker) or ' from the list'}"
            case s.SetValue(target, value):
                return f"Set {self.name(target)} to {_value(value)}"
            case s.Toggle(target, None):
                return f"Toggle {self.name(target)}"
            case s.Toggle(target, on):
                return f"Turn {'on' if on else 'off'} {self.name(target)}"
        return None

    def control(self, step: s.Step) -> str | None:
        match step:
            case s.Screenshot(name):
                return f"Take a screenshot named {quote(name)}"
            case s.Pause(seconds):
                return f"Wait {seconds} seconds"
            case s.WaitFor(target, gone, patience):
                until = " to disappear" * gone
                return f"Wait{_time('up to', patience)} for {self.name(target)}{until}"
            case s.Remember(target, name):
                return f"Remember {self.name(target)} as <{name}>"
            case s.AskPerson(instructions, secret):
                answer = f" and take the answer as <{secret}>" if secret else ""
                return f"Ask a person to {', '.join(map(quote, instructions))}{answer}"
            case s.CallHook(hook, kept):
                return f"Call the {quote(hook)} hook" + f" and remember it as <{kept}>" * bool(kept)
            case s.Waive(text):
                return f"Allow {quote(text)} to appear"
            case s.UseFlow(flow, arguments):
                return _flow_call(flow, {name_key(name): value for name, value in arguments})
            case s.OnPlatform(platforms, steps):
                names = " and ".join(_PLATFORMS[platform] for platform in platforms)
                return f"On {names}, {self.lines(steps)}"
            case s.IfAppears(target, steps):
                return f"If {self.name(target)} appears, {self.lines(steps)}"
        return None

    def lines(self, steps: tuple[s.Step, ...]) -> str:
        return ", then ".join(_lower_first(self.line(step)) for step in steps)

    def check(self, check: c.Check) -> str:
        should = "should not" if check.negated else "should"
        match check:
            case c.See(target):
                return f"I {should} see {self.name(target)}"
            case c.HasValue(target, comparison, expected, upper, tolerance):
                margin = f" within {tolerance.text}" if tolerance else ""
                verb = (
                    "say"
                    if comparison == "be" and target.role and is_state(expected.text)
                    else comparison
                )
                line = f"{self.name(target)} {should} {verb} {_range(expected, upper)}{margin}"
                return _sentence(line)
            case c.HasState(target, state):
                switch = state is c.State.ENABLED and target.role in (Role.SWITCH, Role.CHECKBOX)
                return _sentence(
                    f"{self.name(target)} {should} be {'tappable' if switch else state}"
                )
            case c.Count(target, comparison, expected, upper):
                amount = f"{comparison} {_range(expected, upper)}"
                return f"The number of {_Writer(False).name(target, plural=True)} {should} {amount}"
            case c.InOrder(targets):
                return f"I should see {', '.join(map(self.name, targets))} in that order"
            case c.Toast(expected):
                return f"A toast {should} say {_expected(expected)}"
            case c.Logged(expected):
                return f"The log {should} contain {_expected(expected)}"
            case c.Never(expected):
                return f"{'?' if expected.blank else quote(expected.text)} should never appear"
        return f"The app {should} be in front"


def _sentence(line: str) -> str:
    return f"The{line[3:]}" if line.startswith("the ") else line


def _time(word: str, seconds: str | None) -> str:
    return f" {word} {seconds} seconds" if seconds else ""


def _within(seconds: str | None) -> str:
    return _time("within", seconds)


def _value(text: str) -> str:
    return text if re.fullmatch(r"\d+(\.\d+)?%?|<\w+>", text) else quote(text)


def _expected(expected: c.Expected) -> str:
    """Unquoted words compare as quoted ones do, so only numbers and placeholders need stay bare."""
    if expected.blank:
        return "?"
    return (
        expected.text
        if not expected.quoted and stands_unquoted(expected.text)
        else quote(expected.text)
    )


def _range(expected: c.Expected, upper: c.Expected | None) -> str:
    return _expected(expected) + (f" and {_expected(upper)}" if upper else "")


def _flow_call(flow: str, values: dict[str, str]) -> str:
    def argument(match: re.Match[str]) -> str:
        value = values.get(name_key(match[1] or ""))
        return match[0] if value is None else "?" if value == "?" else _value(value)

    return PLACEHOLDER.sub(argument, re.sub(r'"(<[^<>]+>)"', r"\1", flow))
