"""Lays a verdict's evidence out for a person: the bytes, the rival readings and the lines."""

import re
import sys
from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bytetell.detector.decide.decision import Decision
from bytetell.detector.describe.reasons import reasons_for
from bytetell.detector.facts import Facts
from bytetell.encodings.catalogue import WINDOWS_1252, Encoding
from bytetell.encodings.decoders import SURROGATE
from bytetell.encodings.equivalence import differing
from bytetell.options import Options
from bytetell.verdict import ByteRow, Character, Declared, Ending, Explanation, Line, Passage, Preview

# These sizes fill a screen, and keep an explanation small whatever the input.
MAX_BYTE_ROWS = 16
MAX_PASSAGES = 6
MAX_LATER_PASSAGES = 3
MAX_LINES = 200
MAX_PREVIEWS = 4
LINE_CHARACTERS = 200
PASSAGE_UNITS = 120
PASSAGE_LEAD_IN = 40  # code units shown before the telling one, in a line too long to show whole

_LONGEST_CHARACTER = 4
_REPLACEMENT = "\ufffd"
_ENDINGS: dict[bytes, Ending] = {b"\n": "lf", b"\r\n": "crlf", b"\r": "cr"}
_LINE = re.compile(rb"(?!\Z)[^\r\n]*(\r\n?|\n|)")
_SHIFT = re.compile(rb"\x1b[$(]|\x0e|~\{|\+[A-Za-z0-9+/]{3}")  # where an escape encoding leaves ASCII


class _Stretch(NamedTuple):
    """Part of a line, in bytes."""

    line: int
    start: int
    end: int


class _Reader:
    """Decodes one input piece by piece, keeping the shift state and any half-read character."""

    def __init__(self, encoding: Encoding) -> None:
        self.decoder = encoding.decoder()

    def read(self, data: bytes, *, last: bool = False) -> str:
        text = self.decoder.decode(data)
        if last:  # UTF-7 holds a run back until it ends. A cut character is left out.
            text += self.decoder.decode(b"", True).rstrip(_REPLACEMENT)
        return SURROGATE.sub(_REPLACEMENT, text)

    def characters(self, data: bytes, *, last: bool) -> Iterator[tuple[str, bytes]]:
        """Each character of `data` with its bytes. Shift sequences belong to none."""
        start = 0
        for end in range(1, len(data) + 1):
            text = self.read(data[end - 1 : end], last=last and end == len(data))
            used = max(start, end - len(self.decoder.getstate()[0]))
            yield from _share_out(text, data[start:used])
            start = used


