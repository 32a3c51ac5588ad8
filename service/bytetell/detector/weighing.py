"""Scores readings of an excerpt in every language, and turns the scores into probabilities."""

import math
from typing import NamedTuple

import numpy as np

from bytetell.detector.languages import LANGUAGES, iso_code
from bytetell.detector.model import model
from bytetell.detector.model_file import STEPS_PER_NAT
from bytetell.detector.priors import SHARES, Numbers, Priors

# Any word may be a name from another language, for this many nats and that language's rarity.
_FOREIGN_WORD = 2.5
_AS_FOREIGN = np.rint((_FOREIGN_WORD - np.log(SHARES)) * STEPS_PER_NAT).astype(np.int16)
# Words of one file are far from independent, so their costs are divided by a temperature that grows
# with their number.
_TEMPERATURE, _TEMPERATURE_GROWTH = 1.1, 0.2
_CONTEXT_TEMPERATURE = 2.0
_LEAST_LANGUAGE_CHANCE = 0.75
_FEWEST_LANGUAGE_BYTES = 8


class Weighing(NamedTuple):
    joint: Numbers  # [reading, language], in proportion to probability
    nats: Numbers  # [reading, language]: what the words cost


def weigh(words: list[str], context: list[str], weights: Numbers, priors: Priors) -> Weighing:
    """`words` holds each reading's words in turn, and `weights` its prior in each language."""
    readings, count = len(weights), len(words)
    letters, shapes = model().steps(words + context)
    np.minimum(letters, np.minimum.reduce(letters + _AS_FOREIGN, 1, keepdims=True), out=letters)
    letters += shapes[:, None]
    nats = (
        np.add.reduce(letters[:count].reshape(readings, count // readings, len(LANGUAGES)), 1) / STEPS_PER_NAT
    )
    temperature = _TEMPERATURE * max(count // readings, 1) ** _TEMPERATURE_GROWTH
    joint = np.exp((nats.flat[nats.argmin()] - nats) / temperature)
    joint *= weights
    if context:
        steps = np.add.reduce(letters[count:])
        around = np.exp((steps[steps.argmin()] - steps) / (STEPS_PER_NAT * _CONTEXT_TEMPERATURE))
        around *= SHARES
        joint *= around.dot(priors.follows)
    else:
        joint *= priors.language_shares
    return Weighing(joint, nats)


def language_of(chances: Numbers, text_bytes: int) -> str | None:
    """The language of one reading, if there is enough to tell."""
    best = int(chances.argmax())
    is_clear = chances[best] >= _LEAST_LANGUAGE_CHANCE * math.fsum(chances.tolist())
    return iso_code(LANGUAGES[best]) if is_clear and text_bytes >= _FEWEST_LANGUAGE_BYTES else None
