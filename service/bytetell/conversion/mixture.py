"""Reads text in which UTF-8 and one code page are mixed: by line, by field, or inside a word.

Bytes that are not UTF-8 ("strays") belong to the code page. The hard part is the converse: code page text
is valid UTF-8 here and there by accident, as `Ві` is in windows-1251 and one GBK character in seven.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import groupby, pairwise
from operator import itemgetter

from bytetell.encodings.catalogue import ASCII_BYTES, BY_NAME, CATALOGUE, WINDOWS_1252, Encoding

# Each takes the ASCII after it along, since in a double-byte page that may be a trail byte.
_FIELD = re.compile(rb'[^,;|\t"<>]+[,;|\t"<>]*|[,;|\t"<>]+')
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+[^A-Za-z\x80-\xff]*|[^A-Za-z\x80-\xff]+")
_STRAYS = re.compile("([\udc80-\udcff][\udc80-\udcff0-~]*)")  # as `surrogateescape` marks them
_VALID = re.compile("[^\0-\x7f\udc80-\udcff]+")
# A field that was cut to a length in bytes: whole characters, then the start of one more of their size.
_CUT_CHARACTER = re.compile(
    "(?:(?<=[\x80-\u07ff]{2})[\udcc2-\udcdf]|(?<=[\u0800-\ud7ff]{2})[\udce0-\udcef][\udc80-\udcbf]?)"
    "(?![A-Za-z\x80-\U0010ffff])"
)

# What people write is what Windows has a code page for. Accidents land all over Unicode.
_EVERYDAY_PAGES = [page for page in CATALOGUE if page.name.startswith("windows-")]
_EVERYDAY_PAGES += [BY_NAME[name] for name in ("Shift_JIS", "Big5", "GBK", "IBM437")]
_ALSO_EVERYDAY = re.compile("[\u0218-\u021b\u1ea0-\u1ef9\uac00-\ud7a3\ufe0f\ufeff\U0001f000-\U0001faff]")
_ONE_SCRIPT = {"HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HALFWIDTH", "FULLWIDTH", "IDEOGRAPHIC", "HANGUL"}

# Bytes of distinct valid characters in one word, beyond two for each stray, that are no accident: with
# any characters, and with everyday ones.
_CERTAIN_BYTES = 18
_LIKELY_BYTES = 6
# Judging a word is slow and words repeat, so answers are kept, each under the word's first bytes.
_REMEMBERED_WORDS = 4096
_JUDGED_BYTES = 200


def is_utf8(data: bytes) -> bool:
    return data.isascii() or len(data.decode("utf-8", "ignore").encode()) == len(data)


def legacy_part(line: bytes) -> bytes:
    """A line without what is probably UTF-8, for finding the code page of the rest.

    That page is not known yet, so the commonest stands in for it.
    """

    def keep(word: bytes) -> bytes:
        if word.isascii() or not (is_utf8(word) or _is_surely_utf8(word, WINDOWS_1252)):
            return word
        text = _CUT_CHARACTER.sub("", word.decode("utf-8", "surrogateescape"))
        unaccented = _VALID.sub("", unicodedata.normalize("NFD", text))  # the letters still give context
        return unaccented.encode("utf-8", "surrogateescape")

    return b"".join(map(keep, _WORD.findall(line))) if _take_apart(line)[0] else line


class Mixture:
    """Decodes whole lines. `repaired` counts the bytes above 7F not read in the file's main encoding."""

    def __init__(self, page: Encoding, *, mainly_utf8: bool) -> None:
        self._page = page
        self._mainly_utf8 = mainly_utf8
        self._judge_word = lru_cache(_REMEMBERED_WORDS)(partial(_is_surely_utf8, page=page))
        self.repaired = 0
        self.has_utf8 = False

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
        if is_utf8(line) and "\ufffd" in self._page.decode(line):
            return self._as_utf8(line)
        if not any(map(self._is_sure, _WORD.findall(line))):
            return self._as_page(line)
        return "".join(
            (self._as_utf8 if utf8 else self._as_page)(b"".join(part for _, part in parts))
            for utf8, parts in groupby(self._sort(line), itemgetter(0))
        )

    def _sort(self, line: bytes) -> Iterator[tuple[bool, bytes]]:
        """The parts of a line that has some UTF-8, each with whether it is UTF-8."""
        for field in _FIELD.findall(line):
            if is_utf8(field):
                yield True, field
            elif any(map(self._is_sure, words := _WORD.findall(field))):
                yield from ((is_utf8(word) or self._is_sure(word), word) for word in words)
            else:
                yield False, field

    def _is_sure(self, word: bytes) -> bool:
        return not word.isascii() and self._judge_word(word[:_JUDGED_BYTES])

    def _as_page(self, data: bytes) -> str:
        text = self._page.decoder().decode(data, final=True)
        self.repaired += len(data.translate(None, ASCII_BYTES)) if self._mainly_utf8 else text.count("\ufffd")
        return text

    def _as_utf8(self, data: bytes) -> str:
        self.has_utf8 = True
        if not self._mainly_utf8:
            self.repaired += _size(_take_apart(data)[0])
        text = data.decode("utf-8", "surrogateescape")
        self.repaired += sum(map(len, _CUT_CHARACTER.findall(text)))
        text = _CUT_CHARACTER.sub("\ufffd", text)
        return _STRAYS.sub(lambda strays: self._as_page(strays[0].encode("utf-8", "surrogateescape")), text)


