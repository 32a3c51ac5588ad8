"""Keys that SeaweedFS would tidy up. Amazon keeps them as they are given, and so does moto, on loopback."""

import json
import os
import subprocess
import sys

import pytest
import requests

from tests.drops import DAMAGED, files_in
from tests.live import free_port, is_listening, wait_for


@pytest.fixture
def endpoint():
    port = free_port()
    command = sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for(lambda: is_listening(port), 90)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def test_every_key_gets_a_result(endpoint, spawn):
    keys = {"in//a.csv": b"a", "in/d//b.csv": b"b", "in/d/c.csv": b"c", "in/e": b"e", "in///f": DAMAGED}
    keys |= {"in/g/h": b"h"}
    requests.put(f"{endpoint}/drops").raise_for_status()
    for key, data in {"in": b"", "in/d/": b"", "in/g": b"", **keys}.items():
        requests.put(f"{endpoint}/drops/{key}", data).raise_for_status()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")} | {
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    }
    drop = "convert", "s3://drops/in", "-o", "ready", "--quarantine", "held", "--json"
    out, _ = spawn(*drop, env=environment).communicate(timeout=120)
    names = [json.loads(line)["filename"] for line in out.splitlines()]
    assert sorted(names) == sorted(f"s3://drops/{key}" for key in keys)
    assert files_in("ready") == {"a.csv": b"a", "d/b.csv": b"b", "d/c.csv": b"c", "e": b"e", "g/h": b"h"}
    assert files_in("held")["f"] == DAMAGED
