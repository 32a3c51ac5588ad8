"""Reads an input block by block: hands each piece to the facts, and its words to a path finder."""

from collections.abc import Callable
from typing import NamedTuple

from bytetell.detector import ebcdic
from bytetell.detector.decide import pieces
from bytetell.detector.decide.chains import Chain, chain_of
from bytetell.detector.decide.controls import CONTROLS
from bytetell.detector.decide.escapes import find_escapes
from bytetell.detector.decide.guess import chance_of
from bytetell.detector.decide.parts.finder import PathFinder
from bytetell.detector.decide.parts.tracks import Extent, Track
from bytetell.detector.decide.pieces import Piece
from bytetell.detector.decide.priors import PAGES, Field, Priors
from bytetell.detector.facts import Facts, Place
from bytetell.detector.model import numbers
from bytetell.encodings.catalogue import ASCII, UTF8, Encoding
from bytetell.kernel.counts import count_high, high_values, skip_ascii
from bytetell.kernel.reading import sound_words
from bytetell.kernel.words import Words

_MULTI_BYTE = [UTF8, *(page for page in PAGES if page.kind == "multi")]
_UNSETTLED_PIECES = 16  # with high bytes, for which every multi-byte tally is kept while the words are few
_SETTLING_BYTES = 48  # of distinct words
_GLANCE = 24  # bytes that show most legacy text not to be UTF-8
_RARE_LEADS = 0xC4, 0xDF  # of two-byte sequences beyond Latin-1
# By custom, in legal load files, advertising logs and the exports of data warehouses.
_DELIMITING_LETTERS = "þÿçÇ§¦¬".encode("cp1252")
DELIMITER_STAND_IN = b"\x1f"


class Record(NamedTuple):
    """How a piece was read: in which layout, and there in one track or with a label for each word."""

    size: int
    layout: Encoding | None
    track: int
    labels: bytes
    is_delimited: bool = False  # the labels are of the words between delimiting letters


Recorder = Callable[[Record], object]


