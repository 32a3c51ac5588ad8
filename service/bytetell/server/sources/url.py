"""Fetches a URL: follows its redirects, asks for no more than is needed, and names what went wrong."""

import re
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPException, HTTPResponse, IncompleteRead

from werkzeug.http import parse_options_header

from bytetell.detector import SAMPLE_SIZE
from bytetell.errors import Error
from bytetell.server.sources.addresses import AddressPolicy
from bytetell.server.sources.coding import content_coding, decoded, is_plain_transfer
from bytetell.server.sources.connection import get
from bytetell.server.sources.disposition import disposition
from bytetell.server.sources.location import Location
from bytetell.server.sources.transfer import OriginError, Source, Transfer

MAX_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
# One byte more than the sample tells whether the sample is the whole file.
_SAMPLE_RANGE = {"Range": f"bytes=0-{SAMPLE_SIZE}"}
_COMPRESSIONS = re.compile(r"\b(?:gzip|deflate|compress|br|zstd)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Origin:
    """Where the bytes came from in the end."""

    url: str
    status: int
    content_type: str | None
    filename: str | None


@contextmanager
def fetch(
    location: Location, policy: AddressPolicy, transfer: Transfer, *, ranged: bool
) -> Iterator[tuple[Source, Origin]]:
    """Opens the URL. With `ranged`, the origin is asked for no more than the sample."""
    with _origin_errors(), transfer.waiting():
        location, response = _follow(location, policy, ranged)
        if ranged and _mishandles_range(response):
            response.close()
            location, response = _follow(location, policy, ranged=False)
    with response:
        content_type = response.getheader("Content-Type")
        source = Source(
            _content(response, transfer, ranged), parse_options_header(content_type)[1].get("charset")
        )
        yield source, Origin(location.public_url, response.status, content_type, _filename(response))


def _filename(response: HTTPResponse) -> str | None:
    # http.client reads header bytes as Latin-1.
    parameters = disposition(response.getheader("Content-Disposition", "").encode("latin-1"))
    return re.split(r"[/\\]", parameters.get("filename", ""))[-1] or None


@contextmanager
def _origin_errors() -> Iterator[None]:
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        raise OriginError(f"The origin's certificate is not trusted: {error.verify_message}.") from None
    except ssl.SSLError as error:
        raise OriginError(f"TLS with the origin failed: {error.reason}.") from None
    except socket.gaierror:
        raise OriginError("The origin's host name does not resolve.") from None
    except IncompleteRead:
        raise OriginError("The origin's answer was cut off before its end.") from None
    except OSError as error:
        raise OriginError(f"The connection to the origin failed: {error.strerror or error}.") from None
    except (HTTPException, ValueError):
        raise OriginError("The origin's answer is not valid HTTP.") from None


def _follow(location: Location, policy: AddressPolicy, ranged: bool) -> tuple[Location, HTTPResponse]:
    for _ in range(1 + MAX_REDIRECTS):
        response = get(location, policy, _SAMPLE_RANGE if ranged else {})
        destination = response.getheader("Location")
        if response.status not in _REDIRECTS or not destination:
            return location, response
        response.close()
        try:
            location = location.redirected(destination)
        except ValueError:
            raise Error(
                "url_not_allowed", "The origin redirects to what is not an http or https URL."
            ) from None
    raise OriginError(f"The origin redirects in a loop, or more than {MAX_REDIRECTS} times.", response.status)


def _coding(response: HTTPResponse) -> str | None:
    """Object stores echo what an uploader put in Content-Encoding, such as `utf-8` or `aws-chunked`."""
    return content_coding(",".join(_COMPRESSIONS.findall(response.getheader("Content-Encoding", ""))))


def _holds_sample(response: HTTPResponse) -> bool:
    """Whether a partial answer is the range that was asked for, or the whole of a shorter file."""
    match = re.fullmatch(
        r"bytes 0-([0-9]{1,19})/([0-9]+|\*)", response.getheader("Content-Range", "").strip()
    )
    if not match:
        return False
    size = int(match[1]) + 1
    # A range of gzipped bytes may inflate to less than the sample.
    plain = _coding(response) == "identity"
    return str(size) == match[2] or (size > SAMPLE_SIZE and plain)


def _is_empty_file(response: HTTPResponse) -> bool:
    """An empty file has no byte 0, so a range of it is refused, with the file's length."""
    return response.status == 416 and response.getheader("Content-Range", "").strip().endswith("*/0")


def _mishandles_range(response: HTTPResponse) -> bool:
    if response.status == 416:
        return not _is_empty_file(response)
    return response.status == 206 and not _holds_sample(response)


def _content(response: HTTPResponse, transfer: Transfer, ranged: bool) -> Iterator[bytes]:
    if ranged and _is_empty_file(response):
        return iter(())
    if not 200 <= response.status < 300 or (
        response.status == 206 and not (ranged and _holds_sample(response))
    ):
        raise OriginError(f"The origin answered with status {response.status}.", response.status)
    coding = _coding(response)
    if coding is None:
        raise OriginError("The origin sent a Content-Encoding other than gzip.", response.status)
    if not is_plain_transfer(response.getheader("Transfer-Encoding")):
        raise OriginError("The origin sent a Transfer-Encoding other than chunked.", response.status)
    if not transfer.sample_only:
        transfer.check_size(response.length or 0)
    return decoded(_received(response, transfer), coding, transfer, "origin_failed")


def _received(response: HTTPResponse, transfer: Transfer) -> Iterator[bytes]:
    def read(size: int) -> bytes:
        # `response.read` would take a negative chunk size to mean all there is.
        buffer = bytearray(size)
        return bytes(buffer[: response.readinto(buffer)])

    with _origin_errors():
        yield from transfer.pull(read)
        if response.length:  # still owed: http.client takes an early close for a short read
            raise IncompleteRead(b"")
