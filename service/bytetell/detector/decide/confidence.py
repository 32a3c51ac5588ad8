"""Sums the streams' posteriors into the probabilities that a verdict and a conversion report."""

from typing import NamedTuple

from bytetell.detector.decide.reader import Reader
from bytetell.detector.decide.tracks import Stream
from bytetell.detector.model import numbers
from bytetell.encodings.catalogue import UTF8, Encoding
from bytetell.kernel import scan


class Chances(NamedTuple):
    as_one: float  # that decoding all of the input in its main encoding gives its text
    repaired: float  # that decoding each part in its own encoding does
    mended: float  # that undoing the misreadings as well gives the text that was written
    mixed: float = 0.0  # that it has more than one encoding
    unknown: float = 0.0  # that it is in one that we lack


def chances_of(
    reader: Reader, main: Stream | None, encoding: Encoding, parts: int, laid_out: float
) -> Chances:
    """`main` has the most text in `encoding`. `laid_out` is the probability of the layout and its escapes."""
    streams = [stream for stream in reader.streams.values() if stream.tracks]
    repaired = mended = laid_out
    for stream in streams:
        each_word = stream.certainty if parts else stream.is_consistent
        repaired *= stream.chance(lambda each: not each.in_input) * each_word
        mended *= stream.text_chance

    as_one, mixed = repaired, 0.0
    if parts > 1 and main and len(streams) == len(reader.layouts) == 1:
        as_one = main.chance(lambda each: each.encodings == {encoding}) * laid_out
        mixed = 1 - main.chance(lambda each: len(each.encodings) == 1)
    elif parts > 1:  # labels or code units tell its parts apart
        as_one, mixed = 0.0, 1.0

    if not main:
        return Chances(as_one, repaired, mended, mixed)
    if encoding is UTF8 and (damage := _loud_damage(reader, main, parts)):
        # Decoding fails at the bad bytes, so only the valid words can be wrong unnoticed.
        readings = main.hypotheses[0].readings
        valid = sum(1 << at for at, each in enumerate(readings) if each.encoding is UTF8 and not each.fault)
        as_one = main.chance(lambda each: not each.in_input & (valid or -1)) * laid_out
        # Squared, so that a few bad bytes take off next to nothing.
        return Chances(as_one * (1 - numbers.DOUBT_IF_HALF_DAMAGED * damage**2), repaired, mended, mixed)
    unknown = main.chance(lambda each: each.is_unknown) if len(main.hypotheses) > 1 else 0.0
    return Chances(as_one, repaired, mended, mixed, unknown)


def _loud_damage(reader: Reader, main: Stream, parts: int) -> float:
    """The bad places of UTF-8 for each good one, up to 1. It is 0 if a part would be misread silently."""
    found = main.segmentation
    if any(reader.layouts) or not (found and (parts or found.labels or found.readings[0].fault)):
        return 0.0
    tally, tracks = reader.facts.total(UTF8), [t for stream in reader.streams.values() for t in stream.tracks]
    errors = tally.count(scan.ERROR) + bool(tally.pending)
    errors = errors or sum(track.high_bytes for track in tracks if track.reading.encoding.kind != "utf8")
    return min(errors / max(tally.beyond_ascii - errors, 1), 1)
