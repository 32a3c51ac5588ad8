"""Finds the words that hold a byte above 7F: the only places where ASCII-based encodings differ.

A word takes in the ASCII byte that ends it, which a double-byte encoding may read as a trail byte. So each
word starts and ends between characters, whatever the encoding.
"""

from typing import Final

from bytetell.kernel.counts import eight_bytes, high_runs, skip_high, skip_plain
from bytetell.kernel.space import ONE_INT, ONE_LONG
from bytetell.kernel.types import Bytes, Flag, Int, Ints, Longs, Public, inlined, inner, native, nogil

_LETTERS_AROUND: Final[Int] = 12  # ASCII letters kept on each side of a high byte
_SPLIT_FROM: Final[Int] = 48  # a longer word ends at its next ASCII letter
SCORED_BYTES: Final[Int] = 96  # of a word that has no place to end
_PROBES: Final[Int] = 16  # so that words made to collide cost no more than distinct ones

# A span: one place where a word stands.
_START: Final[Int] = 0
_END: Final[Int] = 1
_FIRST: Final[Int] = 2  # the first span with this word
_SPAN: Final[Int] = 3

# What parts a span from the one before.
SAME_FIELD: Final[Int] = 0
NEW_FIELD: Final[Int] = 1
NEW_LINE: Final[Int] = 2


@inlined
def is_ascii_letter(byte: Int) -> Flag:
    return 0x61 <= byte | 0x20 <= 0x7A


@inlined
def hashed(so_far: Int, value: Int) -> Int:
    """A hash of 62 bits, after one more byte or code point."""
    mask: Int = 0x3FFFFFFFFFFFFFFF
    return (so_far * 0x200011 + value) & mask


@inlined
def scattered(key: Int) -> Int:
    """31 well-mixed bits. They lie below the 64th, so they are the same whether the product wraps or not."""
    multiplier: Int = 0x1E3779B97F4A7C15
    return (key ^ key >> 29) * multiplier >> 32 & 0x7FFFFFFF


@inlined
def _goes_on(data: Bytes, at: Int, start: Int, last_high: Int) -> Flag:
    """Whether the ASCII byte at `at` is part of the word."""
    if is_ascii_letter(data[at]):
        return at - last_high <= _LETTERS_AROUND and at - start < _SPLIT_FROM
    # A digit between high bytes may be the second of a four-byte code.
    return 0x30 <= data[at] <= 0x39 and last_high == at - 1 and at + 1 < len(data) and data[at + 1] > 0x7F


@inlined
def ends_colour_code(data: Bytes, at: Int) -> Flag:
    """Whether this is the `m` of a terminal's `ESC [ 1 ; 31 m`, and so no letter of the word after it."""
    before: Int = at - 1
    while before > max(at - _LETTERS_AROUND, 1) and 0x30 <= data[before] <= 0x3B:
        before -= 1
    return data[at] == 0x6D and before > 0 and data[before] == 0x5B and data[before - 1] == 0x1B


@inlined
def _hash_of(data: Bytes, at: Int, end: Int) -> Int:
    """Seven bytes at a time."""
    mask: Int = 0x3FFFFFFFFFFFFFFF
    multiplier: Int = 0x1E3779B97F4A7C15
    one: Int = 1
    key: Int = 0
    index: Int
    while at < end:
        seven: Int = 0
        if 0 <= at <= len(data) - 8:
            seven = eight_bytes(data, at) & (one << 8 * min(end - at, 7)) - 1
        else:
            for index in range(min(end, at + 7) - 1, at - 1, -1):
                seven = seven << 8 | data[index]
        key = (key ^ key >> 31 ^ seven) * multiplier & mask
        at += 7
    return key


