"""The kernel's types as plain Python has them. `types.pxd` gives them their C meanings."""

from array import array
from typing import TypeAlias

Int: TypeAlias = int  # 64 bits, signed. Python's do not wrap, so a product that may overflow is masked.
Short: TypeAlias = int  # 16 bits: eight fit in a vector register
Byte: TypeAlias = int  # 0 to 255: sixteen fit
Float: TypeAlias = float
Flag: TypeAlias = bool

Bytes: TypeAlias = "bytes | bytearray | memoryview"  # read only
Buffer: TypeAlias = bytearray
Shorts: TypeAlias = "array[int]"  # array("h")
Units: TypeAlias = "array[int]"  # array("H")
Ints: TypeAlias = "array[int]"  # array("i")
Longs: TypeAlias = "array[int]"  # array("q")
Floats: TypeAlias = "array[float]"  # array("d")
Table16: TypeAlias = "array[int] | memoryview"  # unsigned, read only
Table32: TypeAlias = "array[int] | memoryview"


def eight_bytes(data: Bytes, at: Int) -> Int:
    """Eight bytes as one number, the first lowest, with zeros beyond the end. In C it is one load."""
    return int.from_bytes(data[at : at + 8], "little")


def lowest_bit(bits: Int) -> Int:
    """The index of the lowest bit that is set. One must be."""
    return (bits & -bits).bit_length() - 1


def prefetch(table: object, at: int) -> None:
    """Asks the processor to fetch an entry that is soon needed. It reads nothing, so any place is safe."""


prefetch_bytes = prefetch
