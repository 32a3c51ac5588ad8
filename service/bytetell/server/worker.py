"""gunicorn's gevent worker, made safe for early answers, slow clients and shutdown under load."""

import os
import signal
import socket
import sys
import time
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import Any

import gevent
import structlog
from gevent.pool import Pool
from gevent.server import StreamServer
from gunicorn.http.errors import LimitRequestHeaders, LimitRequestLine, ParseException
from gunicorn.util import close_graceful
from gunicorn.workers.ggevent import GeventWorker

from bytetell.errors import Error
from bytetell.results import encode_json
from bytetell.server.logs import REQUEST_ID, new_request_id
from bytetell.server.problems import PROBLEM_JSON, dump_problem
from bytetell.server.sources.turns import take_turns
from bytetell.streams import CHUNK_SIZE

# How soon a worker notices that it has been told to stop.
_HEARTBEAT_SECONDS = 0.2
_LULL_SECONDS = 0.05
_MOST_LULL_WAITS = 20
# Time for a client that is still sending to read an error before its connection is reset.
_LINGER_SECONDS = 2
_SMALLEST_READ = 8192  # gunicorn's own
_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGQUIT)
_release_signals = partial(signal.pthread_sigmask, signal.SIG_UNBLOCK, _STOP_SIGNALS)


def hold_signals_while_booting() -> None:
    """For the master to call. A new worker has the master's handlers at first, which would swallow a stop."""
    hold = partial(signal.pthread_sigmask, signal.SIG_BLOCK, _STOP_SIGNALS)
    os.register_at_fork(before=hold, after_in_parent=_release_signals)


def _hang_up(client: socket.socket) -> None:
    close_graceful(client, timeout=_LINGER_SECONDS, max_drain=sys.maxsize)


def _receive(client: socket.socket, size_hint: int | None = None) -> bytes:
    """gunicorn's read from the socket, but taking turns, and never a megabyte ahead of the route."""
    take_turns()
    return client.recv(min(max(size_hint or 0, _SMALLEST_READ), CHUNK_SIZE))


def _drain(body: Any, deadline: float) -> bool:
    """Reads what the route left unread, and says whether the body's end was reached in time.

    Most clients send everything before they read, and would get a reset in place of their answer.
    """
    if body.failed:
        return False
    with suppress(OSError, ParseException), gevent.Timeout(max(0.0, deadline - time.monotonic()), False):
        while body.read(CHUNK_SIZE):
            pass
        return True
    return False


class Worker(GeventWorker):  # type: ignore[misc]
    def init_signals(self) -> None:
        super().init_signals()
        _release_signals()

    def run(self) -> None:
        (listener,) = self.sockets
        connections = Pool(self.worker_connections)
        # The server has its own copy of the socket, so that the listener outlives it.
        server = StreamServer(listener.dup(), self._serve_connection, spawn=connections)
        server.max_accept = 1  # leaves the next connection to a sibling that is less busy
        server.start()
        while self.alive:
            self.notify()
            gevent.sleep(_HEARTBEAT_SECONDS)
        server.close()
        for client, address in self._last_connections(listener):
            connections.spawn(self._serve_connection, client, address)
        # The master kills a worker that takes longer than the graceful timeout.
        while not connections.join(timeout=_HEARTBEAT_SECONDS):
            self.notify()

    @staticmethod
    def _last_connections(listener: socket.socket) -> list[tuple[socket.socket, Any]]:
        """Closes the listener, first taking the clients that the kernel has let in: it would reset them."""
        waiting: list[tuple[socket.socket, Any]] = []
        listener.setblocking(False)
        with listener:
            # One that arrives between the last accept and the close is lost, so wait for a lull.
            # It comes soon, as those taken are not answered meanwhile and so do not come again.
            for _ in range(_MOST_LULL_WAITS):
                gevent.sleep(_LULL_SECONDS)
                known = len(waiting)
                with suppress(OSError):
                    while True:
                        waiting.append(listener.accept())
                if len(waiting) == known:
                    break
        return waiting

    def _serve_connection(self, client: socket.socket, address: Any) -> None:
        # gunicorn wants the listener only for its address, and at shutdown the listener is closed.
        self.handle(client, client, address)

    def handle_request(self, listener_name: Any, req: Any, sock: socket.socket, addr: Any) -> None:
        gevent.idle()  # or one busy connection would keep the worker to itself
        req.unreader.chunk = partial(_receive, sock)
        upload_deadline = time.monotonic() + self.app.settings.transfer_timeout
        reusable = False
        # The routes time their own reading. This bounds a client that does not read its answer.
        with gevent.Timeout(self.cfg.graceful_timeout, False):
            with suppress(StopIteration):  # gunicorn's word for closing the connection
                super().handle_request(listener_name, req, sock, addr)
                reusable = True
            if not _drain(req.body, upload_deadline):
                reusable = False
                _hang_up(sock)
        if not reusable:
            raise StopIteration

    def handle_error(self, req: Any, client: socket.socket, addr: Any, exc: BaseException) -> None:
        """Answers what is not HTTP with a problem. gunicorn would send HTML, and log the query."""
        if not isinstance(exc, ParseException):
            structlog.get_logger().error("connection failed", exc_info=exc)
            return
        if isinstance(exc, LimitRequestLine | LimitRequestHeaders):
            error = Error("too_large", "The request's URL or headers are too long.")
        else:
            error = Error("broken_body", f"The request is not valid HTTP ({type(exc).__name__}).")
        problem, request_id = dump_problem(error), new_request_id()
        structlog.get_logger().info(
            "request", request_id=request_id, status=problem["status"], code=error.code
        )
        body = encode_json(problem)
        head = (
            f"HTTP/1.1 {problem['status']} {HTTPStatus(problem['status']).phrase}\r\nConnection: close\r\n"
            f"{REQUEST_ID}: {request_id}\r\nContent-Type: {PROBLEM_JSON}\r\n"
            f"Content-Length: {len(body)}\r\n\r\n"
        )
        with suppress(OSError):
            client.sendall(head.encode() + body)
        _hang_up(client)
