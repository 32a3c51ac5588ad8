import base64
import gzip
import json
import os
import pty
import select
import signal
import subprocess
import sys
import termios
from pathlib import Path

import pytest

from tests.drops import COMMAND, FLAGS, GERMAN, PICTURE, UNSURE, account_for, files_in, nights_drop, write
from tests.live import wait_for
from tests.packing import tarred, zipped

LEGACY, TEXT = GERMAN.encode("cp1252"), GERMAN.encode()


def write_all(files, folder="incoming"):
    for name, data in files.items():
        write(f"{folder}/{name}", data)


def outcomes(result):
    records = [json.loads(line) for line in result.out.splitlines()]
    return [
        (each["filename"], each["error"]["code"] if each["error"] else each["output"]) for each in records
    ]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_every_input_ends_in_one_place_also_when_run_again(spawn, jobs):
    files, fates = nights_drop(copies=2)
    write_all(files)
    for _ in range(2):
        process = spawn(*COMMAND, *FLAGS, "--jobs", jobs)
        out, err = process.communicate()
        account_for(fates, out, files_in("ready"), files_in("held"))
        assert (process.returncode, err) == (3, b"28 converted, 8 held, 8 failed\n")
    assert files_in("incoming") == files
    assert sorted(path.name for path in Path().iterdir()) == ["held", "incoming", "ready"]


def test_a_held_file_is_named_and_the_exit_code_is_1(run):
    write_all({"a": LEGACY, "b": PICTURE})
    result = run(*COMMAND)
    assert (result.code, result.out) == (1, "")
    assert (
        result.err
        == "bytetell: incoming/b: held: The input is png data, not text.\n1 converted, 1 held, 0 failed\n"
    )


def test_without_a_quarantine_nothing_is_unpacked_gated_or_held(run):
    write_all({"a.gz": gzip.compress(LEGACY), "b": TEXT + "\ufffd".encode()})
    result = run("convert", "incoming", "-o", "ready", "--json")
    assert (result.code, outcomes(result)) == (1, [("incoming/a.gz", "not_text"), ("incoming/b", "ready/b")])
    assert result.err == "1 converted, 0 held, 1 failed\n"


def test_the_quarantines_defaults_can_be_overridden(run):
    write_all({"a.gz": gzip.compress(LEGACY), "b": UNSURE, "c": TEXT + "\ufffd".encode()})
    assert [end for _, end in outcomes(run(*COMMAND, "--json"))] == ["ready/a", "low_confidence", "has_note"]
    result = run(*COMMAND, "--json", "--no-unpack", "--min-confidence=0", "--fail-on=")
    assert [end for _, end in outcomes(result)] == ["not_text", "ready/b", "ready/c"]


@pytest.mark.parametrize("source", ["incoming", "incoming/**", "incoming/*"])
def test_folders_inside_the_input_are_skipped(run, source):
    write_all({"a": LEGACY, "b": PICTURE, "z/c": LEGACY})
    for _ in range(2):
        result = run("convert", source, "-o", "incoming/ready", "--quarantine", "./incoming/z/held")
        assert result.err.endswith("2 converted, 1 held, 0 failed\n")


def test_a_glob_keeps_the_path_below_its_fixed_part(run):
    write_all({"a.csv": LEGACY, "x/y/b.csv": LEGACY, "x/c.txt": LEGACY})
    write("other/[d].csv", LEGACY)
    assert run("convert", "incoming/**/*.csv", "-o", "ready", "other/[d].csv").code == 0
    assert files_in("ready") == dict.fromkeys(["a.csv", "x/y/b.csv", "[d].csv"], TEXT)


def test_one_archive_or_a_folder_as_output_makes_a_drop(run):
    assert run("convert", write("a.zip", zipped({"m": LEGACY})), "--unpack", "-o", "ready").code == 0
    assert run("convert", write("b", LEGACY), "-o", "ready").code == 0
    assert run("convert", write("c.gz", gzip.compress(LEGACY)), "--unpack", "-o", "ready/one").code == 0
    assert files_in("ready") == dict.fromkeys(["a.zip/m", "b", "one"], TEXT)


def test_the_second_of_two_inputs_with_one_output_fails(run):
    twice = tarred([("m", b"1"), ("./m", b"2"), ("m.gz", gzip.compress(b"3")), ("m/n", b"4")])
    write_all(
        {"a": b"first", "a.gz": gzip.compress(b"2"), "d/x": b"x", "d.gz": gzip.compress(b""), "t": twice}
    )
    write_all({"a": b"3", "b": b"b", "t/m": b"5"}, "more")
    result = run("convert", "incoming", "more", "-o", "ready", "--unpack", "--json")
    assert files_in("ready") == {"a": b"first", "d/x": b"x", "t/m": b"2", "b": b"b"}
    assert (result.code, [end for _, end in outcomes(result)].count("same_output")) == (3, 6)
    assert "ready/a, clashes with that of incoming/a." in result.out


