"""Fits the weights of the signs that an encoding or a language is one that we lack: a logistic regression.

The weights depend on the winner's language. Each is a sum: of all languages, of its kind of writing, of its
script, and its own. The last two are held close to 0, so a language with few cases follows the others.
"""

import math
from typing import NamedTuple

import numpy as np
from bytetell.detector.decide.misfit import signs
from scipy.optimize import minimize
from scipy.special import expit

from bytetell.detector.model import Knowledge, install, mapped_arrays
from bytetell.encodings.languages import LANGUAGES, SCRIPT
from training.calibration.cases import Case, reads_right
from training.calibration.evidence import Fitted, Numbers, only_guess

# How far each sign's weight may be expected to lie from its start, in the order of `signs`.
_SHARED_SPREADS = [3.0, 0.5, 0.5, 0.5, 2.0, 2.0, 3.0]
_OWN_SPREADS = [1.0, 0.0, 0.0, 0.0, 0.0, 0.4, 0.0]


class _Example(NamedTuple):
    signs: tuple[float, ...]
    column: int
    is_unknown: bool
    weight: float


def _example(case: Case) -> _Example | None:
    if case.is_conversion or not (found := only_guess(case)) or not math.isfinite(found[0].misfit):
        return None
    opinion, reader = found
    lead = opinion.texts[0][1] / (1 - opinion.unknown)
    is_known = any(reads_right(case, encoding) for encoding, _ in opinion.texts)
    return _Example(
        signs(opinion.guess, opinion.encoding, lead, reader.priors), opinion.column, not is_known, case.weight
    )


def fit(cases: list[Case], fitted: Fitted) -> Fitted:
    """The signs depend on the rest of the posterior, so that is fitted first."""
    install(Knowledge(mapped_arrays(), fitted))
    values, columns, is_unknown, weights = map(
        np.array, zip(*filter(None, map(_example, cases)), strict=True)
    )
    scripts = np.array([SCRIPT[language] for language in LANGUAGES])
    own = [*(scripts == script for script in np.unique(scripts)), *np.eye(len(LANGUAGES))]
    is_wide = np.isin(scripts, ["Chinese", "Japanese", "Korean"])
    groups = np.column_stack([np.ones(len(LANGUAGES)), is_wide, ~is_wide & (scripts != "Latin"), *own])
    spreads = np.array([_SHARED_SPREADS] * 3 + [_OWN_SPREADS] * len(own))
    centre = np.array([fitted["unknown"][language] for language in LANGUAGES])

    def by_language(standard: Numbers) -> Numbers:
        return np.asarray(centre + groups @ (standard.reshape(spreads.shape) * spreads))

    def loss(standard: Numbers) -> tuple[float, Numbers]:
        log_odds = (by_language(standard)[columns] * values).sum(1)
        pull = (expit(log_odds) - is_unknown) * weights
        gradient = (groups[columns].T @ (pull[:, None] * values) * spreads).ravel()
        surprise = weights @ np.logaddexp(0, np.where(is_unknown, -log_odds, log_odds))
        return surprise + standard @ standard / 2, gradient + standard

    best = minimize(loss, np.zeros(spreads.size), jac=True, method="L-BFGS-B")
    return fitted | {"unknown": dict(zip(LANGUAGES, by_language(best.x).tolist(), strict=True))}
