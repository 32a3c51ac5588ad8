"""Chooses the passages that tell readings apart, and those that show each part of a mixed input."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, combinations, islice

from bytetell.detector.decide.decision import PartFound, rounded
from bytetell.detector.describe.windows import Row, Spot, Window
from bytetell.detector.describe.words import bare
from bytetell.encodings.catalogue import Encoding
from bytetell.encodings.equivalence import differing
from bytetell.verdict import Passage, Preview

MAX_PASSAGES = 6
MAX_PART_PASSAGES = 3
PASSAGE_UNITS = 120
PASSAGE_LEAD_IN = 40  # code units shown before the telling one, in a line too long to show whole
_MOST_TRIED = 2000  # places of a window that are read in search of one that suits

_SHIFT = re.compile(rb"\x1b[$(]|\x0e|~\{|\+[A-Za-z0-9+/]{3}")  # where an escape encoding leaves ASCII
_HIGH_RUN = re.compile(rb"[\x80-\xff]{1,%d}" % PASSAGE_LEAD_IN)


def _beyond_ascii(window: Window, row: Row) -> Iterable[int]:
    """Where a line has characters beyond ASCII: every run of high bytes, or else the first."""
    encoding, data = row.encodings[0], window.data
    if encoding.kind not in ("wide", "ebcdic"):
        pattern = _SHIFT if encoding.kind == "escape" else _HIGH_RUN
        return (match.start() for match in pattern.finditer(data, row.start, row.end))
    found = re.search("[^\0-\x7f]", encoding.read(data[row.start : row.end]))
    return [row.start + found.start() * encoding.unit] if found else []


def _spots(windows: Sequence[Window], is_wanted: Callable[[Row], bool]) -> Iterator[Spot]:
    """The first places beyond ASCII in the wanted lines of each window."""
    for window in windows:
        places = (at for row in filter(is_wanted, window.rows) for at in _beyond_ascii(window, row))
        yield from (Spot(window, at) for at in islice(places, _MOST_TRIED))


def _in_units_of(encoding: Encoding) -> Callable[[Row], bool]:
    return lambda row: row.encodings[0].unit == encoding.unit


def _line_starts(windows: Sequence[Window], encoding: Encoding) -> Iterator[Spot]:
    for window in windows:
        rows = (row for row in window.rows if encoding in row.encodings and row.start < row.end)
        yield from (Spot(window, row.start) for row in rows)


def _read(spot: Spot, encoding: Encoding) -> str:
    return spot.window.text(spot.row, *spot.bounds(PASSAGE_LEAD_IN, PASSAGE_UNITS), encoding)


def _apart(spots: Iterable[Spot], limit: int) -> list[Spot]:
    """The first spots that no passage before them shows or repeats, in the order of the input."""
    chosen: dict[range, Spot] = {}
    seen: set[bytes] = set()
    for spot in spots:
        offset = spot.window.place.offset
        if not any(offset + spot.at in shown for shown in chosen):
            start, end = spot.bounds(PASSAGE_LEAD_IN, PASSAGE_UNITS)
            if (passage := spot.window.data[start:end]) not in seen:
                seen.add(passage)
                chosen[range(offset + start, offset + max(end, spot.at + 1))] = spot
        if len(chosen) == limit:
            break
    return sorted(chosen.values(), key=lambda spot: spot.place)


def _differences(windows: Sequence[Window], one: Encoding, other: Encoding) -> Iterator[Spot]:
    """Places that the two read differently, however late."""
    for window in windows:
        if one.has_table and other.has_table:
            firsts = sorted(map(window.data.index, differing(one, other, set(window.data))))
            spots: Iterable[Spot] = (Spot(window, at) for at in firsts)
        elif one.read(window.data) != other.read(window.data):
            spots = _spots([window], _in_units_of(one))
        else:
            continue
        yield from (
            spot for spot in spots if _in_units_of(one)(spot.row) and _read(spot, one) != _read(spot, other)
        )


def rival_previews(
    windows: Sequence[Window], candidates: Sequence[tuple[Encoding, float]], parts: Sequence[PartFound]
) -> Iterator[Preview]:
    """The same passages in each candidate. Any two candidates differ in one of them, if any line shows it."""
    encodings = [encoding for encoding, _ in candidates]
    winner = encodings[0]
    telling = [islice(_differences(windows, *pair), 1) for pair in combinations(encodings, 2)]
    of_parts = [own_spots(windows, part.encoding)[:1] for part in parts if part.encoding.unit == winner.unit]
    spots = _apart(chain(*telling, *of_parts, _spots(windows, _in_units_of(winner))), MAX_PASSAGES)
    spots = spots or _apart(_line_starts(windows[:1], winner), MAX_PASSAGES)
    for encoding, chance in candidates:
        passages = tuple(Passage(spot.row.number, _read(spot, encoding)) for spot in spots)
        yield Preview(encoding.name, rounded(chance), encoding.names, passages)


def own_spots(windows: Sequence[Window], encoding: Encoding) -> list[Spot]:
    """The first few places beyond ASCII that are in this encoding, among the parts of a mixed input."""

    def is_own(spot: Spot) -> bool:
        glyphs = spot.window.glyphs(spot.row, spot.at, min(spot.row.end, spot.at + PASSAGE_UNITS))
        return len(spot.row.encodings) == 1 or next((g.encoding for g in glyphs), None) is encoding

    tried = _spots(windows, lambda row: encoding in row.encodings)
    return _apart(filter(is_own, tried), MAX_PART_PASSAGES)


def part_preview(windows: Sequence[Window], part: PartFound) -> Preview:
    """A few lines of the part. Where the scan kept none, its first word stands for them."""
    encoding = part.encoding
    spots = own_spots(windows, encoding)
    if not spots and not part.words:
        spots = _apart(_line_starts(windows, encoding), MAX_PART_PASSAGES)
    passages = [
        Passage(spot.row.number, "".join(glyph.text for glyph in spot.glyphs(PASSAGE_LEAD_IN, PASSAGE_UNITS)))
        for spot in spots
    ]
    passages = passages or [Passage(part.first.line, bare(word, encoding)) for word in part.words[:1]]
    return Preview(encoding.name, rounded(part.confidence), encoding.names, tuple(passages))
