"""A loopback server for pages that a test writes."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import urlsplit

HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Test</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<style>body { margin: 16px; font: 16px/1.5 sans-serif } label { display: block }</style>
<script>const say = (text) => (document.getElementById("said").textContent = text)</script>
"""
SAID = '<p style="display: flex; gap: 40px"><span>Said</span><span id="said">nothing</span></p>'
"""A label whose value a page's `say(text)` sets."""


class Site:
    """`/wait/N` answers after N ms, and `/held` once `release` is set."""

    def __init__(self, port: int) -> None:
        self.url = f"http://127.0.0.1:{port}/"
        self.other_origin = f"http://localhost:{port}/"
        self.pages: dict[str, str] = {}
        self.release = threading.Event()

    def put(self, body: str, path: str = "") -> None:
        self.pages[path] = body if body.startswith("<!doctype") else HEAD + body

    def answer(self, path: str) -> str | None:
        if path.startswith("wait/"):
            time.sleep(int(path.removeprefix("wait/")) / 1000)
            return "done"
        if path == "held":
            self.release.wait(60)
            return "done"
        return self.pages.get(path)


@contextmanager
def serving() -> Iterator[Site]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            text = site.answer(urlsplit(self.path).path[1:])
            with suppress(ConnectionError):
                self.send_response(404 if text is None else 200)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.send_header("Cache-Control", "no-store")
                self.end_headers()
                self.wfile.write((text or "Not found").encode())

        def log_message(self, *details):
            pass

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        site = Site(server.server_address[1])
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield site
        finally:
            site.release.set()
            server.shutdown()
