"""A lexicon of units, currencies and signs: whole tokens that letter sequences would find unlikely.

A token is a longest run of ASCII letters and characters beyond ASCII, in its exact case.
"""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from babel import numbers

from training import habits, readers
from training.alphabet import is_letter
from training.corpus import RECIPES, mix
from training.locales import EAST_ASIAN, Region, regions

Weights = dict[str, float]

_TOKEN = re.compile(r"[A-Za-z\x80-\U0010ffff]+")
_AFTER_NUMBER = re.compile(r"\d[ \xa0]?([A-Za-z°µΩ‰Å]+[23²³]?(?:[/·][A-Za-zµ]+[23²³]?)?)")
_NOTATION_SHARE = 0.02  # of the tokens of a data file
_INTERNATIONAL_SHARE = 0.5  # of a language's notations, and the rest are its own
# Among international notations. These are estimates: headings hold units more often than anything else.
_UNIT_SHARE, _SIGN_SHARE, _MONEY_SHARE, _TRADE_SHARE = 0.5, 0.25, 0.2, 0.05
_FOREIGN_SHARE = 0.01  # of notations, that belong to another language than the file's
_DAMPING = 0.6  # each source overuses a few symbols, so counts are flattened by this power
_VARIANT_SHARE = 0.2  # of a symbol's uses, that have a stand-in for one of its signs
# Uses that a symbol starts with, if a source lists it, or if only the rules of the SI allow it.
_LISTED_COUNT, _DERIVED_COUNT = 0.5, 0.2
_LONGEST = 5  # characters
_MOST_A_LANGUAGE = 60
_PREFIXES = ["G", "M", "k", "d", "c", "m", "µ", "n"]
_SI_UNITS = ["m", "g", "s", "A", "K", "mol", "M", "L", "l", "Ω", "S", "F", "H", "V", "W", "J", "N", "Pa", "T"]
_SI_UNITS += ["C", "Sv", "Gy", "Ci", "rad", "bar", "atm", "Eq", "eq", "U", "IU", "E"]
_POWERS = ["²", "³", "⁻¹", "⁻²", "⁻³"]
# Signs of trades that neither CLDR nor Pint covers: drawings, statistics, chemistry, brewing, surveying.
_TRADE_SIGNS = "Ø ø Å² Å³ R² r² χ² Δ ΔT Δt Δp σ α β δ CO₂ O₂ H₂O °Bx °Brix °P °dH °N °S °E °W ¼ ½ ¾ Nº nº"
_TRADE_SIGNS += " Copyright© COPYRIGHT©"  # after any other word, ® is the likelier sign


def _is_sign(character: str) -> bool:
    """Whether it is a currency, unit, fraction or the like, and so neither a letter nor punctuation."""
    is_symbol = unicodedata.category(character) in ("Sc", "So", "No") or character in "µºª±×§‰"
    legacy = any(character.encode(page, "ignore") for page in ("cp1252", "cp1251"))
    return is_symbol and legacy and not character.isascii()


def _tokens(text: str) -> list[str]:
    found = _TOKEN.findall(re.sub(r"[\s\u200b-\u200f]", " ", habits.with_western_signs(text)))
    # ¤ stands for a currency in patterns of locales and programs. People do not write it.
    return [token for token in found if not token.isascii() and len(token) <= _LONGEST and "¤" not in token]


def _signs_in(texts: Iterable[str]) -> Weights:
    """The short tokens of real text that are made of signs and ASCII letters: °C, Nº, ©."""
    counts = Counter(token for text in texts if not text.isascii() for token in _tokens(text))
    return {
        token: count**_DAMPING
        for token, count in counts.items()
        if len(token) <= 3 and all(c.isascii() or _is_sign(c) for c in token)
    }


def _symbol(pattern: str) -> str:
    return habits.with_western_signs(pattern).replace("{0}", "").strip()


@cache
def unit_uses() -> Weights:
    """The international symbol of each unit, weighted by how often English text has it after a number."""
    listed = [_symbol(pattern) for patterns in regions()[0].units.values() for pattern in patterns]
    derived = [prefix + unit for prefix in _PREFIXES for unit in _SI_UNITS if not (prefix + unit).isascii()]
    derived += [unit + power for unit in ("m", "cm", "mm", "µm", "dm", "km", "s", "Å") for power in _POWERS]
    derived += [unit + "⁻¹" for unit in ("L", "l", "kg", "g", "h", "min", "d", "K", "mol", "ha")]
    derived += ["Nm³", "N·m", "Pa·s", "mPa·s", "kW·h", "Ω·m", "Ω·cm"]
    counts = dict.fromkeys(derived, _DERIVED_COUNT) | dict.fromkeys(
        listed + readers.unit_symbols(), _LISTED_COUNT
    )
    for typed in _AFTER_NUMBER.findall(habits.with_western_signs("\n".join(readers.english()))):
        symbol = re.sub("[Oo]hms?", "Ω", re.sub(r"^u\B", "µ", typed)).replace("2", "²").replace("3", "³")
        for part in {symbol, *symbol.split("/")} & counts.keys():
            counts[part] += 1
    return {symbol: count**_DAMPING for symbol, count in counts.items()}


