"""The committed model: that it is a probability, and that it knows what it does not know."""

import string
from itertools import product

import numpy as np
import pytest

from bytetell import detect
from bytetell.detector import model_file
from bytetell.detector.model import model
from bytetell.encodings.catalogue import CATALOGUE
from bytetell.encodings.languages import LANGUAGES, iso_code
from tests.cases import SURE
from tests.detector.checks import text_by
from tests.detector.forgetting import without_language
from tests.detector.phrases import PHRASES, phrase

SEVEN_BIT = (
    "iso2022_jp",
    "iso2022_kr",
    "cp424",
)  # with no byte above 7F, these are ASCII or a matter of rules


def test_the_file_is_small_and_holds_plain_arrays():
    assert model_file.PATH.stat().st_size <= 8 << 20
    with np.load(model_file.PATH, allow_pickle=False) as arrays:
        assert {arrays[name].dtype.kind for name in arrays} == {"u", "U"}


def test_the_catalogue_uses_only_modelled_languages():
    used = {language for encoding in CATALOGUE for language in encoding.use}
    assert used <= set(LANGUAGES)
    assert len({iso_code(language) for language in used} - {None}) >= 55


@pytest.mark.parametrize("alphabet", [string.ascii_lowercase + "éäčı", "абвгдежзиклмнопрстуяі"])
def test_no_language_gives_short_words_more_than_all_the_probability(alphabet):
    words = ["".join(letters) for length in (1, 2, 3) for letters in product(alphabet, repeat=length)]
    chances = np.exp(model().steps(words) / -model_file.STEPS_PER_NAT).sum(0)
    assert 0.05 < chances.max() < 1


@pytest.mark.parametrize("language", ["el", "he", "th", "ko", "ja", "vi", "lv", "pl", "eo"])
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
