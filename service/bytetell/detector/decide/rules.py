"""Turns what the reader found into one decision. Nothing after this re-ranks."""

import math
from collections.abc import Iterator
from operator import itemgetter

from bytetell.detector import ebcdic
from bytetell.detector.decide.chains import chain_of
from bytetell.detector.decide.decision import Decision, Garbling, PartFound
from bytetell.detector.decide.guess import Opinion, chance_of, opinion, surroundings, weigh
from bytetell.detector.decide.layout import Layout
from bytetell.detector.decide.parts.tracks import Extent, Track
from bytetell.detector.decide.priors import Priors
from bytetell.detector.decide.reader import Reader
from bytetell.detector.facts import Facts, Place
from bytetell.detector.model import numbers
from bytetell.encodings.catalogue import ASCII, BY_NAME, UNASSIGNED, UTF8, WINDOWS_1252, Encoding
from bytetell.encodings.equivalence import members, same_text
from bytetell.errors import Error
from bytetell.kernel import scan
from bytetell.kernel.scan import high_values
from bytetell.kernel.words import Words
from bytetell.verdict import Basis

_GBK, _GB18030, _LATIN_1 = (BY_NAME[name] for name in ("GBK", "gb18030", "ISO-8859-1"))
_LEAST_ALTERNATIVE = 0.00005
_QUOTED_WORDS = 4
_TELLING_ASCII = b"%\\~"  # the only ASCII bytes that some ASCII-based encoding reads otherwise
_ASCII_BASED = sum(e.bit for e in BY_NAME.values() if e.kind in ("utf8", "single", "multi"))


def decide(reader: Reader, layout: Layout) -> Decision:
    """For text. Raises `no_candidate` if the options allow nothing that can read it."""
    facts, priors = reader.facts, reader.priors
    tracks = [track for finder in reader.finders.values() if finder.tracks for track in finder.finish()]
    has_plain_part = any(unit and unit.kind == "wide" for unit in reader.finders) and None in reader.finders
    if not tracks or (_is_only_cut(facts) and not layout.encoding):
        decision = _ascii(reader)
    elif (
        len(tracks) == 1
        and not has_plain_part
        and not tracks[0].chain.misreadings
        and not priors.options.encoding
    ):
        decision = _single(reader, tracks[0], tracks[0].chain.part)
    else:
        decision = _several(reader, tracks, has_plain_part)
    decision = _with_doubts(reader, decision, layout)
    assert decision.encoding
    if (priors.options.include or priors.options.exclude) and not _is_acceptable(
        decision.encoding, facts, priors
    ):
        raise _no_candidate()
    return decision


def _no_candidate() -> Error:
    return Error(
        "no_candidate", "None of the encodings that `include` and `exclude` allow can read this input."
    )


def _is_only_cut(facts: Facts) -> bool:
    """The sample's only bytes above 7F are the start of a character that it cuts."""
    high_bytes = facts.counts.high_bytes
    return not facts.complete and 0 < high_bytes < 4 and len(facts.tally(UTF8).pending) == high_bytes


def _is_acceptable(encoding: Encoding, facts: Facts, priors: Priors) -> bool:
    """Where the candidates are limited, the best of them may still be unable to read the bytes."""
    if priors.options.encoding or encoding.kind not in ("single", "multi", "utf8"):
        return bool(priors.options.encoding) or priors.options.allows(encoding)
    if encoding.has_table:
        bad = facts.counts.count(
            bytes(at for at, character in enumerate(encoding.table) if character == UNASSIGNED)
        )
    else:
        tally = facts.total(encoding)
        bad = tally.count(scan.ERROR) + len(tally.pending) * facts.complete
    return priors.options.allows(encoding) and 2 * bad <= facts.counts.high_bytes


def _ascii(reader: Reader) -> Decision:
    facts, priors = reader.facts, reader.priors
    words = Words(facts.sample[:1024].decode("ascii", "ignore").encode())
    field = priors.only(UTF8, chain_of(UTF8).reading)
    around = surroundings(reader.scorer, priors, words, 0, 0, 0)
    language = opinion(weigh(reader.scorer, words, field, around, b""), words, field, around, priors).language
    if known := priors.options.encoding or (
        priors.hints.marked
        if priors.hints.marked in priors.preferred and priors.hints.marked.unit == 1
        else None
    ):
        return Decision(known, 1.0, _basis(known, "declaration", priors), (known,), language=language)
    same = members(
        same_text(ASCII, [b for b in b"a%+\\~\x0e\x0f\x1b" if b == 0x61 or facts.counts.count(bytes([b]))])
        & priors.allowed
    )
    if not same:
        raise _no_candidate()
    declared = next(
        (encoding for encoding in priors.hints.declared + priors.hints.suggested if encoding in same), None
    )
    basis: Basis
    if declared:
        encoding, basis = declared, "declaration"
    elif facts.complete:
        encoding, basis = same[0], "structure"
    else:
        encoding, basis = priors.named(same), "default"
    return Decision(
        encoding, 1.0, basis, (encoding,) if facts.counts.high_bytes else tuple(same), language=language
    )


