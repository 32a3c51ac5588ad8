"""What a word costs in one reading, in every language at once.

A cost is a negative log probability, as a whole number of the model's steps. Letters are scored by the
longest n-gram that the model has. A second model, the same in all languages, scores each character's shape
(its case, or its kind of symbol) after the two before it.
"""

from typing import Final

from bytetell.kernel.columns import COLUMNS, add_bytes, fill_row, least_sum, lower_to_bytes
from bytetell.kernel.decode import TRIE
from bytetell.kernel.model import (
    BOUNDARY,
    FIRST_WIDE,
    ID_BITS,
    LONGEST_NOTATION,
    ORDER,
    ZERO_COST,
    Model,
    as_notation,
    last_letters,
)
from bytetell.kernel.reading import UNREADABLE, Points, Reading
from bytetell.kernel.space import ONE_LONG, ONE_SHORT
from bytetell.kernel.types import (
    Flag,
    Int,
    Longs,
    Shorts,
    inlined,
    inner,
    native,
    prefetch_bytes,
    with_objects,
)
from bytetell.kernel.words import SCORED_BYTES, Words, ends_colour_code, hashed, is_ascii_letter

IMPOSSIBLE: Final[Int] = 14000  # the cost of a reading that cannot be. Twice this still fits 16 bits.
_DEAREST_SHAPES: Final[Int] = 9000
_MOST_POINTS: Final[Int] = 100
_LONGEST_NAME: Final[Int] = 32  # bytes
_SHORTEST_LAYER: Final[Int] = 4  # characters. A shorter mended word is not garbled still, and so no list.
_FIRST_NOT_LATIN: Final[Int] = 0x370
_LATIN_ADDITIONAL: Final[Int] = 0x1E  # the block 1E00 to 1EFF
_CYRILLIC: Final[Int] = 0x04


