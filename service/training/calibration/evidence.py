"""Gathers what each hypothesis costs on each labelled case, once, for the fit of the posterior."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from bytetell.detector.decide.chains import chain_of
from bytetell.detector.decide.guess import Opinion
from bytetell.kernel.posterior import Posterior
from numpy.typing import NDArray

from bytetell.detector.decide.priors import Priors
from bytetell.detector.decide.reader import Reader
from bytetell.detector.model import STEPS_PER_NAT, Knowledge, install, mapped_arrays
from bytetell.detector.pipeline import examine_for
from bytetell.encodings.catalogue import Encoding
from bytetell.encodings.equivalence import same_text
from bytetell.encodings.languages import LANGUAGES
from bytetell.kernel.words import SCORED_BYTES
from bytetell.options import Options
from training.calibration.cases import Case, reads_right

Numbers = NDArray[np.float64]
Fitted = dict[str, Any]

MANY = len(LANGUAGES)  # the column of the hypothesis that there are many
_WIDE_BEAM = 16.0  # so that readings which the fit brings closer have been weighed
_REACH = 20.0  # nats behind the leader, beyond which a reading is left out
_LANE_REACH = 7.0  # the same for a language, behind the best hypothesis that is as right or as wrong


class Hypotheses(NamedTuple):
    """Side by side, one entry for each."""

    encodings: NDArray[np.int64]  # indexes of the catalogue
    columns: NDArray[np.int64]
    costs: Numbers  # nats beyond the leader's
    priors: Numbers  # logarithms
    is_right: NDArray[np.bool_]
    is_hinted: NDArray[np.bool_]  # then its prior is the hint's, and not its encoding's
    disputes: NDArray[np.int64]  # the words and bytes on which it differs from the leader, and their steps
    weighed: NDArray[np.int64]  # all the words and bytes
    shapes: NDArray[np.int16]  # how many more characters of each shape it has than the leader


class Evidence(NamedTuple):
    case: Case
    hypotheses: Hypotheses


def only_guess(case: Case) -> tuple[Opinion, Reader] | None:
    """For a case that gets one guess among several readings."""
    scan = examine_for([case.data], Options(), None)[1]
    if not scan or not scan.reader:
        return None
    opinions = [track.opinion for finder in scan.reader.finders.values() for track in finder.tracks]
    is_one = len(opinions) == 1 and opinions[0] and len(opinions[0].field.encodings) > 1
    return (opinions[0], scan.reader) if is_one and opinions[0] else None


def gather(cases: list[Case], fitted: Fitted) -> list[Evidence]:
    install(Knowledge(mapped_arrays(), fitted, _WIDE_BEAM))
    gathered = []
    for case in cases:
        if guessed := only_guess(case):
            opinion, reader = guessed
            found = _hypotheses(case, opinion, reader.priors, reader.facts.counts.present())
            if not case.is_conversion or found.is_right.any():  # else it is mixed or garbled
                gathered.append(Evidence(case, found))
    return gathered


@cache
def _log_weights(priors: Priors, encoding: Encoding) -> Numbers:
    by_language, many = priors.weights_of(encoding)
    return np.log([*by_language, many])


def _shapes(encoding: Encoding, words: bytes, knowledge: Knowledge) -> NDArray[np.int16]:
    text = (chain_of(encoding).reading.text(words) or "").replace("\ufffd", "")
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32).clip(0, 0xFFFF)
    ids = np.asarray(knowledge.arrays["shape_ids"])[points[points > 0x7F]]
    return np.bincount(ids, minlength=knowledge.shapes).astype(np.int16)


def _hypotheses(case: Case, opinion: Opinion, priors: Priors, values: bytes) -> Hypotheses:
    guess, encodings, posterior = opinion.guess, opinion.field.encodings, Posterior(opinion.guess)
    limit = guess.fit(guess.leader) + _REACH * guess.temperature * STEPS_PER_NAT
    numbers = [number for number in range(len(encodings)) if guess.fit(number) < limit]
    chosen = [encodings[number] for number in numbers]
    costs, odds, disputes = map(np.array, zip(*map(posterior.evidence, numbers), strict=True))
    logs = np.array([_log_weights(priors, encoding) for encoding in chosen])
    logs[:, :MANY] -= odds / STEPS_PER_NAT

    groups = [same_text(encoding, values) if encoding.has_table else encoding.bit for encoding in chosen]
    truth = {group: reads_right(case, e) for group, e in dict(zip(groups, chosen, strict=True)).items()}
    is_right = np.array([truth[group] for group in groups])
    scores = logs - costs / STEPS_PER_NAT / guess.temperature
    best = [scores[is_right == right].max(initial=-np.inf) for right in (False, True)]
    rows, columns = np.nonzero(scores > np.where(is_right, best[1], best[0])[:, None] - _LANE_REACH)

    words = b"\n".join(
        opinion.words.block[slice(*opinion.words.bounds(s))][:SCORED_BYTES] for s in guess.spans()
    )
    shapes = {row: _shapes(chosen[row], words, priors.knowledge) for row in set(rows.tolist())}
    return Hypotheses(
        np.array([encoding.index for encoding in chosen])[rows],
        columns,
        costs[rows, columns] / STEPS_PER_NAT,
        logs[rows, columns],
        is_right[rows],
        np.array([encoding in priors.preferred for encoding in chosen])[rows],
        disputes[rows],
        np.tile([guess.count, guess.values], (len(rows), 1)),
        np.array([shapes[row] for row in rows.tolist()])
        - _shapes(encodings[guess.leader], words, priors.knowledge),
    )
