"""The languages that the model knows, and how likely each is before any byte is read."""

# Relative shares of legacy files. They are far flatter than the world's, so that a few words of a
# small language can outweigh them.
_SHARES = {
    8.0: "en",
    3.0: "de fr es pt ru",
    2.0: "it pl ja zh",
    1.0: "nl sv da nb fi ca cs sk hu sl hr ro lt lv et tr uk bg el he ar th vi ko zh-Hant",
    0.5: "is be mk sr fa",
    0.1: "af sq eu gl id ms ga cy eo mt kk ur he-visual ja-halfwidth",
    0.03: "gd br az tg uz tt hi ta",
    # The last two are no languages. The kernel computes their costs, and knows them by their places.
    0.3: "mul",  # many languages, word by word, as in a list of names
    0.02: "und",  # characters in no language that we model: formulas, alphabets, phonetics
}
SHARE = {language: share for share, languages in _SHARES.items() for language in languages.split()}

# The model's columns, in order.
LANGUAGES = tuple(SHARE)
COLUMN = {language: column for column, language in enumerate(LANGUAGES)}

_SCRIPTS = {
    "Cyrillic": "ru uk bg be mk sr kk tg uz tt",
    "Greek": "el",
    "Hebrew": "he he-visual",
    "Arabic": "ar fa ur",
    "Thai": "th",
    "Japanese": "ja ja-halfwidth",
    "Chinese": "zh zh-Hant",
    "Korean": "ko",
    "other": "hi ta",
}
# Languages in other scripts than Latin.
OTHER_SCRIPTS = {language: script for script, languages in _SCRIPTS.items() for language in languages.split()}

# Languages that share their code pages, for the catalogue's `use` column.
GROUPS = {
    "western": "en de fr es pt it nl sv da nb fi is ca af sq eu gl id ms ga gd cy br",
    "nordic": "sv da nb fi is",
    "central": "pl cs sk hu sl hr",
    "baltic": "lt lv et",
    "turkic": "tr az",
    "cyrillic": "ru uk bg be mk sr",
}


def iso_code(language: str) -> str | None:
    """The ISO 639-1 code of a column, or None if the column is no language."""
    return None if language in ("mul", "und") else language.partition("-")[0]
