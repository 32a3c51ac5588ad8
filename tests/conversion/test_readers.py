"""The programs that obey declarations get the right text from converted files."""

import csv
import email.policy
import gettext
import io
import mailbox
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import bytetell
from tests.browser import launched_browser

WORDS = "Größe und Maße für die Küche im Café"


def converted(data, **options):
    bytetell.convert(io.BytesIO(data), target := io.BytesIO(), **options)
    return target.getvalue()


@pytest.mark.parametrize(
    "head",
    [
        "# _*_ coding:latin-1 _*_",
        "# coding=latin-1 # noqa",
        "#coding:l1",
        "\f \t# -*- encoding: iso_8859_15 -*-",
        "\n# vim:fileencoding=cp1252:ts=4",
        "#!/usr/bin/python\r\n# This file has the encoding: latin-1 for old times' sake",
        "# Page coding: 850",
        "# coding: latin-1-whatever",
        "# coding: iso-latin-1-unix",
        "# coding: latin-1, not coding: utf-8",
        "# " + "Größe " * 400 + "\n# " + "long " * 400 + "coding: latin-1",
        "#" + " " * 188 + "coding: iso-8859-15",
        "# -*- coding: latin-1 -*-" + " words" * 99,
    ],
    ids=lambda head: head[:40],
)
def test_python(head):
    source = f"{head}\nwords = '{WORDS}'\n".encode("cp850" if "850" in head else "latin1")
    assert bytetell.detect(source).declared.source == "coding"
    for data in (source, converted(source)):
        exec(compile(data, "module.py", "exec"), names := {})
        assert names["words"] == WORDS


@pytest.fixture(scope="module")
def shown_by_chromium(tmp_path_factory):
    """Opens a page from a file, and gives the encoding that Chromium chose and the text of its <p>."""
    path = tmp_path_factory.mktemp("pages") / "page.html"
    with launched_browser() as browser:
        page = browser.new_page()

        def show(data):
            path.write_bytes(data)
            page.goto(path.as_uri())
            return page.evaluate("[document.characterSet, document.querySelector('p').textContent]")

        yield show


META = "<meta charset=iso-8859-16>"  # an encoding that Chromium never guesses


@pytest.mark.parametrize(
    "head",
    [
        f"stray text{META}",
        f"stray text {META}",
        f"Notice: no index 'a', line 3\n<!DOCTYPE html>\n<html><head>{META}",
        f'Notice: a 3" disk; see `log`\n<!DOCTYPE html>\n<html><head>{META}',
        f"stray text {META}more text",
        f"<br />\n<b>Warning</b>: late<br />\n<html>{META}",
        f"{'stray text ' * 900}\n<html>{META}",
        f"<img src=a.png>{META}",
        f"<ad-banner>Buy</ad-banner>\n<html>{META}",
        f'<!DOCTYPE PUBLIC "-//W3C//DTD HTML 4.0//EN">{META}',
        f"<!doctype>stray text {META}",
        f"<!DOCTYPEhtml>{META}",
        f"<!-- a --!>{META}",
        f"<html><head><style>{'p { color: red }' * 1100}</style>{META}",
        f"<html><head><script>'<p><meta charset=koi8-r>'</script><title>a<b></title>{' ' * 20000}{META}",
        f"<html><head><!--{'Küche ' * 9000}-->{META}",
        f"<html><head><!--{'Maße' * 12500}-->{META}",
        f"<html><body><textarea><meta charset=koi8-r></textarea>{META}",
        '<META CONTENT="text/html;CHARSET = iso-8859-16" HTTP-EQUIV=Content-Type>',
        "<meta/charset='iso-8859-16'/>",
    ],
    ids=lambda head: head[:40],
)
def test_chromium(shown_by_chromium, head):
    page = f"{head}<p>{WORDS} șț</p>".encode("iso8859-16")
    assert shown_by_chromium(page) == ["ISO-8859-16", WORDS + " șț"]
    assert bytetell.detect(page).declared.encoding == "ISO-8859-16"
    assert shown_by_chromium(converted(page)) == ["UTF-8", WORDS + " șț"]


