"""Adds up the costs of words into the evidence for each reading, weighing no more than it must.

A hypothesis is a reading with one language, in which any word may be a foreign name; or a reading with many
languages, drawn word by word from those of its page. All readings take the words in the same order. One
that falls behind waits, with a bound on what the later words could cost it. It catches up if the leader
does worse than that bound, and otherwise the bound stands in for it in the posterior.
"""

from math import exp, log
from typing import Final

from bytetell.kernel.candidates import Candidates, in_steps
from bytetell.kernel.columns import COLUMNS, add_capped, copy_capped, least_sum, least_total, put_sum
from bytetell.kernel.score import IMPOSSIBLE, Scorer
from bytetell.kernel.space import ONE_FLOAT, ONE_INT, ONE_LONG, ONE_SHORT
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
from bytetell.kernel.words import Words, hashed, scattered

_REMEMBERED: Final[Int] = 64  # rows, by the hash of their text: many pages read a word alike
_GLIMPSE: Final[Int] = 6  # bytes of a long word, which show most wrong readings to be so

# What is kept of each reading.
_DONE: Final[Int] = 0  # words weighed
_BEST: Final[Int] = 1  # the cost of its best hypothesis so far, with the prior
_MANY: Final[Int] = 2  # the cost of its words as many languages
_SEARCHED: Final[Int] = 3  # distinct words looked through for one that parts it from the leader
_AGAINST: Final[Int] = 4  # that leader
_TEXT: Final[Int] = 5  # a hash of the text of its words
_GLIMPSED: Final[Int] = 6  # what a glimpse of its next word adds to its bound, and 1; 0 before the glimpse
_STATE: Final[Int] = 7


