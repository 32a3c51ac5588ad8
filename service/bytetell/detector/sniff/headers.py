"""Formats that name their encoding in a header, with codes of their own.

Only GEDCOM and PC-Axis are rewritten. In the others, the codes that are allowed depend on the format's
version and on what the receiver has agreed to, and some have no code for UTF-8.
"""

import re
from collections.abc import Iterator

from bytetell.detector.sniff.labels import HEADER, Declaration, declared, missing, resolver
from bytetell.detector.sniff.patterns import lazy, line_ending, many, skip
from bytetell.encodings.catalogue import ASCII, BY_NAME, UTF8, lookup

_LONG_HEADER = 8192  # for headers in which addresses, notes or comments may come first

# OFX 1, for bank statements. OFX 2 is XML.

OFX_OPENING = rb"(?i:OFXHEADER)[ \t]*:"
_OFX_FIELD = lazy(rb"(ENCODING|CHARSET)[ \t]*:[ \t]*([-\w.]+?)(?=[^-\w.]|CHARSET|COMPRESSION|$)", re.I)
_ofx_encoding = resolver({"unicode": "UTF-8"} | {f"8859-{n}": f"ISO-8859-{n}" for n in range(1, 17)})


def find_ofx(text: bytes) -> Iterator[Declaration]:
    """ENCODING is USASCII or Unicode. With USASCII, CHARSET names the code page, or is NONE."""
    fields = _OFX_FIELD().finditer(text[:HEADER].partition(b"<")[0])
    found = [
        declared("ofx", text, field.span(2), _ofx_encoding) for field in fields if field[2].upper() != b"NONE"
    ]
    if found:
        yield min(found, key=lambda each: (each.encoding is not UTF8, each.label.upper() == "USASCII"))


# EDIFACT. The optional UNA segment sets the separators, so any punctuation may follow UNB.

EDIFACT_OPENING = rb"(?:UNA[\s\S]{6}\s*)?UNB[^\w\s]"
_EDIFACT = lazy(rb"UNB[^\w\s](UNO[A-Z]|KECA|IAT[AB])[^\w\s]\d")
_edifact_encoding = resolver(
    dict.fromkeys(("unoa", "unob", "iata", "iatb"), "US-ASCII")
    | {
        f"uno{level}": f"ISO-8859-{part}"
        for level, part in zip("cdefghijkq", (1, 2, 5, 7, 3, 4, 6, 8, 9, 15), strict=True)
    }
    | {"unow": "UTF-8", "unoy": "UTF-8", "keca": "EUC-KR"}
)


def find_edifact(text: bytes) -> Iterator[Declaration]:
    if header := _EDIFACT().search(text, 0, HEADER):
        yield declared("edifact", text, header.span(1), _edifact_encoding)


# GEDCOM, for family trees

GEDCOM_OPENING = rb"0 HEAD\b"
_GEDCOM = lazy(rb"[\r\n][ \t]*+1 CHAR(?:ACTER)? ++([!-~]++(?: [!-~]++)*)")
_GEDCOM_HEAD = lazy(rb"0 HEAD[^\r\n]*+")
_GEDCOM_7 = lazy(rb"1 GEDC\s++2 VERS [7-9]")  # which is always UTF-8, and has no label
_gedcom_encoding = resolver(
    dict.fromkeys(("ansi", "windows", "ibm windows", "ibm_windows"), "windows-1252")
    | dict.fromkeys(("ibmpc", "ibm", "ibm-pc", "ibm dos", "msdos", "ms-dos", "dos", "oem"), "IBM437")
    | {"unicode": "UTF-16"}
)


def find_gedcom(text: bytes) -> Iterator[Declaration]:
    if line := _GEDCOM().search(text, 0, _LONG_HEADER):
        found = declared("gedcom", text, line.span(1), _gedcom_encoding, utf8=b"UTF-8", only_if_needed=True)
        # Programs say ASCII when they do not know, and IBMPC for any of the DOS pages.
        yield found._replace(weak=found.encoding in (ASCII, BY_NAME["IBM437"]))
    elif (head := _GEDCOM_HEAD().search(text)) and not _GEDCOM_7().search(text, 0, _LONG_HEADER):
        yield missing("gedcom", head.end(), line_ending(text, head.end()) + b"1 CHAR UTF-8")


# DXF, for drawings

DXF_OPENING = rb"(?:999[ \t]*+\r?\n[^\n]*+\s++){0,16}0\s++SECTION\s"
_DXF_VERSION = lazy(rb"\$ACADVER\s++1\s++(AC\d{4})")
_DXF_PAGE = lazy(rb"\$DWGCODEPAGE\s++3\s++([\w-]++)\s")
_FIRST_DXF_IN_UTF8 = b"AC1021"  # AutoCAD 2007, which still writes a code page


