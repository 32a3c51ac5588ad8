"""Scores readings of an excerpt in every language, and turns the scores into probabilities."""

from typing import NamedTuple

import numpy as np

from bytetell.detector.excerpt import Excerpt
from bytetell.detector.languages import LANGUAGES, iso_code
from bytetell.detector.model import model
from bytetell.detector.model_file import STEPS_PER_NAT
from bytetell.detector.priors import IS_OTHER_SCRIPT, SHARES, Numbers, Priors

# Any word may be a name from another language, for this many nats and that language's rarity.
_FOREIGN_WORD = 2.5
_AS_FOREIGN = np.rint((_FOREIGN_WORD - np.log(SHARES)) * STEPS_PER_NAT).astype(np.int16)
# Words of one file are far from independent, so their costs are divided by a temperature that grows
# with their number.
_TEMPERATURE, _TEMPERATURE_GROWTH = 1.1, 0.2
_CONTEXT_TEMPERATURE = 2.0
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


def weigh(words: list[str], excerpt: Excerpt, weights: list[Numbers], priors: Priors) -> Weighing:
    """`words` holds the excerpt in each reading in turn, and `weights` each reading's prior by language."""
    context, count = excerpt.context(), len(words)
    letters, shapes = model().steps(words + context)
    np.minimum(letters, np.minimum.reduce(letters + _AS_FOREIGN, 1, keepdims=True), out=letters)
    if context:
        steps = np.add.reduce(letters[count:])
        steps -= steps[steps.argmin()]
        languages = np.exp(steps * (-1 / STEPS_PER_NAT / _CONTEXT_TEMPERATURE)).dot(priors.follows)
    else:
        languages = priors.language_shares
    if excerpt.high_bytes < len(_FEW_BYTES_ODDS):
        languages = languages * _FEW_BYTES_ODDS[excerpt.high_bytes]

    letters += shapes
    steps = np.add.reduce(letters[:count].reshape(len(weights), len(excerpt), len(LANGUAGES)), 1)
    least = steps.item(steps.argmin())
    temperature = _TEMPERATURE * max(len(excerpt), 1) ** _TEMPERATURE_GROWTH
    joint = np.exp((steps - least) * (-1 / STEPS_PER_NAT / temperature))
    joint *= weights
    chances = joint.dot(languages).tolist()
    best = chances.index(max(chances))

    by_language = joint[best] * languages
    column = by_language.argmax()
    is_clear = by_language.item(column) > _LEAST_LANGUAGE_CHANCE * chances[best]
    is_enough = len(excerpt.joined) + len("".join(context)) >= _FEWEST_LANGUAGE_BYTES
    return Weighing(chances, best, least / STEPS_PER_NAT, _ISO_CODES[column] if is_clear and is_enough else None)
