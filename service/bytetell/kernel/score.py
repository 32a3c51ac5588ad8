"""What a word's text costs, in every language at once. This is the only scorer.

Letters are scored by the longest n-gram that the model has. A second model, the same in all languages, scores
each character's shape (its case, or its kind of symbol) after the two before it.
"""

import cython

from bytetell.kernel.space import ONE_INT, ONE_LONG, ONE_SHORT

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.model import (
        BOUNDARY,
        COLUMNS,
        FIRST_NOT_LATIN,
        FIRST_WIDE,
        ID_BITS,
        IMPOSSIBLE,
        LONGEST_NOTATION,
        MANY,
        MASKED_A,
        NO_LANGUAGE,
        ORDER,
        ROW_BITS,
        WILDCARD,
        ZERO_COST,
        Model,
    )
    from bytetell.kernel.reading import LOST, UNREADABLE
    from bytetell.kernel.steps import REPLACEMENT
    from bytetell.kernel.types import Bytes, Flag, Int, Ints, Short, Shorts, prefetch, prefetch_bytes

# The most that the shapes of a word cost, so that no text costs as much as IMPOSSIBLE.
_DEAREST = cython.declare(cython.const[cython.int], 3000)
_LONGEST_UNIT = cython.declare(cython.const[cython.int], 5)
_ANY_CHARACTER = cython.declare(cython.const[cython.int], 42)  # steps, for one of a thousand
_MOST_POINTS = cython.declare(cython.const[cython.int], 100)
_LATIN_ADDITIONAL = cython.declare(cython.const[cython.int], 0x1E)  # the block 1E00 to 1EFF
_UNASSIGNED_PLANES = cython.declare(cython.const[cython.int], 0x40000)
_TAGS = cython.declare(cython.const[cython.int], 0xE0)  # among those, E0000 to E0FFF are in use
_CYRILLIC = cython.declare(cython.const[cython.int], 0x04)


def _scattered(key: Int) -> Int:
    """31 well-mixed bits. They lie below the 64th, so they are the same whether the product wraps or not."""
    multiplier: Int = 0x1E3779B97F4A7C15
    return (key ^ key >> 29) * multiplier >> 32 & 0x7FFFFFFF


def _last_letters(count: Int) -> Int:
    """The mask for them in a key."""
    one: Int = 1
    return (one << ID_BITS * count) - 1


def _with_point(notation: Int, point: Int) -> Int:
    mask: Int = 0x3FFFFFFFFFFFFFFF
    return notation * 0x200011 + point & mask


def _is_ascii_letter(point: Int) -> Flag:
    return 0x61 <= point | 0x20 <= 0x7A


def _is_vowel_mark(point: Int) -> Flag:
    """Those of Hebrew and Arabic, and the stroke that lengthens an Arabic word."""
    return 0x5B0 <= point <= 0x5BC or point in (0x5C1, 0x5C2, 0x640) or 0x64B <= point <= 0x652


def _is_wide(point: Int) -> Flag:
    """Whether it is East Asian. The joined forms of Arabic lie among those."""
    return point >= FIRST_WIDE and not 0xFB00 <= point < 0xFF00


def _is_seldom_quoted(point: Int) -> Flag:
    """Whether it lies outside the Latin, Greek, Cyrillic and phonetic letters of formulas and lists."""
    return 0x180 <= point < 0x250 or 0x460 <= point < 0x1D00


def slot_and_check(key: Int, slots: Int) -> tuple[int, int]:
    """For the trainer: where the search for a key starts, and what its slot holds above the row."""
    return _scattered(key) & slots - 1, _scattered(key + 1) >> 18


def notation_key(token: str) -> int:
    """For the trainer: the hash of a unit or a currency, with a bit set that no n-gram's key has."""
    key: Int = 0
    for character in token:
        key = _with_point(key, ord(character))
    return key | _last_letters(ORDER) + 1


@cython.boundscheck(False)
def _fill(row: Shorts, cost: Short) -> None:
    if len(row) < COLUMNS:
        raise IndexError
    column: Int
    for column in range(COLUMNS):
        row[column] = cost


@cython.boundscheck(False)
def _add_row(row: Shorts, costs: Bytes, start: Int) -> None:
    """It checks its range once, so that the loop compiles to vector instructions."""
    if len(row) < COLUMNS or not 0 <= start <= len(costs) - COLUMNS:
        raise IndexError
    column: Int
    for column in range(COLUMNS):
        row[column] += costs[start + column]


