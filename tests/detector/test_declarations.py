import codecs
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bytetell
from bytetell.detector.sniff.declarations import binary_declaration, find_declaration, transport_declaration
from bytetell.detector.sniff.markup import find_markup
from bytetell.detector.sniff.signatures import binary_format
from bytetell.encodings.catalogue import BY_NAME
from tests.cases import load, outside_file

OFX = b"OFXHEADER:100\r\nDATA:OFXSGML\r\nVERSION:102\r\n"
HL7 = b"MSH|^~\\&|LAB|SITE|EHR|SITE|20240105||ORU^R01|77|P|2.5||||||"
GEDCOM = b"0 HEAD\r\n1 SOUR KINBOOK\r\n"
DXF = (
    b"  0\r\nSECTION\r\n  2\r\nHEADER\r\n  9\r\n$ACADVER\r\n  1\r\n%s\r\n  9\r\n$DWGCODEPAGE\r\n  3\r\n%s\r\n"
)
ONE_C = "1CClientBankExchange\r\nВерсияФормата=1.02\r\nКодировка={}\r\n"
PO = b'#, fuzzy\nmsgid ""\nmsgstr ""\n"Language: cs\\n"\n"Content-Type: text/plain; charset=%s\\n"\n'
MAIL = b"From: a@example.org\nContent-Type: text/plain; charset=%s\nContent-Transfer-Encoding: %s\n\n"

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
    (b"Warning: no such key in a.php, line 3\n<html><meta charset=gbk>", "html", "gbk", "GBK"),
    (b"{% load static %}\n<!doctype html><meta charset=gbk>", "html", "gbk", "GBK"),
    (b"<html><script>'<meta charset=big5>'</script><meta charset=gbk>", "html", "gbk", "GBK"),
    (b"<html><style>" + b"p{}" * 20000 + b"</style><meta charset=gbk>", "html", "gbk", "GBK"),
    (b"# _*_ coding:latin-1 _*_\n", "coding", "latin-1", "ISO-8859-1"),
    (b"# coding=latin-1 # noqa\n", "coding", "latin-1", "ISO-8859-1"),
    (b"-- -*- coding: cp1250 -*-\nCREATE TABLE a ();", "coding", "cp1250", "windows-1250"),
    (b"--\n-- A dump\n--\nSET a = 0;\nSET client_encoding = 'WIN1250';", "sql", "WIN1250", "windows-1250"),
    (b"set client_encoding to latin1;", "sql", "latin1", "ISO-8859-1"),
    (b"\\encoding LATIN7\n", "sql", "LATIN7", "ISO-8859-13"),
    (b"/*!40101 SET NAMES latin1 */;", "sql", "latin1", "windows-1252"),
    (b"SET NAMES utf8mb4;", "sql", "utf8mb4", "UTF-8"),
    (b"SET NAMES ujis;", "sql", "ujis", "EUC-JP"),
    (PO % b"ISO-8859-2", "po", "ISO-8859-2", "ISO-8859-2"),
    (b"%\n\\documentclass{a}\\usepackage[ansinew]{inputenc}", "latex", "ansinew", "windows-1252"),
    (b"\\usepackage[cp1251, koi8-r]{inputenc}", "latex", "koi8-r", "KOI8-R"),
    (b"\\usepackage[latin9]{inputenc}", "latex", "latin9", "ISO-8859-15"),
    (b"BEGIN:VCARD\r\nFN;CHARSET=Windows-1257;8BIT:M\xe2ra", "vcard", "Windows-1257", "windows-1257"),
    (b"BEGIN:VCARD\nN;CHARSET=UTF-8:Mara\nFN;CHARSET=KOI8-R:\xe2", "vcard", "KOI8-R", "KOI8-R"),
    (MAIL % (b'"gb2312"', b"8bit") + b"We\xa1\xafll", "mail", "gb2312", "GBK"),
    (MAIL.replace(b"\n", b"\r") % (b"koi8-r", b"8bit") + b"\xe2", "mail", "koi8-r", "KOI8-R"),
    (MAIL % (b"iso-2022-jp", b"7bit") + b"\x1b$B$3\x1b(B", "mail", "iso-2022-jp", "ISO-2022-JP"),
    (HL7 + b"8859/15\rPID|1", "hl7", "8859/15", "ISO-8859-15"),
    (b"FHS|^~\\&|LAB\r" + HL7 + b"UNICODE UTF-8|en\r", "hl7", "UNICODE UTF-8", "UTF-8"),
    (b"\x0b" + HL7 + b"~ISO IR87||ISO 2022-1994\r", "hl7", "ISO IR87", "ISO-2022-JP"),
    (GEDCOM + b"1 CHAR UTF-8\r\n", "gedcom", "UTF-8", "UTF-8"),
    (GEDCOM + b"1 CHAR ANSEL\r\n", "gedcom", "ANSEL", "ANSEL"),
    (GEDCOM + b"1 CHAR ANSI\r\n", "gedcom", "ANSI", "windows-1252"),
    (DXF % (b"AC1015", b"ANSI_936"), "dxf", "ANSI_936", "GBK"),
    (b"999\nby a program\n" + DXF % (b"AC1009", b"dos850"), "dxf", "dos850", "IBM850"),
    (DXF % (b"AC1027", b"ANSI_1252"), "dxf", "AC1027", "UTF-8"),
    (ONE_C.format("Windows").encode("cp1251"), "1c", "Windows", "windows-1251"),
    (ONE_C.format("DOS").encode("cp866"), "1c", "DOS", "IBM866"),
    (b'CHARSET="ANSI";\r\nCODEPAGE="iso-8859-15";', "px", "iso-8859-15", "ISO-8859-15"),
]

