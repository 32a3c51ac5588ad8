import bz2
import gzip
import io
import sys
import time
from http.client import IncompleteRead

import pytest
import requests

import bytetell
from tests.live import SERVE, wait_for
from tests.wire import ASCII_ROW, LATE_LEGACY, LEGACY, RUSSIAN, head, metrics, problem, read_response

MIXED = RUSSIAN.encode() * 20 + LEGACY[:6] + b"\n"

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="open files are listed through /proc")


def convert(server, data, query="", **keywords):
    return requests.post(f"{server.url}/v1/convert?{query}", data, **keywords)


def test_the_whole_file_comes_back_as_utf8(server):
    packed = gzip.compress(LATE_LEGACY)
    for response in (
        convert(server, LATE_LEGACY),
        convert(server, None, files={"file": ("a.csv", LATE_LEGACY)}),
        convert(server, packed, headers={"Content-Encoding": "gzip"}),
        convert(server, packed, "unpack=true"),
    ):
        assert response.content == LATE_LEGACY.decode("cp1251").encode()
        assert response.headers["Content-Type"] == "text/plain; charset=utf-8"
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert response.headers["Bytetell-Encoding"] == "windows-1251"
        assert 0.9 < float(response.headers["Bytetell-Confidence"]) <= 1
        assert response.headers["Bytetell-Replaced"] == "0"


def test_a_url_is_converted_as_an_upload_is(server, origin):
    url = origin.serve(gzip.compress(LATE_LEGACY), {"Content-Type": "text/csv; charset=cp1251"})
    fetched = requests.post(f"{server.url}/v1/convert/url", json={"url": url, "unpack": True})
    uploaded = convert(server, LATE_LEGACY, "charset=cp1251")
    assert fetched.content == uploaded.content == LATE_LEGACY.decode("cp1251").encode()
    names = [name for name in uploaded.headers if name.startswith(("Bytetell-", "Content-"))]
    assert [fetched.headers[name] for name in names] == [uploaded.headers[name] for name in names]
    assert "Range" not in origin.requests[0].headers


def test_converting_a_url_obeys_the_limits(strict_server, origin):
    def fetch(url, **options):
        return requests.post(f"{strict_server.url}/v1/convert/url", json={"url": url, **options})

    large = ASCII_ROW * 40_000
    problem(fetch(origin.serve(large)), 413, "too_large")
    problem(fetch(origin.serve(gzip.compress(large)), unpack=True), 413, "too_large")
    problem(fetch(origin.answer(200, b"short", {"Content-Length": 500})), 502, "origin_failed")
    problem(fetch(origin.route(lambda _: time.sleep(1))), 504, "origin_too_slow")
    problem(fetch(origin.serve(b"\xe8"), min_confidence=0.999), 422, "low_confidence")
    problem(fetch(origin.serve(LEGACY), errors="ignore"), 422, "invalid_option")


@pytest.mark.parametrize("settings", [{}, {"url_allow": "127.0.0.1", "url_fetch": "off"}])
def test_converting_a_url_obeys_the_address_policy(start_server, origin, settings):
    url = f"{start_server(**settings).url}/v1/convert/url"
    problem(requests.post(url, json={"url": origin.serve(LEGACY)}), 403, "url_not_allowed")
    assert origin.requests == []


def test_the_headers_say_what_was_mended_and_what_was_lost(server):
    def mend(data, query):
        response = convert(server, data, query)
        return (
            response.text,
            set(response.headers["Bytetell-Notes"].split(",")),
            response.headers["Bytetell-Lost"],
        )

    assert mend(RUSSIAN.encode(), "line_endings=lf") == (RUSSIAN.replace("\r", ""), {""}, "0")
    text, notes, lost = mend("Grüße aus Köln\n".encode().decode("cp1252").encode() * 5, "ungarble=true")
    assert (text, "ungarbled" in notes, lost) == ("Grüße aus Köln\n" * 5, True, "0")
    text, notes, lost = mend(b"a\xffb\xff\n", "encoding=utf-8&errors=replace")
    assert (text, "lost" in notes, lost) == ("a\ufffdb\ufffd\n", True, "2")


def test_a_mixed_file_is_refused_or_repaired(server):
    french = "Le café était déjà fermé quand nous sommes arrivés à la gare.\r\n" * 300
    mixed = french.encode("cp1252") + LEGACY * 100
    refusal = problem(convert(server, mixed), 422, "mixed_encodings")
    assert [part["encoding"] for part in refusal["verdict"]["parts"]] == ["windows-1252", "windows-1251"]
    assert problem(convert(server, mixed, "errors=replace&fail_on=damage"), 422, "has_note")["verdict"]
    repaired = convert(server, mixed, "errors=repair&fail_on=damage")
    assert repaired.text == french + RUSSIAN * 100
    assert "repaired" in repaired.headers["Bytetell-Notes"].split(",")
    of_output = bytetell.convert(mixed, io.BytesIO(), errors="repair").confidence
    assert float(repaired.headers["Bytetell-Confidence"]) == of_output > refusal["verdict"]["confidence"]


def test_empty_input_gives_empty_output(server):
    response = convert(server, b"")
    assert (response.status_code, response.content, response.headers["Bytetell-Encoding"]) == (
        200,
        b"",
        "UTF-8",
    )


def test_encoding_overrides_detection(server):
    response = convert(server, LEGACY, "encoding=koi8-r")
    assert (response.text, response.headers["Bytetell-Encoding"]) == (LEGACY.decode("koi8-r"), "KOI8-R")


