"""The full scan: reads an input once, in constant memory, and gathers what the decision needs."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from bytetell.detector.catalogue import ASCII, CATALOGUE, UTF8, Encoding
from bytetell.detector.equivalence import differing
from bytetell.detector.escapes import find_escapes
from bytetell.detector.evidence import SAMPLE_SIZE, Evidence, tallied_as
from bytetell.detector.tally import Place, Tally, ascii_twins, line_at
from bytetell.detector.utf8 import find_sequences, find_utf8_line

BLOCK_SIZE = 4 * SAMPLE_SIZE  # large enough that the cost of a NumPy call no longer counts

_DOUBLE_BYTE = [encoding for encoding in CATALOGUE if encoding.kind == "multi"]
_PASSAGE_REACH = 200
_PASSAGES_AT_ONCE = 12
# A double-byte encoding that the evidence so far is against is dropped after this many high bytes.
_ENOUGH_HIGH_BYTES = 256
# UTF-8 is dropped after this many errors, if they outnumber its characters.
_HOPELESS_ERRORS = 16_384


def blocks_of(chunks: Iterable[bytes], layout: Encoding) -> Iterator[bytes]:
    """Cuts where the bytes alone say, so that chunking cannot matter: after a line if possible."""
    line_feed, carriage_return = layout.encode("\n"), layout.encode("\r")
    waiting: list[bytes] = []
    size = 0
    for chunk in chunks:
        waiting.append(chunk)
        size += len(chunk)
        if size < BLOCK_SIZE:
            continue
        data, start = b"".join(waiting), 0
        while size - start >= BLOCK_SIZE:
            end = start + BLOCK_SIZE
            if layout.unit == 1 and (last := data.rfind(line_feed, start + SAMPLE_SIZE, end)) >= 0:
                end = last + 1
            elif data.endswith(carriage_return, start, end):
                end -= layout.unit
            yield data[start:end]
            start = end
        waiting, size = [data[start:]], size - start
    if size:
        yield b"".join(waiting)


def _count_bytes(block: bytes) -> NDArray[np.intp]:
    """Counting pairs of bytes takes half the steps."""
    pairs = np.bincount(np.frombuffer(block, np.uint16, len(block) // 2), minlength=1 << 16).reshape(256, 256)
    counts: NDArray[np.intp] = pairs.sum(0) + pairs.sum(1)
    counts[block[-1]] += len(block) % 2
    return counts


class Survey(Evidence):
    """Evidence of a whole input. Its `body` is a digest: the first block, and passages from the others.

    The sample settles the layout. Every encoding that may yet win in it has its own running tally.
    """

    def __init__(self, sample: Evidence, layout: Encoding, only: Encoding | None) -> None:
        super().__init__(b"", None, complete=True)
        self.marks, self.start, self.size = sample.marks, sample.start, sample.start
        self._layout = tallied_as(layout) if layout.kind in ("wide", "ebcdic") else ASCII
        self._tallies = {e: Tally(e, self.start) for e in (ASCII, self._layout, tallied_as(only or ASCII))}
        self._is_open = self._layout is ASCII and not only  # whether more encodings may join
        self._first_places: dict[int, Place] = {}
        self._high_bytes_digested = 0
        self._utf8_line = None
        self.turn: Place | None = None  # the first byte beyond the sample that is not plain ASCII

    def can_tally(self, encoding: Encoding) -> bool:
        return tallied_as(encoding) in self._tallies

    def may_be_utf8(self) -> bool:
        return UTF8 in self._tallies

    def first_of(self, values: Iterable[int], encoding: Encoding) -> Place:
        return min(self._first_places[value] for value in values)

    def first_difference(self, one: Encoding | None, other: Encoding | None) -> Place | None:
        """The first place beyond the sample that the two read differently."""
        if one and other and one.has_table and other.has_table:
            places = map(self._first_places.__getitem__, differing(one, other, self.values))
            return min((place for place in places if place.offset >= SAMPLE_SIZE), default=self.turn)
        if one is UTF8 and self.can_tally(UTF8) and self.errors(UTF8):
            return self.tally(UTF8).place("error")
        if not other and self.tally(ASCII).counts.get("control"):
            return self.tally(ASCII).place("control")
        return self.turn

    def add(self, block: bytes) -> None:
        start = Place(
            self.size, self._tallies[self._layout if self._layout.has_table else ASCII].ended_lines + 1
        )
        is_ascii = block.isascii()
        if self._is_open and not self.high_bytes:
            self._admit(block, start, is_ascii)
        plain = self._tallies[ASCII].add(block)
        for encoding, tally in self._tallies.items():
            if encoding is not ASCII:
                tally.add(block, plain if is_ascii and encoding.kind in ("utf8", "multi") else None)
        if is_ascii and self.body and self._layout is ASCII:
            # Only the controls matter, and the few ASCII bytes that some encodings read differently.
            counts = np.bincount(np.frombuffer(plain.others, np.uint8), minlength=256)
            counts[[10, 13]] = plain.lf + plain.crlf, plain.cr + plain.crlf
            counts[[byte for byte in b"%\\~" if byte in block]] = 1
        else:
            counts = _count_bytes(block)
        self._note_bytes(block, start, counts)
        self.size += len(block)

    def _admit(self, block: bytes, start: Place, is_ascii: bool) -> None:
        """Until now all was ASCII, so an encoding that joins takes over that tally."""
        joining = [UTF8, *_DOUBLE_BYTE]
        if is_ascii:
            joining = []
            for index, family in find_escapes(block, with_utf7=not self.body):
                if family[0] not in self._tallies:
                    joining += family
                    self._keep_passage(block, start, index)
                    self.turn = (
                        self._place_in(block, start, index)
                        if start.offset + index >= SAMPLE_SIZE
                        else self.turn
                    )
        else:
            self._tallies, self.turn = {ASCII: self._tallies[ASCII]}, None
        self._tallies |= {encoding: self._tallies[ASCII].continued_as(encoding) for encoding in joining}

    def _place_in(self, block: bytes, start: Place, index: int) -> Place:
        data = block[:index].translate(ascii_twins(self._layout)) if self._layout.kind == "ebcdic" else block
        return Place(start.offset + index, start.line + line_at(data, index))

    def _note_bytes(self, block: bytes, start: Place, counts: NDArray[np.intp]) -> None:
        new_values = ((counts > 0) > (self.counts > 0)).nonzero()[0].tolist()
        self.counts += counts
        self.count_list = self.counts.tolist()
        self.high_values = sorted(self.high_values + [value for value in new_values if value > 0x7F])
        high_bytes = int(counts[0x80:].sum())
        self.high_bytes += high_bytes
        indexes = sorted((block.find(value), value) for value in new_values)
        self._first_places |= {value: self._place_in(block, start, index) for index, value in indexes}
        if high_bytes and self._layout is ASCII:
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
                self.turn = self._place_in(block, start, int(beyond[0]))
            if is_due:
                self._high_bytes_digested, kept_to = self.high_bytes, 0
                for index in highs[:: len(highs) // _PASSAGES_AT_ONCE + 1].tolist():
                    kept_to = kept_to if index < kept_to else self._keep_passage(block, start, index)
        if not self._utf8_line and (index := find_utf8_line(block, find_sequences(block)[0])) is not None:
            self._utf8_line = self._place_in(block, start, index)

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
            known = self._place_in(block, start, index).line, passage
            if known not in self.passages:
                self.passages = sorted([*self.passages, known])
                self.body = self.body and self.body + line_feed + passage + line_feed
        return end + 1

    def drop_all_but(self, plausible: set[Encoding]) -> None:
        self._tallies = {
            e: tally for e, tally in self._tallies.items() if e.kind != "multi" or e in plausible
        }

    def has_rivals_to_drop(self) -> bool:
        return (
            self._is_open
            and self.high_bytes >= _ENOUGH_HIGH_BYTES
            and any(e.kind == "multi" for e in self._tallies)
        )

    def drop_hopeless(self) -> None:
        for encoding, tally in list(self._tallies.items()):
            errors = tally.counts.get("error", 0)
            is_hopeless = errors > _HOPELESS_ERRORS and 2 * errors > tally.beyond_ascii
            if self._is_open and (is_hopeless or len(tally.pending) > BLOCK_SIZE):
                del self._tallies[encoding]

    def finish(self) -> None:
        for tally in self._tallies.values():
            tally.finish()
