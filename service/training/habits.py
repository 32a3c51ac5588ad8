"""What word processors, keyboards and input methods make of the same text."""

import re
import unicodedata

# The replacements that word processors make as one types.
_AUTOCORRECT = [
    (r"(?<![^\s(])'(\w[^'\n]*)'(?!\w)", r"‘\1’"),
    ("'", "’"),
    (r"\.\.\.", "…"),
    (" --? ", " – "),
    (r"\b--\b", "—"),
    (r"\(C\) (?=\d)|(?<=Copyright )(?=\d)", "© "),
    (r"\(R\)", "®"),
    (r"\(TM\)", "™"),
    (r"\+/-", "±"),
    (r"(?<=\d)( ?)x(?= ?[1-9])", r"\1×"),
    (r"(?<![\d/])1[/⁄]2(?![\d/])", "½"),
    (r"(?<![\d/])1[/⁄]4(?![\d/])", "¼"),
    (r"(?<![\d/])3[/⁄]4(?![\d/])", "¾"),
]
# People type the second of each pair where their keyboard or code page lacks the first.
STAND_INS = [("°", "º"), ("°", "˚"), ("’", "´"), ("⁻", "¯"), ("⁻", "-"), ("º", "°"), ("\xa0", " ")]
# Signs that Unicode has twice, and that are as common in either form.
TWINS = [("µ", "μ"), ("μ", "µ"), ("Ω", "\u2126"), ("\u2126", "Ω")]
# East Asian code pages have a character for each common unit: ℃ for °C, ㎡ for m².
SQUARED = {
    unicodedata.normalize("NFKC", sign).replace("2", "²").replace("3", "³").replace("μ", "µ"): sign
    for sign in ["℃", "℉", *map(chr, range(0x3380, 0x33DE))]
    if sign.encode("cp949", "ignore")
}
_SQUARABLE = re.compile(r"(?<![A-Za-z])°?[A-Za-zµ]+[²³]?")
_FULL_WIDTH = {point: point + 0xFEE0 for point in range(0x21, 0x7F)} | {0x20: 0x3000}


def autocorrected(text: str, quotes: str) -> str:
    text = re.sub(r'"([^"\n]+)"', rf"{quotes[0]}\1{quotes[1]}", text)
    for typed, replacement in _AUTOCORRECT:
        text = re.sub(typed, replacement, text)
    return text


def with_western_signs(text: str) -> str:
    """The micro sign for a Greek mu before a unit, and ASCII for the minus that code pages lack."""
    return re.sub("μ(?=[A-Za-z])", "µ", text).replace("−", "-").replace("\u202f", "\xa0")


def with_squared_units(text: str) -> str:
    return _SQUARABLE.sub(lambda unit: SQUARED.get(unit[0], unit[0]), text)


def with_wide_punctuation(text: str) -> str:
    """As typed with an East Asian input method left on."""
    return re.sub(r"[,:;!?()\[\]~] ?", lambda mark: in_full_width(mark[0].strip()), text)


def in_full_width(text: str) -> str:
    return text.translate(_FULL_WIDTH)
