"""gunicorn's gevent worker, made safe for early answers, slow clients and shutdown under load."""

import gc
import os
import signal
import socket
import time
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import Any

import gevent
import structlog
from gevent.pool import Pool
from gevent.server import StreamServer
from gunicorn.http.errors import (
    LimitRequestHeaders,
    LimitRequestLine,
    ParseException,
    UnsupportedTransferCoding,
)
from gunicorn.workers.ggevent import GeventWorker

from bytetell.conversion.spool import Spool
from bytetell.errors import Error
from bytetell.results import encode_json
from bytetell.server.client import Client
from bytetell.server.logs import REQUEST_ID
from bytetell.server.problems import PROBLEM_HEADERS, PROBLEM_JSON, dump_problem
from bytetell.server.sources.body import unsupported_coding
from bytetell.server.sources.turns import PROBES, REQUESTS, in_thread

# Past this many connections, the silent ones are dismissed. There is room for as many again meanwhile.
CROWD = 1000
MOST_CONNECTIONS = 2 * CROWD
_SILENT_SECONDS = 0.5
_MOST_DISMISSED = 100  # at one heartbeat, as each costs the worker a moment
_PROBE_PATHS = ("/healthz", "/readyz", "/metrics")
# How soon a worker notices a crowd, or that it has been told to stop.
_HEARTBEAT_SECONDS = 0.2
_LULL_SECONDS = 0.05
_MOST_LULL_WAITS = 20
# Time for a client that is still sending to read an error before its connection is reset.
_LINGER_SECONDS = 2
# What is left of a body is read in steps. A client that was refused has little time for each.
_DRAIN_STEP = 64 * 1024
_REFUSED_STEP_SECONDS = 5
_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGQUIT)
_release_signals = partial(signal.pthread_sigmask, signal.SIG_UNBLOCK, _STOP_SIGNALS)


def hold_signals_while_booting() -> None:
    """For the master to call. A new worker has the master's handlers at first, which would swallow a stop."""
    hold = partial(signal.pthread_sigmask, signal.SIG_BLOCK, _STOP_SIGNALS)
    os.register_at_fork(before=hold, after_in_parent=_release_signals)


def note_status(_worker: Any, _request: Any, environ: dict[str, Any], response: Any) -> None:
    """gunicorn's `post_request` hook."""
    if response and response.status:
        environ["gunicorn.socket"].last_status = response.status_code


def _hang_up(client: Client) -> None:
    """Says that no more will come, and reads on for a moment: closing on unread bytes sends a reset."""
    client.lane = REQUESTS
    with suppress(OSError, Error), gevent.Timeout(_LINGER_SECONDS, False):
        client.shutdown(socket.SHUT_WR)
        while client.recv(_DRAIN_STEP):
            pass


def _drain(body: Any, step_seconds: float, deadline: float) -> bool:
    """Reads what the route left unread, and says whether the body's end was reached in time.

    Most clients send everything before they read, and would get a reset in place of their answer.
    """
    with suppress(OSError, ParseException, Error):
        while not body.failed:
            seconds = max(0.0, min(step_seconds, deadline - time.monotonic()))
            with gevent.Timeout(seconds, TimeoutError):
                if not body.read(_DRAIN_STEP):
                    return True
            if not seconds:
                break
    return False


def _unparsed(fault: ParseException) -> Error:
    if isinstance(fault, LimitRequestLine | LimitRequestHeaders):
        return Error("too_large", "The request's URL or headers are too long.")
    if isinstance(fault, UnsupportedTransferCoding):
        return unsupported_coding()
    return Error("broken_body", f"The request is not valid HTTP ({type(fault).__name__}).")


