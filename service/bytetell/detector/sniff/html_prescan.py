"""Finds the charset labels of a page's <meta> tags, by the prescan of the WHATWG HTML standard.

No pattern here can fail after it has begun to repeat: an unclosed comment, tag or quote runs to the
end of the input. So nothing backtracks, and the time is linear.
"""

import re
from collections.abc import Iterator

Span = tuple[int, int]

# Browsers prescan 1 KB, but their parsers still obey a later tag, and real heads can be this long.
WINDOW = 16384

_NAME = rb"[^\s/>][^\s/>=]*"
_VALUE = rb"""(?:"[^"]*"?|'[^']*'?|[^\s>]*)"""
_COMMENT = rb"<!(?=--)(?:.*?-->|.*)"  # the dashes may be shared, as in <!-->
_TAG = rb"</?[a-z][^\s>]*(?:[\s/]+|%s(?:\s*=\s*%s)?)*" % (_NAME, _VALUE)
_UP_TO_META = re.compile(rb"(?:[^<]+|%s|(?!<meta[\s/])(?:%s|<[!/?][^>]*|<))*" % (_COMMENT, _TAG), re.S)
_ATTRIBUTE = re.compile(rb"[\s/]*(?:(%s)(?:\s*=\s*(%s))?)?" % (_NAME, _VALUE))
_CHARSET_IN_CONTENT = re.compile(rb"""charset\s*=\s*("[^"]*"|'[^']*'|[^\s;"'][^\s;]*|)""")

# What may stand before the first element: comments, the XML declaration, PHP and ASP blocks.
_PROLOG = re.compile(rb"(?:\s+|\xef\xbb\xbf|%s|<\?(?:.*?\?>|.*)|<%%(?:.*?%%>|.*))*" % _COMMENT, re.S)
_FIRST_ELEMENT = re.compile(
    rb"<(?:!doctype\s+html|html|head|meta|title|script|style|link|base|body|frameset"
    rb"|div|span|p|br|hr|a|b|font|center|table|form|h[1-6])[\s/>]"
)


def meta_labels(data: bytes) -> Iterator[Span]:
    """Where each <meta> that declares a charset has its label. Other markup only quotes such tags."""
    page = data[:WINDOW].lower()
    last_meta = page.rfind(b"<meta", 0, page.rfind(b"charset") + 1)
    if last_meta < 0 or not _FIRST_ELEMENT.match(page, _skip(_PROLOG, page, 0)):
        return
    position = 0
    while position <= last_meta and (position := _skip(_UP_TO_META, page, position)) <= last_meta:
        attributes, position = _attributes(page, position + len(b"<meta"))
        closed = position < len(page)
        if closed and (label := _label(page, attributes)):
            yield label


def _skip(pattern: re.Pattern[bytes], page: bytes, position: int) -> int:
    match = pattern.match(page, position)
    return match.end() if match else position


def _attributes(page: bytes, position: int) -> tuple[dict[bytes, Span], int]:
    """The value of each attribute (the first, if repeated), and where the tag's `>` is."""
    values: dict[bytes, Span] = {}
    for match in _ATTRIBUTE.finditer(page, position):
        position = match.end()
        if not match[1]:
            break
        values.setdefault(match[1], _unquoted(page, match.span(2)) if match[2] else (position, position))
    return values, position


def _unquoted(page: bytes, span: Span) -> Span:
    start, end = span
    return (start + 1, end - 1) if page[start] in b"\"'" else span


def _label(page: bytes, attributes: dict[bytes, Span]) -> Span | None:
    span = attributes.get(b"charset")
    if span is None:
        pragma, content = attributes.get(b"http-equiv"), attributes.get(b"content")
        if not (pragma and content and page[slice(*pragma)] == b"content-type"):
            return None
        match = _CHARSET_IN_CONTENT.search(page, *content)
        if not (match and match[1]):
            return None
        span = _unquoted(page, match.span(1))
    value = page[slice(*span)]
    start = span[1] - len(value.lstrip())
    return (start, start + len(value.strip())) if value.strip() else None
