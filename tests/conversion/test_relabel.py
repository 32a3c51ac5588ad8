import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bytetell.conversion.relabel import Relabelling

BODY = "Größe und Maße für die Küche, schön übersichtlich"


@pytest.mark.parametrize(
    ("label", "codec"),
    [
        ("ISO-8859-1", "latin1"),
        ("UTF-16", "utf-16"),
        ("UTF-16BE", "utf-16-be"),
        ("UTF-32", "utf-32"),
        ("IBM273", "cp273"),
        ("ANSI", "cp1252"),
        ("windows-1252", "utf-8"),
    ],
)
def test_a_parser_reads_converted_xml(convert, label, codec):
    document = '<?xml version="1.0" encoding="{}"?>\n<a>' + BODY + "</a>\n"
    text = convert(document.format(label).encode(codec)).text
    assert text == document.format("UTF-8")
    assert ElementTree.fromstring(text.encode()).text == BODY


@pytest.mark.parametrize(
    ("head", "new"),
    [
        ("<?xml version='1.0' encoding = '%s' standalone='yes'?><a>", "UTF-8"),
        ("<!DOCTYPE html><title>Grüße</title><meta charset=%s>", "UTF-8"),
        ('<HTML><META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=%s">', "UTF-8"),
        ('<?xml version="1.0" encoding="%s"?><html><meta charset="%s"/><meta charset="%s"/>', "UTF-8"),
        ('@charset "%s";\n', "UTF-8"),
        ("<html><meta charset=%s><script>show('<meta charset=koi8-r>')</script>", "UTF-8"),
        ("#!/usr/bin/python\n# -*- coding: %s -*-\n", "utf-8"),
    ],
)
def test_only_the_labels_change(convert, head, new):
    tail = BODY + ' encoding="latin1" charset=latin1\n'
    assert (
        convert((head.replace("%s", "latin1") + tail).encode("latin1")).text == head.replace("%s", new) + tail
    )


@pytest.mark.parametrize(
    "head",
    [
        '<?xml version="1.0"?>',
        '<?xml version="1.0" encoding="utf-8"?>',
        '<html><meta charset="{{ charset }}">',
        '<div><!-- <meta charset="latin1"> -->',
        'id,html\n1,<meta charset="latin1">',
        "UNB+UNOC:3+",
    ],
)
def test_what_is_no_stale_label_stays(convert, head):
    assert convert((head + BODY).encode("latin1"), encoding="latin1").text == head + BODY


# In these, «old→new» marks what must change. Everything else must stay.
EDIT = re.compile("«(.*?)→(.*?)»", re.S)
PART = "Content-Type: text/plain; charset={}\nContent-Transfer-Encoding: {}\n\n{}\n"
LATIN1_PART = PART.format("«latin1→UTF-8»", "8bit", "é")

