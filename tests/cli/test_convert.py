import os
import resource
import signal
import stat
from pathlib import Path

import pytest

TEXT = "Zażółć gęślą jaźń, a pchnąć w tę łódź jeża lub ośm skrzyń fig.\r\n"
LEGACY = TEXT.encode("cp1250")


@pytest.fixture(autouse=True)
def legacy_file(in_empty_folder):
    Path("in").write_bytes(LEGACY)


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_the_text_goes_to_standard_output_and_the_report_does_not(run):
    result = run("convert", "in")
    assert (result.code, result.out) == (0, TEXT)
    assert result.err.startswith("in: converted from windows-1250")


def test_a_pipe_is_converted(spawn):
    assert spawn("convert", "-").communicate(LEGACY)[0] == TEXT.encode()


def test_a_new_file_has_the_usual_permissions(run):
    assert run("convert", "in", "-o", "out").code == 0
    assert folder() == {"in": LEGACY, "out": TEXT.encode()}
    assert Path("out").stat().st_mode == Path("in").stat().st_mode


@pytest.mark.parametrize("output", ["in", "./in", "soft", "hard"])
def test_the_input_is_never_replaced_unasked(run, output):
    Path("soft").symlink_to("in")
    Path("hard").hardlink_to("in")
    result = run("convert", "in", "-o", output)
    assert (result.code, Path(output).read_bytes()) == (2, LEGACY)
    assert "--in-place" in result.err


def test_the_input_is_not_appended_to(spawn):
    with Path("in").open("ab") as same:
        assert spawn("convert", "in", stdout=same).wait() == 2
    assert folder() == {"in": LEGACY}


def test_in_place_keeps_permissions_and_links(run):
    Path("in").chmod(0o640)
    Path("soft").symlink_to("in")
    assert run("convert", "--in-place", "soft").code == 0
    assert folder() == {"in": TEXT.encode(), "soft": TEXT.encode()}
    assert stat.S_IMODE(Path("in").stat().st_mode) == 0o640


@pytest.mark.parametrize("arguments", [["-"], ["in", "--unpack"], ["in", "-o", "out"]])
def test_in_place_needs_one_plain_file(run, arguments):
    assert run("convert", "--in-place", *arguments).code == 2
    assert folder() == {"in": LEGACY}


def test_a_refusal_leaves_the_old_output(run):
    Path("out").write_bytes(b"old")
    result = run("convert", "in", "-o", "out", "--encoding=utf-8")
    assert (result.code, folder()) == (1, {"in": LEGACY, "out": b"old"})
    assert "offset 2, on line 1" in result.err


@pytest.mark.parametrize(
    ("errors", "report"), [("repair", "repaired as windows-1250"), ("replace", "U+FFFD")]
)
def test_changed_bytes_are_reported(run, errors, report):
    Path("in").write_bytes(TEXT.encode() * 20 + "Świętokrzyska\n".encode("cp1250"))
    assert f"{report}: 2\n" in run("convert", "in", "--errors", errors).err


@pytest.mark.parametrize(
    ("arguments", "name"), [(["missing"], "missing"), (["in", "-o", "no/out"], "no/out")]
)
def test_a_missing_path_is_named(run, arguments, name):
    result = run("convert", *arguments)
    assert (result.code, result.err) == (3, f"bytetell: {name}: No such file or directory.\n")


def test_a_pipe_as_output_is_written_and_not_replaced(run):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert run("convert", "in", "-o", "pipe").code == 0
    assert os.read(reader, 1000) == TEXT.encode()
    os.close(reader)


def test_a_full_disk_leaves_the_input_whole(spawn):
    Path("in").write_bytes(LEGACY * 2000)
    process = spawn(
        "convert",
        "--in-place",
        "in",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert process.communicate()[1] == b"bytetell: in: File too large.\n"
    assert (process.returncode, folder()) == (3, {"in": LEGACY * 2000})


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_draft(spawn, number):
    process = spawn(
        "convert", "-", "-o", "out", preexec_fn=lambda: signal.signal(number, signal.default_int_handler)
    )
    process.stdin.write(LEGACY * 10_000)  # more than a pipe holds, so the command is reading by now
    process.send_signal(number)
    assert process.communicate()[1] == b""
    assert (process.returncode, folder()) == (128 + number, {"in": LEGACY})


@pytest.mark.parametrize("output", ["ready/", ""])
def test_an_output_that_names_no_file_is_refused(run, output):
    assert (run("convert", "in", "-o", output).code, folder()) == (2, {"in": LEGACY})


def test_a_pipe_cannot_be_converted_in_place(spawn):
    process = spawn("convert", "--in-place", "/dev/stdin")
    assert b"regular file" in process.communicate(LEGACY, timeout=30)[1]
    assert process.returncode == 2


def test_standard_output_by_its_path_is_not_replaced(spawn):
    Path("out").write_bytes(b"old\n")
    with Path("out").open("ab") as out:
        assert spawn("convert", "in", "-o", "/dev/stdout", stdout=out).wait() == 0
    assert Path("out").read_bytes() == b"old\n" + TEXT.encode()


@pytest.mark.parametrize(
    ("closed", "arguments", "code", "said"),
    [
        (0, ["convert", "-", "-o", "out"], 3, b"bytetell: -: Bad file descriptor.\n"),
        (0, ["detect", "-"], 3, b"bytetell: -: Bad file descriptor.\n"),
        (1, ["convert", "in"], 3, b"bytetell: standard output: Bad file descriptor.\n"),
        (1, ["detect", "--json", "in"], 3, b"bytetell: standard output: Bad file descriptor.\n"),
        (2, ["convert", "in", "-o", "out"], 0, b""),
    ],
)
def test_a_closed_stream_is_named_if_it_is_needed(spawn, closed, arguments, code, said):
    process = spawn(*arguments, preexec_fn=lambda: os.close(closed))
    assert (process.communicate()[1], process.returncode) == (said, code)


def test_records_become_lines(run):
    Path("in").write_bytes("0001 SMITH  0002 JONES  ".encode("cp037"))
    assert run("convert", "in", "--record-length", "12").out == "0001 SMITH  \n0002 JONES  \n"
    refused = run("convert", "in", "--record-length", "7")
    assert (refused.code, refused.out) == (1, "")
