import gzip

import pytest
import requests

from tests.wire import FORM, LATE_LEGACY, LEGACY, RUSSIAN, answers, form, problem


def batch(server, files, query=""):
    return requests.post(f"{server.url}/v1/detect/batch?{query}", files=[("files", file) for file in files])


@pytest.mark.parametrize(("scan", "late"), [("sample", "UTF-8"), ("full", "windows-1251")])
def test_results_are_in_order_whether_or_not_a_file_is_read_to_its_end(server, scan, late):
    files = [("late.csv", LATE_LEGACY), ("empty", b""), ("счёт.csv", LEGACY), ("late.csv", RUSSIAN.encode())]
    assert answers(batch(server, files, f"scan={scan}")) == [
        ("late.csv", late, None),
        ("empty", None, None),
        ("счёт.csv", "windows-1251", None),
        ("late.csv", "UTF-8", None),
    ]


def test_a_bad_file_does_not_sink_the_rest(strict_server):
    packed = gzip.compress(LEGACY)
    files = [("cut", packed[:-10]), ("bomb", gzip.compress(LATE_LEGACY * 10)), ("good", packed)]
    assert answers(batch(strict_server, files, "unpack=true&scan=full")) == [
        ("cut", None, "broken_archive"),
        ("bomb", None, "too_large"),
        ("good", "windows-1251", None),
    ]


def test_each_file_has_its_own_charset(server):
    results = batch(server, [("a", b"a", "text/plain; charset=koi8-r"), ("b", b"b")]).json()["results"]
    assert results[0]["verdict"]["declared"]["encoding"] == "KOI8-R"
    assert results[1]["verdict"]["declared"] is None


def test_a_cut_form_sinks_the_batch(server):
    body = form((b'filename="a"', LEGACY), (b'filename="b"', LEGACY))[:-30]
    response = requests.post(f"{server.url}/v1/detect/batch", body, headers={"Content-Type": FORM})
    problem(response, 400, "broken_body")


def test_a_batch_must_be_a_form(server):
    response = requests.post(f"{server.url}/v1/detect/batch", LEGACY)
    assert "multipart/form-data" in problem(response, 400, "broken_body")["detail"]


def test_large_results_are_spooled_within_the_budget(server, start_server):
    files = [("a", LEGACY * 200)] * 12
    explained = batch(server, files, "explain=true")
    assert len(explained.content) > 2**20
    assert answers(explained) == [("a", "windows-1251", None)] * 12
    small = start_server(max_spool="100KB")
    problem(batch(small, files, "explain=true"), 413, "too_large")
    assert len(answers(batch(small, files))) == 12


def test_a_batch_holds_1000_files(server):
    assert len(answers(batch(server, [("a", b"a")] * 1000))) == 1000
    assert "1,000 files" in problem(batch(server, [("a", b"a")] * 1001), 413, "too_large")["detail"]
