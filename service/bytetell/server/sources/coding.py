"""The content and transfer codings of an upload or a download."""

from collections.abc import Iterator

from bytetell.errors import Error
from bytetell.files.compression import decompress
from bytetell.server.sources.transfer import Transfer, TransferError
from bytetell.streams import pausing


def _codings(header: str | None) -> list[str]:
    named = header.lower().replace(",", " ").split() if header else ()
    return [coding for coding in named if coding != "identity"]


def is_plain_transfer(header: str | None) -> bool:
    """Whether a Transfer-Encoding is at most chunks, the only one that gunicorn and http.client undo."""
    return _codings(header) in ([], ["chunked"])


def content_coding(header: str | None) -> str | None:
    """`identity` or `gzip`, or None for a coding that bytetell does not read."""
    codings = _codings(header)
    if not codings:
        return "identity"
    return "gzip" if codings in (["gzip"], ["x-gzip"]) else None


def decoded(chunks: Iterator[bytes], coding: str, transfer: Transfer, damage_code: str) -> Iterator[bytes]:
    if coding == "identity":
        yield from chunks
        return
    try:
        yield from pausing(decompress(chunks, coding, transfer.max_bytes), transfer.pause)
    except TransferError:
        raise
    except Error as error:
        code = damage_code if error.code == "broken_archive" else error.code
        raise TransferError(code, f"Content-Encoding: {error.detail}") from None
