"""Counts an input's bytes, and the lines and oddities of its text. Both resume at any byte."""

from typing import Any, Final

from bytetell.kernel.decode import BAD, CESU_8, CUT, LENGTH_SHIFT, POINT, TWO, VENDOR, Decoding
from bytetell.kernel.space import ONE_LONG
from bytetell.kernel.types import (
    Buffer,
    Bytes,
    Flag,
    Int,
    Longs,
    Public,
    inlined,
    inner,
    native,
    nogil,
    unchecked,
)

# What a Tally finds.
LF: Final[Int] = 0
CRLF: Final[Int] = 1
CR: Final[Int] = 2
TAB: Final[Int] = 3
FORM_FEED: Final[Int] = 4
CONTROL: Final[Int] = 5
ERROR: Final[Int] = 6
WRITTEN_REPLACEMENT: Final[Int] = 7
INNER_MARK: Final[Int] = 8
VENDOR_CHARACTER: Final[Int] = 9
NUL_RUN: Final[Int] = 10  # two or more NULs, and then more text
FINDINGS: Final[Int] = 11

_LANES: Final[Int] = 4  # of counts, so that a run of one byte need not wait for its own count
_NO_COUNTS = ONE_LONG * (256 * _LANES)
_NO_FINDINGS = ONE_LONG * (3 * FINDINGS)


@inlined
@unchecked
def eight_bytes(data: Bytes, at: Int) -> Int:
    """The compiler makes one load of these. The caller has checked that all eight are there."""
    b0: Int = data[at]
    b1: Int = data[at + 1]
    b2: Int = data[at + 2]
    b3: Int = data[at + 3]
    b4: Int = data[at + 4]
    b5: Int = data[at + 5]
    b6: Int = data[at + 6]
    b7: Int = data[at + 7]
    return b0 | b1 << 8 | b2 << 16 | b3 << 24 | b4 << 32 | b5 << 40 | b6 << 48 | b7 << 56


@inlined
def _first_hit(hits: Int) -> Int:
    """Of eight bytes that are each 0 or 1, the index of the first 1. It saves a loop that is hard to predict."""
    indexes: Int = 0x0001020304050607
    return (hits & -hits) * indexes >> 56 & 7


@inlined
def skip_high(data: Bytes, at: Int) -> Int:
    """The next place of an ASCII byte, or the end."""
    ones: Int = 0x0101010101010101
    while 0 <= at <= len(data) - 8:
        hits: Int = ~eight_bytes(data, at) >> 7 & ones
        if hits:
            return at + _first_hit(hits)
        at += 8
    while at < len(data) and data[at] > 0x7F:
        at += 1
    return at


@inlined
def skip_plain(data: Bytes, at: Int, controls: Flag, high: Flag) -> Int:
    """The next place of a control, or of a byte above 7F, as asked; or the end. Eight bytes at a time."""
    end: Int = len(data)
    ones: Int = 0x0101010101010101
    while 0 <= at <= end - 8:
        eight: Int = eight_bytes(data, at)
        hits: Int = ((eight if high else 0) | ((eight - ones * 0x20) & ~eight if controls else 0)) >> 7 & ones
        if hits:
            return at + _first_hit(hits)
        at += 8
    while at < end and not (controls and data[at] < 0x20) and not (high and data[at] > 0x7F):
        at += 1
    return at


@inner
@unchecked
def _count(data: Bytes, counts: Longs) -> Int:
    """Adds to the first lane's counts. No byte can lead beyond the lanes."""
    if len(counts) < 256 * _LANES:
        raise IndexError
    shared: Int = len(data) - len(data) % _LANES if len(data) > 256 * _LANES else 0
    at: Int
    for at in range(0, shared, 4):
        counts[data[at]] += 1
        counts[256 + data[at + 1]] += 1
        counts[512 + data[at + 2]] += 1
        counts[768 + data[at + 3]] += 1
    for at in range(shared, len(data)):
        counts[data[at]] += 1
    for at in range(256, 256 * _LANES if shared else 0):
        counts[at & 0xFF] += counts[at]
        counts[at] = 0
    return 0


