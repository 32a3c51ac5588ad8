"""The decision on text that is all in one encoding."""

from bytetell.detector import ebcdic
from bytetell.detector.decide.chains import chain_of
from bytetell.detector.decide.decision import Decision
from bytetell.detector.decide.guess import Opinion, opinion, surroundings, weigh
from bytetell.detector.decide.naming import basis_of, equivalents_of, named
from bytetell.detector.decide.parts.tracks import Track
from bytetell.detector.decide.reader import Reader
from bytetell.detector.model import numbers
from bytetell.encodings.catalogue import ASCII, UTF8, Encoding
from bytetell.encodings.equivalence import members, same_text
from bytetell.errors import Error
from bytetell.kernel.words import Words
from bytetell.verdict import Basis

_LEAST_ALTERNATIVE = 0.00005  # less is rounded to 0
_ESCAPES = b"%+\\~\x0e\x0f\x1b"  # the ASCII bytes that some encoding reads otherwise
_LANGUAGE_REACH = 1024


def no_candidate() -> Error:
    return Error(
        "no_candidate", "None of the encodings that `include` and `exclude` allow can read this input."
    )


def all_ascii(reader: Reader) -> Decision:
    facts, priors = reader.facts, reader.priors
    words = Words(facts.sample[:_LANGUAGE_REACH].decode("ascii", "ignore").encode())
    field = priors.only(UTF8, chain_of(UTF8).reading)
    around = surroundings(reader.scorer, priors, words, 0, 0, 0)
    language = opinion(weigh(reader.scorer, words, field, around, b""), words, field, around, priors).language
    marked = priors.hints.marked
    if known := priors.options.encoding or (
        marked if marked in priors.preferred and marked.unit == 1 else None
    ):
        return Decision(known, 1.0, basis_of(known, "declaration", priors), (known,), language=language)
    same = members(same_text(ASCII, b"a" + facts.counts.among(_ESCAPES)) & priors.allowed)
    if not same:
        raise no_candidate()
    basis: Basis
    if declared := [each for each in priors.hints.declared + priors.hints.suggested if each in same]:
        encoding, basis = declared[0], "declaration"
    elif facts.complete:
        encoding, basis = same[0], "structure"
    else:
        encoding, basis = priors.named(same), "default"
    return Decision(encoding, 1.0, basis, (encoding,) if facts.counts.high_bytes else same, language=language)


def in_one_track(reader: Reader, track: Track, encoding: Encoding) -> Decision:
    """The decision as if all of the input were in this track."""
    facts, priors, found = reader.facts, reader.priors, track.opinion
    assert found
    values, is_explained = facts.counts.high_values, priors.options.explain
    is_guess = encoding.kind in ("single", "multi", "ebcdic")
    is_named = encoding is priors.hints.marked or priors.options.encoding
    same = (encoding,) if is_named else equivalents_of(encoding, values, facts, priors)
    encoding = priors.named(same)
    basis = basis_of(encoding, "statistics" if is_guess else "structure", priors)
    if basis == "bom" or track.chain.misreadings or (len(found.texts) == 1 and track.is_fixed):
        return Decision(encoding, 1.0, basis, same, (), found.language)
    alternatives = tuple(
        [
            (named(rival, values, facts, priors) if rival.has_table else rival, chance)
            for rival, chance in found.texts[1:]
            if chance > _LEAST_ALTERNATIVE or is_explained
        ]
    )
    words = _words_of(found, encoding) if is_explained and (is_guess or alternatives) else ()
    fits_poorly = found.unknown > numbers.POOR_FIT
    return Decision(
        encoding, found.texts[0][1], basis, same, alternatives, found.language, fits_poorly, words
    )


def _words_of(found: Opinion, encoding: Encoding) -> tuple[bytes, ...]:
    words = [found.words.block[slice(*found.words.bounds(span))] for span in found.guess.spans()]
    return tuple(map(ebcdic.records_of, words) if encoding.kind == "ebcdic" else words)
