"""Measures which codes some runtime refuses or misreads: vendors' extensions, and variants of a table."""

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

# Runtimes choose between twin forms of these signs, such as 〜 and ～, and either reads the same to a person.
_TWIN_FORMS = "〜‖−¢£¬―¦"
# Runtimes differ on the controls that text does not use. Java reads EBCDIC's NL as LF, as a conversion does.
_UNUSED_CONTROLS = {chr(point) for point in (*range(0x01, 0x20), *range(0x7F, 0xA0))} - set("\t\n\r")


class Misreadings(NamedTuple):
    vendor_codes: set[bytes]  # the codes that some name in the catalogue gets wrong
    by_runtime: dict[
        str, dict[str, set[bytes]]
    ]  # for each of its names, the usual first: the codes it gets wrong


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
        ignored = set(_TWIN_FORMS) | (_UNUSED_CONTROLS if BY_NAME[encoding].has_table else set())
        vendor = {
            code for codes in usual.values() for code in codes if table[code] not in ignored
        } | usual.get("python", set())
        found[encoding] = Misreadings(vendor, by_runtime)
    return found
