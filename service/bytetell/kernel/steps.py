"""A step is one character read: its code point, flags and length in one number. UTF-8 needs no table."""

import cython

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.types import Buffer, Bytes, Flag, Int, Ints

    # An entry of a trie, or the result of a step: a code point, and these flags.
    POINT = 0x1FFFFF
    VENDOR = 0x1000000  # a vendor's extension
    NEXT = 0x2000000  # the low bits are the node for the next byte
    BAD = 0x4000000  # no character
    RANGED = 0x8000000  # two more bytes follow, and `ranges` has the code point
    TWO = 0x10000000  # the low bits are the index of two code points in `codes`
    CUT = 0x20000000  # with BAD: the bytes end inside what may be a character
    LENGTH_SHIFT = 32  # a step's length in bytes stands above its flags
    REPLACEMENT = 0xFFFD

    def stepped(entry: Int, length: Int) -> Int:
        return entry | length << LENGTH_SHIFT


_LONGEST = cython.declare(cython.const[cython.int], 6)  # bytes of a character: a surrogate pair in CESU-8


def window_at(data: Bytes, at: Int, end: Int) -> Int:
    """The next bytes as one number, the first lowest, so that rare paths need not be handed the view."""
    window: Int = 0
    index: Int
    for index in range(min(end - at, _LONGEST)):
        byte: Int = data[at + index]
        window |= byte << 8 * index
    return window


def step_utf8(window: Int, left: Int, surrogates: Flag) -> Int:
    """As Python does, a bad place is the longest start of a sequence that could have been good."""
    lead: Int = window & 0xFF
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
        if taken >= left:
            return stepped(BAD | CUT, taken)
        byte: Int = window >> 8 * taken & 0xFF
        if byte < least or byte > most:
            return stepped(BAD, taken)
        point = point << 6 | byte & 0x3F
        least, most = 0x80, 0xBF
    return stepped(point, length)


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


def put_text(out: Buffer, at: Int, points: Ints, length: Int) -> Int:
    """Writes so many characters, with U+FFFD for any beyond Unicode, and returns where they end."""
    index: Int
    for index in range(length):
        at = put_utf8(out, at, points[index] if points[index] <= 0x10FFFF else REPLACEMENT)
    return at
