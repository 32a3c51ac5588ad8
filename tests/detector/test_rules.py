"""Each rule that decides before or beside the guess, with a case that it must not take."""

import random
import struct

import pytest

from bytetell import detect
from bytetell.verdict import Bom
from tests.detector.checks import codes, note, reads_right, text_by
from tests.detector.phrases import phrase

TABLE = "id,town,total\r\n1,Springfield,12\r\n2,Riverside,40\r\n"
LONG_ASCII = b"1,plain row\n" * 6000
NOISE = random.Random(1).randbytes(2000)


def summary(data, **options):
    verdict = detect(data, **options)
    return verdict.encoding, verdict.basis


@pytest.mark.parametrize("name", ["UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE", "gb18030"])
@pytest.mark.parametrize("repeats", [1, 3])
@pytest.mark.parametrize("text", [TABLE, phrase("zh"), phrase("fr"), "", "😀"])
def test_marks(name, repeats, text):
    mark = "\ufeff".encode(name)
    verdict = detect(mark * repeats + text.encode(name))
    assert (verdict.encoding, verdict.basis) == (name, "bom")
    assert verdict.bom == Bom(name, repeats, len(mark) * repeats)
    assert verdict.text.characters == len(text.replace("\r\n", ""))


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-32"])
def test_with_a_mark_the_name_is_the_one_that_drops_it(codec):
    assert reads_right(phrase("fr"), codec)


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"\xef\xbb\xbf" + phrase("fr").encode("cp1252"), "windows-1252"),
        (b"\xff\xfe" + TABLE.encode(), "UTF-8"),
        (b"\xff\xfe" + TABLE.encode("utf-16-be"), "UTF-16BE"),
        (b"\xff\xfe" + NOISE, None),
    ],
    ids=["code page", "ascii", "other order", "noise"],
)
def test_a_refuted_mark_loses(data, name):
    verdict = detect(data)
    assert verdict.encoding == name
    assert "bom_mismatch" in codes(verdict)


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "text", ["10 €\r\n", "Москва", "一个仓库一天", "Բարեւ ձեզ", "3f2a9c1e-77b0-4d5e-9a41-0c6de28b5f13"]
)
def test_utf16_without_a_mark(text, codec):
    assert reads_right(text, codec)


def test_a_tie_between_byte_orders_goes_to_the_fallback():
    either = "N".encode("utf-16-be")  # the other way round it is 一
    assert [summary(either, fallback=name)[0] for name in ("UTF-16LE", "UTF-16BE")] == [
        "UTF-16LE",
        "UTF-16BE",
    ]


@pytest.mark.parametrize(
    "data",
    [
        NOISE,
        bytes(100),
        bytes(4000) + b"a\0b\0",
        TABLE.encode() + bytes(100),
        struct.pack("<300h", *range(300)),
        struct.pack("<300i", *range(1000, 31000, 100)),
        struct.pack("<200d", *(n / 7 for n in range(200))),
        b"\x04\x05" * 200,
        b"a" * 48 + b"\x05\n",
    ],
    ids=[
        "noise",
        "zeros",
        "zeros first",
        "mostly zeros",
        "int16",
        "int32",
        "floats",
        "pattern",
        "one control in fifty",
    ],
)
def test_binary_without_a_signature(data):
    verdict = detect(data)
    assert (verdict.kind, verdict.basis, verdict.format) == ("binary", "structure", None)
    assert verdict.encoding is verdict.names is verdict.label is verdict.text is None


@pytest.mark.parametrize(
    "data",
    [
        b"a" * 49 + b"\x05\n",
        phrase("fr").encode("cp1252") + bytes(60),
        b"\x1b[1mbold\x1b[0m\tx\x0c\x1a",
        b"1\x01a\x0140\n2\x01b\x0112\n",
        b"id\x1fname\x1e1\x1fpump\x1e2\x1fvalve\x1e",
        b"logs/a.txt\0logs/b.txt\0",
        b"BMW sales rose in March",
    ],
)
def test_text_with_controls(data):
    assert detect(data).kind == "text"


def test_empty():
    verdict = detect(b"")
    assert (verdict.kind, verdict.confidence, verdict.encoding, verdict.sample.complete) == (
        "empty",
        1,
        None,
        True,
    )


@pytest.mark.parametrize("text", ["café", "£5", "naïve", "it’s", "👍", "µ", "中", "Ж", "a\u00a0b"])
def test_one_utf8_character_is_enough(text):
    assert summary(text.encode()) == ("UTF-8", "structure")


def test_a_lone_sequence_that_reads_as_nonsense_loses():
    assert reads_right("JAN KSIĘŻYK", "iso8859-2")


