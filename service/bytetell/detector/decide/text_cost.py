"""What any text costs, whatever its language: for telling layouts apart."""

from array import array
from collections.abc import Iterable

from bytetell.detector.model import STEPS_PER_NAT, Knowledge
from bytetell.encodings.languages import LANGUAGES

_PIECE = 24  # characters scored together, in their best language
_ANY_LANGUAGE = array("h", [0]) * len(LANGUAGES)


def text_cost(windows: Iterable[str], knowledge: Knowledge) -> float:
    """In nats."""
    scorer, total = knowledge.scorer(), 0.0
    for window in windows:
        for at in range(0, len(window), _PIECE):
            piece = window[at : at + _PIECE]
            nats = scorer.text_cost(piece.replace("\ufffd", "\x80"), _ANY_LANGUAGE) / STEPS_PER_NAT
            is_plain = piece.isascii() and "".join(piece.split()).isprintable()
            total += min(nats, knowledge.fitted.any_ascii * len(piece)) if is_plain else nats
    return total
