"""Shares a labelled block out among its readings: the bytes, the lines and the words of each."""

from typing import Final

from bytetell.kernel.counts import high_between, skip_plain
from bytetell.kernel.path import CHANGED
from bytetell.kernel.reading import LABEL
from bytetell.kernel.space import ONE_INT
from bytetell.kernel.types import Bytes, Int, Ints, Public, inlined, inner, native
from bytetell.kernel.words import NEW_LINE, Words

MOST_RANGES: Final[Int] = 100


@native
class Share:
    """What one reading has of a block. Offsets count from the block's start, and lines from 0."""

    spans: Public[Int]
    high_bytes: Public[Int]
    changed: Public[Int]  # spans
    firsts: Public[list]  # type: ignore[type-arg]  # a span for each of its distinct words
    examples: Public[list]  # type: ignore[type-arg]  # the same, of the changed ones
    size: Public[Int]  # these are counted for the first reading of each part
    offset: Public[Int]
    ranges: Public[list]  # type: ignore[type-arg]

    def __init__(self) -> None:
        self.spans = self.high_bytes = self.changed = self.size = 0
        self.offset = -1
        self.firsts, self.examples, self.ranges = [], [], []

    def add(self, start: Int, end: Int, first_line: Int, last_line: Int) -> None:
        if self.offset < 0:
            self.offset = start
        self.size += end - start
        if len(self.ranges) <= MOST_RANGES:
            if self.ranges and self.ranges[len(self.ranges) - 1][1] >= first_line - 1:
                first_line = self.ranges.pop()[0]
            self.ranges.append((first_line, last_line))


@inlined
def _ends_line(words: Words, at: Int) -> Int:
    """Whether this is the last byte of a line ending."""
    if words.data[at] == 13:
        return at + 1 == len(words.data) or words.data[at + 1] != 10
    return words.data[at] == 10


@inlined
def _lines_ended(words: Words, start: Int, end: Int) -> Int:
    count: Int = 0
    at: Int = skip_plain(words.data, start, True, False)
    while at < end:
        count += _ends_line(words, at)
        at = skip_plain(words.data, at + 1, True, False)
    return count


@inner
def _border(words: Words, span: Int, earliest: Int) -> Int:
    """Where one part gives way to another before `span`: at the start of a line, if there is one between."""
    at: Int
    if words.gap(span - 1, span) != NEW_LINE:
        return words.start(span)
    if earliest:
        at = words.end(span - 1) - 1
        while not _ends_line(words, at):
            at += 1
        return at + 1
    at = words.start(span)
    while not _ends_line(words, at - 1):
        at -= 1
    return at


def count_words(words: Words, labels: Bytes, readings: Int) -> list[Share]:
    shares = [Share() for _ in range(readings)]
    seen: Ints = ONE_INT * words.count
    span: Int
    for span in range(words.count):
        label: Int = labels[span] & LABEL
        share: Share = shares[label]
        share.spans += 1
        share.changed += labels[span] & CHANGED != 0
        share.high_bytes += high_between(words.data, words.start(span), words.end(span))
        if not seen[words.first(span)] >> label & 1:
            seen[words.first(span)] |= 1 << label
            share.firsts.append(span)
            if labels[span] & CHANGED:
                share.examples.append(span)
    return shares


def divide_lines(words: Words, labels: Bytes, part_of: Bytes, main: Int, shares: list[Share]) -> None:
    """Gives each part its bytes and lines. Lines of plain ASCII go to the `main` part where they touch it."""
    start: Int = 0
    line: Int = 0
    part: Int = part_of[labels[0] & LABEL]
    span: Int
    for span in range(words.count + 1):
        following: Int = part_of[labels[span] & LABEL] if span < words.count else main
        end: Int
        if span == 0 and part != main:
            end = words.start(0)
            while end and not _ends_line(words, end - 1):
                end -= 1
            part = main
        elif span == words.count:
            end = len(words.data)
        elif following != part:
            end = _border(words, span, following == main)
        else:
            continue
        if span == words.count and part != main:
            end = words.end(span - 1) - 1
            while end < len(words.data) - 1 and not _ends_line(words, end):
                end += 1
            end += 1
        if end > start:
            first_line: Int = line
            line += _lines_ended(words, start, end)
            shares[part].add(start, end, first_line, line - _ends_line(words, end - 1))
        start, part = end, following
    if start < len(words.data):
        shares[main].add(start, len(words.data), line, line + _lines_ended(words, start, len(words.data) - 1))
