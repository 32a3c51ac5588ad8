"""Asks real decoders what they make of some bytes. The generator and the tests both use this."""

import ctypes
import json
import os
import platform
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

Jobs = Sequence[tuple[str, bytes]]  # each an encoding's name in that runtime, and the bytes to decode
Texts = list[str | None]  # None where the runtime refuses the bytes
Table = dict[bytes, str]  # the text of each code

BYTES = [bytes([byte]) for byte in range(256)]

_IN_BROWSER = """jobs => JSON.stringify(JSON.parse(jobs).map(([name, hex]) => {
  const data = Uint8Array.from(hex.match(/../g), pair => parseInt(pair, 16));
  try {
    return new TextDecoder(name, {fatal: true}).decode(data);
  } catch {
    return null;
  }
}))"""

_IN_POSTGRESQL = """
CREATE TABLE jobs (place serial, name name, hex text);
COPY jobs (name, hex) FROM '{folder}/jobs' (DELIMITER ' ');
CREATE FUNCTION try(name name, hex text) RETURNS text LANGUAGE plpgsql AS $$ BEGIN \
RETURN encode(convert(decode(hex, 'hex'), name, 'UTF8'), 'hex'); \
EXCEPTION WHEN data_exception THEN RETURN '-'; END $$;
COPY (SELECT try(name, hex) FROM jobs ORDER BY place) TO '{folder}/texts';
"""


class NotInstalledError(Exception):
    """This machine lacks the runtime."""


def _program(*names: str) -> str:
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    raise NotInstalledError(f"{names[0]} is not installed")


def _as_lines(jobs: Jobs) -> str:
    return "".join(f"{name} {data.hex()}\n" for name, data in jobs)


def _from_lines(lines: str) -> Texts:
    return [
        None if line == "-" else bytes.fromhex(line).decode(errors="replace") for line in lines.splitlines()
    ]


def python(jobs: Jobs) -> Texts:
    def read(name: str, data: bytes) -> str | None:
        try:
            return data.decode(name)
        except UnicodeDecodeError:
            return None

    return [read(name, data) for name, data in jobs]


def iconv(jobs: Jobs) -> Texts:
    """glibc's, called directly: a process for each code would take hours."""
    if platform.libc_ver()[0] != "glibc":
        raise NotInstalledError("the iconv names are glibc's, and this system has another C library")
    libc = ctypes.CDLL(None)
    libc.iconv_open.restype = ctypes.c_void_p
    names = {name for name, _ in jobs}
    converters = {name: ctypes.c_void_p(libc.iconv_open(b"UTF-8", name.encode())) for name in names}
    if unknown := [name for name in names if converters[name].value == ctypes.c_void_p(-1).value]:
        raise LookupError(f"iconv does not know {unknown}")
    output = ctypes.create_string_buffer(16 + 4 * max(len(data) for _, data in jobs))

    def read(name: str, data: bytes) -> str | None:
        room = ctypes.c_size_t(len(output))
        source = ctypes.byref(ctypes.c_char_p(data)), ctypes.byref(ctypes.c_size_t(len(data)))
        target = ctypes.byref(ctypes.c_void_p(ctypes.addressof(output))), ctypes.byref(room)
        refused = libc.iconv(converters[name], *source, *target) < 0
        libc.iconv(converters[name], None, None, *target)  # writes out a letter that waits for an accent
        return (
            None if refused else ctypes.string_at(output, len(output) - room.value).decode(errors="replace")
        )

    texts = [read(name, data) for name, data in jobs]
    for converter in converters.values():
        libc.iconv_close(converter)
    return texts


def java(jobs: Jobs) -> Texts:
    _program("javac")  # running a source file needs the compiler
    command = [_program("java"), str(Path(__file__).with_name("Decode.java"))]
    return _from_lines(subprocess.check_output(command, input=_as_lines(jobs), text=True))


def whatwg(jobs: Jobs) -> Texts:
    """Chromium's TextDecoder."""
    from playwright.sync_api import sync_playwright

    program = _program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        answer = browser.new_page().evaluate(
            _IN_BROWSER, json.dumps([(name, data.hex()) for name, data in jobs])
        )
    return list(json.loads(answer))


def postgresql(jobs: Jobs) -> Texts:
    """A new database in single-user mode, which opens no socket."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/postgres")))
    server = Path(_program("postgres", *debian)).resolve()
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        Path(folder, "jobs").write_text(_as_lines(jobs))
        run = partial(subprocess.run, text=True, capture_output=True, check=True, cwd=folder, user=user)
        run([server.with_name("initdb"), "--no-sync", "--no-locale", "--encoding=UTF8", "data"])
        run([server, "--single", "-F", "-D", "data", "postgres"], input=_IN_POSTGRESQL.format(folder=folder))
        return _from_lines(Path(folder, "texts").read_text())


def read(runtime: Callable[[Jobs], Texts], name: str, codes: Iterable[bytes]) -> Table:
    """The codes that this runtime accepts."""
    jobs = [(name, code) for code in codes]
    return {code: text for (_, code), text in zip(jobs, runtime(jobs), strict=True) if text}


# By the field of `Names` that each one takes.
RUNTIMES: dict[str, Callable[[Jobs], Texts]] = {
    runtime.__name__: runtime for runtime in (python, iconv, java, whatwg, postgresql)
}
