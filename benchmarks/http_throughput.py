"""Requests a second for 64 KB legacy files, beside chardet and beside a route that only reads the body."""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from statistics import median

import requests
from faker import Faker

from bytetell.detector import SAMPLE_SIZE
from bytetell.server.settings import usable_cores
from tests.live import LiveServer

CODECS = {
    "de_DE": "cp1252",
    "pl_PL": "cp1250",
    "ru_RU": "cp1251",
    "el_GR": "cp1253",
    "ja_JP": "cp932",
    "zh_CN": "gbk",
}
ROUTES = {
    "/v1/detect": "`/v1/detect`",
    "/chardet": f"The same route calling chardet {version('chardet')}",
    "/read": "A route that only reads the body",
}
ROUNDS = 5  # the routes take turns, so that a busy moment of the machine's falls on all of them
SECONDS = 3
CONNECTIONS_PER_WORKER = 8
LEAST_SHARE_OF_PEER = {"/chardet": 8, "/read": 0.35}


def table(locale, codec):
    """A customer list that fills the sample."""
    fake = Faker(locale)
    fake.seed_instance(1)
    data = b"id,name,company,city,balance\r\n"
    while True:
        row = f"{len(data)},{fake.name()},{fake.company()},{fake.city()},{fake.random_int() / 100}\r\n"
        if len(longer := data + row.encode(codec, "ignore")) > SAMPLE_SIZE:
            return data
        data = longer


def processor_seconds(server):
    return sum(int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) for pid in server.workers()) / 1e9


def run_wrk(server, route, files, connections):
    before = processor_seconds(server)
    script = Path(__file__).with_name("http_bodies.lua")
    command = [
        "wrk",
        "-t1",
        f"-c{connections}",
        f"-d{SECONDS}s",
        "--timeout=30s",
        "-s",
        script,
        server.url + route,
        "--",
        *files,
    ]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1])
    assert result["errors"] == 0, result
    return result | {"cost": (processor_seconds(server) - before) / result["requests"]}


def main(folder):
    workers = max(1, usable_cores() // 2)  # the other cores are wrk's
    connections = workers * CONNECTIONS_PER_WORKER
    with LiveServer(
        folder, command=[sys.executable, "-m", "benchmarks.http_peers"], workers=workers
    ) as server:
        files = [folder / codec for codec in CODECS.values()]
        for file, (locale, codec) in zip(files, CODECS.items(), strict=True):
            file.write_bytes(data := table(locale, codec))
            verdict = requests.post(f"{server.url}/v1/detect", data).json()
            assert data.decode(verdict["names"]["python"]) == data.decode(codec), verdict
        run_wrk(server, "/v1/detect", files, connections)
        memory = server.peak_worker_megabytes()  # before chardet's models are loaded
        runs = {route: [] for route in ROUTES}
        requests.post(f"{server.url}/chardet", data)
        for _ in range(ROUNDS):
            for route in ROUTES:
                runs[route].append(run_wrk(server, route, files, connections))

    def typical(route, figure):
        return median(run[figure] for run in runs[route])

    ratios = {route: typical("/v1/detect", "rate") / typical(route, "rate") for route in ROUTES}
    print("| Route | Requests a second | Median | p99 | Processor time | `/v1/detect` against it |")
    print("|---|--:|--:|--:|--:|--:|")
    for route, label in ROUTES.items():
        latency = f"{typical(route, 'median'):.1f} ms | {typical(route, 'p99'):.1f} ms"
        cost = f"{typical(route, 'cost') * 1e6:,.0f} µs"
        print(f"| {label} | {typical(route, 'rate'):,.0f} | {latency} | {cost} | {ratios[route]:.2f}× |")
    print(f"\nWorkers: {workers}. Connections: {connections}. A worker's peak memory: {memory:.0f} MB.\n")
    for route, least in LEAST_SHARE_OF_PEER.items():
        if ratios[route] < least:
            print(f"Below the target of {least}×: {ROUTES[route]}.\n")


if __name__ == "__main__":
    if not shutil.which("wrk"):
        sys.exit("This benchmark needs wrk: apt-get install wrk")
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
