"""Reads the headers of each part in a message or a mailbox, and never those that a body only quotes."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bytetell.detector.sniff.labels import Declaration, Reader, Span, declared, label_at
from bytetell.detector.sniff.patterns import UTF8_MARKS, lazy, many, skip, with_line_feeds
from bytetell.encodings.catalogue import ASCII, Encoding, lookup

# The headers that a message may begin with. "Note:" and "INFO:" begin other texts.
_FIRST_FIELDS = b"""from to cc bcc date subject sender reply-to in-reply-to references received return-path
    delivered-to envelope-to delivery-date message-id mime-version user-agent organization path newsgroups
    precedence errors-to importance priority autocrypt comments keywords
    status authentication-results (?:x|arc|dkim|domainkey|list|resent|received|thread)-[\\w-]+
    content-(?!type:[\\t\\x20]*text/html[^\\n]*\\n\\r?\\n)[\\w-]+"""  # a lone text/html is a CGI page
OPENING = rb"From [^\r\n]*+\r?\n?[\w-]++:|(?=[\w-]++:)(?i:%s):" % b"|".join(_FIRST_FIELDS.split())

_DEEPEST_NESTING = 32  # boundaries to remember; real mail nests three or four

_START = lazy(UTF8_MARKS + rb"\s*+(From [^\n]*+\n)?")
_HEADERS = lazy(many(rb"(?:[!-9;-~]++[ \t]*+:|[ \t])[^\n]*+\n"))
_BLANK_LINE = lazy(rb"\r?\n")
_FIELD = lazy(
    rb"(?<![^\n\xbf])content-(type|transfer-encoding)[ \t]*+:\s*+\"?([\w/.+-]*+)(%s)"
    % many(rb"[^\n]+", rb"\n[ \t]"),
    re.I,
)
_PARAMETER = lazy(
    rb"""[;\s]([\w*-]++)\s*+=\s*+(?:"(%s)"|'([^'\s]*+)'|([^\s;"(]*+))""" % many(rb'[^"\\]+', rb"\\.")
)
_SEPARATOR = lazy(rb"\n(?:--([^\n]{1,200}+)|From [^\n]{0,998}+(?=\n[\w-]++:))(?:\n|\Z)")
_FOLDED_LABEL = lazy(rb"[ \t]++charset=", re.I)
_SEVEN_BIT_SHIFT = lazy(rb"\x1b[$(]|\x0e|~\{|\+[A-Za-z0-9+/]{3}")


class Part(NamedTuple):
    """A message or one of its parts."""

    start: int  # of its headers
    label: Span | None
    escaped_at: int | None  # the header that says base64 or quoted-printable
    is_text: bool
    body: Span
    is_cut: bool  # whether the body goes on after the text in view


