"""Ranks the code pages by the excerpt's bytes alone, so that only a few need to be read."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bytetell.detector.catalogue import CATALOGUE, Encoding
from bytetell.detector.languages import COLUMN, SHARE
from bytetell.detector.model import model
from bytetell.detector.priors import SUPERSETS, Priors

# A page is read if it is within this many nats of the best, plus a share of the best one's cost.
_MARGIN, _MARGIN_SHARE = 11.0, 0.06
# Most readings to score: many where there are few words, since those are cheap and uncertain.
_MOST_READINGS, _FEWEST_READINGS, _WORDS_TO_SCORE = 12, 5, 48

_POOL = [e for e in CATALOGUE if e.kind in ("single", "multi") and e.use and e not in SUPERSETS.values()]
_POOL_INDEX = np.array([encoding.index for encoding in _POOL])
_IS_TEXT_BYTE = np.array([byte > 0x7F or chr(byte).isalpha() for byte in range(256)], np.float32)
_RAREST_BYTE = 2e-5  # foreign names and symbols bring any byte into any language
_BOX_CHANCE, _BOX_CHANCE_IN_ART = 0.002, 0.02
_EAST_ASIAN = [*range(0x3000, 0x3100), *range(0x4E00, 0xA000), *range(0xAC00, 0xD7A4), *range(0xFF01, 0xFFA0)]
_IMAGINED_LENGTH = 20_000  # characters of the text whose bytes stand for a double-byte encoding


class _Table(NamedTuple):
    costs: NDArray[np.float32]  # [byte, pair of encoding and language]
    priors: NDArray[np.float32]
    starts: NDArray[np.intp]  # each encoding's first pair


def _single_byte_chances(encoding: Encoding) -> NDArray[np.float32]:
    chances = model().chances_alone(encoding.table)
    is_box = np.array(["─" <= character <= "■" for character in encoding.table])
    chances[is_box] = _BOX_CHANCE
    chances[is_box, COLUMN["art"]] = _BOX_CHANCE_IN_ART
    return chances[:, [COLUMN[language] for language in encoding.use]]


def _double_byte_chances(encoding: Encoding, imagined: dict[str, str]) -> NDArray[np.float32]:
    encoded = [np.frombuffer(encoding.encode(imagined[language]), np.uint8) for language in encoding.use]
    return np.array([(np.bincount(data, minlength=256) + 10) / len(data) for data in encoded], np.float32).T


def _imagined_texts() -> dict[str, str]:
    """For each East Asian language, its characters, each as often as it is used."""
    points = np.array([*range(ord("a"), ord("z") + 1), *_EAST_ASIAN], "<u4")
    languages = sorted(
        {language for encoding in _POOL if encoding.kind == "multi" for language in encoding.use}
    )
    parts = [part.tobytes().decode("utf-32-le") for part in np.array_split(points, 16)]
    columns = [COLUMN[language] for language in languages]
    chances = np.concatenate([model().chances_alone(part)[:, columns] for part in parts])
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
    chances *= _IS_TEXT_BYTE[:, None]
    costs = -np.log(chances / chances.sum(0) + _RAREST_BYTE) * _IS_TEXT_BYTE[:, None]
    priors = [-np.log(use * SHARE[language]) for encoding in _POOL for language, use in encoding.use.items()]
    starts = np.cumsum([0, *(len(encoding.use) for encoding in _POOL[:-1])])
    return _Table(np.ascontiguousarray(costs, np.float32), np.array(priors, np.float32), starts)


def shortlist(
    histogram: NDArray[np.intp], words: int, signatures: list[float], priors: Priors
) -> list[Encoding]:
    """The likeliest allowed encodings, best first, one for each text that they give."""
    table = _table()
    present = histogram.nonzero()[0]
    # The root keeps a run of one byte from outvoting the rest.
    by_pair = np.sqrt(histogram.take(present), dtype=np.float32).dot(table.costs.take(present, 0))
    by_pair += table.priors
    by_encoding = np.minimum.reduceat(by_pair, table.starts)
    by_encoding -= priors.shift.take(_POOL_INDEX)
    order, costs = by_encoding.argsort().tolist(), by_encoding.tolist()
    limit = min(costs[order[0]] * (1 + _MARGIN_SHARE) + _MARGIN, 1e9)
    most = min(max(_WORDS_TO_SCORE // words, _FEWEST_READINGS), _MOST_READINGS)
    chosen: dict[float, Encoding] = {}
    for position in order:
        if costs[position] > limit or len(chosen) == most:
            break
        chosen.setdefault(signatures[_POOL[position].index], _POOL[position])
    return list(chosen.values())
