"""With no options, converted text loads in the programs that a pipeline hands it to."""

import io
import random
import unicodedata

import duckdb
import pandas
import pytest

import bytetell
from bytetell.conversion.accents import composed
from bytetell.encodings.catalogue import BY_NAME
from tests.conversion.checks import MEND, converted, misread, refusal
from tests.detector.checks import codes, note
from tests.detector.phrases import phrase

NAMED = [
    ("VNI", "vi"),
    ("TCVN3", "vi"),
    ("ANSEL", "fr"),
    ("ISO-6937", "cs"),
    ("IBM939", "ja"),
    ("IBM933", "ko"),
    ("ISO-2022-IR-149", "ko"),
]
DETECTED = [
    ("UTF-8", "de"),
    ("UTF-16LE", "ru"),
    ("UTF-32BE", "ru"),
    ("windows-1251", "ru"),
    ("macintosh", "fr"),
    ("Shift_JIS", "ja"),
    ("ISO-2022-JP", "ja"),
    ("IBM273", "de"),
]


def assert_loads(path, text, rows):
    path.write_bytes(text.encode())
    assert pandas.read_csv(path).to_numpy().tolist() == rows
    assert [list(row) for row in duckdb.read_csv(str(path)).fetchall()] == rows


@pytest.mark.parametrize(
    ("name", "language", "ending"),
    [
        (name, language, ending)
        for name, language in NAMED + DETECTED
        for ending in ["\n", "\r\n", "\r", *["\x85", "\r\x85"] * BY_NAME[name].is_ebcdic]
    ],
)
def test_csv_loads_in_pandas_and_duckdb(tmp_path, name, language, ending):
    encoding = BY_NAME[name]
    typed = unicodedata.normalize("NFC", phrase(language)).replace(",", "")
    words = "".join(character for character in typed if encoding.encode(character)).strip()
    rows = [[number, words] for number in range(1, 4)]
    data = encoding.encode("".join(f"{first},{second}{ending}" for first, second in [["id", "words"], *rows]))
    assert not words.isascii()
    text = bytetell.decode(data, encoding=name if (name, language) in NAMED else None)
    assert_loads(tmp_path / "table.csv", text, rows)


@pytest.mark.parametrize(("mode", "ending"), [(None, "\n"), ("keep", "\x85"), ("crlf", "\r\n")])
def test_the_next_line_of_ebcdic(mode, ending):
    assert bytetell.decode(b"\xc1\x15\xc2", encoding="cp037", line_endings=mode) == f"A{ending}B"


@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
def test_unicode_keeps_its_accents_and_its_next_line(codec):
    text = unicodedata.normalize("NFD", phrase("vi")) + "\x85and more\r"
    assert bytetell.decode(text.encode(codec)) == text


def test_vietnamese_from_windows_equals_typed_text():
    data = b"Nguy\xea\xden Th\x69\xf2 H\xf4\xccng,Ha\xcc N\xf4\xf2i,Vi\xea\xf2t Nam\n" * 20000
    assert bytetell.decode(data) == "Nguyễn Thị Hồng,Hà Nội,Việt Nam\n" * 20000


def test_accents_are_composed_wherever_chunks_end():
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices("aêơ \n\u0301\u0323", k=8))
        data, size = text.encode(), chance.randint(1, 5)
        chunks = [data[at : at + size] for at in range(0, len(data), size)]
        assert b"".join(composed(chunks)).decode() == unicodedata.normalize("NFC", text)


def test_a_long_run_of_accents_is_left_as_it_is():
    data = ("a" + "\u0301\u0323" * 200_000).encode()
    assert b"".join(composed([data])) == data


def records(count, width=24, words=("Müller Söhne", "Bäckerei Weiß", "Jörg Schröder", "Köln", "Nürnberg")):
    chance = random.Random(count)
    return [
        f"{number:06}{chance.choice(words):{width}}{chance.choice(words):14}{chance.randrange(99999):6}"
        for number in range(count)
    ]


