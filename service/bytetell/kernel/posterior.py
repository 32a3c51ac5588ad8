"""Turns a guess's costs into probabilities: of each text, and of each language."""

from math import exp
from typing import Any, Final

from bytetell.kernel.columns import COLUMNS
from bytetell.kernel.combine import Guess
from bytetell.kernel.space import ONE_FLOAT, ONE_LONG
from bytetell.kernel.types import (
    Flag,
    Float,
    Floats,
    Int,
    Longs,
    Public,
    inlined,
    inner,
    native,
    with_objects,
)

_NEGLIGIBLE_NATS: Final[Int] = 12  # a reading that is further behind is priced by its bound alone
_UNLISTED_NATS: Final[Int] = 22
_MINOR_NATS: Final[Int] = 7  # a language that is so far behind a reading's best adds nothing to it
_MOST_TEXTS: Final[Int] = 6


@native
class Posterior:
    """Readings that make the same text count as one."""

    guess: Guess
    least: Int  # the cost of the leader's best hypothesis, from which all costs are taken
    lanes: Floats
    of_leader: Float
    words: Int  # of the last dispute, as are the next two
    values: Int
    extra: Int  # what those words cost the rival, less what they cost the leader
    texts: Public[list]  # type: ignore[type-arg]  # likeliest first: a probability, and its likeliest reading
    by_language: Public[Any]  # probabilities, given the first text
    column: Public[Int]  # the likeliest of those

    def __init__(self, guess: Guess) -> None:
        self.guess = guess
        self.least = guess.fit(guess.leader)
        self.by_language = self.lanes = ONE_FLOAT * COLUMNS
        self.of_leader = self._weight(guess.leader)
        self.column = _heaviest(self.lanes, COLUMNS)
        count: Int = guess.candidates.count
        weights: Floats = ONE_FLOAT * (2 * count)  # of each text, then of its likeliest reading
        keys: Longs = ONE_LONG * (2 * count)  # of each text, then the number of that reading
        total: Float = 0.0
        texts: Int = 0
        number: Int
        for number in range(count):
            behind: Float = guess.behind(number) / guess.tuning.steps_per_nat
            if behind > _UNLISTED_NATS:
                continue
            is_bound: Flag = behind > _NEGLIGIBLE_NATS or guess.weighed(number) < guess.count
            weight: Float = exp(-behind) if is_bound else self._against_leader(number)
            key: Int = guess.text_key(number)
            if guess.candidates.reads_singly(number, guess.occurring):
                key = guess.candidates.text_key(number, guess.occurring, 0, len(guess.occurring))
            text: Int = 0
            while text < texts and keys[text] != key:
                text += 1
            texts = max(texts, text + 1)
            keys[text] = key
            weights[text] += weight
            total += weight
            if weight > weights[count + text]:
                weights[count + text] = weight
                keys[count + text] = number
        self.texts = []
        for _ in range(min(texts, _MOST_TEXTS)):
            text = _heaviest(weights, texts)
            self.texts.append((weights[text] / total, keys[count + text]))
            weights[text] = -1
        total = self._weight(self.texts[0][1])
        for number in range(COLUMNS):
            self.lanes[number] /= total
        self.column = _heaviest(self.lanes, COLUMNS)

    @with_objects
    def _against_leader(self, number: Int) -> Float:
        """A reading's odds against the leader. A few disputed words are not drowned by the many others."""
        if number == self.guess.leader:
            return 1.0
        self._find_dispute(number)
        sharper: Float = 1 / self.guess.temperature_of(self.words, self.values) - 1 / self.guess.temperature
        nats: Float = self.extra * sharper / self.guess.tuning.steps_per_nat
        return self._weight(number) / self.of_leader * exp(min(-nats, 99))

    @with_objects
    def _find_dispute(self, number: Int) -> Int:
        """Counts the weighed words and bytes that a page reads unlike the leader, and their cost."""
        guess: Guess = self.guess
        self.words, self.values, self.extra = guess.weighed(number), guess.values, 0
        if self.words < guess.count:
            self.extra = guess.fit(number) - self.least
        elif guess.candidates.has_table(number) and guess.candidates.has_table(guess.leader):
            values: Int = 0
            index: Int
            for index in range(len(guess.occurring)):
                if guess.is_seen[guess.occurring[index]]:
                    values += guess.candidates.differ(guess.leader, number, guess.occurring, index, index + 1)
            words: Int = 0
            for index in range(guess.count if 0 < values < guess.values else 0):
                span: Int = guess.span(index)
                if guess.disputes(number, span):
                    words += 1
                    self.extra += guess.cost(number, span, self.column)
                    self.extra -= guess.cost(guess.leader, span, self.column)
            if words:
                self.words, self.values = words, values
        return 0

    @inner
    def _weight(self, number: Int) -> Float:
        """Prior times likelihood, summed over a reading's hypotheses. `lanes` gets that of each language."""
        lead: Int = self.least - self.guess.unweighed(number)
        by_prior: Float = 1 / self.guess.tuning.steps_per_nat
        by_step: Float = by_prior / self.guess.temperature
        as_many: Float = (lead - self.guess.as_many(number)) * by_step
        best: Float = as_many - self.guess.candidates.many[number] * by_prior
        weight: Float = exp(min(best, 99))
        index: Int
        for index in range(COLUMNS):
            at: Int = COLUMNS * number + index
            self.lanes[index] = (lead - self.guess.totals[at]) * by_step - self.guess.rows[at] * by_prior
            best = max(best, self.lanes[index])
        for index in range(COLUMNS):
            is_minor: Flag = self.lanes[index] <= best - _MINOR_NATS
            self.lanes[index] = 0.0 if is_minor else exp(min(self.lanes[index], 99))
            weight += self.lanes[index]
        return max(weight, 1e-300)

    def evidence(self, number: Int) -> tuple[list[int], list[int], tuple[int, int, int]]:
        """For calibration: a reading's cost in each language and as many, their odds, and its dispute."""
        guess: Guess = self.guess
        behind: Int = guess.unweighed(number) - self.least
        costs = [guess.totals[COLUMNS * number + index] + behind for index in range(COLUMNS)]
        odds = [guess.rows[COLUMNS * guess.candidates.count + index] for index in range(COLUMNS)]
        self._find_dispute(number)
        return [*costs, guess.as_many(number) + behind], odds, (self.words, self.values, self.extra)


@inlined
def _heaviest(weights: Floats, count: Int) -> Int:
    best: Int = 0
    index: Int
    for index in range(count):
        best = index if weights[index] > weights[best] else best
    return best
