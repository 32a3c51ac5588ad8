"""A pipeline keeps its sender's profile, and the service keeps nothing."""

import gzip

import pytest
import requests

import bytetell
from tests.packing import zipped
from tests.senders import SHORT, SHORT_TEXT, learned, long_files
from tests.wire import LATE_LEGACY


def post(server, route, data=None, files=None, **options):
    return requests.post(f"{server.url}/v1/{route}", data, files=files, params=options)


def together(server, route, files, **options):
    if route == "archive":
        return post(server, "detect/archive", zipped(files), **options)
    return post(server, "detect/batch", files=[("files", file) for file in files.items()], **options)


def test_a_verdict_has_the_librarys_profile(server):
    data = long_files()["0.csv"]
    expected = bytetell.detect(data, profile="new").profile
    assert post(server, "detect", data, profile="new").json()["profile"] == expected
    assert "profile" not in post(server, "detect", data).json()


def test_a_conversion_has_the_header_and_a_refusal_the_field(server):
    response = post(server, "convert", SHORT, profile=learned(), min_confidence=0.95)
    assert (response.text, response.headers["Bytetell-Profile"]) == (SHORT_TEXT, learned())
    refused = post(server, "convert", SHORT, profile="new", min_confidence=0.95).json()
    assert (refused["code"], refused["verdict"]["profile"][:3]) == ("low_confidence", "v1.")
    assert "Bytetell-Profile" not in post(server, "convert", b"plain").headers


def test_a_url_takes_a_profile(server, origin):
    body = {"url": origin.answer(200, SHORT, {}), "profile": learned()}
    assert requests.post(f"{server.url}/v1/detect/url", json=body).json()["confidence"] >= 0.95


def test_a_damaged_profile_is_refused(server):
    response = post(server, "detect", SHORT, profile=learned()[:-1])
    assert (response.status_code, response.json()["code"]) == (422, "invalid_option")


@pytest.mark.parametrize("route", ["batch", "archive"])
def test_files_are_judged_together_in_any_order(server, route):
    files = {"short": SHORT, "empty": b"", "cut.gz": gzip.compress(SHORT)[:-5], **long_files()}
    alone = together(server, route, files, unpack=True).json()
    assert "profile" not in alone
    assert alone["results"][0]["verdict"]["confidence"] < 0.95
    answer = together(server, route, files, unpack=True, profile="new").json()
    short, empty, cut, *_ = answer["results"]
    assert (short["verdict"]["encoding"], short["verdict"]["confidence"] >= 0.95) == ("windows-1250", True)
    assert (empty["verdict"]["kind"], cut["error"]) == ("empty", alone["results"][2]["error"])
    assert bytetell.decode(SHORT, profile=answer["profile"], min_confidence=0.95) == SHORT_TEXT
    backwards = together(server, route, dict(reversed(files.items())), unpack=True, profile="new").json()
    assert backwards == answer | {"results": answer["results"][::-1]}


@pytest.mark.parametrize("scan", ["sample", "full"])
def test_a_profile_does_not_change_how_much_is_examined(server, scan):
    (alone,), (heard,) = (
        together(server, "batch", {"late": LATE_LEGACY}, scan=scan, **more).json()["results"]
        for more in ({}, {"profile": "new"})
    )
    assert [heard["verdict"][key] for key in ("encoding", "sample")] == [
        alone["verdict"][key] for key in ("encoding", "sample")
    ]
