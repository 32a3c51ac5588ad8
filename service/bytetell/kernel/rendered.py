"""Writes out the text that some labels stand for."""

import cython

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.reading import LOST, UNREADABLE, Text
    from bytetell.kernel.steps import REPLACEMENT, put_utf8
    from bytetell.kernel.types import Buffer, Bytes, Flag, Int, Ints
    from bytetell.kernel.words import Words


class Rendered:
    """A block as UTF-8. Each span's label is a place in `readings`, and with no labels it is the first.

    `text` must have room for the longest word. A word that its reading cannot have is read as `damaged` does.
    """

    def __init__(self, words: Words, labels: Bytes, readings: Ints, text: Text, damaged: Int) -> None:
        span: Int
        index: Int
        written = bytearray(
            6 * len(words.data)
        )  # undoing a double-byte misreading makes two characters of one
        out: Buffer = written
        size: Int = 0
        at: Int = 0
        self.lost = self.lost_bytes = 0
        self.first_lost = -1
        with cython.nogil:
            for span in range(words.count + 1):
                start: Int = words.bounds[2 * span] if span < words.count else len(words.data)
                for index in range(at, start):
                    out[size] = words.data[index]
                    size += 1
                if span == words.count:
                    break
                at = words.bounds[2 * span + 1]
                reading: Int = readings[labels[span] if len(labels) else 0]
                is_read: Flag = text.read(reading, words.data, start, at, False)
                if not is_read and not text.decode(reading, words.data, start, at, False):
                    text.decode(damaged, words.data, start, at, False)
                self.lost_bytes += text.bad_bytes
                for index in range(text.length):
                    point: Int = text.points[index]
                    if point in (UNREADABLE, LOST):
                        self.first_lost = self.first_lost if self.lost else start
                        self.lost, point = self.lost + 1, REPLACEMENT
                    size = put_utf8(out, size, point)
        self.utf8 = bytes(memoryview(written)[:size])
