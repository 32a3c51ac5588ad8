"""Turns a guess's costs into probabilities: of each text, and of each language."""

from math import exp
from typing import Final

from bytetell.kernel.columns import COLUMNS
from bytetell.kernel.combine import Guess
from bytetell.kernel.space import ONE_FLOAT, ONE_LONG
from bytetell.kernel.types import Flag, Float, Floats, Int, Longs, Public, inlined, inner, native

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
    of_leader: Float  # its weight at `temperature`
    temperature: Float
    texts: Public[list]  # type: ignore[type-arg]  # likeliest first: a probability, and its likeliest reading
    by_language: Public[object]  # probabilities, given the first
    column: Public[Int]  # the likeliest of those

    def __init__(self, guess: Guess) -> None:
        self.guess = guess
        self.least = guess.fit(guess.leader)
        self.by_language = self.lanes = ONE_FLOAT * COLUMNS
        self.temperature = 0.0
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
            weight: Float = exp(-behind) if behind > _NEGLIGIBLE_NATS else self._against_leader(number)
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
        total = self._weight(self.texts[0][1], guess.temperature)
        for number in range(COLUMNS):
            self.lanes[number] /= total
        self.column = _heaviest(self.lanes, COLUMNS)

    @inner
    def _against_leader(self, number: Int) -> Float:
        """A reading's odds against the leader, both at the temperature of their dispute."""
        if number == self.guess.leader:
            return 1.0
        temperature: Float = self.guess.temperature_against_leader(number)
        if temperature != self.temperature:
            self.temperature, self.of_leader = temperature, self._weight(self.guess.leader, temperature)
        return self._weight(number, temperature) / self.of_leader

    @inner
    def _weight(self, number: Int, temperature: Float) -> Float:
        """Prior times likelihood, summed over a reading's hypotheses. `lanes` gets that of each language."""
        lead: Int = self.least - self.guess.unweighed(number)
        by_prior: Float = 1 / self.guess.tuning.steps_per_nat
        by_step: Float = by_prior / temperature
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

    def evidence(self, number: Int) -> tuple[list[int], list[int], tuple[int, int], float]:
        """For calibration: a reading's costs, the languages' odds, its dispute, and the leader's weight in that.

        The costs are in each language, and then as many.
        """
        guess: Guess = self.guess
        behind: Int = guess.unweighed(number) - self.least
        costs = [guess.totals[COLUMNS * number + index] + behind for index in range(COLUMNS)]
        odds = [guess.rows[COLUMNS * guess.candidates.count + index] for index in range(COLUMNS)]
        of_leader: Float = self._weight(guess.leader, guess.temperature_against_leader(number))
        dispute = guess.disputed_words, guess.disputed_values
        return [*costs, guess.as_many(number) + behind], odds, dispute, of_leader


@inlined
def _heaviest(weights: Floats, count: Int) -> Int:
    best: Int = 0
    index: Int
    for index in range(count):
        best = index if weights[index] > weights[best] else best
    return best
