"""Reads text in which UTF-8 and one code page are mixed: by line, by field, or inside a word.

Bytes that are not UTF-8 ("strays") belong to the code page. The hard part is the converse: code page text
is valid UTF-8 here and there by accident, as `Ві` is in windows-1251 and one GBK character in seven.
"""

import re
from functools import cache

from bytetell.detector.catalogue import CATALOGUE, Encoding

_ASCII = bytes(range(0x80))
_ASCII_LETTER = re.compile(rb"[A-Za-z]")
_SINGLE_BYTE_WORD = re.compile(rb"([A-Za-z\x80-\xff]+)")
_MULTI_BYTE_WORD = re.compile(rb"((?:[\x80-\xff][0-9@-~]?|[A-Za-z])+)")  # a trail byte may look like ASCII
_STRAYS = re.compile("([\udc80-\udcff]+)")  # as `surrogateescape` marks them
# A field that was cut to a length in bytes: whole characters, then the start of one more of their size.
_CUT_CHARACTER = re.compile(
    "(?<=[\x80-\u07ff]{2})[\udcc2-\udcdf]$|(?<=[\u0800-\ud7ff]{2})[\udce0-\udcef][\udc80-\udcbf]?$"
)
_EMOJI = range(0x1F000, 0x1FB00)

# Bytes of valid sequences in one word, beyond two for each stray, that are no accident: with any
# characters, and with characters that people write.
_CERTAIN_BYTES = 12
_LIKELY_BYTES = 6


def _high_bytes(data: bytes) -> int:
    return len(data.translate(None, _ASCII))


def _without_strays(data: bytes) -> bytes:
    return data.decode("utf-8", "ignore").encode()


def _has_sequences(data: bytes) -> bool:
    return not data.decode("utf-8", "ignore").isascii()


@cache
def _is_familiar(character: str) -> bool:
    """Whether people write it: Windows has a code page for it. Accidents land all over Unicode."""
    pages = (page for page in CATALOGUE if page.name.startswith("windows-") or page.kind == "multi")
    return ord(character) in _EMOJI or any(page.encode(character) for page in pages if page.name != "gb18030")


def legacy_part(line: bytes) -> bytes:
    """A line without what is plainly UTF-8, for finding the code page of the rest."""

    def keep(word: re.Match[bytes]) -> bytes:
        text = word[0].decode("utf-8", "surrogateescape")
        valid = _high_bytes(_without_strays(word[0]))
        strays = _high_bytes(word[0]) - valid
        if not strays:
            return b"" if valid else word[0]
        if valid < _LIKELY_BYTES + 2 * strays:
            return word[0]
        return "".join(_STRAYS.findall(_CUT_CHARACTER.sub("", text))).encode("utf-8", "surrogateescape")

    return _SINGLE_BYTE_WORD.sub(keep, line) if _has_sequences(line) else line


class Mixture:
    """Decodes whole lines. `repaired` counts the bytes above 7F not read in the file's main encoding."""

    def __init__(self, page: Encoding, *, mainly_utf8: bool) -> None:
        self._page = page
        self._mainly_utf8 = mainly_utf8
        self._word = _SINGLE_BYTE_WORD if page.has_table else _MULTI_BYTE_WORD
        self.repaired = 0

    def decode(self, lines: bytes) -> str:
        text = self._decode_unmixed(lines)
        return "".join(map(self._decode_line, lines.splitlines(keepends=True))) if text is None else text

    def _decode_unmixed(self, data: bytes) -> str | None:
        text = data.decode("utf-8", "ignore")
        if text.isascii():
            return self._as_page(data)
        return text if self._mainly_utf8 and len(text.encode()) == len(data) else None

    def _decode_line(self, line: bytes) -> str:
        if (text := self._decode_unmixed(line)) is not None:
            return text
        parts = self._word.split(line)
        sure = [self._is_utf8(part) for part in parts]
        if not any(sure):
            return self._as_page(line)
        # Beside a word that is surely UTF-8, a doubtful one that is valid is UTF-8 too.
        return "".join(
            self._as_utf8(part) if is_utf8 or _without_strays(part) == part else self._as_page(part)
            for part, is_utf8 in zip(parts, sure, strict=True)
        )

    def _is_utf8(self, word: bytes) -> bool:
        if word.isascii():
            return False
        characters = _without_strays(word).translate(None, _ASCII)
        valid, strays = len(characters), _high_bytes(word) - len(characters)
        if valid >= _CERTAIN_BYTES + 2 * strays:
            return True
        if valid <= strays or not all(map(_is_familiar, characters.decode())):
            return False
        if valid >= _LIKELY_BYTES + 2 * strays:
            return True
        reading = self._page.decoder().decode(word, final=True)
        if reading.isalpha() or (not self._page.has_table and "\ufffd" not in reading):
            # Both readings are possible. `Último` is UTF-8, but a lone `小` is not Cyrillic `С`.
            return not strays and bool(_ASCII_LETTER.search(word))
        return True

    def _as_page(self, data: bytes) -> str:
        text = self._page.decoder().decode(data, final=True)
        self.repaired += _high_bytes(data) if self._mainly_utf8 else text.count("\ufffd")
        return text

    def _as_utf8(self, word: bytes) -> str:
        text = word.decode("utf-8", "surrogateescape")
        if not self._mainly_utf8:
            self.repaired += _high_bytes(_without_strays(word))
        if cut := _CUT_CHARACTER.search(text):
            self.repaired += len(cut[0])
            text = text[: cut.start()] + "\ufffd"
        return _STRAYS.sub(lambda strays: self._as_page(strays[0].encode("utf-8", "surrogateescape")), text)