def _basis(encoding: Encoding, otherwise: Basis, priors: Priors) -> Basis:
    if priors.options.encoding:
        return "declaration"
    if encoding is priors.hints.marked:
        return "bom"
    return (
        "declaration"
        if otherwise == "statistics" and encoding in priors.hints.declared + priors.hints.suggested
        else otherwise
    )


def _equivalents(encoding: Encoding, values: bytes, facts: Facts, priors: Priors) -> list[Encoding]:
    """The allowed encodings that read the input as this one does. `values` are its bytes above 7F."""
    if encoding.kind == "ebcdic":
        return members(same_text(encoding, facts.counts.present()) & priors.allowed) or [encoding]
    if encoding.kind == "single":
        values += bytes(byte for byte in _TELLING_ASCII if facts.counts.count(bytes([byte])))
        return members(same_text(encoding, values) & priors.allowed & _ASCII_BASED) or [encoding]
    if encoding in (_GBK, _GB18030) and priors.options.allows(_GBK) and priors.options.allows(_GB18030):
        tally = facts.total(_GBK)
        if not tally.kinds & (1 << scan.ERROR | 1 << scan.VENDOR_CHARACTER) and not tally.pending:
            return [_GBK, _GB18030]
    return [encoding]


def _named(encoding: Encoding, values: bytes, facts: Facts, priors: Priors) -> Encoding:
    return priors.named(_equivalents(encoding, values, facts, priors))


def _single(reader: Reader, track: Track, encoding: Encoding) -> Decision:
    """The decision as if all of the input were in this track."""
    facts, priors, found = reader.facts, reader.priors, track.opinion
    assert found
    values = facts.counts.high_values
    is_guess = encoding.kind in ("single", "multi", "ebcdic")
    same = (
        [encoding]
        if encoding is priors.hints.marked or priors.options.encoding
        else _equivalents(encoding, values, facts, priors)
    )
    encoding = priors.named(same)
    basis = _basis(encoding, "statistics" if is_guess else "structure", priors)
    is_sure = basis == "bom" or track.chain.misreadings or len(found.texts) == 1 and track.is_fixed
    confidence = 1.0 if is_sure else found.texts[0][1]
    alternatives = [
        (_named(rival, values, facts, priors) if rival.has_table else rival, chance)
        for rival, chance in found.texts[1:6]
        if not is_sure and (chance > _LEAST_ALTERNATIVE or priors.options.explain)
    ]
    fits_poorly = not is_sure and found.unknown > numbers.POOR_FIT
    words = (
        _words_of(found, encoding)
        if priors.options.explain and not is_sure and (is_guess or alternatives)
        else ()
    )
    return Decision(
        encoding, confidence, basis, tuple(same), tuple(alternatives), found.language, fits_poorly, words
    )


def _words_of(found: Opinion, encoding: Encoding) -> tuple[bytes, ...]:
    words = [found.words.block[slice(*found.words.bounds(span))] for span in found.guess.spans()]
    return tuple(map(ebcdic.records_of, words) if encoding.kind == "ebcdic" else words)


