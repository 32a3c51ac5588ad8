"""Which notes apply. They describe the decision, and decide nothing."""

from collections.abc import Iterator
from functools import cache

from bytetell.detector.decide.decision import Decision
from bytetell.detector.describe.note_texts import note
from bytetell.detector.facts import SAMPLE_SIZE, Facts, Place, place_in
from bytetell.detector.sniff.records import record_length
from bytetell.encodings.catalogue import ASCII, UNASSIGNED, UTF8, Encoding, draws_boxes
from bytetell.encodings.equivalence import differing
from bytetell.kernel import scan
from bytetell.kernel.scan import Tally
from bytetell.verdict import Declared, Note, NoteCode

FEW_HIGH_BYTES = 20  # the contract's

_START = Place(0, 1)
_ENDINGS = {scan.LF: "LF", scan.CRLF: "CR LF", scan.CR: "CR"}
_FINDINGS: dict[int, NoteCode] = {
    scan.ERROR: "invalid_sequences",
    scan.INNER_MARK: "inner_bom",
    scan.WRITTEN_REPLACEMENT: "replacement_characters",
    scan.CONTROL: "control_characters",
    scan.NUL_RUN: "nul_runs",
}
_ANY_FINDING = sum(1 << finding for finding in _FINDINGS)
_ANY_ENDING = sum(1 << ending for ending in _ENDINGS)
_LISTED_BYTES = 8
_WESTERN = ("windows-1252", "ISO-8859-1", "ISO-8859-15")


@cache
def special_bytes(encoding: Encoding) -> tuple[bytes, bytes]:
    """The bytes that have no character, and those that draw boxes. ISO 8859 leaves 80 to 9F to controls."""
    table = list(enumerate(encoding.table))
    is_single = encoding.kind == "single"
    unassigned = bytes(byte for byte, c in table if c == UNASSIGNED or ("\x80" <= c <= "\x9f" and is_single))
    return unassigned, bytes(byte for byte, character in table if draws_boxes(character))


def _mark_notes(facts: Facts, decision: Decision) -> Iterator[Note]:
    if not (marks := facts.marks):
        return
    if marks.encoding is not decision.encoding:
        yield note("bom_mismatch", marks.encoding.name, count=marks.repeats, place=_START)
    elif marks.encoding.name == "gb18030":
        yield note("gb18030_mark", count=marks.repeats, place=_START)
    if marks.repeats > 1:
        yield note("repeated_bom", marks.length, count=marks.repeats, place=_START)


def _declaration_notes(declared: list[Declared], encoding: Encoding) -> Iterator[Note]:
    # JSON only implies UTF-8, so it yields to what the transport says outright.
    is_overruled = any(claim.source == "transport" and claim.honoured for claim in declared)
    for claim in declared:
        who = "transport" if claim.source == "transport" else "input"
        if not claim.encoding:
            yield note("declaration_unknown", who, claim.label)
        elif not claim.honoured and not (is_overruled and claim.source == "json"):
            yield note("declaration_mismatch", who, claim.encoding, encoding.name)


def _code_page_notes(facts: Facts, encoding: Encoding) -> Iterator[Note]:
    unassigned, boxes = special_bytes(encoding)
    counts = facts.counts
    if count := counts.count(unassigned):
        found = sorted(set(unassigned).intersection(counts.present()))
        listed = bytes(found[:_LISTED_BYTES]).hex(" ").upper()
        yield note("unassigned_bytes", encoding.name, listed, count=count, place=facts.first_of(found))
    if 2 * (count := counts.count(boxes)) > counts.high_bytes:
        yield note(
            "box_drawing", count=count, place=facts.first_of(set(boxes).intersection(counts.present()))
        )


def _mixture_notes(facts: Facts, decision: Decision, encoding: Encoding) -> Iterator[Note]:
    parts = decision.parts
    if len(parts) > 1:
        second = sorted(parts, key=lambda part: part.offset)[1]
        names = ", ".join(part.encoding.name for part in parts)
        yield note(
            "mixed_encodings",
            names,
            count=len(parts),
            place=Place(second.offset, second.lines[0][0] if second.lines else 1),
        )
    legacy = [part for part in parts if part.encoding.kind in ("single", "multi") and part.high_bytes]
    if encoding is UTF8 and legacy and not facts.is_exact(UTF8):
        yield note(
            "mostly_utf8",
            count=sum(part.high_bytes for part in legacy),
            place=min(part.first for part in legacy),
        )
    for part in parts:
        if part.encoding is UTF8 and encoding.kind in ("single", "multi"):
            yield note("partly_utf8", encoding.name, place=part.first)


def garbling_notes(decision: Decision) -> Iterator[Note]:
    garblings = decision.garblings
    if garblings:
        commonest, count = garblings[0], sum(garbling.words for garbling in garblings)
        layers = " and then as ".join(encoding.name for encoding in commonest.read_as)
        advice = (
            "Bytes or case were lost too, so export it again."
            if commonest.reading.is_beyond_mending
            else "Convert with ungarble."
        )
        first = min(garbling.first for garbling in garblings)
        yield note(
            "garbled",
            f"{commonest.written_in.name} that was misread as {layers}",
            advice,
            count=count,
            place=first,
        )
    western = [g for g in garblings if g.written_in is UTF8 and g.read_as[0].name in _WESTERN]
    if western:
        yield note("double_encoded", count=sum(g.words for g in western), place=min(g.first for g in western))


