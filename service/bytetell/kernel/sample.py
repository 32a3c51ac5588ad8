"""The words on which hypotheses are weighed. They are few, and are chosen as the search needs them."""

import cython

from bytetell.kernel.space import ONE_INT

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.path import MOST_STEPS, Path
    from bytetell.kernel.priors import BYTEWISE
    from bytetell.kernel.reading import ROOT, ROW
    from bytetell.kernel.steps import VENDOR
    from bytetell.kernel.types import Bytes, Flag, Int
    from bytetell.kernel.words import SCORED_BYTES

# So many words are always weighed, or as many of them as have so many bytes.
_FIRST_WORDS = cython.declare(cython.const[cython.int], 8)
_FIRST_BYTES = cython.declare(cython.const[cython.int], 128)
_FEW_WORDS = cython.declare(cython.const[cython.int], 12)  # with no more than these, choosing saves nothing
# A limit, so that a tie that no word can break ends soon, and leaves room for suspects.
_MOST_DISPUTED = cython.declare(cython.const[cython.int], 96)
_MOST_WORDS = cython.declare(cython.const[cython.int], 160)


class Sample:
    """It names words by their place among the distinct, and keeps them in that order."""

    def __init__(self, path: Path) -> None:
        self.path, self.words = path, path.table.words
        self.chosen = ONE_INT * MOST_STEPS
        self.is_wanted = bytearray(0x100)
        self.pairs = ONE_INT * 0x100
        self.count = self.stride = 0

    def begin(self) -> None:
        """Chooses the first few words, from all over the input."""
        distinct: Int = self.words.distinct
        self.count, self.stride = 0, max(distinct * 618 // 1000, 1)  # the golden ratio
        while not _is_coprime(self.stride, distinct):
            self.stride += 1
        length: Int = 0
        index: Int
        for index in range(distinct if distinct <= _FEW_WORDS else _FIRST_WORDS):
            if length < _FIRST_BYTES or distinct <= _FIRST_WORDS // 2:
                span: Int = self.words.firsts[self._visited(index)]
                length += min(self.words.bounds[2 * span + 1] - self.words.bounds[2 * span], SCORED_BYTES)
                self.take(self._visited(index))

    def _visited(self, index: Int) -> Int:
        return (self.words.distinct // 4 + index * self.stride) % self.words.distinct

    def take(self, word: Int) -> Flag:
        """Adds a word, and says so. It may be chosen already, or there may be no such word or no room."""
        if not 0 <= word < self.words.distinct or self.count == _MOST_WORDS:
            return False
        at: Int = self.count
        while at and self.chosen[at - 1] > word:
            at -= 1
        if at and self.chosen[at - 1] == word:
            return False
        index: Int
        for index in range(self.count, at, -1):
            self.chosen[index] = self.chosen[index - 1]
        self.chosen[at] = word
        self.count += 1
        self.path.table.count_bytes(self.words.firsts[word])
        return True

    def take_around(self, first: Int, last: Int, inside: Int, outside: Int) -> None:
        """Adds so many words from a run, evenly spaced, and so many on each side to show where it ends."""
        index: Int
        for index in range(inside):
            self.take(first + (last - first) * index // max(inside - 1, 1))
        for index in range(1, outside + 1):
            self.take(first - index)
            self.take(last + index)

    def want(self, one: Int, other: Int, occurring: Bytes) -> Flag:
        """Marks the bytes that two readings may read otherwise. Returns whether it knows them exactly."""
        is_exact: Flag = self.path.priors.traits[one] & self.path.priors.traits[other] & BYTEWISE != 0
        first: Int = self.path.table.text.rows[ROW * one + ROOT]
        second: Int = self.path.table.text.rows[ROW * other + ROOT]
        found: Int = 0
        index: Int
        for index in range(len(occurring)):
            byte: Int = occurring[index]
            difference: Int = 1
            if is_exact:
                difference = self.path.table.text.decoding.codes[first + byte]
                difference ^= self.path.table.text.decoding.codes[second + byte]
            self.is_wanted[byte] = difference & ~VENDOR != 0
            found += self.is_wanted[byte]
        return is_exact and found > 0

    def take_wanted(self, wanted: Int, labels: Bytes, label: Int, is_any: Flag) -> Flag:
        """Sees to it that so many words with a marked byte, or any, are chosen. Returns whether more may be.

        Where there are `labels`, only the words with this one count.
        """
        index: Int
        at: Int
        for index in range(self.words.distinct):
            if not wanted or self.count >= _MOST_DISPUTED:
                return not wanted
            span: Int = self.words.firsts[self._visited(index)]
            if len(labels) and labels[span] != label:
                continue
            start: Int = self.words.bounds[2 * span]
            marked: Int = is_any
            for at in range(start, min(self.words.bounds[2 * span + 1], start + SCORED_BYTES)):
                marked |= self.is_wanted[self.words.data[at]]
            if marked and not self.words.touches_nul(span):
                self.take(self._visited(index))
                wanted -= 1
        return False

    def forget_pairs(self) -> None:
        at: Int
        for at in range(len(self.pairs)):
            self.pairs[at] = 0

    def has_new_pair(self, word: Int) -> Flag:
        """Whether it is the first to have some byte above 7F just before or after some ASCII letter."""
        span: Int = self.words.firsts[word]
        start: Int = self.words.bounds[2 * span]
        is_new: Flag = False
        at: Int
        for at in range(start + 1, min(self.words.bounds[2 * span + 1], start + SCORED_BYTES)):
            one: Int = self.words.data[at - 1]
            other: Int = self.words.data[at]
            letter: Int = (min(one, other) | 0x20) - 0x61
            if (one ^ other) & 0x80 and 0 <= letter < 26:
                slot: Int = max(one, other) - 0x80 * (one < other)
                is_new |= not self.pairs[slot] >> letter & 1
                self.pairs[slot] |= 1 << letter
        return is_new and not self.words.touches_nul(span)

    def put_in_path(self) -> None:
        step: Int
        for step in range(self.count):
            self.path.spans[step] = self.words.firsts[self.chosen[step]]
        self.path.length = self.count


def _is_coprime(one: Int, other: Int) -> Flag:
    while other:
        one, other = other, one % other
    return one == 1
