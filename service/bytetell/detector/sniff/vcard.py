"""The `CHARSET=` of each property in a vCard, and in its kin such as vCalendar."""

import re
from collections.abc import Iterator

from bytetell.detector.sniff.labels import Declaration, Reader, declared
from bytetell.detector.sniff.patterns import lazy, many, skip, with_line_feeds

OPENING = rb"(?i:BEGIN:V(?:CARD|CALENDAR|NOTE|MSG))"

_FOLD = rb"\r?\n[ \t]"
_PROPERTY = lazy(rb"\n[\w.-]++(;%s):" % many(rb'[^:"\r\n]+', rb'"[^"\r\n]*+"', _FOLD))
_PARAMETER = lazy(rb';\s*+(?:([\w-]++)\s*+=\s*+)?(?:"([^"]*+)"|([^;"\s]*+))')
_VALUE = lazy(many(rb"[^\n]+", _FOLD))
_ESCAPED_VALUE = lazy(many(rb"[^=\n]+", rb"=(?:\r?\n)?", _FOLD))  # `=` at a line's end continues it
_ESCAPES = {b"quoted-printable": _ESCAPED_VALUE, b"base64": _VALUE, b"b": _VALUE}


class VcardReader(Reader):
    def read(self, text: bytes, stop: int) -> Iterator[Declaration]:
        text = with_line_feeds(text)
        while (found := _PROPERTY().search(text, self.position)) and found.start() < stop:
            self.position = found.end()
            parameters = found[1].lower()
            if b"charset" in parameters or b"quoted-printable" in parameters:
                yield from self._read_property(text, found)
        self.position = max(self.position, stop)

    def _read_property(self, text: bytes, found: re.Match[bytes]) -> Iterator[Declaration]:
        label, escaped = None, None
        for parameter in _PARAMETER().finditer(text, *found.span(1)):
            name, value = (parameter[1] or b"encoding").lower(), parameter.lastindex or 0
            if name == b"charset" and parameter[value]:
                label = parameter.span(value)
            elif name == b"encoding":  # version 2.1 may leave this name out
                escaped = escaped or _ESCAPES.get(parameter[value].lower())
        self.position = skip(escaped or _VALUE, text, found.end())
        is_ascii = text[found.end() : self.position].isascii()
        # Converting leaves escaped bytes as they are, so their label must stay too.
        if label and not (escaped and is_ascii):
            yield declared("vcard", text, label, utf8=None if escaped else b"UTF-8", weak=is_ascii)