def _tally_notes(facts: Facts, tally: Tally, encoding: Encoding, is_mixed: bool) -> Iterator[Note]:
    for finding, code in _FINDINGS.items() if tally.kinds & _ANY_FINDING else ():
        if count := tally.count(finding):
            if finding == scan.ERROR and encoding is UTF8:
                if is_mixed and not facts.is_exact(UTF8):
                    continue  # the parts say it
                code = "mostly_utf8"
            if finding != scan.ERROR or not encoding.has_table:
                yield note(code, encoding.name, count=count, place=Place(*tally.place(finding)))
    if (tally.kinds & _ANY_ENDING).bit_count() > 1:
        endings = sorted(
            [e for e in _ENDINGS if tally.count(e)], key=lambda e: (-tally.count(e), tally.place(e))
        )
        first = Place(*min(map(tally.place, endings[1:])))
        yield note(
            "mixed_line_endings", _ENDINGS[endings[0]], count=sum(map(tally.count, endings[1:])), place=first
        )


def _end_notes(tally: Tally, size: int) -> Iterator[Note]:
    if tally.pending:
        yield note("cut_character", count=1, place=Place(size - len(tally.pending), tally.ended_lines + 1))
    is_padded = tally.trailing_zeros or tally.trailing_eof_marks
    text_end = Place(tally.padding_offset if is_padded else size, tally.ended_lines + 1)
    if tally.open_line:
        yield note("no_final_newline", place=text_end)
    if tally.trailing_eof_marks:
        yield note("eof_mark", count=tally.trailing_eof_marks, place=text_end)
    if tally.trailing_zeros:
        yield note("zero_padding", "Strip that before parsing.", count=tally.trailing_zeros, place=text_end)


def text_notes(
    facts: Facts, decision: Decision, encoding: Encoding, declared: list[Declared], escaped: int | None
) -> list[Note]:
    tally, high_bytes = facts.total(encoding), facts.counts.high_bytes
    notes = [*_mark_notes(facts, decision)] if facts.marks else []
    if declared:
        notes += _declaration_notes(declared, encoding)
    if decision.parts:
        notes += _mixture_notes(facts, decision, encoding)
    if decision.garblings:
        notes += garbling_notes(decision)
    if encoding.has_table:
        notes += _code_page_notes(facts, encoding)
    if encoding.is_ebcdic:
        notes.append(note("ebcdic_suspected"))
    if decision.fits_poorly:
        notes.append(note("poor_fit"))
    if encoding.kind in ("utf8", "single", "multi") or ASCII in decision.equivalents:
        if decision.basis == "statistics" and high_bytes < FEW_HIGH_BYTES:
            notes.append(
                note("few_high_bytes", count=high_bytes, place=facts.first_of(facts.counts.high_values))
            )
        elif (not high_bytes or decision.basis == "default") and not facts.marks and not decision.parts:
            notes.append(note("ascii_only" if facts.complete else "ascii_prefix"))
    elif encoding.name == "UTF-16BE":
        notes.append(note("excel_unreadable"))
    if escaped is not None:
        notes.append(note("escaped_text", place=place_in(facts.sample, Place(facts.start, 1), escaped)))
    notes += _tally_notes(facts, tally, encoding, bool(decision.parts))
    if decision.escapes and (first := decision.escapes.first_replacement):
        plain = tally.count(scan.WRITTEN_REPLACEMENT)
        first = min(first, Place(*tally.place(scan.WRITTEN_REPLACEMENT))) if plain else first
        notes = [each for each in notes if each.code != "replacement_characters"]
        notes.append(note("replacement_characters", count=plain + decision.escapes.replacements, place=first))
    if not tally.ended_lines and (
        encoding.is_ebcdic or not tally.count(scan.CONTROL)
    ):  # a control may end them
        size = facts.size - facts.start if facts.complete else None
        if length := record_length(facts.sample, size, encoding):
            notes.append(note("no_line_ends", count=length))
    if facts.complete:
        notes += _end_notes(tally, facts.size)
    return notes


def binary_notes(facts: Facts, decision: Decision) -> list[Note]:
    notes = list(_mark_notes(facts, decision))
    if decision.is_ebcdic_like:
        notes.append(note("ebcdic_suspected"))
    if decision.padded_text:
        tally = facts.total(ASCII)
        advice = f"Without that, it is probably text in {decision.padded_text.name}."
        notes.append(
            note(
                "zero_padding",
                advice,
                count=tally.trailing_zeros,
                place=Place(tally.padding_offset, tally.ended_lines + 1),
            )
        )
    return notes


def misleading_note(facts: Facts, early: Decision, final: Decision) -> Note | None:
    """Where a full scan changed the answer."""
    if early.encoding is final.encoding or early.encoding in final.equivalents:
        return None
    before, after = (d.encoding.name if d.encoding else "binary" for d in (early, final))
    return note("sample_misleading", before, after, place=_turning_place(facts, early.encoding, final))


def _turning_place(facts: Facts, early: Encoding | None, final: Decision) -> Place | None:
    """The first place beyond the sample that the two read differently."""
    places = [part.first for part in final.parts if part.encoding is final.encoding]
    values: list[int] = list(facts.counts.high_values)
    if not final.encoding:
        places.append(Place(*facts.total(ASCII).place(scan.CONTROL)))
    elif early and early.has_table and final.encoding.has_table:
        values = differing(early, final.encoding, facts.counts.present())
    elif final.encoding.kind == "escape":
        values = list(set(b"\x1b\x0e~+").intersection(facts.counts.present()))
    elif early and facts.is_exact(early) and facts.total(early).count(scan.ERROR):
        places.append(Place(*facts.total(early).place(scan.ERROR)))
    beyond = [
        place
        for place in places or [facts.first_of([value]) for value in values]
        if place.offset >= SAMPLE_SIZE
    ]
    return min(beyond, default=facts.beyond_sample)
