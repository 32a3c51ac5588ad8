"""Finds where a block changes between bytewise text and UTF-16, as when programs append to one file.

It is a best path through five states: bytes, and each byte order at even or odd offsets. The state can change
only after a line ending in the old one, or at a byte order mark.
"""

from array import array

import cython

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.model import BOUNDARY, ZERO_COST, Model
    from bytetell.kernel.types import Bytes, Flag, Int, Ints, Longs

_BYTEWISE = cython.declare(cython.const[cython.int], 0)
_LITTLE_ENDIAN = cython.declare(cython.const[cython.int], 1)
_UNITS = cython.declare(cython.const[cython.int], 3)  # the third is big-endian
_AS_IN_UTF16 = cython.declare(
    cython.const[cython.int], 100
)  # NULs that alternate with bytes must never pay for a shift to the other order
_UNREACHED = cython.declare(cython.const[cython.int], 0x3FFFFFFF)


def _unit_cost(model: Model, point: Int, ascii_cost: Int, odd_cost: Int) -> Int:
    if point < 0x80:
        return ascii_cost if point >= 0x20 or 9 <= point <= 13 else odd_cost
    if 0xD800 <= point <= 0xDFFF or point == 0xFEFF:
        return 2 * ascii_cost
    letter: Int = model.letter_ids[point]
    if letter == BOUNDARY:
        return min(model.shape_cost(0, 0, model.shape_ids[point]), odd_cost)
    return model.easiest[letter] - ZERO_COST + (ascii_cost if point > 0xFF else 0) // 3


def stretches(model: Model, data: Bytes, unit: Int, costs: Ints) -> list[tuple[int, int]]:
    """The end and the code unit of each stretch. `unit` is the one that is expected at the start.

    `costs` has those of an ASCII character, of a byte above 7F, of a control, and of a change.
    """
    end: Int = len(data)
    # For each offset and unit: the least cost of all before it, and where that stretch began and after what.
    best: Ints = array("i", [_UNREACHED]) * (_UNITS * (end + 2))
    began: Longs = array("q", [-1]) * (_UNITS * (end + 2))
    at: Int
    state: Int
    other: Int
    for state in range(_UNITS):
        best[state] = 0 if state == unit else costs[3]
    for at in range(end):
        here: Int = _UNITS * at
        is_marked: Flag = at + 1 < end and data[at] + data[at + 1] == 0xFF + 0xFE
        for state in range(_UNITS if at else 0):
            if is_marked or _ends_in_line_feed(data, at, state):
                for other in range(_UNITS):
                    if best[here + state] + costs[3] < best[here + other]:
                        best[here + other] = best[here + state] + costs[3]
                        began[here + other] = here + state
        byte: Int = data[at]
        cost: Int = costs[1] if byte > 0x7F else costs[0] if byte >= 0x20 or 9 <= byte <= 13 else costs[2]
        if not byte and at > 1 and data[at - 1] and not data[at - 2]:
            cost *= _AS_IN_UTF16
        best[here + _UNITS] = best[here] + cost
        began[here + _UNITS] = began[here]
        for state in range(_LITTLE_ENDIAN, _UNITS):
            if best[here + state] >= _UNREACHED:
                continue
            if at + 1 == end:  # half a unit
                best[here + _UNITS + state] = min(
                    best[here + _UNITS + state], best[here + state] + costs[3] + cost
                )
                if best[here + _UNITS + state] == best[here + state] + costs[3] + cost:
                    began[here + _UNITS + state] = began[here + state]
                continue
            point: Int = byte | data[at + 1] << 8 if state == _LITTLE_ENDIAN else byte << 8 | data[at + 1]
            best[here + 2 * _UNITS + state] = best[here + state] + _unit_cost(
                model, point, costs[0], costs[2]
            )
            began[here + 2 * _UNITS + state] = began[here + state]
    last: Int = _UNITS * end
    for state in range(_UNITS):
        if best[_UNITS * end + state] < best[last]:
            last = _UNITS * end + state
    found = []
    while last >= 0:
        found.append((last // _UNITS, last % _UNITS))
        last = began[last]
    found.reverse()
    return found


def _ends_in_line_feed(data: Bytes, at: Int, unit: Int) -> Flag:
    if unit == _BYTEWISE:
        return data[at - 1] == 10
    if at < 2:
        return False
    return (
        data[at - 2] == 10 and not data[at - 1]
        if unit == _LITTLE_ENDIAN
        else not data[at - 2] and data[at - 1] == 10
    )
