"""Formats that name their encoding in a header, with codes of their own.

None of these is rewritten: the codes that are allowed depend on the format's version and on what the
receiver has agreed to, and some formats have no code for UTF-8.
"""

import re
from collections.abc import Iterator

from bytetell.detector.sniff.labels import HEADER, Declaration, declared, resolver
from bytetell.detector.sniff.patterns import lazy
from bytetell.encodings.catalogue import UTF8, lookup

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


# HL7 version 2, for health records: field 18 of MSH. The byte after MSH is the separator, and field 1.

HL7_OPENING = rb"(?:MSH|FHS|BHS)[^\w\s]{4}"
_HL7_HEADER = lazy(rb"MSH([^\w\s])([^\w\s]{3})[^\r\n]*")
_HL7_CHARSET_FIELD = 18
_hl7_encoding = resolver(
    {f"8859/{n}": f"ISO-8859-{n}" for n in range(1, 17)}
    | dict.fromkeys(("unicode", "unicode utf-8"), "UTF-8")
    | {"unicode utf-16": "UTF-16", "unicode utf-32": "UTF-32", "gb 18030-2000": "gb18030"}
    | {"ks x 1001": "EUC-KR", "iso ir6": "US-ASCII", "iso ir87": "ISO-2022-JP", "iso ir159": "ISO-2022-JP-2"}
)


def find_hl7(text: bytes) -> Iterator[Declaration]:
    if not (header := _HL7_HEADER().search(text, 0, _LONG_HEADER)):
        return
    fields = header[0].split(header[1])[:_HL7_CHARSET_FIELD]
    # The field may repeat, as in "~ISO IR87": ASCII by default, and then the set that is shifted to.
    label = fields[-1].rpartition(header[2][1:2])[2]
    if len(fields) == _HL7_CHARSET_FIELD and label.strip():
        end = header.start() + len(header[1].join(fields))
        yield declared("hl7", text, (end - len(label), end), _hl7_encoding, weak=label == b"ASCII")


# GEDCOM, for family trees

GEDCOM_OPENING = rb"0 HEAD\b"
_GEDCOM = lazy(rb"[\r\n][ \t]*+1 CHAR(?:ACTER)? ++([!-~]++(?: [!-~]++)*)")
# These mean whichever page the writer's computer used.
_GEDCOM_SYSTEMS = (
    dict.fromkeys(("ansi", "windows", "ibm windows", "ibm_windows"), "windows-1252")
    | dict.fromkeys(("ibmpc", "ibm", "ibm-pc", "ibm dos", "msdos", "ms-dos", "dos", "oem"), "IBM437")
    | {"macintosh": "macintosh", "ascii": "US-ASCII"}
)
_gedcom_encoding = resolver(_GEDCOM_SYSTEMS | {"unicode": "UTF-16"})


def find_gedcom(text: bytes) -> Iterator[Declaration]:
    if line := _GEDCOM().search(text, 0, _LONG_HEADER):
        weak = line[1].decode().lower() in _GEDCOM_SYSTEMS
        yield declared("gedcom", text, line.span(1), _gedcom_encoding, weak=weak)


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


# SIE, for Swedish accounts. PC8 is the only code that it allows, so programs write it whatever they use.

SIE_OPENING = rb"#(?:FLAGGA|FORMAT|SIETYP|PROGRAM)[ \t]"
_SIE = lazy(rb'#FORMAT[ \t]++"?(PC8)\b')


def find_sie(text: bytes) -> Iterator[Declaration]:
    if line := _SIE().search(text, 0, _LONG_HEADER):
        yield declared("sie", text, line.span(1), resolver({"pc8": "IBM437"}), weak=True)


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

PX_OPENING = rb'(?:CHARSET|AXIS-VERSION|CODEPAGE)="'
_PX = lazy(rb'\bCODEPAGE="([\w-]++)"')


def find_px(text: bytes) -> Iterator[Declaration]:
    if keyword := _PX().search(text, 0, HEADER):
        yield declared("px", text, keyword.span(1))


# RTF

RTF_OPENING = rb"\{\\rtf"
_RTF = lazy(rb"\\ansicpg(\d++)")


def find_rtf(text: bytes) -> Iterator[Declaration]:
    """RTF is usually ASCII, and then its code page is only for escapes. Each font may name another."""
    if not text.isascii() and (word := _RTF().search(text, 0, HEADER)):
        yield declared("rtf", text, word.span(1), weak=True)
