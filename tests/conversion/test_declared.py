"""From bytes to output: a declaration is read, and then is rewritten or noted as stale."""

import pytest

from tests.conversion.checks import converted, refusal
from tests.detector.checks import codes, note
from tests.detector.phrases import phrase

DE, RU = phrase("de"), phrase("ru")


@pytest.mark.parametrize(
    ("source", "template", "label", "new", "codec"),
    [
        ("sql", f"SET NAMES %s;\nINSERT INTO t VALUES ('{RU}');\n", "cp1251", "utf8mb4", "cp1251"),
        ("sql", f"SET client_encoding = '%s';\nSELECT '{DE}';\n", "LATIN1", "UTF8", "latin-1"),
        (
            "vcard",
            f"BEGIN:VCARD\r\nVERSION:2.1\r\nNOTE;CHARSET=%s:{RU}\r\nEND:VCARD\r\n",
            "KOI8-R",
            "UTF-8",
            "koi8-r",
        ),
        (
            "latex",
            f"\\documentclass{{article}}\n\\usepackage[%s]{{inputenc}}\n{DE}\n",
            "latin1",
            "utf8",
            "latin-1",
        ),
        (
            "po",
            f'msgid ""\nmsgstr "Content-Type: text/plain; charset=%s\\n"\n# {RU}\n',
            "CP1251",
            "UTF-8",
            "cp1251",
        ),
    ],
    ids=["mysql", "postgresql", "vcard", "latex", "po"],
)
def test_a_label_is_rewritten(source, template, label, new, codec):
    text, verdict = converted((template % label).encode(codec), fail_on="damage")
    assert (verdict.declared.source, verdict.declared.honoured) == (source, True)
    assert text == template % new
    assert "declaration_mismatch" not in codes(converted(text.encode()).verdict)


@pytest.mark.parametrize(
    ("source", "text", "codec", "line"),
    [
        (
            "ofx",
            f"OFXHEADER:100\nDATA:OFXSGML\nENCODING:USASCII\nCHARSET:1252\n\n<OFX><MEMO>{DE}\n",
            "cp1252",
            4,
        ),
        ("edifact", f"UNB+UNOC:3+SENDER+RECEIVER+240101:1200+1'FTX+AAI+++{DE}'", "latin-1", 1),
        ("sie", f'#FLAGGA 0\n#FORMAT PC8\n#FNAMN "{phrase("sv")}"\n', "cp437", 2),
        (
            "1c",
            f"1CClientBankExchange\nВерсияФормата=1.03\nКодировка=Windows\nНазначение={RU}\n",
            "cp1251",
            3,
        ),
    ],
    ids=["ofx", "edifact", "sie", "1c"],
)
def test_a_label_that_stays_is_noted_and_counts_as_damage(source, text, codec, line):
    output, verdict = converted(text.encode(codec))
    assert (output, verdict.declared.source) == (text, source)
    assert note(verdict, "stale_declaration").line == line
    assert refusal(text.encode(codec), fail_on="damage").code == "has_note"


def test_a_dump_whose_binary_values_would_be_spoilt_counts_as_damage():
    dump = f"SET NAMES latin1;\nINSERT INTO t VALUES ('{DE}',_binary 'a\\'%s');\n"
    assert (
        note(refusal((dump % "é").encode("cp1252"), fail_on="damage").verdict, "stale_declaration").line == 2
    )
    assert DE in converted((dump % "e").encode("cp1252"), fail_on="damage").text
