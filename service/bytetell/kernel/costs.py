"""The cost table: what each word costs in each reading, by language. It is filled on demand.

Many readings make the same text of a word, so the rows are kept by the hash of their text.
"""

import cython

from bytetell.kernel.space import ONE_INT, ONE_LONG, ONE_SHORT

if not cython.compiled:  # else the .pxd file has these
    from math import log

    from bytetell.kernel.decode import TRIE
    from bytetell.kernel.model import COLUMNS, FIRST_NOT_LATIN, FIRST_WIDE, IMPOSSIBLE, STEPS_PER_NAT, Model
    from bytetell.kernel.reading import DELIMITER, MODE, ROW, UNKNOWN, UNREADABLE, Text
    from bytetell.kernel.score import Scorer
    from bytetell.kernel.types import Bytes, Flag, Float, Int, Short, Shorts
    from bytetell.kernel.words import SCORED_BYTES, Words, ends_colour_code

_ROWS = cython.declare(cython.const[cython.int], 16384)
_SLOTS = cython.declare(cython.const[cython.int], 32768)
_HIGH_VALUES = cython.declare(cython.const[cython.int], 0x80)
_SEPARATOR = cython.declare(cython.const[cython.int], 0x3B)
_ANY_BYTE = cython.declare(cython.const[cython.int], 29)  # steps, to name one of those
# Steps for the commonest letter of an alphabet. Lower, a file's one favourite sign would pass for unknown.
_COMMONEST_BYTE = cython.declare(cython.const[cython.int], 13)
# Each byte value starts with so many tenths of a use, so that none is impossible.
_UNSEEN_TENTHS = cython.declare(cython.const[cython.int], 1)


@cython.boundscheck(False)
def _least(rows: Shorts, at: Int, rarity: Shorts, start: Int) -> Int:
    """A row's least cost with that language's rarity."""
    if not (0 <= at <= len(rows) - COLUMNS and 0 <= start <= len(rarity) - COLUMNS):
        raise IndexError
    least: Short = 2 * IMPOSSIBLE
    column: Int
    for column in range(COLUMNS):
        cost: Short = rows[at + column] + rarity[start + column]
        least = min(least, cost)
    return least


@cython.boundscheck(False)
def _copy(rows: Shorts, at: Int, row: Shorts) -> None:
    if not 0 <= at <= len(rows) - COLUMNS or len(row) < COLUMNS:
        raise IndexError
    column: Int
    for column in range(COLUMNS):
        rows[at + column] = row[column]


