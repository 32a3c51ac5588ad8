"""Weighs many short values together, as the lines of one text, and gives the posterior over each block."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from bytetell.detector.decide.priors import Priors
from bytetell.detector.decide.readings import Reading
from bytetell.detector.decide.segmentation import Labelling, labellings
from bytetell.kernel.words import Digest, Words
from bytetell.streams import Pause, pausing

BLOCK_SIZE = 128 * 1024  # several times the digest, which is searched again with each block
_WORDS_A_BYTE = 8  # kept in the digest of each reading


class Block(NamedTuple):
    """Some of the values, after a digest of the others."""

    first_value: int
    starts: list[int]  # of each value in `words.block`
    words: Words
    first_span: int  # the first after the digest
    posterior: list[Labelling]  # the leader first


def weigh_column(values: list[bytes], priors: Priors, pause: Pause | None) -> Iterator[Block]:
    """Each value must have a byte above 7F. A block that lacks a reading of a later one is searched again."""
    offsets = [0, *accumulate(len(value) + 1 for value in values)]
    count = -(-offsets[-1] // BLOCK_SIZE)
    ends = sorted({0, *(bisect_left(offsets, offsets[-1] * (part + 1) // count) for part in range(count))})
    digests: dict[Reading, Digest] = defaultdict(lambda: Digest(_WORDS_A_BYTE))

    def weighed(first: int, end: int, start: tuple[Reading, ...]) -> Block:
        digest = b"".join(b"\n".join([*each.excerpts, b""]) for each in digests.values())
        # A NUL beside a word suggests a binary field, but here it only ends a text.
        words = Words(digest + b"\n".join([*values[first:end], b""]).replace(b"\0", b"\n"))
        posterior = labellings(words, priors, len(values) - (end - first), start)
        shift = len(digest) - offsets[first]
        return Block(first, [at + shift for at in offsets[first:end]], words, Words(digest).count, posterior)

    blocks: list[Block] = []
    readings: tuple[Reading, ...] = ()
    for first, end in pausing(pairwise(ends), pause):
        blocks.append(block := weighed(first, end, readings))
        _, readings, labels, _ = block.posterior[0]
        for label, reading in enumerate(readings if count > 1 else ()):
            digests[reading].add(block.words, block.first_span, labels, label, 2)
    for block, end in pausing(zip(blocks, ends[1:], strict=True), pause):
        is_outdated = not set(readings) <= set(block.posterior[0].readings)
        yield weighed(block.first_value, end, readings) if is_outdated else block