def test_utf8_is_damaged_only_where_most_sequences_are_valid():
    good, bad = f"{phrase('fr')}\n".encode(), f"{phrase('fr')}\n".encode("cp1252")
    assert summary(good * 3 + bad) == ("UTF-8", "structure")
    assert summary(good + bad * 3) == ("windows-1252", "statistics")


def test_a_lead_byte_at_the_end_is_cut_utf8_only_after_a_whole_sequence():
    assert summary(b"caf\xe9") == ("windows-1252", "statistics")
    assert summary("déjà caf".encode() + b"\xc3")[0] == "UTF-8"


def test_complete_ascii_is_utf8_unless_declared():
    verdict = detect(TABLE.encode(), fallback="cp1250")
    assert (verdict.encoding, verdict.basis, verdict.weak, verdict.confidence) == (
        "UTF-8",
        "structure",
        False,
        1,
    )
    assert "US-ASCII" in verdict.equivalents
    assert summary(TABLE.encode(), charset="koi8-r") == ("KOI8-R", "declaration")
    assert summary(TABLE.encode(), charset="utf-16") == ("UTF-8", "structure")


def test_ascii_with_more_to_come_is_a_default():
    assert summary(LONG_ASCII) == ("UTF-8", "default")
    assert detect(LONG_ASCII).weak
    assert summary(LONG_ASCII, fallback="cp1250") == ("windows-1250", "default")
    assert summary(LONG_ASCII, fallback="cp1250", charset="koi8-r") == ("KOI8-R", "declaration")
    assert summary(LONG_ASCII, fallback="cp1250", charset="cp1250") == ("windows-1250", "declaration")


def test_exactly_the_sample_is_complete():
    assert detect(LONG_ASCII[:65536]).sample.complete
    assert not detect(LONG_ASCII[:65537]).sample.complete


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        (phrase("fr"), "utf-7"),
        (phrase("ru"), "utf-7"),
        (phrase("ja"), "utf-7"),
        ("name: 山田", "iso2022_jp"),
        ("ﾔﾏﾀﾞ 太郎", "iso2022_jp_ext"),
        ("city: 北京", "hz"),
    ],
)
def test_escapes_that_yield_text(text, codec):
    assert reads_right(text, codec)


@pytest.mark.parametrize(
    "text",
    [
        "echo ~{name~}",
        "~{id~}",
        "KIT+AB-200",
        "\x1b[31mred\x1b(B\x1b[m",
        "C++ and +44 20",
        "1+-2",
        "tom+news@example.org",
        "a+Zoo b",
    ],
)
def test_escapes_that_yield_none(text):
    assert summary(text.encode()) == ("UTF-8", "structure")


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("0001WIDGET".ljust(80) + "0002SPROCKET".ljust(80), "cp037"),
        ("00012345678900098765432100055512345" * 4, "cp037"),
        ("Hello world! See [note] here.\x85Thanks!\x85", "cp037"),
        ("Hello world! See [note] here.\x85Thanks!\x85", "cp500"),
        ("Total due: 40 € this month", "cp1140"),
    ],
)
def test_ebcdic(text, codec):
    verdict = detect(text.encode(codec))
    assert text_by(verdict, text.encode(codec)) == text
    assert "ebcdic_suspected" in codes(verdict)


def test_ebcdic_1047_has_its_own_brackets():
    data = "int main(int argc, char *argv[]) { return table[index]; }\x85".encode("cp037")
    assert detect(data.translate(bytes.maketrans(b"\xba\xbb", b"\xad\xbd"))).encoding == "IBM1047"


def test_packed_numbers_do_not_choose_the_ebcdic_page():
    records = b"".join(
        f"CUSTOMER {n}".ljust(40).encode("cp037") + bytes([0, n, n * 7 % 256, 0x0C]) for n in range(60)
    )
    assert detect(records).encoding == "IBM037"


@pytest.mark.parametrize(
    "data", [b"@@@@@@@@@@@@", b"a@b.org,c@d.org,e@f.org", "ТОВАР;СУММА;ЧЕК".encode("cp1251")]
)
def test_not_ebcdic(data):
    assert "ebcdic_suspected" not in codes(detect(data))


def xml(label, text, codec):
    return f'<?xml version="1.0" encoding="{label}"?>\n<a>{text}</a>'.encode(codec)


