"""How well a reading fits real text at all, whatever its rivals."""

import math

import numpy as np

from bytetell.detector.decide.excerpt import Excerpt
from bytetell.detector.model import model
from bytetell.detector.model_file import STEPS_PER_NAT

# A logistic fit of whether verdicts were wrong, on ordinary text and on text whose language or encoding
# was taken out of the model. The first three are the nats that a reading of real names may cost.
_USUAL_BYTE, _USUAL_WORD, _DOUBLE_BYTE_EXTRA = 3.65, 1.2, 0.6
_LENGTH_POWER, _UNKNOWN_LOG_ODDS = 0.6, -3.9
_LEAST_DOUBT, _MOST_DOUBT = 0.0003, 0.9
_HINT_NATS = 3.0  # a declared encoding is likely right even for a language that we lack
POOR_FIT = 0.25  # the doubt from which a verdict carries a note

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


def chance_of_unknown(nats: float, excerpt: Excerpt, is_double_byte: bool, is_hinted: bool) -> float:
    """The chance that the best reading, at `nats`, is wrong because the right one is not modelled."""
    length = len(excerpt.joined) - excerpt.count
    usual = (
        _USUAL_BYTE * length
        + _USUAL_WORD * excerpt.count
        + _DOUBLE_BYTE_EXTRA * is_double_byte * excerpt.high_bytes
    )
    log_odds = (nats - usual) / max(length, 1) ** _LENGTH_POWER + _UNKNOWN_LOG_ODDS - _HINT_NATS * is_hinted
    return _LEAST_DOUBT + _MOST_DOUBT / (1 + math.exp(min(-log_odds, 50)))
