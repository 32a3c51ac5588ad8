"""Which encodings read an input's bytes as the same text. A set of encodings is an int, one bit each."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import compress

from bytetell.encodings.catalogue import CATALOGUE, Encoding
from bytetell.kernel.steps import VENDOR

_ESCAPE_BYTES = {"UTF-7": b"+", "HZ-GB-2312": b"~"}  # the others are ISO 2022
_BITS = [1 << index for index in range(len(CATALOGUE))]
_EVERY_ENCODING = sum(_BITS)
_MEANING = ~VENDOR  # the bits of an entry that say what a byte reads as


def _meanings(encoding: Encoding) -> Sequence[int]:
    """Each byte's entry in the table; where a byte means nothing by itself, a number that no other has."""
    if encoding.has_table:
        return encoding.codes
    own = [-1 - encoding.index]
    if encoding.kind == "wide" or encoding.is_ebcdic:
        return own * 256
    low = list(encoding.codes[:0x80] if encoding.kind == "multi" else range(0x80))
    if encoding.kind == "escape":
        for byte in _ESCAPE_BYTES.get(encoding.name, b"\x0e\x0f\x1b"):
            low[byte] = own[0]
    return low + own * 0x80


@cache
def _rows() -> list[Sequence[int]]:
    return list(map(_meanings, CATALOGUE))


@cache
def _groups(value: int) -> list[int]:
    """For each encoding, the encodings that read this byte as it does."""
    column = [row[value] & _MEANING for row in _rows()]
    readers = dict.fromkeys(column, 0)
    for bit, meaning in zip(_BITS, column, strict=True):
        readers[meaning] += bit
    return list(map(readers.__getitem__, column))


def same_text(encoding: Encoding, values: Iterable[int]) -> int:
    """The encodings that read all these byte values as this one does."""
    same, alone, index = _EVERY_ENCODING, encoding.bit, encoding.index
    for value in values:
        same &= _groups(value)[index]
        if same == alone:
            break
    return same


def differing(one: Encoding, other: Encoding, values: Iterable[int]) -> list[int]:
    ones, others = _rows()[one.index], _rows()[other.index]
    return [value for value in values if (ones[value] ^ others[value]) & _MEANING]


@lru_cache(maxsize=1024)
def members(encodings: int) -> tuple[Encoding, ...]:
    return tuple(compress(CATALOGUE, map("1".__eq__, reversed(bin(encodings)))))
