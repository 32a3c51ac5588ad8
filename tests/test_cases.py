import gzip

import pytest

from tests.cases import Case, calibration_error, load


@pytest.mark.parametrize(
    ("data", "label", "answer", "right"),
    [
        (b"caf\xe9", "cp1252", "ISO-8859-15", True),
        (b"5 \x80", "cp1252", "ISO-8859-1", False),
        (b"\xef\xbb\xbfa", "utf-8-sig", "utf-8", True),
        (b"\xa1", "cp874", "windows-874", True),
        (b"\x81\x60", "cp932", "shift_jis", True),
        (b"\x87\x40", "cp932", "shift_jis", False),
        (b"a", "ascii", "no-such-codec", False),
        (b"a", "ascii", None, False),
        (b"\x00", None, "ascii", False),
        (b"\x00", None, None, True),
    ],
)
def test_an_answer_is_right_if_it_gives_the_labels_text(data, label, answer, right):
    assert Case("id", "group", label, data).accepts(answer) is right


def test_case_files_load_packed_or_plain(tmp_path):
    content = b'{"id": "a", "group": "g", "encoding": null, "data": "AP8=", "expect": "zip"}\r\n\r\n'
    (tmp_path / "a.jsonl").write_bytes(content)
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(content))
    assert (
        load(tmp_path / "a.jsonl")
        == load(tmp_path / "a.jsonl.gz")
        == [Case("a", "g", None, b"\x00\xff", "zip")]
    )


def test_calibration_error_is_the_gap_within_each_bin():
    assert calibration_error([(0.5, True), (0.5, False), (1.0, True)]) == 0
    assert calibration_error([(0.25, True), (1.0, False)]) == 0.875
