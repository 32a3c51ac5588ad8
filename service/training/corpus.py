"""Each language's words, with the weight that each has in training."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from training import names, readers
from training.alphabet import folded_words

Words = dict[str, float]

# Files hold names and terms more than small words, so frequencies are flattened by this power.
_DAMPING = 0.6
_WORDFREQ_LIMIT = 150_000
# What each source counts for. Interface messages are narrow, so they only back the others up.
_FREQUENT_SHARE, _PROSE_SHARE, _DICTIONARY_SHARE, _PLACE_SHARE, _MESSAGE_SHARE = 0.4, 0.2, 0.2, 0.12, 0.08
_NAME_SHARE = _PLACE_SHARE
_ENOUGH_NAMES = 1000  # a shorter list of places or people gets less than its full share
_ASCII = frozenset("abcdefghijklmnopqrstuvwxyz")
# In other scripts, Latin letters come as brand names and units: a little, whatever the sources hold.
_LATIN_SHARE_ELSEWHERE = 0.015


@dataclass(frozen=True)
class Recipe:
    """One row of languages.txt."""

    language: str
    wordfreq: str
    libreoffice: str
    tesseract: str
    countries: list[str]
    letters: frozenset[str]

    @property
    def is_latin(self) -> bool:
        return all(unicodedata.name(letter).startswith(("LATIN", "COMBINING")) for letter in self.letters)


def _recipe(row: str) -> Recipe:
    language, wordfreq, libreoffice, tesseract, countries, letters = (c.strip(" -") for c in row.split("|"))
    spelled_out = re.sub(
        r"(\w{4})-(\w{4})", lambda m: "".join(map(chr, range(int(m[1], 16), int(m[2], 16) + 1))), letters
    )
    own_letters = frozenset("".join(folded_words(spelled_out)))
    return Recipe(language, wordfreq, libreoffice, tesseract, countries.split(), own_letters)


_LINES = Path(__file__).with_name("languages.txt").read_text("utf-8").splitlines()
RECIPES = [_recipe(row) for row in [line for line in _LINES if not line.startswith("#")][1:]]


def mix(parts: Iterable[tuple[Mapping[str, float], float]]) -> Words:
    """Adds up weighted lists, each scaled to its share."""
    mixed: Words = defaultdict(float)
    for words, share in parts:
        total = sum(words.values())
        for word, weight in words.items():
            mixed[word] += share * weight / total
    return mixed


def _respelled(words: Mapping[str, float], respell: Callable[[str], str] = str) -> Words:
    respelled: Words = defaultdict(float)
    for text, weight in words.items():
        for word in folded_words(respell(text)):
            respelled[word] += weight
    return respelled


def _damped(counts: Mapping[str, float]) -> Words:
    return {word: count**_DAMPING for word, count in counts.items()}


def _without_accents(word: str) -> str:
    return re.sub("\u0301", "", unicodedata.normalize("NFD", word)).replace("\u0308", "")


_HALF_WIDTH = {ord(unicodedata.normalize("NFKC", chr(point))): point for point in range(0xFF66, 0xFFA0)}
_HALF_WIDTH |= {point - 0x60: half for point, half in _HALF_WIDTH.items() if 0x30A1 <= point <= 0x30F6}


def _half_width_kana(word: str) -> str:
    return (
        unicodedata.normalize("NFD", word).translate(_HALF_WIDTH) if re.fullmatch("[ぁ-ー]{3,}", word) else ""
    )


def _turkish_capitals(word: str) -> str:
    return word.replace("i", "İ").upper()


def _as_tatar(kazakh: str) -> str:
    """No source has many Tatar words in Cyrillic. Its near relative's stand in, by regular sound changes."""
    return re.sub(r"\bж(?=[иеіә])", "җ", kazakh.lower()).translate(str.maketrans("қғұі", "кгуе"))


def _pinyin(word: str) -> str:
    return "" if word.isascii() else word.translate(readers.pinyin())


