"""What a worker takes on at once: a few places for long jobs, a short queue, and then a refusal."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from gevent.lock import BoundedSemaphore

from bytetell.errors import Error
from bytetell.server.settings import Settings
from bytetell.server.sources.pace import Pace
from bytetell.server.sources.transfer import TransferError
from bytetell.server.spools import SpoolBudget

MOST_WAITING = 32
JOB_WAIT_SECONDS = 2
# Unpacking xz or Zstandard, in an archive too, takes up to 128 MiB, where any other job takes a few.
LARGE_WINDOWS = 2
_WINDOW_WAIT_SECONDS = 8  # longer, as these places are few; within a URL's time for its sample


def _busy(cause: str) -> TransferError:
    """It ends the whole request: in a batch or an archive, it is no file's own fault."""
    return TransferError("busy", f"{cause} Try again shortly.")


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
            raise _busy(f"The service is working on as many {what} as it may.")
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

    def end(self) -> None:
        """The room goes back first: freeing the files takes a while, and the client may already be back."""
        self._give_back()
        self.held.close()

    def reserve(self, size: int) -> None:
        """Takes room for `size` more bytes of spool."""
        spools = self.capacity.spools
        if self._spooled + size > spools.limit:
            raise Error("too_large", f"The request needs over {spools.limit:,} bytes of temporary files.")
        if not spools.take(size):
            self.capacity.note_shortage()
            self._give_back()  # now, or its rivals would be refused too while its files are being freed
            raise _busy("Other requests hold all the room for temporary files.")
        self._spooled += size

    def _give_back(self) -> None:
        self.capacity.spools.give_back(self._spooled)
        self._spooled = 0
