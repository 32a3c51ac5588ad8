import array
import dataclasses
import gzip
import io
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import bytetell
from bytetell.files.content import judge
from bytetell.options import Options

RUSSIAN = "Съешь ещё этих мягких французских булок, да выпей же чаю.\n"
LEGACY = RUSSIAN.encode("cp1251")
LATE = b"1001,Smith,12.50\n" * 20_000 + LEGACY


def test_importing_loads_no_web_server():
    code = "import sys, bytetell; bytetell.detect(b'caf\\xe9'); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "bytetell.detector" in loaded
    assert not loaded & {"flask", "gevent", "gunicorn", "urllib3"}


def test_a_verdict_is_frozen_and_can_cross_processes():
    verdict = bytetell.detect(LEGACY)
    assert isinstance(verdict, bytetell.Verdict)
    assert pickle.loads(pickle.dumps(verdict)) == verdict
    with pytest.raises(dataclasses.FrozenInstanceError):
        verdict.encoding = "UTF-8"


@pytest.mark.parametrize("wrap", [bytearray, memoryview, lambda data: array.array("H", data)])
def test_detect_takes_any_buffer(wrap):
    assert bytetell.detect(wrap(LEGACY * 2)) == bytetell.detect(LEGACY * 2)


def test_detect_reads_a_sample_unless_asked_for_all():
    assert bytetell.detect(LATE).sample.bytes == 65536
    assert bytetell.detect(LATE) == bytetell.detect(LATE, scan="sample")
    assert bytetell.detect(LATE, scan="full").encoding == "windows-1251"


@pytest.mark.parametrize(
    "source",
    [io.BytesIO, bytes, lambda data: data.splitlines(True), lambda data: [b"", bytearray(data), b""]],
)
def test_detect_stream_reads_all_of_a_file_or_of_chunks(source):
    verdict = bytetell.detect_stream(source(LATE))
    assert (verdict.encoding, verdict.sample.bytes, verdict.text.lines) == ("windows-1251", len(LATE), 20_001)


def test_detect_stream_can_stop_at_the_sample():
    endless = iter(lambda: LEGACY, None)
    assert bytetell.detect_stream(endless, scan="sample").sample.complete is False


@pytest.mark.parametrize("function", [bytetell.detect, bytetell.detect_stream])
@pytest.mark.parametrize("wrong", ["", "data.csv", Path("data.csv"), io.StringIO(), ["text"], [1, 2]])
def test_what_is_not_bytes_is_a_type_error(function, wrong):
    with pytest.raises(TypeError, match="reads bytes"):
        function(wrong)


@pytest.mark.parametrize("options", [{"fallback": "klingon"}, {"fallbak": "cp1252"}, {"errors": "repair"}])
def test_a_bad_option_is_named(options):
    with pytest.raises(bytetell.Error, match=next(iter(options))) as caught:
        bytetell.detect(LEGACY, **options)
    assert caught.value.code == "invalid_option"


def test_archives_are_opened_only_when_asked():
    archive = gzip.compress(LEGACY)
    assert bytetell.detect(archive).format == "gzip"
    assert bytetell.detect(archive, unpack=True) == bytetell.detect(LEGACY)


def test_unpacking_pauses_although_nothing_more_is_read():
    pauses = []
    judge([gzip.compress(LEGACY * 20_000)], Options(scan="full", unpack=True), pause=lambda: pauses.append(1))
    assert len(pauses) >= 4


def test_convert_finishes_a_short_write():
    class Reluctant(io.BytesIO):
        def write(self, data):
            return super().write(data[:7])

    target = Reluctant()
    assert bytetell.convert(io.BytesIO(LEGACY), target).encoding == "windows-1251"
    assert target.getvalue() == RUSSIAN.encode()


@pytest.mark.parametrize("target", ["out.csv", io.StringIO()])
def test_a_target_that_takes_no_bytes_is_refused_before_reading(target):
    source = io.BytesIO(b"text")
    with pytest.raises(TypeError, match="'wb'"):
        bytetell.convert(source, target)
    assert source.tell() == 0


def test_decode_gives_the_text_that_convert_would_write():
    assert bytetell.decode(LATE) == LATE.decode("cp1251")
    assert bytetell.decode(gzip.compress(b"\xef\xbb\xbf" * 2 + b"a\r\n"), unpack=True) == "a\r\n"
    with pytest.raises(bytetell.Error, match="not text"):
        bytetell.decode(gzip.compress(LEGACY))


@pytest.mark.parametrize("newline", [None, "", "\n", "\r\n"])
@pytest.mark.parametrize("copies", [1, 20_000])
def test_open_text_reads_as_pythons_open_does(tmp_path, newline, copies):
    path = tmp_path / "a"
    path.write_bytes(LEGACY * copies + b"a\r\nb\rc")
    with (
        bytetell.open_text(path, newline=newline) as text,
        path.open(encoding="cp1251", newline=newline) as plain,
    ):
        assert (text.verdict.encoding, text.read(5), text.seek(0)) == ("windows-1251", "Съешь", 0)
        assert list(text) == list(plain)


def test_open_text_leaves_a_file_open_and_fails_at_once():
    source = io.BytesIO(LEGACY)
    with bytetell.open_text(source) as text:
        assert text.read() == RUSSIAN
    assert not source.closed
    with pytest.raises(bytetell.Error, match="offset"):
        bytetell.open_text(io.BytesIO(LATE), encoding="utf-8")
    with pytest.raises(FileNotFoundError):
        bytetell.open_text("missing.csv")


def test_ungarble_mends_text_and_takes_no_bytes():
    assert bytetell.ungarble(RUSSIAN.encode().decode("latin-1")) == bytetell.ungarble(RUSSIAN) == RUSSIAN
    with pytest.raises(TypeError, match="bytes"):
        bytetell.ungarble(LEGACY)
