"""Every note, with its place and a near miss; and the counts of lines."""

from typing import get_args

import pytest

from bytetell import detect
from bytetell.verdict import LineEndings, NoteCode, Text
from tests.conversion.checks import MEND, converted
from tests.detector.checks import codes, note
from tests.detector.phrases import phrase

FRENCH = f"{phrase('fr')}\n".encode("cp1252")
UTF8 = "été déjà\n".encode()  # 13 bytes
CHINESE = f"{phrase('zh')}\n".encode("gbk")
RUSSIAN = f"{phrase('ru')}\n"
SIE = b"#FLAGGA 0\n#FORMAT PC8\n#FNAMN "
MARK = b"\xef\xbb\xbf"
PLAIN = b"plain row\n"
UNKNOWN = "Ðàë ýøþæ ÿõìñ ðãîû æþýê ùïåð çõÿà".encode("cp1252").replace(b"\xe0", b"\xa4q")

# code: the input, its (count, offset, line), and a near miss
NOTES = {
    "unassigned_bytes": (FRENCH + b"a \x81 \x9d\n", (2, len(FRENCH) + 2, 2), FRENCH + b"5 \x80\n"),
    "invalid_sequences": (CHINESE + b"a\x81\n" + CHINESE, (1, len(CHINESE) + 1, 2), CHINESE),
    "mostly_utf8": (UTF8 + b"caf\xe9\n", (1, 16, 2), UTF8 + "\ufffd\n".encode()),
    "partly_utf8": (FRENCH * 3 + UTF8, (None, len(FRENCH) * 3, 4), "Её нет\nВін тут\n".encode("cp1251")),
    "no_line_ends": (
        b"0001Smith     0002Jones     0003Lee       ",
        (14, None, None),
        b"0001Smith     \n" * 3,
    ),
    "gb18030_mark": (b"\x84\x31\x95\x33" + CHINESE, (1, 0, 1), CHINESE),
    "ebcdic_suspected": ("HELLO WORLD".encode("cp037"), (None, None, None), b"HELLO@WORLD"),
    "few_high_bytes": (b"a\n" + b"\xe9t\xe9 " * 9 + b"d\xe9", (19, 2, 2), b"\xe9t\xe9 " * 10),
    "poor_fit": (UNKNOWN, (None, None, None), FRENCH),
    "ascii_only": (PLAIN, (None, None, None), PLAIN * 7000),
    "ascii_prefix": (PLAIN * 7000, (None, None, None), UTF8 + PLAIN * 7000),
    "repeated_bom": (MARK * 2 + PLAIN, (2, 0, 1), MARK + PLAIN),
    "inner_bom": (MARK + UTF8 + MARK + UTF8, (1, 16, 2), MARK * 2 + UTF8),
    "bom_mismatch": (MARK + FRENCH, (1, 0, 1), MARK + UTF8 + b"\xe9\n"),
    "declaration_mismatch": (b'{"a": "caf\xe9"}', (None, None, None), '{"a": "café"}'.encode()),
    "declaration_unknown": (b"# coding: klingon\n", (None, None, None), b"# coding: latin-1\n"),
    "mixed_line_endings": (b"a\r\nb\r\nc\nd\r\ne\r", (2, 7, 3), b"a\r\nb\r\n"),
    "no_final_newline": (b"a\nb", (None, 3, 2), (PLAIN * 7000)[:-1]),
    "eof_mark": (b"a\r\n\x1a", (1, 3, 2), b"a\x1ab\r\n"),
    "zero_padding": (PLAIN + b"\0\0\0", (3, 10, 2), "ab".encode("utf-16-le")),
    "control_characters": (PLAIN + b"a\x1ab\x1b\n\x1a", (2, 11, 2), PLAIN + b"a\tb\x0c\n\x1a\0"),
    "cut_character": (UTF8 + b"\xe2\x82", (1, 13, 2), b"a" + "é".encode() * 40000),
    "double_encoded": (UTF8 + "cafÃ©\n".encode(), (1, 16, 2), "“IRMÃ” é\xa0» SÃO K√∂ln\n".encode()),
    "replacement_characters": (UTF8 + "a\ufffd\n".encode(), (1, 14, 2), UTF8 + b"a\xff\n"),
    "box_drawing": ("a\n├───b\n└───c\n".encode("cp437"), (8, 2, 2), phrase("de").encode("cp437")),
    "excel_unreadable": ("a,b\n".encode("utf-16-be"), (None, None, None), "a,b\n".encode("utf-16-le")),
    "vendor_characters": (CHINESE + b"\x805\n", (1, len(CHINESE), 2), CHINESE + "€5\n".encode("gb18030")),
    "nul_runs": (PLAIN * 30 + bytes(100) + PLAIN, (1, 300, 31), PLAIN * 30 + bytes(100)),
    "escaped_text": (b"{\\rtf1\\ansi caf\\'e9}\n", (None, 0, 1), b"caf\\'e9\n"),
    "mixed_encodings": (
        FRENCH * 3 + RUSSIAN.encode("cp1251"),
        (2, len(FRENCH) * 3, 4),
        UTF8 + RUSSIAN.encode(),
    ),
    "garbled": (UTF8 + "K√∂ln\n".encode(), (1, 14, 2), UTF8 + "V/√2\n".encode()),
}
# The same for the notes of a conversion that repairs and ungarbles.
CONVERSION_NOTES = {
    "repaired": (UTF8 * 3 + b"d\xe9j\xe0\n", (2, 40, 4), FRENCH),
    "ungarbled": (UTF8 + "cafÃ© KÃ¶ln\n".encode(), (2, 16, 2), UTF8 + "NÃO\n".encode()),
    "lost": (RUSSIAN.encode()[:13] + b"\n", (1, 12, 1), UTF8 + "a\ufffd\n".encode()),
    "stale_declaration": (SIE + FRENCH.decode("cp1252").encode("cp437"), (None, 18, 2), SIE + PLAIN),
}


