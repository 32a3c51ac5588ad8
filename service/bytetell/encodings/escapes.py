"""ISO 2022 and HZ: seven-bit encodings in which escapes choose the character set of the bytes that follow."""

import re
from collections.abc import Callable
from functools import cache

from bytetell.encodings import trie
from bytetell.encodings.decoders import Decoder
from bytetell.kernel.decode import TRIE, Decoding

_NONE = "\uffff"  # stands for a code that a set lacks


class _CharacterSet(dict[int, str]):
    """A table for `str.translate`, filled as codes are met. There are at most 94 times 94."""

    def __init__(self, width: int, read: Callable[[bytes], str]) -> None:
        self.width, self._read = width, read

    def __missing__(self, code: int) -> str:
        text = self._read(code.to_bytes(self.width))
        self[code] = _NONE if "\ufffd" in text else text
        return self[code]

    def text_of(self, codes: bytes) -> str:
        return codes.decode("ascii" if self.width == 1 else "utf-16-be").translate(self)


def _from_python(width: int, escape: bytes, codec: str) -> _CharacterSet:
    return _CharacterSet(width, lambda code: (b"\x1b" + escape + code).decode(codec, "replace"))


@cache
def _euc_jp() -> Decoding:
    return Decoding(TRIE, trie.mapped("EUC-JP.trie"))


def _from_euc_jp(width: int, prefix: bytes) -> _CharacterSet:
    """EUC-JP has the same sets with the high bit on, and our table of it has Windows' rows."""
    return _CharacterSet(
        width, lambda code: _euc_jp().transcode(prefix + bytes(b | 0x80 for b in code)).utf8.decode()
    )


_ASCII = _CharacterSet(1, bytes.decode)
_ROMAN = _from_python(1, b"(J", "iso2022_jp")
_KATAKANA = _from_euc_jp(1, b"\x8e")
_WINDOWS_KANJI = _from_euc_jp(2, b"")
_KANJI = _from_python(2, b"$B", "iso2022_jp")
_RARE_KANJI = _from_python(2, b"$(D", "iso2022_jp_2")
_CHINESE = _from_python(2, b"$A", "iso2022_jp_2")
_KOREAN = _from_python(2, b"$(C", "iso2022_jp_2")

# Each encoding's sets, by the escape that chooses them. ESC $ ( B is a longer way to write ESC $ B.
_WINDOWS = {b"(B": _ASCII, b"(J": _ROMAN, b"(I": _KATAKANA, b"$@": _WINDOWS_KANJI, b"$B": _WINDOWS_KANJI}
_SETS = {
    "ISO-2022-JP": _WINDOWS,
    "ISO-2022-JP-EXT": _WINDOWS | {b"$D": _RARE_KANJI},
    "ISO-2022-JP-2": {b"(B": _ASCII, b"(J": _ROMAN, b"$@": _KANJI, b"$B": _KANJI, b"$D": _RARE_KANJI}
    | {b"$A": _CHINESE, b"$C": _KOREAN},
    "ISO-2022-JP-2004": {b"(B": _ASCII, b"$B": _KANJI}
    | {b"$" + plane: _from_python(2, b"$(" + plane, "iso2022_jp_2004") for plane in (b"Q", b"P")},
    "ISO-2022-KR": {b"(B": _ASCII, b"$C": _KOREAN},
}
# The set between shift-out and shift-in, and the escape that may announce it.
_SHIFTED = {
    "ISO-2022-JP": (_KATAKANA, b")I"),
    "ISO-2022-JP-EXT": (_KATAKANA, b")I"),
    "ISO-2022-KR": (_KOREAN, b"$)C"),
}
# ISO-2022-JP-2 takes one letter from the upper half of such a page with ESC N.
_UPPER_HALVES = {b".A": "iso8859-1", b".F": "iso8859-7"}
_REVISION = b"&@"  # says that the next set is in its 1990 edition

# The mode holds the number of the chosen set, whether bytes are shifted, and the number of the upper half.
_SET_BITS, _IS_SHIFTED, _HALF_STEP = 0x0F, 0x10, 0x20

