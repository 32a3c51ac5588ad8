"""Finds the remains of garbling that has lost too much to be undone."""

import re
from functools import cache

from bytetell.detector.decide.chains import Chain
from bytetell.encodings.catalogue import BY_NAME, UTF8, Encoding
from bytetell.kernel.reading import LABEL
from bytetell.kernel.words import Words

# Garbled UTF-8 that has lost or changed a byte, so that nothing can be undone.
_WESTERN_REMAINS = (
    "â[€„]"  # a quote or a dash without its last byte: â€? for ”
    "|â[\"'][\xa0-¿]"  # its middle byte was straightened: â"¢ for ™
    "|[A-Za-z]€[™œ˜¦“”]"  # its first byte is gone: didn€™t
    "|[a-z]Ã[a-z?_\ufffd]|Ã[?\ufffd][A-Za-z]"  # Á, Í and Ï end in a byte that windows-1252 lacks
)
_OFTEN_READ_AS = [BY_NAME[name] for name in ("windows-1252", "windows-1250", "windows-1251")]


def _two_sequences(read_as: Encoding) -> str:
    """Two starts of UTF-8 in a row. Letters do not count as later bytes, since right words have those too."""
    signs = "".join(character for character in read_as.table[0x80:0xC0] if not character.isalpha())
    return f"(?:[{read_as.table[0xC2:0xF5]}]\\??[{re.escape(signs)}\x80-\x9f]{{1,3}}){{2}}"


@cache
def _pattern(read_as: Encoding | None) -> re.Pattern[str]:
    """What is left where garbled text lost bytes. Once a file is known to be misread, more of it is sure."""
    if not read_as or not read_as.has_table:
        return re.compile("|".join([_WESTERN_REMAINS, *map(_two_sequences, _OFTEN_READ_AS)]))
    tails, pairs, longer = (
        re.escape(read_as.table[a:b]) for a, b in ((0x80, 0xC0), (0xC2, 0xE0), (0xE0, 0xF5))
    )
    return re.compile(
        f"{_pattern(None).pattern}|[{pairs}][?_\ufffd]|[{longer}](?:[{tails}][?_\ufffd]|[?_\ufffd][{tails}])"
    )


def has_remains(text: str) -> bool:
    return bool(re.search(_WESTERN_REMAINS, text))


def find_remains(words: Words, suspects: list[int], chains: list[Chain], labels: bytes) -> int | None:
    """Where the first of them starts, among the words that fit badly."""
    misreadings = [each for chain in chains for each in chain.misreadings if each.written_in is UTF8]
    pattern = _pattern(misreadings[-1].read_as if misreadings else None)
    for span in sorted(suspects):
        chain = chains[labels[span] & LABEL if labels else 0]
        if chain.encoding.kind not in ("single", "multi"):
            start, end = words.bounds(span)
            # A sign may start in the word before, and end in the next.
            if span and words.bounds(span - 1)[1] == start:
                start = words.bounds(span - 1)[0]
            if span + 1 < words.count and words.bounds(span + 1)[0] == end:
                end = words.bounds(span + 1)[1]
            if pattern.search(chain.reading.text(words.block[start:end]) or ""):
                return start
    return None
