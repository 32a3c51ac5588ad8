"""Every possible code of every table, against another decoder. SOURCES.md explains the differences."""

import shutil
import subprocess
from functools import cache

import pytest

from bytetell.encodings import trie
from bytetell.encodings.catalogue import BY_NAME, CATALOGUE
from tests.encodings.checks import ask, ours
from training.tables.runtimes import BYTES
from training.tables.sources import possible_codes

PAGES = [encoding for encoding in CATALOGUE if encoding.has_table]

# By runtime and encoding: the codes that it reads otherwise than we do, or that only one of us reads.
DIFFERENCES = {
    "iconv": {
        "windows-1255": "CA",
        "TCVN3": "01-02 04-06 11-17 80-9F AF-B4 BA BF-C5 CD D9-DB E0 F0 FF",
        "TIS-620": "80-9F",
        "IBM856": "1A 1C 7F EE FA",
        "macintosh": "C6 F0",
        "x-mac-cyrillic": "FF",
        "IBM273": "BC",
        "IBM278": "71 E0",
        "IBM285": "A1",
        "IBM870": "B0",
        "IBM871": "4A C0",
        "IBM1026": "9D BC",
        "IBM875": "6A 74 DC-DD E1 EC-ED FC-FD",
        "IBM424": "78 8F",
        "Shift_JIS": "80-A0 FD-FF",
        "gb18030": "80 FE51-FE53 FE6C FE76 FE91 8135F437 82359037-82359134 84318236-84318335",
        "EUC-KR": "C9A1-C9FE FEA1-FEFE",
        "EUC-JP": "80-9F ADA1-ADFC F9A1-FCFE",
        "Johab": "5C 8441-8443 8445 8448-8449 8451-8453 8455-845D D9E8",
        "Shift_JIS-2004": "815C 815F 81B0 81D4-81D5",
        "EUC-JIS-2004": "A1BD A2D6-A2D7 8FA2AF-8FA2F1 8FA6E1-8FA7FE 8FA9A1-8FABF7 8FB0A1-8FEDE3",
    },
    "java": {
        "IBM1006": "B2 C7 D5-D6 E3 F9-FB",
        "x-mac-greek": "9C AF FF",
        "x-mac-turkish": "BD F5",
        "x-mac-icelandic": "BD DB",
        "x-mac-croatian": "BD DB",
    },
    "whatwg": {
        "KOI8-U": "AE BE",
        "KOI8-RU": "93 96-99 9B-9D 9F",
        "GBK": "A2E3 A3A0",
        "Big5": "8740-A0FE A3C0-A3E0 F9FE-FEFE",
        "Big5-HKSCS": "8862 8864 88A3 88A5",
        "EUC-JP": "A1C1-A1C2 A1DD A1F1-A1F2 A2CC",
    },
}
JUDGED = {
    "iconv": [e.name for e in PAGES if e.names.iconv]
    + [n for n in DIFFERENCES["iconv"] if not BY_NAME[n].has_table],
    "java": list(DIFFERENCES["java"]),
    "whatwg": [*DIFFERENCES["whatwg"], "windows-1255"],
}


@cache
def readings(runtime):
    """By encoding, what the runtime makes of each code. One call serves all: starting a runtime is slow."""
    codes = {name: possible_codes(BY_NAME[name]) for name in JUDGED[runtime]}
    texts = iter(ask(runtime, [(getattr(BY_NAME[n].names, runtime), c) for n in codes for c in codes[n]]))
    return {name: {code: next(texts) for code in codes[name]} for name in codes}


def differences(encoding, theirs):
    """The codes that differ, with each unbroken run as a range. Codes that both refuse do not break a run."""
    runs, in_run = [], False
    for code in sorted(theirs, key=lambda code: (len(code), code)):
        read = encoding.decoding.transcode(code)
        text = None if read.bad_places else read.utf8.decode()
        if text is None and theirs[code] is None:
            continue
        if text != theirs[code]:
            runs.append([runs.pop()[0], code] if in_run else [code])
        in_run = text != theirs[code]
    return " ".join("-".join(code.hex().upper() for code in run) for run in runs)


@pytest.mark.parametrize(
    ("runtime", "name"), [(runtime, name) for runtime in JUDGED for name in JUDGED[runtime]]
)
def test_every_code_is_read_as_another_decoder_reads_it(runtime, name):
    theirs = readings(runtime)[name]
    if (runtime, name) == ("whatwg", "windows-1255"):  # browsers give unassigned bytes a C1 control
        theirs = {code: None if text and "\x80" <= text <= "\x9f" else text for code, text in theirs.items()}
    found = differences(BY_NAME[name], theirs)
    assert found == DIFFERENCES[runtime].get(name, "")


def test_ibm720_is_read_as_icu_reads_it():
    if not shutil.which("uconv"):
        pytest.skip("uconv is not installed")
    command = ["uconv", "--callback", "substitute", "-f", "ibm-720", "-t", "utf-8"]
    theirs = dict(zip(BYTES, subprocess.check_output(command, input=b"".join(BYTES)).decode(), strict=True))
    assert differences(BY_NAME["IBM720"], theirs) == "1A 1C 7F-81 84 86 8D-90"


