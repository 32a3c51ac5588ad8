"""Whole words to quote. Those that were weighed end at any ASCII sign, which may be half a character."""

import re
import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bytetell.detector.decide.decision import Garbling
from bytetell.detector.describe.windows import REPLACEMENT, Glyph, Spot, Window
from bytetell.detector.facts import Place
from bytetell.encodings.catalogue import ASCII_BYTES, UTF8, Encoding
from bytetell.kernel.words import SCORED_BYTES
from bytetell.verdict import Change

_REACH = 24  # code units on each side, for scripts that put no spaces between words
_MOST_OCCURRENCES = 8  # that are tried in a window: the same bytes may also straddle two characters
_BETWEEN_WORDS = string.punctuation + "".join(map(chr, range(0x21)))


class Word(NamedTuple):
    data: bytes
    text: str
    place: Place | None  # None where the scan did not keep its line


def word_at(spot: Spot) -> Word | None:
    """The word around the first character beyond ASCII from this spot on."""
    glyphs = spot.glyphs(_REACH, 2 * _REACH)
    first = last = next((n for n, g in enumerate(glyphs) if g.end > spot.at and not g.text.isascii()), -1)
    if first < 0:
        return None

    def belongs(glyph: Glyph) -> bool:
        return glyph.text not in _BETWEEN_WORDS

    while first and belongs(glyphs[first - 1]):
        first -= 1
    while last + 1 < len(glyphs) and belongs(glyphs[last + 1]):
        last += 1
    start, text = glyphs[first].start, "".join(glyph.text for glyph in glyphs[first : last + 1])
    return Word(spot.window.data[start : glyphs[last].end], text, Spot(spot.window, start).place)


def _without_context(word: bytes, encoding: Encoding) -> bytes:
    """ASCII bytes that were kept before a word may be the end of a double-byte character."""
    return word.lstrip(ASCII_BYTES) if encoding.kind == "multi" else word


def bare(word: bytes, encoding: Encoding) -> str:
    """The text of a word that is known only by itself. Those of UTF-16 and of escapes are kept as UTF-8."""
    reading = UTF8 if encoding.kind in ("wide", "escape") else encoding
    pieces = re.split(f"[{re.escape(_BETWEEN_WORDS)}]", reading.decode(_without_context(word, encoding)))
    return next((piece for piece in pieces if not piece.isascii()), max(pieces, key=len))


def widened(word: bytes, encoding: Encoding, windows: Sequence[Window]) -> Word:
    """The whole word that a weighed one is part of, from the first line that has it."""
    lead = 0 if encoding.kind == "ebcdic" else len(word) - len(word.lstrip(ASCII_BYTES))
    alone = bare(word, encoding)
    for window in windows:
        at = -1
        for _ in range(_MOST_OCCURRENCES):
            if (at := window.data.find(word.rstrip(b"\r\n"), at + 1)) < 0:
                break
            spot = Spot(window, at + lead)
            found = word_at(spot) if encoding in spot.row.encodings else None
            if found and alone[: _REACH // 4] in found.text:
                return found
    return Word(_without_context(word, encoding), alone, None)


def changes(garbling: Garbling) -> Iterator[Change]:
    """Its distinct examples, before and after."""
    reading, seen = garbling.reading, set()
    for line, word in garbling.examples:
        before, after = (each.text(word) for each in (reading.as_it_is, reading))
        if len(word) == SCORED_BYTES:  # it may end inside a character
            before, after = (text and text.rstrip(REPLACEMENT) for text in (before, after))
        if not before or before == after or not (after or reading.is_beyond_mending):
            continue
        before = before.rstrip(_BETWEEN_WORDS)
        if before not in seen:
            seen.add(before)
            yield Change(
                line,
                before,
                after.rstrip(_BETWEEN_WORDS) if after and not reading.is_beyond_mending else None,
            )
