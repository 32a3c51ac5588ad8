"""Keeps the input of a conversion, which is read more than once."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from operator import call
from tempfile import SpooledTemporaryFile
from typing import ClassVar

from bytetell.errors import Error
from bytetell.streams import Pause, pausing

Reserve = Callable[[int], object]  # is told of bytes before they are kept, and may raise Error

BLOCK_SIZE = 64 * 1024
# Most files never touch the disk, and a worker's many conversions at once still fit in its memory.
_IN_MEMORY = 256 * 1024
# Up to here a file lives in the system's cache. Past it, writing to it or freeing it can wait for the disk.
_CACHED = 16 * 2**20


class Spool:
    """A temporary file with no name, so that it is gone however the process ends."""

    # Runs a step that can wait for the disk. The service puts a thread here, to keep its event loop free.
    run_slow_step: ClassVar[Callable[[Callable[[], object]], object]] = call

    def __init__(self, limit: int | None, reserve: Reserve | None = None) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY, prefix="bytetell-")  # noqa: SIM115
        self._limit = limit
        self._reserve = reserve
        self.size = 0

    def record(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Passes the chunks on, keeping each."""
        for chunk in chunks:
            self.size += len(chunk)
            if self._limit is not None and self.size > self._limit:
                raise Error("too_large", f"The input is over the limit of {self._limit:,} bytes to convert.")
            if self._reserve:
                self._reserve(len(chunk))
            try:
                self._run(partial(self._write, chunk))
            except OSError as problem:
                detail = f"The temporary folder cannot hold the input: {problem.strerror}."
                raise Error("no_space", detail) from None
            yield chunk

    def blocks(self, start: int, end: int, pause: Pause | None = None) -> Iterator[bytes]:
        """The bytes from `start` to `end`, cut in the same places however they arrived."""
        return pausing((self._read(at, end) for at in range(start, end, BLOCK_SIZE)), pause)

    def _run(self, step: Callable[[], object]) -> None:
        (Spool.run_slow_step if self.size > _CACHED else call)(step)

    def _write(self, chunk: bytes) -> None:
        self._file.write(chunk)
        self._file.flush()

    def _read(self, start: int, end: int) -> bytes:
        self._file.seek(start)
        return self._file.read(min(BLOCK_SIZE, end - start))

    def close(self) -> None:
        with suppress(OSError):  # on a full disk, closing tries the failed write again
            self._run(self._file.close)
