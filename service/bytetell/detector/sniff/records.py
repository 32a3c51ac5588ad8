"""Finds the length of fixed records in text without line endings, from how padding and digits repeat."""

from functools import cache
from itertools import islice
from math import isqrt

from bytetell.detector.sniff.patterns import lazy
from bytetell.encodings.catalogue import Encoding
from bytetell.kernel.counts import count_alike

_SHORTEST, _LONGEST = 8, 32760  # bytes; the latter is a mainframe's limit
_REACH = 4096  # bytes that are compared with those one record on
_LEAST_AGREEMENT = 0.5  # as Cohen's kappa: half way from chance to records that are laid out exactly alike
_FIELD_START = lazy(rb"__[^_]|a00")
_MOST_FIELDS = 100


@cache
def _classes(encoding: Encoding) -> bytes:
    """A table that turns a space into itself, a digit into `0` and any other byte into `a`."""
    table = bytearray(b"a" * 256)
    for character in " 0123456789":
        table[max(encoding.encode(character))] = ord(" " if character == " " else "0")
    return bytes(table)


def record_length(sample: bytes, size: int | None, encoding: Encoding) -> int | None:
    """The likely length in bytes, or None. `size` is that of the whole text, if it is known."""
    if len(sample) < 2 * _SHORTEST or sample[:1] in (b"<", b"{", b"["):
        return None
    # Of a wide code unit, the byte that holds ASCII stands for it.
    shape = sample[encoding.name.endswith("BE") * (encoding.unit - 1) :: encoding.unit].translate(
        _classes(encoding)
    )
    if shape.count(b"  ") < 2 and 3 * shape.count(b"0") < len(shape):  # neither padded nor numeric
        return None
    shape = shape.replace(b"  ", b"__").replace(b"_ ", b"__").replace(b" ", b"a")
    longest = min(len(shape) // 2, _LONGEST)
    if size is not None:
        units = size // encoding.unit
        small = [divisor for divisor in range(1, isqrt(units) + 1) if units % divisor == 0]
        lengths = {n for divisor in small for n in (divisor, units // divisor) if _SHORTEST <= n <= longest}
    else:
        starts = [field.start() for field in islice(_FIELD_START().finditer(shape), _MOST_FIELDS)]
        lengths = {b - a for a in starts[:3] for b in starts if _SHORTEST <= b - a <= longest}
    agreements = {length: _agreement(shape, length) for length in sorted(lengths)}
    best = max(agreements.values(), default=0)
    for length, agreement in agreements.items() if best >= _LEAST_AGREEMENT else ():
        # Multiples of the true length agree as well as it does, give or take the noise of few records.
        records = min(len(shape), _REACH + length) / length
        if agreement >= best * (1 - records**-0.5):
            return length * encoding.unit
    return None


def _agreement(shape: bytes, length: int) -> float:
    """Cohen's kappa of the bytes' classes with those `length` further on."""
    later = shape[length : length + _REACH]
    earlier, size = shape[: len(later)], len(later)
    alike = count_alike(earlier, later) / size
    uniform = [kind * size for kind in (b"_", b"0", b"a")]
    by_chance = sum(count_alike(earlier, each) * count_alike(later, each) for each in uniform) / size**2
    return (alike - by_chance) / (1 - by_chance) if by_chance < 1 else 0.0
