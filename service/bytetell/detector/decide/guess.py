"""The guess among code pages: the reading that looks most like real text."""

from operator import itemgetter

import numpy as np

from bytetell.detector.decide import ebcdic
from bytetell.detector.decide.decision import Decision
from bytetell.detector.decide.excerpt import MOST_WORDS, Excerpt
from bytetell.detector.decide.fit import POOR_FIT, chance_of_unknown
from bytetell.detector.decide.priors import Priors, reading_of
from bytetell.detector.decide.shortlist import shortlist
from bytetell.detector.decide.supersets import variant_for_words, variants_for_all
from bytetell.detector.decide.weighing import weigh
from bytetell.detector.evidence import Evidence
from bytetell.detector.utf8 import without_utf8_lines
from bytetell.encodings.catalogue import UTF8, Encoding
from bytetell.encodings.equivalence import differing, same_text
from bytetell.encodings.languages import LANGUAGES

Candidates = dict[Encoding, int]  # each with the set of encodings that give its text

_WORDS_A_RIVAL = 2  # added for the bytes on which it differs from the leader
_MOST_DISPUTED_WORDS = 16
_LEAST_ALTERNATIVE = 0.00005
_ANY_LANGUAGE = np.ones((1, len(LANGUAGES)))
_PERCENT = ord("%")  # the one ASCII byte that a single-byte page (IBM864) reads differently


def _unseen(excerpt: Excerpt, values: list[int]) -> bytes:
    return bytes(values).translate(None, excerpt.joined)


def _add_disputed_words(excerpt: Excerpt, values: list[int], candidates: Candidates) -> None:
    """Close relatives differ in a few bytes, which the excerpt may have missed."""
    leader, *rivals = candidates
    if rivals and leader.has_table and (unseen := _unseen(excerpt, values)):
        wanted = set()
        for rival in rivals:
            if rival.has_table:
                wanted.update(differing(leader, rival, unseen)[:_WORDS_A_RIVAL])
        excerpt.add_words_with(wanted, _MOST_DISPUTED_WORDS)


def _decide(candidates: Candidates, excerpt: Excerpt, evidence: Evidence, priors: Priors) -> Decision:
    readings, text, weights = [], "", b""
    for encoding, same in candidates.items():
        readings.append(reading := reading_of(priors, same))
        weights += reading.weights
        text += encoding.read(excerpt.joined)
    by_language = np.ndarray((len(readings), len(LANGUAGES)), np.float64, weights)
    chances, best, nats, language = weigh(text.split("\0")[:-1], excerpt, by_language, priors)
    equivalents, winner, _ = readings.pop(best)
    unknown = chance_of_unknown(
        nats, excerpt, not winner.has_table, winner is UTF8 or winner in priors.preferred
    )
    scale = (1 - unknown) / (sum(chances) or 1.0)
    confidence = chances.pop(best) * scale
    alternatives = [
        (reading.named, chance * scale)
        for reading, chance in zip(readings, chances, strict=True)
        if chance * scale > _LEAST_ALTERNATIVE or priors.options.explain
    ]
    alternatives.sort(key=itemgetter(1), reverse=True)
    if winner.kind == "multi":
        equivalents = variants_for_all(winner, evidence, priors)
        winner = priors.named(equivalents)
    fits_poorly = unknown > POOR_FIT
    language = None if fits_poorly else language
    return Decision(
        winner, confidence, "statistics", equivalents, alternatives, language, fits_poorly, excerpt.joined
    )


def guess_code_page(evidence: Evidence, priors: Priors, with_utf8: bool) -> Decision | None:
    """None if the options allow no code page."""
    body = without_utf8_lines(evidence.body) if not with_utf8 and evidence.utf8_line() else evidence.body
    excerpt = Excerpt(body, body, evidence.high_bytes if body is evidence.body else 0)
    if excerpt.count < MOST_WORDS and not excerpt.has_every_word:  # a repeated value took the probes
        excerpt.add_words_with(_unseen(excerpt, evidence.high_values), MOST_WORDS - excerpt.count)
    values = [*evidence.high_values, _PERCENT] if evidence.count_list[_PERCENT] else evidence.high_values
    listed = shortlist(excerpt, values, priors)
    if listed and not excerpt.has_every_word:
        _add_disputed_words(excerpt, evidence.high_values, listed)
    candidates = {}
    for encoding, same in listed.items():
        if encoding.has_table:
            candidates[encoding] = same
        else:
            variant = variant_for_words(encoding, excerpt.joined, priors)
            candidates[variant] = variant.bit
    if with_utf8:
        candidates[UTF8] = UTF8.bit
    return _decide(candidates, excerpt, evidence, priors) if candidates else None


def guess_ebcdic_page(evidence: Evidence, priors: Priors) -> Decision | None:
    """None if the options allow no such page."""
    values = evidence.values
    only_ebcdic = sum(page.bit for page in ebcdic.PAGES)
    candidates: Candidates = {}
    for page in filter(priors.options.allows, ebcdic.PAGES):
        if (same := same_text(page, values) & only_ebcdic) not in candidates.values():
            candidates[page] = same
    if not candidates:
        return None
    excerpt = ebcdic.excerpt_of(evidence.body)
    _add_disputed_words(excerpt, values, candidates)
    return _decide(candidates, excerpt, evidence, priors)


def guess_language(utf8: bytes, priors: Priors) -> str | None:
    """The language of a text whose encoding is known."""
    excerpt = Excerpt(utf8, utf8)
    words = excerpt.joined.decode("utf-8", "ignore").split("\0")[:-1]
    return weigh(words, excerpt, _ANY_LANGUAGE, priors).language
