"""What is believed before any word is read, as costs.

A *hypothesis* is the set of readings that an input has. It is kept as one number, nine bits for each member.
"""

import cython

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.model import Model
    from bytetell.kernel.types import Bytes, Flag, Floats, Int, Ints, Shorts

    MOST_MEMBERS = 6
    NEVER = 1000000  # the cost of a reading that is not allowed

    # Traits of a reading.
    GUESSED = 1  # its text was written in a code page, which no structure confirms
    GARBLED = 2
    NEEDS_UTF8 = 4  # it can have only words that are valid UTF-8
    NOT_KNOWN = 8  # it stands for all the encodings that we lack
    BYTEWISE = 16  # each byte is one character, and nothing is undone
    FAULTY = 32  # it is for the words of UTF-8 that are not valid

    def member(hypothesis: Int, index: Int) -> Int:
        """The members are in ascending order. Beyond the last, this is -1."""
        return (hypothesis >> 9 * index & 0x1FF) - 1


def size(hypothesis: Int) -> Int:
    count: Int = 0
    while hypothesis >> 9 * count:
        count += 1
    return count


def has(hypothesis: Int, reading: Int) -> Flag:
    while hypothesis and hypothesis & 0x1FF != reading + 1:
        hypothesis >>= 9
    return hypothesis != 0


def swapped(hypothesis: Int, old: Int, new: Int) -> Int:
    """Without one reading and with another. Either may be -1, for none."""
    made: Int = 0
    index: Int
    for index in range(size(hypothesis) - 1, -1, -1):
        reading: Int = member(hypothesis, index)
        if new > reading:
            made, new = made << 9 | new + 1, -1
        if reading != old:
            made = made << 9 | reading + 1
    return made << 9 | new + 1 if new >= 0 else made


def packed(readings: list[int]) -> int:
    hypothesis: Int = 0
    for reading in readings:
        hypothesis = swapped(hypothesis, -1, reading)
    return hypothesis


class Languages:
    """How common each language is, and how words beyond ASCII follow the language of those around them."""

    def __init__(self, shares: Floats, stays: Floats, reached: Floats, has_own_script: Bytes) -> None:
        self.shares, self.stays, self.reached = shares, stays, reached
        self.has_own_script = has_own_script


class Priors:
    """The arrays are by reading. Reading 0 is UTF-8."""

    def __init__(
        self, first: Ints, second: Ints, traits: Bytes, home: Shorts, favoured: Shorts, languages: Languages
    ) -> None:
        self.first, self.second, self.traits = first, second, traits
        self.home, self.favoured, self.languages = home, favoured, languages
        self.count = len(first)

    def cost(self, hypothesis: Int, model: Model) -> Int:
        """Of a set of readings, with the likeliest of them as the main one."""
        total: Int = 0
        main: Int = NEVER
        pages: Int = 0
        garblings: Int = 0
        index: Int
        for index in range(size(hypothesis)):
            reading: Int = member(hypothesis, index)
            total += self.second[reading]
            main = min(main, self.first[reading] - self.second[reading])
            pages += self.traits[reading] & GUESSED != 0
            garblings += self.traits[reading] & (GUESSED | GARBLED) == GARBLED
        if size(hypothesis) > 1 and self.count_with(hypothesis, FAULTY):
            total += 0 if self.count_with(hypothesis, NEEDS_UTF8) else model.only_damaged
        return (
            total
            + main
            + max(pages - 1, 0) * model.another_page
            + max(garblings - 1, 0) * model.another_garbling
        )

    def count_with(self, hypothesis: Int, traits: Int) -> Int:
        """How many members have all of these traits."""
        count: Int = 0
        index: Int
        for index in range(size(hypothesis)):
            count += self.traits[member(hypothesis, index)] & traits == traits
        return count
