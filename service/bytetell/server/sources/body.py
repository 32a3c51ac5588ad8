"""A request's body, with or without a Content-Length."""

from collections.abc import Iterator
from typing import IO
from wsgiref.types import WSGIEnvironment

from gunicorn.http.errors import ParseException

from bytetell.errors import Error
from bytetell.server.sources.coding import content_coding, decoded, is_plain_transfer
from bytetell.server.sources.transfer import Transfer, TransferError


def unsupported_coding() -> Error:
    accepted = (
        "The only Content-Encoding that bytetell reads is gzip, and the only Transfer-Encoding chunked."
    )
    return Error("unsupported_coding", accepted)


def request_body(environ: WSGIEnvironment, transfer: Transfer) -> Iterator[bytes]:
    """The body as it arrives, without its Content-Encoding. gunicorn has checked the framing's headers."""
    coding = content_coding(environ.get("HTTP_CONTENT_ENCODING"))
    if coding is None or not is_plain_transfer(environ.get("HTTP_TRANSFER_ENCODING")):
        raise unsupported_coding()
    length = int(environ.get("CONTENT_LENGTH") or 0)
    transfer.check_size(length)
    return decoded(_received(environ["wsgi.input"], length, transfer), coding, transfer, "broken_body")


def _received(stream: IO[bytes], length: int, transfer: Transfer) -> Iterator[bytes]:
    size = 0
    try:
        for chunk in transfer.pull(stream.read):
            size += len(chunk)
            yield chunk
            if size == length:
                return
    except OSError:
        raise TransferError("broken_body", "The body was cut off before its end.") from None
    except ParseException:
        raise TransferError("broken_body", "The body's chunked framing is cut or malformed.") from None
    # To gunicorn a connection that closes early is just a short read.
    if size < length:
        raise TransferError("broken_body", f"The body ended after {size:,} of {length:,} bytes.")
