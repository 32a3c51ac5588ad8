"""Fetching, from origins that these tests start on loopback."""

import gzip
import json
import socket
import ssl
import sys
import time
import zlib

import pytest
import requests
import trustme

from tests.live import PYTHON
from tests.origins import Origin
from tests.wire import ASCII_ROW, LATE_LEGACY, LEGACY, problem


def fetch(server, url, **options):
    return requests.post(f"{server.url}/v1/detect/url", json={"url": url, **options})


def redirects(origin, count, url):
    for _ in range(count):
        url = origin.answer(302, headers={"Location": url})
    return url


def endless(heading, piece, interval=0.0):
    def handle(request):
        request.wfile.write(heading)
        while True:
            request.wfile.write(piece)
            time.sleep(interval)

    return handle


def test_the_verdict_names_its_source_and_takes_the_charset_as_a_declaration(server, origin):
    url = origin.serve(LEGACY, {"Content-Type": "text/csv; charset=windows-1251"})
    verdict = fetch(server, url.replace("//", "//ann:p%40ss@") + "?key=secret#part", fallback=None).json()
    content_type = "text/csv; charset=windows-1251"
    assert verdict["source"] == {"url": url, "status": 206, "content_type": content_type, "filename": None}
    assert (verdict["encoding"], verdict["declared"]["source"]) == ("windows-1251", "transport")
    assert origin.requests[0].headers["Authorization"] == "Basic YW5uOnBAc3M="
    assert "secret" not in server.log


def test_a_presigned_url_goes_out_byte_for_byte_after_a_redirect_too(server, origin):
    url = origin.serve(LEGACY) + "/a%2fb/../c%7E//d;v=1?Sig=a%2Bb%3d+c&empty=&x[]=|{}%zz&b=1&a=2"
    fetch(server, url)
    fetch(server, redirects(origin, 1, url))
    assert [request.path for request in origin.requests[::2]] == [url.removeprefix(origin.url)] * 2


@pytest.mark.parametrize("size", [65_536, 65_537, 300_000])
@pytest.mark.parametrize("manner", ["range", "no range", "short range", "gzipped range"])
def test_the_sample_is_whole_however_the_origin_treats_range(server, origin, size, manner):
    data = LATE_LEGACY[:size]
    url = {
        "range": origin.serve(data),
        "no range": origin.answer(200, data),
        "short range": origin.serve(data, longest_range=1000),
        "gzipped range": origin.serve(gzip.compress(data, 0), {"Content-Encoding": "gzip"}),
    }[manner]
    assert fetch(server, url).json()["sample"] == {"bytes": 65_536, "complete": size == 65_536}
    assert origin.requests[0].headers["Range"] == "bytes=0-65536"


def test_only_the_sample_of_an_endless_answer_is_read(strict_server, origin):
    url = origin.route(endless(b"HTTP/1.0 200 OK\r\n\r\n", LEGACY * 100))
    assert fetch(strict_server, url).json()["encoding"] == "windows-1251"
    problem(fetch(strict_server, url, scan="full"), 413, "too_large")


def test_a_gzip_bomb_is_inflated_no_further_than_needed(strict_server, origin):
    url = origin.answer(200, gzip.compress(LEGACY * 100_000), {"Content-Encoding": "gzip"})
    assert fetch(strict_server, url).json()["encoding"] == "windows-1251"
    problem(fetch(strict_server, url, scan="full"), 413, "too_large")


@pytest.mark.parametrize(
    ("coding", "body"),
    [("UTF-8", LEGACY), ("aws-chunked", LEGACY), ("gzip,aws-chunked", gzip.compress(LEGACY))],
    ids=["charset", "upload's framing", "with gzip"],
)
def test_a_content_encoding_that_is_no_compression_is_ignored(server, origin, coding, body):
    url = origin.serve(body, {"Content-Encoding": coding})
    assert fetch(server, url).json()["encoding"] == "windows-1251"


def test_interim_answers_are_skipped(server, origin):
    def handle(request):
        request.wfile.write(b"HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n")
        request.answer(200, LEGACY)

    assert fetch(server, origin.route(handle)).json()["encoding"] == "windows-1251"


def test_full_scan_and_unpack(server, origin):
    assert fetch(server, origin.serve(LATE_LEGACY), scan="full").json()["encoding"] == "windows-1251"
    stored = origin.serve(gzip.compress(LEGACY * 1000, 0))
    assert fetch(server, stored, unpack=True).json()["sample"] == {"bytes": 65_536, "complete": False}
    assert not any("Range" in request.headers for request in origin.requests)


def test_an_empty_file_is_a_verdict_but_another_416_is_not(server, origin):
    assert fetch(server, origin.serve(b"")).json()["kind"] == "empty"
    problem(fetch(server, origin.answer(416, headers={"Content-Range": "bytes */10"})), 502, "origin_failed")


