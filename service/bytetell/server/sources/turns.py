"""Shares a worker's processor time, so that neither a long request nor a crowd holds up the others.

gevent switches only when a call must wait, and a fast peer never makes it wait. Deadlines are
timers, so they too can strike only at a switch.
"""

import time
from collections import deque
from collections.abc import Callable
from functools import cached_property
from typing import Any

import gevent
from gevent.hub import Waiter


def in_thread(step: Callable[[], object]) -> None:
    """Runs a step that waits for the disk, while the other requests go on."""

    def attempt() -> OSError | None:
        try:
            step()
        except OSError as problem:  # handed over, as the pool would print it outside the log's format
            return problem
        return None

    if problem := gevent.get_hub().threadpool.apply(attempt):
        raise problem


class Lane:
    """Requests of one kind. However many they are, they get one turn between two polls of the sockets."""

    def __init__(self, turn_seconds: float) -> None:
        self._turn_seconds = turn_seconds
        self._waiting: deque[Waiter] = deque()
        self._turn_end = 0.0

    def take_turns(self) -> None:
        """Goes to the back of the lane, if the lane's turn is over."""
        if time.monotonic() > self._turn_end:
            self._waiting.append(waiter := Waiter())
            if not self._when_idle.active:
                self._when_idle.start(self._run_turn)
            waiter.get()

    @cached_property
    def _when_idle(self) -> Any:
        """Calls back once no socket is ready. It is made on first use, in the worker's own event loop."""
        return gevent.get_hub().loop.idle()

    def _run_turn(self) -> None:
        self._turn_end = time.monotonic() + self._turn_seconds
        while self._waiting and time.monotonic() <= self._turn_end:
            self._waiting.popleft().switch(None)
        if not self._waiting:
            self._when_idle.stop()


# A long job's one step can outlast its turn several times, so short requests get a longer turn to keep up.
# A round of all three is still too short for anyone to notice.
PROBES, REQUESTS, LONG_JOBS = Lane(0.003), Lane(0.01), Lane(0.003)
