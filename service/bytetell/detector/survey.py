"""The full scan: reads an input once, in constant memory, and gathers what the decision needs."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from bytetell.detector.blocks import BLOCK_SIZE, count_bytes
from bytetell.detector.decide.escapes import find_escapes
from bytetell.detector.evidence import LEAST_UTF8_SHARE, SAMPLE_SIZE, Evidence, are_zeros_crowded, tallied_as
from bytetell.detector.lines import Stretch
from bytetell.detector.tally import Place, Tally, place_in
from bytetell.detector.utf8 import find_sequences, find_utf8_line
from bytetell.encodings.catalogue import ASCII, CATALOGUE, UTF8, Encoding
from bytetell.encodings.equivalence import differing

_DOUBLE_BYTE = [encoding for encoding in CATALOGUE if encoding.kind == "multi"]
_PASSAGE_REACH = 200
_PASSAGES_AT_ONCE = 12
# An encoding with this many errors, and more than one in twenty characters, is not worth decoding.
_HOPELESS_ERRORS, _HOPELESS_SHARE = 4096, 0.05


class Survey(Evidence):
    """Evidence of a whole input. Its `body` is a digest: the first block, and passages from the others.

    The sample settles the layout. Every encoding that may yet win in it has its own running tally.
    """

    def __init__(self, sample: Evidence, layout: Encoding, only: Encoding | None) -> None:
        super().__init__(b"", None, complete=True)
        self.marks, self.start, self.size = sample.marks, sample.start, sample.start
        self._layout = tallied_as(layout)
        self._tallies = {e: Tally(e, self.start) for e in (ASCII, self._layout, tallied_as(only or ASCII))}
        self._is_open = self._layout is ASCII and not only  # whether more encodings may join
        self._first_places: dict[int, Place] = {}
        self._high_bytes_digested = 0
        self._utf8_line = None
        self._has_crowded_zeros = False
        self.turn: Place | None = None  # the first byte beyond the sample that is not plain ASCII

    def can_tally(self, encoding: Encoding) -> bool:
        return tallied_as(encoding) in self._tallies

    def may_be_utf8(self) -> bool:
        return UTF8 in self._tallies

    def has_crowded_zeros(self) -> bool:
        return self._has_crowded_zeros

    def ruled_out(self) -> frozenset[Encoding]:
        return frozenset(e for e in _DOUBLE_BYTE if self.high_bytes and e not in self._tallies)

    def first_of(self, values: Iterable[int], encoding: Encoding) -> Place:
        return min(self._first_places[value] for value in values)

    def first_difference(self, one: Encoding | None, other: Encoding | None) -> Place | None:
        """The first place beyond the sample that the two read differently."""
        if one and other and one.has_table and other.has_table:
            places = map(self._first_places.__getitem__, differing(one, other, self.values))
            return min((place for place in places if place.offset >= SAMPLE_SIZE), default=self.turn)
        if one and self.can_tally(one) and self.errors(one):
            return self.tally(one).place("error")
        if not other and "control" in self.tally(ASCII).counts:
            return self.tally(ASCII).place("control")
        return self.turn

    def add(self, block: bytes) -> None:
        start = Place(
            self.size, self._tallies[self._layout if self._layout.has_table else ASCII].ended_lines + 1
        )
        is_ascii = block.isascii()
        if self._is_open and not self.high_bytes:
            self._admit(block, start, is_ascii)
        zeros_before = self._tallies[ASCII].trailing_zeros
        plain = self._tallies[ASCII].add(block)
        if is_ascii and self.body and self._layout is ASCII:
            # Only the controls matter, and the few ASCII bytes that some encodings read differently.
            counts = np.bincount(np.frombuffer(plain.others, np.uint8), minlength=256)
            counts[[10, 13]] = plain.lf + plain.crlf, plain.cr + plain.crlf
            counts[[byte for byte in b"%+\\~" if byte in block]] = 1
        else:
            counts = count_bytes(block)
        high_bytes = int(counts[0x80:].sum())
        self._sequences = find_sequences(block) if high_bytes and self._layout is ASCII else ([], 0)
        for encoding, tally in list(self._tallies.items()):
            if encoding is not ASCII:
                self._advance(tally, block, plain, high_bytes)
        if counts[0] and not self._has_crowded_zeros:
            self._has_crowded_zeros = are_zeros_crowded(block)
        self._has_crowded_zeros |= zeros_before > 1 and len(plain.padding) < len(block)
        self._note_bytes(block, start, counts)
        self.size += len(block)

    def _advance(self, tally: Tally, block: bytes, plain: Stretch, high_bytes: int) -> None:
        errors, encoding = tally.counts.get("error", 0), tally.encoding
        is_hopeless = self._is_open and errors > max(_HOPELESS_ERRORS, _HOPELESS_SHARE * tally.beyond_ascii)
        if not high_bytes and encoding.kind in ("utf8", "multi"):
            tally.add(block, plain)
        elif is_hopeless and encoding is UTF8:
            # It is never dropped, since a file may turn to UTF-8 for good. Decoding errors is slow, though.
            if self._utf8_sequences()[1] < LEAST_UTF8_SHARE * high_bytes:
                tally.add_unreadable(block, plain, high_bytes)
            else:
                tally.add(block)
        elif is_hopeless or (self._is_open and len(tally.pending) > BLOCK_SIZE):
            del self._tallies[encoding]
        else:
            tally.add(block)

    def _admit(self, block: bytes, start: Place, is_ascii: bool) -> None:
        """Until now all was ASCII, so an encoding that joins takes over that tally."""
        joining = [UTF8, *_DOUBLE_BYTE]
        if is_ascii:
            joining = []
            for index, family in find_escapes(block, with_utf7=not self.body):
                if family[0] not in self._tallies:
                    joining += family
                    self._keep_passage(block, start, index)
                    if start.offset + index >= SAMPLE_SIZE:
                        self.turn = place_in(block, start, index, self._layout)
        else:
            self._tallies, self.turn = {ASCII: self._tallies[ASCII]}, None
        self._tallies |= {encoding: self._tallies[ASCII].continued_as(encoding) for encoding in joining}

    def _note_bytes(self, block: bytes, start: Place, counts: NDArray[np.intp]) -> None:
        new_values = ((counts > 0) > (self.counts > 0)).nonzero()[0].tolist()
        self._set_counts(self.counts + counts)
        indexes = sorted((block.find(value), value) for value in new_values)
        self._first_places |= {value: place_in(block, start, index, self._layout) for index, value in indexes}
        if counts[0x80:].any() and self._layout is ASCII:
            self._note_high_bytes(block, start)
        kept_to = 0
        for index, value in indexes:
            if index >= kept_to and (value > 0x7F or self._layout.kind == "ebcdic"):
                kept_to = self._keep_passage(block, start, index)
        self.body = self.body or block

    def _note_high_bytes(self, block: bytes, start: Place) -> None:
        # Each time the high bytes have doubled, take some more of their words.
        is_due = self.high_bytes > 2 * self._high_bytes_digested
        if is_due or not self.turn:
            highs = (np.frombuffer(block, np.uint8) > 0x7F).nonzero()[0]
            if not self.turn and len(beyond := highs[highs >= SAMPLE_SIZE - start.offset]):
                self.turn = place_in(block, start, int(beyond[0]), self._layout)
            if is_due:
                self._high_bytes_digested, kept_to = self.high_bytes, 0
                for index in highs[:: len(highs) // _PASSAGES_AT_ONCE + 1].tolist():
                    if index >= kept_to:
                        kept_to = self._keep_passage(block, start, index)
        if not self._utf8_line and (index := find_utf8_line(block, self._utf8_sequences()[0])) is not None:
            self._utf8_line = place_in(block, start, index, self._layout)

    def _keep_passage(self, block: bytes, start: Place, index: int) -> int:
        """Adds the line around `index` to the digest, and returns where it ends."""
        line_feed = self._layout.encode("\n")
        earliest, latest = max(index - _PASSAGE_REACH, 0), index + _PASSAGE_REACH
        begin = (
            max(block.rfind(line_feed, earliest, index), block.rfind(b"\r", earliest, index), earliest - 1)
            + 1
        )
        end = min(
            found
            for found in (block.find(line_feed, index, latest), block.find(b"\r", index, latest), latest)
            if found >= 0
        )
        passage = block[begin:end]
        if start.offset + index >= SAMPLE_SIZE and self._layout.has_table:
            known = place_in(block, start, index, self._layout).line, passage
            if known not in self.passages:
                self.passages = sorted([*self.passages, known])
                self.body = self.body and self.body + line_feed + passage + line_feed
        return end + 1

    def drop_all_but(self, plausible: set[Encoding]) -> None:
        self._tallies = {
            e: tally for e, tally in self._tallies.items() if e.kind != "multi" or e in plausible
        }

    def has_rivals_to_drop(self) -> bool:
        return self._is_open and any(encoding.kind == "multi" for encoding in self._tallies)

    def finish(self) -> None:
        for tally in self._tallies.values():
            tally.finish()