def _tokenised(weighted: Iterable[tuple[str, float]]) -> Weights:
    tokens: Weights = defaultdict(float)
    for text, weight in weighted:
        for token in _tokens(text):
            tokens[token] += weight
    return tokens


def _currency_signs(region: Region) -> list[tuple[str, float]]:
    """The signs of the region's own currencies, each half as likely as the one that replaced it."""
    return [
        (numbers.get_currency_symbol(code, region.cldr), region.share * 0.5**age)
        for age, code in enumerate(reversed(region.currencies))
    ]


def _international() -> Weights:
    money = _tokenised(sign for region in regions() for sign in _currency_signs(region))
    return mix(
        [
            (_tokenised(unit_uses().items()), _UNIT_SHARE),
            (_signs_in(readers.english()), _SIGN_SHARE),
            ({sign: weight for sign, weight in money.items() if not any(map(is_letter, sign))}, _MONEY_SHARE),
            (dict.fromkeys(_TRADE_SIGNS.split(), 1.0), _TRADE_SHARE),
        ]
    )


def _local_units(region: Region) -> list[tuple[str, float]]:
    """The region's abbreviations, each as common as the English one for the same unit."""
    english = regions()[0].units
    return [
        (_symbol(pattern), unit_uses()[_symbol(english[unit][0])])
        for unit, patterns in region.units.items()
        for pattern in patterns
        if unit in english
    ]


def _local(language: str) -> Weights:
    """What one language adds: its money, its abbreviations in measures and dates, and its own signs."""
    own = [region for region in regions() if region.language == language]
    [code] = [recipe.libreoffice for recipe in RECIPES if recipe.language == language]
    parts = [
        _tokenised(sign for region in own for sign in _currency_signs(region)),
        _tokenised(unit for region in own for unit in _local_units(region)),
        _tokenised((form.pattern, 1.0) for region in own for form in region.cldr.date_formats.values()),
        _signs_in(readers.messages(code) if code else []),
    ]
    parts[2] = {token: weight for token, weight in parts[2].items() if not re.search("[A-Za-z]", token)}
    if language in EAST_ASIAN:
        parts.append(
            {sign: unit_uses()[unit] for unit, sign in habits.SQUARED.items() if unit in unit_uses()}
        )
    mixed = mix((part, 1.0) for part in parts)
    return dict(sorted(mixed.items(), key=lambda item: -item[1])[:_MOST_A_LANGUAGE])


def with_variants(weights: Mapping[str, float]) -> Weights:
    """Adds each token as people also type it."""
    varied: Weights = defaultdict(float, weights)
    for pairs, share in (habits.TWINS, 1.0), (habits.STAND_INS, _VARIANT_SHARE):
        for token, weight in list(varied.items()):
            for sign, other in pairs:
                if sign in token and not re.search("[ά-ώ]", token.replace(sign, "")):  # no Greek word
                    for variant in _TOKEN.findall(token.replace(sign, other)):
                        varied[variant] = max(varied[variant], share * weight)
    return {token: weight for token, weight in varied.items() if not token.isascii()}


def costs(
    international: Weights, local: Mapping[str, Weights], shares: Mapping[str, float]
) -> dict[str, Weights]:
    """A language takes half its notations from the international ones, and a few from other languages."""
    abroad = mix((local[language], shares[language]) for language in local)
    anywhere = with_variants(mix([(international, _INTERNATIONAL_SHARE), (abroad, _FOREIGN_SHARE)]))

    def cost(chance: float) -> float:
        return round(-math.log(_NOTATION_SHARE * chance), 2)

    lexicon = {token: {"": cost(chance)} for token, chance in sorted(anywhere.items())}
    for language, weights in local.items():
        for token, chance in with_variants(mix([(weights, 1 - _INTERNATIONAL_SHARE)])).items():
            lexicon[token][language] = cost(chance + anywhere[token])
    return lexicon


def notations() -> dict[str, dict[str, float]]:
    """Each token's cost in nats by language column, with the key "" for every other language."""
    international = _international()
    shares: Weights = defaultdict(float)
    for region in regions():
        shares[region.language] += region.share
    return costs(international, {language: _local(language) for language in shares}, shares)
