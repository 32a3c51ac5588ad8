"""What holds for any mixed or garbled file. The files are built from seeds."""

import random
from itertools import pairwise

import pytest
from babel import Locale

from bytetell import detect_stream, ungarble
from tests.conversion.checks import MEND, converted, misread
from tests.detector.phrases import PHRASES, phrase

WINDOWS_PAGES = {language: codecs.split()[0] for language, (_, codecs) in PHRASES.items()}
LANGUAGES = ["de", "fr", "es", "pl", "cs", "lt", "tr", "ru", "el", "he", "th", "ja", "zh", "ko"]
MORE_LANGUAGES = ["hi", "ka", "hy", "am", "fo", "se", "yo"]
MISREAD_AS = ["cp1252", "latin-1", "cp437", "cp850", "mac-roman", "cp1251"]
BLOCK_SIZE = 65536
each_seed = pytest.mark.parametrize("seed", range(40))


def rows_in(language, count, chance):
    words = phrase(language).split()
    return [f"{row};{' '.join(chance.sample(words, min(len(words), 6)))}\n" for row in range(count)]


def mixed_rows(chance):
    """Rows as (text, codec), in stretches of two or three encodings."""
    first, second = chance.sample(LANGUAGES, 2)
    kinds = [(first, WINDOWS_PAGES[first]), (second, "utf-8"), (second, WINDOWS_PAGES[second])]
    stretches = kinds[: chance.randint(2, 3)] * chance.randint(1, 3)
    chance.shuffle(stretches)
    return [
        (row, codec)
        for language, codec in stretches
        for row in rows_in(language, chance.randint(3, 9), chance)
    ]


def garbled_rows(chance):
    """Rows as (text, garbled text), of which some are right, and some misread once or twice."""
    layers = [chance.choices(MISREAD_AS, k=count) for count in (0, 1, 2)]
    rows = rows_in(chance.choice(LANGUAGES), chance.randint(1, 12), chance)
    return [(row, misread(row, *chance.choice(layers))) for row in rows]


@pytest.mark.parametrize("language", [*PHRASES, *MORE_LANGUAGES])
def test_ungarbling_right_text_changes_nothing(language):
    chance, locale = random.Random(language), Locale.parse(language, sep="-")
    names = sorted({*locale.territories.values(), *locale.languages.values(), *locale.currencies.values()})
    cells = [chance.choice([str, str.upper, "“{}”".format])(name) for name in chance.choices(names, k=60)]
    for text in [*cells, "\n".join(cells)]:
        assert ungarble(text) == text


@each_seed
def test_ungarbling_twice_equals_once(seed):
    chance = random.Random(seed)
    garbled = "".join(row for _, row in garbled_rows(chance))
    with_losses = "".join(character for character in garbled if chance.random() > 0.03)
    for text in (garbled, with_losses, garbled.lower()):
        once = ungarble(text)
        assert ungarble(once) == once


@each_seed
def test_chunk_borders_change_nothing(seed):
    chance = random.Random(seed)
    data = b"".join(row.encode(codec) for row, codec in mixed_rows(chance))
    data += "".join(row for _, row in garbled_rows(chance)).encode()
    data *= chance.choice([1, 1, 1, 60])
    cuts = sorted(chance.choices(range(len(data)), k=chance.choice([1, 9, 900])))
    chunks = [data[start:end] for start, end in pairwise([0, *cuts, None])]
    assert converted(chunks, **MEND) == converted(data, **MEND)


@each_seed
def test_the_scans_own_block_may_end_at_any_byte(seed):
    chance = random.Random(seed)
    mixed, garbled = mixed_rows(chance), misread(phrase("de"), "cp1252")
    data = b"".join(row.encode(codec) for row, codec in mixed) + garbled.encode()
    filler = ("plain row\n" * BLOCK_SIZE)[chance.randrange(len(data)) + 1 - BLOCK_SIZE :]
    text = converted(filler.encode() + data, **MEND).text
    assert text.removeprefix(filler) == "".join(row for row, _ in mixed) + phrase("de")


@each_seed
def test_each_parts_bytes_decode_to_its_text(seed):
    rows = mixed_rows(random.Random(seed))
    lines = [row.encode(codec) for row, codec in rows]
    parts = detect_stream(lines).parts
    read = sorted(
        (number, lines[number - 1].decode(part.names.python))
        for part in parts
        for first, last in part.lines
        for number in range(first, last + 1)
    )
    assert read == list(enumerate((row for row, _ in rows), 1))
    assert sum(part.bytes for part in parts) == sum(map(len, lines))
    assert converted(lines, errors="repair").text == "".join(row for row, _ in rows)
