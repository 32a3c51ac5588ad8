"""The one scanner: what is known of an input's bytes. A sample is a scan that stops early.

The input comes in pieces. The latest is kept, so that it is decoded only in the encodings that are asked for.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from bytetell.detector import ebcdic
from bytetell.detector.sniff.marks import Marks
from bytetell.encodings.catalogue import ASCII, UTF8, Encoding
from bytetell.kernel import scan
from bytetell.kernel.counts import Counts, line_ends, skip_ascii
from bytetell.kernel.scan import Tally

SAMPLE_SIZE = 65536
_PASSAGE_REACH = 200  # bytes on each side of a place that is kept for the explanation
_LAST_BORDER = re.compile(rb"(?s).*(?:[\0-/]|[\0-\x7f]{2})")


class Place(NamedTuple):
    offset: int
    line: int


def place_in(data: bytes, start: Place, index: int) -> Place:
    """The place of `index` in bytes that keep ASCII's line endings and begin at `start`."""
    return Place(start.offset + index, start.line + line_ends(data, index))


@lru_cache(maxsize=8)
def _empty_tally(offset: int) -> Tally:
    """It is only read and copied, so inputs can share it."""
    return Tally(None, offset)


class Facts:
    """`sample` is the first 64 KB without marks; `start` is where that begins."""

    beyond_sample: Place | None = None  # the first byte above 7F there
    layout: Encoding | None = None  # of the latest piece, where that is not bytewise
    _is_last = False
    _high_before = _values_placed = 0

    def __init__(self, sample: bytes, marks: Marks | None, complete: bool) -> None:
        self.sample, self.marks, self.complete = sample, marks, complete
        self.size = self.start = marks.length if marks else 0
        self.counts = Counts()
        self.piece = b""
        self.place = Place(self.start, 1)  # of the piece
        self._lead = _empty_tally(self.start)  # all before the piece, as it was read
        self._before: dict[Encoding, Tally] = {}  # the same, in each encoding that was kept
        self._after: dict[Encoding, Tally] = {}  # with the piece
        self._totals: dict[Encoding, Tally] = {}
        self._estimated: set[Encoding] = set()  # those that took over another's tally midway
        self._escape_states: dict[Encoding, tuple[bytes, int]] = {}
        self._escaped: dict[Encoding, tuple[bytes, tuple[bytes, int], bool]] = {}
        self._first_places: dict[int, Place] = {}
        self.vendor_characters: dict[Encoding, set[str]] = {}
        self.passages: list[tuple[Place, bytes]] = []  # from beyond the sample, each with its start

    def take(self, piece: bytes, *, is_last: bool) -> None:
        """Counts the next piece. `advance` must have closed the one before."""
        self.piece, self._is_last = piece, is_last
        self.counts.feed(piece)
        self.size += len(piece)
        if self.size > SAMPLE_SIZE and not self.beyond_sample and self.piece_high_bytes:
            index = skip_ascii(piece, max(SAMPLE_SIZE - self.place.offset, 0))
            self.beyond_sample = place_in(piece, self.place, index) if index < len(piece) else None

    @property
    def piece_high_bytes(self) -> int:
        return self.counts.high_bytes - self._high_before

    def advance(self, read_as: Encoding, kept: Iterable[Encoding]) -> None:
        """Closes the piece. Only the tallies of `read_as` and of `kept` stay exact."""
        self._before = {self._key(encoding): self.tally(encoding) for encoding in (read_as, *kept)}
        self._lead = self.tally(read_as)  # only now, since a new tally starts from the old lead
        self._escape_states = {encoding: state for encoding, (_, state, _) in self._escaped.items()}
        self.place_new_values()
        self.place = Place(self.size, self._lead.ended_lines + 1)
        self._high_before, self.piece = self.counts.high_bytes, b""
        self._after, self._totals, self._escaped = {}, {}, {}

    def _key(self, encoding: Encoding) -> Encoding:
        """The encoding whose tally is the same, and stands for this one's."""
        if encoding.kind == "single" or (not self.counts.high_bytes and encoding.kind in ("utf8", "multi")):
            return ASCII
        return ebcdic.PAGES[0] if encoding.kind == "ebcdic" else encoding

    def tally(self, encoding: Encoding) -> Tally:
        """All so far, as this encoding reads it."""
        key = self._key(encoding)
        tally = self._after.get(key)
        if tally is None:
            before = self._before.get(key)
            if before is None and (self._high_before or self.layout):
                self._estimated.add(key)
            before = before or self._lead
            decoding = None if key.has_table else (UTF8 if key.kind == "escape" else key).decoding
            tally = self._after[key] = before.continued_as(decoding)
            if key.kind == "escape":
                self._tally_escaped(key, tally, before)
            else:
                tally.feed(ebcdic.view_of(self.piece) if key.kind == "ebcdic" else self.piece)
                if tally.kinds >> scan.VENDOR_CHARACTER & 1 and key.kind == "multi":
                    self._note_vendor_characters(key, tally, before)
        return tally

    def _note_vendor_characters(self, encoding: Encoding, tally: Tally, before: Tally) -> None:
        if tally.count(scan.VENDOR_CHARACTER) > before.count(scan.VENDOR_CHARACTER):
            found = encoding.decoding.vendor_characters(before.pending + self.piece)
            self.vendor_characters.setdefault(encoding, set()).update(found)

    def is_exact(self, encoding: Encoding) -> bool:
        """Whether its tally has read every byte above 7F itself."""
        self.tally(encoding)
        return self._key(encoding) not in self._estimated

    def total(self, encoding: Encoding) -> Tally:
        """The tally once the input has ended, with its padding set apart."""
        tally = self._totals.get(encoding)
        if tally is None:
            tally = self.tally(encoding).continued_as(None)
            odd = tally.pending  # padding that was added byte by byte need not fill a code unit
            if (
                odd
                and encoding.kind == "wide"
                and not odd.strip(b"\0\x1a")
                and (tally.trailing_zeros or 0x1A in odd)
            ):
                tally.feed(b"")
            tally.finish(self.complete)
            self._totals[encoding] = tally
        return tally

    def escaped(self, encoding: Encoding) -> tuple[bytes, bool]:
        """The piece as UTF-8, and whether that took a character set which the encoding does not have."""
        self.tally(encoding)
        return self._escaped[encoding][::2]

    def _tally_escaped(self, encoding: Encoding, tally: Tally, before: Tally) -> None:
        """The kernel counts the text as UTF-8, so its offsets are then turned into those of the escapes."""
        from bytetell.encodings.vendor import vendor_characters

        state = self._escape_states.get(encoding, (b"", 0))
        decoder = encoding.escape_decoder()
        decoder.setstate(state)
        text = decoder.decode(self.piece, self._is_last and self.complete)
        utf8 = (text.replace("\x85", "\n") if encoding.is_ebcdic else text).encode()
        self._escaped[encoding] = utf8, decoder.getstate(), getattr(decoder, "borrowed", False)
        tally.feed(utf8)

        def place_of(index: int) -> Place:
            """Of the character that begins at this index of `utf8`."""

            def length_by(end: int) -> int:
                decoder.setstate(state)
                return len(decoder.decode(self.piece[:end]).encode())

            reach = _PASSAGE_REACH  # most findings come early, and each try decodes from the start
            while reach < len(self.piece) and length_by(reach) <= index:
                reach *= 2
            end = bisect_left(range(min(reach, len(self.piece))), index + 1, key=length_by)
            return place_in(
                self.piece, self.place, max(end - (1 if utf8[index : index + 1].isascii() else 2), 0)
            )

        errors = tally.count(scan.WRITTEN_REPLACEMENT) if decoder.bad_bytes else 0
        if errors:
            first = place_in(self.piece, self.place, max((decoder.first_error or 0) - len(state[0]), 0))
            had = before.count(scan.ERROR)
            tally.overrule(scan.ERROR, had + errors, *(before.place(scan.ERROR) if had else first))
            tally.overrule(scan.WRITTEN_REPLACEMENT, 0, 0, 0)
        for finding in range(scan.FINDINGS):
            if finding != scan.ERROR and tally.count(finding) and not before.count(finding):
                offset, line = tally.place(finding)
                tally.overrule(
                    finding, tally.count(finding), place_of(max(offset - self.place.offset, 0)).offset, line
                )
        if found := vendor_characters(encoding).intersection(text):
            self.vendor_characters.setdefault(encoding, set()).update(found)
            had = before.count(scan.VENDOR_CHARACTER)
            first = (
                Place(*before.place(scan.VENDOR_CHARACTER))
                if had
                else place_of(min(map(utf8.find, map(str.encode, found))))
            )
            tally.overrule(scan.VENDOR_CHARACTER, had + sum(map(text.count, found)), *first)
        tally.padding_offset += len(self.piece) - len(utf8)
        tally.offset = self.size

    def place_new_values(self) -> None:
        """Keeps the first place of each byte value, and beyond the sample the line around it."""
        if self.counts.different == self._values_placed:
            return
        self._values_placed = self.counts.different
        is_ebcdic = self.layout and self.layout.kind == "ebcdic"
        view = ebcdic.view_of(self.piece) if is_ebcdic else self.piece
        for value in self.counts.present():
            if value not in self._first_places:
                index = self.piece.index(value)
                place = self._first_places[value] = place_in(view, self.place, index)
                if place.offset >= SAMPLE_SIZE and view[index] > 0x7F and (is_ebcdic or not self.layout):
                    self._keep_passage(view, index, place.line)

    def _keep_passage(self, view: bytes, index: int, line: int) -> None:
        """Keeps the line around `index`, or that stretch of a long one. It starts between characters."""
        earliest = max(index - _PASSAGE_REACH, 0)
        start = max(view.rfind(b"\n", 0, index), view.rfind(b"\r", 0, index)) + 1
        # A character ends at a byte that is never a trail byte, and at the second of two ASCII bytes.
        if border := _LAST_BORDER.match(view, start, max(earliest, start)):
            start = border.end()
        end = index + len(view[index : index + _PASSAGE_REACH].splitlines()[0])
        if self.passages and self.passages[-1][0].offset == self.place.offset + start:
            end = max(end, start + len(self.passages.pop()[1]))
        self.passages.append((Place(self.place.offset + start, line), self.piece[start:end]))

    def first_of(self, values: Iterable[int]) -> Place:
        """The first place of any of these bytes, all of which occur."""
        if self._first_places:
            self.place_new_values()
            return min(self._first_places[value] for value in values)
        view = ebcdic.view_of(self.piece) if self.layout and self.layout.kind == "ebcdic" else self.piece
        return place_in(view, self.place, min(map(self.piece.find, values)))