def test_no_table_goes_unjudged():
    judged = {name for names in JUDGED.values() for name in names} | {"IBM720"}
    judged |= {"VNI", "ANSEL", "ISO-6937", "Mazovia", "Kamenicky", "TATAR-CYR"}  # by test_rarer.py
    assert judged == {e.name for e in CATALOGUE if e.has_table or e.kind == "multi"}
    assert set(trie.pages()) == {page.name for page in PAGES}


@pytest.mark.parametrize(
    ("name", "runtime", "other", "unconfirmed"),
    [
        ("GBK", "iconv", "GB18030", "80 FE51 FE52 FE53 FE6C FE76 FE91"),
        ("Big5", "java", "x-MS950-HKSCS", "C6CF C6D3 C6D5 C6D7 C6DE C6DF"),
        ("EUC-JP", "java", "x-eucJP-Open", "FCFB FCFC"),
    ],
)
def test_what_was_taken_from_the_browser_is_confirmed_elsewhere(name, runtime, other, unconfirmed):
    encoding = BY_NAME[name]
    added = {
        c: text
        for c, text, _ in trie.walk(encoding.codes)
        if c.decode(encoding.names.python, "replace") != text
    }
    theirs = ask(runtime, [(other, code) for code in added])
    assert len(added) > 300
    assert [
        code.hex().upper() for code, text in zip(added, theirs, strict=True) if text != added[code]
    ] == unconfirmed.split()


def test_hkscs_agrees_with_iconv_wherever_both_have_a_code():
    codes = {code: text for code, text, _ in trie.walk(BY_NAME["Big5-HKSCS"].codes)}
    theirs = dict(zip(codes, ask("iconv", [("BIG5-HKSCS", code) for code in codes]), strict=True))
    assert sum(text is None for text in theirs.values()) == 131
    windows_punctuation = "‧﹑¯～⊕⊙∕﹨￥￠￡"
    assert (
        "".join(codes[code] for code in codes if theirs[code] not in (None, codes[code]))
        == windows_punctuation
    )


def test_gb18030_reaches_every_plane():
    text = "".join(map(chr, [*range(0x10000, 0x110000, 997), 0x10FFFF]))
    assert ours(BY_NAME["gb18030"], text.encode("gb18030")) == text
    assert ours(BY_NAME["gb18030"], b"\xe3\x32\x9a\x36") is None  # the code after U+10FFFF


# How many codes that Python's codec reads we read otherwise, on purpose.
CHANGED = {"KOI8-RU": 11, "gb18030": 19, "Big5": 249, "Big5-HKSCS": 11, "EUC-JP": 1}


@pytest.mark.parametrize(
    "encoding",
    [e for e in CATALOGUE if e.names.python and (e.has_table or e.kind == "multi")],
    ids=lambda e: e.name,
)
def test_what_python_reads_is_read_the_same(encoding):
    codes = possible_codes(encoding)
    theirs = ask("python", [(encoding.names.python, code) for code in codes])
    changed = [code for code, text in zip(codes, theirs, strict=True) if text and encoding.read(code) != text]
    assert len(changed) == CHANGED.get(encoding.name, 0)


@pytest.mark.parametrize(
    ("name", "data", "text"),
    [
        ("EUC-JP", b"\xfc\xe2\xb6\xb6\xad\xa1", "髙橋①"),
        ("ISO-2022-JP", b"\x1b$B-!|b\x1b(B", "①髙"),
        ("ISO-2022-JP", b"\x1b(J\x0e12\x0f\x1b(Ba", "ｱｲa"),
        ("ISO-2022-JP", b"\x1b(I12\x1b(B", "ｱｲ"),
        ("ISO-2022-JP-EXT", b"\x1b(I12\x1b$B-!\x1b(B", "ｱｲ①"),
        ("Big5", b"\xc6\xa1\xc7\x55", "①の"),
        ("Big5-HKSCS", b"\x9d\xef\xa1\x45\x87\x7a\x88\x62", "嘅‧㡵Ê̄"),
        ("GBK", b"\x80100\xa8\xbc\xfe\x59", "€100ḿ龴"),
        ("gb18030", b"\xa8\xbc\xfe\x59\x81\x35\xf4\x37", "ḿ龴ḿ"),
        ("EUC-KR", b"\xc9\xa1\xfe\xfe", "\ue000\ue0bb"),
        ("windows-1255", b"\xe5\xca", "\u05d5\u05ba"),
        ("KOI8-RU", b"\xae\xbe", "ўЎ"),
        ("IBM285", b"\x5b\xf1", "£1"),
        ("IBM278", b"\x5b\xa2\x81", "Åsa"),
        ("IBM01141", b"\x9f\x15\x25", "€\x85\n"),
        ("CESU-8", b"\xc3\xa9\xed\xa0\xbc\xed\xbe\x89", "é🎉"),
    ],
)
def test_text_is_read_as_its_writer_meant(name, data, text):
    encoding = BY_NAME[name]
    assert ours(encoding, data) == encoding.read(data) == encoding.decode(data) == text
    assert ours(encoding, encoding.encode(text)) == text
