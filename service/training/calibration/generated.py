"""Cases of the kinds that labelled sets leave out, each weighted by a guess at how rare it is."""

import random
import re
import string
import subprocess
from collections.abc import Callable, Iterator
from functools import partial

from babel import Locale

from bytetell.kernel.counts import count_high
from training.calibration.cases import Case

_WEIGHT = 0.1  # which makes these about one case in two hundred; real files have fewer
_RARE_WEIGHT = 0.4  # that of a case in a large set
_UNHARMED_WEIGHT = 1.0
_FAULT_WEIGHTS = {"garbled": 0.3, "stray": 0.3, "flattened": 0.2, "collapsed": 0.2, "cut": 0.1}
_ACCIDENT_WEIGHT = 0.15  # together a thirtieth as much as the lists of characters, which they compete with
_UNSPACED = ("gbk", "gb2312", "gb18030", "big5", "cp950", "cp932", "shift_jis", "euc_jp", "cp874")
_CASES_EACH = 30
_TWINNED, _LONGEST_TWIN = 0.2, 1024
_LATIN_LANGUAGES = ("de", "fr", "es", "pt", "sv", "da", "is", "it", "cs", "pl", "hu", "tr", "lt", "ro")
_UNMODELLED_LANGUAGES = ("smn", "hsb", "ee", "ff", "ha", "ig", "ln", "to", "wo", "tk")
_CLOSING = ["’s", "”", "“", "»", "™", "®", "…", "\xa0!", "—"]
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


def _iconv(name: str, text: str) -> bytes:
    done = subprocess.run(
        ["iconv", "-f", "UTF-8", "-t", name], input=text.encode(), capture_output=True, check=False
    )
    if done.returncode:
        raise ValueError(name)
    return done.stdout


def _moved(data: bytes, places: int) -> bytes:
    """Stands for any page that has the same letters in other places."""
    return bytes(0xA1 + (byte - 0xA1 + places) % 94 if 0xA1 <= byte < 0xFF else byte for byte in data)


def _rotated(codec: str, text: str) -> bytes:
    return _moved(text.encode(codec), 11)


