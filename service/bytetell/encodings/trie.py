"""Opens the generated tables. kernel/decode.py describes their entries, and training/tables writes them."""

import mmap
import sys
from array import array
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from bytetell.kernel.steps import BAD, NEXT, POINT, RANGED, TWO, VENDOR

FOLDER = Path(__file__).with_name("tables")
PAGES = "pages.bin"  # for each single-byte page, its name padded with spaces and then its one node
NAME_SIZE = 32
_NODE_SIZE = 256 * 4


def _numbers(little_endian: memoryview) -> memoryview:
    if sys.byteorder == "little":
        return little_endian.cast("I")
    numbers = array("I", little_endian.tobytes())
    numbers.byteswap()
    return memoryview(numbers)


@cache
def mapped(file_name: str) -> memoryview:
    """A file of 32-bit numbers. Only the parts that are used are ever read."""
    with (FOLDER / file_name).open("rb") as file:
        return _numbers(memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)))


@cache
def pages() -> dict[str, memoryview]:
    """The node of each single-byte page, by name."""
    content = memoryview((FOLDER / PAGES).read_bytes())
    return {
        str(content[at - NAME_SIZE : at], "ascii").rstrip(): _numbers(content[at : at + _NODE_SIZE])
        for at in range(NAME_SIZE, len(content), NAME_SIZE + _NODE_SIZE)
    }


def walk(codes: Sequence[int], node: int = 0, prefix: bytes = b"") -> Iterator[tuple[bytes, str, bool]]:
    """Each code in a trie, its text, and whether it is a vendor's."""
    for byte, entry in enumerate(codes[256 * node : 256 * node + 256]):
        if entry & (BAD | RANGED):
            continue
        code, value = prefix + byte.to_bytes(), entry & POINT
        if entry & NEXT:
            yield from walk(codes, value, code)
        else:
            text = chr(codes[value]) + chr(codes[value + 1]) if entry & TWO else chr(value)
            yield code, text, bool(entry & VENDOR)
