"""`gs://` against gcp-storage-emulator on loopback. Unlike SeaweedFS, it keeps every key as it is given."""

import gzip
import json
import os
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
import requests

from tests.drops import DAMAGED, FLAGS, GERMAN, account_for, files_in, nights_drop
from tests.live import free_port, is_listening, wait_for

LEGACY = GERMAN.encode("cp1252")


@pytest.fixture(scope="module")
def emulator(tmp_path_factory):
    port = free_port()
    flags = "-H", "127.0.0.1", "--port", str(port), "--default-bucket", "drops", "--in-memory", "--quiet"
    command = sys.executable, "-m", "gcp_storage_emulator", "start", *flags
    with subprocess.Popen(command, cwd=tmp_path_factory.mktemp("gcs"), stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(lambda: is_listening(port), 90)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.fixture
def run_on(spawn):
    """Runs the command with no credentials, so that gcsfs asks nobody but this server."""

    def run(endpoint, *arguments):
        settings = json.dumps({"token": "anon", "project": "dummy", "endpoint_url": endpoint})
        environment = {
            "FSSPEC_GS": settings,
            "FSSPEC_GCS": settings,
            "STORAGE_EMULATOR_HOST": endpoint,
            "GCSFS_EXPERIMENTAL_ZB_HNS_SUPPORT": "false",
            "NO_GCE_CHECK": "true",
        }
        return spawn(*arguments, env=os.environ | environment).communicate(timeout=120)[0]

    return run


def put(endpoint, objects):
    url = f"{endpoint}/upload/storage/v1/b/drops/o?uploadType=multipart"
    part = b"--border\r\nContent-Type: application/%b\r\n\r\n%b\r\n"
    for name, data in objects.items():
        body = part % (b"json", json.dumps({"name": name}).encode()) + part % (b"octet-stream", data)
        headers = {"Content-Type": 'multipart/related; boundary="border"'}
        requests.post(url, body + b"--border--", headers=headers).raise_for_status()


def objects_in(endpoint, folder):
    url = f"{endpoint}/storage/v1/b/drops/o"
    names = [item["name"] for item in requests.get(url, {"prefix": f"{folder}/"}).json()["items"]]
    urls = {name: f"{url}/{requests.utils.quote(name, safe='')}?alt=media" for name in names}
    return {name.removeprefix(f"{folder}/"): requests.get(url).content for name, url in urls.items()}


def test_a_drop_from_bucket_to_bucket_and_a_release(emulator, run_on):
    files, fates = nights_drop()
    put(emulator, {f"night/incoming/{name}": data for name, data in files.items()})
    top = "gs://drops/night/"
    drop = "convert", f"{top}incoming", "-o", f"{top}ready", "--quarantine", f"{top}held"
    out = run_on(emulator, *drop, *FLAGS)
    account_for(fates, out, objects_in(emulator, "night/ready"), objects_in(emulator, "night/held"), top)
    run_on(emulator, "release", f"{top}held", "*/unsure.csv", "-o", f"{top}ready", "--encoding=cp1250")
    assert objects_in(emulator, "night/ready")["sender 0/unsure.csv"] == "xč\n".encode()
    assert "sender 0/unsure.csv" not in objects_in(emulator, "night/held")


def test_every_key_gets_a_result(emulator, run_on):
    keys = {"in//a.csv": b"a", "in/d//b.csv": b"b", "in/d/c.csv": b"c", "in/e": b"e", "in///f": DAMAGED}
    put(emulator, {"in": b"", **keys})
    out = run_on(emulator, "convert", "gs://drops/in", "-o", "ready", "--quarantine", "held", "--json")
    names = [json.loads(line)["filename"] for line in out.splitlines()]
    assert sorted(names) == sorted(f"gs://drops/{key}" for key in keys)
    assert files_in("ready") == {"a.csv": b"a", "d/b.csv": b"b", "d/c.csv": b"c", "e": b"e"}
    assert files_in("held")["f"] == DAMAGED


@pytest.mark.parametrize("always_unpacks", [False, True])
def test_an_object_stored_with_content_encoding_gzip_is_read_whole(origin, run_on, always_unpacks):
    """The emulator lacks this, so a mock follows Google's "decompressive transcoding"."""
    packed = gzip.compress(LEGACY * 5000)
    details = {"bucket": "drops", "name": "a.csv", "size": str(len(packed)), "contentEncoding": "gzip"}

    def describe(request):
        is_listing = urlsplit(request.path).path.endswith("/o")
        body = json.dumps({"items": []} if is_listing else details).encode()
        request.answer(200, body, {"Content-Type": "application/json"})

    def download(request):
        if "gzip" in request.headers.get("Accept-Encoding", "") and not always_unpacks:
            request.answer(200, packed, {"Content-Encoding": "gzip"})
        else:
            request.answer(200, LEGACY * 5000)

    origin.routes |= {"storage": describe, "download": download}
    assert run_on(origin.url, "convert", "gs://drops/a.csv") == GERMAN.encode() * 5000
