"""Finds UTF-8 where it does not belong: among the bytes of a code page, or garbled inside text."""

import re

import numpy as np
from numpy.typing import NDArray

from bytetell.detector.catalogue import WINDOWS_1252
from bytetell.detector.lines import Points

_PROBES = 8  # places tried, of all the candidates in a block
_LINE_REACH = 200
# A line is UTF-8 by design, not by accident, if it has a Western sequence or three of any kind.
_DELIBERATE = re.compile("[\xa0-\xff\u2010-\u20ac]|(?:[^\0-\x7f].*?){3}")

# What the bytes 80 to BF look like once misread as windows-1252 or ISO 8859-1.
_TAIL = "".join(map(chr, range(0x80, 0xC0))) + WINDOWS_1252.table[0x80:0xA0].replace("\ufffe", "")
_IS_TAIL = np.isin(np.arange(max(map(ord, _TAIL)) + 2), list(map(ord, _TAIL)))
_GARBLED = re.compile(
    # A capital can end a real word before closing punctuation, but not among small letters.
    f"[ÂÃ](?![”’»…–—™®\xa0])[{_TAIL}]|[Â-Å][{_TAIL}](?=[a-z])|(?<=[a-z ])[ÂÃ][{_TAIL}]|(?<=[a-z])[ÄÅ][{_TAIL}]"
    f"|â[€‚„\x80][{_TAIL}]|(?:[Î-Û][{_TAIL}]){{2}}|(?:[à-í][{_TAIL}]{{2}}){{2}}|ðŸ[{_TAIL}]{{2}}"
)


def sequence_starts(data: bytes) -> tuple[NDArray[np.intp], int]:
    """Where multi-byte sequences start, and how many bytes they take. Overlong forms are not told apart."""
    octets = np.frombuffer(data, np.uint8)
    is_tail = octets.view(np.int8) < -0x40
    starts = ((octets[:-1] >= 0xC2) & is_tail[1:]).nonzero()[0]
    if not len(starts):
        return starts, 0
    leads = octets.take(starts)
    third, fourth = is_tail.take(starts + 2, mode="clip"), is_tail.take(starts + 3, mode="clip")
    whole = (leads < 0xE0) | third & ((leads < 0xF0) | fourth & (leads < 0xF5))
    leads = leads[whole]
    return starts[whole], 2 * len(leads) + int(
        np.count_nonzero(leads >= 0xE0) + np.count_nonzero(leads >= 0xF0)
    )


def _probes(places: NDArray[np.intp]) -> list[int]:
    return list(places[:: len(places) // _PROBES + 1].tolist())


def find_utf8_line(data: bytes, starts: NDArray[np.intp]) -> int | None:
    """The offset of a sequence on a line that is wholly UTF-8."""
    for start in _probes(starts):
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
    suspects = leads[_IS_TAIL.take(points.take(leads + 1), mode="clip")]
    for index in _probes(suspects):
        if _GARBLED.match(text, index):
            return len(suspects), index
    return None