@pytest.mark.parametrize(
    ("data", "name", "honoured"),
    [
        (xml("iso-8859-2", "è", "latin-1"), "ISO-8859-2", True),
        (xml("iso-8859-1", phrase("de"), "latin-1"), "ISO-8859-1", True),
        (xml("utf-16", phrase("de"), "utf-16-be"), "UTF-16BE", True),
        (xml("ibm500", "plain", "cp500"), "IBM500", True),
        (xml("iso-8859-1", phrase("ru"), "cp1251"), "windows-1251", False),
        (xml("iso-8859-1", phrase("de"), "utf-8"), "UTF-8", False),
        (xml("iso-8859-1", "“café”", "cp1252"), "windows-1252", False),
        (xml("utf-8", "café", "cp1252"), "windows-1252", False),
        (xml("us-ascii", "café", "cp1252"), "windows-1252", False),
    ],
)
def test_a_declaration_holds_unless_the_bytes_refute_it(data, name, honoured):
    verdict = detect(data)
    assert (verdict.encoding, verdict.declared.honoured) == (name, honoured)
    assert ("declaration_mismatch" in codes(verdict)) != honoured


def test_of_two_declarations_the_true_one_is_reported():
    verdict = detect(xml("koi8-r", phrase("ru"), "koi8-r"), charset="latin1")
    assert (verdict.encoding, verdict.basis, verdict.declared.source) == ("KOI8-R", "declaration", "xml")
    assert "declaration_mismatch" in codes(verdict)


@pytest.mark.parametrize(
    "text", ["Chapter 1 " + "·" * 20 + " 12", "°" * 10, "1," + "\ufffd" * 6, "card •••••••• 1234"]
)
def test_a_repeated_utf8_character_is_not_lone(text):
    verdict = detect(text.encode())
    assert (verdict.encoding, verdict.weak) == ("UTF-8", False)


def test_a_column_of_one_accidental_sequence_is_lone():
    assert reads_right("id,name\n" + "1,JAN KSIĘŻYK\n" * 20, "iso8859-2")


def test_ascii_honours_a_declared_escape_encoding():
    assert summary(TABLE.encode(), charset="iso-2022-jp") == ("ISO-2022-JP", "declaration")
    assert summary(b"1+1", charset="utf-7") == ("UTF-8", "structure")


@pytest.mark.parametrize("appended", [5, 100])
def test_ascii_appended_to_utf16_is_mixed(appended):
    verdict = detect((TABLE * 10).encode("utf-16") + TABLE.encode() * appended)
    assert {part.encoding: part.lines for part in verdict.parts} == {
        "UTF-16LE": ((1, 30),),
        "UTF-8": ((31, 30 + 3 * appended),),
    }


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ['{"a":"Москва","b":"Пётр"}', '{"a":"北京","b":["上海"]}', "[]", "{}"])
def test_compact_json_in_utf16_is_text(text, codec):
    assert reads_right(text, codec)


@pytest.mark.parametrize("codec", ["utf-8", "cp1252"])
@pytest.mark.parametrize("lines_before", [0, 20])
def test_a_log_with_a_run_of_zeros_is_text(lines_before, codec):
    line = f"{phrase('de')}\n"
    log = line * lines_before + "\0" * 600 + line * 20
    assert reads_right(log, codec)
    assert note(detect(log.encode(codec)), "nul_runs").line == lines_before + 1


@pytest.mark.parametrize("codec", ["utf-8", "cp1252"])
def test_a_load_file_is_text(codec):
    assert reads_right("þidþ\x14þnameþ\r\nþ1þ\x14þMüllerþ\r\nþ2þ\x14þSmithþ\r\n", codec)


def test_text_that_is_mostly_padding_is_binary_but_not_surely():
    verdict = detect((phrase("de") * 3).encode("cp1252")[:218].ljust(512, b"\0"))
    padding = note(verdict, "zero_padding")
    assert (verdict.kind, padding.offset, padding.count) == ("binary", 218, 294)
    assert "windows-1252" in padding.message
    assert 0.5 <= verdict.confidence < 0.9


@pytest.mark.parametrize("text", ["Ã©", "é", "ÄÖ"])
def test_valid_utf8_does_not_lose_to_ebcdic(text):
    assert summary(text.encode() * 1000) == ("UTF-8", "structure")


@pytest.mark.parametrize("data", [b"Under \xb6 3 and \xb6 7 of the lease.", b"Under \xa7 3 of the lease."])
def test_no_ebcdic_page_is_an_equivalent_of_an_ascii_page(data):
    verdict = detect(data)
    assert verdict.equivalents
    assert not {"IBM037", "IBM500", "IBM1047", "IBM01140"} & set(verdict.equivalents)


def test_a_utf8_mark_before_another_is_skipped_too():
    assert detect(b"\xef\xbb\xbf" + TABLE.encode("utf-16")).bom == Bom("UTF-16LE", 2, 5)
