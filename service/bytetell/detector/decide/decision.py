"""What was decided about an input, before it is described."""

from dataclasses import dataclass, field

from bytetell.encodings.catalogue import Encoding
from bytetell.verdict import Basis


@dataclass(slots=True)
class Decision:
    encoding: Encoding | None  # None for binary
    confidence: float
    basis: Basis
    equivalents: list[Encoding] = field(default_factory=list)  # with `encoding` itself
    alternatives: list[tuple[Encoding, float]] = field(default_factory=list)
    language: str | None = None
    fits_poorly: bool = False
    words: bytes = b""  # those that a guess was made from, with a NUL after each
    format: str | None = None
