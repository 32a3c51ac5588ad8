"""Finds the words that fit their reading worst: where another encoding, or garbling, would be."""

from array import array
from typing import Final

from bytetell.kernel.columns import least_sum
from bytetell.kernel.context import Languages
from bytetell.kernel.reading import LABEL, Points, Reading
from bytetell.kernel.score import IMPOSSIBLE, Scorer
from bytetell.kernel.space import ONE_INT
from bytetell.kernel.types import Bytes, Flag, Int, Ints, Public, inner, native, with_objects
from bytetell.kernel.words import Words

_SECTIONS: Final[Int] = 16  # each gives its two worst words an exact cost, so that no fault hides another
_NEIGHBOURS: Final[Int] = 5  # distinct words on each side of a suspect
_CORE: Final[Int] = 3  # ASCII letters on each side of the high bytes
_BESIDE: Final[Int] = 2
_AS_BAD: Final[Int] = 3  # a neighbour is part of the same fault if it has a third of the excess
_UNKNOWN: Final[Int] = -0x10000


@native
class Screen:
    """A word's excess is how much more it costs than real text of its length does.

    `labels` names each span's reading; with none, all are in the first. All words get a rough cost, from
    their single letters in that reading's column of `languages`, and the worst of them an exact one.
    """

    scorer: Scorer
    words: Words
    rarity: Languages
    readings: list[Reading]
    labels: Bytes
    languages: list[int]
    rough: Ints  # by distinct word, as is `exact`
    exact: Ints
    suspects: Public[list]  # type: ignore[type-arg]  # spans with a suspicious excess, the worst first
    ranked: list[int]  # the same, by their numbers among the distinct words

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
        self.rough = ONE_INT * words.distinct
        self.exact = array("i", [_UNKNOWN]) * words.distinct
        index: Int
        if words.distinct <= 2 * _SECTIONS:
            for index in range(words.distinct):
                self._excess(index)
        else:
            self._estimate()
            for index in range(_SECTIONS):
                self._look_closely(
                    index * words.distinct // _SECTIONS, (index + 1) * words.distinct // _SECTIONS
                )
            self._look_at_worst_run()
        ranked = []
        for index in range(words.distinct):
            if self.exact[index] != _UNKNOWN and self._is_suspect(index):
                ranked.append((-self.exact[index], index))
        ranked.sort()
        self.ranked = [pair[1] for pair in ranked]
        self.suspects = [words.firsts[index] for index in self.ranked]

    @with_objects
    def _label(self, span: Int) -> Int:
        return self.labels[span] & LABEL if len(self.labels) else 0

    @with_objects
    def _is_suspect(self, index: Int) -> Flag:
        """Text that was garbled once is suspected of more unless it fits clearly well."""
        span: Int = self.words.firsts[index]
        reading: Reading = self.readings[self._label(span)]
        least: Int = self.scorer.model.tuning.suspicion
        return self.exact[index] > (-least if reading.is_garbled else least) and not self.words.touches_nul(
            span
        )

    @with_objects
    def _estimate(self) -> Int:
        """Each word's rough cost, less what so many characters cost on average here."""
        lengths: Ints = ONE_INT * self.words.distinct
        total: Int = 0
        characters: Int = 1
        index: Int
        for index in range(self.words.distinct):
            label: Int = self._label(self.words.firsts[index])
            self.scorer.decode(self.readings[label], self.words, self.words.firsts[index])
            self.rough[index] = self.scorer.rough_excess(self.languages[label])
            lengths[index] = self.scorer.points.length
            total += self.rough[index]
            characters += lengths[index]
        for index in range(self.words.distinct):
            self.rough[index] -= max(total, 0) * lengths[index] // characters
        return 0

    @with_objects
    def _look_closely(self, first: Int, end: Int) -> Int:
        """Gives an exact cost to the two roughest of these words that have none yet."""
        index: Int
        for _ in range(2):
            worst: Int = -1
            for index in range(first, end):
                if self.exact[index] == _UNKNOWN and (worst < 0 or self.rough[index] > self.rough[worst]):
                    worst = index
            if worst >= 0 and self.rough[worst] > 0:
                self._excess(worst)
        return 0

    @with_objects
    def _look_at_worst_run(self) -> Int:
        """Text in a kindred page has no very bad word, but many poor ones in a row."""
        total: Int = 0
        best: Int = 0
        start: Int = 0
        first: Int = 0
        last: Int = 0
        index: Int
        for index in range(self.words.distinct):
            if total <= 0:
                total, start = 0, index
            total += (
                min(self.rough[index], 2 * self.scorer.model.tuning.suspicion)
                - self.scorer.model.tuning.suspicion // 3
            )
            if total > best:
                best, first, last = total, start, index
        self._look_closely(first, last + 1)
        return self._look_closely(first, last + 1)

    @with_objects
    def _decode_core(self, reading: Reading, span: Int) -> Int:
        """Without the ASCII letters far from any high byte: an odd name is no sign of another page."""
        start: Int = self.words.start(span)
        end: Int = self.words.scored_end(span)
        first: Int = start
        while self.words.data[first] < 0x80:
            first += 1
        last: Int = end - 1
        while self.words.data[last] < 0x80:
            last -= 1
        end = min(end, last + 1 + _CORE)
        return self.scorer.decode_bytes(
            reading, self.words, max(start, first - _CORE), end, end < self.words.end(span)
        )

    @with_objects
    def _excess(self, index: Int) -> Int:
        if self.exact[index] == _UNKNOWN:
            label: Int = self._label(self.words.firsts[index])
            self._decode_core(self.readings[label], self.words.firsts[index])
            self.scorer.score()
            language: Int = self.languages[label]
            as_foreign: Int = (
                least_sum(self.scorer.row, 0, self.rarity.rarity, 0) + self.scorer.model.tuning.foreign
            )
            self.exact[index] = min(self.scorer.row[language], as_foreign, IMPOSSIBLE) - self.scorer.usual
        return self.exact[index]

    def worst_runs(self, most: Int, least_excess: Int) -> list[tuple[list[int], int]]:
        """The worst suspects, each with its neighbours that fit badly too: their spans, and their excess."""
        runs: list[tuple[list[int], int]] = []
        usual: Int = self.scorer.model.tuning.suspicion  # names have so much in any encoding
        covered: set[int] = set()
        middle: Int
        index: Int
        for middle in self.ranked:
            if middle in covered:
                continue
            if not most:
                break
            most -= 1
            spans = []
            total: Int = 0
            for index in range(
                max(middle - _NEIGHBOURS, 0), min(middle + _NEIGHBOURS + 1, self.words.distinct)
            ):
                if _AS_BAD * self._excess(index) >= self.exact[middle]:
                    covered.add(index)
                    spans.append(self.words.firsts[index])
                    total += self.exact[index] - usual
            # Each further run must be worse, since a file that is merely odd has many.
            if 2 * total >= least_excess * (2 + len(runs)):
                runs.append((spans, total))
        # A kindred page changes only one word in many, so no run is bad, but the suspects together are.
        worst = sorted(self.ranked[: 2 * _NEIGHBOURS])
        total = sum([self.exact[index] - usual for index in worst])
        if not runs and total >= least_excess:
            runs.append(([self.words.firsts[index] for index in worst], total))
        return runs

    def neighbourhood(self, spans: list[int]) -> list[int]:
        """These spans and a few on each side, in order and each word once."""
        nearby: dict[int, int] = {}
        span: Int
        other: Int
        for span in sorted(spans):
            for other in range(max(span - _BESIDE, 0), min(span + _BESIDE + 1, self.words.count)):
                nearby.setdefault(self.words.first(other), other)
        return sorted(nearby.values())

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
                cost: Int = self._in_any_language(reading)
                if as_now[index] < 0:
                    present: Reading = self.readings[self._label(span)]
                    self.scorer.decode(present, self.words, span)
                    as_now[index] = self._in_any_language(present)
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
        points: Points = self.scorer.points
        return not reading.is_garbled or points.mended > max(points.left_over, points.guessed - 1)

    @inner
    def _in_any_language(self, reading: Reading) -> Int:
        self.scorer.score()
        return min(least_sum(self.scorer.row, 0, self.rarity.rarity, 0), self.scorer.as_list(reading))
