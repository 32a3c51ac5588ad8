"""Composes the letters that an encoding spells as a base letter and accents, to equal typed ones."""

import codecs
import re
import unicodedata
from collections.abc import Iterable, Iterator

_ACCENT = "[\u0300-\u036f\ufe20-\ufe2f]"
_MOST_ACCENTS = 8  # on one letter. A longer run is no text, and sorting it would take quadratic time.
_LONG_RUN = re.compile(f"({_ACCENT}{{{_MOST_ACCENTS + 1},}})")
_LAST_LETTER = re.compile(rf"(?s).{_ACCENT}*\Z")


def composed(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same UTF-8 text in NFC. A chunk's last letter waits for the accents that the next may bring."""
    held = ""
    for chunk in codecs.iterdecode(chunks, "utf-8"):
        text = held + chunk
        last = _LAST_LETTER.search(text, max(len(text) - _MOST_ACCENTS - 1, 0))
        held = last[0] if last else ""
        yield normalised(text[: len(text) - len(held)]).encode()
    yield normalised(held).encode()


def normalised(text: str) -> str:
    parts = _LONG_RUN.split(text)
    parts[::2] = [unicodedata.normalize("NFC", part) for part in parts[::2]]
    return "".join(parts)
