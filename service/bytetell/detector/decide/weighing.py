"""Scores readings of an excerpt in every language, and turns the scores into probabilities."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bytetell.detector.decide.excerpt import Excerpt
from bytetell.detector.decide.priors import IS_OTHER_SCRIPT, SHARES, Numbers, Priors
from bytetell.detector.model import model
from bytetell.detector.model_file import STEPS_PER_NAT
from bytetell.encodings.languages import LANGUAGES, iso_code

# Any word may be a name from another language, for this many nats and that language's rarity.
_FOREIGN_WORD = 2.5
_MOST_PIECES = 1024
_AS_FOREIGN = np.tile(
    np.rint((_FOREIGN_WORD - np.log(SHARES)) * STEPS_PER_NAT).astype(np.int16), _MOST_PIECES
)
_PIECE_STARTS = np.arange(_MOST_PIECES) * len(LANGUAGES)
# Words of one file are far from independent, so their costs are divided by a temperature that grows
# with their number.
_TEMPERATURE, _TEMPERATURE_GROWTH = 1.1, 0.2
_CONTEXT_TEMPERATURE = 2.0
# With this many high bytes a word, and in all, the script is not Latin, and ASCII words say nothing.
_OTHER_SCRIPT_BYTES, _ENOUGH_BYTES = 3, 12
_LEAST_LANGUAGE_CHANCE = 0.75
_FEWEST_LANGUAGE_BYTES = 8
_ISO_CODES = list(map(iso_code, LANGUAGES))
# A text in another script seldom has only a letter or two: each language's odds, by count of high bytes.
_FEW_BYTES_ODDS = [np.where(IS_OTHER_SCRIPT, odds, 1.0) for odds in (0.01, 0.01, 0.1, 0.25, 0.5)]


class Weighing(NamedTuple):
    chances: list[float]  # of each reading, not yet adding up to 1
    best: int
    nats: float  # what the best-fitting reading and language cost
    language: str | None


@lru_cache(maxsize=1024)
def _summing(readings: int, words: int, context: int) -> Numbers:
    """The matrix that turns the pieces' costs into log odds: a row for each reading, then the context's."""
    matrix = np.zeros((readings + 1, max(readings * words + context, 1)))
    temperature = _TEMPERATURE * max(words, 1) ** _TEMPERATURE_GROWTH
    matrix[:-1, : readings * words] = np.eye(readings).repeat(words, 1) / temperature
    matrix[-1, readings * words :] = 1 / _CONTEXT_TEMPERATURE
    return matrix / -STEPS_PER_NAT


def _with_foreign_words(costs: NDArray[np.int16]) -> NDArray[np.int16]:
    # All on flat arrays: broadcasting costs NumPy more than the arithmetic does.
    flat = costs.ravel()
    foreign = np.minimum.reduceat(flat + _AS_FOREIGN[: len(flat)], _PIECE_STARTS[: len(costs)])
    np.minimum(flat, foreign.repeat(len(LANGUAGES)), out=flat)
    return costs


def weigh(words: list[str], excerpt: Excerpt, weights: Numbers, priors: Priors) -> Weighing:
    """`words` holds the excerpt in each reading in turn, and `weights` each reading's prior by language."""
    is_own_evidence = excerpt.high_bytes >= max(_OTHER_SCRIPT_BYTES * excerpt.count, _ENOUGH_BYTES)
    context = [] if is_own_evidence else excerpt.context()
    costs = _with_foreign_words(model().steps(words + context or [""]))
    summing = _summing(len(weights), excerpt.count, len(context))
    odds = summing.dot(costs.astype(np.float64))
    joint = odds[:-1]
    top = joint.item(joint.argmax())
    joint -= top
    np.exp(odds, out=odds)
    joint *= weights
    languages = odds[-1].dot(priors.follows)
    if excerpt.high_bytes < len(_FEW_BYTES_ODDS):
        languages *= _FEW_BYTES_ODDS[excerpt.high_bytes]
    chances = joint.dot(languages).tolist()
    best = chances.index(max(chances))

    languages *= joint[best]
    column = languages.argmax()
    is_clear = languages.item(column) > _LEAST_LANGUAGE_CHANCE * chances[best]
    is_enough = len(excerpt.joined) + len("".join(context)) >= _FEWEST_LANGUAGE_BYTES
    nats = top / STEPS_PER_NAT / summing.item(0) if words else 0.0
    return Weighing(chances, best, nats, _ISO_CODES[column] if is_clear and is_enough else None)
