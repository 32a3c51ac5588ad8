"""From chunks to verdict: sample, evidence, decision, report."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from bytetell.detector.blocks import blocks_of
from bytetell.detector.decide import ebcdic
from bytetell.detector.decide.decision import Decision
from bytetell.detector.decide.priors import SUPERSETS
from bytetell.detector.decide.rules import decide
from bytetell.detector.describe.note_texts import note
from bytetell.detector.describe.verdict import empty_verdict, report
from bytetell.detector.evidence import SAMPLE_SIZE, Evidence
from bytetell.detector.sniff.declarations import Declaration, find_declaration, transport_declaration
from bytetell.detector.sniff.marks import find_marks
from bytetell.detector.survey import Survey
from bytetell.encodings.catalogue import ASCII, BY_NAME
from bytetell.errors import Error
from bytetell.options import Options
from bytetell.streams import take_head
from bytetell.verdict import Note, Verdict

_EITHER_BYTE_ORDER = BY_NAME["UTF-16LE"], BY_NAME["UTF-32LE"]  # what `utf-16` and `utf-32` resolve to
_FIRST_REVIEW = 256  # high bytes before any encoding is dropped; then again each time they double
_ENOUGH_FOR_SINGLE_BYTE, _ENOUGH_FOR_ANY = 8, 48  # bytes of distinct words
_SETTLED, _HOPELESS = 0.95, 1e-4


def examine(chunks: Iterable[bytes], options: Options) -> Verdict:
    """The verdict on an input. Unless the scan is full, no chunk is taken once the sample is known."""
    rest = iter(chunks)
    head = take_head(rest, SAMPLE_SIZE + 1)
    if not head:
        return empty_verdict(options)
    sample = head[:SAMPLE_SIZE]
    marks = find_marks(sample, options.encoding)
    if marks and options.encoding in _EITHER_BYTE_ORDER and marks.encoding.kind == "wide":
        options = replace(options, encoding=marks.encoding)
    evidence = Evidence(sample, marks, len(head) <= SAMPLE_SIZE)
    declarations = [transport_declaration(options.charset)] if options.charset else []
    if inner := find_declaration(ebcdic.readable_start(evidence.body)):
        declarations.append(inner)
    if evidence.complete or options.scan == "sample":
        return report(evidence, decide(evidence, options, declarations), declarations, options, [])
    return _examine_all(evidence, chain([head[evidence.start :]], rest), options, declarations)


def _examine_all(
    sample: Evidence, body: Iterator[bytes], options: Options, declarations: list[Declaration]
) -> Verdict:
    early = Decision(None, 0.0, "default")
    with suppress(Error):  # the rest may yet suit an allowed encoding
        early = decide(sample, options, declarations)
    layout = early.encoding if early.encoding and early.encoding.kind in ("wide", "ebcdic") else ASCII
    survey = Survey(sample, layout, options.encoding or (ASCII if early.format else None))
    next_review = _FIRST_REVIEW
    for block in blocks_of(body, layout):
        survey.add(block)
        if survey.high_bytes >= next_review and survey.has_rivals_to_drop():
            next_review = 2 * survey.high_bytes
            with suppress(Error):
                _drop_rivals(survey, decide(survey, options, declarations))
    survey.finish()
    decision = decide(survey, options, declarations)
    return report(survey, decision, declarations, options, _misleading(survey, early, decision))


def _drop_rivals(survey: Survey, so_far: Decision) -> None:
    """Decoding in every double-byte encoding is slow, so keep only those that still have a chance."""
    if so_far.words:  # one short word, however often it is repeated, settles nothing
        is_single = so_far.encoding and so_far.encoding.has_table and so_far.confidence > _SETTLED
        if len(so_far.words) < (_ENOUGH_FOR_SINGLE_BYTE if is_single else _ENOUGH_FOR_ANY):
            return
    plausible = {
        e for e, chance in [(so_far.encoding, 1.0), *so_far.alternatives] if e and chance > _HOPELESS
    }
    survey.drop_all_but(plausible | {SUPERSETS[encoding] for encoding in plausible if encoding in SUPERSETS})


def _misleading(survey: Survey, early: Decision, final: Decision) -> list[Note]:
    if not early.confidence or early.encoding is final.encoding or early.encoding in final.equivalents:
        return []
    before, after = (d.encoding.name if d.encoding else "binary" for d in (early, final))
    return [
        note(
            "sample_misleading", before, after, place=survey.first_difference(early.encoding, final.encoding)
        )
    ]
