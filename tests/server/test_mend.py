"""`POST /v1/mend`."""

import gzip
import json

import pytest
import requests

import bytetell
from tests.wire import problem

VALUES = ["KÃ¶ln, MÃ¼nchen", None, "Zürich", "", "M\ufffdller", "a\ud800"]


def mend(server, body=None, **keywords):
    return requests.post(f"{server.url}/v1/mend", json=body, **keywords)


@pytest.mark.parametrize("values", [[], VALUES, VALUES * 1000], ids=len)
def test_it_answers_as_the_library_does(server, values):
    answer = mend(server, {"values": values, "language": ["de"], "fallback": None})
    expected = [value._asdict() for value in bytetell.mend_values(values, language="de")]
    assert answer.json() == {"values": expected}


def test_min_confidence_is_heeded(server):
    def status(**options):
        return mend(server, {"values": ["The area is œÄ times that"], **options}).json()["values"][0][
            "status"
        ]

    assert status(min_confidence=1) == "unsure" != status(min_confidence=0)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (["a"], "'values'"),
        ({"values": "a"}, "'values'"),
        ({"values": ["a", 1]}, "item 1"),
        ({"values": [], "errors": "repair"}, "'errors'"),
        ({"values": [], "min_confidence": 2}, "'min_confidence'"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(server, body, cause):
    answer = mend(server, body)
    problem(answer, 422, "invalid_option")
    assert cause in answer.json()["detail"]


def test_a_broken_body_and_options_in_the_query(server):
    problem(mend(server, data=b'{"values": ['), 400, "broken_body")
    problem(mend(server, {"values": []}, params={"language": "de"}), 422, "invalid_option")


def test_the_most_values_are_taken_whatever_they_hold(server):
    values = ['a,["b",{\\'] * 100_000
    assert [value["text"] for value in mend(server, {"values": values}).json()["values"]] == values


@pytest.mark.parametrize("values", [[""] * 100_001, [[]] * 1_000_000, ["a" * 2**24]], ids=len)
def test_past_its_limits_it_refuses(server, values):
    packed = gzip.compress(json.dumps({"values": values}).encode(), 1)
    problem(mend(server, data=packed, headers={"Content-Encoding": "gzip"}), 413, "too_large")
