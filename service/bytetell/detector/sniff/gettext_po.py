"""The charset in the header entry of a gettext PO file."""

from collections.abc import Iterator

from bytetell.detector.sniff.labels import Declaration, declared
from bytetell.detector.sniff.patterns import UTF8_MARKS, lazy, many

OPENING = rb'msgid\s*+""\s*+msgstr'
_HEADER_ENTRY = lazy(UTF8_MARKS + many(rb"\s+", rb"#[^\r\n]*") + OPENING + b"(%s)" % many(rb'\s*+"[^\r\n]*'))
_CHARSET = lazy(rb'charset=([-\w.:]++)(?=[\\"\s;])')


def find_po(text: bytes) -> Iterator[Declaration]:
    entry = _HEADER_ENTRY().match(text)
    charset = entry and _CHARSET().search(text, *entry.span(1))
    if charset and charset[1] != b"CHARSET":  # a template's placeholder
        yield declared("po", text, charset.span(1), utf8=b"UTF-8")
