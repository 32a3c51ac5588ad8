"""Two instances behind a real nginx, with the shipped configuration but for its addresses."""

import socket

import pytest
import requests

from tests.clients import CLIENTS
from tests.live import wait_for
from tests.load import steady_load
from tests.proxy import running_nginx
from tests.wire import LEGACY, RUSSIAN, head, read_response


@pytest.fixture
def cluster(start_server, tmp_path):
    """nginx's port, and the instances."""
    instances = [start_server(), start_server()]
    with running_nginx(tmp_path, instances) as port:
        yield port, instances


def test_no_request_is_lost_when_an_instance_is_stopped(cluster):
    port, instances = cluster
    with steady_load(port) as outcomes:
        wait_for(lambda: all(instance.log.count("/v1/detect") > 20 for instance in instances))
        instances[0].process.terminate()
        assert instances[0].process.wait(30) == 0
        answered = len(outcomes)
        wait_for(lambda: len(outcomes) > answered + 100)
    assert set(outcomes) == {200}


def test_an_http_1_0_client_is_told_the_length_of_its_conversion(cluster):
    with socket.create_connection(("127.0.0.1", cluster[0]), timeout=30) as connection:
        connection.sendall(
            head("/v1/convert", f"Content-Length: {len(LEGACY)}").replace(b"1.1", b"1.0") + LEGACY
        )
        assert int(read_response(connection).headers["Content-Length"]) == len(RUSSIAN.encode())


def test_large_bodies_stream_through_both_ways(cluster, tmp_path):
    url = f"http://127.0.0.1:{cluster[0]}"
    upload = tmp_path / "large.csv"
    upload.write_bytes(LEGACY * 300_000)
    assert CLIENTS["urllib"](f"{url}/v1/detect", upload)["encoding"] == "windows-1251"
    assert requests.post(f"{url}/v1/convert", upload.read_bytes()).content == RUSSIAN.encode() * 300_000
    upload.unlink()
