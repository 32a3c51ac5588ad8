"""What any text costs, whatever its language: for telling layouts apart."""

from collections.abc import Iterable

from bytetell.detector.model import Knowledge, numbers
from bytetell.kernel.model import STEPS_PER_NAT
from bytetell.kernel.score import Scorer

_PIECE = 24  # characters scored together, in their best language


def text_cost(windows: Iterable[str], knowledge: Knowledge) -> float:
    """In nats."""
    scorer, total = Scorer(knowledge.model), 0.0
    for window in windows:
        for at in range(0, len(window), _PIECE):
            piece = window[at : at + _PIECE]
            nats = scorer.text_cost(piece.replace("\ufffd", "\x80")) / STEPS_PER_NAT
            is_plain = piece.isascii() and "".join(piece.split()).isprintable()
            total += min(nats, numbers.ANY_ASCII * len(piece)) if is_plain else nats
    return total
