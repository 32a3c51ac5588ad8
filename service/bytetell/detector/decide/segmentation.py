"""Runs the search on some words, and freezes what it found. Everything later only reads this."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from bytetell.detector.decide.priors import Priors
from bytetell.detector.decide.readings import NUMBERS, READINGS, Reading, text_for
from bytetell.detector.model import Knowledge, numbers
from bytetell.encodings.catalogue import UTF8, Encoding
from bytetell.encodings.languages import LANGUAGES, iso_code
from bytetell.kernel.counts import count_high, high_values
from bytetell.kernel.priors import packed
from bytetell.kernel.search import Search
from bytetell.kernel.words import SCORED_BYTES, Words

_ISO_CODES = list(map(iso_code, LANGUAGES))
_LEAST_LABELLED = 0.0005  # a rival with less of a chance is not worth a pass over all the words


class Hypothesis(NamedTuple):
    """One text that the words may have, with its posterior probability and the readings that give it."""

    chance: float
    readings: tuple[Reading, ...]
    # A bit for each of the leader's readings whose words this reads otherwise: with misreadings undone, and
    # as the input has them. So 0 means that it agrees with the leader.
    in_text: int
    in_input: int

    @property
    def encodings(self) -> set[Encoding]:
        strays = {UTF8 for reading in self.readings if reading.fault == "strays"}  # their words are UTF-8 too
        return {reading.encoding for reading in self.readings} | strays

    @property
    def is_unknown(self) -> bool:
        return any(reading.fault == "unknown" for reading in self.readings)


class Segmentation(NamedTuple):
    """The posterior over some words. `labels` and `doubts` are by span, and empty for one reading."""

    hypotheses: list[Hypothesis]  # the leader, then its rivals, the likeliest first
    labels: bytes  # each a place in the leader's readings
    doubts: "array[float]"  # given the leader, the chance that another of its readings has the right text
    language: str | None
    words: Words
    weighed: list[int]  # the spans on which the hypotheses were compared

    @property
    def readings(self) -> tuple[Reading, ...]:
        return self.hypotheses[0].readings


@lru_cache(maxsize=1024)
def _members(hypothesis: int) -> tuple[Reading, ...]:
    return tuple(READINGS[(hypothesis >> at & 0x1FF) - 1] for at in range(0, hypothesis.bit_length(), 9))


@lru_cache(maxsize=2)
def _idle_searches(knowledge: Knowledge) -> list[Search]:
    return []


def _take_search(priors: Priors) -> Search:
    """A search has three megabytes of working space, so each is used again."""
    try:
        return _idle_searches(priors.knowledge).pop()
    except IndexError:
        return Search(priors.knowledge.model, text_for(SCORED_BYTES), priors.costs)


def _give_back(search: Search, priors: Priors) -> str | None:
    """Returns the language that it found, if that is clear."""
    is_clear = search.language_chance > numbers.LEAST_LANGUAGE_CHANCE
    language = (
        _ISO_CODES[search.language] if is_clear and search.length >= numbers.FEWEST_LANGUAGE_BYTES else None
    )
    search.release()
    _idle_searches(priors.knowledge).append(search)
    return language


def segment(
    words: Words,
    priors: Priors,
    values: bytes,
    high_bytes: int,
    earlier: int = 0,
    start: Sequence[Reading] = (),
    stream: object = None,
) -> Segmentation:
    """The posterior over one word or more, which have `high_bytes` bytes above 7F, with these `values`.

    In a long input, `earlier` words came before them, and the search starts from the readings of those.
    `stream` then stands for that input, so that a word is scored only once.
    """
    search = _take_search(priors)
    first = packed([NUMBERS[reading] for reading in start]) if start else 0
    posterior = search.run(words, priors.costs, values, high_bytes, earlier, first, stream)
    found = [Hypothesis(p, _members(each), text, plain) for p, each, text, plain in posterior]
    weighed = search.weighed()
    labels, doubts = search.labels_in(posterior[0][1])
    return Segmentation(found, labels, doubts, _give_back(search, priors), words, weighed)


def labels_in(words: Words, priors: Priors, readings: Sequence[Reading]) -> bytes:
    """The labels that the words would have, if these were their readings."""
    search = _take_search(priors)
    search.run(words, priors.costs, high_values(words.block), count_high(words.block), 0, 0)
    labels, _ = search.labels_in(packed([NUMBERS[reading] for reading in readings]))
    _give_back(search, priors)
    return labels


class Labelling(NamedTuple):
    """A hypothesis with its posterior probability, and each span's label and doubt given that it holds."""

    chance: float
    readings: tuple[Reading, ...]
    labels: bytes
    doubts: "array[float]"  # empty for one reading


def labellings(words: Words, priors: Priors, start: Sequence[Reading]) -> list[Labelling]:
    """As `segment`, but the rivals label the words too. The leader is first."""
    search = _take_search(priors)
    first = packed([NUMBERS[reading] for reading in start]) if start else 0
    posterior = search.run(words, priors.costs, high_values(words.block), count_high(words.block), 0, first)
    found: list[Labelling] = []
    for chance, hypothesis, _, _ in posterior:
        if not found or chance > _LEAST_LABELLED:
            labels, doubts = search.labels_in(hypothesis)
            found.append(Labelling(chance, _members(hypothesis), labels or bytes(words.count), doubts))
    _give_back(search, priors)
    return found


def language_of_ascii(text: bytes, priors: Priors) -> str | None:
    search = _take_search(priors)
    search.hear_ascii(text, priors.costs)
    return _give_back(search, priors)
