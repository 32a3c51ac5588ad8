"""A client's socket as gunicorn sees it: it takes turns, and no client keeps it by doing nothing."""

import socket
import time
from contextlib import suppress
from typing import Any

import gevent

from bytetell.server.sources.transfer import TransferError
from bytetell.server.sources.turns import Lane
from bytetell.streams import CHUNK_SIZE

# gunicorn would read a megabyte ahead, which a crowd multiplies.
_LARGEST_READ = 64 * 1024


class Client:
    def __init__(self, connection: socket.socket, write_seconds: float) -> None:
        self._connection = connection
        self._write_seconds = write_seconds
        self._is_dismissed = False
        self.lane: Lane | None = None  # None between requests, so that a probe's headers never wait
        self.silent_since: float | None = None  # set while a read waits
        self.last_status = 0  # of its last answer, if it has had one
        # Otherwise the kernel takes megabytes at once, and a slow reader seems to read nothing for long.
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, CHUNK_SIZE)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._connection, name)

    def recv(self, size: int) -> bytes:
        if self.lane:
            self.lane.take_turns()
        self.silent_since = time.monotonic()
        try:
            return self._connection.recv(min(size, _LARGEST_READ))
        finally:
            self.silent_since = None
            if self._is_dismissed:  # whether the read ended in an error or in nothing
                raise TransferError("busy", "The service has too many connections, and this one was silent.")

    def sendall(self, data: bytes) -> None:
        """Raises TimeoutError if the client stops reading."""
        for start in range(0, len(data), CHUNK_SIZE):
            with gevent.Timeout(self._write_seconds, TimeoutError):
                self._connection.sendall(data[start : start + CHUNK_SIZE])

    def dismiss(self) -> None:
        """Ends the read that is waiting. An answer can still be written."""
        self._is_dismissed = True
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_RD)
