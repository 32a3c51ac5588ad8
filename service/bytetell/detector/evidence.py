"""What is known of an input's bytes. The decision and the notes read nothing else."""

import re
from collections.abc import Iterable
from itertools import compress
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bytetell.detector.sniff.marks import Marks
from bytetell.detector.tally import Place, Tally, place_in
from bytetell.detector.utf8 import find_sequences, find_utf8_line
from bytetell.encodings.catalogue import ASCII, BY_NAME, Encoding

SAMPLE_SIZE = 65536

# Double-byte text forms UTF-8 sequences by accident, with up to about a third of its high bytes.
LEAST_UTF8_SHARE = 0.45
_HIGH_VALUES = tuple(range(0x80, 0x100))
_CROWDED_ZEROS = re.compile(rb"\0(?:\0|(?:.\0){4})", re.DOTALL)  # padding, or UTF-16
_IBM037 = BY_NAME["IBM037"]


def are_zeros_crowded(data: bytes) -> bool:
    return bool(_CROWDED_ZEROS.search(data.rstrip(b"\0")))


def tallied_as(encoding: Encoding) -> Encoding:
    """The encoding whose tally is the same, and stands for this one's."""
    return ASCII if encoding.kind == "single" else _IBM037 if encoding.kind == "ebcdic" else encoding


class Evidence:
    """A sample, small enough to keep, so that each fact is worked out only when it is asked for."""

    def __init__(self, sample: bytes, marks: Marks | None, complete: bool) -> None:
        self.marks = marks
        self.start = marks.length if marks else 0
        self.size = len(sample)
        self.complete = complete
        self.body = sample[self.start :]  # the bytes to judge by
        self._set_counts(np.bincount(np.frombuffer(self.body, np.uint8), minlength=256))
        self.passages: list[tuple[int, bytes]] = []  # from beyond the sample, each with its line
        self._tallies: dict[Encoding, Tally] = {}
        self._sequences: tuple[list[int], float] | None = None
        self._utf8_line: Place | Literal[False] | None = False  # False until it is looked for

    def _set_counts(self, counts: NDArray[np.intp]) -> None:
        self.counts = counts
        self.count_list: list[int] = counts.tolist()  # quicker, for a few bytes at a time
        high_counts = self.count_list[0x80:]
        self.high_bytes = sum(high_counts)
        self.high_values = list(compress(_HIGH_VALUES, high_counts))

    @property
    def values(self) -> list[int]:
        """The byte values that occur."""
        return list(compress(range(256), self.count_list))

    def count_of(self, values: Iterable[int]) -> int:
        return sum(map(self.count_list.__getitem__, values))

    def can_tally(self, encoding: Encoding) -> bool:
        return True

    def ruled_out(self) -> frozenset[Encoding]:
        """The double-byte encodings that can no longer be the answer."""
        return frozenset()

    def has_crowded_zeros(self) -> bool:
        """Whether NULs stand closer than they do between records, anywhere but at the end."""
        return are_zeros_crowded(self.body)

    def tally(self, encoding: Encoding) -> Tally:
        is_plain = not self.high_bytes and (
            encoding.kind in ("utf8", "multi") or not self.can_tally(encoding)
        )
        encoding = ASCII if is_plain else tallied_as(encoding)
        tally = self._tallies.get(encoding)
        if not tally:
            tally = self._tallies[encoding] = Tally(encoding, self.start)
            # A CR that ends the sample may be half of a CR LF.
            tally.add(self.body if self.complete else self.body.removesuffix(encoding.encode("\r")))
            tally.finish()
        return tally

    def errors(self, encoding: Encoding) -> int:
        return self.tally(encoding).counts.get("error", 0)

    def _utf8_sequences(self) -> tuple[list[int], float]:
        if not self._sequences:
            values = self.high_values
            has_both_parts = values and values[0] < 0xC0 and values[-1] >= 0xC2
            self._sequences = find_sequences(self.body) if has_both_parts else ([], 0)
        return self._sequences

    def may_be_utf8(self) -> bool:
        """A quick test that spares decoding legacy text as UTF-8."""
        cut_by_sample = 0 if self.complete else 3
        covered = self._utf8_sequences()[1] + cut_by_sample
        return covered >= LEAST_UTF8_SHARE * self.high_bytes

    def utf8_line(self) -> Place | None:
        """A line in UTF-8, in an input that is otherwise not."""
        if self._utf8_line is False:
            starts = self._utf8_sequences()[0]
            index = find_utf8_line(self.body, starts) if starts else None
            self._utf8_line = None if index is None else self._place(index, ASCII)
        return self._utf8_line

    def first_of(self, values: Iterable[int], encoding: Encoding) -> Place:
        """The first place of any of these bytes, all of which occur."""
        return self._place(min(map(self.body.find, values)), encoding)

    def line_of(self, word: bytes, encoding: Encoding) -> int | None:
        """The line of a word from an excerpt, if it is in the sample."""
        index = self.body.find(word.strip(b"\r\n"), 0, SAMPLE_SIZE)
        return None if index < 0 else self._place(index, encoding).line

    def _place(self, index: int, encoding: Encoding) -> Place:
        return place_in(self.body, Place(self.start, 1), index, tallied_as(encoding))
