"""What W3C pointer actions do to a phone."""

import math
from dataclasses import dataclass

from tests.standin.serving import WebError
from vibetest.model.screen import Point

_SLOP, _LONG = 8, 500


@dataclass
class Contact:
    """One finger, from down to up. Times are in milliseconds."""

    start: Point
    end: Point
    hold: int = 0
    rest: int = 0

    @property
    def moved(self):
        return math.dist(self.start, self.end) > _SLOP


def duration(sources) -> float:
    return max(sum(one.get("duration", 0) for one in it["actions"]) for it in sources) / 1000


def perform(phone, sources, scale):
    fingers = [_contacts(source["actions"], scale) for source in sources]
    match fingers:
        case [[one], [other]]:
            zoom = math.dist(one.end, other.end) / math.dist(one.start, other.start)
            _first(phone.under(one.start), "pinch")(zoom)
        case [[one, other]] if not (one.moved or other.moved) and one.start == other.start:
            phone.tap(one.start, "double")
        case [contacts]:
            for contact in contacts:
                _touch(phone, contact)


def _contacts(actions, scale):
    contacts, at, down = [], None, None
    for action in actions:
        kind = action["type"]
        if kind in ("pause", "pointerMove") and "duration" not in action:
            raise WebError("invalid argument", f"Missing duration key for action item '{action}'")
        if kind == "pointerMove":
            at = Point(round(action["x"] / scale), round(action["y"] / scale))
            if down:
                down.end, down.rest = at, 0
        elif kind == "pointerDown":
            contacts.append(down := Contact(at, at))
        elif kind == "pointerUp":
            down = None
        elif down and down.moved:
            down.rest += action["duration"]
        elif down:
            down.hold += action["duration"]
    return contacts


def _touch(phone, contact):
    if not contact.moved:
        phone.tap(contact.start, "long" if contact.hold >= _LONG else "tap")
        return
    phone.events["stroke"] += 1
    views = phone.under(contact.start)
    across, down = contact.end.x - contact.start.x, contact.end.y - contact.start.y
    if contact.hold >= _LONG and views:
        _first(phone.under(contact.end), "drop")(views[0].name)
    elif abs(across) <= abs(down):
        _scroll(phone, views, -down * (1 if contact.rest >= 100 else 3))
    elif phone.platform == "ios" and contact.start.x < 10 and phone.front:
        if len(phone.front.stack) > 1:
            phone.front.back()
    else:
        _first(views, "swipe")("left" if across < 0 else "right")


def _scroll(phone, views, by):
    for view in views:
        if view.kind != "list":
            continue
        at = phone.front.scrolled[view.key]
        if at == 0 and by < -100 and view.on.get("refresh"):
            view.on["refresh"]()
        if view.room:
            phone.front.scrolled[view.key] = at + by - int(math.copysign(_SLOP, by))
            return


def _first(views, gesture):
    return next((view.on[gesture] for view in views if gesture in view.on), lambda *_: None)
