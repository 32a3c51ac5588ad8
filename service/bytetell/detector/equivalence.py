"""Which encodings read an input's bytes as the same text."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from bytetell.detector.catalogue import CATALOGUE, Encoding

_FINGERPRINT_BITS = 44  # 256 of them add up exactly in a float


def _characters(encoding: Encoding) -> list[int]:
    """Each byte's code point; where a byte means nothing by itself, a number that no other encoding has."""
    if encoding.has_table:
        return list(map(ord, encoding.table))
    keeps_ascii = encoding.kind in ("utf8", "multi")
    alone = encoding.decode(bytes(range(0x80))) if keeps_ascii else ""
    return [*map(ord, alone), *[0x110000 + encoding.index] * (256 - len(alone))]


@cache
def characters() -> NDArray[np.uint64]:
    """[byte, encoding]."""
    return np.array([_characters(encoding) for encoding in CATALOGUE], np.uint64).T.copy()


@cache
def _fingerprints() -> NDArray[np.float64]:
    mixed = (characters() << np.uint64(8)) + np.arange(256, dtype=np.uint64)[:, None]
    for _ in range(2):
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return (mixed >> np.uint64(64 - _FINGERPRINT_BITS)).astype(np.float64)


def signatures(byte_counts: NDArray[np.intp]) -> NDArray[np.float64]:
    """A number for each encoding, equal where the texts are."""
    signature: NDArray[np.float64] = np.minimum(byte_counts, 1.0).dot(_fingerprints())
    return signature


def members(is_member: NDArray[np.bool_]) -> list[Encoding]:
    return [CATALOGUE[index] for index in is_member.nonzero()[0].tolist()]
