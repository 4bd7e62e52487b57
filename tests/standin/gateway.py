"""What stands between a client and Appium: it records each request, and adds a cloud's distance."""

import json
import re
import threading
import time
from http.client import HTTPConnection
from typing import Any, NamedTuple

from tests.standin.serving import LOOPBACK, Http, Server


class Request(NamedTuple):
    method: str
    path: str
    """Under the session."""
    body: Any

    @property
    def name(self) -> str:
        """Such as `GET /source` or `mobile: pressKey`."""
        path = re.sub(r"^/element/[^/]+/", "/element/ID/", self.path)
        return self.body["script"] if path == "/execute/sync" else f"{self.method} {path}".strip()


class Gateway:
    def __init__(self, phone, appium_port):
        self.requests: list[Request] = []
        self._phone = phone
        self._appium_port = appium_port
        self._local = threading.local()
        self.server = Server(Http, self)

    def answer(self, method, path, headers, content):
        request = Request(method, re.sub(r"^/session/[^/]+", "", path), json.loads(content or "{}"))
        self.requests.append(request)
        time.sleep(self._phone.latency.round_trip)
        if not hasattr(self._local, "connection"):
            self._local.connection = HTTPConnection(LOOPBACK, self._appium_port())
        self._local.connection.request(method, path, content or None, dict(headers))
        response = self._local.connection.getresponse()
        return response.status, response.read()
