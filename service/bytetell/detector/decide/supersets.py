"""Chooses between a double-byte encoding and the one that extends it."""

from bytetell.detector.decide.priors import SUPERSETS, Priors
from bytetell.detector.evidence import Evidence
from bytetell.encodings.catalogue import BY_NAME, Encoding

_GBK = BY_NAME["GBK"]


def _variant(base: Encoding, errors: int, superset_errors: int, priors: Priors) -> Encoding:
    superset = SUPERSETS[base]
    is_asked_for = priors.named([base, superset]) is superset and superset_errors <= errors
    is_needed = superset_errors < errors or not priors.options.allows(base)
    return superset if (is_asked_for or is_needed) and priors.options.allows(superset) else base


def variant_for_words(encoding: Encoding, words: bytes, priors: Priors) -> Encoding:
    """The encoding, or its superset if that reads the words better or is the one asked for."""
    if superset := SUPERSETS.get(encoding):
        errors = encoding.read(words).count("\ufffd")
        if errors or superset in priors.preferred or not priors.options.allows(encoding):
            return _variant(encoding, errors, superset.read(words).count("\ufffd"), priors)
    return encoding


def variants_for_all(winner: Encoding, evidence: Evidence, priors: Priors) -> list[Encoding]:
    """The winner and its equivalents, now that all of the input is read in it."""
    superset = SUPERSETS.get(winner)
    if not superset or not priors.options.allows(superset):
        return [winner]
    if errors := evidence.errors(winner):
        return [_variant(winner, errors, evidence.errors(superset), priors)]
    # The other supersets map some punctuation differently.
    return [winner, superset] if winner is _GBK and not evidence.tally(winner).cut else [winner]
