"""Fits the model's numbers, so that the posterior gives each case's right text as high a chance as it can.

A case's log odds are nearly linear in each number. So a round moves one number at a time to find the slopes,
and then solves a logistic regression, in which each number is held near its starting value.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from bytetell.conversion.decode import render
from bytetell.detector import SAMPLE_SIZE
from bytetell.detector.decide.priors import Hints, priors_for
from bytetell.detector.decide.readings import PAGES, Reading
from bytetell.detector.decide.segmentation import Hypothesis, labels_in, segment
from bytetell.detector.model import Knowledge, mapped_arrays, numbers
from bytetell.detector.pipeline import examine_for
from bytetell.encodings.catalogue import WINDOWS_1252, Encoding
from bytetell.errors import Error
from bytetell.kernel.counts import count_high, high_values
from bytetell.kernel.shares import note_doubts
from bytetell.kernel.words import Words
from bytetell.options import Options
from training.calibration.cases import Case
from training.shapes import BAD

Numbers = NDArray[np.float64]

_ARRAYS = mapped_arrays()
_SHAPES = round(len(_ARRAYS["shape_costs"]) ** (1 / 3))
_SURE = 9.0  # log odds. The search drops rivals beyond these, so a case there has no slope.
_DOUBT = 2.0  # nats by which the right text may be behind, where holding the case is enough
_STEEPEST = 8.0  # log odds for one step. More than that is the search taking another way.
_ROUNDS, _SAMPLED = 6, 2200
_MOST_STEPS = 3.0  # in one round, beyond which the slopes do not hold
# Word lists treat the two spellings of Romanian alike, and so do its pages' bytes.
_SAME_LETTERS = str.maketrans("șțȘȚ", "şţŞŢ", "\ufeff")


class Parameter(NamedTuple):
    group: str  # of fitted.json
    name: str | int
    start: float
    step: float  # by which it is moved to find a slope
    spread: float  # how far from its start it may be expected to lie
    is_of_usage: bool = False  # how common a page or a sign is, which only real files can tell

    @property
    def is_of_calibration(self) -> bool:
        """Generated cases are chosen to be hard, so they would make every verdict less sure than it is."""
        return self.name in ("temperature", "temperature_growth", "independent_words")


def _parameters() -> list[Parameter]:
    scales = {
        "change_share": 0.05,
        "temperature": 0.1,
        "temperature_growth": 0.03,
        "independent_words": 0.5,
        "context_temperature": 0.25,
    }
    values = {name: value for name, value in vars(numbers.Fitted).items() if isinstance(value, float)}
    signs = sorted(shape for shape in set(_ARRAYS["shape_ids"][0x80:]) if shape >= BAD)
    return [
        *(
            Parameter("numbers", name, value, scales.get(name, 0.5), 1.5 * scales.get(name, 0.5))
            for name, value in values.items()
        ),
        *(Parameter("shapes", shape, 0.0, 0.5, 0.35, True) for shape in signs),
        # Only their ratios count, so the contract's favoured page is the one that stays.
        *(
            Parameter("encodings", page.name, 0.0, 0.5, 0.3, True)
            for page in PAGES
            if page is not WINDOWS_1252
        ),
    ]


PARAMETERS = _parameters()
START = np.array([each.start for each in PARAMETERS])
_STEPS = np.array([each.step for each in PARAMETERS])
_SPREADS = np.array([each.spread for each in PARAMETERS])


def as_fitted(values: Numbers) -> dict[str, Any]:
    """The values as fitted.json has them."""
    fitted: dict[str, Any] = {"numbers": {}, "shapes": [0.0] * _SHAPES, "encodings": {}}
    for parameter, value in zip(PARAMETERS, values.tolist(), strict=True):
        fitted[parameter.group][parameter.name] = round(value, 2) + 0.0
    return fitted


def knowledge_of(values: Numbers) -> Knowledge:
    return Knowledge(_ARRAYS, as_fitted(values))


def _beyond_ascii(text: str) -> str:
    """What is compared of a text, since a conversion may change its labels and line ends."""
    return re.sub("[\0-\x7f]+", "", unicodedata.normalize("NFC", text)).translate(_SAME_LETTERS)


@dataclass
class Example:
    """The words of a case, ready to be searched."""

    case: Case
    words: Words
    options: Options
    hints: Hints
    layout: Encoding | None
    values: bytes
    high_bytes: int
    _known: dict[tuple[Reading, ...], bool] = field(default_factory=dict)

    def log_odds(self, knowledge: Knowledge) -> float:
        """Of the right text."""
        priors = priors_for(knowledge, self.options, self.hints, self.layout)
        found = segment(self.words, priors, self.values, self.high_bytes)
        chance = sum(each.chance for each in found.hypotheses if self._is_right(each, knowledge))
        doubts: dict[int, float] = {}
        note_doubts(self.words, 0, found.doubts, doubts)
        chance *= math.prod(1 - doubt for doubt in doubts.values())
        return max(min(math.log((chance + 1e-9) / (1 - chance + 1e-9)), _SURE), -_SURE)

    def speaks_of(self, parameter: Parameter) -> bool:
        if parameter.is_of_calibration:
            return self.case.is_labelled
        return self.case.is_real or not parameter.is_of_usage

    def _is_right(self, hypothesis: Hypothesis, knowledge: Knowledge) -> bool:
        if self.case.is_unknown or hypothesis.is_unknown:
            return self.case.is_unknown and hypothesis.is_unknown
        if hypothesis.readings not in self._known:
            priors = priors_for(knowledge, self.options, self.hints, self.layout)
            labels = labels_in(self.words, priors, hypothesis.readings) or b"\0"
            text = render(self.words.block, labels, list(hypothesis.readings)).utf8.decode()
            is_cut = len(self.case.data) > SAMPLE_SIZE
            got, wanted = _beyond_ascii(text), _beyond_ascii(self.case.text or "")
            self._known[hypothesis.readings] = wanted.startswith(got[:-1]) if is_cut else got == wanted
        return self._known[hypothesis.readings]


def examples_of(cases: Iterable[Case]) -> list[Example]:
    """Those cases whose answer the search decides. EBCDIC pages differ in ASCII too, and are not fitted."""
    found = []
    for case in cases:
        with suppress(Error):
            scan = examine_for([case.data], Options(), None)[1]
            streams = (
                [each for each in scan.reader.streams.values() if each.segmentation]
                if scan and scan.reader
                else []
            )
            if case.text and case.weight and len(streams) == 1 and (first := streams[0].segmentation):
                priors, block = streams[0].priors, first.words.block
                if not (priors.layout and priors.layout.kind == "ebcdic"):
                    found.append(
                        Example(
                            case,
                            first.words,
                            priors.options,
                            priors.hints,
                            priors.layout,
                            high_values(block),
                            count_high(block),
                        )
                    )
    return found


def _log_odds(examples: list[Example], values: Numbers) -> Numbers:
    knowledge = knowledge_of(values)
    return np.array([example.log_odds(knowledge) for example in examples])


def _slopes(examples: list[Example], odds: Numbers, values: Numbers, sign: int) -> Numbers:
    """[example, parameter]: what one step adds to the log odds, by a step up or down."""
    slopes = np.zeros((len(examples), len(values)))
    for column, (parameter, move) in enumerate(zip(PARAMETERS, np.diag(_STEPS), strict=True)):
        rows = [row for row, each in enumerate(examples) if each.speaks_of(parameter)]
        slopes[rows, column] = _log_odds([examples[row] for row in rows], values + sign * move) - odds[rows]
    return np.where(np.abs(slopes) > _STEEPEST, 0, sign * slopes)


def fit(examples: list[Example], report: Callable[[str], object]) -> Numbers:
    """The value of each of PARAMETERS."""
    values, weights = START.copy(), np.array([each.case.weight for each in examples])
    sizes, random = np.array([20 + each.words.distinct for each in examples]), np.random.default_rng(0)
    is_real, odds = np.array([each.case.is_real for each in examples]), _log_odds(examples, values)
    allowed = np.array([_DOUBT * each.case.may_be_held for each in examples])
    for done in range(_ROUNDS):
        # Most cases are too sure to matter. The others are sampled by how much they do, and reweighted.
        margins = odds + allowed
        pull = weights * expit(-margins) ** 0.5 * (np.abs(odds) < _SURE - 1) / np.sqrt(sizes)
        chances = np.minimum(pull * _SAMPLED / pull.sum() + (pull > 0) * is_real, 1)
        is_open = random.random(len(odds)) < chances
        report(f"loss {weights @ np.logaddexp(0, -margins):.1f}, with {is_open.sum()} cases sampled")
        doubtful = [each for each, is_in in zip(examples, is_open, strict=True) if is_in]
        # A best path has corners, at which the slopes on the two sides differ.
        slopes = _slopes(doubtful, odds[is_open], values, -1 if done % 2 else 1)
        move = _STEPS * _best_move(margins[is_open], slopes, weights[is_open] / chances[is_open], values)
        # Later moves are shorter, so that the chance in each sample averages out.
        values = values + move * min(1, 1.5 / (done + 1))
        odds = _log_odds(examples, values)
    report(f"loss {weights @ np.logaddexp(0, -odds - allowed):.1f}")
    return values


def _best_move(odds: Numbers, slopes: Numbers, weights: Numbers, values: Numbers) -> Numbers:
    """In steps."""

    def loss(move: Numbers) -> tuple[float, Numbers]:
        moved, distance = odds + slopes @ move, (values + move * _STEPS - START) / _SPREADS
        gradient = distance * _STEPS / _SPREADS - slopes.T @ (weights * expit(-moved))
        return float(weights @ np.logaddexp(0, -moved) + distance @ distance / 2), gradient

    # A cost stays a cost, which the search's bounds rely on.
    lowest = np.where(START > 0, np.maximum(-values / _STEPS, -_MOST_STEPS), -_MOST_STEPS)
    bounds = [(least, _MOST_STEPS) for least in lowest]
    return np.asarray(minimize(loss, np.zeros(len(values)), jac=True, bounds=bounds).x)
