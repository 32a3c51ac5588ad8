"""The declarations of XML, HTML and CSS."""

import re
from collections.abc import Iterator

from bytetell.detector.sniff.html_prescan import COMMENT, TAG, head_is_open, metas, prescanned_metas
from bytetell.detector.sniff.labels import HEADER, Declaration, Resolver, Span, declared, label_at, missing
from bytetell.detector.sniff.patterns import UTF8_MARKS, lazy, many, skip
from bytetell.encodings.catalogue import UTF8, WINDOWS_1252, Encoding, lookup
from bytetell.verdict import DeclarationSource

_BODY_REACH = 16384  # Chromium looks at 1 KB of the body, but the standard's parser obeys a later tag too
_LONGEST_STRAY_TEXT = 16384  # enough for a server's warnings; a page further in is part of another text

_XML = lazy(UTF8_MARKS + rb"""\s*<\?xml\s[^>]*?\bencoding\s*=\s*["']\s*([^\s"'>]+)\s*["']""", re.I)
_CSS = lazy(UTF8_MARKS + rb"""\s*@charset\s*["']([^\s"']+)["']\s*;""", re.I)
_NAME = lazy(rb"[\w.:-]+")

# What may stand before the first element: comments, other doctypes, the XML declaration, PHP and ASP.
_DOCTYPE = rb"!doctype\s*html"
_PROLOG = lazy(
    many(rb"\s+", COMMENT, rb"<\?(?:.*?\?>|.*)", rb"<%(?:.*?%>|.*)", rb"<(?!%s)![^>]*>" % _DOCTYPE),
    re.I | re.S,
)
_ELEMENTS = b"""html head meta title script noscript style link base basefont bgsound body frameset frame
    a abbr address applet area article aside audio b big blink blockquote br button canvas center code dd
    div dl dt em embed fieldset figure font footer form h[1-6] header hr i iframe img input label li main
    map marquee nav nobr noembed noframes object ol p pre s section select small span strong sub sup table
    tbody td template textarea th thead tr tt u ul video xmp"""
_ELEMENT = lazy(rb"<(?:%s|/?(?:%s)[\s/>])" % (_DOCTYPE, b"|".join(_ELEMENTS.split())), re.I)
# Unknown tags, such as a host's advertisement, before the page. A <meta> after their text is only a mention.
_WRAPPED_PAGE = lazy(
    rb"(?:(?>%s>[^<]*)){1,32}?<(?:%s|html[\s>])|(?:(?>%s>\s*)){1,32}?<(?:head|meta)[\s>]"
    % (TAG, _DOCTYPE, TAG),
    re.I,
)
# How the last line before a tag ends, if the tag is in a table's cell, a string or an example.
_QUOTING = lazy(rb"""(?:[,;|"'`=(][ \t]*|\S\t+)\Z""")
_OPENS_STRING = lazy(rb"""(?<![^\s,;|=(\[rfb"])\"""")
_DELIMITER = lazy(rb"[,;|]|\S\t")
_AFTER_WORD = lazy(rb"(?<=[^>\s] )")
_SENTENCE_GOES_ON = lazy(rb"[.,;:)]|\s++(?!<)|\Z")
# A whole page begins with one of these. A fragment is read in the encoding of the page that includes it.
_WHOLE_PAGE = lazy(rb"<(?:%s|(?:html|head|title|meta|body|frameset)[\s/>])" % _DOCTYPE, re.I)
_UP_TO_HEAD = [
    lazy(tag + b">", re.I)
    for tag in (rb"<%s[^>]*+" % _DOCTYPE, rb"(?=<html[\s>])" + TAG, rb"(?=<head[\s>])" + TAG)
]


def has_stray_text_before_page(text: bytes) -> bool:
    """Whether text that does not open with a tag is a page all the same."""
    return text.find(b"<", 0, _LONGEST_STRAY_TEXT) > 0 and _is_page(text)


def goes_on(page: bytes) -> bool:
    """Whether a <meta> after these bytes could still count."""
    return _is_page(page) and head_is_open(page)


def find_markup(text: bytes, body_reach: int = _BODY_REACH) -> Iterator[Declaration]:
    """The XML declaration, then each <meta> that names a charset: XHTML often has both."""
    if xml := _XML().match(text, 0, HEADER):
        yield _rewritable("xml", text, [xml.span(1)], lookup)
    if not _is_page(text):
        return
    is_declared = bool(xml)
    for tag, labels in metas(text, body_reach):
        if not _is_in_a_sentence(text, tag):
            is_declared = True
            yield _rewritable("html", text, labels, _web_encoding)
    if not is_declared:
        # A tag inside a script is content, and must stay, but parsers that only prescan obey it.
        for tag, labels in prescanned_metas(text):
            if not _is_in_a_sentence(text, tag) and _NAME().fullmatch(text, *labels[0]):
                yield declared("html", text, labels[0], _web_encoding, weak=True)


