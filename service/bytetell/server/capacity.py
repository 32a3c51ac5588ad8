"""What a worker takes on at once: a few places for long jobs, a short queue, and then a refusal."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from gevent.lock import BoundedSemaphore

from bytetell.errors import Error
from bytetell.server.settings import Settings
from bytetell.server.sources.pace import Pace
from bytetell.server.spools import SpoolBudget

MOST_WAITING = 32
JOB_WAIT_SECONDS = 2
# An xz or Zstandard stream needs a window of tens of megabytes, where any other job needs a few.
LARGE_WINDOWS = 3
_WINDOW_WAIT_SECONDS = 8  # longer, as these places are few; within a URL's time for its sample


class Capacity:
    """One worker's places, and its share in the instance's spool budget."""

    def __init__(self, settings: Settings, spools: SpoolBudget) -> None:
        self.spools = spools
        # Half the time that any client has for its sample, so that a retry soon finds a place.
        self.patience = settings.read_timeout / 2
        self._last_shortage = 0.0
        self._jobs = BoundedSemaphore(settings.max_jobs)
        self._windows = BoundedSemaphore(LARGE_WINDOWS)
        self._waiting = 0

    def job_place(self) -> AbstractContextManager[None]:
        return self._place(self._jobs, JOB_WAIT_SECONDS, "long jobs")

    def large_window(self) -> AbstractContextManager[None]:
        return self._place(self._windows, _WINDOW_WAIT_SECONDS, "archives and xz or Zstandard streams")

    def note_shortage(self) -> None:
        self._last_shortage = time.monotonic()

    def last_shortage(self) -> float:
        """The last time that a request was waiting for room, or was refused it."""
        return time.monotonic() if self._waiting else self._last_shortage

    @contextmanager
    def _place(self, places: BoundedSemaphore, seconds: float, what: str) -> Iterator[None]:
        if not places.acquire(blocking=False) and not self._wait_for(places, seconds):
            raise Error("busy", f"The service is working on as many {what} as it may. Try again shortly.")
        try:
            yield
        finally:
            places.release()

    def _wait_for(self, places: BoundedSemaphore, seconds: float) -> bool:
        self.note_shortage()
        if self._waiting >= MOST_WAITING:
            return False
        self._waiting += 1
        try:
            return bool(places.acquire(timeout=seconds))
        finally:
            self._waiting -= 1
            self.note_shortage()


class Job:
    """What one request holds until its answer is sent. Only a long job needs a place, and has a pace."""

    def __init__(self, capacity: Capacity, *, long: bool) -> None:
        self.capacity = capacity
        self.held = ExitStack()
        self.pace = Pace(capacity.patience, capacity.last_shortage) if long else None
        self._spooled = 0
        if long:
            self.held.enter_context(capacity.job_place())
        self.held.callback(lambda: capacity.spools.give_back(self._spooled))

    def reserve(self, size: int) -> None:
        """Takes room for `size` more bytes of spool."""
        spools = self.capacity.spools
        if self._spooled + size > spools.limit:
            raise Error("too_large", f"The request needs over {spools.limit:,} bytes of temporary files.")
        try:
            spools.take(size)
        except Error:
            self.capacity.note_shortage()
            raise
        self._spooled += size
