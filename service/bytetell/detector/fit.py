"""How well a reading fits real text at all, whatever its rivals."""

import math

import numpy as np

from bytetell.detector.excerpt import Excerpt
from bytetell.detector.model import model
from bytetell.detector.model_file import STEPS_PER_NAT

POOR_FIT = 0.25
_PIECE = 24  # characters scored together, in their best language
_ANY_ASCII = 4.6  # nats a character: codes and identifiers are text too, though in no language


def text_costs(texts: list[list[str]]) -> list[float]:
    """Nats for each text, given as a few windows, with no one language assumed."""
    pieces = [
        [window[at : at + _PIECE] for window in windows for at in range(0, len(window), _PIECE)]
        for windows in texts
    ]
    flat = [piece.replace("\0", "\1") for own in pieces for piece in own]
    nats = (np.minimum.reduce(model().steps([*flat, ""]), 1) / STEPS_PER_NAT).tolist()
    capped = (
        min(cost, _ANY_ASCII * len(piece))
        if piece.isascii() and "".join(piece.split()).isprintable()
        else cost
        for piece, cost in zip(flat, nats, strict=False)
    )
    return [sum(next(capped) for _ in own) for own in pieces]


def chance_of_unknown(nats: float, excerpt: Excerpt) -> float:
    """The chance that the best reading is wrong because the right one is not modelled."""
    return 0.0005
