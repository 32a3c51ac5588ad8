"""What each note says. A message names the finding, and then what to do about it."""

from dataclasses import replace
from functools import lru_cache

from bytetell.detector.facts import Place
from bytetell.verdict import Note, NoteCode

_INFO: dict[NoteCode, str] = {
    "ascii_only": "Every byte is ASCII, so UTF-8 and most code pages read it alike.",
    "box_drawing": "Most bytes above 7F draw boxes, lines or blocks, as in DOS.",
    "eof_mark": "Ends with Ctrl-Z, the end-of-file mark of DOS. Strip it before parsing.",
    "excel_unreadable": "Excel does not open UTF-16BE. Convert it to UTF-8 first.",
    "few_high_bytes": "Only {count} byte{s} {are} above 7F.",
    "gb18030_mark": "Starts with GB18030's byte order mark. Skip it, and do not read as GBK.",
    "no_final_newline": "The last line has no line ending.",
    "zero_padding": "Ends with {count:,} NUL{s} of padding. {0}",
    "escaped_text": (
        "The bytes are ASCII, and the real text is escaped in them. Read it with the format's parser."
    ),
    "repaired": "Read {count:,} byte{s} in another encoding: {0}.",
    "ungarbled": "Mended {count:,} garbled word{s}.",
}
_WARNINGS: dict[NoteCode, str] = {
    "ascii_prefix": "The sample is all ASCII, and the rest is unseen. Scan in full to know the encoding.",
    "bom_mismatch": "Starts with the mark of {0}, but the rest is not in it. Skip the mark.",
    "control_characters": "Holds {count:,} control character{s}, which some parsers refuse or stop at.",
    "cut_character": "The input ends inside a character. It was probably cut short.",
    "declaration_mismatch": "The {0} declares {1}, but the bytes read as {2}. Correct the declaration.",
    "declaration_unknown": "The {0} declares {1!r}, which names no known encoding.",
    "double_encoded": (
        "Holds UTF-8 that was misread and saved again, such as Ã© for é. Convert with ungarble."
    ),
    "garbled": "Holds {0}. {1}",
    "lost": "The text is lost in {count:,} place{s}, where the output has U+FFFD.",
    "mixed_encodings": "Has parts in different encodings: {0}. Convert with errors=repair.",
    "no_line_ends": (
        "Has no line endings, and looks like records of {count} bytes. Convert with record_length={count}."
    ),
    "nul_runs": (
        "Holds {count:,} run{s} of NULs, as a crash or a log's rotation leaves. Remove them before parsing."
    ),
    "stale_declaration": ("The output is UTF-8, but {0}. Tell its reader the encoding."),
    "vendor_characters": (
        "Holds {count:,} character{s} of a vendor's extension or variant, which these of `names` refuse or "
        "misread: {0}. Converting reads them."
    ),
    "ebcdic_suspected": (
        "This looks like mainframe text. Records may have a fixed length, and packed numbers, "
        "which decoding would spoil."
    ),
    "inner_bom": (
        "Holds {count:,} byte order mark{s} inside the text, as when files are joined. "
        "Remove U+FEFF after decoding."
    ),
    "invalid_sequences": (
        "{0} cannot read the bytes in {count:,} place{s}. The file is damaged, or the guess is wrong."
    ),
    "mixed_line_endings": "Most lines end in {0}, and {count:,} otherwise.",
    "mostly_utf8": (
        "UTF-8, but for {count:,} place{s} with damaged or mixed-in bytes. Convert with errors=repair."
    ),
    "partly_utf8": "Some lines are UTF-8, which {0} garbles. Convert with errors=repair.",
    "poor_fit": "Even the best reading looks little like a known language. Check the text by eye.",
    "repeated_bom": "Starts with {count:,} byte order marks, and decoders drop one at most. Skip {0} bytes.",
    "replacement_characters": (
        "Holds {count:,} replacement character{s} (U+FFFD). That text was lost before this file was written."
    ),
    "sample_misleading": (
        "The first 64 KB alone read as {0}, but the whole input is {1}. Scan such files in full."
    ),
    "sender_changed": "Its sender has used {0}, but this file is in {1}. Check that the change is meant.",
    "unassigned_bytes": "{0} has no character for {count:,} byte{s} ({1}). The guess may be wrong.",
}


@lru_cache(maxsize=256)
def _message(code: NoteCode, details: tuple[object, ...], count: int | None) -> str:
    s, are = ("", "is") if count == 1 else ("s", "are")
    return (_INFO.get(code) or _WARNINGS[code]).format(*details, count=count, s=s, are=are)


def as_mended(found: Note) -> Note:
    """A note on the input, in the verdict of a conversion that has already followed its advice."""
    finding, advice, _ = found.message.partition(" Convert with ")
    return replace(found, message=f"{finding} The conversion mended that.") if advice else found


def note(code: NoteCode, *details: object, count: int | None = None, place: Place | None = None) -> Note:
    return Note(
        code, "info" if code in _INFO else "warning", _message(code, details, count), count, *place or ()
    )
