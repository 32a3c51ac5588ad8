"""Counts the lines and controls in a stretch of text, given as an array of code points."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.unsignedinteger[Any]]

SHORT = 6000  # bytes, up to which a NumPy call costs more than it saves
_NOT_CONTROLS = bytes(range(32, 256))
_IS_BREAK = np.array([control in b"\r\n" for control in range(32)])


class Stretch(NamedTuple):
    length: int
    lf: int
    crlf: int
    cr: int
    head: int  # characters before the first line ending
    longest: int  # of the lines between the first ending and the last
    tail: int  # characters after the last ending
    others: bytes  # every other control, in order
    padding: bytes  # the NULs and Ctrl-Zs at the end


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def measure_bytes(data: bytes) -> Stretch:
    """The same as `measure`, which on short input is slower than Python's own methods."""
    if len(data) > SHORT or data.endswith((b"\0", b"\x1a")):
        return measure(np.frombuffer(data, np.uint8))
    controls = data.translate(None, _NOT_CONTROLS)
    lf, cr = controls.count(10), controls.count(13)
    crlf = lf and cr and data.count(b"\r\n")
    lengths = [*map(len, (data + b".").splitlines())]  # the dot makes a last line even of nothing
    lengths[-1] -= 1
    others = controls.translate(None, b"\r\n") if lf + cr < len(controls) else b""
    longest = max(lengths[1:-1], default=0)
    return Stretch(len(data), lf - crlf, crlf, cr - crlf, lengths[0], longest, lengths[-1], others, b"")


def measure(points: Points) -> Stretch:
    length = len(points)
    breaks = (points < 32).nonzero()[0]
    controls = points.take(breaks).astype(np.uint8, copy=False)
    kinds = controls.tobytes()
    lf, cr = kinds.count(10), kinds.count(13)
    others = padding = b""
    if lf + cr < len(kinds):
        others = kinds.translate(None, b"\r\n")
        if breaks[-1] == length - 1 and kinds[-1] in b"\0\x1a":
            content = ((points != 0) & (points != 0x1A))[::-1]
            padding = kinds[-int(content.argmax()) :] if content.any() else kinds
        breaks = breaks[_IS_BREAK.take(controls)]
        kinds = points.take(breaks).astype(np.uint8, copy=False).tobytes()
    if not kinds:
        return Stretch(length, 0, 0, 0, length, 0, length, others, padding)
    gaps = breaks[1:] - breaks[:-1]
    crlf = 0
    if lf and cr:
        steps = np.frombuffer(kinds, np.uint8)
        crlf = int(np.count_nonzero((steps[:-1] > steps[1:]) & (gaps == 1)))
    longest = int(gaps[gaps.argmax()]) - 1 if len(gaps) else 0
    tail = length - 1 - int(breaks[-1])
    return Stretch(length, lf - crlf, crlf, cr - crlf, int(breaks[0]), longest, tail, others, padding)
