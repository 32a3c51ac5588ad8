"""What every transfer shares: deadlines, a size limit, and turns for the worker's other requests."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

import gevent

from bytetell.detector import SAMPLE_SIZE
from bytetell.errors import Error
from bytetell.server.sources.pace import LEAST_RATE, Pace
from bytetell.server.sources.turns import LONG_JOBS, REQUESTS
from bytetell.streams import CHUNK_SIZE, pausing

# A read waits until it is full, so the last bytes of a framed or packed sample are taken in sips.
_SIP_SIZE = 4096


class TransferError(Error):
    """The transfer itself failed or was stopped, so nothing more can be read from it."""


class OriginError(TransferError):
    """The origin did not deliver. `status` is its answer, if it gave one."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__("origin_failed", cause)
        self.status = status


@dataclass(frozen=True)
class Source:
    """One input, and what its transport says of it."""

    chunks: Iterator[bytes]
    charset: str | None = None
    filename: str | None = None
    transfer_coding: str = "binary"  # a form part's Content-Transfer-Encoding


class Transfer:
    """The limits of one upload or download, counted from now.

    The sample must arrive within `sample_seconds` and everything within `whole_seconds`, which is
    None if only the sample is wanted. A long job also has a `pace` to keep.
    """

    def __init__(
        self,
        late_code: str,
        max_bytes: int,
        sample_seconds: float,
        whole_seconds: float | None,
        pace: Pace | None = None,
    ) -> None:
        self.max_bytes = max_bytes
        self.sample_only = whole_seconds is None
        self._late_code = late_code
        self._start = time.monotonic()
        self._total_seconds = whole_seconds or sample_seconds
        self._sample_seconds = min(sample_seconds, self._total_seconds)
        self._pace = pace
        self._lane = LONG_JOBS if pace else REQUESTS
        self._received = 0

    def waiting(self) -> AbstractContextManager[object]:
        """A context that interrupts any wait for the input when time is up."""
        return self._waiting(self._total_seconds if self._received > SAMPLE_SIZE else self._sample_seconds)

    def pause(self) -> None:
        """For between long steps: lets other requests run, and raises if time is up."""
        self._lane.take_turns()
        if self._left(self._total_seconds) < 0:
            detail = f"The input was not read and worked through within {self._total_seconds:g} s."
            raise TransferError(self._late_code, detail)

    def check_size(self, size: int) -> None:
        if size > self.max_bytes:
            raise TransferError(
                "too_large", f"The input is larger than the limit of {self.max_bytes:,} bytes."
            )

    def pull(self, read: Callable[[int], bytes]) -> Iterator[bytes]:
        """Chunks from `read`, until it gives an empty one."""
        while True:
            with self.waiting():
                chunk = read(self._next_size())
            if not chunk:
                return
            self._received += len(chunk)
            self.check_size(self._received)
            if self._pace:
                self._pace.moved(len(chunk))
            if self._pace or self._received > SAMPLE_SIZE + 1:
                self.pause()
            yield chunk

    def push(self, chunks: Iterable[bytes], write: Callable[[bytes], object]) -> None:
        """Writes the answer, which has as much time again as the input had."""
        self._start = time.monotonic()
        for chunk in pausing(chunks, self.pause):
            with self._waiting(self._total_seconds):
                write(chunk)
            if self._pace:
                self._pace.moved(len(chunk))

    def _next_size(self) -> int:
        if self._received <= SAMPLE_SIZE:
            return SAMPLE_SIZE + 1 - self._received
        if self.sample_only:
            return _SIP_SIZE
        return CHUNK_SIZE if self._pace else SAMPLE_SIZE  # only long jobs are few enough for large buffers

    def _waiting(self, seconds: float) -> AbstractContextManager[object]:
        what = "sample" if self.sample_only or seconds < self._total_seconds else "input"
        late = TransferError(self._late_code, f"The {what} did not arrive within {seconds:g} s.")
        deadline = gevent.Timeout(max(0.0, self._left(seconds)), late)
        return self._keeping_pace(self._pace, deadline) if self._pace else deadline

    @contextmanager
    def _keeping_pace(self, pace: Pace, deadline: gevent.Timeout) -> Iterator[None]:
        detail = f"The input came at under {LEAST_RATE:,} bytes a second, while other requests needed room."
        with deadline, pace.waiting(TransferError(self._late_code, detail)):
            yield

    def _left(self, seconds: float) -> float:
        return self._start + seconds - time.monotonic()