@native
class Words:
    """The spans of a block, in order, and the distinct words among them."""

    block: Public[bytes]
    data: Bytes
    spans: Ints
    keys: Longs  # by span: a hash of its word
    firsts: Ints
    count: Public[Int]  # of spans
    distinct: Public[Int]
    longest: Public[Int]
    is_open: Flag  # more bytes follow, so the last character may be cut

    def __init__(self, block: bytes, is_open: Flag = False) -> None:
        self.block = self.data = block
        self.is_open = is_open
        self.count = self.distinct = self.longest = 0
        most: Int = high_runs(self.data)  # each span has one at least
        self.spans = ONE_INT * (_SPAN * most)
        self.keys = ONE_LONG * most
        with nogil:
            self._find(self.data, self.spans, self.keys)
        size: Int = 4
        while size < 2 * self.count:
            size *= 2
        self.firsts = ONE_INT * (self.count + size)  # the hash table follows the list
        self._number(size)

    @inner
    def _find(self, data: Bytes, spans: Ints, keys: Longs) -> Int:
        end: Int = len(data)
        at: Int = 0
        count: Int = 0
        longest: Int = 0
        while True:
            earliest: Int = at
            last_high: Int = skip_plain(data, at, False, True)
            at = last_high
            if at == end:
                break
            earliest = max(earliest, at - _LETTERS_AROUND)
            while at > earliest and is_ascii_letter(data[at - 1]):
                at -= 1
            at += data[at] == 0x6D and ends_colour_code(data, at)
            start: Int = at
            at = last_high
            while at < end:
                byte: Int = data[at]
                if byte > 0x7F:
                    at = skip_high(data, at)
                    last_high = at - 1
                elif _goes_on(data, at, start, last_high):
                    at += 1
                else:
                    break
            is_trail: Flag = at < end and last_high == at - 1 and data[at] >= 0x40
            keys[count] = _hash_of(data, start, at + is_trail)
            at = min(at + 1, end)
            spans[_SPAN * count + _START] = start
            spans[_SPAN * count + _END] = at
            count += 1
            longest = max(longest, at - start)
        self.count, self.longest = count, longest
        return 0

    @inner
    def _number(self, size: Int) -> Int:
        span: Int
        probe: Int
        for span in range(self.count):
            key: Int = self.key(span)
            first: Int = span
            for probe in range(_PROBES):
                slot: Int = self.count + (scattered(key) + probe & size - 1)
                if not self.firsts[slot]:
                    self.firsts[slot] = span + 1
                    break
                if self.key(self.firsts[slot] - 1) == key:
                    first = self.firsts[slot] - 1
                    break
            self.spans[_SPAN * span + _FIRST] = first
            if first == span:
                self.firsts[self.distinct] = span
                self.distinct += 1
        return 0

    @inlined
    def start(self, span: Int) -> Int:
        return self.spans[_SPAN * span + _START]

    @inlined
    def end(self, span: Int) -> Int:
        return self.spans[_SPAN * span + _END]

    @inlined
    def scored_end(self, span: Int) -> Int:
        return min(self.end(span), self.start(span) + SCORED_BYTES)

    @inlined
    def key(self, span: Int) -> Int:
        return self.keys[span]

    @inlined
    def first(self, span: Int) -> Int:
        return self.spans[_SPAN * span + _FIRST]

    @inner
    def gap(self, earlier: Int, span: Int) -> Int:
        """What parts two spans."""
        gap: Int = SAME_FIELD
        at: Int
        for at in range(self.start(span) - 1, self.end(earlier) - 2, -1):
            byte: Int = self.data[at]
            if byte == 10 or byte == 13:
                return NEW_LINE
            if byte < 0x20 or byte == 0x2C or byte == 0x3B or byte == 0x7C:  # , ; |
                gap = NEW_FIELD
        return gap

    @inlined
    def touches_nul(self, span: Int) -> Flag:
        """Such a word is likely a number in a binary field, as in the record that ends ANSI art."""
        return not self.data[self.end(span) - 1] or not self.data[max(self.start(span) - 1, 0)]

    def bounds(self, span: Int) -> tuple[int, int]:
        return self.start(span), self.end(span)

    def excerpt(self, span: Int) -> bytes:
        """The word with the context that it is scored in. Joined by line feeds, these give the same words."""
        start: Int = self.start(span)
        end: Int = self.end(span)
        if end - start > SCORED_BYTES:
            return self.block[start : min(end, start + 2 * SCORED_BYTES)]
        earliest: Int = max(start - 2, 0)
        while start > earliest and self.data[start - 1] < 0x80:
            start -= 1
        return self.block[start : end + (end < len(self.data) and self.data[end] < 0x80)]

    def distinct_spans(self) -> list[int]:
        return [self.firsts[index] for index in range(self.distinct)]


@native
class Digest:
    """A bounded choice of distinct words from a long input: the first few that have each byte value."""

    excerpts: Public[list]  # type: ignore[type-arg]
    keys: set[int]
    uses: Ints  # of each byte value
    quota: Int

    def __init__(self, quota: Int) -> None:
        self.excerpts = []
        self.keys = set()
        self.uses = ONE_INT * 0x100
        self.quota = quota

    def add(self, words: Words, spans: list[int], quotas: Int = 1) -> None:
        """With more `quotas`, words are still taken once their bytes have had their usual share."""
        span: Int
        at: Int
        for span in spans:
            start: Int = words.start(span)
            end: Int = words.scored_end(span)
            is_wanted: Flag = False
            for at in range(start, end):
                is_wanted |= words.data[at] > 0x7F and self.uses[words.data[at]] < quotas * self.quota
            if is_wanted and words.key(span) not in self.keys:
                self.keys.add(words.key(span))
                self.excerpts.append(words.excerpt(span))
                for at in range(start, end):
                    self.uses[words.data[at]] += 1
