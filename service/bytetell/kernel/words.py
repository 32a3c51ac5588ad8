"""Finds the words that hold a byte above 7F: the only places where ASCII-based encodings differ.

A word takes in the ASCII byte that ends it, which a double-byte encoding may read as a trail byte. So each
word starts and ends between characters, whatever the encoding. A *span* is one place where a word stands.
"""

import cython

from bytetell.kernel.space import ONE_INT, ONE_LONG

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.counts import high_runs
    from bytetell.kernel.types import Bytes, Flag, Int, Ints, Longs, eight_bytes, lowest_bit

    SCORED_BYTES = 96  # of a word that has no place to end

    # What parts a span from the one before.
    SAME_FIELD = 0
    NEW_FIELD = 1
    NEW_LINE = 2


# ASCII letters kept on each side of a high byte.
_LETTERS_AROUND = cython.declare(cython.const[cython.int], 12)
_SPLIT_FROM = cython.declare(cython.const[cython.int], 48)  # a longer word ends at its next ASCII letter
# Slots tried for a word, so that words made to collide cost no more than distinct ones.
_PROBES = cython.declare(cython.const[cython.int], 16)
# Two spans with more bytes between them count as on two lines.
_LONGEST_LINE = cython.declare(cython.const[cython.int], 256)


def _is_letter(byte: Int) -> Flag:
    return 0x61 <= byte | 0x20 <= 0x7A


def _high_bits(data: Bytes, at: Int) -> Int:
    """A bit for each of eight bytes that is above 7F."""
    ones: Int = 0x0101010101010101
    gather: Int = 0x0102040810204080
    return (eight_bytes(data, at) >> 7 & ones) * gather >> 56 & 0xFF


def _find_runs(data: Bytes, runs: Ints) -> None:
    """Lists where each run of bytes above 7F starts and ends. Working on bits saves a branch for each run."""
    seven_bytes: Int = 0xFFFFFFFFFFFFFF  # 56 bits at a time, so that none is a sign
    count: Int = 0
    before: Int = 0
    at: Int = 0
    index: Int
    while at <= len(data):
        high: Int = 0
        for index in range(7):
            high |= _high_bits(data, at + 8 * index) << 8 * index
        edges: Int = (high ^ (high << 1 | before)) & seven_bytes  # each byte unlike the one before it
        while edges:
            runs[count] = at + lowest_bit(edges)
            count, edges = count + 1, edges & edges - 1
        at, before = at + 56, high >> 55


def _goes_on(data: Bytes, at: Int, start: Int, last_high: Int) -> Flag:
    """Whether the ASCII byte at `at` is part of the word."""
    byte: Int = data[at]
    if _is_letter(byte):
        return at - last_high <= _LETTERS_AROUND and at - start < _SPLIT_FROM
    if at + 1 == len(data):
        return False
    if byte == 0x3F:  # a question mark may stand for a byte that a misreading lost
        return data[at + 1] > 0x7F or (last_high == at - 1 and data[at + 1] >= 0x3F)
    if last_high != at - 1:
        return False
    if byte == 0x20:  # after a misread lead byte, such as Ã, it may have been a no-break space
        if at < 2 or data[at - 2] != 0xC3:
            return False
        if data[at - 1] >= 0xA0:  # it leads three bytes, so the last must follow: a sign, and seldom a letter
            return data[at + 1] in (0xC2, 0xC5, 0xC6, 0xCB, 0xE2)
        return data[at + 1] > 0x3F or 0x30 <= data[at + 1] <= 0x39
    # Between high bytes, a digit may be the second of a four-byte code, and a quote a straightened one.
    return (0x30 <= byte <= 0x39 or byte == 0x22) and data[at + 1] > 0x7F


def ends_colour_code(data: Bytes, at: Int) -> Flag:
    """Whether this is the `m` of a terminal's `ESC [ 1 ; 31 m`, and so no letter of the word after it."""
    before: Int = at - 1
    while before > max(at - _LETTERS_AROUND, 1) and 0x30 <= data[before] <= 0x3B:
        before -= 1
    return data[at] == 0x6D and before > 0 and data[before] == 0x5B and data[before - 1] == 0x1B


def _hash_of(data: Bytes, at: Int, end: Int) -> Int:
    """62 bits, from seven bytes at a time."""
    mask: Int = 0x3FFFFFFFFFFFFFFF
    multiplier: Int = 0x1E3779B97F4A7C15
    one: Int = 1
    key: Int = 0
    while at + 7 < end:
        key = (key ^ key >> 31 ^ eight_bytes(data, at) & (one << 56) - 1) * multiplier & mask
        at += 7
    return (key ^ key >> 31 ^ eight_bytes(data, at) & (one << 8 * (end - at)) - 1) * multiplier & mask


