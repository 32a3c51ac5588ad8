"""Cases of the kinds that labelled sets leave out: unknown encodings, rare characters, and no language."""

import random
import subprocess
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial

from babel import Locale

from bytetell import detect
from bytetell.kernel.counts import count_high
from training.calibration.cases import Case

_WEIGHT = 0.1  # which makes these about one case in two hundred; real files have fewer
_RARE_WEIGHT = 0.4  # that of a case in a large set
_CASES_EACH = 30
_TWINNED, _LONGEST_TWIN = 0.2, 1024
_LATIN_LANGUAGES = ("de", "fr", "es", "pt", "sv", "da", "is", "it", "cs", "pl", "hu", "tr", "lt", "ro")
_SIGNS = "¢£¤¥§©®«»¬°±²³µ¶·¹¼½¾×÷€™•–—…‰"
# A language, a page for it, and a commoner or smaller page that reads its letters alike.
_SUPERSETS = [
    ("zh_Hant", "big5hkscs", "cp950"),
    ("zh", "gb18030", "gbk"),
    ("he", "cp1255", "iso8859_8"),
    ("el", "cp1253", "iso8859_7"),
]
_PAGES_WITH_GAPS = [("fr", "cp1252"), ("de", "cp1252"), ("pl", "cp1250"), ("ru", "cp1251")]
_KINDRED = {
    "cp1252": ["cp1250", "cp1251", "cp437", "cp850", "mac_roman"],
    **{codec: ["cp1252"] for codec in ("cp1250", "cp1254", "cp1257", "cp850", "mac_roman")},
}
# MARC-8 puts each accent before its letter.
_MARC_ACCENTS = dict(
    zip(
        "\u0309\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030c\u030a\u0327",
        b"\xe0\xe1\xe2\xe3\xe4\xe5\xe6\xe7\xe8\xe9\xea\xf0",
        strict=True,
    )
)


def _marc8(text: str) -> bytes:
    data = bytearray()
    for character in text:
        letter, *accents = list(unicodedata.normalize("NFD", character))
        if not letter.isascii() or not set(accents) <= set(_MARC_ACCENTS):
            raise ValueError(character)
        data += bytes(map(_MARC_ACCENTS.__getitem__, accents)) + letter.encode()
    return bytes(data)


def _iconv(name: str, text: str) -> bytes:
    done = subprocess.run(
        ["iconv", "-f", "UTF-8", "-t", name], input=text.encode(), capture_output=True, check=False
    )
    if done.returncode:
        raise ValueError(name)
    return done.stdout


def _python(codec: str) -> Callable[[str], bytes]:
    return partial(str.encode, encoding=codec)


def _moved(data: bytes, places: int) -> bytes:
    """Stands for any page that has the same letters in other places."""
    return bytes(0xA1 + (byte - 0xA1 + places) % 94 if 0xA1 <= byte < 0xFF else byte for byte in data)


def _rotated(codec: str, text: str) -> bytes:
    return _moved(text.encode(codec), 11)


_KINDS: list[tuple[str, str, Callable[[str], bytes]]] = [
    # Encodings that we lack.
    ("TCVN3", "vi", partial(_iconv, "TCVN5712-1")),
    ("VISCII", "vi", partial(_iconv, "VISCII")),
    ("ArmSCII-8", "hy", partial(_iconv, "ARMSCII-8")),
    ("Georgian", "ka", partial(_iconv, "GEORGIAN-PS")),
    ("ISO-6937", "cs", partial(_iconv, "ISO_6937")),
    ("MIK", "bg", partial(_iconv, "MIK")),
    ("MARC-8", "fr", _marc8),
    ("MARC-8", "es", _marc8),
    ("MARC-8", "de", _marc8),
    ("Mac Croatian", "hr", _python("mac_croatian")),
    ("rotated", "ru", partial(_rotated, "iso8859_5")),
    ("rotated", "el", partial(_rotated, "iso8859_7")),
    ("rotated", "th", partial(_rotated, "cp874")),
    ("rotated", "ko", partial(_rotated, "euc_kr")),
    ("rotated", "zh", partial(_rotated, "gb2312")),
    # Languages that we lack.
    ("cp1252", "fo", _python("cp1252")),
    ("cp1252", "lb", _python("cp1252")),
    ("cp1250", "hsb", _python("cp1250")),
    ("cp1254", "ku", _python("cp1254")),
    ("cp1251", "ce", _python("cp1251")),
]


def _names_in(language: str) -> list[str]:
    """Those of countries and languages, from CLDR, that go beyond ASCII."""
    locale = Locale.parse(language)
    names = map(str, [*locale.territories.values(), *locale.languages.values()])
    return sorted(name for name in names if not name.isascii())


