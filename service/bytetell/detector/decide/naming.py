"""Which encodings read an input alike, which of them to name, and on what basis."""

from bytetell.detector.decide.priors import Priors
from bytetell.detector.facts import Facts
from bytetell.encodings.catalogue import BY_NAME, Encoding
from bytetell.encodings.equivalence import members, same_text
from bytetell.kernel import scan
from bytetell.verdict import Basis

_GBK, _GB18030 = BY_NAME["GBK"], BY_NAME["gb18030"]
SUPERSETS = {_GBK: _GB18030, BY_NAME["Big5"]: BY_NAME["Big5-HKSCS"]}
_TELLING_ASCII = b"%\\~"  # the only ASCII bytes that some ASCII-based encoding reads otherwise
ASCII_BASED = sum(e.bit for e in BY_NAME.values() if e.kind in ("utf8", "single", "multi"))


def basis_of(encoding: Encoding, otherwise: Basis, priors: Priors) -> Basis:
    if priors.options.encoding:
        return "declaration"
    if encoding is priors.hints.marked:
        return "bom"
    return (
        "declaration"
        if otherwise == "statistics" and encoding in priors.hints.declared + priors.hints.suggested
        else otherwise
    )


def equivalents_of(encoding: Encoding, values: bytes, facts: Facts, priors: Priors) -> tuple[Encoding, ...]:
    """The allowed encodings that read the input as this one does. `values` are its bytes above 7F."""
    if encoding.kind == "ebcdic":
        return members(same_text(encoding, facts.counts.present()) & priors.allowed) or (encoding,)
    if encoding.kind == "single":
        values += facts.counts.among(_TELLING_ASCII)
        return members(same_text(encoding, values) & priors.allowed & ASCII_BASED) or (encoding,)
    if encoding in (_GBK, _GB18030) and priors.options.allows(_GBK) and priors.options.allows(_GB18030):
        tally = facts.total(_GBK)
        if not tally.kinds & (1 << scan.ERROR | 1 << scan.VENDOR_CHARACTER) and not tally.pending:
            return _GBK, _GB18030
    return (encoding,)


def wide_enough(encoding: Encoding, facts: Facts, priors: Priors) -> Encoding:
    """Its superset, if only that can read all of the input. The search sees only the start of a long word."""
    superset = SUPERSETS.get(encoding)
    if superset and priors.options.allows(superset) and facts.total(encoding).count(scan.ERROR):
        return encoding if facts.total(superset).count(scan.ERROR) else superset
    return encoding


def named(encoding: Encoding, values: bytes, facts: Facts, priors: Priors) -> Encoding:
    return priors.named(equivalents_of(encoding, values, facts, priors))
