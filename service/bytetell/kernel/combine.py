"""Adds up the costs of words into the evidence for each reading, weighing no more than it must.

A hypothesis is a reading with one language, in which any word may be a foreign name; or a reading with many
languages, drawn word by word from those of its page. All readings take the words in the same order. One
that falls behind waits, with a bound on what the later words could cost it. It catches up if the leader
does worse than that bound, and otherwise the bound stands in for it in the posterior.
"""

from array import array
from math import exp, log
from typing import Final

from bytetell.kernel.columns import COLUMNS, add_capped, copy_capped, least_sum, least_total, put_sum
from bytetell.kernel.decode import NEXT, POINT
from bytetell.kernel.reading import Reading
from bytetell.kernel.score import IMPOSSIBLE, Scorer
from bytetell.kernel.tuning import Tuning
from bytetell.kernel.types import (
    Buffer,
    Bytes,
    Flag,
    Float,
    Floats,
    Int,
    Ints,
    Longs,
    Public,
    Shorts,
    inlined,
    inner,
    native,
    with_objects,
)
from bytetell.kernel.words import SCORED_BYTES, Words, scattered

_HIGH_VALUES: Final[Int] = 0x80
_REMEMBERED: Final[Int] = 32  # rows, by the hash of their text: many pages read a word alike
_NEGLIGIBLE_NATS: Final[Int] = 22

# What is kept of each reading.
_DONE: Final[Int] = 0  # words weighed
_BEST: Final[Int] = 1  # the cost of its best hypothesis so far, with the prior
_MANY: Final[Int] = 2  # the cost of its words as many languages
_SEARCHED: Final[Int] = 3  # distinct words looked through for one that parts it from the leader
_AGAINST: Final[Int] = 4  # that leader
_TEXT: Final[Int] = 5  # a hash of the text of its words
_STATE: Final[Int] = 6


@native
class Candidates:
    """Readings with their priors. `weights` is by reading and language, and the others by reading.

    A multi-byte reading has the number of its family, whose members differ only in rare characters; others 0.
    """

    readings: list[Reading]
    count: Int
    prior: Shorts
    home: Shorts  # each language's rarity in a reading's own page
    many: Ints
    characters: Ints  # of the high bytes; in a multi-byte reading, NEXT and its family

    def __init__(
        self,
        readings: list[Reading],
        weights: Floats,
        many: Floats,
        families: list[int],
        steps_per_nat: Float,
    ) -> None:
        self.readings = readings
        self.count = len(readings)
        self.prior = array("h", [0]) * len(weights)
        self.home = array("h", [0]) * len(weights)
        self.many = array("i", [0]) * self.count
        self.characters = array("i", [0]) * (self.count * _HIGH_VALUES)
        number: Int
        index: Int
        for number in range(self.count):
            total: Float = 0.0
            for index in range(COLUMNS * number, COLUMNS * (number + 1)):
                total += weights[index]
            for index in range(COLUMNS * number, COLUMNS * (number + 1)):
                self.prior[index] = round(-steps_per_nat * log(weights[index]))
                self.home[index] = round(-steps_per_nat * log(weights[index] / total))
            self.many[number] = round(-steps_per_nat * log(many[number]))
            reading: Reading = readings[number]
            family: Int = families[number]
            for index in range(_HIGH_VALUES):
                point: Int = reading.decoding.codes[0x80 + index] & POINT if not family else NEXT + family
                self.characters[_HIGH_VALUES * number + index] = point

    @inner
    def differ(self, one: Int, other: Int, data: Bytes, start: Int, end: Int) -> Flag:
        """Whether two readings make different text of these bytes."""
        at: Int
        for at in range(start, end):
            index: Int = data[at] - 0x80
            if (
                index >= 0
                and self.characters[_HIGH_VALUES * one + index]
                != self.characters[_HIGH_VALUES * other + index]
            ):
                return True
        return False


