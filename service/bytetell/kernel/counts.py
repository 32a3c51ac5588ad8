"""Counts an input's byte values, and finds the next byte of a kind. It knows no encoding."""

import cython

from bytetell.kernel.space import ONE_LONG

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.types import Buffer, Bytes, Flag, Int, Longs

_LANES = cython.declare(
    cython.const[cython.int], 4
)  # of counts, so that a run of one byte need not wait for its own count
_NO_COUNTS = ONE_LONG * (256 * _LANES)


@cython.boundscheck(False)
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


def _first_hit(hits: Int) -> Int:
    """Of eight bytes that are each 0 or 1, the index of the first 1, without a loop to mispredict."""
    indexes: Int = 0x0001020304050607
    return (hits & -hits) * indexes >> 56 & 7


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


def high_between(data: Bytes, at: Int, end: Int) -> Int:
    """How many bytes above 7F there are."""
    ones: Int = 0x0101010101010101
    count: Int = 0
    while 0 <= at < end and at <= len(data) - 8:
        wanted: Int = ones >> 8 * max(at + 8 - end, 0)
        count += (eight_bytes(data, at) >> 7 & wanted) * ones >> 56 & 0xFF
        at += 8
    while at < end:
        count += data[at] > 0x7F
        at += 1
    return count


def high_runs(data: Bytes) -> Int:
    """How many runs of bytes above 7F there are, and a few more for the last seven bytes."""
    ones: Int = 0x0101010101010101
    count: Int = 4
    before: Int = 0
    at: Int = 0
    while 0 <= at <= len(data) - 8:
        high: Int = eight_bytes(data, at) >> 7 & ones
        count += (high & ~(high << 8 | before)) * ones >> 56 & 0xFF
        before = high >> 56
        at += 8
    return count


@cython.boundscheck(False)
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


class Counts:
    """How often each byte value occurs."""

    def __init__(self) -> None:
        self.of = _NO_COUNTS[:]
        self.size = self.high_bytes = self.different = 0
        self.high_values = b""

    def feed(self, data: Bytes) -> None:
        counts: Longs = self.of
        at: Int
        with cython.nogil:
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


def skip_ascii(data: Bytes, start: Int = 0) -> int:
    """The index of the next byte above 7F, or the length."""
    return skip_plain(data, start, False, True)


def after_high(data: Bytes) -> int:
    """The index after the last byte above 7F, or 0."""
    at: Int = len(data)
    while at and data[at - 1] < 0x80:
        at -= 1
    return at


def count_high(data: Bytes) -> int:
    return high_between(data, 0, len(data))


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
