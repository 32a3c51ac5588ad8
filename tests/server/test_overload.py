"""Places for long jobs, the spool budget, and clients that stall. `make stress` does the same at scale."""

import gzip
import lzma
import resource
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from select import select

import pytest
import requests

from bytetell.server.capacity import LARGE_WINDOWS, MOST_WAITING
from bytetell.server.worker import CROWD
from tests.live import wait_for
from tests.wire import ASCII_ROW, LEGACY, RUSSIAN, head, metrics, problem, read_response

TABLE = ASCII_ROW * 20_000  # 640 KB

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="open files are listed through /proc")


@pytest.fixture
def stall():
    """Sends all of a request but its last byte, and gives the connection."""
    with ExitStack() as connections:

        def send(server, path, data=TABLE):
            connection = connections.enter_context(server.connect())
            connection.sendall(head(path, f"Content-Length: {len(data)}") + data[:-1])
            return connection

        yield send


def post(server, path, data=LEGACY, **keywords):
    return requests.post(server.url + path, data, **keywords)


def assert_busy(response):
    problem(response, 503, "busy")
    assert int(response.headers["Retry-After"]) > 0


def test_with_every_place_taken_long_jobs_are_refused_and_short_ones_answered(start_server, origin, stall):
    server = start_server(max_jobs=1, url_allow="127.0.0.1")
    holder = stall(server, "/v1/detect?scan=full")
    url, files = origin.serve(LEGACY), {"file": LEGACY}
    long_jobs = [
        ("/v1/detect?scan=full", {}),
        ("/v1/detect?unpack=true", {}),
        ("/v1/convert", {}),
        ("/v1/detect/archive", {"data": b"PK\x05\x06" + bytes(18)}),
        ("/v1/detect/batch?explain=true", {"data": None, "files": files}),
        ("/v1/detect/batch?scan=full", {"data": None, "files": files}),
        ("/v1/detect/url", {"data": None, "json": {"url": url, "scan": "full"}}),
        ("/v1/convert/url", {"data": None, "json": {"url": url}}),
        ("/v1/mend", {"data": None, "json": {"values": ["a"]}}),
    ]
    assert post(server, "/v1/detect?explain=true").ok
    with ThreadPoolExecutor(len(long_jobs)) as pool:
        for response in pool.map(lambda job: post(server, job[0], **job[1]), long_jobs):
            assert_busy(response)
    assert post(server, "/v1/detect/batch", None, files=files).ok
    assert post(server, "/v1/detect/url", None, json={"url": url}).ok
    assert metrics(server)["bytetell_errors_total", "busy"] == len(long_jobs)
    holder.sendall(b"\n")
    assert read_response(holder).json()["sample"]["complete"]
    assert [post(server, path, **keywords).status_code for path, keywords in long_jobs] == [200] * len(
        long_jobs
    )


def test_a_few_wait_for_a_place_and_the_rest_are_refused_at_once(start_server, stall):
    server = start_server(max_jobs=1)
    holder = stall(server, "/v1/convert", LEGACY)
    assert post(server, "/v1/detect").ok
    others = [stall(server, "/v1/convert", LEGACY) for _ in range(MOST_WAITING + 3)]
    wait_for(lambda: server.log.count('"busy"') >= 3)
    for connection in (holder, *others):
        connection.sendall(b"\n")
    assert sorted(read_response(each).status_code for each in others) == [200] * MOST_WAITING + [503] * 3


def test_a_place_is_given_back_after_every_kind_of_end(start_server, stall):
    server = start_server(max_jobs=1, max_spool="1MB")
    problem(post(server, "/v1/convert", gzip.compress(LEGACY)), 422, "not_text")
    problem(post(server, "/v1/convert?unpack=true", gzip.compress(TABLE * 2)), 413, "too_large")
    stall(server, "/v1/convert").close()
    for _ in range(3):
        assert post(server, "/v1/convert", TABLE).content == TABLE


