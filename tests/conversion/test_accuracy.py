"""Model-labelled texts, written after public bug reports."""

from pathlib import Path

import pytest

from tests.cases import load_texts
from tests.conversion.checks import MEND, UNATTENDED, converted, outcome, text_unless_refused
from tests.detector.checks import codes

REPORTS, MISREAD, LOSSY, SYSTEMS, EDGES = (
    load_texts(Path(__file__).with_name(f"{name}.jsonl.gz"))
    for name in ("reports", "misread", "lossy", "systems", "edges")
)
IN_ONE_ENCODING = {"iso-2022-jp-windows", "euc-jp-windows", "gbk-euro", "cesu-8", "ebcdic-national"}


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.id)


def output_of(case):
    """The cases have the text as it was written, but a conversion corrects a mail's label."""
    return case.text and case.text.replace("charset=ISO-2022-JP", "charset=UTF-8")


@each([case for case in REPORTS if case.group in IN_ONE_ENCODING])
def test_what_python_cannot_decode_converts_exactly_with_no_option(case):
    assert converted(case.data).text == output_of(case)


@each(REPORTS + MISREAD)
def test_mending_gives_the_text_that_was_written(case):
    assert converted(case.data, **MEND).text == output_of(case)


@each(REPORTS + MISREAD + LOSSY)
def test_unattended_output_is_right_or_refused(case):
    assert text_unless_refused(case.data, **UNATTENDED) in (output_of(case), None)


@each(SYSTEMS + EDGES)
def test_unattended_output_of_hard_cases_is_never_wrong(case):
    assert outcome(case, **UNATTENDED) != "wrong"


@pytest.mark.parametrize(("cases", "least"), [(SYSTEMS, 0.7), (EDGES, 0.65)], ids=["systems", "edges"])
def test_unattended_most_hard_cases_pass(cases, least):
    assert sum(outcome(case, **UNATTENDED) == "right" for case in cases) >= least * len(cases)


def test_unattended_few_are_refused():
    cases = REPORTS + MISREAD
    assert sum(text_unless_refused(case.data, **UNATTENDED) is None for case in cases) <= len(cases) // 10


@each([case for case in LOSSY if case.group in ("garbled-recased", "garbled-replacement")])
def test_lost_bytes_and_lost_case_are_warned_of_and_no_letter_is_invented(case):
    text, verdict = converted(case.data, **MEND)
    assert "garbled" in codes(verdict)
    assert text in (case.text, case.data.decode())
