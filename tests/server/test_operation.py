"""The token, logs, metrics and pages."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.live import SERVE, wait_for
from tests.wire import LEGACY, metrics, problem


def test_the_token_guards_v1_and_nothing_else(start_server):
    server = start_server(token="s3cret")
    for given in (None, "Bearer wrong", "Bearer s3cre", "Basic s3cret", "s3cret", "Bearer é"):
        for path in (
            "detect",
            "convert",
            "detect/url",
            "detect/batch",
            "detect/archive",
            "convert/url",
            "mend",
            "encodings",
        ):
            response = requests.post(f"{server.url}/v1/{path}", LEGACY, headers={"Authorization": given})
            problem(response, 401, "unauthorized")
            assert response.headers["WWW-Authenticate"] == "Bearer"
    for path in ("//v1/encodings", "/%761/encodings", "/v1//encodings"):
        assert requests.get(server.url + path).status_code in (401, 404)
    for given in ("Bearer s3cret", "bearer  s3cret"):
        assert requests.post(f"{server.url}/v1/detect", LEGACY, headers={"Authorization": given}).ok
    for path in ("/", "/docs", "/openapi.yaml", "/metrics", "/healthz", "/readyz"):
        assert requests.get(server.url + path).status_code == 200
    assert "s3cre" not in server.log


def test_the_fallback_setting_is_the_options_default(start_server):
    url = f"{start_server(fallback='cp1250').url}/v1/detect"
    assert requests.post(url, b"a\n" * 40_000).json()["encoding"] == "windows-1250"
    assert requests.post(f"{url}?fallback=cp1253", b"a\n" * 40_000).json()["encoding"] == "windows-1253"


def test_a_request_is_one_json_line_without_its_contents(server):
    url = f"{server.url}/v1/detect?charset=private"
    response = requests.post(url, files={"file": ("private.csv", b"private " + LEGACY)})
    (event,) = [
        event for event in server.events() if event.get("request_id") == response.headers["X-Request-ID"]
    ]
    assert event.items() >= {"method": "POST", "route": "/v1/detect", "status": 200}.items()
    assert event["encoding"] == "windows-1251"
    assert event["duration_ms"] > 0
    assert "private" not in server.log


@pytest.mark.parametrize(("given", "kept"), [("job-17", True), ('"}, {<b>', False), ("x" * 129, False)])
def test_a_callers_request_id_is_kept_if_it_is_one(server, given, kept):
    request_id = requests.get(f"{server.url}/missing", headers={"X-Request-ID": given}).headers[
        "X-Request-ID"
    ]
    assert (request_id == given) == kept
    assert [event["code"] for event in server.events() if event.get("request_id") == request_id] == [
        "not_found"
    ]


def test_a_fault_of_ours_is_a_problem_and_its_traceback_is_logged(start_server):
    faulty = "import bytetell.server.routes as r, bytetell.server.serve as s; r.examine = None; s.serve()"
    server = start_server(command=[SERVE[0], "-c", faulty])
    assert (
        "NoneType" not in problem(requests.post(f"{server.url}/v1/detect"), 500, "internal_error")["detail"]
    )
    assert "NoneType" in server.events()[-1]["exception"]


def test_metrics_add_up_over_workers_living_and_dead(start_server):
    server = start_server(workers=2)

    def send(data):
        return requests.post(f"{server.url}/v1/detect", data).json()

    with ThreadPoolExecutor(4) as pool:
        verdicts = list(pool.map(send, [LEGACY] * 10 + [b"caf\xe9"] * 3 + [b""]))
        server.kill_worker(server.workers()[0])
        server.kill_worker(server.workers()[1])
        wait_for(lambda: len(server.workers()) == 4)
        verdicts += pool.map(send, [LEGACY] * 6)
    requests.get(f"{server.url}/made-up")
    counted = metrics(server)
    assert counted["bytetell_requests_total", "/v1/detect", "200"] == 20
    assert counted["bytetell_requests_total", "404", "unmatched"] == 1
    assert counted["bytetell_request_duration_seconds_count", "/v1/detect"] == 20
    assert counted["bytetell_verdicts_total", "windows-1251"] == 16
    assert counted["bytetell_verdicts_total", "empty"] == 1
    assert counted["bytetell_weak_verdicts_total",] == sum(verdict["weak"] for verdict in verdicts) == 3


def test_notes_and_errors_are_logged_and_counted_those_of_a_batch_too(start_server):
    server = start_server()
    assert ("bytetell_errors_total", "busy") in metrics(server)
    files = [("files", ("a", data)) for data in (b"caf\xe9\n", b"\x1f\x8b", b"\x1f\x8b", b"a\n")]
    requests.post(f"{server.url}/v1/detect/batch?unpack=true", files=files)
    requests.post(f"{server.url}/v1/detect", b"caf\xe9\n")
    requests.post(f"{server.url}/v1/convert?fail_on=few_high_bytes", b"caf\xe9\n")
    batch, single, refused = server.events()[-3:]
    assert (batch["files"], batch["errors"], batch["notes"]) == (4, 2, ["ascii_only", "few_high_bytes"])
    assert single["notes"] == refused["notes"] == ["few_high_bytes"]
    counted = metrics(server)
    assert counted["bytetell_notes_total", "few_high_bytes"] == 3
    assert counted["bytetell_errors_total", "broken_archive"] == 2
    assert counted["bytetell_errors_total", "has_note"] == 1


@pytest.mark.parametrize("page", ["/", "/docs"])
def test_a_page_loads_only_from_the_service(server, page):
    response = requests.get(server.url + page, allow_redirects=False)
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert ("unsafe" in policy) == (page == "/docs")
    resources = re.findall(r'<(?:script|link)[^>]* (?:src|href)="(?!data:)/?([^"]+)"', response.text)
    assert resources
    for resource in resources:
        assert requests.get(f"{server.url}/{resource}").status_code == 200


@pytest.mark.parametrize("name", ["missing.js", "..%2Fsettings.py", "%2E%2E", "%00"])
def test_only_the_explorers_own_files_are_served(server, name):
    problem(requests.get(f"{server.url}/explorer/{name}"), 404, "not_found")
