from xml.etree import ElementTree

import pytest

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
        '<html><!-- <meta charset="latin1"> -->',
        'id,html\n1,<meta charset="latin1">',
        "UNB+UNOC:3+",
    ],
)
def test_what_is_no_stale_label_stays(convert, head):
    assert convert((head + BODY).encode("latin1"), encoding="latin1").text == head + BODY