@native
class Counts:
    """How often each byte value occurs."""

    of: Longs
    size: Public[Int]
    high_bytes: Public[Int]
    different: Public[Int]  # values
    high_values: Public[bytes]  # those above 7F

    def __init__(self) -> None:
        self.of = _NO_COUNTS[:]
        self.size = self.high_bytes = self.different = 0
        self.high_values = b""

    def feed(self, data: Bytes) -> None:
        counts: Longs = self.of
        at: Int
        with nogil:
            _count(data, counts)
        self.size += len(data)
        self.high_bytes = self.different = 0
        for at in range(256):
            self.different += counts[at] > 0
            self.high_bytes += counts[at] if at > 0x7F else 0
        self.high_values = self.present(0x80)

    def count(self, values: bytes) -> int:
        total: Int = 0
        value: Int
        for value in values:
            total += self.of[value & 0xFF]  # C has these signed
        return total

    def among(self, values: bytes) -> bytes:
        """Those of these that occur."""
        value: Int
        return bytes([value & 0xFF for value in values if self.of[value & 0xFF]])

    def present(self, first: Int = 0) -> bytes:
        """The values that occur, from `first` on."""
        found = bytearray(257)
        values: Buffer = found
        count: Int = 0
        value: Int
        for value in range(first, 256):
            values[count] = value
            count += self.of[value] > 0
        return bytes(found[:count])


