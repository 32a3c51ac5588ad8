"""The guess: which reading of some words looks most like real text, and how sure that is."""

import math
from array import array
from functools import lru_cache
from typing import NamedTuple

from bytetell.detector.decide.chains import chain_of
from bytetell.detector.decide.misfit import misfit_of
from bytetell.detector.decide.priors import Field, Priors
from bytetell.detector.model import numbers
from bytetell.encodings.catalogue import Encoding
from bytetell.encodings.languages import LANGUAGES, OTHER_SCRIPTS, iso_code
from bytetell.kernel.combine import Guess
from bytetell.kernel.counts import high_values, skip_ascii
from bytetell.kernel.posterior import Posterior
from bytetell.kernel.score import Scorer
from bytetell.kernel.screen import Screen
from bytetell.kernel.words import Words

WORST_WORDS = 2
_GLANCE = 256  # bytes
_EVEN = array("d", [1.0]) * len(LANGUAGES)
_ISO_CODES = list(map(iso_code, LANGUAGES))
_FEW_BYTES = 5  # from this many, another script is no surprise
_FEWEST_LANGUAGE_BYTES = 8
_MOST_MISFIT = 2.0  # so that the best known reading keeps a chance, and can be told from the others
_OWN_SCRIPT_BYTES = 3  # high bytes a word, from which the script is not Latin


class Opinion(NamedTuple):
    """The posterior. The chances of the texts and of `unknown` add up to 1."""

    texts: list[tuple[Encoding, float]]  # each by its likeliest encoding; the winner first
    unknown: float  # that the right encoding or language is one that we lack
    misfit: float  # the same as log odds, which have no limit
    by_language: "array[float]"  # given the winner
    column: int  # the likeliest of those
    length: int  # bytes of all the words that it rests on
    guess: Guess
    words: Words
    field: Field

    @property
    def encoding(self) -> Encoding:
        return self.texts[0][0]

    @property
    def language(self) -> str | None:
        is_clear = self.by_language[self.column] > numbers.LEAST_LANGUAGE_CHANCE
        is_known = self.length >= _FEWEST_LANGUAGE_BYTES and self.unknown <= numbers.POOR_FIT
        return _ISO_CODES[self.column] if is_clear and is_known else None


class Surroundings(NamedTuple):
    """What is known of the language from outside the words themselves."""

    odds: "array[float]"
    letters: int


@lru_cache(maxsize=32)
def _few_bytes_odds(nats: float, high_bytes: int) -> "array[float]":
    """Text in another script than Latin seldom has only a letter or two."""
    odds = math.exp(-nats * (_FEW_BYTES - high_bytes) / (_FEW_BYTES - 1))
    return array("d", [odds if language in OTHER_SCRIPTS else 1.0 for language in LANGUAGES])


def surroundings(
    scorer: Scorer, priors: Priors, words: Words, span: int, high_bytes: int, spans: int
) -> Surroundings:
    """What the ASCII words around `span` say, for `spans` words with so many bytes above 7F."""
    knowledge = priors.knowledge
    odds = (
        _few_bytes_odds(knowledge.fitted.few_bytes, high_bytes) if 0 < high_bytes < _FEW_BYTES else _EVEN
    )[:]
    if high_bytes >= _OWN_SCRIPT_BYTES * max(spans, _FEW_BYTES):
        return Surroundings(odds, 0)
    middle = words.bounds(span)[0] if words.count else min(len(words.block) // 2, 400)
    return Surroundings(odds, knowledge.languages.hear(scorer, words.block, middle, odds))


def with_kin(around: Surroundings, kin: Opinion, priors: Priors) -> Surroundings:
    """A part of a mixed file is most often in the language of the rest."""
    odds, knowledge = around.odds[:], priors.knowledge
    knowledge.languages.lean_to(odds, kin.by_language, knowledge.fitted.kinship)
    return Surroundings(odds, around.letters)


def weigh(scorer: Scorer, words: Words, field: Field, around: Surroundings, values: bytes) -> Guess:
    """Weighs a few words from all over, and then as many more as it takes. `values` are their high bytes."""
    guess = Guess(scorer, words, field.candidates, around.odds, values)
    guess.take_spread()
    guess.settle()
    return guess


def weigh_worst(guess: Guess, scorer: Scorer, words: Words, field: Field, priors: Priors) -> Screen | None:
    """Adds the words that fit the leader worst, since a pruned reading may be the one that suits them.

    Returns the leader's screen, if one was needed and still holds.
    """
    if guess.count == words.distinct:
        return None
    leader = guess.leader
    readings = [chain_of(field.encodings[leader]).reading]
    screen = Screen(scorer, words, priors.knowledge.languages, readings, [guess.language()], b"")
    guess.take(screen.suspects[:WORST_WORDS])
    guess.settle()
    return screen if guess.leader == leader else None


def glance(sample: bytes, priors: Priors) -> Encoding:
    """A quick guess from the first few words, which is enough to tell bytewise text from other layouts."""
    start = max(skip_ascii(sample) - _GLANCE // 8, 0)
    data, field = sample[start : start + _GLANCE], priors.pages_and_utf8
    words = Words(data, start + _GLANCE < len(sample))
    guess = Guess(priors.knowledge.scorer(), words, field.candidates, _EVEN, high_values(data))
    guess.take_spread()
    return field.encodings[guess.leader]


def opinion(guess: Guess, words: Words, field: Field, around: Surroundings, priors: Priors) -> Opinion:
    found, encodings = Posterior(guess), field.encodings
    winner = encodings[found.texts[0][1]]
    misfit, unknown = -math.inf, 0.0
    if winner.kind in ("single", "multi", "ebcdic"):
        misfit = misfit_of(guess, winner, found.texts[0][0], found.column, priors)
        unknown = chance_of(min(misfit, _MOST_MISFIT))
    texts = [(encodings[number], chance * (1 - unknown)) for chance, number in found.texts]
    length = guess.length + around.letters
    return Opinion(texts, unknown, misfit, found.by_language, found.column, length, guess, words, field)


def chance_of(log_odds: float) -> float:
    return 1 / (1 + math.exp(min(-log_odds, 700)))
