"""The calls that both Appium drivers share."""

import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from vibetest.device.phone.endpoint import Endpoint
from vibetest.device.wire import ELEMENT_KEY, SECONDS, Refused, Wire
from vibetest.model.screen import Rect


class Live(NamedTuple):
    """An element as the device holds it."""

    key: str
    rect: Rect
    name: str | None
    """Its resource id or accessibility id, where the server sent that along."""
    selectable: bool
    """On Android, it is known to take a long press, as every native field does."""

    @property
    def path(self) -> str:
        return f"/element/{self.key}"


class Driver:
    def __init__(self, wire: Wire, endpoint: Endpoint) -> None:
        self.wire = wire
        self.endpoint = endpoint

    def mobile(self, method: str, /, *, within: float = SECONDS, **params: Any) -> Any:
        return self.wire.script(f"mobile: {method}", params, seconds=within)

    def secretly(self, method: str, secret: str, /, **params: Any) -> Any:
        return self.wire.script(f"mobile: {method}", params, secret=secret)

    def ask(self, method: str, /, **params: Any) -> Any:
        """The answer, or None where this server or phone won't give one."""
        try:
            return self.mobile(method, **params)
        except Refused as error:
            raise_if_ended(error)
            return None

    def find(self, using: str, value: str, inside: Live | None = None) -> list[Live]:
        path = f"{inside.path if inside else ''}/elements"
        return [self.live(one) for one in self.wire.post(path, {"using": using, "value": value})]

    def live(self, found: dict[str, Any]) -> Live:
        key = found.get(ELEMENT_KEY) or found["ELEMENT"]
        box = found.get("rect") or self.wire.get(f"/element/{key}/rect")
        left, top, width, height = (round(box[side]) for side in ("x", "y", "width", "height"))
        name = found.get("attribute/resource-id", found.get("attribute/name"))
        selectable = str(found.get("attribute/long-clickable")).lower() == "true"
        return Live(key, Rect(left, top, left + width, top + height), name, selectable)

    def text(self, element: Live) -> str:
        return str(self.wire.get(f"{element.path}/text") or "")

    def flag(self, element: Live, name: str) -> bool:
        return str(self.wire.get(f"{element.path}/attribute/{name}")).lower() == "true"

    def changed(self, element: Live, was: str) -> str:
        """The element's text once an animation has changed it, or as it was if none does."""
        return next((now for _ in tries(1) if (now := self.text(element)) != was), was)

    def appeared(self, using: str, value: str) -> Live | None:
        """The element, once it has come and stopped moving."""
        earlier: list[Live] = []
        for _ in tries(3):
            found = self.find(using, value)[:1]
            if found and found == earlier:
                return found[0]
            earlier = found
        return None

    def click(self, element: Live) -> None:
        self.wire.post(f"{element.path}/click")

    def perform(self, *sources: dict[str, Any]) -> None:
        longest = max(sum(one.get("duration", 0) for one in it["actions"]) for it in sources)
        self.wire.post("/actions", {"actions": sources}, seconds=SECONDS + longest / 1000)


def tries(seconds: float) -> Iterator[None]:
    """At least three turns, and more for as long as `seconds` last."""
    give_up, turns = time.monotonic() + seconds, 0
    while turns < 3 or time.monotonic() < give_up:
        yield
        turns += 1
        time.sleep(0.05)


def raise_if_ended(error: Refused) -> None:
    if error.code == "invalid session id":
        raise error
