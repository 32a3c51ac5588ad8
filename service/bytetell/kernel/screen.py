"""Finds the words that fit their reading worst: where another encoding, or garbling, would be."""

from array import array
from typing import Final

from bytetell.kernel.columns import least_sum
from bytetell.kernel.context import Languages
from bytetell.kernel.reading import LABEL, Reading
from bytetell.kernel.score import IMPOSSIBLE, Scorer
from bytetell.kernel.types import Bytes, Flag, Int, Ints, native, with_objects
from bytetell.kernel.words import Words

_EXACT_AT_EACH_END: Final[Int] = 8  # distinct words. Joined files differ at their ends.
_CLEARED: Final[Int] = -0x10000


@native
class Screen:
    """Each distinct word's excess: how much more it costs than real text of its length does.

    `labels` names each span's reading; with none, all are in the first. Most words get only a rough cost,
    from their single letters in that reading's column of `languages`.
    """

    scorer: Scorer
    words: Words
    rarity: Languages
    readings: list[Reading]
    labels: Bytes
    languages: list[int]
    excess: Ints  # by span; only first spans have one

    def __init__(
        self,
        scorer: Scorer,
        words: Words,
        rarity: Languages,
        readings: list[Reading],
        languages: list[int],
        labels: bytes,
    ) -> None:
        self.scorer = scorer
        self.words = words
        self.rarity = rarity
        self.readings = readings
        self.languages = languages
        self.labels = labels
        self.excess = array("i", [0]) * words.count
        index: Int
        for index in range(words.distinct):
            span: Int = words.firsts[index]
            if index < _EXACT_AT_EACH_END or index >= words.distinct - _EXACT_AT_EACH_END:
                self.excess[span] = self._exact(span)
            else:
                label: Int = self._label(span)
                scorer.decode(readings[label], words, span)
                self.excess[span] = scorer.rough_excess(languages[label])

    @with_objects
    def _label(self, span: Int) -> Int:
        return self.labels[span] & LABEL if len(self.labels) else 0

    @with_objects
    def _exact(self, span: Int) -> Int:
        label: Int = self._label(span)
        self.scorer.read(self.readings[label], self.words, span)
        self.scorer.score()
        language: Int = self.languages[label]
        as_foreign: Int = (
            least_sum(self.scorer.row, 0, self.rarity.rarity, 0) + self.scorer.model.tuning.foreign
        )
        return min(self.scorer.row[language], as_foreign, IMPOSSIBLE) - self.scorer.usual

    def worst(self, most: Int) -> list[int]:
        """The spans whose excess is suspicious, the worst first."""
        ranked = []
        index: Int
        for index in range(self.words.distinct):
            span: Int = self.words.firsts[index]
            if self.excess[span] > self.scorer.model.tuning.suspicion:
                ranked.append(-self.excess[span] * self.words.count + span)
        ranked.sort()
        return [rank % self.words.count for rank in ranked[:most]]

    def next_run(self, most: Int) -> tuple[list[int], int]:
        """The worst words of the run that fits worst, and their exact excess. It is not offered again."""
        total: Int = 0
        best: Int = 0
        start: Int = 0
        first: Int = 0
        last: Int = -1
        index: Int
        for index in range(self.words.distinct):
            if total <= 0:
                total, start = 0, index
            total += self.excess[self.words.firsts[index]]
            if total > best:
                best, first, last = total, start, index
        if best <= self.scorer.model.tuning.suspicion:
            return [], 0
        # One word from each part of the run, so that a long run is seen as a whole.
        spans = []
        parts: Int = min(most, last + 1 - first)
        part: Int
        total = 0
        for part in range(parts):
            worst: Int = -1
            for index in range(
                first + part * (last + 1 - first) // parts, first + (part + 1) * (last + 1 - first) // parts
            ):
                span: Int = self.words.firsts[index]
                if worst < 0 or self.excess[span] > self.excess[worst]:
                    worst = span
            if self.excess[worst] > 0:
                spans.append(worst)
                total += max(self._exact(worst), 0)
        for index in range(first, last + 1):
            self.excess[self.words.firsts[index]] = _CLEARED
        return spans, total

    def gains(self, spans: list[int], readings: list[Reading]) -> list[tuple[int, int, list[int]]]:
        """For each reading that makes any of these words likelier: the gain, its index, and those words."""
        found = []
        as_now: Ints = array("i", [-1]) * len(spans)
        number: Int
        index: Int
        for number in range(len(readings)):
            reading: Reading = readings[number]
            total: Int = 0
            better = []
            for index in range(len(spans)):
                span: Int = spans[index]
                self.scorer.decode(reading, self.words, span)
                if not self._is_sound(reading):
                    continue
                cost: Int = self._in_any_language(reading, span)
                if as_now[index] < 0:
                    as_now[index] = self._in_any_language(self.readings[self._label(span)], span)
                if cost < as_now[index]:
                    total += as_now[index] - cost
                    better.append(span)
            if total:
                found.append((total, number, better))
        return found

    @with_objects
    def _is_sound(self, reading: Reading) -> Flag:
        """Whether the reading made sense of the word that was last decoded, so that it is worth scoring."""
        if self.scorer.points.unreadable or not self.scorer.points.is_possible:
            return False
        return not reading.misreadings or self.scorer.points.mended > self.scorer.points.left_over // 2

    @with_objects
    def _in_any_language(self, reading: Reading, span: Int) -> Int:
        self.scorer.read(reading, self.words, span)
        self.scorer.score()
        return least_sum(self.scorer.row, 0, self.rarity.rarity, 0)
