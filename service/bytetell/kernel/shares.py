"""Shares a labelled block out: the words of each reading, and the bytes and lines of each part."""

import cython

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.counts import high_between
    from bytetell.kernel.reading import LAYERS, ROW, Text
    from bytetell.kernel.types import Bytes, Flag, Float, Floats, Int
    from bytetell.kernel.words import SCORED_BYTES, Words

    MOST_RANGES = 100


_MOST_EXAMPLES = cython.declare(cython.const[cython.int], 12)


class Share:
    """What one reading has of a block, from the span `first` on. With no labels, it has every span."""

    def __init__(self, words: Words, first: Int, labels: Bytes, label: Int, reading: Int, text: Text) -> None:
        self.high_bytes = self.changed = 0
        self.first = -1
        self.examples: list[int] = []
        keys: set[int] = set()
        span: Int
        for span in range(first, words.count):
            if len(labels) and labels[span] != label:
                continue
            start: Int = words.bounds[2 * span]
            end: Int = words.bounds[2 * span + 1]
            self.first = span if self.first < 0 else self.first
            self.high_bytes += high_between(words.data, start, end)
            if not text.rows[ROW * reading + LAYERS]:
                continue
            is_read: Flag = text.read(
                reading, words.data, start, min(end, start + SCORED_BYTES), end > start + SCORED_BYTES
            )
            if is_read and text.key != text.plain_key:
                self.changed += 1
                if len(keys) < _MOST_EXAMPLES and words.keys[span] not in keys:
                    keys.add(words.keys[span])
                    self.examples.append(span)


class Extent:
    """The bytes and lines that one part takes up. ASCII lines belong to it only between its own."""

    def __init__(self) -> None:
        self.size = self.offset = self.end = 0
        self.ranges: list[tuple[int, int]] = []

    def add(self, start: Int, end: Int, first_line: Int, last_line: Int, goes_on: Flag) -> None:
        """If it `goes_on`, no other part has anything since its last stretch."""
        if not self.size:
            self.offset = start
        self.size += end - (self.end if goes_on else start)
        self.end = end
        if len(self.ranges) <= MOST_RANGES:
            if self.ranges and (goes_on or self.ranges[len(self.ranges) - 1][1] >= first_line - 1):
                first_line = self.ranges.pop()[0]
            self.ranges.append((first_line, last_line))


def _ends_line(data: Bytes, at: Int) -> Flag:
    """Whether this is the last byte of a line ending."""
    return data[at] == 10 or (data[at] == 13 and (at + 1 == len(data) or data[at + 1] != 10))


def divide_lines(
    words: Words, first: Int, labels: Bytes, extents: list[Extent], last: object, offset: Int, line: Int
) -> Extent:
    """Gives each run of spans from `first` on, with the rest of its lines, to the extent of its label.

    `offset` and `line` are those of the first byte after span `first - 1`. `last` had the stretch before.
    Returns the extent that has the last one.
    """
    data: Bytes = words.data
    at: Int = words.bounds[2 * first - 1] if first else 0
    offset -= at
    line_start: Int = at
    span: Int = first
    extent: Extent = extents[labels[span]]
    while span < words.count:
        extent = extents[labels[span]]
        while at < words.bounds[2 * span]:
            if _ends_line(data, at):
                line, line_start = line + 1, at + 1
            at += 1
        first_line: Int = line
        while span < words.count and extents[labels[span]] is extent:
            span += 1
        limit: Int = words.bounds[2 * span] if span < words.count else len(data)
        while at < limit and (at < words.bounds[2 * span - 1] - 1 or not _ends_line(data, at)):
            line += _ends_line(data, at)
            at += 1
        is_ended: Flag = at < limit
        at += is_ended
        extent.add(offset + line_start, offset + at, first_line, line, extent is last)
        line, line_start, last = line + is_ended, at, extent
    return extent


def note_doubts(words: Words, first: Int, doubts: Floats, worst: dict[int, float]) -> None:
    """Keeps the greatest doubt of each distinct word from the span `first` on, by the word's hash.

    A run of words that would change together has one doubt, and so counts once.
    """
    before: Float = 0.0
    span: Int
    for span in range(first, len(doubts)):
        if doubts[span] and doubts[span] != before:
            worst[words.keys[span]] = max(worst.get(words.keys[span], 0.0), doubts[span])
            before = doubts[span]
