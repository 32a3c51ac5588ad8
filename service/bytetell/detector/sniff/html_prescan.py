"""Finds the charset labels of a page's <meta> tags.

Chromium obeys such a tag anywhere in the head, however long, and early in the body, but not where it is
the content of a script or the like. The HTML standard's prescan does not know about such content.

An unclosed comment, tag or quote runs to the end of the input. So nothing backtracks, and time is linear.
"""

import re
from collections.abc import Iterator

from bytetell.detector.sniff.labels import HEADER, Span
from bytetell.detector.sniff.patterns import Pattern, lazy, many, skip

_NAME = rb"[^\s/>][^\s/>=]*+"
_VALUE = rb"""(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+)"""
_ATTRIBUTES = many(rb"[\s/]+", rb"%s(?:\s*+=\s*+%s)?" % (_NAME, _VALUE))
COMMENT = rb"<!(?=--)%s(?:--!?>)?" % many(rb"[^-]+", rb"-(?!-!?>)")  # the dashes may be shared, as in <!-->
TAG = rb"</?[a-z][^\s/>]*+%s" % _ATTRIBUTES
_NO_TAGS = (rb"[^<]+", COMMENT, rb"<(?:[!?]|/(?![a-z]))[^>]*", rb"<(?![a-z/])")
_NO_LABEL = rb"(?!<meta[\s/])"
_HEAD_TAG = rb"(?=<(?:html|head|/?(?:script|noscript|style|link|meta|object|title|base))[\s/>])" + TAG


def _with_content(names: bytes) -> list[bytes]:
    """A pattern for each of these elements, in which a tag is only text. XHTML's <script/> has no content."""
    return [
        rb"<%s(?=[\s/>])%s(?<!/)>%s" % (name, _ATTRIBUTES, many(rb"[^<]+", rb"<(?!/%s[\s/>])" % name))
        for name in names.split()
    ]


_IN_HEAD = (*_NO_TAGS, *_with_content(b"script style title"))
_IN_BODY = _with_content(b"textarea xmp iframe noembed noframes plaintext")
_HEAD = lazy(many(*_IN_HEAD, _HEAD_TAG), re.I)
_HEAD_UP_TO_META = lazy(many(*_IN_HEAD, _NO_LABEL + _HEAD_TAG), re.I)
_BODY_UP_TO_META = lazy(many(*_IN_HEAD, *_IN_BODY, _NO_LABEL + TAG), re.I)
_PRESCAN_UP_TO_META = lazy(many(*_NO_TAGS, _NO_LABEL + TAG), re.I)
_META = lazy(rb"<meta(?=[\s/])%s>" % _ATTRIBUTES, re.I)
_ATTRIBUTE = lazy(rb"[\s/]*+(%s)(?:\s*+=\s*+(%s))?" % (_NAME, _VALUE))
_CHARSET_IN_CONTENT = lazy(rb"""charset\s*+=\s*+("[^"]*"|'[^']*'|[^\s;"']*)""", re.I)

# A tag's span, and those of its labels. The first label is the one that counts.
Meta = tuple[Span, list[Span]]


def metas(page: bytes, body_reach: int) -> Iterator[Meta]:
    """Each <meta> that declares a charset: in the head, and in the body up to the offset `body_reach`."""
    position = 0
    for tag in _tags(page, _HEAD_UP_TO_META, 0, len(page)):
        position = tag[1]
        if labels := _labels(page, tag):
            yield tag, labels
    yield from _declaring(page, _BODY_UP_TO_META, position, body_reach)


def prescanned_metas(page: bytes) -> Iterator[Meta]:
    """What the standard's prescan finds, which includes tags in scripts and styles."""
    return _declaring(page, _PRESCAN_UP_TO_META, 0, HEADER)


def head_is_open(page: bytes) -> bool:
    """Whether the head goes on after these bytes."""
    longest_cut_name = len(b"</noscript>")
    return skip(_HEAD, page, 0) > len(page) - longest_cut_name


def _declaring(page: bytes, up_to_meta: Pattern, start: int, end: int) -> Iterator[Meta]:
    lowered = page[:end].lower()
    last_meta = lowered.rfind(b"<meta", start, lowered.rfind(b"charset", start) + 1)
    for tag in _tags(page, up_to_meta, start, last_meta):
        if labels := _labels(page, tag):
            yield tag, labels


def _tags(page: bytes, up_to_meta: Pattern, position: int, last: int) -> Iterator[Span]:
    """Each whole <meta> that starts by the offset `last`."""
    end = last + len(b"<meta ")
    while position <= last and (skipped := up_to_meta().match(page, position, end)):
        if not (tag := _META().match(page, skipped.end())):
            return
        yield tag.span()
        position = tag.end()


def _labels(page: bytes, tag: Span) -> list[Span]:
    if b"charset" not in page[slice(*tag)].lower():
        return []
    values: dict[bytes, list[Span]] = {b"charset": [], b"content": [], b"http-equiv": []}
    for attribute in _ATTRIBUTE().finditer(page, tag[0] + len(b"<meta"), tag[1]):
        if attribute[2]:
            values.setdefault(attribute[1].lower(), []).append(_unquoted(page, attribute.span(2)))
    spans = values[b"charset"]
    if any(page[slice(*value)].lower() == b"content-type" for value in values[b"http-equiv"]):
        found = (_CHARSET_IN_CONTENT().search(page, *value) for value in values[b"content"])
        spans += [_unquoted(page, match.span(1)) for match in found if match and match[1]]
    return [_stripped(page, span) for span in spans if page[slice(*span)].strip()]


def _unquoted(page: bytes, span: Span) -> Span:
    start, end = span
    return (start + 1, end - 1) if page[start] in b"\"'" else span


def _stripped(page: bytes, span: Span) -> Span:
    value = page[slice(*span)]
    start = span[1] - len(value.lstrip())
    return start, start + len(value.strip())
