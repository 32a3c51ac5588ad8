"""Model-labelled cases, written after public bug reports; and floors on the sets kept outside."""

import base64
from pathlib import Path

import pytest

from bytetell import detect
from tests.cases import SURE, calibration_error, load, outside_file, rows_of
from tests.conversion.checks import refusal
from tests.detector.checks import codes

HERE = Path(__file__).parent
CASES = load(HERE / "field.jsonl.gz") + load(HERE / "reports.jsonl.gz")
RECORDS = rows_of(HERE / "records.jsonl.gz")
UNDECIDABLE = {"el-iso-apostrophe-4"}  # one byte is ’ or Ά, and either could stand there
# They have quotation marks that only KOI8-T reads as such.
MISLABELLED = {f"koi8_r/{site}.ru.xml" for site in ("greek", "koi.kinder", "susu.ac")}
# set: the least share that is right, the least that is sure, and the most calibration error
FLOORS = {
    "fresh": (0.97, 0.9, 0.04),
    **dict.fromkeys(["wild", "suite"], (0.99, 0.9, 0.02)),
    **dict.fromkeys(["snippets", "tables", "breadth"], (0.995, 0.9, 0.02)),
}


def is_right(case, verdict):
    return case.accepts(verdict.names and verdict.names.python)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_reported_case(case):
    verdict = detect(case.data)
    assert is_right(case, verdict) or (case.id in UNDECIDABLE and verdict.confidence < SURE)
    assert case.expect in (None, verdict.format, *codes(verdict))


@pytest.mark.parametrize("row", [r for r in RECORDS if r["group"] == "dbf"], ids=lambda row: row["id"])
def test_a_dbase_table_is_binary_and_has_its_declaration(row):
    data = base64.b64decode(row["data"])
    verdict = detect(data)
    declared = {"cp1251": None, "cp866": "IBM866", "gbk": "GBK"}[row["encoding"]]  # the first names none
    assert (verdict.kind, verdict.format) == ("binary", "dbf")
    assert (verdict.declared and verdict.declared.encoding) == declared
    assert refusal(data).code == "not_text"


@pytest.mark.parametrize("row", [r for r in RECORDS if r["group"] != "dbf"], ids=lambda row: row["id"])
def test_ebcdic_records_with_binary_fields_are_noted(row):
    assert "ebcdic_suspected" in codes(detect(base64.b64decode(row["data"])))


@pytest.mark.parametrize("name", FLOORS)
def test_floor(name):
    path = outside_file(f"cases/{name}") or pytest.skip("CASE_FOLDER is not set")
    verdicts = [(case, detect(case.data)) for case in load(path)]
    answers = [(verdict.confidence, is_right(case, verdict)) for case, verdict in verdicts]
    sure = [(case, verdict) for case, verdict in verdicts if verdict.confidence >= SURE]
    wrong = [case.id for case, verdict in sure if not is_right(case, verdict) and case.id not in MISLABELLED]
    least_right, least_sure, most_error = FLOORS[name]
    assert sum(right for _, right in answers) / len(answers) >= least_right
    assert len(sure) / len(answers) >= least_sure
    assert calibration_error(answers) <= most_error
    assert len(wrong) <= 0.001 * len(sure)