def _lacking() -> Iterator[Case]:
    """Where these are misread, the verdict must be unsure."""
    chance = random.Random(0)
    for name, language, encode in _KINDS:
        names = _names_in(language)
        for number in range(_CASES_EACH):
            text = "".join(
                f"{row};{each}\n" for row, each in enumerate(chance.sample(names, chance.choice([2, 4, 12])))
            )
            try:
                yield Case("lacking", f"{name}-{language}-{number}", encode(text), None, text, _WEIGHT)
            except ValueError:  # the encoding lacks one of its letters
                continue


def _lists_of_characters() -> Iterator[Case]:
    """Alphabets and rows of signs in UTF-8. They look garbled, and must be left as they are."""
    chance = random.Random(0)
    for language in _LATIN_LANGUAGES:
        letters = "".join(
            sorted({c for c in "".join(_names_in(language)).lower() if c.isalpha() and c > "z"})
        )
        signs = ["".join(chance.sample(_SIGNS, size)) for size in (2, 3, 5)]
        few, doubled = letters[-3:], " 12 ".join(2 * sign for sign in signs[0])
        lists = [letters, letters.upper() + letters, f"{few.upper()} {few}", *signs, " ".join(signs)]
        for number, odd in enumerate([*lists, doubled, f"12{signs[0]}"]):
            text = f"id,value\n1,plain\n2,{odd}\n3,end\n" if chance.random() < 0.5 else odd
            yield Case(
                "characters", f"{language}-{number}", text.encode(), None, text, 1.0, is_conversion=True
            )


def _rare_characters() -> Iterator[Case]:
    """Text with one character that a commoner page lacks. It must not pass for that page, damaged."""
    chance = random.Random(0)
    for language, codec, commoner in _SUPERSETS:
        names = [name for name in _names_in(language) if _fits(name, commoner)]
        rare = [c for c in map(chr, range(0xA0, 0x10000)) if c.isprintable() and _fits(c, codec)]
        rare = [c for c in rare if "\ufffd" in c.encode(codec).decode(commoner, "replace")]
        for number in range(_CASES_EACH // 3):
            text = " ".join(chance.sample(names, chance.choice([2, 4, 12]))) + f"{chance.choice(rare)}\n"
            yield Case("rare", f"{codec}-{number}", text.encode(codec), codec, text, _RARE_WEIGHT)


def _damaged() -> Iterator[Case]:
    """The other side: one byte that its page lacks must not send a text to a page that has it."""
    chance = random.Random(0)
    for language, codec in _PAGES_WITH_GAPS:
        names = [name for name in _names_in(language) if _fits(name, codec)]
        gaps = [byte for byte in range(0x80, 0xA0) if not bytes([byte]).decode(codec, "ignore")]
        for number in range(_CASES_EACH // 3):
            rows = [name.encode(codec) for name in chance.sample(names, chance.choice([2, 4, 12]))]
            rows[0] += bytes([0x20, chance.choice(gaps)])
            data = b"\n".join(rows)
            yield Case(
                "damaged", f"{codec}-{number}", data, codec, data.decode(codec, "replace"), _RARE_WEIGHT
            )


def _fits(text: str, codec: str) -> bool:
    return text.encode(codec, "ignore").decode(codec) == text


def _moved_twins(labelled: list[Case]) -> Iterator[Case]:
    """Prose in an unknown page: some of the short cases that are mostly beyond ASCII, with letters moved."""
    chance = random.Random(0)
    for case in labelled:
        is_dense = len(case.data) < min(2 * count_high(case.data), _LONGEST_TWIN)
        if is_dense and case.codec and "utf" not in case.codec and chance.random() < _TWINNED:
            data = _moved(case.data, chance.randrange(1, 94))
            if data != case.data:
                yield Case("lacking", f"moved-{case.id}", data, None, case.text, _WEIGHT / 2)


def misread_twins(labelled: list[Case]) -> Iterator[Case]:
    """Short Latin text that was misread in a kindred page, each beside the same text unharmed.

    These are scored, and not fitted on: so much garbling makes a fit bold enough to harm right text.
    """
    for case in labelled:
        chance, pages = random.Random(case.id), _KINDRED.get(case.codec or "")
        if pages and case.text and len(case.data) < _LONGEST_TWIN and chance.random() < _TWINNED:
            garbled = case.data.decode(chance.choice(pages), "replace")
            is_relabelled = detect(case.data).declared  # a conversion rightly changes that text
            if garbled != case.text and "\ufffd" not in garbled and not is_relabelled:
                for name, text in (("misread", garbled), ("unharmed", case.text)):
                    yield Case(name, case.id, text.encode(), None, case.text, 0.0, is_conversion=True)


def generated_cases(labelled: list[Case]) -> list[Case]:
    return [*_lacking(), *_moved_twins(labelled), *_lists_of_characters(), *_rare_characters(), *_damaged()]
