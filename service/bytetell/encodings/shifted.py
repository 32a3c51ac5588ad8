"""Eight-bit encodings with shifts: double-byte EBCDIC, and ISO 2022 as DICOM writes it."""

import codecs
import re
from collections.abc import Callable
from functools import cache
from itertools import groupby
from typing import NamedTuple

from bytetell.encodings import trie
from bytetell.encodings.decoders import UNASSIGNED, Decoder, KernelDecoder
from bytetell.encodings.escapes import Iso2022Decoder
from bytetell.kernel.decode import TRIE, Decoding

_SHIFT_OUT, _SHIFT_IN = b"\x0e", b"\x0f"
_SINGLES = re.compile(rb"[^\x0e\x0f]+")
_PAIRS = re.compile(rb"(?:[\x40-\xff]{2})++")
_PAIR = re.compile(rb"(?s)..")

# The escape that announces the high bytes' character set, and the page that has that set.
_DICOM_PAGES = {"ISO-2022-IR-149": (b"\x1b$)C", "EUC-KR"), "ISO-2022-IR-58": (b"\x1b$)A", "GBK")}


class _Page(NamedTuple):
    singles: str
    pairs: dict[bytes, str]
    code_of: dict[str, bytes]


@cache
def _page(name: str) -> _Page:
    """In these tries, a double-byte code is listed after its shift-out."""
    texts = {code.removeprefix(_SHIFT_OUT): text for code, text, _ in trie.walk(trie.mapped(f"{name}.trie"))}
    singles = "".join(texts.get(byte.to_bytes(), UNASSIGNED) for byte in range(256))
    return _Page(singles, texts, {text: code for code, text in texts.items()})


class DoubleByteEbcdicDecoder(Decoder):
    """The mode is 1 between shift-out and shift-in, where the bytes are pairs. The shifts give no text."""

    def _read(self, data: bytes, final: bool) -> tuple[str, int]:
        page, texts, at = _page(self.name), [], 0
        while at < len(data):
            if run := (_PAIRS if self._mode else _SINGLES).match(data, at):
                texts.append(self._run(page, data, at, run.end()))
                at = run.end()
                continue
            byte = data[at : at + 1]
            if byte in (_SHIFT_OUT, _SHIFT_IN):
                self._mode = int(byte == _SHIFT_OUT)
            elif at + 1 == len(data) and not final:
                break
            else:
                # Half a pair, or a control: the field was cut. The control is kept, and ends the damage.
                texts.append(self._replacement(data, at, byte))
                if byte < b"\x40":
                    texts.append(page.singles[byte[0]].replace(UNASSIGNED, ""))
                    self._mode = 0
            at += 1
        return "".join(texts), at

    def _run(self, page: _Page, data: bytes, start: int, end: int) -> str:
        try:
            if self._mode:
                return "".join(map(page.pairs.__getitem__, _PAIR.findall(data, start, end)))
            return codecs.charmap_decode(data[start:end], "strict", page.singles)[0]
        except (KeyError, UnicodeDecodeError):
            width = 1 + self._mode
            codes = ((at, data[at : at + width]) for at in range(start, end, width))
            return "".join(page.pairs.get(code) or self._replacement(data, at, code) for at, code in codes)


def encode_double_byte_ebcdic(name: str, text: str) -> bytes:
    """The bytes of `text`, without the characters that this page lacks."""
    runs = groupby(filter(None, map(_page(name).code_of.get, text)), len)
    return b"".join(
        _SHIFT_OUT + b"".join(codes) + _SHIFT_IN if width == 2 else b"".join(codes) for width, codes in runs
    )


class DicomDecoder(Decoder):
    """Korean or Chinese in high bytes. The escapes that announce them, and ASCII's own, give no text."""

    def __init__(self, name: str, errors: str) -> None:
        super().__init__(name, errors)
        escape, page = _DICOM_PAGES[name]
        self._decoding = Decoding(TRIE, trie.mapped(f"{page}.trie"))
        self._escapes = escape, b"\x1b(B"

    def _read(self, data: bytes, final: bool) -> tuple[str, int]:
        texts, at = [], 0
        while at < len(data):
            if data[at] == 0x1B:
                start = data[at : at + 4]
                if escape := next(filter(start.startswith, self._escapes), None):
                    at += len(escape)
                elif not final and len(start) < 4:
                    break
                else:
                    # Another character set cannot be read. Other escapes, such as colours, are text.
                    is_designation = start[1:2] in (b"$", b"(", b")", b"-")
                    texts.append(self._replacement(data, at, b"\x1b") if is_designation else "\x1b")
                    at += 1
                continue
            end = data.find(b"\x1b", at)
            run = KernelDecoder(self.name, self._decoding, self.errors.replace("strict", "replace"))
            texts.append(run.decode(data[at : end if end >= 0 else None], final or end >= 0))
            if run.first_error is not None:
                bad = at + run.first_error
                self._count(bad, run.bad_bytes)
                if self.errors == "strict":
                    raise UnicodeDecodeError(self.name, data, bad, bad + 1, "not a character")
            if end < 0:
                return "".join(texts), len(data) - len(run.getstate()[0])
            at = end
        return "".join(texts), at


def encode_dicom(name: str, text: str) -> bytes:
    """The bytes of `text`, with the escape before each run of high bytes."""
    escape, page = _DICOM_PAGES[name]
    runs = ("".join(run).encode(page, "ignore") for _, run in groupby(text, str.isascii))
    return b"".join(run if run.isascii() else escape + run for run in runs)


def encode_dicom_japanese(encode_jis: Callable[[str], bytes], text: str) -> bytes:
    """The bytes of `text`: half-width katakana as high bytes, and the rest as in ISO-2022-JP."""
    parts = re.split("([\uff61-\uff9f]+)", text)
    return b"".join(
        part.encode("cp932") if index % 2 else encode_jis(part) for index, part in enumerate(parts)
    )


class DicomJapaneseDecoder(Iso2022Decoder):
    """ISO-2022-JP with JIS X 0212, and with half-width katakana as high bytes."""

    _KATAKANA = re.compile(rb"[\xa1-\xdf]+")

    def __init__(self, name: str, errors: str) -> None:
        super().__init__("ISO-2022-JP-EXT", errors)
        self.name = name

    def _step(self, data: bytes, at: int, final: bool) -> tuple[str, int] | None:
        if run := self._KATAKANA.match(data, at):
            return run[0].decode("cp932"), run.end()
        return super()._step(data, at, final)
