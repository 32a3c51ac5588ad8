"""Makes a converted file say that it is UTF-8, so that the next parser does not read it the old way.

All of this works on the UTF-8 output, and so finds the declarations of UTF-16 and EBCDIC files too. It
looks at windows of fixed sizes, so the result does not depend on where the chunks end.
"""

import marshal
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from bytetell.detector.describe.note_texts import note
from bytetell.detector.facts import Place
from bytetell.detector.sniff.coding import find_coding
from bytetell.detector.sniff.declarations import kind_of
from bytetell.detector.sniff.labels import Declaration, Edit, Reader
from bytetell.detector.sniff.patterns import with_line_feeds
from bytetell.streams import split, take_head
from bytetell.verdict import Note

_HEAD = 64 * 1024  # as much as the detector's sample
_LONGEST_HEAD = 4 * 1024 * 1024  # of a page, whose styles may hold whole fonts and pictures
_WINDOW = 256 * 1024
_LOOK_AHEAD = 64 * 1024  # a reader sees this far past what it must read: enough for a message's headers
_LOOK_BEHIND = 8  # bytes kept before the place where a reader goes on


class Stale(NamedTuple):
    """A declaration, or the lack of one, that is untrue of the output and cannot be corrected."""

    declaration: Declaration
    place: Place

    def note(self) -> Note:
        source, label = self.declaration.source, self.declaration.label
        fault = (
            f"its {source} declaration still says {label!r}" if label else f"{source} has no way to say so"
        )
        return note("stale_declaration", fault, place=self.place)


class _Window(NamedTuple):
    text: bytes
    start: Place
    declarations: list[Declaration]


class Relabelling:
    """The edits that make a text's declarations true, and the first declaration that no edit can.

    Both are found before any output is made, so that `fail_on` can judge the whole of it.
    `texts` gives the UTF-8 text from its start, as often as it is called.
    """

    def __init__(self, texts: Callable[[], Iterator[bytes]]) -> None:
        self.stale: Stale | None = None
        self._edits: list[tuple[int, bytes]] = []  # by window. Compressed, since a mailbox may have millions.
        is_ascii = cache(lambda: all(map(bytes.isascii, texts())))
        for text, start, declarations in _windows(chain.from_iterable(map(split, texts()))):
            edits: set[Edit] = set()
            for found in declarations:
                if found.edits == () or (found.holds_for_ascii and is_ascii()):
                    continue
                if found.edits:
                    edits.update(found.edits)
                elif not self.stale:
                    at = found.span[0] if found.span else 0
                    self.stale = Stale(found, Place(start.offset + at, start.line + _line_ends(text, at)))
            if edits:
                self._edits.append((start.offset, zlib.compress(marshal.dumps(sorted(edits)), 1)))

    def applied(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """The same text again, with the edits made."""
        edits = (
            (offset + start, offset + end, new)
            for offset, packed in self._edits
            for (start, end), new in marshal.loads(zlib.decompress(packed))
        )
        edit, offset, kept_from = next(edits, None), 0, 0
        for chunk in chunks:
            pieces = []
            while edit and edit[0] <= offset + len(chunk):
                start, end, new = edit
                pieces += [chunk[max(kept_from - offset, 0) : start - offset], new]
                kept_from, edit = end, next(edits, None)
            if edited := b"".join([*pieces, chunk[max(kept_from - offset, 0) :]]):
                yield edited
            offset += len(chunk)


def _windows(rest: Iterator[bytes]) -> Iterator[_Window]:
    """Each stretch of the text in which declarations are looked for. Most formats have only a head."""
    text = take_head(rest, _HEAD)
    kind, found = kind_of(text[:_HEAD]), find_coding(text[:_HEAD])
    if kind and kind.reader:
        windows = _throughout(kind.reader(), text, rest)
        first = next(windows)
        yield first._replace(declarations=found + first.declarations)
        yield from windows
        return
    if kind:
        size = _HEAD
        while kind.goes_on and size < _LONGEST_HEAD and len(text) >= size and kind.goes_on(text[:size]):
            size *= 4
            text = _filled(text, rest, size)
        found += (kind.find_converted or kind.find)(text[:size])
    yield _Window(text, Place(0, 1), found)


def _throughout(reader: Reader, text: bytes, rest: Iterator[bytes]) -> Iterator[_Window]:
    start = Place(0, 1)
    while True:
        text = _filled(text, rest, _WINDOW)
        is_last = len(text) < _WINDOW
        found = reader.read(text[:_WINDOW], len(text) if is_last else _WINDOW - _LOOK_AHEAD)
        yield _Window(text, start, list(found))
        if is_last:
            return
        dropped = reader.position - _LOOK_BEHIND
        start = Place(start.offset + dropped, start.line + _line_ends(text, dropped))
        text, reader.position = text[dropped:], _LOOK_BEHIND


def _line_ends(text: bytes, end: int) -> int:
    return with_line_feeds(text).count(b"\n", 0, end)


def _filled(text: bytes, rest: Iterator[bytes], size: int) -> bytes:
    """`text` with more chunks, until it has `size` bytes or there are no more."""
    return text if len(text) >= size else text + take_head(rest, size - len(text))