def find_dxf(text: bytes) -> Iterator[Declaration]:
    version = _DXF_VERSION().search(text, 0, _LONG_HEADER)
    if version and version[1] >= _FIRST_DXF_IN_UTF8:
        yield Declaration("dxf", version[1].decode(), UTF8, version.span(1))
    elif page := _DXF_PAGE().search(text, 0, _LONG_HEADER):
        weak = page[1].upper() == b"ANSI_1252"  # exporters write their default, whatever the text
        yield declared(
            "dxf", text, page.span(1), lambda name: lookup(name.upper().removeprefix("ANSI_")), weak=weak
        )
    else:
        yield missing("dxf", 0)


# SIE, for Swedish accounts. PC8 is the only code that it allows, so programs write it whatever they use.

SIE_OPENING = rb"#(?:FLAGGA|FORMAT|SIETYP|PROGRAM)[ \t]"
_SIE = lazy(rb'#FORMAT[ \t]++"?(PC8)\b')


def find_sie(text: bytes) -> Iterator[Declaration]:
    if line := _SIE().search(text, 0, _LONG_HEADER):
        yield declared("sie", text, line.span(1), resolver({"pc8": "IBM437"}), weak=True)
    elif b"#FLAGGA" in text[:HEADER]:
        yield missing("sie", 0)


# 1C's exchange with banks. The field's name, "Кодировка", is itself in the file's encoding.

ONE_C_OPENING = rb"1CClientBankExchange"
_ONE_C_FIELD = lazy(rb"[\r\n]([\x80-\xff]++)[ \t]*+=[ \t]*+([\w-]++)")
_one_c_encoding = resolver({"windows": "windows-1251", "dos": "IBM866"})


def find_one_c(text: bytes) -> Iterator[Declaration]:
    names = ["Кодировка".encode(codec) for codec in ("cp1251", "cp866", "utf-8")]
    for field in _ONE_C_FIELD().finditer(text, 0, HEADER):
        if field[1] in names:
            yield declared("1c", text, field.span(2), _one_c_encoding)


# PC-Axis, for statistical tables

PX_OPENING = (
    rb'(?:CHARSET|AXIS-VERSION|CODEPAGE|LANGUAGES?|CREATION-DATE|SUBJECT-(?:AREA|CODE)|MATRIX)="'
    rb"|DECIMALS=\d++;"
)
_PX = lazy(rb'\bCODEPAGE="([\w-]++)"')
# A script that sets variables has none of these.
_ONLY_IN_PX = lazy(
    rb'\b(?:CHARSET="ANSI";|AXIS-VERSION="|SUBJECT-(?:AREA|CODE)="|VALUES\(")|MATRIX="[^"]*+";'
)
_BEFORE_CODEPAGE = lazy(many(rb"\xef\xbb\xbf|\s+", rb'(?:CHARSET|AXIS-VERSION)="[^"]*";'))


def find_px(text: bytes) -> Iterator[Declaration]:
    is_table = _ONLY_IN_PX().search(text, 0, _LONG_HEADER)
    if keyword := _PX().search(text, 0, _LONG_HEADER):
        if is_table or text.startswith(b";", keyword.end()):
            yield declared("px", text, keyword.span(1), utf8=b"utf-8", only_if_needed=True)
    elif is_table:
        yield missing("px", skip(_BEFORE_CODEPAGE, text, 0), b'CODEPAGE="utf-8";' + line_ending(text, 0))


# MARC 21, for library catalogues. Its leader counts the bytes of each field, so it must not be converted.

MARC_OPENING = rb"\d{5}[a-z][a-z ].{2}[ a]22\d{5}.{3}45.0"
_MARC_CODING = 9, 10  # blank for MARC-8


def find_marc(text: bytes) -> Iterator[Declaration]:
    if text[slice(*_MARC_CODING)] == b"a":
        yield Declaration("marc", "a", UTF8, _MARC_CODING)
    else:  # many systems leave it blank whatever they write
        yield Declaration("marc", "MARC-8", BY_NAME["ANSEL"], _MARC_CODING, True, None, holds_for_ascii=True)


# RTF

RTF_OPENING = rb"\{\\rtf"
_RTF = lazy(rb"\\ansicpg(\d++)")


def find_rtf(text: bytes) -> Iterator[Declaration]:
    """RTF is usually ASCII, and then its code page is only for escapes. Each font may name another."""
    if not text.isascii():
        yield from find_converted_rtf(text)


def find_converted_rtf(text: bytes) -> Iterator[Declaration]:
    word = _RTF().search(text, 0, HEADER)
    yield declared("rtf", text, word.span(1), weak=True) if word else missing("rtf", 0)
