"""Reads the parts and the garblings of an input off its tracks."""

from bytetell.detector.decide.decision import Garbling, PartFound
from bytetell.detector.decide.naming import named
from bytetell.detector.decide.reader import Reader
from bytetell.detector.decide.readings import LATIN_1
from bytetell.detector.decide.tracks import Stream, Track
from bytetell.detector.facts import Place
from bytetell.encodings.catalogue import UNASSIGNED, UTF8, WINDOWS_1252, Encoding
from bytetell.encodings.equivalence import same_text
from bytetell.kernel.counts import high_values
from bytetell.kernel.shares import MOST_RANGES, Extent

_QUOTED_WORDS = 4

_Members = list[tuple[Stream, Track]]


def parts_of(reader: Reader) -> tuple[Encoding, tuple[PartFound, ...]]:
    """The main encoding; and every encoding that has text, the main one first, if any other has."""
    forced = reader.priors.options.encoding
    groups: dict[Encoding, _Members] = {}
    for (unit, _), stream in reader.streams.items():
        if unit and (unit.kind != "ebcdic" or not stream.tracks):
            groups.setdefault(unit, [])
        for track in stream.tracks:
            encoding = unit if unit and unit.kind != "ebcdic" else track.reading.encoding
            groups.setdefault(encoding, []).append((stream, track))
            if track.reading.fault == "strays":  # its words are UTF-8 but for those bytes
                groups.setdefault(UTF8, [])
    if reader.plain.size and all(encoding.unit > 1 for encoding in groups):
        groups[UTF8] = []  # ASCII beside UTF-16
    if len(groups) > 1:
        _join_equivalents(groups, forced)
    if len(groups) == 1 and (not forced or forced in groups):
        return next(iter(groups)), ()
    host = next((encoding for encoding in groups if encoding.unit == 1), None)
    has_wide = any(encoding.unit > 1 for encoding in groups)
    parts = [
        _part(encoding, tracks, reader, has_wide and encoding is host) for encoding, tracks in groups.items()
    ]
    parts.sort(key=lambda part: (part.encoding is not forced, -part.size))
    return forced or parts[0].encoding, tuple(parts)


def _words(tracks: _Members) -> list[bytes]:
    return [word for _, track in tracks if track.digest for word in track.digest.excerpts]


def _join_equivalents(groups: dict[Encoding, _Members], forced: Encoding | None) -> None:
    """A part is none of its own if another part's page reads its bytes alike."""
    for encoding in sorted(groups, key=lambda encoding: -encoding.index):
        if encoding.kind == "single" and encoding is not forced and groups[encoding]:
            same = same_text(encoding, high_values(b"".join(_words(groups[encoding]))))
            if other := next((each for each in groups if each.bit & same and each is not encoding), None):
                groups[other] += groups.pop(encoding)


def _part(encoding: Encoding, tracks: _Members, reader: Reader, has_plain_pieces: bool) -> PartFound:
    extents = [reader.extents.get(encoding), *(reader.extents.get(track) for _, track in tracks)]
    own = [each for each in (*extents, reader.plain if has_plain_pieces else None) if each and each.size]
    confidence = 1.0
    for stream in {stream for stream, _ in tracks}:
        bits = stream.bits([track for each, track in tracks if each is stream])
        confidence *= sum(each.chance for each in stream.hypotheses if not each.in_input & bits)
    words, lines = _words(tracks), _joined(own)
    if encoding.kind == "single" and words and not reader.priors.options.encoding:
        encoding = named(encoding, high_values(b"".join(words)), reader.facts, tracks[0][0].priors)
    start = Place(min((extent.offset for extent in own), default=0), lines[0][0] if lines else 1)
    firsts = [track.first for _, track in tracks if track.first and encoding.kind not in ("wide", "escape")]
    high_bytes, size = sum(track.high_bytes for _, track in tracks), sum(extent.size for extent in own)
    return PartFound(
        encoding,
        confidence,
        size,
        start.offset,
        lines,
        min(firsts, default=start),
        high_bytes,
        tuple(words[:_QUOTED_WORDS]),
    )


def _joined(extents: list[Extent]) -> tuple[tuple[int, int], ...]:
    joined: list[tuple[int, int]] = []
    for first, last in sorted(lines for extent in extents for lines in extent.ranges):
        if joined and joined[-1][1] >= first - 1:
            joined[-1] = joined[-1][0], max(last, joined[-1][1])
        else:
            joined.append((first, last))
    return tuple(joined[:MOST_RANGES])


def garblings_of(streams: list[Stream]) -> tuple[Garbling, ...]:
    """The commonest first."""
    found = [_garbling(stream, track) for stream in streams for track in stream.tracks if track.changed]
    return tuple(sorted(found, key=lambda garbling: -garbling.words))


def _garbling(stream: Stream, track: Track) -> Garbling:
    reading, bits = track.reading, stream.bits([track])
    assert track.first_change
    read_as = [misreading.read_as for misreading in reversed(reading.misreadings)]
    seen = reading.as_it_is.text(b"\n".join(_words([(stream, track)]))) or ""
    controls = {character for character in seen if "\x80" <= character < "\xa0"}
    if read_as[-1] is WINDOWS_1252 and any(WINDOWS_1252.table[ord(each)] != UNASSIGNED for each in controls):
        read_as[-1] = LATIN_1  # only that leaves these bytes as controls
    confidence = stream.chance(lambda each: not each.in_text & bits)
    return Garbling(
        reading,
        reading.written_in,
        tuple(read_as),
        confidence,
        track.changed,
        track.first_change,
        tuple(track.examples),
    )