# An escape that chooses a set has punctuation and then a capital. Real ones have at most two marks.
_ESCAPE = re.compile(rb"\x1b(?:[$().&][!-/]{0,14}[@-Z]?|N[ -\x7f])")
_UNFINISHED_ESCAPE = re.compile(rb"\x1b(?:[$().&][!-/]{0,14}|N)?\Z")
_ASCII_RUN = re.compile(rb"[^\x0e\x0f\x1b\x80-\xff]+")
_CODE_RUNS = {1: re.compile(rb"[!-~]+"), 2: re.compile(rb"[!-~]{2,}")}
_HZ_ASCII_RUN = re.compile(rb"[^~\x80-\xff]+")
_HZ_CODE_RUN = re.compile(rb"(?:[!-}][!-~])++")
_ESC, _SHIFT_OUT, _SHIFT_IN, _LINE_FEED = b"\x1b\x0e\x0f\n"
_UNUSUAL_ESCAPE = re.compile(rb"\x1b(?!\([BIJ]|\$[@AB]|\$\([CDPQ])")
_STRETCH = 4096  # bytes, so that one vendor's character or error slows only its surroundings


def _strictly(data: bytes, codec: str) -> str:
    """The text, or nothing if there is an error."""
    try:
        return data.decode(codec)
    except UnicodeDecodeError:
        return ""


class _SetDecoder(Decoder):
    """Python's codec reads ordinary stretches, which is far quicker. `_step` reads all that it cannot."""

    def _read(self, data: bytes, final: bool) -> tuple[str, int]:
        texts, at, next_stretch = [], 0, 0
        while at < len(data):
            if at >= next_stretch:
                next_stretch = at + _STRETCH
                if quick := self._quickly(data[at:next_stretch]):
                    texts.append(quick[0])
                    at = next_stretch = at + quick[1]
            if at == len(data) or not (step := self._step(data, at, final)):
                break
            text, at = step
            texts.append(text)
        return "".join(texts), at

    def _quickly(self, stretch: bytes) -> tuple[str, int] | None:
        """The text and length of the stretch's start, if Python's codec reads it as `_step` would."""
        raise NotImplementedError

    def _step(self, data: bytes, at: int, final: bool) -> tuple[str, int] | None:
        """The text of the next escape or run, and where it ends. None if that takes more bytes to tell."""
        raise NotImplementedError

    def _codes(self, characters: _CharacterSet, data: bytes, at: int, end: int) -> tuple[str, int]:
        width = characters.width
        end -= (end - at) % width
        text = characters.text_of(data[at:end])
        if _NONE in text:
            codes = ((start, data[start : start + width]) for start in range(at, end, width))
            text = "".join(
                self._replacement(data, start, code) if (one := characters.text_of(code)) == _NONE else one
                for start, code in codes
            )
        return text, end

    def _bad(self, data: bytes, at: int, length: int = 1) -> tuple[str, int]:
        return self._replacement(data, at, data[at : at + length]), at + length


