"""Describes a decision as a Verdict."""

from functools import lru_cache

from bytetell.detector.decide.decision import Decision, Garbling, PartFound, rounded
from bytetell.detector.decide.opening import Opening
from bytetell.detector.describe.notes import FEW_HIGH_BYTES, binary_notes, misleading_note, text_notes
from bytetell.detector.describe.vendor import names_and_note
from bytetell.detector.facts import Facts
from bytetell.detector.sniff.declarations import Declaration
from bytetell.encodings.catalogue import WINDOWS_1252, Encoding
from bytetell.kernel import scan
from bytetell.options import Options
from bytetell.verdict import (
    Alternative,
    Bom,
    Declared,
    Explanation,
    Garbled,
    LineEndings,
    Part,
    Sample,
    Text,
    Verdict,
)

WEAK_BELOW = 0.9  # the contract's
_MOST_ALTERNATIVES = 5
_NOT_IN_LATIN_1 = bytes(range(0x80, 0xA0))


def empty_verdict(options: Options) -> Verdict:
    explanation = Explanation(("The input has no bytes.",), (None,), (), (), ()) if options.explain else None
    return Verdict(
        "empty", None, None, None, 1.0, False, "structure", None, (), (), None, None, None, (),
        Sample(0, True), None, explanation,
    )  # fmt: skip


def _claim(declaration: Declaration, decision: Decision) -> Declared:
    winner, claimed, label = decision.encoding, declaration.encoding, declaration.label
    if winner and claimed and winner.kind == claimed.kind == "wide" and not label.lower().endswith("e"):
        is_honoured = winner.unit == claimed.unit  # `UTF-16` leaves the byte order open
    else:
        is_honoured = claimed in decision.equivalents or any(
            claimed is p.encoding for p in decision.parts if declaration.source == "mail"
        )
    return Declared(declaration.source, label, claimed.name if claimed else None, is_honoured)


def _part(part: PartFound) -> Part:
    encoding = part.encoding
    return Part(encoding.name, encoding.names, rounded(part.confidence), part.size, part.offset, part.lines)


def _garbled(garbling: Garbling) -> Garbled:
    read_as = tuple(encoding.name for encoding in garbling.read_as)
    return Garbled(garbling.written_in.name, read_as, rounded(garbling.confidence))


@lru_cache(maxsize=256)
def _other_names(equivalents: tuple[Encoding, ...], encoding: Encoding | None) -> tuple[str, ...]:
    return tuple(each.name for each in equivalents if each is not encoding)


def describe(facts: Facts, decision: Decision, opening: Opening, early: Decision | None) -> Verdict:
    """`early` is the decision on the sample alone, where a full scan went beyond it."""
    encoding, marks, basis, options = decision.encoding, facts.marks, decision.basis, opening.priors.options
    confidence, counts = rounded(decision.confidence), facts.counts
    declarations = (
        opening.declarations_in(encoding) if encoding else opening.declarations if decision.format else []
    )
    claims = [_claim(declaration, decision) for declaration in declarations]
    label = names = text = None
    if encoding:
        tally = facts.total(encoding)
        found = tally.count
        text = Text(
            tally.ended_lines + (tally.open_line > 0), tally.characters, tally.longest, counts.high_bytes,
            found(scan.TAB), found(scan.FORM_FEED),
            LineEndings(found(scan.LF), found(scan.CRLF), found(scan.CR)),
        )  # fmt: skip
        is_also_latin1 = encoding is WINDOWS_1252 and not counts.count(_NOT_IN_LATIN_1)
        label = "Windows-1252 or ISO 8859-1" if is_also_latin1 else encoding.label
        notes = text_notes(facts, decision, encoding, claims, opening.escaped_text)
        names, vendor_note = names_and_note(facts, encoding)
        notes += [vendor_note] if vendor_note else []
        names = (
            encoding.names_with_mark() if marks and marks.encoding is encoding and not vendor_note else names
        )
    else:
        notes = binary_notes(facts, decision)
    if early and (misleading := misleading_note(facts, early, decision)):
        notes.insert(0, misleading)
    explanation = None
    if options.explain:
        from bytetell.detector.describe.explanation import explain

        explanation = explain(facts, decision, claims, notes, options)
    is_thin = basis == "statistics" and counts.high_bytes < FEW_HIGH_BYTES
    return Verdict(
        kind="text" if encoding else "binary",
        encoding=encoding.name if encoding else None,
        label=label,
        names=names,
        confidence=confidence,
        weak=is_thin or confidence < WEAK_BELOW or basis == "default",
        basis=basis,
        language=decision.language,
        equivalents=_other_names(decision.equivalents, encoding),
        alternatives=tuple(
            [
                Alternative(rival.name, shown)
                for rival, chance in decision.alternatives[:_MOST_ALTERNATIVES]
                if (shown := rounded(chance)) and options.allows(rival)
            ]
        ),
        bom=Bom(marks.encoding.name, marks.repeats, marks.length) if marks else None,
        declared=max(claims, key=lambda claim: claim.honoured) if claims else None,
        format=decision.format,
        notes=tuple(notes),
        sample=Sample(facts.size, facts.complete),
        text=text,
        explanation=explanation,
        media_type=opening.media_type,
        parts=tuple(map(_part, decision.parts)) if len(decision.parts) > 1 else (),
        garbled=_garbled(decision.garblings[0]) if decision.garblings else None,
    )