@pytest.mark.parametrize("count", [3, 40, 9000])
@pytest.mark.parametrize(("codec", "length"), [("cp273", 50), ("cp1252", 50), ("utf-16", 100)])
def test_records_are_noted_and_become_lines(codec, length, count):
    data = "".join(records(count)).encode(codec)
    for verdict in (bytetell.detect(data), bytetell.detect_stream(data)):
        assert note(verdict, "no_line_ends").count == length
    text, verdict = converted(data, record_length=length)
    assert text == "".join(f"{record}\n" for record in records(count))
    assert verdict.sample.bytes == len(data)
    assert "no_line_ends" not in codes(verdict)


def test_a_record_is_counted_in_bytes():
    fields = ["東京都中央区", "Osaka", "名古屋市"]
    encoding = BY_NAME["IBM939"]
    data = b"".join(encoding.encode(field).ljust(20, b"\x40") for field in fields)
    text = bytetell.decode(data, encoding="IBM939", record_length=20)
    assert [line.rstrip() for line in text.splitlines()] == fields


@pytest.mark.parametrize(
    "text",
    [phrase("de"), "word " * 40, " " * 80, "1234567890" * 8, "\n".join(records(4)), "One.  Two more.  3."],
)
def test_other_text_is_not_taken_for_records(text):
    assert "no_line_ends" not in codes(bytetell.detect(text.encode()))


@pytest.mark.parametrize(
    ("data", "length", "reason"),
    [
        (
            "".join(records(4)).encode("cp273"),
            60,
            "20 are left over. Has no line endings, and looks like records of 50",
        ),
        (b"id,name\n1,Al\n2,\n", 8, "line endings of its own"),
        ("abc".encode("utf-16"), 3, "code units"),
    ],
)
def test_a_wrong_length_is_refused(data, length, reason):
    error = refusal(data, record_length=length)
    assert (error.code, reason in error.detail) == ("broken_records", True)


@pytest.mark.parametrize("length", [0, -1, 1.5, True, "80"])
def test_a_length_is_a_whole_number(length):
    assert refusal(b"abc", record_length=length).code == "invalid_option"


def test_a_place_among_records_is_that_of_the_input():
    error = refusal(b"abcdefgh\xffjkl", record_length=4, encoding="utf-8")
    assert (error.code, error.offset, error.line) == ("undecodable", 8, 3)
    assert "offset 8," in error.detail


def test_text_that_is_more_likely_wrong_is_refused_by_default():
    chance = random.Random(1)
    inputs = (b"id,%c%c%c\n" % tuple(chance.choices(range(0xC0, 0x100), k=3)) for _ in range(500))
    data, verdict = next(
        (d, v) for d in inputs if (v := bytetell.detect(d)).confidence < 0.4 and v.alternatives
    )
    for errors in ("strict", "repair"):
        error = refusal(data, errors=errors)
        assert error.code == "low_confidence"
        assert verdict.alternatives[0].encoding in error.detail
    text = bytetell.decode(data, min_confidence=0)
    assert bytetell.decode(data, errors="replace") == bytetell.decode(data, encoding=verdict.encoding) == text
    assert refusal(data, errors="replace", min_confidence=0.5).code == "low_confidence"


def test_a_bad_byte_is_named_before_a_low_confidence():
    data = phrase("de").encode() * 5 + b"\xff, and more"
    assert refusal(data, min_confidence=1).code == "undecodable"


@pytest.mark.parametrize(
    "data",
    [
        (phrase("de") + "\n").encode() * 3 + phrase("ru").encode("cp1251"),
        misread(phrase("de"), "cp1252").encode(),
    ],
)
def test_a_mended_file_is_not_told_to_convert_again(data):
    assert any("Convert with" in each.message for each in bytetell.detect(data).notes)
    notes = bytetell.convert(data, io.BytesIO(), **MEND).notes
    assert not any("Convert with" in each.message for each in notes)


def test_the_transport_outranks_what_json_implies():
    verdict = bytetell.detect('{"city": "Köln"}'.encode("cp1252"), charset="windows-1252")
    assert (verdict.encoding, verdict.declared.source) == ("windows-1252", "transport")
    assert "declaration_mismatch" not in codes(verdict)
    assert "declaration_mismatch" in codes(bytetell.detect('{"city": "Köln"}'.encode("cp1252")))
