"""Two instances behind a real nginx, with the shipped configuration but for its addresses."""

import shutil
import socket
import subprocess

import pytest
import requests

from tests.clients import CLIENTS
from tests.live import ROOT, free_port, is_listening, wait_for
from tests.load import steady_load
from tests.wire import LEGACY, RUSSIAN, head, read_response

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")


@pytest.fixture
def cluster(start_server, tmp_path):
    """nginx's port, and the instances."""
    instances = [start_server(), start_server()]
    port = free_port()
    config = (ROOT / "deploy/nginx.conf").read_text()
    for shipped, local in {
        "server replica:8000;": "".join(f"server 127.0.0.1:{instance.port};" for instance in instances),
        "listen 8080;": f"listen 127.0.0.1:{port};",
    }.items():
        assert shipped in config
        config = config.replace(shipped, local)
    (tmp_path / "nginx.conf").write_text(config)
    with subprocess.Popen([NGINX, "-p", tmp_path, "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as nginx:
        try:
            wait_for(lambda: is_listening(port))
            yield port, instances
        finally:
            nginx.terminate()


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
