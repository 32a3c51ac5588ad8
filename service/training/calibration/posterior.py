"""Fits the numbers on which the posterior depends smoothly: priors, temperatures and shapes.

It maximises the likelihood of the labels. Every number is held to its start by a normal prior, so a page
with no cases keeps its estimate.
"""

import copy
import math
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix, vstack

from bytetell.detector.model import STEPS_PER_NAT
from bytetell.encodings.catalogue import BY_NAME, CATALOGUE, UTF8
from bytetell.encodings.languages import COLUMN, LANGUAGES
from training.calibration.evidence import MANY, Evidence, Fitted, Hypotheses, Numbers

# Each with how far it may be expected to lie from its start.
SMOOTH = {
    "temperature": 0.3,
    "temperature_growth": 0.15,
    "repeat_growth": 0.15,
}
_SHAPE_SPREAD = 1.0
# The logarithms that are added to the priors: how many of each kind, and their spread.
_TERMS = {
    "language": (len(LANGUAGES), 0.7),
    "encoding": (len(CATALOGUE), 1.0),
    "pair": (len(CATALOGUE) * len(LANGUAGES), 0.6),
    "stray": (len(CATALOGUE), 0.7),
    "many": (len(CATALOGUE), 0.7),
    "all": (2, 1.0),  # all strays, and all that have many languages
}
_MOST_GROWTH = 0.5  # of each power in the temperature. With more, a further word could weaken the evidence.
_WRONG_LABELS = 0.001  # so that no one case can pull a number far
_IS_USED = np.array([[name in encoding.use for name in (*LANGUAGES, "")] for encoding in CATALOGUE])


def _sections(shapes: int) -> dict[str, slice]:
    """Of the vector that is fitted."""
    sizes = {"smooth": len(SMOOTH), "shapes": shapes}
    sizes |= {name: size for name, (size, _) in _TERMS.items()}
    ends = np.cumsum(list(sizes.values())).tolist()
    return {name: slice(end - size, end) for (name, size), end in zip(sizes.items(), ends, strict=True)}


def _terms_of(found: Hypotheses, sections: dict[str, slice]) -> Any:
    """A sparse matrix: which numbers of the vector each hypothesis's prior has."""
    encodings, columns, own = found.encodings, found.columns, ~found.is_hinted
    is_many, is_used = columns == MANY, _IS_USED[encodings, columns]
    is_stray = ~is_many & ~is_used
    kinds = [
        ("language", ~is_many, columns),
        ("encoding", own, encodings),
        ("pair", own & is_used, encodings * len(LANGUAGES) + columns),
        ("stray", own & is_stray, encodings),
        ("many", is_many, encodings),
        ("all", is_many | (own & is_stray), is_many.astype(int)),
    ]
    rows = np.concatenate([np.flatnonzero(has) for _, has, _ in kinds])
    places = np.concatenate([sections[name].start + index[has] for name, has, index in kinds])
    return csr_matrix((np.ones(len(rows)), (rows, places)), (len(columns), sections["all"].stop))


def _growths(counts: Any) -> Numbers:
    """The logarithms that a temperature grows by: of the words, and of the words for each byte value."""
    words, values = np.maximum(counts, 1).T
    return np.log([words, np.maximum(words, values) / values])