def test_every_note_is_tested():
    elsewhere = {"sample_misleading", "sender_changed"}  # in test_full_scan and test_profiles
    assert set(get_args(NoteCode)) - {*NOTES, *CONVERSION_NOTES} == elsewhere


@pytest.mark.parametrize("code", NOTES)
def test_note(code):
    data, place, near_miss = NOTES[code]
    found = note(detect(data), code)
    assert (found.count, found.offset, found.line) == place
    assert code not in codes(detect(near_miss))


@pytest.mark.parametrize("code", CONVERSION_NOTES)
def test_note_of_a_conversion(code):
    data, place, near_miss = CONVERSION_NOTES[code]
    found = note(converted(data, **MEND).verdict, code)
    assert (found.count, found.offset, found.line) == place
    assert code not in codes(converted(near_miss, **MEND).verdict)
    assert code not in codes(detect(data))


@pytest.mark.parametrize("codec", ["utf-8", "utf-16", "utf-32-be", "cp932", "iso2022_jp", "gb18030"])
def test_offsets_are_in_bytes_from_the_start(codec):
    before = f"{phrase('ja')}\r\n" * 3 + "x"
    found = note(detect(f"{before}\x07{phrase('ja')}\r\n".encode(codec)), "control_characters")
    assert (found.offset, found.line) == (len(before.encode(codec)), 4)


@pytest.mark.parametrize(
    ("data", "counts"),
    [
        (b"a\nb\n", Text(2, 2, 1, 0, 0, 0, LineEndings(2, 0, 0))),
        (b"a\nb", Text(2, 2, 1, 0, 0, 0, LineEndings(1, 0, 0))),
        (b"\n\r\r\n", Text(3, 0, 0, 0, 0, 0, LineEndings(1, 1, 1))),
        (b"wait\x85 now\tgo\x0c\r\n", Text(1, 13, 13, 1, 1, 1, LineEndings(0, 1, 0))),
        (b"abc\r\nde\x1a\0\0", Text(2, 5, 3, 0, 0, 0, LineEndings(0, 1, 0))),
        (CHINESE, Text(1, 25, 25, 50, 0, 0, LineEndings(1, 0, 0))),
        ("ONE TWO\x85THREE\x85".encode("cp037"), Text(2, 12, 7, 11, 0, 0, LineEndings(2, 0, 0))),
    ],
)
def test_counts(data, counts):
    assert detect(data).text == counts


@pytest.mark.parametrize("codec", ["ascii", "utf-16-le"])
def test_a_sample_cut_between_cr_and_lf_has_no_lone_cr(codec):
    verdict = detect(("x" + "fourteen chars\r\n" * 9000).encode(codec))
    assert verdict.text.line_endings.cr == 0
