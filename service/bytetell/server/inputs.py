"""Where a request's bytes come from, its body or a URL, and the limits on each."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import replace
from itertools import chain

from flask import request
from werkzeug.http import parse_options_header

from bytetell.errors import Error
from bytetell.files.compression import compression_of
from bytetell.options import Options
from bytetell.server.capacity import Job
from bytetell.server.context import current_settings
from bytetell.server.options import MAX_VALUES, mend_request, url_request
from bytetell.server.sources.body import request_body
from bytetell.server.sources.location import Location
from bytetell.server.sources.multipart import form_files, only_file
from bytetell.server.sources.transfer import Source, Transfer
from bytetell.server.sources.url import Origin, fetch
from bytetell.streams import take_head

MAX_JSON = 16 * 1024
MAX_VALUES_JSON = 16 * 1024 * 1024
_MOST_OPTION_ITEMS = 1000  # beside the values
FORM = "multipart/form-data"
_SIGNATURE_BYTES = 16


def reads_all(options: Options) -> bool:
    """Whether a verdict with these options needs all of the input. A zip lists its members at its end."""
    return options.scan == "full" or options.member is not None


def is_long(options: Options) -> bool:
    """Whether a verdict with these options is a long job."""
    return reads_all(options) or options.unpack


def upload_transfer(job: Job | None, *, whole: bool, max_bytes: int | None = None) -> Transfer:
    settings = current_settings()
    whole_seconds = settings.transfer_timeout if whole else None
    limit = max_bytes or settings.max_body
    return Transfer("too_slow", limit, settings.read_timeout, whole_seconds, job.pace if job else None)


def spooled_upload(job: Job, limit: int) -> tuple[Source, Transfer]:
    """An upload of which `limit` bytes can be kept."""
    # A raw body's length shows at once that it will not fit. A form is longer than its file.
    max_body = current_settings().max_body
    max_bytes = max_body if request.mimetype == FORM else min(max_body, limit)
    transfer = upload_transfer(job, whole=True, max_bytes=max_bytes)
    return uploaded_file(transfer), transfer


def uploaded_files(transfer: Transfer) -> Iterator[Source]:
    return form_files(request_body(request.environ, transfer), request.mimetype_params.get("boundary"))


def uploaded_file(transfer: Transfer) -> Source:
    """The body, whatever its type claims to be, or the one file of a multipart form."""
    environ = (
        request.environ
    )  # read directly: Werkzeug's views of the headers cost as much as a small verdict
    media_type, parameters = parse_options_header(environ.get("CONTENT_TYPE"))
    if media_type.lower() == FORM:
        return only_file(uploaded_files(transfer))
    return Source(request_body(environ, transfer), parameters.get("charset"))


def requested_url(*, converting: bool = False) -> tuple[Location, Options]:
    """The URL and the options in the request's JSON."""
    settings = current_settings()
    if not settings.url_fetch:
        raise Error("url_not_allowed", "This service fetches no URLs: BYTETELL_URL_FETCH is off.")
    document = _parsed(_json_body(upload_transfer(None, whole=False, max_bytes=MAX_JSON)))
    return url_request(document, settings.fallback, converting=converting)


def requested_values(job: Job) -> tuple[list[str | None], Options, Transfer]:
    """The values and the options in the request's JSON."""
    settings = current_settings()
    transfer = upload_transfer(job, whole=True, max_bytes=min(MAX_VALUES_JSON, settings.max_body))
    body = _json_body(transfer)
    # Parsing takes one step, and up to 25 times the body's size. So what has too many items is not parsed.
    if _has_more_items(body, MAX_VALUES + _MOST_OPTION_ITEMS):
        raise Error("too_large", f"The body has more values than the limit of {MAX_VALUES:,}.")
    return *mend_request(_parsed(body), settings.fallback), transfer


def _has_more_items(body: bytes, most: int) -> bool:
    """Whether JSON has more than so many commas and opening brackets outside its strings."""
    if sum(map(body.count, b",[{")) <= most:
        return False
    parts = body.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"', 4 * most)
    return len(parts) > 4 * most or sum(map(b"".join(parts[::2]).count, b",[{")) > most


def _json_body(transfer: Transfer) -> bytes:
    for name in request.args:
        raise Error("invalid_option", f"Option {name!r} belongs in the JSON body, not in the query.")
    return b"".join(request_body(request.environ, transfer))


def _parsed(body: bytes) -> object:
    try:
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        raise Error("broken_body", f"The body is not JSON: {error}.") from None


@contextmanager
def fetched_file(
    location: Location, job: Job, *, whole: bool, max_bytes: int
) -> Iterator[tuple[Source, Transfer, Origin]]:
    settings = current_settings()
    whole_seconds = settings.transfer_timeout if whole else None
    transfer = Transfer("origin_too_slow", max_bytes, settings.fetch_timeout, whole_seconds, job.pace)
    # A long job reads all of the file, or unpacks it, and it is not known how many bytes then hold a sample.
    with fetch(location, settings.url_allow, transfer, ranged=not job.pace) as (source, origin):
        yield source, transfer, origin


def with_charset(options: Options, source: Source) -> Options:
    """The transport's charset is the option's default. That of an archive says nothing of a member."""
    if source.charset and options.charset is None and options.member is None:
        return replace(options, charset=source.charset)
    return options


def room_to_unpack(
    source: Source, options: Options, job: Job | None
) -> tuple[Iterator[bytes], AbstractContextManager[object]]:
    """The source's chunks, and a place to hold while reading them, if unpacking them takes much memory."""
    if job and options.member is not None:
        room = ExitStack()
        return _then_a_window(source.chunks, job, room), room
    if not (job and options.unpack):
        return source.chunks, nullcontext()
    head = take_head(source.chunks, _SIGNATURE_BYTES)
    is_large = compression_of(head) in ("xz", "zstd")
    return chain([head], source.chunks), job.capacity.large_window() if is_large else nullcontext()


def _then_a_window(chunks: Iterator[bytes], job: Job, room: ExitStack) -> Iterator[bytes]:
    """An archive takes its place only once it has arrived, so that a slow upload holds none."""
    yield from chunks
    room.enter_context(job.capacity.large_window())
