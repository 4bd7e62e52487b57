"""Putting a step, as a person writes it, to a tree."""

import json

import pytest

from tests.trees import APP, android, ios
from vibetest.language import parse_line
from vibetest.model import steps
from vibetest.screen import Found, Purpose, judge, locate, read_screen

both = pytest.mark.parametrize("phone", [android, ios])
PURPOSES = {steps.Type: Purpose.TYPE, steps.Toggle: Purpose.TOGGLE, steps.Pick: Purpose.CHOOSE}


def step(line):
    parsed = parse_line(line)
    assert not parsed.error, parsed.error
    (only,) = parsed.steps
    return only


def act(line, source):
    action = step(line)
    purpose = PURPOSES.get(type(action), Purpose.TOUCH)
    return locate(action.target, read_screen(source, APP), purpose)


def point(line, source):
    found = act(line, source)
    assert isinstance(found, Found), found
    return tuple(found.point)


def why(line, source):
    return getattr(act(line, source), "why", None)


def verdict(line, *sources):
    return judge(step(line), [read_screen(source, APP) for source in sources])


def holds(line, *sources):
    judgement = verdict(line, *sources)
    assert (judgement.failure is None) is judgement.holds
    return judgement.holds


def web(*nodes, scrolls=("down",)):
    """A page whose node 0 is the window and node 1 its scroller. Nodes are (role, box, facts)."""
    frame = {"role": "group", "rect": (0, 0, 400, 800)}
    page = [frame, frame | {"parent": 0, "scrolls": scrolls, "kind": "html", "handle": "page"}]
    page += [{"role": role, "rect": box, "parent": 1} | facts for role, box, facts in nodes]
    return json.dumps({"web": 1, "size": (400, 800), "nodes": page})
