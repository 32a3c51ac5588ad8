"""Garbled and lost text behind JSON's escapes and the character references of XML and HTML."""

import html
import io
import json
import random

import pytest

import bytetell
from tests.conversion.checks import MEND, UNATTENDED, converted, misread, refusal

MENDED = [
    (r'["K\u00c3\u00b6ln", "D\u00c3\u00bcsseldorf"]', r'["K\u00f6ln", "D\u00fcsseldorf"]'),
    (r'{"a": "K\u00C3\u00B6ln, M\u00C3\u00BCnchen"}', r'{"a": "K\u00F6ln, M\u00FCnchen"}'),
    (r'{"a": "Great \u00f0\u0178\u02dc\u20ac job"}', r'{"a": "Great \ud83d\ude00 job"}'),
    (r'["\"K\u00c3\u00b6ln\"\n\/\u003c\\caf\u00c3\u00a9\\"]', r'["\"K\u00f6ln\"\n\/\u003c\\caf\u00e9\\"]'),
    (r'["\ud800 K\u00c3\u00b6ln \u0000 gr\u00c3\u00bcn"]', r'["\ud800 K\u00f6ln \u0000 gr\u00fcn"]'),
    ('["â€œcafÃ©â€\\u009d, he said"]', '["“café”, he said"]'),
    ('id,doc\n1,"{""a"": ""K\\u00c3\\u00b6ln""}"\n', 'id,doc\n1,"{""a"": ""K\\u00f6ln""}"\n'),
    ("<r><c>K&#195;&#182;ln</c><c>L&#195;&#188;beck</c></r>", "<r><c>K&#246;ln</c><c>L&#252;beck</c></r>"),
    ("<r>K&#xC3;&#xB6;ln &amp; L&#x00c3;&#x00bc;beck</r>", "<r>K&#xF6;ln &amp; L&#x00fc;beck</r>"),
    ("<p>K&Atilde;&para;ln &lt; it&acirc;&euro;&trade;s &x1;</p>", "<p>K&ouml;ln &lt; it&rsquo;s &x1;</p>"),
    ("<p>Dvo&Aring;&trade;&Atilde;&iexcl;k</p>", "<p>Dvo&#345;&aacute;k</p>"),
    ("<p>it&#226;&#128;&#153;s here</p>", "<p>it&#8217;s here</p>"),
    ("<p>dÃ©jÃ&nbsp; vu,&nbsp;trÃ¨s bien</p>", "<p>déjà vu,&nbsp;très bien</p>"),
]
RIGHT = [
    "<p>&nbsp;en&nbsp;</p><p>&nbsp;&nbsp;&nbsp;&nbsp;ja&#160;&#160;</p>",
    r'["K\u00f6ln", "S\u00e3o Paulo", "\u041c\u043e\u0441\u043a\u0432\u0430", "\ud83d\ude00"]',
    r'["K\\u00c3\\u00b6ln", "\\ufffd", "K\u00f6ln"]',
    "<p>K&amp;#195;&amp;#182;ln &amp;#65533; K&ouml;ln</p>",
    "<p>It&#146;s&nbsp;&copy; 2020 &#0; &#xD800; &#99999999;</p>",
]


def notes(verdict):
    return {note.code: note for note in verdict.notes}


@pytest.mark.parametrize(("garbled", "written"), MENDED)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_garbled_escapes_are_noted_and_mended_in_their_notation(garbled, written, encoding):
    data = garbled.encode(encoding)
    assert "garbled" in notes(bytetell.detect(data))
    assert bytetell.decode(data, min_confidence=0) == garbled
    text, verdict = converted(io.BytesIO(data), **MEND, fail_on="damage")
    assert text == written == bytetell.ungarble(garbled)
    assert "ungarbled" in notes(verdict)


@pytest.mark.parametrize("text", RIGHT)
def test_right_escapes_stay(text):
    assert bytetell.decode(text.encode(), **UNATTENDED) == text == bytetell.ungarble(text)


def test_the_escapes_of_a_program_are_what_its_author_meant():
    source = 'import sys\n\nMARK = "\\u00ef\\u00bb\\u00bf"\nBAD = "\\ufffd", "K\\u00c3\\u00b6ln"\n'
    assert bytetell.decode(source.encode(), **UNATTENDED) == source


@pytest.mark.parametrize("escape", ["\\ufffd", "\\uFFFD", "&#65533;", "&#xfffd;"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "cp1252"])
def test_an_escaped_replacement_character_is_noted_at_its_place(escape, encoding):
    before = '["Grüße aus München",\n "J'
    data = f'{before}{escape}rgen M{escape}ller"]'.encode(encoding)
    note = notes(bytetell.detect(data))["replacement_characters"]
    assert (note.count, note.offset, note.line) == (2, len(before.encode(encoding)), 2)
    assert refusal(data, **UNATTENDED).code == "has_note"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Köln, Zürich, M\ufffdnchen".encode().decode("cp1252"), "replacement_characters"),
        ("Köln, Zürich, Ávila, Málaga".encode().decode("cp1252", "replace").replace("\ufffd", "?"), "lost"),
    ],
)
def test_what_mending_cannot_bring_back_holds_the_file(text, code):
    data = json.dumps([text]).encode()
    assert code in notes(refusal(data, **MEND, fail_on="damage").verdict)


def test_a_full_scan_finds_one_garbled_word_far_into_the_input():
    before = '{"city": "Bonn"}\n' * 9000 + '{"city": "D'
    data = (before + 'r\\u00c3\\u00bcben in K\\u00c3\\u00b6ln"}\n').encode()
    assert "garbled" not in notes(bytetell.detect(data))
    note = notes(bytetell.detect(data, scan="full"))["garbled"]
    assert (note.count, note.offset, note.line) == (2, len(before) + 1, 9001)


@pytest.mark.parametrize("shift", range(13))
def test_no_border_of_a_block_cuts_an_escape(shift):
    data = json.dumps(["x" * shift + "\ufffd\\" * 20_000]).encode()
    assert notes(bytetell.detect(data, scan="full"))["replacement_characters"].count == 20_000
    written = ["x" * shift + "_Größenänderung" * 4000]
    data = json.dumps([misread(written[0], "cp1252")]).encode()
    assert bytetell.decode(data, **MEND) == json.dumps(written)


@pytest.mark.parametrize("seed", range(6))
def test_mended_documents_parse_to_what_was_written_whatever_the_chunks(seed):
    chance = random.Random(seed)
    words = ["Köln", "Zürich", 'a "café"', "C:\\Büro\\", "Москва", "東京都", "a<b & c", "it’s", "line\nfür"]
    rows = [" ".join(chance.choices(words, k=3)) for _ in range(chance.choice([20, 1200]))]
    garbled = [misread(row, "cp1252") for row in rows]

    def as_xml(rows):
        return "".join(f"<r>{html.escape(row)}</r>" for row in rows).encode("ascii", "xmlcharrefreplace")

    for write in (lambda rows: json.dumps(rows).encode(), as_xml):
        data, size = write(garbled), chance.choice([7, 1000, 70_000])
        chunks = (data[at : at + size] for at in range(0, len(data), size))
        assert converted(chunks, **MEND).text.encode() == write(rows)
