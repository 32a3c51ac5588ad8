import base64
import gzip
import json
import os
import pty
import re
import resource
import select
import termios
from importlib.metadata import version
from pathlib import Path

import pytest
import requests

from bytetell.kernel import COMPILED
from bytetell.options import CONVERT_OPTIONS
from tests.drops import write
from tests.packing import tarred, zipped

POLISH = "Zażółć gęślą jaźń, a pchnąć w tę łódź jeża lub ośm skrzyń fig.\n".encode("cp1250")
LATE = b"1001,Smith,12.50\n" * 5000 + POLISH
UNSURE = b"x\xe8\n"


def records(result):
    return [json.loads(line) for line in result.out.splitlines()]


def test_a_line_for_each_file(run):
    files = write("a.csv", POLISH), write("b.gz", gzip.compress(POLISH)), write("c", b""), write("d", LATE)
    result = run("detect", *files)
    legacy, binary, empty, long = result.out.splitlines()
    assert legacy.startswith("a.csv: windows-1250 (confidence ")
    assert "a guess" in legacy
    assert (binary, empty) == ("b.gz: binary (gzip)", "c: empty")
    assert "first 64 KB only" in long
    assert (result.code, result.err) == (0, "")


@pytest.mark.parametrize("explain", [[], ["--explain"]])
def test_json_has_the_verdict_that_the_service_gives(run, server, explain):
    (record,) = records(run("detect", "--json", *explain, write("a.csv", POLISH)))
    answer = requests.post(f"{server.url}/v1/detect", data=POLISH, params={"explain": bool(explain)})
    assert record == {"filename": "a.csv", "verdict": answer.json(), "error": None}


def test_a_folder_is_searched_in_order_without_loops_or_pipes(run):
    for name in ["d/z", "d/sub/a", "d/.hidden", "d/.git/index"]:
        write(name, POLISH)
    os.mkfifo("d/pipe")
    Path("d/loop").symlink_to("..")
    Path("d/link").symlink_to("z")
    names = [record["filename"] for record in records(run("detect", "--json", "d"))]
    assert names == ["d/.hidden", "d/link", "d/sub/a", "d/z"]


def test_a_bad_file_does_not_stop_the_rest(run):
    write("d/cut.gz", gzip.compress(POLISH)[:-4])
    write("d/good.gz", gzip.compress(POLISH))
    Path("d/dangling").symlink_to("nowhere")
    result = run("detect", "--json", "--unpack", "missing", "d")
    codes = [record["error"] and record["error"]["code"] for record in records(result)]
    assert (result.code, codes) == (3, ["unreadable", "broken_archive", "unreadable", None])
    result = run("detect", "missing", "d/good.gz")
    assert (result.code, result.out) == (3, "d/good.gz: binary (gzip)\n")
    assert result.err == "bytetell: missing: No such file or directory.\n"


@pytest.mark.parametrize("flag", ["--full", "--min-confidence=0", "--min-confidence=0.5"])
def test_full_and_the_gate_read_everything(run, flag):
    result = run("detect", flag, write("a", LATE))
    assert (result.code, result.out.split()[1]) == (0, "windows-1250")
    assert "sample_misleading" in result.out


@pytest.mark.parametrize(("data", "code"), [(UNSURE, "low_confidence"), (gzip.compress(b""), "not_text")])
def test_the_gate_fails_with_the_verdict_and_the_cause(run, data, code):
    result = run("detect", "--json", "--min-confidence=0.99", write("a", data), write("b", b"plain\n"))
    failed, passed = records(result)
    assert (result.code, failed["error"]["code"], passed["error"]) == (1, code, None)
    assert failed["verdict"]["sample"]["bytes"] == len(data)


def test_an_unreadable_file_outranks_a_refused_one(run):
    assert run("detect", "--min-confidence=0.99", "missing", write("a", UNSURE)).code == 3


def test_lists_may_be_joined_or_repeated(run):
    flags = ["--include=koi8-r,cp437", "--include=cp1251", "--exclude=CP437", "--exclude=KOI8R"]
    assert run("detect", *flags, write("a", "Привет, мир".encode("cp1251"))).out.split()[1] == "windows-1251"


@pytest.mark.parametrize(
    "flag",
    [
        "--fallback=klingon",
        "--language=polish",
        "--min-confidence=95",
        "--fail-on=harm",
        "--filename-encoding=elvish",
    ],
)
def test_a_bad_option_is_wrong_usage(run, flag):
    result = run("detect", flag, "missing")
    assert (result.code, result.out) == (2, "")
    assert flag.partition("=")[2] in result.err


def test_explain_shows_reasons_and_rival_readings(run):
    out = run("detect", "--explain", write("a", POLISH)).out
    assert "\n  reason" in out
    assert "line 1: Zażółć gęślą" in out
    assert "BF=ż" in out
    assert run("detect", "--explain", write("b", UNSURE)).out.count("\n  as ") > 1


def test_names_and_text_cannot_drive_the_terminal(run):
    name = write("a\x1b[2J\n\udce9", b"\x1b[31m" + POLISH)
    out = run("detect", "--explain", name).out
    assert out.startswith("a\\x1b[2J\\n\\udce9: ")
    assert "\x1b" not in out


