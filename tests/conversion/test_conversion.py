import codecs
import gzip
import io
import subprocess
import sys
import tempfile
import unicodedata
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bytetell
from bytetell.conversion import prepare_conversion, spool
from bytetell.encodings.catalogue import CATALOGUE, UTF8
from bytetell.options import Options
from tests.conversion.checks import refusal

FRENCH = "Le cœur a ses raisons, déjà écrites.\r\nÇa coûte 5 €\rà Noël\n"
each_encoding = pytest.mark.parametrize("encoding", CATALOGUE, ids=lambda encoding: encoding.name)


@cache
def repertoire(encoding):
    """Characters from all over Unicode that the encoding can hold."""
    if encoding.has_table:
        return sorted(set(encoding.table) - {"\ufffe"})
    spread = map(chr, [*range(0x100), *range(0x100, 0xD800, 37), *range(0x1F600, 0x21000, 97)])
    # In ISO 2022, escape and the shifts are syntax.
    return [c for c in spread if c not in "\x0e\x0f\x1b" and encoding.decode(encoding.encode(c)) == c]


@each_encoding
@settings(derandomize=True, deadline=None, max_examples=8)
@given(data=st.data(), block_size=st.integers(1, 40))
def test_text_comes_back_from_every_encoding(convert, encoding, data, block_size):
    text = "".join(data.draw(st.lists(st.sampled_from(repertoire(encoding)), max_size=40)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spool, "BLOCK_SIZE", block_size)
        result = convert(encoding.encode(text), encoding=encoding.name, line_endings="keep")
    expected = unicodedata.normalize("NFC", text) if encoding.has_separate_accents else text
    assert (result.text, result.replaced) == (expected, 0)


@each_encoding
@settings(derandomize=True, deadline=None, max_examples=5)
@given(noise=st.binary(min_size=1, max_size=60))
def test_any_bytes_are_converted_or_refused_alike(convert, encoding, noise):
    replaced = convert(noise, encoding=encoding.name, errors="replace")
    assert replaced.replaced <= len(noise)
    assert convert(noise, encoding=encoding.name, errors="repair").text
    if replaced.replaced:
        assert 0 <= refusal(noise, encoding=encoding.name).offset < len(noise)
    else:
        assert convert(noise, encoding=encoding.name).text == replaced.text


def test_the_detected_encoding_is_used_and_line_endings_stay(convert):
    assert convert(FRENCH.encode("cp1252")).text == FRENCH


def test_a_legacy_last_row_is_found(convert):
    text = "1001,Smith,12.50\n" * 40_000 + "1002,Иванов Пётр Сергеевич,8.00\n"
    result = convert(text.encode("cp1251"), scan="sample")
    assert (result.verdict.encoding, result.text) == ("windows-1251", text)


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "gb18030"])
@pytest.mark.parametrize("marks", [1, 3])
@pytest.mark.parametrize("named", [False, True])
def test_leading_marks_go_and_inner_ones_stay(convert, codec, marks, named):
    text = FRENCH + "\ufeff" + FRENCH
    assert convert(("\ufeff" * marks + text).encode(codec), encoding=codec if named else None).text == text


@pytest.mark.parametrize("named", [None, "cp1252"])
def test_a_refuted_mark_goes_too(convert, named):
    assert convert(codecs.BOM_UTF8 + FRENCH.encode("cp1252"), encoding=named).text == FRENCH


@pytest.mark.parametrize("family", ["utf-16", "utf-32"])
def test_the_mark_gives_the_byte_order_of_a_named_family(convert, family):
    assert convert(("\ufeff" + FRENCH).encode(f"{family}-be"), encoding=family).text == FRENCH


@pytest.mark.parametrize("data", [b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE])
def test_no_text_gives_no_output(convert, data):
    assert convert(data, min_confidence=1).text == ""


def test_trailing_padding_is_kept(convert):
    assert convert(FRENCH.encode("cp1252") + b"\x1a\0\0").text == FRENCH + "\x1a\0\0"


