"""What the ASCII words near a place say of the language."""

from math import exp
from typing import Final

from bytetell.kernel.columns import COLUMNS, add_capped, least_sum
from bytetell.kernel.score import Scorer
from bytetell.kernel.space import ONE_FLOAT, ONE_INT, ONE_LONG
from bytetell.kernel.types import Bytes, Flag, Float, Floats, Int, Ints, Longs, Shorts, native
from bytetell.kernel.words import hashed, is_ascii_letter

_REACH_A_WORD: Final[Int] = 10  # bytes searched on each side, for each word wanted
_LONGEST_WORD: Final[Int] = 12


@native
class Languages:
    """How common each language is, and how words beyond ASCII follow the language of those around them."""

    shares: Floats
    rarity: Shorts  # the shares as costs
    stays: Floats  # how often the words beyond ASCII are in the same language
    reached: Floats  # the odds of each as the other language, where they are not

    def __init__(self, shares: Floats, rarity: Shorts, stays: Floats, reached: Floats) -> None:
        self.shares = shares
        self.rarity = rarity
        self.stays = stays
        self.reached = reached

    def hear(self, scorer: Scorer, data: Bytes, middle: Int, odds: Floats) -> int:
        """Multiplies `odds` by what the words around `middle` say. Returns how many letters they have."""
        wanted: Int = scorer.model.tuning.context_words
        totals: Ints = ONE_INT * COLUMNS
        keys: Longs = ONE_LONG * wanted
        at: Int = max(min(middle, len(data) - _REACH_A_WORD * wanted) - _REACH_A_WORD * wanted, 0)
        end: Int = min(at + 2 * _REACH_A_WORD * wanted, len(data))
        taken: Int = 0
        letters: Int = 0
        index: Int
        while at < end and taken < wanted:
            start: Int = at
            key: Int = 0
            is_plain: Flag = at == 0 or not (data[at - 1] > 0x7F or is_ascii_letter(data[at - 1]))
            while at < len(data) and at - start <= _LONGEST_WORD and is_ascii_letter(data[at]):
                key = hashed(key, data[at] | 0x20)
                at += 1
            is_plain = is_plain and 1 < at - start <= _LONGEST_WORD and (at == len(data) or data[at] < 0x80)
            for index in range(taken if is_plain else 0):
                is_plain = is_plain and keys[index] != key
            if is_plain:
                scorer.begin()
                for index in range(start, at):
                    scorer.points.add(data[index] | 0x20)
                scorer.points.add(0x20)
                scorer.score()
                as_foreign: Int = least_sum(scorer.row, 0, self.rarity, 0) + scorer.model.tuning.foreign
                add_capped(totals, 0, scorer.row, 0, as_foreign)
                keys[taken] = key
                taken += 1
                letters += at - start
            at += 1

        least: Int = totals[0]
        for index in range(COLUMNS):
            least = min(least, totals[index])
        scale: Float = scorer.model.tuning.steps_per_nat * scorer.model.tuning.context_temperature
        chances: Floats = ONE_FLOAT * COLUMNS
        total: Float = 0.0
        leaving: Float = 0.0
        for index in range(COLUMNS):
            chances[index] = self.shares[index] * exp((least - totals[index]) / scale)
            total += chances[index]
            leaving += chances[index] * (1 - self.stays[index])
        for index in range(COLUMNS):
            staying: Float = self.stays[index] * chances[index] / self.shares[index]
            odds[index] *= (staying + leaving * self.reached[index]) / total
        return letters

    def lean_to(self, odds: Floats, kin: Floats, kinship: Float) -> None:
        """Mixes into `odds` the probabilities that another text gives its languages."""
        index: Int
        for index in range(COLUMNS):
            odds[index] = (1 - kinship) * odds[index] + kinship * kin[index] / self.shares[index]
