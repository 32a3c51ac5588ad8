"""A reading: a decoding, and then the undoing of each misreading that garbled the text."""

from typing import Final

from bytetell.kernel.decode import CESU_8, TRIE, UTF_8, Decoding
from bytetell.kernel.space import ONE_INT
from bytetell.kernel.steps import BAD, CUT, LENGTH_SHIFT, POINT, REPLACEMENT, TWO, step_utf8
from bytetell.kernel.types import (
    Buffer,
    Bytes,
    Flag,
    Int,
    Ints,
    Public,
    Table16,
    inlined,
    inner,
    native,
    with_objects,
)
from bytetell.kernel.words import SCORED_BYTES, Words

# Stand-ins for bytes that are no character. They lie beyond Unicode.
UNREADABLE: Final[Int] = 0x110000
NOT_UTF8: Final[Int] = 0x110001
TRUNCATED: Final[Int] = 0x110002  # the start of a character, and then the word ends

LABEL: Final[Int] = 0x7F  # the bits of a label that name the reading


@native
class Points:
    """A word as code points, and what happened on the way to them."""

    at: Ints
    raw: Buffer
    length: Int
    unreadable: Int  # places
    unreadable_bytes: Int
    mended: Int  # characters that an undoing made
    left_over: Int  # characters beyond ASCII that it had to leave
    guessed: Int  # spaces taken for no-break spaces, and gaps in a lossy misreading
    is_possible: Flag

    def __init__(self, longest: Int) -> None:
        self.at = ONE_INT * (4 * longest + 8)
        self.raw = bytearray(4 * longest + 8)
        self.length = self.unreadable = self.unreadable_bytes = 0
        self.mended = self.left_over = self.guessed = 0
        self.is_possible = True

    @inlined
    def repeats(self, index: Int) -> Flag:
        """Whether this is at least the third of a run of one character, as in a rule or a masked name."""
        point: Int = self.at[index]
        return (
            index > 1 and point == self.at[index - 1] and point == self.at[index - 2] and point < REPLACEMENT
        )

    @inlined
    def add(self, point: Int) -> Int:
        self.at[self.length] = point
        self.length += 1
        return 0


@native
class Misreading:
    """Text in `written_in` was read in the page whose inverse is given. A lossy one only shows that."""

    inverse: Table16
    written_in: Decoding
    is_by_character: Flag  # UTF-8 in a single-byte page: each sequence can be told and undone by itself
    is_lossy: Flag
    flattened: Table16  # the characters whose last byte, A0, may have become a space

    def __init__(
        self,
        inverse: Table16,
        written_in: Decoding,
        is_by_character: Flag,
        is_lossy: Flag,
        flattened: Table16,
    ) -> None:
        self.inverse = inverse
        self.written_in = written_in
        self.is_by_character = is_by_character
        self.is_lossy = is_lossy
        self.flattened = flattened

    @inlined
    def _code(self, point: Int) -> Int:
        return point if point < 0x80 else self.inverse[point] if point <= 0xFFFF else 0

    @inner
    def _may_be_flattened(self, point: Int) -> Flag:
        found: Flag = False
        index: Int
        for index in range(len(self.flattened)):
            found |= self.flattened[index] == point
        return found

    @inner
    def undo(self, points: Points, is_cut: Flag) -> Int:
        if self.is_by_character:
            return self._undo_sequences(points, is_cut)
        return self._undo_whole(points, is_cut)

    @inlined
    def _undo_sequences(self, points: Points, is_cut: Flag) -> Int:
        length: Int = points.length
        at: Int = 0
        index: Int
        points.length = 0
        while at < length:
            point: Int = points.at[at]
            window: Int = self._code(point)
            step: Int = BAD
            if window >= 0xC2:
                left: Int = min(length - at, 4)
                for index in range(1, left):
                    window |= self._code(points.at[at + index]) << 8 * index
                step = step_utf8(window, left, False)
                good: Int = step >> LENGTH_SHIFT
                if step & BAD and at + good == length - 1 and points.at[at + good] == 0x20:
                    step = step_utf8(window | 0x80 << 8 * good, left, False)  # the space was a no-break space
                    step = step if not step & BAD and self._may_be_flattened(step & POINT) else BAD
                    points.guessed += not step & BAD
                if step & CUT and is_cut:
                    break
            if step & BAD:
                points.add(point)
                points.left_over += point > 0x7F
                at += 1
            else:
                points.add(step & POINT)
                points.mended += 1
                at += step >> LENGTH_SHIFT
        return 0

    @inlined
    def _undo_whole(self, points: Points, is_cut: Flag) -> Int:
        size: Int = 0
        at: Int
        for at in range(points.length):
            code: Int = self._code(points.at[at])
            is_gap: Flag = self.is_lossy and points.at[at] == REPLACEMENT
            if (not code and points.at[at] and not is_gap) or size + 2 > len(points.raw):
                points.is_possible = False
                return 0
            if code > 0xFF:
                points.raw[size] = code >> 8
                size += 1
            points.raw[size] = code & 0xFF if code or not points.at[at] else 0xFF
            size += 1
        before: Int = points.length
        same: Int = 0
        points.length = at = 0
        while at < size:
            step: Int = self.written_in.step(points.raw, at, size)
            at += step >> LENGTH_SHIFT
            if step & CUT and is_cut:
                break
            if step & BAD:
                points.is_possible = self.is_lossy
                points.guessed += 1
                if not self.is_lossy:
                    return 0
                points.add(REPLACEMENT)
                same += 1
                continue
            point: Int = self.written_in.point_of(step, False)
            same += points.length < before and points.at[points.length] == point
            points.add(point)
            if step & TWO:
                points.add(self.written_in.point_of(step, True))
        points.mended += points.length - same
        return 0


