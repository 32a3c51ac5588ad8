"""The guess among code pages: the reading that looks most like real text."""

import codecs
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bytetell.detector import equivalence
from bytetell.detector.catalogue import BY_NAME, CATALOGUE, UTF8, Encoding
from bytetell.detector.decision import Decision
from bytetell.detector.evidence import Evidence
from bytetell.detector.excerpt import MOST_WORDS, Excerpt
from bytetell.detector.fit import chance_of_unknown
from bytetell.detector.priors import IS_OTHER_SCRIPT, SUPERSETS, Priors
from bytetell.detector.shortlist import shortlist
from bytetell.detector.utf8 import without_utf8_lines
from bytetell.detector.weighing import language_of, weigh

EBCDIC_PAGES = [encoding for encoding in CATALOGUE if encoding.kind == "ebcdic"]

_WORDS_A_RIVAL = 3  # added for the bytes on which it differs from the leader
_MOST_ALTERNATIVES, _LEAST_ALTERNATIVE = 5, 0.00005
_POOR_FIT = 0.5
# A text in another script seldom has only a letter or two: the odds of each language, by high bytes.
_FEW_BYTES_ODDS = [np.where(IS_OTHER_SCRIPT, odds, 1.0) for odds in (0.01, 0.01, 0.1, 0.25, 0.5)]
_LOW_BYTES = bytes(range(0x80))
_IS_EBCDIC_CONTROL = bytes(byte < 0x40 and byte not in b"\x05\x0c\x0d\x15\x25" for byte in range(256))
_PACKED_FIELD_REACH = 4
_GBK = BY_NAME["GBK"]


@cache
def _ebcdic_view() -> bytes:
    """Turns the bytes that all EBCDIC pages agree on into ASCII, and every other into a high byte."""
    agreed = [{page.table[byte] for page in EBCDIC_PAGES} for byte in range(256)]
    plain = [min(characters).replace("\x85", "\n") if len(characters) == 1 else "é" for characters in agreed]
    return bytes(min(ord(character), 0x80) for character in plain)


def _read(encoding: Encoding, words: bytes) -> str:
    if encoding.has_table:
        return codecs.charmap_decode(words, "replace", encoding.table)[0]  # type: ignore[arg-type]
    # More NULs, or a decoder would take the last of them for the rest of a character.
    return encoding.codec.decode(words + b"\0\0\0", "replace")[0][:-3]


def _add_disputed_words(excerpt: Excerpt, unseen: NDArray[np.intp], candidates: list[Encoding]) -> None:
    """Close relatives differ in a few bytes, which the excerpt may have missed."""
    tables = equivalence.characters().take(unseen, 0)
    leader, *rivals = (encoding.index for encoding in candidates)
    disputed = [unseen[tables[:, leader] != tables[:, rival]][:_WORDS_A_RIVAL].tolist() for rival in rivals]
    spare = unseen[: max(MOST_WORDS - len(excerpt), 0)].tolist()
    for value in dict.fromkeys(value for values in (*disputed, spare) for value in values):
        excerpt.add_word_with(value)


def _variant(base: Encoding, errors: int, superset_errors: int, priors: Priors) -> Encoding:
    superset = SUPERSETS[base]
    is_asked_for = priors.named([base, superset]) is superset and superset_errors <= errors
    is_needed = superset_errors < errors or not priors.options.allows(base)
    return superset if (is_asked_for or is_needed) and priors.options.allows(superset) else base


def _for_excerpt(encoding: Encoding, words: bytes, evidence: Evidence, priors: Priors) -> Encoding | None:
    """The encoding, or its superset if that reads the words better; None if neither can be the answer."""
    if encoding.has_table:
        return encoding
    if superset := SUPERSETS.get(encoding):
        errors = _read(encoding, words).count("\ufffd")
        if errors or not evidence.can_tally(encoding) or superset in priors.preferred:
            errors += not evidence.can_tally(encoding)
            encoding = _variant(encoding, errors, _read(superset, words).count("\ufffd"), priors)
    return encoding if evidence.can_tally(encoding) else None


def _double_byte_equivalents(winner: Encoding, evidence: Evidence, priors: Priors) -> list[Encoding]:
    superset = SUPERSETS.get(winner)
    if not superset:
        return [winner]
    errors = evidence.errors(winner)
    if (errors or not priors.options.allows(winner)) and evidence.can_tally(superset):
        return [_variant(winner, errors, evidence.errors(superset), priors)]
    # The other supersets map some punctuation differently.
    return [winner, superset] if winner is _GBK and not errors else [winner]


