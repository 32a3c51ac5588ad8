"""What was decided about an input, before it is described."""

from typing import NamedTuple

from bytetell.detector.decide.readings import Reading
from bytetell.detector.facts import Place
from bytetell.encodings.catalogue import Encoding
from bytetell.verdict import Basis


class PartFound(NamedTuple):
    encoding: Encoding
    confidence: float
    size: int
    offset: int
    lines: tuple[tuple[int, int], ...]
    first: Place  # its first word beyond ASCII, or else its start
    high_bytes: int
    words: tuple[bytes, ...]  # a few of those that it was told by


class Garbling(NamedTuple):
    """One way in which words were misread."""

    reading: Reading
    written_in: Encoding
    read_as: tuple[Encoding, ...]
    confidence: float
    words: int
    first: Place
    examples: tuple[tuple[int, bytes], ...]  # garbled words, each with its line


class Escapes(NamedTuple):
    """What stands behind JSON's escapes and character references."""

    with_json: bool  # JSON's are among them
    is_mendable: bool  # there is garbled text that can be mended
    replacements: int  # that stand for U+FFFD
    first_replacement: Place | None


class Decision(NamedTuple):
    encoding: Encoding | None  # None for binary
    confidence: float
    basis: Basis
    equivalents: tuple[Encoding, ...] = ()  # with `encoding` itself
    alternatives: tuple[tuple[Encoding, float], ...] = ()
    language: str | None = None
    fits_poorly: bool = False
    words: tuple[bytes, ...] = ()  # those that a guess was made from; kept only to explain it
    # For binary input.
    format: str | None = None
    controls: int = 0
    padded_text: Encoding | None = None  # the likely encoding of text that is mostly padding
    is_ebcdic_like: bool = False
    # For mixed and garbled text.
    parts: tuple[PartFound, ...] = ()  # every encoding that has text, if any other than `encoding` has
    mixed_chance: float = 0.0
    garblings: tuple[Garbling, ...] = ()  # the commonest first
    repair_confidence: float = 1.0  # that reading each part in its own encoding gives the right text
    mending_confidence: float = 1.0  # that undoing the garblings then does
    escapes: Escapes | None = None  # if any stand for more than ASCII


def rounded(chance: float) -> float:
    """As a verdict shows it."""
    return round(chance * 10_000) / 10_000  # several times quicker than rounding to digits