def find_converted_markup(text: bytes) -> Iterator[Declaration]:
    """The same in UTF-8, where what took one byte may now take three. A page without a label gets one."""
    found = list(find_markup(text, 3 * _BODY_REACH))
    if all(each.weak for each in found) and (at := _start_of_head(text)) is not None:
        return iter([missing("html", at, b'<meta charset="UTF-8"/>')])  # it comes before any in a script
    return iter(found)


def _start_of_head(text: bytes) -> int | None:
    """Where a <meta> can be added, if this is a whole page."""
    before = _text_before_tags(text)
    at = skip(_PROLOG, text, len(before))
    if not _is_blank(before) or not _WHOLE_PAGE().match(text, at):
        return None
    is_xml, tag = text.startswith(b"<?xml", len(before)), None
    for opening in _UP_TO_HEAD:
        if tag := opening().match(text, skip(_PROLOG, text, at)):
            at = tag.end()
    return at if tag or not is_xml else None  # XML is UTF-8 by default, and implies no <head>


def find_css(text: bytes) -> Iterator[Declaration]:
    if rule := _CSS().match(text, 0, HEADER):
        yield _rewritable("css", text, [rule.span(1)], _web_encoding)


def _text_before_tags(text: bytes) -> bytes:
    return text[: max(text.find(b"<"), 0)]


def _is_blank(text: bytes) -> bool:
    return not text.lstrip(b"\xef\xbb\xbf").strip()


def _is_page(text: bytes) -> bool:
    """Whether this is HTML. Other markup, tables and source code only quote its tags."""
    before = _text_before_tags(text)
    first = skip(_PROLOG, text, len(before))
    if not text.startswith(b"<", first):  # stray text after a doctype or a comment
        first = skip(_PROLOG, text, max(text.find(b"<", first), first))
    if not _ELEMENT().match(text, first) and (
        text.startswith(b"<?xml", len(before)) or not _WRAPPED_PAGE().match(text, first)
    ):
        return False
    return _is_blank(before) or not _quotes_what_follows(before)


def _quotes_what_follows(before: bytes) -> bool:
    """Whether the text before the first tag makes that part of a script, a string, an example or a table."""
    if before.startswith(b"#!") or before.count(b"```") % 2 or before.count(b"'''") % 2:
        return True
    if before.count(b'"') % 2 and _OPENS_STRING().match(before, before.replace(b'""', b"  ").rfind(b'"')):
        return True
    earlier, _, line = before.replace(b"\r\n", b"\n").rpartition(b"\n")
    is_indented_example = earlier.endswith(b":\n") and line.isspace()
    is_later_row = _DELIMITER().search(earlier) and _DELIMITER().search(line)
    return bool(is_indented_example or is_later_row or _QUOTING().search(line))


def _is_in_a_sentence(text: bytes, tag: Span) -> bool:
    """Whether a text that opens with words only mentions this tag: "Put <meta charset=x> in the head"."""
    is_among_words = _AFTER_WORD().match(text, tag[0]) and _SENTENCE_GOES_ON().match(text, tag[1])
    return bool(is_among_words) and not _is_blank(_text_before_tags(text))


def _rewritable(source: DeclarationSource, text: bytes, spans: list[Span], resolve: Resolver) -> Declaration:
    """Any name is replaced, since parsers refuse even `utf8`. A template's `{{ charset }}` is no name."""
    edits = tuple(
        (span, b"UTF-8")
        for span in spans
        if text[slice(*span)].upper() != b"UTF-8" and _NAME().fullmatch(text, *span)
    )
    label = label_at(text, spans[0])
    return Declaration(source, label, resolve(label), spans[0], edits=edits)


def _web_encoding(label: str) -> Encoding | None:
    """What a label means to a browser. One that browsers lack or ban keeps its usual meaning."""
    from webencodings.labels import LABELS

    name = LABELS.get(label.lower(), label)
    if name == "x-user-defined":
        return WINDOWS_1252
    # A browser's Big5 includes the Hong Kong characters, which the catalogue keeps apart.
    encoding = lookup(label if name in ("replacement", "big5") else name)
    # A label that could be read as ASCII is not in UTF-16.
    return UTF8 if encoding and encoding.kind == "wide" else encoding
