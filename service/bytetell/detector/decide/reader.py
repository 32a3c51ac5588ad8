"""Reads an input block by block: hands each piece to the facts, and its words to their stream."""

from collections.abc import Callable
from typing import NamedTuple

from bytetell.detector import ebcdic
from bytetell.detector.decide import pieces
from bytetell.detector.decide.controls import is_binary_block
from bytetell.detector.decide.escapes import EIGHT_BIT, find_escapes
from bytetell.detector.decide.layout import Layout
from bytetell.detector.decide.naming import SUPERSETS
from bytetell.detector.decide.pieces import Piece, has_jis_escape
from bytetell.detector.decide.priors import Priors
from bytetell.detector.decide.readings import PAGES
from bytetell.detector.decide.tracks import Stream, Track
from bytetell.detector.decide.unescaped import UnescapedText
from bytetell.detector.facts import Facts, Place, place_in
from bytetell.detector.model import chance_of
from bytetell.encodings.catalogue import ASCII, UTF8, Encoding
from bytetell.kernel.counts import after_high, count_high, high_values, line_ends, skip_ascii
from bytetell.kernel.scan import ERROR
from bytetell.kernel.shares import Extent, divide_lines

_MULTI_BYTE = [UTF8, *(page for page in PAGES if page.kind == "multi")]
_UNSETTLED_PIECES = 16  # with high bytes, for which every multi-byte tally is kept while the words are few
_SETTLING_BYTES = 48  # above 7F

Key = tuple[Encoding | None, Encoding | None]  # of a stream: its layout, and its label in a mailbox


class Record(NamedTuple):
    """How a piece was read: in which stream, and there in one track or with a label for each word.

    A piece of plain ASCII has no labels.
    """

    size: int
    stream: Key
    labels: bytes


Recorder = Callable[[Record], object]


