"""Which encodings read an input's bytes as the same text. A set of encodings is an int, one bit each."""

from collections.abc import Iterable
from functools import cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from bytetell.encodings.catalogue import ASCII_BYTES, CATALOGUE, Encoding

_ESCAPE_BYTES = {"UTF-7": b"+", "HZ-GB-2312": b"~"}  # the others are ISO 2022
_EVERY_ENCODING = (1 << len(CATALOGUE)) - 1


def _characters(encoding: Encoding) -> list[int]:
    """Each byte's code point; where a byte means nothing by itself, a number that no other encoding has."""
    if encoding.has_table:
        return list(map(ord, encoding.table))
    own = 0x110000 + encoding.index
    if encoding.kind == "wide":
        return [own] * 256
    if encoding.kind == "escape":
        escapes = _ESCAPE_BYTES.get(encoding.name, b"\x0e\x0f\x1b")
        return [own if byte > 0x7F or byte in escapes else byte for byte in range(256)]
    return [*map(ord, encoding.decode(ASCII_BYTES)), *[own] * 0x80]


@cache
def characters() -> NDArray[np.uint32]:
    """[encoding, byte]."""
    return np.array([_characters(encoding) for encoding in CATALOGUE], np.uint32)


@cache
def _agreeing(encoding: Encoding) -> list[int]:
    """For each byte, the encodings that read it as this one does."""
    bits = np.packbits((characters() == characters()[encoding.index]).T, 1, "little")
    return [int.from_bytes(row, "little") for row in bits.tolist()]


def same_text(encoding: Encoding, values: Iterable[int]) -> int:
    """The encodings that read all these byte values as this one does."""
    agreeing, same, alone = _agreeing(encoding), _EVERY_ENCODING, encoding.bit
    for value in values:
        same &= agreeing[value]
        if same == alone:
            break
    return same


def differing(one: Encoding, other: Encoding, values: Iterable[int]) -> list[int]:
    agreeing = _agreeing(one)
    return [value for value in values if not agreeing[value] & other.bit]


def members(encodings: int) -> list[Encoding]:
    return list(compress(CATALOGUE, map("1".__eq__, reversed(bin(encodings)))))
