"""What one encoding makes of an input, block by block: its lines, and each oddity with its first place."""

import copy
import re
from bisect import bisect_left
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from bytetell.detector.lines import Stretch, code_points, measure, measure_bytes
from bytetell.detector.utf8 import find_garbled
from bytetell.encodings.catalogue import Encoding

Finding = Literal["lf", "crlf", "cr", "control", "error", "replacement", "mark", "garbled"]

_PATTERNS = {
    "lf": re.compile("\n(?<!\r\n)"),
    "crlf": re.compile("\r\n"),
    "cr": re.compile("\r(?!\n)"),
    "control": re.compile("[\0-\x08\x0b\x0e-\x1f]"),
    "mark": re.compile("\ufeff"),
}


class Place(NamedTuple):
    offset: int
    line: int


class _Block(NamedTuple):
    """Kept where a finding first occurs, so that its place is worked out only if it is asked for."""

    data: bytes
    start: Place
    decoder_state: tuple[bytes, int] | None


@cache
def _ascii_twins(encoding: Encoding) -> bytes:
    """For each byte of an EBCDIC page, the ASCII byte of the same character (LF for NL), or else 80."""
    return bytes(min(ord(character), 0x80) for character in encoding.table.replace("\x85", "\n"))


def _as_ascii(data: bytes, encoding: Encoding) -> bytes:
    return data.translate(_ascii_twins(encoding)) if encoding.kind == "ebcdic" else data


def place_in(data: bytes, start: Place, index: int, encoding: Encoding) -> Place:
    """The place of `index` in bytes that begin at `start`."""
    before = _as_ascii(data[:index], encoding)
    returns = before.count(13)
    ended = before.count(10) + (returns and returns - before.count(b"\r\n"))
    return Place(start.offset + index, start.line + ended)


