import bz2
import gzip
import json
import lzma
from dataclasses import asdict

import pytest
import requests

import bytetell
from bytetell.encodings.catalogue import CATALOGUE
from tests.wire import ASCII_ROW, LATE_LEGACY, LEGACY, RUSSIAN, problem


def detect(server, data, query="", **keywords):
    return requests.post(f"{server.url}/v1/detect?{query}", data, **keywords)


def as_json(verdict):
    members = json.loads(json.dumps(asdict(verdict)))
    assert members.pop("profile") is None  # and so it is left out
    return members


@pytest.mark.parametrize(
    "data",
    [
        LEGACY,
        b"",
        b"\x89PNG\r\n\x1a\n" + bytes(50),
        RUSSIAN.encode("utf-16"),
        b"<meta charset=koi8-r>caf\xe9",
    ],
    ids=["code page", "empty", "binary", "mark", "declaration"],
)
def test_the_answer_is_the_librarys_verdict(server, data):
    response = detect(server, data)
    assert response.headers["Content-Type"] == "application/json"
    assert "explanation" not in response.json()
    assert response.json() | {"explanation": None} == as_json(bytetell.detect(data))


def test_explain_adds_the_librarys_explanation(server):
    verdict = detect(server, LEGACY, "explain=true").json()
    assert verdict["explanation"]["lines"][0]["text"] == RUSSIAN.strip()
    assert verdict == as_json(bytetell.detect(LEGACY, explain=True))


@pytest.mark.parametrize(
    "kind", ["application/json", "application/x-www-form-urlencoded", "text/csv", "/;=;"]
)
def test_a_body_of_any_type_is_just_bytes(server, kind):
    verdict = detect(server, LEGACY, headers={"Content-Type": kind}).json()
    assert (verdict["encoding"], verdict["sample"]["bytes"]) == ("windows-1251", len(LEGACY))


@pytest.mark.parametrize("size", [65_535, 65_536, 65_537, 70_000])
@pytest.mark.parametrize("framing", ["length", "chunked", "form", "gzip"])
def test_the_sample_ends_at_64_kb_however_it_is_sent(server, size, framing):
    data = (ASCII_ROW * 3000)[:size]
    keywords = {
        "length": {"data": data},
        "chunked": {"data": (data[at : at + 1000] for at in range(0, size, 1000))},
        "form": {"data": None, "files": {"file": ("a.csv", data)}},
        "gzip": {"data": gzip.compress(data), "headers": {"Content-Encoding": "GZIP"}},
    }[framing]
    assert detect(server, **keywords).json()["sample"] == {
        "bytes": min(size, 65_536),
        "complete": size <= 65_536,
    }


def test_the_charset_of_the_request_or_part_is_a_declaration_unless_an_option_overrides_it(server):
    kind = 'text/csv; Charset="ISO-8859-15"'
    raw = detect(server, b"5 \xa4", headers={"Content-Type": kind})
    part = detect(server, None, files={"file": ("a.csv", b"5 \xa4", kind)})
    for declared in (raw.json()["declared"], part.json()["declared"]):
        assert (declared["source"], declared["encoding"]) == ("transport", "ISO-8859-15")
    overridden = detect(server, b"5 \xa4", "charset=cp1250", headers={"Content-Type": kind})
    assert overridden.json()["declared"]["encoding"] == "windows-1250"


def test_lists_may_be_repeated_or_comma_separated(server):
    queries = ["exclude=cp1251,KOI8-R", "exclude=cp1251&exclude=KOI8-R", "exclude=KOI8-R,+Windows-1251"]
    first, *others = (detect(server, LEGACY, query).json() for query in queries)
    assert first["encoding"] != "windows-1251"
    assert others == [first, first]


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("falback=cp1252", "falback"),
        ("fallback=cp9999", "cp9999"),
        ("fallback=cp1252&fallback=cp1250", "fallback"),
        ("include=utf8,nonsense", "nonsense"),
        ("language=klingon", "language"),
        ("explain=maybe", "explain"),
        ("scan=half", "scan"),
        ("errors=replace", "errors"),
        ("%ff=1", "\ufffd"),
    ],
)
def test_a_bad_option_is_named(server, query, named):
    assert named in problem(detect(server, LEGACY, query), 422, "invalid_option")["detail"]


def test_no_allowed_candidate(server):
    problem(detect(server, LEGACY, "include=ascii"), 422, "no_candidate")


def test_a_full_scan_reaches_the_last_line(server):
    assert detect(server, LATE_LEGACY).json()["encoding"] == "UTF-8"
    verdict = detect(server, LATE_LEGACY, "scan=full").json()
    assert verdict["encoding"] == "windows-1251"
    assert verdict["sample"] == {"bytes": len(LATE_LEGACY), "complete": True}
    assert [note["line"] for note in verdict["notes"] if note["code"] == "sample_misleading"] == [10_001]


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_unpack(server, pack):
    packed = pack(LATE_LEGACY)
    assert detect(server, packed).json()["kind"] == "binary"
    assert detect(server, packed, "unpack=true&scan=full").json()["encoding"] == "windows-1251"
    problem(detect(server, packed[:-9], "unpack=true&scan=full"), 400, "broken_archive")


def test_the_catalogue_is_listed(server):
    listed = {row["encoding"]: row for row in requests.get(f"{server.url}/v1/encodings").json()["encodings"]}
    assert list(listed) == [encoding.name for encoding in CATALOGUE]
    assert listed["windows-1251"]["names"]["python"] == "cp1251"
    assert "ru" in listed["windows-1251"]["languages"]


def test_flasks_own_errors_are_problems(server):
    problem(requests.post(f"{server.url}/v2/detect", LEGACY), 404, "not_found")
    response = requests.get(f"{server.url}/v1/detect")
    problem(response, 405, "method_not_allowed")
    assert response.headers["Allow"] == "OPTIONS, POST"


def test_a_trailing_slash_is_not_redirected(server):
    assert requests.post(f"{server.url}/v1/detect/", LEGACY, allow_redirects=False).status_code == 200