class Reader:
    """`layout` is that of the input's start."""

    escape_chance = 1.0  # that the escapes and shifts which it found are read as they were meant
    _open: Encoding | None = None  # what the last piece is mostly in, until it is closed
    _unsettled = 0
    first_text = b""  # of a layout, as its words are read
    _last: Extent | None = None

    def __init__(self, facts: Facts, priors: Priors, layout: Layout, record: Recorder) -> None:
        self.facts, self.priors, self._unit, self._record = facts, priors, layout.encoding, record
        self._twins = layout.twins
        self.streams: dict[Key, Stream] = {}
        self.extents: dict[Track | Encoding, Extent] = {}  # of bytewise tracks, and of other layouts
        self.plain = Extent()  # bytewise pieces that are all ASCII
        self.unescaped = UnescapedText(priors)

    @property
    def layouts(self) -> set[Encoding | None]:
        return {layout for layout, _ in self.streams}

    def cut(self, block: bytes) -> list[Piece]:
        is_named, unit = self.priors.options.encoding, self._unit
        keeps_unit = unit and (unit.kind != "escape" or is_named or unit in EIGHT_BIT)
        found = pieces.by_code_unit(block, unit if keeps_unit else None, self.priors)
        is_mail = self.priors.hints.is_mail
        if is_named or not (is_mail or pieces.ESC in block):
            return found
        return [
            p
            for piece in found
            for p in ([piece] if piece.unit else pieces.by_escapes_and_labels(piece.data, is_mail))
        ]

    def read_block(self, block: bytes, *, is_last: bool, expected: Encoding | None = None) -> int:
        """Returns how many bytes it took. `expected` says where characters end, until a track does."""
        found = self.cut(block)
        if not is_last:
            data, unit, label = found.pop()
            bytewise = self._open or expected
            if len(data) > len(block) // 2 or not found:
                end = pieces.safe_end(data, unit or (bytewise if bytewise and bytewise.unit == 1 else None))
                found.append(Piece(data[:end], unit, label))
        self.read_pieces(found, is_last=is_last)
        return sum(len(piece.data) for piece in found)

    def read_pieces(self, found: list[Piece], *, is_last: bool) -> None:
        if len(found) > 2:
            self._foresee(found)
        for number, piece in enumerate(found, 1):
            if self._open:
                self.facts.advance(self._open, self._worth_a_tally())
            self.facts.take(piece.data, is_last=is_last and number == len(found))
            self.read_piece(piece)

    def _foresee(self, found: list[Piece]) -> None:
        """Shows each bytewise stream all of its pieces of a block at once."""
        by_key: dict[Key, list[bytes]] = {}
        for data, unit, label in found:
            if not unit and not data.isascii() and not has_jis_escape(data) and 0 not in data:
                by_key.setdefault(self._key(None, label), []).append(data)
        for key, own in by_key.items():
            self._stream(key).foresee(own, is_open=not self.facts.complete)

    def _key(self, unit: Encoding | None, label: Encoding | None) -> Key:
        return unit, label if label and not unit and self.priors.options.allows(label) else None

    def _stream(self, key: Key) -> Stream:
        return self.streams.get(key) or self.streams.setdefault(key, Stream(self.priors.for_piece(*key)))

    def _worth_a_tally(self) -> list[Encoding]:
        """The encodings that may still win, and count characters otherwise than the last piece's does."""
        if self.facts.layout:
            return []
        tracks = [t for (layout, _), stream in self.streams.items() if not layout for t in stream.tracks]
        kept = [track.reading.encoding for track in tracks if track.reading.encoding.kind != "single"][:1]
        kept += [SUPERSETS[e] for e in kept if e in SUPERSETS and self.facts.tally(e).count(ERROR)]
        self._unsettled += self.facts.piece_high_bytes > 0
        if tracks and tracks[0].reading.encoding is not UTF8 and self._unsettled <= _UNSETTLED_PIECES:
            return [ASCII, *(_MULTI_BYTE if self.facts.counts.high_bytes < _SETTLING_BYTES else kept)]
        return kept

    def read_piece(self, piece: Piece, *, is_whole: bool = False) -> None:
        """Follows the piece that the facts have just taken. If it `is_whole`, the input has no other."""
        facts, (data, unit, label) = self.facts, piece
        high_bytes, values = facts.piece_high_bytes, facts.counts.high_values
        if not unit and not self.priors.options.encoding and (not high_bytes or has_jis_escape(data)):
            unit = self._escapes()
        if unit and any(twin.decode(data) != unit.decode(data) for twin in self._twins):
            self.escape_chance = 1 / (1 + len(self._twins))
        facts.layout = self._unit = unit
        key = self._key(unit, label)
        stream = self._stream(key)
        if unit:
            data = self._bytewise(data, unit)
            high_bytes, values = count_high(data), high_values(data)
            self.first_text = self.first_text or data
        labels = b""
        if high_bytes and stream.tracks and not unit and is_binary_block(data, facts):
            stream.latest, labels = None, b"\0"
        elif high_bytes:
            place = Place(-len(data), facts.place.line) if unit else facts.place
            labels = stream.follow(
                data, values, high_bytes, place, is_whole=is_whole, is_open=not facts.complete
            )
        if unit:
            self._relocate(stream, data, unit)
        self._record(Record(len(piece.data), key, labels))
        if self.unescaped.wants(data):
            encodings = {unit} if unit else {stream.tracks[label].reading.encoding for label in set(labels)}
            only = None if len(encodings) > 1 else next(iter(encodings), UTF8)
            opening = self.first_text or facts.sample
            self.unescaped.follow(data, facts.place, only, opening, ends=is_whole and facts.complete)
        if not is_whole or stream.latest or self.priors.options.encoding:
            self._take_up(stream, unit, data, labels)

    def _bytewise(self, data: bytes, layout: Encoding) -> bytes:
        """Text in a layout, with ASCII where ASCII has it."""
        if layout.kind == "ebcdic":
            return ebcdic.view_of(ebcdic.without_packed_fields(data))
        return (
            self.facts.escaped(layout)[0] if layout.kind == "escape" else layout.decoding.transcode(data).utf8
        )

    def _escapes(self) -> Encoding | None:
        """Once escapes are known, the ASCII that follows is theirs too."""
        known = next((unit for unit, _ in self.streams if unit and unit.kind == "escape"), None)
        if (
            known
            and not self.facts.piece_high_bytes
            and (known is self._unit or has_jis_escape(self.facts.piece))
        ):
            return known
        found = find_escapes(self.facts, self.priors)
        if not found or (found[1] < float("inf") and self.facts.counts.high_bytes):
            return None
        self.escape_chance = chance_of(found[1])
        return found[0]

    def _relocate(self, stream: Stream, utf8: bytes, layout: Encoding) -> None:
        """Places in text that was turned into UTF-8 count back from its end, until they are given here."""

        def in_input(place: Place | None) -> Place | None:
            if not place or place.offset >= 0:
                return place
            before = utf8[: len(utf8) + place.offset].decode(errors="ignore")
            size = len(utf8) + place.offset  # exact for EBCDIC, and near for escapes
            size = len(layout.encode(before)) if layout.kind == "wide" else min(size, len(self.facts.piece))
            return Place(self.facts.place.offset + size, place.line)

        for track in stream.tracks:
            track.first, track.first_change = in_input(track.first), in_input(track.first_change)

    def _take_up(self, stream: Stream, layout: Encoding | None, data: bytes, labels: bytes) -> None:
        """Adds the piece's bytes and lines to the extents of its tracks, or of its layout."""
        facts, (offset, line) = self.facts, self.facts.place
        if layout or not labels:
            tally = facts.tally(layout or ASCII) if layout or not self._open else None
            extent = self.extents.setdefault(layout, Extent()) if layout else self.plain
            body = len(data) - 1 - data.endswith(b"\r\n")  # the last line's ending starts no line
            ended = tally.ended_lines + tally.has_open_line() if tally else line + line_ends(data, body)
            extent.add(offset, offset + len(facts.piece), line, max(ended, line), False)
            self._last = extent if layout else self._last
            self._open = layout or (
                self._open if self._open and self._open.unit == 1 and self._open.kind != "escape" else ASCII
            )
            return
        firsts: dict[Encoding, Track] = {}  # the readings of one encoding share their lines
        owners = [firsts.setdefault(track.reading.encoding, track) for track in stream.tracks]
        extents = [self.extents.setdefault(track, Extent()) for track in owners]
        if stream.latest:
            words, first, _ = stream.latest
            # The lines are counted from the end of the digest's last word.
            lead = words.block[words.place(first - 1)[1] : -len(data)] if first else b""
            offset, line = offset - len(lead), line - line_ends(lead, len(lead))
            self._last = divide_lines(*stream.latest, extents, self._last, offset, line)
            self._open = max(stream.tracks, key=lambda track: track.high_bytes).reading.encoding
            return
        extent, first, last = extents[labels[0]], skip_ascii(data), after_high(data)
        start = max(data.rfind(b"\n", 0, first), data.rfind(b"\r", 0, first)) + 1
        end = last + len(next(iter(data[last:].splitlines(keepends=True)[:1]), b""))
        first_line, last_line = (place_in(data, facts.place, at).line for at in (first, last - 1))
        extent.add(offset + start, offset + end, first_line, last_line, extent is self._last)
        self._last, self._open = extent, stream.tracks[labels[0]].reading.encoding
