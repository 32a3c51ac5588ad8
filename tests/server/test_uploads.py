"""Bodies that are cut, malformed, slow or too large."""

import gzip
import socket
import time
from contextlib import ExitStack
from select import select

import pytest
import requests

from tests.wire import ASCII_ROW, FORM, LEGACY, form, head, problem, read_response

CHUNKED = "Transfer-Encoding: chunked"
FULL_SAMPLE = LEGACY * 1000
ONE_FILE = form((b'name="file"; filename="a"', LEGACY))


def send_and_close(server, request):
    with server.connect() as connection:
        connection.sendall(request)
        connection.shutdown(socket.SHUT_WR)
        return read_response(connection)


@pytest.mark.parametrize("path", ["/v1/detect", "/v1/convert", "/v1/detect/url"])
@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("Content-Length: 5000", LEGACY),
        ("Content-Length: 5000", b""),
        (CHUNKED, b"100\r\nhalf a chunk"),
        (CHUNKED, b"5\r\nhello\r\n"),
        (CHUNKED, b"xyz\r\nhello\r\n0\r\n\r\n"),
        (CHUNKED, b"2\r\nhello\r\n0\r\n\r\n"),
    ],
    ids=["short", "absent", "cut chunk", "no last chunk", "bad size", "wrong size"],
)
def test_a_broken_body_gets_no_verdict(server, path, header, body):
    problem(send_and_close(server, head(path, header) + body), 400, "broken_body")


def test_a_cut_after_the_sample_matters_only_to_a_full_scan(server):
    def cut(path):
        return send_and_close(server, head(path, "Content-Length: 1000000") + FULL_SAMPLE)

    assert cut("/v1/detect").json()["sample"] == {"bytes": 65_536, "complete": False}
    problem(cut("/v1/detect?scan=full"), 400, "broken_body")


