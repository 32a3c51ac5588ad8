"""Picks the few words that the guess is made from, so that its cost is flat in the size of the input.

They are the distinct words that hold a byte above 7F, with a character of context on each side. Markup and
digits then cannot drown the signal, and a repeated value counts once.
"""

import re
import string
from collections.abc import Iterable

import numpy as np

from bytetell.encodings.catalogue import ASCII_BYTES

MOST_WORDS = 8
_PROBES = 32  # high bytes looked at, spread evenly over the input
_DENSE = 1000  # with more high bytes than this, only some of the input is searched for them
_USUAL_RUN = 64
_LEAD_IN = 8  # most bytes of a word before the one looked at; even, to keep double bytes whole
_CONTEXT_REACH = 95  # bytes on each side of a word in which to look for ASCII words
_MOST_CONTEXT_WORDS = 10
_CONTEXT_WORD = re.compile(" ([a-z]{2,12}+)(?= )")

_LETTERS = string.ascii_letters.encode()
_BETWEEN_WORDS = bytes(set(ASCII_BYTES) - set(_LETTERS))
_OTHER, _LETTER = 0, 1
_CLASSES = bytes(_LETTER if byte in _LETTERS else 2 * (byte > 0x7F) for byte in range(256))
_IS_HIGH = bytes(byte > 0x7F for byte in range(256))
_LAST_LOW_BYTE = np.array(0x7F, np.uint8)
_EBCDIC_LF = b"\x25"
_ONLY_WORDS = bytes(0x20 if byte in _BETWEEN_WORDS else byte for byte in range(256)).lower()
# A high byte is taken together with the next, so that no double-byte character is ever cut in two.
_WORD = re.compile(rb"[\0-\x7f]*+(?:[\x80-\xff][0-9@-\xff]?|[A-Za-z]{1,2}){1,7}+[\0-\x7f]?")


def _probes(view: bytes, high_bytes: int) -> tuple[list[int], bool]:
    """Places of high bytes, spread over the input, and whether they are all of them."""
    octets = np.frombuffer(view, np.uint8)
    if high_bytes > _DENSE:
        step = high_bytes // (_PROBES * 2) | 1
        found = (octets[::step] > _LAST_LOW_BYTE).nonzero()[0]
        if len(found) >= _PROBES:  # it may not be, where records have the length of a step
            return (found[:: len(found) // _PROBES] * step).tolist(), False
    found = (octets > _LAST_LOW_BYTE).nonzero()[0]
    return found[:: len(found) // _PROBES + 1].tolist(), len(found) < _PROBES


class Excerpt:
    """`view` is `data` itself, or for EBCDIC a translation in which the letters are ASCII's."""

    def __init__(self, data: bytes, view: bytes, high_bytes: int = 0) -> None:
        # A first line starts like any other, and NUL is needed to keep the words apart.
        self._view = b"\n" + view.replace(b"\0", b"\n")
        self._data = self._view if data is view else _EBCDIC_LF + data.replace(b"\0", _EBCDIC_LF)
        self._words: dict[bytes, bytes] = {}
        probes, are_all = _probes(self._view, high_bytes)
        self._middle = probes[len(probes) // 2] if probes else min(len(view) // 2, 4 * _CONTEXT_REACH)
        self._take(probes, MOST_WORDS)
        self._join()
        self.has_every_word = are_all and self.count < MOST_WORDS

    def _take(self, places: list[int], most: int) -> None:
        """Adds the word around each of the ascending `places`, until there are `most` words."""
        view, data, words, end = self._view, self._data, self._words, 0
        padding = _BETWEEN_WORDS if data is view else b""
        for at in places:
            if at < end:
                continue
            earliest = at - _LEAD_IN if at > _LEAD_IN else 0
            before = view[earliest:at].translate(_CLASSES)
            start = earliest + before.rfind(_OTHER)
            if end > earliest and start < end - 1:  # a long run, continued
                start = end
            elif start < earliest:
                # Any character's start will do, and one always follows an ASCII byte.
                start = earliest + before.find(_LETTER) if _LETTER in before else self._start_within_run(at)
            end = match.end() if (match := _WORD.match(view, start)) else at + 1
            word = data[start:end]
            words[word.strip(padding)] = word
            if len(words) == most:
                break

    def _start_within_run(self, at: int) -> int:
        reach = _USUAL_RUN
        while not (run := self._view[max(at - reach, 0) : at].translate(_IS_HIGH)).count(0):
            reach *= 8
        return at - (len(run) - 1 - run.rfind(0)) % _LEAD_IN

    def add_words_with(self, values: Iterable[int], most: int) -> None:
        places = sorted([at for at in map(self._data.find, values) if at >= 0 and self._view[at] > 0x7F])
        self._take(places, self.count + most)
        self._join()

    def _join(self) -> None:
        self.count = len(self._words)
        self.joined = b"\0".join([*self._words.values(), b""])  # the words, with a NUL after each
        self.high_bytes = len(self.joined.translate(None, ASCII_BYTES))

    def context(self) -> list[str]:
        """Distinct ASCII words from nearby, which say something of the language."""
        start, end = max(self._middle - _CONTEXT_REACH, 0), self._middle + _CONTEXT_REACH
        nearby = self._view[start:end].translate(_ONLY_WORDS).decode("latin-1")
        words = _CONTEXT_WORD.findall(nearby if end < len(self._view) else nearby + " ")
        return [*dict.fromkeys(words)][:_MOST_CONTEXT_WORDS]
