import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bytetell
from bytetell.detector.sniff.declarations import find_declaration, transport_declaration
from bytetell.detector.sniff.markup import find_markup
from bytetell.encodings.catalogue import BY_NAME
from tests.cases import SHARED, load

OFX = b"OFXHEADER:100\r\nDATA:OFXSGML\r\nVERSION:102\r\n"

DECLARED = [
    (b"<!DOCTYPE html><meta charset=koi8-r>", "html", "koi8-r", "KOI8-R"),
    (b'\xef\xbb\xbf\r\n<HTML><META CHARSET=" Windows-1250 "/>', "html", "Windows-1250", "windows-1250"),
    (b"<meta content='text/html;charset=gb2312' http-equiv=content-type>", "html", "gb2312", "GBK"),
    (b"<meta http-equiv=Content-Type content=\"a/b; charset='sjis'\">", "html", "sjis", "Shift_JIS"),
    (b'<meta name="a>b" charset=euc-kr charset=big5>', "html", "euc-kr", "EUC-KR"),
    (b"<meta charset=latin1>", "html", "latin1", "windows-1252"),
    (b"<meta charset=us-ascii>", "html", "us-ascii", "windows-1252"),
    (b"<meta charset=x-user-defined>", "html", "x-user-defined", "windows-1252"),
    (b"<meta charset=utf-16>", "html", "utf-16", "UTF-8"),
    (b"<meta charset=big5-hkscs>", "html", "big5-hkscs", "Big5-HKSCS"),
    (b"<meta charset=x-x-big5>", "html", "x-x-big5", "Big5"),
    (b"<meta charset=iso-2022-kr>", "html", "iso-2022-kr", "ISO-2022-KR"),
    (b"<meta charset=cp850>", "html", "cp850", "IBM850"),
    (b"<meta charset=klingon>", "html", "klingon", None),
    (b"<meta charset=klingon><meta charset=koi8-u>", "html", "koi8-u", "KOI8-U"),
    (b"<!-- <meta charset=big5> --><!--><meta charset=gbk>", "html", "gbk", "GBK"),
    (b"<html><a title='<meta charset=big5>'><meta charset=gbk>", "html", "gbk", "GBK"),
    (b"<?php $a->b(); ?>\n<head><meta charset=gbk>", "html", "gbk", "GBK"),
    (b"<html><style>" + b"p{}" * 4000 + b"</style><meta charset=gbk>", "html", "gbk", "GBK"),
    (b'<?xml version="1.0"?><html><meta charset="gbk"/>', "html", "gbk", "GBK"),
    (b'<?xml version="1.0" encoding="latin1"?><html><meta charset="gbk"/>', "xml", "latin1", "ISO-8859-1"),
    (b"\n<?XML version='1.0'\r\n ENCODING = 'Cp1251' ?><a/>", "xml", "Cp1251", "windows-1251"),
    (b'<?xml version="1.0" encoding="utf-16"?>', "xml", "utf-16", "UTF-16LE"),
    (b'<?xml version="1.0" encoding="ANSI"?>', "xml", "ANSI", None),
    (b'@charset "iso-8859-1";\np {}', "css", "iso-8859-1", "windows-1252"),
    (b"@CHARSET 'Shift_JIS';", "css", "Shift_JIS", "Shift_JIS"),
    (b"#!/usr/bin/python\r\n# -*- coding: latin-1 -*-\r\n", "coding", "latin-1", "ISO-8859-1"),
    (b"# coding=cp1251\r\n", "coding", "cp1251", "windows-1251"),
    (b"# Encoding: EUC-JP\n", "coding", "EUC-JP", "EUC-JP"),
    (b"# This file has the encoding: koi8-r\n", "coding", "koi8-r", "KOI8-R"),
    (b"# vim: set ts=4 fileencoding=cp852 :\n", "coding", "cp852", "IBM852"),
    (b";;; a.el -*- mode: lisp; coding: iso-latin-2-dos -*-", "coding", "iso-latin-2-dos", "ISO-8859-2"),
    (b"/* -*- coding: utf-8-unix -*- */", "coding", "utf-8-unix", "UTF-8"),
    (b"# -*- coding: klingon -*-", "coding", "klingon", None),
    (OFX + b"ENCODING:USASCII\r\nCHARSET:1252\r\n\r\n<OFX>", "ofx", "1252", "windows-1252"),
    (OFX + b"ENCODING: USASCII\nCHARSET: 8859-1\n<OFX>", "ofx", "8859-1", "ISO-8859-1"),
    (OFX + b"ENCODING:USASCII\r\nCHARSET:NONE\r\n<OFX>", "ofx", "USASCII", "US-ASCII"),
    (OFX + b"ENCODING:UTF-8\r\nCHARSET:1252\r\n<OFX>", "ofx", "UTF-8", "UTF-8"),
    (OFX + b"ENCODING:UNICODE\r\nCHARSET:NONE\r\n<OFX>", "ofx", "UNICODE", "UTF-8"),
    (b"OFXHEADER:100ENCODING:USASCIICHARSET:1250COMPRESSION:NONE<OFX>", "ofx", "1250", "windows-1250"),
    (b"UNB+UNOD:3+A+B'", "edifact", "UNOD", "ISO-8859-2"),
    (b"UNA|*.? ~\r\nUNB*UNOE|3*A*B~", "edifact", "UNOE", "ISO-8859-5"),
    (b"UNB\x1dUNOB\x1f1\x1dA", "edifact", "UNOB", "US-ASCII"),
]