def test_a_slow_sender_loses_its_place_only_when_another_needs_it(start_server, stall):
    server = start_server(max_jobs=1, read_timeout=0.6)
    holder = stall(server, "/v1/detect?scan=full", TABLE * 2)
    assert not select([holder], [], [], 1)[0]
    assert post(server, "/v1/convert").text == RUSSIAN
    assert "other requests" in problem(read_response(holder), 408, "too_slow")["detail"]


def test_a_slow_origin_loses_its_place_too(start_server, origin):
    def dribble(request):
        request.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + TABLE)
        while True:
            request.wfile.write(ASCII_ROW)
            time.sleep(0.05)

    server = start_server(max_jobs=1, read_timeout=0.6, url_allow="127.0.0.1")
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(post, server, "/v1/convert/url", None, json={"url": origin.route(dribble)})
        wait_for(lambda: origin.requests)
        assert post(server, "/v1/convert").text == RUSSIAN
        problem(slow.result(), 504, "origin_too_slow")


def test_only_a_few_streams_with_large_windows_are_unpacked_at_once(start_server, stall):
    server = start_server()
    path = "/v1/detect?unpack=true&scan=full"
    packed = lzma.compress(LEGACY, preset=0) + bytes(80_000)  # xz allows padding
    holders = [stall(server, path, packed) for _ in range(LARGE_WINDOWS)]
    assert post(server, path, gzip.compress(LEGACY)).ok
    waiting = stall(server, path, packed)
    waiting.sendall(b"\0")
    assert not select([waiting], [], [], 0.5)[0]
    holders[0].sendall(b"\0")
    assert read_response(waiting).json()["encoding"] == "windows-1251"


@linux_only
def test_the_spool_budget_is_shared_by_the_workers_and_outlives_them(start_server, stall):
    server = start_server(workers=2, max_spool="1MB")
    problem(post(server, "/v1/convert", TABLE * 2), 413, "too_large")
    problem(post(server, "/v1/convert", iter([TABLE * 2])), 413, "too_large")
    stall(server, "/v1/convert")
    wait_for(lambda: sum(server.spool_sizes()) > 500_000)
    with ThreadPoolExecutor(8) as pool:
        for response in pool.map(lambda _: post(server, "/v1/convert", TABLE), range(16)):
            assert_busy(response)
    assert post(server, "/v1/convert").text == RUSSIAN
    for pid in server.workers():
        server.kill_worker(pid)
    wait_for(lambda: len(server.workers()) == 4)
    assert post(server, "/v1/convert", TABLE).content == TABLE


def test_twenty_conversions_at_once_succeed(server):
    with ThreadPoolExecutor(20) as pool:
        texts = pool.map(lambda _: post(server, "/v1/convert", LEGACY * 5000).text, range(20))
    assert set(texts) == {RUSSIAN * 5000}


@pytest.mark.parametrize(("headers", "status"), [([], 401), (["Authorization: Bearer s3cret"], 200)])
def test_a_client_that_stalls_after_its_answer_is_hung_up_on(start_server, headers, status):
    server = start_server(token="s3cret", read_timeout=0.5)
    with server.connect() as connection:
        connection.sendall(head("/v1/detect", "Content-Length: 1000000", *headers) + TABLE)
        assert read_response(connection).status_code == status
        assert connection.recv(1) == b""


@pytest.mark.skipif(resource.getrlimit(resource.RLIMIT_NOFILE)[1] < 2 * CROWD, reason="too few open files")
def test_in_a_crowd_the_clients_that_were_silent_longest_are_dismissed(start_server, stall):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * CROWD), hard))
    server = start_server()
    first = stall(server, "/v1/detect", LEGACY)
    # Silence counts from when the worker waits for a client, and a busy worker reaches them in any order.
    # Once a later request has had all its turns, the first has had its own.
    assert post(server, "/v1/detect").ok
    *_, last = [stall(server, "/v1/detect", LEGACY) for _ in range(CROWD + 20)]
    assert requests.get(f"{server.url}/healthz").ok
    assert_busy(read_response(first))
    last.sendall(b"\n")
    assert read_response(last).ok
