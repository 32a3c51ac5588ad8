"""Makes a converted file say that it is UTF-8, so that the next parser does not read it the old way.

All of this works on the UTF-8 output, and so finds the declarations of UTF-16 and EBCDIC files too. It
looks at windows of fixed sizes, so the result does not depend on where the chunks end.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

from bytetell.detector.sniff.coding import find_coding
from bytetell.detector.sniff.declarations import kind_of
from bytetell.detector.sniff.labels import Declaration, Reader
from bytetell.streams import split, take_head

_HEAD = 64 * 1024  # as much as the detector's sample
_LONGEST_HEAD = 4 * 1024 * 1024  # of a page, whose styles may hold whole fonts and pictures
_WINDOW = 256 * 1024
_LOOK_AHEAD = 64 * 1024  # a reader sees this far past what it must read: enough for a message's headers
_LOOK_BEHIND = 8  # bytes kept before the place where a reader goes on


def relabel(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Rewrites the declarations in UTF-8 text."""
    rest = chain.from_iterable(map(split, chunks))
    text = take_head(rest, _HEAD)
    kind = kind_of(text[:_HEAD])
    text = _edited(text, find_coding(text[:_HEAD]))
    if kind and kind.reader:
        yield from _throughout(kind.reader(), text, rest)
        return
    if kind:
        size = _HEAD
        text = _filled(text, rest, size)
        while kind.goes_on and size < _LONGEST_HEAD and len(text) >= size and kind.goes_on(text[:size]):
            size *= 4
            text = _filled(text, rest, size)
        text = _edited(text, (kind.find_converted or kind.find)(text[:size]))
    if text:
        yield text
    yield from rest


def find_stale(head: bytes, is_ascii: bool) -> tuple[Declaration, int] | None:
    """A declaration that `relabel` must leave although it is no longer true, and its line.

    `head` is the start of the UTF-8 text, and `is_ascii` says whether all of that text is ASCII.
    """
    kind = kind_of(head)
    for declaration in (kind.find_converted or kind.find)(head) if kind else ():
        encoding = declaration.encoding
        is_still_true = is_ascii and not (encoding and encoding.kind in ("wide", "ebcdic"))
        if declaration.edits is None and declaration.span and not is_still_true:
            return declaration, len(head[: declaration.span[0] + 1].splitlines())
    return None


def _throughout(reader: Reader, text: bytes, rest: Iterator[bytes]) -> Iterator[bytes]:
    written = 0  # how much of `text` is only there to be looked back at
    while True:
        text = _filled(text, rest, _WINDOW)
        is_last = len(text) < _WINDOW
        found = list(reader.read(text[:_WINDOW], len(text) if is_last else _WINDOW - _LOOK_AHEAD))
        yield _edited(text if is_last else text[: reader.position], found)[written:]
        if is_last:
            return
        text = text[reader.position - _LOOK_BEHIND :]
        written = reader.position = _LOOK_BEHIND


def _filled(text: bytes, rest: Iterator[bytes], size: int) -> bytes:
    """`text` with more chunks, until it has `size` bytes or there are no more."""
    return text if len(text) >= size else text + take_head(rest, size - len(text))


def _edited(text: bytes, declarations: Iterable[Declaration]) -> bytes:
    pieces, position = [], 0
    for (start, end), new in sorted({edit for each in declarations for edit in each.edits or ()}):
        pieces += [text[position:start], new]
        position = end
    return b"".join([*pieces, text[position:]]) if pieces else text