class Scorer:
    """Scores one word after another. `row` has the last one's costs."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.row = ONE_SHORT * COLUMNS
        self.points = ONE_INT * _MOST_POINTS
        self.grams = ONE_LONG * _MOST_POINTS
        self.lead = self.second_lead = self.trail = self.length = self.count = 0
        self.ending = self.after = self.odd = self.marks = 0
        self.is_in_page = self.is_listed = False

    def score(self, points: Ints, length: Int, is_masked: Flag) -> None:
        """Fills `row`. A masked word has a wildcard letter for each character beyond ASCII."""
        self._compose(points, length, is_masked)
        shapes: Int = self._spell_masked() if is_masked else self._spell()
        self.after += self.marks
        self._find_rows()
        start: Short = min(shapes + self.after, _DEAREST) - ZERO_COST * self.count
        index: Int
        _fill(self.row, start)
        for index in range(self.count):
            _add_row(self.row, self.model.rows, COLUMNS * self.grams[index])
        if not is_masked and self._may_be_notation():
            self._lower_to_notation()
        self.row[MANY] = IMPOSSIBLE
        self.odd += self.marks + (self._shape_cost(0, 0, self._shape(self.trail)) if self.trail else 0)
        self.row[NO_LANGUAGE] = min(self.odd, 3 * _DEAREST)

    def _compose(self, points: Ints, length: Int, is_masked: Flag) -> None:
        """Joins accents to their letters, and sets apart the vowel marks, which word lists leave out."""
        self.marks = 0
        count: Int = 0
        index: Int
        for index in range(min(length, _MOST_POINTS)):
            point: Int = points[index]
            if point == 0xFEFF and not index and not is_masked:  # a byte order mark is no part of the word
                continue
            if _is_vowel_mark(point) and not is_masked:
                is_on_letter: Flag = count > 0 and self.points[count - 1] >> 8 == point >> 8
                self.marks += self.model.vowel_mark if is_on_letter else self.model.odd_near
                continue
            if 0x300 <= point < 0x340 and count and not is_masked:
                letter: Int = self.points[count - 1]
                letter = (
                    0x250 + (letter & 0xFF) if letter >> 8 == _LATIN_ADDITIONAL else letter * (letter < 0x250)
                )
                if self.model.compositions[0x40 * letter + point - 0x300]:
                    point = self.model.compositions[0x40 * letter + point - 0x300]
                    count -= 1
            self.points[count] = point
            count += 1
        self.length, self.count = count, 0

    def _shape(self, point: Int) -> Int:
        point = 0xE000 if point >= _UNASSIGNED_PLANES and point >> 12 != _TAGS else point
        return self.model.shape_ids[max(min(point, 0xFFFF), 1)]

    def _letter(self, point: Int) -> Int:
        return self.model.letter_ids[min(point, 0xFFFF)]

    def _shape_cost(self, before: Int, last: Int, shape: Int) -> Int:
        at: Int = (before * self.model.shapes + last) * self.model.shapes + shape
        return self.model.shape_costs[at] + self.model.shape_shifts[shape]

    def _repeats(self, index: Int) -> Flag:
        """Whether this is at least the third of a run of one character, as in a rule or a masked name."""
        return index > 1 and self.points[index] == self.points[index - 1] == self.points[index - 2]

    def _with_letter(self, key: Int, letter: Int, is_wide: Flag) -> Int:
        """Adds the n-gram that ends in this letter, and asks for its slots: several can wait at once."""
        if letter == BOUNDARY and key & _last_letters(1) <= BOUNDARY:
            return BOUNDARY
        key = (key & _last_letters(ORDER - 1)) << ID_BITS | letter
        self.grams[self.count] = key
        self.count += 1
        mask: Int = len(self.model.slots) - 1
        prefetch(self.model.slots, _scattered(key & _last_letters(2)) & mask)
        if not is_wide:  # the model has few longer n-grams of East Asian characters
            prefetch(self.model.slots, _scattered(key & _last_letters(3)) & mask)
            prefetch(self.model.slots, _scattered(key) & mask)
        return key

    def _spell(self) -> Int:
        """Puts the n-gram that ends at each letter into `grams`. Returns what the shapes cost."""
        before: Int = self._shape(self.second_lead) if self.second_lead else 0
        last: Int = self._shape(self.lead)
        key: Int = self._letter(self.lead)
        change: Int = self._change_of_script()
        is_disguised: Flag = change > 0 and self._is_cyrillic_in_disguise()
        was_latin: Int = -1  # whether the last character was a letter of ASCII; -1 if it was no letter
        shapes: Int = 0
        previous: Int = 0
        index: Int
        self.odd = 0
        for index in range(self.length):
            point: Int = self.points[index]
            if (
                point == REPLACEMENT or point >= UNREADABLE
            ):  # it may have been anything, so no context is left
                cost: Int = self.model.replacement if point == REPLACEMENT else self.model.unreadable
                self.ending = self.model.lost if point == LOST else cost
                shapes, key, before, last = shapes + self.ending, 0, 0, 0
                self.odd += max(self.ending, self.model.odd_far)
                continue
            shape: Int = self._shape(point)
            letter: Int = self._letter(point)
            self.ending = self._shape_cost(before, last, shape)
            before, last = last, shape
            if self._repeats(index) and shape != self._shape(0x80):
                self.ending = min(self.ending, self.model.repeat) if letter == BOUNDARY else self.model.repeat
                shapes += self.ending
                self.odd += self.model.repeat
                continue
            shapes += self.ending
            self.odd += self._odd_cost(index, shape, previous)
            previous = point if point > 0x7F else previous
            if is_disguised and letter != BOUNDARY and point < 0x80:
                letter = self._letter(self.model.look_alikes[point])
                shapes += self.model.look_alike
            elif change and not is_disguised:
                # Latin letters inside a word of another script say nothing of its language.
                is_latin: Int = -1 if letter == BOUNDARY else point < 0x80
                shapes += change * (is_latin + was_latin == 1)
                self.odd += self.model.odd_change * (is_latin + was_latin == 1)
                if is_latin == 1:  # at its cost in the first language
                    shapes += self.model.alone[letter] - ZERO_COST + self.model.latin_letter
                letter, was_latin = BOUNDARY if is_latin == 1 else letter, is_latin
            key = self._with_letter(key, letter, _is_wide(point))
        self.after = self._shape_cost(before, last, self._shape(self.trail)) if self.trail else 0
        return shapes

    def _odd_cost(self, index: Int, shape: Int, previous: Int) -> Int:
        """Of a character in no language. `previous` is the last one beyond ASCII: lists keep to a block."""
        point: Int = self.points[index]
        if _is_ascii_letter(point):
            is_in_word: Flag = index > 0 and _is_ascii_letter(self.points[index - 1])
            return self.model.odd_word if is_in_word else self.model.odd_ascii
        if point < 0x80:  # whatever stands before it, so that all readings of a list pay alike
            return self._shape_cost(0, 0, shape)
        if point < 0xA0:
            return self.ending
        if shape == self._shape(0xE000):  # for private use, as icons are, or unassigned
            return 2 * self.model.odd_far if 0xE000 <= point <= 0xF8FF else 2 * self.ending
        if 0 <= point - previous <= 2 or (self.is_listed and self.length == 2):
            return self.model.odd_next
        if _is_wide(point) and point <= 0xFFFF and shape == self._shape(0x4E00):
            return self.model.odd_wide
        if self.length == 2 and (self.is_in_page or point < 0x100 or 0x391 <= point < 0x460):
            return self.model.odd_alone
        cost: Int = self.model.odd_rare if _is_seldom_quoted(point) else self.model.odd_far
        if -0x60 < point - previous < 0x60 or point | previous < 0x100:
            cost = self.model.odd_near
        if self._letter(point) == BOUNDARY:  # common signs stay likelier
            cost = (cost + self.ending) // 2
        return cost + self.model.odd_paged * (self.is_in_page and not _is_wide(point))

    def _spell_masked(self) -> Int:
        """The same for a masked word. A wildcard takes the case of the letters around it."""
        lower: Int = self._shape(0x61)
        upper: Int = self._shape(0x41)
        before: Int = self._shape(self.second_lead) if self.second_lead else 0
        last: Int = self._shape(self.lead)
        key: Int = BOUNDARY
        shapes: Int = 0
        index: Int
        self.odd = 0
        for index in range(self.length):
            point: Int = self.points[index]
            if self._repeats(index):
                shapes += self.model.repeat
                self.odd += self.model.repeat
                continue
            shape: Int = self._shape(point)
            letter: Int = MASKED_A + (point | 0x20) - 0x61 if _is_ascii_letter(point) else BOUNDARY
            if point > 0x7F:
                following: Int = self._shape(self.points[min(index + 1, self.length - 1)])
                shape = upper if following == upper or before == last == upper else lower
                letter = WILDCARD
            self.ending = self._shape_cost(before, last, shape)
            shapes += self.ending
            self.odd += self.model.odd_masked if point > 0x7F else self._odd_cost(index, shape, 0)
            before, last = last, shape
            key = self._with_letter(key, letter, False)
        self.after = self._shape_cost(before, last, self._shape(self.trail)) if self.trail else 0
        return shapes

    def _find(self, key: Int) -> Int:
        """The row of a key, or 0."""
        slot: Int = _scattered(key)
        check: Int = _scattered(key + 1) >> 18
        while True:
            entry: Int = self.model.slots[slot & len(self.model.slots) - 1]
            if not entry or entry >> ROW_BITS == check:
                return entry & (1 << ROW_BITS) - 1
            slot += 1

    def _find_rows(self) -> None:
        """Replaces each of `grams` by the row of its longest known ending."""
        order: Int = 1
        index: Int
        for index in range(self.count):
            key: Int = self.grams[index]
            row: Int = 0
            order = min(order + 1, ORDER)
            while order > 1:
                row = self._find(key & _last_letters(order))
                if row:
                    break
                order -= 1
            letter: Int = key & _last_letters(1)
            order = 1 if letter == BOUNDARY else order
            self.grams[index] = row or letter
            prefetch_bytes(self.model.rows, COLUMNS * self.grams[index])

    def _change_of_script(self) -> Int:
        """What a change between ASCII and the word's own script costs; 0 if that is Latin."""
        index: Int
        for index in range(self.length):
            point: Int = self.points[index]
            if (
                point >= FIRST_NOT_LATIN
                and point >> 8 != _LATIN_ADDITIONAL
                and self._letter(point) != BOUNDARY
            ):
                return self.model.wide_change if _is_wide(point) else self.model.script_change
        return 0

    def _is_cyrillic_in_disguise(self) -> Flag:
        """Whether a Cyrillic word's Latin letters all look Cyrillic, as when a keyboard lacks some."""
        is_cyrillic: Flag = False
        index: Int
        for index in range(self.length):
            point: Int = self.points[index]
            is_cyrillic |= point >> 8 == _CYRILLIC
            if _is_ascii_letter(point) and not self.model.look_alikes[point]:
                return False
        return is_cyrillic and not _is_ascii_letter(self.lead)

    def _may_be_notation(self) -> Flag:
        """Looking it up is slow, and only short ones end in a letter."""
        if not 1 < self.length <= LONGEST_NOTATION + 1 or _is_ascii_letter(self.lead):
            return False
        return self.length <= _LONGEST_UNIT + 1 or self._letter(self.points[self.length - 2]) == BOUNDARY

    def _lower_to_notation(self) -> None:
        """A unit or a currency costs what the model has for it as a whole, if that is less."""
        # The character that ends the word is no part of it, unless it took the last byte as its trail.
        has_ending: Flag = self.points[self.length - 1] < 0x80
        key: Int = 0
        index: Int
        for index in range(self.length - has_ending):
            key = _with_point(key, self.points[index])
        key |= _last_letters(ORDER) + 1
        row: Int = self._find(key)
        # A slot's check lets one key in thousands through, and any row would make the word absurdly cheap.
        place: Int = row + len(self.model.notations) - len(self.model.rows) // COLUMNS
        is_found: Flag = place >= 0 and self.model.notations[place] == key
        extra: Int = self.after + self.model.notation + self.ending * has_ending
        for index in range(COLUMNS if is_found else 0):
            self.row[index] = min(self.row[index], self.model.rows[COLUMNS * row + index] + extra)

    def text_cost(self, text: str) -> int:
        """What a short piece of any text costs in the language that suits it best."""
        points: Ints = ONE_INT * (len(text) + 1)
        jumps: Int = 0
        index: Int
        for index in range(len(text)):
            points[index] = ord(text[index])
            last: Int = points[max(index - 1, 0)]
            jumps += min(last, points[index]) > 0x7F and last >> 8 != points[index] >> 8
        self.lead, self.second_lead, self.trail = 10, 0, 0
        self.score(points, len(text), False)
        # Mere characters cost more here: counters look like alphabets, and noise jumps between blocks.
        least: Int = max(self.row[NO_LANGUAGE] + jumps * _ANY_CHARACTER // 2, len(text) * _ANY_CHARACTER)
        least += self.model.rarity[NO_LANGUAGE]
        for index in range(MANY):
            least = min(least, self.row[index])
        return least
