"""The readings that a guess chooses among, with their priors."""

from array import array
from math import log
from typing import Final

from bytetell.kernel.columns import COLUMNS
from bytetell.kernel.decode import TRIE
from bytetell.kernel.reading import Reading
from bytetell.kernel.steps import NEXT, POINT
from bytetell.kernel.types import Bytes, Flag, Float, Floats, Int, Ints, Shorts, inlined, inner, native
from bytetell.kernel.words import hashed

_HIGH_VALUES: Final[Int] = 0x80


@inlined
def in_steps(odds: Float, steps_per_nat: Float) -> Int:
    """The cost of these odds, rounded. The detour through a positive number keeps `int` from rounding up."""
    shifted: Int = int(0x10000 + 0.5 - steps_per_nat * log(odds))
    return shifted - 0x10000


@native
class Candidates:
    """Readings with their priors. `weights` is by reading and language, and the others by reading.

    A multi-byte reading has the number of its family, whose members differ only in rare characters; others 0.
    """

    readings: list[Reading]
    count: Int
    prior: Shorts
    home: Shorts  # each language's rarity in a reading's own page
    many: Ints
    families: Ints
    characters: Ints  # of the high bytes; for one that leads a longer code, NEXT and its family

    def __init__(
        self,
        readings: list[Reading],
        weights: Floats,
        many: Floats,
        families: list[int],
        steps_per_nat: Float,
    ) -> None:
        self.readings = readings
        self.count = len(readings)
        self.prior = array("h", [0]) * len(weights)
        self.home = array("h", [0]) * len(weights)
        self.many = array("i", [0]) * self.count
        self.families = array("i", [0]) * self.count
        self.characters = array("i", [0]) * (self.count * _HIGH_VALUES)
        number: Int
        index: Int
        for number in range(self.count):
            total: Float = 0.0
            for index in range(COLUMNS * number, COLUMNS * (number + 1)):
                total += weights[index]
            for index in range(COLUMNS * number, COLUMNS * (number + 1)):
                self.prior[index] = in_steps(weights[index], steps_per_nat)
                self.home[index] = in_steps(weights[index] / total, steps_per_nat)
            self.many[number] = in_steps(many[number], steps_per_nat)
            reading: Reading = readings[number]
            family: Int = families[number]
            for index in range(_HIGH_VALUES):
                entry: Int = reading.decoding.codes[0x80 + index] if reading.decoding.scheme == TRIE else NEXT
                self.characters[_HIGH_VALUES * number + index] = (
                    NEXT + family if entry & NEXT else entry & POINT
                )
            self.families[number] = family

    @inner
    def differ(self, one: Int, other: Int, data: Bytes, start: Int, end: Int) -> Flag:
        """Whether two readings make different text of these bytes."""
        at: Int = start
        while at < end:
            index: Int = data[at] - 0x80
            if index >= 0:
                character: Int = self.characters[_HIGH_VALUES * one + index]
                if character != self.characters[_HIGH_VALUES * other + index]:
                    return True
                at += character & NEXT != 0  # a trail byte is no character of its own
            at += 1
        return False

    @inlined
    def has_table(self, number: Int) -> Flag:
        return not self.families[number]

    @inner
    def reads_singly(self, number: Int, values: Bytes) -> Flag:
        """Whether each of these bytes above 7F is a character by itself, as the euro sign is in GBK."""
        at: Int
        for at in range(len(values) if self.families[number] else 0):
            if self.characters[_HIGH_VALUES * number + values[at] - 0x80] & NEXT:
                return False
        return True

    @inner
    def text_key(self, number: Int, data: Bytes, start: Int, end: Int) -> Int:
        """A hash of what a reading makes of the bytes above 7F, where it reads them singly."""
        key: Int = 0
        at: Int
        for at in range(start, end):
            if data[at] > 0x7F:
                key = hashed(key, self.characters[_HIGH_VALUES * number + data[at] - 0x80])
        return key
