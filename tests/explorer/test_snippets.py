"""The snippets run as they are copied, in each real runtime."""

import gzip
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.explorer.driving import APPENDED, GARBLED, GERMAN, JAPANESE, MIXED, RUSSIAN, drop, snippet
from tests.packing import zipped

NAME = '-it\'s "$(a)".csv'
TABS = 'name\t"a,b,c"\tname\r\nMüller\tKöln, Düren, Jülich\t1\r\n'
COMMAS = "name, first;town\r\nMüller, Jürgen;Köln\r\n"
CASES = {
    "plain": (RUSSIAN.encode("cp1251"), RUSSIAN, ";"),
    "refuted mark": (b"\xef\xbb\xbf" + RUSSIAN.encode("cp1251"), RUSSIAN, ";"),
    "two marks": (b"\xef\xbb\xbf" * 2 + TABS.encode(), TABS, "\t"),
    "UTF-16": (b"\xff\xfe" + JAPANESE.encode("utf-16-le"), JAPANESE, ","),
    "mixed": (MIXED, GERMAN + APPENDED, ";"),
    "separator line": (f"sep=;\r\n{COMMAS}".encode("cp1252"), f"sep=;\r\n{COMMAS}", ";"),
    "padded": (RUSSIAN.encode("cp1251") + b"\x1a\0\0", RUSSIAN, ";"),
    "mostly padding": (f"sep=;\r\n{RUSSIAN}\x1a".encode("cp1251") + bytes(999), f"sep=;\r\n{RUSSIAN}", ";"),
    "packed and garbled": (gzip.compress(GARBLED.encode()), GERMAN, ";"),
}


@pytest.fixture(params=CASES.values(), ids=CASES)
def expected(request, page, tmp_path, monkeypatch):
    """The text and the rows of a file that the page has examined, and that is in the working folder."""
    data, text, separator = request.param
    (tmp_path / NAME).write_bytes(data)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    drop(page, NAME, data)
    return text, [line.split(separator) for line in text.removeprefix("sep=;\r\n").splitlines()[1:]]


def run(*command, script=None):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    return subprocess.run(command, input=script, stdout=subprocess.PIPE, check=True).stdout.decode()


def test_python_pandas_and_the_shell(page, expected):
    text, rows = expected
    page.get_by_role("button", name="Copy the Python code").click()
    page.get_by_text("Copied").wait_for()
    python, pandas = {}, {}
    exec(page.evaluate("navigator.clipboard.readText()"), python)
    exec(snippet(page, "pandas"), pandas)
    assert (python["text"], pandas["table"].astype(str).values.tolist()) == (text, rows)
    assert run("sh", "-c", snippet(page, "Shell")) == text


def test_java(page, expected):
    Path("Read.java").write_text(snippet(page, "Java"), "utf-8")
    assert run("java", "Read.java") == expected[0]


def test_postgresql(page, expected, postgresql):
    """psql runs as the test's own user, who can read the file and run bytetell."""
    psql = ("psql", "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1", "--field-separator=¦")
    asking = b"SHOW unix_socket_directories; SELECT current_user;"
    host, user = postgresql(*psql, script=asking).decode().split()
    script = f"BEGIN;\n{snippet(page, 'PostgreSQL')}\nSELECT * FROM my_table; ROLLBACK;"
    table = run(*psql, f"--host={host}", f"--username={user}", "postgres", script=script.encode())
    assert [line.split("¦") for line in table.splitlines()] == expected[1]


def test_a_member_is_read_from_its_archive(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("drop.zip").write_bytes(archive := zipped({NAME: MIXED}))
    drop(page, "drop.zip", archive, None)
    page.get_by_role("button", name=NAME).click()
    exec(snippet(page, "Python"), python := {})
    assert python["text"] == GERMAN + APPENDED


def test_a_rival_reading_has_its_own_snippets(page):
    drop(page, "prices.csv", RUSSIAN.encode("cp1251"), "windows-1251")
    assert 'encoding="cp1251"' in snippet(page, "Python")
    page.locator("#snippets select").select_option("windows-1252")
    assert 'encoding="cp1252"' in snippet(page, "Python")
