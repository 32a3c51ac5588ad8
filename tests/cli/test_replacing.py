"""Replacing a file, which may be the only copy, loses nothing."""

import json
import os
import stat
import struct
import sys
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.drops import GERMAN, RUSSIAN, files_in, write

LEGACY, TEXT = GERMAN.encode("cp1252"), GERMAN.encode()
ACL = "system.posix_acl_access"
# As `chmod 600; setfacl -m u:12345:rw` leaves it: the owner, that user, the group, the mask, the others.
ENTRIES = [(1, 6, -1), (2, 6, 12345), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
ONE_MORE_USER = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in ENTRIES)
OWNER, MEMBER, GROUP = 12345, 12346, 12347

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these use Linux's attributes and leases")


def attributes(name):
    return {attribute: os.getxattr(name, attribute) for attribute in os.listxattr(name)}


def set_attribute(name, attribute, value):
    try:
        os.setxattr(name, attribute, value)
    except OSError as problem:
        pytest.skip(f"the temporary folder has no {attribute}: {problem}")


@pytest.fixture
def as_member(run, monkeypatch):
    """Acts as another user, in a folder that all may write to."""
    if os.geteuid():
        pytest.skip("only root can act as other users")
    run(
        "convert", "--in-place", write("first", LEGACY)
    )  # imports what the other user might not be able to read

    @contextmanager
    def acting(*groups):
        own = os.getgroups(), os.getegid()
        os.setgroups(groups)
        os.setegid(MEMBER)
        os.seteuid(MEMBER)
        try:
            yield
        finally:
            os.seteuid(0)
            os.setegid(own[1])
            os.setgroups(own[0])

    with tempfile.TemporaryDirectory() as shared:
        Path(shared).chmod(0o777)
        monkeypatch.chdir(shared)
        os.chown(write("f", LEGACY), OWNER, GROUP)
        yield acting


def test_rows_appended_meanwhile_are_not_lost(spawn):
    write("f", LEGACY * 30_000)
    process, rows = spawn("convert", "--in-place", "f"), []

    def append():
        while process.poll() is None:
            rows.append(b"%d\n" % len(rows))
            with Path("f").open("ab") as file:
                file.write(rows[-1])

    appender = threading.Thread(target=append)
    appender.start()
    appender.join()
    assert files_in(".") == {"f": LEGACY * 30_000 + b"".join(rows)}
    assert process.returncode == 1


def test_a_file_that_a_quiet_writer_holds_open_is_refused(run):
    with Path(write("f", LEGACY)).open("ab"):
        result = run("convert", "--in-place", "f")
    assert (result.code, files_in(".")) == (1, {"f": LEGACY})
    assert "open for writing" in result.err


@pytest.mark.parametrize("arguments", [["--in-place", "f"], ["in", "-o", "f"], ["folder", "-o", "."]])
def test_the_acl_and_attributes_are_kept(run, arguments):
    for name in ("f", "in", "folder/f"):
        write(name, LEGACY)
    set_attribute("f", ACL, ONE_MORE_USER)
    set_attribute("f", "user.origin", b"sftp")
    before = attributes("f"), Path("f").stat().st_mode
    assert (run("convert", *arguments).code, Path("f").read_bytes()) == (0, TEXT)
    assert (attributes("f"), Path("f").stat().st_mode) == before


def test_the_folders_default_acl_is_not_gained(run):
    write("f", LEGACY)
    set_attribute(".", "system.posix_acl_default", ONE_MORE_USER)
    assert (run("convert", "--in-place", "f").code, ACL in attributes("f")) == (0, False)


def test_another_member_keeps_the_group(run, as_member):
    Path("f").chmod(0o660)
    with as_member(GROUP):
        assert run("convert", "--in-place", "f").code == 0
    status = Path("f").stat()
    assert (status.st_gid, stat.S_IMODE(status.st_mode), files_in(".")) == (GROUP, 0o660, {"f": TEXT})


