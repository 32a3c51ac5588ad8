"""The committed model: that it is a probability, and that it knows what it does not know."""

import math
import random
import string
from itertools import product

import pytest

from bytetell import detect
from bytetell.detector.decide.readings import text_for
from bytetell.detector.model import HEADER_SIZE, MODEL_PATH, STEPS_PER_NAT, knowledge, mapped_arrays
from bytetell.encodings.catalogue import CATALOGUE
from bytetell.encodings.languages import COLUMN, LANGUAGES, iso_code
from bytetell.kernel.search import Search
from bytetell.kernel.words import SCORED_BYTES, Words
from tests.cases import SURE
from tests.conversion.checks import known_fault
from tests.detector.checks import text_by
from tests.detector.forgetting import without_language
from tests.detector.phrases import PHRASES, phrase
from tests.detector.reference import plain_priors

# With no byte above 7F, these are ASCII or a matter of rules.
SEVEN_BIT = ("iso2022_jp", "iso2022_kr", "cp424")
CACHE_LINE = 64  # each array starts on one


def test_the_file_is_small_and_holds_only_its_arrays():
    sizes = [values.nbytes for values in mapped_arrays().values()]
    spare = MODEL_PATH.stat().st_size - HEADER_SIZE - sum(sizes)
    assert 0 <= spare < CACHE_LINE * len(sizes)
    assert sum(sizes) <= 32 << 20


def test_the_catalogue_uses_only_modelled_languages():
    used = {language for encoding in CATALOGUE for language in encoding.use}
    assert used <= set(LANGUAGES)
    assert len({iso_code(language) for language in used} - {None}) >= 55


@pytest.mark.parametrize("alphabet", [string.ascii_lowercase + "éäčı", "абвгдежзиклмнопрстуяі"])
def test_no_language_gives_short_words_more_than_all_the_probability(alphabet):
    texts = ["".join(letters) for length in (1, 2, 3) for letters in product(alphabet, repeat=length)]
    random.Random(0).shuffle(texts)  # a letter is cheaper straight after the one before it
    search = Search(knowledge().model, text_for(SCORED_BYTES), priors := plain_priors().costs)
    search.run(words := Words(f"{' '.join(texts)} ".encode()), priors, b"", 1000, 0, 0)
    rows = [search.table.row(0, span)[0] for span in range(words.count)]
    totals = [
        sum(math.exp(-row[COLUMN[language]] / STEPS_PER_NAT) for row in rows)
        for language in ["en", "fr", "cs", "tr", "ru", "uk", "und"]
    ]
    assert 0.003 < max(totals) < 1


@pytest.mark.parametrize(
    "language",
    [
        "el",
        "th",
        known_fault("ko", reason="it passes for Chinese"),
        "ja",
        "vi",
        "lv",
        "pl",
        "eo",
        known_fault("he", reason="it passes for Russian names"),
    ],
)
def test_a_language_left_out_is_not_certain_and_wrong(language):
    inputs = [
        phrase(language).encode(codec) for codec in PHRASES[language][1].split() if codec not in SEVEN_BIT
    ]
    assert all(detect(data).confidence >= SURE for data in inputs)
    with without_language(language):
        verdicts = list(map(detect, inputs))
    for data, verdict in zip(inputs, verdicts, strict=True):
        assert verdict.language != language
        assert verdict.confidence < SURE or (verdict.names and text_by(verdict, data) == phrase(language))


@pytest.mark.parametrize(
    ("text", "first_letter", "first_byte", "step"),
    [
        ("ამანათი ხვალ მოვა რადგან საწყობის გზა დღეს დაკეტილია", "ა", 0xC0, 1),  # Georgian Academy
        ("ծանրոցը կհասնի վաղը քանի որ պահեստի ճանապարհը փակ է", "ա", 0xB3, 2),  # ArmSCII-8
    ],
)
def test_an_encoding_that_we_lack_comes_out_unsure(text, first_letter, first_byte, step):
    verdict = detect(
        bytes(32 if c == " " else first_byte + step * (ord(c) - ord(first_letter)) for c in text)
    )
    assert verdict.confidence < 0.7
    assert verdict.weak