@native
class Guess:
    """The evidence that some words give for each candidate. `odds` shifts the priors, by language."""

    scorer: Scorer
    tuning: Tuning
    words: Words
    candidates: Candidates
    occurring: Bytes  # the bytes above 7F that the words have
    state: Ints
    totals: Ints  # by reading and language
    rows: Shorts  # the priors with the odds, by reading; then the odds alone; then the remembered rows
    keys: Longs  # of the remembered rows
    taken: Ints  # for each word: its span, and the bound on all the words up to it
    temperatures: Floats  # after each word
    is_seen: Buffer  # by byte value, and then by span
    count: Public[Int]  # of words
    length: Public[Int]  # their bytes
    values: Public[Int]  # the different bytes above 7F among them
    high_bytes: Int
    beam: Public[Int]  # how far behind a reading may be, and still weigh words
    leader: Public[Int]
    temperature: Public[Float]
    spread: Public[tuple]  # type: ignore[type-arg]  # of the first few words: cost, ASCII and high bytes, number

    def __init__(
        self, scorer: Scorer, words: Words, candidates: Candidates, odds: Floats, occurring: Bytes
    ) -> None:
        self.scorer = scorer
        self.tuning = scorer.model.tuning
        self.words = words
        self.candidates = candidates
        self.occurring = occurring
        self.beam = self.tuning.beam
        self.state = ONE_INT * (_STATE * candidates.count)
        self.totals = ONE_INT * (COLUMNS * candidates.count)
        self.keys = ONE_LONG * min(candidates.count, _REMEMBERED)
        self.rows = ONE_SHORT * (COLUMNS * (candidates.count + 1 + len(self.keys)))
        self.taken = ONE_INT * (2 * min(self.tuning.most_words, words.distinct) + 2)
        self.is_seen = bytearray(0x100 + words.count)
        self.count = self.length = self.high_bytes = self.values = self.leader = 0
        self.temperatures = ONE_FLOAT * (len(self.taken) // 2)
        self.temperature = self.temperatures[0] = self.tuning.temperature
        at: Int = COLUMNS * candidates.count
        index: Int
        for index in range(COLUMNS):
            self.rows[at + index] = in_steps(odds[index], self.tuning.steps_per_nat)
        for index in range(candidates.count):
            best: Int = put_sum(
                self.rows, COLUMNS * index, candidates.prior, COLUMNS * index, self.rows, at, 0
            )
            self.state[_STATE * index + _BEST] = best
            self.state[_STATE * index + _AGAINST] = -1
            if best < self.state[_STATE * self.leader + _BEST]:
                self.leader = index

    @inlined
    def span(self, index: Int) -> Int:
        return self.taken[2 * index + 2]

    @inlined
    def weighed(self, number: Int) -> Int:
        return self.state[_STATE * number + _DONE]

    @inlined
    def unweighed(self, number: Int) -> Int:
        """The least that the words which a reading has not weighed can be hoped to cost it."""
        hope: Int = self.taken[2 * self.count + 1] - self.taken[2 * self.weighed(number) + 1]
        return hope + self.state[_STATE * number + _GLIMPSED]

    @inlined
    def bound(self, number: Int) -> Int:
        return self.state[_STATE * number + _BEST] + self.unweighed(number)

    @inlined
    def behind(self, number: Int) -> Float:
        """The steps from the leader to a reading's bound, at the temperature of the words it weighed."""
        return (self.bound(number) - self.bound(self.leader)) / self.temperatures[self.weighed(number)]

    @inlined
    def as_many(self, number: Int) -> Int:
        return self.state[_STATE * number + _MANY]

    @inlined
    def text_key(self, number: Int) -> Int:
        return self.state[_STATE * number + _TEXT]

    @with_objects
    def _row(self, number: Int, start: Int, end: Int, is_cut: Flag) -> Int:
        """Where the costs of these bytes in a reading stand, once they are scored."""
        has_table: Flag = self.candidates.has_table(number)
        key: Int
        if has_table:
            key = self.candidates.text_key(number, self.words.data, start, end)
        else:
            self.scorer.decode_bytes(self.candidates.readings[number], self.words, start, end, is_cut)
            key = self.scorer.text_key()
        key = hashed(hashed(key, start), end) + 1  # 0 is an empty slot
        slot: Int = scattered(key) % len(self.keys)
        row: Int = COLUMNS * (self.candidates.count + 1 + slot)
        if self.keys[slot] != key:
            self.keys[slot] = key
            if has_table:
                self.scorer.decode_bytes(self.candidates.readings[number], self.words, start, end, is_cut)
            self.scorer.score()
            copy_capped(self.rows, row, self.scorer.row, 0, IMPOSSIBLE)
        return row

    @with_objects
    def _word_row(self, number: Int, span: Int) -> Int:
        end: Int = self.words.scored_end(span)
        return self._row(number, self.words.start(span), end, end < self.words.end(span))

    @with_objects
    def _advance(self, number: Int) -> Int:
        """Weighs a reading's next word."""
        at: Int = _STATE * number
        self.state[at + _DONE] += 1
        self.state[at + _GLIMPSED] = 0
        span: Int = self.span(self.weighed(number) - 1)
        row: Int = self._word_row(number, span)
        key: Int = self.keys[row // COLUMNS - self.candidates.count - 1]
        self.state[at + _TEXT] = scattered(key ^ self.state[at + _TEXT])
        as_any: Int = least_sum(self.rows, row, self.candidates.home, COLUMNS * number)
        add_capped(
            self.totals, COLUMNS * number, self.rows, row, as_any + self.scorer.as_foreign(self.words, span)
        )
        self.state[at + _MANY] += as_any
        as_one: Int = least_total(self.totals, COLUMNS * number, self.rows, COLUMNS * number)
        self.state[at + _BEST] = min(as_one, self.state[at + _MANY] + self.candidates.many[number])
        return 0

    @with_objects
    def _glimpse(self, number: Int) -> Int:
        """Raises a reading's bound by what the start of its next word costs beyond hope."""
        word: Int = self.state[_STATE * number + _DONE] + 1
        span: Int = self.taken[2 * word]
        start: Int = self.words.start(span)
        end: Int = start
        while self.words.data[end] < 0x80:
            end += 1
        end += _GLIMPSE
        length: Int = self.words.scored_end(span) - start
        beyond: Int = 0
        if 2 * (end - start) <= length:
            row: Int = self._row(number, start, end, True)
            hope: Int = (self.taken[2 * word + 1] - self.taken[2 * word - 1]) * (end - start) // length
            beyond = least_sum(self.rows, row, self.candidates.home, COLUMNS * number) - hope
        self.state[_STATE * number + _GLIMPSED] = 1 + max(beyond - self.tuning.beam // 2, 0)
        return 0

    @with_objects
    def _catch_up(self, number: Int) -> Int:
        """Weighs a reading's words while it is within reach of the leader, and lets it take the lead."""
        at: Int = _STATE * number
        while self.state[at + _DONE] < self.count and self.behind(number) < self.beam:
            if self.state[at + _GLIMPSED] or self.state[at + _DONE]:
                self._advance(number)
            else:
                self._glimpse(number)
        if self.state[at + _DONE] == self.count and self.bound(number) < self.bound(self.leader):
            self.leader = number
        return 0

    @with_objects
    def _take(self, span: Int) -> Int:
        """Adds a word, for every reading that is still within reach."""
        if self.count == self.tuning.most_words or self.is_seen[0x100 + span]:
            return 0
        self.is_seen[0x100 + span] = 1
        self.count += 1
        length: Int = self.words.scored_end(span) - self.words.start(span)
        self.length += length
        at: Int
        for at in range(self.words.start(span), self.words.start(span) + length):
            self.values += self.words.data[at] > 0x7F and not self.is_seen[self.words.data[at]]
            self.high_bytes += self.words.data[at] > 0x7F
            self.is_seen[self.words.data[at]] = 1
        self.temperature = self.temperatures[self.count] = self.temperature_of(self.count, self.values)
        self.taken[2 * self.count] = span
        before: Int = self.state[_STATE * self.leader + _BEST]
        self._advance(self.leader)
        hope: Int = min(self.state[_STATE * self.leader + _BEST] - before, self.tuning.hope * length)
        self.taken[2 * self.count + 1] = self.taken[2 * self.count - 1] + hope
        if self.count == 1:
            self._catch_up(self._best_at_a_glimpse())
        for at in range(self.candidates.count):
            if self.behind(at) < self.beam:
                self._catch_up(at)
        return 0

    @with_objects
    def _best_at_a_glimpse(self) -> Int:
        """It goes first, since a good leader spares most other readings the whole word."""
        best: Int = self.leader
        number: Int
        for number in range(self.candidates.count):
            if number != self.leader and self.behind(number) < self.beam:
                self._glimpse(number)
                best = number if self.bound(number) < self.bound(best) else best
        return best

    @inlined
    def temperature_of(self, words: Int, values: Int) -> Float:
        """Words of one file are far from independent, least of all if they share their bytes above 7F.

        So their costs count for less, the more there are.
        """
        growth: Float = self.tuning.temperature_growth * log(max(words, 1))
        repeats: Float = log(max(words, values, 1)) - log(max(values, 1))
        return self.tuning.temperature * exp(growth + self.tuning.repeat_growth * repeats)

    @inlined
    def disputes(self, number: Int, span: Int) -> Flag:
        start: Int = self.words.start(span)
        return self.candidates.differ(
            self.leader, number, self.words.data, start, self.words.scored_end(span)
        )

    @with_objects
    def cost(self, number: Int, span: Int, language: Int) -> Int:
        """Of one word, in this language or as a foreign name."""
        row: Int = self._word_row(number, span)
        as_any: Int = least_sum(self.rows, row, self.candidates.home, COLUMNS * number)
        return min(self.rows[row + language], as_any + self.scorer.as_foreign(self.words, span))

    @inner
    def _closest_rival(self) -> Int:
        """Among those within reach that may still differ from the leader on a new word; or -1."""
        limit: Float = self.beam
        rival: Int = -1
        number: Int
        for number in range(self.candidates.count):
            at: Int = _STATE * number
            if self.behind(number) < limit and number != self.leader:
                if self.state[at + _AGAINST] != self.leader:
                    self.state[at + _AGAINST] = self.leader
                    is_alike: Flag = self.candidates.has_table(number) and not self.candidates.differ(
                        self.leader, number, self.occurring, 0, len(self.occurring)
                    )
                    self.state[at + _SEARCHED] = self.words.distinct if is_alike else 0
                if self.state[at + _SEARCHED] < self.words.distinct:
                    rival, limit = number, self.behind(number)
        return rival

    @inner
    def _disputed(self, rival: Int) -> Int:
        """A new word on which the leader and a rival differ, or -1."""
        while self.state[_STATE * rival + _SEARCHED] < self.words.distinct:
            span: Int = self.words.firsts[self.state[_STATE * rival + _SEARCHED]]
            self.state[_STATE * rival + _SEARCHED] += 1
            is_new: Flag = not self.is_seen[0x100 + span] and not self.words.touches_nul(span)
            if is_new and self.disputes(rival, span):
                return span
        return -1

    def take(self, spans: list[int]) -> None:
        span: Int
        for span in spans:
            self._take(self.words.first(span))

    def take_spread(self) -> None:
        """Adds the first few words, from all over the input."""
        wanted: Int = min(self.tuning.first_words, self.words.distinct)
        index: Int
        stride: Int = 3 if wanted % 3 else 1  # so that the first few of them are far apart too
        for index in range(wanted):
            if self.length < self.tuning.first_bytes:
                place: Int = 2 * (index * stride % wanted) + 1
                self._take(self.words.firsts[place * self.words.distinct // (2 * wanted)])
        self.spread = self.fit(self.leader), self.length - self.high_bytes, self.high_bytes, self.count

    def settle(self) -> None:
        """Adds the words that part the leaders, until no rival is close or none is left."""
        while self.count < min(self.tuning.most_words, self.words.distinct):
            rival: Int = self._closest_rival()
            if rival < 0:
                break
            span: Int = self._disputed(rival)
            if span >= 0:
                self._take(span)

    def spans(self) -> list[int]:
        return [self.span(index) for index in range(self.count)]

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
        least: Int = self.as_many(number)
        index: Int
        for index in range(COLUMNS * number, COLUMNS * (number + 1)):
            least = min(least, self.totals[index])
        return least + self.unweighed(number)