@pytest.mark.parametrize(("mode", "cause"), [(0o666, "cannot keep its group"), (0o644, "Permission denied")])
def test_what_cannot_be_kept_or_written_is_refused(run, as_member, mode, cause):
    Path("f").chmod(mode)
    with as_member():
        result = run("convert", "--in-place", "f")
    assert (result.code, files_in("."), cause in result.err) == (3, {"f": LEGACY}, True)


def test_splitting_a_hard_link_is_told(run):
    Path("other").hardlink_to(write("f", LEGACY))
    assert "hard link" in run("convert", "--in-place", "f").err
    assert files_in(".") == {"f": TEXT, "other": LEGACY}


@pytest.mark.parametrize(
    ("text", "codec"),
    [("Müller", "cp1252"), (RUSSIAN, "cp1251"), ("Miller 12\n", "utf-16-le"), ("Miller", "cp037")],
)
def test_a_retry_with_the_same_encoding_is_refused(run, text, codec):
    command = "convert", "--in-place", "--encoding", codec, write("f", text.encode(codec))
    assert [run(*command).code, run(*command).code] == [0, 1]
    assert files_in(".") == {"f": text.encode()}


@pytest.mark.parametrize(
    ("data", "flags"), [(TEXT, []), (TEXT, ["--encoding=utf8"]), (b"a", ["--encoding=cp1252"]), (b"", [])]
)
def test_a_file_that_needs_no_change_is_untouched(run, data, flags):
    os.utime(write("f", data), (10**9, 10**9))
    before = Path("f").stat()
    assert run("convert", "--in-place", "f", *flags).code == 0
    after = Path("f").stat()
    assert (after.st_ino, after.st_mtime_ns, after.st_ctime_ns) == (before.st_ino, 10**18, before.st_ctime_ns)


@pytest.mark.parametrize(
    ("end", "flags", "converted"),
    [(LEGACY, [], TEXT), (b"\r", ["--line-endings=lf"], b"\n"), (b"\r", ["--line-endings=crlf"], b"\r\n")],
)
def test_a_change_after_a_long_unchanged_start_is_made(run, end, flags, converted):
    start = b"1001,Smith,12.50 " * 40_000
    assert run("convert", "--in-place", write("f", start + end), *flags).code == 0
    assert files_in(".") == {"f": start + converted}


@pytest.mark.parametrize("output", ["/dev/fd/{}", "/proc/self/fd/{}", "link"])
def test_an_open_descriptor_is_appended_to(spawn, output):
    with Path(write("log", b"old\n")).open("ab") as log:
        Path("link").symlink_to(f"/dev/fd/{log.fileno()}")
        process = spawn(
            "convert", write("f", LEGACY), "-o", output.format(log.fileno()), pass_fds=[log.fileno()]
        )
    assert (process.wait(), Path("log").read_bytes()) == (0, b"old\n" + TEXT)


def test_a_descriptor_that_is_not_open_is_not_taken_for_the_input(spawn):
    assert spawn("convert", write("f", LEGACY), "-o", "/dev/fd/3").wait() == 3
    assert files_in(".") == {"f": LEGACY}


def test_a_named_pipe_is_refused_without_waiting(spawn):
    os.mkfifo("pipe")
    assert spawn("convert", "--in-place", "pipe").wait(30) == 2


def test_one_file_can_have_its_result_as_json(run):
    result = json.loads(run("convert", write("f", LEGACY), "-o", "out", "--json").out)
    assert (result["status"], result["output"], result["verdict"]["encoding"]) == (
        "converted",
        "out",
        "windows-1252",
    )
    assert run("convert", "f", "--json").code == 2


@pytest.mark.parametrize(
    ("data", "flags", "code"),
    [
        (TEXT.decode("cp1252").encode(), ["--fail-on=damage"], "has_note"),
        (LEGACY * 20 + RUSSIAN.encode("cp1251") * 20, [], "mixed_encodings"),
    ],
    ids=["garbled", "mixed"],
)
def test_damage_is_a_refusal(run, data, flags, code):
    result = run("convert", "--in-place", "--json", write("f", data), *flags)
    assert (result.code, json.loads(result.out)["error"]["code"], files_in(".")) == (1, code, {"f": data})
