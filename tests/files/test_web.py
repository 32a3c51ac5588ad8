"""Inputs behind `http://`, from servers that give no sizes, no ranges or no file."""

import gzip
from pathlib import Path

import pytest

import bytetell
from tests.drops import GERMAN, PICTURE, files_in
from tests.packing import zipped

LEGACY = GERMAN.encode("cp1252")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def chunked(body, end=b"0\r\n\r\n"):
    def handle(request):
        head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n"
        request.wfile.write(b"%b%x\r\n%b\r\n%b" % (head, len(body), body, end))

    return handle


def drop(url):
    return bytetell.convert_many(url, "ready", quarantine="held")


@pytest.mark.parametrize("status", [403, 404, 429, 500])
def test_the_servers_refusal_is_named(origin, status):
    (result,) = drop(f"{origin.answer(status)}?key=secret")
    assert (result.status, result.error.code) == ("failed", "unreadable")
    assert ("No such file" if status == 404 else f"answered {status}") in result.error.detail
    assert "secret" not in result.error.detail


def test_a_large_file_from_a_server_without_ranges(origin):
    drop(origin.answer(200, LEGACY * 100_000))
    assert files_in("ready") == {"file": GERMAN.encode() * 100_000}


def test_a_chunked_answer_is_held_or_unpacked(origin):
    drop(origin.route(chunked(PICTURE)))
    drop(origin.route(chunked(zipped({"m": LEGACY}))))
    assert (Path("held/file").read_bytes(), files_in("ready")) == (PICTURE, {"file/m": GERMAN.encode()})


def test_an_answer_that_is_packed_for_the_way_is_read_whole(origin):
    drop(origin.answer(200, gzip.compress(LEGACY * 5000), {"Content-Encoding": "gzip"}))
    assert files_in("ready") == {"file": GERMAN.encode() * 5000}


def test_an_answer_that_breaks_off_is_not_converted(origin):
    urls = origin.route(chunked(LEGACY, end=b"")), origin.answer(200, LEGACY, {"Content-Length": 10**6})
    assert [(each.status, each.error.code) for url in urls for each in drop(url)] == [
        ("failed", "unreadable")
    ] * 2
    assert files_in(".") == {}
