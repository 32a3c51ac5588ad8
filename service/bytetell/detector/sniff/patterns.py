"""Helpers for the regular expressions that recognise formats."""

import re
from collections.abc import Callable
from functools import cache

Pattern = Callable[[], re.Pattern[bytes]]


def lazy(pattern: bytes, flags: int = 0) -> Pattern:
    """A pattern that is compiled when it is first called for. Most inputs need very few."""
    return cache(lambda: re.compile(pattern, flags))


def many(*pieces: bytes) -> bytes:
    """Any number of these pieces, never given back, so that time is linear and memory constant."""
    # Before Python 3.11.5, `*+` loses its place after a piece fails, unless the piece is atomic.
    return rb"(?:(?>%s))*+" % b"|".join(pieces)


UTF8_MARKS = many(rb"\xef\xbb\xbf")
_LINE_ENDING = lazy(rb"\r\n?|\n")


def skip(pattern: Pattern, text: bytes, position: int) -> int:
    """The position after whatever `pattern` matches there."""
    match = pattern().match(text, position)
    return match.end() if match else position


def line_ending(text: bytes, position: int) -> bytes:
    """The first line ending after `position`, for a line that is added there."""
    found = _LINE_ENDING().search(text, position)
    return found[0] if found else b"\n"


def with_line_feeds(text: bytes) -> bytes:
    """`text`, or if its lines end in CR alone, the same with LF. No offset changes."""
    return text if b"\n" in text else text.replace(b"\r", b"\n")
