"""What a drop may write and delete, over several nights, and that its report agrees with the disk."""

import gzip
import json
import os
import signal
import stat
import sys
import time
from pathlib import Path

import pytest

from bytetell.files import converting
from tests.drops import COMMAND, DAMAGED, GERMAN, PICTURE, RUSSIAN, UNSURE, deliver, files_in, write
from tests.live import wait_for
from tests.packing import zipped

LEGACY, TEXT = GERMAN.encode("cp1252"), GERMAN.encode()

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc or /dev/full")


@pytest.fixture
def night(run):
    """Delivers these files, and gives the drop's results."""

    def drop(files, *flags):
        deliver(files)
        return [json.loads(line) for line in run(*COMMAND, "--json", *flags).out.splitlines()]

    return drop


def test_a_good_file_leaves_a_held_one_of_its_name(night):
    night({"orders.csv": DAMAGED})
    held = files_in("held")
    night({"orders.csv": LEGACY})
    assert (files_in("held"), files_in("ready")) == (held, {"orders.csv": TEXT})


@pytest.mark.parametrize(("data", "status"), [(PICTURE, "held"), (gzip.compress(LEGACY)[:-9], "failed")])
def test_a_bad_file_leaves_an_earlier_output_and_names_it(night, run, data, status):
    (first,) = night({"b.csv": LEGACY})
    (second,) = night({"b.csv": data})
    assert (first["earlier_output"], second["earlier_output"]) == (None, "ready/b.csv")
    assert (second["status"], files_in("ready")) == (status, {"b.csv": TEXT})
    assert "An earlier output remains: ready/b.csv" in run(*COMMAND).err


def test_the_users_own_file_at_an_outputs_path_is_not_deleted(run):
    write("in/data.csv", PICTURE)
    write("data.csv", b"mine")
    assert run("convert", "in", "-o", ".", "--quarantine", "held").code == 1
    assert Path("data.csv").read_bytes() == b"mine"


@pytest.mark.parametrize("source", ["in", "in/*", "in/**/*.csv"])
@pytest.mark.parametrize("second", [RUSSIAN.encode("cp1251"), "a;b\n".encode("utf-16-le") * 9, PICTURE])
def test_a_source_in_an_output_folder_inside_the_input_is_not_replaced(run, source, second):
    write("in/a.csv", LEGACY)
    write("in/2024/a.csv", second)
    result = run("convert", source, "-o", "in/2024")
    assert (result.code, "is a source" in result.err) == (3, True)
    assert files_in("in") == {"a.csv": LEGACY, "2024/a.csv": second}


def test_a_held_copy_goes_only_once_its_own_output_is_written(night):
    night({"a.csv": DAMAGED})
    night({"a.csv": PICTURE, "b.csv": DAMAGED})
    held = files_in("held")
    Path("ready/a.csv").mkdir(parents=True)
    (result,) = night({"a.csv": DAMAGED}, "--fail-on=")
    assert (result["error"]["code"], files_in("held")) == ("unwritable", held)
    Path("ready/a.csv").rmdir()
    night({"a.csv": DAMAGED}, "--fail-on=")
    assert sorted(files_in("held")) == ["a~1.csv", "a~1.csv.json", "b.csv", "b.csv.json"]


@pytest.mark.parametrize(
    "names", [("a.csv", "a.csv.json"), ("a.csv.json", "a.csv"), ("a", "a/b"), ("a/b", "a")]
)
def test_names_that_collide_on_another_night_are_numbered(night, run, names):
    results = [night({name: DAMAGED + name.encode()})[0] for name in names]
    assert [Path(each["output"]).read_bytes() for each in results] == [DAMAGED + n.encode() for n in names]
    listed = [json.loads(line)["path"] for line in run("review", "held", "--json").out.splitlines()]
    assert sorted(listed) == sorted(names)


def test_the_same_bytes_at_the_same_path_are_held_once(night):
    copies = [night({"a.csv": data})[0]["output"] for data in (PICTURE, DAMAGED, DAMAGED, PICTURE)]
    assert copies == ["held/a.csv", "held/a~1.csv", "held/a~1.csv", "held/a.csv"]
    assert len(files_in("held")) == 4


@pytest.mark.parametrize("name", ["n" * 249 + ".csv", "n" * 255, "я" * 127, "bytetell-decisions.json"])
def test_any_name_can_be_held_and_released(night, run, name):
    assert [night({name: DAMAGED})[0]["status"] for _ in range(2)] == ["held", "held"]
    assert run("release", "held", "*", "-o", "ready", "--accept").code == 0
    assert (files_in("ready"), list(files_in("held"))) == ({name: DAMAGED}, ["bytetell-decisions.json"])


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o644], ids=oct)
def test_nothing_is_more_readable_than_its_source(run, request, mode):
    previous = os.umask(0o022)
    request.addfinalizer(lambda: os.umask(previous))
    deliver({"a": LEGACY, "b": DAMAGED, "c": PICTURE, "d.zip": zipped({"m": LEGACY, "n": PICTURE})})
    write("ready/a", b"an earlier output that all may read")
    for source in Path("incoming").iterdir():
        source.chmod(mode)
    run(*COMMAND)
    run("release", "held", "b", "-o", "ready", "--accept")
    run("convert", "incoming/a", "-o", "ready/one")
    made = [Path(folder, name) for folder in ("ready", "held") for name in files_in(folder)]
    modes = [stat.S_IMODE(path.stat().st_mode) for path in made if "decisions" not in path.name]
    assert modes == [mode] * 8


