"""The bytes that a scan has kept, as lines and characters, each in the encoding that was decided for it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from bytetell.detector.decide.decision import Decision
from bytetell.detector.facts import Facts, Place
from bytetell.encodings.catalogue import UTF8, Encoding
from bytetell.encodings.decoders import SURROGATE
from bytetell.kernel.words import Words
from bytetell.verdict import Ending

REPLACEMENT = "\ufffd"
LONGEST_CHARACTER = 4  # bytes

_ENDINGS: dict[str, Ending] = {"\r\n": "crlf", "\r": "cr", "\n": "lf"}
_EBCDIC_NEXT_LINE = b"\x15"


class Row(NamedTuple):
    """A line. Its text is from `start` to `end` of a window's bytes, and its ending goes on to `stop`."""

    number: int
    start: int
    end: int
    stop: int
    ending: Ending | None
    encodings: tuple[Encoding, ...]  # several where the parts of a mixed input share the line


class Glyph(NamedTuple):
    """A character, and where its bytes are in a window."""

    text: str
    start: int
    end: int
    encoding: Encoding


class _Run(NamedTuple):
    """A stretch of a line that is in one encoding."""

    start: int
    end: int
    encoding: Encoding


@cache
def _line_pattern(encoding: Encoding) -> tuple[re.Pattern[bytes], dict[bytes, Ending]]:
    """Matches one line, with its ending as the group."""
    endings = {encoding.encode(text): name for text, name in _ENDINGS.items()}
    if encoding.kind == "ebcdic":
        endings |= {b"\r" + _EBCDIC_NEXT_LINE: "crlf", _EBCDIC_NEXT_LINE: "lf"}
    choices = b"|".join(map(re.escape, sorted(endings, key=len, reverse=True)))
    return re.compile(rb"(?s)(?:.{1,%d}+)*?(%b|\Z)" % (encoding.unit, choices)), endings


