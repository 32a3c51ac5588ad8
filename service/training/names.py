"""Shares personal names, whose source gives no language, among the languages that they look like."""

from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from bytetell.encodings.languages import SHARE
from training.alphabet import folded_words
from training.model_file import code_points

_LONGEST_RUN = 3  # letters
_SLOTS = 4_194_301  # a prime, and so many that few runs share one
_UNSEEN_RUN = 1e-6  # a word
_LEAST_CHANCE = 0.05  # below which a language does not get the name at all


def _runs(words: Collection[str]) -> NDArray[np.int64]:
    """[length, position]: the slot of each short run of letters. A word's positions end with its boundary."""
    points = code_points(" ".join(words) + " ").astype(np.int64)
    runs = [points]
    for _ in range(_LONGEST_RUN - 1):
        before = np.roll(runs[-1], 1) * 65_599 % _SLOTS
        runs.append((np.where(np.roll(points, 1) == ord(" "), _SLOTS // 2, before) + points) % _SLOTS)
    return np.array(runs)


def _log_frequencies(words: Mapping[str, float]) -> NDArray[np.float64]:
    weights = np.repeat(list(words.values()), [len(word) + 1 for word in words]) / sum(words.values())
    frequencies = np.bincount(_runs(words).ravel(), np.tile(weights, _LONGEST_RUN), _SLOTS)
    return np.asarray(np.log(frequencies + _UNSEEN_RUN), np.float64)


def by_language(
    spellings: list[list[str]],
    vocabularies: Mapping[str, Mapping[str, float]],
    alphabets: Mapping[str, frozenset[str]],
) -> dict[str, dict[str, float]]:
    """Each language's names, weighted by the chance that they are its own, by naive Bayes."""
    # A name that is written in many scripts is a common one.
    renown = Counter(name for forms in spellings for name in folded_words(" ".join(forms)) * len(forms))
    names, runs = list(renown), _runs(renown)
    starts = np.cumsum([0, *(len(name) + 1 for name in names[:-1])])
    fits = np.array(
        [
            np.where(
                list(map(alphabets[language].issuperset, names)),
                np.add.reduceat(_log_frequencies(words)[runs].mean(0), starts) + np.log(SHARE[language]),
                -np.inf,
            )
            for language, words in vocabularies.items()
        ]
    )
    chances = np.exp(fits - np.nan_to_num(np.logaddexp.reduce(fits), neginf=0))
    weights = chances * np.sqrt(list(renown.values()))
    return {
        language: {names[n]: float(weight[n]) for n in np.flatnonzero(chance > _LEAST_CHANCE)}
        for language, chance, weight in zip(vocabularies, chances, weights, strict=True)
    }
