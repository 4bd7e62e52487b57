"""A way out of a page whose script never returns, which the driver would wait on for ever."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException

from vibetest.model.failures import Failed


class Frozen(Exception):
    """The tab gave no answer in time, and has been closed."""


@contextmanager
def watched(debugger: str, tab: Callable[[], str], seconds: float) -> Iterator[None]:
    """`debugger` is the browser's own address, which answers even while the driver waits."""
    expired = threading.Event()

    def close_tab() -> None:
        expired.set()
        connection = HTTPConnection(debugger, timeout=5)
        with closing(connection), suppress(OSError, HTTPException):
            connection.request("GET", f"/json/close/{tab()}")
            connection.getresponse()

    timer = threading.Timer(seconds, close_tab)
    timer.daemon = True
    timer.start()
    try:
        yield
    except Failed:
        if not expired.is_set():
            raise
    finally:
        timer.cancel()
    if expired.is_set():
        raise Frozen