class Reader:
    """`layout` is that of the input's start: None for bytewise text."""

    escape_chance = 1.0  # that the escapes which it found are meant
    _open: tuple[Extent | None, Encoding] | None = None  # the last piece: who has all of it, and its reading
    _unsettled = 0

    def __init__(self, facts: Facts, priors: Priors, layout: Encoding | None, record: Recorder) -> None:
        self.facts, self.priors, self._unit, self._record = facts, priors, layout, record
        self.scorer = priors.knowledge.scorer()
        self.finders: dict[Encoding | None, PathFinder] = {}
        self.plain = Extent()  # bytewise pieces that are all ASCII

    def cut(self, block: bytes) -> list[Piece]:
        unit = (
            self._unit
            if self._unit and (self._unit.kind != "escape" or self.priors.options.encoding)
            else None
        )
        found = pieces.by_code_unit(block, unit, self.priors)
        if self.priors.options.encoding or not (self.priors.hints.is_mail or b"\x1b" in block):
            return found
        is_mail = self.priors.hints.is_mail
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
            finder = self.finders.get(None)
            bytewise = finder.current.chain.encoding if finder and finder.tracks else expected
            if len(data) > len(block) // 2 or not found:
                found.append(
                    Piece(
                        data[
                            : pieces.safe_end(
                                data, unit or (bytewise if bytewise and bytewise.unit == 1 else None)
                            )
                        ],
                        unit,
                        label,
                    )
                )
        self.read_pieces(found, is_last=is_last)
        return sum(len(piece.data) for piece in found)

    def read_pieces(self, found: list[Piece], *, is_last: bool) -> None:
        for number, piece in enumerate(found, 1):
            self.close_piece()
            self.facts.take(piece.data, is_last=is_last and number == len(found))
            self.read_piece(piece)

    def close_piece(self, *, is_last: bool = False) -> None:
        """Counts the last piece's lines for whoever has all of it."""
        if not self._open:
            return
        facts, (extent, encoding) = self.facts, self._open
        if extent is not None:
            tally = facts.tally(encoding)
            lines = facts.place.line, max(tally.ended_lines + tally.has_open_line(), facts.place.line)
            extent.add(facts.place.offset, len(facts.piece), [lines])
        self._open = None
        if not is_last:
            facts.advance(encoding, self._worth_a_tally(encoding))

    @property
    def last_encoding(self) -> Encoding | None:
        return self._open[1] if self._open else None

    def _worth_a_tally(self, encoding: Encoding) -> list[Encoding]:
        """The encodings that may still win, and count characters otherwise than `encoding` does."""
        finder = self.finders.get(None)
        if self.facts.layout or not finder or not finder.tracks:
            return []
        first = finder.tracks[0]
        self._unsettled += self.facts.piece_high_bytes > 0
        kept = [track.chain.encoding for track in finder.tracks if track.chain.encoding.kind != "single"][:1]
        if first.opinion and first.chain.encoding is not UTF8 and self._unsettled <= _UNSETTLED_PIECES:
            weighed = max(first.opinion.guess.length, sum(map(len, first.digest.excerpts[:_SETTLING_BYTES])))
            return [ASCII, *(_MULTI_BYTE if weighed < _SETTLING_BYTES else kept)]
        return kept

    def read_piece(self, piece: Piece) -> None:
        """Follows the piece that the facts have just taken."""
        facts, unit = self.facts, piece.unit
        high_bytes = facts.piece_high_bytes
        if not unit and not high_bytes and not self.priors.options.encoding:
            unit = self._escapes()
        facts.layout = self._unit = unit
        if not unit:
            data = piece.data
        elif unit.kind == "ebcdic":
            data = ebcdic.view_of(ebcdic.without_packed_fields(piece.data))
        else:
            data = (
                facts.escaped(unit)[0] if unit.kind == "escape" else unit.decoding.transcode(piece.data).utf8
            )
        finder = self.finders.get(unit)
        if not finder:
            is_searched = not unit or unit.kind == "wide"
            finder = self.finders[unit] = PathFinder(
                self.scorer, self.priors, is_bytewise=not unit, is_searched=is_searched
            )
        if not unit and not high_bytes:
            self._open = self.plain, finder.current.chain.encoding if finder.tracks else ASCII
            self._record(Record(len(piece.data), None, -1, b""))
            return
        if unit:
            high_bytes = count_high(data)
        self._follow(finder, piece, unit, data, high_bytes)

    def _escapes(self) -> Encoding | None:
        """Once escapes are known, the ASCII that follows is theirs too."""
        known = next((unit for unit in self.finders if unit and unit.kind == "escape"), None)
        if known and (known is self._unit or b"\x1b$" in self.facts.piece):
            return known
        found = find_escapes(self.facts, self.priors)
        if not found or (found[1] < float("inf") and self.facts.counts.high_bytes):
            return None
        self.escape_chance = chance_of(found[1])
        return found[0]

    def _follow(
        self, finder: PathFinder, piece: Piece, unit: Encoding | None, data: bytes, high_bytes: int
    ) -> None:
        facts = self.facts
        is_utf8 = bool(unit) or self._is_utf8(data)
        words = screen = None
        if (
            (letter := self.priors.hints.delimiter)
            and not unit
            and not is_utf8
            and DELIMITER_STAND_IN not in data
        ):
            data = data.replace(letter, DELIMITER_STAND_IN)  # it says nothing of the language
        if piece.label and self.priors.options.allows(piece.label):
            finder.expect(piece.label)
        if not finder.tracks:
            words = Words(data, not facts.complete)
            field, chain = self._first_field(unit, words, is_utf8)
            values = high_values(data) if unit else facts.counts.high_values
            screen = finder.begin(words, field, high_bytes, values, chain)
            finder.tracks[0].is_fixed = bool(unit and unit.kind != "ebcdic") or bool(
                self.priors.options.encoding
            )
        if data.isascii() or (not unit and self._is_noise(piece.data)):
            outcome: Track | bytes = finder.current.take_all(high_bytes)
        else:
            place = Place(-len(data), facts.place.line) if unit else facts.place
            outcome = finder.follow(data, place, high_bytes, words, screen, is_utf8)
            if unit and unit.kind == "wide":
                finder.relocate(data, facts.place, unit)
        if isinstance(outcome, Track) or unit:
            track = outcome if isinstance(outcome, Track) else finder.tracks[0]
            self._open = track.extent, unit or track.chain.encoding
        else:
            self._open = None, max(finder.tracks, key=lambda track: track.high_bytes).chain.encoding
        if isinstance(outcome, Track):
            self._record(Record(len(piece.data), unit, finder.tracks.index(outcome), b""))
        else:
            self._record(Record(len(piece.data), unit, 0, outcome, data != piece.data and not unit))

    def _is_noise(self, data: bytes) -> bool:
        """Binary data has no words to find. The contract's rule will judge the input as a whole."""
        limit = numbers.MOST_CONTROLS * len(data)
        return (
            self.facts.counts.count(CONTROLS[4:20]) > limit
            and len(set(data).intersection(CONTROLS)) > len(CONTROLS) // 2
        )

    def _is_utf8(self, data: bytes) -> bool:
        at = skip_ascii(data)
        if UTF8.decoding.transcode(data[at : at + _GLANCE], False).bad_places:
            return False
        is_cut = self.facts.complete and self.facts.tally(UTF8).pending
        return not self.facts.new_errors(UTF8) and not is_cut

    def _first_field(self, unit: Encoding | None, words: Words, is_utf8: bool) -> tuple[Field, Chain | None]:
        """The candidates for the first track, and its reading if that needs no guess."""
        priors, facts = self.priors, self.facts
        known = priors.options.encoding or (unit if unit and unit.kind != "ebcdic" else None)
        marked = priors.hints.marked
        if not known and unit:
            return priors.ebcdic_pages, None
        if not known and marked in priors.preferred and marked.unit == 1 and not facts.new_errors(marked):
            known = marked
        if not known and priors.options.allows(UTF8):
            known = UTF8 if (not self._may_be_accident() if is_utf8 else _is_mostly_utf8(words)) else None
        if not known:
            return priors.pages if priors.hints.delimiter and not is_utf8 else priors.pages_and_utf8, None
        chain = chain_of(known)
        return priors.only(known, chain.reading), chain

    def _may_be_accident(self) -> bool:
        """One valid sequence can be, as in `KSIĘŻYK` in ISO 8859-2, and so can its repeats down a column."""
        if self.facts.tally(UTF8).pending:
            return False
        values, count = self.facts.counts.high_values, self.facts.tally(UTF8).beyond_ascii
        return count == 1 or (len(values) == 2 and _RARE_LEADS[0] <= values[1] <= _RARE_LEADS[1])


def _is_mostly_utf8(words: Words) -> bool:
    """Then the search starts from UTF-8, however odd its text, and finds a page for the other words."""
    valid, tried = sound_words(words, chain_of(UTF8).reading, numbers.FIRST_WORDS)
    return 2 * valid > tried + 1


def delimiting_letter(sample: bytes) -> bytes | None:
    """A letter that the first lines all have equally often, and the first beside no other byte above 7F."""
    head = sample[:2048]
    for letter in _DELIMITING_LETTERS:
        if letter in head:
            first, *others = head.splitlines()[:4]
            count = first.count(letter)
            is_alone = count_high(first) == count
            if (
                count > 1
                and is_alone
                and others
                and all(line.count(letter) == count for line in others[:-1] or others)
            ):
                return bytes([letter])
    return None