def test_a_bad_byte_is_refused_with_its_place_or_replaced_or_repaired(server):
    refusal = problem(convert(server, MIXED), 422, "undecodable")
    assert (refusal["offset"], refusal["line"]) == (len(MIXED) - 7, 21)
    replaced = convert(server, MIXED, "errors=replace")
    assert (replaced.text, replaced.headers["Bytetell-Replaced"]) == (MIXED.decode(errors="replace"), "5")
    repaired = convert(server, MIXED, "errors=repair")
    assert (repaired.text, repaired.headers["Bytetell-Replaced"]) == (RUSSIAN * 20 + "Вчера \n", "5")


def test_binary_and_unsure_input_are_refused_with_the_verdict(server):
    assert problem(convert(server, gzip.compress(LEGACY)), 422, "not_text")["verdict"]["format"] == "gzip"
    unsure = problem(convert(server, b"\xe8", "min_confidence=0.999"), 422, "low_confidence")
    assert unsure["verdict"]["confidence"] < 0.999


@pytest.mark.parametrize("query", ["min_confidence=2", "min_confidence=nan", "errors=ignore", "encoding=x"])
def test_a_bad_option_is_named(server, query):
    assert query.split("=")[0] in problem(convert(server, LEGACY, query), 422, "invalid_option")["detail"]


def test_a_second_file_is_not_silently_dropped(server):
    problem(convert(server, None, files={"a": ("a", LATE_LEGACY), "b": ("b", LEGACY)}), 400, "broken_body")


@pytest.mark.parametrize(("size", "status"), [(1_000_000, 200), (1_000_001, 413)])
def test_the_limit_is_on_the_file(strict_server, size, status):
    data = (ASCII_ROW * 40_000)[:size]
    assert convert(strict_server, data).status_code == status
    assert convert(strict_server, None, files={"file": data}).status_code == status
    assert convert(strict_server, gzip.compress(data), "unpack=true").status_code == status


@linux_only
@pytest.mark.parametrize("missing", [1, 0], ids=["while sending", "while receiving"])
def test_the_spool_is_removed_when_the_client_leaves(server, missing):
    data = ASCII_ROW * 600_000  # more than the sockets' buffers take of the answer
    with server.connect() as connection:
        connection.sendall(head("/v1/convert", f"Content-Length: {len(data) + missing}") + data)
        if not missing:
            assert connection.recv(12) == b"HTTP/1.1 200"
        wait_for(server.spool_sizes)
    wait_for(lambda: not server.spool_sizes())
    assert list(server.spool.iterdir()) == []


@linux_only
def test_a_client_that_never_reads_does_not_keep_its_spool(start_server):
    server = start_server(read_timeout=0.5)
    data = gzip.compress(ASCII_ROW * 600_000, 1)
    with server.connect() as connection:
        connection.sendall(head("/v1/convert?unpack=true", f"Content-Length: {len(data)}") + data)
        wait_for(server.spool_sizes)
        wait_for(lambda: not server.spool_sizes())
        with pytest.raises(IncompleteRead):
            read_response(connection)
    begun, cut = server.events()[-2:]
    assert (cut["event"], cut["code"], cut["request_id"]) == ("answer cut", "too_slow", begun["request_id"])
    assert metrics(server)["bytetell_errors_total", "too_slow"] == 1


@pytest.mark.parametrize(
    ("version", "headers"), [(b"1.0", []), (b"1.1", ["Via: HTTP/1.0 nginx"]), (b"1.1", ["Via: 1.1 a, 1.0 b"])]
)
def test_where_there_are_no_chunks_a_length_shows_a_cut(server, version, headers):
    request = head("/v1/convert", f"Content-Length: {len(LATE_LEGACY)}", *headers)
    with server.connect() as connection:
        connection.sendall(request.replace(b"1.1", version, 1) + LATE_LEGACY)
        response = read_response(connection)
    assert response.content == LATE_LEGACY.decode("cp1251").encode()
    assert int(response.headers["Content-Length"]) == len(response.content)


def test_a_conversion_that_outlasts_its_time_before_any_output_is_an_error(start_server):
    server = start_server(transfer_timeout=0.2)
    member = bz2.compress(LEGACY * 10_000)
    assert "0.2 s" in problem(convert(server, member * 1200, "unpack=true"), 408, "too_slow")["detail"]
    assert server.events()[-1]["code"] == "too_slow"


def test_a_reader_that_is_steady_but_outlasts_its_time_is_cut(start_server):
    server = start_server(transfer_timeout=1.5)
    packed = gzip.compress(ASCII_ROW * 600_000, 1)
    with convert(server, packed, "unpack=true", stream=True) as response:
        assert response.status_code == 200
        with pytest.raises(requests.exceptions.ChunkedEncodingError):
            for _ in response.iter_content(65_536):
                time.sleep(0.02)
    assert server.events()[-1]["event"] == "answer cut"


@linux_only
@pytest.mark.parametrize("megabytes", [1, 20])
def test_a_disk_that_takes_no_more_is_a_507(start_server, megabytes):
    server = start_server(command=["sh", "-c", f'ulimit -f {2048 * megabytes}; exec "$@"', "sh", *SERVE])
    problem(convert(server, LATE_LEGACY * 10 * megabytes), 507, "no_space")
    assert server.events()[-1]["code"] == "no_space"
    assert server.spool_sizes() == []
    assert convert(server, LEGACY).text == RUSSIAN


def test_records_become_lines(server, origin):
    data = "0001 SMITH  0002 JONES  ".encode("cp037")
    assert convert(server, data, "record_length=12").text == "0001 SMITH  \n0002 JONES  \n"
    refused = convert(server, data, "record_length=7")
    assert (refused.status_code, refused.json()["code"]) == (422, "broken_records")
    fraction = {"url": origin.serve(data), "record_length": 12.5}
    assert requests.post(f"{server.url}/v1/convert/url", json=fraction).json()["code"] == "invalid_option"
