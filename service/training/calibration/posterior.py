"""Fits the numbers on which the posterior depends smoothly: priors, temperatures, shapes and the unknown.

Each case's costs are gathered once, by reading and language, and its likelihood is then maximised. Every
number is held to its start by a normal prior, so a page with no cases keeps its estimate.
"""

import copy
import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from bytetell.detector.decide.chains import chain_of
from bytetell.detector.decide.priors import Hints, priors_for
from bytetell.detector.model import STEPS_PER_NAT, Knowledge, install, mapped_arrays
from bytetell.detector.pipeline import examine_for
from bytetell.encodings.equivalence import same_text
from bytetell.encodings.languages import LANGUAGES
from bytetell.kernel.words import SCORED_BYTES
from bytetell.options import Options
from training.calibration.cases import Case, reads_right

Numbers = NDArray[np.float64]
Fitted = dict[str, Any]

SMOOTH = (
    *("temperature", "temperature_growth", "repeat_growth", "unknown", "unknown_byte", "unknown_word"),
    *("unknown_double_byte", "unknown_slope", "unknown_power"),
)
_WIDE_BEAM = 16.0
_REACH = 16.0  # nats behind the best, beyond which a hypothesis is left out
# How far each kind of number may be expected to lie from its start.
_SPREADS = {
    "language": 0.7,
    "encoding": 1.0,
    "pair": 0.6,
    "stray": 0.7,
    "many": 0.7,
    "all": 1.5,
    "shape": 1.0,
}
_SMOOTH_SPREADS = (0.3, 0.15, 0.15, 3.0, 1.5, 2.0, 1.5, 1.0, 0.2)


class Evidence(NamedTuple):
    """One case's hypotheses: each with its cost, its log prior, the numbers that move those, and its truth."""

    case: Case
    costs: list[float]
    priors: list[float]
    terms: list[tuple[tuple[str, ...], ...]]
    readings: list[int]  # each hypothesis's index in `shapes`
    shapes: list[Counter[int]]
    is_right: list[bool]
    words: tuple[int, int]  # how many were weighed, and their different bytes
    spread: tuple[
        float, int, int, bool
    ]  # the first words' cost, bytes and number; whether in a double-byte page


def gather(cases: list[Case], fitted: Fitted) -> list[Evidence]:
    knowledge = Knowledge(mapped_arrays(), fitted, _WIDE_BEAM)
    install(knowledge)
    return [evidence for case in cases if not case.is_conversion and (evidence := _evidence(case, knowledge))]


