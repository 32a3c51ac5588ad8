"""Each name in the catalogue, given to its runtime, decodes to the text that bytetell reads."""

import unicodedata

import pytest

from bytetell.encodings.catalogue import BY_NAME, CATALOGUE, lookup
from bytetell.encodings.vendor import misreading_runtimes
from tests.encodings.checks import ask

ASCII = "".join(map(chr, range(0x20, 0x7F)))
UNICODE = ASCII + "é Ж € 東 😀"

# Each has characters that only the Windows or later variant holds, so a narrower codec fails.
MULTI_BYTE_TEXTS = {
    "Shift_JIS": ASCII + "東京の表 ｱｲｳ ①㈱髙",
    "GBK": ASCII + "北京 朱镕基 臺灣",
    "gb18030": ASCII + "北京 € 😀",
    "Big5": ASCII + "臺灣 許功蓋 碁銹 €",
    "Big5-HKSCS": ASCII + "香港 嘅喺",
    "EUC-KR": ASCII + "서울 똠햏",
    "EUC-JP": ASCII + "東京の表 ｱｲｳ 鷗",
    "Johab": "Seoul 서울 똠햏",
    "Shift_JIS-2004": "Tokyo 東京の表 ｱｲｳ 𠮟",
    "EUC-JIS-2004": ASCII + "東京の表 𠮟",
    "ISO-2022-JP": ASCII + "東京の表",
    "ISO-2022-JP-EXT": ASCII + "東京の表 ｱｲｳ",
    "ISO-2022-JP-2": ASCII + "東京の表 鷗",
    "ISO-2022-JP-2004": ASCII + "東京の表 𠮟",
    "ISO-2022-KR": ASCII + "서울",
    "HZ-GB-2312": ASCII + "北京",
    "ISO-6937": ASCII + "Večerní Łódź",
    "IBM930": "Tokyo 東京の表 ｱｲｳ",
    "IBM939": "Tokyo 東京の表 ｱｲｳ",
    "IBM933": "Seoul 서울",
    "IBM935": "Beijing 北京",
    "IBM937": "Taiwan 臺灣",
}

# Where a runtime's own table differs, beside the extensions that vendor.py knows of.
KNOWN_GAPS = {
    ("java", "IBM1006"): "ﺎﮄﻁﻅﻙﻱﻲﻳ",
    ("iconv", "IBM875"): "|",
    ("iconv", "IBM278"): "É\\",
    ("iconv", "IBM871"): "Þþ",
    ("postgresql", "Johab"): "서울똠햏",
}


def text_for(encoding, runtime):
    """For a code page, every letter and digit and all of ASCII: tables differ on a few rare symbols."""
    if encoding.has_table:
        text = [
            c for c in encoding.table if c in ASCII or unicodedata.category(c) in ("Lu", "Ll", "Lo", "Nd")
        ]
    else:
        text = MULTI_BYTE_TEXTS.get(encoding.name, UNICODE)
    gaps = KNOWN_GAPS.get((runtime, encoding.name), "")
    return "".join(c for c in text if c not in gaps and runtime not in misreading_runtimes(encoding, c))


def misread(runtime, jobs):
    """For jobs of (name, bytes, text), the characters that each name fails to give."""
    decoded = [text or "" for text in ask(runtime, [(name, data) for name, data, _ in jobs])]
    return {
        name: "".join(sorted(set(text) ^ set(got)))
        for (name, _, text), got in zip(jobs, decoded, strict=True)
        if unicodedata.normalize("NFC", got) != unicodedata.normalize("NFC", text)
    }


@pytest.mark.parametrize("runtime", ["python", "iconv", "java", "whatwg", "postgresql"])
def test_every_name_decodes_to_the_same_text(runtime):
    jobs = [
        (name, encoding.encode(text), text)
        for encoding in CATALOGUE
        if (name := getattr(encoding.names, runtime))
        for text in [text_for(encoding, runtime)]
    ]
    assert len(jobs) > 40
    assert misread(runtime, jobs) == {}


WIDE = ["UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"]


@pytest.mark.parametrize(
    ("runtime", "encodings"),
    [("python", ["UTF-8", *WIDE]), ("iconv", WIDE), ("java", WIDE), ("whatwg", ["UTF-8", *WIDE[:2]])],
)
def test_with_a_mark_the_name_drops_it(runtime, encodings):
    jobs = [
        (getattr(BY_NAME[name].names_with_mark(), runtime), BY_NAME[name].encode("\ufeff" + UNICODE), UNICODE)
        for name in encodings
    ]
    assert misread(runtime, jobs) == {}


def test_cesu8_has_no_name_that_drops_a_mark():
    assert BY_NAME["CESU-8"].names_with_mark() == BY_NAME["CESU-8"].names


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("ISO-8859-1", "latin1 l1 ISO_8859-1:1987 iso-ir-100 cp819 csISOLatin1"),
        ("UTF-8", "utf8 utf8mb4 utf8mb3 AL32UTF8"),
        ("UTF-32BE", "ISO-10646-UCS-4"),
        ("CESU-8", "cesu8"),
        ("KOI8-U", "koi8-u cp21866"),
        ("KOI8-RU", "koi8-ru"),
        ("EUC-JP", "cp51932 eucJP-win"),
        ("ISO-2022-JP", "cp50220 cp50222"),
        ("IBM285", "cp285 IBM-285 cp20285 ebcdic-cp-gb"),
        ("IBM01141", "cp1141 IBM-1141 IBM01141 CCSID01141"),
        ("IBM1025", "cp1025 x-IBM1025"),
    ],
)
def test_spellings(name, spellings):
    assert {spelling: lookup(spelling) for spelling in spellings.split()} == dict.fromkeys(
        spellings.split(), BY_NAME[name]
    )


def test_each_encoding_is_found_by_its_own_name():
    assert [lookup(encoding.name) for encoding in CATALOGUE] == list(CATALOGUE)