class _Likelihood:
    """The loss and its gradient, for a vector that counts in spreads from the start."""

    def __init__(self, evidence: list[Evidence], start: Fitted) -> None:
        self.sections = _sections(len(start["shapes"]))
        found = Hypotheses(*map(np.concatenate, zip(*(each.hypotheses for each in evidence), strict=True)))
        sizes = [len(each.hypotheses.costs) for each in evidence]
        self.owner, self.starts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum([0, *sizes[:-1]])
        self.found, self.weights = found, np.array([each.case.weight for each in evidence])
        self.by_term = _terms_of(found, self.sections)
        self.by_shape = vstack([csr_matrix(part) for part in np.array_split(found.shapes, 16)]).astype(float)
        self.growths = np.array([_growths(found.weighed), _growths(found.disputes[:, :2])])
        self.disputed = found.disputes[:, 2] / STEPS_PER_NAT
        self.is_known = np.logical_or.reduceat(found.is_right, self.starts)  # else the unknown is true
        known = [*map(start["numbers"].get, SMOOTH), *start["shapes"]]
        self.centre = np.concatenate([known, np.zeros(self.sections["all"].stop - len(known))])
        spreads = [*SMOOTH.values(), *[_SHAPE_SPREAD] * len(start["shapes"])]
        self.spreads = np.concatenate([spreads, *(np.full(size, spread) for size, spread in _TERMS.values())])

    def __call__(self, standard: Numbers) -> tuple[float, Numbers]:
        x, gradient = self.centre + standard * self.spreads, np.zeros(len(standard))
        loss = self._of_readings(x, gradient)
        return loss + float(standard @ standard) / 2, gradient * self.spreads + standard

    def _of_readings(self, x: Numbers, gradient: Numbers) -> float:
        """How improbable the right text is among the known readings. Adds to `gradient`."""
        (base, growth, repeat), shapes = x[:3], self.sections["shapes"]
        temperatures = base * np.exp(growth * self.growths[:, 0] + repeat * self.growths[:, 1])
        disputed = self.disputed + self.by_shape @ (x - self.centre)[shapes]
        tempered = np.array([self.found.costs - self.disputed, disputed]) / temperatures
        scores = self.found.priors + self.by_term @ x - tempered.sum(0)
        odds = np.exp(scores - np.maximum.reduceat(scores, self.starts)[self.owner])
        odds /= np.add.reduceat(odds, self.starts)[self.owner]
        right = np.add.reduceat(odds * self.found.is_right, self.starts)
        weights = self.weights * self.is_known
        pull = (
            odds * (right[self.owner] - self.found.is_right) * (weights / (right + _WRONG_LABELS))[self.owner]
        )
        heat = pull * tempered
        gradient[:3] += heat.sum() / base, *(heat[:, None] * self.growths).sum((0, 2))
        gradient[shapes] -= self.by_shape.T @ (pull / temperatures[1])
        gradient += self.by_term.T @ pull
        return -float(weights @ np.log(right + _WRONG_LABELS))


def fit(evidence: list[Evidence], start: Fitted) -> Fitted:
    """`evidence` was gathered with `start`."""
    likelihood = _Likelihood(evidence, start)
    size = len(likelihood.centre)
    most_growth = (_MOST_GROWTH - likelihood.centre[1:3]) / likelihood.spreads[1:3]
    # The temperature stays positive.
    bounds = [(-2.5, None), *((None, most) for most in most_growth), *[(None, None)] * (size - 3)]
    best = minimize(
        likelihood, np.zeros(size), jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 300}
    )
    x = likelihood.centre + best.x * likelihood.spreads
    found = {name: x[section].tolist() for name, section in likelihood.sections.items()}

    fitted = copy.deepcopy(start)
    fitted["numbers"] |= dict(zip(SMOOTH, found["smooth"], strict=True))
    fitted["numbers"]["utf8"] += found["encoding"][UTF8.index] + found["stray"][UTF8.index] + found["all"][0]
    fitted["shapes"] = found["shapes"]
    shares = {
        name: share * math.exp(found["language"][COLUMN[name]]) for name, share in start["languages"].items()
    }
    fitted["languages"] = {name: share / sum(shares.values()) for name, share in shares.items()}
    for name, prior in fitted["encodings"].items():
        at = BY_NAME[name].index
        own = found["encoding"][at]
        many = (
            prior["many"]
            * _total(prior, start["languages"])
            * math.exp(own + found["many"][at] + found["all"][1])
        )
        for language in prior["use"]:
            prior["use"][language] *= math.exp(own + found["pair"][at * len(LANGUAGES) + COLUMN[language]])
        prior["stray"] *= math.exp(own + found["stray"][at] + found["all"][0])
        prior["many"] = many / _total(prior, shares)
    return fitted


def _total(prior: Fitted, shares: dict[str, float]) -> float:
    in_use = sum(use * shares[name] for name, use in prior["use"].items())
    return float(prior["stray"] * sum(shares.values()) + in_use)
