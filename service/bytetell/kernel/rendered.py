"""Writes out the text that a path through readings stands for."""

from bytetell.kernel.reading import LABEL, UNREADABLE, Points, Reading
from bytetell.kernel.steps import REPLACEMENT, put_utf8
from bytetell.kernel.types import Buffer, Bytes, Int, Public, native
from bytetell.kernel.words import Words


@native
class Rendered:
    """A block as UTF-8, each span in the reading that its label names."""

    utf8: Public[bytes]
    lost: Public[Int]  # places that became U+FFFD
    lost_bytes: Public[Int]
    first_lost: Public[Int]  # the start of that word, or -1

    def __init__(self, words: Words, labels: Bytes, readings: list[Reading]) -> None:
        span: Int
        index: Int
        points: Points = Points(words.longest)
        written = bytearray(3 * len(words.data))
        out: Buffer = written
        size: Int = 0
        at: Int = 0
        self.lost = self.lost_bytes = 0
        self.first_lost = -1
        for span in range(words.count + 1):
            start: Int = words.start(span) if span < words.count else len(words.data)
            for index in range(at, start):
                out[size] = words.data[index]
                size += 1
            if span == words.count:
                break
            at = words.end(span)
            reading: Reading = readings[labels[span] & LABEL]
            reading.read(words, start, at, False, points)
            if not points.is_possible:
                reading.decode(words, start, at, False, points)
            if points.unreadable and not self.lost:
                self.first_lost = start
            self.lost += points.unreadable
            self.lost_bytes += points.unreadable_bytes
            needed: Int = size + 4 * points.length + len(words.data) - at
            if needed > len(out):  # undoing a double-byte misreading makes two characters of one
                out = written = written + bytes(needed)
            for index in range(points.length):
                size = put_utf8(
                    out, size, REPLACEMENT if points.at[index] >= UNREADABLE else points.at[index]
                )
        self.utf8 = bytes(memoryview(written)[:size])