@native
class Guess:
    """The evidence that some words give for each candidate. `odds` shifts the priors, by language."""

    scorer: Scorer
    tuning: Tuning
    words: Words
    candidates: Candidates
    state: Ints
    totals: Ints  # by reading and language
    rows: Shorts  # the priors with the odds, by reading; then the odds alone; then the remembered rows
    keys: Longs  # of the remembered rows
    taken: Ints  # for each word: its span, and the bound on all the words up to it
    is_taken: set[int]
    is_seen: Buffer  # by byte value
    count: Public[Int]  # of words
    length: Public[Int]  # their bytes
    values: Public[Int]  # the different bytes above 7F among them
    leader: Public[Int]
    spread: Public[tuple]  # type: ignore[type-arg]  # the cost, bytes and number of the first few words

    def __init__(self, scorer: Scorer, words: Words, candidates: Candidates, odds: Floats) -> None:
        self.scorer = scorer
        self.tuning = scorer.model.tuning
        self.words = words
        self.candidates = candidates
        self.state = array("i", [0]) * (_STATE * candidates.count)
        self.totals = array("i", [0]) * (COLUMNS * candidates.count)
        self.rows = array("h", [0]) * (COLUMNS * (candidates.count + 1 + _REMEMBERED))
        self.keys = array("q", [-1]) * _REMEMBERED
        self.taken = array("i", [0]) * (2 * self.tuning.most_words + 2)
        self.is_taken = set()
        self.is_seen = bytearray(0x100)
        self.count = self.length = self.values = self.leader = 0
        at: Int = COLUMNS * candidates.count
        index: Int
        for index in range(COLUMNS):
            self.rows[at + index] = round(-self.tuning.steps_per_nat * log(odds[index]))
        for index in range(candidates.count):
            best: Int = put_sum(
                self.rows, COLUMNS * index, candidates.prior, COLUMNS * index, self.rows, at, 0
            )
            self.state[_STATE * index + _BEST] = best
            self.state[_STATE * index + _AGAINST] = -1
            if best < self.state[_STATE * self.leader + _BEST]:
                self.leader = index

    @inlined
    def _bound(self, number: Int) -> Int:
        """The least that a reading can be hoped to cost, with the words that it has not weighed."""
        unweighed: Int = (
            self.taken[2 * self.count + 1] - self.taken[2 * self.state[_STATE * number + _DONE] + 1]
        )
        return self.state[_STATE * number + _BEST] + unweighed

    def temperature(self) -> float:
        return self._temperature()

    @inlined
    def _temperature(self) -> Float:
        """Words of one file are far from independent, least of all if they share their bytes above 7F.

        So their costs count for less, the more there are.
        """
        growth: Float = self.tuning.temperature_growth * log(max(self.count, 1))
        repeats: Float = log(max(self.count, self.values, 1)) - log(max(self.values, 1))
        return self.tuning.temperature * exp(growth + self.tuning.repeat_growth * repeats)

    @with_objects
    def _advance(self, number: Int) -> Int:
        """Weighs a reading's next word."""
        at: Int = _STATE * number
        self.state[at + _DONE] += 1
        span: Int = self.taken[2 * self.state[at + _DONE]]
        self.scorer.read(self.candidates.readings[number], self.words, span)
        key: Int = self.scorer.text_key ^ span << 8
        self.state[at + _TEXT] = scattered(key ^ self.state[at + _TEXT])
        slot: Int = (key ^ key >> 21 ^ key >> 42) % _REMEMBERED
        row: Int = COLUMNS * (self.candidates.count + 1 + slot)
        if self.keys[slot] != key:
            self.keys[slot] = key
            self.scorer.score()
            copy_capped(self.rows, row, self.scorer.row, 0, IMPOSSIBLE)
        as_any: Int = least_sum(self.rows, row, self.candidates.home, COLUMNS * number)
        add_capped(self.totals, COLUMNS * number, self.rows, row, as_any + self.tuning.foreign)
        self.state[at + _MANY] += as_any
        as_one: Int = least_total(self.totals, COLUMNS * number, self.rows, COLUMNS * number)
        self.state[at + _BEST] = min(as_one, self.state[at + _MANY] + self.candidates.many[number])
        return 0

    @with_objects
    def _take(self, span: Int) -> Int:
        """Adds a word, for every reading that is still within reach."""
        if self.count == self.tuning.most_words or span in self.is_taken:
            return 0
        self.is_taken.add(span)
        self.count += 1
        length: Int = min(self.words.end(span) - self.words.start(span), SCORED_BYTES)
        self.length += length
        at: Int
        for at in range(self.words.start(span), self.words.start(span) + length):
            self.values += self.words.data[at] > 0x7F and not self.is_seen[self.words.data[at]]
            self.is_seen[self.words.data[at]] = 1
        self.taken[2 * self.count] = span
        before: Int = self.state[_STATE * self.leader + _BEST]
        self._advance(self.leader)
        least: Int = self.state[_STATE * self.leader + _BEST]
        hope: Int = min(least - before, self.tuning.hope * length)
        self.taken[2 * self.count + 1] = self.taken[2 * self.count - 1] + hope
        reach: Int = self._reach()
        number: Int
        for number in range(self.candidates.count):
            while self.state[_STATE * number + _DONE] < self.count and self._bound(number) < least + reach:
                self._advance(number)
            if self.state[_STATE * number + _DONE] == self.count and self._bound(number) < least:
                self.leader, least = number, self._bound(number)
        return 0

    @with_objects
    def _reach(self) -> Int:
        return round(self.tuning.beam * self._temperature())

    @with_objects
    def _disputed(self) -> Int:
        """A new word on which the leader and its closest rival differ, or -1 if no rival is close."""
        limit: Int = self._bound(self.leader) + self._reach()
        number: Int
        while True:
            rival: Int = -1
            for number in range(self.candidates.count):
                if self.state[_STATE * number + _AGAINST] != self.leader:
                    self.state[_STATE * number + _AGAINST] = self.leader
                    self.state[_STATE * number + _SEARCHED] = 0
                is_close: Flag = self._bound(number) < (limit if rival < 0 else self._bound(rival))
                if (
                    is_close
                    and number != self.leader
                    and self.state[_STATE * number + _SEARCHED] < self.words.distinct
                ):
                    rival = number
            if rival < 0:
                return -1
            while self.state[_STATE * rival + _SEARCHED] < self.words.distinct:
                span: Int = self.words.firsts[self.state[_STATE * rival + _SEARCHED]]
                self.state[_STATE * rival + _SEARCHED] += 1
                if self.words.touches_nul(span):
                    continue
                start: Int = self.words.start(span)
                end: Int = min(self.words.end(span), start + SCORED_BYTES)
                if (
                    self.candidates.differ(self.leader, rival, self.words.data, start, end)
                    and span not in self.is_taken
                ):
                    return span

    def take(self, spans: list[int]) -> None:
        span: Int
        for span in spans:
            self._take(self.words.first(span))

    def take_spread(self) -> None:
        """Adds the first few words, from all over the input."""
        wanted: Int = min(self.tuning.first_words, self.words.distinct)
        index: Int
        for index in range(wanted):
            self._take(self.words.firsts[(2 * index + 1) * self.words.distinct // (2 * wanted)])
        self.spread = self.fit(self.leader), self.length, self.count

    def settle(self) -> None:
        """Adds the words that part the leaders, until no rival is close or none is left."""
        while self.count < self.tuning.most_words:
            span: Int = self._disputed()
            if span < 0:
                break
            self._take(span)

    def spans(self) -> list[int]:
        index: Int
        return [self.taken[2 * index + 2] for index in range(self.count)]

    def language(self) -> int:
        """The leader's best column."""
        at: Int = COLUMNS * self.leader
        best: Int = at
        index: Int
        for index in range(at, at + COLUMNS):
            if self.totals[index] + self.rows[index] < self.totals[best] + self.rows[best]:
                best = index
        return best - at

    def fit(self, number: Int) -> int:
        """What the words cost in a reading's best hypothesis, without the prior."""
        least: Int = self.state[_STATE * number + _MANY]
        index: Int
        for index in range(COLUMNS * number, COLUMNS * (number + 1)):
            least = min(least, self.totals[index])
        return least + self._bound(number) - self.state[_STATE * number + _BEST]

    def evidence(self, number: Int) -> list[int]:
        """For calibration: a reading's cost in each language and as many, then each language's odds."""
        unweighed: Int = self._bound(number) - self.state[_STATE * number + _BEST]
        index: Int
        costs = [self.totals[COLUMNS * number + index] + unweighed for index in range(COLUMNS)]
        odds = [self.rows[COLUMNS * self.candidates.count + index] for index in range(COLUMNS)]
        return [*costs, self.state[_STATE * number + _MANY] + unweighed, *odds]

    def posterior(self, values: Bytes, by_language: Floats) -> list[tuple[float, int]]:
        """Each text that `values` can make, likeliest first: its probability and its likeliest reading.

        `by_language` gets the probability of each language, given the first.
        """
        scale: Float = self.tuning.steps_per_nat * self._temperature()
        least: Int = self.fit(self.leader)
        limit: Float = self._bound(self.leader) + _NEGLIGIBLE_NATS * scale
        texts: list[list[float]] = []  # the weight of each text, that of its best reading, and its number
        total: Float = 0.0
        number: Int
        for number in range(self.candidates.count):
            if self._bound(number) < limit:
                weight: Float = self._weight(number, least, scale, by_language, False)
                total += weight
                for text in texts:
                    if self._same_text(int(text[2]), number, values):
                        text[0] += weight
                        if weight > text[1]:
                            text[1], text[2] = weight, number
                        break
                else:
                    texts.append([weight, weight, number])
        texts.sort(reverse=True)
        self._weight(int(texts[0][2]), least, scale, by_language, True)
        index: Int
        for index in range(COLUMNS):
            by_language[index] /= texts[0][1]
        return [(text[0] / total, int(text[2])) for text in texts]

    @inner
    def _same_text(self, one: Int, other: Int, values: Bytes) -> Flag:
        characters: Int = (
            self.candidates.characters[_HIGH_VALUES * one] & self.candidates.characters[_HIGH_VALUES * other]
        )
        if characters & NEXT:
            return self.state[_STATE * one + _TEXT] == self.state[_STATE * other + _TEXT]
        return not self.candidates.differ(one, other, values, 0, len(values))

    @inner
    def _weight(self, number: Int, least: Int, scale: Float, by_language: Floats, keep: Flag) -> Float:
        """Prior times likelihood, over a reading's hypotheses. Costs are taken from `least`, to stay in range."""
        lead: Int = least - (self._bound(number) - self.state[_STATE * number + _BEST])
        steps: Float = self.tuning.steps_per_nat
        weight: Float = exp(
            min((lead - self.state[_STATE * number + _MANY]) / scale, 99)
            - self.candidates.many[number] / steps
        )
        index: Int
        for index in range(COLUMNS):
            at: Int = COLUMNS * number + index
            nats: Float = min((lead - self.totals[at]) / scale, 99) - self.rows[at] / steps
            chance: Float = exp(nats) if nats > -2 * _NEGLIGIBLE_NATS else 0.0
            weight += chance
            if keep:
                by_language[index] = chance
        return max(weight, 1e-300)
