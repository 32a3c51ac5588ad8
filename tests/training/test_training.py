"""The trainer's parts, on a corpus small enough to check. The real sources are never fetched here."""

import hashlib
from itertools import product

import numpy as np
import pytest

from bytetell.detector.model import Model
from bytetell.detector.model_file import STEPS_PER_NAT
from bytetell.encodings.languages import LANGUAGES
from training import __main__ as trainer
from training import alphabet, corpus, packages, readers

WORDS = {"ab": 0.4, "abé": 0.3, "ba": 0.2, "éé": 0.1}


@pytest.fixture
def train(monkeypatch):
    monkeypatch.setattr(readers, "messages", lambda code: ["Ab, ba."])
    monkeypatch.setattr(trainer, "_LAYOUT_ROUNDS", 20)
    return lambda: trainer.train({recipe.language: WORDS for recipe in corpus.RECIPES})


def test_every_column_has_a_recipe_and_every_recipe_its_pins():
    assert {recipe.language for recipe in corpus.RECIPES} == set(LANGUAGES) - {"und"}
    needed = {f"libreoffice-l10n-{recipe.libreoffice}" for recipe in corpus.RECIPES if recipe.libreoffice}
    needed |= {f"tesseract-ocr-{recipe.tesseract}" for recipe in corpus.RECIPES if recipe.tesseract}
    assert needed == {name for name, (kind, *_) in packages._PINS.items() if kind == "debian"}


def test_training_is_repeatable(train):
    assert all(map(np.array_equal, train(), train()))


def test_the_stored_rows_are_a_distribution_over_words(train):
    stored = train()
    model = Model(stored._replace(shape_costs=np.zeros_like(stored.shape_costs)))
    words = ["".join(letters) for length in range(1, 8) for letters in product("abé", repeat=length)]
    chances = dict(zip(words, np.exp(model.steps(words)[:, 0] / -STEPS_PER_NAT), strict=True))
    assert sum(chances.values()) == pytest.approx(1, abs=0.15)
    assert chances["ab"] > chances["ba"] > 3 * chances["bb"]


def test_folding_joins_the_forms_of_a_letter():
    assert alphabet.folded_words("ȘTIRI, λόγος; 5µg İl") == ["ştiri", "λόγοσ", "g", "İl"]


def test_a_package_with_another_checksum_is_refused(tmp_path, monkeypatch):
    (tmp_path / "words-1.0-py3-none-any.whl").write_bytes(b"changed")
    monkeypatch.setattr(packages, "CACHE", tmp_path)
    monkeypatch.setitem(packages._PINS, "words", ("pypi", "1.0", hashlib.sha256(b"pinned").hexdigest()))
    with pytest.raises(SystemExit, match="SHA-256"):
        next(packages.files_in("words", "*"))