class MailReader(Reader):
    def __init__(self, *, is_fragment: bool = False) -> None:
        """In a fragment, which may start anywhere, any line that could be a boundary is taken for one."""
        super().__init__()
        self._is_fragment = self._is_mailbox = is_fragment
        self._has_started = False
        self._is_at_headers = True
        self._boundaries: deque[bytes] = deque(maxlen=_DEEPEST_NESTING)
        self._digest: bytes | None = None  # the boundary between parts that are messages by default
        self._default_type = b"text/plain"

    def read(self, text: bytes, stop: int) -> Iterator[Declaration]:
        for part in self.parts(text, stop):
            if part.label and (declaration := _declaration(text, part, part.label)):
                yield declaration

    def parts(self, text: bytes, stop: int) -> Iterator[Part]:
        text = with_line_feeds(text)
        if not self._has_started and (start := _START().match(text)):
            self._has_started, self.position = True, start.end()
            self._is_mailbox |= bool(start[1])
        while self.position < stop:
            if self._is_at_headers:
                yield self._read_part(text, stop)
            elif (separator := self._next_separator(text)) and separator.start() < stop:
                self._pass(separator)
            else:
                self.position = stop

    def _next_separator(self, text: bytes) -> re.Match[bytes] | None:
        """The next line that starts a message, or starts or ends a part."""
        position = max(self.position - 1, 0)  # the pattern begins with the end of the line before
        while found := _SEPARATOR().search(text, position):
            if found[1] is None:
                if self._is_mailbox:
                    return found
            elif self._is_fragment or not {(line := found[1].rstrip()), line.removesuffix(b"--")}.isdisjoint(
                self._boundaries
            ):
                return found
            position = found.end() - 1
        return None

    def _pass(self, separator: re.Match[bytes]) -> None:
        self.position = separator.end()
        if separator[1] is None:
            self._boundaries.clear()
            self._is_at_headers = True
        else:
            boundary = separator[1].rstrip()
            self._is_at_headers = self._is_fragment or boundary in self._boundaries
            if boundary == self._digest:
                self._default_type = b"message/rfc822"

    def _read_part(self, text: bytes, stop: int) -> Part:
        start, end = self.position, skip(_HEADERS, text, self.position)
        fields = {field[1].lower(): field for field in reversed(list(_FIELD().finditer(text, start, end)))}
        media_type, parameters = self._default_type, {}
        if field := fields.get(b"type"):
            media_type = field[2].lower()
            found = _PARAMETER().finditer(text, *field.span(3))
            parameters = {each[1].lower(): each.span(each.lastindex or 0) for each in found}
        if media_type.startswith(b"multipart/") and b"boundary" in parameters:
            self._boundaries.append(text[slice(*parameters[b"boundary"])].rstrip())
            if media_type == b"multipart/digest":
                self._digest = self._boundaries[-1]
        transfer = fields.get(b"transfer-encoding")
        is_escaped = transfer and transfer[2].lower().startswith(
            (b"base64", b"quoted-printable", b"x-uu", b"uu")
        )

        self.position, self._default_type = skip(_BLANK_LINE, text, end), b"text/plain"
        self._is_at_headers = media_type in (b"message/rfc822", b"message/global") and not is_escaped
        separator = None if self._is_at_headers else self._next_separator(text)
        body_end = self.position if self._is_at_headers else separator.start() if separator else len(text)
        label = parameters.get(b"charset")
        return Part(
            start,
            label if label and label[0] < label[1] else None,
            transfer.start() if transfer and is_escaped else None,
            media_type.startswith(b"text/"),
            (self.position, body_end),
            body_end == len(text) and stop < len(text),
        )


def _declaration(text: bytes, part: Part, label: Span) -> Declaration | None:
    """What a part's label says of the bytes in the file. Of base64 it says nothing."""
    body = text[slice(*part.body)]
    if part.escaped_at is not None:
        # Raw bytes among escaped ones: once those are converted, no label is true of both.
        return None if body.isascii() else declared("mail", text, label)
    declaration = declared("mail", text, label, utf8=b"UTF-8")
    if not body.isascii():
        return declaration
    encoding = declaration.encoding
    if encoding and encoding.kind == "escape" and _SEVEN_BIT_SHIFT().search(body):
        return replace(declaration, edits=())  # the part is still in that encoding
    # Any label is true of ASCII, and a signed message must not change without need.
    return replace(declaration, weak=True, edits=declaration.edits if part.is_cut else ())


def part_labels(block: bytes) -> list[tuple[int, Encoding]]:
    """Where each part with a label for its own bytes begins, in a block of whole lines from any place.

    A part begins with its headers, since a raw subject is usually in the encoding of the body.
    """
    # What the block's first line needs before it to be understood, if it is a folded label or a boundary.
    before = b"Content-Type: text/plain;\n" if _FOLDED_LABEL().match(block) else b"\n"
    text, labels = before + with_line_feeds(block), []
    for part in MailReader(is_fragment=True).parts(text, len(text)):
        encoding = part.label and lookup(label_at(text, part.label))
        is_readable = part.escaped_at is None or not text[slice(*part.body)].isascii()
        # Mailers say US-ASCII when they do not know, and headers in ASCII cannot lead into raw UTF-16.
        if encoding and is_readable and encoding is not ASCII and encoding.kind not in ("wide", "ebcdic"):
            labels.append((max(part.start - len(before), 0), encoding))
    return labels
