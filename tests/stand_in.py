"""A web server on loopback that plays an outside service."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

HANG, HANG_UP, DRIP = object(), object(), object()


class Status(NamedTuple):
    code: int
    headers: tuple = ()
    body: object = None


class Received(NamedTuple):
    path: str
    query: dict
    headers: dict
    body: str


class StandIn:
    """A route gives JSON, bytes, a Status, HANG, HANG_UP or DRIP, or is a function for one."""

    def __init__(self, host="127.0.0.1"):
        self.routes, self.requests, self.released = {}, [], threading.Event()
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                stand_in._answer(self)

            do_POST = do_GET  # noqa: N815

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer((host, 0), Handler)
        self._server.handle_error = lambda *_: None  # a client that gave up
        self.port = self._server.server_port
        self.url = f"http://{host}:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()

    def asked(self, part):
        return [request for request in self.requests if part in request.path]

    def _answer(self, handler):
        url = urlsplit(handler.path)
        body = handler.rfile.read(int(handler.headers.get("Content-Length", 0))).decode()
        request = Received(url.path, dict(parse_qsl(url.query)), dict(handler.headers), body)
        self.requests.append(request)
        matches = [route for route in self.routes if url.path.startswith(route)]
        answer = self.routes[max(matches, key=len)] if matches else Status(404)
        answer = answer(request) if callable(answer) else answer
        if answer is HANG:
            self.released.wait(30)
        if answer is HANG or answer is HANG_UP:
            return
        status = answer if isinstance(answer, Status) else Status(200)
        handler.send_response(status.code)
        for header in status.headers:
            handler.send_header(*header)
        handler.end_headers()
        while answer is DRIP and not self.released.wait(0.05):
            handler.wfile.write(b" ")
        answer = answer.body if isinstance(answer, Status) else answer
        if answer is not DRIP and answer is not None:
            handler.wfile.write(
                answer if isinstance(answer, bytes) else json.dumps(answer).encode()
            )