class Tally:
    """Blocks never end between CR and LF. All ASCII-based single-byte pages give the same tally."""

    def __init__(self, encoding: Encoding, offset: int) -> None:
        self.encoding = encoding
        self._decoder = None if encoding.has_table else encoding.decoder()
        self.offset = offset
        self.counts: dict[Finding, int] = {}
        self._first: dict[Finding, _Block] = {}
        self.ended_lines = self.characters = self.longest = self.open_line = 0
        self.tabs = self.form_feeds = self.beyond_ascii = 0
        self.trailing_zeros = self.trailing_eof_marks = 0
        self.padding_bytes = 0
        self.cut = b""  # the bytes of an unfinished last character

    def continued_as(self, encoding: Encoding) -> "Tally":
        """A copy for another encoding, of a tally that has met nothing but ASCII."""
        other = copy.copy(self)
        other.encoding, other._decoder = encoding, encoding.decoder()
        other.counts, other._first = dict(self.counts), dict(self._first)
        return other

    @property
    def pending(self) -> bytes:
        return self._decoder.getstate()[0] if self._decoder else b""

    def add(self, data: bytes, ascii_stretch: Stretch | None = None) -> Stretch:
        """Counts a block. `ascii_stretch` is its measure, if it is plain ASCII and that is known."""
        state = self._decoder.getstate() if self._decoder else None
        block = _Block(data, Place(self.offset, self.ended_lines + 1), state)
        if ascii_stretch and not self.pending:
            stretch = ascii_stretch
        elif self._decoder:
            stretch = self._read(self._decoder.decode(data), block)
        else:
            stretch = measure_bytes(_as_ascii(data, self.encoding))
        self._merge(stretch, block)
        self.offset += len(data)
        return stretch

    def add_unreadable(self, data: bytes, stretch: Stretch, high_bytes: int) -> None:
        """Counts a block of another encoding without decoding it: each high byte is one error."""
        self._decoder = self.encoding.decoder()
        self.add(data, stretch)
        self.counts["error"] += high_bytes
        self.beyond_ascii += high_bytes

    def finish(self) -> None:
        """Settles the end: an unfinished character is set apart, and so is padding."""
        if self._decoder and (pending := self.pending):
            block = _Block(b"", Place(self.offset, self.ended_lines + 1), self._decoder.getstate())
            rest = self._decoder.decode(b"", True)
            if not pending.strip(b"\0\x1a") and (self.trailing_zeros or 0x1A in pending):
                rest = pending.decode()  # padding need not fill a code unit
                self.padding_bytes = len(pending) * (1 - self.encoding.unit)
            if "\ufffd" in rest:
                self.cut = pending
            else:
                self._merge(self._read(rest, block), block)
        if padding := self.trailing_zeros + self.trailing_eof_marks:
            self.padding_bytes += padding * self.encoding.unit
            self.characters -= padding
            self.open_line -= padding
            self.counts["control"] -= padding
        self.longest = max(self.longest, self.open_line)

    def _found(self, finding: Finding, count: int, block: _Block) -> None:
        if count:
            self.counts[finding] = self.counts.get(finding, 0) + count
            self._first.setdefault(finding, block)

    def _read(self, text: str, block: _Block) -> Stretch:
        if text.isascii():
            return measure_bytes(text.encode())
        points = code_points(text)
        self.beyond_ascii += int(np.count_nonzero(points > 0x7F))
        if "\ufffd" in text:
            written = self._strict_text(block).count("\ufffd") if self.encoding.encode("\ufffd") else 0
            self._found("replacement", written, block)
            self._found("error", text.count("\ufffd") - written, block)
        if "\ufeff" in text:
            self._found("mark", text.count("\ufeff"), block)
        if self.encoding.kind != "multi" and (garbled := find_garbled(text, points)):
            self._found("garbled", garbled[0], block)
        return measure(points)

    def _merge(self, stretch: Stretch, block: _Block) -> None:
        length, lf, crlf, cr, head, longest, tail, others, padding = stretch
        self._found("lf", lf, block)
        self._found("crlf", crlf, block)
        self._found("cr", cr, block)
        self.characters += length - lf - cr - 2 * crlf
        if lf or crlf or cr:
            self.ended_lines += lf + crlf + cr
            self.longest = max(self.longest, self.open_line + head, longest)
            self.open_line = 0
        self.open_line += tail
        if len(padding) < length:
            self.trailing_zeros = self.trailing_eof_marks = 0
        if others:
            tabs, form_feeds = others.count(9), others.count(12)
            self.tabs += tabs
            self.form_feeds += form_feeds
            self._found("control", len(others) - tabs - form_feeds, block)
            self.trailing_zeros += padding.count(0)
            self.trailing_eof_marks += padding.count(0x1A)

    def _text(self, block: _Block, errors: str, end: int | None = None) -> str:
        if block.decoder_state is None:
            return _as_ascii(block.data[:end], self.encoding).decode("latin-1")
        decoder = self.encoding.decoder(errors)
        decoder.setstate(block.decoder_state)
        return decoder.decode(block.data[:end])

    def _strict_text(self, block: _Block) -> str:
        """The text without its errors, if it can hold a U+FFFD that was written as one."""
        may_hold = self.encoding.unit > 1 or self.encoding.encode("\ufffd")[-2:] in block.data
        return self._text(block, "ignore") if may_hold else ""

    def place(self, finding: Finding) -> Place:
        block = self._first[finding]
        text = self._text(block, "replace")
        end = None
        if finding == "error":
            try:
                self._text(block, "strict")
            except UnicodeDecodeError as error:
                end = error.start - len(error.object) + len(block.data)
            index = len(self._text(block, "replace", max(end or 0, 0)))
        elif finding == "replacement":
            end = max(block.data.find(self.encoding.encode("\ufffd")), 0)
            index = len(self._text(block, "replace", end))
        elif finding == "garbled":
            index = (find_garbled(text, code_points(text)) or (0, 0))[1]
        else:
            index = match.start() if (match := _PATTERNS[finding].search(text)) else len(text)
        before = text[:index]
        if end is None:
            end = self._offset_of(text, index, block)
        lines = before.count("\n") + before.count("\r") - before.count("\r\n")
        return Place(block.start.offset + end, block.start.line + lines)

    def _offset_of(self, text: str, index: int, block: _Block) -> int:
        if block.decoder_state is None:
            return index
        if self.encoding.kind != "escape" and "\ufffd" not in text[:index]:
            return len(self.encoding.encode(text[:index])) - len(block.decoder_state[0])
        ends = range(len(block.data))
        end = bisect_left(ends, index + 1, key=lambda end: len(self._text(block, "replace", end)))
        return max(end - len(self.encoding.encode(text[index : index + 1])), 0)
