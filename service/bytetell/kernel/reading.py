"""Reads a word in any row of the table of readings: a decoding, then the undoing of each misreading."""

from typing import Any

import cython

from bytetell.kernel.space import ONE_INT

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.decode import CESU_8, TRIE, UTF_8, Decoding
    from bytetell.kernel.steps import BAD, CUT, LENGTH_SHIFT, NEXT, POINT, REPLACEMENT, TWO
    from bytetell.kernel.types import Bytes, Flag, Int, Ints, Table16

    # A row of the table. After these come its layers, the latest misreading first.
    SCHEME = 0
    ROOT = 1  # of its trie, or of that of its stray bytes
    MODE = 2
    LAYERS = 3
    LAYER = 4  # numbers: a scheme, a root and flags as above, and where the misreader's inverse starts
    DELIMITER = 20  # a letter that parts the fields, or 0
    ROW = 21

    # Modes: what becomes of bytes that are no character. The last two need such bytes.
    PLAIN = 0  # a code page bears them at a cost, and UTF-8 cannot have them
    UNKNOWN = 1  # all bytes above 7F are letters that we cannot name
    DAMAGED = 2  # they are junk, or a letter that was cut
    STRAYS = 3  # they are in a code page, inside a word of UTF-8

    # Flags of a layer.
    BY_CHARACTER = 1  # UTF-8 in a single-byte page: each sequence can be undone by itself
    GAPS = 2  # the misreading lost bytes
    COLLAPSED = 4  # a no-break space became a space, and merged with the next
    UNACCENTED = 8  # the garbled text lost its accents, so that Ã is A

    # Stand-ins for what is no character. They lie beyond Unicode.
    UNREADABLE = 0x110000
    LOST = 0x110001  # a letter was here


_LONGEST_SEQUENCE = cython.declare(cython.const[cython.int], 6)


def _may_be_flattened(point: Int) -> Flag:
    """Whether a space may stand for this character's byte A0. A lone lead before a space is weak evidence."""
    if 0x2000 <= point < 0x3000:  # † is rare, and a closing quote that lost its last byte is not
        return False
    return point > 0x7FF or point in (0xA0, 0xE0, 0x160, 0x3A0, 0x420, 0x5E0)  # the space, àŠΠРנ


def _is_wide(point: Int) -> Flag:
    return 0x3000 <= point < 0xD800


def _loose_dos_blanks(data: Bytes, start: Int, end: Int) -> Int:
    """DOS has no key for its no-break space, FF. Except after a digit, it is as rare as junk."""
    count: Int = 0
    at: Int
    for at in range(start, end):
        count += data[at] == 0xFF and not (at > 0 and (0x30 <= data[at - 1] <= 0x39 or data[at - 1] == 0xFF))
    return count


