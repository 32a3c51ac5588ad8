"""What an input says of its language apart from its words beyond ASCII."""

import cython

from bytetell.kernel.space import ONE_FLOAT, ONE_INT, ONE_LONG, ONE_SHORT

if not cython.compiled:  # else the .pxd file has these
    from math import exp, log

    from bytetell.kernel.model import COLUMNS, MANY, STEPS_PER_NAT
    from bytetell.kernel.priors import Languages
    from bytetell.kernel.score import Scorer
    from bytetell.kernel.types import Bytes, Flag, Float, Int, Shorts

    REACH = 100  # bytes on each side of a place


_MOST_WORDS = cython.declare(cython.const[cython.int], 10)  # more do not change the language
_LONGEST_WORD = cython.declare(cython.const[cython.int], 12)
# From so many bytes above 7F, another script than Latin is no surprise.
_FEW_BYTES = cython.declare(cython.const[cython.int], 5)


def _is_letter(byte: Int) -> Flag:
    return 0x61 <= byte | 0x20 <= 0x7A


class Context:
    """`costs` is what it adds to each language, where a path starts."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        self.costs = ONE_SHORT * COLUMNS
        self.totals = ONE_INT * COLUMNS
        self.chances = ONE_FLOAT * COLUMNS
        self.points = ONE_INT * (_LONGEST_WORD + 2)
        self.keys = ONE_LONG * _MOST_WORDS
        self.letters = 0

    def begin(self, languages: Languages, favoured: Shorts, high_bytes: Int) -> None:
        """Starts from the caller's hint. Text in another script seldom has only a letter or two."""
        few: Int = self.scorer.model.few_bytes * max(_FEW_BYTES - high_bytes, 0) // (_FEW_BYTES - 1)
        column: Int
        for column in range(COLUMNS):
            self.costs[column] = favoured[column] + few * languages.has_own_script[column]
            self.totals[column] = 0
        self.letters = 0

    def hear(self, languages: Languages, data: Bytes, middle: Int) -> None:
        """Adds what the ASCII words around `middle` say."""
        at: Int = max(min(middle, len(data) - REACH) - REACH, 0)
        end: Int = min(at + 2 * REACH, len(data))
        taken: Int = 0
        index: Int
        while at < end and taken < _MOST_WORDS:
            start: Int = at
            key: Int = 0
            is_plain: Flag = at == 0 or not (data[at - 1] > 0x7F or _is_letter(data[at - 1]))
            while at < len(data) and at - start <= _LONGEST_WORD and _is_letter(data[at]):
                self.points[at - start] = data[at] | 0x20
                key = key * 26 + (data[at] & 0x1F)
                at += 1
            is_plain = is_plain and 1 < at - start <= _LONGEST_WORD and (at == len(data) or data[at] < 0x80)
            for index in range(taken if is_plain else 0):
                is_plain = is_plain and self.keys[index] != key
            if is_plain:
                self._add_word(at - start)
                self.keys[taken] = key
                taken += 1
            at += 1
        if taken:
            self._weigh(languages)

    def _add_word(self, length: Int) -> None:
        self.points[length] = 0x20
        self.scorer.lead, self.scorer.second_lead, self.scorer.trail = 10, 0, 0
        self.scorer.score(self.points, length + 1, False)
        as_any: Int = self.scorer.row[0] + self.scorer.model.rarity[0]
        column: Int
        for column in range(MANY):
            as_any = min(as_any, self.scorer.row[column] + self.scorer.model.rarity[column])
        for column in range(MANY):
            self.totals[column] += min(self.scorer.row[column], as_any + self.scorer.model.foreign)
        for column in range(MANY, COLUMNS):  # these say nothing of their ASCII words
            self.totals[column] += as_any
        self.letters += length

    def _weigh(self, languages: Languages) -> None:
        least: Int = self.totals[0]
        column: Int
        for column in range(COLUMNS):
            least = min(least, self.totals[column])
        scale: Float = STEPS_PER_NAT * self.scorer.model.context_temperature
        total: Float = 0.0
        leaving: Float = 0.0
        for column in range(COLUMNS):
            self.chances[column] = exp((least - self.totals[column]) / scale)
            total += languages.shares[column] * self.chances[column]
            leaving += languages.shares[column] * self.chances[column] * (1 - languages.stays[column])
        for column in range(COLUMNS):
            odds: Float = languages.stays[column] * self.chances[column] + leaving * languages.reached[column]
            # The detour through a positive number rounds all costs alike.
            steps: Int = int(1000.5 - STEPS_PER_NAT * log(odds / total))
            self.costs[column] += steps - 1000
