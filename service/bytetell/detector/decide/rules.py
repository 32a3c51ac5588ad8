"""Picks the winner. Nothing after `decide` re-ranks."""

from dataclasses import replace

from bytetell.detector.decide import layout
from bytetell.detector.decide.decision import Decision
from bytetell.detector.decide.ebcdic import may_be_ebcdic
from bytetell.detector.decide.escapes import decide_escaped
from bytetell.detector.decide.guess import guess_code_page, guess_language
from bytetell.detector.decide.priors import Priors, priors_for, reading_of
from bytetell.detector.evidence import Evidence
from bytetell.detector.sniff.declarations import Declaration
from bytetell.detector.sniff.signatures import binary_format
from bytetell.encodings.catalogue import ASCII, ASCII_BYTES, UNASSIGNED, UTF8, Encoding
from bytetell.encodings.equivalence import same_text
from bytetell.errors import Error
from bytetell.options import Options
from bytetell.verdict import Basis

# Damaged UTF-8 is beyond doubt with this many good sequences to each bad one, or, where they are merely
# the majority, with too many different bytes for a repeated accident.
_CLEAR_MAJORITY, _VARIED_BYTES = 3, 12
_DOUBT_IF_HALF_DAMAGED = 0.3
_DOUBT_AT_CONTROL_LIMIT = 0.4
_ONE_SEQUENCE = 4  # most bytes
_LANGUAGE_SAMPLE = 8192
# Below this share of controls, UTF-16 and UTF-32 are only tried if nothing else fits.
_SUSPICIOUS_CONTROLS = 1 / 200


def decide(evidence: Evidence, options: Options, declarations: list[Declaration]) -> Decision:
    if options.encoding:
        return Decision(options.encoding, 1.0, "declaration", [options.encoding])
    if not evidence.marks and (known := binary_format(evidence.body)):
        return Decision(None, 1.0, "structure", format=known)
    marked = evidence.marks.encoding if evidence.marks else None
    declared = tuple([d.encoding for d in declarations if d.encoding])
    ruled_out = evidence.ruled_out()
    narrowed = replace(options, exclude=options.exclude | ruled_out) if ruled_out else options
    priors = priors_for(
        narrowed, marked, declared, evidence.count_list[13] > 0 and not evidence.count_list[10]
    )
    decision = _by_layout(evidence, priors, marked)
    is_limited = options.include or options.exclude
    if is_limited and decision.encoding and not _is_acceptable(decision.encoding, evidence, options):
        raise Error(
            "no_candidate", "None of the encodings that `include` and `exclude` allow can read this input."
        )
    if decision.encoding:
        if decision.basis != "statistics":
            decision.language = guess_language(_as_utf8(evidence, decision.encoding), priors)
        if decision.encoding is marked:
            decision.basis, decision.equivalents = "bom", [marked]
        elif decision.encoding in declared and decision.basis == "statistics":
            decision.basis = "declaration"
    return decision


def _as_utf8(evidence: Evidence, encoding: Encoding) -> bytes:
    if encoding.kind not in ("wide", "escape"):
        return evidence.body
    return encoding.decode(evidence.body[:_LANGUAGE_SAMPLE]).encode("utf-8", "ignore")


def _is_acceptable(encoding: Encoding, evidence: Evidence, options: Options) -> bool:
    """Where the candidates are limited, the best of them may still be unable to read the bytes."""
    if not options.allows(encoding):
        return False
    if encoding.has_table:
        bad = int(evidence.counts[[character == UNASSIGNED for character in encoding.table]].sum())
    else:
        bad = evidence.errors(encoding) + len(evidence.tally(encoding).cut) * evidence.complete
    return encoding.kind not in ("single", "multi", "utf8") or 2 * bad <= evidence.high_bytes


