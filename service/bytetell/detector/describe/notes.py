"""Which notes apply. They describe the winner, and decide nothing."""

from collections.abc import Iterator
from functools import cache

from bytetell.detector.decide.decision import Decision
from bytetell.detector.describe.note_texts import note
from bytetell.detector.evidence import Evidence
from bytetell.detector.tally import Finding, Place, Tally
from bytetell.encodings.catalogue import ASCII, UNASSIGNED, UTF8, Encoding, draws_boxes
from bytetell.verdict import Declared, Note, NoteCode

FEW_HIGH_BYTES = 20

_START = Place(0, 1)
_ENDINGS: dict[Finding, str] = {"lf": "LF", "crlf": "CR LF", "cr": "CR"}
_FINDINGS: dict[Finding, NoteCode] = {
    "error": "invalid_sequences",
    "mark": "inner_bom",
    "garbled": "double_encoded",
    "replacement": "replacement_characters",
    "control": "control_characters",
}
_LISTED_BYTES = 8


@cache
def _special_bytes(encoding: Encoding) -> tuple[frozenset[int], frozenset[int]]:
    """The bytes that have no character, and those that draw boxes. ISO 8859 leaves 80 to 9F to controls."""
    table = list(enumerate(encoding.table))
    unassigned = {byte for byte, character in table if character == UNASSIGNED}
    unassigned |= {byte for byte, c in table if "\x80" <= c <= "\x9f" and encoding.kind == "single"}
    return frozenset(unassigned), frozenset(byte for byte, character in table if draws_boxes(character))


def mark_notes(evidence: Evidence, encoding: Encoding | None) -> Iterator[Note]:
    if not (marks := evidence.marks):
        return
    if marks.encoding is not encoding:
        yield note("bom_mismatch", marks.encoding.name, count=marks.repeats, place=_START)
    elif encoding.name == "gb18030":
        yield note("gb18030_mark", count=marks.repeats, place=_START)
    if marks.repeats > 1:
        yield note("repeated_bom", marks.length, count=marks.repeats, place=_START)


def _declaration_notes(declared: list[Declared], encoding: Encoding) -> Iterator[Note]:
    for claim in declared:
        who = "transport" if claim.source == "transport" else "input"
        if not claim.encoding:
            yield note("declaration_unknown", who, claim.label)
        elif not claim.honoured:
            yield note("declaration_mismatch", who, claim.encoding, encoding.name)


def _code_page_notes(evidence: Evidence, encoding: Encoding) -> Iterator[Note]:
    unassigned, boxes = _special_bytes(encoding)
    present = evidence.high_values if encoding.kind == "single" else evidence.values
    if found := unassigned.intersection(present):
        listed = bytes(sorted(found)[:_LISTED_BYTES]).hex(" ").upper()
        place = evidence.first_of(found, encoding)
        yield note("unassigned_bytes", encoding.name, listed, count=evidence.count_of(found), place=place)
    if (
        boxes
        and (found := boxes.intersection(present))
        and 2 * (count := evidence.count_of(found)) > evidence.high_bytes
    ):
        yield note("box_drawing", count=count, place=evidence.first_of(found, encoding))
    if encoding.kind == "ebcdic":
        yield note("ebcdic_suspected")
    elif line := evidence.utf8_line():
        yield note("partly_utf8", encoding.name, place=line)


def _tally_notes(tally: Tally, encoding: Encoding) -> Iterator[Note]:
    endings = []
    for finding, count in tally.counts.items():
        if finding in _ENDINGS:
            endings.append(finding)
        elif count:
            code = "mostly_utf8" if finding == "error" and encoding is UTF8 else _FINDINGS[finding]
            yield note(code, encoding.name, count=count, place=tally.place(finding))
    if len(endings) > 1:
        commonest = max(endings, key=tally.counts.__getitem__)
        first = min(tally.place(ending) for ending in endings if ending != commonest)
        others = tally.ended_lines - tally.counts[commonest]
        yield note("mixed_line_endings", _ENDINGS[commonest], count=others, place=first)


def _end_notes(tally: Tally, size: int) -> Iterator[Note]:
    if tally.cut:
        yield note("cut_character", count=1, place=Place(size - len(tally.cut), tally.ended_lines + 1))
    text_end = Place(size - tally.padding_bytes, tally.ended_lines + 1)
    if tally.open_line:
        yield note("no_final_newline", place=text_end)
    if tally.trailing_eof_marks:
        yield note("eof_mark", count=tally.trailing_eof_marks, place=text_end)
    if tally.trailing_zeros:
        yield note("zero_padding", count=tally.trailing_zeros, place=text_end)


def text_notes(
    evidence: Evidence, decision: Decision, encoding: Encoding, declared: list[Declared]
) -> list[Note]:
    tally = evidence.tally(encoding)
    notes = [*mark_notes(evidence, encoding)] if evidence.marks else []
    if declared:
        notes += _declaration_notes(declared, encoding)
    if encoding.has_table:
        notes += _code_page_notes(evidence, encoding)
    if decision.fits_poorly:
        notes.append(note("poor_fit"))
    if encoding.kind in ("utf8", "single", "multi") or ASCII in decision.equivalents:
        if decision.basis == "statistics" and evidence.high_bytes < FEW_HIGH_BYTES:
            first = evidence.first_of(evidence.high_values, encoding)
            notes.append(note("few_high_bytes", count=evidence.high_bytes, place=first))
        elif (not evidence.high_bytes or decision.basis == "default") and not evidence.marks:
            notes.append(note("ascii_only" if evidence.complete else "ascii_prefix"))
    elif encoding.name == "UTF-16BE":
        notes.append(note("excel_unreadable"))
    notes += _tally_notes(tally, encoding)
    if evidence.complete:
        notes += _end_notes(tally, evidence.size)
    return notes
