"""Bytes to characters. Validation, scoring and conversion all read through `Decoding.step`."""

from array import array
from typing import Any, NamedTuple

import cython

from bytetell.kernel.space import ONE_LONG

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.steps import (
        BAD,
        CUT,
        LENGTH_SHIFT,
        NEXT,
        POINT,
        RANGED,
        REPLACEMENT,
        TWO,
        VENDOR,
        put_utf8,
        step_utf8,
        stepped,
        window_at,
    )
    from bytetell.kernel.types import Buffer, Bytes, Flag, Int, Longs, Units

    # How a Decoding reads: by its trie, or as a form of Unicode.
    TRIE = 0
    UTF_8 = 1
    CESU_8 = 2
    UTF_16LE = 3
    UTF_16BE = 4
    UTF_32LE = 5
    UTF_32BE = 6


class Transcoded(NamedTuple):
    """UTF-8 with U+FFFD in each bad place. `first_bad` is an index of the input, or -1."""

    utf8: bytes
    used: int
    bad_places: int
    bad_bytes: int
    first_bad: int


@cython.boundscheck(False)
def _put_singles(data: Bytes, start: Int, singles: Longs, out: Buffer, first: Int) -> Int:
    """Writes bytes that are characters by themselves, with no branch on their lengths in UTF-8.

    Returns the bytes written and, as a step's length, those read.
    """
    end: Int = min(len(data), start + 0x10000)
    if start < 0 or first < 0 or len(singles) < 0x100 or len(out) < first + 3 * (end - start):
        raise IndexError
    at: Int = start
    size: Int = first
    while at < end:
        single: Int = singles[data[at]]
        if not single:
            break
        out[size], out[size + 1], out[size + 2] = single & 0xFF, single >> 8 & 0xFF, single >> 16 & 0xFF
        size += single >> LENGTH_SHIFT
        at += 1
    return stepped(size - first, at - start)


