"""The tables that Python has no codec for. bytetell/encodings/tables/SOURCES.md names their sources."""

import ctypes
import re
import struct
import subprocess
import tempfile
import unicodedata
from collections.abc import Callable
from functools import partial
from itertools import permutations

from training.packages import files_in
from training.tables import runtimes
from training.tables.runtimes import BYTES, Table, read

_ASCII = {byte: byte.decode() for byte in BYTES[:0x80]}
_SHIFT_OUT, _SHIFT_IN, _EBCDIC_TAB = b"\x0e", b"\x0f", b"\x05"


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _tcvn3() -> Table:
    """The third repertoire of TCVN 5712: the first, less combining tones and capitals with a tone."""
    upper_half = read(runtimes.iconv, "TCVN5712-1", BYTES[0xA0:])
    return _ASCII | {code: text for code, text in upper_half.items() if code <= b"\xae" or text.islower()}


def _unikey_array(library: str, symbol: str) -> tuple[int, ...]:
    """An exported array of 16-bit numbers."""
    symbols = subprocess.check_output(["nm", "-DS", library], text=True).splitlines()
    start, size = next(
        (int(cells[0], 16), int(cells[1], 16)) for cells in map(str.split, symbols) if cells[-1] == symbol
    )
    command = ["objdump", "-s", f"--start-address={start}", f"--stop-address={start + size}", library]
    rows = re.findall(r"(?m)^ \w+ ((?:\w+ )+) ", subprocess.check_output(command, text=True))
    return struct.unpack(f"<{size // 2}H", bytes.fromhex("".join(rows)))


def _vni() -> Table:
    """UniKey's table of whole letters, taken apart: a letter's second byte becomes its combining accents."""
    with tempfile.NamedTemporaryFile() as library:
        library.write(next(files_in("ibus-unikey", "*/ibus-engine-unikey")))
        library.flush()
        letters = map(chr, _unikey_array(library.name, "UnicodeTable"))
        numbers = _unikey_array(library.name, "DoubleByteTables")  # VNI for Windows is the first
    codes = {
        letter: n.to_bytes(2, "little").rstrip(b"\0") for letter, n in zip(letters, numbers, strict=False)
    }
    table = _ASCII | {code: letter for letter, code in codes.items() if len(code) == 1}
    for letter, code in codes.items():
        if len(code) == 2:
            base = unicodedata.normalize("NFD", table[code[:1]])
            accents = unicodedata.normalize("NFD", letter).removeprefix(base)
            if table.setdefault(code[1:], accents) != accents or _composed(base + accents) != letter:
                raise SystemExit(f"In VNI, the accent of {letter} does not stand for itself.")
    return table


def _from_konwert(name: str) -> Table:
    lines = next(files_in("konwert-filters", f"*/charsets/{name}")).splitlines()
    rows = (line.split(b"\t") for line in lines)
    return _ASCII | {code: text.decode() for _, code, text in rows}


def _tatar() -> Table:
    """Xlib exports only its encoder, so that is asked for every character."""
    xlib = ctypes.CDLL("libX11.so.6")
    arguments = ctypes.c_void_p, ctypes.c_char_p, ctypes.c_uint, ctypes.c_int
    xlib._Utf8GetConvByName.restype = ctypes.CFUNCTYPE(ctypes.c_int, *arguments)
    encode, code = xlib._Utf8GetConvByName(b"TATAR-CYR"), ctypes.create_string_buffer(2)
    return {code.raw[:1]: chr(point) for point in range(0x10000) if encode(None, code, point, 2) == 1}


def _ansel() -> Table:
    """An accent stands before its letter. Two may, in either order, where Unicode has the whole letter."""
    marc = (
        next(files_in("pymarc", "pymarc/marc8_mapping.py")).decode().split("CHARSET_45 = {")[1].split("}")[0]
    )
    gedcom = next(files_in("ansel", "ansel/encodings/gedcom.py")).decode()
    rows = re.findall(r"0x(\w\w): \(\s*0x(\w+),", marc) + re.findall(r'0x(\w\w): "\\u(\w{4})"', gedcom)
    # GEDCOM's two "midline" letters have only ASCII look-alikes.
    added = {bytes.fromhex(code): text for code, point in rows if not (text := chr(int(point, 16))).isascii()}
    accents = {code: text for code, text in added.items() if unicodedata.combining(text)}
    table = _ASCII | {code: text for code, text in added.items() if code not in accents}
    letters = {code: text for code, text in table.items() if text.isalpha() or text == " "}
    for code, letter in letters.items():
        table |= {lead + code: _composed(letter + accent) for lead, accent in accents.items()}
        for outer, inner in permutations(accents, 2):
            if len(whole := _composed(letter + accents[inner] + accents[outer])) == 1:
                table[outer + inner + code] = whole
                table.setdefault(inner + outer + code, whole)
    return table


def _iso_6937() -> Table:
    pairs = [accent + letter for accent in BYTES[0xC1:0xD0] for letter in BYTES[0x20:0x7F]]
    return read(runtimes.iconv, "ISO_6937", BYTES + pairs)


def _double_byte_ebcdic(number: int) -> Table:
    """IBM's own table, from ICU. A double-byte code is listed after its shift-out."""
    codes = [byte for byte in BYTES if byte not in (_SHIFT_OUT, _SHIFT_IN, _EBCDIC_TAB)]
    codes += [_SHIFT_OUT + lead + trail for lead in BYTES[0x41:0xFF] for trail in BYTES[0x41:0xFF]]
    codes.append(_SHIFT_OUT + b"\x40\x40")
    command = ["uconv", "--from-callback", "skip", "-f", f"ibm-{number}", "-t", "utf-8"]
    texts = subprocess.check_output(command, input=(_SHIFT_IN + _EBCDIC_TAB).join(codes)).decode().split("\t")
    return {_EBCDIC_TAB: "\t"} | {code: text for code, text in zip(codes, texts, strict=True) if text}


TABLES: dict[str, Callable[[], Table]] = {
    "TCVN3": _tcvn3,
    "VNI": _vni,
    "VISCII": partial(read, runtimes.iconv, "VISCII", BYTES),
    "Mazovia": partial(_from_konwert, "mazovia"),
    "Kamenicky": partial(_from_konwert, "kamenicky"),
    "TATAR-CYR": _tatar,
    "ANSEL": _ansel,
    "ISO-6937": _iso_6937,
    **{f"IBM{number}": partial(_double_byte_ebcdic, number) for number in (930, 933, 935, 937, 939)},
}
