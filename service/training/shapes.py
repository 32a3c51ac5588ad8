"""The model of what stands between words and of letter case, which is the same in every language.

After a letter, the n-grams have already said whether another follows, so there the costs only choose
among the cases, or among the other shapes. The two models together then give one probability.
"""

import re
import string
import unicodedata
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from training.alphabet import is_east_asian, is_joined_form, is_letter
from training.habits import SQUARED
from training.model_file import CODE_POINTS, code_points
from training.ngrams import to_steps

# Letters beyond ASCII have cases of their own: code has capitals inside its words, but no accented ones.
PADDING, LOWER, UPPER, HIGH_LOWER, HIGH_UPPER, CASELESS, JOINED_FORM, EAST_ASIAN = range(8)
BAD, CONTROL, UNUSED, ASTRAL, EMOJI_STYLE, RARE_SYMBOL, OTHER_SYMBOL = range(8, 15)
_LETTERS = slice(LOWER, EAST_ASIAN + 1)
# The characters of one string share a shape, and its probability in equal parts.
_SHAPES = [
    *string.punctuation,
    *" \t\x1b\xa0\xad¡¿£€¢¥¤§¦¬©®™°±²³¹µ¶·ªº«»×÷‘’‚“”„–—…•´─═│║█▀▄░▒▓■、。，\u3000",
    *[
        "\r\n",
        string.digits,
        "¼½¾",
        "‹›",
        "†‡",
        "‰",
        "━┃┏┓┗┛┣┫┳┻╋",
        "¯",
        "ƒ",
        "¨¸ˆ˜ˇ˘˙˚˛˝‗΄΅⁄",
        "№₪₫฿₧",
        "،؛؟־׳״",
        "\u200c\u200d\u200e\u200f",
        "\x01\x02\x03\x04\x05\x0b\x14\x17\x1c\x1d\x1e\x1f",  # they frame records and part fields
        "℃",
        "".join(sign for sign in SQUARED.values() if sign != "℃"),
    ],
    *["≠≤≥≈∞√∑∏∫∂∆≡∙◊", "▌▐", "┌└├╓╙╟", "┐┘┤╖╜╢", "┬┴┼╥╨╫", "╔╚╠╒╘╞", "╗╝╣╕╛╡", "╦╩╬╤╧╪"],
    *[
        "「『（【《〈",
        "」』）】》〉",
        "：；！？・～．／－＝＋％＆＊",
        "｡｢｣､･",
        "※→←↑↓○●◎□◆◇★☆▲△▼▽〒―‐〜①②③④⑤㈱",
    ],
    "".join(map(chr, [*range(0xFF10, 0xFF1A), *range(0xFF21, 0xFF3B), *range(0xFF41, 0xFF5B)])),
    "".join(map(chr, [*range(0x660, 0x66A), *range(0x6F0, 0x6FA), *range(0xE50, 0xE5A)])),
]
# Nats for one character of a shape that the training text is no guide to, whatever comes before it.
_FIXED_COSTS = {BAD: 19.0, CONTROL: 15.0, UNUSED: 20.0, ASTRAL: 13.0, EMOJI_STYLE: 6.0, RARE_SYMBOL: 19.0}
# Radicals, enclosed ideographs, and vertical and small forms: East Asian pages have them, but text seldom.
_RARE_SYMBOLS = re.compile("[\u2e80-\u2fff\u3190-\u33ff\ufe10-\ufe6f]")
_OTHER_SYMBOLS_IN_USE = 600
_FORMS_OF_A_LETTER = 3  # in Arabic, on average. The n-grams know only the letter, so its form costs extra
_RAREST_SHAPE = 3e-6
# A context is trusted as far as it was seen, and never wholly: real files are more varied than ours.
_PRIOR_COUNT, _MOST_TRUST = 30.0, 0.98
_TRUST_AFTER_SIGN = 0.75  # signs beyond ASCII are seen mostly in generated tables, which vary least


def _general_shape(character: str) -> int:
    if is_letter(character):
        if is_east_asian(character):
            return EAST_ASIAN
        if is_joined_form(character):
            return JOINED_FORM
        if character.isascii():
            return LOWER if character.islower() else UPPER
        cased = character.lower() != character.upper() and character != "ß"  # ß also stands among capitals
        return CASELESS if not cased else HIGH_LOWER if character.islower() else HIGH_UPPER
    category = unicodedata.category(character)
    if category == "Cc":
        return CONTROL if character < "\x80" else BAD
    if category in ("Cn", "Co", "Cs"):
        return UNUSED
    return RARE_SYMBOL if _RARE_SYMBOLS.match(character) else OTHER_SYMBOL


def shape_ids() -> NDArray[np.uint8]:
    """The shape of every code point."""
    ids = np.array([_general_shape(chr(point)) for point in range(CODE_POINTS)], np.uint8)
    for shape, characters in enumerate(_SHAPES, OTHER_SYMBOL + 1):
        ids[list(map(ord, characters))] = shape
    ids[[0, 0xFE0F, 0xFFFD, 0xFFFE, 0xFFFF]] = PADDING, EMOJI_STYLE, BAD, BAD, ASTRAL
    return ids


def _smoothed(counts: NDArray[np.float64], shorter: NDArray[np.float64]) -> NDArray[np.float64]:
    totals = counts.sum(-1, keepdims=True)
    is_sign = [False] * OTHER_SYMBOL + [True, *(not characters.isascii() for characters in _SHAPES)]
    trust = np.where(is_sign, _TRUST_AFTER_SIGN, _MOST_TRUST)[:, None]
    smoothed: NDArray[np.float64] = (trust * counts) / (totals + _PRIOR_COUNT)
    smoothed += (1 - smoothed.sum(-1, keepdims=True)) * shorter
    return smoothed


def shape_costs(texts: Iterable[str], ids: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The cost of each shape after each two."""
    size = int(ids.max()) + 1
    counts = np.zeros((size,) * 3)
    for text in texts:
        shapes = ids.take(code_points(text), mode="clip")
        np.add.at(counts, (shapes[:-2], shapes[1:-1], shapes[2:]), 1)
    counts[JOINED_FORM] = counts[CASELESS]  # no source is stored in these forms
    counts[:, JOINED_FORM] = counts[:, CASELESS]
    alone = np.maximum(counts.sum((0, 1)) / counts.sum(), _RAREST_SHAPE)
    after_one = _smoothed(counts.sum(0), alone)
    after_one[PADDING] = alone
    chances = _smoothed(counts, after_one)
    chances[PADDING], chances[:, PADDING] = after_one, alone

    letters = chances[..., _LETTERS].sum(-1, keepdims=True)
    for cased in chances[..., LOWER : UPPER + 1], chances[..., HIGH_LOWER : HIGH_UPPER + 1]:
        cased *= letters / cased.sum(-1, keepdims=True)
    chances[..., CASELESS : EAST_ASIAN + 1] = letters  # the n-grams choose the script
    chances[..., JOINED_FORM] /= _FORMS_OF_A_LETTER
    chances[:, _LETTERS, _LETTERS] /= letters[:, _LETTERS]
    chances[:, _LETTERS, BAD:] /= 1 - letters[:, _LETTERS]

    nats = -np.log(chances) + np.log([1] * OTHER_SYMBOL + [_OTHER_SYMBOLS_IN_USE, *map(len, _SHAPES)])
    for shape, cost in (_FIXED_COSTS | {PADDING: 0.0}).items():
        nats[..., shape] = cost
    return to_steps(nats, 0)