@pytest.mark.parametrize("codec", ["utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("tail", ["\x1a", "\0" * 5])
def test_an_odd_byte_of_padding_after_wide_text_is_no_damage(convert, codec, tail):
    data = FRENCH.encode(codec) + tail.encode()
    assert convert(data).text == data[:-1].decode(codec) + tail[-1]
    assert refusal(FRENCH.encode(codec) + b"a").code == "undecodable"


def test_an_archive_is_converted_only_when_unpacked(convert):
    archive = gzip.compress(FRENCH.encode("cp1252"))
    assert convert(archive, unpack=True).text == FRENCH
    error = refusal(archive)
    assert (error.code, error.verdict.format) == ("not_text", "gzip")
    assert "unpack" in error.detail
    assert refusal(archive[:-3], unpack=True).code == "broken_archive"


def test_a_guess_below_the_threshold_is_refused_with_its_verdict(convert):
    data = b"1;No\xe8\n"
    verdict = convert(data).verdict
    assert convert(data, min_confidence=verdict.confidence).verdict == verdict
    error = refusal(data, min_confidence=verdict.confidence + 1e-6)
    assert (error.code, error.verdict) == ("low_confidence", verdict)


@pytest.mark.parametrize("block_size", [1, 2, 3, 65536])
@pytest.mark.parametrize(
    ("encoding", "good", "bad", "line", "count"),
    [
        ("utf-8", "\ufeffé\r\né\né\ré".encode(), b"\xe2\x82 x", 4, 2),
        ("utf-8", "é\r\n".encode(), b"\xf0\x9f\x98", 2, 3),
        ("cp1252", b"a\x85b\r\n\r\n", b"\x81\x8d", 3, 2),
        ("ascii", b"", b"\xff", 1, 1),
        ("utf-16-le", "\ufeff\u0a0a\r\n".encode("utf-16-le"), b"\x00\xdca\x00", 2, 2),
        ("utf-16-be", "a\n".encode("utf-16-be"), b"\x20", 2, 1),
        ("shift_jis", "日本\n語".encode("cp932"), b"\x93\n", 2, 1),
        ("iso-2022-jp", "日本\n語".encode("iso2022_jp"), b"\xe9", 2, 1),
        ("utf-7", b"+AOk-\n", b"+2AA-", 2, 2),
        ("cp424", "a\x85b\x85".encode("cp424"), b"\x70", 3, 1),
    ],
)
def test_bad_bytes_are_placed_or_counted(convert, monkeypatch, block_size, encoding, good, bad, line, count):
    monkeypatch.setattr(spool, "BLOCK_SIZE", block_size)
    error = refusal(good + bad, encoding=encoding)
    assert (error.code, error.offset, error.line) == ("undecodable", len(good), line)
    result = convert(good + bad, encoding=encoding, errors="replace", line_endings="keep")
    expected = (good + bad).decode(encoding, "replace").removeprefix("\ufeff").replace("\ud800", "\ufffd")
    assert (result.text, result.replaced) == (expected, count)


def test_an_endless_escape_at_the_end_of_a_block_is_a_bad_byte(convert):
    data = b"a" * (spool.BLOCK_SIZE - 12) + b"\x1b$((((((((((" + b"tail"
    assert refusal(data, encoding="iso-2022-jp").offset == spool.BLOCK_SIZE - 12
    assert convert(data, encoding="iso-2022-jp", errors="replace").text.endswith("a\ufffdtail")


def test_a_replacement_character_in_the_input_is_not_counted(convert):
    assert convert("é\ufffdé".encode() + b"\xff", encoding="utf-8", errors="replace").replaced == 1


def test_the_spool_limit_is_exact_and_stops_the_reading():
    with prepare_conversion([b"abc\n"] * 5, Options(), spool_limit=20) as conversion:
        assert b"".join(conversion.chunks()) == b"abc\n" * 5
    endless = iter(lambda: b"abc\n", None)
    with pytest.raises(bytetell.Error) as caught, prepare_conversion(endless, Options(), spool_limit=20):
        pass
    assert caught.value.code == "too_large"


@pytest.mark.parametrize("ending", [b"\n", b"\xff"])
def test_the_spool_is_closed_after_success_and_after_refusal(monkeypatch, ending):
    opened = []
    real = tempfile.TemporaryFile
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **k: opened.append(real(**k)) or opened[-1])
    data = "é".encode() * 500_000 + ending
    if ending.isascii():
        bytetell.convert(data, io.BytesIO(), encoding="utf-8")
    else:
        refusal(data, encoding="utf-8")
    assert [file.closed for file in opened] == [True]


def test_a_full_disk_is_no_space():
    code = """
import io, resource, bytetell
resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))
try:
    bytetell.convert([b"row\\n" * 250] * 1000, io.BytesIO())
except bytetell.Error as error:
    print(error.code)
"""
    assert subprocess.check_output([sys.executable, "-Bc", code], text=True) == "no_space\n"


def test_every_pass_over_the_spool_pauses():
    pauses = []
    data = b"a" * (10 * spool.BLOCK_SIZE) + b"\xff"
    options = Options(encoding=UTF8, errors="replace")  # the bad byte calls for a dry run
    with prepare_conversion([data], options, pause=lambda: pauses.append(1)) as conversion:
        while_checking = len(pauses)
        assert b"".join(conversion.chunks()) == data.decode(errors="replace").encode()
    assert 9 <= while_checking <= len(pauses) - 9