def test_a_result_never_overwrites_a_held_file(run):
    write_all({"a": PICTURE, "a.json": PICTURE + b"2", "b": PICTURE, "b.json": b"{}"})
    run(*COMMAND)
    held = files_in("held")
    assert sorted(held) == ["a", "a.json", "a~1.json", "a~1.json.json", "b", "b.json"]
    assert held["a~1.json"] == PICTURE + b"2"
    assert json.loads(held["b.json"])["filename"] == "incoming/b"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["incoming", "-o", "incoming"], 2),
        (["incoming", "-o", "ready", "--quarantine", "incoming/."], 2),
        (["incoming", "-o", "ready", "--quarantine", "ready"], 2),
        (["incoming", "-o", "."], 3),
        (["incoming", "-o", "linked"], 3),
        (["incoming/*", "-o", "incoming"], 3),
        (["incoming/incoming/a", "incoming/a", "-o", "incoming"], 3),
        (["pointers", "-o", "incoming"], 3),
        (["incoming"], 2),
        (["incoming/a", "-", "-o", "ready"], 2),
        (["incoming/a", "incoming/a", "--in-place"], 2),
        (["incoming", "-o", ""], 2),
        (["incoming", "-o", "ready", "--jobs=0"], 2),
    ],
)
def test_sources_are_never_written_to(run, arguments, code):
    files = {"a": LEGACY, "incoming/a": LEGACY * 2}
    write_all(files)
    for link, target in {"linked/incoming": "../incoming", "pointers/a": "../incoming/a"}.items():
        Path(link).parent.mkdir()
        Path(link).symlink_to(target)
    assert (run("convert", *arguments).code, files_in("incoming")) == (code, files)


@pytest.mark.parametrize("source", ["empty", "empty/*.csv", "empty.zip"])
def test_finding_no_file_is_an_error(run, source):
    Path("empty/below").mkdir(parents=True)
    write("empty.zip", zipped({}))
    result = run("convert", source, "-o", "ready", "--unpack", "--json")
    assert (result.code, outcomes(result)) == (3, [(source, "no_files")])


def test_an_unreadable_or_unwritable_file_does_not_stop_the_rest(run):
    write_all({"b/x": LEGACY, "c": LEGACY})
    Path("incoming/a").symlink_to("nowhere")
    write("ready/b", b"in the way")
    ends = [end for _, end in outcomes(run(*COMMAND, "--json"))]
    assert (ends, files_in("held")) == (["unreadable", "unwritable", "ready/c"], {})


def test_a_name_that_is_not_utf8_is_kept_and_reported_as_valid_text(run):
    name = os.fsdecode(b"\x94\x84.csv")
    write_all({name: LEGACY, f"{name}.gz": gzip.compress(LEGACY)})
    first, second = (json.loads(line) for line in run(*COMMAND, "--json").out.splitlines())
    assert files_in("ready") == {name: TEXT}
    assert base64.b64decode(first["output_bytes"]) == b"ready/\x94\x84.csv"
    assert r"incoming/\x94\x84.csv." in second["error"]["detail"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has files with no name")
@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_leaves_only_whole_files_and_no_workers(spawn, jobs, number):
    write_all({f"{n}.csv": LEGACY * 500 for n in range(1000)})
    process = spawn(*COMMAND, "--jobs", jobs)
    wait_for(lambda: Path("ready/100.csv").exists())
    process.send_signal(number)
    assert process.communicate(timeout=30) == (b"", b"")  # a worker that lived on would keep the pipes open
    assert 0 < len(ready := files_in("ready")) < 1000
    assert set(ready.values()) == {TEXT * 500}


def test_a_reader_that_leaves_stops_the_workers_quietly(spawn):
    write_all({f"{n}.csv": LEGACY * 500 for n in range(1000)})
    process = spawn(*COMMAND, "--jobs=2", "--json")
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(30), process.stderr.read()) == (141, b"")


def test_a_drop_shows_its_progress_on_a_terminal(spawn):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    os.mkfifo("slow")
    process = spawn("convert", write("a", LEGACY), "slow", "-o", "ready", stderr=terminal)
    with Path("slow").open("wb") as slow:
        wait_for(lambda: slow.write(LEGACY * 3000) and select.select([screen], [], [], 0.2)[0])
    assert process.wait() == 0
    os.close(terminal)
    shown = os.read(screen, 65536)
    os.close(screen)
    assert b"B/s" in shown
    assert shown.endswith(b"2 converted, 0 held, 0 failed\r\n")


@pytest.mark.parametrize(
    ("module", "arguments", "extra"),
    [
        ("s3fs", ["convert", "s3://bucket/in", "-o", "ready"], "s3"),
        ("fsspec", ["convert", ".", "-o", "s3://bucket/out"], "s3"),
        ("fsspec", ["detect", "gs://bucket/in"], "gcs"),
        ("distributed", ["detect", ".", "--scheduler", "tcp://127.0.0.1:1"], "dask"),
    ],
)
def test_a_missing_extra_is_named(module, arguments, extra):
    code = f"import sys; sys.modules[{module!r}] = None; import bytetell.__main__"
    process = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert (process.returncode, f"bytetell[{extra}]" in process.stderr) == (2, True)
