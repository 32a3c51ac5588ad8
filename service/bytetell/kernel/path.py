"""The best path of a block's words through several readings: what finds mixed and garbled text.

A state is a reading and a language. The language may change while the reading stays, and the reverse. Each
word gets the reading of the best path through it, and its doubt is the best path through any other text.
"""

from math import exp
from typing import Final

from bytetell.kernel.columns import COLUMNS, copy_capped, fill_row, least_sum, lower_to_sum, put_sum
from bytetell.kernel.context import Languages
from bytetell.kernel.reading import LABEL, Reading
from bytetell.kernel.score import IMPOSSIBLE, Scorer
from bytetell.kernel.space import ONE_INT, ONE_LONG, ONE_SHORT
from bytetell.kernel.tuning import Tuning
from bytetell.kernel.types import (
    Buffer,
    Float,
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
from bytetell.kernel.word_costs import WordCosts
from bytetell.kernel.words import NEW_LINE, Words

MOST_READINGS: Final[Int] = 8
CHANGED: Final[Int] = 0x80  # beside a span's label: its misreadings mend something
_STRETCH: Final[Int] = 224  # words labelled at a time
_LOOK_AHEAD: Final[Int] = 32
WAY: Final[Int] = 6  # numbers: the cost of a change of reading, by gap; then of none
_SETTLED_NATS: Final[Int] = 10
_FAR: Final[Int] = 15000

# Rows of working space.
_ZEROS: Final[Int] = 0
_ACROSS: Final[Int] = 64  # by language, the best of all readings
_ENTERING: Final[Int] = 128
_WORK_ROWS: Final[Int] = 3


@native
class Path:
    """A *way* says how readings take turns. `home` is each language's rarity in each reading's page."""

    known: WordCosts
    tuning: Tuning
    languages: Languages
    readings: list[Reading]
    count: Int
    home: Shorts
    misfit: Shorts  # how much rarer a language is in a reading's page than anywhere
    work: Shorts
    state: Shorts  # by way, reading and language
    costs: Shorts  # by word of the stretch and reading, as are `ahead` and `texts`
    ahead: Shorts
    texts: Longs
    through: Ints  # the cost of the best path through a word in a reading
    gaps: Ints
    open_doubt: Float
    certainty: Public[Float]  # the probability that the last labels give the right text

    def __init__(self, scorer: Scorer, languages: Languages) -> None:
        self.known = WordCosts(scorer, languages)
        self.tuning = scorer.model.tuning
        self.languages = languages
        self.work = ONE_SHORT * (COLUMNS * _WORK_ROWS)
        self.certainty = 1.0

    @with_objects
    def _begin(self, words: Int, readings: list[Reading], home: Shorts, ways: Ints, start: Int) -> Int:
        self.readings, self.count = readings, len(readings)
        self.home = home
        self.known.expect(words * self.count)
        self.misfit = ONE_SHORT * len(home)
        self.state = ONE_SHORT * (len(home) * (len(ways) // WAY))
        index: Int
        way: Int
        for index in range(len(home)):
            self.misfit[index] = max(home[index] - self.languages.rarity[index % COLUMNS], 0)
        for way in range(len(ways) // WAY):
            for index in range(self.count):
                entering: Int = ways[WAY * way + NEW_LINE] if 0 <= start != index else 0
                at: Int = COLUMNS * (way * self.count + index)
                put_sum(self.state, at, home, COLUMNS * index, self.work, _ZEROS, entering)
        return 0

    @with_objects
    def _load(self, words: Words, span: Int, step: Int) -> Int:
        """Puts a word's costs in each reading at `step` of the stretch."""
        number: Int
        for number in range(self.count):
            row: Int = self.known.row(self.readings[number], words, span)
            at: Int = step * self.count + number
            copy_capped(self.costs, COLUMNS * at, self.known.rows, COLUMNS * row, IMPOSSIBLE)
            self.texts[at] = self.known.text(row)
        return 0

    @inner
    def _forward(self, way: Int, step: Int, change: Int) -> Int:
        """Moves a state over a gap and a word. Returns what that costs; the best state is left at 0."""
        first: Int = COLUMNS * way * self.count
        number: Int
        copy_capped(self.work, _ACROSS, self.state, first, _FAR)
        for number in range(1, self.count):
            lower_to_sum(self.work, _ACROSS, self.state, first + COLUMNS * number, self.work, _ZEROS, 0)
        anywhere: Int = least_sum(self.work, _ACROSS, self.work, _ZEROS) + change
        least: Int = 2 * _FAR
        for number in range(self.count):
            own: Int = COLUMNS * number
            at: Int = first + own
            entering: Int = min(
                least_sum(self.state, at, self.work, _ZEROS) + self.tuning.language_change, anywhere
            )
            lower_to_sum(self.state, at, self.home, own, self.work, _ZEROS, entering)
            lower_to_sum(self.state, at, self.misfit, own, self.work, _ACROSS, change)
            word: Int = COLUMNS * step * self.count + own
            least = min(least, put_sum(self.state, at, self.state, at, self.costs, word, 0))
        for number in range(self.count):
            at = first + COLUMNS * number
            put_sum(self.state, at, self.state, at, self.work, _ZEROS, -least)
        return least

    @inner
    def _backward(self, step: Int, change: Int) -> Int:
        """The mirror of `_forward`: the state becomes the cost of all that follows the word before."""
        number: Int
        least: Int = 2 * _FAR
        for number in range(self.count):
            at: Int = COLUMNS * number
            word: Int = COLUMNS * step * self.count + at
            least = min(least, put_sum(self.state, at, self.state, at, self.costs, word, 0))
        fill_row(self.work, _ACROSS, _FAR)
        anywhere: Int = 2 * _FAR
        for number in range(self.count):
            at = COLUMNS * number
            lower_to_sum(self.work, _ACROSS, self.state, at, self.misfit, at, change - least)
            anywhere = min(anywhere, least_sum(self.state, at, self.home, at) + change - least)
        for number in range(self.count):
            at = COLUMNS * number
            entering: Int = min(
                least_sum(self.state, at, self.home, at) + self.tuning.language_change - least, anywhere
            )
            copy_capped(self.work, _ENTERING, self.work, _ACROSS, entering)
            lower_to_sum(self.work, _ENTERING, self.state, at, self.work, _ZEROS, -least)
            copy_capped(self.state, at, self.work, _ENTERING, _FAR)
        return 0

    @with_objects
    def _make_room(self, steps: Int) -> Int:
        self.costs = ONE_SHORT * (COLUMNS * steps * self.count)
        self.ahead = ONE_SHORT * (COLUMNS * steps * self.count)
        self.texts = ONE_LONG * (steps * self.count)
        self.through = ONE_INT * (steps * self.count)
        self.gaps = ONE_INT * steps
        return 0

    def cost(
        self, words: Words, spans: list[int], readings: list[Reading], home: Shorts, ways: Ints, start: Int
    ) -> list[int]:
        """The cost of the best path through some spans, in each way. `start` is a reading, or -1."""
        self._begin(len(spans), readings, home, ways, start)
        self._make_room(1)
        totals: Longs = ONE_LONG * (len(ways) // WAY)
        before: Int = -1
        span: Int
        way: Int
        for span in spans:
            self._load(words, span, 0)
            gap: Int = words.gap(before, span) if before >= 0 else NEW_LINE
            for way in range(len(totals)):
                staying: Int = ways[WAY * way + 3 + gap]
                totals[way] += self._forward(way, 0, ways[WAY * way + gap] - staying) + staying
            before = span
        return [totals[way] for way in range(len(totals))]

    def label(self, words: Words, readings: list[Reading], home: Shorts, changes: Ints, start: Int) -> bytes:
        """Each span's reading in one way, with the bit CHANGED. Also sets `certainty`."""
        self._begin(words.distinct, readings, home, changes, start)
        self._make_room(min(words.count, _STRETCH + _LOOK_AHEAD))
        labelled = bytearray(words.count)
        labels: Buffer = labelled
        self.certainty, self.open_doubt = 1.0, 0.0
        size: Int = COLUMNS * self.count
        label: Int = max(start, 0)
        first: Int = 0
        step: Int
        number: Int
        while first < words.count:
            steps: Int = min(words.count - first, _STRETCH + _LOOK_AHEAD)
            kept: Int = steps if first + steps == words.count else _STRETCH
            for step in range(steps):
                self._load(words, first + step, step)
                gap: Int = words.gap(first + step - 1, first + step) if first + step else NEW_LINE
                self.gaps[step] = changes[gap] - changes[3 + gap]
                self._forward(0, step, self.gaps[step])
                for number in range(self.count):
                    copy_capped(
                        self.ahead, step * size + COLUMNS * number, self.state, COLUMNS * number, _FAR
                    )
            for number in range(self.count):
                fill_row(self.state, COLUMNS * number, 0)
            for step in range(steps - 1, -1, -1):
                for number in range(self.count):
                    at: Int = step * self.count + number
                    self.through[at] = least_sum(self.ahead, COLUMNS * at, self.state, COLUMNS * number)
                self._backward(step, self.gaps[step])
            for step in range(kept):
                label = self._choose(step * self.count, label)
                earliest: Int = words.first(first + step)
                # The same doubt about the same word counts once.
                if earliest == first + step or labels[earliest] & LABEL != label:
                    self._doubt(step * self.count, label)
                labels[first + step] = label | CHANGED * (self.texts[step * self.count + label] & 1)
            for number in range(self.count):
                copy_capped(
                    self.state, COLUMNS * number, self.ahead, (kept - 1) * size + COLUMNS * number, _FAR
                )
            first += kept
        self.certainty *= 1 - self.open_doubt
        return bytes(labelled)

    @inlined
    def _choose(self, at: Int, previous: Int) -> Int:
        best: Int = previous
        number: Int
        for number in range(self.count):
            if self.through[at + number] < self.through[at + best]:
                best = number
        return best

    @inlined
    def _doubt(self, at: Int, best: Int) -> Int:
        """Doubts about neighbours are mostly one doubt: where a change lies."""
        number: Int
        margin: Int = 2 * _FAR
        for number in range(self.count):
            if self.texts[at + number] >> 1 != self.texts[at + best] >> 1:
                margin = min(margin, self.through[at + number] - self.through[at + best])
        nats: Float = margin / (self.tuning.steps_per_nat * self.tuning.path_temperature)
        if nats < _SETTLED_NATS:
            self.open_doubt = max(self.open_doubt, 1 / (1 + exp(nats)))
        elif margin < 2 * _FAR:
            self.certainty *= 1 - self.open_doubt
            self.open_doubt = 0.0
        return 0
