"""Writes out the text that some labels stand for."""

import cython

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.reading import LAYERS, ROW, UNREADABLE, Text
    from bytetell.kernel.steps import put_text
    from bytetell.kernel.types import Buffer, Bytes, Flag, Int, Ints
    from bytetell.kernel.words import Words


class Rendered:
    """A block as UTF-8. Each span's label is a place in `readings`, and with no labels it is the first.

    `text` must have room for the longest word. A word that its reading cannot have is read as `damaged` does.
    """

    def __init__(self, words: Words, labels: Bytes, readings: Ints, text: Text, damaged: Int) -> None:
        span: Int
        index: Int
        # Undoing a double-byte misreading makes two characters of one.
        written = bytearray(6 * len(words.data))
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
                is_garbled: Flag = text.rows[ROW * reading + LAYERS] > 0
                is_mended: Flag = is_garbled and text.read(reading, words.data, start, at, False)
                if not is_mended and not text.decode(reading, words.data, start, at, False):
                    text.decode(damaged, words.data, start, at, False)
                self.lost_bytes += text.bad_bytes
                for index in range(text.length):
                    if text.points[index] >= UNREADABLE:
                        self.first_lost = self.first_lost if self.lost else start
                        self.lost += 1
                size = put_text(out, size, text.points, text.length)
        self.utf8 = bytes(memoryview(written)[:size])