class Window:
    """Some bytes that begin between characters, at `place`. `encodings_of` takes a line's number."""

    def __init__(
        self, data: bytes, place: Place, encodings_of: Callable[[int], tuple[Encoding, ...]]
    ) -> None:
        self.data, self.place, self._encodings_of = data, place, encodings_of
        # A line may fill the window, so what was learned of it is kept for the next place in it.
        self._runs: dict[int, list[_Run]] = {}  # by the line's start
        self._states: dict[Encoding, tuple[int, int, tuple[bytes, int]]] = {}  # border, index, state

    @cached_property
    def rows(self) -> list[Row]:
        rows: list[Row] = []
        at = 0
        while at < len(self.data):
            number = self.place.line + len(rows)
            encodings = self._encodings_of(number)
            pattern, endings = _line_pattern(encodings[0])
            line = pattern.match(self.data, at)
            assert line
            rows.append(Row(number, at, line.start(1), line.end(), endings.get(line[1]), encodings))
            at = line.end()
        return rows

    def row_at(self, index: int) -> Row:
        return self.rows[bisect_right(self.rows, index, key=lambda row: row.start) - 1]

    def text(self, row: Row, start: int, end: int, encoding: Encoding) -> str:
        """The characters that end between `start` and `end`, all in one encoding."""
        decoder = encoding.decoder()
        decoder.setstate(self._state_at(row.start, start, encoding))
        text = decoder.decode(self.data[start:end])
        # UTF-7 holds a run back until it ends. A cut character is left out.
        return SURROGATE.sub(REPLACEMENT, text + decoder.decode(b"", True).rstrip(REPLACEMENT))

    def glyphs(self, row: Row, start: int, end: int) -> Iterator[Glyph]:
        """The characters that end between `start` and `end`, each in its own encoding."""
        if row.start not in self._runs:
            self._runs[row.start] = list(self._runs_of(row))
        runs = self._runs[row.start]
        for index in range(bisect_right(runs, start, key=lambda run: run.end), len(runs)):
            first, last, encoding = runs[index]
            if first >= end:
                break
            yield from self._glyphs(first, max(first, start), min(last, end), encoding)

    def _runs_of(self, row: Row) -> Iterator[_Run]:
        """Which part has which words of a shared line is not kept. Valid UTF-8 is shown as that."""
        other = next((encoding for encoding in row.encodings if encoding is not UTF8), UTF8)
        done = row.start
        if UTF8 in row.encodings and other.kind in ("single", "multi"):
            words = Words(self.data[row.start : row.stop], True)
            for span in range(words.count):
                first, last = words.place(span)
                if not UTF8.decoding.transcode(words.block[first:last], True).bad_places:
                    yield _Run(done, row.start + first, other)
                    yield _Run(row.start + first, (done := row.start + last), UTF8)
        yield _Run(done, row.stop, other)

    def _state_at(self, border: int, index: int, encoding: Encoding) -> tuple[bytes, int]:
        """A decoder's state at `index`. A character starts at `border`, but a shift may be from before it."""
        decoder = encoding.decoder()
        start = border = 0 if encoding.kind == "escape" else border
        known_from, known_to, state = self._states.get(encoding, (-1, 0, decoder.getstate()))
        if known_from == border and known_to <= index:
            decoder.setstate(state)
            start = known_to
        decoder.decode(self.data[start:index])
        self._states[encoding] = border, index, decoder.getstate()
        return decoder.getstate()

    def _glyphs(self, border: int, start: int, end: int, encoding: Encoding) -> Iterator[Glyph]:
        """A shift sequence belongs to no character."""
        if encoding.has_table:
            for at, character in enumerate(encoding.read(self.data[start:end]), start):
                yield Glyph(character, at, at + 1, encoding)
            return
        decoder, state = encoding.decoder(), self._state_at(border, start, encoding)
        decoder.setstate(state)
        done = max(start - len(state[0]), 0)
        for at in range(start + 1, end + 1):
            text = decoder.decode(self.data[at - 1 : at])
            if at == len(self.data):
                text += decoder.decode(b"", True).rstrip(REPLACEMENT)
            used = max(done, at - len(decoder.getstate()[0]))
            yield from self._share_out(SURROGATE.sub(REPLACEMENT, text), done, used, encoding)
            done = used

    def _share_out(self, text: str, start: int, end: int, encoding: Encoding) -> Iterator[Glyph]:
        """Several characters can come at once: a bad sequence and what broke it, or a UTF-7 run."""
        if len(text) > 1 and text[-1].isascii() and self.data.endswith(text[-1].encode(), start, end):
            yield from self._share_out(text[:-1], start, end - 1, encoding)
            yield Glyph(text[-1], end - 1, end, encoding)
            return
        borders = [start + index * (end - start) // len(text) for index in range(len(text))] + [end]
        for index, character in enumerate(text):
            yield Glyph(character, borders[index], borders[index + 1], encoding)


class Spot(NamedTuple):
    """One byte of a window."""

    window: Window
    at: int

    @property
    def row(self) -> Row:
        return self.window.row_at(self.at)

    @property
    def place(self) -> Place:
        return Place(self.window.place.offset + self.at, self.row.number)

    def bounds(self, before: int, width: int) -> tuple[int, int]:
        """`width` code units of its line, which start `before` it unless the line ends too soon."""
        row = self.row
        unit = row.encodings[0].unit
        start = max(row.start, min(self.at - before * unit, row.end - width * unit))
        return start, min(row.end, start + width * unit)

    def glyphs(self, before: int, width: int) -> list[Glyph]:
        return list(self.window.glyphs(self.row, *self.bounds(before, width)))


def windows_on(facts: Facts, decision: Decision, encoding: Encoding, text_end: int) -> list[Window]:
    """The sample, the passages from beyond it and the last piece, each cut off at the offset `text_end`."""

    def encodings_of(line: int) -> tuple[Encoding, ...]:
        if len(decision.parts) < 2:
            return (encoding,)
        listed = [part.encoding for part in decision.parts if any(a <= line <= b for a, b in part.lines)]
        # Only a part's first ranges are listed, so a later line may be in any part that ran out of them.
        cut = [part.encoding for part in decision.parts if part.lines and part.lines[-1][1] < line]
        found = listed or cut or [encoding]
        return tuple(each for each in found if each.unit == found[0].unit)

    kept = [(Place(facts.start, 1), facts.sample), *sorted(facts.passages)]
    # The shift state at the start of the last piece is not known.
    if facts.size > facts.start + len(facts.sample) and encoding.kind != "escape":
        kept.append((facts.place, facts.piece))
    return [Window(data[: max(text_end - place.offset, 0)], place, encodings_of) for place, data in kept]
