"""The files of a multipart/form-data body, streamed one after another."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from werkzeug.datastructures import Headers
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.http import parse_options_header
from werkzeug.sansio.multipart import Data, Event, Field, File, MultipartDecoder, NeedData, State

from bytetell.detector import SAMPLE_SIZE
from bytetell.errors import Error
from bytetell.options import ConvertKeywords
from bytetell.server.sources.transfer import Source, TransferError
from bytetell.streams import CHUNK_SIZE, chunks_of

MAX_FILES = 1000
_MAX_PARTS = 2 * MAX_FILES  # room for a form that describes each file in a field
_MAX_PART_HEADERS = 16 * 1024
_PLAIN_CODINGS = ("binary", "8bit", "7bit")
# `file`, `files[]` and `file2`, but not `filename` or `file_id`, which describe one.
_FILE_FIELD = re.compile(r"files?(?:\[[0-9]*\]|[_-]?[0-9]+)?", re.IGNORECASE)


class _Decoder(MultipartDecoder):
    def _parse_headers(self, data: bytes | bytearray) -> Headers:
        if len(data) > _MAX_PART_HEADERS:
            raise RequestEntityTooLarge
        # Most clients leave the backslashes of a Windows path bare, and Werkzeug would drop them.
        data = re.sub(rb'\\([\\"])|\\', lambda match: b"\\" + (match[1] or b"\\"), data)
        try:
            return super()._parse_headers(data)
        except UnicodeDecodeError:
            # Older clients send a file's name in their own code page. Latin-1 loses no byte of it.
            return super()._parse_headers(data.decode("latin-1").encode())


def _feeds(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, never cut between the two dashes that close a form.

    Cut there, Werkzeug adds the boundary's CR to the last file.
    """
    held = b""
    for chunk in chunks_of(chunks):
        data = held + chunk
        end = len(data) - data.endswith(b"-") - data.endswith(b"--")
        held = data[end:]
        yield data[:end]
    yield held


def _events(chunks: Iterable[bytes], boundary: str) -> Iterator[Event]:
    decoder = _Decoder(boundary.encode(), CHUNK_SIZE + _MAX_PART_HEADERS, max_parts=_MAX_PARTS)
    try:
        for feed in _feeds(chunks):
            decoder.receive_data(feed)
            while not isinstance(event := decoder.next_event(), NeedData):
                yield event
            if decoder.state == State.EPILOGUE:
                return
    except RequestEntityTooLarge:
        if decoder.state != State.PREAMBLE:
            limits = f"{_MAX_PARTS:,} parts, each with {_MAX_PART_HEADERS:,} bytes of headers"
            raise TransferError("too_large", f"A form may have at most {limits}.") from None
    except ValueError:
        raise TransferError("broken_body", "A part of the form has no Content-Disposition.") from None
    if decoder.state == State.PREAMBLE:
        raise TransferError("broken_body", "The boundary in the Content-Type is not in the body.")
    raise TransferError("broken_body", "The form ended before its closing boundary.")


def _content(events: Iterator[Event]) -> Iterator[bytes]:
    for event in events:
        assert isinstance(event, Data)
        if event.data:
            yield event.data
        if not event.more_data:
            return


def _parts(chunks: Iterable[bytes], boundary: str) -> Iterator[tuple[str, Source]]:
    """Each part with its field's name. What the caller leaves unread of one is skipped."""
    events = _events(chunks, boundary)
    for event in events:
        if isinstance(event, File | Field):
            charset = parse_options_header(event.headers.get("Content-Type"))[1].get("charset")
            filename = event.filename if isinstance(event, File) else None
            coding = event.headers.get("Content-Transfer-Encoding", "").lower() or "binary"
            yield event.name or "", Source(_content(events), charset, filename, coding)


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
