"""Notes describe the winner, and decide nothing."""

from collections.abc import Iterator
from functools import cache

from bytetell.detector.catalogue import UNASSIGNED, UTF8, Encoding
from bytetell.detector.decision import Decision
from bytetell.detector.evidence import Evidence
from bytetell.detector.tally import Finding, Place, Tally
from bytetell.verdict import Declared, Note, NoteCode, Severity

FEW_HIGH_BYTES = 20

_ENDINGS: dict[Finding, str] = {"lf": "LF", "crlf": "CR LF", "cr": "CR"}
_ASCII_ONLY = Note("ascii_only", "info", "Every byte is ASCII, so UTF-8 and most code pages read it alike.")
_ASCII_PREFIX = Note(
    "ascii_prefix",
    "warning",
    "The sample is all ASCII, and the rest is unseen. Scan in full to know the encoding.",
)
_POOR_FIT = Note(
    "poor_fit", "warning", "Even the best reading looks little like a known language. Check the text by eye."
)
_EBCDIC = Note(
    "ebcdic_suspected", "warning",
    "This looks like mainframe text. Records may have a fixed length and packed numbers, which decoding would spoil.",
)  # fmt: skip
_EXCEL = Note("excel_unreadable", "info", "Excel does not open UTF-16BE. Convert it to UTF-8 first.")
_GB18030 = Note(
    "gb18030_mark", "info", "Starts with GB18030's byte order mark. Skip it, and do not read as GBK.", 1, 0, 1
)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _note(code: NoteCode, severity: Severity, message: str, count: int | None, place: Place) -> Note:
    return Note(code, severity, message, count, place.offset, place.line)


@cache
def _special_bytes(encoding: Encoding) -> tuple[frozenset[int], frozenset[int]]:
    """The bytes that have no character, and those that draw boxes. ISO 8859 leaves 80 to 9F to controls."""
    table = list(enumerate(encoding.table))
    is_iso = encoding.kind == "single"
    unassigned = frozenset(byte for byte, c in table if c == UNASSIGNED or (is_iso and "\x80" <= c <= "\x9f"))
    return unassigned, frozenset(byte for byte, character in table if "─" <= character <= "■")


