"""Detects, for a while, with a model that lacks a language."""

import json
from contextlib import contextmanager

from bytetell.detector.model import FITTED_PATH, Knowledge, install, knowledge
from bytetell.encodings.languages import LANGUAGES, iso_code

_UNKNOWN = LANGUAGES.index("und")


def _arrays_without(arrays, language):
    """Columns are trained apart, so one that is overwritten with the unknown language's was never taught."""
    rows, alone, width = bytearray(arrays["rows"]), bytearray(arrays["alone"]), len(LANGUAGES)
    letters = len(alone) // width
    for column, name in enumerate(LANGUAGES):
        if iso_code(name) == language:
            rows[column::width] = rows[_UNKNOWN::width]
            alone[column * letters : (column + 1) * letters] = alone[_UNKNOWN * letters :][:letters]
    easiest = bytes(min(alone[letter::letters]) for letter in range(letters))
    return arrays | {"rows": memoryview(rows), "alone": memoryview(alone), "easiest": memoryview(easiest)}


@contextmanager
def without_language(language):
    whole = knowledge()
    install(Knowledge(_arrays_without(whole.arrays, language), json.loads(FITTED_PATH.read_bytes())))
    try:
        yield
    finally:
        install(whole)