class Iso2022Decoder(_SetDecoder):
    """`borrowed` says that ISO-2022-JP met ESC ( I. Windows and browsers read that, and so do we, but it
    belongs to ISO-2022-JP-EXT, whose names are then the right ones.
    """

    borrowed = False

    def __init__(self, name: str, errors: str) -> None:
        super().__init__(name, errors)
        self._numbers = {escape: number for number, escape in enumerate(_SETS[name])}
        self._codec = name.lower().replace("iso-", "iso")
        self._sets = list(_SETS[name].values())
        self._shifted, self._announcement = _SHIFTED.get(name, (_ASCII, b""))
        self._halves = list(_UPPER_HALVES) if name == "ISO-2022-JP-2" else []

    def _quickly(self, stretch: bytes) -> tuple[str, int] | None:
        # It ends before a byte or escape that settles the mode again, whatever came earlier.
        if self.name == "ISO-2022-KR":
            opening, end = b"\x1b$)C", max(stretch.rfind(b"\x0f"), stretch.rfind(b"\n"))
            is_ordinary = self._mode == 0 and b"\x1b" not in stretch.replace(opening, b"")
        else:
            chosen = list(self._numbers)[self._mode & _SET_BITS]
            opening = b"\x1b" + chosen.replace(b"$", b"$(")
            end = max(stretch.rfind(b"\x1b" + home) for home in (b"(B", b"(J") if home in self._numbers)
            is_ordinary = not self._mode & _IS_SHIFTED and not _UNUSUAL_ESCAPE.search(stretch)
        text = end > 0 and is_ordinary and _strictly(opening + stretch[:end], self._codec)
        return (text, end) if text and not any(control in text for control in "\x0e\x0f\x1b") else None

    def _step(self, data: bytes, at: int, final: bool) -> tuple[str, int] | None:
        byte = data[at]
        if byte == _ESC:
            return self._escape(data, at, final)
        characters = self._shifted if self._mode & _IS_SHIFTED else self._sets[self._mode & _SET_BITS]
        if characters is _ASCII and (run := _ASCII_RUN.match(data, at)):
            return run[0].decode(), run.end()
        if run := _CODE_RUNS[characters.width].match(data, at):
            return self._codes(characters, data, at, run.end())
        if byte > 0x7F:
            return self._bad(data, at)
        if 0x20 < byte < 0x7F:  # half a code
            return None if at + 1 == len(data) and not final else self._bad(data, at)
        if self._announcement and byte in (_SHIFT_OUT, _SHIFT_IN, _LINE_FEED):
            self._mode = self._mode | _IS_SHIFTED if byte == _SHIFT_OUT else self._mode & ~_IS_SHIFTED
            return "\n" * (byte == _LINE_FEED), at + 1
        return chr(byte), at + 1

    def _escape(self, data: bytes, at: int, final: bool) -> tuple[str, int] | None:
        if not final and _UNFINISHED_ESCAPE.match(data, at):
            return None
        found = _ESCAPE.match(data, at)
        if not found:  # other escapes, such as a terminal's colours, are text
            return ("\x1b", at + 1) if at + 1 < len(data) else self._bad(data, at)
        escape = found[0][1:]
        if (number := self._numbers.get(escape.replace(b"$(", b"$"))) is not None:
            self._mode = self._mode & ~_SET_BITS | number
            self.borrowed |= escape == b"(I" and self.name == "ISO-2022-JP"
        elif escape.startswith(b"N"):
            return self._single_shift(data, at) if self._halves else ("\x1b", at + 1)
        elif escape in self._halves:
            self._mode = self._mode % _HALF_STEP + _HALF_STEP * (1 + self._halves.index(escape))
        elif escape not in (self._announcement, _REVISION):
            return self._bad(data, at, len(found[0]))
        return "", found.end()

    def _single_shift(self, data: bytes, at: int) -> tuple[str, int]:
        half = self._mode // _HALF_STEP
        letter = half and bytes([data[at + 2] | 0x80]).decode(_UPPER_HALVES[self._halves[half - 1]], "ignore")
        return (letter, at + 3) if letter else self._bad(data, at, 3)


class HzDecoder(_SetDecoder):
    """The mode is 1 between ~{ and ~}, where the bytes are pairs of GB 2312."""

    # By mode and escape: the text, and the next mode.
    _ESCAPES = ({b"~{": ("", 1), b"~~": ("~", 0), b"~\n": ("", 0)}, {b"~}": ("", 0)})

    def _quickly(self, stretch: bytes) -> tuple[str, int] | None:
        end = stretch.rfind(b"\n") + 1  # a line can only end in mode 0
        text = _strictly(b"~{" * self._mode + stretch[:end], "hz")
        if not text:
            return None
        self._mode = 0
        return text, end

    def _step(self, data: bytes, at: int, final: bool) -> tuple[str, int] | None:
        if run := (_HZ_CODE_RUN if self._mode else _HZ_ASCII_RUN).match(data, at):
            return self._codes(_CHINESE, data, at, run.end()) if self._mode else (run[0].decode(), run.end())
        if meaning := self._ESCAPES[self._mode].get(data[at : at + 2]):
            text, self._mode = meaning
            return text, at + 2
        return None if at + 1 == len(data) and data[at] < 0x80 and not final else self._bad(data, at)
