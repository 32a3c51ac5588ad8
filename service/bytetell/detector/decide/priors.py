"""How likely each encoding and language is before the text is read. Every hint enters here."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bytetell.encodings.catalogue import BY_NAME, CATALOGUE, UTF8, Encoding
from bytetell.encodings.equivalence import members
from bytetell.encodings.languages import COLUMN, LANGUAGES, OTHER_SCRIPTS, SHARE, iso_code
from bytetell.options import Options

Numbers = NDArray[np.float64]

# Each extends a commoner encoding, and is only considered where that one falls short or it is asked for.
SUPERSETS = {
    BY_NAME[base]: BY_NAME[superset]
    for base, superset in [
        ("GBK", "gb18030"),
        ("Big5", "Big5-HKSCS"),
        ("Shift_JIS", "Shift_JIS-2004"),
        ("EUC-JP", "EUC-JIS-2004"),
    ]
}

# Any language can turn up in any encoding: this often, times how common the encoding is overall.
_STRAY_USE = 0.002
_UTF8_WEIGHT = 3.0  # UTF-8 is commoner than all the code pages together
# Weights that a hint adds to its encoding, where a language's usual code pages add up to 1.
_MARK_WEIGHT, _DECLARED_WEIGHT, _FALLBACK_WEIGHT = 3000.0, 150.0, 30.0
# A hint counts for less in a language that the encoding was not made for.
_HINT_IN_OTHER_LANGUAGES = 0.1
_LEAST_USE_AT_HOME = 0.002  # below this, the catalogue only notes that a language turns up in a page
_MAC_ODDS_WITH_CR = 100.0
_LANGUAGE_HINT_ODDS = 100.0

# How often the words beyond ASCII are in the language of the ASCII words around them. English is the
# language of markup, headers and code everywhere.
_SAME_LANGUAGE, _SAME_AS_ENGLISH = 0.97, 0.5
_OTHER_SCRIPT_AMID_NON_ENGLISH = 0.3

SHARES = np.array(list(SHARE.values())) / sum(SHARE.values())
_USE = np.array([[encoding.use.get(language, 0.0) for language in LANGUAGES] for encoding in CATALOGUE]) / 100
_WEIGHTS = _USE + _STRAY_USE * (_USE @ SHARES)[:, None]
_WEIGHTS[UTF8.index] = _UTF8_WEIGHT
_IS_MAC = np.array([str(encoding.names.python).startswith("mac") for encoding in CATALOGUE])
_STAYS = np.where([language in ("en", "art") for language in LANGUAGES], _SAME_AS_ENGLISH, _SAME_LANGUAGE)
IS_OTHER_SCRIPT = np.array([language in OTHER_SCRIPTS for language in LANGUAGES])
_FOLLOWS = np.outer(1 - _STAYS, SHARES)
_FOLLOWS[np.ix_(_STAYS == _SAME_LANGUAGE, IS_OTHER_SCRIPT)] *= _OTHER_SCRIPT_AMID_NON_ENGLISH
_FOLLOWS += np.diag(_STAYS)
_FOLLOWS[COLUMN["art"]] = _FOLLOWS[COLUMN["en"]]


class Reading(NamedTuple):
    """The allowed encodings that give one text."""

    encodings: list[Encoding]
    named: Encoding
    weights: bytes  # floats by language, of all of them together; as bytes they join fastest


@dataclass(frozen=True, eq=False)
class Priors:
    options: Options
    preferred: tuple[Encoding, ...]  # marked, declared, fallback: the order in which to name equivalents
    weights: Numbers  # [encoding, language]; zero where an encoding is not allowed
    follows: Numbers  # the joint odds of [language of the ASCII words, language of the others]
    shift: Numbers  # by encoding: the log odds that the hints give it

    @cached_property
    def hints_at_layout(self) -> bool:
        return any(
            encoding.kind in ("wide", "ebcdic") for encoding in (*self.preferred, *self.options.include)
        )

    def named(self, equivalents: list[Encoding]) -> Encoding:
        for encoding in self.preferred:
            if encoding in equivalents:
                return encoding
        return equivalents[0]


@lru_cache(maxsize=2048)
def reading_of(priors: Priors, same_text: int) -> Reading:
    encodings = members(same_text)
    weights = np.add.reduce(priors.weights.take([encoding.index for encoding in encodings], 0))
    allowed = list(filter(priors.options.allows, encodings))
    return Reading(allowed, priors.named(allowed or encodings), weights.tobytes())


@lru_cache(maxsize=256)
def priors_for(
    options: Options, marked: Encoding | None, declared: tuple[Encoding, ...], cr_only: bool
) -> Priors:
    weights = _WEIGHTS * np.where(_IS_MAC & cr_only, _MAC_ODDS_WITH_CR, 1.0)[:, None]
    hints = [
        (marked, _MARK_WEIGHT),
        *((e, _DECLARED_WEIGHT) for e in declared),
        (options.fallback, _FALLBACK_WEIGHT),
    ]
    for encoding, weight in hints:
        if encoding:
            at_home = (_USE[encoding.index] > _LEAST_USE_AT_HOME) | (not encoding.use)
            weights[encoding.index] += weight * np.where(at_home, 1.0, _HINT_IN_OTHER_LANGUAGES)
    weights *= np.array([options.allows(encoding) for encoding in CATALOGUE])[:, None]
    for base, superset in SUPERSETS.items():
        weights[base.index] += weights[superset.index]
    hinted = np.where(
        [iso_code(language) in options.language for language in LANGUAGES], _LANGUAGE_HINT_ODDS, 1.0
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        shift = np.log(weights @ (SHARES * hinted) / (_WEIGHTS @ SHARES + 1e-9))
    preferred = tuple(encoding for encoding, _ in hints if encoding and options.allows(encoding))
    return Priors(options, preferred, weights, SHARES[:, None] * _FOLLOWS * hinted, shift)
