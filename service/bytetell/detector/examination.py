"""From chunks to verdict: sample, evidence, decision, report."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from bytetell.detector import ebcdic
from bytetell.detector.catalogue import ASCII, Encoding
from bytetell.detector.decision import Decision
from bytetell.detector.declarations import Declaration, find_declaration, transport_declaration
from bytetell.detector.evidence import SAMPLE_SIZE, Evidence
from bytetell.detector.marks import find_marks
from bytetell.detector.note_texts import note
from bytetell.detector.options import Options
from bytetell.detector.priors import SUPERSETS
from bytetell.detector.report import empty_verdict, report
from bytetell.detector.rules import decide
from bytetell.detector.survey import Survey, blocks_of
from bytetell.errors import Error
from bytetell.verdict import Note, Verdict


def examine(chunks: Iterable[bytes], options: Options) -> Verdict:
    """The verdict on an input. Unless the scan is full, no chunk is taken once the sample is known."""
    rest = iter(chunks)
    taken, size = [], 0
    for chunk in rest:
        taken.append(chunk)
        size += len(chunk)
        if size > SAMPLE_SIZE:
            break
    if not size:
        return empty_verdict(options)
    head = b"".join(taken)
    sample = head[:SAMPLE_SIZE]
    marks = find_marks(sample, options.encoding)
    if options.encoding and marks and marks.encoding.kind == "wide":
        options = replace(options, encoding=marks.encoding)  # `utf-16` leaves the byte order to the mark
    evidence = Evidence(sample, marks, size <= SAMPLE_SIZE)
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
    high_bytes_judged = 0
    for block in blocks_of(body, layout):
        survey.add(block)
        survey.drop_hopeless()
        if survey.has_rivals_to_drop() and survey.high_bytes > 2 * high_bytes_judged:
            high_bytes_judged = survey.high_bytes
            survey.drop_all_but(_plausible(survey, options, declarations))
    survey.finish()
    decision = decide(survey, options, declarations)
    return report(survey, decision, declarations, options, _misleading(survey, early, decision))


def _plausible(survey: Survey, options: Options, declarations: list[Declaration]) -> set[Encoding]:
    """The encodings that the evidence so far leaves a chance. Decoding in all of them would be slow."""
    try:
        so_far = decide(survey, options, declarations)
    except Error:
        return set()
    plausible = {e for e, chance in [(so_far.encoding, 1.0), *so_far.alternatives] if e and chance > 1e-4}
    return plausible | {SUPERSETS[encoding] for encoding in plausible if encoding in SUPERSETS}


def _misleading(survey: Survey, early: Decision, final: Decision) -> list[Note]:
    if not early.confidence or early.encoding is final.encoding or early.encoding in final.equivalents:
        return []
    before, after = (d.encoding.name if d.encoding else "binary" for d in (early, final))
    return [
        note(
            "sample_misleading", before, after, place=survey.first_difference(early.encoding, final.encoding)
        )
    ]
