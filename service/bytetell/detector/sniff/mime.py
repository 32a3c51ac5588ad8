"""The fields of a MIME header that say how a part's body is to be read."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from bytetell.detector.sniff.labels import LONGEST_LABEL, Edit, Span
from bytetell.detector.sniff.patterns import lazy, many

_QUOTED = many(rb'[^"\\]+', rb"\\.")
_MEDIA_TYPE = lazy(rb'\s*+"?([\w/.+-]*+)"?[^\s;(]*+')  # with any junk, so that an added label comes after it
# RFC 2231 lets a value come in numbered pieces, and marks with a last star those that are percent-encoded.
_PARAMETER = lazy(
    rb"""(?:;\s*+|\s)([\w-]++)(?:\*(\d{1,3}+))?(\*)?\s*+=\s*+(?:"(%s)"|(?(3)(?!))'([^'\s]*+)'|([^\s;"(]*+))"""
    % _QUOTED
)
_LONGEST_REMEMBERED = 256  # bytes of a field


class ContentType(NamedTuple):
    """A Content-Type. Spans count from the start of the field's value."""

    media_type: bytes  # in lower case
    boundary: bytes | None
    label: str
    span: Span  # of the label, or where one can be added
    edits: tuple[Edit, ...]  # that make it say UTF-8
    has_name: bool


def content_type(value: bytes) -> ContentType:
    """Parses the field's value. A mailbox has the same few over and over, so short ones are remembered."""
    return (_parsed if len(value) <= _LONGEST_REMEMBERED else _parsed.__wrapped__)(value)


@lru_cache(maxsize=256)
def _parsed(value: bytes) -> ContentType:
    media_type = _MEDIA_TYPE().match(value)
    assert media_type  # the pattern matches no bytes too
    parameters: dict[bytes, list[re.Match[bytes]]] = {}
    for found in _PARAMETER().finditer(value, media_type.end()):
        parameters.setdefault(found[1].lower(), []).append(found)
    span = media_type.end(), media_type.end()
    edits: tuple[Edit, ...] = ((span, b"; charset=UTF-8"),)
    if pieces := parameters.get(b"charset"):
        first, *others = pieces
        span = first.span(first.lastindex or 0)
        is_plain = not first[2] and not first[3]
        edits = ((span, b"UTF-8") if is_plain else ((first.end(1), first.end()), b"=UTF-8"),)
        edits += tuple((other.span(), b"") for other in others)
    boundary = _joined(parameters[b"boundary"]).rstrip() if b"boundary" in parameters else None
    label = _joined(pieces)[:LONGEST_LABEL].decode("ascii", "replace") if pieces else ""
    return ContentType(media_type[1].lower(), boundary, label, span, edits, b"name" in parameters)


def _joined(pieces: list[re.Match[bytes]]) -> bytes:
    """A parameter's value. An encoded one starts with its own charset and language, as in `us-ascii'en'`."""
    values = {
        int(piece[2] or 0): unquote_to_bytes(value.split(b"'", 2)[-1]) if piece[3] else value
        for piece in reversed(pieces)
        for value in [piece[piece.lastindex or 0]]
    }
    return b"".join(values[number] for number in sorted(values))
