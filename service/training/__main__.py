"""`make model`: writes the model's file. The same packages always give the same bytes."""

import random
from collections import Counter

import numpy as np

from bytetell.detector.model import MODEL_PATH
from bytetell.encodings.languages import LANGUAGES
from training import alphabet, corpus, layouts, model_file, ngrams, readers, shapes
from training.locales import regions
from training.notations import notations, unit_uses
from training.pack import pack

# A letter rarer than this in every language gets no id of its own.
_RAREST_LETTER = 2e-6
_MESSAGES_A_LANGUAGE = 1500
_WESTERN = ["de", "es", "fr", "pt-br"]  # the commonest languages of windows-1252, after English
_NAMES_A_REGION = 500
_LAYOUT_ROUNDS = 12_000
_MASKED_PART = 0.5  # of a language's n-grams: masked words have only 27 letters


def _known_letters(corpora: dict[str, corpus.Words]) -> set[str]:
    known = set()
    for words in corpora.values():
        weights: dict[str, float] = Counter()  # type: ignore[assignment]
        for word, weight in words.items():
            for letter in word:
                weights[letter] += weight
        known |= {letter for letter, weight in weights.items() if weight > _RAREST_LETTER}
    return known


def shape_texts() -> list[str]:
    """Running text in every language, and the tables and drawings that data files hold."""
    chance = random.Random(0)
    messages = [
        "\n".join(chance.choices(readers.messages(recipe.libreoffice), k=_MESSAGES_A_LANGUAGE))
        for recipe in corpus.RECIPES
        if recipe.libreoffice
    ]
    messages += [text[: len(text) // 2].replace("'", "’") for text in messages]  # as word processors have it
    towns = [readers.places()[region.cldr.territory or ""] for region in regions()]
    material = layouts.Material(
        paragraphs=[readers.encyclopedia(), readers.handbook(), readers.sayings()],
        cells=readers.encyclopedia_cells(),
        names=[
            chance.choice([name, chance.choice(others or [name])])
            for country in towns
            for name, others, _ in chance.choices(country, k=_NAMES_A_REGION)
        ],
        code=readers.source_code(),
        western=readers.english() + [text for code in _WESTERN for text in readers.messages(code)],
        quotation_marks=readers.quotation_marks(),
        units=unit_uses(),
    )
    # ¤ stands for a currency in patterns of locales and programs. People do not write it.
    return [
        text.replace("¤", "") for text in [*messages, *layouts.generate(material, regions(), _LAYOUT_ROUNDS)]
    ]


def train(corpora: dict[str, corpus.Words], texts: list[str]) -> model_file.ModelFile:
    letter_ids = alphabet.letter_ids(_known_letters(corpora))
    counted = {language: ngrams.count(language, words, letter_ids) for language, words in corpora.items()}
    masked_ids = alphabet.masked_ids(letter_ids)
    masked = {name: ngrams.count(name, words, masked_ids, _MASKED_PART) for name, words in corpora.items()}
    letters = np.union1d(letter_ids, masked_ids).astype(np.uint64)
    keys = ngrams.choose_keys([*counted.values(), *masked.values()], letters)
    spoken = [language for language in LANGUAGES if language in corpora]
    columns = [
        ngrams.joined(ngrams.estimate(counted[language], keys), ngrams.estimate(masked[language], keys))
        for language in spoken
    ]
    rows = np.searchsorted(keys, np.concatenate([column.keys for column in columns]))
    by_row = np.argsort(rows, kind="stable")
    numbers = np.repeat(np.arange(len(columns), dtype=np.uint8), [len(column.keys) for column in columns])
    shape_ids = shapes.shape_ids()
    return model_file.ModelFile(
        languages=np.array(LANGUAGES),
        letter_ids=letter_ids,
        key_gaps=np.diff(keys, prepend=np.uint64(0)),
        entry_counts=np.bincount(rows, minlength=len(keys)).astype(np.uint8),
        entry_columns=numbers[by_row],
        entry_costs=np.concatenate([column.costs for column in columns])[by_row],
        unseen_cost=ngrams.to_steps(np.array(ngrams.UNSEEN_COST)),
        alone_costs=np.column_stack(
            [ngrams.alone_costs(counted[name], int(letter_ids.max())) for name in spoken]
        ),
        shape_ids=shape_ids,
        shape_costs=shapes.shape_costs(texts, shape_ids),
    )


if __name__ == "__main__":
    model = train(corpus.corpora(), shape_texts())
    pack(model, notations(), MODEL_PATH)
    print(f"{MODEL_PATH}: {len(model.key_gaps):,} n-grams, {MODEL_PATH.stat().st_size:,} bytes")
