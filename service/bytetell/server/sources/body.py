"""A request's body, with or without a Content-Length."""

from collections.abc import Iterator

from gunicorn.http.errors import ParseException
from werkzeug import Request

from bytetell.errors import Error
from bytetell.server.sources.coding import content_coding, decoded, is_plain_transfer
from bytetell.server.sources.transfer import Transfer, TransferError


def unsupported_coding() -> Error:
    accepted = (
        "The only Content-Encoding that bytetell reads is gzip, and the only Transfer-Encoding chunked."
    )
    return Error("unsupported_coding", accepted)


def request_body(request: Request, transfer: Transfer) -> Iterator[bytes]:
    """The body as it arrives, without its Content-Encoding."""
    coding = content_coding(request.environ.get("HTTP_CONTENT_ENCODING"))
    if coding is None or not is_plain_transfer(request.environ.get("HTTP_TRANSFER_ENCODING")):
        raise unsupported_coding()
    transfer.check_size(request.content_length or 0)
    return decoded(_received(request, transfer), coding, transfer, "broken_body")


def _received(request: Request, transfer: Transfer) -> Iterator[bytes]:
    size = 0
    try:
        for chunk in transfer.pull(request.stream.read):
            size += len(chunk)
            yield chunk
    except OSError:
        raise TransferError("broken_body", "The body was cut off before its end.") from None
    except ParseException:
        raise TransferError("broken_body", "The body's chunked framing is cut or malformed.") from None
    # To gunicorn a connection that closes early is just a short read.
    if size < (request.content_length or 0):
        raise TransferError(
            "broken_body", f"The body ended after {size:,} of {request.content_length:,} bytes."
        )
