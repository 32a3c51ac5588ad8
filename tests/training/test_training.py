"""The trainer's parts, on a corpus small enough to check. The real sources are never fetched here."""

import hashlib
import math
from itertools import product

import numpy as np
import pytest

from bytetell.encodings.languages import LANGUAGES
from training import __main__ as trainer
from training import alphabet, corpus, habits, layouts, names, notations, packages, shapes
from training.locales import regions
from training.model_file import BOUNDARY, ID_BITS, ORDER, STEPS_PER_NAT, ZERO_COST, code_points

WORDS = {"ab": 0.4, "abé": 0.3, "ba": 0.2, "éé": 0.1}
MATERIAL = layouts.Material(
    paragraphs=[['He said "it\'s late" - and left...', "Le café est très fermé."]],
    cells=["n/a", "12-15"],
    names=["Besançon", "Éze", "Leeds"],
    code=["<p class='a'>getName()</p>"],
    western=["at 20 °C today", "just ±5% off"] * 10,
    quotation_marks={"root": "“”"},
    units={"m²": 1.0, "°C": 1.0, "kg": 1.0},
)


def texts(rounds):
    return list(layouts.generate(MATERIAL, regions(), rounds))


def train():
    return trainer.train({recipe.language: WORDS for recipe in corpus.RECIPES}, texts(10))


@pytest.fixture(scope="module")
def stored():
    return train()


@pytest.fixture(scope="module")
def shape_cost():
    ids = shapes.shape_ids()
    costs = shapes.shape_costs(texts(300), ids)

    def cost(text):
        found = ids.take(code_points("\0\0" + text), mode="clip")
        return costs[found[:-2], found[1:-1], found[2:]].sum() / STEPS_PER_NAT

    return cost


def test_every_column_has_a_recipe_and_every_recipe_its_pins():
    assert {recipe.language for recipe in corpus.RECIPES} == set(LANGUAGES) - {"mul", "und"}
    needed = {f"libreoffice-l10n-{recipe.libreoffice}" for recipe in corpus.RECIPES if recipe.libreoffice}
    needed |= {f"tesseract-ocr-{recipe.tesseract}" for recipe in corpus.RECIPES if recipe.tesseract}
    assert needed == {name for name in packages._PINS if name.startswith(("libreoffice", "tesseract"))}


def test_training_is_repeatable(stored):
    assert all(map(np.array_equal, stored, train()))


def test_the_stored_rows_are_a_distribution_over_words(stored):
    english = stored.entry_columns == 0
    keys = np.cumsum(stored.key_gaps).repeat(stored.entry_counts)[english]
    rows = dict(zip(keys.tolist(), stored.entry_costs[english].tolist(), strict=True))

    def chance(word):
        ids, steps = [BOUNDARY, *stored.letter_ids[code_points(word)].tolist(), BOUNDARY], 0
        for end in range(2, len(ids) + 1):
            key = sum(letter << ID_BITS * n for n, letter in enumerate(ids[:end][-ORDER:]))
            while key not in rows:
                key >>= ID_BITS
            steps += rows[key] - ZERO_COST
        return math.exp(-steps / STEPS_PER_NAT)

    words = ["".join(letters) for length in range(1, 8) for letters in product("abé", repeat=length)]
    assert sum(map(chance, words)) == pytest.approx(1, abs=0.15)
    assert chance("ab") > chance("ba") > 3 * chance("bb")


def test_folding_joins_the_forms_of_a_letter():
    assert alphabet.folded_words("ȘTIRI, λόγος; 5µg İl") == ["ştiri", "λόγοσ", "g", "İl"]


def test_both_spellings_of_romanian_cost_the_same(stored):
    for table in stored.letter_ids, stored.shape_ids:
        assert np.array_equal(table[code_points("șțȘȚ")], table[code_points("şţŞŢ")])


@pytest.mark.parametrize(
    ("real", "garbled"),
    [
        (" café ", " cafÉ "),
        (" it’s ", " it±s "),
        (",5 °C,", ",5 ░C,"),
        (" m²,", " m‡,"),
        ("\n├── ", "\n├¬¤ "),
        (",5℃,", ",5¶,"),
        ("\n\x02A", "\n\x06A"),
        (" كتب ", " \ufedb\ufe98\ufe90 "),
    ],
)
def test_real_shapes_cost_less_than_garbled_ones(shape_cost, real, garbled):
    assert shape_cost(real) + 2 < shape_cost(garbled)


def test_habits_of_typing():
    typed = '"It\'s 1/2" - 3x4 on 1/2/2020...'
    assert habits.autocorrected(typed, "„“") == "„It’s ½“ – 3×4 on 1/2/2020…"
    assert habits.with_squared_units("5°C, 3 m², 2 kg of kgs") == "5℃, 3 ㎡, 2 ㎏ of kgs"


def test_a_name_goes_to_the_language_that_it_looks_like():
    vocabularies = {"sv": {"sjö": 1.0, "ström": 1.0}, "de": {"schön": 1.0, "könig": 1.0}}
    letters = dict.fromkeys(vocabularies, frozenset("abcdefghijklmnopqrstuvwxyzö"))
    found = names.by_language([["sjöström", "шёстрём"], ["schönig"]], vocabularies, letters)
    assert {language: list(own) for language, own in found.items()} == {"sv": ["sjöström"], "de": ["schönig"]}


def test_notations_are_cheapest_at_home_and_come_with_their_stand_ins():
    lexicon = notations.costs({"°C": 3.0, "µg": 1.0, "s⁻¹": 1.0}, {"cs": {"Kč": 1.0}}, {"cs": 1.0})
    assert lexicon["Kč"]["cs"] + 3 < lexicon["Kč"][""]
    assert lexicon["°C"][""] < lexicon["ºC"][""]
    assert lexicon["µg"] == lexicon["μg"]
    assert {"s¯¹", "¹"} < set(lexicon)
    assert not any(map(str.isascii, lexicon))


def test_a_package_with_another_checksum_is_refused(tmp_path, monkeypatch):
    (tmp_path / "words-1.0-py3-none-any.whl").write_bytes(b"changed")
    monkeypatch.setattr(packages, "CACHE", tmp_path)
    monkeypatch.setitem(packages._PINS, "words", ("pypi", "1.0", hashlib.sha256(b"pinned").hexdigest()))
    with pytest.raises(SystemExit, match="SHA-256"):
        next(packages.files_in("words", "*"))
