"""Looks inside gzip, bzip2, xz and Zstandard, as a stream and in bounded memory."""

import bz2
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple, Protocol

from bytetell.errors import Error
from bytetell.streams import take_head

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# A decompressor copies the input that it has not used at every step, so it is fed little at a time.
_FEED_SIZE = 16 * 1024
_OUTPUT_SIZE = 256 * 1024
# An xz header may ask for a dictionary of gigabytes. The highest preset, `xz -9`, needs 65 MiB.
# Zstandard has a limit of its own, 128 MiB, which covers `zstd --ultra -22` and `--long`.
XZ_MEMORY = 80 * 1024 * 1024
# xz allows zeros between streams, block devices pad with them, and transfer programs add the others.
PADDING = b"\0\r\n\x1a"
# bzip2 gives nothing before it has a whole block, which is under 1 MiB.
_PEEK_FEEDS = 1024 * 1024 // _FEED_SIZE

_SIGNATURE = re.compile(
    rb"(?P<gzip>\x1f\x8b)"
    rb"|(?P<bzip2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))"  # text could start with BZh, so a block must follow
    rb"|(?P<xz>\xfd7zXZ\0)"
    rb"|(?P<zstd>\(\xb5/\xfd|P\*M\x18\x04\0\0\0)"  # pzstd starts with a frame that gives a length
)
_LONGEST_SIGNATURE = 10


class CutOff(Error):
    """The stream ends early. Unlike other damage, this leaves no doubt about what came before."""


class _Decompressor(Protocol):
    """Reads one stream. A file may hold several, one after another."""

    @property
    def eof(self) -> bool: ...
    @property
    def unused_data(self) -> bytes: ...
    def decompress(self, data: bytes, max_length: int) -> bytes: ...


class _GzipDecompressor:
    """zlib's decompressor, keeping its unread input as the others do."""

    def __init__(self) -> None:
        self._zlib = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
        self.eof = False
        self.unused_data = b""

    def decompress(self, data: bytes, max_length: int) -> bytes:
        output = self._zlib.decompress(self._zlib.unconsumed_tail + data, max_length)
        self.eof, self.unused_data = self._zlib.eof, self._zlib.unused_data
        return output


class _Format(NamedTuple):
    decompressor: Callable[[], _Decompressor]
    starts: tuple[bytes, ...]  # the first two bytes of a stream


_FORMATS = {
    "gzip": _Format(_GzipDecompressor, (b"\x1f\x8b",)),
    "bzip2": _Format(bz2.BZ2Decompressor, (b"BZ",)),
    "xz": _Format(lambda: lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=XZ_MEMORY), (b"\xfd7",)),
    # The sixteen others start frames that hold no content.
    "zstd": _Format(zstd.ZstdDecompressor, (b"(\xb5", *(b"%c*" % first for first in range(0x50, 0x60)))),
}


def compression_of(head: bytes) -> str | None:
    """The format that these first bytes begin, if it is one that `unpack` opens."""
    signature = _SIGNATURE.match(head)
    return signature.lastgroup if signature else None


def unpack(chunks: Iterable[bytes], limit: int | None = None) -> Iterator[bytes]:
    """What the input holds, or the input as it is where it is not compressed. Only one layer is opened."""
    rest = iter(chunks)
    head = take_head(rest, _LONGEST_SIGNATURE)
    whole = chain([head], rest)
    if name := compression_of(head):
        yield from decompress(whole, name, limit)
    else:
        yield from filter(None, whole)


def peek(chunks: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """At least `size` bytes of the unpacked start, if there are so many, and all of `chunks` again."""
    head = take_head(chunks, max(size, _LONGEST_SIGNATURE))
    taken = [head]
    if name := compression_of(head):

        def remembered() -> Iterator[bytes]:
            yield taken[0]
            for chunk in chunks:
                taken.append(chunk)
                yield chunk

        head = b""
        with suppress(CutOff):
            head = take_head(_read_streams(islice(_feeds(remembered()), _PEEK_FEEDS), name, size), size)
    return head, chain(taken, chunks)


def decompress(chunks: Iterable[bytes], name: str, limit: int | None = None) -> Iterator[bytes]:
    """The contents of every `gzip`, `bzip2`, `xz` or `zstd` stream, up to `limit` bytes in all."""
    size = 0
    for output in _read_streams(_feeds(chunks), name, _OUTPUT_SIZE):
        size += len(output)
        if limit is not None and size > limit:
            raise Error("too_large", f"The {name} data unpacks to more than the limit of {limit:,} bytes.")
        yield output


def _feeds(chunks: Iterable[bytes]) -> Iterator[bytes]:
    return (chunk[at : at + _FEED_SIZE] for chunk in chunks for at in range(0, len(chunk), _FEED_SIZE))


def _read_streams(feeds: Iterable[bytes], name: str, output_size: int) -> Iterator[bytes]:
    new_decompressor, starts = _FORMATS[name]
    stream = new_decompressor()
    for feed in feeds:
        while feed:
            if stream.eof:
                if not (feed := feed.lstrip(PADDING)):
                    break
                if not any(start.startswith(feed[:2]) for start in starts):
                    raise Error(
                        "broken_archive", f"The {name} data is damaged: trailing bytes follow its end."
                    )
                stream = new_decompressor()
            yield from _drain(stream, feed, name, output_size)
            feed = stream.unused_data
    if not stream.eof:
        raise CutOff("broken_archive", f"The {name} data is cut off before its end.")


def _drain(stream: _Decompressor, feed: bytes, name: str, output_size: int) -> Iterator[bytes]:
    try:
        while not stream.eof and (output := stream.decompress(feed, output_size)):
            feed = b""
            yield output
    except (zlib.error, lzma.LZMAError, zstd.ZstdError, OSError) as problem:
        # lzma and zstd each have one exception for every fault.
        if re.search("Memory usage limit|too much memory", str(problem)):
            raise Error("too_large", f"The {name} data needs too much memory to unpack.") from None
        raise Error("broken_archive", f"The {name} data is damaged.") from None
