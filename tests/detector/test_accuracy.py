"""Model-labelled cases, written after public bug reports."""

import base64
from pathlib import Path

import pytest

from bytetell import detect
from tests.cases import SURE, load, rows_of
from tests.conversion.checks import refusal
from tests.detector.checks import codes

HERE = Path(__file__).parent
CASES = load(HERE / "field.jsonl.gz") + load(HERE / "reports.jsonl.gz")
RECORDS = rows_of(HERE / "records.jsonl.gz")
UNDECIDABLE = {"el-iso-apostrophe-4", "lab-half-437"}  # a byte is ’ or Ά, ½ or «, and either fits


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
