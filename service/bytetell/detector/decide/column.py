"""Weighs many short values together, as the lines of one text, and gives the posterior over each block."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, compress, pairwise
from operator import not_
from typing import NamedTuple

from bytetell.detector.decide.priors import Priors
from bytetell.detector.decide.readings import Reading
from bytetell.detector.decide.segmentation import Labelling, labellings
from bytetell.encodings.catalogue import UTF8
from bytetell.kernel.familiar import Familiar
from bytetell.kernel.words import Digest, Words
from bytetell.streams import Pause, pausing

BLOCK_SIZE = 128 * 1024  # several times the digest, which is searched again with each block
_WORDS_A_BYTE = 8  # kept in the digest of each reading
_FIRST_STRETCH, _LONGEST_STRETCH = 4096, 32_768  # values that are screened in one step
_CONTEXT = 256  # values on each side: the most words in one path of the search


class Block(NamedTuple):
    """Some of the values, after a digest of the others."""

    numbers: Sequence[int]  # of its values in the column
    starts: list[int]  # of each in `words.block`
    words: Words
    first_span: int  # the first after the digest
    posterior: list[Labelling]  # the leader first

    def spans(self, marks: Iterable[object]) -> list[int]:
        """The marked spans that follow the digest. There is a mark for each span."""
        spans = list(compress(range(self.words.count), marks))
        return spans[bisect_left(spans, self.first_span) :]

    def owner(self, span: int) -> int:
        """The place in this block of the value that has the span."""
        return bisect_right(self.starts, self.words.place(span)[0]) - 1

    def doubtful(self) -> set[int]:
        """The numbers of the values with a word whose label in the leader is in any doubt."""
        return {self.numbers[self.owner(span)] for span in self.spans(self.posterior[0].doubts)}


def weigh_column(values: list[bytes], priors: Priors, pause: Pause | None) -> Iterator[Block]:
    """Each value must have a byte above 7F. Those that are in no block are right UTF-8.

    A block that lacks a reading of a later one is searched again.
    """
    column = _Column(values, priors, pause)
    # Only text that is known to be UTF-8 is screened, since the screen may overlook an invalid byte.
    blocks = column.screened() if priors.layout and len(values) > _FIRST_STRETCH else None
    for block in pausing(blocks or column.blocks(range(len(values))), pause):
        is_outdated = not set(column.readings) <= set(block.posterior[0].readings)
        yield column.weighed(block.numbers) if is_outdated else block


class _Column:
    readings: tuple[Reading, ...] = ()  # those of the latest block's leader

    def __init__(self, values: list[bytes], priors: Priors, pause: Pause | None) -> None:
        self._values, self._priors, self._pause = values, priors, pause
        self._digests: dict[Reading, Digest] = defaultdict(lambda: Digest(_WORDS_A_BYTE))

    def weighed(self, numbers: Sequence[int]) -> Block:
        digest = b"".join(b"\n".join([*each.excerpts, b""]) for each in self._digests.values())
        own = [self._values[number] for number in numbers]
        # A NUL beside a word suggests a binary field, but here it only ends a text.
        words = Words(digest + b"\n".join([*own, b""]).replace(b"\0", b"\n"))
        # A lone garbled value takes two changes of reading. Priced by the whole column, they would hide it.
        posterior = labellings(words, self._priors, self.readings)
        starts = list(accumulate([len(value) + 1 for value in own[:-1]], initial=len(digest)))
        return Block(numbers, starts, words, Words(digest).count, posterior)

    def blocks(self, numbers: Sequence[int]) -> list[Block]:
        """Weighs these values in blocks of about equal size. Each adds to the digest of the next."""
        offsets = [0, *accumulate([len(self._values[number]) for number in numbers])]
        count = -(-offsets[-1] // BLOCK_SIZE)
        ends = {0, *(bisect_left(offsets, offsets[-1] * (part + 1) // count) for part in range(count))}
        blocks: list[Block] = []
        for first, end in pausing(pairwise(sorted(ends)), self._pause):
            blocks.append(block := self.weighed(numbers[first:end]))
            _, self.readings, labels, _ = block.posterior[0]
            for label, reading in enumerate(self.readings if end - first < len(self._values) else ()):
                self._digests[reading].add(block.words, block.first_span, labels, label, 2)
        return blocks

    def screened(self) -> list[Block] | None:
        """Passes over values like those that nothing would change, as the scan of a long file does.

        Gives None if a garbling turns up that the screen may have let through.
        """
        screen, blocks = _Screen(self._values), list[Block]()
        for stretch in pausing(_stretches(len(self._values)), self._pause):
            strange = _around(screen.strange(stretch), 1, stretch)
            found = self.blocks(sorted(strange))
            # Garbling seems more common among the strange values than it is, which must not tip a close call.
            doubtful = [number for block in found for number in block.doubtful()]
            if context := _around(doubtful, _CONTEXT, stretch) - strange:
                found = self.blocks(sorted(strange | context))
            if not all(map(screen.learn, found)):
                return None
            blocks += found
        return blocks


class _Screen:
    """Knows the runs of bytes in values that no reading of the column would change."""

    def __init__(self, values: list[bytes]) -> None:
        self._values, self._familiar = values, Familiar()
        self._readings: set[Reading] = set()
        self._words: set[bytes] = set()  # those that it has learned

    def strange(self, stretch: range) -> Iterable[int]:
        """The numbers of the values with a run that it has not learned."""
        own = self._values[stretch.start : stretch.stop]
        lines = set(self._familiar.strange_lines(b"\n".join(own)).splitlines())
        return compress(stretch, map(not_, map(lines.isdisjoint, map(bytes.splitlines, own))))

    def learn(self, block: Block) -> bool:
        """Returns False if the block shows a garbling that could pass for what was learned."""
        new = set(block.posterior[0].readings) - self._readings
        if not all(map(_leaves_traces, new)) or _changed(self._words, new):
            return False
        self._readings |= new
        spans = range(block.first_span, block.words.count)
        words = [block.words.block[start:end] for start, end in map(block.words.place, spans)]
        possible = self._readings.union(*(each.readings for each in block.posterior))
        changed = _changed(set(words) - self._words, possible)
        others = {block.owner(span) for span, word in zip(spans, words, strict=True) if word in changed}
        right = [self._values[number] for place, number in enumerate(block.numbers) if place not in others]
        self._familiar.learn(b"\n".join(right))
        self._words |= set(words) - changed
        return True


def _changed(words: set[bytes], readings: set[Reading]) -> set[bytes]:
    """The words of UTF-8 that one of the readings would change."""
    readings = readings - {Reading(UTF8)}
    return {word for each in readings for word in words if each.text(word) not in (None, word.decode())}


def _around(numbers: Iterable[int], reach: int, stretch: range) -> set[int]:
    """The numbers, and those within `reach` of them."""
    near: set[int] = set()
    for number in numbers:
        near.update(range(max(number - reach, stretch.start), min(number + reach + 1, stretch.stop)))
    return near


def _leaves_traces(reading: Reading) -> bool:
    """Whether the words that it changes have runs of bytes that right text lacks. `è` for `č` has none."""
    return reading.fault != "unknown" and (reading.written_in is UTF8 or reading.is_in_own_page)


def _stretches(count: int) -> Iterator[range]:
    """They start short, since at first every value is strange."""
    start = 0
    while start < count:
        end = min(start + min(max(start, _FIRST_STRETCH), _LONGEST_STRETCH), count)
        yield range(start, end)
        start = end
