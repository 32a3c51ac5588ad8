import bz2
import gzip
import io
import lzma
import zipfile
from base64 import b64decode

import pytest
import requests

from bytetell.server.routes import MAX_MEMBERS
from tests.wire import ASCII_ROW, LATE_LEGACY, LEGACY, answers, metrics, problem, tar_of

NAMES = ["отчёты/счета за март.csv", "отчёты/список товаров.csv"]
IN_CP866 = tar_of({name.encode("cp866"): LEGACY for name in NAMES})


def detect(server, data, query="", **keywords):
    return requests.post(f"{server.url}/v1/detect/archive?{query}", data, **keywords)


def zip_of(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_names_are_decoded_by_one_guess(server, pack):
    response = detect(server, pack(IN_CP866))
    assert answers(response) == [(name, "windows-1251", None) for name in NAMES]
    assert response.json()["filename_encoding"]["encoding"] == "IBM866"


def test_an_option_overrides_the_guess(server):
    forced = detect(server, IN_CP866, "filename_encoding=cp437").json()
    assert forced["filename_encoding"] == {"encoding": "IBM437", "confidence": 1}
    assert forced["results"][0]["filename"] == NAMES[0].encode("cp866").decode("cp437")
    unreadable = detect(server, IN_CP866, "filename_encoding=utf8").json()["results"][0]
    assert b64decode(unreadable["filename_bytes"]) == NAMES[0].encode("cp866")
    refusal = problem(detect(server, IN_CP866, "filename_encoding=cp9999"), 422, "invalid_option")
    assert "filename_encoding" in refusal["detail"]


def test_the_options_apply_to_each_member_and_a_bad_one_sinks_no_other(server):
    inner = zip_of({"b.csv.gz": gzip.compress(LEGACY), "cut.gz": gzip.compress(LEGACY)[:-9]})
    archive = zip_of({"folder/": b"", "../out.csv": LEGACY, "late.csv": LATE_LEGACY, "inner.zip": inner})
    before = metrics(server)["bytetell_errors_total", "bad_member"]
    response = detect(server, None, "scan=full&unpack=true", files={"file": ("drop.zip", archive)})
    assert response.json()["filename_encoding"] is None
    assert answers(response) == [
        ("../out.csv", None, "bad_member"),
        ("late.csv", "windows-1251", None),
        ("inner.zip/b.csv.gz", "windows-1251", None),
        ("inner.zip/cut.gz", None, "broken_archive"),
    ]
    assert response.json()["results"][0]["error"].keys() >= {"title", "status", "detail"}
    assert (server.events()[-1]["files"], server.events()[-1]["errors"]) == (4, 2)
    assert "late.csv" not in server.log
    assert metrics(server)["bytetell_errors_total", "bad_member"] == before + 1


@pytest.mark.parametrize("data", [b"", LEGACY, gzip.compress(LEGACY), zip_of({"a": LEGACY})[:-30]], ids=len)
def test_what_is_no_archive_is_refused(server, data):
    problem(detect(server, data), 400, "broken_archive")


def test_the_limits_on_members_and_on_what_they_unpack_to(strict_server):
    many = zip_of(dict.fromkeys(map(str, range(MAX_MEMBERS + 1)), b""))
    assert "10,000 members" in problem(detect(strict_server, many), 413, "too_large")["detail"]
    large = zip_of({"a": ASCII_ROW * 100_000})
    assert "2,000,000" in problem(detect(strict_server, large), 413, "too_large")["detail"]


def test_an_archive_stays_within_the_spool_budget(start_server):
    server = start_server(max_spool="500KB")
    large = tar_of({b"a": LATE_LEGACY * 2})
    for data in (large, iter([large]), gzip.compress(large)):
        problem(detect(server, data), 413, "too_large")
    # Only one fits at a time, so each finds the room that the last gave back.
    for _ in range(100):
        assert answers(detect(server, tar_of({b"a": LATE_LEGACY}))) == [("a", "UTF-8", None)]
