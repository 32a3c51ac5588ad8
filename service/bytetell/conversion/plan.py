"""How each piece of an input was read, kept on disk, so that the output comes from the verdict's own path."""

import struct
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from bytetell.conversion.spool import Spool
from bytetell.detector.decide.reader import Record
from bytetell.encodings.catalogue import CATALOGUE

# A Record: its size, the indexes of its stream's key or -1, and its labels' size.
_HEADER = struct.Struct("<IhhI")
_BY_INDEX = (*CATALOGUE, None)


class Body(NamedTuple):
    """The stretch of the input that holds its text, to be read as often as needed."""

    read: Callable[[int, int], Iterator[bytes]]
    start: int
    end: int

    def blocks(self) -> Iterator[bytes]:
        return self.read(self.start, self.end)


class Plan:
    def __init__(self, spool: Spool) -> None:
        self._spool = spool

    def add(self, record: Record) -> None:
        key = (encoding.index if encoding else -1 for encoding in record.stream)
        for _ in self._spool.record([_HEADER.pack(record.size, *key, len(record.labels)) + record.labels]):
            pass

    def pieces(self, body: Body) -> Iterator[tuple[bytes, Record]]:
        take_plan, take_input = _taker(self._spool.blocks(0, self._spool.size)), _taker(body.blocks())
        while header := take_plan(_HEADER.size):
            size, layout, label, labels = _HEADER.unpack(header)
            yield take_input(size), Record(size, (_BY_INDEX[layout], _BY_INDEX[label]), take_plan(labels))


def _taker(chunks: Iterable[bytes]) -> Callable[[int], bytes]:
    """A function that gives the next so many bytes."""
    rest, waiting, at = iter(chunks), b"", 0

    def take(size: int) -> bytes:
        nonlocal waiting, at
        while len(waiting) < at + size and (chunk := next(rest, b"")):
            waiting, at = waiting[at:] + chunk, 0
        at += size
        return waiting[at - size : at]

    return take