class Decoding:
    """One encoding's way from bytes to code points.

    `codes` is a trie in nodes of 256 entries, the root first. `ranges` has pairs of a four-byte code's
    number and its code point (0 for none), from which both count up until the next pair.
    """

    def __init__(self, scheme: int, codes: Any = None, ranges: Any = None) -> None:
        self.scheme, self.root = scheme, 0
        self.codes = codes or array("I", [0])
        self.ranges = ranges or array("I", [0, 0])
        self.singles = ONE_LONG * 0x100
        self.growth = 3
        utf8: Buffer = bytearray(4)
        byte: Int
        for byte in range(0x100 if codes else 0):
            self.growth = 6 if self.codes[byte] & TWO else self.growth
            if not self.codes[byte] & ~(0xFFFF | VENDOR):
                length: Int = put_utf8(utf8, 0, self.codes[byte] & POINT)
                self.singles[byte] = stepped(utf8[0] | utf8[1] << 8 | utf8[2] << 16, length)

    def step(self, data: Bytes, at: Int, end: Int) -> Int:
        """The character at `at`, with its flags and its length."""
        lead: Int = data[at]
        entry: Int
        if self.scheme == TRIE:
            entry = self.codes[self.root + lead]
            if not entry & NEXT:
                return stepped(entry, 1)
            if at + 1 < end:
                entry = self.codes[self.root + ((entry & POINT) << 8 | data[at + 1])]
                if not entry & (NEXT | BAD | RANGED):
                    return stepped(entry, 2)
        elif self.scheme <= CESU_8:
            if lead < 0x80:
                return stepped(lead, 1)
            if at + 2 < end and data[at + 1] & 0xC0 == 0x80:
                entry = (lead & 0x1F) << 6 | data[at + 1] & 0x3F
                if 0xC2 <= lead < 0xE0:
                    return stepped(entry, 2)
                if 0xE0 < lead < 0xF0 and lead != 0xED and data[at + 2] & 0xC0 == 0x80:
                    return stepped(entry << 6 | data[at + 2] & 0x3F, 3)
        elif self.scheme <= UTF_16BE and at + 1 < end:
            entry = lead | data[at + 1] << 8 if self.scheme == UTF_16LE else lead << 8 | data[at + 1]
            if entry & 0xF800 != 0xD800:
                return stepped(entry, 2)
        return self.step_window(window_at(data, at, end), end - at)

    def plain_pair(self, data: Bytes, at: Int) -> Int:
        """The trie's character for these two bytes, or 0 if there is more to say.

        Unlike a loop on `step`, a loop on this knows where the next character starts before the trie answers.
        """
        if at + 1 >= len(data) or not self.codes[data[at]] & NEXT:
            return 0
        entry: Int = self.codes[(self.codes[data[at]] & POINT) << 8 | data[at + 1]]
        return entry if 0x7F < entry <= 0xFFFF and entry != 0xFEFF and entry != REPLACEMENT else 0

    def plain_pairs(self, data: Bytes, at: Int) -> Int:
        """How many of those follow one another from here."""
        count: Int = 0
        while self.plain_pair(data, at + 2 * count):
            count += 1
        return count

    def step_window(self, window: Int, left: Int) -> Int:
        """The whole of `step`, of which that has the common cases. `left` bytes remain."""
        if self.scheme == TRIE:
            return self._step_trie(window, left)
        if self.scheme == UTF_8:
            return step_utf8(window, left, False)
        return self._step_pair(window, left)

    def _step_trie(self, window: Int, left: Int) -> Int:
        entry: Int = self.codes[self.root + (window & 0xFF)]
        length: Int = 1
        while entry & NEXT:
            if length >= left:
                return stepped(BAD | CUT, length)
            entry = self.codes[self.root + ((entry & POINT) << 8 | window >> 8 * length & 0xFF)]
            length += 1
        if entry & RANGED:
            return self._step_ranged(window, left)
        if entry & BAD and length > 1 and window >> 8 * (length - 1) & 0xFF < 0x80:
            length -= 1  # as in browsers, an ASCII byte is never lost with a bad lead
        return stepped(entry, length)

    def _step_ranged(self, window: Int, left: Int) -> Int:
        """A code of four bytes: 81 to FE, a digit, and the same again."""
        third: Int = window >> 16 & 0xFF
        fourth: Int = window >> 24 & 0xFF
        if left > 2 and not 0x81 <= third <= 0xFE:
            return stepped(BAD, 1)
        if left < 4:
            return stepped(BAD | CUT, left)
        if not 0x30 <= fourth <= 0x39:
            return stepped(BAD, 1)
        number: Int = ((window & 0xFF) - 0x81) * 10 + (window >> 8 & 0xFF) - 0x30
        number = (number * 126 + third - 0x81) * 10 + fourth - 0x30
        low: Int = 0
        high: Int = len(self.ranges) // 2
        while high - low > 1:
            middle: Int = (low + high) // 2
            if self.ranges[2 * middle] <= number:
                low = middle
            else:
                high = middle
        first: Int = self.ranges[2 * low + 1]
        beyond: Int = number - self.ranges[2 * low]
        return stepped(first + beyond if first and (first & POINT) + beyond <= 0x10FFFF else BAD, 4)

    def _step_unit(self, window: Int, left: Int) -> Int:
        """One code unit of UTF-16, UTF-32 or CESU-8, which may be half of a surrogate pair."""
        if self.scheme == CESU_8:
            return step_utf8(window, left, True)
        width: Int = 2 if self.scheme <= UTF_16BE else 4
        if left < width:
            return stepped(BAD | CUT, left)
        point: Int = window ^ window >> 32 << 32 if width == 4 else window & 0xFFFF
        if self.scheme == UTF_16BE:
            point = (point & 0xFF) << 8 | point >> 8
        elif self.scheme == UTF_32BE:
            point = (point & 0xFF) << 24 | (point & 0xFF00) << 8 | point >> 8 & 0xFF00 | point >> 24
        if width == 4 and (point > 0x10FFFF or 0xD800 <= point <= 0xDFFF):
            return stepped(BAD, 4)
        return stepped(point, width)

    def _step_pair(self, window: Int, left: Int) -> Int:
        first: Int = self._step_unit(window, left)
        if not 0xD800 <= first & POINT <= 0xDFFF:
            return first
        width: Int = first >> LENGTH_SHIFT
        if first & POINT >= 0xDC00:
            return stepped(BAD, width)
        second: Int = self._step_unit(window >> 8 * width, left - width) if width < left else CUT
        if second & CUT:
            return stepped(BAD | CUT, left)
        if not 0xDC00 <= second & POINT <= 0xDFFF:
            return stepped(BAD, width)
        return stepped(0x10000 + ((first & 0x3FF) << 10 | second & 0x3FF), 2 * width)

    def point_of(self, step: Int, second: Flag) -> Int:
        """A step's code point, or U+FFFD. With the flag TWO there is a second."""
        if step & TWO:
            return self.codes[self.root + (step & POINT) + second] & POINT
        return REPLACEMENT if step & BAD else step & POINT

    def transcode(self, data: Bytes, final: Flag = True) -> Transcoded:
        """`data` as UTF-8. Unless it is final, an unfinished last character is left unused."""
        end: Int = len(data)
        written = bytearray(self.growth * end + 4)
        out: Buffer = written
        at: Int = 0
        size: Int = 0
        bad_places: Int = 0
        bad_bytes: Int = 0
        first_bad: Int = -1
        with cython.nogil:
            while at < end:
                if self.singles[data[at]]:
                    reached: Int = _put_singles(data, at, self.singles, out, size)
                    at, size = at + (reached >> LENGTH_SHIFT), size + (reached & POINT)
                    continue
                pair: Int = self.plain_pair(data, at) if self.scheme == TRIE else 0
                while pair:
                    size = put_utf8(out, size, pair)
                    at += 2
                    pair = self.plain_pair(data, at)
                if at == end:
                    break
                step: Int = self.step(data, at, end)
                if not step & (BAD | TWO):
                    size = put_utf8(out, size, step & POINT)
                elif step & TWO:
                    size = put_utf8(out, size, self.point_of(step, False))
                    size = put_utf8(out, size, self.point_of(step, True))
                elif step & CUT and not final:
                    break
                else:
                    first_bad = first_bad if bad_places else at
                    bad_places += 1
                    bad_bytes += step >> LENGTH_SHIFT
                    size = put_utf8(out, size, REPLACEMENT)
                at += step >> LENGTH_SHIFT
        return Transcoded(bytes(memoryview(written)[:size]), at, bad_places, bad_bytes, first_bad)

    def vendor_characters(self, data: Bytes) -> set[str]:
        """Those that `data` has by a vendor's code."""
        found = set()
        at: Int = 0
        while at < len(data):
            step: Int = self.step(data, at, len(data))
            if step & VENDOR:
                found.add(chr(self.point_of(step, False)))
            at += step >> LENGTH_SHIFT
        return found

    def inverse(self) -> Any:
        """For each code point to FFFF, its one or two bytes in this trie, or 0. The first code wins."""
        codes = array("H", bytes(0x20000))
        table: Units = codes
        lead: Int
        trail: Int
        for lead in range(0xFF, 0x7F, -1):
            entry: Int = self.codes[lead]
            if not entry & ~(0xFFFF | VENDOR):
                table[entry & POINT] = lead
            for trail in range(0xFF if entry & NEXT else 0, 0, -1):
                second: Int = self.codes[(entry & POINT) << 8 | trail]
                if not second & ~(0xFFFF | VENDOR):
                    table[second & POINT] = lead << 8 | trail
        return codes
