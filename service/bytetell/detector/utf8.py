"""Finds UTF-8 where it does not belong: among the bytes of a code page, or garbled inside text."""

import re

import numpy as np
from numpy.typing import NDArray

from bytetell.detector.lines import SHORT, Points
from bytetell.encodings.catalogue import WINDOWS_1252

_SEQUENCE_PROBES, _GARBLED_PROBES = 16, 8  # places tried, of all the suspects in a block
_FIRST_LEAD = np.array(0xC0, np.uint8).view(np.int8)
_SEQUENCE = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}")
_GLANCE = 12  # bytes: enough to rule most lines out
_LINE_REACH = 200
# A line is UTF-8 by design, not by accident, if it has a Western sequence or three of any kind.
_DELIBERATE = re.compile("[\xa0-\xff\u2010-\u20ac]|(?:[^\0-\x7f].*?){3}")

# What the bytes 80 to BF look like once misread as windows-1252 or ISO 8859-1.
_TAIL = "".join(map(chr, range(0x80, 0xC0))) + WINDOWS_1252.table[0x80:0xA0].replace("\ufffe", "")
_IS_TAIL = np.bincount(list(map(ord, _TAIL)), minlength=ord(max(_TAIL)) + 2) > 0
_GARBLED = re.compile(
    # A capital can end a real word before closing punctuation, but not among small letters.
    f"[ÂÃ](?![”’»…–—™®\xa0])[{_TAIL}]|[Â-Å][{_TAIL}](?=[a-z])"
    f"|(?<=[a-z ])[ÂÃ][{_TAIL}]|(?<=[a-z])[ÄÅ][{_TAIL}]"
    f"|â[€‚„\x80][{_TAIL}]|(?:[Î-Û][{_TAIL}]){{2}}|(?:[à-í][{_TAIL}]{{2}}){{2}}|ðŸ[{_TAIL}]{{2}}"
)


def _probes(places: NDArray[np.intp], most: int) -> list[int]:
    return list(places[:: len(places) // most + 1].tolist())


def find_sequences(data: bytes) -> tuple[list[int], float]:
    """The starts of a few multi-byte sequences, spread over `data`, and about how many bytes all take."""
    if len(data) <= SHORT and data.decode("utf-8", "ignore").isascii():
        return [], 0
    signed = np.frombuffer(data, np.int8)
    is_tail = signed < _FIRST_LEAD
    suspects = (is_tail[1:] & (signed[:-1].view(np.uint8) >= 0xC2)).nonzero()[0]
    if not len(suspects):
        return [], 0
    tried = _probes(suspects, _SEQUENCE_PROBES)
    found = [match for start in tried if (match := _SEQUENCE.match(data, start))]
    return [match.start() for match in found], sum(len(match[0]) for match in found) * len(suspects) / len(
        tried
    )


def find_utf8_line(data: bytes, starts: list[int]) -> int | None:
    """The offset of a sequence on a line that is wholly UTF-8."""
    for start in starts:
        if "\ufffd" in data[start : start + _GLANCE].splitlines()[0].decode("utf-8", "replace")[:-1]:
            continue
        before = data[max(start - _LINE_REACH, 0) : start + 1].splitlines()[-1][:-1]
        line = before + data[start : start + _LINE_REACH].splitlines()[0]
        text = line.decode("utf-8", "replace")
        is_clipped = len(line) >= _LINE_REACH
        if "\ufffd" not in (text[3:-1] if is_clipped else text) and _DELIBERATE.search(text):
            return start
    return None


def without_utf8_lines(data: bytes) -> bytes:
    """The lines that say something of the code page in a mixed file, if there are any."""
    lines = data.splitlines(keepends=True)
    kept = b"".join([line for line in lines if line.isascii() or "\ufffd" in line.decode("utf-8", "replace")])
    return data if kept.isascii() else kept


def find_garbled(text: str, points: Points) -> tuple[int, int] | None:
    """The count and first index of sequences like `Ã©`: UTF-8 that was misread, then stored again."""
    leads = (points[:-1] - points.dtype.type(0xC2) <= 0xF0 - 0xC2).nonzero()[0]
    if not len(leads):
        return None
    suspects = leads[_IS_TAIL.take(points.take(leads + 1), mode="clip")]
    for index in _probes(suspects, _GARBLED_PROBES):
        if _GARBLED.match(text, index):
            return len(suspects), index
    return None
