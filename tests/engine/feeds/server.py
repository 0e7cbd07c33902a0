"""A real HTTP server on loopback that has good feeds and every way of going wrong."""

import gzip
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape

from cintel_engine.feeds.limits import Limits

QUICK = Limits(seconds=1.5, size=100_000)
HOSTILE = {
    "/missing": "nothing at this address (HTTP 404)",
    "/busy": "too many requests (HTTP 429). It asks to wait until",
    "/loop": "redirects in a loop",
    "/silent": "did not answer within 1.5 seconds",
    "/drip": "too slow",
    "/huge": "larger than the limit",
    "/bomb": "larger than the limit",
    "/page": "a web page, not a feed",
    "/hang-up": "broke off",
}
"""Paths, and what the user must be told of each."""


def rss(title, *texts):
    items = "".join(f"<item><description>{escape(text)}</description></item>" for text in texts)
    return f'<rss version="2.0"><channel><title>{escape(title)}</title>{items}</channel></rss>'.encode()


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests, self.stopping = [], threading.Event()
        self.routes = {
            "/busy": lambda reply: reply.send(b"", 429, {"Retry-After": "3600"}),
            "/loop": lambda reply: reply.redirect("/loop"),
            "/silent": lambda reply: self.stopping.wait(),
            "/drip": lambda reply: reply.send_for_ever(b" ", 0.05),
            "/huge": lambda reply: reply.send_for_ever(b" " * 50_000, 0),
            "/bomb": lambda reply: reply.send(gzip.compress(bytes(10**7)), 200, {"Content-Encoding": "gzip"}),
            "/page": lambda reply: reply.send(b"<!DOCTYPE html><html><body>Welcome</body></html>"),
            "/hang-up": lambda reply: None,
        }

    def address(self, path):
        return f"http://127.0.0.1:{self.server_port}{path}"

    def add(self, path, body, status=200, headers=None):
        self.routes[path] = lambda reply: reply.send(body, status, headers)
        return self.address(path)

    def asked(self, path):
        """The headers of each request for `path`."""
        return [headers for asked, headers in self.requests if asked == path]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        with suppress(ConnectionError):
            self.server.routes.get(self.path, lambda reply: reply.send(b"", 404))(self)

    def send(self, body, status=200, headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def redirect(self, location):
        self.send(b"", 302, {"Location": location})

    def send_for_ever(self, piece, pause, status=200, headers=None):
        self.send(piece, status, headers)
        while not self.server.stopping.is_set():
            self.wfile.write(piece)
            time.sleep(pause)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()
