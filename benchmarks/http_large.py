"""Very large uploads: the right answer, a worker's memory, and /healthz meanwhile. Linux only."""

import hashlib
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import requests

from tests.clients import CLIENTS
from tests.live import LiveServer
from tests.wire import ASCII_ROW, LEGACY, RUSSIAN

MOST_MEGABYTES = 150
BLOCK_ROWS = 10**6 // len(ASCII_ROW)
BLOCKS = 1000


def late_legacy(last_row):
    """A gigabyte of ASCII, then the row."""
    return [ASCII_ROW * BLOCK_ROWS] * BLOCKS + [last_row]


def digest(chunks):
    total = hashlib.sha256()
    for chunk in chunks:
        total.update(chunk)
    return total.digest()


def detect_sample(post, path, url):
    assert post(f"{url}/v1/detect", path)["encoding"] == "windows-1251"


def scan_in_full(url):
    verdict = requests.post(f"{url}/v1/detect?scan=full", iter(late_legacy(LEGACY))).json()
    lines = [note["line"] for note in verdict["notes"] if note["code"] == "sample_misleading"]
    assert (verdict["encoding"], lines) == ("windows-1251", [BLOCK_ROWS * BLOCKS + 1]), verdict


def convert(expected, url):
    with requests.post(f"{url}/v1/convert", iter(late_legacy(LEGACY)), stream=True) as response:
        assert digest(response.iter_content(2**20)) == expected


def report(label, job):
    """Runs the job against a new one-worker server, asking for /healthz all the while."""
    with (
        tempfile.TemporaryDirectory() as folder,
        LiveServer(Path(folder)) as server,
        ThreadPoolExecutor(1) as pool,
    ):
        start = time.perf_counter()
        running = pool.submit(job, server.url)
        slowest = 0
        while not running.done():
            health = requests.get(f"{server.url}/healthz")
            health.raise_for_status()
            slowest = max(slowest, health.elapsed.total_seconds())
            time.sleep(0.02)
        running.result()
        seconds, memory = time.perf_counter() - start, server.peak_worker_megabytes()
    print(f"| {label} | {seconds:.1f} s | {memory:.0f} MB | {slowest * 1000:.0f} ms |", flush=True)
    assert memory < MOST_MEGABYTES


def main():
    print("| Upload | Time | Worker's peak memory | Slowest `/healthz` |\n|---|--:|--:|--:|")
    with tempfile.NamedTemporaryFile() as upload:
        upload.writelines([LEGACY * (10**6 // len(LEGACY) + 1)] * 500)
        upload.flush()
        for client, post in CLIENTS.items():
            if client not in ("curl", "node") or shutil.which(client):
                report(f"500 MB from {client}", partial(detect_sample, post, Path(upload.name)))
    report("1 GB of ASCII with Russian in its last row, `scan=full`", scan_in_full)
    report("The same, converted", partial(convert, digest(late_legacy(RUSSIAN.encode()))))


if __name__ == "__main__":
    main()
