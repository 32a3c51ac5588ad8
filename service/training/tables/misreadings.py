"""Measures which codes are a vendor's extension, and what each runtime makes of them."""

import unicodedata
from collections import defaultdict
from typing import NamedTuple

from bytetell.encodings.catalogue import BY_NAME
from training.tables.runtimes import RUNTIMES, Table

# Other names to offer where the catalogue's misreads an extension, best first.
_SIBLINGS = {
    "GBK": {
        "python": ["gb18030"],
        "iconv": ["GB18030"],
        "java": ["x-mswin-936", "GB18030"],
        "postgresql": ["GB18030"],
    },
    "Big5": {"python": ["big5hkscs"], "iconv": ["BIG5-HKSCS"], "java": ["x-MS950-HKSCS"]},
    "Big5-HKSCS": {"python": ["cp950"], "iconv": ["CP950"], "java": ["x-MS950-HKSCS"]},
    "EUC-JP": {"python": ["euc_jis_2004"], "iconv": ["EUC-JP-MS"], "java": ["x-eucJP-Open"]},
    "ISO-2022-JP": {"java": ["x-windows-iso2022jp"]},
    "ISO-2022-JP-EXT": {"java": ["x-windows-iso2022jp"]},
}

# Extensions that Python has, and other runtimes may lack: the first and last code of each.
_EXTENSIONS_IN_PYTHON = {
    "Shift_JIS": [(0x80, 0x80)],
    "gb18030": [(0x8135F437, 0x8135F437), (0x82359037, 0x82359134), (0x84318236, 0x84318335)],  # moved since
    "Big5": [(0xA3E1, 0xA3E1), (0xF9D6, 0xF9FE)],
    "Big5-HKSCS": [(0x8740, 0xA0FE), (0xC6A1, 0xC8FE), (0xF9D6, 0xFEFE)],
}


class Misreadings(NamedTuple):
    vendor_codes: set[bytes]  # the extensions that some name in the catalogue gets wrong
    by_runtime: dict[
        str, dict[str, set[bytes]]
    ]  # for each of its names, the usual first: the codes it gets wrong


def _is_extension(name: str, code: bytes, text: str) -> bool:
    ranges = _EXTENSIONS_IN_PYTHON.get(name, [])
    is_private = unicodedata.category(text[0]) == "Co"
    return is_private or any(first <= int.from_bytes(code) <= last for first, last in ranges)


def _wrong_codes(runtime: str, tables: dict[str, Table]) -> dict[str, dict[str, set[bytes]]]:
    """By encoding and by this runtime's name for it."""
    wrong: dict[str, dict[str, set[bytes]]] = defaultdict(dict)
    for encoding in tables:
        if usual := getattr(BY_NAME[encoding].names, runtime):
            wrong[encoding] = {name: set() for name in (usual, *_SIBLINGS.get(encoding, {}).get(runtime, []))}
    jobs = [
        (encoding, name, code) for encoding in wrong for name in wrong[encoding] for code in tables[encoding]
    ]
    texts = RUNTIMES[runtime]([(name, code) for _, name, code in jobs])
    for (encoding, name, code), text in zip(jobs, texts, strict=True):
        # PostgreSQL refuses NUL in every encoding.
        if text != tables[encoding][code] and code != b"\0":
            wrong[encoding][name].add(code)
    return wrong


def measure(tables: dict[str, Table]) -> dict[str, Misreadings]:
    """Gives every code of every table to every runtime."""
    wrong = {runtime: _wrong_codes(runtime, tables) for runtime in RUNTIMES}
    found = {}
    for encoding, table in tables.items():
        by_runtime = {runtime: names for runtime in RUNTIMES if (names := wrong[runtime][encoding])}
        usual = {runtime: next(iter(names.values())) for runtime, names in by_runtime.items()}
        # Whatever we read otherwise than Python does is an extension too.
        vendor = usual.get("python", set()) | {
            code for codes in usual.values() for code in codes if _is_extension(encoding, code, table[code])
        }
        found[encoding] = Misreadings(vendor, by_runtime)
    return found
