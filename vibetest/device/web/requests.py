"""The page's own requests that are in flight, less those that only wait for news."""

import time
from urllib.parse import urlsplit

from msgspec import Struct

LONG_POLL_SECONDS = 10
"""A request that is older than this is waiting for news, and holds nothing up."""
_RENEWAL_SECONDS = 1
"""Nor does one to the same address that follows a long poll's answer this closely."""


class _Request(Struct, frozen=True):
    address: tuple[str, ...]
    began: float
    """On the browser's clock, like every `at`."""
    heard: float
    """On ours."""
    renews: bool


class Requests:
    def __init__(self) -> None:
        self._open: dict[str, _Request] = {}
        self._polls_answered: dict[tuple[str, ...], float] = {}

    @property
    def in_flight(self) -> bool:
        oldest = time.monotonic() - LONG_POLL_SECONDS
        return any(one.heard > oldest and not one.renews for one in self._open.values())

    def began(self, name: str, url: str, at: float) -> None:
        address = urlsplit(url)[:3]
        answered = self._polls_answered.pop(address, None)
        renews = answered is not None and at - answered <= _RENEWAL_SECONDS
        self._open[name] = _Request(address, at, time.monotonic(), renews)

    def ended(self, name: str, at: float) -> None:
        request = self._open.pop(name, None)
        if request and (request.renews or at - request.began > LONG_POLL_SECONDS):
            self._polls_answered[request.address] = at

    def forget(self) -> None:
        self._open.clear()
        self._polls_answered.clear()
