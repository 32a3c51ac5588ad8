"""The language model's arrays, and how an n-gram is found in them."""

from typing import Final

from bytetell.kernel.columns import COLUMNS
from bytetell.kernel.reading import NOT_UTF8, TRUNCATED, UNREADABLE
from bytetell.kernel.tuning import Tuning
from bytetell.kernel.types import Bytes, Int, Shorts, Table16, Table32, inlined, native, prefetch
from bytetell.kernel.words import hashed, scattered

# The model's format. The trainer writes it by these.
BOUNDARY: Final[Int] = 1  # the letter id of all that is no letter
ORDER: Final[Int] = 4
ID_BITS: Final[Int] = 15  # an n-gram's key is its letter ids, the last in the lowest bits
ROW_BITS: Final[Int] = 19  # a slot has the row in its low bits, and above them a check of the key
LONGEST_NOTATION: Final[Int] = 6
ZERO_COST: Final[Int] = 64  # added to each n-gram's cost, since back-off makes some negative

FIRST_WIDE: Final[Int] = 0x2E80  # East Asian characters, from here on, each say as much as a syllable


def slot_and_check(key: Int, slots: Int) -> tuple[int, int]:
    """Where the search for a key starts, and what its slot holds above the row."""
    return scattered(key) & slots - 1, _check_of(key)


def notation_key(token: str) -> int:
    key: Int = 0
    for character in token:
        key = hashed(key, ord(character))
    return as_notation(key)


@inlined
def _check_of(key: Int) -> Int:
    return scattered(key + 1) >> 18


@native
class Model:
    """The arrays of the model's file, and the fitted costs that go with them."""

    letter_ids: Table16
    shape_ids: Bytes
    shape_costs: Bytes
    shape_shifts: Shorts  # added to each shape's cost
    slots: Table32
    rows: Bytes  # the first are the single letters, by id
    alone: Bytes  # [language, letter id], whatever comes before
    easiest: Bytes  # the least of those, by letter id
    look_alikes: Table16  # for each ASCII letter, the Cyrillic one that people type it for, or 0
    shapes: Int
    letters: Int
    tuning: Tuning

    def __init__(self, arrays: dict[str, memoryview], shape_shifts: Shorts, tuning: Tuning) -> None:
        self.tuning = tuning
        self.letter_ids = arrays["letter_ids"]
        self.shape_ids = arrays["shape_ids"]
        self.shape_costs = arrays["shape_costs"]
        self.slots = arrays["slots"]
        self.rows = arrays["rows"]
        self.alone = arrays["alone"]
        self.easiest = arrays["easiest"]
        self.look_alikes = arrays["look_alikes"]
        self.shape_shifts = shape_shifts
        self.shapes = len(shape_shifts)
        self.letters = len(self.alone) // COLUMNS

    @inlined
    def find(self, key: Int) -> Int:
        """The row of a key, or 0."""
        slot: Int = scattered(key)
        check: Int = _check_of(key)
        while True:
            entry: Int = self.slots[slot & len(self.slots) - 1]
            if not entry or entry >> ROW_BITS == check:
                return entry & (1 << ROW_BITS) - 1
            slot += 1

    @inlined
    def expect(self, key: Int) -> Int:
        """Most of a search is the wait for memory, and several can wait at once."""
        prefetch(self.slots, scattered(key) & len(self.slots) - 1)
        return 0

    @inlined
    def letter(self, point: Int) -> Int:
        return self.letter_ids[min(point, 0xFFFF)]

    @inlined
    def shape(self, point: Int) -> Int:
        return self.shape_ids[max(min(point, 0xFFFF), 1)]

    @inlined
    def shape_cost(self, before: Int, last: Int, shape: Int, point: Int) -> Int:
        if point == 0xFFFD:
            return self.tuning.replacement
        if point == NOT_UTF8:
            return self.tuning.not_utf8
        if point >= UNREADABLE:
            return self.tuning.truncated if point == TRUNCATED else self.tuning.unreadable
        return (
            self.shape_costs[(before * self.shapes + last) * self.shapes + shape] + self.shape_shifts[shape]
        )

    @inlined
    def usual_cost(self, point: Int) -> Int:
        return self.tuning.usual_wide if FIRST_WIDE <= point < UNREADABLE else self.tuning.usual


@inlined
def last_letters(count: Int) -> Int:
    """The mask for them in a key."""
    one: Int = 1
    return (one << ID_BITS * count) - 1


@inlined
def as_notation(key: Int) -> Int:
    """A token's hash, with a bit set that no n-gram's key has."""
    return key | last_letters(ORDER) + 1