class Text:
    """One word as code points, and what happened on the way to them.

    `codes` has every trie. `inverses` has, for each page that misreads, the bytes of each character.
    """

    def __init__(self, rows: Ints, codes: Any, ranges: Any, inverses: Table16, longest: Int) -> None:
        self.rows, self.inverses = rows, inverses
        self.decoding = Decoding(TRIE, codes, ranges)
        self.points = ONE_INT * (4 * longest + 8)
        self.raw = bytearray(4 * longest + 8)
        self.length = self.key = self.plain_key = self.bad_bytes = 0
        self.junk = self.cut_lead = self.left_over = self.flattened = self.gaps = 0

    def add(self, point: Int) -> None:
        self.points[self.length] = point
        self.length += 1

    def read(self, reading: Int, data: Bytes, start: Int, end: Int, is_cut: Flag) -> Flag:
        """Returns whether the reading can have these bytes. If `is_cut`, the word goes on beyond them."""
        row: Int = ROW * reading
        if not self.decode(reading, data, start, end, is_cut):
            return False
        self.key = self.plain_key = self._hash() + (self.rows[row + MODE] == UNKNOWN)
        number: Int
        for number in range(self.rows[row + LAYERS]):
            layer: Int = row + LAYER * (number + 1)
            self.decoding.scheme, self.decoding.root = self.rows[layer + SCHEME], self.rows[layer + ROOT]
            flags: Int = self.rows[layer + MODE]
            if flags & BY_CHARACTER:
                if not self._undo_sequences(self.rows[layer + LAYERS], flags, is_cut):
                    return False
            elif not self._undo_whole(self.rows[layer + LAYERS], flags, is_cut):
                return False
            self.key = self._hash()
        return True

    def of(self, reading: Int, data: bytes) -> str | None:
        """The text of a few words, or None if the reading cannot have them."""
        if not self.read(reading, data, 0, len(data), False):
            return None
        points = [self.points[index] for index in range(self.length)]
        return "".join([chr(REPLACEMENT if point >= UNREADABLE else point) for point in points])

    def _hash(self) -> Int:
        mask: Int = 0x3FFFFFFFFFFFFFFF
        key: Int = 1
        index: Int
        for index in range(self.length):
            key = key * 0x200011 + self.points[index] & mask
        return key

    def decode(self, reading: Int, data: Bytes, at: Int, end: Int, is_cut: Flag) -> Flag:
        """The first step of `read`: the text as the file has it."""
        scheme: Int = self.rows[ROW * reading + SCHEME]
        root: Int = self.rows[ROW * reading + ROOT]
        mode: Int = self.rows[ROW * reading + MODE]
        self.decoding.scheme, self.decoding.root = scheme, root
        self.bad_bytes = self.junk = self.cut_lead = self.left_over = self.flattened = self.gaps = 0
        start: Int = at
        at = self._decode_plain(data, at, end)
        faults: Int = 0
        while at < end:
            step: Int = self.decoding.step(data, at, end)
            size: Int = step >> LENGTH_SHIFT
            if not step & (BAD | TWO):
                self.add(step & POINT)
            elif step & TWO:
                self.add(self.decoding.point_of(step, False))
                self.add(self.decoding.point_of(step, True))
            elif step & CUT and is_cut:
                break
            elif mode == STRAYS:
                step, size = self.decoding.codes[root + data[at]], 1
                self.add(UNREADABLE if step & BAD else step & POINT)
                faults += 1
            elif scheme != TRIE and mode == PLAIN:
                return False
            else:
                is_last: Flag = 0xC2 <= data[at] <= 0xF4 and at + size >= end - 1 and at + size > start + 1
                if step & CUT or (scheme != TRIE and is_last):
                    self.cut_lead = data[at]
                    self.junk += scheme == TRIE and self.length == at - start  # nothing bears it out
                elif scheme != TRIE:
                    self.junk += 1
                self.add(LOST if step & CUT or scheme != TRIE else UNREADABLE)
                self.bad_bytes += size
                faults += 1
            at += size
        if scheme == TRIE and self.decoding.codes[root + 0xFF] == 0xA0:
            self.junk += _loose_dos_blanks(data, start, end)
        # The fault that the last two modes need may lie in the rest of the word.
        return mode < DAMAGED or is_cut or (faults > 0 and (mode == DAMAGED or self.length < at - start))

    def _decode_plain(self, data: Bytes, at: Int, end: Int) -> Int:
        """Takes the commonest characters more quickly than `step`, and returns where the others start."""
        length: Int = 0
        point: Int
        while at < end and self.decoding.scheme == TRIE:
            point = self.decoding.codes[self.decoding.root + data[at]]
            if point > 0xFFFF:
                if not (point & NEXT and at + 1 < end):
                    break
                point = self.decoding.codes[self.decoding.root + ((point & POINT) << 8 | data[at + 1])]
                if point > 0xFFFF:
                    break
                at += 1
            self.points[length] = point
            length += 1
            at += 1
        while at < end and self.decoding.scheme == UTF_8:
            point = data[at]
            if point > 0x7F:
                if not (0xC2 <= point < 0xE0 and at + 1 < end and data[at + 1] & 0xC0 == 0x80):
                    break
                at += 1
                point = (point & 0x1F) << 6 | data[at] & 0x3F
            self.points[length] = point
            length += 1
            at += 1
        self.length = length
        return at

    def _code(self, inverse: Int, at: Int) -> Int:
        """The bytes that the misreading made the character at `at` from, or 0."""
        point: Int = self.points[at]
        return point if point < 0x80 else self.inverses[inverse + point] if point <= 0xFFFF else 0

    def _undo_sequences(self, inverse: Int, flags: Int, is_cut: Flag) -> Flag:
        """Returns whether it mended anything, or the rest of a cut word may have something to mend."""
        length: Int = self.length
        at: Int = 0
        done: Int = 0
        is_bare: Flag = False  # a lead with nothing after it is a lost letter only among other letters
        has_letters: Flag = False
        foreign_end: Int = -1
        index: Int
        self.length, self.decoding.scheme = 0, CESU_8  # which reads surrogate pairs too
        while at < length:
            point: Int = self.points[at]
            window: Int = 0xC3 if flags & UNACCENTED and point == 0x41 else self._code(inverse, at)
            left: Int = min(length - at, _LONGEST_SEQUENCE)
            step: Int = BAD
            keeps_space: Flag = False
            if window >= 0xC2:
                for index in range(1, left):
                    window |= self._code(inverse, at + index) << 8 * index
                step = self.decoding.step_window(window, left)
                good: Int = step >> LENGTH_SHIFT
                if step & CUT and is_cut:
                    return True
                if step & BAD and good < left and self.points[at + good] == 0x20 and point > 0x7F:
                    step = self._unflattened(inverse, flags, window | 0x80 << 8 * good, left)
                    self.flattened += not step & BAD
                    is_end: Flag = step >> LENGTH_SHIFT == good + 1 and at + good + 1 < length
                    keeps_space = flags & COLLAPSED != 0 and is_end and step & POINT != 0xA0
            if not step & BAD:
                self.add(step & POINT)
                at, has_letters = at + (step >> LENGTH_SHIFT) - keeps_space, True
                done += 1
                continue
            # Straight after a letter of another script, what is left of the next one is no Latin text.
            last: Int = self.points[self.length - 1] if done else 0
            may_be_lost: Flag = flags & GAPS != 0 or 0x400 <= last < 0x1E00 or _is_wide(last)
            remains: Int = self._remains(inverse, at, length) if may_be_lost else 0
            has_letters |= 0x61 <= point | 0x20 <= 0x7A
            is_bare |= remains == 1
            self.add(LOST if remains else point)
            # A run that the misreading cannot have made is one piece of right text, and counts once.
            self.left_over += point > 0x7F and not remains and not (window == 0 and foreign_end == at)
            foreign_end = at + 1 if window == 0 else foreign_end
            done += remains
            at += max(remains, 1)
        return is_cut or (done > 0 and (has_letters or not is_bare))

    def _unflattened(self, inverse: Int, flags: Int, window: Int, left: Int) -> Int:
        """The step for bytes in which a space was put back to A0, or BAD."""
        step: Int = self.decoding.step_window(window, left)
        if step & BAD or self.inverses[inverse + 0xA0] != 0xA0 or not _may_be_flattened(step & POINT):
            return BAD
        # Byte 85 is white space too, and gives another ideograph. The reading with gaps stands for that.
        return BAD if flags & GAPS and _is_wide(step & POINT) else step

    def _remains(self, inverse: Int, start: Int, length: Int) -> Int:
        """How many characters are what is left of one letter that lost a byte, as in `Ã?` and `€™`; or 0."""
        lead: Int = self._code(inverse, start)
        has_lead: Flag = 0xC2 <= lead <= 0xF4
        # Of the characters that have lost their lead with no trace, only quotes and dashes can be told.
        if not (has_lead or lead == 0x80 or self.points[start] in (0x3F, REPLACEMENT)):
            return 0
        size: Int = 4 if lead >= 0xF0 or lead < 0x80 else 3 if lead >= 0xE0 else 2
        marks: Int = lead < 0x80
        at: Int = start + 1
        while at < min(start + size, length):
            is_mark: Flag = self.points[at] in (0x3F, 0x5F, REPLACEMENT)
            if self.points[at] in (0x20, 0x22) and at + 1 < length:
                is_mark = 0x80 <= self._code(inverse, at + 1) < 0xC0
            if not (0x80 <= self._code(inverse, at) < 0xC0 or (is_mark and has_lead)):
                break
            marks += is_mark
            self.left_over += not is_mark  # the lost letter does not explain which byte this is
            at += 1
        # A small letter such as ä leads three bytes, and is too common before one mark to be taken for that.
        if not 0xC2 <= lead < 0xE0 and (at == start + 1 or (has_lead and at == start + 2 and marks)):
            return 0
        self.gaps += 1 if marks else 2  # with no trace of the lost byte, it is less sure
        return at - start

    def _undo_whole(self, inverse: Int, flags: Int, is_cut: Flag) -> Flag:
        """Returns whether the misreading can have made the word."""
        size: Int = 0
        at: Int
        for at in range(self.length):
            code: Int = self._code(inverse, at)
            is_inner: Flag = at + 1 < self.length and self.points[at + 1] > 0x7F
            is_gap: Flag = self.points[at] == REPLACEMENT or (self.points[at] == 0x3F and is_inner)
            is_gap &= flags & GAPS != 0
            if (not code and self.points[at] and not is_gap) or size + 2 > len(self.raw):
                return False
            if code > 0xFF:
                self.raw[size] = code >> 8
                size += 1
            self.raw[size] = 0xFF if is_gap else code & 0xFF
            size += 1
        self.length = at = 0
        while at < size:
            step: Int = self.decoding.step(self.raw, at, size)
            at += step >> LENGTH_SHIFT
            if step & CUT and is_cut:
                break
            if step & BAD and not flags & GAPS:
                return False
            self.gaps += step & BAD != 0
            self.add(LOST if step & BAD else self.decoding.point_of(step, False))
            if step & TWO:
                self.add(self.decoding.point_of(step, True))
        return True
