import codecs
import gzip
import io

import pytest
import requests
import urllib3

from bytetell import compat
from bytetell.encodings.catalogue import lookup
from tests.drops import GERMAN, RUSSIAN

JAPANESE = "本日の会議は東京本社で行います。"
KOREAN = "오늘 회의는 서울 본사에서 열립니다. 참석해 주세요."
CHINESE = "這是我們公司今年的產品價格表"


@pytest.mark.parametrize(
    ("text", "codec", "name"),
    [
        ("plain\n", "ascii", "ascii"),
        ("", "ascii", "utf-8"),
        (GERMAN, "utf-8", "utf-8"),
        ("plain\n", "utf-8-sig", "UTF-8-SIG"),
        (GERMAN, "utf-16", "UTF-16"),
        (GERMAN, "utf-32", "UTF-32"),
        (GERMAN, "utf-16-be", "utf-16-be"),
        (GERMAN, "cp1252", "Windows-1252"),
        ("1001,Smith,12.50\n" * 5000 + GERMAN, "cp1252", "Windows-1252"),
        (RUSSIAN, "koi8-r", "KOI8-R"),
        (RUSSIAN, "cp866", "IBM866"),
        (JAPANESE, "cp932", "SHIFT_JIS"),
        (JAPANESE + "髙島屋 ①", "cp932", "CP932"),
        (JAPANESE + "9～17時", "cp932", "CP932"),
        (JAPANESE, "euc_jp", "EUC-JP"),
        (JAPANESE, "iso2022_jp", "ISO-2022-JP"),
        (KOREAN, "cp949", "EUC-KR"),
        (KOREAN + " 똠방각하", "cp949", "CP949"),
        (CHINESE, "cp950", "Big5"),
        ("这是我们公司今年的产品价格表", "gbk", "GB18030"),
    ],
    ids=lambda value: value[:12],
)
def test_the_name_is_chardets_wherever_that_reads_the_text(text, codec, name):
    data = text.encode(codec)
    assert compat.detect(data)["encoding"] == name
    assert data.decode(name) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (JAPANESE + "髙橋 ①", "EUC-JP"),
        ("for (i = 0; i < n; i++) total[i] = price[i] ^ rate[i];\n" * 3, "IBM1047"),
    ],
)
def test_text_that_no_codec_of_python_reads_gets_one(text, encoding):
    data = lookup(encoding).encode(text)
    name = compat.detect(data)["encoding"]
    assert data.decode(name) == io.TextIOWrapper(io.BytesIO(data), name).read() == text


def test_cesu_8_has_its_standard_name():
    data = (GERMAN.encode() + b"\xed\xa0\xbd\xed\xb8\x80\n") * 3
    assert compat.detect(data)["encoding"] == "CESU-8"
    assert data.decode("cesu-8") == (GERMAN + "😀\n") * 3


@pytest.mark.parametrize(
    ("data", "keyword", "names", "answer"),
    [
        (GERMAN.encode(), "exclude", ["utf-8-sig"], "utf-8"),
        (GERMAN.encode("utf-8-sig"), "exclude", ["utf-8"], "UTF-8-SIG"),
        (GERMAN.encode("utf-8-sig"), "include", ["utf-8"], "utf-8"),
        (GERMAN.encode("utf-16"), "include", ["utf-16-le"], "utf-16-le"),
        (GERMAN.encode("utf-16"), "exclude", ["utf-16-le"], "UTF-16"),
        (GERMAN.encode("utf-16-le"), "exclude", ["utf-16"], "utf-16-le"),
        (GERMAN.encode("cp1252"), "include", ["csWindows1252"], "Windows-1252"),
        (GERMAN.encode("cp1252"), "include", ["utf-8"], None),
        (JAPANESE.encode("cp932"), "include", ["cp932"], "CP932"),
        (JAPANESE.encode("cp932"), "exclude", ["shift_jis"], "CP932"),
        (JAPANESE.encode("cp932"), "exclude", ["cp932"], "SHIFT_JIS"),
        (KOREAN.encode("cp949"), "exclude", ["euc-kr"], "CP949"),
        (b"", "exclude", ["utf-8"], None),
    ],
    ids=lambda value: "data" if isinstance(value, bytes) else str(value),
)
def test_the_filters_answer_as_chardet_7_does(data, keyword, names, answer):
    assert compat.detect(data, **{f"{keyword}_encodings": names})["encoding"] == answer


