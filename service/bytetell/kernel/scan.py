"""Counts the lines and oddities of an input's text. It resumes at any byte."""

from typing import Any

import cython

from bytetell.kernel.space import ONE_LONG

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.counts import eight_bytes, skip_plain
    from bytetell.kernel.decode import CESU_8, TRIE, Decoding
    from bytetell.kernel.steps import BAD, CUT, LENGTH_SHIFT, POINT, TWO, VENDOR
    from bytetell.kernel.types import Bytes, Flag, Int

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


_IN_VAIN = cython.declare(
    cython.const[cython.int], 32
)  # bytes read one by one after a quick pass got nowhere
_NO_FINDINGS = ONE_LONG * (3 * FINDINGS)


class Tally:
    """The text that one decoding makes: its lines, and each finding's count and first place.

    Without a decoding, every byte is a character.
    """

    def __init__(self, decoding: Decoding | None, offset: Int) -> None:
        self.bytewise = decoding is None
        self.decoding = decoding or _UNUSED
        self.found = _NO_FINDINGS[:]
        self.pending = b""
        self.offset = self.padding_offset = offset
        self.open_cr = self.padding_end = -1
        self.kinds = self.ended_lines = self.longest = self.line_start = self.length = self.beyond_ascii = 0
        self.trailing_zeros = self.trailing_eof_marks = self.zeros_in_runs = 0
        self.open_line = self.characters = self.passed_tails = 0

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

    def _pass_utf8(self, data: Bytes, at: Int) -> Int:
        """Passes valid UTF-8 with no finding in it, eight bytes at a time, and returns where it stopped.

        Each mask has a 1 in the bytes that it is true of. The leads E0 and ED to FF are left to `step`.
        """
        ones: Int = 0x0101010101010101
        owed: Int = 0  # the next bytes that must go on with a character
        sequences: Int = 0
        tails: Int = 0
        while 0 <= at <= len(data) - 8:
            eight: Int = eight_bytes(data, at)
            high: Int = eight >> 7 & ones
            lead: Int = high & eight >> 6
            long: Int = lead & eight >> 5
            low: Int = eight & ones * 0x0F
            is_rare: Int = long & (
                eight >> 4 | ~(low + ones * 0x0F) >> 4 | (low + ones * 3) >> 4
            )  # E0, ED on
            is_overlong: Int = lead & ~long & ~((eight & ones * 0x1E) + ones * 0x1E) >> 5
            is_control: Int = ~(high | eight >> 6 | eight >> 5)
            is_misplaced: Int = (lead << 8 | long << 16 | owed) ^ (high & ~lead)
            if (is_rare | is_overlong | is_control | is_misplaced) & ones or not (high or owed):
                break
            owed = lead >> 56 | long >> 48
            sequences += lead * ones >> 56 & 0xFF
            tails += (high ^ lead) * ones >> 56 & 0xFF
            at += 8
        while owed:  # back to the start of the character that was cut
            at -= 1
            owed = data[at] < 0xC0
            tails -= owed
            sequences -= 1 - owed
        self.beyond_ascii += sequences
        self.passed_tails = tails
        return at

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
                if is_trie and self.decoding.plain_pair(data, at):
                    first: Int = at
                    while self.decoding.plain_pair(data, at):
                        at += 2
                    beyond_ascii += (at - first) // 2
                    spare += (at - first) // 2
                    continue
                if at >= next_pass and data[at] > 0x7F:
                    next_pass = self._pass_utf8(data, at)
                    spare += self.passed_tails
                    at, next_pass = next_pass, next_pass + (_IN_VAIN if next_pass == at else 8)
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
