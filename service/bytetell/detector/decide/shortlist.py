"""Ranks the code pages by the excerpt's bytes alone, so that only a few need to be read."""

from bisect import bisect_left
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bytetell.detector.decide.excerpt import Excerpt
from bytetell.detector.decide.priors import SUPERSETS, Priors
from bytetell.detector.model import model
from bytetell.encodings.catalogue import CATALOGUE, Encoding, draws_boxes
from bytetell.encodings.equivalence import same_text
from bytetell.encodings.languages import COLUMN, OTHER_SCRIPTS, SHARE

# A page is read if it is within this many nats of the best, plus a share of the best one's cost.
_MARGIN, _MARGIN_SHARE = 8.0, 0.04
# Most readings to score: many where there are few words, since those are cheap and uncertain.
_MOST_READINGS, _FEWEST_READINGS, _WORDS_TO_SCORE = 16, 8, 40

_POOL = [e for e in CATALOGUE if e.kind in ("single", "multi") and e.use and e not in SUPERSETS.values()]
_POOL_ARRAY = np.array(_POOL)
_POOL_INDEX = np.array([encoding.index for encoding in _POOL])
_IS_TEXT_BYTE = np.array([byte > 0x7F or chr(byte).isalpha() for byte in range(256)], np.float32)
_ROOTS = np.sqrt(np.arange(1024), dtype=np.float32)  # of counts: a run of one byte must not outvote the rest
_RAREST_BYTE = 2e-5  # damage brings any byte into any text
_FOREIGN_LETTER_CHANCE = 3e-4  # and names any letter
_SYMBOL_ODDS = 10.0  # the excerpt seeks symbols out
_BOX_CHANCE, _BOX_ODDS_IN_ART = 0.002, 3.0
# Nats against the pages of other scripts where high bytes stand alone, as accents and symbols do.
_LONE_BYTES_COST = 5.0
_IS_OTHER_SCRIPT = np.array([max(e.use, key=e.use.__getitem__) in OTHER_SCRIPTS for e in _POOL])
_CAPITAL_CHANCE = 0.7  # of its small letter's
_EAST_ASIAN = [*range(0x3000, 0x3100), *range(0x4E00, 0xA000), *range(0xAC00, 0xD7A4), *range(0xFF01, 0xFFA0)]
_LATIN_LETTER_SHARE = 0.01  # of each, in East Asian text
_FLATTENING = 0.6  # a power: names use the rarer characters
_STRAY_COUNT = 10  # added for each byte, since that text has no punctuation
_IMAGINED_LENGTH = 20_000  # characters of the text whose bytes stand for a double-byte encoding


class _Table(NamedTuple):
    costs: NDArray[np.float32]  # [byte, pair of encoding and language]
    priors: NDArray[np.float32]
    starts: NDArray[np.intp]  # each encoding's first pair


def _single_byte_chances(encoding: Encoding) -> NDArray[np.float32]:
    small = "".join(character.lower()[0] for character in encoding.table)
    chances = model().chances_alone(small) * _IS_TEXT_BYTE[:, None]
    is_box = np.array([draws_boxes(character) for character in small])
    chances[[not character.isalpha() for character in small]] *= _SYMBOL_ODDS
    strokes = chances[is_box, COLUMN["art"]]
    chances[is_box] = _BOX_CHANCE
    chances[is_box, COLUMN["art"]] = strokes / strokes.sum() * _BOX_ODDS_IN_ART
    # Whole files are written in capitals, so a capital is not rare, and takes nothing from the others.
    is_capital = np.array(list(map(str.isupper, encoding.table)))
    chances /= chances[~is_capital].sum(0)
    chances[list(map(str.isalpha, small))] += _FOREIGN_LETTER_CHANCE
    chances[is_capital] *= _CAPITAL_CHANCE
    return chances[:, [COLUMN[language] for language in encoding.use]]


def _double_byte_chances(encoding: Encoding, imagined: dict[str, str]) -> NDArray[np.float32]:
    encoded = [np.frombuffer(encoding.encode(imagined[language]), np.uint8) for language in encoding.use]
    return np.array(
        [(np.bincount(data, minlength=256) + _STRAY_COUNT) / len(data) for data in encoded], np.float32
    ).T


def _imagined_texts() -> dict[str, str]:
    """For each East Asian language, its characters, each as often as it is used."""
    points = np.array([*range(ord("a"), ord("z") + 1), *_EAST_ASIAN], "<u4")
    languages = sorted(
        {language for encoding in _POOL if encoding.kind == "multi" for language in encoding.use}
    )
    parts = [part.tobytes().decode("utf-32-le") for part in np.array_split(points, 16)]
    columns = [COLUMN[language] for language in languages]
    chances = np.concatenate([model().chances_alone(part)[:, columns] for part in parts])
    chances **= _FLATTENING
    chances[:26] = chances.sum(0) * _LATIN_LETTER_SHARE
    repeats = np.rint(chances / chances.sum(0) * _IMAGINED_LENGTH).astype(np.intp)
    return {
        language: np.repeat(points, column).tobytes().decode("utf-32-le")
        for language, column in zip(languages, repeats.T, strict=True)
    }


@cache
def _table() -> _Table:
    imagined = _imagined_texts()
    chances = np.hstack(
        [_single_byte_chances(e) if e.has_table else _double_byte_chances(e, imagined) for e in _POOL]
    )
    costs = -np.log(chances + _RAREST_BYTE) * _IS_TEXT_BYTE[:, None]
    priors = [-np.log(use * SHARE[language]) for encoding in _POOL for language, use in encoding.use.items()]
    starts = np.cumsum([0, *(len(encoding.use) for encoding in _POOL[:-1])])
    return _Table(np.ascontiguousarray(costs, np.float32), np.array(priors, np.float32), starts)


@lru_cache(maxsize=64)
def _prior_costs(priors: Priors, bytes_are_lone: bool) -> NDArray[np.float32]:
    by_encoding = _LONE_BYTES_COST * bytes_are_lone * _IS_OTHER_SCRIPT - priors.shift[_POOL_INDEX]
    by_pair = np.repeat(by_encoding, [len(encoding.use) for encoding in _POOL])
    costs: NDArray[np.float32] = (_table().priors + by_pair).astype(np.float32)
    return costs


def shortlist(excerpt: Excerpt, values: list[int], priors: Priors) -> dict[Encoding, int]:
    """The likeliest allowed encodings, best first, each with all those that give its text of `values`."""
    table = _table()
    histogram = np.bincount(np.frombuffer(excerpt.joined, np.uint8))
    present = histogram.nonzero()[0]
    by_pair = _ROOTS.take(histogram.take(present)).dot(table.costs.take(present, 0))
    by_pair += _prior_costs(priors, 2 * excerpt.high_bytes < 3 * excerpt.count)
    by_encoding = np.minimum.reduceat(by_pair, table.starts)
    order = by_encoding.argsort()
    costs = by_encoding.take(order).tolist()
    within_reach = bisect_left(costs, costs[0] * (1 + _MARGIN_SHARE) + _MARGIN)
    room = min(max(_WORDS_TO_SCORE // excerpt.count, _FEWEST_READINGS), _MOST_READINGS)
    chosen, covered = {}, 0
    for encoding in _POOL_ARRAY.take(order[:within_reach]).tolist():
        if not covered & encoding.bit:
            chosen[encoding] = same = same_text(encoding, values) if encoding.has_table else encoding.bit
            covered |= same
            if len(chosen) == room:
                break
    return chosen
