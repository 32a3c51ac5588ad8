"""Reads the headers of each part in a message or a mailbox, and never those that a body only quotes."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from bytetell.detector.sniff.labels import HEADER, Declaration, Edit, Reader, Span, missing
from bytetell.detector.sniff.markup import find_converted_markup
from bytetell.detector.sniff.mime import ContentType, content_type
from bytetell.detector.sniff.patterns import UTF8_MARKS, lazy, line_ending, many, with_line_feeds
from bytetell.encodings.catalogue import ASCII, UTF8, Encoding, lookup

# The headers that a message may begin with. "Note:" and "INFO:" begin other texts.
_FIRST_FIELDS = b"""from to cc bcc date subject sender reply-to in-reply-to references received return-path
    delivered-to envelope-to delivery-date message-id mime-version user-agent organization path newsgroups
    precedence errors-to importance priority autocrypt comments keywords
    status authentication-results (?:x|arc|dkim|domainkey|list|resent|received|thread)-[\\w-]+
    content-(?!type:[\\t\\x20]*text/html[^\\n]*\\n\\r?\\n)[\\w-]+"""  # a lone text/html is a CGI page
# After any other first header, one that only mail has must follow.
_ONLY_IN_MAIL = rb"mime-version:|message-id:|content-transfer-encoding:|from:[^\r\n]*@|content-type:[^\r\n]*/"
OPENING = rb"From [^\r\n]*+\r?\n?[\w-]++:|(?=[\w-]++:)(?i:(?:%s):|%s(?:%s))" % (
    b"|".join(_FIRST_FIELDS.split()),
    rb"(?:(?>(?:[\w-]++:|[ \t])[^\r\n]*+\r?\n?)){1,200}?",
    _ONLY_IN_MAIL,
)

_DEEPEST_NESTING = 32  # boundaries to remember; real mail nests three or four

_START = lazy(UTF8_MARKS + rb"\s*+(From [^\n]*+\n)?")
_HEADERS = lazy(b"(%s)(\r?\n)?" % many(rb"(?:[!-9;-~]++[ \t]*+:|[ \t])[^\n]*+\n"))
# For text in lower case, since a pattern that starts with exact letters is found far sooner.
_FIELD = lazy(
    rb"content-(?<![^\n\xbf]content-)(type|transfer-encoding)[ \t]*+:(%s)" % many(rb"[^\n]+", rb"\n[ \t]")
)
_ESCAPED = (b"base64", b"quoted-printable", b"x-uu", b"uu")
_SENDER = lazy(rb"(?m)^from:[^\n]*@")
_OTHER_FIELD = lazy(rb"(?m)^(?:to|date|subject|message-id):")
_PLAIN_TEXT = ContentType(b"text/plain", None, "", (0, 0), (), False)
_MESSAGE = _PLAIN_TEXT._replace(media_type=b"message/rfc822")
_SEPARATOR = lazy(rb"\n(?:--([^\n]{1,200}+)|From [^\n]{0,998}+(?=\n[\w-]++:))(?:\n|\Z)")
_FOLDED_LABEL = lazy(rb"[ \t]++charset=", re.I)
_SEVEN_BIT_SHIFT = lazy(rb"\x1b[$(]|\x0e|~\{|\+[A-Za-z0-9+/]{3}")


class Part(NamedTuple):
    """A message or one of its parts."""

    start: int  # of its headers
    type: ContentType
    type_at: int | None  # where the value of its Content-Type starts, if it has that header
    escaped_at: int | None  # the header that says base64 or quoted-printable
    body: Span
    is_cut: bool  # whether the body goes on after the text in view
    is_nested: bool  # whether it follows a boundary


class MailReader(Reader):
    def __init__(self, *, is_fragment: bool = False) -> None:
        """In a fragment, which may start anywhere, any line that could be a boundary is taken for one."""
        super().__init__()
        self._is_fragment = self._is_mailbox = is_fragment
        self._has_started = False
        self._is_at_headers = True
        self._boundaries: deque[bytes] = deque(maxlen=_DEEPEST_NESTING)
        self._digest: bytes | None = None  # the boundary between parts that are messages by default
        self._default_type = _PLAIN_TEXT
        self._is_nested = False

    def read(self, text: bytes, stop: int) -> Iterator[Declaration]:
        for part in self.parts(text, stop):
            yield from _declarations(text, part)

    def parts(self, text: bytes, stop: int) -> Iterator[Part]:
        text = with_line_feeds(text)
        lowered = text.lower()
        if not self._has_started and (start := _START().match(text)):
            self._has_started, self.position = True, start.end()
            self._is_mailbox |= bool(start[1])
        while self.position < stop:
            if self._is_at_headers:
                yield self._read_part(text, lowered, stop)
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
        self.position, self._is_nested = separator.end(), separator[1] is not None
        if separator[1] is None:
            self._boundaries.clear()
            self._is_at_headers = True
        else:
            boundary = separator[1].rstrip()
            self._is_at_headers = self._is_fragment or boundary in self._boundaries
            if boundary == self._digest:
                self._default_type = _MESSAGE

    def _read_part(self, text: bytes, lowered: bytes, stop: int) -> Part:
        start, headers = self.position, _HEADERS().match(text, self.position)
        assert headers  # the pattern matches no bytes too
        found, type_at, escaped_at = self._default_type, None, None
        for field in _FIELD().finditer(lowered, start, headers.end(1)):
            if field[1] != b"type":
                escaped_at = (
                    field.start() if field[2].lstrip(b' \t\r\n"').startswith(_ESCAPED) else escaped_at
                )
            elif type_at is None:
                found, type_at = content_type(text[field.start(2) : field.end()]), field.start(2)
        if found.boundary is not None and found.media_type.startswith(b"multipart/"):
            self._boundaries.append(found.boundary)
            if found.media_type == b"multipart/digest":
                self._digest = found.boundary

        self.position = body_start = body_end = headers.end()
        self._default_type, is_nested = _PLAIN_TEXT, self._is_nested
        self._is_at_headers = (
            found.media_type in (b"message/rfc822", b"message/global") and escaped_at is None
        )
        if not self._is_at_headers:
            separator = self._next_separator(text)
            body_end = separator.start() if separator else len(text)
            if separator and body_end < stop:
                self._pass(separator)
        is_cut = body_end == len(text) and stop < len(text)
        return Part(start, found, type_at, escaped_at, (body_start, body_end), is_cut, is_nested)


def _declarations(text: bytes, part: Part) -> Iterator[Declaration]:
    """What a part's labels say of the bytes in the file. Of base64 they say nothing."""
    body = text[part.body[0] : part.body[1]]
    is_ascii = body.isascii()
    if part.escaped_at is not None:
        if not is_ascii and part.type.label:
            # Raw bytes among escaped ones: once those are converted, no label is true of both.
            found = _label(part, weak=False)
            yield found._replace(edits=found.edits and None)
        return
    if part.type.label:
        found = _label(part, weak=is_ascii)
        is_shifted = is_ascii and found.encoding and found.encoding.kind == "escape"
        if is_shifted and _SEVEN_BIT_SHIFT().search(body):
            found = found._replace(weak=False, edits=())  # the part is still in that encoding
        elif is_ascii and not part.is_cut:
            # Any label is true of ASCII, and a signed message must not change without need.
            found = found._replace(edits=())
        yield found
    if is_ascii and not part.is_cut:
        return
    if not part.type.label and part.type.media_type.startswith(b"text/"):
        yield from _added_label(text, part)
    if part.type.media_type != b"text/plain" or part.type.has_name:
        yield from _inner_labels(body, part.body[0])


