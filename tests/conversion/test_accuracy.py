"""Model-labelled texts, written after public bug reports; and floors on the sets kept outside."""

from pathlib import Path

import pytest

from tests.cases import load_texts, outside_file
from tests.conversion.checks import MEND, UNATTENDED, converted, text_unless_refused
from tests.detector.checks import codes

REPORTS, MISREAD, LOSSY = (
    load_texts(Path(__file__).with_name(f"{name}.jsonl.gz")) for name in ("reports", "misread", "lossy")
)
IN_ONE_ENCODING = {"iso-2022-jp-windows", "euc-jp-windows", "gbk-euro", "cesu-8", "ebcdic-national"}
# set: the least that mending gets right; unattended, the least that is right and the most that is wrong
FLOORS = {
    "mixed": (0.99, 0.9, 0.003),
    "garbled": (0.99, 0.9, 0.003),
    "spliced": (0.92, 0, 0.03),
    "real": (0.95, 0.85, 0.02),
    "clean": (0.997, 0.98, 0.002),
}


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


def test_unattended_few_are_refused():
    cases = REPORTS + MISREAD
    assert sum(text_unless_refused(case.data, **UNATTENDED) is None for case in cases) <= len(cases) // 10


@each([case for case in LOSSY if case.group in ("garbled-recased", "garbled-replacement")])
def test_lost_bytes_and_lost_case_are_warned_of_and_no_letter_is_invented(case):
    text, verdict = converted(case.data, **MEND)
    assert "garbled" in codes(verdict)
    assert text in (case.text, case.data.decode())


@pytest.mark.parametrize("name", FLOORS)
def test_floor(name):
    cases = load_texts(outside_file(f"texts/{name}") or pytest.skip("CASE_FOLDER is not set"))
    mended = [text_unless_refused(case.data, **MEND) == case.text for case in cases]
    passed = [t == c.text for c in cases if (t := text_unless_refused(c.data, **UNATTENDED)) is not None]
    least_mended, least_right, most_wrong = (share * len(cases) for share in FLOORS[name])
    assert sum(mended) >= least_mended
    assert passed.count(True) >= least_right
    assert passed.count(False) <= most_wrong