def mark_notes(evidence: Evidence, encoding: Encoding | None) -> Iterator[Note]:
    if not (marks := evidence.marks):
        return
    if marks.encoding is not encoding:
        message = f"Starts with the mark of {marks.encoding.name}, but the rest is not in it. Skip the mark."
        yield Note("bom_mismatch", "warning", message, marks.repeats, 0, 1)
    elif encoding.name == "gb18030":
        yield _GB18030
    if marks.repeats > 1:
        message = f"Starts with {marks.repeats:,} byte order marks, and decoders drop one at most. Skip {marks.length:,} bytes."
        yield Note("repeated_bom", "warning", message, marks.repeats, marks.length // marks.repeats, 1)


def _declaration_notes(declared: list[Declared], encoding: Encoding) -> Iterator[Note]:
    for claim in declared:
        who = "The transport" if claim.source == "transport" else "The input"
        if not claim.encoding:
            yield Note(
                "declaration_unknown",
                "warning",
                f"{who} declares {claim.label!r}, which names no known encoding.",
            )
        elif not claim.honoured:
            message = f"{who} declares {claim.encoding}, but the bytes read as {encoding.name}. Ignore or correct the declaration."
            yield Note("declaration_mismatch", "warning", message)


def _code_page_notes(evidence: Evidence, decision: Decision, encoding: Encoding) -> Iterator[Note]:
    unassigned, boxes = _special_bytes(encoding)
    present = evidence.high_values if encoding.kind == "single" else evidence.values
    if found := sorted(unassigned.intersection(present)):
        count = evidence.count_of(found)
        message = f"{encoding.name} has no character for {counted(count, 'byte')} ({bytes(found[:8]).hex(' ').upper()}). The guess may be wrong."
        yield _note("unassigned_bytes", "warning", message, count, evidence.first_of(found, encoding))
    if boxes and (found := sorted(boxes.intersection(present))):
        count = evidence.count_of(found)
        if 2 * count > evidence.high_bytes and decision.basis == "statistics":
            message = "Most bytes above 7F draw boxes, lines or blocks, as in DOS."
            yield _note("box_drawing", "info", message, count, evidence.first_of(found, encoding))
    if encoding.kind == "ebcdic":
        yield _EBCDIC
    elif place := evidence.utf8_line():
        message = f"Some lines are UTF-8, which {encoding.name} garbles. Convert with errors=repair."
        yield _note("partly_utf8", "warning", message, None, place)


def _decoding_notes(evidence: Evidence, tally: Tally, encoding: Encoding) -> Iterator[Note]:
    counts = tally.counts
    if (count := counts.get("error")) and encoding is UTF8:
        message = f"UTF-8, but for {counted(count, 'place')} with damaged or mixed-in bytes. Convert with errors=repair."
        yield _note("mostly_utf8", "warning", message, count, tally.place("error"))
    elif count:
        message = f"{encoding.name} cannot read the bytes in {counted(count, 'place')}. The file is damaged, or the guess is wrong."
        yield _note("invalid_sequences", "warning", message, count, tally.place("error"))
    if tally.cut and evidence.complete:
        place = Place(evidence.size - len(tally.cut), tally.ended_lines + 1)
        yield _note(
            "cut_character",
            "warning",
            "The input ends inside a character. It was probably cut short.",
            1,
            place,
        )
    if count := counts.get("mark"):
        message = f"{counted(count, 'byte order mark')} inside the text, as when files are joined. Remove U+FEFF after decoding."
        yield _note("inner_bom", "warning", message, count, tally.place("mark"))
    if count := counts.get("garbled"):
        message = "Holds UTF-8 that was misread and saved again, such as Ã© for é. Mend it where it was made."
        yield _note("double_encoded", "warning", message, count, tally.place("garbled"))
    if count := counts.get("replacement"):
        message = f"Holds {counted(count, 'replacement character')} (U+FFFD). That text was lost before this file was written."
        yield _note("replacement_characters", "warning", message, count, tally.place("replacement"))


def _line_notes(evidence: Evidence, tally: Tally, encoding: Encoding) -> Iterator[Note]:
    counts, last_line = tally.counts, tally.ended_lines + 1
    endings = [ending for ending in _ENDINGS if ending in counts]
    if len(endings) > 1:
        commonest = max(endings, key=counts.__getitem__)
        count = tally.ended_lines - counts[commonest]
        message = f"Most lines end in {_ENDINGS[commonest]}, and {count:,} otherwise."
        place = min(tally.place(ending) for ending in endings if ending != commonest)
        yield _note("mixed_line_endings", "warning", message, count, place)
    if count := counts.get("control"):
        message = f"Holds {counted(count, 'control character')}, which some parsers refuse or stop at."
        yield _note("control_characters", "warning", message, count, tally.place("control"))
    if not evidence.complete:
        return
    text_end = Place(evidence.size - tally.padding_bytes, last_line)
    if tally.open_line:
        yield _note("no_final_newline", "info", "The last line has no line ending.", None, text_end)
    if count := tally.trailing_eof_marks:
        yield _note(
            "eof_mark",
            "info",
            "Ends with Ctrl-Z, the end-of-file mark of DOS. Strip it before parsing.",
            count,
            text_end,
        )
    if count := tally.trailing_zeros:
        yield _note(
            "zero_padding",
            "info",
            f"Ends with {counted(count, 'NUL')} of padding. Strip them before parsing.",
            count,
            text_end,
        )


def text_notes(
    evidence: Evidence, decision: Decision, encoding: Encoding, declared: list[Declared]
) -> list[Note]:
    tally = evidence.tally(encoding)
    notes = [*mark_notes(evidence, encoding)] if evidence.marks else []
    if declared:
        notes += _declaration_notes(declared, encoding)
    highs = evidence.high_values
    if encoding.has_table:
        notes += _code_page_notes(evidence, decision, encoding)
    else:
        notes += _decoding_notes(evidence, tally, encoding)
    if decision.fits_poorly:
        notes.append(_POOR_FIT)
    if encoding.kind in ("utf8", "single", "multi"):
        if decision.basis == "statistics" and (count := evidence.high_bytes) < FEW_HIGH_BYTES:
            message = f"Only {counted(count, 'byte')} {'is' if count == 1 else 'are'} above 7F."
            notes.append(_note("few_high_bytes", "info", message, count, evidence.first_of(highs, encoding)))
        elif (not highs or decision.basis == "default") and not evidence.marks:
            notes.append(_ASCII_ONLY if evidence.complete else _ASCII_PREFIX)
    elif encoding.name == "UTF-16BE":
        notes.append(_EXCEL)
    notes += _line_notes(evidence, tally, encoding)
    return notes
