"""Reads the decision off the streams' segmentations: the encoding, its rivals and its parts."""

from dataclasses import replace
from operator import itemgetter

from bytetell.detector import ebcdic
from bytetell.detector.decide.confidence import chances_of
from bytetell.detector.decide.decision import Decision
from bytetell.detector.decide.layout import Layout
from bytetell.detector.decide.mixture import garblings_of, parts_of
from bytetell.detector.decide.naming import basis_of, equivalents_of, named, wide_enough
from bytetell.detector.decide.priors import Priors, priors_for
from bytetell.detector.decide.reader import Reader
from bytetell.detector.decide.segmentation import Segmentation, language_of_ascii, segment
from bytetell.detector.decide.tracks import Stream
from bytetell.detector.facts import Facts
from bytetell.detector.model import numbers
from bytetell.encodings.catalogue import ASCII, UNASSIGNED, UTF8, Encoding
from bytetell.encodings.equivalence import members, same_text
from bytetell.errors import Error
from bytetell.kernel import scan
from bytetell.kernel.counts import high_values
from bytetell.kernel.words import Words
from bytetell.verdict import Basis

_LEAST_ALTERNATIVE = 0.00005  # less is rounded to 0
_ESCAPES = b"%+\\~\x0e\x0f\x1b"  # the ASCII bytes that some encoding reads otherwise
_LANGUAGE_REACH = 1024
_EXPLAINED_RIVALS = 3


def decide(reader: Reader, layout: Layout) -> Decision:
    """For text. Raises `no_candidate` if the options allow nothing that can read it."""
    facts, priors = reader.facts, reader.priors
    streams = [stream for stream in reader.streams.values() if stream.tracks]
    is_ascii = not streams and not any(reader.layouts)
    decision = _all_ascii(facts, priors) if is_ascii else _from_streams(reader, streams, layout)
    assert decision.encoding
    if (priors.options.include or priors.options.exclude) and not _is_acceptable(
        decision.encoding, facts, priors
    ):
        raise _no_candidate()
    behind = reader.unescaped
    if facts.complete:
        behind.finish(reader.first_text or facts.sample)
    return behind.added_to(decision, garblings_of([behind.stream])) if behind.stream else decision


def _no_candidate() -> Error:
    return Error(
        "no_candidate", "None of the encodings that `include` and `exclude` allow can read this input."
    )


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


def _all_ascii(facts: Facts, priors: Priors) -> Decision:
    language, marked = language_of_ascii(facts.sample[:_LANGUAGE_REACH], priors), priors.hints.marked
    if known := priors.options.encoding or (
        marked if marked in priors.preferred and marked.unit == 1 else None
    ):
        return Decision(known, 1.0, basis_of(known, "declaration", priors), (known,), language=language)
    same = members(same_text(ASCII, b"a" + facts.counts.among(_ESCAPES)) & priors.allowed)
    if not same:
        raise _no_candidate()
    basis: Basis
    if declared := [each for each in priors.hints.declared + priors.hints.suggested if each in same]:
        encoding, basis = declared[0], "declaration"
    elif facts.complete:
        encoding, basis = same[0], "structure"
    else:
        encoding, basis = priors.named(same), "default"
    return Decision(encoding, 1.0, basis, same, language=language)


def _from_streams(reader: Reader, streams: list[Stream], layout: Layout) -> Decision:
    facts, priors, forced = reader.facts, reader.priors, reader.priors.options.encoding
    encoding, parts = parts_of(reader)
    main = max(streams, key=lambda stream: stream.high_bytes_in(encoding), default=None)
    found = main.segmentation if main else None

    laid_out = layout.chance * reader.escape_chance
    chances = chances_of(reader, main, encoding, len(parts), laid_out)

    is_guess = encoding.kind in ("single", "multi") or encoding.is_ebcdic
    if forced or encoding is priors.hints.marked or parts:
        same: tuple[Encoding, ...] = (encoding,)
    else:
        same = equivalents_of(wide_enough(encoding, facts, priors), facts.counts.high_values, facts, priors)
        encoding = priors.named(same)
    alternatives = [] if forced else [*_alternatives(found, same, laid_out, facts, priors), *layout.rivals]
    words: tuple[bytes, ...] = ()
    if found and priors.options.explain and not forced and (is_guess or alternatives):
        words = _weighed(found, encoding)
        alternatives += (
            _far_rivals(found, [*same, *(rival for rival, _ in alternatives)], main, facts)
            if is_guess
            else []
        )
    language = found.language if found else language_of_ascii(reader.first_text[:_LANGUAGE_REACH], priors)
    return Decision(
        encoding,
        1.0 if forced else chances.as_one,
        basis_of(encoding, "statistics" if is_guess else "structure", priors),
        same,
        tuple(sorted(alternatives, key=itemgetter(1), reverse=True)),
        language if chances.unknown <= numbers.POOR_FIT else None,
        chances.unknown > numbers.POOR_FIT,
        words,
        parts=parts,
        mixed_chance=chances.mixed,
        garblings=garblings_of(streams),
        repair_confidence=1.0 if forced and not parts else chances.repaired,
        mending_confidence=min(chances.mended / chances.repaired, 1.0) if chances.repaired else 0.0,
    )


def _alternatives(
    found: Segmentation | None, same: tuple[Encoding, ...], scale: float, facts: Facts, priors: Priors
) -> list[tuple[Encoding, float]]:
    """The rivals that read all of the input in one other encoding, each with its chance."""
    chances: dict[Encoding, float] = {}
    for each in found.hypotheses[1:] if found else ():
        if (
            each.in_input
            and each.chance > _LEAST_ALTERNATIVE
            and len(each.encodings) == 1
            and not each.is_unknown
        ):
            rival = each.readings[0].encoding
            rival = named(rival, facts.counts.high_values, facts, priors) if rival.has_table else rival
            chances[rival] = chances.get(rival, 0.0) + each.chance * scale
    return [(rival, chance) for rival, chance in chances.items() if rival not in same]


def _weighed(found: Segmentation, encoding: Encoding) -> tuple[bytes, ...]:
    words = [found.words.block[slice(*found.words.place(span))] for span in found.weighed]
    return tuple(map(ebcdic.records_of, words) if encoding.kind == "ebcdic" else words)


def _far_rivals(
    found: Segmentation, near: list[Encoding], stream: Stream | None, facts: Facts
) -> list[tuple[Encoding, float]]:
    """The next best readings, which have no chance but help to explain. Each wins once the others are out."""
    assert stream
    priors, data = stream.priors, b"\n".join(map(found.words.excerpt, found.weighed))
    rivals: list[Encoding] = []
    while len(rivals) < _EXPLAINED_RIVALS:
        out = {
            each
            for rival in near + rivals
            for each in equivalents_of(rival, facts.counts.high_values, facts, priors)
        }
        options = replace(priors.options, exclude=priors.options.exclude | out | {UTF8})
        others = priors_for(priors.knowledge, options, priors.hints, priors.layout)
        rival = segment(Words(data), others, high_values(data), facts.counts.high_bytes).readings[0].encoding
        if not options.allows(rival):
            break
        rivals.append(named(rival, facts.counts.high_values, facts, priors))
    return [(rival, 0.0) for rival in rivals]