def test_every_line_of_json_is_valid_text(run):
    names = [b"\x94\x84\x8f\xe3.csv", "a\x85\u2028\x7fü".encode()]
    result = run("detect", "--json", *(write(os.fsdecode(name), POLISH) for name in names))
    odd, valid = records(result)
    assert (odd["filename"], base64.b64decode(odd["filename_bytes"])) == (r"\x94\x84\x8f\xe3.csv", names[0])
    assert (valid["filename"].encode(), "filename_bytes" in valid) == (names[1], False)
    assert "\x7f" not in result.out


def test_fail_on_reads_everything_and_refuses_a_note(run):
    damaged = "Köln\n".encode() * 20_000 + b"\xff\n"
    files = write("a", damaged), write("b", POLISH), write("c", gzip.compress(b""))
    result = run("detect", "--json", "--fail-on=damage", *files)
    assert [record["error"] and record["error"]["code"] for record in records(result)] == [
        "has_note",
        None,
        None,
    ]
    assert (result.code, records(result)[0]["verdict"]["encoding"]) == (1, "UTF-8")
    assert run("detect", "--fail-on=eof_mark", "--fail-on=inner_bom,nul_runs", "a").code == 0


def test_unpack_opens_archives_also_from_a_pipe(run, spawn):
    archive = gzip.compress(tarred({"a.csv": POLISH, "in.zip": zipped({b"\x94.gz": gzip.compress(POLISH)})}))
    result = run("detect", "--json", "--unpack", "--filename-encoding=cp850", write("d/x.tgz", archive))
    assert [(record["filename"], record["verdict"]["encoding"]) for record in records(result)] == [
        ("d/x.tgz/a.csv", "windows-1250"),
        ("d/x.tgz/in.zip/ö.gz", "windows-1250"),
    ]
    assert spawn("detect", "--unpack", "-").communicate(archive)[0].startswith(b"-/a.csv: windows-1250")


def test_jobs_give_the_same_lines(run, spawn):
    for number in range(30):
        write(f"d/{number}.csv", POLISH * number)
    assert spawn("detect", "d/*.csv", "--jobs=2").communicate()[0].decode() == run("detect", "d").out


def test_the_version_tells_of_the_kernel(run):
    assert run("--version").out == f"bytetell {version('bytetell')} ({'' if COMPILED else 'un'}compiled)\n"


def test_every_option_has_a_flag_and_the_help_suits_any_terminal(spawn):
    process = spawn("convert", "--help", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    flags = set(re.findall(r"--([\w-]+)", process.communicate()[0].decode()))
    assert flags > {name.replace("_", "-") for name in CONVERT_OPTIONS} - {"scan"}


def test_one_small_file_loads_nothing_that_it_does_not_need(spawn):
    process = spawn("detect", write("a", POLISH), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in process.communicate()[1].decode().splitlines()}
    assert "bytetell.detector" in loaded
    assert not loaded & {"tqdm", "importlib.metadata", "fsspec", "sqlite3", "concurrent.futures", "tempfile"}
    assert not loaded & {"bytetell.conversion", "bytetell.files.compression", "bytetell.files.archives"}


def test_standard_input_and_an_ascii_terminal(spawn):
    process = spawn("detect", "--explain", "-", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    out, err = process.communicate(POLISH)
    assert out.startswith(b"-: windows-1250")
    assert b"Za\\u017c" in out
    assert (process.returncode, err) == (0, b"")


def test_a_reader_that_leaves_causes_no_traceback(spawn):
    process = spawn("detect", "-")
    process.stdout.close()
    _, err = process.communicate(POLISH)
    assert (process.returncode, err) == (141, b"")


@pytest.mark.parametrize("command", ["detect", "convert"])
def test_output_to_a_full_disk_is_one_message(spawn, command):
    with Path("out").open("wb") as out:
        process = spawn(
            command, "-", stdout=out, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        )
    assert process.communicate(POLISH)[1] == b"bytetell: standard output: File too large.\n"
    assert process.returncode == 3


def test_long_work_shows_progress_on_a_terminal(spawn):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    process = spawn("detect", "--full", "-", stderr=terminal)
    for _ in range(300):
        process.stdin.write(LATE)
        if select.select([screen], [], [], 0.1)[0]:
            break
    out, _ = process.communicate()
    os.close(terminal)
    assert b"B/s" in os.read(screen, 4096)
    assert out.startswith(b"-: windows-1250")
    os.close(screen)


def test_a_bad_setting_stops_serve_with_its_name(spawn):
    process = spawn("serve", env=os.environ | {"BYTETELL_WORKERS": "many"})
    _, err = process.communicate(timeout=60)
    assert process.returncode == 2
    assert b"BYTETELL_WORKERS" in err
    assert b"Traceback" not in err


def test_flags_may_stand_between_paths(run):
    result = run("detect", write("a", POLISH), "--json", write("b", POLISH), "--full", write("c", b""))
    assert [record["filename"] for record in records(result)] == ["a", "b", "c"]
    mistyped = run("detect", "a", "--jsno", "b")
    assert (mistyped.code, mistyped.out) == (2, "")
    assert "bytetell detect: error: unrecognized arguments: --jsno" in mistyped.err


def test_an_empty_path_is_a_missing_file(run):
    assert run("detect", "").err == "bytetell: : No such file or directory.\n"
