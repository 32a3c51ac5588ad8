"""Which characters are letters, and which of them the model treats as the same letter."""

import re
import string
import sys
import unicodedata
from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from training.model_file import BOUNDARY, CODE_POINTS

# Letters without an id of their own share one of these.
RARE_IDEOGRAPH, FOREIGN_LETTER, ODD_LETTER = 2, 3, 4
# A masked word keeps its ASCII letters, and has one wildcard for all others. It has ids of its own.
MASKED_A, WILDCARD = 5, 31
_FIRST_OWN_ID = 32

# People type the second of each pair where their code page lacks the first.
_STAND_INS = {"ș": "ş", "ț": "ţ", "ی": "ي", "ς": "σ", "İ": "İ"}
_SYMBOLS_FILED_AS_LETTERS = "ªºµƒˆˇ"
# Scripts that real text is written in, but that no column models.
_UNMODELLED = re.compile(
    "ARMENIAN|GURMUKHI|GUJARATI|ORIYA|TELUGU|KANNADA|MALAYALAM|SINHALA|LAO|TIBETAN|MYANMAR|KHMER|ETHIOPIC"
    "|BENGALI|GEORGIAN|THAANA|SYRIAC|CHEROKEE|MONGOLIAN"
)


def is_letter(character: str) -> bool:
    fullwidth_latin = "Ａ" <= character <= "ｚ"
    variation_selector = "\ufe00" <= character <= "\ufe0f"  # a mark by category, but it follows emoji
    letter_or_mark = unicodedata.category(character)[0] in "LM" and not variation_selector
    return letter_or_mark and not fullwidth_latin and character not in _SYMBOLS_FILED_AS_LETTERS


def is_east_asian(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WH"


def is_joined_form(character: str) -> bool:
    """Whether this is an Arabic letter stored in one of its contextual shapes."""
    return "\ufb50" <= character <= "\ufefc" and unicodedata.name(character, "").startswith("ARABIC")


def _fold(character: str) -> str:
    if not is_letter(character):
        return " "
    if is_joined_form(character):
        character = unicodedata.normalize("NFKC", character).strip()[0]
    return _STAND_INS.get(character) or _STAND_INS.get(character.lower(), character.lower())


@cache
def _folding() -> str:
    return "".join(_fold(chr(point)) for point in range(CODE_POINTS)).ljust(sys.maxunicode + 1)


def folded_words(text: str) -> list[str]:
    """The runs of letters in `text`, each letter in the one form that the model knows."""
    return text.translate(_folding()).split()


def letter_ids(known: Iterable[str]) -> NDArray[np.uint16]:
    """The id of every code point."""
    own = {" ": BOUNDARY} | {letter: number for number, letter in enumerate(sorted(known), _FIRST_OWN_ID)}

    def shared(letter: str) -> int:
        if is_east_asian(letter):
            return RARE_IDEOGRAPH
        return FOREIGN_LETTER if _UNMODELLED.match(unicodedata.name(letter, "")) else ODD_LETTER

    return np.array([own.get(letter) or shared(letter) for letter in _folding()[:CODE_POINTS]], np.uint16)


def masked_ids(ids: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """The id of every code point in a masked word."""
    place = ids.astype(np.int64) - int(ids[ord("a")])
    masked = np.where((place >= 0) & (place < len(string.ascii_lowercase)), MASKED_A + place, WILDCARD)
    return np.where(ids == BOUNDARY, BOUNDARY, masked).astype(np.uint16)


def compositions() -> NDArray[np.uint16]:
    """What each Latin letter becomes with each combining accent, or 0: [letter, accent]."""
    letters = [*range(0x250), *range(0x1E00, 0x1F00)]
    composed = [
        unicodedata.normalize("NFC", chr(letter) + chr(accent))
        for letter in letters
        for accent in range(0x300, 0x340)
    ]
    return np.array([ord(text) if len(text) == 1 else 0 for text in composed], "<u2")
