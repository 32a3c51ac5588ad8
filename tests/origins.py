"""Web servers on loopback for the service to fetch from."""

import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        with suppress(ConnectionError):  # the service hangs up once it has its sample
            self.server.routes[self.path.split("/")[1]](self)

    def answer(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Origin(ThreadingHTTPServer):
    """`requests` holds what it has been asked. Leaving the context stops it."""

    def __init__(self, address="127.0.0.1", tls=None):
        super().__init__((address, 0), _Handler)
        self.requests = []
        self.routes = {}
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://{address}:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def route(self, handle):
        """A new URL that calls `handle(request)`, as does any path below it."""
        name = str(len(self.routes))
        self.routes[name] = handle
        return f"{self.url}/{name}/file"

    def answer(self, status, body=b"", headers=None):
        """A URL that always answers so, whatever Range it is asked for."""
        return self.route(lambda request: request.answer(status, body, headers))

    def serve(self, body, headers=None, longest_range=2**63):
        """A URL that serves `body` as a file server does, Range and all."""
        headers = headers or {}

        def handle(request):
            asked = re.fullmatch(r"bytes=0-(\d+)", request.headers.get("Range", ""))
            if not asked:
                request.answer(200, body, headers)
            elif not body:
                request.answer(416, b"Range Not Satisfiable", {"Content-Range": "bytes */0"})
            else:
                part = body[: min(int(asked[1]) + 1, longest_range)]
                request.answer(206, part, headers | {"Content-Range": f"bytes 0-{len(part) - 1}/{len(body)}"})

        return self.route(handle)
