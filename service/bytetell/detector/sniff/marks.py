"""Byte order marks at the start of an input."""

import re
from typing import NamedTuple

from bytetell.encodings.catalogue import BY_NAME, UTF8, Encoding

# UTF-32LE's mark starts with UTF-16LE's, so it comes first.
_MARKED = [BY_NAME[name] for name in ("UTF-8", "UTF-32LE", "UTF-16LE", "UTF-16BE", "UTF-32BE", "gb18030")]
_MARKS = {encoding: encoding.encode("\ufeff") for encoding in _MARKED}
_RUN = re.compile(b"|".join(b"((?:%b)+)" % re.escape(mark) for mark in _MARKS.values()))


class Marks(NamedTuple):
    encoding: Encoding
    repeats: int
    length: int


def find_marks(data: bytes, named: Encoding | None = None) -> Marks | None:
    """The marks that `data` starts with. If its encoding is named, only those that can stand before it."""
    run = _RUN.match(data)
    if not run:
        return None
    encoding = _MARKED[(run.lastindex or 0) - 1]
    repeats, length = run.end() // len(_MARKS[encoding]), run.end()
    # Some tools put a UTF-8 mark before whatever they are given, another mark included.
    if encoding is UTF8 and (inner := find_marks(data[length:], named)):
        return Marks(inner.encoding, repeats + inner.repeats, length + inner.length)
    if named and encoding is not named:
        is_other_byte_order = named.kind == "wide" and named.unit == encoding.unit
        if not is_other_byte_order and not (encoding is UTF8 and named.kind in ("single", "multi")):
            return None
    return Marks(encoding, repeats, length)