@native
class Reading:
    """`strays`, if given, makes it a reading only of words in two encodings: its page, and `decoding`."""

    decoding: Decoding
    strays: Decoding
    has_strays: Flag
    is_garbled: Flag
    misreadings: Public[tuple]  # type: ignore[type-arg]
    number: Public[Int]  # tells it from the other readings in a cache

    def __init__(
        self,
        number: Int,
        decoding: Decoding,
        misreadings: tuple[Misreading, ...] = (),
        strays: Decoding | None = None,
    ) -> None:
        self.number = number
        self.decoding = decoding
        self.misreadings = misreadings
        self.is_garbled = bool(misreadings)
        self.has_strays = strays is not None
        self.strays = strays or decoding

    @inner
    def decode(self, words: Words, start: Int, end: Int, is_cut: Flag, points: Points) -> Int:
        points.length = points.unreadable = points.unreadable_bytes = 0
        points.mended = points.left_over = points.guessed = 0
        at: Int = start if self.has_strays else self._decode_plain(words.data, start, end, points)
        strays: Int = 0
        sequences: Int = 0
        while at < end:
            step: Int = self.decoding.step(words.data, at, end)
            if self.has_strays:
                sequences += step >> LENGTH_SHIFT > 1 and not step & BAD
                if step & BAD and not (step & CUT and is_cut):
                    step = self.strays.step(words.data, at, end)
                    strays += 1
            at += step >> LENGTH_SHIFT
            if not step & (BAD | TWO):
                points.add(step & POINT)
            elif step & TWO:
                points.add(self.decoding.point_of(step, False))
                points.add(self.decoding.point_of(step, True))
            elif not (step & CUT and is_cut):
                bad: Int = UNREADABLE if self.decoding.scheme == TRIE else NOT_UTF8
                points.add(TRUNCATED if self._is_truncated(words, step, at, end, points) else bad)
                points.unreadable += 1
                points.unreadable_bytes += step >> LENGTH_SHIFT
        points.is_possible = not self.has_strays or (strays > 0 and sequences > 0)
        return 0

    @inlined
    def _decode_plain(self, data: Bytes, at: Int, end: Int, points: Points) -> Int:
        """Takes the commonest characters more quickly than `step`, and returns where the others start."""
        scheme: Int = self.decoding.scheme
        length: Int = 0
        while at < end and scheme == TRIE and self.decoding.codes[data[at]] <= 0xFFFF:
            points.at[length] = self.decoding.codes[data[at]]
            length += 1
            at += 1
        while at < end and scheme == UTF_8:
            point: Int = data[at]
            if point > 0x7F:
                if not (0xC2 <= point < 0xE0 and at + 1 < end and data[at + 1] & 0xC0 == 0x80):
                    break
                at += 1
                point = (point & 0x1F) << 6 | data[at] & 0x3F
            points.at[length] = point
            length += 1
            at += 1
        points.length = length
        return at

    @inlined
    def _is_truncated(self, words: Words, step: Int, at: Int, end: Int, points: Points) -> Flag:
        """Whether a field was cut by its length in bytes: whole characters, and then the start of one."""
        follows_whole: Flag = points.length > 0 and 0x7F < points.at[points.length - 1] < UNREADABLE
        if step & CUT:
            return follows_whole or words.distinct > 1
        is_lead: Flag = 0xC2 <= words.data[at - (step >> LENGTH_SHIFT)] <= 0xF4
        is_utf8: Flag = TRIE < self.decoding.scheme <= CESU_8
        return is_utf8 and is_lead and at == end - 1 and (follows_whole or step >> LENGTH_SHIFT > 1)

    @with_objects
    def read(self, words: Words, start: Int, end: Int, is_cut: Flag, points: Points) -> Int:
        """Fills `points`. If `is_cut`, the word goes on beyond `end`."""
        self.decode(words, start, end, is_cut, points)
        if not self.is_garbled:
            return 0
        misreading: Misreading
        for misreading in self.misreadings:
            if points.is_possible:
                misreading.undo(points, is_cut)
        return 0

    def text(self, word: bytes) -> str | None:
        """The text of a few words, or None if this reading is impossible."""
        points: Points = Points(len(word))
        self.read(Words(word), 0, len(word), False, points)
        characters = [
            chr(REPLACEMENT if points.at[index] >= UNREADABLE else points.at[index])
            for index in range(points.length)
        ]
        return "".join(characters) if points.is_possible else None


def sound_words(words: Words, reading: Reading, most: Int) -> tuple[int, int]:
    """How many of some words from all over the reading can read, and how many were tried.

    They are distinct, unless a repeated word or two is all there is.
    """
    points: Points = Points(SCORED_BYTES)
    tried: Int = min(most, words.distinct if words.distinct > 2 else words.count)
    sound: Int = 0
    index: Int
    for index in range(tried):
        span: Int = (
            words.firsts[index * words.distinct // tried]
            if words.distinct > 2
            else index * words.count // tried
        )
        end: Int = words.scored_end(span)
        reading.decode(words, words.start(span), end, end < words.end(span), points)
        sound += not points.unreadable
    return sound, tried
