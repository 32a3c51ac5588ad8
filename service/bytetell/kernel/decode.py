"""Bytes to characters. Validation, scoring and conversion all read through `Decoding.step`."""

from array import array
from typing import Final, NamedTuple

from bytetell.kernel.types import Buffer, Bytes, Codes, Flag, Int, Table32, inlined, inner, native, nogil

# How a Decoding reads: by its trie, or as a form of Unicode.
TRIE: Final[Int] = 0
UTF_8: Final[Int] = 1
CESU_8: Final[Int] = 2
UTF_16LE: Final[Int] = 3
UTF_16BE: Final[Int] = 4
UTF_32LE: Final[Int] = 5
UTF_32BE: Final[Int] = 6

# An entry of a trie, or the result of a step: a code point, and these flags.
POINT: Final[Int] = 0x1FFFFF
VENDOR: Final[Int] = 0x1000000  # a vendor's extension
NEXT: Final[Int] = 0x2000000  # the low bits are the node for the next byte
BAD: Final[Int] = 0x4000000  # no character
RANGED: Final[Int] = 0x8000000  # two more bytes follow, and `ranges` has the code point
TWO: Final[Int] = 0x10000000  # the low bits are the index of two code points in `codes`
CUT: Final[Int] = 0x20000000  # with BAD: the bytes end inside what may be a character
LENGTH_SHIFT: Final[Int] = 32  # a step's length in bytes stands above its flags
REPLACEMENT: Final[Int] = 0xFFFD


class Transcoded(NamedTuple):
    """UTF-8 with U+FFFD in each bad place. `first_bad` is an index of the input, or -1."""

    utf8: bytes
    used: int
    bad_places: int
    bad_bytes: int
    first_bad: int


@inlined
def stepped(entry: Int, length: Int) -> Int:
    return entry | length << LENGTH_SHIFT


@inlined
def step_utf8(data: Bytes, at: Int, end: Int, surrogates: Flag) -> Int:
    """As Python does, a bad place is the longest start of a sequence that could have been good."""
    lead: Int = data[at]
    if lead < 0x80:
        return stepped(lead, 1)
    if lead < 0xC2 or lead > 0xF4:
        return stepped(BAD, 1)
    length: Int = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    least: Int = 0xA0 if lead == 0xE0 else 0x90 if lead == 0xF0 else 0x80
    most: Int = 0x9F if lead == 0xED and not surrogates else 0x8F if lead == 0xF4 else 0xBF
    point: Int = lead & (0x7F >> length)
    taken: Int
    for taken in range(1, length):
        if at + taken >= end:
            return stepped(BAD | CUT, taken)
        byte: Int = data[at + taken]
        if byte < least or byte > most:
            return stepped(BAD, taken)
        point = point << 6 | byte & 0x3F
        least, most = 0x80, 0xBF
    return stepped(point, length)


@inlined
def put_utf8(out: Buffer, at: Int, point: Int) -> Int:
    """Writes one character, and returns where it ends."""
    if point < 0x80:
        out[at] = point
        return at + 1
    if point < 0x800:
        out[at] = 0xC0 | point >> 6
    elif point < 0x10000:
        out[at] = 0xE0 | point >> 12
        at += 1
        out[at] = 0x80 | point >> 6 & 0x3F
    else:
        out[at] = 0xF0 | point >> 18
        out[at + 1] = 0x80 | point >> 12 & 0x3F
        at += 2
        out[at] = 0x80 | point >> 6 & 0x3F
    out[at + 1] = 0x80 | point & 0x3F
    return at + 2