class Words:
    """The spans of a block, in order, and the distinct words among them."""

    def __init__(self, block: bytes, is_open: Flag = False) -> None:
        self.block = self.data = block
        self.is_open = is_open
        self.count = self.distinct = self.longest = 0
        most: Int = high_runs(self.data)  # each span has one at least
        size: Int = 4
        while size < 2 * most:
            size *= 2
        self.bounds = ONE_INT * (2 * most)
        self.keys = ONE_LONG * most
        self.firsts = ONE_INT * (most + size)  # a hash table follows the list
        with cython.nogil:
            _find_runs(self.data, self.bounds)
            self._find(self.data, self.bounds, self.keys)
            self._number(self.keys, self.firsts, size)

    def _find(self, data: Bytes, bounds: Ints, keys: Longs) -> None:
        """Turns the runs in `bounds` into spans, in place. A span has one run or more."""
        end: Int = len(data)
        at: Int = 0
        run: Int = 0
        count: Int = 0
        longest: Int = 0
        while run < len(bounds):
            earliest: Int = max(at, bounds[run] - _LETTERS_AROUND)
            at = bounds[run]
            at -= at > earliest and data[at - 1] == 0x3F
            while at > earliest and _is_letter(data[at - 1]):
                at -= 1
            at += data[at] == 0x6D and ends_colour_code(data, at)
            start: Int = at
            at, run = bounds[run + 1], run + 2
            last_high: Int = at - 1
            while at < end:
                if data[at] > 0x7F:
                    at, run = bounds[run + 1], run + 2
                    last_high = at - 1
                elif _goes_on(data, at, start, last_high):
                    at += 1
                else:
                    break
            # The byte that ends it tells words apart only where a reading may take it into a character.
            is_part: Flag = at < end and last_high == at - 1 and (data[at] >= 0x3F or data[at] == 0x20)
            keys[count] = _hash_of(data, start, at + is_part)
            at = min(at + 1, end)
            bounds[2 * count], bounds[2 * count + 1] = start, at
            count += 1
            longest = max(longest, at - start)
        self.count, self.longest = count, longest

    def _number(self, keys: Longs, firsts: Ints, size: Int) -> None:
        distinct: Int = 0
        span: Int
        probe: Int
        for span in range(self.count):
            is_new: Flag = True
            for probe in range(_PROBES):
                slot: Int = len(keys) + ((keys[span] >> 31) + probe & size - 1)
                if not firsts[slot]:
                    firsts[slot] = span + 1
                    break
                if keys[firsts[slot] - 1] == keys[span]:
                    is_new = False
                    break
            firsts[distinct] = span
            distinct += is_new
        self.distinct = distinct

    def gap(self, earlier: Int, span: Int) -> Int:
        """What parts two spans."""
        gap: Int = SAME_FIELD
        start: Int = self.bounds[2 * span]
        at: Int
        for at in range(start - 1, self.bounds[2 * earlier + 1] - 2, -1):
            byte: Int = self.data[at]
            if byte == 10 or byte == 13 or start - at > _LONGEST_LINE:
                return NEW_LINE
            if byte < 0x20 or byte == 0x2C or byte == 0x3B or byte == 0x7C:  # , ; |
                gap = NEW_FIELD
        return gap

    def touches_nul(self, span: Int) -> Flag:
        """Such a word is likely a number in a binary field, as in the record that ends ANSI art."""
        return (
            not self.data[self.bounds[2 * span + 1] - 1] or not self.data[max(self.bounds[2 * span] - 1, 0)]
        )

    def place(self, span: Int) -> tuple[int, int]:
        """Where a span starts and ends."""
        return self.bounds[2 * span], self.bounds[2 * span + 1]

    def excerpt(self, span: Int, reach: Int = 2) -> bytes:
        """The word with the ASCII on each side, as far as `reach`. Two bytes are what it is scored after."""
        start: Int = self.bounds[2 * span]
        end: Int = self.bounds[2 * span + 1]
        if end - start > SCORED_BYTES:
            return self.block[start : min(end, start + 2 * SCORED_BYTES)]
        earliest: Int = max(start - reach, self.bounds[2 * span - 1] - 1 if span else 0)
        latest: Int = min(
            end + reach - 1, self.bounds[2 * span + 2] if span + 1 < self.count else len(self.data)
        )
        return self.block[earliest:latest]


class Digest:
    """A bounded choice of distinct words from a long input: the first few that have each byte value."""

    def __init__(self, quota: Int) -> None:
        self.excerpts: list[bytes] = []
        self.keys: set[int] = set()
        self.uses = ONE_INT * 0x100
        self.quota = quota

    def add(self, words: Words, first: Int, labels: Bytes, label: Int, reach: Int) -> None:
        """Takes from the spans from `first` on that have this label, or from all if there are no labels.

        Its first word keeps `reach` bytes of its surroundings, which speak of the language.
        """
        span: Int
        at: Int
        for span in range(first, words.count):
            if len(labels) and labels[span] != label:
                continue
            start: Int = words.bounds[2 * span]
            end: Int = min(words.bounds[2 * span + 1], start + SCORED_BYTES)
            is_wanted: Flag = False
            for at in range(start, end):
                is_wanted |= words.data[at] > 0x7F and self.uses[words.data[at]] < self.quota
            if is_wanted and self.keep(words, span, 2 if self.excerpts else reach):
                for at in range(start, end):
                    self.uses[words.data[at]] += 1

    def keep(self, words: Words, span: Int, reach: Int = 2) -> bool:
        """Takes one word whatever the quota, and says whether it was new."""
        if words.keys[span] in self.keys:
            return False
        self.keys.add(words.keys[span])
        self.excerpts.append(words.excerpt(span, reach))
        return True
