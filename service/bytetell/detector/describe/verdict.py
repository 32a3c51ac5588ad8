"""Describes a decision as a Verdict."""

import numpy as np

from bytetell.detector.decide.decision import Decision
from bytetell.detector.describe.explanation import build_explanation
from bytetell.detector.describe.notes import FEW_HIGH_BYTES, mark_notes, text_notes
from bytetell.detector.describe.reasons import Reason, reasons_for
from bytetell.detector.evidence import SAMPLE_SIZE, Evidence
from bytetell.detector.sniff.declarations import Declaration, find_declaration
from bytetell.encodings.catalogue import WINDOWS_1252, Encoding
from bytetell.options import Options
from bytetell.verdict import Alternative, Bom, Declared, Explanation, LineEndings, Note, Sample, Text, Verdict

_WEAK_BELOW = 0.9
_MOST_ALTERNATIVES = 5
_PREVIEWS = 4
_DECLARATION_REACH = 4096


def _rounded(chance: float) -> float:
    return round(chance * 10_000) / 10_000  # several times quicker than rounding to digits


def _reasons_alone(reasons: list[Reason]) -> Explanation:
    return build_explanation(b"", [], reasons, np.zeros(256, np.intp))


def empty_verdict(options: Options) -> Verdict:
    explanation = _reasons_alone([("The input has no bytes.", None)]) if options.explain else None
    return Verdict(
        "empty", None, None, None, 1.0, False, "structure", None, (), (), None, None, None, (),
        Sample(0, True), None, explanation,
    )  # fmt: skip


def _claims(evidence: Evidence, decision: Decision, declarations: list[Declaration]) -> list[Declared]:
    winner = decision.encoding
    if winner and winner.kind == "wide":
        # Only now can its declaration be read. HTML and JSON have no way to name these encodings.
        inner = find_declaration(winner.decode(evidence.body[:_DECLARATION_REACH]).encode())
        declarations = [d for d in declarations if d.source == "transport"]
        declarations += [inner] if inner and inner.source == "xml" else []

    def is_honoured(claimed: Encoding | None, label: str) -> bool:
        if winner and claimed and winner.kind == claimed.kind == "wide" and not label.lower().endswith("e"):
            return winner.unit == claimed.unit  # `UTF-16` leaves the byte order open
        return claimed in decision.equivalents

    return [
        Declared(d.source, d.label, d.encoding.name if d.encoding else None, is_honoured(d.encoding, d.label))
        for d in declarations
    ]


def _explain(evidence: Evidence, decision: Decision, claims: list[Declared], options: Options) -> Explanation:
    reasons = list(reasons_for(evidence, decision, claims, options))
    if not decision.encoding:
        return _reasons_alone(reasons)
    body = evidence.body[
        : min(SAMPLE_SIZE, evidence.size - evidence.tally(decision.encoding).padding_bytes) - evidence.start
    ]
    rivals = [(e, _rounded(p)) for e, p in decision.alternatives if e.unit == decision.encoding.unit]
    candidates = [(decision.encoding, _rounded(decision.confidence)), *rivals]
    # People expect to see the page that they would have assumed, however badly it did.
    usual = options.fallback or WINDOWS_1252
    shown = {encoding.decode(body) for encoding, _ in candidates[:_PREVIEWS]}
    if decision.basis == "statistics" and options.allows(usual) and usual.decode(body) not in shown:
        candidates.insert(_PREVIEWS - 1, (usual, dict(rivals).get(usual, 0.0)))
    return build_explanation(body, candidates[:_PREVIEWS], reasons, evidence.counts, evidence.passages)


def report(
    evidence: Evidence,
    decision: Decision,
    declarations: list[Declaration],
    options: Options,
    extra: list[Note],
) -> Verdict:
    encoding, marks, basis = decision.encoding, evidence.marks, decision.basis
    confidence = _rounded(decision.confidence)
    claims = (
        _claims(evidence, decision, declarations)
        if encoding and (declarations or encoding.kind == "wide")
        else []
    )
    label = names = text = None
    if encoding:
        tally = evidence.tally(encoding)
        found = tally.counts.get
        text = Text(
            tally.ended_lines + (tally.open_line > 0), tally.characters, tally.longest, evidence.high_bytes,
            tally.tabs, tally.form_feeds, LineEndings(found("lf", 0), found("crlf", 0), found("cr", 0)),
        )  # fmt: skip
        is_also_latin1 = encoding is WINDOWS_1252 and not any(evidence.count_list[0x80:0xA0])
        label = "Windows-1252 or ISO 8859-1" if is_also_latin1 else encoding.label
        names = encoding.names_with_mark() if marks and marks.encoding is encoding else encoding.names
        notes = text_notes(evidence, decision, encoding, claims)
    else:
        notes = list(mark_notes(evidence, None))
    is_thin = basis == "statistics" and evidence.high_bytes < FEW_HIGH_BYTES
    return Verdict(
        kind="text" if encoding else "binary",
        encoding=encoding.name if encoding else None,
        label=label,
        names=names,
        confidence=confidence,
        weak=is_thin or confidence < _WEAK_BELOW or basis == "default",
        basis=basis,
        language=decision.language,
        equivalents=tuple([e.name for e in decision.equivalents if e is not encoding]),
        alternatives=tuple(
            [
                Alternative(rival.name, shown)
                for rival, chance in decision.alternatives[:_MOST_ALTERNATIVES]
                if (shown := _rounded(chance)) and options.allows(rival)
            ]
        ),
        bom=Bom(marks.encoding.name, marks.repeats, marks.length) if marks else None,
        declared=max(claims, key=lambda claim: claim.honoured) if claims else None,
        format=decision.format,
        notes=tuple(extra + notes),
        sample=Sample(evidence.size, evidence.complete),
        text=text,
        explanation=_explain(evidence, decision, claims, options) if options.explain else None,
    )
