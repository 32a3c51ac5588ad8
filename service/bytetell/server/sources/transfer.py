"""What every transfer shares: deadlines, a size limit, and turns for the worker's other requests."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import gevent

from bytetell.detector import SAMPLE_SIZE
from bytetell.errors import Error
from bytetell.server.sources.turns import take_turns
from bytetell.streams import CHUNK_SIZE

# A read waits until it is full, so the last bytes of a framed or packed sample are taken in sips.
_SIP_SIZE = 4096


class TransferError(Error):
    """The transfer itself failed, so nothing more can be read from it."""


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


class Transfer:
    """The limits of one upload or download, counted from now.

    The sample must arrive within `sample_seconds` and everything within `whole_seconds`, which is
    None if only the sample is wanted.
    """

    def __init__(
        self, late_code: str, max_bytes: int, sample_seconds: float, whole_seconds: float | None
    ) -> None:
        self.max_bytes = max_bytes
        self.sample_only = whole_seconds is None
        self._late_code = late_code
        self._start = time.monotonic()
        self._total_seconds = whole_seconds or sample_seconds
        self._sample_seconds = min(sample_seconds, self._total_seconds)
        self._received = 0

    def waiting(self) -> gevent.Timeout:
        """A context that interrupts any wait on the network when time is up."""
        seconds = self._total_seconds if self._received > SAMPLE_SIZE else self._sample_seconds
        return gevent.Timeout(max(0.0, self._left(seconds)), self._late(seconds))

    def pause(self) -> None:
        """For between long steps: lets other requests run, and raises if time is up."""
        take_turns()
        if self._left(self._total_seconds) < 0:
            raise self._late(self._total_seconds)

    def check_size(self, size: int) -> None:
        if size > self.max_bytes:
            raise TransferError(
                "too_large", f"The input is larger than the limit of {self.max_bytes:,} bytes."
            )

    def pull(self, read: Callable[[int], bytes]) -> Iterator[bytes]:
        """Chunks from `read`, until it gives an empty one."""
        while True:
            size = SAMPLE_SIZE + 1 - self._received
            if size <= 0:
                self.pause()
                size = _SIP_SIZE if self.sample_only else CHUNK_SIZE
            with self.waiting():
                chunk = read(size)
            if not chunk:
                return
            self._received += len(chunk)
            self.check_size(self._received)
            yield chunk

    def _left(self, seconds: float) -> float:
        return self._start + seconds - time.monotonic()

    def _late(self, seconds: float) -> TransferError:
        what = "sample" if self.sample_only or seconds < self._total_seconds else "input"
        return TransferError(self._late_code, f"The {what} did not arrive within {seconds:g} s.")
