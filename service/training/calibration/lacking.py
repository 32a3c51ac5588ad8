"""Cases in encodings and languages that bytetell lacks. Where it misreads them, it must be unsure."""

import random
import subprocess
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial

from babel import Locale

from training.calibration.cases import Case

_WEIGHT = 0.3  # which makes these about one case in a hundred; real files have fewer
_CASES_EACH = 30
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
        letter, *accents = unicodedata.normalize("NFD", character)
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
    # Languages that we lack.
    ("cp1252", "fo", _python("cp1252")),
    ("cp1252", "lb", _python("cp1252")),
    ("cp1250", "hsb", _python("cp1250")),
    ("cp1254", "ku", _python("cp1254")),
    ("cp1251", "ce", _python("cp1251")),
]


def lacking_cases() -> Iterator[Case]:
    """Lists of the names of countries and languages, from CLDR."""
    chance = random.Random(0)
    for name, language, encode in _KINDS:
        locale = Locale.parse(language)
        names = sorted(
            each for each in [*locale.territories.values(), *locale.languages.values()] if not each.isascii()
        )
        for number in range(_CASES_EACH):
            text = "".join(
                f"{row};{each}\n" for row, each in enumerate(chance.sample(names, chance.choice([2, 4, 12])))
            )
            try:
                yield Case("lacking", f"{name}-{language}-{number}", encode(text), None, text, _WEIGHT)
            except ValueError:  # the encoding lacks one of its letters
                continue