POSTGRESQL = r"""-- It's a dump; SET client_encoding = 'LATIN2';
\restrict abc
SET client_encoding = '«LATIN1→UTF8»';
CREATE DATABASE a ENCODING = 'LATIN1';
\connect a
SET SESSION client_encoding TO «LATIN1→UTF8»;
INSERT INTO t VALUES ('C:\', 'it''s; SET NAMES ''LATIN1'';', E'\'; SET NAMES latin1; ''\'', 1-2/3, $1);
/* it's; SET NAMES 'LATIN1'; */ SET NAMES '«LATIN1→utf8»';
CREATE FUNCTION "it's"() AS $body$ $$ ; SET client_encoding = 'LATIN1'; $body$;
COPY t (a) FROM stdin;
it's é;
SET client_encoding = 'LATIN1';
\.
\encoding «LATIN1→UTF8»
SELECT pg_catalog.set_config('client_encoding', '«LATIN1→UTF8»', false);
UPDATE t SET names = 'latin1';
"""
MYSQL = r"""# It's a dump
/*!40101 SET @OLD=@@CHARACTER_SET_CLIENT */;
/*!40101 SET NAMES «latin1→utf8mb4» */;
/*!40101 SET character_set_client = utf8 */;
CREATE TABLE `it's` (a text) DEFAULT CHARSET=latin1; # it's
INSERT INTO t VALUES ('é\'; SET NAMES latin1;', "\"; SET NAMES latin1;", '\\');
/*!50003 SET character_set_client  = «latin1→utf8mb4» */ ;
SET character_set_client = @saved;
SET NAMES '«latin1→utf8mb4»' COLLATE '«latin1_swedish_ci→utf8mb4_general_ci»';
SET CHARACTER SET «cp1251→utf8mb4»;
SET FOREIGN_KEY_CHECKS = 0, NAMES «latin1→utf8mb4», time_zone = '+00:00';
"""
MAILBOX = f"""From a@example.org Mon Jan  8 10:00:00 2024
Content-Type: multipart/mixed;
 boundary="a b"

--a b
Content-Transfer-Encoding: 8bit
Content-Type: text/plain; name="a; charset=latin1";
\tCHARSET="«latin1→UTF-8»"

é, and a quoted part:
--other
{PART.format("latin1", "8bit", "é")}--a b
{PART.format("latin1", "base64", "6Q==")}--a b
{PART.format("latin1", "Quoted-Printable", "=E9")}--a b
{PART.format("us-ascii", "7bit", "plain")}--a b
{PART.format("iso-2022-jp", "7bit", chr(27) + "$B$3" + chr(27) + "(B")}--a b
Content-Type: message/rfc822

{LATIN1_PART}--a b
Content-Type: multipart/digest; boundary=d

--d

{LATIN1_PART}--d--
--a b--
{PART.format("latin1", "8bit", "é")}
From b@example.org Mon Jan  8 10:00:00 2024
{LATIN1_PART}
"""
VCARDS = """BEGIN:VCARD
item1.N;LANGUAGE=de;CHARSET=«Windows-1252→UTF-8»:é
FN;X-A="a:b;CHARSET=latin1";
 charset="«latin1→UTF-8»":é
NOTE;CHARSET=latin1;ENCODING=QUOTED-PRINTABLE:=E9=
N;CHARSET=latin1:a
ADR;QUOTED-PRINTABLE;CHARSET=latin1:=E9
ORG;ENCODING=b;CHARSET=latin1:6Q==
NOTE:N;CHARSET=latin1:é
 N;CHARSET=latin1:é
END:VCARD
"""
LATEX = r"""\documentclass{article}
% \usepackage[latin1]{inputenc}
100\% \usepackage[«cp1251,latin1→utf8»]{inputenc}
\verb|\usepackage[latin1]{inputenc}|
\begin{verbatim}
\usepackage[latin1]{inputenc}
\end{verbatim}
\inputencoding{«latin2→utf8»}
"""
REPEATING = {"postgresql": POSTGRESQL, "mysql": MYSQL, "mail": MAILBOX, "vcard": VCARDS, "latex": LATEX}
ONCE = {
    "po": '# -*- coding: «latin-1→utf-8» -*-\nmsgid ""\nmsgstr ""\n'
    '"Content-Type: text/plain; charset=«CP1252→UTF-8»\\n"\n\nmsgid "charset=CP1252"\nmsgstr "é"\n',
    "two editors": "# -*- coding: «latin-1→utf-8» -*-\n"
    "# vim: fileencoding=«latin-1→utf-8»\n# coding: latin-1\n",
    "comment last": "/* a */ SET NAMES «latin1→utf8mb4»;\n-- -*- coding: «latin-1→utf-8» -*-\n",
    "ruby": "# encoding: binary\n",
    "heading": "# On encoding: latin1 and its kin\n\nSome words.\n",
    "either server": "SET NAMES '«latin1→utf8»';\n"
    "INSERT INTO t VALUES ('; SET NAMES latin1; engine=', 'C:\\');",
    "firebird": "SET SQL DIALECT 3;\nSET NAMES «WIN1252→UTF8»;\n",
    "message": LATIN1_PART + "\nFrom me\n" + PART.format("latin1", "8bit", "é"),
    "page": "<title><meta charset=latin1></title><script>'<meta charset=latin1>'</script>"
    "<meta http-equiv=content-type content='text/html; charset=«latin1→UTF-8»' charset=«latin1→UTF-8»>"
    "<textarea><meta charset=latin1></textarea><xmp><meta charset=latin1></xmp>",
}
TEXTS = REPEATING | ONCE


def before_and_after(marked):
    return EDIT.sub(r"\1", marked).encode(), EDIT.sub(r"\2", marked).encode()


def relabelled(data, chunk_size=1 << 20):
    def chunks():
        return (data[at : at + chunk_size] for at in range(0, len(data), chunk_size))

    return b"".join(Relabelling(chunks).applied(chunks()))


def find_stale(text):
    return Relabelling(lambda: iter([text])).stale


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", TEXTS)
def test_labels_change_and_quoted_content_stays(name, ending):
    before, after = before_and_after(TEXTS[name].replace("\n", ending))
    assert relabelled(before).decode() == after.decode()
    assert relabelled(before, 1) == relabelled(after) == after
    assert find_stale(before) is None


FIRST_BORDER = 192 * 1024  # where the first window's reading stops; what it can see ends 64 KB later
FILLERS = {
    "postgresql": "INSERT INTO t VALUES ('{}');\n",
    "mysql": "INSERT INTO t VALUES ('{}');\n",
    "mail": "é{}\n",
    "vcard": "NOTE:{}\n",
    "latex": "%{}\n",
}


@pytest.mark.parametrize("border", [FIRST_BORDER, FIRST_BORDER + 65536])
@pytest.mark.parametrize("name", REPEATING)
def test_a_window_may_end_at_any_byte(name, border):
    before, after = before_and_after(REPEATING[name])
    room = border - len(before) - len(FILLERS[name].format("").encode())
    for inside in range(0, len(before), 7 if name == "mail" else 1):  # mail is read by whole lines
        filler = FILLERS[name].format("x" * (room - inside)).encode()
        assert relabelled(before + filler + before).split(filler) == [after, after], inside