@pytest.mark.parametrize("headers", [{}, {"Content-Range": "bytes */81"}])
def test_an_origin_that_refuses_the_range_is_asked_without_it(server, origin, headers):
    def handle(request):
        request.answer(*((416, b"", headers) if "Range" in request.headers else (200, LEGACY)))

    assert fetch(server, origin.route(handle)).json()["encoding"] == "windows-1251"


@pytest.mark.parametrize("status", [302, 304, 403, 404, 500])
def test_an_origins_refusal_is_reported_with_its_status(server, origin, status):
    refusal = problem(fetch(server, origin.answer(status, b"Sorry")), 502, "origin_failed")
    assert refusal["origin_status"] == status


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (b"HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\nshort", "cut off"),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n50\r\nshort", "cut off"),
        (b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\nnot gzip", "damaged"),
        (b"HTTP/1.1 200 OK\r\nContent-Encoding: br\r\n\r\n", "Content-Encoding"),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n", "Transfer-Encoding"),
        (b"HTTP/1.1 206 Partial\r\nContent-Range: bytes 5-9/10\r\n\r\nworld", "206"),
        (b"220 mail ready\r\n", "not valid HTTP"),
        (b"", "closed"),
    ],
)
def test_a_broken_answer_names_its_fault(server, origin, answer, cause):
    url = origin.route(lambda request: request.wfile.write(answer))
    assert cause in problem(fetch(server, url), 502, "origin_failed")["detail"]


def test_a_negative_chunk_size_is_not_read_without_end(strict_server, origin):
    url = origin.route(
        endless(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n-1\r\n", ASCII_ROW * 1000)
    )
    problem(fetch(strict_server, url), 502, "origin_failed")


def test_a_port_where_nothing_listens(server):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        response = fetch(server, f"http://127.0.0.1:{unused.getsockname()[1]}/")
    assert "refused" in problem(response, 502, "origin_failed")["detail"]


def test_five_redirects_are_followed_and_no_more(server, origin):
    path = origin.serve(LEGACY).removeprefix(origin.url)
    assert fetch(server, redirects(origin, 5, path)).json()["source"]["url"] == origin.url + path
    assert "loop" in problem(fetch(server, redirects(origin, 6, path)), 502, "origin_failed")["detail"]


def test_credentials_follow_a_redirect_within_the_origin(server, origin):
    url = origin.serve(LEGACY)
    for destination in (url, url.removeprefix(origin.url)):
        fetch(server, redirects(origin, 1, destination).replace("//", "//ann:pass@"))
    assert [request.headers["Authorization"] for request in origin.requests] == ["Basic YW5uOnBhc3M="] * 4


def test_credentials_do_not_follow_a_redirect_to_another_origin(server, origin):
    with Origin() as other:
        fetch(server, redirects(origin, 1, other.serve(LEGACY)).replace("//", "//ann:pass@"))
        assert "Authorization" not in other.requests[0].headers


@pytest.mark.parametrize(
    "handle",
    [
        endless(b"HTTP/1.1 200 OK\r\nX-Slow: ", b"a", 0.05),
        endless(b"HTTP/1.0 200 OK\r\n\r\n", b"a", 0.05),
        endless(
            b"HTTP/1.0 200 OK\r\nContent-Encoding: gzip\r\n\r\n", zlib.compress(b"", wbits=31) * 50, 0.002
        ),
        endless(b"", b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 102 Processing\r\n\r\n" * 10_000),
        endless(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n", b"X: y\r\n" * 10_000),
        lambda request: (time.sleep(0.3), request.answer(302, headers={"Location": request.path})),
    ],
    ids=["dribbled headers", "dribbled body", "empty gzip members", "100s", "trailers", "slow redirects"],
)
def test_one_deadline_covers_the_whole_fetch(strict_server, origin, handle):
    assert "0.7 s" in problem(fetch(strict_server, origin.route(handle)), 504, "origin_too_slow")["detail"]


def test_after_its_sample_a_full_download_has_the_transfer_timeout(strict_server, origin):
    def handle(request):
        request.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + ASCII_ROW * 3000)
        time.sleep(1)
        request.wfile.write(LEGACY)

    assert fetch(strict_server, origin.route(handle), scan="full").json()["encoding"] == "windows-1251"


def test_by_default_a_loopback_origin_is_refused_and_gets_no_request(start_server, origin):
    server = start_server()
    url = origin.serve(LEGACY)
    for spelling in ("127.0.0.1", "localhost", "127.1", "2130706433", "[::ffff:127.0.0.1]"):
        refusal = problem(fetch(server, url.replace("127.0.0.1", spelling)), 403, "url_not_allowed")
        assert "BYTETELL_URL_ALLOW" in refusal["detail"]
    assert origin.requests == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has 127.0.0.2 by default")
def test_a_redirect_to_an_address_that_is_not_allowed(server, origin):
    with Origin("127.0.0.2") as other:
        problem(fetch(server, redirects(origin, 1, other.serve(LEGACY))), 403, "url_not_allowed")
        assert other.requests == []


def test_a_redirect_to_another_scheme(server, origin):
    problem(fetch(server, redirects(origin, 1, "data:,hello")), 403, "url_not_allowed")


def test_fetching_can_be_turned_off(start_server, origin):
    server = start_server(url_fetch="off", url_allow="127.0.0.1")
    problem(fetch(server, origin.serve(LEGACY)), 403, "url_not_allowed")
    assert origin.requests == []


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ('attachment; filename="a b.csv"', "a b.csv"),
        ("attachment; filename*=UTF-8''M%C3%A4rz.csv; filename=Marz.csv", "März.csv"),
        ('attachment; filename="März.csv"'.encode().decode("latin-1"), "März.csv"),
        (r'inline; filename="../C:\exports\new.csv"', "new.csv"),
        ("attachment", None),
    ],
)
def test_the_source_has_the_origins_name_for_the_file(server, origin, header, name):
    url = origin.serve(LEGACY, {"Content-Disposition": header})
    assert fetch(server, url).json()["source"]["filename"] == name


