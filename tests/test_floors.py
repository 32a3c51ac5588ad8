"""Floors on accuracy, for the sets of other people's text under $CASE_FOLDER.

CASE_FOLDER=folder python -m tests.test_floors      # prints today's figures, as rows of the table
"""

import os
from pathlib import Path
from typing import NamedTuple

import pytest

from bytetell import detect
from tests.cases import SURE, calibration_error, load, load_texts, outside_file
from tests.conversion.checks import MEND, UNATTENDED, outcome


class Figures(NamedTuple):
    """Shares are in per cent. In cases/, the verdict is judged first; in texts/, mending with no gate."""

    right: float  # at least
    sure_and_wrong: int | None  # at most so many verdicts
    calibration_error: float | None  # at most
    unattended_right: float | None  # at least
    unattended_wrong: int | None  # at most so many cases


# Some labels of breadth, suite and wild name a variant table, so their text cannot be judged.
FLOORS = {
    "cases/breadth": Figures(99.4, 3, 0.007, None, None),
    "cases/field": Figures(100.0, 0, 0.009, 84.7, 3),
    "cases/fresh": Figures(97.8, 0, 0.019, 93.5, 0),
    "cases/intact": Figures(100.0, 0, 0.003, 100.0, 0),
    "cases/reports": Figures(98.6, 0, 0.021, 87.7, 0),
    "cases/series": Figures(97.5, 0, 0.036, 92.8, 0),
    "cases/snippets": Figures(99.5, 1, 0.006, 98.3, 1),
    "cases/suite": Figures(99.3, 2, 0.011, None, None),
    "cases/tables": Figures(99.7, 1, 0.006, 98.8, 1),
    "cases/third": Figures(97.8, 0, 0.021, 95.7, 0),
    "cases/wild": Figures(99.4, 1, 0.012, None, None),
    "texts/clean": Figures(99.8, None, None, 99.7, 0),
    "texts/edges": Figures(81.4, None, None, 70.3, 0),
    "texts/garbled": Figures(99.7, None, None, 99.7, 0),
    "texts/lossy": Figures(62.4, None, None, 37.4, 0),
    "texts/misread": Figures(100.0, None, None, 97.7, 0),
    "texts/mixed": Figures(99.4, None, None, 98.1, 0),
    "texts/real": Figures(98.2, None, None, 88.2, 0),
    "texts/reports": Figures(100.0, None, None, 100.0, 0),
    "texts/spliced": Figures(98.6, None, None, 97.6, 1),
    "texts/systems": Figures(80.8, None, None, 78.6, 0),
}
needs_cases = pytest.mark.skipif(not os.getenv("CASE_FOLDER"), reason="CASE_FOLDER is not set")


def per_cent(hits):
    return round(100 * sum(hits) / len(hits), 2)


def measure(name):
    path, sure_and_wrong, error = outside_file(name), None, None
    if name.startswith("cases/"):
        verdicts = [(case, detect(case.data)) for case in load(path)]
        answers = [(v.confidence, case.accepts(v.names and v.names.python)) for case, v in verdicts]
        right = per_cent([is_right for _, is_right in answers])
        sure_and_wrong = sum(confidence >= SURE and not is_right for confidence, is_right in answers)
        error = round(calibration_error(answers), 3)
        texts = [case.as_text() for case, _ in verdicts if case.encoding]
    else:
        texts = load_texts(path)
        right = per_cent([outcome(case, **MEND) == "right" for case in texts])
    if FLOORS[name].unattended_right is None:
        return Figures(right, sure_and_wrong, error, None, None)
    outcomes = [outcome(case, **UNATTENDED) for case in texts]
    passed = per_cent([each == "right" for each in outcomes])
    return Figures(right, sure_and_wrong, error, passed, outcomes.count("wrong"))


@needs_cases
def test_every_set_has_its_floors():
    folder = Path(os.environ["CASE_FOLDER"])
    paths = [*folder.glob("cases/*.jsonl.gz"), *folder.glob("texts/*.jsonl.gz")]
    assert {f"{path.parent.name}/{path.name.partition('.')[0]}" for path in paths} == set(FLOORS)


@needs_cases
@pytest.mark.parametrize("name", FLOORS)
def test_floor(name):
    missed = {
        field: (figure, limit)
        for field, figure, limit in zip(Figures._fields, measure(name), FLOORS[name], strict=True)
        if limit is not None and (figure < limit if field.endswith("right") else figure > limit)
    }
    assert missed == {}


if __name__ == "__main__":
    for name in FLOORS:
        print(f'    "{name}": Figures{tuple(measure(name))},', flush=True)
