"""Looks inside gzip, bzip2 and xz, as a stream and in bounded memory."""

import bz2
import lzma
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Protocol

from bytetell.errors import Error
from bytetell.streams import take_head

# A decompressor copies the input that it has not used at every step, so it is fed little at a time.
_FEED_SIZE = 16 * 1024
_OUTPUT_SIZE = 256 * 1024
# An xz header may ask for a dictionary of gigabytes. The highest preset, `xz -9`, needs 65 MiB.
_XZ_MEMORY = 80 * 1024 * 1024

# bzip2's own magic is three letters that a text could start with, so its first block's magic must follow.
_SIGNATURE = re.compile(rb"(?P<gzip>\x1f\x8b)|(?P<bzip2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))|(?P<xz>\xfd7zXZ\0)")
_LONGEST_SIGNATURE = 10


class _Member(Protocol):
    """The decompressor of one member of an archive."""

    @property
    def eof(self) -> bool: ...
    @property
    def unused_data(self) -> bytes: ...
    def decompress(self, data: bytes, max_length: int) -> bytes: ...


class _GzipMember:
    """zlib's decompressor, keeping its unread input as those of bz2 and lzma do."""

    def __init__(self) -> None:
        self._zlib = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
        self.eof = False
        self.unused_data = b""

    def decompress(self, data: bytes, max_length: int) -> bytes:
        output = self._zlib.decompress(self._zlib.unconsumed_tail + data, max_length)
        self.eof, self.unused_data = self._zlib.eof, self._zlib.unused_data
        return output


_MEMBERS: dict[str, Callable[[], _Member]] = {
    "gzip": _GzipMember,
    "bzip2": bz2.BZ2Decompressor,
    "xz": lambda: lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=_XZ_MEMORY),
}


def unpack(chunks: Iterable[bytes], limit: int | None = None) -> Iterator[bytes]:
    """What the archive holds, or the input as it is where it is no archive. Only one layer is opened."""
    rest = iter(chunks)
    head = take_head(rest, _LONGEST_SIGNATURE)
    whole = chain([head], rest)
    if signature := _SIGNATURE.match(head):
        yield from decompress(whole, str(signature.lastgroup), limit)
    else:
        yield from filter(None, whole)


def decompress(chunks: Iterable[bytes], archive: str, limit: int | None = None) -> Iterator[bytes]:
    """The contents of every member of a `gzip`, `bzip2` or `xz` stream, up to `limit` bytes in all."""
    size = 0
    for output in _read_members(chunks, archive):
        size += len(output)
        if limit is not None and size > limit:
            raise Error("too_large", f"The {archive} data unpacks to more than the limit of {limit:,} bytes.")
        yield output


def _read_members(chunks: Iterable[bytes], archive: str) -> Iterator[bytes]:
    member = _MEMBERS[archive]()
    feeds = (chunk[at : at + _FEED_SIZE] for chunk in chunks for at in range(0, len(chunk), _FEED_SIZE))
    for feed in feeds:
        while feed:
            if member.eof:
                # xz allows zeros between members, and block devices pad the other formats with them.
                if not (feed := feed.lstrip(b"\0")):
                    break
                member = _MEMBERS[archive]()
            yield from _drain(member, feed, archive)
            feed = member.unused_data
    if not member.eof:
        raise Error("broken_archive", f"The {archive} data is cut off before its end.")


def _drain(member: _Member, feed: bytes, archive: str) -> Iterator[bytes]:
    try:
        while not member.eof and (output := member.decompress(feed, _OUTPUT_SIZE)):
            feed = b""
            yield output
    except (zlib.error, lzma.LZMAError, OSError) as problem:
        if "Memory usage limit" in str(problem):  # lzma has one exception for every fault
            raise Error("too_large", f"The xz data needs over {_XZ_MEMORY >> 20} MiB to unpack.") from None
        raise Error("broken_archive", f"The {archive} data is damaged: {problem}.") from None
