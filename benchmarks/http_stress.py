"""Overloads a one-worker server in one way after another, and fails unless it answers everyone. Linux only.

Arguments choose scenarios by name; without any, all run.
"""

import asyncio
import gzip
import lzma
import multiprocessing
import resource
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

import yaml

from bytetell.server.settings import load_settings
from tests.live import ROOT, LiveServer, service_environment
from tests.wire import ASCII_ROW, FORM, LEGACY, form, head

MOST_HEALTH_SECONDS = 0.25
MOST_SCENARIO_SECONDS = 300
MOST_XZ_MEGABYTES = 400
SCENARIOS = {}


def shipped_megabytes():
    """A worker's share of the memory limit that Compose ships with."""
    limit = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["x-bytetell"]
    return int(limit["mem_limit"].removesuffix("g")) * 2**30 / limit["cpus"] / 10**6


def scenario(label, allowed, megabytes=None, **settings):
    """`allowed` are the outcomes that a client may have."""

    def register(run):
        SCENARIOS[run.__name__] = (run, label, allowed, megabytes or shipped_megabytes(), settings)

    return register


async def send(server, path, body, *headers, missing=0, version=b"1.1"):
    """Sends a request, less the `missing` bytes that its length promises."""
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    start = head(path, f"Content-Length: {len(body) + missing}", *headers)
    writer.write(start.replace(b"1.1", version, 1))
    writer.write(body)
    return reader, writer


async def outcome(connection, *, until_closed=False):
    """The answer's status, or `cut` if its framing shows that it is incomplete."""
    reader, writer = connection
    status = None
    try:
        status_line, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().lower().split("\r\n")[:-2]
        status, headers = int(status_line.split()[1]), dict(line.split(": ", 1) for line in lines)
        assert status != 503 or "retry-after" in headers
        if "content-length" in headers:
            for left in range(int(headers["content-length"]), 0, -(2**16)):
                await reader.readexactly(min(left, 2**16))
        else:
            assert headers["transfer-encoding"] == "chunked", "A cut would look like the end."
            while size := int(await reader.readuntil(b"\r\n"), 16):
                await reader.readexactly(size + 2)
    except asyncio.IncompleteReadError:
        return "cut" if status else "no answer"
    else:
        if until_closed:
            await reader.read()
        return status
    finally:
        writer.transport.abort()


async def at_once(count, server, path, body, *headers, until_closed=False, **keywords):
    async def client():
        return await outcome(await send(server, path, body, *headers, **keywords), until_closed=until_closed)

    return await asyncio.gather(*(client() for _ in range(count)))


async def until(condition):
    while not condition():
        await asyncio.sleep(0.2)


async def unread(count, server, path, body, *headers, **keywords):
    """Clients that read nothing until the server has ended every request and let go of its spools."""
    connections = [await send(server, path, body, *headers, **keywords) for _ in range(count)]
    await until(lambda: server.log.count('"method": "POST"') == count and not server.spool_sizes())
    outcomes = [await outcome(connection) for connection in connections]
    assert outcomes.count("cut") == server.log.count("answer cut")
    return outcomes


@scenario("1,000 clients without the token stall", {401, 503}, token="s3cret")
async def refused(server):
    return await asyncio.wait_for(
        at_once(1000, server, "/v1/detect", b"", missing=100, until_closed=True), 15
    )


@scenario("1,500 clients stall before their sample", {408, 503}, read_timeout=5)
async def crowd(server):
    return await at_once(1500, server, "/v1/detect", b"", missing=100)


@scenario("16 full scans of `xz -9`, 64 MiB each", {200, 503}, MOST_XZ_MEGABYTES)
async def xz(server):
    return await at_once(
        16, server, "/v1/detect?unpack=true&scan=full", lzma.compress(b"a" * 2**26, preset=9)
    )


@scenario("900 full scans send 600 KB and pause; then one conversion", {200, 408, 503})
async def paused(server):
    stalled = await at_once(900, server, "/v1/detect?scan=full", LEGACY * 7400, missing=1)
    assert await at_once(1, server, "/v1/convert", LEGACY) == [200]
    return [*stalled, 200]


@scenario("200 repairs of 80,000 lines in alternating encodings", {200, 503})
async def repairs(server):
    return await at_once(200, server, "/v1/convert?errors=repair", b"\xc3\xa9\n\xe9\n" * 40_000)


