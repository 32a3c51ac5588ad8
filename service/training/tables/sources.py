"""Where each table comes from: Python's codec, amended where it falls short. SOURCES.md says why."""

import subprocess
from itertools import product

from bytetell.encodings.catalogue import Encoding
from training.tables import rarer, runtimes
from training.tables.runtimes import BYTES, Table, read

_LEADS, _DIGITS, _EUC_BYTES = range(0x81, 0xFF), range(0x30, 0x3A), range(0xA1, 0xFF)
_PAIRS = list(map(bytes, product(_LEADS, range(0x31, 0xFF))))
# GB18030's four-byte codes in their order, as far as they lie in the Basic Multilingual Plane.
FOUR_BYTE_CODES = list(map(bytes, product(range(0x81, 0x85), _DIGITS, _LEADS, _DIGITS)))


def possible_codes(encoding: Encoding) -> list[bytes]:
    """Every byte string that could be one character, for an encoding without escapes."""
    if encoding.has_table:
        return BYTES
    if encoding.name.startswith("EUC-J"):
        pairs = list(map(bytes, product(_EUC_BYTES, _EUC_BYTES)))
        return BYTES + [b"\x8e" + byte for byte in BYTES] + pairs + [b"\x8f" + pair for pair in pairs]
    if encoding.name.startswith("Shift_JIS"):  # A0 to DF and FD to FF lead nothing
        return BYTES + [pair for pair in _PAIRS if pair[0] < 0xA0 or 0xE0 <= pair[0] < 0xFD]
    return BYTES + _PAIRS + (FOUR_BYTE_CODES if encoding.name == "gb18030" else [])


def _between(first: int, last: int) -> list[bytes]:
    return [pair for pair in _PAIRS if first <= int.from_bytes(pair) <= last]


def _from_icu(encoding: Encoding) -> Table:
    """IBM's own table. glibc's have letters exchanged in 278 and 871."""
    command = ["uconv", "-f", f"ibm-{int(encoding.name.removeprefix('IBM'))}", "-t", "utf-8"]
    return dict(zip(BYTES, subprocess.check_output(command, input=b"".join(BYTES)).decode(), strict=True))


def _gb18030_pairs() -> Table:
    """The two-byte codes of the 2022 edition, and Windows' euro sign."""
    # Browsers turn A3A0 into a space for the sake of some web pages. In the standard it is private.
    return read(runtimes.whatwg, "gb18030", [b"\x80", *_PAIRS]) | {b"\xa3\xa0": "\ue5e5"}


def _amendments(encoding: Encoding, python: Table) -> Table:
    match encoding.name:
        case "windows-1255":
            return read(runtimes.whatwg, "windows-1255", [b"\xca"])
        case "KOI8-RU":
            return read(runtimes.iconv, "KOI8-RU", BYTES)
        case "GBK":  # Windows never writes the euro as A2E3, so that code is a sign of GB18030
            return {code: text for code, text in _gb18030_pairs().items() if code != b"\xa2\xe3"}
        case "gb18030":
            return _gb18030_pairs()
        case "Big5":  # ETEN's circled numbers, kana and Cyrillic
            return read(runtimes.whatwg, "Big5", _between(0xC6A1, 0xC8FE))
        case "Big5-HKSCS":  # Chromium mangles the four codes that give a letter and an accent
            return read(runtimes.whatwg, "Big5", [pair for pair in _PAIRS if len(python.get(pair, "")) < 2])
        case "EUC-KR":  # the two rows for users' own characters
            return read(runtimes.java, "x-windows-949", _between(0xC9A1, 0xC9FE) + _between(0xFEA1, 0xFEFE))
        case "EUC-JP":  # NEC's row 13, IBM's rows 89 to 92, and a wide tilde that Python makes narrow
            lacking = [code for code in possible_codes(encoding) if code not in python]
            return read(runtimes.whatwg, "EUC-JP", [*lacking, b"\x8f\xa2\xb7"])
    return {}


def table_of(encoding: Encoding) -> Table:
    if encoding.name in rarer.TABLES:
        return rarer.TABLES[encoding.name]()
    if not encoding.names.python:
        return _from_icu(encoding)
    python = read(runtimes.python, encoding.names.python, possible_codes(encoding))
    return python | _amendments(encoding, python)


def windows_jis(euc_jp: Table, katakana: bytes) -> Table:
    """Each character of Windows' ISO-2022-JP with its escapes. `katakana` has %c where the letter goes."""
    table = {}
    for code, text in euc_jp.items():
        low = bytes(byte & 0x7F for byte in code)
        if code[0] == 0x8E:
            table[katakana % low[1]] = text
        elif len(code) == 2:
            table[b"\x1b$B%b\x1b(B" % low] = text
    return table


def jis_x_0212(euc_jp: Table) -> Table:
    """The rarer kanji of ISO-2022-JP-EXT with their escapes. Its tilde is left out, being read as ASCII's."""
    codes = [b"\x1b$(D%b\x1b(B" % bytes(b & 0x7F for b in code[1:]) for code in euc_jp if len(code) == 3]
    return {
        code: text for code, text in read(runtimes.python, "iso2022_jp_ext", codes).items() if text != "~"
    }
