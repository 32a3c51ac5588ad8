"""Starting, stopping, and losing a worker."""

import bz2
import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from textwrap import dedent

import pytest
import requests

from tests.live import SERVE, service_environment, wait_for
from tests.load import steady_load
from tests.wire import ASCII_ROW, LEGACY, head, read_response

REQUEST = head("/v1/detect", f"Content-Length: {len(LEGACY)}") + LEGACY


def test_a_bad_setting_stops_the_start_with_its_name():
    run = subprocess.run(
        SERVE, env=service_environment(workers="many"), capture_output=True, text=True, timeout=30
    )
    assert run.returncode == 2
    assert "BYTETELL_WORKERS" in run.stderr
    assert "Traceback" not in run.stderr


def test_a_port_that_is_taken_is_a_bad_setting(server):
    environment = service_environment(bind=f"127.0.0.1:{server.port}")
    run = subprocess.run(SERVE, env=environment, capture_output=True, text=True, timeout=30)
    assert run.returncode == 2
    assert run.stderr.endswith(f"BYTETELL_BIND: Cannot listen on 127.0.0.1:{server.port}.\n")


def test_sigterm_under_load_loses_no_accepted_request(start_server):
    server = start_server(workers=2)
    with server.connect() as half_sent, steady_load(server.port) as outcomes:
        half_sent.sendall(REQUEST[:-10])
        wait_for(lambda: len(outcomes) > 100)
        server.process.terminate()
        wait_for(lambda: "ConnectionRefusedError" in outcomes)
        half_sent.sendall(REQUEST[-10:])
        assert read_response(half_sent).json()["encoding"] == "windows-1251"
    assert set(outcomes) == {200, "ConnectionRefusedError"}
    assert server.process.wait(30) == 0
    assert {event["level"] for event in server.events()} == {"info"}


def test_sigterm_serves_connections_that_no_worker_has_taken_yet(start_server):
    server = start_server()
    (worker,) = server.workers()
    with ExitStack() as stack:
        os.kill(worker, signal.SIGSTOP)
        try:
            waiting = [stack.enter_context(server.connect()) for _ in range(50)]
            for connection in waiting:
                connection.sendall(REQUEST)
            server.process.terminate()
            wait_for(lambda: "Handling signal: term" in server.log)
        finally:
            os.kill(worker, signal.SIGCONT)
        assert [read_response(connection).status_code for connection in waiting] == [200] * 50


def test_sigterm_reaches_a_worker_that_is_still_booting(start_server):
    script = dedent("""
        import time
        from bytetell.server.worker import Worker
        from bytetell.server.serve import serve

        Worker.patch = lambda worker, patch=Worker.patch: (time.sleep(0.5), patch(worker))
        serve()
    """)
    server = start_server(command=[sys.executable, "-c", script])
    server.kill_worker(server.workers()[0])
    wait_for(lambda: len(server.workers()) == 2)
    server.process.terminate()
    assert server.process.wait(15) == 0


def test_a_killed_worker_is_replaced(start_server):
    server = start_server()
    server.kill_worker(server.workers()[0])
    wait_for(lambda: len(server.workers()) == 2)
    assert requests.post(f"{server.url}/v1/detect", LEGACY).json()["encoding"] == "windows-1251"


@pytest.mark.parametrize("path", ["/v1/detect?scan=full&unpack=true", "/v1/convert?unpack=true"])
def test_a_long_job_that_never_waits_for_its_client_lets_others_in(start_server, path):
    server = start_server()
    member = bz2.compress(ASCII_ROW * 28_000)
    archive = member * (60_000 // len(member))  # hundreds of megabytes, in one read
    with server.connect() as connection:
        connection.sendall(head(path, f"Content-Length: {len(archive)}") + archive)
        for _ in range(3):
            assert requests.get(f"{server.url}/healthz").status_code == 200
        connection.setblocking(False)
        with pytest.raises(BlockingIOError):
            connection.recv(1)