class Table:
    """After `cost`, `at` is the place of the word's row in `rows`, and `extra` is to be added to it."""

    def __init__(self, model: Model, text: Text, home: Shorts) -> None:
        self.model, self.text, self.scorer = model, text, Scorer(model)
        self.words, self.home = Words(b""), home
        self.rows = ONE_SHORT * (COLUMNS * _ROWS)
        self.keys = ONE_LONG * _ROWS
        self.leasts = ONE_INT * _ROWS
        self.slots = ONE_SHORT * _SLOTS
        self.uses = ONE_INT * (_HIGH_VALUES + 1)
        self.salt = self.next_row = self.counted = self.unpaired = self.at = self.extra = self.delimiters = 0

    def forget(self) -> None:
        """Starts on another input."""
        self.salt, self.next_row = self.salt + 1, 0

    def clear(self) -> None:
        """Starts on another search."""
        value: Int
        self.counted = self.unpaired = 0
        for value in range(_HIGH_VALUES + 1):
            self.uses[value] = 0

    def count_bytes(self, span: Int) -> None:
        """Adds a weighed word to `uses`."""
        self.counted += 1
        start: Int = self.words.bounds[2 * span]
        is_lead: Flag = False
        at: Int
        for at in range(start, min(self.words.bounds[2 * span + 1], start + SCORED_BYTES)):
            if is_lead and self.words.data[at] < 0x40 and not self.read(0, span, SCORED_BYTES):
                self.unpaired += 1
            is_lead = not is_lead and self.words.data[at] > 0x7F
            earlier: Int = start
            while self.words.data[earlier] != self.words.data[at]:
                earlier += 1
            if earlier == at and self.words.data[at] > 0x7F:
                self.uses[self.words.data[at] - 0x80] += 1
                self.uses[_HIGH_VALUES] += 1

    def _byte_cost(self, byte: Int) -> Int:
        """Of a byte that is known only by how often the input's other words have it."""
        own: Float = 10 * max(self.uses[byte - 0x80] - 1, 0) + _UNSEEN_TENTHS
        every: Float = 10 * max(self.uses[_HIGH_VALUES] - 1, 0) + _UNSEEN_TENTHS * _HIGH_VALUES
        steps: Int = int(STEPS_PER_NAT * log(every / own) + 0.5)
        return max(steps, _COMMONEST_BYTE)

    def read(self, reading: Int, span: Int, most: Int) -> Flag:
        """Puts a word, or its first `most` bytes, into `text`. Returns whether the reading can have it."""
        start: Int = self.words.bounds[2 * span]
        end: Int = self.words.bounds[2 * span + 1]
        is_cut: Flag = end > start + most or (self.words.is_open and end == len(self.words.data))
        return self.text.read(reading, self.words.data, start, min(end, start + most), is_cut)

    def cost(self, reading: Int, span: Int, most: Int) -> Int:
        """The cost of a word, or of its first `most` bytes, in its best language; or IMPOSSIBLE."""
        is_unknown: Flag = self.text.rows[ROW * reading + MODE] == UNKNOWN
        self.extra = self._unknown_bytes(span, most) if is_unknown else 0
        if not self.read(reading, span, most):
            self.text.key = self.text.plain_key = 0
            return IMPOSSIBLE
        self.extra += self.text.left_over * self.model.left_over + self.text.flattened * self.model.flattened
        self.extra += self.text.gaps * self.model.gap + self.text.junk * self.model.junk
        if self.text.cut_lead:
            self.extra += self.model.cut + self._byte_cost(self.text.cut_lead)
        self.extra = min(self.extra, IMPOSSIBLE // 3)
        self.delimiters = 0
        index: Int
        delimiter: Int = self.text.rows[ROW * reading + DELIMITER]
        for index in range(self.text.length if delimiter and self._is_frequent(delimiter) else 0):
            if self.text.points[index] == delimiter:
                self.text.points[index], self.delimiters = _SEPARATOR, delimiter
        return self._look_up(self.words.data, span, most, is_unknown) + self.extra

    def _is_frequent(self, delimiter: Int) -> Flag:
        """Whether a third of the weighed words have this character's last byte, in Latin-1 or UTF-8."""
        return 3 * max(self.uses[delimiter - 0x80], self.uses[delimiter & 0x3F]) >= self.counted

    def row(self, reading: Int, span: Int) -> tuple[list[int], int, int]:
        """A word's cost by language, what is added to them all, and a hash of its text (0 for none)."""
        self.cost(reading, span, SCORED_BYTES)
        return [self.rows[self.at + column] for column in range(COLUMNS)], self.extra, self.text.key

    def _unknown_bytes(self, span: Int, most: Int) -> Int:
        """What it costs to say which bytes a masked word has. Valid UTF-8 is no likelier for being common."""
        is_utf8: Flag = self.read(0, span, most)
        start: Int = self.words.bounds[2 * span]
        # Where bytes come in pairs, a few common ones only show that the input repeats its words.
        is_paired: Flag = 8 * self.unpaired < self.counted
        total: Int = 0
        at: Int
        for at in range(start, min(self.words.bounds[2 * span + 1], start + most)):
            byte: Int = self.words.data[at]
            if byte > 0x7F and not (
                at > start + 1 and byte == self.words.data[at - 1] == self.words.data[at - 2]
            ):
                is_in_run: Flag = at > start and self.words.data[at - 1] > 0x7F
                total += self.model.unknown_run if is_in_run else self.model.unknown_byte
                if is_utf8 or (is_paired and is_in_run):
                    total += _ANY_BYTE if is_utf8 else self.model.unknown_paired
                else:
                    total += self._byte_cost(byte)
        return total

    def at_home(self, reading: Int, span: Int) -> Int:
        """The cost of a word in its best language, with that language's rarity in the reading."""
        if self.cost(reading, span, SCORED_BYTES) == IMPOSSIBLE:
            return IMPOSSIBLE
        return _least(self.rows, self.at, self.home, COLUMNS * reading) + self.extra

    def excess(self, reading: Int, span: Int) -> Int:
        """How much more that is than if its characters beyond ASCII were the usual ones of any language."""
        excess: Int = self.at_home(reading, span)
        if excess == IMPOSSIBLE:
            return excess
        # A space that was taken into a letter may have ended the word too, which a mask does not show.
        excess += self.text.flattened * 2 * self.model.flattened - self.model.usual_word
        index: Int
        for index in range(self.text.length):
            point: Int = self.text.points[index]
            if FIRST_WIDE <= point < UNREADABLE and not 0xFF61 <= point <= 0xFF9F:  # not half-width
                excess -= self.model.usual_wide
            elif point > 0x7F:
                excess -= (
                    self.model.usual_letter if FIRST_NOT_LATIN <= point < 0x1E00 else self.model.usual_latin
                )
        return max(excess - self._look_up(self.words.data, span, SCORED_BYTES, True), 0) if excess > 0 else 0

    def _follows_in_order(self, data: Bytes, span: Int) -> Flag:
        """Whether its last byte above 7F is one more than the word before had, as in an alphabet."""
        if not span or self.words.bounds[2 * span - 1] < 2:
            return False
        return data[self.words.bounds[2 * span + 1] - 2] - data[self.words.bounds[2 * span - 1] - 2] == 1

    def _look_up(self, data: Bytes, span: Int, most: Int, is_masked: Flag) -> Int:
        """Scores the word in `text`, unless that text has been scored between the same bytes."""
        start: Int = self.words.bounds[2 * span]
        end: Int = self.words.bounds[2 * span + 1]
        is_whole: Flag = end <= start + most
        lead: Int = max(data[start - 1], 1) if start else 10
        second_lead: Int = data[start - 2] if start > 1 and data[start - 2] < 0x80 else 0
        if lead == 0x6D and ends_colour_code(data, start - 1):
            lead, second_lead = 0x20, 0
        trail: Int = data[end] if is_whole and end < len(data) and data[end] < 0x80 else 0
        is_last: Flag = is_whole and end == len(data) and not self.words.is_open and data[end - 1] > 0x40
        mask: Int = 0x3FFFFFFFFFFFFFFF
        multiplier: Int = 0x1E3779B97F4A7C15
        # Of the outer two bytes, the scorer sees only the shapes.
        outer: Int = self.model.shape_ids[second_lead] << 8 | self.model.shape_ids[trail]
        is_in_page: Flag = self.text.decoding.scheme == TRIE and not is_masked
        is_listed: Flag = self.text.length == 2 and self._follows_in_order(data, span)
        flags: Int = is_listed << 3 | is_in_page << 2 | is_last << 1 | is_masked
        around: Int = self.salt << 28 | lead << 20 | outer << 4 | flags
        key: Int = ((self.text.key + self.delimiters) * multiplier ^ around) * multiplier & mask
        slot: Int = key >> 40 & _SLOTS - 1
        row: Int = self.slots[slot]
        self.at = COLUMNS * row
        if self.keys[row] != key:
            row, self.next_row = self.next_row, (self.next_row + 1) % _ROWS
            self.slots[slot], self.at = row, COLUMNS * row
            if is_last:  # the input's end is the end of a line
                self.text.add(10)
            self.scorer.lead, self.scorer.second_lead, self.scorer.trail = lead, second_lead, trail
            self.scorer.is_in_page, self.scorer.is_listed = is_in_page, is_listed
            self.scorer.score(self.text.points, self.text.length, is_masked)
            self.keys[row] = key
            _copy(self.rows, self.at, self.scorer.row)
            self.leasts[row] = _least(self.rows, self.at, self.model.rarity, 0)
        return self.leasts[row]
