"""Whatever a caller hands over, as the chunks of bytes that the rest of the package reads."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar, runtime_checkable

CHUNK_SIZE = 256 * 1024

Data = bytes | bytearray | memoryview
Pause = Callable[[], object]
_Step = TypeVar("_Step")


@runtime_checkable
class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


Source = Readable | Iterable[Data] | Data


def chunks_of(source: Source) -> Iterator[bytes]:
    """The source's bytes, in chunks of at most CHUNK_SIZE. A file is read from where it stands."""
    if isinstance(source, str | os.PathLike | io.TextIOBase):
        raise TypeError(f"bytetell reads bytes, not {type(source).__name__}: open the file with mode 'rb'")
    if isinstance(source, Readable):
        while chunk := source.read(CHUNK_SIZE):
            yield from split(chunk)
    else:
        for data in [source] if isinstance(source, Data) else source:
            yield from split(data)


def split(data: Data) -> Iterator[bytes]:
    """Any buffer in chunks, so that a large one is never copied whole."""
    if isinstance(data, bytes) and 0 < len(data) <= CHUNK_SIZE:
        yield data
        return
    try:
        view = memoryview(data)
    except TypeError:
        raise TypeError(f"bytetell reads bytes, not {type(data).__name__}") from None
    view = view.cast("B") if view.c_contiguous else memoryview(view.tobytes())
    for start in range(0, len(view), CHUNK_SIZE):
        yield view[start : start + CHUNK_SIZE].tobytes()


def take_head(chunks: Iterator[bytes], size: int) -> bytes:
    """The first chunks joined, up to the one that reaches `size` bytes."""
    taken = []
    for chunk in chunks:
        taken.append(chunk)
        size -= len(chunk)
        if size <= 0:
            break
    return b"".join(taken)


def pausing(steps: Iterable[_Step], pause: Pause | None) -> Iterator[_Step]:
    """Calls `pause` between chunks or other steps, so that a long job lets others run."""
    for number, step in enumerate(steps):
        if number and pause:
            pause()
        yield step


def check_target(target: object) -> None:
    if isinstance(target, io.TextIOBase) or not hasattr(target, "write"):
        raise TypeError(f"bytetell writes to a file opened with mode 'wb', not to {type(target).__name__}")


def write_all(target: Writable, chunks: Iterable[bytes]) -> None:
    for chunk in chunks:
        # An unbuffered file may take only part of what it is given.
        while isinstance(written := target.write(chunk), int) and 0 < written < len(chunk):
            chunk = chunk[written:]
