"""The files of a multipart/form-data body, streamed one after another."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from werkzeug.http import parse_options_header

from bytetell.detector import SAMPLE_SIZE
from bytetell.errors import Error
from bytetell.options import ConvertKeywords
from bytetell.server.sources.disposition import disposition
from bytetell.server.sources.transfer import Source, TransferError

MAX_FILES = 1000
_MAX_PARTS = 2 * MAX_FILES  # room for a form that describes each file in a field
_MAX_PART_HEADERS = 16 * 1024
_PLAIN_CODINGS = ("binary", "8bit", "7bit")
# `file`, `files[]` and `file2`, but not `filename` or `file_id`, which describe one.
_FILE_FIELD = re.compile(r"files?(?:\[[0-9]*\]|[_-]?[0-9]+)?", re.IGNORECASE)
_MAX_BLANKS = 64  # that may follow a boundary on its line
_BLANK_LINE = re.compile(rb"\r\n\r\n|\n\n|\r\r")
_FOLD = re.compile(rb"(?:\r\n|\n|\r)[ \t]")


def _too_large() -> TransferError:
    limits = f"{_MAX_PARTS:,} parts, each with {_MAX_PART_HEADERS:,} bytes of headers"
    return TransferError("too_large", f"A form may have at most {limits}.")


class _Form:
    """Cuts a body at its boundaries. Werkzeug's parser stores each file, and needs its name in UTF-8."""

    def __init__(self, chunks: Iterable[bytes], boundary: str) -> None:
        self._chunks = iter(chunks)
        self._unread = bytearray()
        dashed = b"--" + re.escape(boundary.encode())
        # The test for a line's start comes second, so that the search can skip ahead to the literal.
        self._boundary = re.compile(
            rb"%b(?<![^\r\n]%b)(?:(--)|[ \t]{0,%d}(?=[\r\n]))" % (dashed, dashed, _MAX_BLANKS)
        )
        self._longest_boundary = len(b"\r\n%b\r\n" % dashed) + _MAX_BLANKS
        self._cut = "The boundary in the Content-Type is not in the body."
        self.is_closed = False

    def _read_on(self) -> None:
        if (chunk := next(self._chunks, None)) is None:
            raise TransferError("broken_body", self._cut)
        self._unread += chunk

    def _take(self, size: int, skipped: int = 0) -> bytes:
        taken = bytes(self._unread[:size])
        del self._unread[: size + skipped]
        return taken

    def content(self) -> Iterator[bytes]:
        """Yields all up to the next boundary, whose own line break is no part of it."""
        start = 0
        while not (found := self._boundary.search(self._unread, start)):
            if (sure := len(self._unread) - self._longest_boundary) > 0:
                start = 1  # the first byte that is left no longer starts the part
                yield self._take(sure)
            self._read_on()
        self.is_closed = bool(found[1])
        self._cut = "The form ended before its closing boundary."
        if last := self._take(found.start(), len(found[0])).removesuffix(b"\n").removesuffix(b"\r"):
            yield last

    def headers(self) -> dict[bytes, bytes]:
        """Returns the next part's headers, by their names in lower case."""
        start = 0
        while not (found := _BLANK_LINE.search(self._unread, start, _MAX_PART_HEADERS)):
            if len(self._unread) > _MAX_PART_HEADERS:
                raise _too_large()
            start = max(0, len(self._unread) - len(b"\r\n\r"))
            self._read_on()
        lines = _FOLD.sub(b" ", self._take(found.start(), len(found[0]))).splitlines()
        pairs = (line.partition(b":") for line in reversed(lines))  # the first of a name counts
        return {name.strip().lower(): value.strip() for name, _, value in pairs}


def _parts(chunks: Iterable[bytes], boundary: str) -> Iterator[tuple[str, Source]]:
    """Each part with its field's name. What the caller leaves unread of one is skipped."""
    form = _Form(chunks, boundary)
    content = form.content()  # the preamble
    for _ in range(_MAX_PARTS + 1):
        deque(content, maxlen=0)
        if form.is_closed:
            return
        headers, content = form.headers(), form.content()
        if b"content-disposition" not in headers:
            raise TransferError("broken_body", "A part of the form has no Content-Disposition.")
        names = disposition(headers[b"content-disposition"])
        charset = parse_options_header(headers.get(b"content-type", b"").decode("latin-1"))[1].get("charset")
        coding = headers.get(b"content-transfer-encoding", b"").decode("latin-1").lower() or "binary"
        # A chain has no `close`, so a reader that stops early cannot end the form.
        yield names.get("name", ""), Source(chain(content), charset, names.get("filename"), coding)
    raise _too_large()


def _files(parts: Iterable[tuple[str, Source]]) -> Iterator[Source]:
    """Tells the files from the plain fields beside them, such as a description.

    A file has a filename, or a field name like `file`, or is too long for a field. In a form with
    no such part, the fields are the files.
    """
    fields: list[Source] = []
    room = SAMPLE_SIZE
    found = False
    for name, part in parts:
        if part.filename is None and not _FILE_FIELD.fullmatch(name):
            if name in ConvertKeywords.__optional_keys__:
                raise Error("invalid_option", f"Option {name!r} belongs in the query, not in the form.")
            head = bytearray()
            while len(head) <= room and (chunk := next(part.chunks, b"")):
                head += chunk
            part = replace(part, chunks=chain([bytes(head)], part.chunks))
            if len(head) <= room:
                room -= len(head)
                fields.append(part)
                continue
        found = True
        yield part
    if not found:
        yield from fields


def _unencoded(file: Source) -> Iterator[bytes]:
    """Refuses base64 and the like only when the file is read, so that a batch goes on to its next."""
    if file.transfer_coding not in _PLAIN_CODINGS:
        detail = f"A part's Content-Transfer-Encoding must be one of {', '.join(_PLAIN_CODINGS)}."
        raise Error("unsupported_coding", f"{detail} Send the file's own bytes.")
    yield from file.chunks


def form_files(chunks: Iterable[bytes], boundary: str | None) -> Iterator[Source]:
    """The form's files, in order. Each can be read only until the next is asked for."""
    if not boundary:
        raise TransferError("broken_body", "The multipart/form-data Content-Type names no boundary.")
    for count, file in enumerate(_files(_parts(chunks, boundary)), 1):
        if count > MAX_FILES:
            raise TransferError("too_large", f"A batch may have at most {MAX_FILES:,} files.")
        yield replace(file, chunks=_unencoded(file))


def only_file(files: Iterator[Source]) -> Source:
    """The form's one file. Reading it to its end fails if another follows."""
    file = next(files, None)
    if file is None:
        raise TransferError("broken_body", "The form holds no file.")

    def chunks() -> Iterator[bytes]:
        yield from file.chunks
        if next(files, None):
            raise TransferError("broken_body", "The form holds several files; /v1/detect/batch takes those.")

    return replace(file, chunks=chunks())