def test_in_place_has_the_quarantines_gate(run):
    for data in (b"1;A\xf0a", DAMAGED):
        assert (run("convert", "--in-place", write("f", data)).code, files_in(".")) == (1, {"f": data})
    assert run("convert", "--in-place", "--min-confidence=0", write("f", UNSURE)).code == 0


def test_a_file_converted_by_hand_survives_the_next_run(night, run):
    night({"a.csv": UNSURE})
    run("convert", "held/a.csv", "--encoding", "cp1250", "-o", write("ready/a.csv", b""))
    night({"a.csv": UNSURE})
    assert files_in("ready") == {"a.csv": "xč\n".encode()}


def test_converting_the_quarantine_ships_neither_reasons_nor_packed_bytes(night, run):
    night({"a.csv": UNSURE, "b.csv.gz": gzip.compress(UNSURE, mtime=0)})
    result = run("convert", "held", "--encoding", "cp852", "-o", "ready")
    assert (result.code, list(files_in("ready")), "bytetell release" in result.err) == (3, ["a.csv"], True)
    assert run("convert", "held/b.csv.gz", "--encoding", "cp852").code == 1


def test_a_file_on_which_bytetell_fails_is_held(night, monkeypatch):
    def fail(*_):
        raise ZeroDivisionError

    monkeypatch.setattr(converting, "prepare_conversion", fail)
    results = night({"a": LEGACY, "b.zip": zipped({"m": TEXT})})
    assert [(each["status"], each["error"]["code"]) for each in results] == [("held", "internal_error")] * 2
    assert [Path(each["output"]).read_bytes() for each in results] == [LEGACY, TEXT]


def test_a_pipe_can_be_held(spawn):
    spawn("convert", "/dev/stdin", *COMMAND[2:]).communicate(PICTURE)
    assert Path("held/stdin").read_bytes() == PICTURE


def test_quiet_names_only_the_files_that_are_not_converted(run):
    deliver({"a": TEXT.decode("cp1252").encode(), "b": PICTURE})
    result = run(*COMMAND, "--ungarble", "--quiet")
    assert (result.code, result.err) == (1, "bytetell: incoming/b: held: The input is png data, not text.\n")
    assert vars(run("convert", "-q", write("c", LEGACY))) == {"code": 0, "out": GERMAN, "err": ""}


@on_linux
def test_a_full_standard_error_does_not_stop_a_drop(spawn):
    deliver({"a": TEXT.decode("cp1252").encode(), "b": LEGACY})
    with Path("/dev/full").open("wb") as full:
        assert spawn(*COMMAND, "--ungarble", stderr=full).wait() == 0
    assert files_in("ready") == {"a": TEXT, "b": TEXT}


def start_inside_a_large_zip(spawn, jobs):
    deliver({"a.zip": zipped({f"{number}.csv": LEGACY * 50 for number in range(5000)})})
    with Path("out").open("wb") as out:
        process = spawn(*COMMAND, "--json", "--jobs", jobs, stdout=out)
    wait_for(Path("ready/a.zip/100.csv").exists)
    return process


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_run_stopped_inside_an_archive_reports_all_that_it_wrote(spawn, jobs, number):
    process = start_inside_a_large_zip(spawn, jobs)
    process.send_signal(number)
    assert (process.wait(30), process.stderr.read()) == (128 + number, b"")
    reported = [json.loads(line)["output"] for line in Path("out").read_bytes().splitlines()]
    assert sorted(reported) == sorted(f"ready/{name}" for name in files_in("ready"))
    assert 100 < len(reported) < 5000


def test_workers_stop_writing_when_the_command_is_killed(spawn):
    process = start_inside_a_large_zip(spawn, "2")
    process.kill()
    process.communicate(timeout=30)  # the pipes close when the last worker has ended
    written = len(files_in("ready"))
    time.sleep(0.2)
    assert len(files_in("ready")) == written < 5000


@on_linux
@pytest.mark.parametrize("deaths", [1, 2])
def test_the_file_in_a_dead_workers_hand_is_held(spawn, deaths):
    deliver({f"{number}.csv": LEGACY * 50 for number in range(1500)})
    with Path("out").open("wb") as out:
        process = spawn(*COMMAND, "--json", "--jobs=2", "--quiet", stdout=out)
    wait_for(Path("ready/1100.csv").exists)
    for worker in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()[:deaths]:
        os.kill(int(worker), signal.SIGKILL)
    assert process.wait(60) in (0, 1)
    results = {each["filename"]: each for each in map(json.loads, Path("out").read_bytes().splitlines())}
    held = [each for each in results.values() if each["status"] == "held"]
    assert len(results) == 1500
    assert len(held) <= 1 if deaths == 1 else len(held) > 1
    for result in results.values():
        assert Path(result["output"]).read_bytes() == (LEGACY if result["error"] else TEXT) * 50
