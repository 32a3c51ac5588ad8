"""Counts the lines and oddities of an input's text. It resumes at any byte."""

from typing import Any

import cython

from bytetell.kernel.space import ONE_LONG

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.counts import skip_plain
    from bytetell.kernel.decode import CESU_8, TRIE, Decoding
    from bytetell.kernel.steps import BAD, CUT, LENGTH_SHIFT, POINT, TWO, VENDOR
    from bytetell.kernel.types import Byte, Bytes, Flag, Int, eight_bytes, lowest_bit

    # What a Tally finds.
    LF = 0
    CRLF = 1
    CR = 2
    TAB = 3
    FORM_FEED = 4
    CONTROL = 5
    ERROR = 6
    WRITTEN_REPLACEMENT = 7
    INNER_MARK = 8
    VENDOR_CHARACTER = 9
    NUL_RUN = 10  # two or more NULs, and then more text
    FINDINGS = 11


_BLOCK = cython.declare(cython.const[cython.int], 64)  # bytes of UTF-8 that are checked at once


@cython.boundscheck(False)
def _is_plain_utf8(data: Bytes, start: Int) -> Flag:
    """Whether a block is surely valid, with no U+FEFF, U+FFFD or character of four bytes.

    It checks its range once and has no branch, so that the loop compiles to vector instructions.
    """
    if start < 2 or start > len(data) - _BLOCK:
        return False
    faults: Byte = 0
    index: Int
    for index in range(_BLOCK):
        byte: Byte = data[start + index]
        last: Byte = data[start + index - 1]
        faults |= ((byte >= 0x80) & (byte < 0xC0)) ^ ((last >= 0xC0) | (data[start + index - 2] >= 0xE0))
        faults |= (byte == 0xC0) | (byte == 0xC1) | (last == 0xE0) & (byte < 0xA0)  # overlong
        faults |= (last == 0xED) & (byte >= 0xA0)  # a surrogate
        faults |= (byte >= 0xF0) | (last == 0xEF) & ((byte == 0xBB) | (byte == 0xBF))
    return not faults


def _plain_utf8_end(data: Bytes, start: Int) -> Int:
    """Where the plain blocks from a lead byte on end, without their last character, which may be cut."""
    end: Int = start
    while _is_plain_utf8(data, end):
        end += _BLOCK
    end -= end > start
    while data[end] & 0xC0 == 0x80:
        end -= 1
    return end


def _marked(mask: Int) -> Int:
    """How many of its eight bytes are 1."""
    ones: Int = 0x0101010101010101
    return mask * ones >> 56 & 0xFF


class Tally:
    """The text that one decoding makes: its lines, and each finding's count and first place.

    Without a decoding, every byte is a character.
    """

    def __init__(self, decoding: Decoding | None, offset: Int) -> None:
        self.bytewise = decoding is None
        self.decoding = decoding or _UNUSED
        self.found = ONE_LONG * (3 * FINDINGS)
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

    def _find(self, finding: Int, offset: Int, line: Int) -> Int:
        if not self.found[3 * finding]:
            self.found[3 * finding + 1] = offset
            self.found[3 * finding + 2] = line
            self.kinds |= 1 << finding
        self.found[3 * finding] += 1
        return 0

    def _close_padding(self) -> Int:
        """What looked like padding has more text after it."""
        if self.trailing_zeros > 1:
            self._find(NUL_RUN, self.padding_offset, self.ended_lines + 1)
            self.zeros_in_runs += self.trailing_zeros
        self.trailing_zeros = self.trailing_eof_marks = 0
        return 0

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

    def _pass(self, data: Bytes, at: Int, end: Int, spare: Int) -> Int:
        """Takes bytewise text or plain UTF-8, eight bytes at a time. Returns `spare` plus the trail bytes.

        Each mask has a 1 in the bytes that it is true of.
        """
        ones: Int = 0x0101010101010101
        is_utf8: Flag = not self.bytewise
        leads: Int = 0
        while at < end:
            eight: Int = eight_bytes(data, at)
            inside: Int = ones if at + 8 <= end else ones >> 8 * (at + 8 - end)
            high: Int = eight >> 7 & inside if is_utf8 else 0
            trails: Int = high & ~eight >> 6
            controls: Int = ~(eight | eight >> 1 | eight >> 2) >> 5 & inside
            while controls:
                place: Int = at + (lowest_bit(controls) >> 3)
                earlier: Int = _marked(trails & (controls ^ controls - 1))
                self._control(data[place], self.offset + place, place - spare - earlier)
                controls &= controls - 1
            leads += _marked(high ^ trails)
            spare += _marked(trails)
            at += 8
        self.beyond_ascii += leads
        return spare

    def feed(self, chunk: bytes) -> None:
        if self.pending:
            chunk = self.pending + chunk
        data: Bytes = chunk
        end: Int = len(data)
        at: Int = 0
        spare: Int = -self.length  # bytes so far, less characters
        beyond_ascii: Int = 0
        keeps_ascii: Flag = self.decoding.scheme <= CESU_8
        is_trie: Flag = self.decoding.scheme == TRIE
        next_pass: Int = 0 if keeps_ascii and not is_trie else end
        with cython.nogil:
            if self.bytewise:
                self._pass(data, 0, end, spare)
                at = end
            while at < end:
                if keeps_ascii and 0x20 <= data[at] < 0x80:
                    at += 1
                    if at < end and data[at] < 0x80:
                        at = skip_plain(data, at, True, True)
                    continue
                if is_trie and data[at] > 0x7F:
                    pairs: Int = self.decoding.plain_pairs(data, at)
                    at, spare, beyond_ascii = at + 2 * pairs, spare + pairs, beyond_ascii + pairs
                    if pairs:
                        continue
                elif at >= next_pass and data[at] >= 0xC0:
                    plain_end: Int = _plain_utf8_end(data, at)
                    spare = self._pass(data, at, plain_end, spare)
                    at, next_pass = plain_end, plain_end + _BLOCK // 2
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
