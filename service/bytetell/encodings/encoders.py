"""Text to bytes, by the same tables that decode. A character that the encoding lacks is left out."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import product

from bytetell.encodings import trie

_SUPPLEMENTARY = re.compile("[\U00010000-\U0010ffff]")


def encode_cesu8(text: str) -> bytes:
    def halves(found: re.Match[str]) -> str:
        high, low = divmod(ord(found[0]) - 0x10000, 0x400)
        return chr(0xD800 + high) + chr(0xDC00 + low)

    whole = text.encode("utf-8", "ignore").decode()
    return _SUPPLEMENTARY.sub(halves, whole).encode("utf-8", "surrogatepass")


def encode_windows_jis(text: str, codec: str, encode_euc_jp: Callable[[str], bytes]) -> bytes:
    """Python's codec, and for what that lacks, EUC-JP's code without its high bits."""
    lacking = re.escape("".join(c for c in set(text) if not c.encode(codec, "ignore")))
    if not lacking:
        return text.encode(codec)

    def in_windows(character: str) -> bytes:
        code = encode_euc_jp(character)
        if len(code) != 2:
            return b""
        low = bytes(byte & 0x7F for byte in code)
        return (b"\x1b(I" + low[1:] if code[0] == 0x8E else b"\x1b$B" + low) + b"\x1b(B"

    parts = re.split(f"([{lacking}])", text)
    return b"".join(in_windows(part) if index % 2 else part.encode(codec) for index, part in enumerate(parts))


class TrieEncoder:
    """Many characters have two codes. Python's codec knows the usual one, so it is asked first."""

    def __init__(self, codes: Sequence[int], read: Callable[[bytes], str], codec: str) -> None:
        self._codes, self._read, self._codec = codes, read, codec

    @cached_property
    def _code_of(self) -> dict[str, bytes]:
        return {text: code for code, text, _ in trie.walk(self._codes)}

    def encode(self, text: str) -> bytes:
        data = text.encode(self._codec, "ignore")
        if self._read(data) == text:
            return data
        if len(text) == 1:
            return self._code_of.get(text, b"")
        middle = len(text) // 2
        middle += text[middle - 1 : middle + 1] in self._code_of  # a letter and its accent may share a code
        return self.encode(text[:middle]) + self.encode(text[middle:])


class AccentEncoder:
    """For the encodings in which an accent is a byte of its own, before or after its letter."""

    def __init__(self, codes: Sequence[int]) -> None:
        texts = {code: text for code, text, _ in trie.walk(codes)}
        accents = {code: text for code, text in texts.items() if unicodedata.combining(text[0])}
        self._code_of = {text: code for code, text in texts.items()}
        letters = {text: code for code, text in texts.items() if text.isalpha()} if accents else {}
        for (letter, code), (accent, marks) in product(letters.items(), accents.items()):
            # VNI has each accent twice: from E0 up for small letters, and below that for capitals.
            if letter.islower() == (accent >= b"\xe0"):
                self._code_of.setdefault(unicodedata.normalize("NFC", letter + marks), code + accent)

    def encode(self, text: str) -> bytes:
        data, at = [], 0
        while at < len(text):
            length = 2 if text[at : at + 2] in self._code_of else 1
            data.append(self._code_of.get(text[at : at + length], b""))
            at += length
        return b"".join(data)
