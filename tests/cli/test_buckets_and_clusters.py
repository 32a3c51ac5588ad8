"""The drop again, against a real S3 server (SeaweedFS) and a real Dask cluster, both on loopback."""

import json
import logging
import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import s3fs
from distributed import Client, LocalCluster

import bytetell
from bytetell.files.urls import locate
from tests.drops import DAMAGED, FLAGS, GERMAN, PICTURE, account_for, deliver, files_in, nights_drop, write
from tests.live import free_port, is_listening, wait_for
from tests.senders import SHORT, long_files

KEYS = {"accessKey": "dummy", "secretKey": "dummy-secret"}


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    if not shutil.which("weed"):
        pytest.skip("SeaweedFS is not installed")
    folder = tmp_path_factory.mktemp("s3")
    identity = {"name": "tests", "credentials": [KEYS], "actions": ["Admin", "Read", "List", "Write"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    ports = {}
    for name in names:
        ports[name] = next(port for port in iter(free_port, None) if port not in ports.values())
    flags = ports | {
        "ip": "127.0.0.1",
        "dir": folder,
        "s3.config": folder / "s3.json",
        "s3.port.iceberg": 0,
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 16,
        "volume.max": 100,
        "volume.minFreeSpace": "10MiB",
    }
    environment = {
        "AWS_ACCESS_KEY_ID": KEYS["accessKey"],
        "AWS_SECRET_ACCESS_KEY": KEYS["secretKey"],
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "no_proxy": "127.0.0.1",
    }
    command = ["weed", "server", "-s3", *(f"-{name}={value}" for name, value in flags.items())]
    with (
        pytest.MonkeyPatch.context() as patch,
        (folder / "log").open("wb") as log,
        subprocess.Popen(command, stdout=log, stderr=log, cwd=folder) as server,
    ):
        try:
            for name in [name for name in os.environ if name.startswith("AWS_")]:
                patch.delenv(name)
            for name, value in environment.items():
                patch.setenv(name, value)
            wait_for(lambda: is_listening(ports["s3.port"]), 90)
            system = s3fs.S3FileSystem(use_listings_cache=False, skip_instance_cache=True)
            system.mkdir("drops")
            yield system
        finally:
            server.kill()


def objects_in(s3, folder):
    return {path.removeprefix(f"{folder}/"): data for path, data in s3.cat(s3.find(folder)).items()}


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_drop_from_bucket_to_bucket(s3, spawn, jobs):
    files, fates = nights_drop()
    top = f"drops/night-{jobs}"
    s3.pipe({f"{top}/incoming/{name}": data for name, data in files.items()})
    s3.pipe(f"{top}/ready/sender 0/plain.csv", b"stale")
    folders = f"s3://{top}/incoming", "-o", f"s3://{top}/ready", "--quarantine", f"s3://{top}/held"
    out, _ = spawn("convert", *folders, *FLAGS, "--jobs", jobs).communicate()
    account_for(fates, out, objects_in(s3, f"{top}/ready"), objects_in(s3, f"{top}/held"), f"s3://{top}/")
    assert objects_in(s3, f"{top}/incoming") == files


def test_a_sample_costs_one_ranged_read(s3, caplog):
    s3.pipe("drops/large.csv", GERMAN.encode("cp1252") * 30_000)
    with caplog.at_level(logging.DEBUG, "botocore.endpoint"), caplog.at_level(logging.DEBUG, "aiobotocore"):
        (result,) = bytetell.detect_many("s3://drops/large.csv")
    assert (result.verdict.encoding, result.verdict.sample.complete) == ("windows-1252", False)
    (last_byte,) = re.findall(r"Making request for .*GetObject.*?bytes=0-(\d+)", caplog.text)
    assert caplog.text.count("Making request for OperationModel(name=GetObject)") == 1
    assert int(last_byte) <= 2 * 65536


def test_globs_single_objects_and_missing_ones(s3, run):
    s3.pipe({f"drops/few/{name}": GERMAN.encode("cp1252") for name in ("a.csv", "x/b.csv", "c.txt")})
    assert run("convert", "s3://drops/few/**/*.csv", "-o", "ready").code == 0
    assert run("convert", "s3://drops/few/c.txt", "-o", "ready/one.txt").code == 0
    assert files_in("ready") == dict.fromkeys(["a.csv", "x/b.csv", "one.txt"], GERMAN.encode())
    assert run("convert", "ready/a.csv", "-o", "s3://drops/few/up.csv").code == 0
    assert run("convert", "s3://drops/few/up.csv").out == GERMAN
    with bytetell.open_text("s3://drops/few/a.csv") as text:
        assert text.read() == GERMAN
    assert run("detect", "s3://drops/none").err == "bytetell: s3://drops/none: No such file or directory.\n"


def test_nights_in_a_bucket_lose_nothing_and_a_release_lasts(s3, run):
    held, ready = "s3://drops/nights/held", "s3://drops/nights/ready"
    drop = "convert", "s3://drops/nights/in", "-o", ready, "--quarantine", held
    for data in (DAMAGED, b"good", PICTURE, DAMAGED):
        s3.pipe("drops/nights/in/a.csv", data)
        run(*drop)
    assert objects_in(s3, "drops/nights/ready") == {"a.csv": b"good"}
    assert [(each.name, each.cause) for each in bytetell.review(held)] == [
        ("a.csv", "has_note"),
        ("a~1.csv", "not_text"),
    ]
    assert run(*shlex.split(bytetell.review(held)[0].command)[1:]).code == 0
    assert objects_in(s3, "drops/nights/ready") == {"a.csv": b"good", "a~1.csv": DAMAGED}
    assert (run(*drop).code, [each.name for each in bytetell.review(held)]) == (0, ["a~1.csv"])


def test_an_object_with_wildcards_in_its_key_is_taken_as_it_is(s3, run):
    s3.pipe_file("drops/wild/r[1].csv", b"this one")
    s3.pipe_file("drops/wild/r1.csv", b"another")
    assert run("convert", "s3://drops/wild/r[1].csv").out == "this one"
    assert run("convert", "s3://drops/wild", "-o", "ready").code == 0
    assert files_in("ready") == {"r[1].csv": b"this one", "r1.csv": b"another"}


def test_a_wrong_key_is_told_for_the_file(s3, spawn):
    process = spawn("detect", "--json", "s3://drops/a", env=os.environ | {"AWS_SECRET_ACCESS_KEY": "wrong"})
    assert json.loads(process.communicate()[0])["error"]["code"] == "unreadable"


@pytest.fixture(scope="module")
def cluster():
    """Its workers start in another folder than the command."""
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": logging.CRITICAL}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as local, Client(local) as client:
        yield client


@pytest.mark.parametrize("kills", [0, 1])
def test_a_drop_on_a_cluster_also_when_a_worker_is_killed(cluster, spawn, kills):
    files, fates = nights_drop(copies=1 + 30 * kills)
    for name, data in files.items():
        write(f"incoming/{name}", data)
    workers = list(cluster.run(os.getpid).values())
    folders = "incoming", "-o", "ready", "--quarantine", "held"
    with Path("out").open("wb") as out:
        process = spawn("convert", *folders, *FLAGS, "--scheduler", cluster.scheduler.address, stdout=out)
    if kills:
        wait_for(Path("ready/sender 1").exists, 90)
        os.kill(workers[0], signal.SIGKILL)
        assert len(files_in("ready")) < len(fates) // 2
    assert process.wait(120) == 3
    account_for(fates, Path("out").read_bytes(), files_in("ready"), files_in("held"))


def test_runs_share_a_senders_file_in_a_bucket(s3, spawn):
    for number in range(4):
        write(f"in {number}/sender {number}/a", GERMAN.encode("cp1252"))
    runs = [spawn("detect", f"in {number}", "--senders", "s3://drops/state/s.json") for number in range(4)]
    assert [process.wait() for process in runs] == [0] * 4
    assert len(json.loads(objects_in(s3, "drops/state").pop("s.json"))["senders"]) == 4
    assert list(objects_in(s3, "drops/state")) == ["s.json"]


def test_a_buckets_lock_keeps_others_out_until_its_holder_seems_dead(s3, monkeypatch):
    inside, crowded = [], []

    def enter(_):
        with locate("s3://drops/locks").locked():
            inside.append(1)
            time.sleep(0.05)
            crowded.append(len(inside) > 1)
            inside.pop()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(enter, range(8)))
    monkeypatch.setattr("bytetell.files.urls._LOCK_SECONDS", 0.2)
    s3.pipe_file("drops/locks/.bytetell-lock", b"of a killed run")
    enter(None)
    assert crowded == [False] * 9


def test_a_cluster_judges_senders_as_one_process_does(cluster):
    deliver({f"acme/{name}": data for name, data in {"short": SHORT, **long_files()}.items()})
    here, there = (
        bytetell.convert_many("incoming", "ready", quarantine="held", senders=name, executor=executor)
        for name, executor in (("here.json", None), ("there.json", cluster.get_executor(pure=False)))
    )
    assert (here, here[-1].status) == (there, "converted")
    assert Path("here.json").read_bytes() == Path("there.json").read_bytes()