_KINDS: list[tuple[str, str, Callable[[str], bytes]]] = [
    ("ArmSCII-8", "hy", partial(_iconv, "ARMSCII-8")),
    ("Georgian", "ka", partial(_iconv, "GEORGIAN-PS")),
    ("MIK", "bg", partial(_iconv, "MIK")),
    ("rotated", "ru", partial(_rotated, "iso8859_5")),
    ("rotated", "el", partial(_rotated, "iso8859_7")),
    ("rotated", "th", partial(_rotated, "cp874")),
    ("rotated", "ko", partial(_rotated, "euc_kr")),
    ("rotated", "zh", partial(_rotated, "gb2312")),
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
                yield Case(
                    "lacking",
                    f"{name}-{language}-{number}",
                    encode(text),
                    None,
                    text,
                    _WEIGHT,
                    is_unknown=True,
                )
            except ValueError:  # the encoding lacks one of its letters
                continue


def _noise() -> Iterator[Case]:
    """Random bytes without controls, as keys and hashes are. No reading of them is right."""
    chance = random.Random(0)
    for number in range(5 * _CASES_EACH):
        data = bytes(chance.choices(range(0x20, 0x100), k=chance.choice([12, 24, 48, 200])))
        yield Case("lacking", f"noise-{number}", data, None, "?", _WEIGHT, is_unknown=True)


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


def _tables_of_characters() -> Iterator[Case]:
    """UTF-8 that looks garbled: characters of one block, one by one, and words in capitals before a sign."""
    chance = random.Random(0)
    for number in range(10 * _CASES_EACH):
        first = chance.choice(
            [0xA1, 0xC0, 0x100, 0x250, 0x391, 0x410, 0x2190, 0x2200, 0x2500]
        ) + chance.randrange(40)
        points = range(first, first + chance.choice([4, 12, 40]))
        characters = [
            c for c in map(chr, chance.sample(points, 4) if number % 2 else points) if c.isprintable()
        ]
        form = chance.choice(["'{}', ", "{} ", "{}\n", "1\t{}\n", "{}"])
        text = "".join(map(form.format, characters))
        yield Case("characters", f"block-{number}", text.encode(), None, text, 1.0, is_conversion=True)
    for language in _LATIN_LANGUAGES:
        names = sorted({name.upper() for name in _names_in(language) if not name[-1].isascii()})
        for number, name in enumerate(chance.choices(names, k=_CASES_EACH // 3) if names else ()):
            text = f"The name {name}{chance.choice(_CLOSING)} is here\n"
            yield Case(
                "characters",
                f"{language}-closed-{number}",
                text.encode(),
                None,
                text,
                1.0,
                is_conversion=True,
            )


def _formulas() -> Iterator[Case]:
    """Greek letters and operators in UTF-8. East Asian pages read many such runs as ideographs."""
    chance = random.Random(0)
    letters = [*string.ascii_letters, *map(chr, range(0x3B1, 0x3CA)), *"ΓΔΘΛΣΦΩℤℚℂ"]
    operators = [*"±×÷·¬²′→↔⇒", *map(chr, range(0x2200, 0x2230)), *map(chr, range(0x2260, 0x2266))]
    for number in range(10 * _CASES_EACH):
        space = chance.choice(["", " "])
        lines = [
            space.join(
                chance.choice(operators if at % 2 else letters) for at in range(chance.choice([3, 5, 7]))
            )
            for _ in range(chance.choice([1, 3, 10]))
        ]
        text = "".join(f"y{row} := {line};\n" for row, line in enumerate(lines))
        yield Case("characters", f"formula-{number}", text.encode(), None, text, 1.0, is_conversion=True)


def _unmodelled_names() -> Iterator[Case]:
    """UTF-8 in Latin languages that the model lacks."""
    chance = random.Random(0)
    for language in _UNMODELLED_LANGUAGES:
        names = _names_in(language)
        for number in range(_CASES_EACH):
            text = "".join(f"{each};1\n" for each in chance.choices(names, k=chance.choice([1, 1, 3])))
            text = text.upper() if number % 2 else text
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
                yield Case("lacking", f"moved-{case.id}", data, None, case.text, _WEIGHT / 2, is_unknown=True)


def _faults(text: str, chance: random.Random) -> Iterator[tuple[str, bytes, str]]:
    """A text as UTF-8 with each kind of fault: its name, the bytes, and the best that they can give."""
    at = chance.choice([at for at, character in enumerate(text) if not character.isascii()])
    before, letter, after = text[:at].encode(), text[at].encode(), text[at + 1 :].encode()
    if not (text[:at] + text[at + 1 :]).isascii():
        rest = text[at:].partition("\n")[2]
        if text[at].isalpha() and at and text[at - 1].isalpha() and not (text[:at] + rest).isascii():
            yield "cut", before + letter[:-1] + f"\n{rest}".encode(), f"{text[:at]}\ufffd\n{rest}"
        place = chance.randrange(len(text))
        junk = bytes([chance.randrange(0x80, 0x100)])
        yield (
            "junk",
            text[:place].encode() + junk + text[place:].encode(),
            f"{text[:place]}\ufffd{text[place:]}",
        )
        if _fits(text[at], "cp1252"):
            yield "stray", before + text[at].encode("cp1252") + after, text
    garbled = _as_western(text.encode())
    yield "garbled", garbled.encode(), text
    if "Ã" in garbled and text.lower() == text[0].lower() + text[1:]:
        yield "lowered", garbled.lower().encode(), text.lower()
    if "’" in text:
        yield "no lead", garbled.replace("â€™", "€™").encode(), text.replace("’", "\ufffd")
    yield "twice", _as_western(garbled.encode()).encode(), text
    gap = _as_western(before + letter[:-1]) + chance.choice("?\ufffd") + _as_western(after)
    yield "gap", gap.encode(), f"{text[:at]}\ufffd{text[at + 1 :]}"
    if "\xa0" in garbled:
        yield "flattened", garbled.replace("\xa0", " ").encode(), text
        yield "collapsed", garbled.replace("\xa0 ", " ").replace("\xa0", " ").encode(), text


def _as_western(data: bytes) -> str:
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in data)


def _twins(labelled: list[Case]) -> Iterator[Case]:
    """Short texts as UTF-8: all unharmed, and some with each fault. Far more text is right than is not."""
    for case in labelled:
        chance, text = random.Random(case.id), case.text
        if not (case.codec and text and len(case.data) < _LONGEST_TWIN) or text.isascii() or case.weight > 1:
            continue
        twin = case._replace(set="unharmed", data=text.encode(), codec=None, is_conversion=True)
        yield twin._replace(weight=_UNHARMED_WEIGHT)
        if chance.random() < _TWINNED:
            for name, data, best in _faults(text, chance):
                yield twin._replace(
                    set=name, data=data, text=best, weight=_FAULT_WEIGHTS.get(name, _WEIGHT / 2)
                )
            if pages := _KINDRED.get(case.codec):
                misread = case.data.decode(chance.choice(pages), "replace")
                if misread != text and "\ufffd" not in misread:
                    yield twin._replace(set="misread", data=misread.encode(), weight=_WEIGHT)


def _accidents(labelled: list[Case]) -> Iterator[Case]:
    """A few letters of a text that happen to be valid UTF-8 in its page, as the only word of a table."""
    found: dict[bytes, Case] = {}
    for case in labelled:
        if case.codec and case.text and "utf" not in case.codec and len(case.data) < _LONGEST_TWIN:
            word = re.compile(r"[^\W\da-zA-Z_]{2}" if case.codec in _UNSPACED else r"\b\w{2,}\b")
            for text in (f"id,name\n1,{each}\n" for each in word.findall(case.text) if not each.isascii()):
                data = text.encode(case.codec, "replace")
                if data.decode(errors="ignore").encode() == data and not data.isascii():
                    found[data] = case._replace(set="accident", data=data, text=text, weight=_ACCIDENT_WEIGHT)
    return iter(found.values())


def generated_cases(labelled: list[Case]) -> list[Case]:
    odd = [*_lists_of_characters(), *_tables_of_characters(), *_formulas(), *_unmodelled_names()]
    own = [*odd, *_lacking(), *_noise(), *_rare_characters(), *_damaged()]
    return [*own, *_moved_twins(labelled), *_twins(labelled), *_accidents(labelled)]