@pytest.mark.parametrize(
    ("text", "codec"), [(GERMAN, "utf-8"), (CHINESE, "gbk"), (RUSSIAN, "cp1251"), ("a", "ascii")]
)
def test_an_excluded_name_is_never_returned_under_another(text, codec):
    data = text.encode(codec)
    excluded = compat.detect(data)["encoding"]
    others = [answer["encoding"] for answer in compat.detect_all(data, True, exclude_encodings=[excluded])]
    assert not {excluded, codec, "CESU-8"} & set(others)


@pytest.mark.parametrize(
    ("data", "mime_type"),
    [
        (b"<html><meta charset=utf-8>x", "text/html"),
        (b'<?xml version="1.0" encoding="utf-8"?><a/>', "text/xml"),
        (b"# coding: utf-8\nx = 1", "text/x-python"),
        (b"<html><p>x</p></html>", "text/plain"),
        (gzip.compress(b"a"), "application/gzip"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_mime_type_is_chardets(data, mime_type):
    assert compat.detect(data)["mime_type"] == mime_type


def test_requests_takes_the_version_for_a_chardet_that_it_supports():
    requests.check_compatibility(urllib3.__version__, compat.__version__, None)
    assert compat.__version__.startswith("7.")


def test_a_response_reads_rightly():
    response = requests.Response()
    response.raw = io.BytesIO((JAPANESE + "髙島屋 ①").encode("cp932"))
    response.encoding = compat.detect(response.content)["encoding"]
    assert response.text == JAPANESE + "髙島屋 ①"


def test_only_binary_input_has_no_encoding():
    answer = compat.detect(bytearray(gzip.compress(b"a")))
    assert (answer["encoding"], list(answer)) == (None, ["encoding", "confidence", "language", "mime_type"])
    assert compat.detect(b"", empty_input_encoding="ascii")["encoding"] == "ascii"
    with pytest.raises(TypeError):
        compat.detect("text")


def test_detect_all_ranks_usable_codecs():
    every = compat.detect_all(b"x\xe8\n", ignore_threshold=True)
    confidences = [answer["confidence"] for answer in every]
    assert len({codecs.lookup(answer["encoding"]).name for answer in every}) == len(every) > 1
    assert confidences == sorted(confidences, reverse=True)
    likely = [answer for answer in every[1:] if answer["confidence"] > 0.2]
    assert compat.detect_all(b"x\xe8\n") == [compat.detect(b"x\xe8\n"), *likely]


def test_chardets_keywords():
    def name(data, *arguments, **keywords):
        return compat.detect(data, *arguments, **keywords)["encoding"]

    german = GERMAN.encode("cp1252")
    assert name(b"plain", True) == name(german, max_bytes=4, encoding_era=1, chunk_size=1) == "Windows-1252"
    assert name(JAPANESE.encode("cp932"), prefer_superset=True) == "CP932"
    assert name(german, compat_names=False) == "cp1252"
    assert name(german, include_encodings=["utf-8", "iso8859-15"]) == "iso8859-15"
    assert name(german, exclude_encodings=["cp1252"]) != "Windows-1252"
    assert name(german, include_encodings=["ascii"], no_match_encoding="ascii") == "ascii"
    with pytest.raises(ValueError, match="empty"):
        name(german, include_encodings=[])
    with pytest.raises(ValueError, match="klingon"):
        name(german, include_encodings=["klingon"])


def test_the_detector_takes_pieces_until_it_is_closed():
    detector = compat.UniversalDetector()
    data = b"1001,Smith,12.50\n" * 80_000 + RUSSIAN.encode("cp1251")
    for start in range(0, len(data), 1000):
        detector.feed(data[start : start + 1000])
        assert (detector.done, detector.result["encoding"], detector.result["confidence"]) == (False, None, 0)
    assert detector.close() == detector.close() == detector.result == compat.detect(data)
    assert (detector.done, detector.result["encoding"], detector.result["language"]) == (
        True,
        "Windows-1251",
        "ru",
    )
    with pytest.raises(ValueError, match="reset"):
        detector.feed(b"more")
    detector.reset()
    assert (detector.done, detector.close()) == (False, compat.detect(b""))
