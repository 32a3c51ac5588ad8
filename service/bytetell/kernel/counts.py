"""Counts an input's byte values, and finds the next byte of a kind. It knows no encoding.

A check on each index would keep a loop from compiling to vector instructions. So the counting loops take
their range from the data's length, and check nothing else.
"""

import cython

from bytetell.kernel.space import ONE_LONG

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.types import Byte, Bytes, Flag, Int, Longs, eight_bytes, lowest_bit

# Sets of counts, so that a run of one byte need not wait for its own count.
_LANES = cython.declare(cython.const[cython.int], 4)
_WORTH_LANES = cython.declare(cython.const[cython.int], 4096)  # bytes
# Bytes in one vectorised loop. Their count must fit a byte.
_STRETCH = cython.declare(cython.const[cython.int], 240)


def skip_plain(data: Bytes, at: Int, controls: Flag, high: Flag) -> Int:
    """The next place of a control, or of a byte above 7F, as asked; or the end. Eight bytes at a time."""
    end: Int = len(data)
    ones: Int = 0x0101010101010101
    while 0 <= at <= end - 8:
        eight: Int = eight_bytes(data, at)
        hits: Int = ((eight if high else 0) | ((eight - ones * 0x20) & ~eight if controls else 0)) >> 7 & ones
        if hits:
            return at + (lowest_bit(hits) >> 3)
        at += 8
    while at < end and not (controls and data[at] < 0x20) and not (high and data[at] > 0x7F):
        at += 1
    return at


def high_between(data: Bytes, at: Int, end: Int) -> Int:
    """How many bytes above 7F there are."""
    ones: Int = 0x0101010101010101
    count: Int = 0
    while at < end:
        wanted: Int = ones >> 8 * max(at + 8 - end, 0)
        count += (eight_bytes(data, at) >> 7 & wanted) * ones >> 56 & 0xFF
        at += 8
    return count


@cython.boundscheck(False)
def high_runs(data: Bytes) -> Int:
    """How many runs of bytes above 7F there are."""
    count: Int = len(data) > 0 and data[0] > 0x7F
    start: Int = 1
    at: Int
    while start < len(data):
        some: Byte = 0
        for at in range(start, min(start + _STRETCH, len(data))):
            some += (data[at] > 0x7F) & (data[at - 1] < 0x80)
        count, start = count + some, start + _STRETCH
    return count


@cython.boundscheck(False)
def _count(data: Bytes, counts: Longs, lanes: Longs) -> Int:
    """Adds to the counts. No byte can lead beyond them, or beyond the lanes."""
    if len(counts) < 256 or (len(lanes) and len(lanes) < 256 * _LANES):
        raise IndexError
    shared: Int = len(data) - len(data) % _LANES if len(lanes) else 0
    at: Int
    for at in range(0, shared, 4):
        lanes[data[at]] += 1
        lanes[256 + data[at + 1]] += 1
        lanes[512 + data[at + 2]] += 1
        lanes[768 + data[at + 3]] += 1
    for at in range(shared, len(data)):
        counts[data[at]] += 1
    for at in range(len(lanes)):
        counts[at & 0xFF] += lanes[at]
    return 0


class Counts:
    """How often each byte value occurs."""

    def __init__(self) -> None:
        self.of = ONE_LONG * 256
        self.size = self.high_bytes = self.different = 0
        self.high_values = b""

    def feed(self, data: Bytes) -> None:
        counts: Longs = self.of
        lanes: Longs = counts[:0]
        if len(data) > _WORTH_LANES:
            lanes = ONE_LONG * (256 * _LANES)
        at: Int
        with cython.nogil:
            _count(data, counts, lanes)
        self.size += len(data)
        high_bytes: Int = 0
        different: Int = 0
        for at in range(0x80):
            different += counts[at] > 0
            high_bytes += counts[0x80 + at]
        self.high_values = self.present(0x80) if high_bytes else b""
        self.high_bytes, self.different = high_bytes, different + len(self.high_values)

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
        return bytes([value for value in range(first, 256) if self.of[value]])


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


@cython.boundscheck(False)
def line_ends(data: Bytes, end: Int) -> int:
    """How many lines end before `end`."""
    end = min(end, len(data))
    count: Int = end > 0 and data[0] in (10, 13)
    start: Int = 1
    at: Int
    while start < end:
        some: Byte = 0
        for at in range(start, min(start + _STRETCH, end)):
            some += (data[at] == 13) | (data[at] == 10) & (data[at - 1] != 13)
        count, start = count + some, start + _STRETCH
    return count


@cython.boundscheck(False)
def count_alike(one: Bytes, other: Bytes) -> int:
    """In how many places two strings have the same byte."""
    count: Int = 0
    at: Int
    for at in range(min(len(one), len(other))):
        count += one[at] == other[at]
    return count


def high_values(data: Bytes) -> bytes:
    """The different bytes above 7F, in order."""
    counts: Counts = Counts()
    counts.feed(data)
    return counts.high_values