# Other ways in which a language is really stored, and how often.
_TURKIC = [(_turkish_capitals, 0.08), (str.upper, 0.04), (lambda w: _turkish_capitals(w[0]) + w[1:], 0.15)]
_SPELLINGS: dict[str, list[tuple[Callable[[str], str], float]]] = {
    "tr": _TURKIC,
    "az": _TURKIC,
    "el": [(_without_accents, 0.15)],
    "ja": [(_half_width_kana, 0.03)],
    "zh": [(_pinyin, 0.005)],
    "fa": [(lambda word: word.replace("ک", "ك"), 0.3)],
    "ro": [(lambda word: word.translate(str.maketrans("ăşţ", "ast")), 0.05)],  # typed on a Western keyboard
}
# Letters that stand alone as signs, which no word list holds: Ø for a diameter.
_SIGNS = {"en": {"ø": 2e-4}, "de": {"ø": 2e-4}}
# Columns that are another spelling of a language throughout.
_ONLY_SPELLING: dict[str, Callable[[str], str]] = {
    "he-visual": lambda word: word[::-1],
    "ja-halfwidth": _half_width_kana,
}


def _frequent_words(recipe: Recipe, dictionary: Words) -> Words:
    words = readers.word_frequencies(recipe.wordfreq, _WORDFREQ_LIMIT)
    if recipe.language == "zh-Hant":
        words = readers.to_traditional(words)
    sharp_s = {word.casefold(): word for word in dictionary if "ß" in word}  # wordfreq writes ß as ss
    words |= {word: words[folded] for folded, word in sharp_s.items() if folded in words}
    return _respelled(words)


def _place_words(recipe: Recipe) -> Words:
    towns = [town for country in recipe.countries for town in readers.places()[country]]
    if recipe.is_latin:
        return _respelled({name: (population + 500) ** 0.3 for name, _, population in towns})
    return _respelled({name: 1.0 for _, names, _ in towns for name in names if not name.isascii()})


def vocabulary(recipe: Recipe) -> Words:
    """The language's folded words and place names."""
    sources = []
    dictionary: Words = {}
    if recipe.tesseract:
        listed = " ".join(readers.dictionary_words(recipe.tesseract))
        dictionary = dict.fromkeys(
            folded_words(_as_tatar(listed) if recipe.language == "tt" else listed), 1.0
        )
        sources.append((dictionary, _DICTIONARY_SHARE))
    if recipe.wordfreq:
        frequent = _frequent_words(recipe, dictionary)
        sources.append((_damped(frequent), _FREQUENT_SHARE))
        sources.append((frequent, _PROSE_SHARE))
    if recipe.libreoffice:
        counts = Counter(folded_words(" ".join(readers.messages(recipe.libreoffice))))
        sources.append((_damped(counts), _MESSAGE_SHARE))
    if places := _place_words(recipe):
        sources.append((places, _PLACE_SHARE * min(1.0, len(places) / _ENOUGH_NAMES)))
    allowed = recipe.letters | _ASCII
    return {word: weight for word, weight in mix(sources).items() if allowed.issuperset(word)}


def _with_people(recipe: Recipe, words: Words, people: Words) -> Words:
    share = _NAME_SHARE * min(1.0, sum(people.values()) / _ENOUGH_NAMES)
    sources: list[tuple[Mapping[str, float], float]] = [(words, 1.0), (people, share)]
    if recipe.language == "ja":  # surnames keep ideographs that words have dropped
        surnames = folded_words(" ".join(readers.japanese_surnames()))
        sources.append((Counter(filter(recipe.letters.issuperset, surnames)), _NAME_SHARE))
    return mix(sources)


def _as_stored(recipe: Recipe, words: Words) -> Words:
    """The words in each spelling that files hold, with weights that add up to 1."""
    if not recipe.is_latin:
        latin = {word: words.pop(word) for word in list(words) if word.isascii()}
        words = _respelled(words, _ONLY_SPELLING.get(recipe.language, str))
        words = mix([(words, 1.0), (latin, _LATIN_SHARE_ELSEWHERE)])
    words |= _SIGNS.get(recipe.language, {})
    others = [(_respelled(words, respell), share) for respell, share in _SPELLINGS.get(recipe.language, [])]
    return mix([(mix([(words, 1.0), *others]), 1.0)])


def corpora() -> dict[str, Words]:
    """The words of every column."""
    known = {recipe.language: vocabulary(recipe) for recipe in RECIPES}
    alphabets = {
        recipe.language: recipe.letters | (_ASCII if recipe.is_latin else set()) for recipe in RECIPES
    }
    people = names.by_language(readers.personal_names(), known, alphabets)
    return {
        recipe.language: _as_stored(
            recipe, _with_people(recipe, known[recipe.language], people[recipe.language])
        )
        for recipe in RECIPES
    }
