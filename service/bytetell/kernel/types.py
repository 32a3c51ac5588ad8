"""The kernel's types and decorators as plain Python has them, so that it runs without Cython.

`types.pxi` gives the types their C meanings, and setup.py puts Cython's decorators in place of these.
"""

from array import array
from contextlib import nullcontext
from typing import Annotated, TypeAlias, TypeVar

Int: TypeAlias = int  # 64 bits, signed. Python's do not wrap, so a product that may overflow is masked.
Int32: TypeAlias = int
Short: TypeAlias = int  # 16 bits: eight fit in a vector register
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

_Any = TypeVar("_Any")
Public: TypeAlias = Annotated[_Any, "an attribute of a native class that Python may use too"]


def _unchanged(decorated: _Any) -> _Any:
    return decorated


native = _unchanged  # a class whose attributes are C's
inner = _unchanged  # a C function: it needs no GIL, returns a number, and only the kernel can call it
with_objects = _unchanged  # the same, but it uses Python objects, and so the GIL
inlined = _unchanged  # an inner function, copied into its callers
unchecked = _unchanged  # no bounds checks, so that it vectorises. It must check its range first.
nogil = nullcontext()


def prefetch(table: object, at: int) -> None:
    """Asks the processor to fetch an entry that is soon needed. It reads nothing, so any place is safe."""


prefetch_bytes = prefetch
