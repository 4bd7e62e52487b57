"""Serving the Deal Analyzer on loopback."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import urlsplit

from vibetest.demo.builds import build

_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}


@contextmanager
def serve(fault: str | None = None) -> Iterator[str]:
    """Yields the URL of the clean build, or of one of `FAULTS`."""
    texts = build(fault)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            name = urlsplit(self.path).path.removeprefix("/") or "index.html"
            if name not in texts:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", f"{_TYPES[name.rpartition('.')[2]]}; charset=utf-8")
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(texts[name].encode())

        def handle(self) -> None:
            with suppress(ConnectionError):
                super().handle()

        def log_message(self, format: str, *args: object) -> None:
            """The terminal belongs to the run."""

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/"
        finally:
            server.shutdown()