def gigabyte_packed():
    return gzip.compress(ASCII_ROW * (10**7 // len(ASCII_ROW))) * 100


@scenario("3 conversions of 1 GB are never read, with a 2 GiB budget", {"cut", 503}, max_spool="2GiB")
async def unread_conversions(server):
    outcomes = await unread(3, server, "/v1/convert?unpack=true", gigabyte_packed())
    assert outcomes.count(503) == 1, "The budget has room for two."
    return outcomes


@scenario("A conversion outlasts a transfer timeout of 1 s", {408}, transfer_timeout=1)
async def late(server):
    return await at_once(1, server, "/v1/convert?unpack=true", gzip.compress(LEGACY * 100_000) * 120)


@scenario("An HTTP/1.0 client stops reading for 2 s, its read timeout", {"cut"}, read_timeout=2)
async def old_client(server):
    return await unread(1, server, "/v1/convert", LEGACY * 300_000, version=b"1.0")


@scenario("2 explained batches of 1,000 files are never read", {"cut"}, read_timeout=5)
async def explained(server):
    files = form(*[(b'name="files"; filename="a"', LEGACY * 15)] * 1000)
    return await unread(2, server, "/v1/detect/batch?explain=true", files, f"Content-Type: {FORM}")


@scenario("40 MB of UTF-7 in one shifted run", {200, 422})
async def utf7(server):
    body = b"+" + b"AGEAYgBj" * 5_000_000 + b"-"
    return await asyncio.wait_for(at_once(1, server, "/v1/convert?encoding=utf-7", body), 20)


@scenario("20 conversions of 8 MB", {200})
async def ordinary(server):
    return await at_once(20, server, "/v1/convert", LEGACY * 100_000)


def watch(server, done, slowest, spooled):
    """Runs in a process of its own, so that the busy clients do not delay it."""
    while not done.wait(0.02):
        start = time.perf_counter()
        probe = HTTPConnection("127.0.0.1", server.port, timeout=60)
        probe.request("GET", "/healthz")
        assert probe.getresponse().status == 200
        probe.close()
        slowest.value = max(slowest.value, time.perf_counter() - start)
        spooled.value = max(spooled.value, sum(server.spool_sizes()))


def measure(run, label, allowed, megabytes, settings):
    """Prints the scenario's row, and returns what went wrong."""
    forking = multiprocessing.get_context("fork")
    done, slowest, spooled = forking.Event(), forking.Value("d"), forking.Value("q")
    with tempfile.TemporaryDirectory() as folder, LiveServer(Path(folder), **settings) as server:
        watcher = forking.Process(target=watch, args=(server, done, slowest, spooled), daemon=True)
        watcher.start()
        start, outcomes = time.perf_counter(), Counter(["unfinished"])
        with suppress(TimeoutError):
            outcomes = Counter(asyncio.run(asyncio.wait_for(run(server), MOST_SCENARIO_SECONDS)))
        seconds = time.perf_counter() - start
        done.set()
        watcher.join()
        survived = len(server.workers()) == 1
        memory = server.peak_worker_megabytes() if survived else 0
        has_errors = any(event["level"] == "error" for event in server.events())
    answers = ", ".join(f"{count:,} × {name}" for name, count in outcomes.most_common())
    figures = (
        f"{seconds:.0f} s | {memory:.0f} MB | {spooled.value / 10**6:,.0f} MB | {slowest.value * 1000:.0f} ms"
    )
    print(f"| {label} | {answers} | {figures} |", flush=True)
    budget = load_settings(service_environment(**settings)).spool_budget
    checks = {
        "a client had a wrong outcome": set(outcomes) <= allowed,
        "the worker died or logged an error": survived and not has_errors,
        f"memory was over {megabytes:.0f} MB": memory <= megabytes,
        "the spools were over their budget": spooled.value <= budget,
        "/healthz was slow or failed": watcher.exitcode == 0 and slowest.value <= MOST_HEALTH_SECONDS,
    }
    return [f"{label}: {fault}." for fault, passed in checks.items() if not passed]


def main(names):
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    print("| Load | Outcomes | Time | Worker's peak memory | Spools | Slowest `/healthz` |")
    print("|---|---|--:|--:|--:|--:|")
    faults = [fault for name in names or SCENARIOS for fault in measure(*SCENARIOS[name])]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main(sys.argv[1:])
