"""More text of the same kind is more evidence, so it never takes a sure file below the gate."""

import random
from itertools import chain, repeat

import pytest
from faker import Faker

from bytetell import detect_stream
from tests.cases import SURE
from tests.conversion.checks import UNATTENDED, converted
from tests.detector.phrases import phrase

PAGES = {
    "zh": "gbk",
    "ja": "cp932",
    "ko": "cp949",
    "ru": "cp1251",
    "el": "cp1253",
    "pl": "cp1250",
    "fr": "cp1252",
}
DISTINCT_ROWS = 20_000


def rows_in(language, count, chance):
    """Rows that differ. Without spaces, any stretch of the phrase is a word, so new words keep coming."""
    text = phrase(language)
    words = text.split()
    if language in ("zh", "ja"):
        pieces = [text[at : at + size] for at in range(len(text) - 3) for size in (2, 3, 4)]
        words = [one + other for one in pieces for other in pieces]
    marked = [word for word in words if not word.isascii() and len(word) > 3]  # a lone à is Cyrillic too
    return [f"{row};{chance.choice(marked)} {' '.join(chance.choices(words, k=2))}\n" for row in range(count)]


@pytest.mark.parametrize(("language", "codec"), [*PAGES.items(), ("zh", "utf-8"), ("fr", "utf-8")])
def test_clean_rows_stay_sure_up_to_a_million(language, codec):
    rows = [row.encode(codec) for row in rows_in(language, DISTINCT_ROWS, random.Random(language))]
    inputs = [[b"".join(rows[:count])] for count in (100, 1000, DISTINCT_ROWS)]
    inputs.append(repeat(b"".join(rows), 1_000_000 // DISTINCT_ROWS))
    verdicts = list(map(detect_stream, inputs))
    assert [(v.names.python, v.parts, v.garbled) for v in verdicts] == [(codec, (), None)] * len(inputs)
    assert min(verdict.confidence for verdict in verdicts) >= SURE
    assert verdicts[-1].text.lines == 1_000_000


@pytest.mark.parametrize("count", [100, 20_000])
@pytest.mark.parametrize("is_shuffled", [False, True], ids=["joined", "by row"])
@pytest.mark.parametrize(
    "parts",
    [
        "ru:cp1251 ru:utf-8",
        "fr:cp1252 pl:utf-8",
        "ja:cp932 ja:utf-8",
        "zh:gbk zh:utf-8",
        "fr:cp1252 ru:cp1251",
    ],
)
def test_a_plain_mixed_file_passes_however_long(parts, is_shuffled, count):
    chance, kinds = random.Random(parts), [part.split(":") for part in parts.split()]
    rows = list(
        chain(*(zip(rows_in(language, count // 2, chance), repeat(codec)) for language, codec in kinds))
    )
    if is_shuffled:
        chance.shuffle(rows)
    text = converted(b"".join(row.encode(codec) for row, codec in rows), **UNATTENDED).text
    assert [(ours, row) for ours, (row, _) in zip(text.splitlines(True), rows, strict=True) if ours != row][
        :3
    ] == []


def test_a_long_list_of_chinese_names_stays_sure():
    Faker.seed(0)
    people = Faker("zh_CN")
    rows = "".join(f"{row},{people.name()},{people.city()}\n" for row in range(30_000))
    verdict = detect_stream([rows.encode("gbk")])
    assert (verdict.encoding, verdict.confidence >= SURE) == ("GBK", True)