def _take_apart(data: bytes) -> tuple[str, int]:
    """The valid UTF-8 characters beyond ASCII, and the count of strays."""
    valid = data.decode("utf-8", "ignore").encode()
    return valid.translate(None, ASCII_BYTES).decode(), len(data) - len(valid)


def _size(characters: str) -> int:
    return len(characters.encode())


def _is_surely_utf8(word: bytes, page: Encoding) -> bool:
    characters, strays = _take_apart(word)
    if _size(characters) <= strays:
        return False
    distinct = "".join(set(characters))
    if _size(distinct) >= _CERTAIN_BYTES + 2 * strays:
        return True
    if not all(_is_everyday(character, page) for character in distinct) or _changes_script(word, page):
        return False
    if _size(distinct) >= _LIKELY_BYTES + 2 * strays:
        return True
    reading = [c for c in page.decoder().decode(word, final=True) if not c.isascii()]
    if "\ufffd" in reading or (page.has_table and not all(map(_script, reading))):
        return page.has_table or not strays
    # Both readings are words. `Último` is UTF-8, but a lone `小` is not Cyrillic `С`.
    return not strays and any(_script(chr(byte)) for byte in word if byte < 0x80)


def _changes_script(word: bytes, page: Encoding) -> bool:
    """Whether, read as UTF-8, it has neighbours from two alphabets. East Asian text takes in Latin words."""
    text = _STRAYS.sub(
        lambda strays: page.decode(strays[0].encode("utf-8", "surrogateescape")),
        _CUT_CHARACTER.sub("", word.decode("utf-8", "surrogateescape")),
    )
    scripts = list(map(_script, text))
    allowed = {"CJK", "LATIN"} if scripts.count("CJK") > 1 or not page.has_table else set()
    return any(a and b and a != b and {a, b} != allowed for a, b in pairwise(scripts))


@lru_cache(maxsize=4096)
def _script(character: str) -> str | None:
    """The script of a letter or an accent, by the first word of its name. None for anything else."""
    if unicodedata.category(character) not in ("Lu", "Ll", "Lo", "Mn") or character in "ªºµ\ufe0f":
        return None
    script = unicodedata.name(character, "?").split()[0]
    return "CJK" if script in _ONE_SCRIPT else None if script == "COMBINING" else script


@lru_cache(maxsize=4096)
def _is_everyday(character: str, page: Encoding) -> bool:
    pages = [page, *_EVERYDAY_PAGES] if page.has_table else _EVERYDAY_PAGES
    return bool(_ALSO_EVERYDAY.match(character)) or any(each.encode(character) for each in pages)
