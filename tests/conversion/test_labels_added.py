"""A file that its own readers understood before a conversion is understood after it."""

import email
import email.policy
from xml.etree import ElementTree

import pytest

import bytetell
from tests.browser import launched_browser
from tests.conversion.test_relabel import before_and_after, relabelled

WORDS = "Größe und Maße für die Küche im Café"
META = '«→<meta charset="UTF-8"/>»'
MSH = "MSH|^~\\&|LAB|A|EHR|B|20240301||ORU^R01|1|P|2.5"

# In these, «old→new» marks what must change. Everything else must stay.
TEXTS = [
    f"<!-- a --><!DOCTYPE html>\n<html lang='a>b'>\n<head>{META}<title>é</title>",
    f"<!doctype html>{META}<p>é",
    f"<HTML>{META}<header>é",
    f"{META}<title>é</title>",
    f"<html>{META}<script>'<meta charset=latin1>'</script>é",
    f"<html>{META}" + "plain " * 50000 + "é",
    f"<?xml version='1.0'?><html><head>{META}é",
    "<?xml version='1.0'?><html>é</html>",
    "<html><p>plain",
    "<p>A fragment: é",
    "Start each page with\n<html>, é",
    "0 HEAD\r\n1 CHAR «ANSEL→UTF-8»\r\n1 NOTE é\r\n",
    "0 HEAD\n1 CHAR «UNICODE→UTF-8»\n",
    "0 HEAD\n1 CHAR ANSI\n",
    "0 HEAD«→\r1 CHAR UTF-8»\r1 NOTE é\r",
    "0 HEAD\n1 GEDC\n2 VERS 7.0\n1 NOTE é\n",
    f"{MSH}||||||«8859/1→UNICODE UTF-8»|de\rPID|é\r{MSH}||||||8859/1\rPID|a\r",
    f"FHS|^~\\&\r{MSH}«→||||||UNICODE UTF-8»\rPID|é\r" * 5000,
    f"\x0b{MSH}||||||«UNICODE UTF-16→UNICODE UTF-8»\rPID|a\r",
    f"{MSH}||||||«~ISO IR87→UNICODE UTF-8»||«ISO 2022-1994→»\rPID|東\r",
    'CHARSET="ANSI";\nCODEPAGE="«windows-1252→utf-8»";\nTITLE="é";\n',
    'CHARSET="ANSI";\nAXIS-VERSION="2010";\n«→CODEPAGE="utf-8";\n»TITLE="é";\n',
    '«→CODEPAGE="utf-8";\n»MATRIX="A1";\nTITLE="é";\n',
    'CHARSET="latin1"\nCODEPAGE="cp850"\necho é\n',
    "Subject: Notes of the meeting\nDate: today\n\né",
    "name: a\nsubject: é\n",
]


@pytest.mark.parametrize("marked", TEXTS, ids=lambda text: text[:40])
def test_a_label_is_added_or_rewritten_where_it_is_needed(marked):
    before, after = before_and_after(marked)
    assert relabelled(before).decode() == after.decode()
    assert relabelled(before, 7) == relabelled(after) == after


@pytest.mark.parametrize(
    "marked",
    [
        "0 HEAD\r\n1 CHAR «UNICODE→UTF-8»\r\n1 NAME Иван /Петров/\r\n0 TRLR\r\n",
        f"{MSH}||||||«UNICODE UTF-16→UNICODE UTF-8»\rPID|1||Петров^Иван\r",
        f"<html>{META}<p>Иван Петров",
    ],
)
def test_labels_in_utf16(marked):
    before, after = before_and_after(marked)
    assert bytetell.decode(before.decode().encode("utf-16"), fail_on="damage") == after.decode()


@pytest.fixture(scope="module")
def page():
    with launched_browser() as browser:
        yield browser.new_page()


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252", "utf-8"])
@pytest.mark.parametrize(
    "head", ["<!DOCTYPE html><html><head><title>a</title></head>", "<html><body>", "<title>a</title>"]
)
def test_a_browser_shows_a_page_that_had_only_a_mark_or_no_label(page, head, codec):
    def shown(body):
        """From an address, since Chromium guesses UTF-8 for a local file. Nothing goes to the network."""
        page.route("**/*", lambda route: route.fulfill(body=body, content_type="text/html"), times=1)
        page.goto("http://127.0.0.1/page.html")
        return page.evaluate("[document.querySelector('p').textContent, document.compatMode]")

    document = f"{head}<p>{WORDS}</p>"
    unlabelled, mode = shown(document.encode())
    assert unlabelled != WORDS
    assert shown(bytetell.decode(document.encode(codec)).encode()) == [WORDS, mode]


def parsed(mail):
    output = bytetell.decode(mail.encode("latin1"), fail_on="damage").encode()
    return email.message_from_bytes(output, policy=email.policy.default)


@pytest.mark.parametrize(
    "headers",
    [
        "Old-Return-Path: <a@example.org>\nContent-Type: text/plain; charset=latin1",
        "Accept-Language: de,\n en\nMsip_labels: a\nContent-Type: text/plain; charset=latin1",
        "To: a\nContent-Type: text/plain; charset*=us-ascii'en'iso-8859-1",
        "To: a\nContent-Type: text/plain; charset*=''iso%2D8859%2D1; format=fixed",
        'To: a\nContent-Type: text/plain; charset*0="iso-";\n charset*1="8859-1"',
        "To: a\nContent-Type: text/plain",
        "From: a@example.org\nSubject: b",
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_mail_is_read_by_its_label(headers, ending):
    mail = f"{headers}\n\n{WORDS}".replace("\n", ending)
    assert parsed(mail).get_content() == WORDS
    if "charset" in headers:
        assert bytetell.detect(mail.encode("latin1")).declared.encoding == "ISO-8859-1"


@pytest.mark.parametrize(
    "media_type", ["application/xml", "text/xml; charset=latin1", 'text/plain; name="a.xml"']
)
def test_attached_xml_is_read_by_its_own_declaration(media_type):
    text, attachment = parsed(
        f"To: a\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\n{WORDS}\n--b\n"
        f"Content-Type: {media_type}\n\n"
        f'<?xml version="1.0" encoding="ISO-8859-1"?><a>{WORDS}</a>\n--b--\n'
    ).get_payload()
    assert text.get_content() == WORDS
    assert ElementTree.fromstring(attachment.get_payload(decode=True)).text == WORDS