@native
class Scorer:
    """Scores one word after another. `row` has the last one's costs."""

    model: Model
    points: Points
    row: Shorts
    grams: Longs
    count: Int  # of those
    ending: Int  # the cost of the last word's last shape, and of the one after it
    after: Int
    is_word: Flag  # and not any text, in which a run is a sign of binary data
    usual: Int  # what real text of its length costs
    lead: Int  # the two bytes before the word, and the one after; 0 where there is none to tell
    second_lead: Int
    trail: Int

    def __init__(self, model: Model) -> None:
        self.model = model
        self.points = Points(SCORED_BYTES)
        self.row = ONE_SHORT * COLUMNS
        self.grams = ONE_LONG * _MOST_POINTS
        self.usual = self.lead = self.second_lead = self.trail = 0

    @with_objects
    def decode(self, reading: Reading, words: Words, span: Int) -> Int:
        """Makes a word ready to be scored."""
        end: Int = words.scored_end(span)
        return self.decode_bytes(reading, words, words.start(span), end, end < words.end(span))

    @with_objects
    def decode_bytes(self, reading: Reading, words: Words, start: Int, end: Int, is_cut: Flag) -> Int:
        is_last: Flag = end == len(words.data)
        is_cut = is_cut or (is_last and words.is_open)
        reading.read(words, start, end, is_cut, self.points)
        self.is_word = True
        if is_last and not is_cut and (words.data[end - 1] > 0x7F or is_ascii_letter(words.data[end - 1])):
            self.points.add(10)
        self.lead = max(words.data[start - 1], 1) if start else 10
        self.second_lead = words.data[start - 2] if start > 1 and words.data[start - 2] < 0x80 else 0
        if self.lead == 0x6D and ends_colour_code(words.data, start - 1):
            self.lead, self.second_lead = 0x20, 0
        self.trail = words.data[end] if not is_last and not is_cut and words.data[end] < 0x80 else 0
        return 0

    @inlined
    def as_foreign(self, words: Words, span: Int) -> Int:
        """The price of another language than the rest. A sentence without spaces is several words."""
        return self.model.tuning.foreign * (1 + (words.scored_end(span) - words.start(span)) // _LONGEST_NAME)

    @inlined
    def text_key(self) -> Int:
        """A hash of the last word's text."""
        key: Int = self.points.is_possible
        index: Int
        for index in range(self.points.length):
            key = hashed(key, self.points.at[index])
        return key

    @inner
    def score(self) -> Int:
        """Fills `row` for the word that was last read."""
        if not self.points.is_possible:
            self.usual = 0
            return fill_row(self.row, 0, IMPOSSIBLE)
        length: Int = min(self.points.length, _MOST_POINTS)
        notation: Int = self._notation(length)
        shapes: Int = self._spell(length)
        found: Int = self._find_rows()
        extra: Int = self.after + self.points.left_over * self.model.tuning.left_over
        extra += self.points.guessed * self.model.tuning.guessed
        extra += (self.points.unreadable_bytes - self.points.unreadable) * self.model.tuning.list_byte
        fill_row(self.row, 0, min(shapes + extra, _DEAREST_SHAPES) - ZERO_COST * found)
        index: Int
        for index in range(found):
            add_bytes(self.row, 0, self.model.rows, COLUMNS * self.grams[index])
        # A unit or a currency costs what the model has for it as a whole, if that is less.
        row: Int = self.model.find(notation) if notation else 0
        if row:
            extra += self.model.tuning.notation + self.ending * (self.points.at[length - 1] < 0x80)
            lower_to_bytes(self.row, 0, self.model.rows, COLUMNS * row, extra)
        return 0

    @inlined
    def _spell(self, length: Int) -> Int:
        """Puts the n-gram that ends at each letter into `grams`. Returns what the shapes cost."""
        before: Int = self.model.shape(self.second_lead) if self.second_lead else 0
        last: Int = self.model.shape(self.lead)
        key: Int = self.model.letter(self.lead)
        change: Int = self._change_of_script(length)
        is_disguised: Flag = change > 0 and self._is_cyrillic_in_disguise(length)
        was_latin: Int = -1  # whether the last character was a letter of ASCII; -1 if it was no letter
        shapes: Int = 0
        usual: Int = 0
        ending: Int = 0
        count: Int = 0
        index: Int
        for index in range(length):
            point: Int = self.points.at[index]
            if self.is_word and self.points.repeats(index):
                shapes += self.model.tuning.repeat
                usual += self.model.tuning.repeat
                continue
            shape: Int = self.model.shape(point)
            ending = self.model.shape_cost(before, last, shape, point)
            shapes += ending
            if ending > self.model.tuning.unreadable and self.points.mended and 0xFF < point < 0xFFFD:
                shapes += ending  # to mend text into a character that nobody uses is no gain
            before, last = last, shape
            usual += self.model.usual_cost(point)
            letter: Int = self.model.letter(point)
            if is_disguised and letter != BOUNDARY and point < 0x80:
                letter = self.model.letter(self.model.look_alikes[point])
                shapes += self.model.tuning.look_alike
            elif change and not is_disguised:
                # Latin letters inside a word of another script say nothing of its language.
                is_latin: Int = -1 if letter == BOUNDARY else point < 0x80
                shapes += change * (is_latin + was_latin == 1)
                if is_latin == 1:  # at its cost in the first language
                    shapes += self.model.alone[letter] - ZERO_COST + self.model.tuning.latin_letter
                letter, was_latin = BOUNDARY if is_latin == 1 else letter, is_latin
            if letter != BOUNDARY or key & last_letters(1) != BOUNDARY:
                key = (key & last_letters(ORDER - 1)) << ID_BITS | letter
                self.grams[count] = key
                count += 1
                self.model.expect(key & last_letters(2))
                if point < FIRST_WIDE:  # the model has few longer n-grams of East Asian characters
                    self.model.expect(key & last_letters(3))
                    self.model.expect(key)
        self.count, self.usual, self.ending = count, usual, ending
        self.after = (
            self.model.shape_cost(before, last, self.model.shape(self.trail), self.trail) if self.trail else 0
        )
        return shapes

    @inlined
    def _find_rows(self) -> Int:
        """Replaces each of `grams` by the row of its longest known ending. Returns their number."""
        order: Int = 1
        index: Int
        for index in range(self.count):
            key: Int = self.grams[index]
            row: Int = 0
            order = min(order + 1, ORDER)
            while order > 1:
                row = self.model.find(key & last_letters(order))
                if row:
                    break
                order -= 1
            letter: Int = key & last_letters(1)
            order = 1 if letter == BOUNDARY else order
            self.grams[index] = row or letter
            prefetch_bytes(self.model.rows, COLUMNS * self.grams[index])
        return self.count

    @inlined
    def _change_of_script(self, length: Int) -> Int:
        """What a change between ASCII and the word's own script costs; 0 if that is Latin."""
        index: Int
        for index in range(length):
            point: Int = self.points.at[index]
            if (
                point >= _FIRST_NOT_LATIN
                and point >> 8 != _LATIN_ADDITIONAL
                and self.model.letter(point) != BOUNDARY
            ):
                return (
                    self.model.tuning.wide_change if point >= FIRST_WIDE else self.model.tuning.script_change
                )
        return 0

    @inlined
    def _is_cyrillic_in_disguise(self, length: Int) -> Flag:
        """Whether a Cyrillic word's Latin letters all look Cyrillic, as when a keyboard lacks some."""
        is_cyrillic: Flag = False
        index: Int
        for index in range(length):
            point: Int = self.points.at[index]
            is_cyrillic |= point >> 8 == _CYRILLIC
            if point < 0x80 and is_ascii_letter(point) and not self.model.look_alikes[point]:
                return False
        return is_cyrillic and not is_ascii_letter(self.lead)

    @inlined
    def _notation(self, length: Int) -> Int:
        """The key that the word would have as a unit or a currency, or 0."""
        if not 1 < length <= LONGEST_NOTATION + 1 or is_ascii_letter(self.lead):
            return 0
        key: Int = 0
        index: Int
        # The character that ends the word is no part of it, unless it took the last byte as its trail.
        for index in range(length - (self.points.at[length - 1] < 0x80)):
            key = hashed(key, self.points.at[index])
        self.model.expect(as_notation(key))
        return as_notation(key)

    @inner
    def as_list(self, reading: Reading) -> Int:
        """What the last word costs as a mere list of characters: an alphabet, a row of signs, or damage.

        Any word without ASCII letters may be that, and so one gibberish cannot beat another.
        """
        if reading.has_strays or (self.points.mended and self.points.length < _SHORTEST_LAYER):
            return IMPOSSIBLE
        each: Int = self.model.tuning.list_character
        if reading.decoding.scheme == TRIE:
            each = self.model.tuning.list_byte
        cost: Int = self.model.tuning.list_start + self.points.left_over * self.model.tuning.left_over
        index: Int
        for index in range(min(self.points.length, _MOST_POINTS)):
            point: Int = self.points.at[index]
            if 0x80 <= point < 0xA0 or point == 0xFFFD or point >= UNREADABLE:
                cost += self.model.shape_cost(0, 0, self.model.shape(point), point)
            elif point < 0x80 and is_ascii_letter(point):
                return IMPOSSIBLE
            else:
                cost += 2 * self.model.tuning.list_byte if point >= FIRST_WIDE else each
        return min(cost, IMPOSSIBLE) if self.points.is_possible and not self.points.guessed else IMPOSSIBLE

    @inner
    def rough_excess(self, language: Int) -> Int:
        """How much more than usual the last word read costs, by its shapes and its single letters."""
        before: Int = 0
        last: Int = self.model.shape(self.lead)
        excess: Int = 0
        as_own: Int = 0
        as_other: Int = self.model.tuning.suspicion  # in any language of its script, with no ASCII letter
        index: Int
        for index in range(self.points.length):
            if self.points.repeats(index):
                continue
            point: Int = self.points.at[index]
            shape: Int = self.model.shape(point)
            letter: Int = self.model.letter(point)
            excess += self.model.shape_cost(before, last, shape, point) - self.model.usual_cost(point)
            if letter != BOUNDARY:
                as_own += self.model.alone[language * self.model.letters + letter] - ZERO_COST
                as_other += self.model.easiest[letter] - ZERO_COST + IMPOSSIBLE * (point < 0x80)
            before, last = last, shape
        return excess + min(as_own, as_other)

    @inlined
    def begin(self) -> Int:
        """Makes ready for text that is added to `points` directly."""
        self.points.length = self.points.mended = self.points.left_over = self.points.guessed = 0
        self.is_word = False
        self.points.is_possible = True
        self.lead, self.second_lead, self.trail = 10, 0, 0
        return 0

    def text_cost(self, text: str, rarity: Shorts) -> int:
        """What a short piece of any text costs in the language that suits it best."""
        self.begin()
        for character in text:
            self.points.add(ord(character))
        self.score()
        return least_sum(self.row, 0, rarity, 0)
