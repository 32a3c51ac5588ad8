"""Writes the files in bytetell/encodings/tables/.

Needs Chromium, Java, PostgreSQL, glibc, ICU's uconv, Xlib and binutils.
"""

import json
import struct
from collections.abc import Iterable
from pathlib import Path

from bytetell.encodings import trie
from bytetell.encodings.catalogue import BY_NAME, CATALOGUE
from bytetell.kernel.steps import BAD, NEXT, RANGED, TWO, VENDOR
from training.tables import runtimes
from training.tables.misreadings import Misreadings, measure
from training.tables.runtimes import Table, read
from training.tables.sources import FOUR_BYTE_CODES, jis_x_0212, table_of, windows_jis

_FIRST_SUPPLEMENTARY = 189_000  # the place of 90 30 81 30 among the four-byte codes: U+10000 and up follow


def _packed(numbers: list[int]) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)


def _trie(table: Table, vendor: set[bytes]) -> list[int]:
    """The table as the kernel reads it."""
    codes = sorted(code for code in table if len(code) < 4)
    ranged = {bytes([lead, digit]) for lead in range(0x81, 0xFF) for digit in b"0123456789"}
    if len(codes) == len(table):
        ranged = set()
    prefixes = sorted({code[:length] for code in codes for length in range(len(code))})
    nodes = {prefix: number for number, prefix in enumerate(prefixes)}
    entries = [BAD] * (256 * len(nodes))

    def put(code: bytes, entry: int) -> None:
        entries[256 * nodes[code[:-1]] + code[-1]] = entry

    for prefix in prefixes[1:]:
        put(prefix, NEXT | nodes[prefix])
    for code in ranged:
        put(code, RANGED)
    for code in codes:
        text, flag = table[code], VENDOR if code in vendor else 0
        if len(text) == 1:
            put(code, ord(text) | flag)
        else:
            put(code, TWO | len(entries) | flag)
            entries += map(ord, text)
    return entries


def _ranges(table: Table, vendor: set[bytes]) -> list[int]:
    """GB18030's four-byte codes: the place and the code point at which each unbroken run starts."""
    ranges, expected = [], None
    for place, code in enumerate(FOUR_BYTE_CODES):
        entry = ord(table.get(code, "\0")) | (VENDOR if code in vendor else 0)
        if entry != expected:
            ranges += [place, entry]
        expected = entry and entry + 1
    return [*ranges, _FIRST_SUPPLEMENTARY, 0x10000, _FIRST_SUPPLEMENTARY + 0x100000, 0]


def _vendor_facts(table: Table, found: Misreadings) -> dict[str, object]:
    """What encodings/vendor.py reads."""

    def characters(codes: Iterable[bytes]) -> str:
        # Of a letter with an accent, the accent is what is special.
        return "".join(sorted({table[code][-1] for code in codes}))

    plain = characters(table.keys() - found.vendor_codes)
    misread = {}
    for runtime, names in found.by_runtime.items():
        (usual, wrong), *siblings = names.items()
        if wrong & found.vendor_codes:
            misread[runtime] = {usual: characters(wrong & found.vendor_codes)}
            misread[runtime] |= {name: characters(codes) for name, codes in siblings}
    refused = {
        codec: characters(wrong - read(runtimes.python, codec, wrong).keys())
        for codec, wrong in found.by_runtime.get("python", {}).items()
    }
    only = "".join(c for c in characters(found.vendor_codes) if c not in plain)
    return {"only": only, "misread": misread, "refused_by_python": refused}


def main() -> None:
    tables = {e.name: table_of(e) for e in CATALOGUE if e.has_table or e.kind == "multi"}
    tables["ISO-2022-JP"] = windows_jis(tables["EUC-JP"], b"\x1b(J\x0e%c\x0f\x1b(B")
    tables["ISO-2022-JP-EXT"] = windows_jis(tables["EUC-JP"], b"\x1b(I%c\x1b(B")
    tables["ISO-2022-JP-EXT"] |= jis_x_0212(tables["EUC-JP"])
    files = {trie.PAGES: b""}
    for encoding in CATALOGUE:
        if encoding.is_ebcdic and not encoding.has_table:
            files[f"{encoding.name}.trie"] = _packed(_trie(table_of(encoding), set()))
    for name, found in measure(tables).items():
        table, vendor = tables[name], found.vendor_codes
        if BY_NAME[name].has_table:
            files[trie.PAGES] += name.encode().ljust(trie.NAME_SIZE) + _packed(_trie(table, vendor))
        elif BY_NAME[name].kind == "multi":
            files[f"{name}.trie"] = _packed(_trie(table, vendor))
        if name == "gb18030":
            files[f"{name}.ranges"] = _packed(_ranges(table, vendor))
        if vendor:
            facts = json.dumps(_vendor_facts(table, found), ensure_ascii=False, indent=1)
            files[f"{name}.json"] = f"{facts}\n".encode()
            print(f"{name}: {len(table):,} codes, {len(vendor):,} of them marked as a vendor's")
    for stale in Path(trie.FOLDER).iterdir():
        if stale.suffix != ".md":
            stale.unlink()
    for name, content in files.items():
        Path(trie.FOLDER, name).write_bytes(content)


if __name__ == "__main__":
    main()