@pytest.mark.parametrize(
    ("name", "quoting"),
    [
        ("postgresql", "SELECT '{}';"),
        ("postgresql", "SELECT E'\\'{}\\'';"),
        ("postgresql", "SELECT $a${}$a$;"),
        ("postgresql", "/*{}*/"),
        ("postgresql", "--{}"),
        ("postgresql", "COPY t FROM stdin;\n'{}\n\\."),
        ("mysql", "SELECT '\\'{}';"),
        ("mysql", "#{}"),
        ("latex", "\\begin{{verbatim}}{}\\end{{verbatim}}"),
    ],
)
def test_quoted_content_may_be_longer_than_a_window(name, quoting):
    content = quoting.format("; SET NAMES latin1; \\inputencoding{latin1} " * 15000)
    before, after = before_and_after(REPEATING[name] + content + "\n" + REPEATING[name])
    assert relabelled(before, 70001).split(content.encode()) == after.split(content.encode())


@pytest.mark.parametrize("text", [*REPEATING.values(), "id,name\n1,é\n", "<html><p>é", "<html><style>"])
def test_output_comes_before_the_input_ends(text):
    chunk = before_and_after(text)[0] * (65536 // len(text))
    chunks = iter([chunk] * 20)
    assert next(Relabelling(lambda: iter([chunk] * 20)).applied(chunks))
    assert len(list(chunks)) == 19


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.sampled_from(list(TEXTS.values())), st.data())
def test_a_damaged_text_keeps_all_but_its_labels(marked, draw):
    whole = before_and_after(marked)[0]
    first, second = (draw.draw(st.integers(0, len(whole))) for _ in range(2))
    damaged = whole[:first] + whole[second:]
    result = relabelled(damaged, draw.draw(st.integers(1, 99)))
    assert result == relabelled(damaged) == relabelled(result)
    added = rb'<meta charset="UTF-8"/>|(?:Content-Type: text/plain)?; charset=UTF-8\n?'
    kept = [re.sub(rb"[-\w,.:=\n; /]", b"", re.sub(added, b"", text)) for text in (result, damaged)]
    assert kept[0] == kept[1]


@pytest.mark.parametrize(
    ("head", "source", "line"),
    [
        ("OFXHEADER:100\r\nENCODING:USASCII\r\nCHARSET:1252\r\n\r\n<OFX>", "ofx", 3),
        ("UNB+UNOC:3+", "edifact", 1),
        ("#FLAGGA 0\r#FORMAT PC8\r", "sie", 2),
        ("1CClientBankExchange\nВерсияФормата=1.02\nКодировка=Windows\n", "1c", 3),
        ("MSH|^~\\&" + "|" * 16 + "8859/1\rPID|\\XE9\\", "hl7", 1),
        ("MSH|^~\\&" + "|" * 16 + "FRA\rPID|", "hl7", 1),
        ("0\nSECTION\n2\nENTITIES\n1\n", "dxf", 1),
        ("{\\rtf1\\ansi ", "rtf", 1),
        ("{\\rtf1\\ansi\\ansicpg1252 " + "plain " * 20000, "rtf", 1),
        ("#FLAGGA 0\n#FNAMN ", "sie", 1),
        ("00156nam  2200061 a 4500", "marc", 1),
        (
            "From a\nTo: a\n\nplain\n\n" * 20000 + "From b\n" + PART.format("l1", "base64", "é"),
            "mail",
            100002,
        ),
        ("0\nSECTION\n9\n$DWGCODEPAGE\n3\nANSI_1250\n", "dxf", 6),
        ("To: a\n" + PART.format("latin1", "quoted-printable", "=E9 é"), "mail", 2),
        ("BEGIN:VCARD\nN;CHARSET=latin1;QUOTED-PRINTABLE:=E9 é", "vcard", 2),
        ("<div>\n<script>document.write('<meta charset=latin1>')</script>", "html", 2),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_rewritten_is_stale(head, source, line):
    text = (head + BODY).encode()
    declaration, (_, found_line) = find_stale(text)
    assert (relabelled(text), declaration.source, found_line) == (text, source, line)


@pytest.mark.parametrize(
    ("head", "is_ascii", "is_stale"),
    [
        (b"UNB+UNOC:3+", True, False),
        (b"UNB+UNOY:4+", False, False),
        (b"OFXHEADER:100\nENCODING:UTF-8\nCHARSET:1252\n", False, False),
        (b"0 HEAD\n1 CHAR ANSEL\n", True, False),
        (b"{\\rtf1\\ansi plain}", True, False),
        (b"OFXHEADER:100\nENCODING:UTF-16\n", True, True),
        (b'<html><meta charset="{{ charset }}">', False, False),
        (b"", True, False),
    ],
)
def test_a_label_that_is_still_true_is_not_stale(head, is_ascii, is_stale):
    assert bool(find_stale(head if is_ascii else head + BODY.encode())) == is_stale