def _by_layout(evidence: Evidence, priors: Priors, marked: Encoding | None) -> Decision:
    if marked and not evidence.body:
        return Decision(marked, 1.0, "bom")
    zeros = evidence.count_list[0]
    if not evidence.high_bytes and not zeros and (escaped := decide_escaped(evidence, priors)):
        return escaped  # before the controls are counted: ISO-2022-KR is full of them
    marked_wide = marked if marked and marked.kind == "wide" else None
    if (zeros or marked_wide) and (wide := layout.plainly_wide(evidence, marked_wide)):
        return wide
    controls, share = layout.count_controls(evidence)
    most_controls = layout.MOST_CONTROLS_AFTER_MARK if marked and not marked_wide else layout.MOST_CONTROLS
    bytewise = None
    if share < most_controls:
        # Where the options leave no reading, another layout must still beat the one that they ruled out.
        bytewise = _bytewise(evidence, priors) or _bytewise(
            evidence, priors_for(Options(exclude=evidence.ruled_out()), marked, (), False)
        )
    with_ebcdic = priors.hints_at_layout or may_be_ebcdic(evidence)
    is_suspicious = controls > _SUSPICIOUS_CONTROLS * evidence.size
    if bytewise and not (with_ebcdic or is_suspicious or bytewise.fits_poorly):
        return bytewise
    decision = layout.contest(evidence, priors, bytewise, with_ebcdic)
    if not decision.encoding:
        # Just past the limit on controls, it may well be text after all.
        decision.confidence *= 1 - _DOUBT_AT_CONTROL_LIMIT * (most_controls / share) ** 3
    return decision


def _bytewise(evidence: Evidence, priors: Priors) -> Decision | None:
    if not evidence.high_bytes:
        return _ascii(evidence, priors)
    marked = evidence.marks and evidence.marks.encoding
    if (
        marked in priors.preferred
        and marked.unit == 1
        and evidence.can_tally(marked)
        and not evidence.errors(marked)
    ):
        return Decision(marked, 1.0, "bom")
    with_utf8 = False
    if evidence.may_be_utf8() or (UTF8 in priors.preferred and evidence.can_tally(UTF8)):
        bad = evidence.errors(UTF8)
        good = evidence.tally(UTF8).beyond_ascii - bad
        if not good and not bad and not evidence.complete:  # only a character's start, cut by the sample
            return _ascii(evidence, priors)
        if priors.options.allows(UTF8):
            if good > bad and _is_plainly_utf8(evidence, good, bad):
                return Decision(UTF8, 1 - _DOUBT_IF_HALF_DAMAGED * (bad / good) ** 2, "structure", [UTF8])
            is_mixed = bad and evidence.utf8_line()
            with_utf8 = (good > 0 and not is_mixed) or UTF8 in priors.preferred
    decision = guess_code_page(evidence, priors, with_utf8)
    if decision and decision.encoding is UTF8:
        decision.basis, decision.fits_poorly = "structure", False
    return decision


def _is_plainly_utf8(evidence: Evidence, good: int, bad: int) -> bool:
    different_bytes = len(evidence.high_values)
    if bad:
        return good >= _CLEAR_MAJORITY * bad or different_bytes >= _VARIED_BYTES or bool(evidence.utf8_line())
    if different_bytes > _ONE_SEQUENCE or (evidence.tally(UTF8).cut and not evidence.complete):
        return True
    # One character may be an accident: `KSIĘŻYK` in ISO 8859-2. So may its repeats down a column, but not
    # if it is a Western one, has three bytes, or stands in runs.
    found = set(evidence.body.translate(None, ASCII_BYTES).decode("utf-8", "ignore"))
    if good == 1 or len(found) != 1:
        return good > 1
    [character] = found
    return not "\u0100" <= character <= "\u07ff" or character.encode() * 2 in evidence.body


def _ascii(evidence: Evidence, priors: Priors) -> Decision | None:
    same = reading_of(
        priors, same_text(ASCII, [value for value in evidence.values if value < 0x80])
    ).encodings
    if not same:
        return None
    hinted = [e for e in priors.preferred if e in same]
    is_fallback = (
        bool(hinted) and hinted[0] is priors.options.fallback and priors.preferred.count(hinted[0]) == 1
    )
    basis: Basis
    if hinted and not is_fallback:
        encoding, basis = hinted[0], "declaration"
    elif evidence.complete:
        encoding, basis = same[0], "structure"
    else:
        encoding, basis = priors.named(same), "default"
    return Decision(encoding, 1.0, basis, [encoding] if evidence.high_bytes else same)
