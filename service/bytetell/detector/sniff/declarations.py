"""Finds what an input says about its own encoding. Whether to believe it is decided elsewhere."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from webencodings.labels import LABELS

from bytetell.detector.sniff.html_prescan import Span, meta_labels
from bytetell.encodings.catalogue import BY_NAME, UTF8, WINDOWS_1252, Encoding, lookup
from bytetell.verdict import DeclarationSource

_HEADER = 1024  # every declaration but HTML's belongs at the very start
_LONGEST_LABEL = 64  # labels are echoed in verdicts; the longest registered one has 45 characters


@dataclass(frozen=True)
class Declaration:
    """A label, the encoding it names (None if unknown), and where its bytes are (None if nowhere)."""

    source: DeclarationSource
    label: str
    encoding: Encoding | None
    span: Span | None


def find_declaration(data: bytes) -> Declaration | None:
    """The declaration in `data`, which must be in an encoding that keeps ASCII as it is."""
    opening = _OPENING.match(data, 0, _HEADER)
    if opening and opening.lastgroup:
        return _FINDERS[opening.lastgroup](data, opening.start(opening.lastgroup))
    return None


def transport_declaration(label: str) -> Declaration:
    """The `charset` of a request, part or response."""
    label = label.strip(" \t\"'")[:_LONGEST_LABEL]
    return Declaration("transport", label, lookup(label), None)


def _declaration(
    source: DeclarationSource, data: bytes, span: Span, resolve: Callable[[str], Encoding | None]
) -> Declaration:
    label = data[slice(*span)][:_LONGEST_LABEL].decode("ascii", "replace")
    return Declaration(source, label, resolve(label), span)


# XML, HTML and CSS

_XML = re.compile(
    rb"""(?:\xef\xbb\xbf)*\s*<\?xml\s[^>]*?\bencoding\s*=\s*["']\s*([^\s"'>]+)\s*["']""", re.IGNORECASE
)
_CSS = re.compile(rb"""@charset\s*["']([^\s"']+)["']\s*;""", re.IGNORECASE)


def markup_declarations(data: bytes) -> Iterator[Declaration]:
    """The XML declaration, then each <meta> that names a charset: XHTML often has both."""
    if xml := _XML.match(data, 0, _HEADER):
        yield _declaration("xml", data, xml.span(1), lookup)
    for span in meta_labels(data):
        yield _declaration("html", data, span, _web_encoding)


def _web_encoding(label: str) -> Encoding | None:
    """What a label means to a browser. One that browsers lack or ban keeps its usual meaning."""
    name = LABELS.get(label.lower(), label)
    if name == "x-user-defined":
        return WINDOWS_1252
    # A browser's Big5 includes the Hong Kong characters, which the catalogue keeps apart.
    encoding = lookup(label if name in ("replacement", "big5") else name)
    # A label that could be read as ASCII is not in UTF-16.
    return UTF8 if encoding and encoding.kind == "wide" else encoding


def _markup(data: bytes, start: int) -> Declaration | None:
    unknown = None
    for declaration in markup_declarations(data):
        if declaration.encoding:
            return declaration
        unknown = unknown or declaration
    return unknown or _coding(data, start)


def _css(data: bytes, start: int) -> Declaration | None:
    rule = _CSS.match(data, start, _HEADER)
    return _declaration("css", data, rule.span(1), _web_encoding) if rule else None


# Coding comments, as Python, Ruby, Emacs and Vim read them

_FIRST_TWO_LINES = re.compile(rb"([^\r\n]{0,200})[^\r\n]*(?:\r\n?|\n)?([^\r\n]{0,200})")
_FORMAL_CODING = re.compile(
    rb"""[ \t]* (?: \#++ | //++ | /\*++ | ;++ | %++ | --++ | <!-- )
    (?: [ \t]* (?:en)?coding [ \t]*[:=][ \t]* ([-\w.]+) [ \t]*$
      | .*? -\*- (?:[^*]*;)? [ \t]* (?:en)?coding [ \t]*[:=][ \t]* ([-\w.]+)
      | .*? \bvim?: .*? \bfileencoding= ([-\w.]+) )""",
    re.IGNORECASE | re.VERBOSE,
)
# Python also obeys a sentence, "# This file's encoding: latin-1". Headings end that way too, so
# such a label counts only if it is known.
_SENTENCE_CODING = re.compile(rb"[ \t]*#.*coding[:=][ \t]*([a-zA-Z][-\w.]{3,})[ \t]*$")
_EMACS_LINE_ENDS = re.compile(r"(?:-with-signature)?(?:-unix|-dos|-mac)?$")


def _editor_encoding(label: str) -> Encoding | None:
    return lookup(label) or lookup(_EMACS_LINE_ENDS.sub("", label.lower()).replace("iso-latin", "latin"))


def _coding(data: bytes, start: int) -> Declaration | None:
    if b"coding" not in data[start:_HEADER].lower():
        return None
    lines = _FIRST_TWO_LINES.match(data, start, _HEADER)
    for line in (lines.span(1), lines.span(2)) if lines else ():
        if formal := _FORMAL_CODING.match(data, *line):
            return _declaration("coding", data, formal.span(formal.lastindex or 0), _editor_encoding)
        if sentence := _SENTENCE_CODING.match(data, *line):
            declaration = _declaration("coding", data, sentence.span(1), _editor_encoding)
            if declaration.encoding:
                return declaration
    return None


# OFX 1 (OFX 2 is XML) and EDIFACT

_OFX_FIELD = re.compile(rb"(ENCODING|CHARSET)[ \t]*:[ \t]*([-\w.]+?)(?=[^-\w.]|CHARSET|COMPRESSION|$)", re.I)


def _ofx_encoding(label: str) -> Encoding | None:
    return UTF8 if label.upper() == "UNICODE" else lookup(label) or lookup(f"ISO-{label}")


def _ofx(data: bytes, start: int) -> Declaration | None:
    """ENCODING is USASCII or Unicode. With USASCII, CHARSET names the code page, or is NONE."""
    header = data[:_HEADER].partition(b"<")[0]
    declared = [
        _declaration("ofx", data, field.span(2), _ofx_encoding)
        for field in _OFX_FIELD.finditer(header, start)
        if field[2].upper() != b"NONE"
    ]
    return min(declared, key=lambda d: (d.encoding is not UTF8, d.label.upper() == "USASCII"), default=None)


# The optional UNA segment sets the separators, so any punctuation may follow UNB.
_EDIFACT = re.compile(rb"(?:UNA.{6}\s*)?UNB[^\w\s](UNO[A-Z]|KECA|IAT[AB])[^\w\s]\d", re.DOTALL)
_EDIFACT_SYNTAXES = {
    "UNOA": "US-ASCII",
    "UNOB": "US-ASCII",
    "IATA": "US-ASCII",
    "IATB": "US-ASCII",
    "UNOC": "ISO-8859-1",
    "UNOD": "ISO-8859-2",
    "UNOE": "ISO-8859-5",
    "UNOF": "ISO-8859-7",
    "UNOG": "ISO-8859-3",
    "UNOH": "ISO-8859-4",
    "UNOI": "ISO-8859-6",
    "UNOJ": "ISO-8859-8",
    "UNOK": "ISO-8859-9",
    "UNOQ": "ISO-8859-15",
    "UNOW": "UTF-8",
    "UNOY": "UTF-8",
    "KECA": "EUC-KR",
}
_EDIFACT_ENCODINGS = {syntax: BY_NAME[name] for syntax, name in _EDIFACT_SYNTAXES.items()}


def _edifact(data: bytes, start: int) -> Declaration | None:
    header = _EDIFACT.match(data, start, _HEADER)
    return _declaration("edifact", data, header.span(1), _EDIFACT_ENCODINGS.get) if header else None


# JSON and JSON Lines. Parsing it all would cost more than the detection, and samples are cut anyway.

_STRING = rb'"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*'
_JSON_ITEM = re.compile(
    rb"[\[\s]*(?:(?P<member>\{\s*%s\"\s*:)|(?:%s\"|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null|\{\s*\}|\])"
    rb"[\]\s]*(?:,|(?<=[\r\n])(?=[\[{])|\Z))" % (_STRING, _STRING)
)
_JSON_CUT_STRING = re.compile(rb"[\[\s]*%s\\?\Z" % _STRING)
_JSON_ENOUGH_ITEMS = 5  # more than a log line's "[1, 2] ..." is likely to have
_JSON = Declaration("json", "UTF-8", UTF8, None)


def _json(data: bytes, start: int) -> Declaration | None:
    """JSON is what opens with an object's member, or goes on as an array for several items."""
    for _ in range(_JSON_ENOUGH_ITEMS):
        item = _JSON_ITEM.match(data, start, _HEADER)
        if not item:
            return _JSON if len(data) > _HEADER and _JSON_CUT_STRING.match(data, start, _HEADER) else None
        start = item.end()
        if item["member"] or start == min(len(data), _HEADER):
            break
    return _JSON


_OPENING = re.compile(
    rb"(?:\xef\xbb\xbf)*\s*+(?:(?P<markup><)|(?P<json>[\[{])|(?P<css>@)|(?P<coding>[#/;%-])"
    rb"|(?P<ofx>(?i:OFXHEADER)[ \t]*:)|(?P<edifact>UN[AB]))"
)
_FINDERS: dict[str, Callable[[bytes, int], Declaration | None]] = {
    "markup": _markup,
    "json": _json,
    "css": _css,
    "coding": _coding,
    "ofx": _ofx,
    "edifact": _edifact,
}
