"""One line to its steps."""

import re
from functools import lru_cache
from typing import Any

from vibetest.language.line import Line, LineError, Span
from vibetest.model import checks as c
from vibetest.model import steps as s
from vibetest.model.placeholders import PLACEHOLDER, name_key
from vibetest.model.platforms import Platform
from vibetest.model.targets import Target


def _t(text: str) -> Target:
    if text.startswith('id "'):
        return Target(text[4:-1], by_id=True, quoted=True)
    return Target(text.strip('"'), quoted=text.startswith('"'))


def _e(text: str) -> c.Expected:
    return c.Expected(text.strip('"'), text.startswith('"'))


def _state(x: str, word: str) -> s.Step:
    state = {"disabled": "enabled", "off": "on"}.get(word, word)
    return c.HasState(_t(x), c.State(state), negated=state != word)


_RULES: list[tuple[str, Any]] = [
    ("open the app", s.Launch),
    ("restart the app", s.Restart),
    ("go back", s.Back),
    ("if (.+) appears, (.+)", lambda x, y: s.IfAppears(_t(x), parse_line(y).steps)),
    ("on (android|ios|web), (.+)", lambda x, y: s.OnPlatform((Platform(x.lower()),), parse_line(y).steps)),
    ("(.+) should be (enabled|disabled|on|off|selected|empty)", _state),
    ("(.+) should be (?P<e>.+)", lambda x, y: c.HasValue(_t(x), c.Comparison.EQUALS, _e(y))),
    ("(.+) should contain (?P<e>.+)", lambda x, y: c.HasValue(_t(x), c.Comparison.CONTAINS, _e(y))),
    ("(?P<e>.+) should never appear", lambda x: c.Never(_e(x))),
    ("i should see (?P<e>.+)", lambda x: c.See(_t(x))),
    ("i should not see (?P<e>.+)", lambda x: c.See(_t(x), negated=True)),
    ("tap (.+)", lambda x: s.Tap(_t(x))),
    ("long press (.+)", lambda x: s.LongPress(_t(x))),
    ("type (.+?) into (.+)", lambda x, y: s.Type(x.strip('"'), _t(y))),
    ("clear (.+)", lambda x: s.Clear(_t(x))),
    ("turn (on|off) (.+)", lambda x, y: s.Toggle(_t(y), x == "on")),
    ("scroll (up|down)", lambda x: s.Scroll(s.Direction(x))),
    ("scroll to (.+)", lambda x: s.ScrollTo(_t(x))),
    ("wait for (.+)", lambda x: s.WaitFor(_t(x))),
    ("remember (.+) as <(.+)>", lambda x, y: s.Remember(_t(x), y)),
    ('call the "(.+)" hook(?: and remember it as <(.+)>)?', s.CallHook),
    ('ask a person to "(.+)"', lambda x: s.AskPerson((x,))),
    ('allow "(.+)" to appear', s.Waive),
    ('switch to the app "(.+)"', s.SwitchApp),
    ("set (.+) to (.+)", lambda x, y: s.SetValue(_t(x), y.strip('"'))),
    ('select "(.+)" from (.+)', lambda x, y: s.Pick(x, _t(y))),
]


@lru_cache(maxsize=4096)
def parse_line(text: str, flows: tuple[str, ...] = ()) -> Line:
    if not text.strip() or text.lstrip().startswith("#"):
        return Line()
    for flow in flows:
        parts = PLACEHOLDER.split(flow)
        if match := re.fullmatch("(.+)".join(map(re.escape, parts[::2])), text.strip(), re.I):
            values = (value.strip('"') for value in match.groups())
            return Line((s.UseFlow(flow, tuple(zip(map(name_key, parts[1::2]), values, strict=True))),))
    for pattern, build in _RULES:
        if match := re.fullmatch(rf"\s*{pattern}\s*", text, re.I):
            spans = []
            if "e" in match.groupdict():
                inset = match["e"].startswith('"')
                start, end = match.start("e") + inset, match.end("e") - inset
                spans = [Span(start, end, "blank" if match["e"] == "?" else "expected")]
            return Line((build(*match.groups()),), spans=tuple(spans))
    return Line(error=LineError("This isn't a step."))
