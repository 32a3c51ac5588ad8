"""Every encoding and its names, read from catalogue.txt."""

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

from bytetell.encodings import trie
from bytetell.encodings.decoders import UNASSIGNED as UNASSIGNED
from bytetell.encodings.decoders import Decoder, KernelDecoder, TableDecoder
from bytetell.encodings.encoders import AccentEncoder, TrieEncoder, encode_cesu8, encode_windows_jis
from bytetell.encodings.languages import GROUPS, LANGUAGES, iso_code
from bytetell.kernel import decode as kernel
from bytetell.kernel.steps import BAD, POINT
from bytetell.verdict import Names

ASCII_BYTES = bytes(range(0x80))

_UNICODE_SCHEMES = {
    "UTF-8": kernel.UTF_8,
    "CESU-8": kernel.CESU_8,
    "UTF-16LE": kernel.UTF_16LE,
    "UTF-16BE": kernel.UTF_16BE,
    "UTF-32LE": kernel.UTF_32LE,
    "UTF-32BE": kernel.UTF_32BE,
}
_SEPARATE_ACCENTS = ("windows-1258", "VNI", "ANSEL", "ISO-6937")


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
    def is_ebcdic(self) -> bool:
        """Whether it is an EBCDIC page. The double-byte ones have shifts, so their kind is escape."""
        return self.label.startswith("EBCDIC")

    @cached_property
    def has_separate_accents(self) -> bool:
        """Whether it spells some letters in several bytes, so that a conversion composes them."""
        return self.name in _SEPARATE_ACCENTS

    @cached_property
    def codes(self) -> memoryview:
        """The trie that the kernel reads, for the kinds single, ebcdic and multi."""
        return trie.pages()[self.name] if self.has_table else trie.mapped(f"{self.name}.trie")

    @cached_property
    def decoding(self) -> kernel.Decoding:
        """How the kernel reads it, for every kind but escape."""
        if self.name in _UNICODE_SCHEMES:
            return kernel.Decoding(_UNICODE_SCHEMES[self.name])
        ranges = trie.mapped("gb18030.ranges") if self.name == "gb18030" else None
        return kernel.Decoding(kernel.TRIE, self.codes, ranges)

    @cached_property
    def table(self) -> str:
        """The character of each byte, for an encoding that has a table."""
        return "".join([UNASSIGNED if entry & BAD else chr(entry & POINT) for entry in self.codes])

    @cached_property
    def codec(self) -> codecs.CodecInfo:
        """Python's codec. Only for UTF-8, UTF-16 and UTF-32 is it sure to read as we do."""
        return codecs.lookup(str(self.names.python))

    @cached_property
    def unit(self) -> int:
        """Bytes in a code unit."""
        return len(self.encode("a")) if self.kind == "wide" else 1

    @cached_property
    def languages(self) -> tuple[str, ...]:
        """ISO 639-1 codes of the languages modelled in this encoding. Unicode has them all."""
        return tuple(sorted({code for language in self.use or LANGUAGES if (code := iso_code(language))}))

    def decoder(self, errors: str = "replace") -> codecs.IncrementalDecoder:
        if self.has_table:
            return TableDecoder(self.table, errors)
        if self.kind == "escape":
            return self.escape_decoder(errors)
        if self.kind == "multi" or self is CESU8:
            return KernelDecoder(self.name, self.decoding, errors)
        return self.codec.incrementaldecoder(errors)

    def escape_decoder(self, errors: str = "replace") -> Decoder:
        """`decoder` for the kind escape, with the type that has `bad_bytes` and `first_error`."""
        from bytetell.encodings import shifted
        from bytetell.encodings.escapes import HzDecoder, Iso2022Decoder
        from bytetell.encodings.utf7 import Utf7Decoder

        decoders: dict[str, type[Decoder]] = {
            "UTF-7": Utf7Decoder,
            "HZ-GB-2312": HzDecoder,
            "ISO-2022-IR-149": shifted.DicomDecoder,
            "ISO-2022-IR-58": shifted.DicomDecoder,
            "ISO-2022-IR-13": shifted.DicomJapaneseDecoder,
        }
        usual = shifted.DoubleByteEbcdicDecoder if self.is_ebcdic else Iso2022Decoder
        return decoders.get(self.name, usual)(self.name, errors)

    def decode(self, data: bytes) -> str:
        """The text of `data`, with U+FFFD for bad bytes, and without a last character that is cut."""
        return self.decoder().decode(data)

    def read(self, words: bytes) -> str:
        """A quicker `decode` for whole characters."""
        if self.has_table:
            return codecs.charmap_decode(words, "replace", self.table)[0]
        if self.kind == "escape":
            return self.decoder().decode(words, final=True)
        return self.decoding.transcode(words).utf8.decode()

    def encode(self, text: str) -> bytes:
        """The bytes of `text`, without the characters that this encoding lacks."""
        return self._encode(text)

    @cached_property
    def _encode(self) -> Callable[[str], bytes]:
        from bytetell.encodings import shifted

        if self.has_table:
            code_of = codecs.charmap_build(self.table)
            return lambda text: codecs.charmap_encode(text, "ignore", code_of)[0]
        if self.has_separate_accents:
            return AccentEncoder(self.codes).encode
        if self.kind == "multi":
            return TrieEncoder(self.codes, self.read, self.codec.name).encode
        if self.is_ebcdic:
            return partial(shifted.encode_double_byte_ebcdic, self.name)
        if self.name == "ISO-2022-IR-13":
            return partial(shifted.encode_dicom_japanese, BY_NAME["ISO-2022-JP"].encode)
        if self.name.startswith("ISO-2022-IR"):
            return partial(shifted.encode_dicom, self.name)
        if self.name in ("ISO-2022-JP", "ISO-2022-JP-EXT"):
            return lambda text: encode_windows_jis(text, self.codec.name, BY_NAME["EUC-JP"].encode)
        return encode_cesu8 if self is CESU8 else lambda text: self.codec.encode(text, "ignore")[0]

    def names_with_mark(self) -> Names:
        """The names that also drop a byte order mark, in the runtimes that have one."""
        if self is UTF8:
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
    shares: dict[str, float] = {}
    for entry in use.strip("-").split():
        group, share = entry.split(":")
        for language in GROUPS.get(group, group).split():
            shares[language] = shares.get(language, 0.0) + float(share)
    names = Names(python, iconv, java, whatwg, postgresql, None if windows == "-" else int(windows))
    return Encoding(index, name, kind, label, names, tuple(aliases.strip("-").split()), shares)


def _spelling(name: str) -> str:
    return re.sub(r"[\s_.:-]", "", name).lower()


@cache
def _spellings() -> dict[str, Encoding]:
    """Every accepted spelling. Where two encodings claim one, the earlier source wins."""
    from encodings.aliases import aliases as python_aliases

    from webencodings.labels import LABELS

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


_LINES = Path(__file__).with_name("catalogue.txt").read_text("utf-8").splitlines()
_ROWS = [line for line in _LINES if not line.startswith("#")][1:]
CATALOGUE = tuple(_parse(index, row) for index, row in enumerate(_ROWS))
BY_NAME = {encoding.name: encoding for encoding in CATALOGUE}
UTF8 = BY_NAME["UTF-8"]
CESU8 = BY_NAME["CESU-8"]
ASCII = BY_NAME["US-ASCII"]
WINDOWS_1252 = BY_NAME["windows-1252"]


@lru_cache(maxsize=256)
def lookup(name: str) -> Encoding | None:
    """The encoding with this name in any usual spelling. `latin1` is true ISO-8859-1."""
    return _spellings().get(_spelling(name))
