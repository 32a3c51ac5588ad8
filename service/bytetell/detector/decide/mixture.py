"""The decision on an input that is mixed, or garbled, or in an encoding that the caller named."""

import math
from collections.abc import Iterator

from bytetell.detector.decide.decision import Decision, Garbling, PartFound
from bytetell.detector.decide.guess import chance_of
from bytetell.detector.decide.naming import ASCII_BASED, basis_of, named
from bytetell.detector.decide.one_encoding import in_one_track
from bytetell.detector.decide.parts.dropped import find_dropped_bytes
from bytetell.detector.decide.parts.tracks import Extent, Track
from bytetell.detector.decide.reader import Reader
from bytetell.detector.facts import Place
from bytetell.encodings.catalogue import BY_NAME, UNASSIGNED, UTF8, WINDOWS_1252, Encoding
from bytetell.encodings.equivalence import members, same_text
from bytetell.kernel.counts import high_values

_LATIN_1 = BY_NAME["ISO-8859-1"]
_QUOTED_WORDS = 4


def in_several_tracks(reader: Reader, tracks: list[Track], has_plain_part: bool) -> Decision:
    """`has_plain_part` is for UTF-16 beside bytewise text, which is a part even if it is all ASCII."""
    reader.close_piece(is_last=True)
    by_part: dict[Encoding, list[Track]] = {}
    for track in sorted(tracks, key=lambda track: -track.high_bytes):
        by_part.setdefault(track.chain.part, []).append(track)
    extents, forced = _extents(reader, list(by_part), has_plain_part), reader.priors.options.encoding
    order = sorted(extents, key=lambda encoding: (encoding is not forced, -extents[encoding].size))
    parts = [_part(encoding, by_part.get(encoding, []), extents[encoding], reader) for encoding in order]
    # The parts are there unless all but one of them are mistakes.
    chances = sorted(max((chance_of(t.odds) for t in by_part.get(each, [])), default=1.0) for each in order)[
        :-1
    ]
    garblings = sorted(_garblings(tracks), key=lambda garbling: -garbling.words)
    return _of_largest(reader, order[0], by_part.get(order[0], []), parts)._replace(
        parts=tuple(parts) if len(parts) > 1 or order[0] is not (forced or order[0]) else (),
        mixed_chance=1 - math.prod(1 - chance for chance in chances),
        garblings=tuple(garblings),
        remains=find_dropped_bytes(tracks),
        repair_confidence=math.prod(part.confidence for part in parts) * math.prod(chances),
        mending_confidence=math.prod(garbling.confidence for garbling in garblings),
    )


def _extents(reader: Reader, encodings: list[Encoding], has_plain_part: bool) -> dict[Encoding, Extent]:
    extents = {encoding: Extent() for encoding in encodings}
    for finder in reader.finders.values():
        for track in finder.tracks:
            if not track.merged_into and (extent := extents.get(track.chain.part)) is not None:
                extent.add(track.extent.offset, track.extent.size, track.extent.ranges)
    # Plain ASCII goes to the largest part that reads it so.
    hosts = [encoding for encoding in encodings if encoding.unit == 1] + [UTF8] * has_plain_part
    if hosts:
        extents.setdefault(hosts[0], Extent()).add(
            reader.plain.offset, reader.plain.size, reader.plain.ranges
        )
    return extents


def _of_largest(reader: Reader, encoding: Encoding, tracks: list[Track], parts: list[PartFound]) -> Decision:
    """The decision as the largest part has it, or the encoding that the caller named."""
    priors = reader.priors
    if priors.options.encoding or not tracks:
        encoding = priors.options.encoding or encoding
        language = tracks[0].opinion.language if tracks and tracks[0].opinion else None
        return Decision(
            encoding, 1.0, basis_of(encoding, "structure", priors), (encoding,), language=language
        )
    decision = in_one_track(reader, tracks[0], encoding)
    if len(parts) == 1:
        return decision
    encoding = parts[0].encoding  # it is named by its own bytes, and not by those of all the input
    basis = basis_of(encoding, "statistics" if encoding.kind in ("single", "multi") else "structure", priors)
    same = decision.equivalents if encoding in decision.equivalents else (encoding,)
    return decision._replace(encoding=encoding, basis=basis, equivalents=same)


def _part(encoding: Encoding, tracks: list[Track], extent: Extent, reader: Reader) -> PartFound:
    guessed = [t for t in tracks if t.opinion and not t.chain.misreadings and not t.is_fixed]
    confidence = math.prod(t.opinion.texts[0][1] for t in guessed if t.opinion)
    words = tuple(word for track in tracks for word in track.digest.excerpts)
    if encoding.kind == "single" and words and not reader.priors.options.encoding:
        encoding = named(encoding, high_values(b"".join(words)), reader.facts, reader.priors)
    start = Place(extent.offset, extent.ranges[0][0] if extent.ranges else 1)
    first = start if encoding.unit > 1 else min((t.first for t in tracks if t.first), default=start)
    high_bytes = sum(track.high_bytes for track in tracks)
    return PartFound(
        encoding,
        confidence,
        extent.size,
        extent.offset,
        tuple(extent.ranges),
        first,
        high_bytes,
        words[:_QUOTED_WORDS],
    )


def _garblings(tracks: list[Track]) -> Iterator[Garbling]:
    for track in tracks:
        chain = track.chain
        if not (chain.misreadings and track.changed and track.first_change):
            continue
        written_in, confidence = chain.written_in, chance_of(track.odds)
        if written_in is not UTF8 and track.opinion:
            confidence *= track.opinion.texts[0][1]
            if written_in.has_table:
                written_in = members(
                    same_text(written_in, high_values(track.opinion.words.block)) & ASCII_BASED
                )[0]
        read_as = [misreading.read_as for misreading in reversed(chain.misreadings)]
        seen = chain.as_it_is().reading.text(b"\n".join(track.digest.excerpts)) or ""
        if read_as[-1] is WINDOWS_1252 and any(
            c < "\xa0" and WINDOWS_1252.table[ord(c)] != UNASSIGNED for c in seen if c > "\x7f"
        ):
            read_as[-1] = _LATIN_1  # only that leaves these bytes as controls
        yield Garbling(
            chain,
            written_in,
            tuple(read_as),
            confidence,
            track.changed,
            track.first_change,
            tuple(track.examples),
        )