JSON = [
    b'{"a": 1}',
    b'\xef\xbb\xbf {\r\n\t"caf\xe9\\"" : [',
    b'[\n  {\n    "id": 1,',
    b"{}",
    b"[]\n",
    b"[1, -2.5e3, null]",
    b'["a", 1]\n["b", 2]\n',
    b'[["a", 1], ["b", 2], ["c", 3], ["d',
    b'["' + b"long " * 300 + b'"]',
]

SILENT = [
    b"",
    b'id,html\n1,"<meta charset=koi8-r>"\n',
    b"Put <meta charset=koi8-r> in the head.",
    b"<bob> try <meta charset=koi8-r>",
    b'<?xml version="1.0"?><rss><![CDATA[<p><meta charset=koi8-r>]]></rss>',
    b'<?xml version="1.0"?><file encoding="base64"/>',
    b"<html><meta name=description content='charset=koi8-r'>",
    b"<html><script charset=koi8-r></script><meta name=a>",
    b"<html><!-- <meta charset=koi8-r>",
    b"<html><meta charset=koi8-r",
    b'<html><meta charset="">',
    b"<html><metadata charset=koi8-r>",
    b'p {}\n@charset "koi8-r";',
    b"coding: latin-1\n",
    b"id,note\n1,coding: latin-1\n",
    b"# Notes on coding: style\n",
    b"# Medical coding: 850\n",
    b"# On encoding: latin1 and its kin\n",
    b"#\n#\n# coding: latin-1\n",
    OFX + b"\r\n<OFX><MEMO>CHARSET:1251",
    b"UNBELIEVABLE,UNOC:3\n",
    b"[INFO] started",
    b"[2024-03-01 10:00] started",
    b"[1] A footnote",
    b"[1, 2] and so on",
    b'["quoted"] remark',
    b"[section]\nkey=1",
    b"[ ] buy milk",
    b"{1}{50}A subtitle",
    b"{\\rtf1\\ansi",
    b"{name}, welcome",
]


@pytest.mark.parametrize(("data", "source", "label", "name"), DECLARED, ids=lambda value: repr(value)[:40])
def test_declaration_is_found_and_resolved(data, source, label, name):
    found = find_declaration(data)
    assert (found.source, found.label, found.encoding and found.encoding.name) == (source, label, name)
    assert data[slice(*found.span)] == label.encode()


@pytest.mark.parametrize("data", JSON, ids=lambda value: repr(value)[:40])
def test_json_declares_utf8(data):
    found = find_declaration(data)
    assert (found.source, found.encoding.name, found.span) == ("json", "UTF-8", None)


@pytest.mark.parametrize("data", SILENT)
def test_a_mention_declares_nothing(data):
    assert find_declaration(data) is None


def test_every_declaration_of_a_page_is_listed():
    page = b'<?xml version="1.0" encoding="gbk"?><html><meta charset="big5"/><meta charset="sjis"/>'
    assert [found.label for found in find_markup(page)] == ["gbk", "big5", "sjis"]


@pytest.mark.parametrize(
    ("label", "name"), [("latin1", "ISO-8859-1"), (' "UTF8" ', "UTF-8"), ("binary", None), ("", None)]
)
def test_transport_label(label, name):
    found = transport_declaration(label)
    assert (found.source, found.encoding and found.encoding.name) == ("transport", name)


def test_a_huge_label_is_not_echoed_whole():
    assert len(find_declaration(b"<meta charset=" + b"x" * 9000 + b">").label) < 100
    assert len(transport_declaration("x" * 9000).label) < 100


PIECES = b"<meta |<html>|charset|=|\"|'|>|<|/| |\n|<!--|-->|content=|http-equiv=content-type |gbk|\xe9|[|{|#"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from([row[0] for row in DECLARED]), st.lists(st.sampled_from(PIECES.split(b"|"))), st.data()
)
def test_a_damaged_declaration_is_dropped_or_points_at_its_label(whole, pieces, draw):
    cut = draw.draw(st.integers(0, len(whole)))
    data = whole[:cut] + b"".join(pieces) + whole[cut:]
    if found := find_declaration(data):
        assert found.span is None or data[slice(*found.span)].decode("ascii", "replace")[:64] == found.label


HTML5LIB_CASES = SHARED / "declarations" / "html.jsonl.gz"


@pytest.mark.skipif(not HTML5LIB_CASES.exists(), reason=f"{HTML5LIB_CASES} is absent")
def test_html5lib_cases():
    cases, wrong = load(HTML5LIB_CASES), []
    for case in cases:
        verdict = bytetell.detect(case.data)
        said = verdict.bom or verdict.declared
        encoding = BY_NAME[(said and said.encoding) or "windows-1252"]
        if encoding.codec.name != codecs.lookup(case.encoding).name:
            wrong.append(case.id)
    assert (len(cases), wrong) == (82, [])