def _moved(edits: tuple[Edit, ...], offset: int) -> tuple[Edit, ...]:
    return tuple([((offset + start, offset + end), new) for (start, end), new in edits])


def _label(part: Part, weak: bool) -> Declaration:
    found, at = part.type, part.type_at or 0
    encoding = lookup(found.label)
    edits = () if encoding is UTF8 else _moved(found.edits, at)
    return Declaration("mail", found.label, encoding, (at + found.span[0], at + found.span[1]), weak, edits)


def _added_label(text: bytes, part: Part) -> Iterator[Declaration]:
    """Text without a label is read as ASCII. Notes that merely open like mail are given no header."""
    if part.type_at is not None:
        yield missing("mail", part.type_at)._replace(edits=_moved(part.type.edits, part.type_at))
        return
    headers = with_line_feeds(text[part.start : part.body[0]]).lower()
    if part.is_nested or (_SENDER().search(headers) and _OTHER_FIELD().search(headers)):
        ending = line_ending(text, part.start)
        version = b"" if part.is_nested or b"mime-version:" in headers else b"MIME-Version: 1.0" + ending
        yield missing("mail", part.start, version + b"Content-Type: text/plain; charset=UTF-8" + ending)


def _inner_labels(body: bytes, offset: int) -> Iterator[Declaration]:
    """Those of an attached XML file or page, which its own reader obeys once it is saved."""
    if body[:HEADER].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        for found in find_converted_markup(body):
            if found.label and found.span and found.edits is not None:
                span = offset + found.span[0], offset + found.span[1]
                yield found._replace(source="mail", span=span, edits=_moved(found.edits, offset))


def part_labels(block: bytes) -> list[tuple[int, Encoding]]:
    """Where each part with a label for its own bytes begins, in a block of whole lines from any place.

    A part begins with its headers, since a raw subject is usually in the encoding of the body.
    """
    # What the block's first line needs before it to be understood, if it is a folded label or a boundary.
    before = b"Content-Type: text/plain;\n" if _FOLDED_LABEL().match(block) else b"\n"
    text, labels = before + with_line_feeds(block), []
    for part in MailReader(is_fragment=True).parts(text, len(text)):
        encoding = lookup(part.type.label)
        is_readable = part.escaped_at is None or not text[slice(*part.body)].isascii()
        if not encoding and part.type.media_type.endswith(b"xml"):
            encoding = next((found.encoding for found in _inner_labels(text[slice(*part.body)], 0)), None)
        # Mailers say US-ASCII when they do not know, and headers in ASCII cannot lead into raw UTF-16.
        if (
            encoding
            and is_readable
            and encoding is not ASCII
            and encoding.kind != "wide"
            and not encoding.is_ebcdic
        ):
            labels.append((max(part.start - len(before), 0), encoding))
    return labels
