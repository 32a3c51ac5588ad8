"""A quick look at every distinct word, for those that the leader's readings may not suit. It only proposes.

It prices a character beyond ASCII by its shape and by how common the letter is, with no n-gram.
"""

import cython

from bytetell.kernel.space import ONE_INT

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.costs import Table
    from bytetell.kernel.model import (
        BOUNDARY,
        FIRST_NOT_LATIN,
        FIRST_WIDE,
        IMPOSSIBLE,
        MANY,
        ZERO_COST,
    )
    from bytetell.kernel.priors import member
    from bytetell.kernel.steps import REPLACEMENT
    from bytetell.kernel.types import Bytes, Int, Ints
    from bytetell.kernel.words import SCORED_BYTES

# So many of the worst words are listed, and one more for each so many, up to the most.
_WORST_WORDS = cython.declare(cython.const[cython.int], 4)
_WORDS_A_SUSPECT = cython.declare(cython.const[cython.int], 32)
_MOST_WORST = cython.declare(cython.const[cython.int], 32)

# In steps: somewhat more than most such characters of real text cost, so that clean text scores below 0.
_USUAL_ASCII = cython.declare(cython.const[cython.int], 16)
_USUAL_ENDING = cython.declare(cython.const[cython.int], 12)
_USUAL_LATIN = cython.declare(cython.const[cython.int], 36)
_USUAL_LETTER = cython.declare(cython.const[cython.int], 24)
_USUAL_WIDE = cython.declare(cython.const[cython.int], 51)
# What a letter that the language lacks costs beyond its least in any language.
_ABROAD = cython.declare(cython.const[cython.int], 30)


class Screen:
    """Finds the worst words, and the worst run of them. It names words by their place among the distinct."""

    def __init__(self, table: Table) -> None:
        self.model, self.table, self.text = table.model, table, table.text
        self.worst, self.scores = ONE_INT * (_MOST_WORST + 1), ONE_INT * (_MOST_WORST + 1)
        self.count = self.run_start = self.run_end = 0

    def look(self, hypothesis: Int, labels: Bytes, languages: Ints) -> None:
        """`labels` is by span, or empty for one reading. `languages` is by label."""
        wanted: Int = min(_WORST_WORDS + self.table.words.distinct // _WORDS_A_SUSPECT, _MOST_WORST)
        run: Int = 0
        worst_run: Int = 0
        start: Int = 0
        word: Int
        self.count = self.run_start = self.run_end = 0
        for word in range(self.table.words.distinct):
            span: Int = self.table.words.firsts[word]
            label: Int = labels[span] if len(labels) else 0
            score: Int = IMPOSSIBLE
            if self.table.read(member(hypothesis, label), span, SCORED_BYTES):
                score = self._score(languages[label])
            if score > 0 and self.table.words.touches_nul(span):
                continue
            if run <= 0:
                run, start = 0, word
            run += score
            if run > worst_run:
                worst_run, self.run_start, self.run_end = run, start, word + 1
            at: Int = self.count
            while score > 0 and at and self.scores[at - 1] < score:
                self.worst[at], self.scores[at] = self.worst[at - 1], self.scores[at - 1]
                at -= 1
            self.worst[at], self.scores[at] = word, score
            self.count += score > 0 and self.count < wanted

    def _score(self, language: Int) -> Int:
        """How much more than usual the last word read costs."""
        alone: Int = self.model.letters * language if language < MANY else -1
        before: Int = 0
        last: Int = self.model.shape_ids[0x20]
        previous: Int = 0
        plain: Int = 0
        score: Int = self.text.left_over * self.model.left_over
        index: Int
        for index in range(self.text.length):
            point: Int = self.text.points[index]
            shape: Int = self.model.shape_ids[max(min(point, 0xFFFF), 1)]
            if (point | previous) > 0x7F and point != previous:
                score += self.model.shape_costs[
                    (before * self.model.shapes + last) * self.model.shapes + shape
                ]
                if point < 0x80:  # an ASCII letter is odd after another script, and any ending is usual
                    is_letter: Int = self.model.letter_ids[point] != BOUNDARY
                    score += _ABROAD * (FIRST_NOT_LATIN <= previous < 0x1E00) if is_letter else -_USUAL_ENDING
                else:
                    score += self._letter_score(point, alone)
            if 0x61 <= point | 0x20 <= 0x7A and alone >= 0:  # they show a word of another language
                plain += self.model.alone[alone + self.model.letter_ids[point]] - ZERO_COST - _USUAL_ASCII
            before, last, previous = last, shape, point
        return score + min(max(plain, 0), _ABROAD)

    def _letter_score(self, point: Int, alone: Int) -> Int:
        letter: Int = self.model.letter_ids[min(point, 0xFFFF)]
        if letter == BOUNDARY or point >= REPLACEMENT:
            return -_USUAL_LATIN
        cost: Int = self.model.easiest[letter]
        if alone >= 0:
            cost = min(self.model.alone[alone + letter], cost + _ABROAD)
        if point < FIRST_NOT_LATIN:
            return cost - ZERO_COST - _USUAL_LATIN
        return cost - ZERO_COST - (_USUAL_WIDE if point >= FIRST_WIDE else _USUAL_LETTER)
