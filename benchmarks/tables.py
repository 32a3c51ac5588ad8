"""Generates labelled CSV tables: mostly ASCII, with a few rows of local names, as exports really are."""

import random
from collections.abc import Iterator

from faker import Faker

from tests.cases import Case

CODECS = {
    "de_DE": "cp1252 cp850 mac-roman",
    "fr_FR": "cp1252 cp850 mac-roman",
    "es_ES": "cp1252 cp850",
    "pt_BR": "cp1252 cp850",
    "sv_SE": "cp1252 cp437",
    "da_DK": "cp1252",
    "pl_PL": "cp1250 iso8859-2 cp852",
    "cs_CZ": "cp1250 iso8859-2 cp852",
    "hu_HU": "cp1250 iso8859-2",
    "hr_HR": "cp1250",
    "tr_TR": "cp1254 cp857",
    "lt_LT": "cp1257",
    "lv_LV": "cp1257",
    "ru_RU": "cp1251 koi8-r cp866",
    "uk_UA": "cp1251 koi8-u",
    "bg_BG": "cp1251",
    "el_GR": "cp1253 iso8859-7",
    "he_IL": "cp1255",
    "ar_AA": "cp1256",
    "th_TH": "cp874",
    "ja_JP": "cp932 euc-jp",
    "zh_CN": "gbk",
    "zh_TW": "cp950",
    "ko_KR": "cp949",
}
LOCAL_ROWS = (1, 3, 30)
ASCII_ROWS = (5, 50, 1000)
TABLES_OF_EACH_KIND = 12
SHARE_IN_CAPITALS = 0.25


def _local_names(faker: Faker, codec: str, *, capitals: bool) -> Iterator[str]:
    while True:
        name = faker.name().upper() if capitals else faker.name()
        if not name.isascii() and name.encode(codec, "replace").decode(codec) == name:
            yield name


def _table(names: list[str], chance: random.Random) -> str:
    names = names + [f"Account {chance.randrange(9999)}" for _ in range(chance.choice(ASCII_ROWS))]
    chance.shuffle(names)
    rows = [["id", "name", "date", "amount"]] + [
        [str(index), name, f"2024-{chance.randint(1, 12):02}-15", f"{chance.uniform(0, 999):.2f}"]
        for index, name in enumerate(names, 1)
    ]
    separator, ending = chance.choice(",;\t"), chance.choice(["\r\n", "\n"])
    return "".join(separator.join(row) + ending for row in rows)


def generate() -> Iterator[Case]:
    """The same tables on every run."""
    chance = random.Random(0)
    for locale, codecs in CODECS.items():
        faker = Faker(locale)
        faker.seed_instance(0)
        for codec in codecs.split():
            for count in LOCAL_ROWS * TABLES_OF_EACH_KIND:
                names = _local_names(faker, codec, capitals=chance.random() < SHARE_IN_CAPITALS)
                table = _table([next(names) for _ in range(count)], chance)
                yield Case(f"{locale}/{codec}", f"{count} non-ASCII rows", codec, table.encode(codec))
