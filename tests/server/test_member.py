"""The option `member` gives the same file in the library, the command and over HTTP."""

import gzip
import json
import subprocess
import sys
import unicodedata

import pytest
import requests

import bytetell
from tests.packing import tarred, zipped
from tests.wire import LATE_LEGACY, LEGACY, RUSSIAN, problem

GERMAN = "Viele Grüße aus Köln\n"
FILES = {"a.csv": GERMAN.encode(), "отчёты/b.csv": LEGACY, "late.csv": LATE_LEGACY}
ZIP = zipped(FILES)
NESTED = zipped({"inner.zip": ZIP, "c.csv.gz": gzip.compress(LEGACY)})


@pytest.fixture(params=["library", "command", "upload", "url"])
def convert(request, server, origin, tmp_path):
    """Gives the converted text, or the code of the refusal."""

    def convert(data, **options):
        if request.param == "library":
            try:
                return bytetell.decode(data, **options)
            except bytetell.Error as refusal:
                return refusal.code
        if request.param == "command":
            (tmp_path / "in").write_bytes(data)
            flags = [f"--{name}" + f"={value}" * (value is not True) for name, value in options.items()]
            command = [sys.executable, "-m", "bytetell", "convert", "in", "-o", "out", "--json", *flags]
            error = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True).stdout)["error"]
            return error["code"] if error else (tmp_path / "out").read_bytes().decode()
        if request.param == "upload":
            answer = requests.post(f"{server.url}/v1/convert", data, params=options)
        else:
            answer = requests.post(
                f"{server.url}/v1/convert/url", json={"url": origin.serve(data), **options}
            )
        return answer.text if answer.ok else answer.json()["code"]

    return convert


def test_a_member_is_converted_and_a_missing_one_refused(convert):
    assert convert(ZIP, member="отчёты/b.csv") == RUSSIAN
    assert convert(NESTED, member="inner.zip/a.csv", unpack=True) == GERMAN
    assert convert(ZIP, member="b.csv") == convert(LEGACY, member="b.csv") == "no_member"


@pytest.mark.parametrize(
    ("archive", "name"),
    [
        (gzip.compress(tarred({"./a/b.csv": LEGACY})), "a/b.csv"),
        (tarred({"a/b.csv": LEGACY}), "./a/b.csv"),
        (zipped({unicodedata.normalize("NFD", "März.csv"): LEGACY}), "März.csv"),
        (zipped({"отчёты/счета за март.csv".encode("cp866"): LEGACY}), "отчёты/счета за март.csv"),
        (zipped({"mimetype": b"a/b", "text.csv": LEGACY}), "text.csv"),
        (NESTED, "c.csv.gz"),
    ],
    ids=["tar.gz", "dot", "Mac accents", "code page", "document", "packed"],
)
def test_a_name_is_found_as_a_listing_shows_it(archive, name, tmp_path):
    (tmp_path / "in").write_bytes(archive)
    [result] = bytetell.detect_many(tmp_path / "in", member=name, unpack=True)
    assert result.verdict.encoding == "windows-1251"
    assert bytetell.decode(archive, member=name, unpack=True) == RUSSIAN


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("archive", "code", "cause"),
    [
        (ZIP, "no_member", "It holds 'a.csv', 'отчёты/b.csv', 'late.csv'"),
        (zipped([("./x", b"1"), ("x", b"2")]), "bad_member", "2 members called 'x'"),
        (tarred({"x": (b"2",)}), "bad_member", "a link"),
        (tarred({"a": LEGACY, "x": LEGACY})[:1100], "broken_archive", "cut off"),
    ],
    ids=["missing", "twice", "link", "cut"],
)
def test_a_refusal_names_its_cause(archive, code, cause):
    with pytest.raises(bytetell.Error, match=cause) as refusal:
        bytetell.detect(archive, member="x")
    assert refusal.value.code == code


def test_a_verdict_is_on_the_member_wherever_it_lies(server, origin):
    archive = tarred({"first": bytes(300_000), **FILES})
    headers = {"Content-Type": "application/x-tar; charset=koi8-r"}
    for scan, encoding in [("sample", "UTF-8"), ("full", "windows-1251")]:
        options = {"member": "late.csv", "scan": scan}
        uploaded = requests.post(f"{server.url}/v1/detect", archive, params=options, headers=headers).json()
        fetched = requests.post(f"{server.url}/v1/detect/url", json={"url": origin.serve(archive), **options})
        assert (uploaded["encoding"], uploaded["declared"]) == (encoding, None)
        assert fetched.json()["encoding"] == bytetell.detect(archive, **options).encoding == encoding
    problem(requests.post(f"{server.url}/v1/detect?member=x", archive), 422, "no_member")
    problem(requests.post(f"{server.url}/v1/detect/archive?member=x", archive), 422, "invalid_option")


def test_the_archive_counts_against_the_services_limits(start_server):
    server = start_server(max_spool="100kB", max_body="1MB")
    for archive in (tarred({"x": LEGACY * 2000}), zipped({"x": bytes(2_000_000)})):
        problem(requests.post(f"{server.url}/v1/detect?member=x", archive), 413, "too_large")
    assert requests.post(f"{server.url}/v1/convert?member=a.csv", ZIP).text == GERMAN