# Labels that are often false, or that say nothing of the bytes beyond ASCII.
WEAK = [
    (GEDCOM + b"1 CHAR IBMPC\r\n", "gedcom", "IBMPC", "IBM437"),
    (b"#FLAGGA 0\r\n#FORMAT PC8\r\n", "sie", "PC8", "IBM437"),
    (DXF % (b"AC1015", b"ANSI_1252"), "dxf", "ANSI_1252", "windows-1252"),
    (b"{\\rtf1\\ansi\\ansicpg1251 \xe4\xe0}", "rtf", "1251", "windows-1251"),
    (b"Subject: caf\xe9\n" + MAIL % (b"us-ascii", b"7bit") + b"Hello", "mail", "us-ascii", "US-ASCII"),
    (b"<html><script>document.write('<meta charset=gbk>')</script>", "html", "gbk", "GBK"),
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
    b"id,html\n1,Hello <b>you</b><meta charset=koi8-r><p>\n",
    b'id,html\n1,"Dear ""you"",\n<html><meta charset=koi8-r>"\n',
    b'html\n"Dear you\n<html><meta charset=koi8-r>"\n',
    b"Like this:\n\n    <meta charset=koi8-r>\n",
    b"Write this:\n```html\n<meta charset=koi8-r>\n```\n",
    b'PAGE = """\n<html><meta charset=koi8-r>"""',
    b"\n\n# coding: latin-1\n",
    b"SET client_encoding = 'SQL_ASCII';",
    b"CREATE TABLE names (a text) DEFAULT CHARSET=latin1;",
    b"-- SET NAMES latin1;\nINSERT INTO a VALUES ('; SET NAMES latin1;');",
    b"Set names latin1 aside for now",
    PO % b"CHARSET",
    b"\\documentclass{a}\n% \\usepackage[latin1]{inputenc}\n",
    b"BEGIN:VCARD\nFN;CHARSET=KOI8-R;QUOTED-PRINTABLE:=E2\nNOTE:a;CHARSET=KOI8-R:\xe2",
    MAIL % (b"utf-16", b"base64") + b"//5hAA==\n",
    b"From: a@example.org\n\nContent-Type: text/plain; charset=koi8-r\n\n\xe2",
    b"From here on\nall is well; charset=koi8-r",
    HL7 + b"\rPID|1|8859/1",
    b"{\\rtf1\\ansi\\ansicpg1251 \\'e4}",
]


@pytest.mark.parametrize(
    ("data", "source", "label", "name"), DECLARED + WEAK, ids=lambda value: repr(value)[:40]
)
def test_declaration_is_found_and_resolved(data, source, label, name):
    found = find_declaration(data)
    assert (found.source, found.label, found.encoding and found.encoding.name) == (source, label, name)
    assert data[slice(*found.span)] == label.encode()
    assert found.weak == ((data, source, label, name) in WEAK)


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
    ("label", "name"),
    [
        ("latin1", "ISO-8859-1"),
        (' "UTF8" ', "UTF-8"),
        ("binary", None),
        ("", None),
        ("ISO_IR 100", "ISO-8859-1"),
        ("ISO_IR 192", "UTF-8"),
        ("ISO 2022 IR 144", "ISO-8859-5"),
        ("\\ISO 2022 IR 149", "ISO-2022-IR-149"),
        ("ISO 2022 IR 13\\ISO 2022 IR 87", "ISO-2022-IR-13"),
        ("8859/2", "ISO-8859-2"),
    ],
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


def dbase_table(driver, version=3):
    header = struct.pack("<4BIHH17xB2x", version, 124, 4, 1, 1, 65, 5, driver)
    return header + struct.pack("<11sc4xB15x", b"NAME", b"C", 4) + b"\r \x8e\xab\xef \x1a"


@pytest.mark.parametrize("version", [0x03, 0x30, 0x32, 0x83, 0xF5])
@pytest.mark.parametrize(
    ("driver", "name", "weak"),
    [(0x65, "IBM866", False), (0x4D, "GBK", False), (0x57, "windows-1252", True), (0xFE, None, False)],
)
def test_a_dbase_table_names_its_code_page(version, driver, name, weak):
    table = dbase_table(driver, version)
    found = binary_declaration(table, binary_format(table))
    assert (found.source, found.encoding and found.encoding.name, found.weak) == ("dbf", name, weak)
    assert int(found.label, 16) == driver


@pytest.mark.parametrize("length", [b"CS\x0a\0", b"\x0a\0\0\0"])
def test_a_dicom_file_names_its_character_set(length):
    verdict = bytetell.detect(bytes(128) + b"DICM\x02\0\0\0\x08\0\x05\0" + length + b"ISO_IR 144\x08\0")
    assert (verdict.kind, verdict.declared.source, verdict.declared.encoding) == (
        "binary",
        "dicom",
        "ISO-8859-5",
    )


def test_other_binary_inputs_name_none():
    assert binary_declaration(dbase_table(0), "dbf") is None
    assert binary_declaration(dbase_table(0x65), "zip") is None


HTML5LIB_CASES = outside_file("declarations/html")


@pytest.mark.skipif(not HTML5LIB_CASES, reason="CASE_FOLDER is not set")
def test_html5lib_cases():
    cases, wrong = load(HTML5LIB_CASES), []
    for case in cases:
        verdict = bytetell.detect(case.data)
        said = verdict.bom or verdict.declared
        encoding = BY_NAME[(said and said.encoding) or "windows-1252"]
        if encoding.codec.name != codecs.lookup(case.encoding).name:
            wrong.append(case.id)
    assert (len(cases), wrong) == (82, [])
