"""Every encoding and its names, read from catalogue.txt."""

import codecs
import re
from collections import Counter
from dataclasses import dataclass, replace
from encodings.aliases import aliases as python_aliases
from functools import cached_property
from importlib.resources import files

from webencodings.labels import LABELS

from bytetell.encodings.decoders import Iso2022Decoder, TableDecoder
from bytetell.encodings.languages import GROUPS, LANGUAGES, iso_code
from bytetell.verdict import Names

ASCII_BYTES = bytes(range(0x80))
UNASSIGNED = "\ufffe"  # how a charmap table marks a byte with no character

# Python has no IBM1047. It is IBM037 with these pairs of bytes exchanged.
_IBM1047_SWAPS = bytes.maketrans(b"\x5f\xb0\xad\xba\xbb\xbd", b"\xb0\x5f\xba\xad\xbd\xbb")


@dataclass(frozen=True, eq=False)
class Encoding:
    """One row of the catalogue."""

    index: int
    name: str
    kind: str  # utf8, wide, single, multi, escape or ebcdic
    label: str
    names: Names
    aliases: tuple[str, ...]
    use: dict[str, float]

    @cached_property
    def bit(self) -> int:
        """Its place in a set of encodings that is kept as an int."""
        return 1 << self.index

    @cached_property
    def has_table(self) -> bool:
        """Whether every byte is a character by itself."""
        return self.kind in ("single", "ebcdic")

    @cached_property
    def table(self) -> str:
        """The character of each byte, for an encoding that has a table."""
        every_byte = bytes(range(256))
        if self.names.python is None:
            return every_byte.translate(_IBM1047_SWAPS).decode("cp037")
        return every_byte.decode(self.names.python, "replace").replace("\ufffd", UNASSIGNED)

    @cached_property
    def codec(self) -> codecs.CodecInfo:
        """Python's codec, for an encoding that has no table."""
        return codecs.lookup(str(self.names.python))

    @cached_property
    def unit(self) -> int:
        """Bytes in a code unit."""
        return len(self.encode("a"))

    @cached_property
    def languages(self) -> tuple[str, ...]:
        """ISO 639-1 codes of the languages modelled in this encoding. Unicode has them all."""
        return tuple(sorted({code for language in self.use or LANGUAGES if (code := iso_code(language))}))

    def decoder(self, errors: str = "replace") -> codecs.IncrementalDecoder:
        if self.has_table:
            return TableDecoder(self.table, errors)
        if self.name.startswith("ISO-2022"):
            return Iso2022Decoder(self.codec, errors)
        return self.codec.incrementaldecoder(errors)

    def decode(self, data: bytes) -> str:
        """The text of `data`, with U+FFFD for bad bytes, and without a last character that is cut."""
        return self.decoder().decode(data)

    def read(self, words: bytes) -> str:
        """A quicker `decode` for whole characters, in any encoding without escapes."""
        if self.has_table:
            return codecs.charmap_decode(words, "replace", self.table)[0]
        # With NULs after it, a lead byte near the end cannot take the last bytes into its error.
        return self.codec.decode(words + b"\0\0\0", "replace")[0][:-3]

    def encode(self, text: str) -> bytes:
        """The bytes of `text`, without the characters that this encoding lacks."""
        if self.has_table:
            return codecs.charmap_encode(text, "ignore", codecs.charmap_build(self.table))[0]
        return self.codec.encode(text, "ignore")[0]

    def names_with_mark(self) -> Names:
        """The names that also drop a byte order mark, in the runtimes that have one."""
        if self.kind == "utf8":
            return replace(self.names, python="utf-8-sig")
        if self.kind == "wide":
            family = self.name[:-2]
            return replace(self.names, python=family.lower(), iconv=family, java=family)
        return self.names


def draws_boxes(character: str) -> bool:
    return "─" <= character <= "■"


def _parse(index: int, row: str) -> Encoding:
    name, kind, label, *runtimes, windows, aliases, use = (cell.strip() for cell in row.split("|"))
    python, iconv, java, whatwg, postgresql = (None if cell == "-" else cell for cell in runtimes)
    shares: dict[str, float] = Counter()  # type: ignore[assignment]
    for group, share in re.findall(r"(\S+):(\S+)", use):
        for language in GROUPS.get(group, group).split():
            shares[language] += float(share)
    names = Names(python, iconv, java, whatwg, postgresql, None if windows == "-" else int(windows))
    return Encoding(index, name, kind, label, names, tuple(aliases.strip("-").split()), dict(shares))


def _spelling(name: str) -> str:
    return re.sub(r"[\s_.:-]", "", name).lower()


def _spellings() -> dict[str, Encoding]:
    """Every accepted spelling. Where two encodings claim one, the earlier source wins."""
    known: dict[str, Encoding] = {}

    def claim(name: str | None, encoding: Encoding | None) -> None:
        if name and encoding:
            known.setdefault(_spelling(name), encoding)

    for encoding in CATALOGUE:
        for name in (encoding.name, encoding.names.python, *encoding.aliases):
            claim(name, encoding)
    for alias, codec in python_aliases.items():
        claim(alias, known.get(_spelling(codec)))
    for encoding in CATALOGUE:
        for name in (encoding.names.iconv, encoding.names.java, encoding.names.postgresql):
            claim(name, encoding)
        for prefix in ("", "cp", "ibm", "windows", "win", "ms", "dos", "oem"):
            claim((encoding.names.windows and f"{prefix}{encoding.names.windows}") or None, encoding)
    for label, name in LABELS.items():
        claim(label, known.get(_spelling(name)))
    return known


_LINES = files(__package__).joinpath("catalogue.txt").read_text("utf-8").splitlines()
_ROWS = [line for line in _LINES if not line.startswith("#")][1:]
CATALOGUE = tuple(_parse(index, row) for index, row in enumerate(_ROWS))
BY_NAME = {encoding.name: encoding for encoding in CATALOGUE}
UTF8 = BY_NAME["UTF-8"]
ASCII = BY_NAME["US-ASCII"]
WINDOWS_1252 = BY_NAME["windows-1252"]
_SPELLINGS = _spellings()


def lookup(name: str) -> Encoding | None:
    """The encoding with this name in any usual spelling. `latin1` is true ISO-8859-1."""
    return _SPELLINGS.get(_spelling(name))