def test_a_failing_name_lookup_is_a_502_from_the_running_service(start_server, origin):
    names = {"xn--strae-oqa.example": "127.0.0.1"}
    server = start_server(
        command=(PYTHON, "-m", "tests.resolver", json.dumps(names)), url_allow="straße.example"
    )
    url = origin.serve(LEGACY)
    assert fetch(server, url.replace("127.0.0.1", "straße.example")).json()["encoding"] == "windows-1251"
    assert origin.requests[0].headers["Host"] == f"xn--strae-oqa.example:{origin.server_port}"
    missing = url.replace("127.0.0.1", "strasse.example")
    for failing in (missing, redirects(origin, 1, missing).replace("127.0.0.1", "straße.example")):
        assert "does not resolve" in problem(fetch(server, failing), 502, "origin_failed")["detail"]


def test_an_https_origin_is_converted_through_a_redirect(start_server, origin, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").configure_cert(context)
    server = start_server(url_allow="127.0.0.1", environment={"SSL_CERT_FILE": str(tmp_path / "ca.pem")})
    with Origin(tls=context) as secure:
        url = redirects(origin, 1, secure.serve(LEGACY * 10_000))
        assert fetch(server, url).json()["source"]["url"].startswith("https://")
        converted = requests.post(f"{server.url}/v1/convert/url", json={"url": url})
    assert converted.content == LEGACY.decode("cp1251").encode() * 10_000


def test_tls_is_verified_against_the_urls_host(start_server, origin, tmp_path):
    trusted = trustme.CA()
    trusted.cert_pem.write_to_path(tmp_path / "ca.pem")
    server = start_server(url_allow="localhost", environment={"SSL_CERT_FILE": str(tmp_path / "ca.pem")})

    def fetch_with(certificate):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        certificate.configure_cert(context)
        with Origin(tls=context) as secure:
            return fetch(server, secure.serve(LEGACY * 1000).replace("127.0.0.1", "localhost"), scan="full")

    assert fetch_with(trusted.issue_cert("localhost")).json()["encoding"] == "windows-1251"
    for certificate in (trusted.issue_cert("127.0.0.1"), trustme.CA().issue_cert("localhost")):
        assert "certificate" in problem(fetch_with(certificate), 502, "origin_failed")["detail"]
    plain = fetch(server, f"https://localhost:{origin.server_port}/")
    assert "TLS" in problem(plain, 502, "origin_failed")["detail"]


@pytest.mark.parametrize(
    ("body", "status", "code", "named"),
    [
        (b"url=x", 400, "broken_body", "JSON"),
        (b"[" * 10_000, 400, "broken_body", "JSON"),
        (b" " * 16_385, 413, "too_large", "16,384"),
        (b"[]", 422, "invalid_option", "url"),
        (b"{}", 422, "invalid_option", "url"),
        (b'{"url": 5}', 422, "invalid_option", "url"),
        (b'{"url": "data:,hello"}', 422, "invalid_option", "http://"),
        (b'{"url": "", "include": [5]}', 422, "invalid_option", "include"),
        (b'{"url": "", "explain": {}}', 422, "invalid_option", "explain"),
    ],
    ids=lambda value: value[:24].decode() if isinstance(value, bytes) else "",
)
def test_a_bad_request_is_named(server, body, status, code, named):
    assert named in problem(requests.post(f"{server.url}/v1/detect/url", body), status, code)["detail"]


def test_misplaced_and_unknown_options_are_refused_before_fetching(server, origin):
    url = origin.serve(LEGACY)
    in_query = requests.post(f"{server.url}/v1/detect/url?scan=full", json={"url": url})
    assert "scan" in problem(in_query, 422, "invalid_option")["detail"]
    assert "colour" in problem(fetch(server, url, colour="red"), 422, "invalid_option")["detail"]
    assert origin.requests == []