def _evidence(case: Case, knowledge: Knowledge) -> Evidence | None:
    scan = examine_for([case.data], Options(), None)[1]
    tracks = (
        [track for finder in scan.reader.finders.values() for track in finder.tracks]
        if scan and scan.reader
        else []
    )
    if (
        not scan
        or not scan.reader
        or len(tracks) != 1
        or not (opinion := tracks[0].opinion)
        or len(opinion.field.encodings) == 1
    ):
        return None
    guess, priors, values = opinion.guess, scan.reader.priors, scan.facts.counts.present()
    plain = priors_for(knowledge, Options(), Hints())
    scale = guess.temperature * STEPS_PER_NAT
    words = [opinion.words.block[slice(*opinion.words.bounds(span))][:SCORED_BYTES] for span in guess.spans()]
    rows, shapes = [], list[Counter[int]]()
    truth: dict[int, bool] = {}
    for number, encoding in enumerate(opinion.field.encodings):
        if guess.fit(number) - guess.fit(guess.leader) > 2 * _REACH * scale:
            continue
        group = same_text(encoding, values) if encoding.has_table else encoding.bit
        if group not in truth:
            truth[group] = reads_right(case, encoding)
        found = guess.evidence(number)
        weights, many = priors.weights_of(encoding)
        use = knowledge.priors.get(encoding.name, {}).get("use", {})
        is_hinted = weights != plain.weights_of(encoding)[0] and encoding in priors.preferred
        own = () if is_hinted else (("encoding", encoding.name),)
        for column, language in enumerate(LANGUAGES):
            pair = (
                (("pair", encoding.name, language),)
                if language in use
                else (("stray", encoding.name), ("all", "stray"))
            )
            prior = math.log(weights[column]) - found[len(LANGUAGES) + 1 + column] / STEPS_PER_NAT
            rows.append(
                (
                    found[column],
                    prior,
                    (("language", language), *own, *(pair if own else ())),
                    len(shapes),
                    truth[group],
                )
            )
        rows.append(
            (
                found[len(LANGUAGES)],
                math.log(many),
                (*own, ("many", encoding.name), ("all", "many")),
                len(shapes),
                truth[group],
            )
        )
        text = "".join(chain_of(encoding).reading.text(word) or "" for word in words)
        shapes.append(
            Counter(
                knowledge.arrays["shape_ids"][min(ord(c), 0xFFFF)]
                for c in text
                if c > "\x7f" and c != "\ufffd"
            )
        )
    scores = [prior - cost / scale for cost, prior, *_ in rows]
    best = {
        right: max((s for s, row in zip(scores, rows, strict=True) if row[4] == right), default=0)
        for right in (False, True)
    }
    kept = [row for score, row in zip(scores, rows, strict=True) if score > best[row[4]] - _REACH / 2]
    least = min(row[0] for row in kept)
    return Evidence(
        case,
        [(row[0] - least) / STEPS_PER_NAT for row in kept],
        [row[1] for row in kept],
        [row[2] for row in kept],
        [row[3] for row in kept],
        shapes,
        [row[4] for row in kept],
        (guess.count, guess.values),
        (guess.spread[0] / STEPS_PER_NAT, guess.spread[1], guess.spread[2], opinion.encoding.kind == "multi"),
    )


class _Likelihood:
    """The loss and its gradient. The vector has SMOOTH, then the shapes' shifts, then the priors' terms."""

    def __init__(self, evidence: list[Evidence], fitted: Fitted, start: Fitted) -> None:
        self.terms = {
            term: at for at, term in enumerate(sorted({t for e in evidence for ts in e.terms for t in ts}))
        }
        sizes = [len(each.costs) for each in evidence]
        self.owner, self.starts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum([0, *sizes[:-1]])
        self.costs, self.priors = (
            np.concatenate([getattr(e, name) for e in evidence]) for name in ("costs", "priors")
        )
        self.is_right = np.concatenate([each.is_right for each in evidence])
        self.weights = np.array([each.case.weight for each in evidence])
        self.by_term = _sparse(
            [dict.fromkeys(map(self.terms.__getitem__, ts), 1) for e in evidence for ts in e.terms],
            len(self.terms),
        )
        self.by_shape = _sparse(
            [e.shapes[reading] for e in evidence for reading in e.readings], len(fitted["shapes"])
        )
        count, values = np.maximum(np.array([each.words for each in evidence]), 1).T
        self.growths = np.log(count), np.log(np.maximum(count, values) / values)
        self.spread = np.array([each.spread for each in evidence], float).T
        self.now = np.array(
            [*(fitted["numbers"][name] for name in SMOOTH), *fitted["shapes"], *[0.0] * len(self.terms)]
        )
        self.centre = np.array(
            [*(start["numbers"][name] for name in SMOOTH), *start["shapes"], *[0.0] * len(self.terms)]
        )
        self.spreads = np.array(
            [
                *_SMOOTH_SPREADS,
                *[_SPREADS["shape"]] * len(fitted["shapes"]),
                *(_SPREADS[t[0]] for t in self.terms),
            ]
        )
        self.shapes = slice(len(SMOOTH), len(SMOOTH) + len(fitted["shapes"]))

    def __call__(self, standard: Numbers) -> tuple[float, Numbers]:
        x = self.centre + standard * self.spreads
        base, growth, repeat, unknown, a_byte, a_word, double, slope, power = x[: len(SMOOTH)]
        temperature = (base * np.exp(growth * self.growths[0] + repeat * self.growths[1]))[self.owner]
        tempered = (self.costs + self.by_shape @ (x - self.now)[self.shapes]) / temperature
        scores = self.priors + self.by_term @ x[self.shapes.stop :] - tempered
        odds = np.exp(scores - np.maximum.reduceat(scores, self.starts)[self.owner])
        total, right = np.add.reduceat(odds, self.starts), np.add.reduceat(odds * self.is_right, self.starts)
        is_known = right > 1e-6 * total  # otherwise only the hypothesis of the unknown is true

        cost, length, count, is_double = self.spread
        damping = np.maximum(length, 1) ** -power
        excess = (cost - (a_byte + double * is_double) * length - a_word * count) * damping
        misfit = unknown + slope * excess
        loss = np.logaddexp(0, np.where(is_known, misfit, -misfit)) - is_known * np.log(
            np.where(is_known, right, 1) / total
        )

        pull = (odds / total[self.owner] - odds * self.is_right / np.maximum(right, 1e-300)[self.owner]) * (
            self.weights * is_known
        )[self.owner]
        by_case = np.add.reduceat(pull * tempered, self.starts)
        doubt = (1 / (1 + np.exp(-misfit.clip(-50, 50))) - ~is_known) * self.weights
        scaled = doubt * slope * damping
        smooth = [
            *(by_case.sum() / base, by_case @ self.growths[0], by_case @ self.growths[1], doubt.sum()),
            *(-scaled @ length, -scaled @ count, -scaled @ (length * is_double), doubt @ excess),
            -(doubt * slope * excess) @ np.log(np.maximum(length, 1)),
        ]
        gradient = np.concatenate([smooth, -(self.by_shape.T @ (pull / temperature)), self.by_term.T @ pull])
        return float(self.weights @ loss + standard @ standard / 2), gradient * self.spreads + standard


