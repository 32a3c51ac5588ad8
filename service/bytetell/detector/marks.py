"""Byte order marks at the start of an input."""

import re
from typing import NamedTuple

from bytetell.detector.catalogue import BY_NAME, Encoding

# UTF-32LE's mark starts with UTF-16LE's, so it comes first.
_MARKED = [BY_NAME[name] for name in ("UTF-8", "UTF-32LE", "UTF-16LE", "UTF-16BE", "UTF-32BE", "gb18030")]
_MARKS = {encoding: encoding.encode("\ufeff") for encoding in _MARKED}
_RUN = re.compile(b"|".join(b"((?:%b)+)" % re.escape(mark) for mark in _MARKS.values()))


class Marks(NamedTuple):
    encoding: Encoding
    repeats: int
    length: int


def find_marks(data: bytes, known: Encoding | None = None) -> Marks | None:
    """The marks that `data` starts with; if its encoding is known, only that encoding's."""
    if known:
        run = re.match(b"(?:%b)+" % re.escape(_MARKS[known]), data) if known in _MARKS else None
    else:
        run = _RUN.match(data)
    if not run:
        return None
    encoding = known or _MARKED[(run.lastindex or 0) - 1]
    return Marks(encoding, run.end() // len(_MARKS[encoding]), run.end())
