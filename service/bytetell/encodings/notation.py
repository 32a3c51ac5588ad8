"""Sees through JSON's escapes and the character references of XML and HTML, and writes text back in them."""

import re
from bisect import bisect_right
from functools import cache, cached_property, lru_cache
from itertools import accumulate, takewhile
from operator import eq

_JSON = rb'\\(?:u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|["\\/bfnrt])'
# Pages are laid out with no-break spaces. Only one after a character beyond ASCII may be a misread byte.
_LAYOUT = rb"(?:(?<![;\x80-\xff]&)|(?<=&nbsp;&|&#160;&|&#xa0;&|&#xA0;&))(?:nbsp|#160|#x[aA]0);"
_REFERENCE = rb"&(?!%s)(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|[A-Za-z][A-Za-z0-9]{1,31});" % _LAYOUT
_JSON_BEYOND_ASCII = rb"\\u(?!00[0-7])[0-9a-fA-F]{4}"
_REFERENCE_BEYOND_ASCII = rb"&(?!amp;|[lg]t;|quot;|apos;|#0*[0-9]{2};|#[xX]0*[0-7]?.;)" + _REFERENCE[1:]
_WORD_BORDER = rb'(?s).*[\0-"(-/:<>]'
_REACH = 256  # bytes before the end of a block, in which its last word is looked for
_LONGEST = 34  # bytes of one escape
_SYNTAX = frozenset("\"&'<>\\")

_compiled = cache(re.compile)


def has_json_escapes(data: bytes) -> bool:
    """Whether it may have an escape of JSON for a character beyond ASCII."""
    return (at := data.find(b"\\")) >= 0 and bool(_compiled(_JSON_BEYOND_ASCII).search(data, at))


def has_references(data: bytes) -> bool:
    """Whether it may have a reference to a character beyond ASCII."""
    return (at := data.find(b"&")) >= 0 and bool(_compiled(_REFERENCE_BEYOND_ASCII).search(data, at))


def _escape_pattern(with_json: bool) -> re.Pattern[bytes]:
    return _compiled(b"(%s|%s)" % (_JSON, _REFERENCE) if with_json else b"(%s)" % _REFERENCE)


@lru_cache(maxsize=8192)
def _character(escape: bytes) -> bytes:
    """In UTF-8. A control, or what names no single character, is a tab: it parts words and ends no line."""
    import html
    import json

    text = escape.decode()
    if text[0] == "\\":
        found: str = json.loads(f'"{text}"')
    elif text[1] == "#":  # browsers read 128 to 159 as windows-1252, and what is no character as U+FFFD
        found = html.unescape(text)
        point = int(text[3:-1], 16) if text[2] in "xX" else int(text[2:-1])
        found = "" if found == "\ufffd" != chr(min(point, 0xFFFF)) else found
    else:
        found = html.entities.html5.get(text[1:], "")
    return found.encode() if len(found) == 1 and found >= " " and not "\ud800" <= found <= "\udfff" else b"\t"


def last_border(data: bytes) -> int:
    """Where a block may end without cutting an escape, or a word that has escapes."""
    start = max(len(data) - _REACH, 0)
    if word := _compiled(_WORD_BORDER).match(data, start):
        return word.end()
    found = list(_escape_pattern(True).finditer(data, start))
    # A misread letter of UTF-8 most often starts with one of these.
    leads = [each for each in found if "\xc2" <= _character(each[0]).decode() <= "\xf4"]
    if found:
        end = (leads or found)[-1].start()
    else:
        tail = max(len(data) - _LONGEST, 0)
        end = max(data.rfind(b"\\", tail), data.rfind(b"&", tail))
        end = end if end >= 0 else len(data)
    return end - (end - len(data[:end].rstrip(b"\\"))) % 2


class Unescaped:
    """`text` is the UTF-8 `source` with each escape read. It has the same lines."""

    def __init__(self, source: bytes, *, with_json: bool = True) -> None:
        self.source = self.text = source
        with_json = with_json and has_json_escapes(source)
        self.has_escapes = with_json or has_references(source)
        if self.has_escapes:
            self._pattern = _escape_pattern(with_json)
            self._written = self._pattern.split(source)
            self._read = self._written.copy()
            self._read[1::2] = map(_character, self._written[1::2])
            self.text = b"".join(self._read)

    @cached_property
    def _starts(self) -> tuple[list[int], list[int]]:
        return [0, *accumulate(map(len, self._read))], [0, *accumulate(map(len, self._written))]

    def in_source(self, index: int) -> int:
        """The index in `source` of the character that starts at this index of `text`."""
        if not self.has_escapes:
            return index
        read, written = self._starts
        part = bisect_right(read, index) - 1
        return written[part] + index - read[part]

    def replacements(self) -> tuple[int, int]:
        """How many of the escapes stand for U+FFFD, and the index in `source` of the first."""
        escapes, replacement = self._read[1::2] if self.has_escapes else [], "\ufffd".encode()
        count = escapes.count(replacement)
        return count, self._starts[1][2 * escapes.index(replacement) + 1] if count else 0

    def edited(self, edits: list[tuple[int, int, str]]) -> bytes:
        """`source`, with new text for some ranges of `text`, each in the notation of what it replaces."""
        pieces: list[bytes] = []
        kept_from = 0
        for start, end, new in edits:
            start, end = self.in_source(start), self.in_source(end)
            old = self.source[start:end]
            pieces += (
                self.source[kept_from:start],
                _respelt(old, new, self._pattern) if self.has_escapes else new.encode(),
            )
            kept_from = end
        return b"".join([*pieces, self.source[kept_from:]])


def _shared(one: str, other: str) -> int:
    """How many characters they start with alike."""
    return sum(takewhile(bool, map(eq, one, other)))


def _respelt(source: bytes, new: str, pattern: re.Pattern[bytes]) -> bytes:
    """Characters that `source` already has keep their spelling."""
    old: list[str] = []
    spellings: list[str] = []
    for number, part in enumerate(pattern.split(source)):
        old += (_character(part) if number % 2 else part).decode()
        spellings += [part.decode()] if number % 2 else part.decode()
    text = "".join(old)
    head = _shared(text, new)
    tail = _shared(text[head:][::-1], new[head:][::-1])
    end = len(text) - tail
    known = dict(zip(old[head:end], spellings[head:end], strict=True))
    examples = [spelling for character, spelling in known.items() if not character.isascii()]
    middle = [known.get(each) or _spelt_like(each, examples) for each in new[head : len(new) - tail]]
    return "".join([*spellings[:head], *middle, *spellings[end:]]).encode()


def _spelt_like(character: str, examples: list[str]) -> str:
    """In the notation of the first example, which may be a plain character."""
    from html.entities import codepoint2name

    point, example = ord(character), examples[0] if examples else character
    if len(example) == 1 or (" " <= character <= "~" and character not in _SYNTAX):
        return character
    numbers = "".join(each[2:].lstrip("xX") for each in examples if each[:2] == example[:2])
    hexadecimal = "X" if numbers.isupper() else "x"
    if example[0] == "\\":
        units = character.encode("utf-16-be")
        return "".join(
            f"\\u{int.from_bytes(units[at : at + 2]):04{hexadecimal}}" for at in range(0, len(units), 2)
        )
    if example[:3] in ("&#x", "&#X"):
        width = len(example) - len("&#x;") if example[3] == "0" else 1
        return f"{example[:3]}{point:0{width}{hexadecimal}};"
    return f"&{codepoint2name[point]};" if example[1] != "#" and point in codepoint2name else f"&#{point};"