def _share_out(text: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    """Several characters can come at once: a bad sequence and what broke it, or a UTF-7 run."""
    if len(text) > 1 and text[-1].isascii() and data.endswith(text[-1].encode()):
        yield from _share_out(text[:-1], data[:-1])
        yield text[-1], data[-1:]
        return
    for index, character in enumerate(text):
        yield character, data[index * len(data) // len(text) : (index + 1) * len(data) // len(text)]


class _Layout:
    """Where the lines of some bytes are, by the winner's reading."""

    def __init__(self, data: bytes, winner: Encoding) -> None:
        self.data = data
        self.winner = winner
        self.unit = winner.unit
        self.outline = self._outline()
        self.lines = list(_LINE.finditer(self.outline))

    def _outline(self) -> bytes:
        """A byte for each code unit: ASCII as it is, and anything else folded into 80-FF."""
        if self.winner.kind == "wide":
            units = array(
                "H" if self.unit == 2 else "I", self.data[: len(self.data) // self.unit * self.unit]
            )
            if self.winner.name.endswith("LE") != (sys.byteorder == "little"):
                units.byteswap()
        elif self.winner.kind == "ebcdic":
            units = array("I", map(ord, self.winner.decode(self.data).replace("\x85", "\n")))
        else:
            return self.data
        return bytes([unit if unit < 0x80 else unit & 0xFF | 0x80 for unit in units])

    def stretch_around(self, position: int) -> _Stretch:
        index = bisect_right(self.lines, position, key=lambda line: line.start()) - 1
        start, end = self.lines[index].start(), self.lines[index].start(1)
        start = max(start, min(position - PASSAGE_LEAD_IN, end - PASSAGE_UNITS))
        return _Stretch(index + 1, start * self.unit, min(end, start + PASSAGE_UNITS) * self.unit)

    def telling_positions(self, rivals: Sequence[Encoding]) -> Iterator[int]:
        """Code units worth showing: first where each rival reads a byte otherwise, then any beyond ASCII."""
        counts = Counter(self.data)
        present = _commonest(counts, range(256))
        for rival in rivals:
            if self.winner.has_table and rival.has_table:
                yield from map(self.data.index, differing(self.winner, rival, present)[:1])
        if self.winner.kind == "escape":
            yield from (shift.start() for shift in _SHIFT.finditer(self.data))
        yield from sorted(self.outline.index(unit) for unit in set(self.outline) if unit > 0x7F)

    def stretches(self, rivals: Sequence[Encoding], limit: int) -> list[_Stretch]:
        """Up to `limit` stretches, one to a line: the telling ones, or else the first."""
        first_lines = (line.start() for line in self.lines if line.start() < line.start(1))
        chosen: dict[int, _Stretch] = {}
        for position in list(self.telling_positions(rivals)) or first_lines:
            stretch = self.stretch_around(position)
            chosen.setdefault(stretch.line, stretch)
            if len(chosen) == limit:
                break
        return sorted(chosen.values())

    def passages(self, stretches: Sequence[_Stretch], encoding: Encoding) -> Iterator[Passage]:
        for line, start, end in stretches:
            reader = _Reader(encoding)
            if not encoding.has_table:
                reader.read(self.data[:start])
            yield Passage(line, reader.read(self.data[start:end], last=True))

    def first_lines(self) -> Iterator[Line]:
        reader = _Reader(self.winner)
        for number, line in enumerate(self.lines[:MAX_LINES], 1):
            data = self.data[line.start() * self.unit : line.end() * self.unit]
            yield _line(number, data, _ENDINGS.get(line[1]), reader, self.winner)


def _line(number: int, data: bytes, ending: Ending | None, reader: _Reader, winner: Encoding) -> Line:
    shown = data[: (LINE_CHARACTERS + 1) * (1 if winner.has_table else _LONGEST_CHARACTER)]
    if winner.has_table:
        pairs = [(character, shown[at : at + 1]) for at, character in enumerate(winner.decode(shown))]
    else:
        pairs = list(reader.characters(shown, last=ending is None and shown == data))
        reader.read(data[len(shown) :])
    endings = "\r\n\x85" if winner.kind == "ebcdic" else "\r\n"
    pairs = [pair for pair in pairs if pair[0] not in endings]
    truncated = len(pairs) > LINE_CHARACTERS or len(data) - len(shown) > len("\r\n") * _LONGEST_CHARACTER
    pairs = pairs[:LINE_CHARACTERS]
    beyond_ascii = tuple(
        Character(column, character, its_bytes.hex(" ").upper())
        for column, (character, its_bytes) in enumerate(pairs, 1)
        if not character.isascii()
    )
    return Line(number, "".join(character for character, _ in pairs), truncated, ending, beyond_ascii)


def _commonest(counts: Counter[int], among: range) -> list[int]:
    return sorted((byte for byte in among if counts[byte]), key=lambda byte: -counts[byte])


def _byte_rows(data: bytes, encodings: Sequence[Encoding], counts: Counter[int]) -> Iterator[ByteRow]:
    texts = {encoding: _Reader(encoding).read(data) for encoding in encodings if not encoding.has_table}

    def character_alone(byte: int, encoding: Encoding) -> str | None:
        character = encoding.decode(bytes([byte])).strip(_REPLACEMENT)
        # In Shift_JIS a byte that could be a katakana may occur only as the second half of a pair.
        return character if character and (encoding.has_table or character in texts[encoding]) else None

    for byte in _commonest(counts, range(0x80, 0x100))[:MAX_BYTE_ROWS]:
        yield ByteRow(f"{byte:02X}", int(counts[byte]), {e.name: character_alone(byte, e) for e in encodings})


def build_explanation(
    body: bytes,
    candidates: Sequence[tuple[Encoding, float]],
    reasons: Sequence[tuple[str, int | None]],
    byte_counts: Counter[int],
    later: Sequence[tuple[int, bytes]] = (),
) -> Explanation:
    """Explains a verdict on `body`, the sample without marks and padding.

    `candidates` has the winner first, or is empty if there is no text. `later` has the line number and
    bytes of passages that a full scan met beyond the sample.
    """
    encodings = [encoding for encoding, _ in candidates]
    rows = tuple(_byte_rows(b"\n".join([body, *(data for _, data in later)]), encodings, byte_counts))
    sentences, places = tuple(reason for reason, _ in reasons), tuple(line for _, line in reasons)
    if not encodings:
        return Explanation(sentences, places, rows, (), ())

    winner, *rivals = encodings
    sample = _Layout(body, winner)
    sources = [(sample, sample.stretches(rivals, MAX_PASSAGES))]
    for first_line, data in later[:MAX_LATER_PASSAGES]:
        layout = _Layout(data, winner)
        sources.append(
            (layout, [s._replace(line=first_line + s.line - 1) for s in layout.stretches(rivals, 1)])
        )
    previews = tuple(
        Preview(
            encoding.name,
            confidence,
            encoding.names,
            tuple(
                passage for layout, stretches in sources for passage in layout.passages(stretches, encoding)
            ),
        )
        for encoding, confidence in candidates
    )
    return Explanation(sentences, places, rows, previews, tuple(sample.first_lines()))


def explain(facts: Facts, decision: Decision, claims: list[Declared], options: Options) -> Explanation:
    reasons = list(reasons_for(facts, decision, claims, options))
    winner = decision.encoding
    if not winner:
        return build_explanation(b"", [], reasons, Counter())
    tally = facts.total(winner)
    is_padded = tally.trailing_zeros or tally.trailing_eof_marks
    body = facts.sample[: tally.padding_offset - facts.start] if is_padded else facts.sample
    rivals = [(e, round(chance, 4)) for e, chance in decision.alternatives if e.unit == winner.unit]
    candidates = [(winner, round(decision.confidence, 4)), *rivals]
    # People expect to see the page that they would have assumed, however badly it did.
    usual = options.fallback or WINDOWS_1252
    shown = {encoding.decode(body) for encoding, _ in candidates[:MAX_PREVIEWS]}
    if decision.basis == "statistics" and options.allows(usual) and usual.decode(body) not in shown:
        candidates.insert(MAX_PREVIEWS - 1, (usual, dict(rivals).get(usual, 0.0)))
    counts = Counter({value: facts.counts.count(bytes([value])) for value in facts.counts.present()})
    if facts.size > len(body) + facts.start:
        facts.place_new_values()
    return build_explanation(body, candidates[:MAX_PREVIEWS], reasons, counts, facts.passages)