def _decide(
    candidates: list[Encoding],
    excerpt: Excerpt,
    evidence: Evidence,
    priors: Priors,
    signatures: NDArray[np.float64],
) -> Decision:
    joined, context = excerpt.joined(), excerpt.context()
    words = "".join([_read(encoding, joined) for encoding in candidates]).split("\0")[:-1]
    same_text = signatures.take([encoding.index for encoding in candidates])[:, None] == signatures
    weights = same_text.dot(priors.weights)
    if (high_bytes := len(joined.translate(None, _LOW_BYTES))) < len(_FEW_BYTES_ODDS):
        weights *= _FEW_BYTES_ODDS[high_bytes]
    weighing = weigh(words, context, weights, priors)
    chances = np.add.reduce(weighing.joint, 1).tolist()
    best, *others = sorted(range(len(chances)), key=chances.__getitem__, reverse=True)

    def allowed_members(reading: int) -> list[Encoding]:
        found = equivalence.members(same_text[reading])
        return [e for e in found if priors.options.allows(e)] or [SUPERSETS[candidates[reading]]]

    equivalents = allowed_members(best)
    if candidates[best].kind == "multi":
        equivalents = [
            e
            for e in _double_byte_equivalents(candidates[best], evidence, priors)
            if priors.options.allows(e)
        ] or equivalents
    own_words = words[best * len(excerpt) : (best + 1) * len(excerpt)]
    unknown = chance_of_unknown(own_words, weighing.nats[best])
    scale = (1 - unknown) / (sum(chances) or 1.0)
    alternatives = [
        (priors.named(allowed_members(reading)), chances[reading] * scale)
        for reading in others[:_MOST_ALTERNATIVES]
        if chances[reading] * scale >= _LEAST_ALTERNATIVE or priors.options.explain
    ]
    fits_poorly = unknown > _POOR_FIT / 2
    language = (
        None if fits_poorly else language_of(weighing.joint[best], len(joined) + sum(map(len, context)))
    )
    return Decision(
        priors.named(equivalents),
        chances[best] * scale,
        "statistics",
        equivalents,
        alternatives,
        language,
        None,
        fits_poorly,
        joined,
    )


def guess_code_page(evidence: Evidence, priors: Priors, with_utf8: bool) -> Decision | None:
    """None if the options allow no code page."""
    body = without_utf8_lines(evidence.body) if not with_utf8 and evidence.utf8_line() else evidence.body
    excerpt = Excerpt(body, body)
    signatures = equivalence.signatures(evidence.counts)
    joined = excerpt.joined()
    histogram = np.bincount(np.frombuffer(joined, np.uint8), minlength=256)
    listed = shortlist(histogram, len(excerpt), signatures.tolist(), priors)
    if listed and not excerpt.has_every_word:
        unseen = ((evidence.counts[0x80:] > 0) > (histogram[0x80:] > 0)).nonzero()[0] + 0x80
        _add_disputed_words(excerpt, unseen, listed)
    candidates = [read for encoding in listed if (read := _for_excerpt(encoding, joined, evidence, priors))]
    if with_utf8:
        candidates.append(UTF8)
    return _decide(candidates, excerpt, evidence, priors, signatures) if candidates else None


def _without_packed_fields(records: bytes) -> bytes:
    """Blanks the bytes around controls: mainframe records mix binary numbers with their text."""
    octets = np.frombuffer(records, np.uint8)
    is_control = np.frombuffer(records.translate(_IS_EBCDIC_CONTROL), np.bool_)
    near = is_control.copy()
    for distance in range(1, _PACKED_FIELD_REACH + 1):
        near[distance:] |= is_control[:-distance]
        near[:-distance] |= is_control[distance:]
    return np.where(near, np.uint8(0x40), octets).tobytes()


def guess_ebcdic_page(evidence: Evidence, priors: Priors) -> Decision | None:
    signatures = equivalence.signatures(evidence.counts)
    pages = {signatures[page.index]: page for page in reversed(EBCDIC_PAGES) if priors.options.allows(page)}
    if not pages:
        return None
    candidates = list(pages.values())[::-1]
    text = _without_packed_fields(evidence.body)
    excerpt = Excerpt(text, text.translate(_ebcdic_view()))
    seen = np.bincount(np.frombuffer(excerpt.joined(), np.uint8), minlength=256)
    _add_disputed_words(excerpt, ((evidence.counts > 0) > (seen > 0)).nonzero()[0], candidates)
    return _decide(candidates, excerpt, evidence, priors, signatures)


def guess_language(utf8: bytes, priors: Priors) -> str | None:
    """The language of a text whose encoding is known."""
    excerpt = Excerpt(utf8, utf8)
    joined, context = excerpt.joined(), excerpt.context()
    if not joined and not context:
        return None
    words = joined.decode("utf-8", "ignore").split("\0")[:-1]
    joint = weigh(words, context, np.ones((1, len(priors.language_shares))), priors).joint
    return language_of(joint[0], len(joined) + sum(map(len, context)))