@native
class Decoding:
    """One encoding's way from bytes to code points.

    `codes` is a trie in nodes of 256 entries, the root first. `ranges` has pairs of a four-byte code's
    number and its code point (0 for none), from which both count up until the next pair.
    """

    scheme: Int
    codes: Table32
    ranges: Table32

    def __init__(self, scheme: int, codes: "Codes | None" = None, ranges: "Codes | None" = None) -> None:
        self.scheme = scheme
        self.codes = codes or array("I", [0])
        self.ranges = ranges or array("I", [0, 0])

    @inlined
    def step(self, data: Bytes, at: Int, end: Int) -> Int:
        """The character at `at`, with its flags and its length."""
        if self.scheme == TRIE:
            entry: Int = self.codes[data[at]]
            if not entry & NEXT:
                return stepped(entry, 1)
            if at + 1 < end:
                second: Int = self.codes[(entry & POINT) << 8 | data[at + 1]]
                if not second & (NEXT | BAD | RANGED):
                    return stepped(second, 2)
            return self._step_far(data, at, end, entry)
        if self.scheme == UTF_8:
            return step_utf8(data, at, end, False)
        return self._step_pair(data, at, end)

    @inner
    def _step_far(self, data: Bytes, at: Int, end: Int, entry: Int) -> Int:
        length: Int = 1
        while entry & NEXT:
            if at + length >= end:
                return stepped(BAD | CUT, length)
            entry = self.codes[(entry & POINT) << 8 | data[at + length]]
            length += 1
        if entry & RANGED:
            return self._step_ranged(data, at, end)
        if entry & BAD and data[at + length - 1] < 0x80:
            length -= 1  # as in browsers, an ASCII byte is never lost with a bad lead
        return stepped(entry, length)

    @inner
    def _step_ranged(self, data: Bytes, at: Int, end: Int) -> Int:
        """A code of four bytes: 81 to FE, a digit, and the same again."""
        if at + 2 < end and not 0x81 <= data[at + 2] <= 0xFE:
            return stepped(BAD, 1)
        if at + 3 >= end:
            return stepped(BAD | CUT, end - at)
        if not 0x30 <= data[at + 3] <= 0x39:
            return stepped(BAD, 1)
        number: Int = (data[at] - 0x81) * 10 + data[at + 1] - 0x30
        number = (number * 126 + data[at + 2] - 0x81) * 10 + data[at + 3] - 0x30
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

    @inlined
    def _step_unit(self, data: Bytes, at: Int, end: Int) -> Int:
        """One code unit of UTF-16, UTF-32 or CESU-8, which may be half of a surrogate pair."""
        if self.scheme == CESU_8:
            return step_utf8(data, at, end, True)
        width: Int = 2 if self.scheme <= UTF_16BE else 4
        if at + width > end:
            return stepped(BAD | CUT, end - at)
        if self.scheme == UTF_16LE:
            return stepped(data[at] | data[at + 1] << 8, 2)
        if self.scheme == UTF_16BE:
            return stepped(data[at] << 8 | data[at + 1], 2)
        point: Int = 0
        index: Int
        for index in range(4):
            point = point << 8 | data[at + (index if self.scheme == UTF_32BE else 3 - index)]
        return stepped(BAD if point > 0x10FFFF or 0xD800 <= point <= 0xDFFF else point, 4)

    @inlined
    def _step_pair(self, data: Bytes, at: Int, end: Int) -> Int:
        first: Int = self._step_unit(data, at, end)
        if not 0xD800 <= first & POINT <= 0xDFFF:
            return first
        width: Int = first >> LENGTH_SHIFT
        if first & POINT >= 0xDC00:
            return stepped(BAD, width)
        second: Int = self._step_unit(data, at + width, end) if at + width < end else CUT
        if second & CUT:
            return stepped(BAD | CUT, end - at)
        if not 0xDC00 <= second & POINT <= 0xDFFF:
            return stepped(BAD, width)
        return stepped(0x10000 + ((first & 0x3FF) << 10 | second & 0x3FF), 2 * width)

    def transcode(self, data: Bytes, final: Flag = True) -> Transcoded:
        """`data` as UTF-8. Unless it is final, an unfinished last character is left unused."""
        end: Int = len(data)
        written = bytearray(3 * end + 4)
        out: Buffer = written
        at: Int = 0
        size: Int = 0
        bad_places: Int = 0
        bad_bytes: Int = 0
        first_bad: Int = -1
        with nogil:
            while at < end:
                step: Int = self.step(data, at, end)
                if not step & (BAD | TWO):
                    size = put_utf8(out, size, step & POINT)
                elif step & TWO:
                    size = put_utf8(out, size, self.codes[step & POINT] & POINT)
                    size = put_utf8(out, size, self.codes[(step & POINT) + 1] & POINT)
                elif step & CUT and not final:
                    break
                else:
                    first_bad = first_bad if bad_places else at
                    bad_places += 1
                    bad_bytes += step >> LENGTH_SHIFT
                    size = put_utf8(out, size, REPLACEMENT)
                at += step >> LENGTH_SHIFT
        return Transcoded(bytes(memoryview(written)[:size]), at, bad_places, bad_bytes, first_bad)