@pytest.mark.parametrize(
    ("kind", "body", "cause"),
    [
        ("multipart/form-data", ONE_FILE, "no boundary"),
        (FORM, LEGACY, "not in the body"),
        (FORM, LEGACY * 5000, "not in the body"),
        (FORM, ONE_FILE[:-20], "closing boundary"),
        (FORM, form(), "no file"),
        (FORM, b"--edge\r\nX: y\r\n\r\ndata\r\n--edge--", "Content-Disposition"),
        (FORM, form((b'filename="a"', b"1"), (b'filename="b"', b"2")), "/v1/detect/batch"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_form_names_its_fault(server, kind, body, cause):
    response = requests.post(f"{server.url}/v1/detect", body, headers={"Content-Type": kind})
    assert cause in problem(response, 400, "broken_body")["detail"]


@pytest.mark.parametrize(
    ("coding", "body", "status", "code"),
    [
        ("gzip", LEGACY, 400, "broken_body"),
        ("gzip", gzip.compress(LEGACY)[:-10], 400, "broken_body"),
        ("gzip", gzip.compress(ASCII_ROW * 100_000), 413, "too_large"),
        ("br", LEGACY, 415, "unsupported_coding"),
        ("gzip, gzip", LEGACY, 415, "unsupported_coding"),
    ],
    ids=["not gzip", "cut", "bomb", "brotli", "twice"],
)
def test_content_encoding_faults(strict_server, coding, body, status, code):
    url = f"{strict_server.url}/v1/detect?scan=full"
    problem(requests.post(url, body, headers={"Content-Encoding": coding}), status, code)


@pytest.mark.parametrize("coding", ["gzip, chunked", "deflate, chunked", "br, chunked"])
def test_a_transfer_coding_is_refused_with_those_that_are_accepted(server, coding):
    packed = gzip.compress(LEGACY)
    body = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    response = send_and_close(server, head("/v1/detect", f"Transfer-Encoding: {coding}") + body)
    assert "chunked" in problem(response, 415, "unsupported_coding")["detail"]
    assert response.headers["Accept-Encoding"] == "gzip"


@pytest.mark.parametrize("coding", ["base64", "Quoted-Printable"])
def test_an_encoded_part_is_not_taken_for_plain_bytes(server, coding):
    def part(coding):
        return "file", ("a", b"Y2Fm6Q==", "text/plain", {"Content-Transfer-Encoding": coding})

    for path in ("detect", "convert"):
        response = requests.post(f"{server.url}/v1/{path}", files=[part(coding)])
        assert "8bit" in problem(response, 415, "unsupported_coding")["detail"]
    batch = requests.post(f"{server.url}/v1/detect/batch", files=[part(coding), part("8BIT")])
    refused, plain = batch.json()["results"]
    assert (refused["error"]["code"], plain["verdict"]["kind"]) == ("unsupported_coding", "text")


def test_a_length_over_the_limit_is_refused_before_the_body_is_sent(strict_server):
    with strict_server.connect() as connection:
        connection.sendall(head("/v1/detect", "Content-Length: 2000001"))
        assert "2,000,000" in problem(read_response(connection), 413, "too_large")["detail"]


def test_the_limit_holds_to_the_byte_without_a_length(strict_server):
    url = f"{strict_server.url}/v1/detect?scan=full"
    assert requests.post(url, iter([b"a" * 2_000_000])).json()["sample"]["bytes"] == 2_000_000
    problem(requests.post(url, iter([b"a" * 2_000_001])), 413, "too_large")


def test_the_limit_holds_for_what_an_upload_unpacks_to(strict_server):
    url = f"{strict_server.url}/v1/detect?scan=full&unpack=true"
    problem(requests.post(url, gzip.compress(ASCII_ROW * 100_000)), 413, "too_large")


@pytest.mark.parametrize("kind", ["text/plain", FORM])
def test_the_verdict_comes_before_the_rest_and_the_connection_is_reused_after_it(server, kind):
    body = form((b'filename="a"', FULL_SAMPLE * 5))
    request = head("/v1/detect", f"Content-Type: {kind}", f"Content-Length: {len(body)}") + body
    with server.connect() as connection:
        for _ in range(2):
            connection.sendall(request[:80_000])
            assert read_response(connection).json()["encoding"] == "windows-1251"
            connection.sendall(request[80_000:])


def test_200_stalled_and_dribbling_uploads_get_408_and_hold_nobody_up(start_server):
    server = start_server(read_timeout=2)
    with ExitStack() as stack:
        connections = [stack.enter_context(server.connect()) for _ in range(200)]
        for connection in connections:
            connection.sendall(head("/v1/detect", "Content-Length: 60000"))
        for _ in range(100):
            stack.enter_context(server.connect()).sendall(b"POST /v1/detect HTTP/1.1\r\nX-Unfinished: ")
        assert requests.get(f"{server.url}/healthz").status_code == 200
        assert '"status": 408' not in server.log
        while '"status": 408' not in server.log:
            for connection in connections[::2]:
                connection.sendall(b"a")
            time.sleep(0.1)
        for connection in connections:
            assert "2 s" in problem(read_response(connection), 408, "too_slow")["detail"]
            assert connection.recv(1) == b""


def test_a_fast_body_that_is_all_framing_still_meets_the_deadline(strict_server):
    with strict_server.connect() as connection:
        connection.sendall(head("/v1/detect", CHUNKED))
        while not select([connection], [], [], 0)[0]:
            connection.sendall(b"1;%b\r\na\r\n" % (b"x;" * 2000 + b"x") * 20)
        problem(read_response(connection), 408, "too_slow")


def test_after_its_sample_a_full_scan_has_the_transfer_timeout(strict_server):
    request = head("/v1/detect?scan=full", f"Content-Length: {len(FULL_SAMPLE) + 1}") + FULL_SAMPLE
    with strict_server.connect() as slow, strict_server.connect() as stalled, strict_server.connect() as done:
        slow.sendall(request)
        stalled.sendall(request)
        done.sendall(request.replace(b"scan=full", b"scan=sample"))
        time.sleep(1)
        slow.sendall(b"\n")
        assert read_response(slow).json()["sample"]["complete"]
        assert "3 s" in problem(read_response(stalled), 408, "too_slow")["detail"]
        assert read_response(done).status_code == 200
        assert done.recv(1) == b""


@pytest.mark.parametrize(
    ("sent", "status", "code"),
    [
        (b"GET /healthz?secret HTTP/9\r\n\r\n", 400, "broken_body"),
        (head("/v1/detect?secret", "Content-Length: many"), 400, "broken_body"),
        (head("/v1/detect?secret" + "x" * 9000), 413, "too_large"),
    ],
    ids=["version", "length", "long URL"],
)
def test_what_is_not_http_gets_a_problem_and_stays_out_of_the_log(server, sent, status, code):
    response = send_and_close(server, sent)
    problem(response, status, code)
    assert response.headers["X-Request-ID"] in server.log
    assert "secret" not in server.log