def test_chromium_after_a_head_longer_than_the_sample(shown_by_chromium):
    page = f"<html><head><link href='data:,{'a' * 300000}'>{META}<p>{WORDS}</p>".encode("iso8859-16")
    assert shown_by_chromium(converted(page, encoding="iso-8859-16")) == ["UTF-8", WORDS]


def from_mainframe(text):
    """Converted from EBCDIC with NL at the end of each line."""
    return converted(text.replace("\n", "\u0085").encode("cp273"), encoding="cp273", line_endings="lf")


def test_expat():
    document = f'<?xml version="1.0" encoding="IBM273"?>\n<a>\n<b>{WORDS}</b>\n</a>\n'
    assert ElementTree.fromstring(from_mainframe(document)).findtext("b") == WORDS


def test_csv():
    text = from_mainframe(f"id,words\n1,{WORDS}\n").decode()
    assert list(csv.reader(io.StringIO(text, newline=""))) == [["id", "words"], ["1", WORDS]]


def test_email(tmp_path):
    mail = email.message.EmailMessage()
    quoting = f"{WORDS}\n\nContent-Type: text/plain; charset=iso-8859-1\n"
    mail.set_content(quoting, charset="iso-8859-1", cte="8bit")
    for transfer in ("base64", "quoted-printable", "8bit"):
        mail.add_attachment(quoting, charset="iso-8859-1", cte=transfer)
    count = 300  # several windows
    data = (b"From a@example.org Mon Jan  8 10:00:00 2024\n" + mail.as_bytes() + b"\n") * count
    (tmp_path / "mbox").write_bytes(converted(data))

    box = mailbox.mbox(tmp_path / "mbox")
    parts = [part for each in box for part in each.get_payload()]
    box.close()
    texts = [part.get_payload(decode=True).decode(part.get_content_charset()) for part in parts]
    assert texts == [quoting] * 4 * count


@pytest.mark.parametrize(
    ("codec", "words"), [("iso-2022-jp", "本日の会議は東京本社で"), ("koi8-r", "Привет, мир")]
)
def test_email_reads_a_single_message(codec, words):
    data = f"Subject: a\r\nContent-Type: text/plain; charset={codec}\r\n\r\n{words}".encode(codec)
    assert email.message_from_bytes(converted(data), policy=email.policy.default).get_content() == words


def load(postgresql, script):
    """Runs a script that makes the table `t`, and gives the table's rows."""
    psql = ("psql", "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1")
    postgresql(*psql, script=b"DROP TABLE IF EXISTS t;")
    postgresql(*psql, script=script)
    return postgresql(*psql, script=b"SELECT * FROM t;").decode().splitlines()


@pytest.mark.parametrize("style", [[], ["--inserts"]])
def test_postgresql_loads_a_dump(postgresql, style):
    rows = [WORDS, "it's C:\\", "; SET client_encoding = 'LATIN1';"]
    values = ", ".join(f"($${row}$$)" for row in rows)
    load(postgresql, f"CREATE TABLE t (a text); INSERT INTO t VALUES {values};".encode())
    dump = postgresql("pg_dump", "--encoding=LATIN1", *style)
    assert bytetell.detect(dump).declared.encoding == "ISO-8859-1"
    assert load(postgresql, converted(dump)) == rows


@pytest.mark.parametrize(
    "setting", ["SET NAMES 'LATIN1';", "set client_encoding to win1252;", "\\encoding LATIN9"]
)
def test_postgresql_loads_a_script(postgresql, setting):
    script = f"CREATE TABLE t (a text);\n{setting}\nINSERT INTO t VALUES ('{WORDS}');\n".encode("latin1")
    assert load(postgresql, script) == load(postgresql, converted(script)) == [WORDS]


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
def test_gettext():
    header = '"Content-Type: text/plain; charset=ISO-8859-1\\n"'
    catalogue = converted(f'msgid ""\nmsgstr ""\n{header}\n\nmsgid "a"\nmsgstr "{WORDS}"\n'.encode("latin1"))
    compiled = subprocess.run(["msgfmt", "-o", "-", "-"], input=catalogue, capture_output=True, check=True)
    assert gettext.GNUTranslations(io.BytesIO(compiled.stdout)).gettext("a") == WORDS
