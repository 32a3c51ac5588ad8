"""The encodings that Python has no codec for, converted by name."""

import random
import unicodedata

import pytest

import bytetell
from bytetell.encodings import trie
from bytetell.encodings.catalogue import BY_NAME, CATALOGUE
from tests.encodings.checks import ask, ours


@pytest.mark.parametrize(
    ("name", "data", "text"),
    [
        ("TCVN3", b"\xa7\xad\xeang H\xb5 N\xe9i", "Đường Hà Nội"),
        ("VNI", b"\xd1\xf6\xf4\xf8ng Nguye\xe3n, VIE\xc4T, ngh\xe6", "Đường Nguyễn, VIỆT, nghỉ"),
        ("VISCII", b"Vi\xaet Nam, M\x19", "Việt Nam, MỸ"),
        ("Mazovia", b"\x9c\xa2d\xa6 G\x91\x9e", "Łódź Gęś"),
        ("Kamenicky", b"P\xa9\xa1li\xa8 \x91lu\x9fou\x87k\x98", "Příliš žluťoučký"),
        ("x-mac-croatian", b"\xa9ibenik, \xd0ur\xf0a", "Šibenik, Đurđa"),
        ("TATAR-CYR", b"\xd5\x90\xea\xe8\xec \xc3\x9a\xeb", "Хәким Гөл"),
        ("ANSEL", b"Gen\xe1eve \xa1\xe2od\xe2z Nguy\xe4\xe3en", "Genève Łódź Nguyễn"),
        ("ISO-6937", b"Ve\xcfcern\xc2i \xf8", "Večerní ł"),
        ("IBM930", b"\xf1\x0eEWEu\x0f\xc1\x81", "1東京Aｱ"),
        ("IBM939", b"\xf1\x0eEWEu\x0f\xc1\x81", "1東京Aa"),
        ("IBM933", b"\x0e\xac\xe1\xb6\x89\x0f\x40\xf1", "서울 1"),
        ("ISO-2022-IR-149", b"Park=\x1b$)C\xb9\xda^\x1b$)C\xb9\xce\xbc\xad", "Park=박^민서"),
        ("ISO-2022-IR-58", b"Zhang=\x1b$)A\xd5\xc5^\x1b$)A\xd0\xa1", "Zhang=张^小"),
        ("ISO-2022-IR-13", b"\xbd\xbd\xde\xb7=\x1b$BNkLZ\x1b(B", "ｽｽﾞｷ=鈴木"),
    ],
)
def test_text_is_converted_as_its_writer_meant(name, data, text):
    assert unicodedata.normalize("NFC", bytetell.decode(data, encoding=name)) == text
    assert BY_NAME[name].encode(text) == data


@pytest.mark.parametrize(
    "encoding", [e for e in CATALOGUE if e.is_ebcdic and not e.has_table], ids=lambda e: e.name
)
def test_every_double_byte_ebcdic_letter_is_read_as_java_reads_it(encoding):
    codes = {
        code + b"\x0f" * (len(code) > 1): text
        for code, text, _ in trie.walk(trie.mapped(f"{encoding.name}.trie"))
        if text.isalnum()
    }
    theirs = ask("java", [(encoding.names.java, code) for code in codes])
    differing = [text for text, other in zip(codes.values(), theirs, strict=True) if text != other]
    assert len(codes) > 6000
    assert differing == []
    chosen = random.Random(1).sample(sorted(codes), 2000)
    assert ours(encoding, b"".join(chosen)) == "".join(codes[code] for code in chosen)


def test_a_double_byte_field_that_lost_its_end_spoils_only_its_own_line():
    assert BY_NAME["IBM939"].read(b"\x0eEW\x25\xc1\x25") == "東\ufffd\nA\n"
