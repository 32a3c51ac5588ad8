"""Each name in the catalogue, given to its runtime, decodes to the text that bytetell reads."""

import shutil
import subprocess
import unicodedata
from pathlib import Path

import pytest

from bytetell.encodings.catalogue import BY_NAME, CATALOGUE

HELPERS = Path(__file__).parent / "runtimes"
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
}

# Where a runtime's own table differs. Node falls short of the WHATWG standard here; browsers do not.
KNOWN_GAPS = {
    ("whatwg", "EUC-KR"): "똠햏",
    ("whatwg", "Big5-HKSCS"): "嘅喺",
    ("java", "IBM1006"): "ﺎﮄﻁﻅﻙﻱﻲﻳ",
    ("iconv", "IBM875"): "|",
}
NODE_LACKS = {"ISO-8859-16"}


def text_for(encoding, runtime):
    """For a code page, every letter and digit and all of ASCII: tables differ on a few rare symbols."""
    if encoding.has_table:
        text = [
            c for c in encoding.table if c in ASCII or unicodedata.category(c) in ("Lu", "Ll", "Lo", "Nd")
        ]
    else:
        text = MULTI_BYTE_TEXTS.get(encoding.name, UNICODE)
    return "".join(c for c in text if c not in KNOWN_GAPS.get((runtime, encoding.name), ""))


def with_python(jobs):
    return [data.decode(name) for name, data in jobs]


def with_iconv(jobs):
    return [
        subprocess.run(["iconv", "-f", name, "-t", "UTF-8"], input=data, capture_output=True).stdout.decode()
        for name, data in jobs
    ]


def with_helper(program, script, jobs):
    lines = "".join(f"{name} {data.hex()}\n" for name, data in jobs)
    done = subprocess.run(
        [program, HELPERS / script], input=lines, text=True, capture_output=True, check=True
    )
    return ["" if line == "-" else bytes.fromhex(line).decode() for line in done.stdout.splitlines()]


def decode_all(runtime, jobs):
    if runtime == "python":
        return with_python(jobs)
    program = {"iconv": "iconv", "java": "javac", "whatwg": "node"}[runtime]
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    if runtime == "java":
        return with_helper("java", "Decode.java", jobs)
    if runtime == "whatwg":
        return with_helper("node", "decode.mjs", jobs)
    if b"Drepper" not in subprocess.run(["iconv", "--version"], capture_output=True).stdout:
        pytest.skip("the iconv names are glibc's, and this iconv is another")
    return with_iconv(jobs)


def misread(runtime, jobs):
    """For jobs of (name, bytes, text), the characters that each name fails to give."""
    decoded = decode_all(runtime, [(name, data) for name, data, _ in jobs])
    return {
        name: "".join(sorted(set(text) ^ set(got)))
        for (name, _, text), got in zip(jobs, decoded, strict=True)
        if unicodedata.normalize("NFC", got) != unicodedata.normalize("NFC", text)
    }


@pytest.mark.parametrize("runtime", ["python", "iconv", "java", "whatwg"])
def test_every_name_decodes_to_the_same_text(runtime):
    jobs = [
        (name, encoding.encode(text), text)
        for encoding in CATALOGUE
        if (name := getattr(encoding.names, runtime)) and not (runtime == "whatwg" and name in NODE_LACKS)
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