def _sparse(rows: list[Any], width: int) -> Any:
    columns = [column for row in rows for column in row]
    values = [float(value) for row in rows for value in row.values()]
    return csr_matrix((values, columns, np.cumsum([0, *map(len, rows)])), (len(rows), width))


def fit(evidence: list[Evidence], fitted: Fitted, start: Fitted) -> Fitted:
    """`evidence` was gathered with `fitted`, whose priors must still be those of `start`."""
    likelihood = _Likelihood(evidence, fitted, start)
    bounds = [(-2.5, None), *[(None, None)] * (len(likelihood.now) - 1)]  # the temperature stays positive
    found = minimize(
        likelihood,
        np.zeros(len(likelihood.now)),
        jac=True,
        method="L-BFGS-B",
        bounds=bounds,
        options={"maxiter": 200},
    )
    x = likelihood.centre + found.x * likelihood.spreads
    odds = dict(zip(likelihood.terms, np.exp(x[likelihood.shapes.stop :]).tolist(), strict=True))

    result = copy.deepcopy(fitted)
    result["numbers"] |= dict(zip(SMOOTH, x.tolist(), strict=False))
    result["shapes"] = x[likelihood.shapes].tolist()
    shares = {name: share * odds.get(("language", name), 1) for name, share in fitted["languages"].items()}
    result["languages"] = {name: share / sum(shares.values()) for name, share in shares.items()}
    result["numbers"]["utf8"] += sum(
        math.log(odds.get(term, 1)) for term in (("encoding", "UTF-8"), ("stray", "UTF-8"), ("all", "stray"))
    )
    for name, prior in result["encodings"].items():
        own = odds.get(("encoding", name), 1)
        many = (
            prior["many"]
            * _total(prior, fitted["languages"])
            * own
            * odds.get(("many", name), 1)
            * odds[("all", "many")]
        )
        prior["use"] = {
            language: use * own * odds.get(("pair", name, language), 1)
            for language, use in prior["use"].items()
        }
        prior["stray"] *= own * odds.get(("stray", name), 1) * odds[("all", "stray")]
        prior["many"] = many / _total(prior, shares)
    return result


def _total(prior: Fitted, shares: dict[str, float]) -> float:
    return float(
        prior["stray"] * sum(shares.values()) + sum(use * shares[name] for name, use in prior["use"].items())
    )
