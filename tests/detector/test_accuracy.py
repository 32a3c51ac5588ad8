"""Floors on accuracy and calibration. All the cases but `field` are kept outside the repository."""

from pathlib import Path

import pytest

from bytetell import detect
from tests.cases import SHARED, SURE, calibration_error, load
from tests.detector.checks import codes

FLOORS = {"snippets": 0.992, "tables": 0.993, "wild": 0.985, "suite": 0.995, "breadth": 0.993}
FIELD = load(Path(__file__).with_name("field.jsonl.gz"))  # model-labelled, after public bug reports


@pytest.mark.parametrize("case", FIELD, ids=lambda case: case.id)
def test_field_case(case):
    verdict = detect(case.data)
    assert case.accepts(verdict.names and verdict.names.python)
    assert case.expect in (None, verdict.format, *codes(verdict))


@pytest.mark.parametrize("name", FLOORS)
def test_floor(name):
    path = SHARED / "cases" / f"{name}.jsonl.gz"
    if not path.exists():
        pytest.skip(f"{path.name} is not beside the repository")
    verdicts = [(case, detect(case.data)) for case in load(path)]
    answers = [
        (verdict.confidence, case.accepts(verdict.names and verdict.names.python))
        for case, verdict in verdicts
    ]
    sure = [right for confidence, right in answers if confidence >= SURE]
    assert sum(right for _, right in answers) / len(answers) >= FLOORS[name]
    assert calibration_error(answers) <= 0.02
    assert len(sure) / len(answers) >= 0.9
    assert sum(sure) / len(sure) >= 0.997