def _several(reader: Reader, tracks: list[Track], has_plain_part: bool) -> Decision:
    """For an input that is mixed, or garbled, or in an encoding that the caller named."""
    facts, priors = reader.facts, reader.priors
    reader.close_piece(is_last=True)
    by_part: dict[Encoding, list[Track]] = {}
    for track in sorted(tracks, key=lambda track: -track.high_bytes):
        by_part.setdefault(track.chain.part, []).append(track)
    extents = {encoding: Extent() for encoding in by_part}
    for finder in reader.finders.values():
        for track in finder.tracks:
            if not track.merged_into and (extent := extents.get(track.chain.part)) is not None:
                extent.add(track.extent.offset, track.extent.size, track.extent.ranges)
    # Plain ASCII goes to the largest part that reads it so.
    host = next((encoding for encoding in by_part if encoding.unit == 1), None) or (
        priors.named([UTF8]) if has_plain_part else None
    )
    if host:
        extents.setdefault(host, Extent()).add(reader.plain.offset, reader.plain.size, reader.plain.ranges)

    forced = priors.options.encoding
    order = sorted(extents, key=lambda encoding: (encoding is not forced, -extents[encoding].size))
    parts = [_part(encoding, by_part.get(encoding, []), extents[encoding], reader) for encoding in order]
    first = by_part.get(order[0])
    if forced or not first:
        encoding = forced or order[0]
        language = first[0].opinion.language if first and first[0].opinion else None
        decision = Decision(
            encoding, 1.0, _basis(encoding, "structure", priors), (encoding,), language=language
        )
    else:
        decision = _single(reader, first[0], order[0])
        if len(parts) > 1:
            named = parts[0].encoding
            basis = _basis(named, "statistics" if named.kind in ("single", "multi") else "structure", priors)
            same = decision.equivalents if named in decision.equivalents else (named,)
            decision = decision._replace(encoding=named, basis=basis, equivalents=same)
    chances = [max((chance_of(t.odds) for t in by_part.get(encoding, [])), default=1.0) for encoding in order]
    # The parts are there unless all but one of them are mistakes.
    mixed_chance = 1 - math.prod(1 - chance for chance in sorted(chances)[:-1])
    garblings = sorted(_garblings(tracks, reader), key=lambda garbling: -garbling.words)
    return decision._replace(
        parts=tuple(parts) if len(parts) > 1 or order[0] is not (forced or order[0]) else (),
        mixed_chance=mixed_chance,
        garblings=tuple(garblings),
        repair_confidence=math.prod(part.confidence for part in parts) * math.prod(sorted(chances)[:-1]),
        mending_confidence=math.prod(garbling.confidence for garbling in garblings),
    )


def _part(encoding: Encoding, tracks: list[Track], extent: Extent, reader: Reader) -> PartFound:
    guessed = [t for t in tracks if t.opinion and not t.chain.misreadings and not t.is_fixed]
    confidence = math.prod(t.opinion.texts[0][1] for t in guessed if t.opinion)
    words = tuple(word for track in tracks for word in track.digest.excerpts)
    if encoding.kind == "single" and words and not reader.priors.options.encoding:
        encoding = _named(encoding, high_values(b"".join(words)), reader.facts, reader.priors)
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


def _garblings(tracks: list[Track], reader: Reader) -> Iterator[Garbling]:
    for track in tracks:
        chain = track.chain
        if not (chain.misreadings and track.changed and track.first_change):
            continue
        written_in, confidence = chain.written_in, chance_of(track.odds)
        if written_in is not UTF8 and track.opinion:
            confidence *= track.opinion.texts[0][1]
            if written_in.has_table:
                written_in = members(
                    same_text(written_in, high_values(track.opinion.words.block)) & _ASCII_BASED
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


def _with_doubts(reader: Reader, decision: Decision, layout: Layout) -> Decision:
    """Multiplies in the chances of the layout, and of the readings that were close to being opened."""
    encoding, facts = decision.encoding, reader.facts
    assert encoding
    chance = layout.chance * chance_of(reader.escape_odds)
    unmixed = ungarbled = certainty = 1.0
    remains = None
    for finder in reader.finders.values():
        for chain, odds in finder.rejected.items():
            if chain.misreadings:
                ungarbled = min(ungarbled, chance_of(-odds))
            else:
                unmixed = min(unmixed, chance_of(-odds))
        certainty *= 0.0 if finder.is_mixed_up else finder.certainty
        remains = remains or finder.remains
    confidence = decision.confidence
    tally = facts.total(encoding)
    errors = tally.count(scan.ERROR) if encoding.kind == "utf8" else 0
    if encoding.kind == "utf8" and decision.parts:
        errors = errors or sum(
            part.high_bytes for part in decision.parts if part.encoding.kind in ("single", "multi")
        )
    is_loud = errors and all(
        part.encoding.unit == 1 and part.encoding.kind != "escape" for part in decision.parts
    )
    if reader.priors.options.encoding:
        confidence = 1.0
    elif is_loud:
        confidence *= (
            1 - numbers.DOUBT_IF_HALF_DAMAGED * min(errors / max(tally.beyond_ascii - errors, 1), 1) ** 2
        )
    else:
        confidence *= unmixed * (1 - decision.mixed_chance)
    repaired = decision.repair_confidence if decision.parts else decision.confidence
    alternatives = [
        (rival, odds * chance * confidence / (decision.confidence or 1))
        for rival, odds in decision.alternatives
    ]
    return decision._replace(
        confidence=confidence * chance,
        alternatives=tuple(sorted([*alternatives, *layout.rivals], key=itemgetter(1), reverse=True)),
        remains=remains,
        repair_confidence=repaired * chance * unmixed * (certainty if decision.parts else 1),
        mending_confidence=decision.mending_confidence * ungarbled * (1 if decision.parts else certainty),
    )