@native
class Tally:
    """The text that one decoding makes: its lines, and each finding's count and first place.

    Without a decoding, every byte is a character.
    """

    decoding: Decoding
    bytewise: Flag
    found: Longs  # count, offset and line of each finding
    kinds: Public[Int]  # a bit for each finding that occurs
    pending: Public[bytes]  # an unfinished last character
    offset: Public[Int]
    ended_lines: Public[Int]
    longest: Public[Int]
    line_start: Int  # in characters, line endings included, as are `length` and `padding_end`
    length: Int
    beyond_ascii: Public[Int]
    open_cr: Int  # the offset of a CR that may yet be half of a CR LF, or -1
    padding_end: Int
    padding_offset: Public[Int]
    trailing_zeros: Public[Int]
    trailing_eof_marks: Public[Int]
    zeros_in_runs: Public[Int]
    open_line: Public[Int]
    characters: Public[Int]

    def __init__(self, decoding: Decoding | None, offset: Int) -> None:
        self.bytewise = decoding is None
        self.decoding = decoding or _UNUSED
        self.found = _NO_FINDINGS[:]
        self.pending = b""
        self.offset = self.padding_offset = offset
        self.open_cr = self.padding_end = -1
        self.kinds = self.ended_lines = self.longest = self.line_start = self.length = self.beyond_ascii = 0
        self.trailing_zeros = self.trailing_eof_marks = self.zeros_in_runs = 0
        self.open_line = self.characters = 0

    def continued_as(self, decoding: Decoding | None) -> Any:
        """A copy that reads on in another decoding."""
        other: Tally = Tally(decoding, self.offset)
        index: Int
        for index in range(len(self.found)):
            other.found[index] = self.found[index]
        other.kinds, other.pending, other.ended_lines = self.kinds, self.pending, self.ended_lines
        other.longest, other.line_start, other.length = self.longest, self.line_start, self.length
        other.beyond_ascii, other.open_cr, other.padding_end = (
            self.beyond_ascii,
            self.open_cr,
            self.padding_end,
        )
        other.padding_offset, other.zeros_in_runs = self.padding_offset, self.zeros_in_runs
        other.trailing_zeros, other.trailing_eof_marks = self.trailing_zeros, self.trailing_eof_marks
        return other

    def has_open_line(self) -> bool:
        return self.length > self.line_start

    def count(self, finding: Int) -> int:
        return self.found[3 * finding]

    def place(self, finding: Int) -> tuple[int, int]:
        """The offset and line of the first."""
        return self.found[3 * finding + 1], self.found[3 * finding + 2]

    def overrule(self, finding: Int, count: Int, offset: Int, line: Int) -> None:
        self.found[3 * finding] = count
        self.found[3 * finding + 1] = offset
        self.found[3 * finding + 2] = line
        self.kinds = self.kinds | 1 << finding if count else self.kinds & ~(1 << finding)

    @inlined
    def _find(self, finding: Int, offset: Int, line: Int) -> Int:
        if not self.found[3 * finding]:
            self.found[3 * finding + 1] = offset
            self.found[3 * finding + 2] = line
            self.kinds |= 1 << finding
        self.found[3 * finding] += 1
        return 0

    @inner
    def _close_padding(self) -> Int:
        """What looked like padding has more text after it."""
        if self.trailing_zeros > 1:
            self._find(NUL_RUN, self.padding_offset, self.ended_lines + 1)
            self.zeros_in_runs += self.trailing_zeros
        self.trailing_zeros = self.trailing_eof_marks = 0
        return 0

    @inner
    def _control(self, point: Int, offset: Int, index: Int) -> Int:
        """Takes the control that is character number `index`."""
        is_padding: Flag = point == 0 or point == 0x1A
        if self.trailing_zeros + self.trailing_eof_marks and not (is_padding and index == self.padding_end):
            self._close_padding()
        if self.open_cr >= 0:
            is_crlf: Flag = point == 10 and index == self.line_start
            self._find(CRLF if is_crlf else CR, self.open_cr, self.ended_lines)
            self.open_cr = -1
            if is_crlf:
                self.line_start += 1
                return 0
        if point == 10 or point == 13:
            self.longest = max(self.longest, index - self.line_start)
            self.line_start = index + 1
            self.ended_lines += 1
            if point == 10:
                return self._find(LF, offset, self.ended_lines)
            self.open_cr = offset
            return 0
        if is_padding:
            if index != self.padding_end:
                self.padding_offset = offset
            self.padding_end = index + 1
            self.trailing_zeros += point == 0
            self.trailing_eof_marks += point != 0
        return self._find(
            TAB if point == 9 else FORM_FEED if point == 12 else CONTROL, offset, self.ended_lines + 1
        )

    @inner
    def _oddity(self, step: Int, offset: Int) -> Int:
        if step & BAD:
            return self._find(ERROR, offset, self.ended_lines + 1)
        if step & VENDOR:
            return self._find(VENDOR_CHARACTER, offset, self.ended_lines + 1)
        if step & (POINT | TWO) == 0xFFFD:
            return self._find(WRITTEN_REPLACEMENT, offset, self.ended_lines + 1)
        if step & (POINT | TWO) == 0xFEFF:
            return self._find(INNER_MARK, offset, self.ended_lines + 1)
        return 0

    def feed(self, chunk: bytes) -> None:
        if self.pending:
            chunk = self.pending + chunk
        data: Bytes = chunk
        end: Int = len(data)
        at: Int = 0
        spare: Int = -self.length  # bytes so far, less characters
        beyond_ascii: Int = 0
        keeps_ascii: Flag = self.decoding.scheme <= CESU_8
        with nogil:
            while self.bytewise:
                at = skip_plain(data, at, True, False)
                if at == end:
                    break
                self._control(data[at], self.offset + at, at - spare)
                at += 1
            while at < end:
                if keeps_ascii and 0x20 <= data[at] < 0x80:
                    at += 1
                    if at < end and data[at] < 0x80:
                        at = skip_plain(data, at, True, True)
                    continue
                step: Int = self.decoding.step(data, at, end)
                point: Int = step & 0x7FFFFFFF
                if point < 0x20:
                    self._control(point, self.offset + at, at - spare)
                elif point >= 0xFEFF:
                    if step & CUT:
                        break
                    self._oddity(step, self.offset + at)
                    spare -= step & TWO != 0
                beyond_ascii += point > 0x7F
                at += step >> LENGTH_SHIFT
                spare += (step >> LENGTH_SHIFT) - 1
        self.length = at - spare
        self.beyond_ascii += beyond_ascii
        self.offset += at
        self.pending = chunk[at:]

    def finish(self, complete: Flag) -> None:
        """Sets padding apart, and totals the characters. A CR that ends a sample may be half of a CR LF."""
        if self.padding_end != self.length:
            self._close_padding()
        padding: Int = self.trailing_zeros + self.trailing_eof_marks
        if not padding:
            self.padding_offset = self.offset
        self.overrule(CONTROL, self.found[3 * CONTROL] - padding, *self.place(CONTROL))
        self.open_line = self.length - self.line_start - padding
        self.longest = max(self.longest, self.open_line)
        endings: Int = self.ended_lines + self.found[3 * CRLF]
        self.characters = self.length - padding - endings
        if self.open_cr >= 0 and (complete or self.length > self.line_start):
            self._find(CR, self.open_cr, self.ended_lines)


_UNUSED = Decoding(0)


def skip_ascii(data: Bytes, start: Int = 0) -> int:
    """The index of the next byte above 7F, or the length."""
    return skip_plain(data, start, False, True)


def line_ends(data: Bytes, end: Int) -> int:
    """How many lines end before `end`."""
    count: Int = 0
    at: Int = skip_plain(data, 0, True, False)
    while at < end:
        count += data[at] == 13 or (data[at] == 10 and not (at and data[at - 1] == 13))
        at = skip_plain(data, at + 1, True, False)
    return count


def high_values(data: Bytes) -> bytes:
    """The different bytes above 7F, in order."""
    counts: Counts = Counts()
    counts.feed(data)
    return counts.high_values
