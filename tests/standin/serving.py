"""Loopback servers, in threads of the calling process."""

import json
import re
import socket
import sys
import threading
from base64 import b64encode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import parse_qsl, urlsplit

LOOPBACK = "127.0.0.1"
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_STATUSES = {"invalid argument": 400, "invalid element state": 400, "invalid selector": 400}


class Server(ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = True
    request_queue_size = 128

    def __init__(self, handler, owner, port=0, unix_socket=""):
        if unix_socket:
            self.address_family = socket.AF_UNIX
        super().__init__(unix_socket or (LOOPBACK, port), handler)
        self.owner = owner
        if not unix_socket:
            self.port = self.server_address[1]
            self.url = f"http://{LOOPBACK}:{self.port}"
        self._open = set()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def process_request_thread(self, request, address):
        self._open.add(request)
        super().process_request_thread(request, address)
        self._open.discard(request)

    def handle_error(self, request, address):
        if not isinstance(sys.exception(), OSError | EOFError):
            super().handle_error(request, address)

    def close(self):
        self.shutdown()
        self.server_close()
        for request in list(self._open):
            with suppress(OSError):
                request.shutdown(socket.SHUT_RDWR)


class Stream(StreamRequestHandler):
    disable_nagle_algorithm = True

    def take(self, count: int) -> bytes:
        data = self.rfile.read(count)
        if len(data) < count:
            raise EOFError
        return data


class Http(BaseHTTPRequestHandler):
    """Hands each request to `owner.answer`, which gives a status and a body, or None to hang up."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.owner.answer(self.command, self.path, self.headers, body)
        if answer is None:
            self.close_connection = True
            return
        status, content = answer
        self.send_response(status)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_DELETE = do_GET

    def log_message(self, *_):
        pass


class WebError(Exception):
    """A W3C error: its code, then its message."""


def route(method: str, pattern: str, cost: str = ""):
    """Marks a method of an `Agent`. It gets the request's JSON and the pattern's groups."""

    def mark(function):
        function.routes = [*getattr(function, "routes", []), (method, re.compile(pattern), cost)]
        return function

    return mark


class Agent:
    """The WebDriver server on a phone. Paths are matched without their `/session/ID`."""

    def __init__(self, phone):
        self.phone = phone
        self.session = None
        self.settings = {}
        self.handles = {}
        self._routes = [
            (*one, getattr(self, name))
            for name in dir(type(self))
            for one in getattr(getattr(type(self), name), "routes", ())
        ]

    def answer(self, method, url, headers, content):
        if not self.phone.plugged:
            return None
        parts = urlsplit(url)
        path = re.sub(r"^/session/[^/]+", "", parts.path).rstrip("/")
        body = json.loads(content or "{}") | dict(parse_qsl(parts.query))
        try:
            status, value = 200, self._call(method, path, body)
        except WebError as error:
            code, message = error.args
            missing = code.startswith(("no such", "stale", "unknown command"))
            status = _STATUSES.get(code, 404 if missing else 500)
            value = {"error": code, "message": message, "stacktrace": ""}
        if not self.phone.plugged:
            return None
        return status, json.dumps({"sessionId": self.session, "value": value}).encode()

    def _call(self, method, path, body):
        for its_method, pattern, cost, function in self._routes:
            if its_method == method and (match := pattern.fullmatch(path)):
                if cost:
                    self.spend(cost, body)
                with self.phone.lock:
                    return function(body, *match.groups())
        raise WebError("unknown command", f"Unhandled endpoint: {method} {path}")

    def spend(self, cost, body):
        raise NotImplementedError

    def handle_of(self, key) -> str:
        return self.handles.setdefault(key, f"00000000-0000-0000-0000-{len(self.handles):012x}")

    def key_of(self, handle):
        return next((key for key, one in self.handles.items() if one == handle), None)

    @route("DELETE", "")
    def end(self, _):
        self.session = None

    @route("POST", "/appium/settings")
    def update_settings(self, body):
        self.settings |= body["settings"]

    @route("GET", "/screenshot", "screenshot")
    def screenshot(self, _):
        return b64encode(self.phone.screenshot()).decode()

    @route("GET", "/orientation")
    def orientation(self, _):
        return "LANDSCAPE" if self.phone.settings["landscape"] else "PORTRAIT"

    @route("POST", "/orientation")
    def rotate(self, body):
        self.phone.settings["landscape"] = body["orientation"] == "LANDSCAPE"
