"""Fits the numbers that change which words and readings are looked at, by running the detector itself.

Each number is tried a step up and a step down. The losses are kept by case, so that one sweep serves every
fold. A number moves only where the cases that it is fitted on gain clearly.
"""

import copy
import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from bytetell.detector.model import Knowledge, install, mapped_arrays
from training.calibration.cases import Answer, Case, answer
from training.calibration.evidence import Fitted, Numbers
from training.calibration.posterior import SMOOTH

_STEP = 0.3  # of a number's size
_LEAST_STEP = 0.7  # for a cost in nats
_LEAST_GAIN = 2.0  # weighted nats: what a prior of half a step's spread would charge for the move
_TELLING = 0.03  # a case with less loss is sampled, and weighs the more for it
_SAMPLED = 0.08
_SMALL_SET = 150  # cases. A sample of so few would miss the harm that a move does to their kind.
_LONGEST = 16384  # bytes. Longer cases tell little more, and take most of the time.
_FRACTIONS = ("same_language", "same_as_english", "kinship", "many_in_unicode")
_FACTORS = (
    "context_temperature",
    "path_temperature",
    "layout_temperature",
    "other_script",
    "weak_hint",
    "noise_byte",
    "noise_zero",
)
_OF_PATHS = (
    "open_",
    "change",
    "by_",
    "path_",
    "unit_",
    "left_over",
    "guessed",
    "kinship",
    "language_change",
    "not_utf8",
    "least_gain",
    "suspicion",
    "run_",
    "usual",
    "replacement",
    "list_",
    "script_change",
)


def answers(cases: list[Case], fitted: Fitted) -> list[Answer]:
    install(Knowledge(mapped_arrays(), fitted))
    return list(map(answer, cases))


def _moved(fitted: Fitted, name: str, direction: int) -> Fitted:
    moved, value = copy.deepcopy(fitted), fitted["numbers"][name]
    if name in _FRACTIONS:
        odds = value / (1 - value) * 2.0**direction
        value = odds / (1 + odds)
    elif name in _FACTORS:
        value *= (1 + _STEP) ** direction
    else:
        value += direction * max(
            _STEP * abs(value) / (2 if name.startswith("usual") else 1),
            0 if name.startswith("usual") else _LEAST_STEP,
        )
    moved["numbers"][name] = value
    return moved


def _losses(cases: list[Case], fitted: Fitted, move: tuple[str, int]) -> list[float]:
    """NaN for the cases that this number is not fitted on."""
    is_of_paths = move[0].startswith(_OF_PATHS)
    chosen = [case for case in cases if is_of_paths or not case.is_conversion]
    found = dict(zip(map(id, chosen), answers(chosen, _moved(fitted, *move)), strict=True))
    return [found[id(case)].loss if id(case) in found else np.nan for case in cases]


def _sure_gain(by_case: Numbers) -> float:
    """The sum less its standard error, so that one or two cases cannot move a number."""
    return float(by_case.sum() - np.linalg.norm(by_case))


class Sweep:
    def __init__(self, cases: list[Case], fitted: Fitted, jobs: int) -> None:
        short = [case for case in cases if len(case.data) <= _LONGEST]
        sizes = Counter(case.set for case in cases)
        self.cases, losses = [], []
        for case, now in zip(short, answers(short, fitted), strict=True):
            is_kept = now.loss > _TELLING or sizes[case.set] <= _SMALL_SET
            if is_kept or random.Random(case.id).random() < _SAMPLED:
                self.cases.append(case if is_kept else case._replace(weight=case.weight / _SAMPLED))
                losses.append(now.loss)
        moves = [
            (name, direction)
            for name in fitted["numbers"]
            if name not in (*SMOOTH, "utf8")
            for direction in (-1, 1)
        ]
        with ProcessPoolExecutor(jobs) as pool:
            found = pool.map(partial(_losses, self.cases, fitted), moves)
            self.gains: dict[tuple[str, int], Numbers] = {
                move: np.nan_to_num(np.array(losses) - moved)
                for move, moved in zip(moves, found, strict=True)
            }

    def improve(self, fitted: Fitted, left_out: int | None) -> Fitted:
        weights = np.array([case.weight * (case.fold != left_out) for case in self.cases])
        for name in {name for name, _ in self.gains}:
            gain, direction = max((_sure_gain(self.gains[name, way] * weights), way) for way in (-1, 1))
            if gain > _LEAST_GAIN:
                fitted = _moved(fitted, name, direction)
        return fitted