class Worker(GeventWorker):  # type: ignore[misc]
    spool_account: int  # which the master gives it

    def init_signals(self) -> None:
        super().init_signals()
        _release_signals()

    def run(self) -> None:
        gc.freeze()  # the application is loaded, and a collection need not walk through it again
        Spool.run_slow_step = in_thread
        (listener,) = self.sockets
        self._clients: set[Client] = set()
        connections = Pool(MOST_CONNECTIONS)
        # The server has its own copy of the socket, so that the listener outlives it.
        server = StreamServer(listener.dup(), self._serve_connection, spawn=connections)
        if self.cfg.workers > 1:
            server.max_accept = 1  # leaves the next connection to a sibling that is less busy
        server.start()
        while self.alive:
            self.notify()
            self._thin_crowd()
            gevent.sleep(_HEARTBEAT_SECONDS)
        server.close()
        for client, address in self._last_connections(listener):
            connections.spawn(self._serve_connection, client, address)
        # The master kills a worker that takes longer than the graceful timeout.
        while not connections.join(timeout=_HEARTBEAT_SECONDS):
            self.notify()

    def _thin_crowd(self) -> None:
        """Dismisses the clients that have been silent longest, so that there is always room for a probe."""
        if (excess := len(self._clients) - CROWD) > 0:
            lately = time.monotonic() - _SILENT_SECONDS
            silent = {
                each: since for each in self._clients if (since := each.silent_since or lately) < lately
            }
            for client in sorted(silent, key=silent.__getitem__)[: min(excess, _MOST_DISMISSED)]:
                self._clients.remove(client)
                client.dismiss()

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

    def _serve_connection(self, connection: socket.socket, address: Any) -> None:
        client = Client(connection, self.app.settings.read_timeout)
        self._clients.add(client)
        try:
            # gunicorn wants the listener only for its address, and at shutdown the listener is closed.
            self.handle(client, client, address)
        finally:
            self._clients.discard(client)

    def handle_request(self, listener_name: Any, req: Any, client: Client, addr: Any) -> None:
        settings = self.app.settings
        upload_deadline = time.monotonic() + settings.transfer_timeout
        is_probe = req.path in _PROBE_PATHS
        client.lane = REQUESTS
        if not is_probe:
            REQUESTS.take_turns()
        reusable = True
        try:
            super().handle_request(listener_name, req, client, addr)
        except StopIteration:  # gunicorn's word for closing the connection
            reusable = False
        except (ConnectionError, TimeoutError):  # the answer is cut
            raise StopIteration from None
        step_seconds = settings.read_timeout
        if client.last_status >= HTTPStatus.BAD_REQUEST:
            step_seconds = min(step_seconds, _REFUSED_STEP_SECONDS)
        if not _drain(req.body, step_seconds, upload_deadline):
            reusable = False
            _hang_up(client)
        client.lane = None
        if not reusable:
            raise StopIteration
        if is_probe:  # answered at once, but a stream of them must not keep the worker to itself
            PROBES.take_turns()

    def handle_error(self, req: Any, client: Client, addr: Any, exc: BaseException) -> None:
        """Answers what is not HTTP with a problem. gunicorn would send HTML, and log the query."""
        from bytetell.server.telemetry import record_unparsed  # the master must not import the metrics

        if not isinstance(exc, ParseException | Error):
            structlog.get_logger().error("connection failed", exc_info=exc)
            return
        if isinstance(exc, Error) and client.last_status:  # dismissed between requests: it is owed nothing
            return
        error = exc if isinstance(exc, Error) else _unparsed(exc)
        problem = dump_problem(error)
        status, body = HTTPStatus(problem["status"]), encode_json(problem)
        headers = {
            "Connection": "close",
            REQUEST_ID: record_unparsed(error, status.value),
            "Content-Type": PROBLEM_JSON,
            "Content-Length": len(body),
            **PROBLEM_HEADERS.get(error.code, {}),
        }
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        with suppress(OSError):
            client.sendall(f"HTTP/1.1 {status.value} {status.phrase}\r\n{lines}\r\n".encode() + body)
        _hang_up(client)
