"""A stream as a seekable file, which zip and tar need."""

import io
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from tempfile import SpooledTemporaryFile

from bytetell.conversion.spool import Reserve
from bytetell.errors import Error
from bytetell.streams import CHUNK_SIZE


class Rewindable(io.BufferedIOBase):
    """Keeps the stream in a temporary file with no name, and takes only as much as is asked for."""

    def __init__(
        self, chunks: Iterator[bytes], reserve: Reserve | None = None, on_close: Callable[[], object] = bool
    ) -> None:
        self._on_close = on_close
        self._chunks = chunks
        self._reserve = reserve
        self._kept = SpooledTemporaryFile(CHUNK_SIZE, prefix="bytetell-")  # noqa: SIM115
        self._size = 0
        self._position = 0

    def _keep_up_to(self, end: float) -> None:
        while self._size < end and (chunk := next(self._chunks, None)) is not None:
            if self._reserve:
                self._reserve(len(chunk))
            try:
                self._kept.seek(self._size)
                self._size += self._kept.write(chunk)
                self._kept.flush()
            except OSError as problem:
                detail = f"The temporary folder cannot hold the archive: {problem.strerror}."
                raise Error("no_space", detail) from None

    def read(self, size: int | None = -1, /) -> bytes:
        self._keep_up_to(math.inf if size is None or size < 0 else self._position + size)
        self._kept.seek(min(self._position, self._size))
        data = self._kept.read(-1 if size is None else size)
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        if whence == io.SEEK_END:
            self._keep_up_to(math.inf)
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        with suppress(OSError):  # on a full disk, closing tries the failed write again
            self._kept.close()
        self._on_close()
        super().close()
