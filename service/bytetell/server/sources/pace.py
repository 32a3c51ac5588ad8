"""Ends a long job whose peer is slow, but only while other requests need what the job holds."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import gevent

LEAST_RATE = 128 * 1024  # bytes a second: a megabit line
_CHECK_SECONDS = 0.25


class Pace:
    """Counts a peer's lag: the seconds spent waiting for it, less what its bytes would take at LEAST_RATE.

    `last_shortage` gives the last time that a request had to wait for room, or was refused.
    """

    def __init__(self, patience: float, last_shortage: Callable[[], float]) -> None:
        self._patience = patience
        self._last_shortage = last_shortage
        self._lag = 0.0

    def moved(self, size: int) -> None:
        self._lag = max(0.0, self._lag - size / LEAST_RATE)

    @contextmanager
    def waiting(self, error: Exception) -> Iterator[None]:
        """Interrupts a wait with `error` once the lag is past the patience and others have paid for it."""
        behind_since = time.monotonic() - self._lag
        job = gevent.getcurrent()

        def check() -> None:
            if time.monotonic() - behind_since > self._patience and self._last_shortage() > behind_since:
                job.throw(error)

        with gevent.get_hub().loop.timer(_CHECK_SECONDS, _CHECK_SECONDS) as timer:
            timer.start(check)
            yield
        self._lag = time.monotonic() - behind_since
