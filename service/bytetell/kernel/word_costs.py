"""Remembers what words cost in each reading, from one pass of a path to the next and from block to block."""

from typing import Final

from bytetell.kernel.columns import COLUMNS, copy_capped, least_sum
from bytetell.kernel.context import Languages
from bytetell.kernel.reading import Reading
from bytetell.kernel.score import Scorer
from bytetell.kernel.space import ONE_INT, ONE_LONG, ONE_SHORT
from bytetell.kernel.types import Int, Ints, Longs, Shorts, inlined, native, with_objects
from bytetell.kernel.words import Words, hashed, scattered

_FEWEST_ROWS: Final[Int] = 64
_MOST_ROWS: Final[Int] = 0x8000  # 4 MB. Then it starts again.
_MOST_PROBES: Final[Int] = 16  # so that words made to collide cost no more than distinct ones


@native
class WordCosts:
    scorer: Scorer
    languages: Languages
    rows: Shorts
    keys: Longs  # for each row: the word and reading, then the text's hash with a bit for mended
    slots: Ints  # a hash table of rows, each plus 1
    used: Int

    def __init__(self, scorer: Scorer, languages: Languages) -> None:
        self.scorer = scorer
        self.languages = languages
        self._start(_FEWEST_ROWS)

    @with_objects
    def _start(self, size: Int) -> Int:
        self.rows = ONE_SHORT * (COLUMNS * size)
        self.keys = ONE_LONG * (2 * size)
        self.slots = ONE_INT * (2 * size)
        self.used = 0
        return 0

    @with_objects
    def expect(self, rows: Int) -> Int:
        """Makes room for so many, which forgets all if it has to grow."""
        size: Int = len(self.keys) // 2
        if size < min(rows, _MOST_ROWS):
            while size < min(rows, _MOST_ROWS):
                size *= 2
            self._start(size)
        return 0

    @with_objects
    def row(self, reading: Reading, words: Words, span: Int) -> Int:
        """The number of the word's row. It holds until the next call."""
        key: Int = hashed(words.key(span), reading.number)
        slot: Int = 0
        probe: Int
        for probe in range(_MOST_PROBES):
            slot = scattered(key) + probe & len(self.slots) - 1
            if not self.slots[slot]:
                break
            if self.keys[2 * self.slots[slot] - 2] == key:
                return self.slots[slot] - 1
        if 2 * self.used == len(self.keys):
            self._start(min(4 * self.used, _MOST_ROWS))
            return self.row(reading, words, span)
        row: Int = self.used
        self.used += 1
        self.slots[slot] = self.used
        self.scorer.decode(reading, words, words.first(span))
        self.scorer.score()
        as_foreign: Int = least_sum(self.scorer.row, 0, self.languages.rarity, 0)
        cap: Int = min(as_foreign + self.scorer.model.tuning.path_foreign, self.scorer.as_list(reading))
        copy_capped(self.rows, COLUMNS * row, self.scorer.row, 0, cap)
        self.keys[2 * row] = key
        self.keys[2 * row + 1] = self.scorer.text_key() << 1 | (self.scorer.points.mended > 0)
        return row

    @inlined
    def text(self, row: Int) -> Int:
        return self.keys[2 * row + 1]
